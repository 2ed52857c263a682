"""Sheets, JSON records, Word, PDF and MHTML as sources."""

import gzip
import io
import json
import re
import shutil
import subprocess
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from office_files import (
    HEADER,
    ROWS,
    delimited,
    drawn,
    pdf,
    read,
    table_from,
    tables,
    text_at,
    word_file,
    workbook,
    zipped,
)

import suchas
from suchas import limits
from suchas.sources.formats import OLD_OFFICE, convert_download
from suchas.sources.truncation import CUT_SHORT
from suchas.userfiles import read_seeds

RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
PAGES = [drawn([HEADER, *ROWS[:40]]) + text_at(290, 770, "1"), drawn(ROWS[40:]) + text_at(290, 770, "2")]
FILES = {
    "a.csv": delimited(),
    "excel.csv": ("Villages\r\n\r\n" + delimited(delimiter=";") + "\r\nSource: the county\r\n").encode("cp1252"),
    "a.tsv": delimited(delimiter="\t").encode("utf-16"),
    "a.csv.gz": gzip.compress(delimited().encode()),
    "served as.xls": delimited(delimiter="\t"),
    "a.xlsx": workbook(),
    "download": workbook(),
    "a.json": json.dumps(RECORDS, indent=1),
    "copied.json": f"```json\n// checked\n{json.dumps(RECORDS, indent=1)}\n```\n",
    "deep.json": json.dumps({"links": ["x"], "meta": {}, "data": {"items": RECORDS}}),
    "texts.json": json.dumps(
        [{"name": name, "Seat": seat, "Founded": year, "text": "Nice."} for name, seat, year in ROWS]
    ),
    "spaced.csv": "\n".join(", ".join(row) for row in [["Dorf", "Sitz", "Jahr"], *ROWS]),
    "api.json": json.dumps({"count": 70, "results": RECORDS}),
    "rows.json": json.dumps([HEADER, *ROWS]),
    "columns.json": json.dumps(
        {"name": [r[0] for r in ROWS], "Seat": [r[1] for r in ROWS], "Founded": [r[2] for r in ROWS]}
    ),
    "a.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "a.docx": word_file(),
    "a.pdf": pdf(*PAGES),
}
SCAN = "600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI"


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_gives_the_whole_table(saved, name):
    assert table_from(saved(name, FILES[name]))[0] == sorted(ROWS)


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize(("name", "places"), [("a.pdf", ["page=1", "page=2"]), ("a.xlsx", ["sheet=All villages"] * 2)])
def test_evidence_names_the_sheet_or_the_page(saved, tmp_path, name, places, indexed):
    path = saved(name, FILES[name])
    if indexed:
        suchas.build_index([path], tmp_path / "index", workers=1)
    rows, entities = table_from(tmp_path / "index" if indexed else path)
    assert rows == sorted(ROWS)
    for row, place in zip((ROWS[39], ROWS[40]), places, strict=True):
        entity = entities[row[0]]
        assert {item.source for item in (*entity.evidence, *entity.cell("Founded")[0].evidence)} == {f"{path}#{place}"}


def through_libreoffice(path, ending, tmp_path_factory):
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    profile, folder = (tmp_path_factory.getbasetemp() / "office").as_uri(), tmp_path_factory.mktemp("converted")
    command = ["soffice", f"-env:UserInstallation={profile}", "--headless", "--convert-to", ending, path]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / f"{path.stem}.{ending}"


@pytest.mark.parametrize("ending", ["ods", "pdf"])
def test_what_libreoffice_writes(saved, tmp_path_factory, ending):
    assert table_from(through_libreoffice(saved("a.xlsx", workbook()), ending, tmp_path_factory))[0] == sorted(ROWS)


@pytest.mark.parametrize("ending", ["xlsx", "resaved.xlsx", "ods", "xls"])
def test_percentages_and_padded_codes_keep_their_meaning(saved, tmp_path_factory, ending):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "share", "zip", "plus", "people"])
        sheet.write(1, 0, "Allston")
        for place, (number, code) in enumerate(
            [(0.254, "0%"), (2134, "00000"), (21340007, "00000-0000"), (2134, "#,##0")]
        ):
            sheet.write(1, place + 1, number, book.add_format({"num_format": code}))

    path = saved("a.xlsx", workbook(fill))
    if ending != "xlsx":
        path = through_libreoffice(path, ending.rpartition(".")[2], tmp_path_factory)
    assert tables(path)[0][1] == ["Allston", "25.4%", "02134", "02134-0007", "2134"]
    assert read_seeds(path)[0].attributes["zip"] == ("02134",)


