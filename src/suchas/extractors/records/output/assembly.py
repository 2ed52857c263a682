"""Turn stretches of a page into records: clean names, their fields and their links."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.output.links import base_address, name_link
from suchas.extractors.records.output.quotes import quote
from suchas.extractors.records.region import Region, Stretch
from suchas.model import Document, Field, Record, RecordSet, Seed
from suchas.text.folding import key

_NAMING_MARKS = re.compile(r"[!&+%$]")
_MEMBER, _NON_MEMBER = 0.9, 0.3


def assemble(
    outline: Outline,
    document: Document,
    region: Region,
    names: list[Stretch | None],
    fields: dict[str, list[tuple[Field, ...]]],
    non_members: set[int],
    seeds: Sequence[Seed],
) -> RecordSet:
    base = base_address(document.source, outline.page.base)
    unplaced = _unplaced_seeds(region, seeds)
    records = []
    for at, (item, stretch) in enumerate(zip(region.items, names, strict=True)):
        if stretch is None:
            continue
        name, context = quote(outline.page, stretch, item)
        seed = region.seeds[at].seed if at in region.seeds else unplaced.pop(key(name), None) if unplaced else None
        if name and (seed is not None or name[0].isalnum() or any(map(str.isalnum, name)) or _NAMING_MARKS.match(name)):
            own = {attribute: column[at] for attribute, column in fields.items() if column[at]}
            confidence = 1.0 if seed is not None else _NON_MEMBER if at in non_members else _MEMBER
            records.append(Record(name, context, confidence, own, name_link(outline.page, stretch, base), seed))
    return RecordSet(document.source, tuple(records), _context(outline, document, region), document.retrieved)


def _unplaced_seeds(region: Region, seeds: Sequence[Seed]) -> dict[str, int]:
    """The seeds that nothing was learnt from, by the keys of their names. They may still be in the list."""
    placed = {mention.seed for mention in region.seeds.values()}
    rest = ((index, seed) for index, seed in enumerate(seeds) if index not in placed)
    return {key(name): index for index, seed in rest for name in (seed.name, *seed.aliases)}


def _context(outline: Outline, document: Document, region: Region) -> str:
    above = bisect_left(outline.heading_starts, region.items[0].start)
    heading = outline.page.text_of(outline.headings[above - 1]) if above else ""
    return " | ".join(
        part[:200] for part in (region.name_header, heading, document.title or outline.page.title) if part
    )
