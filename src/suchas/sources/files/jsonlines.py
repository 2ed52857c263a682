"""Read JSON records. Those that hold `text` or `html` are a document each; a file of any others is one table."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from suchas import limits
from suchas.errors import LimitError
from suchas.model import Document, OnSkip, Skipped
from suchas.sources.files.framing import lines, too_large, without_bom
from suchas.userfiles.headers import says_name
from suchas.userfiles.structured import json_values

_SURROGATE = re.compile("[\ud800-\udfff]")
_CELL_CHARS = 500
_NO_TEXT = 'no "text" or "html" field that holds a string'


def read_json_lines(chunks: Iterator[bytes], location: str, start: int, on_skip: OnSkip) -> Iterator[Document]:
    """The documents or the table in JSON Lines. The chunks begin at byte `start`, and lines count from there."""
    place = f"byte={start}&line=" if start else "line="
    reader = _Reader(location, on_skip)
    last_good = size = 0
    for number, line in enumerate(lines(chunks, limits.LINE_BYTES, "surrogateescape"), 1):
        if number - last_good > limits.BARREN_LINES:
            raise LimitError(
                f"no record in the {limits.BARREN_LINES:,} lines before line {number}; the rest was not read"
            )
        try:
            if line is None:
                raise ValueError(too_large(limits.LINE_BYTES))
            size += len(line.encode())  # fails on the escapes that stand for bytes which are not UTF-8
            values = list(json_values(line))
        except (ValueError, RecursionError) as error:
            reader.skip(f"line {number}", _reason(error))
            continue
        for document in reader.documents(values, f"line {number}", f"{location}#{place}{number}"):
            last_good = number
            yield document
        if size > limits.PAGE_BYTES and not last_good:
            raise LimitError(f"its records have {_NO_TEXT}, and as a table it is {too_large(limits.PAGE_BYTES)}")
    yield from reader.table()


def read_json(data: bytes, location: str, on_skip: OnSkip) -> Iterator[Document]:
    """An array of records, or records that each take several lines."""
    try:
        values = list(json_values(b"".join(without_bom(iter([data]))).decode()))
    except (ValueError, RecursionError) as error:
        line = f"line {error.lineno}: " if isinstance(error, json.JSONDecodeError) else ""
        on_skip(Skipped(location, line + _reason(error)))
        return
    records = list(_flattened(values))
    reader = _Reader(location, on_skip, are_rows=bool(records) and all(map(_is_row_with_text, records)))
    for number, record in enumerate(records, 1):
        yield from reader.documents([record], f"record {number}", f"{location}#record={number}")
    yield from reader.table()


def _is_row_with_text(record: Any) -> bool:
    """A named thing with several fields, one of which happens to be a short `text`."""
    is_short = isinstance(record, dict) and "html" not in record and len(str(record.get("text", ""))) < _CELL_CHARS
    return is_short and len(record) > 2 and "url" not in record and any(map(says_name, record))


def document_of(record: Any, place: str) -> Document | None:
    """None unless the record has a field for its text. It is cited by its `url`, or else as `place`."""
    if not isinstance(record, dict):
        return None
    fields = {key.strip().lower(): value for key, value in record.items() if isinstance(value, str)}
    article = record.get("article_body")  # Wikimedia Enterprise
    is_article = isinstance(article, dict) and isinstance(article.get("html"), str)
    if is_article:
        fields |= {"html": record["article_body"]["html"], "title": fields.get("name", "")}
    if "html" not in fields and "text" not in fields:
        return None
    url, title, html, text = (_encodable(fields.get(key, "")).strip() for key in ("url", "title", "html", "text"))
    date = fields.get("date_modified", "")[:10] if is_article else ""
    return Document(url or place, html or text, "html" if html else "text", title, is_article, date)


class _Reader:
    """Turns records into documents. Those with no text make a table if no record has text, and else are skipped."""

    def __init__(self, location: str, on_skip: OnSkip, are_rows: bool = False) -> None:
        self._location, self._on_skip, self._are_rows = location, on_skip, are_rows
        self._held: list[tuple[str, Any]] | None = []

    def skip(self, where: str, reason: str) -> None:
        self._on_skip(Skipped(self._location, f"{where}: {reason}"))

    def documents(self, values: list[Any], where: str, place: str) -> Iterator[Document]:
        for value in values:
            is_row = isinstance(value, list) and not any(isinstance(each, dict) for each in value)
            for record in [value] if is_row else _flattened([value]):
                document = None if self._are_rows else document_of(record, place)
                if document is None and self._held is not None:
                    self._held.append((where, record))
                    continue
                self._give_up_rows()
                if document and document.content:
                    yield document
                else:
                    self.skip(where, "the text is empty" if document else _NO_TEXT)

    def table(self) -> Iterator[Document]:
        if self._held:
            from suchas.sources.formats.records import table_page

            if document := table_page([record for _, record in self._held], self._location):
                yield Document(document.source, _encodable(document.content), "html")
            else:
                self._give_up_rows()

    def _give_up_rows(self) -> None:
        for where, _ in self._held or ():
            self.skip(where, _NO_TEXT)
        self._held = None


def _flattened(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        yield from value if isinstance(value, list) else [value]


def _reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    if isinstance(error, UnicodeError):
        return "not UTF-8; save the file as UTF-8"
    return "nested too deeply" if isinstance(error, RecursionError) else str(error)


def _encodable(text: str) -> str:
    """JSON can hold half of a surrogate pair, as in a text cut inside an emoji. UTF-8 cannot."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text
