"""What segmentation hands to labelling: a record region, cut into records."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from suchas import limits
from suchas.errors import LimitError

Stretch = tuple[int, int]
"""A start and an end in the page's text."""


class Mention(NamedTuple):
    """One place where a seed's name stands."""

    seed: int
    start: int
    end: int
    line: int
    quality: float
    value_lines: tuple[int, ...] = ()  # for each of the seed's values that is nearby, the nearest line that holds it
    value_sides: tuple[tuple[int, int], ...] = ()  # and the nearest before the name's line and from it on, or -1


class Item(NamedTuple):
    """One record's text, and its head: the line, or part of a line, in which the name is expected."""

    start: int
    end: int
    head_start: int
    head_end: int
    section: Stretch | None = None  # the text that introduces this part of the list, where it is no heading
    part: int = 0  # which section or column it is in


@dataclass(frozen=True, slots=True)
class Column:
    header: str
    cells: list[tuple[Stretch, ...]]  # for each record; several where its name spans rows


@dataclass(frozen=True, slots=True)
class Region:
    items: list[Item]
    seeds: dict[int, Mention]  # by the index of the item that is that seed's record
    columns: list[Column] = field(default_factory=list)  # of a table, but for the names' own
    name_header: str = ""


def region_of(
    items: list[Item], mentions: list[Mention], columns: Sequence[Column] = (), name_header: str = ""
) -> Region | None:
    """A region, if the records part at least two of the seeds. One that does not segment is no list."""
    if len(items) > limits.RECORDS:
        raise LimitError(f"The page lists more than {limits.RECORDS:,} records. Split it into smaller pages.")
    order = sorted(range(len(items)), key=lambda at: items[at].head_start)
    starts = [items[at].head_start for at in order]
    seeds: dict[int, Mention] = {}
    for mention in mentions:
        place = bisect_left(starts, mention.end) - 1
        if place >= 0 and mention.start < items[order[place]].head_end:
            seeds.setdefault(order[place], mention)
    return Region(items, seeds, list(columns), name_header) if len(seeds) > 1 else None
