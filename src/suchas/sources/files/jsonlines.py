"""Read JSON records that hold `text` or `html`, and perhaps `url` and `title`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from suchas import limits
from suchas.errors import LimitError
from suchas.model import Document, OnSkip, Skipped
from suchas.sources.files.framing import lines, too_large, without_bom
from suchas.userfiles.structured import json_values

_SURROGATE = re.compile("[\ud800-\udfff]")


def read_json_lines(chunks: Iterator[bytes], location: str, start: int, on_skip: OnSkip) -> Iterator[Document]:
    """`start` is the byte at which the chunks begin: lines can be counted from there only."""
    place = f"byte={start}&line=" if start else "line="
    last_good = 0
    for number, line in enumerate(lines(chunks, limits.LINE_BYTES, "surrogateescape"), 1):
        if number - last_good > limits.BARREN_LINES:
            raise LimitError(
                f"no record in the {limits.BARREN_LINES:,} lines before line {number}; the rest was not read"
            )
        try:
            if line is None:
                raise ValueError(too_large(limits.LINE_BYTES))
            line.encode()  # fails on the escapes that stand for bytes which are not UTF-8
            for value in _records(line):
                yield _document(value, f"{location}#{place}{number}")
                last_good = number
        except (ValueError, RecursionError) as error:
            on_skip(Skipped(location, f"line {number}: {_reason(error)}"))


def read_json(data: bytes, location: str, on_skip: OnSkip) -> Iterator[Document]:
    """An array of records, or records that each take several lines."""
    try:
        values = list(_records(b"".join(without_bom(iter([data]))).decode()))
    except (ValueError, RecursionError) as error:
        line = f"line {error.lineno}: " if isinstance(error, json.JSONDecodeError) else ""
        on_skip(Skipped(location, line + _reason(error)))
        return
    for number, value in enumerate(values, 1):
        try:
            yield _document(value, f"{location}#record={number}")
        except ValueError as error:
            on_skip(Skipped(location, f"record {number}: {error}"))


def _records(text: str) -> Iterator[Any]:
    for value in json_values(text):
        yield from value if isinstance(value, list) else [value]


def _reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    if isinstance(error, UnicodeError):
        return "not UTF-8; save the file as UTF-8"
    return "nested too deeply" if isinstance(error, RecursionError) else str(error)


def _document(record: Any, place: str) -> Document:
    fields = {}
    if isinstance(record, dict):
        fields = {key.strip().lower(): value for key, value in record.items() if isinstance(value, str)}
    if "html" not in fields and "text" not in fields:
        raise ValueError('no "text" or "html" field that holds a string')
    url, title, html, text = (_encodable(fields.get(key, "")).strip() for key in ("url", "title", "html", "text"))
    if not (html or text):
        raise ValueError("the text is empty")
    return Document(url or place, html or text, "html" if html else "text", title)


def _encodable(text: str) -> str:
    """JSON can hold half of a surrogate pair, as in a text cut inside an emoji. UTF-8 cannot."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text
