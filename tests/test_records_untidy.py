"""Pages as spreadsheets, blogs and old editors write them give the same table as a clean page."""

import pytest

from suchas.extractors.records import extract_records
from suchas.model import ACCEPTED, Document, Seed

RIVERS = [
    ("Loire", "France", "1,006"),
    ("Tagus", "Spain", "1,007"),
    ("Vistula", "Poland", "1,047"),
    ("Po", "Italy", "652"),
    ("Severn", "United Kingdom", "354"),
    ("Glomma", "Norway", "621"),
]
CLEAN = {name: {"Country": [country], "Length": [length]} for name, country, length in RIVERS}
BARE = [Seed("Loire"), Seed("Vistula")]
FULL = [Seed(name, {"Country": (country,), "Length": (length,)}) for name, country, length in RIVERS[:3:2]]
HEADER = "<tr><th>River<th>Country<th>Length"
ROW = "<tr><td>{0}<td>{1}<td>{2}"


def each(template, rows=RIVERS):
    return "".join(template.format(*row, n=n) for n, row in enumerate(rows, 2))


def records(page, seeds):
    (found,) = extract_records(Document("page.html", page, "html"), seeds)
    return {record.name: record for record in found.records if record.confidence >= ACCEPTED}


def table(page, seeds):
    return {
        name: {title: [field.text for field in own] for title, own in record.fields.items()}
        for name, record in records(page, seeds).items()
    }


TABLES = {
    "title in one cell": "<tr><td>Rivers<td><td><tr><td>River<td>Country<td>Length" + each(ROW),
    "published sheet": "<tr><th><th>A<th>B<th>C<tr><th>1<td>River<td>Country<td>Length"
    + each("<tr><th>{n}<td>{0}<td>{1}<td>{2}"),
    "header again in capitals": HEADER
    + each(ROW, RIVERS[:3])
    + "<tr><td>RIVER<td>COUNTRY<td>LENGTH"
    + each(ROW, RIVERS[3:]),
    "summary in the foot": HEADER + each(ROW) + "<tfoot><tr><td>All rivers<td><td>4,687",
    "bold average": HEADER + each(ROW) + "<tr><td><b>Average</b><td><td><b>781</b>",
    "footnote links": HEADER + each('<tr><td>{0}<a href="#fn{n}">{n}</a><td>{1}<td>{2}<a href="#x"><sup>{n}</sup></a>'),
    "raised marks on figures": HEADER + each(ROW + "<sup>{n}</sup>"),
    "typed marks": HEADER + each("<tr><td>{0}*<td>{1}¹<td>{2}†"),
    "joiners": HEADER + each("<tr><td>{0}&zwj;<td>{1}&zwnj;<td>{2}"),
    "icon from a style sheet": HEADER + each('<tr><td>{0}<td><span class="flag" title="{1}"></span><td>{2}'),
    "labels for narrow screens": HEADER + each('<tr><td>{0}<td><b class="d-md-none">Country</b> {1}<td>{2}'),
    "plain columns": "".join(
        f"<tr><td>{title}" + each(f"<td>{{{at}}}") for at, title in enumerate(["River", "Country", "Length"])
    ),
}
PAGES = {title: f"<table>{rows}</table>" for title, rows in TABLES.items()} | {
    "drawn with spaces": "<pre>River     Country         Length\n-----     -------         ------\n"
    + each("{0:10}{1:16}{2}\n"),
    "drawn with blocks": each("<div><p>{0}<p>{1}<p>{2}</div>", [("River", "Country", "Length"), *RIVERS]),
    "comment form": each("<h3>{0}</h3><p>Country: {1}<br>Length: {2}</p>") + "<h3>Leave a reply</h3><p>Be kind.</p>",
    "cards behind show more": each('<div class="card c{n}"><b>{0}</b><p>Country: {1}<p>Length: {2}</div>').replace(
        'c7"', 'c7" hidden'
    ),
}


@pytest.mark.parametrize("seeds", [BARE, FULL], ids=["names", "rows"])
@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_same_table_as_a_clean_page(page, seeds):
    assert table(page, seeds) == CLEAN


def test_header_told_by_its_class():
    page = "<table><tr><td class=xl65>River<td class=xl65>Country" + each("<tr><td>{0}<td>{1}")
    assert table(page, BARE) == {name: {"Country": [country]} for name, country, _ in RIVERS}


def test_bold_header_of_two_rows():
    header = "<tr><td rowspan=2><b>River</b><td colspan=2><b>Course</b><tr><td><b>land</b><td><b>km</b>"
    found = table(f"<table>{header}{each(ROW)}", BARE)
    assert list(found) == list(CLEAN)
    assert found["Po"] == {"Course land": ["Italy"], "Course km": ["652"]}


def test_table_without_header_is_read_by_rows():
    assert table(f"<table>{each(ROW)}", BARE)["Po"] == {"column 2": ["Italy"], "column 3": ["652"]}


def test_names_that_look_like_totals_or_marks_stay():
    rows = [*RIVERS, ("Mean", "a", "1"), ("All About Eve", "b", "****"), ("A*", "c", "II*"), ("!!!", "d", "5 km²")]
    expected = {name: {"Country": [country], "Length": [length]} for name, country, length in rows}
    assert table(f"<table>{HEADER}{each(ROW, rows)}", BARE) == expected


