"""The reduce: number the vocabulary, link the shards, invert them, weigh the contexts, and join the parts.

Each step is a set of independent calls that read and write files, so a cluster can run them, and none holds more than
one shard or one part. Loose files take the same steps, with a dictionary in place of the folder.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from suchas.index.build.invert import context_slice, invert, posting_slice, weigh
from suchas.index.build.link import POSTINGS, Extent, Packing, link_shard
from suchas.index.build.vocabulary import merge_vocabularies, vocabulary_slice
from suchas.index.schema import FAMILIES
from suchas.index.storage import Arrays, read_arrays, write_pieces

Run = Callable[[str, Callable[..., Any], Sequence[tuple]], list]
Pieces = Iterator[tuple[str, np.ndarray]]

REDUCED_FILES = ("vocabulary", "text", "lists", "postings", "contexts")
_WORDS_IN_A_PART = 4_000_000
_FROM_SHARDS = {
    "text": ("token.marks", "token.classes", "doc.kind", "doc.site", "doc.chars"),
    "lists": ("list.kind", "list.reading", "list.label_words"),
}
_FROM_LINKED = {
    "text": (
        "token.word",
        "token.term",
        "token.size",
        "passage.token",
        "passage.prose",
        "doc.token",
        "doc.subject",
        "doc.subject_size",
    ),
    "lists": ("list.doc", "list.size", "list.cues", "entry.term", "entry.token", "entry.size", "cue.id"),
}
_SIZES = ("list.size", "list.cues", *(f"{name}.size" for name in POSTINGS))
_SIZES += tuple(f"{family}.{side}.size" for family in FAMILIES for side in ("term", "context"))


@dataclass(frozen=True)
class Workspace:
    """The shards, and the place where the steps leave their results: a folder, or memory."""

    shards: Sequence[Path | Arrays]
    folder: Path | None = None
    memory: dict[str, Arrays] = field(default_factory=dict)

    def shard(self, number: int) -> Arrays:
        shard = self.shards[number]
        return read_arrays(shard) if isinstance(shard, Path) else shard

    def load(self, name: str) -> Arrays:
        return read_arrays(self.folder / name) if self.folder else self.memory[name]

    def save(self, name: str, pieces: Pieces) -> None:
        if self.folder:
            # A cluster may run a call twice, and the second must not cut short a file that is being read.
            partial = self.folder / "parts" / f"{Path(name).name}.{np.random.default_rng().integers(1 << 62)}"
            write_pieces(partial, pieces)
            partial.replace(self.folder / name)
            return
        gathered: dict[str, list[np.ndarray]] = {}
        for array, piece in pieces:
            gathered.setdefault(array, []).append(piece)
        self.memory[name] = {
            array: np.concatenate(found) if found[1:] else found[0] for array, found in gathered.items()
        }


def reduce_shards(shards: Sequence[Path], into: Path, run: Run) -> None:
    """Write the files of `REDUCED_FILES` into an empty folder. `run` makes each step's calls."""
    (into / "parts").mkdir(exist_ok=True)
    _reduce(Workspace(tuple(shards), into), run)
    shutil.rmtree(into / "parts", ignore_errors=True)


def reduce_in_memory(shards: Sequence[Arrays]) -> Arrays:
    space = Workspace(shards)
    _reduce(space, lambda step, function, calls: [function(*call) for call in calls])
    return {name: array for file in REDUCED_FILES for name, array in space.load(file).items()}


