"""Train the ranker that serves every class: first the judges of lists, then the trees that rank candidates."""

from __future__ import annotations

import hashlib
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from suchas.errors import SuchasError, require
from suchas.export.atomic import write_atomically
from suchas.index.read.corpus import Corpus
from suchas.model import Progress, no_progress
from suchas.query.sources import SourceLike, open_sources
from suchas.ranking.feedback import SecondPass
from suchas.ranking.learned import GeneralRanker, choose
from suchas.steps import System
from suchas.systems import default_parts
from suchas.training.choice import fit_choice
from suchas.training.examples import Labelled, Rows, list_rows, stack
from suchas.training.networks import fit_networks
from suchas.training.tasks import assign_folds, read_tasks
from suchas.training.trials import trials
from suchas.trees import Trees

_Item = TypeVar("_Item")

FOLDS = 5
_NETWORKS = 4  # of each pass
_PARAMETERS = {
    "objective": "cross_entropy",
    "num_iterations": 150,
    "learning_rate": 0.16,
    "num_leaves": 9,
    "max_bin": 63,
    "bin_construct_sample_cnt": 40_000,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 200,
    "lambda_l2": 100,
    "extra_trees": True,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
# Features of the query as a whole, and others that may tell either way. More of any other may only raise a score.
_UNORDERED = (
    *("size", "seed_count", "rivals", "togetherness", "is_", "spread", "has_"),
    *("fame", "inside_", "holds_", "support", "strangers"),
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
    asked = [trial for task in _told(tasks, "Drawing questions", progress) for trial in trials(task, corpora, tasks)]
    held_out = [*range(FOLDS), None]  # the last ranker sees every class

    # Each step learns from what the step before makes of classes that it has not seen, as it will be in use.
    lists = [rows for trial in _told(asked, "Labelling lists", progress) if (rows := list_rows(trial))]
    judges = [fit_judges(_without(lists, fold, folds)) for fold in _told(held_out, "Fitting the judges", progress)]
    systems = [first_pass_system(fitted) for fitted in judges]
    labelled = [
        found
        for trial in _told(asked, "Labelling candidates", progress)
        if (found := Labelled.of(trial, systems[folds[trial.task.unit]]))
    ]
    examples = [found.first_rows() for found in labelled if not found.trial.is_narrowed]
    firsts = [
        fit_networks(_without(examples, fold, folds), _NETWORKS)
        for fold in _told(held_out, "Fitting the first pass", progress)
    ]
    examples = [
        found.second_rows(SecondPass(firsts[folds[found.trial.task.unit]]))
        for found in _told(labelled, "Ranking candidates", progress)
    ]
    provenance = describe_training(task_files, corpora, len(tasks), len(labelled))
    for fold in _told(held_out if hold_out else [None], "Fitting the second pass", progress):
        number = FOLDS if fold is None else fold
        about = {"trained": provenance, "judges": judges[number], "first_pass": firsts[number].for_header()}
        about["second_pass"] = fit_networks(_without(examples, fold, folds), _NETWORKS).for_header()
        text = Trees((), (), about).dumps().encode()
        if fold is None:
            write_atomically(into, text)
        elif hold_out:
            Path(hold_out).mkdir(parents=True, exist_ok=True)
            for unit in {task.unit for task in tasks if folds[task.unit] == fold and not task.page}:
                write_atomically(Path(hold_out) / f"{Path(unit).name}.txt", text)


def describe_training(
    files: Sequence[str | Path], corpora: Sequence[Corpus], classes: int, asked: int
) -> dict[str, Any]:
    """The code and the data that a ranker came from. The commit is known only in a checkout."""
    try:
        command = ["git", "describe", "--always", "--dirty", "--abbrev=12"]
        commit = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True).stdout.strip()
    except OSError:
        commit = ""
    return {
        "commit": commit,
        "tasks": [[Path(file).name, hashlib.sha256(Path(file).read_bytes()).hexdigest()[:16]] for file in files],
        "corpora": [{"documents": corpus.document_count, "words": len(corpus.word_at)} for corpus in corpora],
        "classes": classes,
        "questions": asked,
    }


def first_pass_system(judges: dict[str, Any]) -> System:
    """The default system as far as it goes before its networks are fitted."""
    ranker = GeneralRanker(Trees((), (), {"judges": judges}))
    return System(*default_parts(ranker.judge), ranker)


def _without(examples: Sequence[Rows], fold: int | None, folds: dict[str, int]) -> list[Rows]:
    return [rows for rows in examples if folds[rows.unit] != fold]


def _told(asked: Sequence[_Item], step: str, progress: Progress) -> Iterable[_Item]:
    for done, trial in enumerate(asked):
        progress(step, done, len(asked))
        yield trial


def fit_judges(lists: Sequence[Rows]) -> dict[str, Any]:
    choice = fit_choice(lists)
    lists = [_with_choice(rows, choice) for rows in lists]
    fitted = {target: _fit(lists, target) for target in ("precision", "recall", "f1")}
    return {"choice": choice, "trees": {target: trees.for_header() for target, trees in fitted.items()}}


def _with_choice(rows: Rows, choice: dict[str, float]) -> Rows:
    """It is the lists that may be chosen that must be judged well, so they weigh most."""
    chosen = choose(choice, rows.features)
    weights = np.sqrt(chosen["choice"])
    return replace(rows, features=rows.features | chosen, weights=weights / weights.sum() + 0.4 / len(weights))


def _fit(examples: Sequence[Rows], target: str) -> Trees:
    lightgbm = require("lightgbm", "train", "Training a ranker")
    names = tuple(sorted({name for rows in examples for name in rows.features}))
    weights = np.concatenate([rows.weights for rows in examples])
    parameters = _PARAMETERS | {"monotone_constraints": [int(not name.startswith(_UNORDERED)) for name in names]}
    labels = np.concatenate([rows.targets[target] for rows in examples])
    data = lightgbm.Dataset(
        stack(examples, names), labels, weight=weights / weights.mean(), init_score=labels * 0, params=parameters
    )
    return Trees.from_lightgbm(lightgbm.train(parameters, data), names, {})
