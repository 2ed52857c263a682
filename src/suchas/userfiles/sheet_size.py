"""Measure a workbook before it is read.

The reader lays a sheet out as a full grid with a copy of each cell's text. Two far-apart cells, or one that is
repeated, could so exhaust memory, and that ends the process rather than raising an error.
"""

from __future__ import annotations

import re
import zipfile

from suchas import limits
from suchas.errors import LimitError

_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*\s)?r=["']([A-Z]{1,7})([0-9]{1,10})["'][^<>]*(?<!/)>""")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[\s>/]")
_SHARED_USE = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>([0-9]{1,9})<""")
_ODS_PART = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s>/])([^<>]*)>")
_ODS_REPEATS = re.compile(rb"""-repeated=["']([0-9]{1,18})""")
_ODS_SPACES = re.compile(rb"""text:c=["']([0-9]{1,18})""")


def check_sheet_sizes(archive: zipfile.ZipFile) -> None:
    """Raise a LimitError if an xlsx or ods workbook has too many cells or too much text."""
    shared = [name for name in archive.namelist() if name.lower().endswith("sharedstrings.xml")]
    lengths = list(map(len, _SHARED_STRING.split(archive.read(shared[0]))[1:])) if shared else []
    for member in archive.infolist():
        if member.filename == "content.xml":
            _check_ods(archive.read(member))
        else:
            _check_xlsx(archive.read(member), lengths)


def _check_xlsx(xml: bytes, shared_lengths: list[int]) -> None:
    cells = _XLSX_CELL.findall(xml)
    letters = max({letters for letters, _ in cells}, key=lambda each: (len(each), each), default=b"A")
    height = max((int(number) for _, number in cells), default=0)
    width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
    _check_extent(width * height, f"{letters.decode()}{height}")
    if max(shared_lengths, default=0) * xml.count(b"v>") > limits.USER_FILE_BYTES:
        uses = (int(number) for number in _SHARED_USE.findall(xml))
        _check_text(sum(shared_lengths[number] for number in uses if number < len(shared_lengths)))


def _check_ods(xml: bytes) -> None:
    """Programs pad a sheet with empty repeated rows and cells, which cost nothing unless a value follows them."""
    row = rows = column = width = size = 0
    for part in _ODS_PART.finditer(xml):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(part[2])) else 1
        if part[1] == b"table":
            row = width = 0
        elif part[1] == b"table-row":
            row, rows, column = row + repeats, repeats, 0
        else:
            column += repeats
            if b"value" in part[2]:
                width = max(width, column)
                _check_extent(width * row, f"row {row:,}, column {width:,}")
                if repeats * rows > 1:
                    end = xml.find(b"table-cell", part.end())
                    size += repeats * rows * (len(part[2]) + max(0, end - part.end()))
    _check_text(size + sum(map(int, _ODS_SPACES.findall(xml))))


def _check_extent(cells: int, corner: str) -> None:
    if cells > limits.TABLE_CELLS:
        raise LimitError(
            f"a sheet reaches to {corner}, which is more than {limits.TABLE_CELLS:,} cells. "
            "Copy the table alone to a new workbook."
        )


def _check_text(size: int) -> None:
    if size > limits.USER_FILE_BYTES:
        raise LimitError(f"its cells hold more than {limits.USER_FILE_BYTES // limits.MB} MB. Split the workbook.")
