"""Pick out the records that stand in the list but are no members: subheadings, notes, adverts."""

from __future__ import annotations

from collections.abc import Collection
from statistics import median

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Column, Item, Region

_BOLD = frozenset({"b", "strong", "u"})
_LONG = 150


def doubted_records(outline: Outline, region: Region, columns: Collection[Column]) -> set[int]:
    """`columns` are the seeds' attributes. A record that has one of them is never doubted."""
    if region.columns:
        return set()
    items = region.items
    bare = [
        at for at in range(len(items)) if not any(column.cells[at] for column in columns) and at not in region.seeds
    ]
    if not bare:
        return set()
    sample = items[:: len(items) // 100 + 1]
    longest = max(_LONG, 5 * median(item.head_end - item.head_start for item in sample))
    doubted = {at for at in bare if items[at].head_end - items[at].head_start > longest}
    for sign in (_ends_with_colon, _is_bold_line):
        if (
            not any(sign(outline, items[at]) for at in region.seeds)
            and sum(sign(outline, item) for item in sample) < len(sample) / 3
        ):
            doubted |= {at for at in bare if sign(outline, items[at])}
    if len(columns) > 1 and len(bare) < len(items) / 3:
        doubted |= {at for at in bare if outline.rank(outline.owners[outline.line_at(items[at].head_start)]) < 7}
    return doubted


def _ends_with_colon(outline: Outline, item: Item) -> bool:
    return outline.text[item.head_end - 1] in ":："


def _is_bold_line(outline: Outline, item: Item) -> bool:
    """A list item in bold is still an item; a bare line in bold is a subheading."""
    line = outline.line_at(item.head_start)
    opener, page = outline.openers[line], outline.page
    return page.tags[opener] in _BOLD and page.ends[opener] >= item.end and page.tags[outline.owners[line]] != "li"
