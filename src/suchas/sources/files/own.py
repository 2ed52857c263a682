"""Recognise the files that suchas wrote, so that a folder's results are not read back as its sources.

Most formats show their origin in their first bytes. A plain list cannot without gaining a line that is no name, so
its size and SHA-256 are kept in the user's state folder, with the time when it was first written.
"""

from __future__ import annotations

import hashlib
import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, Literal

import platformdirs

from suchas.userfiles.layout import LONG_COLUMNS, OWN_COLUMNS, OWN_PREFIX

Origin = Literal["export", "decisions"]
"""An export can be made again. A review or a labelling sheet holds the user's decisions, which cannot."""

_HEAD_BYTES = 1 << 15  # room for the header of a table of a thousand columns
_CLOCK_SLACK = 2.0  # seconds; some file systems keep times no finer
_BETWEEN = '"?[,;\t]"?'  # a spreadsheet may have saved the table again, in its own dialect
_BOM = '(?:\ufeff)?"?'


def _header(*columns: str) -> str:
    return _BETWEEN.join(f"(?:{OWN_PREFIX})?{column}" for column in columns) + r"\b"


_OPENINGS: dict[Origin, list[str]] = {
    "export": [
        rf"{_BOM}{_header('name')}[^\n]*?{_header(*OWN_COLUMNS)}",
        _BOM + _header(*LONG_COLUMNS),
        _BOM + _header("id", "name", "desc", "url", "type", "q"),
        r'\{\s*"schema": ?\d+,\s*"about": ?".*?",\s*"columns":',
        r'\{"schema": ?\d+, ?"name": ?".*?", ?"aliases":',
        r'\{"label": ".*?", "pattern": .*?, "id": "',
        r'\{"suchas_ranker":',
        r"\| name \|[^\n]* score \| source \|\r?\n[-| ]+---: \| --- \|",
        r"<!DOCTYPE html>(?s:.{0,300})script-src 'sha256-[^']+'\">\s*<meta name=\"referrer\" content=\"no-referrer\">",
    ],
    "decisions": [r'\{"format": ?"suchas-review"', _BOM + _header("name", "label", "quote", "source")],
}
_PATTERNS = {origin: re.compile("|".join(openings).encode()) for origin, openings in _OPENINGS.items()}


def origin_of(path: str | Path) -> Origin | None:
    """What suchas wrote this file as. None for anyone else's file, and for one that cannot be read."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return None
        with open(path, "rb") as file:
            head = file.read(_HEAD_BYTES)
            if origin := _origin_shown(head):
                return origin
            is_table = (head.startswith(b"PK") and _is_workbook(file)) or (head.startswith(b"PAR1") and _is_frame(file))
            return "export" if is_table or _is_remembered(file, status) else None
    except OSError:
        return None


def remember(content: bytes, sources: Iterable[str]) -> None:
    """Note an export that is about to be written, unless its origin shows or it is a copy of one of its `sources`."""
    with suppress(OSError):  # a home folder that is read-only must not cost the export
        alike = (
            Path(source) for source in sources if os.path.isfile(source) and os.path.getsize(source) == len(content)
        )
        if not _origin_shown(content[:_HEAD_BYTES]) and not any(path.read_bytes() == content for path in alike):
            os.makedirs(folder := _fingerprints(len(content)), exist_ok=True)
            Path(folder, hashlib.sha256(content).hexdigest()).touch(exist_ok=False)


def _origin_shown(head: bytes) -> Origin | None:
    return next((origin for origin, pattern in _PATTERNS.items() if pattern.match(head)), None)


def _fingerprints(size: int) -> str:
    return os.path.join(platformdirs.user_state_dir("suchas"), "written", str(size))


def _is_remembered(file: BufferedReader, status: os.stat_result) -> bool:
    """A copy is no older than the export. An older file with the same names is the user's own list."""
    if not os.path.isdir(folder := _fingerprints(status.st_size)):
        return False
    file.seek(0)
    fingerprint = Path(folder, hashlib.file_digest(file, "sha256").hexdigest())
    return fingerprint.exists() and status.st_mtime >= fingerprint.stat().st_mtime - _CLOCK_SLACK


def _is_frame(file: IO[bytes]) -> bool:
    """Whether a Parquet file is our export. Its footer begins with the names of the columns."""
    file.seek(-8, os.SEEK_END)
    file.seek(-8 - int.from_bytes(file.read(4), "little"), os.SEEK_END)
    return re.search(".{1,32}".join(OWN_COLUMNS).encode(), file.read(_HEAD_BYTES), re.DOTALL) is not None


def _is_workbook(file: IO[bytes]) -> bool:
    """Whether a zip file is the xlsx export: its two sheets, the first of them ending in our own columns."""
    import zipfile

    from suchas.userfiles.content import sheets

    with suppress(Exception), zipfile.ZipFile(file) as archive, archive.open("xl/workbook.xml") as listing:
        if re.findall(rb'<sheet name="(\w+)"', listing.read(_HEAD_BYTES))[:2] == [b"Entities", b"Evidence"]:
            file.seek(0)
            _, rows = next(sheets(file.read()))
            return _origin_shown("\t".join(next(rows)[1]).encode()) == "export"
    return False
