"""Turn stretches of a page into records: clean names, their fields and their links."""

from __future__ import annotations

import re
from bisect import bisect_left
from urllib.parse import urljoin

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.quotes import quote
from suchas.extractors.records.region import Region, Stretch
from suchas.model import Document, Field, Record, RecordSet

_FOOTNOTE_SIGNS = "*†‡^ "
_SURE, _DOUBTED = 0.9, 0.3


def assemble(
    outline: Outline,
    document: Document,
    region: Region,
    names: list[Stretch | None],
    fields: dict[str, list[tuple[Field, ...]]],
    doubted: set[int],
) -> RecordSet:
    base = _base(document.source, outline.page.base)
    records = []
    for at, (item, stretch) in enumerate(zip(region.items, names, strict=True)):
        if stretch is None:
            continue
        name, context = quote(outline.text, stretch, item)
        seed = region.seeds.get(at)
        name = name.rstrip(_FOOTNOTE_SIGNS) if len(name) > 3 and not seed else name
        if seed or any(map(str.isalnum, name)):
            own = {attribute: column[at] for attribute, column in fields.items() if column[at]}
            confidence = 1.0 if seed else _DOUBTED if at in doubted else _SURE
            records.append(Record(name, context, confidence, own, _link(outline, stretch, base), seed and seed.seed))
    return RecordSet(document.source, tuple(records), _context(outline, document, region), document.retrieved)


def _base(source: str, declared: str) -> str:
    return _resolve(source if source.startswith(("http://", "https://")) else "", declared or source)


def _resolve(base: str, href: str) -> str:
    try:
        return urljoin(base, href) if base.startswith("http") else href
    except ValueError:  # a malformed address
        return ""


def _link(outline: Outline, name: Stretch, base: str) -> str:
    """The link around the name, or else one that covers most of it. Only web addresses and paths count."""
    page, (start, end) = outline.page, name
    if not page.links:
        return ""
    element = outline.element_at((start + end) // 2, (start + end) // 2 + 1)
    for _ in range(8):
        if element in page.links or element <= 0:
            break
        element = page.parents[element]
    href = page.links.get(element, "").strip()
    if not href or href[0] == "#" or 2 * (page.ends[element] - page.starts[element]) < end - start:
        return ""
    if href.startswith(("http://", "https://")):
        return href
    return "" if ":" in re.split("[/?#]", href, maxsplit=1)[0] else _resolve(base, href)


def _context(outline: Outline, document: Document, region: Region) -> str:
    above = bisect_left(outline.heading_starts, region.items[0].start)
    heading = outline.page.text_of(outline.headings[above - 1]) if above else ""
    return " | ".join(
        part[:200] for part in (region.name_header, heading, document.title or outline.page.title) if part
    )
