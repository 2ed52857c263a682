"""Keep the two display formats that change what a number means: 25% is not 0.25, and the code 02134 is not 2134.

calamine gives a number without its format, so such cells are turned into text before it reads the workbook.
"""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Mapping

_BUILT_IN = {b"9": b"0%", b"10": b"0.00%"}
_PERCENT = re.compile(rb"[#0,.]+(?:\\? )?%(?:;.*)?")
_PADDED = re.compile(rb"00+(?:\\?[- ]0+)*")
_NUMBER = rb"(-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?)"
_XLSX_CELL = re.compile(rb'<c (r="\w+" )?s="([0-9]+)"(?: t="n")?>(?:<f[^<>]*(?:/>|>[^<]*</f>))?<v>%s</v>' % _NUMBER)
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


def _xlsx_formats(styles: bytes) -> dict[bytes, bytes]:
    """The format code of each cell style that shows a percentage or pads with zeros, by the style's number."""
    codes = dict(_BUILT_IN)
    for element in re.findall(rb"<numFmt [^<>]*>", styles):
        codes[_attribute(b"numFmtId", element)] = _attribute(b"formatCode", element)
    cell_styles = re.findall(rb"<xf[ >/][^<>]*", styles.partition(b"<cellXfs")[2].partition(b"</cellXfs>")[0])
    used = {b"%d" % number: codes.get(_attribute(b"numFmtId", style), b"") for number, style in enumerate(cell_styles)}
    return {number: code for number, code in used.items() if _PERCENT.fullmatch(code) or _PADDED.fullmatch(code)}


def _attribute(name: bytes, element: bytes) -> bytes:
    found = re.search(rb'\s%s="([^"]{0,40})"' % name, element)
    return found[1] if found else b""


def _xlsx_cell(cell: re.Match[bytes], formats: Mapping[bytes, bytes]) -> bytes:
    address, style, number = cell.groups(b"")
    code = formats.get(style, b"")
    if b"%" in code:
        text = _percentage(number)
    elif number.isdigit() and len(number) <= code.count(b"0"):
        digits = iter(number.zfill(code.count(b"0")))
        text = bytes(next(digits) if sign == ord("0") else sign for sign in code.replace(b"\\", b""))
    else:
        return cell[0]
    return b'<c %st="str"><v>%s</v>' % (address, text)


def _ods_cell(cell: re.Match[bytes]) -> bytes:
    kind, number, attributes, shown = cell.groups()
    if kind == b"float" and not (re.fullmatch(rb"0[0-9][0-9 -]*", shown) and number.isdigit()):
        return cell[0]
    text = shown if kind == b"float" else _percentage(number)
    return b'office:value-type="string"%s><text:p>%s</text:p>' % (attributes, text)


def _percentage(number: bytes) -> bytes:
    """With all its digits, however few the sheet shows."""
    return b"%.13g%%" % (float(number) * 100)
