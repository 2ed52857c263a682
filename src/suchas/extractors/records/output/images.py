"""An attribute that stands only in the alt or title of an image beside each record's text, as a flag's country does."""

from __future__ import annotations

from bisect import bisect_right

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.output.whole_columns import SeedValues
from suchas.extractors.records.region import Region
from suchas.model import Field
from suchas.text.values import normalise, same_value

_Place = tuple[str, str, int]
"""An image's class, its parent's, and how many such images come before it in its record."""


def image_fields(outline: Outline, region: Region, values: SeedValues) -> list[tuple[Field, ...]] | None:
    """Each record's value, if images in one place of the seeds' records give all the seeds' values."""
    images = _images(outline, region)
    places = [
        {place for place, alt in images[item].items() if any(same_value(alt, value) for value in own)}
        for item, own in values.items()
    ]
    if not places or not (shared := set.intersection(*places)):
        return None
    place = min(shared)
    return [(Field(own[place], own[place], normalise(own[place])),) if place in own else () for own in images]


def _images(outline: Outline, region: Region) -> list[dict[_Place, str]]:
    page, items = outline.page, region.items
    starts = [item.start for item in items]
    found: list[dict[_Place, str]] = [{} for _ in items]
    for image, alt in page.alts.items():
        # An image has no text, so at the end of a record it has the offset of the next. Its ancestors tell which.
        around = page.parents[image]
        while around > 0 and page.starts[around] == page.ends[around]:
            around = page.parents[around]
        offset = min(page.starts[image], page.ends[around] - 1)
        at = bisect_right(starts, offset) - 1
        if at >= 0 and offset <= items[at].end:
            style = page.classes[image].partition(" ")[0], page.classes[page.parents[image]].partition(" ")[0]
            found[at][*style, sum(place[:2] == style for place in found[at])] = alt
    return found
