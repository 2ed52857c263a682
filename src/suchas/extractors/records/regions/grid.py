"""Read the records of a data table: one for each row, or one for each column."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Column, Item, Mention, Region, Stretch, region_of
from suchas.extractors.records.text_shape import shape_distance, text_shapes
from suchas.markup.page import CELLS, Page
from suchas.markup.tables import Table, continues, may_continue, read_table, with_header_of
from suchas.text.folding import fold

_TABLE = frozenset({"table"})
_MOST_NAME_LINES = 3
_SAMPLE = 40
_WIDEST_FOLD = 4  # values of a record, in a table without a header that has records side by side


class _Block(NamedTuple):
    """Rows of cells with their headers, and the column that holds the names."""

    header: list[str]
    rows: list[list[int]]
    names: int
    sections: list[int]
    by_rows: bool = True


def segment_table(outline: Outline, mentions: list[Mention]) -> Region | None:
    """None unless the seeds head rows, or columns, of tables that hold their values."""
    page = outline.page
    cells = [outline.enclosing(outline.owners[mention.line], CELLS) for mention in mentions]
    if min(cells) < 0 or len(set(cells)) < 2:
        return None
    own_lines = [outline.lines_in(page.starts[cell], page.ends[cell]) for cell in cells]
    places = {mention.line - lines.start for mention, lines in zip(mentions, own_lines, strict=True)}
    if len(places) > 1 or max(map(len, own_lines)) > _MOST_NAME_LINES:
        return None
    elements = sorted({outline.enclosing(cell, _TABLE) for cell in cells})
    tables = [_with_header(outline, _whole_table(page, element)) for element in elements]
    if blocks := _by_rows(outline, tables, cells, mentions) or _by_columns(outline, tables[0], cells, mentions):
        if not any(mention.value_lines for mention in mentions) and _lists_names_in_cells(outline, blocks):
            return None
        runs_on = any(mention.end > outline.line_ends[mention.line] for mention in mentions)
        return _region(outline, blocks, mentions, places.pop(), runs_on)
    return None


def _lists_names_in_cells(outline: Outline, blocks: list[_Block]) -> bool:
    """Whether the cells of the names' column hold many lines that look like their first, so that each is a name."""
    cells = [row[block.names] for block in blocks for row in block.rows[:_SAMPLE] if row[block.names] >= 0]
    lines = [outline.lines_in(*_stretch(outline.page, cell)) for cell in cells]
    if max(map(len, lines)) <= _MOST_NAME_LINES or sum(map(len, lines)) < 2 * len(lines):
        return False
    firsts, rest = (
        [outline.line_text(line) for own in lines for line in own[part]] for part in (slice(1), slice(1, 20))
    )
    return shape_distance(text_shapes(firsts), text_shapes(rest)) < 0.3


def _whole_table(page: Page, element: int) -> Table:
    """A table, with the one that follows it if the two are a frozen first column and the part that scrolls."""
    table, after = read_table(page, element), page.afters[element]
    if len(table.header) > 2 or "table" not in page.tags[after : after + 8]:
        return table
    following = page.tags.index("table", after)
    rest = read_table(page, following) if page.starts[following] - page.ends[element] < 3 else table
    if len(rest.header) < 3 or len(rest.rows) != len(table.rows) or not any(rest.header):
        return table
    rows = [left + right for left, right in zip(table.rows, rest.rows, strict=True)]
    return replace(table, header=table.header + rest.header, rows=rows)


def _with_header(outline: Outline, table: Table) -> Table:
    """A table, with the header of the one that it carries on if it has none itself."""
    if any(table.header) or table.element == outline.page.tags.index("table"):
        return table
    carried = next((own for own in outline.tables if own.element == table.element), table)
    return carried if len(carried.header) == len(table.header) else table


def _by_rows(outline: Outline, tables: list[Table], cells: list[int], mentions: list[Mention]) -> list[_Block]:
    page, wanted = outline.page, set(cells)
    found = {
        cell: (table, row) for table in tables for row in reversed(table.rows) for cell in wanted.intersection(row)
    }
    if len(found) < len(wanted):
        return []
    columns = {table.element: row.index(cell) for cell, (table, row) in found.items()}
    titles = {table.header[row.index(cell)] or row.index(cell) for cell, (table, row) in found.items()}
    if len(titles) > 1 and (len(tables) == 1 or len(set(columns.values())) > 1):
        return []
    if not all(any(table.header) for table in tables):
        rows = [found[cell][1] for cell in cells]
        if len(tables) > 1 or not _is_plain_table(outline, tables[0], columns[tables[0].element], rows, mentions):
            return []
    blocks = [block for table in tables for block in _side_by_side(page, table, columns[table.element])]
    for table, origin in _continuations(outline, tables):
        blocks += _side_by_side(page, table, columns[origin.element])
    return sorted(blocks, key=lambda block: page.starts[max(block.rows[0])])


