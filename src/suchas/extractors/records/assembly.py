"""Turn stretches of a page into records: clean names, separate values, true quotes and links."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from urllib.parse import urljoin

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Column, Item, Region, Stretch
from suchas.markup.page import GAP
from suchas.model import Document, Field, Record, RecordSet
from suchas.text.values import normalise_column, split_values

_QUOTE_REACH = 80
_PLACEHOLDER = re.compile(r"[-–—−?\s\ufffd]*")
_MAY_BE_SEVERAL = re.compile(r"[\n\t;；、，،•,/|·&]| and ")
_FOOTNOTE_SIGNS = "*†‡^ "
_FOOTNOTE_MARKS = re.compile(r"(?<=[^\s\]]{3})(?: ?\[(?:\d{1,3}|[a-h]|note \d+|citation needed)\]){1,9}$")
_SURE, _DOUBTED = 0.9, 0.3


def quote(text: str, start: int, end: int, within: Stretch) -> tuple[str, str]:
    """A stretch's text and the text around it. Both stop at a GAP, since the source does not run on there."""
    own = text[start:end]
    if own.endswith("]") and (marks := _FOOTNOTE_MARKS.search(own)):
        own, end = own[: marks.start()], start + marks.start()
    if GAP in own:
        parts = own.split(GAP)
        kept = next((at for at, part in enumerate(parts) if any(map(str.isalnum, part))), 0)
        start += sum(map(len, parts[:kept])) + kept
        own, end = parts[kept], start + len(parts[kept])
    before = text[max(within[0], start - _QUOTE_REACH) : start] if within[0] <= start <= within[1] else ""
    after = text[end : min(within[1], end + _QUOTE_REACH)] if within[0] <= start <= within[1] else ""
    if len(before) == _QUOTE_REACH:
        before = before.partition(" ")[2]
    if len(after) == _QUOTE_REACH:
        after = after.rpartition(" ")[0]
    return " ".join(own.split()), " ".join(f"{before.rpartition(GAP)[2]}{own}{after.partition(GAP)[0]}".split())


def column_fields(
    text: str, items: list[Item], column: Column, examples: Sequence[Sequence[str]]
) -> list[tuple[Field, ...]]:
    """Each record's values. The seeds' `examples` show whether a comma or an "and" belongs inside a value."""
    whole = [value for own in examples for value in own]
    keeps_commas = any(len(split_values(value, at_and=False)) > 1 for value in whole)
    several = any(len(own) > 1 for own in examples)
    splitter = _Splitter(text, column, keeps_commas, several, any(re.search(" (?:and|&) ", value) for value in whole))
    found = [
        [quote(text, *part, item[:2]) for cell in cells for part in splitter.parts(*cell)]
        for item, cells in zip(items, column.cells, strict=True)
    ]
    distinct = list({value for own in found for value, _ in own})
    normal = dict(zip(distinct, normalise_column(distinct), strict=True))
    blank = {value for value in distinct if _PLACEHOLDER.fullmatch(value) and value not in whole}
    return [
        tuple([Field(value, context, normal[value]) for value, context in dict(own).items() if value not in blank])
        for own in found
    ]


class _Splitter:
    """Cuts a field into values. "Trinidad and Tobago" and "Paris, France" are one unless their column has lists."""

    def __init__(self, text: str, column: Column, keeps_commas: bool, several: bool, keeps_and: bool) -> None:
        self.text = text
        sample = [text[start:end] for cells in column.cells[:200] for start, end in cells]
        lists = [parts for cell in sample if _MAY_BE_SEVERAL.search(cell) and len(parts := split_values(cell)) > 1]
        parts = [part for own in lists for part in own]
        is_prose = sum(len(part.split()) > 5 or part[:1].islower() for part in parts) > len(parts) / 4
        recur = not set(sample).isdisjoint(parts)
        self.at_commas = not keeps_commas and (
            several
            or (not is_prose and (recur or any(len(own) > 2 for own in lists)) and len(lists) < 0.9 * len(sample))
        )
        self.alone = set(sample)
        self.at_and = not keeps_and and (several or column.header.lower().endswith(" by"))

    def parts(self, start: int, end: int) -> list[Stretch]:
        cell = self.text[start:end]
        if not _MAY_BE_SEVERAL.search(cell):
            return [(start, end)]
        values = split_values(cell)
        if not self.at_and and not all(value in self.alone or _is_full_name(value) for value in values):
            values = split_values(cell, at_and=False)
        if not self.at_commas and ("," in cell or not self.at_and) and not (len(values) > 1 and "," not in cell):
            values = re.findall(r"\S(?:[^\n\t]*\S)?", cell)
        parts, at = [], 0
        for value in values:
            at = cell.index(value, at) + len(value)
            parts.append((start + at - len(value), start + at))
        return parts


def _is_full_name(text: str) -> bool:
    return text.istitle() and 2 <= len(text.split()) <= 3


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
        name, context = quote(outline.text, *stretch, item[:2])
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
