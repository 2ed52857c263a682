import csv
import io
import json
import os
import re
import sys
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from python_calamine import CalamineWorkbook
from sample_result import ATLAS, GAZETTEER, countries, entity, holding, mathematicians, stated
from selectolax.lexbor import LexborHTMLParser

from suchas import Result, SuchasError, export
from suchas.export import workbook
from suchas.userfiles import read_gold, read_names, read_seeds

GENERAL = [name for name in export.FORMATS if name != "quickstatements"]


def text_of(result, format, **options):
    return export.render(result, format, export.ExportOptions(**options)).decode()


def rows_of(result, format="csv", delimiter=","):
    return list(csv.reader(io.StringIO(text_of(result, format), newline=""), delimiter=delimiter))


def sheets_of(result):
    book = CalamineWorkbook.from_filelike(io.BytesIO(export.render(result, "xlsx")))
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def test_wide_csv_has_normal_values_and_no_rivals():
    header, _, second, third, _ = rows_of(countries())
    assert header == ["name", "capital", "code", "independence", "score", "seed", "aliases", "link", "source"]
    assert second[:7] == ["Côte d'Ivoire", "Yamoussoukro", "0225", "1960-08-07", "0.97", "false", "Ivory Coast"]
    assert third[1] == "Pretoria; Cape Town"
    assert rows_of(countries(), "tsv", "\t") == rows_of(countries())


def test_wide_csv_shows_what_the_wiki_has():
    header, _, second, *_ = rows_of(mathematicians())
    assert header[2:5] == ["wiki_status", "wiki_article", "wikidata"]
    assert second[2:5] == ["lacks_category", "John W. Milnor", "Q2"]


def test_long_csv_has_a_row_for_each_piece_of_evidence():
    header, *rows = rows_of(countries(), "long-csv")
    assert header == ["entity", "attribute", "value", "source", "quote", "retrieved"]
    assert ["South Africa", "capital", "Cape Town", ATLAS, "it is Cape Town.", "2024-05-01"] in rows
    assert ["Sahara", "name", "Sahara", "pages/deserts.html", "Sahara lies", ""] in rows
    assert "Abidjan" not in [row[2] for row in rows]


def test_json_is_the_plain_form():
    data = countries().to_dict()
    assert json.loads(text_of(countries(), "json")) == data
    lines = text_of(countries(), "jsonl").splitlines()
    assert [json.loads(line) for line in lines] == [{"schema": 1, **each} for each in data["entities"]]


