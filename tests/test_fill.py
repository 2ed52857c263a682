# ruff: noqa: F811
"""`suchas fill` and `suchas.fill`."""

import csv
import io

import pytest
from click.testing import CliRunner
from local_sites import dns, quick, reply, searxng, serve  # noqa: F401

import suchas
from suchas.cli import main
from suchas.cli.table import draw
from suchas.export import render
from suchas.model import Document
from suchas.userfiles import parse_rows, read_rows
from suchas.userfiles.content import sheets

CAPITALS = {"Ghana": "Accra", "Kenya": "Nairobi", "Mali": "Bamako", "Togo": "Lomé", "Uganda": "Kampala"}
EXAMPLES = [{"name": "Ghana", "capital": "Accra"}, {"name": "Kenya", "capital": "Nairobi"}]


def table(rows, header=("Country", "Capital")):
    body = "".join("<tr><td>" + "<td>".join(row) for row in rows)
    return f"<table><tr><th>{'<th>'.join(header)}{body}</table>"


def page(source, body):
    return Document(source, body, "html")


ONE_PAGE = [page("a.html", table(CAPITALS.items()))]
TWO_PAGES = [*ONE_PAGE, page("b.html", "<p>Ghana, Mali and Togo are in the west, and Kenya is in the east.</p>")]


def cells(result, column="capital"):
    return [(entity.name, "; ".join(value.text for value in entity.cell(column))) for entity in result]


@pytest.mark.parametrize("sources", [ONE_PAGE, TWO_PAGES], ids=["one page", "two pages"])
def test_every_row_comes_back_in_its_order_and_spelling(sources):
    rows = ["TOGO", *EXAMPLES, "Atlantis", {"name": ""}, "Mali", "Togo", {"name": "Uganda", "capital": "Entebbe"}]
    result = suchas.fill(rows, sources=sources)
    assert cells(result) == [
        ("TOGO", "Lomé"),
        ("Ghana", "Accra"),
        ("Kenya", "Nairobi"),
        ("Atlantis", ""),
        ("", ""),
        ("Mali", "Bamako"),
        ("Togo", "Lomé"),
        ("Uganda", "Entebbe"),
    ]
    assert result.columns == ("capital",)
    assert result.entities[5].cell("capital")[0].evidence[0].source == "a.html"
    assert result.report.seeds_not_found == ("Atlantis",)
    assert result.report.notes == (
        "capital: filled 3 of 5 blank cells. Still blank: in 1, the name is in no source; in 1, the row has no name.",
    )
    assert "Bamako" in result.explain("mali")
    assert "in no source" in result.explain("Atlantis")


@pytest.mark.parametrize("sources", [ONE_PAGE, TWO_PAGES], ids=["one page", "two pages"])
@pytest.mark.parametrize("names", [["Mali", "Togo"], ["Mali", "Togo", "Ghana"]])
def test_a_heading_alone_fills_its_column(sources, names):
    result = suchas.fill([{"name": name, "capital": None} for name in names], sources=sources)
    assert cells(result) == [(name, CAPITALS[name]) for name in names]


@pytest.mark.parametrize("sources", [ONE_PAGE, TWO_PAGES], ids=["one page", "two pages"])
def test_repeats_that_differ_only_in_their_numbers_are_one_thing(sources):
    orders = [{"name": name, "order": 200_010 + n, "day": f"2020-01-0{n + 1}"} for n, name in enumerate(["Mali"] * 3)]
    assert cells(suchas.fill([*EXAMPLES, *orders], sources=sources))[2:] == [("Mali", "Bamako")] * 3


@pytest.mark.parametrize("sources", [ONE_PAGE, TWO_PAGES], ids=["one page", "two pages"])
def test_a_placeholder_stays_and_is_no_example(sources):
    rows = [{"name": "Mali", "capital": "?"}, {"name": "Uganda", "capital": "TBD"}, {"name": "Kenya", "capital": "-"}]
    result = suchas.fill([*rows, EXAMPLES[0], "Togo"], sources=sources)
    assert [text for _, text in cells(result)] == ["?", "TBD", "-", "Accra", "Lomé"]


@pytest.mark.parametrize(("rows", "cause"), [([], "No row has a name"), (["Ghana", "Kenya"], "no other column")])
def test_rows_that_leave_nothing_to_fill_are_refused(rows, cause):
    with pytest.raises(suchas.SuchasError, match=cause):
        suchas.fill(rows, sources=ONE_PAGE)


def test_an_index_and_loose_pages_fill_one_column(tmp_path):
    rows = list(CAPITALS.items())
    (tmp_path / "old.html").write_text(table(rows[:3]), encoding="utf-8")
    suchas.build_index([tmp_path / "old.html"], tmp_path / "index", workers=1)
    sources = [tmp_path / "index", page("new.html", table([*rows[:2], *rows[3:]]))]
    assert cells(suchas.fill([*EXAMPLES, "Mali", "Togo", "Uganda"], sources=sources)) == rows