def test_words_run_on_past_a_footnote_mark():
    page = f"<table>{HEADER}{each(ROW)}".replace("United", "United<sup>[4]</sup>")
    (country,) = records(page, BARE)["Severn"].fields["Country"]
    assert (country.text, country.quote) == ("United Kingdom", "United[4] Kingdom")


@pytest.mark.parametrize(
    "card", ['<li><img alt="{1}"> {0} ({2} km)', '<div><h3>{0}</h3><p>{2} km</p><div><img title="{1}"></div></div>']
)
def test_value_in_an_image_beside_the_text(card):
    assert table(each(card), FULL) == CLEAN


def test_label_does_not_fill_a_missing_field():
    page = each("<h4>{0}</h4><dl><dt>Country<dd>{1}<dt>Length<dd>{2}</dl>").replace("<dt>Country<dd>Italy", "")
    assert table(page, FULL)["Po"] == {"Length": ["652"]}


def test_unclosed_cards():
    assert table(each("<div class=river><b>{0}</b> {1} <i>({2})</i>"), FULL) == CLEAN


@pytest.mark.parametrize(
    ("opening", "row", "closing"),
    [
        ("<table><caption>{}</caption><tr><th>River<th>Length", "<tr><td>{0}<td>{2}", "</table>"),
        ("<tr><td><b>{}</b><td>", "<tr><td>{0}<td>{2}", ""),
        ("<h3>{}</h3><ul>", "<li>{0} ({2})", "</ul>"),
    ],
    ids=["captions", "bold rows", "headings"],
)
def test_section_applies_to_its_records(opening, row, closing):
    seas = {"Atlantic": [RIVERS[0], RIVERS[1], RIVERS[4]], "Baltic": [RIVERS[2]], "Adriatic": [RIVERS[3]]}
    page = "" if closing else "<table><tr><th>River<th>Length"
    page += "".join(opening.format(sea) + each(row, rivers) + closing for sea, rivers in seas.items())
    expected = {river[0]: [sea] for sea, rivers in seas.items() for river in rivers}
    seeds = [Seed("Loire", {"sea": ("Atlantic",)}), Seed("Vistula", {"sea": ("Baltic",)})]
    assert {name: own["sea"] for name, own in table(page, seeds).items()} == expected
    assert {name: own["section"] for name, own in table(page, BARE).items()} == expected


@pytest.mark.parametrize(
    "cell", ["{1}/{2}", "<a href=a>{1}</a> <a href=b>{2}</a>", "<i class=tag>{1}</i><i class=tag>{2}</i>"]
)
def test_several_values_without_commas(cell):
    rows = [("Finland", "Finnish", "Swedish"), ("Ireland", "Irish", "English"), ("Canada", "English", "French")]
    seeds = [Seed(name, {"speaks": tuple(languages)}) for name, *languages in rows[:2]]
    page = "<table><tr><th>Country<th>Languages" + each("<tr><td>{0}<td>" + cell, rows)
    assert table(page, seeds)["Canada"] == {"speaks": ["English", "French"]}


@pytest.mark.parametrize(
    "item",
    [
        "<li>“{0}” by {1} (p. {2})",
        "<pre>{0:.<12}{1:.<20}p. {2}</pre>",
        "<li><span class=a>{0}</span><span class=b>{1}</span><span class=c>p. {2}</span>",
    ],
)
def test_unlabelled_fields_come_apart(item):
    assert table(each(item), BARE)["Po"] == {"column 2": ["Italy"], "column 3": ["p. 652"]}


def test_class_places_an_unlabelled_field_when_another_is_missing():
    page = each("<div><h3>{0}</h3><p class=a>{1}<p class=b>{2}</div>").replace("<p class=a>Italy", "")
    assert table(page, BARE)["Po"] == {"column 3": ["652"]}


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("<p>省份包括广东、四川、浙江和福建等。", ["广东", "四川", "浙江", "福建"]),
        ("<p>主な県は青森県・岩手県・宮城県・山形県です。", ["青森県", "岩手県", "宮城県", "山形県"]),
        ("<p>الدول: مصر، والأردن، والمغرب، ولبنان.", ["مصر", "الأردن", "المغرب", "لبنان"]),
        ("<select><option>-- Choose --<option>Loire<option>Tagus<option>Po", ["Loire", "Tagus", "Po"]),
    ],
)
def test_words_around_a_list_are_no_names(page, names):
    assert list(table(page, [Seed(name) for name in names[:2]])) == names


def test_negative_brings_the_next_list():
    long = "<h2>Rivers</h2><ul>" + each("<li>{0}") + "</ul>"
    document = Document("page.html", long + "<h2>Longest</h2><p>These are Loire, Vistula, Rhine and Elbe.</p>", "html")
    assert len(extract_records(document, BARE)) == len(extract_records(document, BARE, negatives=["Nile"])) == 1
    found = extract_records(document, BARE, negatives=["severn"])
    assert [record.name for record in found[-1].records] == ["Loire", "Vistula", "Rhine", "Elbe"]
