"""Keep the two display formats that change what a number means: 25% is not 0.25, and the code 02134 is not 2134.

calamine gives a number without its format, so such cells are turned into text before it reads the workbook. Those
of an xls workbook are read by xlrd.
"""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Mapping

_BUILT_IN = {b"9": b"0%", b"10": b"0.00%"}
_LITERAL = re.compile(rb'"[^"]*"|[\\_*].|\[[^]]*\]')  # in a format code: text, padding, a colour
_PADDED = re.compile(rb"00+(?:[- ]0+)*")
_NUMBER = rb"(-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?)"
_XLSX_CELL = re.compile(
    rb'<(\w+:|)c((?:\s[^<>]{0,99})?\ss="([0-9]{1,9})"[^<>/]{0,99})>'
    rb"\s*(?:<\1f[^<>]*(?:/>|>[^<]*</\1f>)\s*)?<\1v>%s<" % _NUMBER
)
_ODS_CELL = re.compile(
    rb'office:value-type="(float|percentage)" office:value="%s"([^<>]*)><text:p>([^<]*)</text:p>' % _NUMBER
)


def with_formats_as_text(archive: zipfile.ZipFile) -> bytes | None:
    """A copy of an xlsx or ods workbook with those cells as text. None if it has none."""
    names = archive.namelist()
    if "content.xml" in names:
        before = archive.read("content.xml")
        after = _ODS_CELL.sub(_ods_cell, before)
        changed = {"content.xml": after} if after != before else {}
    else:
        formats = _xlsx_formats(archive.read("xl/styles.xml")) if "xl/styles.xml" in names else {}
        sheets = [name for name in names if formats and name.startswith("xl/worksheets/")]
        changed = {name: _XLSX_CELL.sub(lambda cell: _xlsx_cell(cell, formats), archive.read(name)) for name in sheets}
    return rezipped(archive, changed) if changed else None


def rezipped(archive: zipfile.ZipFile, changed: Mapping[str, bytes]) -> bytes:
    """A copy of `archive` in which some members have new content."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, changed.get(name) or archive.read(name))
    return file.getvalue()


def xls_cells_as_text(data: bytes) -> dict[str, dict[tuple[int, int], str]]:
    """By sheet, and then by row and column, the text of those cells of an xls workbook."""
    import xlrd

    options = {"formatting_info": True, "on_demand": True, "ragged_rows": True, "ignore_workbook_corruption": True}
    with xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), **options) as book:
        codes = {number: (known.format_str or "").encode() for number, known in book.format_map.items()}
        formats = _telling({xf.xf_index: codes.get(xf.format_key, b"") for xf in book.xf_list if not xf.is_style})
        return {
            sheet.name: {
                (row, column): text.decode()
                for row in range(sheet.nrows)
                for column, cell in enumerate(sheet.row(row))
                if cell.ctype == xlrd.XL_CELL_NUMBER and cell.xf_index in formats
                if (text := _shown(b"%.15g" % cell.value, formats[cell.xf_index]))
            }
            for sheet in (book if formats else ())
        }


def _xlsx_formats(styles: bytes) -> dict[int, bytes]:
    codes = dict(_BUILT_IN)
    for element in re.findall(rb"<(?:\w+:)?numFmt [^<>]*>", styles):
        codes[_attribute(b"numFmtId", element)] = _attribute(b"formatCode", element).replace(b"&quot;", b'"')
    cell_styles = re.findall(rb"<(?:\w+:)?xf[ >/][^<>]*", b"".join(styles.split(b"cellXfs")[1:2]))
    return _telling({at: codes.get(_attribute(b"numFmtId", style), b"") for at, style in enumerate(cell_styles)})


def _telling(codes: Mapping[int, bytes]) -> dict[int, bytes]:
    """Of the cell styles' format codes, "%" for each that shows a percentage, and those that pad with zeros."""
    first = {style: code.partition(b";")[0] for style, code in codes.items()}
    percent = {style: b"%" for style, code in first.items() if b"%" in _LITERAL.sub(b"", code)}
    bare = {style: re.sub(rb'[\\"]', b"", code) for style, code in first.items()}
    return percent | {style: code for style, code in bare.items() if _PADDED.fullmatch(code)}


def _attribute(name: bytes, element: bytes) -> bytes:
    found = re.search(rb'\s%s="([^"]{0,500})"' % name, element)
    return found[1] if found else b""


def _xlsx_cell(cell: re.Match[bytes], formats: Mapping[int, bytes]) -> bytes:
    prefix, attributes, style, number = cell.groups()
    if int(style) not in formats or _attribute(b"t", attributes) not in (b"", b"n"):
        return cell[0]
    text = _shown(number, formats[int(style)])
    opening = b'<%sc%s t="str">' % (prefix, attributes.replace(b' t="n"', b""))
    return b"%s<%sv>%s<" % (opening, prefix, text) if text else cell[0]


def _ods_cell(cell: re.Match[bytes]) -> bytes:
    kind, number, attributes, shown = cell.groups()
    if kind == b"float" and not (re.fullmatch(rb"0[0-9][0-9 -]*", shown) and number.isdigit()):
        return cell[0]
    text = shown if kind == b"float" else _shown(number, b"%")
    return b'office:value-type="string"%s><text:p>%s</text:p>' % (attributes, text)


def _shown(number: bytes, code: bytes) -> bytes:
    """A percentage with all its digits, however few the sheet shows, or a padded number. Empty if it does not fit."""
    if code == b"%":
        return b"%.13g%%" % (float(number) * 100)
    if not number.isdigit() or len(number) > code.count(b"0"):
        return b""
    digits = iter(number.zfill(code.count(b"0")))
    return bytes(next(digits) if sign == ord("0") else sign for sign in code)
