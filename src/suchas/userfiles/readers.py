"""Seeds, rows to fill, gold, names and labels: each a view of the same table."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from suchas import limits
from suchas.errors import SuchasError
from suchas.model import Note, Seed, ignore
from suchas.text.folding import fold
from suchas.userfiles import content, headers
from suchas.userfiles.delimited import from_text
from suchas.userfiles.seeds import Rows, distinct, from_fields, name_key
from suchas.userfiles.structured import from_json, looks_like_json
from suchas.userfiles.table import SAMPLE, Entry, Table, filled, from_grid

_LABEL_HEADER = re.compile(r"(is )?(label|member|correct|accept(ed)?|keep|positive|relevant|judge?ment|verdict)s?")


def read_seeds(path: str | Path, note: Note = ignore) -> list[Seed]:
    """Examples with their attributes. "-" is standard input. `note` hears of each choice that the file left open."""
    with _opened(path, note) as table:
        return _described(table, limits.SEEDS)


def read_rows(path: str | Path, note: Note = ignore) -> list[Seed]:
    """Every row of a sheet, in order: repeats, rows without a name, blank cells and empty columns are kept."""
    with _opened(path, note) as table:
        return _rows(table)


def parse_rows(data: bytes, name: str, note: Note = ignore) -> list[Seed]:
    """`read_rows` for an upload or pasted text. Messages call it `name`, whose ending counts as a file's does."""
    with _opened(name, note, data) as table:
        return _rows(table)


def read_gold(path: str | Path, note: Note = ignore) -> list[Seed]:
    """The true members of a set, with any aliases and attributes."""
    with _opened(path, note) as table:
        return _described(table, None)


def read_names(path: str | Path, note: Note = ignore) -> list[str]:
    """Each name and alias in a file, which may hold none."""
    with _opened(path, note) as table:
        names = [table.doubtful_header] if table.doubtful_header else []
        for _, seed in _seeds(table):
            names += (seed.name, *seed.aliases)
        return list(dict.fromkeys(names))


def read_labels(path: str | Path, note: Note = ignore) -> dict[str, bool]:
    """For each labelled name, whether it is a member. A row with an empty label is left out."""
    with _opened(path, note) as table:
        rows = list(_seeds(table))
        column = _label_column([seed for _, seed in rows])
        labels: dict[str, tuple[str, bool, str]] = {}
        for place, seed in rows:
            for text in seed.attributes.get(column, ()):
                if text.lower() not in headers.FLAGS:
                    raise SuchasError(f'{place} has the label "{text:.40}". Write yes or no, 1 or 0, or nothing.')
                is_member = text.lower() in headers.YES
                _, was_member, earlier = labels.setdefault(name_key(seed.name), (seed.name, is_member, place))
                if was_member != is_member:
                    raise SuchasError(f'{earlier} and {place} give "{seed.name}" opposite labels. Remove one.')
        return {name: is_member for name, is_member, _ in labels.values()}


def _label_column(seeds: Sequence[Seed]) -> str:
    values: dict[str, set[str]] = {}
    for seed in seeds:
        for column, texts in seed.attributes.items():
            values.setdefault(column, set()).update(map(str.lower, texts))
    named = [column for column, texts in values.items() if texts and _LABEL_HEADER.fullmatch(fold(column))]
    of_flags = [column for column, texts in values.items() if texts and texts <= headers.FLAGS]
    columns = [column for column in named if column in of_flags] or named or of_flags
    if not columns:
        raise SuchasError('it holds no labels. Add a column "label", with yes or no beside each name.')
    if len(columns) > 1:
        raise SuchasError(
            f'the labels could be under "{columns[0]}" or "{columns[1]}". Call only their column "label".'
        )
    return columns[0]


def _described(table: Table, most: int | None) -> list[Seed]:
    seeds = distinct((seed for _, seed in _seeds(table)), most)
    _check_usable(seeds, table)
    return seeds


def _rows(table: Table) -> list[Seed]:
    seeds = (_seed(entry, needs_name=False) for entry in table.every_row or table.entries)
    rows = Rows(seeds, table.header, table.names)
    _check_usable([row for row in rows if row.name], table)
    return rows


def _check_usable(seeds: Sequence[Seed], table: Table) -> None:
    if not seeds:
        raise SuchasError("it holds no names. Write one on each line, or a row for each under a header.")
    if not table.has_header:
        raise SuchasError(
            f'the row of "{seeds[0].name}" looks like data, so the table has no header. '
            'Add a first row that names the columns, with "name" over the names.'
        )


def _seeds(table: Table) -> Iterator[tuple[str, Seed]]:
    for entry in table.entries:
        yield entry.place, _seed(entry)


def _seed(entry: Entry, needs_name: bool = True) -> Seed:
    try:
        return from_fields(entry.name, entry.fields, needs_name)
    except SuchasError as error:
        raise type(error)(f"{entry.place}: {error}") from error


@contextmanager
def _opened(path: str | Path, note: Note, data: bytes | None = None) -> Iterator[Table]:
    """The table in a file. Each error and note from here on starts with the file's name."""
    name = "Standard input" if str(path) == content.STANDARD_INPUT else str(path)
    try:
        data = content.read_bytes(path) if data is None else data
        content.check_size(len(data))
        table = _table(data, Path(path).suffix.lower(), lambda text: note(f"{name}: {text}"))
        yield table
    except SuchasError as error:
        raise type(error)(f"{name}: {error}") from error
    for sentence in table.notes:
        note(f"{name}: {sentence}")


def _table(data: bytes, ending: str, note: Note) -> Table:
    if content.is_workbook(data):
        return _best_sheet(data, note)
    text = content.decode(data)
    if ending in (".json", ".jsonl", ".ndjson") or looks_like_json(text):
        return from_json(text)
    if re.match(r"\s*(<!doctype|<html|<\?xml|%PDF-|\{\\rtf)", text, re.IGNORECASE):
        raise SuchasError("it is a document, not a list. Save the names as CSV, xlsx or plain text.")
    return from_text(text, is_table_file=ending in (".csv", ".tsv", ".tab"))


def _best_sheet(data: bytes, note: Note) -> Table:
    """The first sheet with a header over names, or else the fullest: notes often stand on a sheet of their own."""
    found = []
    for title, rows in content.sheets(data):
        rest = filled(rows)
        sample = list(islice(rest, SAMPLE))
        cells = [cell for _, row in sample for cell in row if cell]
        found.append((len(cells), title, chain(sample, rest)))
        if len(sample) > 1 and any(map(headers.says_name, cells)):
            _, title, rows = found[-1]
            return from_grid(rows, f'sheet "{title}", row')
    if not found:
        return Table(())
    _, title, rows = max(found, key=lambda sheet: sheet[0])
    if len(found) > 1:
        note(f'only the sheet "{title}" is read.')
    return from_grid(rows, f'sheet "{title}", row')
