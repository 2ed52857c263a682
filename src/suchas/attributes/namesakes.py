"""Match the rows of a sheet to the things that a page lists. A row's other cells tell it from its namesakes."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence

from suchas.model import Seed
from suchas.text.dates import YEAR
from suchas.text.folding import key
from suchas.text.names import variants
from suchas.text.values import same_value

Cells = Mapping[str, Sequence[str]]

_TELLING = re.compile(rf"\D+|{YEAR}")


def differ(names: Sequence[Hashable], rows: Sequence[Cells]) -> list[bool]:
    """For each row, whether another of its name has other words or another year in one of its cells.

    Other figures, such as an order's number and date, more often tell of the row than of the thing.
    """
    seen: dict[tuple[Hashable, str], set[frozenset[str]]] = {}
    telling = [{c: frozenset(map(key, filter(_TELLING.fullmatch, cell))) for c, cell in row.items()} for row in rows]
    for name, row in zip(names, telling, strict=True):
        for column, texts in row.items():
            seen.setdefault((name, column), set()).update([texts] if texts else [])
    pairs = zip(names, telling, strict=True)
    return [any(texts and len(seen[name, column]) > 1 for column, texts in row.items()) for name, row in pairs]


def match_rows(rows: Sequence[Seed], things: Sequence[Seed]) -> Iterator[tuple[int, list[int]]]:
    """Each row that some of `things` may be, and the positions of those that agree best with its filled cells."""
    by_name: dict[str, list[int]] = {}
    for n, thing in enumerate(things):
        for name in {key(name) for name in (thing.name, *thing.aliases)} - {""}:
            by_name.setdefault(name, []).append(n)
    taken = {key(row.name) for row in rows}
    for number, row in enumerate(rows):
        names = [key(name) for name in (row.name, *row.aliases)]
        if by_name.keys().isdisjoint(names):
            names = [name for name in map(key, variants(row.name)) if name not in taken]
        found = next((by_name[name] for name in names if name in by_name), [])
        if len(found) > 1:
            scores = [agreement(row.attributes, things[n].attributes) for n in found]
            found = [n for n, score in zip(found, scores, strict=True) if score == max(scores)]
        if found:
            yield number, found


def agreement(given: Cells, found: Cells) -> int:
    """How many of a row's filled cells have their value among `found`, under any label."""
    texts = [text for cell in found.values() for text in cell]
    return sum(any(same_value(ours, theirs) for ours in cell for theirs in texts) for cell in given.values())
