"""Join fragments into cells and rows. Programs draw a table cell by cell, so a cell's lines follow each other."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from suchas.sources.formats.pdf.fragments import Fragment, PdfPage

_LEADING = 0.45  # the most space between the lines of one cell or paragraph, as a share of their height
_PROSE_LEADING = 1.3  # after a long line, as in a double-spaced paragraph
_PROSE_CHARS = 60
_MARGIN = 0.07  # of a page's height: nothing but a running head or foot stands this near the edge
_WIDE_MARGIN = 0.15
_BULLET = re.compile("[•◦▪■●○‣·*–\uf020-\uf0ff-]")


@dataclass(slots=True)
class Cell:
    """Lines one under another: a table's cell or a paragraph."""

    lines: list[Fragment]

    @property
    def left(self) -> float:
        return min(line.left for line in self.lines)

    @property
    def right(self) -> float:
        return max(line.right for line in self.lines)


@dataclass(slots=True)
class Row:
    """Cells side by side, from left to right."""

    page: int
    cells: list[Cell]
    is_item: bool = False  # a bullet stood before it

    @property
    def top(self) -> float:
        return min(cell.lines[0].top for cell in self.cells)

    @property
    def bottom(self) -> float:
        return max(cell.lines[-1].bottom for cell in self.cells)

    @property
    def line_height(self) -> float:
        return self.cells[0].lines[0].height


def overlap(first: Fragment | Cell, second: Fragment | Cell) -> float:
    """How much of their widths two things share. It is negative if there is a gap between them."""
    return min(first.right, second.right) - max(first.left, second.left)


def rows_of(pages: Sequence[PdfPage]) -> list[Row]:
    """The rows of all pages, without running heads, feet and page numbers."""
    edges = [_edge_fragments(page) for page in pages]
    seen = Counter(mark for fragments in edges for mark in set(map(_mark, fragments)))
    rows: list[Row] = []
    for page, fragments in zip(pages, edges, strict=True):
        near_edge = (each for each in page.fragments if _is_in_margin(each, page, _WIDE_MARGIN))
        running = {id(each) for each in near_edge if seen[_mark(each)] > 1 and any(map(str.isalpha, each.text))}
        running |= {id(each) for each in fragments if seen[_mark(each)] > 1 or _is_stamp(each, page)}
        cells = _cells([each for each in page.fragments if id(each) not in running])
        rows += _with_late_cells(list(_rows(page.number, cells)))
    return rows


def _mark(fragment: Fragment) -> tuple[str, int]:
    return re.sub(r"\d+", "0", fragment.text), round(fragment.top / 4)


def _is_stamp(fragment: Fragment, page: PdfPage) -> bool:
    """A page number, a date or an address at the very edge, which is known without a second page that repeats it."""
    is_small = fragment.height < 0.9 * median(each.height for each in page.fragments)
    return _is_in_margin(fragment, page, _MARGIN) and (is_small or any(map(str.isdigit, fragment.text)))


def _is_in_margin(fragment: Fragment, page: PdfPage, share: float) -> bool:
    return fragment.bottom < share * page.height or fragment.top > (1 - share) * page.height


def _edge_fragments(page: PdfPage) -> list[Fragment]:
    """Those of the first and the last line, if it is near the edge and is smaller or further apart than the next."""
    found: list[Fragment] = []
    for sign in (1, -1):
        lines: list[list[Fragment]] = []
        for fragment in sorted(page.fragments, key=lambda each: sign * each.top):
            if not lines or abs(fragment.top - lines[-1][0].top) > fragment.height / 2:
                lines.append([])
            lines[-1].append(fragment)
        if len(lines) < 2 or len(lines[0]) > 3 or not _is_in_margin(lines[0][0], page, _WIDE_MARGIN):
            continue
        first, *later = (abs(below[0].top - above[0].top) for above, below in pairwise(lines[:7]))
        outer, inner = lines[0][0], lines[1][0]
        is_apart = first > 1.3 * max(min(later, default=0), outer.height)
        is_unlike = len(lines[0]) != len(lines[1]) or first > 1.3 * max(later, default=0)
        if (is_apart and is_unlike) or outer.height < 0.9 * inner.height:
            found += lines[0]
    return found