@pytest.mark.parametrize("ending", ["xlsx", "ods", "xls"])
def test_a_percentage_is_known_in_any_dress_and_place(saved, tmp_path_factory, ending):
    codes = ["0.00%", "0.0%_);[Red](0.0%)", "[Blue]+0%;-0%", '0%" a year"', '0.000"%"', r"0.000\%"]

    def fill(book):
        book.add_worksheet()
        sheet = book.add_worksheet()
        sheet.write_row("C3", ["name", *"abcdef", "formula"])
        sheet.write("C4", "Allston")
        for place, code in enumerate(codes):
            sheet.write(3, place + 3, 0.254, book.add_format({"num_format": code}))
        sheet.write_formula("J4", "=1/4", book.add_format({"num_format": 9}), 0.25)

    path = saved("a.xlsx", workbook(fill))
    if ending != "xlsx":
        path = through_libreoffice(path, ending, tmp_path_factory)
    assert tables(path)[0][1] == ["Allston", *["25.4%"] * 4, "0.254", "0.254", "25%"]


def test_a_percentage_is_known_however_its_program_spells_the_cell(saved):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "share"])
        sheet.write(1, 0, "Allston")
        sheet.write(1, 1, 0.25, book.add_format({"num_format": "0%"}))

    with zipfile.ZipFile(io.BytesIO(workbook(fill))) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = members["xl/worksheets/sheet1.xml"].replace('<c r="B2" s="1">', '<c t="n" s="1" r="B2">\n')
    members["xl/worksheets/sheet1.xml"] = re.sub(r"<(/?)(?=\w)", r"<\1x:", sheet).replace("xmlns=", "xmlns:x=")
    assert tables(saved("a.xlsx", zipped(members)))[0][1] == ["Allston", "25%"]


def test_a_sheet_with_merged_cells_two_tables_and_a_hidden_neighbour(saved):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.merge_range("B2:B3", "Region")
        sheet.merge_range("C2:D2", "People")
        sheet.write_row("C3", ["2010", "2020"])
        sheet.merge_range("B4:B5", "North")
        sheet.write_row("C4", [1, 2])
        sheet.write_row("C5", [3, "<b>4</b>"])
        for number, row in enumerate([["Name", "Length"], ["Aire", 148], ["Nidd", 95]], 7):
            sheet.write_row(number, 1, row)
        book.add_worksheet().hide()
        book.worksheets()[1].write("A1", "Salaries")

    assert tables(saved("a.xlsx", workbook(fill))) == [
        [["Region", "People 2010", "People 2020"], ["North", "1", "2"], ["North", "3", "<b>4</b>"]],
        [["Name", "Length"], ["Aire", "148"], ["Nidd", "95"]],
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "village\n" + delimited(row[:1] for row in ROWS)),
        ("a.json", json.dumps({row[0]: row[2] for row in ROWS})),
    ],
    ids=["column", "mapping"],
)
def test_a_column_or_a_mapping_gives_its_names(saved, name, content):
    assert [row[0] for row in table_from(saved(name, content))[0]] == sorted(row[0] for row in ROWS)


def test_a_table_without_a_header_keeps_its_first_row(saved):
    assert table_from(saved("a.csv", delimited(ROWS)))[0] == sorted(ROWS)


def test_a_csv_file_that_stops_inside_a_row_loses_that_row(saved):
    (document,), reasons = read(saved("a.csv", delimited() + "Uganda,Kamp"))
    assert (reasons, "Kamp" in document.content, ROWS[-1][0] in document.content) == ([CUT_SHORT], False, True)


def test_a_raised_footnote_mark_is_no_digit(saved):
    raised = '<w:r><w:rPr><w:position w:val="8"/></w:rPr><w:t>1</w:t></w:r>'
    assert "1500<sup>1</sup>" in read(saved("a.docx", word_file(ROWS, raised)))[0][0].content
    marked = drawn(ROWS[:1]) + text_at(422.3, 96, "1", size=6) + drawn(ROWS[1:5], top=116)
    assert "1500<sup>1</sup>" in read(saved("a.pdf", pdf(marked)))[0][0].content


def test_a_pdf_with_wrapped_cells_drawn_line_by_line(saved):
    rows = [HEADER, ["Long Marston on", "Tring", "1200"], ["Aston", "Thame", "1300"], ["Bray", "Eton", "1400"]]
    page = drawn(rows[:2], pitch=20) + drawn([["the Water"]], top=131) + drawn(rows[2:], top=151, pitch=20)
    rows[1][0] += " the Water"
    assert tables(saved("a.pdf", pdf(page))) == [rows]


def test_two_tables_of_a_pdf_stay_two(saved):
    rivers = [["River", "Length"], ["Aire", "148"], ["Nidd", "95"]]
    second = text_at(50, 60, "Rivers", size=16) + drawn(rivers, columns=(50, 120))
    assert tables(saved("a.pdf", pdf(drawn([HEADER, *ROWS[:5]]), second))) == [[HEADER, *ROWS[:5]], rivers]


def test_words_that_only_gaps_part_as_in_tex(saved):
    def line(y, *cells):
        words = ")-1300(".join(")-330(".join(cell.split()) for cell in cells)
        return f"BT /F 10 Tf 50 {800 - y} Td [({words})] TJ ET\n"

    rows = [[f"Lot {n} East", f"Gate {n} North", "1500"] for n in range(4)]
    assert tables(saved("a.pdf", pdf("".join(line(100 + 14 * n, *row) for n, row in enumerate(rows))))) == [rows]


