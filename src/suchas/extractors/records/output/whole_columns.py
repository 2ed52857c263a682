"""Attributes that need no labeller: a whole column of a table, or the heading above a part of the list."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import islice

from suchas.extractors.records.finding import Finder
from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Column, Region, Stretch
from suchas.markup.page import one_line
from suchas.text.cells import split_values
from suchas.text.folding import fold, key, words
from suchas.text.values import same_value

_MOST_SEEDS = 8
_MOST_COMPARED = 12  # columns for each attribute
_WORD_OR_NUMBER = re.compile(r"\d+|[^\W\d]+")

SeedValues = dict[int, Sequence[str]]
"""One attribute's values, by the seeds' records."""


def match_columns(outline: Outline, finder: Finder, region: Region, given: dict[str, SeedValues]) -> dict[str, Column]:
    """The column that each attribute fills: where the seeds' values stand, or else under a header of its name."""
    scored = []
    for attribute, at in _candidate_pairs(outline, region, given):
        column, values = region.columns[at], given[attribute]
        shares = [_share(outline, column.cells[item], own) for item, own in islice(values.items(), _MOST_SEEDS)]
        same_title = key(column.header) == key(attribute) != ""
        near_title = not set(words(attribute)).isdisjoint(words(column.header))
        best = max(shares, default=0)
        if best > 0.9 or (same_title and (best > 0 or not _shown(finder, region, values))):
            scored.append((-sum(shares) - same_title - 0.3 * near_title, at, attribute))
    matched: dict[str, int] = {}
    taken: set[int] = set()
    for _, at, attribute in sorted(scored):
        if attribute not in matched and at not in taken:
            matched[attribute] = at
            taken.add(at)
    return {attribute: region.columns[at] for attribute, at in matched.items()}


def _candidate_pairs(outline: Outline, region: Region, given: dict[str, SeedValues]) -> Iterator[tuple[str, int]]:
    """Blocking: an attribute is compared only with the few columns that share the most of its rarer keys."""
    if not given or not region.columns:
        return
    postings: dict[Hashable, list[int]] = defaultdict(list)
    items = {item for values in given.values() for item in islice(values, _MOST_SEEDS)}
    for at, column in enumerate(region.columns):
        texts = {item: [outline.text[start:end] for start, end in column.cells[item]] for item in items}
        for block in _blocking_keys(column.header, texts):
            postings[block].append(at)
    for place, (attribute, values) in enumerate(given.items()):
        votes: dict[int, float] = defaultdict(float)
        for block in _blocking_keys(attribute, dict(islice(values.items(), _MOST_SEEDS))):
            columns = postings.get(block, [])
            # Of many columns with one key, those near the attribute's own place among the seeds' columns.
            first = max(min(bisect_left(columns, place), len(columns) - _MOST_COMPARED // 2) - _MOST_COMPARED // 2, 0)
            for at in columns[first : first + _MOST_COMPARED]:
                votes[at] += 1 / len(columns)
        yield from ((attribute, at) for at in nlargest(_MOST_COMPARED, sorted(votes), key=votes.__getitem__))


def _blocking_keys(title: str, cells: Mapping[int, Sequence[str]]) -> list[Hashable]:
    """A column's title, and for each seed its cell's whole text and each word and number, less padding zeros."""
    keys: list[Hashable] = [key(title)]
    for item, texts in cells.items():
        whole = " ".join(texts)
        parts = dict.fromkeys(part.strip("0") for part in (key(whole), *_WORD_OR_NUMBER.findall(fold(whole))))
        keys += [(item, part) for part in parts]
    return keys


def _shown(finder: Finder, region: Region, values: SeedValues) -> bool:
    return any(finder.values(own[0], *region.items[item][:2]) for item, own in values.items())


def _share(outline: Outline, cells: tuple[Stretch, ...], values: Sequence[str]) -> float:
    """1 if the cells hold the values and no more, less if they hold other values too; 0 if they hold a part."""
    if not cells or sum(end - start for start, end in cells) > 20 * (sum(map(len, values)) + 10):
        return 0
    text = "\n".join(outline.text[start:end] for start, end in cells)
    whole = one_line(text)
    if whole == " ".join(values) or (len(values) > 1 and whole in ("".join(values), "/".join(values))):
        return 1
    if len(values) == 1 and same_value(whole, values[0]):
        return 0.95
    if len(whole) < 4:
        return 0
    parts = [one_line(part) for part in split_values(text)]
    wanted = [part for value in values for part in split_values(value)] if len(parts) > 1 else values
    found = (
        sum(any(same_value(part, value) for value in wanted) for part in parts) if len(parts) + len(values) > 2 else 0
    )
    return 0.95 * found / len(parts) if found else 0


def heading_column(outline: Outline, finder: Finder, region: Region, values: SeedValues) -> Column | None:
    """The headings above the records, if those above the seeds hold the seeds' values."""
    for rank in (7, 6, 5, 4, 3, 2):
        above = [_heading(outline, region, item, rank) for item in values]
        hits = [
            stretch and finder.values(own[0], *stretch) for stretch, own in zip(above, values.values(), strict=True)
        ]
        if not hits or not all(hits) or not above[0] or not hits[0]:
            continue
        hit = hits[0][0]
        before, after = outline.text[above[0][0] : hit.start], outline.text[hit.end : above[0][1]]
        if len(before + after) > 60:
            continue
        cells = [_heading(outline, region, item, rank) for item in range(len(region.items))]
        is_optional = not words(before + after)
        cut = (cell and (without_sides(outline.text, cell, before, after) or (is_optional and cell)) for cell in cells)
        return Column("", [(cell,) if cell else () for cell in cut])
    return None


def _heading(outline: Outline, region: Region, item: int, rank: int) -> Stretch | None:
    """The heading of a given rank whose section holds the record. Rank 7 is the text just before its part."""
    if rank == 7:
        return region.items[item].section
    before = bisect_left(outline.heading_starts, region.items[item].start)
    for heading in reversed(outline.headings[max(before - 200, 0) : before]):
        if outline.rank(heading) <= rank:
            return (outline.page.starts[heading], outline.page.ends[heading]) if outline.rank(heading) == rank else None
    return None


def without_sides(text: str, stretch: Stretch, before: str, after: str) -> Stretch | None:
    """A stretch less the text that stands around the value in a seed's, if it has that text."""
    start, end = stretch
    fits = (
        text.startswith(before, start, end) and text.endswith(after, start, end) and len(before + after) < end - start
    )
    return (start + len(before), end - len(after)) if fits else None
