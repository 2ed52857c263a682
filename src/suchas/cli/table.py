"""Lay a result out for a terminal. A general table library takes many seconds over 30,000 rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from suchas.export.controls import one_line
from suchas.export.rows import cell_text, has_wiki, score_text, sheet_rows, status_text, wide_header
from suchas.model import ACCEPTED

if TYPE_CHECKING:
    from suchas.result import Result

GAP = "  "
NARROWEST = 14  # a column is left out rather than cut to less than this
WIDEST = 60


def draw(result: Result, width: int | None) -> tuple[str, Sequence[str]]:
    """The table, styled, and the columns that `width` left no room for. With no width, nothing is cut."""
    ranks = ["#", *map(str, range(1, len(result) + 1))]
    names = ["name", *[one_line(entity.name) for entity in result]]
    attributes = [[one_line(column), *[one_line(cell_text(e, column)) for e in result]] for column in result.columns]
    ending = [["wiki", *map(status_text, result)]] if has_wiki(result) else []
    ending.append(["score", *map(score_text, result)])

    flexible = [names, *attributes]
    if result.sheet:
        by_column = zip(wide_header(result), *sheet_rows(result, result.sheet), strict=True)
        flexible, ending = [list(map(one_line, column)) for column in by_column], []
    if width is None:
        widths = [min(_widest(column), WIDEST) for column in flexible]
    else:
        room = width - sum(_widest(column) + len(GAP) for column in (ranks, *ending))
        widths = _share([_widest(column) for column in flexible], room)
    columns = [
        [rank.rjust(len(ranks[-1])) for rank in ranks],
        *[_fit(column, size, cut=width is not None) for column, size in zip(flexible, widths, strict=False)],
        *[_fit(column, _widest(column), cut=False) for column in ending],
    ]
    lines = [GAP.join(row).rstrip() for row in zip(*columns, strict=True)]
    return _decorate(lines, result), tuple(column[0] for column in flexible[len(widths) :])


def _length(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _widest(column: Sequence[str]) -> int:
    return max(map(_length, column))


def _share(wanted: Sequence[int], room: int) -> list[int]:
    """Widths for as many of the first columns as fit. The name has first call; spare room goes round the rest."""
    widths = [max(1, min(wanted[0], max(room * 2 // 5, NARROWEST), room))]
    for want in wanted[1:]:
        least = min(want, NARROWEST)
        if sum(widths) + least + len(GAP) * len(widths) > room:
            break
        widths.append(least)
    spare = room - sum(widths) - len(GAP) * (len(widths) - 1)
    while spare > 0 and (short := [place for place, size in enumerate(widths) if size < wanted[place]]):
        for place in short[:spare]:
            widths[place] += 1
        spare -= len(short)
    return widths


def _fit(column: Sequence[str], width: int, cut: bool) -> list[str]:
    cells = []
    for text in column:
        length = _length(text)
        if length > width and cut:
            from rich.cells import set_cell_size

            cells.append(set_cell_size(text, width - 1) + "…")
        else:
            cells.append(text + " " * (width - length))
    return cells


def _decorate(lines: list[str], result: Result) -> str:
    header, *rows = lines
    width = _length(header)
    styled = [click.style(header, bold=True), click.style("─" * width, dim=True)]
    past_cut_off = False
    for entity, row in zip(result, rows, strict=True):
        if entity.seed and not result.sheet:
            styled.append(click.style(row, fg="cyan"))
        elif entity.score >= ACCEPTED:
            styled.append(row)
        else:
            if not past_cut_off:
                styled.append(click.style(" the set ends here ".center(width, "─"), fg="yellow"))
                past_cut_off = True
            styled.append(click.style(row, dim=True))
    return "\n".join(styled) + "\n"