def _is_plain_table(outline: Outline, table: Table, names: int, rows: list[list[int]], mentions: list[Mention]) -> bool:
    """Without a header, a table is read by rows only if it is full and its columns are not all names."""
    page = outline.page
    sample = table.rows[:_SAMPLE]
    if any(
        _is_table_of(outline, table, offset)
        for offset in (page.starts[table.element] - 2, page.ends[table.element] + 1)
    ):
        return False
    if len(table.header) < 2 or sum(len(set(row)) == len(set(rows[0])) for row in sample) < 0.8 * len(sample):
        return False
    for row, mention in zip(rows, mentions, strict=True):
        inside = {line for cell in row if cell >= 0 for line in outline.lines_in(page.starts[cell], page.ends[cell])}
        if len(inside) > 2 * len(row) or not inside.issuperset(mention.value_lines):
            return False
    texts = [[text for row in sample if (text := page.text_of(row[at]))] for at in range(len(table.header))]
    others = [own for at, own in enumerate(texts) if at != names and own]
    if any(line != mention.line for mention in mentions for line in mention.value_lines):
        # Another column like the names' may be a second run of records, unless each record is too wide for that.
        is_wide = max(len(set(mention.value_lines)) for mention in mentions) > _WIDEST_FOLD
        return (
            len(others) < 3
            or is_wide
            or all(shape_distance(text_shapes(texts[names]), text_shapes(own)) > 0.05 for own in others)
        )
    figures = [all(text[0].isdigit() for text in own) for own in texts if own]
    if any(figures) and not all(figures):  # where the table is folded, they repeat across it
        return not any(figures[n:] == figures[:-n] for n in range(1, len(figures)) if len(figures) % n == 0)
    return bool(others) and all(shape_distance(text_shapes(texts[names]), text_shapes(own)) > 0.25 for own in others)


def _is_table_of(outline: Outline, table: Table, offset: int) -> bool:
    """Whether the text at an offset is in another table beside this one, which may carry the list on."""
    other = outline.enclosing(outline.element_at(offset, offset + 1), _TABLE)
    return other >= 0 and other != table.element and outline.paths[other] == outline.paths[table.element]


def _side_by_side(page: Page, table: Table, names: int) -> Iterator[_Block]:
    """A long table is often folded, so that its header repeats across the page."""
    header = table.header
    width = next(
        (at for at in range(1, len(header)) if header[at] == header[0] != "" and header[at:] == header[:-at]),
        len(header),
    )
    if len(header) % width or any(row[0] == row[width] for row in table.header_rows[-1:] if width < len(header)):
        width = len(header)
    for first in range(0, len(header), width):
        rows = table.rows if width == len(header) else [row[first : first + width] for row in table.rows]
        yield _Block(header[:width], rows, names % width, _sections(page, table))


def _continuations(outline: Outline, tables: list[Table]) -> Iterator[tuple[Table, Table]]:
    """The other tables that carry one of these on, by the same header or by following without one; and which."""
    page, first = outline.page, tables[0]
    if not any(first.header):
        return
    own = {table.element: table for table in tables}
    opening = page.text_of(first.header_rows[0][0]) if first.header_rows else ""
    wanted, previous, origin = list(map(fold, first.header)), None, first
    for element in outline.tagged("table"):
        start = page.starts[element]
        if element in own:
            previous = origin = own[element]
        elif previous and start < page.ends[previous.element]:  # inside a cell
            continue
        elif (previous and may_continue(page, previous, element)) or opening in page.text[start : start + 400]:
            table = _whole_table(page, element)
            if (is_like_first := list(map(fold, table.header)) == wanted) or (
                previous and continues(page, previous, table)
            ):
                origin = first if is_like_first else origin
                previous = with_header_of(origin, table)
                yield from [(previous, origin)] if table.rows else []


