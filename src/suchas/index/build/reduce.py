"""The reduce: number the vocabulary, link the shards, invert them, weigh the contexts, and join the parts.

Each step is a set of independent calls that read and write files, so a cluster can run them, and none holds more than
one shard or one part. A step's inputs are deleted as soon as it has read them, so the reduce needs little more disk
than its result. Loose files take the same steps in memory.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from suchas.index.build.invert import context_slice, invert, posting_slice, weigh
from suchas.index.build.link import Extent, Packing, link_shard
from suchas.index.build.vocabulary import merge_vocabularies, number_terms, vocabulary_slice
from suchas.index.build.workspace import Memory, Workspace
from suchas.index.schema import FAMILIES, REDUCED_FILES, is_all_wiki
from suchas.index.storage import Arrays, Pieces
from suchas.index.storage.files import Decoded

Run = Callable[[str, Callable[..., Any], Sequence[tuple]], list]

_WORDS_IN_A_PART = 12_000_000
_FEW_PARTS = 8  # a smaller corpus has smaller parts, up to this many, so that several workers can share it
_MOST_PARTS = 1024
# The arrays of shards that the index reads where they are, and the small ones that it gathers.
_IN_SHARDS = (
    *("text", "token.start", "token.gap", "token.marks", "token.classes", "doc.html", "doc.source", "wiki.value"),
    *("cell.token", "cell.size", "cell.byte", "cell.bytes", "table.header"),
)
_FROM_SHARDS = (
    *("doc.kind", "doc.site", "doc.chars", "doc.bytes", "doc.retrieved", "list.kind", "list.reading"),
    *("list.label_words", "table.size", "table.bytes", "table.columns.starts", "table.cells.starts"),
    *("doc.html.starts", "doc.source.starts", "doc.retrieved.starts", "table.header.starts", "wiki.value.starts"),
)


def reduce_in_memory(shards: Sequence[Arrays]) -> Arrays:
    space = Memory(shards)
    reduce_shards(space, lambda step, function, calls: [function(*call) for call in calls])
    return {name: array for file in REDUCED_FILES for name, array in space.load(file).items()}


def reduce_shards(space: Workspace, run: Run) -> None:
    """Save the results named in `REDUCED_FILES`. `run` makes each step's calls."""
    numbers = range(space.shard_count)
    sizes = [_extent(space.shard(number)) for number in numbers]
    extents = [Extent(*row) for row in np.cumsum([Extent(), *sizes], axis=0).tolist()]
    parts = range(_part_count(extents[-1].tokens))

    wiki_bases = [extent.wiki_entries for extent in extents]
    run("Numbering terms", _number, [(space, wiki_bases, part, len(parts)) for part in parts])
    ((vocabulary_sizes, term_bounds),) = run("Joining the vocabulary", _join_vocabulary, [(space, len(parts))])
    space.drop(*(f"plain-vocabulary-{part}" for part in parts))
    all_wiki = all(is_all_wiki(space.shard(number)["doc.kind"]) for number in numbers)
    packing = Packing(vocabulary_sizes, extents[-1], term_bounds, all_wiki)

    run("Finding mentions", _link, [(space, number, extents[number], packing) for number in numbers])
    space.drop("plain-vocabulary", "plain-numbers")

    found = run("Inverting", _invert, [(space, packing, part) for part in parts])
    space.drop(*(f"scratch-postings-{number}" for number in numbers))

    bases = {family: list(accumulate((part[family][0] for part in found), initial=0)) for family in FAMILIES}
    events = {family: sum(part[family][1] for part in found) for family in FAMILIES}
    run("Weighing contexts", _weigh, [(space, bases, events, packing, part) for part in parts])
    space.drop(*(f"scratch-contexts-{part}" for part in parts))

    totals = {f"{family}.events": np.array([events[family]], float) for family in FAMILIES}
    totals |= {"shard.token": np.array([e.tokens for e in extents]), "shard.byte": np.array([e.bytes for e in extents])}
    run("Writing the index", _join, [(space, len(parts), totals)])


