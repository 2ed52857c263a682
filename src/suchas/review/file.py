"""The review file: JSON Lines. Entries are appended, so a kill can cost one unfinished line at most.

A new table takes the place of the old one, by writing the whole file anew and renaming it.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from suchas import limits
from suchas.collector import collector_paused
from suchas.errors import LimitError, SuchasError
from suchas.export.atomic import write_atomically
from suchas.model import Seed
from suchas.result import Result
from suchas.review.entries import Decision, Entry, Query, View, read_entry
from suchas.review.state import Review
from suchas.review.table import Table, chosen_rows

FORMAT = "suchas-review"
VERSION = 2
_READABLE = (1, 2)  # version 1 has no table, and fewer kinds of entry
_ROW = b'{"do": "row"'
_HEADER_BYTES = 200
_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"format":\s*"suchas-review|[^\n]*\s+\{"do": "query"')
_NO_DECISION = re.compile(rb'\{"do": "(query|table|row|title|view|undo)')


class DamagedReviewError(SuchasError):
    """A line of a review cannot be read. The others can, with `skip_damaged`."""


class ReviewFile:
    """A review file's content, kept in memory so that an entry is saved without reading the file again."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.review = Review()
        self._log: list[tuple[Entry, bytes]] = []
        self._table_line: tuple[int, bytes] | None = None  # each line of the table comes with its number
        self._row_lines: list[tuple[int, bytes]] = []
        self._appendable = False  # the file is of this version, and ends with a whole line
        self._stat: os.stat_result | None = None

    @classmethod
    def read(cls, path: Path, skip_damaged: bool = False) -> ReviewFile:
        """Read the file and its entries. The rows are left for `table` to parse, since few readers need them."""
        file = cls(path)
        content, file._stat = _read(path)
        whole = _whole_lines(content)
        lines = [(number, line) for number, line in enumerate(whole.splitlines(), 1) if line.strip()]
        if lines and skip_damaged and _parse(lines[0][1]) is None:
            lines[0] = 1, _encode({"format": FORMAT, "version": VERSION})
        if lines:
            file._appendable = _version(path, lines[0][1]) == VERSION and whole == content and whole.endswith(b"\n")
        if skip_damaged:
            file._add_readable(lines[1:])
        else:
            for number, line in lines[1:]:
                file._add_line(number, line)
        file.review = Review(entry for entry, _ in file._log)
        return file

    @property
    def row_count(self) -> int:
        return len(self._row_lines)

    def table(self) -> Table | None:
        """The saved table. A review of version 1 has none."""
        if self._table_line is None and not self._row_lines:
            return None
        with collector_paused():
            head = self._head()
            try:
                found = Result.from_dict({**head, "entities": [_parse(line) for _, line in self._row_lines]})
            except SuchasError:
                number = next(number for number, line in self._row_lines if not self._is_readable_row(line))
                raise self._damaged(number, "It is not a whole row.") from None
        return Table(found, str(head.get("fingerprint", "")), tuple(head.get("added", ())))

    def result(self) -> Result | None:
        """The saved table's members, with the decisions applied: what the app exports by default."""
        table = self.table()
        return chosen_rows(table, self.review) if table else None

    def is_changed(self) -> bool:
        """Whether something else has changed, moved or made the file since it was last read or written here."""
        return _signature(self._stat) != _signature(self.path.stat() if self.path.exists() else None)

    def is_at(self, path: Path) -> bool:
        """Whether `path` is this very file, perhaps renamed."""
        return _signature(self._stat) == _signature(path.stat())

    def mark_used(self) -> None:
        """Make this the review that a restart resumes. One that cannot be written can still be read and exported."""
        with suppress(OSError):
            os.utime(self.path)
            self._stat = self.path.stat()

    def append(self, *entries: Entry) -> None:
        """Put `entries` on disk, creating the file if need be."""
        added = _logged(entries)
        if self._appendable:
            try:
                with self.path.open("ab") as file:
                    file.write(b"".join(line + b"\n" for _, line in added))
                    file.flush()
                    os.fsync(file.fileno())
            except OSError as error:
                self._appendable = False  # part of a line may have been written
                self._stat = self.path.stat() if self.path.exists() else None
                raise SuchasError(
                    f"Could not save to {self.path}: {error.strerror}. Put that right, then try again."
                ) from error
            self._adopt([*self._log, *added])
        else:
            self._write([*self._log, *added], self._table_line, self._row_lines)

    def save_table(self, table: Table, *entries: Entry) -> None:
        """Put `entries` on disk, and `table` in the place of the old one: both or neither."""
        head = table.found.to_dict()
        rows = [(0, _encode({"do": "row", **entity})) for entity in head.pop("entities")]
        line = _encode({"do": "table", **head, "fingerprint": table.fingerprint, "added": table.added, "at": _now()})
        self._write([*self._log, *_logged(entries)], (0, line), rows)

    def save_as(self, path: Path) -> None:
        """Write all that is in memory to `path`, and go on there."""
        self.path = path
        self._write(self._log, self._table_line, self._row_lines)

    def _write(
        self, log: list[tuple[Entry, bytes]], table: tuple[int, bytes] | None, rows: list[tuple[int, bytes]]
    ) -> None:
        last_view = next((entry for entry, _ in reversed(log) if isinstance(entry, View)), None)
        log = [(entry, line) for entry, line in log if entry is last_view or not isinstance(entry, View)]
        header = _encode({"format": FORMAT, "version": VERSION})
        content = b"\n".join([header, *(line for _, line in (*log, *([table] if table else []), *rows)), b""])
        if len(content) > limits.REVIEW_BYTES:
            raise LimitError(f"The table needs over {limits.REVIEW_BYTES // limits.MB:,} MB. Ask a narrower question.")
        write_atomically(self.path, content)
        self._table_line, self._row_lines, self._appendable = table, rows, True
        self._adopt(log)

    def _adopt(self, log: list[tuple[Entry, bytes]]) -> None:
        self._log, self._stat = log, self.path.stat()
        with collector_paused():  # a collection would walk the whole table, at every verdict
            self.review = Review(entry for entry, _ in log)

    def _add_line(self, number: int, line: bytes) -> None:
        data = {"do": "row"} if line.startswith(_ROW) else _parse(line)
        kind = data.get("do") if isinstance(data, dict) else None
        try:
            if kind == "row":
                self._row_lines.append((number, line))
            elif kind == "table":
                Result.from_dict({**data, "entities": []})
                self._table_line = number, line
            else:
                self._log.append((read_entry(data), line))
        except SuchasError as error:
            raise self._damaged(number, "It is not a whole table." if kind == "table" else str(error)) from error

    def _add_readable(self, lines: list[tuple[int, bytes]]) -> None:
        """Add the lines that can be read. Should the query be lost, the table's examples make another."""
        is_lost: list[bool] = []  # for each decision that stands
        for number, line in lines:
            count = len(self._log)
            try:
                self._add_line(number, line)
            except DamagedReviewError:
                is_lost += [] if _NO_DECISION.match(line) else [True]
            for entry, _ in self._log[count:]:
                if isinstance(entry, Decision) and entry.action != "undo":
                    is_lost.append(False)
                elif isinstance(entry, Decision) and is_lost and is_lost.pop():
                    self._log.pop()  # this undid the lost decision, and must not undo another
        self._row_lines = [each for each in self._row_lines if self._is_readable_row(each[1])]
        if not any(isinstance(entry, Query) for entry, _ in self._log) and (table := self.table()):
            seeds = tuple(Seed(entity.name) for entity in table.found if entity.seed)
            self._log[:0] = _logged([Query(seeds, table.found.about)])

    def _head(self) -> dict[str, Any]:
        """What the table holds beside its rows. If that line is lost, the rows still name their columns."""
        if self._table_line:
            return dict(_parse(self._table_line[1]))
        return {"schema": Result(()).to_dict()["schema"]}

    def _is_readable_row(self, line: bytes) -> bool:
        try:
            Result.from_dict({**self._head(), "entities": [_parse(line)]})
        except SuchasError:
            return False
        return True

    def _damaged(self, number: int, why: str) -> DamagedReviewError:
        return DamagedReviewError(f"Line {number:,} of {self.path} is damaged. {why} Mend or delete that line.")


