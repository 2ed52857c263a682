"""Write a PDF's rows as HTML: tables, headings, lists and paragraphs, with a mark where each page starts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from suchas.sources.formats import html
from suchas.sources.formats.grid import is_header
from suchas.sources.formats.pdf import PAGE_MARK
from suchas.sources.formats.pdf.fragments import LOWERED, RAISED, Fragment
from suchas.sources.formats.pdf.rows import Row
from suchas.sources.formats.pdf.tables import Table, column_widths, find_tables, wraps
from suchas.userfiles.table import SAMPLE

_PROSE_CHARS = 30  # a block whose lines are all shorter is a list
_HEADING_CHARS = 120
_ITEM_WORDS = 12  # a longer line without a bullet is prose
_BULLET = re.compile("[•◦▪■●○‣\uf020-\uf0ff] ?|[*–-] ")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


@dataclass(frozen=True, slots=True)
class _Block:
    tag: str  # "h2", "p" or "li"
    page: int
    text: str


def body_html(rows: Sequence[Row]) -> Iterator[str]:
    heights = Counter(round(line.height, 1) for row in rows for cell in row.cells for line in cell.lines)
    usual_height = max(heights, key=heights.__getitem__, default=0.0)
    prose_width = max((row.cells[0].right - row.cells[0].left for row in rows if len(row.cells) == 1), default=0.0)
    parts: list[Table | _Block] = []
    for part in find_tables(rows):
        parts += [part] if isinstance(part, list) else _blocks(part, usual_height, prose_width)
    page = 0
    for number, markup in _pieces(parts):
        if number and number != page:
            page = number
            yield PAGE_MARK.format(page)
        yield markup.translate(_LIGATURES).replace(RAISED, "<sup>").replace(LOWERED, "</sup>")


def _pieces(parts: Sequence[Table | _Block]) -> Iterator[tuple[int, str]]:
    """Markup with the number of its page, which is 0 where it holds no text."""
    for is_item, group in groupby(parts, lambda part: isinstance(part, _Block) and part.tag == "li"):
        run = list(group)
        is_list = is_item and len(run) > 2
        yield 0, "<ul>\n" * is_list
        for part in run:
            if isinstance(part, list):
                yield from _table(part)
            else:
                yield part.page, html.element("p" if is_item and not is_list else part.tag, part.text)
        yield 0, "</ul>\n" * is_list


def _table(table: Table) -> Iterator[tuple[int, str]]:
    rooms = column_widths(table)
    texts = [
        ["\n".join(_unwrapped(lines, room)) for lines, room in zip(row.cells, rooms, strict=True)] for row in table
    ]
    has_header = is_header(texts[0], texts[1:SAMPLE])
    yield 0, "<table>\n"
    for place, (row, cells) in enumerate(zip(table, texts, strict=True)):
        yield row.page, html.row(cells, "th" if has_header and not place else "td")
    yield 0, "</table>\n"


def _blocks(row: Row, usual_height: float, prose_width: float) -> Iterator[_Block]:
    (cell,) = row.cells
    lines, room = cell.lines, cell.right - cell.left
    whole = " ".join(line.text for line in lines)
    if (
        row.line_height > 1.1 * usual_height
        and len(lines) < 3
        and len(whole) < _HEADING_CHARS
        and whole[-1] not in ".:"
    ):
        yield _Block("h2", row.page, whole)
        return
    if any(line.has_bullet for line in lines):
        starts = [place for place, line in enumerate(lines) if line.has_bullet or not place]
        for start, end in pairwise([*starts, len(lines)]):
            yield _Block(
                "li" if lines[start].has_bullet else "p", row.page, " ".join(line.text for line in lines[start:end])
            )
        return
    # Every line of a paragraph but the last is nearly full. In a list, only the longest few are.
    full = sum(wraps(above, below, room) for above, below in pairwise(lines))
    is_wide = max(len(line.text) for line in lines) > _PROSE_CHARS and room > 0.4 * prose_width
    starts_lower = sum(line.text[0].islower() for line in lines[1:])
    is_prose = row.is_item or (is_wide and (4 * starts_lower >= len(lines) - 1 or full == len(lines) - 1))
    for text in _unwrapped(lines, room) if is_prose else (line.text for line in lines):
        bullet = _BULLET.match(text)
        is_item = row.is_item or bullet or (text.count(" ") < _ITEM_WORDS and not re.search(r"[a-z]{4}[.:]$", text))
        yield _Block("li" if is_item else "p", row.page, text[bullet.end() :] if bullet else text)


def _unwrapped(lines: Sequence[Fragment], room: float) -> list[str]:
    """The lines as they were typed: joined where the width forced the break."""
    joined: list[str] = []
    for place, line in enumerate(lines):
        if not place or _BULLET.match(line.text) or not wraps(lines[place - 1], line, room, 0.95):
            joined.append(line.text)
        elif re.search(r"\S[-‐/]$", joined[-1]):
            is_hyphenation = (
                re.search(r"[a-z]{2}[-‐]$", joined[-1]) and line.text[0].islower() and room > 15 * line.height
            )
            joined[-1] = joined[-1][: -1 if is_hyphenation else None] + line.text
        else:
            joined[-1] += " " + line.text
    return joined
