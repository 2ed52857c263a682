"""A page's data tables as grids: spans expanded, headers apart from the body."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from suchas import limits
from suchas.errors import LimitError
from suchas.markup.page import CELLS, HEADINGS, Page
from suchas.text.ditto import DITTO, ditto_rows
from suchas.text.values import is_no_value

_TOTAL = re.compile(
    r"\W*(?:(?:grand |sub-?)?totals?|totale?s?|sum|summe|gesamt|insgesamt|итого|всего|[合总總総小]?[计計]|المجموع)"
    r"\W*(?:\(.*\)|\d[\d\W]*\w*)?\W*",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"(?:total|all|overall|average|mean|median)\b", re.IGNORECASE)
_QUANTITY = re.compile(r"[^\w\s]?\d[\d\W]*[^\W\d]{0,3}\W?")
_NUMERIC = re.compile(r"[\W\d]*\d[\W\d]*")
_MOST_HEADER_ROWS = 4
_CONTINUED = re.compile(r"\b(?:cont(?:inued|'?d|\.)|suite|fortsetzung|continuaci[oó]n)", re.IGNORECASE)
_LONGEST_BREAK, _SHORT_BREAK = 3000, 600  # characters between two parts of a table
_SAMPLE = 8
_DITTO_CELL = re.compile(rf"[\t\n](?:{DITTO.pattern})(?=[\t\n])")


@dataclass(frozen=True, slots=True)
class Table:
    element: int
    caption: str
    header: list[str]  # one for each column, "" where there is none
    rows: list[list[int]]  # the body; each cell is its element, or -1
    row_elements: list[int] = field(default_factory=list)  # each body row's <tr>
    header_rows: list[list[int]] = field(default_factory=list)
    sections: list[int] = field(default_factory=list)  # for each body row, the full-width cell above it, or -1


def read_tables(page: Page) -> list[Table]:
    """The data tables, in document order. One that only lays out other tables is left out."""
    tables, room, previous = [], limits.TABLE_CELLS, None
    for element in [element for element, tag in enumerate(page.tags) if tag == "table"]:
        if not is_layout(page, element):
            table = read_table(page, element, room)
            room -= len(table.rows) * len(table.header)
            if previous and continues(page, previous, table):
                table = with_header_of(previous, table)
            if table.rows:
                tables.append(table)
            previous = table
    return tables


def may_continue(page: Page, table: Table, element: int) -> bool:
    """A test that needs no reading of the table at `element`: it follows closely on one that has a header."""
    return any(table.header) and 0 <= page.starts[element] - page.ends[table.element] <= _LONGEST_BREAK


def continues(page: Page, table: Table, following: Table) -> bool:
    """Whether a table without a header carries on the one before it, as after a page break or an advert."""
    width, start, end = len(table.header), page.ends[table.element], page.starts[following.element]
    if any(following.header) or not following.rows or len(following.header) != width or width < 2:
        return False
    if not may_continue(page, table, following.element):
        return False
    if not table.rows:  # a header that stays in view while its table scrolls
        return end - start < 3
    ours, theirs = (_column_kinds(page, rows) for rows in (table.rows[-_SAMPLE:], following.rows[:_SAMPLE]))
    if any(a and b and a.isdisjoint(b) for a, b in zip(ours, theirs, strict=True)):
        return False
    # Far off, or under a title of its own, a table of words alone is as likely to list something else.
    between = f"{page.text[start:end]} {following.caption}"
    is_titled = following.caption or not HEADINGS.isdisjoint(page.tags[page.afters[table.element] : following.element])
    return (
        not (is_titled or end - start > _SHORT_BREAK)
        or _CONTINUED.search(between) is not None
        or (width > 2 and {"number"} in ours)
    )


def with_header_of(table: Table, following: Table) -> Table:
    return replace(following, header=table.header, header_rows=table.header_rows)


def _column_kinds(page: Page, rows: list[list[int]]) -> list[set[str]]:
    """For each column, the kinds of text that its cells hold."""
    columns = (
        [text for cell in column if any(map(str.isalnum, text := page.text_of(cell)))]
        for column in zip(*rows, strict=True)
    )
    return [
        {
            "number"
            if _NUMERIC.fullmatch(text) or _QUANTITY.fullmatch(text)
            else "prose"
            if len(text) > 120
            else "words"
            for text in texts
            if not is_no_value(text)
        }
        for texts in columns
    ]


def is_layout(page: Page, table: int) -> bool:
    """Whether nearly all of a table's text stands in tables inside it, and it has few rows of its own."""
    inner, element, tags = 0, table + 1, page.tags
    try:
        while True:
            element = tags.index("table", element, page.afters[table])
            inner += page.ends[element] - page.starts[element]
            element = page.afters[element]
    except ValueError:
        return inner > 0.8 * (page.ends[table] - page.starts[table]) and len(_row_elements(page, table)) < 5