def test_the_command_fills_a_sheet_and_never_writes_over_it(tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("name,capital\nGhana,Accra\nTogo,\nKenya,Nairobi\nTogo,\n", encoding="utf-8")
    (tmp_path / "a.html").write_text(table(CAPITALS.items()), encoding="utf-8")
    run = CliRunner().invoke(main, ["fill", str(sheet), "--from", str(tmp_path), "--format", "csv"])
    rows = [row[:2] for row in csv.reader(io.StringIO(run.stdout))][1:]
    assert rows == [["Ghana", "Accra"], ["Togo", "Lomé"], ["Kenya", "Nairobi"], ["Togo", "Lomé"]]
    assert "capital: filled 2 of 2 blank cells." in run.stderr
    again = CliRunner().invoke(main, ["fill", str(sheet), "--from", str(tmp_path / "a.html"), "-o", str(sheet)])
    assert again.exit_code == 1
    assert "Togo,\n" in sheet.read_text(encoding="utf-8")


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "text",
    [
        "ID,Country,score,Capital\n7,Ghana,x,Accra\n8,Kenya,y,Nairobi\n9,Togo,z,{}\n",
        "Capital,Name,aka\nAccra,Ghana,Gold Coast\nNairobi,Kenya,\n{},Togo,\n",
    ],
)
def test_a_sheet_comes_back_under_its_own_headings(tmp_path, text, ending):
    (tmp_path / "sheet.csv").write_text(text.format(""), encoding="utf-8")
    result = suchas.fill(read_rows(tmp_path / "sheet.csv"), sources=ONE_PAGE)
    assert suchas.Result.from_dict(result.to_dict()) == result
    result.save(path := tmp_path / f"filled.{ending}")
    if ending == "csv":
        assert path.read_text(encoding="utf-8") == text.format("Lomé")
    else:
        _, rows = next(sheets(path.read_bytes()))
        assert "".join(",".join(cells) + "\n" for _, cells in rows) == text.format("Lomé")


@pytest.mark.parametrize(
    ("format", "shown"),
    [("html", "<span>Land &lt;b&gt;</span><span>capital"), ("wikitable", "! Land &#60;b&#62; !! capital")],
)
def test_a_report_or_a_wikitable_has_the_sheets_heading_over_the_names(format, shown):
    rows = parse_rows(b"Land <b>,capital\nGhana,Accra\nKenya,Nairobi\nTogo,\n", "sheet.csv")
    assert shown in render(suchas.fill(rows, sources=ONE_PAGE), format).decode()


def test_given_and_family_names_stay_in_their_columns():
    rows = parse_rows(b"Surname,First name,Seat\nLind,Ada,A1\nMoss,Bo,B2\nNash,Cy,\n", "sheet.csv")
    source = page("a.html", table([("Ada Lind", "A1"), ("Bo Moss", "B2"), ("Cy Nash", "C3")], ("Name", "Seat")))
    lines = render(suchas.fill(rows, sources=[source]), "markdown").decode().splitlines()
    assert (lines[0], lines[-1]) == ("| Surname | First name | Seat |", "| Nash | Cy | C3 |")


def test_mappings_keep_the_order_of_their_keys():
    result = suchas.fill([{"capital": "Accra", "Name": "Ghana"}, *EXAMPLES[1:], "Togo"], sources=ONE_PAGE)
    assert result.to_polars().rows(named=True)[-1] == {"capital": "Lomé", "Name": "Togo"}
    assert draw(result, None)[0].splitlines()[-1].split() == ["3", "Lomé", "Togo"]


def test_on_the_web_only_blank_rows_are_searched_for_within_the_budget(serve):
    routes = {"/list": reply(table(list(CAPITALS.items())[:3]))}
    for name, city in CAPITALS.items():
        routes[f"/{name}"] = reply(f"<title>{name}</title><h1>{name}</h1><p>Capital: {city}</p><p>Region: Africa</p>")
    site, asked = serve(routes), []

    def answer(visit):
        asked.append(names := [name for name in CAPITALS if name in visit.query["q"]])
        return searxng(f"{site.url}/{names[0] if len(names) == 1 else 'list'}")["/search"](visit)

    web = quick(searxng_url=serve({"/search": answer}).url, max_lookups=1)
    result = suchas.fill([*EXAMPLES, "Mali", "Togo", "Uganda"], web=web)
    assert cells(result)[2:] == [("Mali", "Bamako"), ("Togo", "Lomé"), ("Uganda", "")]
    assert ["Mali"] not in asked
    assert any("1 of 2" in note for note in result.report.notes)


def test_examples_with_values_that_no_source_has_are_named_or_given_back():
    notes = [
        Document(f"{n}.txt", f"{city} is the capital of {land}.", "text")
        for n, (land, city) in enumerate(CAPITALS.items())
    ]
    rows = [{"name": "Zork", "capital": "Blip"}, {"name": "Quux", "capital": "Blop"}]
    with pytest.raises(suchas.SuchasError, match='"Zork" is in none'):
        suchas.expand(rows, sources=notes)
    assert [row.cell("capital")[0].text for row in suchas.fill(rows, sources=notes)] == ["Blip", "Blop"]