@pytest.mark.parametrize("formula", ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1+1"])
@pytest.mark.parametrize("format", ["csv", "long-csv"])
def test_no_cell_or_header_becomes_a_formula(formula, format):
    cells = [cell for row in rows_of(holding(formula), format) for cell in row if formula in cell]
    assert len(cells) > 4
    assert all(cell.startswith("'") for cell in cells)


def test_a_negative_number_is_not_guarded():
    assert rows_of(holding("-12.5"))[1][0] == "-12.5"


def test_the_workbook_keeps_text_and_has_the_evidence():
    sheets = sheets_of(countries())
    assert sheets["Entities"][2][:6] == ["Côte d'Ivoire", "Yamoussoukro", "0225", "1960-08-07", 0.97, False]
    rival = ["Côte d'Ivoire", "capital", "Abidjan", GAZETTEER, "it is Abidjan.", "2024-05-01", "yes"]
    assert rival in sheets["Evidence"]


@pytest.mark.parametrize("text", ["=1+1", "<f>A1</f> & co", "_x0041_", "two\nlines", "1.234", "1.50", "007", "1e5"])
def test_the_workbook_changes_no_text(text):
    header, row = sheets_of(holding(text))["Entities"]
    assert header[1] == row[0] == row[1] == text


def test_a_column_of_plain_numbers_can_be_summed():
    rows = [
        entity(name, attributes={"area": (stated(area),)}) for name, area in [("Togo", "56785"), ("Vatican", "0.49")]
    ]
    assert [row[1] for row in sheets_of(Result(tuple(rows), ("area",)))["Entities"]] == ["area", 56785, 0.49]


def test_the_workbook_keeps_within_what_excel_holds(monkeypatch):
    assert len(sheets_of(holding("x" * 40_000))["Entities"][1][0]) == workbook.CELL_CHARS
    whole = sheets_of(countries())["Evidence"][1:]
    monkeypatch.setattr(workbook, "SHEET_ROWS", 7)
    parted = sheets_of(countries())
    assert parted["Evidence"][1:] + parted["Evidence 2"][1:] == whole


def test_parquet_reads_back(tmp_path):
    import polars

    countries().save(tmp_path / "out.parquet")
    assert polars.read_parquet(tmp_path / "out.parquet").equals(countries().to_polars())


def test_markdown_renders_as_the_text_it_holds():
    text = "a|b *c* <img src=x> [d](e) `f` &amp; \\"
    page = LexborHTMLParser(MarkdownIt("commonmark").enable("table").render(text_of(holding(text), "markdown")))
    assert [cell.text() for cell in page.css("td")] == [text, text, "0.90", text]


def test_a_list_has_one_name_on_each_line():
    assert text_of(countries(), "list") == "Ghana\nCôte d'Ivoire\nSouth Africa\nSahara\n"


def test_spacy_loads_the_patterns(tmp_path):
    import spacy

    countries().save(tmp_path / "countries.spacy.jsonl", label="GPE")
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").from_disk(tmp_path / "countries.spacy.jsonl")
    found = nlp("Ghana borders Côte d'Ivoire, or Ivory Coast.").ents
    assert [(span.text, span.label_, span.ent_id_) for span in found] == [
        ("Ghana", "GPE", "ghana"),
        ("Côte d'Ivoire", "GPE", "cote-divoire"),
        ("Ivory Coast", "GPE", "cote-divoire"),
    ]


def test_spacy_ids_are_distinct_and_the_label_follows_the_topic():
    result = Result((entity("Sum 41"), entity("Sum-41", aliases=("Sum 41",))), about="punk bands")
    patterns = [json.loads(line) for line in text_of(result, "spacy").splitlines()]
    assert [(each["label"], each["id"]) for each in patterns] == [("PUNK_BANDS", "sum-41"), ("PUNK_BANDS", "sum-41_2")]


@settings(max_examples=40)
@given(st.text(st.sampled_from("a\x00\x07\x1b\x9b\r\n\u202e\ud800\uffff<&\"'"), min_size=1))
def test_no_format_passes_on_a_control_character(text):
    for format in GENERAL:
        content = export.render(holding(text), format)
        if not export.FORMATS[format].binary:
            assert not re.search("[\x00\x07\x1b\x9b\r\u202e]", content.decode()), format
    with zipfile.ZipFile(io.BytesIO(export.render(holding(text), "xlsx"))) as archive:
        assert all(ElementTree.fromstring(archive.read(name)) is not None for name in archive.namelist())


@pytest.mark.parametrize("format", [name for name in GENERAL if name != "infobox"])
def test_an_empty_result_can_be_written(format):
    assert export.render(Result(()), format) or format in ("jsonl", "list", "spacy")


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx", "a.json", "a.jsonl", "a.long.csv"])
def test_an_export_reads_back_as_an_input(tmp_path, name):
    countries().save(tmp_path / name)
    seeds = read_seeds(tmp_path / name)
    assert [seed.name for seed in seeds] == [each.name for each in countries()]
    assert seeds[1].attributes == {"capital": ("Yamoussoukro",), "code": ("0225",), "independence": ("1960-08-07",)}
    assert seeds[2].attributes["capital"] == ("Pretoria", "Cape Town")
    assert read_gold(tmp_path / name) == seeds
    assert ("Ivory Coast" in read_names(tmp_path / name)) == (name != "a.long.csv")


@pytest.mark.parametrize("text", ["=1+1", "'=1+1", "score", "source", "name"])
def test_awkward_names_and_columns_read_back(tmp_path, text):
    replace(holding(text), about="").save(tmp_path / "a.csv")
    (seed,) = read_seeds(tmp_path / "a.csv")
    assert (seed.name, seed.attributes) == (text, {text: (text,)})


def test_the_longest_ending_chooses_the_format():
    assert [export.format_of(name) for name in ("a.CSV", "a.long.csv", "a.spacy.jsonl")] == ["csv", "long-csv", "spacy"]
    with pytest.raises(SuchasError, match="names no format"):
        export.format_of("a.doc")
    with pytest.raises(SuchasError, match='no format "doc"'):
        export.render(countries(), "doc")


def test_a_missing_extra_is_known_beforehand(monkeypatch):
    monkeypatch.setitem(sys.modules, "polars", None)
    with pytest.raises(SuchasError, match=r"pip install .*\[parquet\]"):
        export.check("parquet")


def test_a_failed_write_leaves_the_old_file_alone(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "out.csv"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(SuchasError, match="No space left"):
        countries().save(path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_writing_keeps_a_link_and_the_permissions(tmp_path):
    private, link = tmp_path / "private.txt", tmp_path / "link.txt"
    private.touch(0o600)
    link.symlink_to(private)
    countries().save(link)
    assert link.is_symlink()
    assert private.read_text().startswith("Ghana")
    assert private.stat().st_mode & 0o777 == 0o600
