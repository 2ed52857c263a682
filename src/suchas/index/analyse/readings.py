"""Read each group of items in the several ways in which it may be a list of names."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.hashes import first_uses
from suchas.arrays.ragged import changes, places, pointers, spread
from suchas.index.analyse.chunks import LONGEST_TERM, is_dash
from suchas.index.analyse.groups import FEWEST_ITEMS, Groups
from suchas.index.schema import ListKind, Reading
from suchas.text.tokens import Mark, Tokens, Word, mix

_HARD = Mark.OPEN | Mark.CLOSE | Mark.BAR | Mark.CELL | Mark.LINE
# The share of a group's items that must have such a part for a reading to be worth a list of its own.
_NEEDED = {
    Reading.HEAD: 0.4,
    Reading.FIRST: 0.3,
    Reading.SECOND: 0.5,
    Reading.EVERY: 0.08,
    Reading.SWAPPED: 0.7,
    Reading.ASIDE: 0.15,
}


@dataclass(frozen=True)
class Lists:
    """Entries sorted by list, and what each list was read from."""

    starts: np.ndarray
    first: np.ndarray
    last: np.ndarray
    hashes: np.ndarray
    reading: np.ndarray  # by list
    item: np.ndarray  # by list: its first item in `Groups`

    def take(self, lists: np.ndarray) -> Lists:
        _, entry = spread(self.starts[lists], self.starts[lists + 1])
        starts = pointers(np.diff(self.starts)[lists])
        return Lists(
            starts, self.first[entry], self.last[entry], self.hashes[entry], self.reading[lists], self.item[lists]
        )


@dataclass(frozen=True)
class _Parts:
    item: np.ndarray
    first: np.ndarray
    last: np.ndarray

    def where(self, kept: np.ndarray) -> _Parts:
        kept = np.flatnonzero(kept) if kept.dtype == bool else kept
        return _Parts(self.item[kept], self.first[kept], self.last[kept])


class _Cutter:
    """Cuts items at punctuation, and keeps the parts that hold a word other than a number or a date."""

    def __init__(self, tokens: Tokens, groups: Groups) -> None:
        number = tokens.has(Mark.NUMBER)
        near_number = np.roll(number, 1) & ~tokens.has(_HARD) | np.roll(number & ~tokens.has(_HARD), -1)
        wordy = ~number & ~(tokens.is_a(Word.MONTHS) & near_number)
        self._wordy = pointers(wordy)
        self._groups = groups
        enumerator = np.roll(number & tokens.has(Mark.LINE | Mark.CELL), 1) & tokens.has(Mark.DOT | Mark.COLON)
        glued = tokens.marks & Mark.GAP == 0
        # Two elements with nothing between them: "<b>Ghana</b><i>Accra</i>".
        glued &= np.roll(tokens.ends - tokens.starts > 2, 1) & tokens.has(Mark.CAPITAL | Mark.NUMBER)
        self.hard = tokens.has(_HARD) | is_dash(tokens.marks) | enumerator & tokens.has(Mark.SPACE) | glued
        self.soft = self.hard | tokens.has(Mark.COMMA) & tokens.has(Mark.SPACE) | tokens.has(Mark.COLON)
        self.beside_number = (number != np.roll(number, 1)) & tokens.has(Mark.SPACE)

    def cut(self, boundaries: np.ndarray, wanted: np.ndarray | bool = True) -> _Parts:
        begins = np.append(np.flatnonzero(boundaries), len(boundaries))
        first, last = self._groups.first, self._groups.last
        before = pointers(boundaries)
        item, part = spread(before[first + 1] - 1, np.where(wanted, before[last], 0))
        parts = _Parts(item, np.maximum(begins[part], first[item]), np.minimum(begins[part + 1], last[item]))
        words = self._wordy[parts.last] - self._wordy[parts.first]
        return parts.where((words > 0) & (3 * words >= parts.last - parts.first))


def read_lists(tokens: Tokens, groups: Groups) -> Lists:
    cutter = _Cutter(tokens, groups)
    heads, parts = cutter.cut(cutter.hard), cutter.cut(cutter.soft | cutter.beside_number)
    asides = heads.where(tokens.has(Mark.OPEN)[heads.first] & ~changes(heads.item))
    heads = heads.where(changes(heads.item))
    place = places(parts.item)
    firsts, seconds = parts.where(place == 0), parts.where(place == 1)
    head_last = np.zeros(len(groups.group), np.int64)
    head_last[heads.item] = heads.last
    values = _values(tokens, cutter, groups)
    swapped, middle = _swapped(tokens, firsts, seconds, head_last)
    readings = [
        (Reading.HEAD, heads, heads.item, tokens.hash(heads.first, heads.last)),
        (Reading.FIRST, firsts, firsts.item[firsts.last != head_last[firsts.item]], None),
        (Reading.SECOND, seconds, seconds.item, None),
        (Reading.EVERY, values, values.item[places(values.item) == 1], None),
        (Reading.ASIDE, asides, asides.item[places(asides.item) == 1], None),
        (Reading.SWAPPED, swapped, swapped.item, tokens.hash_swapped(swapped.first, middle, swapped.last)),
    ]
    read = [_read(tokens, groups, *reading) for reading in readings]
    return Lists(
        pointers(np.concatenate([np.diff(lists.starts) for lists in read])),
        *(
            np.concatenate([getattr(lists, name) for lists in read])
            for name in ("first", "last", "hashes", "reading", "item")
        ),
    )


def _values(tokens: Tokens, cutter: _Cutter, groups: Groups) -> _Parts:
    """All the values of each item, but for those in brackets."""
    conjunction = tokens.is_a(Word.CONJUNCTIONS)
    boundaries = cutter.soft | conjunction | np.roll(conjunction, 1) | tokens.has(Mark.AMPERSAND)
    parts = cutter.cut(boundaries, groups.kind <= ListKind.ITEMS)
    aside = (tokens.has(Mark.OPEN) | is_dash(tokens.marks))[parts.first] & (parts.first > groups.first[parts.item])
    return parts.where(~aside & ~conjunction[parts.first])


def _swapped(tokens: Tokens, firsts: _Parts, seconds: _Parts, head_last: np.ndarray) -> tuple[_Parts, np.ndarray]:
    before = firsts.where(np.searchsorted(firsts.item, seconds.item))
    fits = (
        tokens.has(Mark.COMMA)[seconds.first]
        & (before.last == seconds.first)
        & (head_last[seconds.item] == seconds.last)
    )
    fits &= (before.last - before.first <= 3) & (seconds.last - seconds.first <= 3)
    return _Parts(seconds.item, before.first, seconds.last).where(fits), seconds.first[fits]


def _read(
    tokens: Tokens, groups: Groups, reading: Reading, parts: _Parts, supporting: np.ndarray, hashes: np.ndarray | None
) -> Lists:
    """The lists that one reading gives, with each name once. A group needs enough items in `supporting`."""
    sizes = np.bincount(groups.group)
    group = groups.group[parts.item]
    short = parts.last - parts.first <= LONGEST_TERM
    wanted = np.bincount(groups.group[supporting], minlength=len(sizes)) >= np.maximum(_NEEDED[reading] * sizes, 2)
    wanted &= np.bincount(group[short], minlength=len(sizes)) >= _NEEDED[Reading.HEAD] * sizes
    entry = np.flatnonzero(wanted[group] & short)
    hashes = tokens.hash(parts.first[entry], parts.last[entry]) if hashes is None else hashes[entry]
    once = first_uses(mix(hashes, group[entry])) & (hashes > 0)
    entry, hashes = entry[once], hashes[once]
    begins = np.flatnonzero(changes(group[entry]))
    item = pointers(sizes)[group[entry[begins]]]
    starts = np.append(begins, len(entry))
    lists = Lists(starts, parts.first[entry], parts.last[entry], hashes, np.full(len(item), reading, np.uint8), item)
    return lists.take(
        np.flatnonzero(np.diff(starts) >= np.where(groups.kind[item] == ListKind.SERIES, 2, FEWEST_ITEMS))
    )
