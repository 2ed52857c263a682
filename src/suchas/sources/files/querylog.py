"""Read a query log: one query a line, with an optional count."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from itertools import islice

from suchas import limits
from suchas.model import Document, OnSkip, Skipped
from suchas.sources.files.framing import lines

_LINES_A_DOCUMENT = 5_000
_COUNT = re.compile(r"\d{1,15}|\d{1,3}(,\d{3}){1,4}", re.ASCII)
_UNIQ_C = re.compile(r"(?=[ \d]{7} ) +(\d+) (.*)")  # `uniq -c` sets its counts flush right


def read_query_log(chunks: Iterator[bytes], location: str, on_skip: OnSkip) -> Iterator[Document]:
    """The log in batches, each a document of `query<TAB>count` lines."""
    entries = _entries(chunks, location, on_skip)
    while batch := list(islice(entries, _LINES_A_DOCUMENT)):
        yield Document(location, "\n".join(batch), "queries")


def _entries(chunks: Iterator[bytes], location: str, on_skip: OnSkip) -> Iterator[str]:
    is_csv = re.search(r"\.csv(\.\w+)?$", location, re.IGNORECASE) is not None
    for number, line in enumerate(lines(chunks, limits.QUERY_CHARS, "replace"), 1):
        if line is None:
            on_skip(Skipped(location, f"line {number}: longer than the limit of {limits.QUERY_CHARS:,} characters"))
        elif "\0" in line:
            on_skip(Skipped(location, f"line {number}: not text"))
        elif line.strip():
            query, count = _counted(_cells(line, is_csv))
            if query and count:
                yield f"{query}\t{count}"


def _cells(line: str, is_csv: bool) -> list[str]:
    if "\t" in line:
        return line.split("\t")
    if is_csv:
        return next(csv.reader([line], delimiter=";" if re.search(r";\d+\s*$", line) else ","))
    counted = _UNIQ_C.match(line)
    return [counted[2], counted[1]] if counted else [line]


def _counted(cells: list[str]) -> tuple[str, int]:
    """The count follows the query, or failing that comes before it. A number after a space is part of the query."""
    cells = [" ".join(cell.split()) for cell in cells if cell.strip()] or [""]
    if len(cells) > 1:
        for query, count in (cells[:2], cells[1::-1]):
            if _COUNT.fullmatch(count):
                return query, int(count.replace(",", ""))
    return cells[0], 1
