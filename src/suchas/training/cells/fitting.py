"""Fit the model's two passes, and measure them on classes that they have not seen."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from suchas.arrays.ragged import changes
from suchas.attributes.model import CellModel, chances
from suchas.attributes.model.pooling import pool
from suchas.attributes.model.reliability import Routes
from suchas.attributes.voting import ASSERTED
from suchas.errors import require
from suchas.index.read.corpus import Corpus
from suchas.query.search import Features
from suchas.text.tokens import stable_hash
from suchas.training.cells.trials import Trial
from suchas.trees import MOST_LEAVES, Trees

FOLDS = 5
_PLACES = 220  # of one trial, that the first pass is fitted to
# A class's values list their spellings, so fewer of its labels are wrong than of a table's.
_WEIGHTS = {"classes": 2.0, "tables": 1.0, "laid out": 1.5}
_PARAMETERS = {
    "objective": "binary",
    "num_leaves": MOST_LEAVES,
    "max_bin": 31,
    "feature_fraction": 0.5,
    "bagging_fraction": 0.7,
    "bagging_freq": 1,
    "min_data_in_leaf": 100,
    "lambda_l2": 20,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
# More evidence never lowers a value's chance, and a stronger rival never raises it.
_RISING = re.compile(
    r"(unusual\.)?(chance|votes|lead|similar)\..*|.*\.(rate|rate\.max|support|topic)"
    r"|label\.fit|value\.kinship|form\.(examples|peers)|cue\.share|title\.cues"
)
_FALLING = re.compile(
    r".*\.misses|rival\..*|size\.outlier|(cue|heading|topic)\.slack|cue\.link|name\.heading_link|heading\.distance"
)


@dataclass(frozen=True)
class Rows:
    """Labelled rows of one trial."""

    fold: int
    features: Features
    labels: np.ndarray
    weights: np.ndarray


def fold_of(unit: str) -> int:
    return stable_hash(unit) % FOLDS


def fit(trials: Sequence[Trial], indexes: Sequence[Corpus], about: dict[str, Any]) -> tuple[list[CellModel], str]:
    """A model for each fold that has not seen that fold's classes, then one that has seen all; and a report."""
    places = [_place_rows(trial) for trial in trials]
    first = [_fit(places, fold, rounds=180, rate=0.12, about=about) for fold in range(FOLDS + 1)]
    # The second pass learns from first passes that have not seen its class, as they will not have in use.
    values, members = zip(*(_value_rows(trial, indexes, first[fold_of(trial.unit)]) for trial in trials), strict=True)
    second = [_fit(values, fold, rounds=350, rate=0.05, about=about) for fold in range(FOLDS + 1)]
    return list(map(CellModel, first, second)), _report(trials, values, members, second)


def _weight(trial: Trial) -> float:
    return _WEIGHTS[trial.origin] / np.sqrt(trial.judged.sum() + 4)


def _place_rows(trial: Trial) -> Rows:
    """A sample in which right places, and those whose routes meet an example, are likelier. Weights undo that."""
    features = Routes(trial.reading).features
    interest = (1 + 8 * trial.right + 8 * (features["examples.best.rate"] >= 0.2)).astype(float)
    interest *= trial.judged[trial.reading.candidates.member]
    chance = np.minimum(_PLACES * interest / max(interest.sum(), 1), 1)
    at = np.flatnonzero(np.random.default_rng(len(chance)).random(len(chance)) < chance)
    # One member with hundreds of places is not hundreds of lessons.
    crowd = np.sqrt(np.bincount(trial.reading.candidates.member)[trial.reading.candidates.member[at]] + 20)
    sampled = {name: values[at] for name, values in features.items()}
    return Rows(fold_of(trial.unit), sampled, trial.right[at], _weight(trial) / chance[at] / crowd)


def _value_rows(trial: Trial, indexes: Sequence[Corpus], first: Trees) -> tuple[Rows, np.ndarray]:
    routes = Routes(trial.reading)
    pooled = pool(trial.corpus(indexes), trial.reading, routes, chances(first, routes.features, len(trial.right)))
    at = np.flatnonzero(trial.judged[pooled.member])
    features = {name: values[at] for name, values in pooled.features.items()}
    rows = Rows(fold_of(trial.unit), features, trial.right[pooled.best[at]], np.full(len(at), _weight(trial)))
    return rows, pooled.member[at]


def _fit(rows: Sequence[Rows], held_out: int, *, rounds: int, rate: float, about: dict[str, Any]) -> Trees:
    lightgbm = require("lightgbm", "train", "Training the model for cells")
    rows = [some for some in rows if some.fold != held_out]
    names = tuple(sorted({name for some in rows for name in some.features}))
    table = np.full((sum(len(some.labels) for some in rows), len(names)), np.nan, np.float32, order="F")
    for n, name in enumerate(names):
        table[:, n] = np.concatenate([some.features.get(name, np.full(len(some.labels), np.nan)) for some in rows])
    weights = np.concatenate([some.weights for some in rows])
    signs = list(map(_sign, names))
    parameters = _PARAMETERS | {"learning_rate": rate, "monotone_constraints": signs}
    labels = np.concatenate([some.labels for some in rows])
    data = lightgbm.Dataset(table, labels, weight=weights / weights.mean(), params=parameters)
    return Trees.from_lightgbm(lightgbm.train(parameters, data, rounds), names, about)


def _sign(name: str) -> int:
    return 1 if _RISING.fullmatch(name) and not name.startswith("usual.") else -bool(_FALLING.fullmatch(name))


def _report(trials: Sequence[Trial], values: Sequence[Rows], members: Sequence[np.ndarray], second: list[Trees]) -> str:
    """For each kind of trial: precision, and recall of the cells that some candidate is right for."""
    groups: dict[str, list[tuple[float, float, float]]] = {}
    for trial, rows, member in zip(trials, values, members, strict=True):
        chance = chances(second[rows.fold], rows.features, len(member))
        order = np.lexsort((-chance, member))
        shown = order[changes(member[order]) & (chance[order] >= ASSERTED)]
        source = f"index {trial.source + 1}" if isinstance(trial.source, int) else "a few documents"
        kind = "heading alone" if not trial.reading.examples else trial.origin
        counts = np.array([rows.labels[shown].sum(), len(shown), trial.answerable.sum()]) / max(trial.judged.sum(), 1)
        groups.setdefault(f"{kind}, {source}", []).append(tuple(counts))
    totals = {name: np.sum(counts, axis=0) + 1e-9 for name, counts in sorted(groups.items())}
    return "\n".join(
        f"{name:<32} precision {right / shown:.3f}  recall {right / answerable:.3f}  "
        f"answerable {answerable / len(groups[name]):.2f}  trials {len(groups[name])}"
        for name, (right, shown, answerable) in totals.items()
    )