def read_table(page: Page, element: int, room: int = limits.TABLE_CELLS) -> Table:
    row_elements = _row_elements(page, element)
    grid = expand_spans(page, row_elements, room)
    width = len(grid[0]) if grid else 0
    captions = [page.text_of(child) for child in page.children(element)[:2] if page.tags[child] == "caption"]
    filled = [(row, tr) for row, tr in zip(grid, row_elements, strict=True) if _has_text(page, row, tr)]
    if _has_sheet_frame(page, filled):
        filled = [(row[1:], tr) for row, tr in filled[1:] if any(map(page.text_of, row[1:]))]
        width -= 1
    first = 0
    while first < len(filled) - 1 and _is_banner(filled[first][0]):
        first += 1
    header_rows = _header_rows(page, filled[first:])
    if not header_rows and not first and width > 2 and len(filled) > 3 and _is_lone_cell(page, filled[0][0]):
        header_rows, first = _header_rows(page, filled[1:]), 1
    if header_rows:
        captions += [page.text_of(row[0]) for row, _ in filled[:first]]
        filled = filled[first + len(header_rows) :]
    table = Table(element, " ".join(captions), _join_header(page, header_rows, width), [], [], header_rows)
    _fill_body(page, table, filled)
    if _DITTO_CELL.search(page.text, page.starts[element], page.ends[element] + 1):
        _resolve_ditto_marks(page, table.rows)
    return table


def _resolve_ditto_marks(page: Page, rows: list[list[int]]) -> None:
    """A cell with a ditto mark gives way to the cell above it, as if that one spanned both rows."""
    for at, column in enumerate(zip(*rows, strict=True)):
        cells = [cell for cell, _ in groupby(column)]
        marks = {cells[row] for row in ditto_rows(list(map(page.text_of, cells)))}
        for above, row in pairwise(rows):
            if row[at] in marks:
                row[at] = above[at]


def _row_elements(page: Page, table: int) -> list[int]:
    groups = (page.children(child) if page.tags[child] != "tr" else [child] for child in page.children(table))
    return [row for group in groups for row in group if page.tags[row] == "tr"]


