"""Fit a ranker to one class's labels: the paper's GBDT, or a few more trees on top of the default ranker."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from suchas.arrays.ragged import find
from suchas.errors import SuchasError, require
from suchas.export.atomic import write_atomically
from suchas.model import Note, Progress, ignore, no_progress
from suchas.pipeline.ranking import rank
from suchas.query.search import Features, Query, Search
from suchas.query.sources import SourceLike, Sources, open_sources
from suchas.ranking.learned import GeneralRanker
from suchas.steps import System
from suchas.systems import TRAINED_PRESETS, choose_system, ensemble_system
from suchas.text.folding import key
from suchas.text.names import variants
from suchas.text.tokens import stable_hash
from suchas.text.wording import some
from suchas.trees import Trees

FEWEST_LABELS = 3  # of each kind
_MOST_UNKNOWN = 0.2  # past this share, the labels belong to other sources
_NAMED = 5
_REPEATABLE = {"deterministic": True, "force_col_wise": True, "num_threads": 1, "seed": 0, "verbose": -1}
# Pennacchiotti and Pantel 2009, footnote 3.
_PAPER = {
    "objective": "regression",
    "num_iterations": 300,
    "learning_rate": 0.01,
    "num_leaves": 12,
    "bagging_fraction": 0.5,
    "bagging_freq": 1,
}
# Small trees and a heavy penalty: a few labels should bend the default ranker, not replace it.
_REFINING = {
    "objective": "cross_entropy",
    "num_iterations": 100,
    "learning_rate": 0.06,
    "num_leaves": 6,
    "feature_fraction": 0.4,
    "lambda_l2": 2,
}


@dataclass(frozen=True)
class Labelled:
    """Labelled names as one system sees them. The arrays run parallel."""

    members: np.ndarray
    proposed: np.ndarray  # whether the system has each as a candidate; only those have features and scores
    features: Features
    scores: np.ndarray

    def where(self, rows: np.ndarray) -> Labelled:
        features = {name: values[rows] for name, values in self.features.items()}
        return Labelled(self.members[rows], self.proposed[rows], features, self.scores[rows])

    def only(self, families: tuple[str, ...]) -> Labelled:
        """With the features of some families, such as "wP" or "q"."""
        kept = {name: values for name, values in self.features.items() if _family(name).startswith(families)}
        return replace(self, features=kept)

    def matrix(self, names: Sequence[str]) -> np.ndarray:
        missing = np.full(len(self.members), np.nan)
        return np.stack([self.features.get(name, missing) for name in names], axis=1, dtype=float)


def _family(feature: str) -> str:
    """ "wP" for the features of the paper's table 1 that start so, and "" for any other."""
    return feature[:2] if feature[1:2].isupper() else ""


@dataclass(frozen=True)
class Fitted:
    booster: Any
    names: tuple[str, ...]
    base: GeneralRanker | None  # the ranker that was refined

    def predict(self, rows: Labelled) -> np.ndarray:
        added = self.booster.predict(rows.matrix(self.names), raw_score=True, num_threads=1)
        return added + (self.base.log_odds(rows.features, len(added)) if self.base else 0)

    def importances(self) -> dict[str, float]:
        """Each feature's share of the gain of all splits (Friedman 2001), the highest first."""
        gains = self.booster.feature_importance("gain")
        order = np.argsort(-gains, kind="stable")
        return {self.names[n]: float(gains[n] / gains.sum()) for n in order if gains[n] > 0}

    def trees(self, about: dict[str, Any]) -> Trees:
        fitted = Trees.from_lightgbm(self.booster, self.names, about)
        if self.base is None:
            return fitted
        return Trees(self.names, (*self.base.trees.trees, *fitted.trees), self.base.trees.about | about)


