"""An Excel workbook: the table on one sheet and the evidence on the next.

The XML is written here because a library's call for each cell is several times too slow for a large result.
Text goes in as inline strings, which a spreadsheet never evaluates or converts.
"""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from html import escape
from itertools import count

from suchas.export.controls import printable
from suchas.export.options import ExportOptions
from suchas.export.rows import NO_EVIDENCE, Cell, claims, is_plain_number, wide_header, wide_rows
from suchas.model import ResultTable
from suchas.userfiles.layout import LONG_COLUMNS

SHEET_ROWS = 1_048_575  # what Excel holds below a header
CELL_CHARS = 32_767
BATCH = 500  # rows that are held as XML at one time

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")  # Excel would read _x0041_ as "A"
_NOT_XML = re.compile("[\ufffe\uffff]")

# Cell styles: 0 is a number, 1 is text that stays text when it is edited, 2 is a header.
_STYLES = (
    f'<styleSheet xmlns="{_MAIN}"><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    '</fills><borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)


def xlsx(result: ResultTable, options: ExportOptions) -> bytes:
    sheets = {"Entities": _sheet(wide_header(result), _entity_rows(result))}
    evidence = list(_evidence_rows(result))
    for part, start in enumerate(range(0, len(evidence) or 1, SHEET_ROWS), start=1):
        title = "Evidence" if part == 1 else f"Evidence {part}"
        sheets[title] = _sheet([*LONG_COLUMNS, "rival"], evidence[start : start + SHEET_ROWS])
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in _package(list(sheets)):
            _store(archive, name, [xml])
        for number, pieces in enumerate(sheets.values(), start=1):
            _store(archive, f"xl/worksheets/sheet{number}.xml", pieces)
    return file.getvalue()


def _store(archive: zipfile.ZipFile, name: str, pieces: Iterable[str]) -> None:
    with archive.open(name, "w") as member:
        member.write(b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n')
        for piece in pieces:
            member.write(piece.encode())


def _entity_rows(result: ResultTable) -> list[list[Cell]]:
    """An attribute becomes numbers only if every one of its cells would read back exactly as it is."""
    rows = list(wide_rows(result))
    for place in range(1, len(result.columns) + 1):
        if all(is_plain_number(str(row[place])) for row in rows if row[place]):
            for row in rows:
                row[place] = row[place] and float(row[place])
    return rows


def _evidence_rows(result: ResultTable) -> Iterator[Sequence[Cell]]:
    for entity in result:
        for column, value in claims(entity, result.columns):
            for item in value.evidence or NO_EVIDENCE:
                yield entity.name, column, value.value, item.source, item.quote, item.retrieved, "yes" * value.rival


def _sheet(header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Iterator[str]:
    letters = [_letters(place) for place in range(len(header))]
    extent = f"A1:{letters[-1]}{len(rows) + 1}"
    widths = [max(len(str(row[place])) for row in (header, *rows[:BATCH])) for place in range(len(header))]
    columns = "".join(
        f'<col min="{place}" max="{place}" width="{min(width + 4, 60)}" customWidth="1"/>'
        for place, width in enumerate(widths, start=1)
    )
    head = "".join(f'<c r="{letter}1"{_text_cell(cell, 2)}' for letter, cell in zip(letters, header, strict=True))
    yield (
        f'<worksheet xmlns="{_MAIN}"><dimension ref="{extent}"/><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f'<cols>{columns}</cols><sheetData><row r="1">{head}</row>'
    )
    for start in range(0, len(rows), BATCH):
        yield "".join(_rows(rows[start : start + BATCH], start + 2, letters))
    yield f'</sheetData><autoFilter ref="{extent}"/></worksheet>'


def _rows(rows: Sequence[Sequence[Cell]], first: int, letters: Sequence[str]) -> Iterator[str]:
    text_cell = cache(_text_cell)  # names, attributes and sources repeat down the evidence
    for number, row in zip(map(str, count(first)), rows, strict=False):
        cells = [
            f'<c r="{letter}{number}"{text_cell(cell) if isinstance(cell, str) else _number_cell(cell)}'
            for letter, cell in zip(letters, row, strict=True)
            if cell != ""
        ]
        yield f'<row r="{number}">{"".join(cells)}</row>'


def _letters(place: int) -> str:
    return (_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def _text_cell(text: str, style: int = 1) -> str:
    """The rest of a cell's element, after its address."""
    if not text.isprintable():
        text = _NOT_XML.sub("\ufffd", printable(text))
    if len(text) > CELL_CHARS // 2 and len(units := text.encode("utf-16-le")) > 2 * CELL_CHARS:
        text = units[: 2 * CELL_CHARS - 2].decode("utf-16-le", "ignore") + "…"
    if "_x" in text:
        text = _LOOKS_ESCAPED.sub("_x005F_", text)
    return f' s="{style}" t="inlineStr"><is><t xml:space="preserve">{escape(text, quote=False)}</t></is></c>'


def _number_cell(value: float | bool) -> str:
    return f' t="b"><v>{value:d}</v></c>' if isinstance(value, bool) else f"><v>{value:.15g}</v></c>"


def _package(sheets: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The files that ECMA-376 wants round sheets with these titles."""
    kinds = {f"worksheets/sheet{number}.xml": "worksheet" for number in range(1, len(sheets) + 1)}
    kinds["styles.xml"] = "styles"
    overrides = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{_TYPE}.{kind}+xml"/>'
        for path, kind in {"workbook.xml": "sheet.main", **kinds}.items()
    )
    yield (
        "[Content_Types].xml",
        f'<Types xmlns="{_PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>',
    )
    yield "_rels/.rels", _relations({"xl/workbook.xml": "officeDocument"})
    listed = "".join(f'<sheet name="{title}" sheetId="{n}" r:id="rId{n}"/>' for n, title in enumerate(sheets, start=1))
    yield (
        "xl/workbook.xml",
        f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATION}">'
        f"<bookViews><workbookView/></bookViews><sheets>{listed}</sheets></workbook>",
    )
    yield "xl/_rels/workbook.xml.rels", _relations(kinds)
    yield "xl/styles.xml", _STYLES


def _relations(kinds: dict[str, str]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATION}/{kind}" Target="{path}"/>'
        for number, (path, kind) in enumerate(kinds.items(), start=1)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{listed}</Relationships>'