def read_review(path: str | Path) -> Review:
    """The query and the decisions in a file that `suchas serve` wrote."""
    return ReviewFile.read(Path(path)).review


def append_entries(path: Path, *entries: Entry) -> Review:
    """Put `entries` on disk, creating the file if need be, and return the review as it then stands."""
    file = ReviewFile.read(path) if path.exists() else ReviewFile(path)  # never write into a file of another kind
    file.append(*entries)
    return file.review


def looks_like_review(path: Path) -> bool:
    """Whether the file starts as a review does, or would but for a damaged first line."""
    try:
        with path.open("rb") as file:
            start = file.read(_HEADER_BYTES)
    except OSError:
        return False
    return bool(_START.match(start))


def _read(path: Path) -> tuple[bytes, os.stat_result]:
    try:
        with path.open("rb") as file:
            stat = os.fstat(file.fileno())
            if stat.st_size > limits.REVIEW_BYTES:
                raise LimitError(f"{path} is over {limits.REVIEW_BYTES // limits.MB:,} MB, too large to be a review.")
            return file.read(stat.st_size or limits.USER_FILE_BYTES), stat  # a pipe has no size
    except OSError as error:
        raise SuchasError(
            f"Could not read the review {path}: {error.strerror}. Name a file that `suchas serve` saved."
        ) from error


def _whole_lines(content: bytes) -> bytes:
    """`content` without a last entry that a kill cut short."""
    head, newline, tail = content.rpartition(b"\n")
    return head + newline if newline and tail and _parse(tail) is None else content


def _signature(stat: os.stat_result | None) -> tuple[int, int, int] | None:
    return (stat.st_ino, stat.st_size, stat.st_mtime_ns) if stat else None


def _parse(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _logged(entries: Iterable[Entry]) -> list[tuple[Entry, bytes]]:
    return [(entry, _encode({**entry.to_dict(), "at": _now()})) for entry in entries]


def _encode(entry: dict[str, object]) -> bytes:
    return json.dumps(entry, ensure_ascii=False).encode(errors="replace")


def _version(path: Path, line: bytes) -> int:
    header = _parse(line)
    if header is None and looks_like_review(path):
        raise DamagedReviewError(f"Line 1 of {path} is damaged. It should name the format, {FORMAT}.")
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise SuchasError(f"{path} is not a review file. Name one that `suchas serve` saved.")
    if header.get("version") not in _READABLE:
        raise SuchasError(
            f"{path} is a review of version {header.get('version')}, and this suchas reads up to version {VERSION}. "
            "Upgrade suchas to read it."
        )
    return header["version"]
