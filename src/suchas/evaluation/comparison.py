"""Compare systems and feature families by cross-validation (Pennacchiotti and Pantel 2009, tables 3 to 5)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from suchas.arrays.ragged import places
from suchas.errors import require
from suchas.evaluation.metrics import average_precision, paired_p_value, precision_at_ranks
from suchas.model import Note, Progress, ignore, no_progress
from suchas.query.search import Query
from suchas.query.sources import SourceLike, open_sources
from suchas.ranking.learned import GeneralRanker
from suchas.systems import choose_system, ensemble_system
from suchas.training.per_class import Labelled, check_proposed, describe_labels, fit, usable_labels

FOLDS = 10
BASELINES = ("B3", "B4")
_B4 = ("wP", "wD")
_SOURCES = ("w", "q", "t", "k")
_SOURCE_SETS = tuple(some for size in (1, 2, 3) for some in combinations(_SOURCES, size))  # table 4
_FAMILIES = ("wF", "wT", "qF", "qC", "qP", "qD", "qT", "tF", "tC", "kF", "kC", "kD")
_TYPES = (*((family,) for family in _FAMILIES), ("qF", "qP", "qT"))  # table 5


@dataclass(frozen=True)
class Trial:
    """How one system ranks the labelled names that it proposes."""

    by_fold: tuple[float, ...]  # average precision; NaN where the system proposes none of a fold's members
    coverage: float  # its share of the labelled names that any system proposes
    precisions: tuple[float, ...] = field(repr=False)  # at every rank, with the folds pooled

    @property
    def average_precision(self) -> float:
        scored = [score for score in self.by_fold if not np.isnan(score)]
        return sum(scored) / len(scored) if scored else np.nan

    def p_value(self, other: Trial) -> float:
        """How often chance alone would part the two systems so far, by a paired test over the folds."""
        return paired_p_value(np.array(self.by_fold), np.array(other.by_fold))


@dataclass(frozen=True)
class Comparison:
    members: int
    others: int
    folds: int
    systems: Mapping[str, Trial]
    ablations: Mapping[str, Trial]  # B4 with more families of features
    absent: tuple[str, ...]  # the families that have no source
    importances: Mapping[str, float]  # of ES-all's features, the highest first

    def to_dict(self) -> dict[str, Any]:
        def plain(trial: Trial) -> dict[str, Any]:
            scores = [None if np.isnan(score) else score for score in (trial.average_precision, *trial.by_fold)]
            tests = {name: trial.p_value(self.systems[name]) for name in BASELINES}
            return {"average_precision": scores[0], "by_fold": scores[1:], "coverage": trial.coverage, "p": tests}

        return {
            "labels": {"yes": self.members, "no": self.others},
            "folds": self.folds,
            "systems": {name: plain(trial) for name, trial in self.systems.items()},
            "ablations": {name: plain(trial) for name, trial in self.ablations.items()},
            "absent": list(self.absent),
            "importances": dict(self.importances),
        }


def cross_validate(
    query: Query,
    sources: Iterable[SourceLike] | SourceLike,
    labels: Mapping[str, bool],
    *,
    model: str | Path | None = None,
    ablations: bool = True,
    note: Note = ignore,
    progress: Progress = no_progress,
) -> Comparison:
    """Score B1, B2, B3, B4, ES-all and the default system, or `model` in its place, as it is and refined."""
    require("lightgbm", "train", "Cross-validation")
    own, opened = choose_system(None, model), open_sources(sources, progress=progress)
    labels = usable_labels(query, opened, labels, note)
    systems = {"B1": ensemble_system("b1"), "B2": ensemble_system("b2"), "B3": ensemble_system("es-all"), "own": own}
    seen = {name: describe_labels(query, opened, system, labels, progress) for name, system in systems.items()}
    proposed = np.any([rows.proposed for rows in seen.values()], axis=0)
    check_proposed(labels, proposed, note)
    seen = {name: rows.where(proposed) for name, rows in seen.items()}
    ensemble, ours = seen["B3"], seen.pop("own")
    folds = _Folds(ensemble.members, ensemble.proposed)

    present = [source for source in _SOURCES if ensemble.only((source,)).features]
    extras = [some for some in (*_SOURCE_SETS, *_TYPES) if ablations and all(one[0] in present for one in some)]
    learned = {"B4": _B4, "ES-all": _SOURCES} | {"+".join(("B4", *some)): (*_B4, *some) for some in extras}
    trials = {name: folds.score(rows) for name, rows in seen.items()}
    for done, (name, families) in enumerate(learned.items()):
        progress("Cross-validating", done, len(learned))
        trials[name] = folds.train_and_score(ensemble.only(families))
    ablated = {name: trials.pop(name) for name in list(learned)[2:]}
    title = "Default" if model is None else "Model"
    trials[title] = folds.score(ours)
    if isinstance(own.ranker, GeneralRanker):
        trials[f"{title}, refined"] = folds.train_and_score(ours, own.ranker)

    taught = ensemble.only(_SOURCES).where(ensemble.proposed)
    importances = fit(taught).importances() if _can_teach(taught) else {}
    absent = tuple(source for source in _SOURCES if source not in present)
    members = int(ensemble.members.sum())
    return Comparison(members, len(ensemble.members) - members, folds.count, trials, ablated, absent, importances)


def _can_teach(rows: Labelled) -> bool:
    return bool(rows.features) and 0 < rows.members.sum() < len(rows.members)


class _Folds:
    """One division of the labels for every system, with the members spread evenly over the folds."""

    def __init__(self, members: np.ndarray, proposed: np.ndarray) -> None:
        self.count = int(min(FOLDS, members.sum(), (~members).sum()))
        order = np.lexsort((proposed, members))
        self._fold = np.empty(len(members), np.int64)
        self._fold[order] = places(members[order]) % self.count

    def score(self, rows: Labelled) -> Trial:
        order = np.argsort(-rows.scores, kind="stable")
        order = order[rows.proposed[order]]
        hits, fold = rows.members[order], self._fold[order]
        by_fold = (average_precision(hits[fold == n], int(hits[fold == n].sum())) for n in range(self.count))
        return Trial(tuple(by_fold), float(rows.proposed.mean()), tuple(precision_at_ranks(hits).tolist()))

    def train_and_score(self, rows: Labelled, base: GeneralRanker | None = None) -> Trial:
        scores = np.zeros(len(rows.members))
        for n in range(self.count):
            taught, tested = rows.where(rows.proposed & (self._fold != n)), rows.proposed & (self._fold == n)
            if tested.any() and _can_teach(taught):
                scores[tested] = fit(taught, base).predict(rows.where(tested))
        return self.score(replace(rows, scores=scores))