def fit(rows: Labelled, base: GeneralRanker | None = None) -> Fitted:
    """The paper's regression trees; or with `base`, trees that go on from its scores."""
    lightgbm = require("lightgbm", "train", "Training a ranker")
    # The base's features keep their numbers, so that its trees and the new ones can share a file.
    names = tuple(dict.fromkeys([*(base.trees.features if base else ()), *sorted(rows.features)]))
    count = len(rows.members)
    smallest = {"min_data_in_leaf": min(count // 40 + 1, 10), "min_data_in_bin": 1, "feature_pre_filter": False}
    parameters = (_REFINING if base else _PAPER) | _REPEATABLE | smallest | {"max_bin": 63}
    start = base.log_odds(rows.features, count) if base else None
    data = lightgbm.Dataset(rows.matrix(names), rows.members.astype(float), init_score=start, params=parameters)
    return Fitted(lightgbm.train(parameters, data), names, base)


def train_class(
    query: Query,
    sources: Iterable[SourceLike] | SourceLike,
    labels: Mapping[str, bool],
    into: str | Path,
    *,
    preset: str | None = None,
    model: str | Path | None = None,
    note: Note = ignore,
    progress: Progress = no_progress,
) -> dict[str, float]:
    """Write a ranker for `query`'s class, and return the importance of its features.

    With the preset "b4" or "es-all" it is the paper's. Otherwise it refines `model`, or else the default ranker.
    """
    require("lightgbm", "train", "Training a ranker")
    system, opened = system_to_train(preset, model), open_sources(sources, progress=progress)
    labels = usable_labels(query, opened, labels, note)
    rows = describe_labels(query, opened, system, labels, progress)
    check_proposed(labels, rows.proposed, note)
    rows = rows.where(rows.proposed)
    progress("Fitting")
    if isinstance(system.ranker, GeneralRanker):
        fitted, about = fit(rows, system.ranker), {}
    else:
        fitted, about = fit(rows.only(("w", "q", "t", "k"))), {"preset": str(preset).lower()}
    counts = {"yes": int(rows.members.sum()), "no": int((~rows.members).sum())}
    trees = fitted.trees({**about, "labels": counts, "seeds": [seed.name for seed in query.seeds[:_NAMED]]})
    write_atomically(into, trees.dumps().encode())
    return fitted.importances()


def system_to_train(preset: str | None, model: str | Path | None) -> System:
    if preset is None:
        system = choose_system(None, model)
        if not isinstance(system.ranker, GeneralRanker):
            raise SuchasError(f"{model} was trained for a preset, and cannot be refined. Leave out the model.")
        return system
    if preset.lower() not in TRAINED_PRESETS:
        raise SuchasError(f'The preset "{preset}" has no ranker to train. Choose {" or ".join(TRAINED_PRESETS)}.')
    if model is not None:
        raise SuchasError("A preset's ranker is trained from nothing. Give a preset, or a model to refine, not both.")
    return ensemble_system(preset.lower())


def usable_labels(query: Query, sources: Sources, labels: Mapping[str, bool], note: Note) -> dict[str, bool]:
    """The labels of names that the sources hold, in an order that says nothing of the labels.

    The query's own examples are left out: they resemble themselves more than any new member can.
    """
    check_seeds(query, sources, note)
    asked = {key(name) for seed in query.seeds for name in (seed.name, *seed.aliases)} | set(map(key, query.negatives))
    names = sorted((name for name in labels if key(name) not in asked), key=stable_hash)
    _check_both_kinds([labels[name] for name in names], "The labels hold", "Label more names")
    owner, spellings = _spellings(names)
    held = {n for corpus in sources.corpora for n in owner[corpus.terms(spellings) >= 0].tolist()}
    unknown = [
        name
        for n, name in enumerate(names)
        if n not in held and not any(len(corpus.search(name)[0]) for corpus in sources.corpora)
    ]
    if len(unknown) > _MOST_UNKNOWN * len(names):
        raise SuchasError(
            f"{len(unknown):,} of the {len(names):,} labelled names are in none of the sources: {_some(unknown)}. "
            "Check their spelling, and use the sources that the names came from."
        )
    if unknown:
        note(f"Labels left out, since no source has the name: {_some(unknown)}.")
    left_out = set(unknown)
    return {name: bool(labels[name]) for name in names if name not in left_out}


def check_seeds(query: Query, sources: Sources, note: Note) -> None:
    searches = [Search(query, corpus) for corpus in sources.corpora]
    found = {n for search in searches for n, (first, _) in enumerate(search.seed_places) if len(first)}
    found |= {n for search in searches for n, terms in enumerate(search.seed_terms) if len(terms)}
    missing = [seed.name for number, seed in enumerate(query.seeds) if number not in found]
    if not found:
        raise SuchasError(f"None of the examples is in the sources: {_some(missing)}. Check their spelling.")
    if missing:
        note(f"Not found in any source: {_some(missing)}.")


def describe_labels(
    query: Query, sources: Sources, system: System, labels: Mapping[str, bool], progress: Progress = no_progress
) -> Labelled:
    """Run a system, and keep what it knows of the labelled names. Each is taken from the first corpus that has it."""
    count, (owner, spellings) = len(labels), _spellings(list(labels))
    found = Labelled(np.array(list(labels.values()), bool), np.zeros(count, bool), {}, np.zeros(count))
    for ranking in rank(query, sources.corpora, system, progress):
        search, candidates, features = ranking.search, ranking.candidates, ranking.features
        at = find(candidates.terms, search.number(spellings))
        new = (at >= 0) & ~found.proposed[owner]
        rows, first = np.unique(owner[new], return_index=True)
        at = at[new][first]
        found.proposed[rows] = True
        found.scores[rows] = ranking.scores[at]
        for name, values in features.items():
            found.features.setdefault(name, np.full(count, np.nan))[rows] = values[at]
    return found


def check_proposed(labels: Mapping[str, bool], proposed: np.ndarray, note: Note) -> None:
    """Refuse labels too few of which are candidates, and tell of those that are none."""
    advice = "Use the examples, sources, preset and --top that the names came from, or label more names"
    members = np.array(list(labels.values()), bool)
    _check_both_kinds(members[proposed].tolist(), "Among this query's candidates, the labels hold", advice)
    if others := [name for name, found in zip(labels, proposed, strict=True) if not found]:
        note(f"Labels left out, since the name is no candidate: {_some(others)}. A larger --top finds more.")


def _check_both_kinds(members: Sequence[bool], subject: str, advice: str) -> None:
    yes = sum(map(bool, members))
    if min(yes, len(members) - yes) < FEWEST_LABELS:
        raise SuchasError(
            f"{subject} {yes:,} yes and {len(members) - yes:,} no, not counting the query's own examples. "
            f"A ranker learns from the difference, and needs at least {FEWEST_LABELS} of each. {advice}."
        )


def _spellings(names: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """(which name, spelling). A spelling that drops or shortens a word may be someone else's, and is not tried."""
    found = [
        (n, spelling)
        for n, name in enumerate(names)
        for spelling in variants(name)
        if len(key(spelling)) == len(key(name)) or name.startswith(f"{spelling} (")
    ]
    return np.array([n for n, _ in found], np.int64), [spelling for _, spelling in found]


def _some(names: Sequence[str]) -> str:
    return some(names, _NAMED, quote='"')
