"""Get at what a user's file holds: text, or the sheets of a workbook."""

from __future__ import annotations

import io
import os
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from suchas import limits
from suchas.errors import LimitError, SuchasError
from suchas.userfiles.number_formats import with_formats_as_text, xls_cells_as_text
from suchas.userfiles.seeds import as_text
from suchas.userfiles.sheet_size import check_sheet_sizes

Row = tuple[int, list[str]]  # a line or row number, counted from 1, and its cells

_Corner = tuple[int, int]  # a row and a column, counted from 0

STANDARD_INPUT = "-"
ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # xls and doc, and any Office file that has a password
_CODE_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)  # comes along with text copied from Markdown


def read_bytes(path: str | Path) -> bytes:
    """A file's content, or standard input's. An error does not repeat the path."""
    try:
        if str(path) == STANDARD_INPUT:
            data = sys.stdin.buffer.read(limits.USER_FILE_BYTES + 1)
        else:
            with open(os.path.expanduser(path), "rb") as file:
                data = file.read(limits.USER_FILE_BYTES + 1)
    except FileNotFoundError as error:
        raise SuchasError(f"there is no such file. {nearest_path(path)}") from error
    except IsADirectoryError as error:
        raise SuchasError("it is a folder. Name one file.") from error
    except OSError as error:
        raise SuchasError(f"it cannot be read ({error.strerror}). Check the path and its permissions.") from error
    check_size(len(data))
    return data


def nearest_path(path: str | Path) -> str:
    """A sentence for a path that does not exist: the likeliest that does, or else advice."""
    from difflib import get_close_matches

    missing = Path(path)
    while not os.path.exists(missing.parent):
        missing = missing.parent
    names = {}
    with suppress(OSError):
        names = {name.casefold(): name for name in os.listdir(missing.parent)}
    for near in get_close_matches(missing.name.casefold(), names, n=1, cutoff=0.7):
        return f'Did you mean "{missing.parent / names[near] / Path(path).relative_to(missing)}"?'
    return "Check the path."


def check_size(size: int) -> None:
    """Refuse a size in bytes that is past the limit for a user's file."""
    if size > limits.USER_FILE_BYTES:
        raise LimitError(
            f"it holds more than {limits.USER_FILE_BYTES // limits.MB} MB. Keep only the rows that you need."
        )


def decode(data: bytes) -> str:
    """The text, with every line ending in a line feed."""
    from w3lib.encoding import html_to_unicode

    text = html_to_unicode(None, data)[1]
    if "\0" in text:
        raise SuchasError("it holds NUL bytes, so it is not text. Save it as CSV in UTF-8, or as xlsx.")
    return _CODE_FENCE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_OFFICE))


def sheets(data: bytes, fill_merged: bool = False) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each visible sheet's name and rows. With `fill_merged`, a cell that is merged downwards is in each row."""
    import python_calamine as calamine

    try:
        if data.startswith(ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                check_size(sum(member.file_size for member in archive.infolist()))
                check_sheet_sizes(archive)
                data = with_formats_as_text(archive) or data
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        formatted = xls_cells_as_text(data) if data.startswith(OLD_OFFICE) else {}
        knows_merges = data.startswith(OLD_OFFICE) or b"xl/workbook.xml" in data  # calamine does not for ods or xlsb
        for about in book.sheets_metadata:
            if about.visible == calamine.SheetVisibleEnum.Visible and about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=fill_merged and knows_merges)
                if sheet.start is not None:
                    texts = _texts(sheet.iter_rows(), formatted.get(about.name, {}), sheet.start[1])
                    merged = sheet.merged_cell_ranges if fill_merged and knows_merges else None
                    yield about.name, _filled_down(texts, merged, sheet.start[1]) if merged else texts
    except SuchasError:
        raise
    except Exception as error:  # the readers raise many kinds for a damaged file
        raise SuchasError(
            f"it is not a workbook that can be read ({error}). Save it again as xlsx or CSV, without a password."
        ) from error


def _texts(rows: Iterable[Iterable[object]], formatted: Mapping[_Corner, str], first_column: int) -> Iterator[Row]:
    for at, row in enumerate(rows):
        if formatted:
            row = [formatted.get((at, column), cell) for column, cell in enumerate(row, first_column)]
        yield at + 1, [as_text(cell) for cell in row]


def _filled_down(rows: Iterable[Row], merged: Iterable[tuple[_Corner, _Corner]], first_column: int) -> Iterator[Row]:
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in merged:
        starts.setdefault(top + 1, []).append((left - first_column, bottom + 1))
    running: dict[int, tuple[str, int]] = {}
    for number, cells in rows:
        running = {place: (text, last) for place, (text, last) in running.items() if number <= last}
        running |= {place: (cells[place], last) for place, last in starts.get(number, ()) if 0 <= place < len(cells)}
        for place, (text, _) in running.items():
            cells[place] = text
        yield number, cells
