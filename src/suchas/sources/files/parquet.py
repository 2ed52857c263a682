"""Read Parquet. With a `text` or `html` column each row is a document; any other file is one table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from suchas import limits
from suchas.errors import LimitError, SuchasError, require
from suchas.model import Document, OnSkip, Skipped
from suchas.sources.files.framing import too_large
from suchas.sources.files.jsonlines import document_of
from suchas.sources.files.unpack import refuse_bomb
from suchas.sources.formats.records import table_page
from suchas.userfiles.seeds import as_text

_BATCH_ROWS = 1_000


def library() -> Any:
    """Polars, or an error that says how to install it."""
    return require("polars", "parquet", "Reading Parquet")


def read_parquet(path: str, size: int, location: str, on_skip: OnSkip) -> Iterator[Document]:
    """The documents of the local file `path`, cited as `location`."""
    polars = library()
    try:
        frame = polars.scan_parquet(path, glob=False, hive_partitioning=False)
        types = frame.collect_schema()
        names = {name.strip().lower(): name for name, kind in types.items() if kind in (polars.String, polars.Binary)}
        if "text" in names or "html" in names:
            wanted = [names[name] for name in ("url", "title", "html", "text") if name in names]
            yield from _documents(_rows(frame.select(wanted)), size, location, on_skip)
        elif frame.select(polars.len()).collect().item() > limits.RECORDS:
            raise LimitError(f'it has no "text" or "html" column, and over {limits.RECORDS:,} rows as a table')
        else:
            yield from _table(frame, location)
    except (polars.exceptions.PolarsError, polars.exceptions.PanicException) as error:
        raise SuchasError("the Parquet data is damaged, encrypted or cut short") from error


def _rows(frame: Any) -> Iterator[dict[str, Any]]:
    for batch in frame.collect_batches(chunk_size=_BATCH_ROWS):
        for row in batch.iter_rows(named=True):
            yield {
                name: cell.decode(errors="replace") if isinstance(cell, bytes) else cell for name, cell in row.items()
            }


def _documents(rows: Iterator[dict[str, Any]], size: int, location: str, on_skip: OnSkip) -> Iterator[Document]:
    total = 0
    for number, row in enumerate(rows, 1):
        document = document_of(row, f"{location}#row={number}")
        if document is None or not document.content:
            on_skip(Skipped(location, f"row {number}: the text is empty"))
            continue
        total += len(document.content)
        refuse_bomb(total, size)
        if len(document.content) > limits.PAGE_BYTES:
            on_skip(Skipped(location, f"row {number}: {too_large(limits.PAGE_BYTES)}"))
        else:
            yield document


def _table(frame: Any, location: str) -> Iterator[Document]:
    rows, size = [], 0
    for row in _rows(frame):
        rows.append({name: _as_json(cell) for name, cell in row.items()})
        size += len(str(row))
        if size > limits.PAGE_BYTES:
            raise LimitError(f'it has no "text" or "html" column, and as a table it is {too_large(limits.PAGE_BYTES)}')
    document = table_page(rows, location)
    if document is None:
        raise SuchasError('it has no "text" or "html" column, and too few rows for a table')
    yield document


def _as_json(cell: Any) -> Any:
    if isinstance(cell, dict):
        return {name: _as_json(inner) for name, inner in cell.items()}
    return list(map(_as_json, cell)) if isinstance(cell, list) else "" if isinstance(cell, bytes) else as_text(cell)
