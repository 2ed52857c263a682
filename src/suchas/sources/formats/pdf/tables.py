"""Find which rows form tables, and put each cell under its column."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from suchas.sources.formats.pdf.fragments import Fragment
from suchas.sources.formats.pdf.rows import Cell, Row, overlap
from suchas.userfiles import headers

_PROSE_LINES = 12  # a cell of more lines beside another such is a column of the page, not of a table


@dataclass(slots=True)
class GridRow:
    """A row whose cells have been put under the columns of their table."""

    page: int
    cells: list[list[Fragment]]  # each column's lines

    @property
    def texts(self) -> list[list[str]]:
        return [[line.text for line in lines] for lines in self.cells]


Table = list[GridRow]


def find_tables(rows: Sequence[Row]) -> Iterator[Table | Row]:
    """The tables and, as rows of one cell, the text around them, in order."""
    wrapped = (pair for row in rows if len(row.cells) > 1 for cell in row.cells for pair in pairwise(cell.lines))
    leading = min((_leading(*pair) for pair in wrapped), default=0.0)
    rows = [part for n, row in enumerate(rows) for part in _apart(row, rows[max(0, n - 3) : n + 4], leading)]
    start = 0
    while start < len(rows):
        end = _end_of_table(rows, start) if len(rows[start].cells) > 1 else start + 1
        if sum(len(row.cells) > 1 for row in rows[start:end]) > 1:
            yield from _tables(rows[start:end])
        else:
            yield from map(_as_text, rows[start:end])
        start = end


def _leading(above: Fragment, below: Fragment) -> float:
    return (below.top - above.bottom) / above.height


def _apart(row: Row, nearby: Sequence[Row], leading: float) -> Iterator[Row]:
    """Undo two mistakes of `rows_of`: a page's columns as cells, and lines above a row as part of its first cell."""
    if len(row.cells) > 1 and sum(len(cell.lines) > _PROSE_LINES for cell in row.cells) > 1:
        yield from (Row(row.page, [cell]) for cell in row.cells)
        return
    first, *others = row.cells
    if others:
        top = min(cell.lines[0].top for cell in others)
        room = min(cell.left for each in nearby for cell in each.cells[1:] if cell.left >= first.left) - first.left
        lines = first.lines
        ends = [
            place
            for place, (above, below) in enumerate(pairwise(lines), 1)
            if above.bottom < top + 1
            and (_leading(above, below) > leading + 0.12 or not wraps(above, below, room, 0.6))
        ]
        overhang = max(cell.lines[-1].bottom for cell in others) < lines[-1].top + 1  # then the cell is centred
        if ends and not overhang:
            is_narrow = all(line.right < others[0].left for line in lines)  # rows that hold nothing but a name
            for start, end in pairwise([0, *(ends if is_narrow else ends[-1:])]):
                yield Row(row.page, [Cell(lines[start:end])])
            row = Row(row.page, [Cell(lines[ends[-1] :]), *others])
    yield row


def wraps(above: Fragment, below: Fragment, room: float, fill: float = 1.0) -> bool:
    """Whether `below` starts a new line only because its first word had no room after `above`."""
    word = (below.right - below.left) * (len(below.text.split(" ", 1)[0]) + 1) / len(below.text)
    return above.right - above.left <= room + 1 and above.right - above.left + word > fill * room


def _as_text(row: Row) -> Row:
    if len(row.cells) == 1:
        return row
    first, last = row.cells[0].lines[0], row.cells[-1].lines[-1]
    text = " ".join(line.text for cell in row.cells for line in cell.lines)
    return Row(row.page, [Cell([Fragment(text, first.left, first.top, last.right, first.bottom)])])


def _end_of_table(rows: Sequence[Row], start: int) -> int:
    """Where the table at `start` ends: at a wide gap, a heading or prose, but not at a mere page break."""
    widest, gaps = rows[start], [0.0]
    for end in range(start + 1, len(rows)):
        above, row = rows[end - 1], rows[end]
        gap, usual = row.top - above.bottom if row.page == above.page else 0.0, max(gaps[-8:])
        if len(row.cells) == 1:
            is_alike = abs(row.line_height - above.line_height) < 0.06 * above.line_height
            under = sum(overlap(row.cells[0], cell) > 0 for cell in widest.cells)
            if not is_alike or under > 1 or gap > usual + 0.3 * row.line_height or _opens_table(rows, end, widest):
                return end
        elif gap < -2 * row.line_height:
            return end
        elif gap > usual + 1.5 * row.line_height:
            is_headed = headers.names_things(row.cells[0].lines[0].text)
            if is_headed or (end > start + 1 and not _lines_up(row.cells, widest.cells)):
                return end
        gaps.append(gap)
        if len(row.cells) >= len(widest.cells):
            widest = row
    return len(rows)


def _opens_table(rows: Sequence[Row], place: int, widest: Row) -> bool:
    """Whether a lone cell at the top of a page is the title of a table with other columns."""
    if rows[place].page == rows[place - 1].page:
        return False
    following = rows[place + 1].cells if place + 1 < len(rows) else []
    return len(following) > 1 and not _lines_up(following, widest.cells)


def _lines_up(cells: Sequence[Cell], others: Sequence[Cell]) -> bool:
    return all(sum(overlap(cell, other) > 0 for other in others) == 1 for cell in cells)


