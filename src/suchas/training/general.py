"""Train the ranker that serves every class: first the judges of lists, then the trees that rank candidates."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from suchas.errors import SuchasError, require
from suchas.model import Progress, no_progress
from suchas.query.sources import SourceLike, open_sources
from suchas.ranking.learned import GeneralRanker, choose
from suchas.systems import default_system
from suchas.training.choice import fit_choice
from suchas.training.examples import Rows, Trial, candidate_rows, list_rows, trials
from suchas.training.tasks import assign_folds, read_tasks
from suchas.trees import MOST_LEAVES, Node, Trees, anchored

FOLDS = 5
_ANCHORS = ("lists.anchor", "class.anchor")
_OPEN = "class.open"
# Where labels come from definitions, trees that saw a term's own page would learn nothing else.
_OF_CLASSES = ("class.", "wP.such_as", "wP.lead_in", "wP.coordination", "term.shape", "term.case", "term.alone")
_NOT_FOR_TREES = ("class.possible", "term.contexts", "corpus.small", *_ANCHORS)
_PARAMETERS = {
    "objective": "cross_entropy",
    "max_bin": 63,
    "feature_fraction": 0.35,
    "min_data_in_leaf": 200,
    "lambda_l2": 30,
    "extra_trees": True,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
# Features of the query as a whole, and others that may tell either way. More of any other may only raise a score.
_UNORDERED = (
    *("size", "seed_count", "rivals", "togetherness", "is_", "spread", "has_", "fame", "inside_", "holds_", "support"),
    *(
        "lists.best_f1",
        "lists.expected_size",
        "class.size",
        "class.named",
        "class.plain",
        "query.",
        "term.listed",
        "term.mentioned",
    ),
    *("wF.", "qF.", "tF.", "kF.", "wT.", "qT.", "strangers"),
)


def train_general(
    task_files: Sequence[str | Path],
    sources: Iterable[SourceLike],
    into: str | Path,
    hold_out: str | Path | None = None,
    progress: Progress = no_progress,
) -> None:
    """Write the ranker to `into`, and into `hold_out` one for each unit that was trained without that unit.

    The first index among `sources` is the main corpus. Give one of plain text too, so that the ranker serves that.
    """
    require("lightgbm", "train", "Training a ranker")
    tasks, corpora = read_tasks(task_files), open_sources(sources).corpora
    folds = assign_folds(tasks, FOLDS)
    if len(set(folds.values())) < FOLDS:
        raise SuchasError("Training a ranker for every class takes many classes. Give task files with more of them.")
    paged = [task for task in tasks if task.page]
    asked = [trial for task in tasks for trial in trials(task, corpora, paged)]
    lists = [rows for trial in _told(asked, "Labelling lists", progress) if (rows := list_rows(trial))]
    # Candidates are described by judges that have not seen their class, as they will be in use.
    judges = [fit_judges(_without(lists, fold, folds)) for fold in range(FOLDS)]
    systems = [default_system(GeneralRanker(Trees((), (), {"judges": fitted}))) for fitted in judges]
    candidates = [
        rows
        for trial in _told(asked, "Labelling candidates", progress)
        if (rows := candidate_rows(trial, systems[folds[trial.task.unit]]))
    ]
    progress("Fitting")
    Path(into).write_text(fit_ranker(candidates, fit_judges(lists)).dumps(), encoding="utf-8")
    if hold_out is not None:
        Path(hold_out).mkdir(parents=True, exist_ok=True)
        for fold in range(FOLDS):
            progress("Fitting held-out rankers", fold, FOLDS)
            text = fit_ranker(_without(candidates, fold, folds), judges[fold]).dumps()
            for unit in {task.unit for task in tasks if folds[task.unit] == fold and not task.page}:
                (Path(hold_out) / f"{Path(unit).name}.txt").write_text(text, encoding="utf-8")


def _without(examples: Sequence[Rows], fold: int, folds: dict[str, int]) -> list[Rows]:
    return [rows for rows in examples if folds[rows.unit] != fold]


def _told(asked: list[Trial], step: str, progress: Progress) -> Iterable[Trial]:
    for done, trial in enumerate(asked):
        progress(step, done, len(asked))
        yield trial


def fit_judges(lists: Sequence[Rows]) -> dict[str, Any]:
    choice = fit_choice(lists)
    lists = [_with_choice(rows, choice) for rows in lists]
    fitted = {
        target: _fit(lists, _names(lists), target, 160, 0.12, leaves=6) for target in ("precision", "recall", "f1")
    }
    return {
        "choice": choice,
        "trees": {target: {"features": t.features, "trees": t.trees} for target, t in fitted.items()},
    }


def _with_choice(rows: Rows, choice: dict[str, float]) -> Rows:
    """It is the lists that may be chosen that must be judged well, so they weigh most."""
    chosen = choose(choice, rows.features)
    weights = np.sqrt(chosen["choice"])
    return replace(rows, features=rows.features | chosen, weights=weights / weights.sum() + 0.4 / len(weights))


def fit_ranker(candidates: Sequence[Rows], judges: dict[str, Any]) -> Trees:
    """Some trees for plain open classes and the others for sets, each behind a test of which the query is."""
    names = tuple(name for name in _names(candidates) if name not in _NOT_FOR_TREES)
    sets = [rows for rows in candidates if _OPEN not in rows.features and not rows.is_open]
    seen = [
        name for name in (*names, *_ANCHORS) if name.startswith((*_OF_CLASSES, *_ANCHORS)) and name != "class.defined"
    ]
    classes = [
        replace(rows, features={name: rows.features[name] for name in seen if name in rows.features})
        for rows in candidates
        if _OPEN in rows.features
    ]
    trees: list[Node] = list(_fit(sets, names, "member", 220, 0.11).trees)
    if classes:
        gate = names.index(_OPEN)
        trees = [[gate, 0.5, 1, tree, 0.0] for tree in trees]
        trees += [[gate, 0.5, 1, 0.0, tree] for tree in _fit(classes, names, "member", 60, 0.05).trees]
    return Trees(names, tuple(trees), {"anchors": _ANCHORS, "judges": judges})


def _names(examples: Sequence[Rows]) -> tuple[str, ...]:
    return tuple(sorted({name for rows in examples for name in rows.features}))


def stack(examples: Sequence[Rows], names: Sequence[str]) -> np.ndarray:
    matrix = np.full((sum(len(rows.weights) for rows in examples), len(names)), np.nan, np.float32, order="F")
    start = 0
    for rows in examples:
        for column, name in enumerate(names):
            if name in rows.features:
                matrix[start : start + len(rows.weights), column] = rows.features[name]
        start += len(rows.weights)
    return matrix


def _fit(
    examples: Sequence[Rows],
    names: tuple[str, ...],
    target: str,
    rounds: int,
    rate: float,
    leaves: int = MOST_LEAVES - 1,
) -> Trees:
    lightgbm = require("lightgbm", "train", "Training a ranker")
    weights = np.concatenate([rows.weights for rows in examples])
    rising = [int(not name.startswith(_UNORDERED) and not name.endswith("_seeds")) for name in names]
    parameters = _PARAMETERS | {"learning_rate": rate, "num_leaves": leaves, "monotone_constraints": rising}
    labels = np.concatenate([rows.targets[target] for rows in examples])
    start = np.concatenate([anchored(rows.features, _ANCHORS, len(rows.weights)) for rows in examples])
    data = lightgbm.Dataset(
        stack(examples, names), labels, weight=weights / weights.mean(), init_score=start, params=parameters
    )
    return Trees.from_lightgbm(lightgbm.train(parameters, data, rounds), names, {})
