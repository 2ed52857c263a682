"""xlsx, xls and ods: a page for each visible sheet."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import quote

from suchas.errors import LimitError, SuchasError
from suchas.model import Document, OnSkip, Skipped
from suchas.sources.formats import html
from suchas.sources.formats.grid import grid_html
from suchas.sources.formats.office import DAMAGED, ENCRYPTED, check_package
from suchas.userfiles.content import sheets


def convert(data: bytes, source: str, on_skip: OnSkip) -> Iterator[Document]:
    check_package(data)
    if b"xl/workbook.bin" in data:  # its sheets cannot be measured before they are read
        raise SuchasError("it is a binary workbook; save it as xlsx")
    try:
        for name, rows in sheets(data, fill_merged=True):
            place = f"{source}#sheet={quote(name) if '://' in source else name}"
            try:
                body = list(grid_html(rows))
            except LimitError as error:
                on_skip(Skipped(place, str(error)))
                continue
            if body:
                yield Document(place, html.page(f"{html.title_of(source)}: {name}", body), "html")
    except LimitError:
        raise
    except SuchasError as error:
        raise SuchasError(ENCRYPTED if "password" in str(error.__cause__).lower() else DAMAGED) from error
