"""Classes with known members, read from task files, and the questions that a user might ask about each."""

from __future__ import annotations

import json
import random
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import fsspec
from w3lib.encoding import html_to_unicode

from suchas.errors import SuchasError
from suchas.model import Document, Seed
from suchas.query.search import Query
from suchas.text.folding import key


@dataclass(frozen=True)
class Task:
    name: str
    unit: str  # classes that share members share a unit, and are held out together
    about: str
    members: tuple[Seed, ...]
    tolerated: tuple[str, ...]  # neither right nor wrong
    judged: tuple[str, ...] | None = None  # for an open class, the only names whose label is known
    examples: tuple[Seed, ...] = ()  # the seeds that the file suggests
    page: Document | None = None  # the page that lists the members, if the corpus does not


def read_tasks(files: Sequence[str | Path]) -> list[Task]:
    """One task for each class. `judged-names.txt` and `pages.zip` are looked for beside each file."""
    tasks: dict[tuple, Task] = {}
    for file in map(Path, files):
        try:
            with fsspec.open(str(file), "rt", compression="infer", encoding="utf-8") as lines:
                rows = [json.loads(line) for line in lines if line.strip()]
            judged = _judged(file) if any("positives" in row for row in rows) else ()
            for task in (_task(row, file, judged) for row in rows):
                tasks.setdefault((file, task.unit, frozenset(member.name for member in task.members)), task)
        except (OSError, ValueError, KeyError, TypeError, StopIteration) as error:
            raise SuchasError(
                f"Cannot read the task file {file} ({error!r}). See docs/training.md for its form."
            ) from error
    return list(tasks.values())


def _judged(file: Path) -> tuple[str, ...]:
    with fsspec.open(
        str(next(file.parent.glob("judged-names.txt*"))), "rt", compression="infer", encoding="utf-8"
    ) as names:
        return tuple(name.strip() for name in names)


def _task(row: dict[str, Any], file: Path, judged: tuple[str, ...]) -> Task:
    name, unit, about = row["id"], row["unit"], row.get("about") or row.get("topic", "")
    if "positives" in row:
        examples = tuple(Seed(seed["name"]) for seed in row.get("seeds", ()))
        return Task(name, unit, about, tuple(map(Seed, row["positives"])), tuple(row["unsure"]), judged, examples)
    members = tuple(
        Seed(
            m["name"],
            {column: tuple(values[:1]) for column, values in m.get("attributes", {}).items()},
            tuple(m.get("aliases", ())),
        )
        for m in (*row["gold"], *row.get("given", ()))
    )
    page = None
    if "page" in row:
        with zipfile.ZipFile(file.with_name("pages.zip")) as pages:
            page = Document(row["page"], html_to_unicode(None, pages.read(row["page"]))[1], "html")
    return Task(name, unit, about, members, tuple(row["tolerated"]), page=page)


def assign_folds(tasks: Sequence[Task], count: int) -> dict[str, int]:
    """A fold for each unit. Closed classes that share a third of the smaller one's members share a fold too."""
    family = {task.unit: task.unit for task in tasks}
    closed = [
        (task.unit, {key(m.name) for m in task.members}) for task in tasks if task.judged is None and not task.page
    ]
    for (one, first), (other, second) in combinations(closed, 2):
        if 3 * len(first & second) >= min(len(first), len(second)):
            kept, merged = family[one], family[other]
            family = {unit: kept if name == merged else name for unit, name in family.items()}
    places = {name: n for n, name in enumerate(dict.fromkeys(family.values()))}
    return {unit: places[name] % count for unit, name in family.items()}


def questions(task: Task, usable: Sequence[Seed], chance: random.Random) -> Iterator[Query]:
    """Endless queries with few seeds and with many, with and without `about` and attributes."""
    is_open = task.judged is not None
    forms = (
        [(10, True), (3, False), (3, True), (10, False), (24, True)]
        if is_open
        else [(2, True), (3, False)] * 2 + [(2, False), (7, True)]
    )
    for turn in range(1_000_000):
        count, titled = forms[turn % len(forms)]
        drawn = chance.sample(list(usable), min(count, max(2, len(usable) // 2)))
        if task.examples and turn % len(forms) < 3:
            drawn = chance.sample(task.examples, len(task.examples) if turn == 0 else min(count, len(task.examples)))
        rows = turn % len(forms) == 0
        yield Query(
            tuple(Seed(s.name, s.attributes if rows else {}) for s in drawn),
            task.about if titled else "",
            top=30_000 if is_open else 400,
        )