def _reduce(space: Workspace, run: Run) -> None:
    numbers = range(len(space.shards))
    sizes = [
        [len(shard[name]) for name in ("token.marks", "doc.kind", "list.kind")] for shard in map(space.shard, numbers)
    ]
    bounds = np.cumsum([[0, 0, 0], *sizes], axis=0)
    extents = [Extent(*row) for row in bounds.tolist()]
    parts = range(extents[-1].tokens // _WORDS_IN_A_PART + 1)

    run("Numbering terms", _number, [(space, part, len(parts)) for part in parts])
    (vocabulary_sizes,) = run("Joining the vocabulary", _join_vocabulary, [(space, len(parts))])
    packing = Packing(vocabulary_sizes, extents[-1], len(parts))
    run("Finding mentions", _link, [(space, number, extents[number], packing) for number in numbers])
    found = run("Inverting", _invert, [(space, packing, part) for part in parts])
    bases = [{family: sum(before[family][0] for before in found[:part]) for family in FAMILIES} for part in parts]
    events = {family: sum(part[family][1] for part in found) for family in FAMILIES}
    run("Weighing contexts", _weigh, [(space, bases, events, packing, part) for part in parts])
    totals = {f"{family}.events": np.array([events[family]], float) for family in FAMILIES}
    totals |= {f"shard.{name}": bounds[:, n].copy() for n, name in enumerate(("token", "doc", "list"))}
    run("Writing the index", _join, [(space, file, len(parts), totals) for file in REDUCED_FILES[1:]])


def _number(space: Workspace, part: int, parts: int) -> None:
    slices = [vocabulary_slice(space.shard(number), number, part, parts) for number in range(len(space.shards))]
    space.save(f"parts/vocabulary-{part}", iter(merge_vocabularies(slices).items()))


def _join_vocabulary(space: Workspace, parts: int) -> dict[str, int]:
    names = list(space.load("parts/vocabulary-0"))
    space.save("vocabulary", _pieces(names, lambda part: space.load(f"parts/vocabulary-{part}"), parts))
    return {name: len(space.load("vocabulary")[f"{name}.hash"]) for name in ("terms", "cues")}


def _link(space: Workspace, number: int, before: Extent, packing: Packing) -> None:
    linked = link_shard(space.shard(number), number, before, space.load("vocabulary"), packing)
    space.save(f"parts/linked-{number}", iter(linked.items()))


def _invert(space: Workspace, packing: Packing, part: int) -> dict[str, tuple[int, float]]:
    slices = [posting_slice(space.load(f"parts/linked-{n}"), part) for n in range(len(space.shards))]
    inverted = invert(slices, packing, part)
    space.save(f"parts/inverted-{part}", iter(inverted.items()))
    totals = {family: inverted[f"{family}.context.total"] for family in FAMILIES}
    return {family: (len(total), float(total.sum(dtype=float))) for family, total in totals.items()}


def _weigh(
    space: Workspace, bases: list[dict[str, int]], events: dict[str, float], packing: Packing, part: int
) -> None:
    slices = [context_slice(space.load(f"parts/inverted-{n}"), before, part) for n, before in enumerate(bases)]
    space.save(f"parts/weighed-{part}", iter(weigh(slices, events, packing, part).items()))


def _join(space: Workspace, file: str, parts: int, totals: Arrays) -> None:
    def of(step: str) -> Callable[[int], Arrays]:
        return lambda number: space.load(f"parts/{step}-{number}")

    def pieces() -> Pieces:
        inverted = list(of("inverted")(0))
        if file in _FROM_SHARDS:
            yield from _pieces(_FROM_SHARDS[file], space.shard, len(space.shards))
            yield from _pieces(_FROM_LINKED[file], of("linked"), len(space.shards))
        elif file == "postings":
            yield from _pieces([name for name in inverted if not name.startswith(FAMILIES)], of("inverted"), parts)
            yield from totals.items()
        else:
            yield from _pieces(
                [name for name in inverted if name.split(".")[1:2] == ["context"]], of("inverted"), parts
            )
            yield from _pieces(list(of("weighed")(0)), of("weighed"), parts)

    space.save(file, pieces())


def _pieces(names: Sequence[str], load: Callable[[int], Arrays], count: int) -> Pieces:
    """Each array, one file's share at a time. The sizes of rows become their starts."""
    for name in names:
        end = 0
        if name in _SIZES:
            yield name, np.zeros(1, np.int64)
        for number in range(count):
            piece = load(number)[name]
            if name in _SIZES:
                piece = end + np.cumsum(piece, dtype=np.int64)
                end = int(piece[-1]) if len(piece) else end
            yield name, piece