def _tables(rows: Sequence[Row]) -> Iterator[Table]:
    """The tables in a run of rows. Pages with as many columns are joined, wherever they place them."""
    pages = [list(group) for _, group in groupby(rows, lambda row: row.page)]
    grids = [_grid(page) for page in pages]
    sizes = {len(grid[0].cells) for grid in grids}
    if len(sizes) > 1 and len((together := _grid(rows))[0].cells) == max(sizes) and _keeps_cells(together, rows):
        grids = [together]
    for _, alike in groupby(grids, lambda grid: len(grid[0].cells)):
        yield _without_repeats([row for grid in alike for row in grid])


def _keeps_cells(grid: Sequence[GridRow], rows: Sequence[Row]) -> bool:
    return sum(bool(lines) for row in grid for lines in row.cells) >= 0.95 * sum(len(row.cells) for row in rows)


def _grid(rows: Sequence[Row]) -> list[GridRow]:
    columns = _columns(rows)
    grid = []
    for row in rows:
        cells: list[list[Fragment]] = [[] for _ in columns]
        for cell in row.cells:
            span = Fragment("", cell.left, 0, cell.right, 0)
            shares = [overlap(span, column) for column in columns]
            cells[next((n for n, share in enumerate(shares) if share > 0), shares.index(max(shares)))] += cell.lines
        grid.append(GridRow(row.page, cells))
    _join_stray_headings(grid, columns)
    return _with_wrapped_lines(grid, rows)


def _columns(rows: Sequence[Row]) -> list[Fragment]:
    """The stretches of the width that cells cover. The fullest rows go first, and a spanning cell adds nothing."""
    columns: list[Fragment] = []
    for row in sorted(rows, key=lambda row: -len(row.cells)):
        for cell in row.cells:
            span = Fragment("", cell.left, 0, cell.right, 0)
            under = [column for column in columns if overlap(span, column) > 0]
            if not under:
                columns.append(span)
            elif len(under) == 1:
                under[0].left, under[0].right = min(under[0].left, span.left), max(under[0].right, span.right)
    columns.sort(key=lambda column: column.left)
    for place in reversed(range(1, len(columns))):
        if _are_one(columns[place - 1], columns[place], rows):
            columns[place - 1].right = max(columns[place - 1].right, columns.pop(place).right)
    return columns


def _are_one(first: Fragment, second: Fragment, rows: Sequence[Row]) -> bool:
    """Whether some cell covers both stretches, and no row has a cell for each."""
    covers = [[(overlap(cell, first) > 0, overlap(cell, second) > 0) for cell in row.cells] for row in rows]
    return any((True, True) in row for row in covers) and all(sum(map(any, row)) < 2 for row in covers)


def _join_stray_headings(grid: list[GridRow], columns: list[Fragment]) -> None:
    """Join a column that has only a heading to the headless one beside it, as when they are aligned differently."""
    header = grid[0].texts
    body = [row for row in grid if row.texts != header]
    for place in reversed(range(len(columns))):
        if not body or not grid[0].cells[place] or any(row.cells[place] for row in body):
            continue
        headless = [n for n in (place - 1, place + 1) if 0 <= n < len(columns) and not grid[0].cells[n]]
        if headless:
            target = max(headless, key=lambda n: overlap(columns[n], columns[place]))
            for row in grid:
                row.cells[target] += row.cells[place]
                del row.cells[place]
            del columns[place]


def _with_wrapped_lines(grid: list[GridRow], rows: Sequence[Row]) -> list[GridRow]:
    """Join each part-filled line to the row above if it is nearer than rows are: it is the rest of wrapped cells."""
    gaps = [below.top - above.bottom for above, below in pairwise(rows)]
    between_rows = sorted(gap for gap, row in zip(gaps, grid[1:], strict=True) if all(row.cells[:2]))
    usual = between_rows[len(between_rows) // 4] if between_rows else 0.0
    kept = grid[:1]
    for gap, (above, below), row in zip(gaps, pairwise(rows), grid[1:], strict=True):
        is_close = above.page == below.page and gap < usual - 0.15 * below.line_height
        if is_close and not all(row.cells) and all(map(_may_go_on, kept[-1].cells, row.cells)):
            _append(kept[-1], row)
        else:
            kept.append(row)
    return kept


def _may_go_on(above: Sequence[Fragment], below: Sequence[Fragment]) -> bool:
    return not below or bool(above and not headers.is_number_or_date(above[-1].text))


def _without_repeats(grid: list[GridRow]) -> list[GridRow]:
    """Drop the header where a page repeats it, and mend a row that a page break cut in two."""
    header = grid[0].texts
    rows = [grid[0], *(row for row in grid[1:] if row.texts != header)]
    inner = [below for above, below in pairwise(rows) if above.page == below.page]
    required = [place for place in range(len(header)) if inner and all(row.cells[place] for row in inner)]
    room = column_widths(rows)[0]
    kept = rows[:1]
    for row in rows[1:]:
        is_partial = row.page != kept[-1].page and not all(row.cells[place] for place in required)
        if (
            is_partial
            and all(map(_may_go_on, kept[-1].cells, row.cells))
            and (sum(map(bool, row.cells)) > 1 or _is_rest_of(kept[-1].cells[0], row.cells[0], room))
        ):
            _append(kept[-1], row)
        else:
            kept.append(row)
    return kept


def _is_rest_of(name: Sequence[Fragment], rest: Sequence[Fragment], room: float) -> bool:
    return not rest or (" " in name[-1].text and wraps(name[-1], rest[0], room, 0.95))


def column_widths(rows: Sequence[GridRow]) -> list[float]:
    """The width of each column's longest line."""
    columns = zip(*(row.cells for row in rows), strict=True)
    return [max((line.right - line.left for lines in column for line in lines), default=0.0) for column in columns]


def _append(row: GridRow, rest: GridRow) -> None:
    for lines, more in zip(row.cells, rest.cells, strict=True):
        lines += more
