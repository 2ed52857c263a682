"""Find the table in a grid of cells: its header, its column of names and its rows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from suchas.errors import SuchasError
from suchas.text.folding import fold
from suchas.userfiles import headers, layout
from suchas.userfiles.content import Row

SAMPLE = 50  # rows that are looked at to settle a file's shape

_RULE = re.compile(r":?[-=_]{3,}:?")
_TOTAL = re.compile(r"(grand |sub ?)?totals?|sum")
_UNIT = re.compile(r"[(\[].*[)\]]|\D{0,3}")
_BETWEEN_VALUES = re.compile(rf"{layout.SEPARATOR}|\n")


@dataclass(frozen=True, slots=True)
class Entry:
    """One thing as a file gives it."""

    place: str  # such as "line 3"
    name: object
    fields: Mapping[str, object]


@dataclass(frozen=True)
class Table:
    """The things that a file lists, whatever its format."""

    entries: Iterable[Entry]
    has_header: bool = True  # if not, the fields have no names
    notes: Sequence[str] = ()  # choices that the file left open; complete once the entries are read
    doubtful_header: str = ""  # the name column's header, where it could as well be a name
    every_row: Iterable[Entry] | None = None  # the sheet with nothing merged or left out; read this or `entries`
    header: Sequence[str] = ()  # of `every_row`, with the heading over the names in its place
    names: str = "name"  # that heading; empty if they are joined from two columns


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    """Leave out empty rows, and rules drawn with dashes."""
    return (row for row in rows if any(cell and not _RULE.fullmatch(cell) for cell in row[1]))


def width(cells: Sequence[str]) -> int:
    """How many cells are filled."""
    return sum(map(bool, cells))


def find_header(sample: Sequence[Row]) -> int:
    """The place of the header, or of the first row if there is none. What stands above it is a title."""
    widths = [width(cells) for _, cells in sample]
    usual = sorted(widths)[len(widths) // 2]
    for place, (_, cells) in enumerate(sample):
        if any(map(headers.says_name, cells)) and widths[place] >= usual:
            return place
    above = [_is_title(cells, sample[place + 1 :], usual) for place, (_, cells) in enumerate(sample)]
    return above.index(False) if False in above else 0


def _is_title(cells: Sequence[str], below: Sequence[Row], usual: int) -> bool:
    if width(cells) == 1:
        return any(width(other) > 1 for _, other in below)
    if is_comment(cells) or next(filter(None, cells)).endswith(":"):
        return True
    if any(map(headers.names_things, cells)):  # as the title "Countries, 2024" does too, above the real header
        is_above_header = any(sum(map(headers.is_header_word, other)) > 1 for _, other in below[:1])
        return is_above_header and any(map(headers.is_number_or_date, cells))
    is_narrow = width(cells) + (not cells[0]) < usual  # the header of a data frame's index is empty
    return is_narrow and any(width(other) >= usual and not headers.is_data(other, []) for _, other in below[:5])


def is_comment(cells: Sequence[str]) -> bool:
    return bool(re.match(r"# +\S", cells[0]))


def from_grid(rows: Iterable[Row], unit: str, is_table_file: bool = True) -> Table:
    """The table in rows of cells. `unit` is what messages call a row; see `list_start` for a single column."""
    rest = filled(rows)
    sample = list(islice(rest, SAMPLE))
    if not sample:
        return Table(())
    if all(width(cells) == 1 for _, cells in sample):
        return _from_column(sample, rest, unit, is_table_file)
    (_, first), *body = sample[find_header(sample) :]
    below = [_padded(cells, len(first)) for _, cells in body]
    if headers.is_data(first, below):
        body = sample[find_header(sample) :]
        header = [f"column {place + 1}" for place in range(max(len(cells) for _, cells in body))]
        names = headers.name_columns(header, [_padded(cells, len(header)) for _, cells in body])
        notes: list[str] = []
        return Table(_entries(header, names, chain(body, rest), unit, notes), False, notes)
    return _from_headed(first, below, chain(body, rest), unit)


def _padded(cells: list[str], size: int) -> list[str]:
    return cells + [""] * (size - len(cells))


def _from_headed(header: list[str], sample: Sequence[list[str]], rows: Iterable[Row], unit: str) -> Table:
    header = [" ".join(layout.unguard(cell).split()) for cell in header]
    if tuple(cell.lower() for cell in header[:3]) == layout.LONG_COLUMNS[:3]:
        return Table(_long_entries(rows, unit))
    names = headers.name_columns(header, sample)
    title = header[names[0]]
    notes = []
    if len(names) == 1 and not headers.says_name(title):
        notes.append(f'the names are taken from the column "{title}". To choose another, call it "name".')
    doubtful = "" if any(map(headers.is_header_word, header)) else title
    columns = _sheet_columns(header, names)
    entries, every_row = _entries(header, names, rows, unit, notes), _every_row(header, names, columns, rows, unit)
    over_names = (title or "name") if len(names) == 1 else ""
    if over_names in columns:
        over_names = f"{over_names} (1)"
    places = {over_names: names[0]} | columns
    return Table(entries, True, notes, doubtful, every_row, sorted(places, key=places.__getitem__), over_names)


def _entries(
    header: list[str], names: Sequence[int], rows: Iterable[Row], unit: str, notes: list[str]
) -> Iterator[Entry]:
    columns = _attribute_columns(header, names)
    for count, (number, cells) in enumerate(rows):
        cells = _padded(cells, len(header))
        name = " ".join(layout.unguard(cells[place]) for place in names).strip()
        if is_comment(cells) or cells[: len(header)] == header:
            continue
        if _is_total(name, cells) or (count == 0 and not name and all(map(_UNIT.fullmatch, cells))):
            notes.append(f"{unit} {number} is left out, as a row of totals or units.")
            continue
        _refuse_stray(header, names, cells, f"{unit} {number}")
        fields = {column: [part for place in places for part in _split(cells[place])] for column, places in columns}
        yield Entry(f"{unit} {number}", name, fields)


def _sheet_columns(header: list[str], names: Sequence[int]) -> dict[str, int]:
    """The place of each attribute. Columns that share a header stay apart."""
    return {
        f"{column} ({count})" if count > 1 else column: place
        for column, places in _attribute_columns(header, names if len(names) == 1 else ())
        for count, place in enumerate(places, 1)
    }


def _every_row(
    header: list[str], names: Sequence[int], columns: Mapping[str, int], rows: Iterable[Row], unit: str
) -> Iterator[Entry]:
    """The rows of a sheet to fill. No columns are merged, and a cell is split only if that can be undone."""
    for number, cells in rows:
        cells = _padded(cells, len(header))
        if (is_comment(cells) and width(cells) == 1) or cells[: len(header)] == header:
            continue
        _refuse_stray(header, names, cells, f"{unit} {number}")
        name = " ".join(layout.unguard(cells[place]) for place in names).strip()
        yield Entry(f"{unit} {number}", name, {column: _split_losslessly(cells[at]) for column, at in columns.items()})


def _refuse_stray(header: Sequence[str], names: Sequence[int], cells: Sequence[str], where: str) -> None:
    for place in range(names[0] + 1, len(cells)):
        if cells[place] and (place >= len(header) or not header[place]):
            raise SuchasError(
                f'{where} has "{cells[place]:.40}" under no header. '
                "Name that column, or put quotes round any value that holds the separator."
            )


def _split_losslessly(cell: str) -> list[str]:
    parts, typed = _split(cell), layout.unguard(cell)
    return parts if layout.SEPARATOR.join(dict.fromkeys(filter(None, map(str.strip, parts)))) == typed else [typed]


def _split(cell: str) -> list[str]:
    return _BETWEEN_VALUES.split(layout.unguard(cell))


def _is_total(name: str, cells: Sequence[str]) -> bool:
    """A row of sums. A firm called Total has other words in its row."""
    worded = [cell for cell in cells if cell and not headers.is_number_or_date(cell)]
    return len(worded) == 1 and len(worded[0]) < 20 and bool(_TOTAL.fullmatch(fold(name or worded[0])))


def _attribute_columns(header: Sequence[str], names: Sequence[int]) -> list[tuple[str, list[int]]]:
    """Columns that share a header give one attribute. The bookkeeping of our own exports gives none."""
    ours = _own_columns(header)
    places: dict[str, list[int]] = {}
    for place, cell in enumerate(header):
        if cell and place not in names and place not in ours and not re.fullmatch(r"Unnamed: \d+", cell):
            places.setdefault(cell.removeprefix(layout.OWN_PREFIX), []).append(place)
    return list(places.items())


def _own_columns(header: Sequence[str]) -> set[int]:
    places = {}
    for column in (*layout.WIKI_COLUMNS, *layout.OWN_COLUMNS):
        for spelling in (column, layout.OWN_PREFIX + column):
            if spelling in header:
                places[column] = header.index(spelling)
    if "score" not in places or places.get("seed") != places["score"] + 1:
        return set()
    kept = {"aliases"} if "wiki_status" in places else {"aliases", *layout.WIKI_COLUMNS}
    return {place for column, place in places.items() if column not in kept}


def _long_entries(rows: Iterable[Row], unit: str) -> Iterator[Entry]:
    for number, cells in rows:
        name, column, value = map(layout.unguard, _padded(cells, 3)[:3])
        yield Entry(f"{unit} {number}", name, {} if column in ("", "name") else {column: value})


def _from_column(sample: list[Row], rest: Iterator[Row], unit: str, is_table_file: bool) -> Table:
    start = list_start([(number, next(filter(None, cells))) for number, cells in sample], is_table_file)
    heading = next(filter(None, sample[start - 1][1])) if start else ""
    notes = [f'"{heading}" is read as a header. If it is a name, put "name" on a line above it.']
    entries = _column_entries(chain(sample[start:], rest), heading, unit)
    return Table(entries, notes=notes if heading and not headers.says_name(heading) else ())


def list_start(lines: Sequence[tuple[int, str]], is_table_file: bool) -> int:
    """How many lines of title and header stand above a list of names."""
    for place, (number, text) in enumerate(lines[:6]):
        is_apart = place > 0 and number > lines[place - 1][0] + 1
        if fold(text) == "name" or ((place == 0 or is_apart) and headers.names_things(text)):
            return place + 1
    first, *others = [text for _, text in lines]
    is_lower_case = first.islower() and len(others) > 1 and not any(text[0].islower() for text in others)
    return int(first.endswith(":") or (is_table_file and is_lower_case))


def _column_entries(rows: Iterable[Row], heading: str, unit: str) -> Iterator[Entry]:
    for number, cells in rows:
        name, *others = filter(None, cells)
        if others:
            raise SuchasError(f'{unit} {number} has "{others[0]:.40}" under no header. Name that column.')
        if name != heading and not is_comment([name]):
            yield Entry(f"{unit} {number}", layout.unguard(name), {})
