"""Names among titles, as in "The Hon Dr Jo Day MP". The labeller takes the whole, and the titles come off after."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Region, Stretch
from suchas.text.honorifics import with_honorifics, without_honorifics


def with_seeds_titled(outline: Outline, region: Region, values: Iterable[Stretch]) -> Region:
    """The region, with each seed's name widened over the titles that the example left out and that are no value."""
    seeds, values = dict(region.seeds), list(values)
    for at, seed in region.seeds.items():
        start, end = with_honorifics(outline.text, seed.start, seed.end)
        is_person = " " in outline.text[seed.start : seed.end] and outline.text[seed.start].isupper()
        if is_person and (start, end) != (seed.start, seed.end):
            if outline.edges[start + 1 : seed.start + 1].any() or any(start < b and a < seed.start for a, b in values):
                start = seed.start
            if outline.edges[seed.end : end].any() or any(seed.end < b and a < end for a, b in values):
                end = seed.end
            seeds[at] = seed._replace(start=start, end=end)
    return replace(region, seeds=seeds)


def untitled(outline: Outline, region: Region, titled: Region, names: list[Stretch | None]) -> list[Stretch | None]:
    """The names without titles and letters, except on a side where examples keep theirs and leave none out."""
    if titled.seeds == region.seeds:
        return names
    text, own = outline.text, {at: (seed.start, seed.end) for at, seed in region.seeds.items()}
    bare = [(without_honorifics(text, *name, titles=True, letters=True), name) for name in own.values()]
    titles, letters = (
        any(name[side] != titled.seeds[at][1 + side] for at, name in own.items())
        or all(short[side] == name[side] for short, name in bare)
        for side in (0, 1)
    )
    return [
        own.get(at) or (name and without_honorifics(text, *name, titles=titles, letters=letters))
        for at, name in enumerate(names)
    ]
