"""An Excel workbook: the table on one sheet and the evidence on the next."""

from __future__ import annotations

import datetime
import io
from collections.abc import Iterator, Sequence

from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from suchas.export.controls import printable
from suchas.export.options import ExportOptions
from suchas.export.rows import NO_EVIDENCE, Cell, claims, is_plain_number, wide_header, wide_rows
from suchas.model import ResultTable
from suchas.userfiles.layout import LONG_COLUMNS

SHEET_ROWS = 1_048_575  # what Excel holds below a header
CELL_CHARS = 32_767
WIDTH_SAMPLE = 500  # rows that settle a column's width

_CREATED = datetime.datetime(2000, 1, 1)  # a fixed date, so that one result always gives the same bytes


def xlsx(result: ResultTable, options: ExportOptions) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": _CREATED})
        _add_sheet(book, "Entities", wide_header(result), _entity_rows(result))
        evidence = list(_evidence_rows(result))
        for part, start in enumerate(range(0, len(evidence) or 1, SHEET_ROWS), start=1):
            title = "Evidence" if part == 1 else f"Evidence {part}"
            _add_sheet(book, title, [*LONG_COLUMNS, "rival"], evidence[start : start + SHEET_ROWS])
    return file.getvalue()


def _entity_rows(result: ResultTable) -> list[list[Cell]]:
    """An attribute becomes numbers only if every one of its cells would read back exactly as it is."""
    rows = list(wide_rows(result))
    for place in map(wide_header(result).index, result.columns):
        if all(is_plain_number(str(row[place])) for row in rows if row[place]):
            for row in rows:
                row[place] = row[place] and float(row[place])
    return rows


def _evidence_rows(result: ResultTable) -> Iterator[Sequence[Cell]]:
    for entity in result:
        for column, value in claims(entity, result.columns):
            for item in value.evidence or NO_EVIDENCE:
                yield entity.name, column, value.value, item.source, item.quote, item.retrieved, "yes" * value.rival


def _add_sheet(book: Workbook, title: str, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
    """Text is written as text, which a spreadsheet never evaluates or converts, even when the cell is edited."""
    sheet = book.add_worksheet(title)
    as_text, as_header = book.add_format({"num_format": 49}), book.add_format({"num_format": 49, "bold": True})
    for place, heading in enumerate(header):
        _write_text(sheet, 0, place, heading, as_header)
        width = max(len(str(row[place])) for row in (header, *rows[:WIDTH_SAMPLE]))
        sheet.set_column(place, place, min(width + 4, 60))
    for number, row in enumerate(rows, start=1):
        for place, cell in enumerate(row):
            if not isinstance(cell, str):
                sheet.write(number, place, cell)
            elif cell:
                _write_text(sheet, number, place, cell, as_text)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(header) - 1)


def _write_text(sheet: Worksheet, row: int, column: int, text: str, style: Format) -> None:
    text = _fitted(text)
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup, unescaped
        sheet.write_rich_string(row, column, "<", "r", text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _fitted(text: str) -> str:
    """`text` without control characters, and no longer than Excel allows. Excel counts UTF-16 units."""
    if not text.isprintable():
        text = printable(text)
    if len(text) > CELL_CHARS // 2 and len(units := text.encode("utf-16-le")) > 2 * CELL_CHARS:
        text = units[: 2 * CELL_CHARS - 2].decode("utf-16-le", "ignore") + "…"
    return text
