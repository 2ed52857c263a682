"""Classes with known members, read from task files, and the folds in which they are held out."""

from __future__ import annotations

import json
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations
from pathlib import Path
from typing import Any

import fsspec
import numpy as np
from w3lib.encoding import html_to_unicode

from suchas.errors import SuchasError
from suchas.index.profiles.senses import Zone
from suchas.index.read.corpus import Corpus
from suchas.model import Document, Seed
from suchas.query.search import Query
from suchas.text.folding import key
from suchas.userfiles import as_seeds


@dataclass(frozen=True, eq=False)
class Task:
    name: str
    unit: str  # classes that share members share a unit, and are held out together
    about: str
    members: tuple[Seed, ...]
    tolerated: tuple[str, ...]  # neither right nor wrong
    judged: tuple[Path, ...] = ()  # files of the only other names that are known to be wrong; with none, all are
    is_open: bool = False  # whether it is a kind of thing, such as rivers, and not a set that one could list
    is_sample: bool = False  # whether many members are unlabelled; with no `judged`, other articles' subjects are wrong
    rare: tuple[Seed, ...] = ()  # members that no user would give as examples
    strays: tuple[str, ...] = ()  # near misses, known to be wrong though `judged` lacks them
    asked: tuple[Query, ...] = ()  # the questions that the file suggests
    page: Document | None = None  # the page that lists the members, if the corpus does not
    is_part: bool = False  # whether its seeds would mean a wider set without `about`
    # The documents that the class is sought in, if not the main corpus: a file, or its texts on some topic words.
    corpus: Path | tuple[str, ...] | None = None


def read_tasks(files: Sequence[str | Path], corpus: Corpus) -> list[Task]:
    """One task for each class. The files that a task names, and those of known names, are looked for beside it."""
    tasks: dict[str, Task] = {}
    names: dict[tuple, str] = {}
    for file in map(Path, files):
        try:
            for row in map(json.loads, read_lines(file)):
                if "amends" in row:
                    tasks |= {name: _amended(tasks[name], row) for name in tasks.keys() & {row["amends"]}}
                    continue
                task = _task(row, file)
                task = _by_definition(task, row, corpus) if "defined_as" in row else task
                name = names.setdefault((file, task.unit, frozenset(m.name for m in task.members)), task.name)
                tasks[name] = replace(tasks[name], asked=tasks[name].asked + task.asked) if name in tasks else task
        except (OSError, ValueError, KeyError, TypeError, StopIteration) as error:
            raise SuchasError(
                f"Cannot read the task file {file} ({error!r}). See docs/training.md for its form."
            ) from error
    closed = [task for task in tasks.values() if not (task.is_open or task.page)]
    parts = {
        one.name
        for one, other, shared in _overlaps(closed)
        if len(other.members) > 1.3 * len(one.members) and shared >= 0.7 * len(one.members)
    }
    return [replace(task, is_part=task.is_part or task.name in parts) for task in tasks.values()]


def _overlaps(tasks: Sequence[Task]) -> Iterator[tuple[Task, Task, int]]:
    """Each ordered pair of classes that share members, and how many."""
    holders = defaultdict(list)
    for n, task in enumerate(tasks):
        for name in {key(member.name) for member in task.members}:
            holders[name].append(n)
    shared = Counter(pair for some in holders.values() for pair in permutations(some, 2))
    return ((tasks[one], tasks[other], count) for (one, other), count in sorted(shared.items()))


def read_lines(file: Path) -> list[str]:
    with fsspec.open(str(file), "rt", compression="infer", encoding="utf-8") as lines:
        return [line.strip() for line in lines if line.strip()]