def _part_count(words: int) -> int:
    """It depends on the corpus alone, so that any number of workers writes the same bytes."""
    return min(max(words // _WORDS_IN_A_PART + 1, min(4 * words // _WORDS_IN_A_PART + 1, _FEW_PARTS)), _MOST_PARTS)


def _extent(shard: Arrays) -> Extent:
    return Extent(*(len(shard[name]) for name in ("token.marks", "doc.kind", "list.kind", "text", "wiki.hash")))


def _number(space: Workspace, wiki_bases: list[int], part: int, parts: int) -> None:
    slices = [vocabulary_slice(space.shard(n), n, wiki_bases[n], part, parts) for n in range(space.shard_count)]
    space.save(f"plain-vocabulary-{part}", merge_vocabularies(slices).items())


def _join_vocabulary(space: Workspace, parts: int) -> tuple[dict[str, int], tuple[int, ...]]:
    """Every shard looks all over the vocabulary, so the next step reads a copy that is not packed."""
    space.save("plain-vocabulary", _joined(space, "plain-vocabulary", parts))
    joined = space.load("plain-vocabulary")
    numbering = number_terms(joined["terms.support"], parts)
    space.save("plain-numbers", [("terms.id", numbering.ids)])
    kept = {name: joined[name] for name in ("terms.hash", "cues.hash", "wiki.hash", "wiki.entry")}
    space.save("vocabulary", (kept | {"terms.id": numbering.ids, "terms.position": numbering.positions}).items())
    return {name: len(joined[f"{name}.hash"]) for name in ("terms", "cues")}, numbering.bounds


def _link(space: Workspace, number: int, before: Extent, packing: Packing) -> None:
    if not space.has(f"text-{number}"):  # else this call has run before, and its input may be gone
        vocabulary = {**space.load("plain-vocabulary"), **space.load("plain-numbers")}
        text, postings = link_shard(Decoded(space.shard(number)), number, before, vocabulary, packing)
        space.save(f"scratch-postings-{number}", postings.items())
        space.save(f"text-{number}", text.items())
    space.release(number)


def _invert(space: Workspace, packing: Packing, part: int) -> dict[str, tuple[int, float]]:
    """How many contexts of each family the part has, and how many events."""
    slices = [posting_slice(space.load(f"scratch-postings-{n}"), part) for n in range(space.shard_count)]
    inverted, by_term = invert(slices, packing, part)
    space.save(f"postings-{part}", inverted.items())
    space.save(f"scratch-contexts-{part}", by_term.items())
    totals = {family: inverted[f"{family}.context.total"] for family in FAMILIES}
    return {family: (len(total), float(total.sum(dtype=float))) for family, total in totals.items()}


def _weigh(
    space: Workspace, bases: dict[str, list[int]], events: dict[str, float], packing: Packing, part: int
) -> None:
    slices = [
        context_slice(space.load(f"scratch-contexts-{n}"), {family: bases[family][n] for family in FAMILIES}, part)
        for n in range(packing.parts)
    ]
    space.save(f"contexts-{part}", weigh(slices, events, packing, part).items())


def _join(space: Workspace, parts: int, totals: Arrays) -> None:
    """This mostly copies packed bytes. It goes one file at a time, so that only one is on the disk twice."""
    shards = range(space.shard_count)

    def text() -> Pieces:
        yield from totals.items()
        yield from ((name, space.in_shard(number, name)) for name in _IN_SHARDS for number in shards)
        yield from _pieces(_FROM_SHARDS, space.shard, len(shards))
        yield from _joined(space, "text", len(shards))

    for file, count in (("contexts", parts), ("postings", parts), ("text", len(shards))):
        if not space.has(file):
            space.save(file, text() if file == "text" else _joined(space, file, count))
        space.drop(*(f"{file}-{number}" for number in range(count)))


def _joined(space: Workspace, file: str, count: int) -> Pieces:
    return _pieces(list(space.load(f"{file}-0")), lambda number: space.load(f"{file}-{number}"), count)


def _pieces(names: Iterable[str], load: Callable[[int], Arrays], count: int) -> Pieces:
    """Each array, one file's share at a time. The starts of rows go on from where the last file's ended."""
    for name in names:
        end = 0
        for number in range(count):
            piece = load(number)[name]
            if name.endswith(".starts"):
                piece = np.asarray(piece)[number > 0 :] + end
                end = int(piece[-1]) if len(piece) else end
            yield name, piece
