"""Segment the page for each good placement of the seeds, and rank the lists."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from suchas.extractors.records.finding import Finder, Hit
from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Region
from suchas.extractors.records.regions.grid import segment_table
from suchas.extractors.records.regions.placement import place_seeds
from suchas.extractors.records.regions.prose import is_prose
from suchas.extractors.records.regions.segmentation import segment
from suchas.model import Seed

_MOST_PLACEMENTS = 6
_LONG_LIST = 80
_CLOSE = 2.0  # a placement this near the best in score may still segment better


def ranked_regions(
    outline: Outline, finder: Finder, seeds: Sequence[Seed], found: dict[int, list[Hit]]
) -> Iterator[Region]:
    """The best first. Placements well below the best are segmented only when their turn comes."""
    close: list[tuple[float, Region]] = []
    first_score = -math.inf
    for placement in islice(place_seeds(outline, finder, seeds, found), _MOST_PLACEMENTS):
        if placement.score < first_score - _CLOSE:
            yield from _best_first(close)
            close, first_score = [], -math.inf
        region = segment_table(outline, placement.mentions) or segment(outline, placement.mentions)
        if region and len(region.items) > 2 and not is_prose(outline, region):
            first_score = max(first_score, placement.score)
            close.append((placement.score + _list_score(outline, region), region))
    yield from _best_first(close)


def _best_first(scored: list[tuple[float, Region]]) -> list[Region]:
    return [region for _, region in sorted(scored, key=lambda pair: -pair[0])]


def _list_score(outline: Outline, region: Region) -> float:
    """A good list is long, its records hold the seeds' values, and its names differ and come early in their rows."""
    items = region.items
    inside = [
        any(line in outline.lines_in(*items[at][:2]) for line in lines)
        for at, seed in region.seeds.items()
        for lines in seed.value_sides
    ]
    score = 0.45 * math.log(min(len(items), _LONG_LIST)) + 3 * sum(inside) / max(len(inside), 1)
    if region.columns:
        names = [outline.text[item.head_start : item.head_end] for item in items[:_LONG_LIST]]
        column = len(outline.lines_in(items[0].start, items[0].head_start))
        score += len(set(names)) / len(names) - 0.2 - 0.25 * min(column, 4)
    return score
