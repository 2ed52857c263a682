"""Names among titles, as in "The Hon Dr Jo Day MP". The labeller takes the whole, and the titles come off after."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Region, Stretch
from suchas.text.honorifics import with_honorifics, without_honorifics

# After a comma, a word with two capitals is a degree or an honour, though no list has it: "Sc.D.", "OTR/L".
_LETTERS = re.compile(r"(?: ?, (?![IVX]+\b)(?:[A-Z][a-z]?[./-]?){2,6}(?!\w))+")
_LAST_LETTERS = re.compile(f"{_LETTERS.pattern}$")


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
    text, own = outline.text, {at: (seed.start, seed.end) for at, seed in region.seeds.items()}
    if titled.seeds == region.seeds and not any(_LETTERS.match(text, end) for _, end in own.values()):
        return names
    bare = [(without_honorifics(text, *name, titles=True, letters=True), name) for name in own.values()]
    titles, letters = (
        any(name[side] != titled.seeds[at][1 + side] for at, name in own.items())
        or all(short[side] == name[side] for short, name in bare)
        for side in (0, 1)
    )

    def shortened(start: int, end: int) -> Stretch:
        degrees = _LAST_LETTERS.search(text, start, end) if letters else None
        end = degrees.start() if degrees and " " in text[start : degrees.start()] else end
        return without_honorifics(text, start, end, titles=titles, letters=letters)

    return [own.get(at) or (name and shortened(*name)) for at, name in enumerate(names)]
