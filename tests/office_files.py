"""One table, and the means to write it as each kind of file and to read it back."""

import csv
import io
import random
import zipfile
import zlib
from html import escape

import xlsxwriter
from selectolax.lexbor import LexborHTMLParser

import suchas
from suchas.sources.files.documents import read_documents

_chance = random.Random(5)


def word():
    return "".join(_chance.choice("bdfgklmnprstv") + _chance.choice("aeiou") for _ in range(3)).title()


HEADER = ["Village", "Seat", "Founded"]
ROWS = [
    [word() + (n % 7 == 3) * f" on the {word()} {word()} Water", (n % 5 != 4) * f"{word()}é", str(1500 + 3 * n)]
    for n in range(70)
]
SEEDS = [dict(zip(["name", *HEADER[1:]], row, strict=True)) for row in ROWS[:2]]


def delimited(rows=(HEADER, *ROWS), delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def html_page():
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in ROWS)
    head = "".join(f"<th>{cell}</th>" for cell in HEADER)
    return f"<meta charset=utf-8><h1>Villages</h1><table width=330><thead><tr>{head}</thead>{body}</table><p>The end."


def workbook(fill=None):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        if fill:
            fill(book)
        else:
            book.add_worksheet("Read me").write("A1", "Counted by the county")
            sheet, wrapped = book.add_worksheet("All villages"), book.add_format({"text_wrap": True})
            sheet.write("B1", "Villages")
            sheet.set_column(1, 3, 20)
            sheet.repeat_rows(2)
            sheet.fit_to_pages(1, 0)
            for number, row in enumerate([HEADER, *ROWS], 2):
                sheet.set_row(number, 30 if len(row[0]) > 20 else 15)
                sheet.write_row(number, 1, [int(cell) if cell.isdigit() else cell for cell in row], wrapped)
    return file.getvalue()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def word_file(rows=(HEADER, *ROWS), last_run=""):
    def cell(text):
        return f"<w:tc><w:p><w:r><w:t>{escape(text)}</w:t></w:r>{last_run}</w:p></w:tc>"

    table = "".join(f"<w:tr>{''.join(map(cell, row))}</w:tr>" for row in rows)
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    body = f'<w:document xmlns:w="{namespace}"><w:body><w:tbl>{table}</w:tbl></w:body></w:document>'
    return zipped({"word/document.xml": body})


def text_at(x, y, text, size=10):
    """Draws text, with `y` counted from the top of the page."""
    return f"BT /F {size} Tf {x} {800 - y} Td ({text}) Tj ET\n"


def drawn(rows, columns=(50, 300, 400), top=100, pitch=16):
    return "".join(
        text_at(x, top + pitch * number, cell)
        for number, row in enumerate(rows)
        for x, cell in zip(columns, row, strict=False)
        if cell
    )


def pdf(*pages, trailer="", page_keys=""):
    """A PDF of these content streams, in Helvetica."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode()]
    for page in pages:
        stream = zlib.compress(page.encode("cp1252"))
        keys = f"/MediaBox[0 0 600 800]/Resources<</Font<</F {font}>>>>/Contents {len(objects) + 2} 0 R{page_keys}"
        objects.append(f"<</Type/Page/Parent 2 0 R{keys}>>".encode())
        objects.append(b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream))
    data, offsets = b"%PDF-1.4\n", b""
    for number, content in enumerate(objects, 1):
        offsets += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    ending = f"trailer<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(data)}\n%%EOF".encode()
    return data + b"xref\n0 %d\n0000000000 65535 f \n" % size + offsets + ending


def read(path):
    skipped = []
    return list(read_documents([path], skipped.append)), [each.reason for each in skipped]


def tables(path):
    (document,), reasons = read(path)
    assert reasons == []
    found = LexborHTMLParser(document.content).css("table")
    return [[[cell.text() for cell in row.css("td, th")] for row in table.css("tr")] for table in found]


def table_from(source):
    result = suchas.expand(SEEDS, sources=source)
    rows = [[e.name, *("".join(value.value for value in e.cell(column)) for column in HEADER[1:])] for e in result]
    return sorted(rows), {entity.name: entity for entity in result}
