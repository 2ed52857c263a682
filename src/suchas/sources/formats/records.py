"""JSON that holds records of any fields, in any of the shapes that APIs and data frames write."""

from __future__ import annotations

from collections.abc import Iterator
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
    try:
        records = records_of(values)
    except SuchasError:  # no one list stands out, so each becomes a table
        records = values
    if records and all(
        isinstance(row, list) and not any(isinstance(cell, list | dict) for cell in row) for row in records
    ):
        body = list(grid_html((number, list(map(as_text, row))) for number, row in enumerate(records)))
    else:
        body = [table.html() for table in json_tables(records)]
    return Document(source, html.page(html.title_of(source), body), "html") if body else None