def expand_spans(page: Page, row_elements: list[int], room: int = limits.TABLE_CELLS) -> list[list[int]]:
    """A rectangular grid in which a cell stands in every slot that it covers, as browsers place it."""
    grid: list[list[int]] = []
    hanging: dict[int, tuple[int, int]] = {}  # column -> the cell from above, and the row before which it ends
    tags, spans, group, width = page.tags, page.spans, -1, 0
    for number, tr in enumerate(row_elements):
        if hanging:
            same_group = page.parents[tr] == group
            hanging = {column: held for column, held in hanging.items() if same_group and held[1] > number}
        group = page.parents[tr]
        row = [cell for cell in page.children(tr) if tags[cell] in CELLS]
        if hanging or (spans and not spans.keys().isdisjoint(row)):
            row = _place(row, spans, hanging, number, room // len(row_elements))
        width = max(width, len(row))
        if width * len(row_elements) > room:
            raise _too_many_cells()
        grid.append(row)
    # A colspan that overshoots adds columns in which no cell begins.
    used = 1 + max((row.index(row[-1]) for row in grid if row), default=-1)
    return [row if len(row) == used else row[:used] + [-1] * (used - len(row)) for row in grid]


def _too_many_cells() -> LimitError:
    return LimitError(f"The page's tables have more than {limits.TABLE_CELLS:,} cells. Split it into smaller pages.")


def _place(
    cells: list[int], spans: dict[int, tuple[int, int]], hanging: dict[int, tuple[int, int]], number: int, widest: int
) -> list[int]:
    row: list[int] = []
    for cell in cells:
        while len(row) in hanging:
            row.append(hanging[len(row)][0])
        rows, columns = spans.get(cell, (1, 1))
        for _ in range(columns):
            if len(row) in hanging:
                break
            if rows != 1:
                hanging[len(row)] = (cell, number + (rows or limits.TABLE_CELLS))
            row.append(cell)
        if len(row) > widest:
            raise _too_many_cells()
    row += [hanging.get(column, (-1, 0))[0] for column in range(len(row), max(hanging, default=-1) + 1)]
    return row


def _has_text(page: Page, row: list[int], tr: int) -> bool:
    return page.ends[tr] > page.starts[tr] and bool(row)


def _is_banner(row: list[int]) -> bool:
    """One cell across a row of several columns."""
    return len(row) > 1 and row[0] == row[1] and all(cell in (row[0], -1) for cell in row)


def _is_lone_cell(page: Page, row: list[int]) -> bool:
    """Text in the first cell and in no other, as a title has where nobody merged the cells."""
    return len(row) > 1 and all(cell in (row[0], -1) or page.starts[cell] == page.ends[cell] for cell in row)


def _has_sheet_frame(page: Page, rows: list[tuple[list[int], int]]) -> bool:
    """A published spreadsheet has its column letters along the top and its row numbers down the side."""
    if len(rows) < 2 or len(rows[0][0]) < 3:
        return False
    return list(map(page.text_of, rows[0][0][:3])) == ["", "A", "B"] and page.text_of(rows[1][0][0]).isdigit()


def _all_marked(page: Page, row: list[int], tr: int) -> bool:
    tags = page.tags
    if tags[page.parents[tr]] == "thead":
        return True
    return all(cell < 0 or tags[cell] == "th" or page.starts[cell] == page.ends[cell] for cell in row)


def _is_bold(page: Page, cell: int) -> bool:
    inner = range(cell + 1, min(page.afters[cell], cell + 5))
    whole = page.ends[cell] - page.starts[cell] - 1
    return page.tags[cell] == "th" or any(
        page.tags[element] in ("b", "strong") and page.ends[element] - page.starts[element] >= whole
        for element in inner
    )


def _header_rows(page: Page, rows: list[tuple[list[int], int]]) -> list[list[int]]:
    marked: list[list[int]] = []
    for row, tr in rows[: _MOST_HEADER_ROWS + 1]:
        if not _all_marked(page, row, tr) or _is_banner(row):
            break
        marked.append(row)
    if len(marked) == len(rows) or len(marked) > _MOST_HEADER_ROWS:  # every cell is a <th>
        return marked[:1] if rows and (len(rows) > 1 or len(rows[0][0]) > 1) else []
    if not marked and len(rows) > 2 and _looks_like_header(page, [row for row, _ in rows[:6]]):
        top, below = rows[0][0], rows[1][0]
        has_two_rows = len(set(top)) < len(top) and any(a == b >= 0 for a, b in zip(top, below, strict=True))
        return [top, below] if has_two_rows else [top]
    return marked


def _looks_like_header(page: Page, rows: list[list[int]]) -> bool:
    """An unmarked first row is a header if it alone is bold or has its style, or holds words above numbers."""
    first, *rest = ([cell for cell in row if cell >= 0 and page.ends[cell] > page.starts[cell]] for row in rows)
    if len(rows[0]) < 2 or len(set(first)) < 2:
        return False
    if all(_is_bold(page, cell) for cell in first):
        return not all(_is_bold(page, cell) for row in rest[-2:] for cell in row)
    if any(_NUMERIC.fullmatch(page.text_of(cell)) for cell in first):
        return False
    if len(rest) > 2 and _has_own_style(page, first, rest):
        return True
    return any(
        any(map(str.isalpha, top := page.text_of(column[0])))
        and not any(map(str.isdigit, top))
        and not is_no_value(top)
        and all(_NUMERIC.fullmatch(text) or _QUANTITY.fullmatch(text) for text in map(page.text_of, column[1:]))
        for column in zip(*rows, strict=True)
    )


def _has_own_style(page: Page, first: list[int], rest: list[list[int]]) -> bool:
    """Whether short words share one class that no cell below has, while the rows below are styled alike."""
    styles = {page.classes[cell] for cell in first}
    below = {tuple(page.classes[cell] for cell in row) for row in rest}
    if len(styles) > 1 or "" in styles or len(below) > 1 or not styles.isdisjoint(*below):
        return False
    return all(len(text) < 30 and not any(map(str.isdigit, text)) for text in map(page.text_of, first))


def _join_header(page: Page, header_rows: list[list[int]], width: int) -> list[str]:
    # A cell above nearly every column is the table's title.
    header_rows = [
        row for row in header_rows[:-1] if width < 5 or row.count(row[width // 2]) < width - 1
    ] + header_rows[-1:]
    columns = ((page.text_of(row[column]) for row in header_rows) for column in range(width))
    return [" ".join(text for text in dict.fromkeys(texts) if text) for texts in columns]


def _fill_body(page: Page, table: Table, rows: list[tuple[list[int], int]]) -> None:
    text, starts, ends = page.text, page.starts, page.ends
    headers = {_wording(page, row) for row in table.header_rows}
    openings = {texts[0].lower() for texts in headers}
    mostly_marked = sum(_all_marked(page, row, tr) for row, tr in rows[:9]) > min(len(rows), 9) / 2
    has_subheadings = len(rows) > 2 and _is_subheading(page, rows[0][0]) and not _is_bold(page, rows[1][0][0])
    section = -1
    for row, tr in rows:
        if _is_banner(row) or (has_subheadings and _is_subheading(page, row)):
            section = row[0]
            continue
        if page.text_of(row[0]).lower() in openings and _wording(page, row) in headers:
            continue
        if not mostly_marked and len(row) > 1 and page.tags[row[-1]] == "th" and _all_marked(page, row, tr):
            continue
        if _TOTAL.match(text, starts[tr], min(ends[tr], starts[tr] + 20)) and _is_total(page, row, tr, rows[-1][1]):
            continue
        if _SUMMARY.match(text, starts[tr]) and _is_set_apart(page, row, tr, rows):
            continue
        table.rows.append(row)
        table.row_elements.append(tr)
        table.sections.append(section)


def _wording(page: Page, row: list[int]) -> tuple[str, ...]:
    """A row's texts, for comparing with the header's. Case is ignored unless the row has only one cell."""
    return tuple(page.text_of(cell).lower() if len(row) > 1 else page.text_of(cell) for cell in row)


def _is_subheading(page: Page, row: list[int]) -> bool:
    return _is_lone_cell(page, row) and _is_bold(page, row[0])


def _is_set_apart(page: Page, row: list[int], tr: int, rows: list[tuple[list[int], int]]) -> bool:
    """Whether a row is marked as a footer, or is one of the last and, unlike the first, is bold throughout."""
    if page.tags[page.parents[tr]] == "tfoot" or "sortbottom" in page.classes[tr] or "total" in page.classes[tr]:
        return True
    is_bold = all(_is_bold(page, cell) for cell in row if page.text_of(cell))
    return is_bold and tr >= rows[-3:][0][1] and not _is_bold(page, rows[0][0][-1])


def _is_total(page: Page, row: list[int], tr: int, last: int) -> bool:
    """A total stands out or has only figures beside it. A firm named Total has words beside it."""
    cells = [cell for cell in dict.fromkeys(row) if page.text_of(cell)]
    if not cells or not _TOTAL.fullmatch(page.text_of(cells[0])):
        return False
    figures = all(any(map(str.isdigit, text)) or len(text) < 2 for text in map(page.text_of, cells[1:]))
    stands_out = cells[0] in page.spans or page.tags[page.parents[tr]] == "tfoot"
    return figures or stands_out or (tr == last and (len(cells) < len(row) or _is_bold(page, cells[0])))
