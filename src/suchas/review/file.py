"""The review file: JSON Lines that are only ever appended to, so that a kill can cost one unfinished line at most."""

from __future__ import annotations

import json
import os
from datetime import UTC, datetime
from pathlib import Path

from suchas import limits
from suchas.errors import LimitError, SuchasError
from suchas.review.entries import Decision, Query, read_entry
from suchas.review.state import Review

FORMAT = "suchas-review"
VERSION = 1


def read_review(path: str | Path) -> Review:
    """Read the file that `suchas serve` wrote."""
    path = Path(path)
    lines = [(number, line) for number, line in enumerate(_whole_lines(_read(path)).splitlines(), 1) if line.strip()]
    if lines:
        _check_header(path, lines[0][1])
    entries = []
    for number, line in lines[1:]:
        try:
            entries.append(read_entry(_parse(line)))
        except SuchasError as error:
            raise SuchasError(f"Line {number} of {path} is damaged: {error} Mend or delete that line.") from error
    return Review(entries)


def append_entries(path: Path, *entries: Query | Decision) -> Review:
    """Put `entries` on disk, creating the file if need be, and return the review as it then stands."""
    if path.exists():
        read_review(path)  # never write into a file that is something else
    now = datetime.now(UTC).isoformat(timespec="seconds")
    lines = b"".join(_encode({**entry.to_dict(), "at": now}) for entry in entries)
    try:
        with path.open("a+b") as file:
            file.seek(0)
            content = file.read()
            kept = _whole_lines(content)
            if kept != content:
                file.truncate(len(kept))
            newline = b"\n" if kept and not kept.endswith(b"\n") else b""
            header = b"" if kept.strip() else _encode({"format": FORMAT, "version": VERSION})
            file.write(newline + header + lines)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise SuchasError(f"Could not save to {path}: {error.strerror}. Put that right, then try again.") from error
    return read_review(path)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limits.USER_FILE_BYTES + 1)
    except OSError as error:
        raise SuchasError(
            f"Could not read the review {path}: {error.strerror}. Name a file that `suchas serve` saved."
        ) from error
    if len(content) > limits.USER_FILE_BYTES:
        raise LimitError(f"{path} is over {limits.USER_FILE_BYTES // limits.MB} MB, too large to be a review.")
    return content


def _whole_lines(content: bytes) -> bytes:
    """`content` without a last entry that a kill cut short."""
    head, newline, tail = content.rpartition(b"\n")
    return head + newline if newline and _parse(tail) is None else content


def _parse(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _encode(entry: dict[str, object]) -> bytes:
    return json.dumps(entry, ensure_ascii=False).encode() + b"\n"


def _check_header(path: Path, line: bytes) -> None:
    header = _parse(line)
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise SuchasError(f"{path} is not a review file. Name one that `suchas serve` saved.")
    if header.get("version") != VERSION:
        raise SuchasError(
            f"{path} is a review of version {header.get('version')}, and this suchas reads version {VERSION}. "
            "Upgrade suchas to read it."
        )
