"""Train the ranker that serves every class: a judge of lists and one of names for each pass, then one of cuts."""

from __future__ import annotations

import hashlib
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from suchas.errors import SuchasError
from suchas.export.atomic import write_atomically
from suchas.index.build.processes import Processes, default_workers
from suchas.model import Progress, no_progress
from suchas.network import Networks
from suchas.ranking.feedback import SecondPass
from suchas.ranking.learned import Judge
from suchas.training.examples import Proposed, list_rows
from suchas.training.networks import Plan, Rows, fit_networks
from suchas.training.store import Store
from suchas.training.tasks import Task, assign_folds
from suchas.training.trials import trials
from suchas.trees import Trees

FOLDS = 5

Fitted = Mapping[str, Networks]
"""The parts of one ranker that are fitted so far."""


def _first_lists(store: Store, task: Task, fitted: Fitted) -> Iterable[Rows | None]:
    asked = list(trials(task, store.corpora, list(store.tasks.values())))
    found = [list_rows(trial, trial.search()) for trial in asked if trial.setting != "narrowed"]
    store.put("trials", task, asked)
    return found


def _first_names(store: Store, task: Task, fitted: Fitted) -> Iterable[Rows | None]:
    judge = Judge(fitted["first_judge"])
    proposed = [found for trial in store.get("trials", task) if (found := Proposed.of(trial, judge))]
    store.put("proposed", task, proposed)
    return (found.first_rows() for found in proposed if found.trial.setting != "narrowed")


def _second_lists(store: Store, task: Task, fitted: Fitted) -> Iterable[Rows | None]:
    return (found.second_list_rows(fitted["first_pass"]) for found in store.get("proposed", task))


def _second_names(store: Store, task: Task, fitted: Fitted) -> Iterable[Rows | None]:
    feedback = SecondPass(fitted["first_pass"], Judge(fitted["second_judge"]))
    proposed = [again for found in store.get("proposed", task) if len((again := found.seen_again(feedback)).terms)]
    store.put("proposed", task, proposed)
    return (found.second_rows() for found in proposed)


def _cuts(store: Store, task: Task, fitted: Fitted) -> Iterable[Rows | None]:
    return (found.cut_rows(fitted["second_pass"]) for found in store.get("proposed", task))


_JUDGE = Plan((64, 24), epochs=10, decay=0.25, members=2, chooses=True)
_STEPS: dict[str, tuple[Callable[[Store, Task, Fitted], Iterable[Rows | None]], Plan]] = {
    "first_judge": (_first_lists, _JUDGE),
    "first_pass": (_first_names, Plan()),
    "second_judge": (_second_lists, _JUDGE),
    "second_pass": (_second_names, Plan(blur=0.6)),
    "cut_judge": (_cuts, Plan((48, 16), epochs=6, decay=0.25, members=2, chooses=True)),
}


def train_general(
    task_files: Sequence[str | Path],
    sources: Iterable[str | Path],
    into: str | Path,
    hold_out: str | Path | None = None,
    progress: Progress = no_progress,
) -> None:
    """Write the ranker to `into`, and into `hold_out` one for each unit that was trained without that unit.

    The first index among `sources` is the main corpus. Each step learns from what the steps before it make of classes
    that they have not seen, as it will be in use.
    """
    with TemporaryDirectory() as folder:
        store = Store(Path(folder), tuple(map(str, task_files)), tuple(map(str, sources)))
        tasks, provenance = list(store.tasks.values()), describe_training(store)
        folds = assign_folds(tasks, FOLDS)
        if len(set(folds.values())) < FOLDS:
            raise SuchasError("Training a ranker for every class takes many classes. Give task files with more.")
        rankers = _fit_rankers(store, folds, progress)
    texts = [Trees((), (), provenance | {part: one.for_header() for part, one in parts.items()}) for parts in rankers]
    write_atomically(into, texts[FOLDS].dumps().encode())
    if hold_out:
        Path(hold_out).mkdir(parents=True, exist_ok=True)
        held_out = [text.dumps().encode() for text in texts]
        for unit in {task.unit for task in tasks if not task.page}:
            write_atomically(Path(hold_out) / f"{Path(unit).name}.txt", held_out[folds[unit]])


def _fit_rankers(store: Store, folds: dict[str, int], progress: Progress) -> list[dict[str, Networks]]:
    """One for each fold that is held out, and last one that saw every class."""
    rankers: list[dict[str, Networks]] = [{} for _ in range(FOLDS + 1)]
    workers = Processes(default_workers())

    def run(step: str, calls: list[Callable[[], Any]]) -> list[Any]:
        results = []
        for done, future in enumerate([workers.submit(call) for call in calls]):
            progress(step, done, len(calls))
            results.append(future.result())
        return results

    try:
        for part in _STEPS:
            name = part.replace("_", " ")
            tasks = store.tasks.values()
            run(
                f"Labelling for the {name}",
                [partial(_label, store, part, t.name, rankers[folds[t.unit]]) for t in tasks],
            )
            kept = [[t.name for t in tasks if folds[t.unit] != fold] for fold in range(FOLDS + 1)]
            fitted = run(f"Fitting the {name}", [partial(_fit, store, part, names) for names in kept])
            rankers = [parts | {part: networks} for parts, networks in zip(rankers, fitted, strict=True)]
    finally:
        workers.close()
    return rankers


def _label(store: Store, part: str, name: str, fitted: Fitted) -> None:
    task = store.tasks[name]
    store.put(part, task, [rows for rows in _STEPS[part][0](store, task, fitted) if rows and len(rows.weights)])


def _fit(store: Store, part: str, names: list[str]) -> Networks:
    return fit_networks([rows for name in names for rows in store.get(part, store.tasks[name])], _STEPS[part][1])


def describe_training(store: Store) -> dict[str, Any]:
    """The code and the data that a ranker came from. The commit is known only in a checkout."""
    try:
        command = ["git", "describe", "--always", "--dirty", "--abbrev=12"]
        commit = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True).stdout.strip()
    except OSError:
        commit = ""
    files = list(map(Path, store.task_files))
    trained = {
        "commit": commit,
        "tasks": [[file.name, hashlib.sha256(file.read_bytes()).hexdigest()[:16]] for file in files],
        "corpora": [{"documents": corpus.document_count, "words": len(corpus.word_at)} for corpus in store.corpora],
        "classes": len(store.tasks),
    }
    return {"trained": trained}
