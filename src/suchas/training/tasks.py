"""Classes with known members, read from task files, and the questions that a user might ask about each."""

from __future__ import annotations

import json
import random
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, cycle
from pathlib import Path
from typing import Any

import fsspec
from w3lib.encoding import html_to_unicode

from suchas.errors import SuchasError
from suchas.model import Document, Seed
from suchas.query.search import Query
from suchas.text.folding import key
from suchas.userfiles import as_seeds

# How many seeds a question has, and whether it has `about`. Neither may tell a closed set from an open class.
_FORMS = tuple(zip((2, 4, 3, 5, 2, 3, 6, 9, 3, 5, 12, 4), cycle((True, False))))


@dataclass(frozen=True)
class Task:
    name: str
    unit: str  # classes that share members share a unit, and are held out together
    about: str
    members: tuple[Seed, ...]
    tolerated: tuple[str, ...]  # neither right nor wrong
    judged: tuple[Path, ...] = ()  # files of the only other names that are known to be wrong; with none, all are
    is_sample: bool = False  # whether many members are left unlabelled, the best known among them
    rare: tuple[Seed, ...] = ()  # members that no user would give as examples
    asked: tuple[Query, ...] = ()  # the questions that the file suggests
    page: Document | None = None  # the page that lists the members, if the corpus does not
    is_part: bool = False  # whether another closed set holds it, which its seeds would mean without `about`
    corpus: Path | None = None  # the documents that the class is sought in, if not the main corpus


def read_tasks(files: Sequence[str | Path]) -> list[Task]:
    """One task for each class. The files that a task names, and those of known names, are looked for beside it."""
    tasks: dict[tuple, Task] = {}
    for file in map(Path, files):
        try:
            for task in (_task(json.loads(line), file) for line in read_lines(file)):
                same = file, task.unit, frozenset(member.name for member in task.members)
                tasks[same] = replace(tasks[same], asked=tasks[same].asked + task.asked) if same in tasks else task
        except (OSError, ValueError, KeyError, TypeError, StopIteration) as error:
            raise SuchasError(
                f"Cannot read the task file {file} ({error!r}). See docs/training.md for its form."
            ) from error
    closed = [
        (task, {key(m.name) for m in task.members})
        for task in tasks.values()
        if not (task.judged or task.page or task.corpus)
    ]
    parts = {
        one.name
        for one, own in closed
        for _, other in closed
        if len(other) > 1.3 * len(own) and len(own & other) >= 0.7 * len(own)
    }
    return [replace(task, is_part=task.name in parts) for task in tasks.values()]


def read_lines(file: Path) -> list[str]:
    with fsspec.open(str(file), "rt", compression="infer", encoding="utf-8") as lines:
        return [line.strip() for line in lines if line.strip()]


def _task(row: dict[str, Any], file: Path) -> Task:
    queries = row.get("queries", [row] if "seeds" in row else [])
    asked = tuple(Query(tuple(as_seeds(query["seeds"])), query.get("about") or "") for query in queries)
    about = next((some["about"] for some in (row, *queries) if some.get("about")), row.get("topic", ""))
    task = Task(row.get("id", row["unit"]), row["unit"], about, (), tuple(row.get("unsure", ())), asked=asked)
    if "positives" in row:
        judged: tuple[Path, ...] = (next(file.parent.glob("judged-names.txt*")),)
        return replace(task, members=tuple(map(Seed, row["positives"])), judged=judged, is_sample=True)
    if "wanted" in row:
        members, rare = (tuple(Seed(names[0], {}, tuple(names[1:])) for names in row[k]) for k in ("wanted", "rare"))
        if "corpus" in row:
            return replace(task, members=members, rare=rare, corpus=file.with_name(row["corpus"]))
        kinds = ("names", "words") if row.get("group") == "kinds" else ("names",)
        judged = tuple(next(file.parent.glob(f"known-{kind}.txt*")) for kind in kinds)
        return replace(task, members=members, rare=rare, judged=judged)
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
    return replace(task, members=members, tolerated=tuple(row["tolerated"]), page=page)


def assign_folds(tasks: Sequence[Task], count: int) -> dict[str, int]:
    """A fold for each unit. Classes share a fold if they share a corpus, or a third of the smaller one's members.

    A closed set is not tied to an open class that merely holds it, as the cities hold the Olympic hosts.
    """
    family = {task.unit: task.unit for task in tasks}
    names = cache(lambda n: frozenset(key(member.name) for member in tasks[n].members))
    for (n, one), (m, other) in combinations(enumerate(tasks), 2):
        if one.page or other.page or one.corpus != other.corpus or bool(one.judged) != bool(other.judged):
            continue
        if one.corpus or 3 * len(names(n) & names(m)) >= min(len(names(n)), len(names(m))):
            kept, merged = family[one.unit], family[other.unit]
            family = {unit: kept if name == merged else name for unit, name in family.items()}
    # Each family goes to the fold that has the fewest of its kind of class, the largest families first.
    kinds = {family[task.unit]: (bool(task.judged), bool(task.corpus), bool(task.page)) for task in tasks}
    loads, folds = Counter[tuple](), {}
    for name, size in Counter(family[task.unit] for task in tasks).most_common():
        folds[name] = min(range(count), key=lambda fold: loads[kinds[name], fold])
        loads[kinds[name], folds[name]] += size
    return {unit: folds[name] for unit, name in family.items()}


def questions(task: Task, usable: Sequence[Seed], chance: random.Random) -> Iterator[Query]:
    """Endless queries with few seeds and with many, with and without `about` and attributes."""
    start = chance.randrange(len(_FORMS))
    for count, titled in cycle(_FORMS[start:] + _FORMS[:start]):
        drawn = chance.sample(list(usable), min(count, max(2, len(usable) // 2)))
        with_values = count == 2 and chance.random() < 0.5
        yield Query(
            tuple(Seed(s.name, s.attributes if with_values else {}) for s in drawn),
            task.about * (titled or task.is_part),
        )