def test_a_page_turned_on_its_side(saved):
    assert tables(saved("a.pdf", pdf("0 1 -1 0 800 0 cm\n" + drawn(ROWS[:5], top=300), page_keys="/Rotate 90"))) == [
        ROWS[:5]
    ]


@settings(max_examples=25)
@given(per_page=st.integers(3, 40), pitch=st.integers(12, 16), repeats_header=st.booleans())
def test_page_breaks_anywhere_give_one_table(tmp_path_factory, per_page, pitch, repeats_header):
    pages = [
        drawn([HEADER] * (repeats_header or not start) + ROWS[start : start + per_page], pitch=pitch)
        + text_at(50, 40, "County report")
        + text_at(280, 780, f"Page {start}")
        for start in range(0, len(ROWS), per_page)
    ]
    path = tmp_path_factory.getbasetemp() / "breaks.pdf"
    path.write_bytes(pdf(*pages))
    assert tables(path) == [[HEADER, *ROWS]]


def ods(rows, columns):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="float" office:value="1"/>'
    return zipped({"content.xml": f'<table:table><table:table-row table:number-rows-repeated="{rows}">{cell}'})


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<33><33>]"
UNREADABLE = {
    "scan.pdf": (pdf(SCAN), "scanned"),
    "locked.pdf": (pdf(*PAGES, trailer=LOCK), "encrypted"),
    "locked.xlsx": (OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    "locked.docx": (OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    "locked.ods": (zipped({"META-INF/manifest.xml": "<manifest:encryption-data/>"}), "encrypted"),
    "old.doc": (OLD_OFFICE, "save it as docx"),
    "cut.pdf": (FILES["a.pdf"][:40], "damaged"),
    "cut.xlsx": (FILES["a.xlsx"][:2000], "damaged"),
    "cut.docx": (FILES["a.docx"][:500], "damaged"),
    "quote.csv": ('name,seat\nAston,"Thame\nBray,Eton\n', "never closed"),
    "settings.json": ('{"debug": true}', 'no "text" or "html" field'),
    "bomb.xlsx": (zipped({"xl/sharedStrings.xml": " " * 3 * limits.MB}), "limit of 2 MB"),
    "bomb.docx": (zipped({"word/document.xml": " " * 3 * limits.MB}), "limit of 2 MB"),
    "long.docx": (zipped({"word/document.xml": " " * (limits.MB + 1)}), "limit of 1 MB"),
    "far.ods": (ods(rows=1_000_000, columns=90), "20,000,000 cells"),
    "repeated.ods": (ods(rows=1_000, columns=1_000), "more than 2 MB"),
    "shared.xlsx": (
        workbook(lambda book: book.add_worksheet().write_column(0, 0, ["x" * 30_000] * 99)),
        "more than 2 MB",
    ),
    "bomb.pdf": (pdf(" " * 3 * limits.MB), "limit of 2 MB"),
    "wide.csv": ("name" + ",x" * 3_000 + "\n" + "a\n" * 3_000, "limit of 64 MB"),
    "long.pdf": (pdf(*[""] * 4), "limit of 3 pages"),
    "far.xlsx": (
        workbook(lambda book: [(s := book.add_worksheet()).write("A1", "a"), s.write("XFD999999", "b")]),
        "cells",
    ),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_skipped_by_name_with_the_reason(saved, tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "USER_FILE_BYTES", 2 * limits.MB)
    monkeypatch.setattr(limits, "PDF_PAGES", 3)
    monkeypatch.setattr(limits, "WORD_BYTES", limits.MB)
    content, reason = UNREADABLE[name]
    path = saved(name, content)
    saved("good.csv", delimited())
    sources = suchas.open_sources(tmp_path)
    (skipped,) = sources.skipped
    assert (len(sources.documents), skipped.source) == (1, str(path))
    assert reason in skipped.reason


def test_a_scanned_page_among_others_is_named(saved):
    path = saved("a.pdf", pdf(PAGES[0], SCAN))
    assert [each.source for each in suchas.open_sources(path).skipped] == [f"{path}#page=2"]


@settings(max_examples=60)
@given(name=st.sampled_from(list(FILES)), at=st.floats(0, 1), junk=st.binary(max_size=6))
def test_no_damage_raises(tmp_path_factory, name, at, junk):
    data = bytearray(FILES[name].encode() if isinstance(FILES[name], str) else FILES[name])
    data[int(at * len(data)) : int(at * len(data)) + 3] = junk
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(data)
    assert any(read(path))


def test_a_download_is_known_by_its_type_its_name_or_its_content():
    def places(data, url, content_type):
        return [each.source for each in convert_download(data, f"https://a.example/{url}", content_type, pytest.fail)]

    assert places(delimited().encode(), "export?id=1", "text/csv") == ["https://a.example/export?id=1"]
    assert places(delimited().encode(), "a.csv?v=2", "text/plain; charset=utf-8") == ["https://a.example/a.csv?v=2"]
    assert places(workbook(), "get", "application/octet-stream")[1] == "https://a.example/get#sheet=All%20villages"
    assert places(b"<!DOCTYPE html><p>Sign in", "a.pdf", "application/pdf") == []
