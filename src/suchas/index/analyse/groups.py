"""Group a page's elements and lines into the lists that they may form, at every level at which they repeat."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.hashes import sort_hashes
from suchas.arrays.ragged import changes, runs, spread
from suchas.index.analyse.layout import Elements, Grid, label_hash
from suchas.index.analyse.terms import Words
from suchas.index.schema import DocKind, ListKind
from suchas.text.sentences import reads_as_sentence
from suchas.text.tokens import Mark, mix

FEWEST_ITEMS = 3
_ANCESTORS = 6
_ITEM_WORDS = 40
_LINE_WORDS = 16
_HOLDERS = "td th li dt dd option"
_BLOCKS = "p div span b strong em i font cite label figcaption summary h1 h2 h3 h4 h5 h6"


@dataclass(frozen=True)
class Groups:
    """Spans of words, sorted by the group that they belong to."""

    group: np.ndarray
    first: np.ndarray
    last: np.ndarray
    element: np.ndarray  # 0 for lines and series
    kind: np.ndarray

    def __add__(self, other: Groups) -> Groups:
        renumbered = other.group + (self.group[-1] + 1 if len(self.group) else 0)
        return Groups(
            np.concatenate([self.group, renumbered]),
            np.concatenate([self.first, other.first]),
            np.concatenate([self.last, other.last]),
            np.concatenate([self.element, other.element]),
            np.concatenate([self.kind, other.kind]),
        )


def plain_groups(group: np.ndarray, first: np.ndarray, last: np.ndarray, kind: ListKind) -> Groups:
    return Groups(group, first, last, np.zeros(len(group), np.int64), np.full(len(group), kind, np.uint8))


def tagged(elements: Elements, tags: str) -> np.ndarray:
    return np.isin(elements.tags, np.array([label_hash(tag) for tag in tags.split()], np.uint64))


@dataclass(frozen=True)
class Columns:
    """The columns of all tables, numbered from 1, and the one that each element stands in (0: none)."""

    headers: list[str]
    table: np.ndarray
    place: np.ndarray
    of_element: np.ndarray


def number_columns(elements: Elements, grids: list[Grid]) -> Columns:
    of_cell = np.zeros(len(elements.parents), np.int64)
    headers, table, place = [""], [-1], [0]
    for number, grid in enumerate(grids):
        # Backwards, so that a cell over several columns counts in its first.
        of_cell[grid.cells[:, ::-1]] = len(headers) + np.arange(len(grid.header))[::-1]
        headers += grid.header
        table += [number] * len(grid.header)
        place += range(len(grid.header))
    of_cell[0] = 0
    for _ in range(_ANCESTORS):
        of_cell = np.where(of_cell > 0, of_cell, of_cell[elements.parents])
    return Columns(headers, np.array(table), np.array(place), of_cell)


def element_groups(words: Words, elements: Elements, columns: Columns) -> Groups:
    """Group the elements that have one tag path: by parent, by each ancestor that gathers more, and by page."""
    unit, first, last = _units(words, elements)
    ancestors = [unit]
    for _ in range(_ANCESTORS):
        ancestors.append(elements.parents[ancestors[-1]])
    doc = np.searchsorted(words.doc_starts, first, "right")
    path = mix(_paths(elements, columns, ancestors), doc)
    path, order = sort_hashes(path)
    begins, member, groups, count = np.ones(len(unit), bool), [], [], 0
    for holder in (*ancestors[1:], doc):
        wider = begins & changes(path, holder[order])
        start = np.flatnonzero(wider)
        end = np.append(start[1:], len(unit))[: len(start)]
        parts = np.diff(np.append(np.cumsum(begins)[start], begins.sum() + 1))
        kept = (end - start >= FEWEST_ITEMS) & (parts > 1)
        group, within = spread(start[kept], end[kept])
        groups.append(group + count)
        count += int(kept.sum())
        member.append(order[within])
        begins = wider
    chosen = np.concatenate(member)
    return Groups(
        np.concatenate(groups), first[chosen], last[chosen], unit[chosen], _kinds(elements, columns)[unit[chosen]]
    )


def _units(words: Words, elements: Elements) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The elements that may each be one item of a list, and their words."""
    tokens = words.tokens
    holder, link = tagged(elements, _HOLDERS), tagged(elements, "a")
    unit = np.flatnonzero((holder | link | tagged(elements, _BLOCKS)) & (elements.ends > elements.starts))
    first, last = tokens.within(elements.starts[unit], elements.ends[unit])
    unit, first, last = unit[last > first], first[last > first], last[last > first]
    breaks = np.append(np.flatnonzero(tokens.has(Mark.LINE | Mark.CELL)), len(tokens))
    line = np.searchsorted(breaks, first, "right")
    line_first, line_last = breaks[line - 1], breaks[line]
    # In a paragraph, only what opens it can be an item; a link in a list of links can stand anywhere.
    in_list = link[unit] & holder[elements.parents[unit]]
    placed = (line_last - line_first <= _ITEM_WORDS) | (first == line_first) & (last < line_last) | in_list
    kept = holder[unit] | placed & (last <= line_last)
    kept &= ~_are_sentences(words, first, last, kept & tagged(elements, "p div")[unit] & (last == line_last))
    return unit[kept], first[kept], np.minimum(last, first + _ITEM_WORDS)[kept]