def _task(row: dict[str, Any], file: Path) -> Task:
    queries = row.get("queries", [row] if "seeds" in row else [])
    asked = tuple(Query(tuple(as_seeds(query["seeds"])), query.get("about") or "") for query in queries)
    about = next((some["about"] for some in (row, *queries) if some.get("about")), row.get("topic", ""))
    name = f"{file.name.partition('.')[0]}/{row.get('id', row['unit'])}"
    task = Task(name, row["unit"], about, (), tuple(row.get("unsure", ())), asked=asked)
    if "positives" in row:
        judged: tuple[Path, ...] = (next(file.parent.glob("judged-names.txt*")),)
        return replace(task, members=tuple(map(Seed, row["positives"])), judged=judged, is_open=True, is_sample=True)
    if "defined_as" in row:
        return replace(task, is_open=True, is_sample=True)
    if "wanted" in row:
        members, rare = (tuple(map(_member, row[part])) for part in ("wanted", "rare"))
        task = replace(task, members=members, rare=rare, is_open=True)
        if "texts_on" in row:
            return replace(task, corpus=tuple(row["texts_on"]), strays=tuple(row["strays"]))
        if "corpus" in row:
            return replace(task, corpus=file.with_name(row["corpus"]))
        kinds = ("names", "words") if row.get("group") == "kinds" else ("names",)
        judged = tuple(next(file.parent.glob(f"known-{kind}.txt*")) for kind in kinds)
        return replace(task, judged=judged)
    members = tuple(map(_member, (*row["gold"], *row.get("given", ()))))
    page = None
    if "page" in row:
        with zipfile.ZipFile(file.with_name("pages.zip")) as pages:
            page = Document(row["page"], html_to_unicode(None, pages.read(row["page"]))[1], "html")
    task = replace(task, members=members, rare=tuple(map(_member, row.get("rare", ()))))
    return replace(
        task, tolerated=tuple(row["tolerated"]), page=page, is_open=bool(row.get("open")), is_part=bool(row.get("part"))
    )


def _by_definition(task: Task, row: dict[str, Any], corpus: Corpus) -> Task:
    """The subjects of the articles that open "X is a <modifier> <head>". Those that nearly do count neither way."""
    senses = corpus.senses
    head, near, modifier = (senses.zones(corpus.terms(row[part])) for part in ("defined_as", "near", "modifiers"))
    modifier = modifier * bool(row["modifiers"])

    def names(chosen: np.ndarray) -> list[str]:
        found = np.flatnonzero(chosen & senses.is_article)
        return corpus.texts.spans(senses.tokens[found], senses.tokens[found] + senses.sizes[found])

    members = dict.fromkeys(names((head == Zone.HEAD) & (modifier <= Zone.SENTENCE)))
    nearly = names(((head <= Zone.LEAD) | (near <= Zone.PHRASE)) & (modifier <= Zone.LEAD))
    return replace(task, members=tuple(map(Seed, members)), tolerated=tuple(n for n in nearly if n not in members))


def _amended(task: Task, row: dict[str, Any]) -> Task:
    """With more labels, for a class from an earlier file."""
    rare, tolerated = (*task.rare, *map(_member, row["rare"])), (*task.tolerated, *row["tolerated"])
    return replace(task, rare=rare, tolerated=tolerated, strays=(*task.strays, *row["strays"]))


def _member(given: str | list[str] | dict[str, Any]) -> Seed:
    """A name, a list of spellings, or a mapping."""
    if not isinstance(given, dict):
        name, *aliases = [given] if isinstance(given, str) else given
        return Seed(name, {}, tuple(aliases))
    attributes = {column: tuple(values[:1]) for column, values in given.get("attributes", {}).items()}
    return Seed(given["name"], attributes, tuple(given.get("aliases", ())))


def assign_folds(tasks: Sequence[Task], count: int) -> dict[str, int]:
    """A fold for each unit. Classes share a fold if they share a corpus, or a third of the smaller one's members.

    A closed set is not tied to an open class that merely holds it, as the cities hold the Olympic hosts.
    """
    family = {task.unit: task.unit for task in tasks}
    classes = [task for task in tasks if not task.page]
    tied = [(one, other) for one, other in combinations(classes, 2) if one.corpus and one.corpus == other.corpus]
    for one, other, shared in _overlaps([task for task in classes if not task.corpus]):
        if one.is_open == other.is_open and 3 * shared >= min(len(one.members), len(other.members)):
            tied.append((one, other))
    for one, other in tied:
        if (kept := family[one.unit]) != (merged := family[other.unit]):
            family = {unit: kept if name == merged else name for unit, name in family.items()}
    # Each family goes to the fold that has the fewest of its kind of class, the largest families first.
    kinds = {family[task.unit]: (task.is_open, bool(task.corpus), bool(task.page)) for task in tasks}
    loads, folds = Counter[tuple](), {}
    for name, size in Counter(family[task.unit] for task in tasks).most_common():
        folds[name] = min(range(count), key=lambda fold: loads[kinds[name], fold])
        loads[kinds[name], folds[name]] += size
    return {unit: folds[name] for unit, name in family.items()}