def _cells(fragments: Sequence[Fragment]) -> list[Cell]:
    cells: list[Cell] = []
    for fragment in fragments:
        if cells and _continues(cells[-1].lines[-1], fragment):
            cells[-1].lines.append(fragment)
        else:
            cells.append(Cell([fragment]))
    return cells


def _continues(above: Fragment, below: Fragment) -> bool:
    is_alike = abs(above.height - below.height) < 0.12 * above.height
    leading = _PROSE_LEADING if len(above.text) > _PROSE_CHARS and not above.text.endswith(".") else _LEADING
    is_next = -0.5 * above.height < below.top - above.bottom < leading * above.height
    return is_alike and is_next and overlap(above, below) > 0 and not _BULLET.fullmatch(below.text)


def _rows(page: int, cells: Sequence[Cell]) -> Iterator[Row]:
    groups: list[list[Cell]] = []
    top = bottom = 0.0
    for cell in cells:
        first, last = cell.lines[0], cell.lines[-1]
        is_beside = min(bottom, last.bottom) - max(top, first.top) > 0.3 * first.height
        if groups and is_beside and (cell.left > groups[-1][-1].left or cell.right < groups[-1][-1].right):
            groups[-1].append(cell)
            top, bottom = min(top, first.top), max(bottom, last.bottom)
        else:
            groups.append([cell])
            top, bottom = first.top, last.bottom
    for group in groups:
        group.sort(key=lambda cell: cell.left)
        is_item = len(group) == 2 and len(group[0].lines) == 1 and bool(_BULLET.fullmatch(group[0].lines[0].text))
        yield Row(page, group[is_item:], is_item)


def _with_late_cells(rows: list[Row]) -> list[Row]:
    """LibreOffice Calc draws its wrapped cells after all the others. Put each back in the row that it stands beside."""
    back = next((n for n in range(1, len(rows)) if rows[n].top < rows[n - 1].top - 1), len(rows))
    early, late = sorted(rows[:back], key=lambda row: row.top), rows[back:]
    widest = max((row.cells for row in early), key=len, default=[])
    if not late or len(widest) < 2:
        return rows
    tops, bottoms = [row.top for row in early], [row.bottom for row in early]
    right = max(row.cells[-1].right for row in early if len(row.cells) > 1)
    own_rows: list[Row] = []
    others: list[Row] = []
    for row in late:
        is_in_table = all(sum(overlap(cell, other) > 0 for other in widest) <= 1 for cell in row.cells)
        is_in_table &= row.cells[0].left < right
        placed = [_placed(cell, tops, bottoms) for cell in row.cells] if is_in_table else [{}]
        pieces = [(early[place], Cell(lines)) for by_row in placed for place, lines in by_row.items()]
        if all(placed) and not any(overlap(cell, other) > 0 for host, cell in pieces for other in host.cells):
            for host, cell in pieces:
                host.cells = sorted([*host.cells, cell], key=lambda each: each.left)
        else:
            (own_rows if is_in_table else others).append(row)
    return sorted(early + own_rows, key=lambda row: row.top) + others


def _placed(cell: Cell, tops: Sequence[float], bottoms: Sequence[float]) -> dict[int, list[Fragment]]:
    """A cell's lines by the row that each belongs to, since cells one under another were taken for one."""
    first, last = cell.lines[0], cell.lines[-1]
    slack = first.height / 3
    starts_level = any(abs(top - first.top) < slack for top in tops)
    ends_level = any(abs(bottom - last.bottom) < slack for bottom in bottoms)
    if last.bottom < tops[0] or first.top > bottoms[-1]:
        return {}
    by_row: dict[int, list[Fragment]] = {}
    for line in cell.lines:
        if starts_level:
            place = bisect_right(tops, line.top + slack) - 1
        elif ends_level:
            place = bisect_left(bottoms, line.bottom - slack)
        else:
            place = min(range(len(tops)), key=lambda n: abs(tops[n] - line.top))
        by_row.setdefault(min(place, len(tops) - 1), []).append(line)
    return by_row
