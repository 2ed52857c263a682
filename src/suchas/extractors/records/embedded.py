"""Read a list, or columns of it, from what a page carries but does not show: JSON, comments and templates."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from html import unescape
from itertools import islice
from typing import Any

from suchas.markup.embedded import attribute_data, leaves, script_data, unshown_parts
from suchas.markup.json_tables import JsonTable, json_tables
from suchas.markup.page import Page, read_page
from suchas.model import ACCEPTED, Document, Record, RecordSet, Seed
from suchas.text.folding import key
from suchas.text.values import same_value

_MOST_SEEDS = 24
_MOST_PAGES = 8
_FIRST_SCREEN = 12  # records; a list no longer than this may be the start of one that a script completes
_PLAIN_RUN = re.compile(r"[A-Za-z\d]+")
_MARKUP = re.compile(r"\s*<[a-zA-Z!]")
_END_TAG = re.compile(r"</(?:t[dr]|li|div|a|p|h\d|span|option)>|<(?:td|li|br)\b")

_ReadLists = Callable[[Page], list[RecordSet]]


def with_embedded(
    shown: list[RecordSet], document: Document, seeds: Sequence[Seed], read: _ReadLists
) -> list[RecordSet]:
    """The page's visible lists, completed from its embedded data. With no visible list, the best embedded one."""
    seeds = seeds[:_MOST_SEEDS]
    asked = {name for seed in seeds for name, values in seed.attributes.items() if values}
    missing = asked - _columns_given(shown[0], seeds) if shown else asked
    if shown and not missing and (not asked or len(shown[0].records) > _FIRST_SCREEN):
        return shown
    # What was commented out of a list that the page shows is out of date.
    found = list(
        islice(_embedded_lists(document.content, seeds, read, in_markup=not shown or bool(missing)), _MOST_PAGES)
    )
    if not found:
        return shown

    def score(some: RecordSet) -> tuple[int, ...]:
        given = _columns_given(some, seeds)
        placed = sum(record.seed is not None for record in some.records)
        return len(given & missing), placed, len(given), len(some.records), len(some.records[0].fields)

    best = max(found, key=score)
    if not shown:
        return [best]
    given, names = (
        _columns_given(best, seeds),
        [key(one.name) for one in shown[0].records if one.confidence >= ACCEPTED],
    )
    goes_on = len(best.records) > len(names) and names == [key(one.name) for one in best.records[: len(names)]]
    if given >= asked - missing and (goes_on or (given and missing == asked)):
        return [best, *shown[1:]]
    return [_joined(shown[0], best, given & missing), *shown[1:]]


def _columns_given(found: RecordSet, seeds: Sequence[Seed]) -> set[str]:
    """The attributes for which a list has some seed's value."""
    return {
        name
        for record in found.records
        if record.seed is not None and record.seed < len(seeds)
        for name, values in seeds[record.seed].attributes.items()
        if values
        and (name in record.fields)
        and (
            len(values) > 1
            or any(same_value(one.text, values[0]) or values[0] in one.text for one in record.fields[name])
        )
    }


def _joined(shown: RecordSet, embedded: RecordSet, columns: set[str]) -> RecordSet:
    """Add some columns to the visible records. Namesakes are paired in their order."""
    by_name: dict[str, list[Record]] = {}
    for record in reversed(embedded.records):
        by_name.setdefault(key(record.name), []).append(record)
    records = []
    for record in shown.records:
        others = by_name.get(key(record.name))
        added = {name: own for name, own in others.pop().fields.items() if name in columns} if others else {}
        records.append(replace(record, fields={**record.fields, **added}))
    return replace(shown, records=tuple(records))


def _embedded_lists(html: str, seeds: Sequence[Seed], read: _ReadLists, in_markup: bool) -> Iterator[RecordSet]:
    # Escapes differ between formats, so a part of the source is chosen by the plain letters of the seeds' names.
    needles = [max(_PLAIN_RUN.findall(seed.name), key=len, default="").lower() for seed in seeds]

    def names_seeds(text: str) -> bool:
        lower = text.lower()
        return sum(needle in lower for needle in needles) > 1

    data: list[Any] = list(attribute_data(html))
    fragments: list[str] = []
    for tag, source in unshown_parts(html):
        source = unescape(source) if tag == "textarea" else source
        if tag != "script" or _MARKUP.match(source):
            fragments += [source] if _END_TAG.search(source) else []
        if (
            tag in ("script", "textarea", "") and any(needle in source.lower() for needle in needles)
        ) or '"@type"' in source:
            data += script_data(source)
    keys = {key(name) for seed in seeds for name in (seed.name, *seed.aliases)}
    for table in json_tables(data):
        if _lists_seeds(table, keys, names_seeds):
            yield from map(_quoted_alone, read(read_page(table.html())))
    if not in_markup:
        return
    whole = [
        one for one in (*fragments, *(text for _, text in leaves(data) if _END_TAG.search(text))) if names_seeds(one)
    ]
    # Where each record has a comment or a template to itself, they make a list only together.
    for fragment in whole or filter(names_seeds, ["".join(fragments)]):
        yield from read(read_page(f"<table>{fragment}" if fragment.lstrip().startswith("<tr") else fragment))


def _lists_seeds(table: JsonTable, keys: set[str], names_seeds: Callable[[str], bool]) -> bool:
    """Whether two seeds' names are whole cells of one column."""
    names: dict[tuple[str, ...], list[str]] = {}
    for row in table.rows:
        for path, values in row.items():
            if len(values) == 1:
                names.setdefault(path, []).append(values[0])
    return any(names_seeds("\n".join(own)) and len(keys.intersection(map(key, own))) > 1 for own in names.values())


def _quoted_alone(found: RecordSet) -> RecordSet:
    """The rows of a table made from JSON are not in the source, but each string is."""
    records = (
        replace(
            record,
            quote=record.name,
            fields={name: tuple(replace(one, quote=one.text) for one in own) for name, own in record.fields.items()},
        )
        for record in found.records
    )
    return replace(found, records=tuple(records))
