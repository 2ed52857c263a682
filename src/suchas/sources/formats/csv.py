"""CSV and TSV, in any of the dialects that a file of seeds may have."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from suchas.model import Document, OnSkip, Skipped
from suchas.sources.formats import html
from suchas.sources.formats.grid import grid_html
from suchas.sources.truncation import CUT_SHORT
from suchas.userfiles.content import Row, decode
from suchas.userfiles.delimited import rows_of
from suchas.userfiles.layout import unguard


def convert(data: bytes, source: str, on_skip: OnSkip) -> Iterator[Document]:
    text = decode(data)
    rows: Iterable[Row] = rows_of(text)
    if not text.endswith("\n"):
        rows = _without_broken_end(rows, source, on_skip)
    if "'" in text:
        rows = ((number, list(map(unguard, cells))) for number, cells in rows)
    if body := list(grid_html(rows)):
        yield Document(source, html.page(html.title_of(source), body), "html")


def _without_broken_end(rows: Iterable[Row], source: str, on_skip: OnSkip) -> Iterator[Row]:
    """A last line that has no line end, and fewer cells than any row of an even table, was cut short."""
    last: Row | None = None
    even_rows, size = 0, 0
    for row in rows:
        if last:
            even_rows, size = even_rows + 1 if len(last[1]) == size else 1, len(last[1])
            yield last
        last = row
    if last and even_rows > 2 and 1 < len(last[1]) < size:
        on_skip(Skipped(source, CUT_SHORT))
    elif last:
        yield last
