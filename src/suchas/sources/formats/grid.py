"""A sheet's rows as a page: its tables, and the titles and notes around them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from suchas import limits
from suchas.errors import LimitError
from suchas.sources.formats import html
from suchas.userfiles import headers
from suchas.userfiles.content import Row
from suchas.userfiles.table import SAMPLE, filled, find_header, is_comment, list_start, width

_TITLE_ROWS = 3  # between one table and the next one's header


def grid_html(rows: Iterable[Row]) -> Iterator[str]:
    """The markup for a sheet, in pieces. Gaps in the row numbers count as empty rows."""
    for block in _blocks(_bounded(filled(rows))):
        start, end = find_header(block[:SAMPLE]), _end_of_table(block)
        if all(width(cells) == 1 for _, cells in block[:SAMPLE]):  # a list, whose header is a heading
            start = list_start([(number, _line(cells)) for number, cells in block[:SAMPLE]], is_table_file=True)
        yield from (html.element("h2", _line(cells)) for _, cells in block[:start])
        yield from _table([cells for _, cells in block[start:end]])
        yield from (html.element("p", _line(cells)) for _, cells in block[max(start, end) :])


def is_header(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether the first row is plainly a header. A doubtful one is left to the record extractor, which has seeds."""
    if any(map(headers.names_things, first)) and not any(row[0] == first[0] for row in below[1:2]):
        return True
    if headers.is_data(first, below):
        return False
    columns = ([cell for cell in column if cell] for column in zip(*below, strict=True))
    over_numbers = (
        heading and column and all(map(headers.is_number_or_date, column))
        for heading, column in zip(first, columns, strict=False)
    )
    return sum(map(headers.is_header_word, first)) > 1 or any(over_numbers)


def _bounded(rows: Iterable[Row]) -> list[Row]:
    """Stop at the limit, before a file of empty or tiny cells has grown many times over as markup."""
    kept, size, widest = [], 0, 0
    for row in rows:
        kept.append(row)
        size, widest = size + sum(map(len, row[1])), max(widest, len(row[1]))
        if size + len("<td></td>") * widest * len(kept) > limits.PAGE_BYTES:
            raise LimitError(f"as a page it is larger than the limit of {limits.PAGE_BYTES // limits.MB} MB; split it")
    return kept


def _blocks(rows: list[Row]) -> Iterator[list[Row]]:
    """The rows of each of a sheet's tables. An empty row starts another only if a header follows it."""
    starts = [0]
    for place, ((above, cells_above), (number, _)) in enumerate(pairwise(rows), 1):
        if number > above + 1 and width(cells_above) > 1 and _opens_table(rows[place : place + _TITLE_ROWS + 6]):
            starts.append(place)
    return (rows[start:end] for start, end in pairwise([*starts, len(rows)]) if end > start)


def _opens_table(rows: Sequence[Row]) -> bool:
    wide = [cells for _, cells in rows if width(cells) > 1]
    return len(wide) > 1 and headers.names_things(next(filter(None, wide[0]))) and not headers.is_data(wide[0], [])


def _end_of_table(block: Sequence[Row]) -> int:
    """Where the notes under a table start: after an empty row, each in one cell."""
    last_wide = max((place for place, (_, cells) in enumerate(block) if width(cells) > 1), default=len(block))
    apart = (place for place in range(last_wide + 1, len(block)) if block[place][0] > block[place - 1][0] + 1)
    return next(apart, len(block))


def _table(rows: list[list[str]]) -> Iterator[str]:
    rows = [cells for cells in rows if not (is_comment(cells) and width(cells) == 1)]
    if not rows:
        return
    size = max(map(len, rows))
    rows = [cells + [""] * (size - len(cells)) for cells in rows]
    used = [place for place in range(size) if any(cells[place] for cells in rows)]
    if len(used) < size:
        rows = [[cells[place] for place in used] for cells in rows]
    first, *body = rows
    if body and first[0] and body[0][0] == first[0] and "" in first:  # merged cells make a header of two rows
        first = _joined_header(first, body.pop(0))
    yield "<table>\n" + html.row(first, "th" if is_header(first, body[:SAMPLE]) else "td")
    yield from (html.row(cells) for cells in body if cells != first)
    yield "</table>\n"


def _joined_header(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    groups: Iterable[str] = accumulate(upper, lambda left, cell: cell or left)
    return [" ".join(dict.fromkeys(filter(None, pair))) for pair in zip(groups, lower, strict=True)]


def _line(cells: Sequence[str]) -> str:
    return re.sub(r"^# +", "", " ".join(filter(None, cells)))