def _are_sentences(words: Words, first: np.ndarray, last: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Which of the wanted lines are running text. A sentence on each line is prose, not a list."""
    tokens, after = words.tokens, np.minimum(last, len(words.tokens) - 1)
    found = wanted & (tokens.marks[after] & (Mark.DOT | Mark.BANG) > 0)
    spans = zip(tokens.starts[first[found]].tolist(), tokens.starts[after[found]].tolist(), strict=True)
    found[found] = [reads_as_sentence(words.text[start:end].partition("\n")[0].rstrip()) for start, end in spans]
    return found


def _paths(elements: Elements, columns: Columns, ancestors: list[np.ndarray]) -> np.ndarray:
    # Classes tell a card's fields apart, but on links, items and rows they only mark states such as "odd" or "new".
    classes = np.where(tagged(elements, "div span p"), elements.classes, np.uint64(0))
    # "Winner 1" and "Winner 2" are one column.
    places = zip(columns.headers, columns.place.tolist(), strict=True)
    column = np.array(
        [label_hash(header.rstrip("0123456789 ") or header or str(place)) for header, place in places], np.uint64
    )
    column[0] = 0
    tags = np.where(tagged(elements, "th") & (columns.of_element > 0), np.uint64(label_hash("td")), elements.tags)
    path = mix(mix(column[columns.of_element[ancestors[0]]], classes[ancestors[0]]), classes[ancestors[1]])
    for ancestor in ancestors:
        path = mix(path, tags[ancestor])
    return path


def _kinds(elements: Elements, columns: Columns) -> np.ndarray:
    tests = [tagged(elements, "td th") & (columns.of_element > 0), tagged(elements, _HOLDERS), tagged(elements, "a")]
    return np.select(tests, [ListKind.COLUMN, ListKind.ITEMS, ListKind.LINKS], ListKind.BLOCKS).astype(np.uint8)


def line_groups(words: Words, elements: Elements) -> Groups:
    """Runs of short lines in plain text, in <pre>, or parted by <br>."""
    tokens, in_body = words.tokens, words.in_body & (words.kinds != DocKind.QUERIES)
    first = np.flatnonzero(tokens.has(Mark.LINE))
    last = np.append(first[1:], len(tokens))[: len(first)]
    loose = words.kinds == DocKind.TEXT
    pre = tagged(elements, "pre")
    loose[spread(*tokens.within(elements.starts[pre], elements.ends[pre]))[1]] = True
    after_break = np.zeros(len(tokens) + 1, bool)
    after_break[np.searchsorted(tokens.starts, elements.starts[tagged(elements, "br")])] = True
    bulleted = tokens.has(Mark.BAR | Mark.HYPHEN)[first]
    has_cells = np.append(0, np.cumsum(tokens.has(Mark.CELL) & ~tokens.has(Mark.LINE)))
    has_cells = has_cells[last] > has_cells[first]
    item = in_body[first] & ((last - first <= _LINE_WORDS) | bulleted | has_cells)
    # A line that ends in a colon introduces the list.
    item &= ~np.append(tokens.has(Mark.COLON), False)[last]
    item &= ~_are_sentences(words, first, last, item & ~bulleted & ~has_cells & (loose[first] | after_break[first]))
    begin, end = runs(item, (loose[first] | after_break[first]) & ~changes(bulleted, has_cells))
    group, line = spread(begin[end - begin >= FEWEST_ITEMS], end[end - begin >= FEWEST_ITEMS])
    return plain_groups(group, first[line], np.minimum(last, first + _ITEM_WORDS)[line], ListKind.LINES)
