"""JSON that holds records of any fields, in any of the shapes that APIs and data frames write."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from suchas.errors import SuchasError
from suchas.markup.json_tables import json_tables
from suchas.model import Document, OnSkip
from suchas.sources.formats import html
from suchas.sources.formats.grid import grid_html
from suchas.userfiles.content import decode
from suchas.userfiles.seeds import as_text
from suchas.userfiles.structured import checked_values, records_of


def convert(data: bytes, source: str, on_skip: OnSkip) -> Iterator[Document]:
    if document := table_page(checked_values(decode(data)), source):
        yield document


def table_page(values: list[Any], source: str) -> Document | None:
    """The page for a file's top-level values. None if they hold no collection."""
    records = _records(values)
    if records and all(isinstance(row, list) and _are_plain(row) for row in records):
        body = list(grid_html((number, list(map(as_text, row))) for number, row in enumerate(records)))
    else:
        body = [table.html() for table in json_tables(records)]
    return Document(source, html.page(html.title_of(source), body), "html") if body else None


def _records(values: list[Any]) -> list[Any]:
    """The one list of things, where the file's shape shows it. Otherwise all of `values`."""
    if len(values) == 1 and isinstance(values[0], dict) and len(values[0]) > 2 and _are_plain(values[0].values()):
        return [list(pair) for pair in values[0].items()]
    try:
        records = records_of(values)
    except SuchasError:
        return values
    is_aside = len(values) == 1 and isinstance(values[0], dict) and (len(records) < 3 or _are_plain(records))
    return values if is_aside else records


def _are_plain(values: Iterable[Any]) -> bool:
    return not any(isinstance(value, list | dict) for value in values)
