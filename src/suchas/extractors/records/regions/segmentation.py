"""Cut the text around the seeds into records, starting from the lines that hold names."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from statistics import median
from typing import NamedTuple

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Item, Mention, Region, region_of
from suchas.extractors.records.regions.inline import split_lines
from suchas.extractors.records.regions.name_lines import find_name_lines
from suchas.extractors.records.regions.sections import choose_sections

_MOST_LEVELS = 12
_MOST_LEAD = 4
_DEEPEST_NAME = 1_000  # characters into its line; one that stands further in is mentioned in a paragraph


class _Unit(NamedTuple):
    """The largest block around a name's line that holds no other name; failing that, the line."""

    head: int
    first: int  # lines
    after: int
    container: int


def segment(outline: Outline, mentions: list[Mention]) -> Region | None:
    if (pieces := split_lines(outline, mentions)) is not None:
        return region_of(pieces, mentions)
    if len({mention.line for mention in mentions}) < 2:
        return None
    if any(mention.start - outline.line_starts[mention.line] > _DEEPEST_NAME for mention in mentions):
        return None
    heads = find_name_lines(outline, mentions)
    if fills_headings := all(_fills_heading(outline, mention) for mention in mentions):
        heads = [line for line in heads if not _carries_heading_on(outline, line)]
    seeds = [bisect_left(heads, mention.line) for mention in mentions]
    units = _units(outline, heads, seeds)
    if any(_is_out_of_step(outline, units[at], mention) for at, mention in zip(seeds, mentions, strict=True)):
        top = outline.element_at(mentions[0].start, mentions[-1].end)
        inside = outline.lines_in(outline.page.starts[top], outline.page.ends[top])
        units = [_Unit(unit.head, unit.head, unit.head + 1, top) if unit.head in inside else unit for unit in units]
    items, containers = _items(outline, units, seeds, _lead(outline, units, seeds, mentions))
    if fills_headings:
        items = [item._replace(head_end=_end_of_heading(outline, item)) for item in items]
    return region_of(choose_sections(outline, items, containers, mentions), mentions)


def _fills_heading(outline: Outline, mention: Mention) -> bool:
    owner = outline.owners[mention.line]
    return outline.rank(owner) < 7 and (outline.page.starts[owner], outline.page.ends[owner]) == mention[1:3]


def _carries_heading_on(outline: Outline, line: int) -> bool:
    """Whether a line follows a break inside a heading, in the same type: "Harbour<br>Pilot"."""
    if not 0 < line < len(outline.owners) or outline.rank(outline.owners[line]) == 7:
        return False
    return outline.openers[line] == outline.openers[line - 1]


def _end_of_heading(outline: Outline, item: Item) -> int:
    line = outline.line_at(item.head_start)
    while _carries_heading_on(outline, line + 1):
        line += 1
    return outline.line_ends[line]


def _units(outline: Outline, heads: list[int], seeds: list[int]) -> list[_Unit]:
    starts, ends = outline.page.starts, outline.page.ends
    offsets = [-1, *(outline.line_starts[head] for head in heads), len(outline.text) + 1]

    def climb(at: int, most: int) -> tuple[int, int, int]:
        block, above, levels = -1, outline.owners[heads[at]], 0
        while above and levels < most and starts[above] > offsets[at] and ends[above] <= offsets[at + 2]:
            block, above, levels = above, outline.up(above), levels + 1
        return block, above, levels

    # A name alone in its section would climb to the section, so all climb only as far as most do.
    near = {at for seed in seeds for at in range(max(seed - 3, 0), min(seed + 4, len(heads)))}
    usual = Counter(climb(at, _MOST_LEVELS)[2] for at in sorted(near)).most_common(1)[0][0]
    units = []
    for at, head in enumerate(heads):
        block, container, _ = climb(at, max(usual, 1))
        if block < 0:
            units.append(_Unit(head, head, head + 1, outline.up(container) if usual else container))
        else:
            lines = outline.lines_in(starts[block], ends[block])
            units.append(_Unit(head, lines.start, lines.stop, container))
    return units


def _is_out_of_step(outline: Outline, unit: _Unit, seed: Mention) -> bool:
    """Whether blocks hold the end of one record and the start of the next, as in an article cut up for adverts."""
    values_outside = min(seed.value_lines, default=-1) >= unit.after
    if values_outside and outline.rank(outline.owners[unit.head]) == 7:
        values_outside = not all(before >= unit.first for before, _ in seed.value_sides)
    if outline.rank(outline.owners[unit.head]) < 7:
        return values_outside or (unit.head - unit.first > _MOST_LEAD and unit.after == unit.head + 1)
    return values_outside and unit.head - unit.first > 2


def _lead(outline: Outline, units: list[_Unit], seeds: list[int], mentions: list[Mention]) -> int:
    """How many lines before its unit a record begins, as shown by where every seed's values stand."""
    leads, needed = [], False
    for at, seed in zip(seeds, mentions, strict=True):
        first, floor = units[at].first, units[at - 1].after if at else 0
        ceiling = units[at + 1].first if at + 1 < len(units) else first + 2 * _MOST_LEAD
        before = [
            (first - line, seed.line <= later < ceiling)
            for line, later in seed.value_sides
            if max(floor, first - _MOST_LEAD) <= line < first and not _titles_list(outline, line, seed.line)
        ]
        needed |= not all(also_later for _, also_later in before)
        if seed.value_lines:
            leads.append(max(before, default=(0, False))[0])
    return max(leads) if needed and all(leads) else 0


def _titles_list(outline: Outline, line: int, name_line: int) -> bool:
    """A heading above a list is no part of its first item."""
    return outline.rank(outline.owners[line]) < 7 and outline.page.tags[outline.owners[name_line]] == "li"


def _items(outline: Outline, units: list[_Unit], seeds: list[int], lead: int) -> tuple[list[Item], list[int]]:
    """Give each unit the lines that follow it, if units in this list are followed by lines of their own."""
    firsts = [max(unit.first - lead, units[at - 1].after if at else 0) for at, unit in enumerate(units)]
    near = {at for seed in seeds for at in range(max(seed - 5, 0), min(seed + 5, len(units) - 1))}
    tails = [firsts[at + 1] - units[at].after for at in near if units[at].container == units[at + 1].container]
    usual = median(tails) if tails else 0
    longest = int(3 * usual + 3) if usual else 0
    items = []
    for at, unit in enumerate(units):
        after = unit.after
        if longest:
            last = at + 1 == len(units) or units[at + 1].container != unit.container
            limit = after + max(tails) + 1 if last else after + longest + 12
            after = max(
                after, min(limit, _end_of_part(outline, unit), firsts[at + 1] if at + 1 < len(units) else limit)
            )
        head = outline.line_starts[unit.head], outline.line_ends[unit.head]
        items.append(Item(outline.line_starts[min(firsts[at], unit.head)], outline.line_ends[after - 1], *head))
    return items, [unit.container for unit in units]


def _end_of_part(outline: Outline, unit: _Unit) -> int:
    """The line at which the unit's container ends, or a heading begins that does not rank below the unit's name."""
    end, rank = outline.page.ends[unit.container], outline.rank(outline.owners[unit.head])
    following = bisect_right(outline.heading_starts, outline.line_starts[unit.after - 1])
    for heading in outline.headings[following : following + 8]:
        if outline.rank(heading) <= rank:
            end = min(end, outline.page.starts[heading])
            break
    return bisect_left(outline.line_starts, end)