def _by_columns(outline: Outline, table: Table, cells: list[int], mentions: list[Mention]) -> list[_Block]:
    page, rows = outline.page, table.header_rows + table.rows
    names = next((at for at, row in enumerate(rows) if set(cells).issubset(row[1:])), None)
    if names is None or len(rows) < 2:
        return []
    labelled = names < len(table.header_rows) or all(page.tags[row[0]] == "th" for row in rows)
    labelled = labelled or (names == 0 and any(_is_labelled_figures(page, row) for row in rows[1:9]))
    for cell, mention in zip(cells, mentions, strict=True):
        column = {row[rows[names].index(cell)] for row in rows}
        owners = {outline.enclosing(outline.owners[line], CELLS) for line in mention.value_lines}
        labelled = labelled or bool(owners & column - {cell})
    labels = [page.text_of(row[0]).rstrip(":") for row in rows]
    has_labels = (
        names < len(table.header_rows)
        or shape_distance(text_shapes(labels), text_shapes([page.text_of(row[1]) for row in rows])) > 0.2
    )
    if not labelled or not (has_labels or not labels[names] or page.tags[rows[-1][0]] == "th" or names == 0):
        return []
    columns = [list(column) for column in zip(*rows, strict=True)][1:]
    return [_Block(labels, columns, names, [-1] * len(columns), by_rows=False)]


def _is_labelled_figures(page: Page, row: list[int]) -> bool:
    label, *rest = (any(map(str.isdigit, page.text_of(cell))) for cell in row)
    return not label and len(rest) > 2 and all(rest)


def _sections(page: Page, table: Table) -> list[int]:
    """The banner above each row, or else the table's caption."""
    caption = table.element + 1 if page.tags[table.element + 1] == "caption" else -1
    return table.sections if caption < 0 else [max(section, caption) for section in table.sections]


def _stretch(page: Page, cell: int) -> Stretch:
    return page.starts[cell], page.ends[cell]


def _rows_under_a_name(page: Page, block: _Block) -> set[int]:
    """The rows that leave the name blank and give more words for the record above. One alone may be a total."""

    def has_words(cell: int) -> bool:
        return any(map(str.isalpha, page.text_of(cell)))

    blank = (
        at
        for at, row in enumerate(block.rows)
        if (cell := row[block.names]) < 0 or page.starts[cell] == page.ends[cell]
    )
    rows = {
        at
        for at in blank
        if not any(map(page.text_of, block.rows[at][: block.names]))
        and any(map(has_words, block.rows[at][block.names :]))
    }
    return rows if block.by_rows and len(rows) > 1 else set()


def _region(
    outline: Outline, blocks: list[_Block], mentions: list[Mention], place: int, runs_on: bool
) -> Region | None:
    """`place` is the line of its cell on which a name begins; it may run on to the end of the cell."""
    page = outline.page
    starts, ends = page.starts, page.ends
    items: list[Item] = []
    columns: dict[tuple[str, int], dict[int, tuple[Stretch, ...]]] = {}
    for block in blocks:
        repeats: dict[str, Iterator[int]] = defaultdict(count)
        keys = [(title, next(repeats[title])) for title in block.header]
        others = [(at, columns.setdefault(key, {})) for at, key in enumerate(keys) if at != block.names]
        previous, carried = -1, _rows_under_a_name(page, block)
        for number, (row, section) in enumerate(zip(block.rows, block.sections, strict=True)):
            cell = previous if number in carried and previous >= 0 else row[block.names]
            if cell != previous:
                lines = outline.lines_in(*_stretch(page, cell)) if cell >= 0 else range(0)
                if not lines or (len(row) > 2 and row.count(cell) > max(len(row) / 2, 2)):
                    continue
                line = lines[min(place, len(lines) - 1)]
                extent = _stretch(page, page.parents[cell] if block.by_rows else cell)
                above = _stretch(page, section) if section >= 0 else None
                items.append(
                    Item(*extent, outline.line_starts[line], outline.line_ends[lines[-1] if runs_on else line], above)
                )
            previous, index = cell, len(items) - 1
            for at, found in others:
                other = row[at]
                if other >= 0 and other != cell and ends[other] > starts[other]:
                    stretch, before = (starts[other], ends[other]), found.get(index, ())
                    if stretch not in before:
                        found[index] = (*before, stretch)
    indices = range(len(items))
    filled = [Column(title, [found.get(at, ()) for at in indices]) for (title, _), found in columns.items() if found]
    return region_of(items, mentions, filled, blocks[0].header[blocks[0].names])
