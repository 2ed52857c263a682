"""Read text as a delimited table or as a plain list."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from suchas.errors import SuchasError
from suchas.userfiles import headers
from suchas.userfiles.content import Row
from suchas.userfiles.seeds import as_text
from suchas.userfiles.table import SAMPLE, Entry, Table, filled, find_header, from_grid, width

DELIMITERS = "\t;,|"

_SNIFFED_CHARS = 8192  # its time grows with the square of the text
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_DECLARED = re.compile(r'"?sep=(.)"?\n')  # Excel's way to name the delimiter
_BULLET = re.compile(r"(?:[-*+•]|\d{1,4}[.)])\s+")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_END = "\0"  # no decoded text holds this, so a cell that ends with it has an unclosed quote


def from_text(text: str, is_table_file: bool) -> Table:
    """The table or the list in `text`. `is_table_file` says that the file's ending promises a table."""
    if not _DECLARED.match(text) and (names := _names_in_one_line(text)):
        return Table(Entry("line 1", name, {}) for name in names)
    rows = _table_rows(text, is_table_file)
    return from_grid(rows, "line") if rows else from_grid(_list_rows(text), "line", is_table_file)


def rows_of(text: str) -> Iterator[Row]:
    """The cells of each line of a table, or the one name on each line of a list."""
    if rows := _table_rows(text, is_table_file=False):
        return rows
    # A name may hold a comma, as "Ahlfors, Lars" does, but not the same two or more on every line.
    sizes = {len(cells) for _, cells in islice(filled(_until_error(_rows(text, ","))), SAMPLE)}
    return _rows(text, ",") if len(sizes) == 1 and min(sizes) > 2 else _list_rows(text)


def _table_rows(text: str, is_table_file: bool) -> Iterator[Row] | None:
    if declared := _DECLARED.match(text):
        return _rows("\n" + text[declared.end() :], declared[1])
    delimiter = _find_delimiter(text, is_table_file)
    return _rows(text, delimiter) if delimiter else None


def _names_in_one_line(text: str) -> list[str]:
    """The names of a text like "Ghana, Kenya, Togo". A single ", " is taken as part of one name."""
    line = text.strip()
    if "\n" in line or not (delimiter := next((each for each in DELIMITERS if each in line), None)):
        return []
    cells = [cell for _, row in _until_error(_rows(line, delimiter)) for cell in row if cell]
    is_one_name = len(cells) == 2 and delimiter == "," and ", " in line
    return [] if is_one_name or any(map(headers.is_header_word, cells[:SAMPLE])) else cells


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(chain(_lines(text), [_END]), delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise SuchasError(f"a quote that opens on line {number} is never closed. Close it or remove it.")
            if cells:
                yield number, [as_text(cell) for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        raise SuchasError(
            f"line {number} has a cell that is too long ({error}). Look for an unclosed quote."
        ) from error


def _find_delimiter(text: str, is_table_file: bool) -> str | None:
    """None for a plain list. A sniffer takes lists for tables and is misled by titles, so it only breaks ties."""
    fits = {delimiter: fit for delimiter in DELIMITERS if (fit := _fit(text, delimiter, is_table_file))}
    best = [delimiter for delimiter, fit in fits.items() if fit == max(fits.values())]
    if len(best) > 1:
        with suppress(csv.Error):
            return csv.Sniffer().sniff(text[:_SNIFFED_CHARS], "".join(best)).delimiter
    return best[0] if best else None


def _fit(text: str, delimiter: str, is_table_file: bool) -> tuple[bool, bool, float] | None:
    """How good a table `delimiter` gives: if most rows fit the header, if that is known, how even they are."""
    sample = list(islice(filled(_until_error(_rows(text, delimiter))), SAMPLE))
    if not sample:
        return None
    start = find_header(sample)
    header, *body = [cells for _, cells in sample[start:]]
    above = [cells for _, cells in sample[:start]]
    is_known = any(map(headers.names_things, header))
    if width(header) < 2 or (
        not is_known and any(width(cells) == 1 and headers.says_name(cells[0]) for cells in above)
    ):
        return None
    even = sum(len(cells) == len(header) for cells in body) / len(body) if body else 1.0
    is_table = is_known or _is_table(header, body, len(above), delimiter, text)
    if not is_table and is_table_file and even == 1 and body and not above:
        raise SuchasError(
            f'"{", ".join(header):.60}" could be one name or a header. Put "name" on a line above a list of names; '
            'in a table, call the column of names "name".'
        )
    are_rows = sum(1 < len(cells) <= len(header) for cells in body) >= 0.8 * len(body)
    return (are_rows, is_known, even) if is_table else None


def _is_table(header: list[str], body: Sequence[list[str]], titles: int, delimiter: str, text: str) -> bool:
    """Whether rows under an unknown header are a table, and not names with commas, such as "Ahlfors, Lars"."""
    if sum(len(cells) > 1 for cells in body) < 0.8 * len(body) or titles > len(body):
        return False
    if delimiter != "," or sum(map(headers.is_header_word, header)) > 0:
        return True
    return ", ".join(header) not in text or (bool(body) and header[-1].lower() in headers.FLAGS)


def _until_error(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows before the first fault, for trying a delimiter. A real fault is raised when the file is read."""
    try:
        yield from rows
    except SuchasError:
        return


def _list_rows(text: str) -> Iterator[Row]:
    sample = list(islice(filter(str.strip, _lines(text)), SAMPLE))
    is_bulleted = sum(bool(_BULLET.match(line.strip())) for line in sample) > len(sample) / 2
    for number, line in enumerate(_lines(text), start=1):
        if line.isspace():
            continue
        name = as_text(as_text(line).strip(DELIMITERS))
        if is_bulleted and (bullet := _BULLET.match(name)):
            name = name[bullet.end() :]
        if quoted := _QUOTED.fullmatch(name):
            name = as_text(quoted[1].replace('""', '"'))
        yield number, [name]
