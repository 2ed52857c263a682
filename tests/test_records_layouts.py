"""Each layout of a list, and each untidiness of a real page, gives the right records."""

import html
import re

import pytest

from suchas.extractors.records import PRESETS, extract_records
from suchas.model import ACCEPTED, Document, Seed

COUNTRIES = [
    ("Ghana", "Accra", "1957"),
    ("Kenya", "Nairobi", "1963"),
    ("Sierra Leone", "Freetown", "1961"),
    ("Mali", "Bamako", "1960"),
    ("Burkina Faso", "Ouagadougou", "1960"),
    ("Uganda", "Kampala", "1962"),
    ("Zambia", "Lusaka", "1964"),
    ("Botswana", "Gaborone", "1966"),
    ("Cape Verde", "Praia", "1975"),
    ("Namibia", "Windhoek", "1990"),
    ("Mauritius", "Port Louis", "1968"),
    ("Angola", "Luanda", "1975"),
]
NAMES = [name for name, _, _ in COUNTRIES]
CHROME = """<html><head><title>Africa</title></head><body><ul><li><a href="/">Home</a><li><a href="/maps">Maps</a>
<li><a href="/about">About us</a></ul><h1>Independence</h1><p>Ghana was early, and Kenya followed six years later.</p>{}
<h2>See also</h2><ul><li>Rivers<li>Lakes<li>Deserts</ul><p>All rights reserved.</p></body></html>"""


def seed(name, **attributes):
    return Seed(name, {key: (value,) if isinstance(value, str) else tuple(value) for key, value in attributes.items()})


def records(page, *seeds, form="html", source="page.html", **options):
    seeds = [Seed(one) if isinstance(one, str) else one for one in seeds]
    found = extract_records(Document(source, page, form), seeds, **options)
    accepted = [record for record in found[0].records if record.confidence >= ACCEPTED] if found else []
    visible = "".join(html.unescape(re.sub("<[^>]*>|&shy;|\u200b", "", page)).split()) + page
    for record in accepted:
        for text, quote in [
            (record.name, record.quote),
            *((f.text, f.quote) for own in record.fields.values() for f in own),
        ]:
            assert text in quote
            assert "".join(quote.split()) in visible or quote in visible
    return accepted


def names(page, *seeds, **options):
    return [record.name for record in records(page, *seeds, **options)]


def table(page, *seeds, **options):
    return {
        record.name: {key: [field.text for field in own] for key, own in record.fields.items()}
        for record in records(page, *seeds, **options)
    }


def each(template, rows=COUNTRIES, joint=""):
    return joint.join(template.format(*row, n=n, stripe="ab"[n % 2]) for n, row in enumerate(rows, 1))


def in_parts(outer, template, size):
    parts = [COUNTRIES[at : at + size] for at in range(0, len(COUNTRIES), size)]
    return "".join(outer.format(each(template, part), n=n) for n, part in enumerate(parts, 1))


ROW = "<tr><td>{}<td>{}<td>{}"
HEAD = "<tr><th>Country<th>Capital<th>Year"
LAYOUTS = {
    "table": f"<table>{HEAD}{each(ROW)}</table>",
    "table without a header": f"<table>{each(ROW)}</table>",
    "striped table": "<table>" + each("<tr class={stripe}><td>{n}<td>{}<td>{}<td>{}") + "</table>",
    "tables by section": in_parts(f"<h2>Part {{n}}</h2><table>{HEAD}{{}}</table>", ROW, 4),
    "repeated header": "<table>" + in_parts(HEAD + "{}", ROW, 4) + "</table>",
    "repeated plain header": "<table>"
    + in_parts("<tr><td><b>Country</b><td><b>Capital</b><td><b>Year</b>{}", ROW, 4)
    + "</table>",
    "total row": f"<table>{HEAD}{each(ROW)}<tr><td>Total<td>12<td></table>",
    "layout table": f"<table><tr><td>Menu<td><table>{HEAD}{each(ROW)}</table></table>",
    "folded table": f"<table>{HEAD}{HEAD[4:]}"
    + "".join(ROW.format(*a) + ROW[4:].format(*b) for a, b in zip(COUNTRIES[:6], COUNTRIES[6:], strict=True))
    + "</table>",
    "one to a column": f"<table><tr><th>{each('<th>{}')}"
    f"<tr><th>Capital{each('<td>{1}')}<tr><th>Year{each('<td>{2}')}</table>",
    "frozen column": f"<table><tr><th>Country{each('<tr><td>{}')}</table>"
    f"<table><tr><th>No.<th>Capital<th>Year{each('<tr><td>{n}<td>{1}<td>{2}')}</table>",
    "two rows each": "<table>" + each("<tr><td colspan=2><b>{}</b><tr><td>{}<td>{}") + "</table>",
    "a table each": each("<table><tr><th colspan=2>{}<tr><td>Capital<td>{}<tr><td>Year<td>{}</table>"),
    "grid of cells": "<table>" + in_parts("<tr>{}", "<td><b>{}</b><br>{}<br>{}", 3) + "</table>",
    "items": "<ul>" + each("<li>{} – {} ({})") + "</ul>",
    "items with commas": "<ol>" + each("<li><a href='/{n}'>{}</a>, {}, {}") + "</ol>",
    "items by section": in_parts("<h2>Group {n}</h2><ul>{}</ul>", "<li>{}: {} ({})", 3),
    "items in columns": in_parts("<div class=col><ul>{}</ul></div>", "<li>{}: {} ({})", 4),
    "nested items": "<ul>" + each("<li>{}<ul><li>Capital: {}<li>Year: {}</ul>") + "</ul>",
    "cards": "<div>" + each("<div class=card><h3>{}</h3><p class=city>{}</p><span>Since {}</span></div>") + "</div>",
    "cards in rows": in_parts("<div class=row>{}</div>", "<div><p>{}</p><p>{}</p><p>{}</p></div>", 3),
    "inline cards": "<div>"
    + each("<a href='/{n}'><span class=n>{}</span> <span class=c>{}</span> <i>{}</i></a> ")
    + "</div>",
    "headings": each("<h3>{n}. {}</h3><p>The capital is {}.</p><p>It has been independent since {}.</p>"),
    "value above the name": "<div>"
    + each("<div class=y>{2}</div><div class=n>{0}</div><div class=c>{1}</div>")
    + "</div>",
    "definitions": "<dl>" + each("<dt>{}<dd>{}<dd>{}") + "</dl>",
    "breaks": "<p>" + each("{} - {} - {}<br>") + "</p>",
    "blocks of breaks": "<div>" + each("{}<br>{}<br>{}<br><br>") + "</div>",
    "rules": "<div>" + each("<b>{}</b><br>Capital: {}<br>Year: {}<hr>") + "</div>",
    "preformatted": "<pre>" + each("{:<15}{:<14}{}\n") + "</pre>",
    "sentence": "<p>The states are "
    + each("{} ({}, {})", COUNTRIES[:-1], ", ")
    + each(" and {} ({}, {}). All are in Africa.", COUNTRIES[-1:]),
    "semicolons": "<p>" + each("{}, {}, {}", joint="; ") + "</p>",
    "unclosed tags": "<ul>" + each("<li><font size=2><b>{}</b> / {} / {}") + "</ul>",
    "deep": "<div>" * 5_000 + "<ul>" + each("<li>{} – {} ({})") + "</ul>" + "</div>" * 5_000,
}
TEXTS = {
    "lines": "Independence\n\n" + each("{n}. {} - {} ({})\n") + "\nCompiled from public records over several years.\n",
    "tabs": each("{}\t{}\t{}\n"),
    "commas": "country,capital,year\n" + each("{},{},{}\n"),
    "blocks": each("{}\nCapital: {}\nYear: {}\n\n"),
}
CASES = {name: (CHROME.format(page), "html") for name, page in LAYOUTS.items()}
CASES |= {f"text {name}": (text, "text") for name, text in TEXTS.items()}
PAIRS = [(0, 1), (2, 9), (3, 6)]


@pytest.mark.parametrize("pair", PAIRS, ids=str)
@pytest.mark.parametrize("layout", CASES)
def test_two_rows_give_the_whole_table(layout, pair):
    page, form = CASES[layout]
    seeds = [seed(COUNTRIES[at][0], capital=COUNTRIES[at][1], year=COUNTRIES[at][2]) for at in pair]
    found = table(page, *seeds, form=form)
    assert [(name, *row.get("capital", ()), *row.get("year", ())) for name, row in found.items()] == COUNTRIES


@pytest.mark.parametrize("pair", PAIRS, ids=str)
@pytest.mark.parametrize("layout", CASES)
def test_two_names_give_every_name(layout, pair):
    page, form = CASES[layout]
    assert names(page, *(NAMES[at] for at in pair), form=form) == NAMES


@pytest.mark.parametrize("pair", PAIRS, ids=str)
@pytest.mark.parametrize(
    "page",
    [
        "<p>Members include " + ", ".join(NAMES[:-1]) + ", and Angola. Others may join.</p>",
        "<p>" + " | ".join(f"<a href='/{n}'>{name}</a>" for n, name in enumerate(NAMES)) + "</p>",
        "<p>" + " ".join(f"<a href='/{n}'>{name}</a>" for n, name in enumerate(NAMES)) + "</p>",
        "<table>" + in_parts("<tr>{}", "<td>{}", 3) + "</table>",
        "<table><tr>" + in_parts("<td>{}", "{}<br>", 4) + "</table>",
        "<select>" + each("<option>{}") + "</select>",
        "<ul>" + each("<li><a href='/{n}'>{}</a>", COUNTRIES[:10]) + "<li><b>Mauritius</b><li>Angola</ul>",
    ],
    ids=["prose", "bars", "links", "grid", "columns", "options", "odd items"],
)
def test_lists_of_names_alone(page, pair):
    assert names(CHROME.format(page), *(NAMES[at] for at in pair)) == NAMES


def test_a_comma_list_over_several_lines():
    page = in_parts("<p>Group {n}: {}</p>", "{}, ", 4).replace(", </p>", "</p>")
    assert names(CHROME.format(page), "Kenya", "Zambia") == NAMES


@pytest.mark.parametrize("layout", ["table", "one to a column", "rules", "nested items", "a table each", "text blocks"])
def test_bare_names_give_the_columns_under_the_pages_labels(layout):
    page, form = CASES[layout]
    assert table(page, "Kenya", "Zambia", form=form)["Mali"] == {"Capital": ["Bamako"], "Year": ["1960"]}


@pytest.mark.parametrize("layout", ["table without a header", "items", "breaks", "preformatted", "cards in rows"])
def test_bare_names_give_unlabelled_fields_as_numbered_columns(layout):
    assert table(CASES[layout][0], "Kenya", "Zambia")["Mali"] == {"column 2": ["Bamako"], "column 3": ["1960"]}


def test_an_empty_column_of_the_seeds_is_filled_by_its_name():
    assert table(LAYOUTS["table"], seed("Kenya", capital=()), "Ghana")["Mali"]["capital"] == ["Bamako"]


CARTOONS = """<div>
<p><b>2: CLEANING HOUSE</b><br>Rel 2/19/38<br>Supervised by Robert Allen</p>
<p><b>3: BLUE MONDAY</b><br>Rel 4/2/38<br>Supervised by William Hanna</p>
<p><b>100: WHAT'S BUZZIN' BUZZARD?</b><br>Rel 11/27/43<br>Directed by Tex Avery; Animation: Ed Love,
Ray Abrams, Preston Blair</p>
<p><b>101: THE STORK'S HOLIDAY</b><br>Rel 10/23/43<br>Directed by George Gordon; Animation: Michael Lah, Rudy Zamora;
Story: Otto Englander, Webb Smith</p>
<p><b>319: SCAT CATS</b><br>Rel 7/26/57<br>Directed by Joseph Barbera and William Hanna;
Animation: Kenneth Muse, Carlo Vinci;
Story: Homer Brightman; Layout: Dick Bickenbach</p>
<p><b>320: ONE DROOPY KNIGHT</b><br>Rel 12/6/57<br>Directed by Michael Lah; Animation: Bill Schipek, Ken Southworth;
Story: Homer Brightman; Layout: Ed Benedict</p>
<p><b>321: FEEDIN' THE KIDDIE</b><br>Rel 6/7/57<br>Directed by Joseph Barbera and William Hanna;
Animation: Irvin Spence,
Ray Patterson; Layout: Dick Bickenbach</p></div>"""
INFOBOXES = [
    seed(
        "Scat Cats (film)",
        director=["William Hanna", "Joseph Barbera"],
        story="Homer Brightman",
        released="July 26, 1957",
        music="Scott Bradley",
    ),
    seed(
        "One Droopy Knight",
        director="Michael Lah",
        story="Homer Brightman",
        released="1957-12-06",
        voices=["Bill Thompson", "Daws Butler"],
    ),
]


def test_the_papers_figure_2_from_infoboxes():
    found = table(CARTOONS, *INFOBOXES)
    assert len(found) == 7
    assert found["WHAT'S BUZZIN' BUZZARD?"] == {
        "director": ["Tex Avery"],
        "released": ["11/27/43"],
        "Animation": ["Ed Love", "Ray Abrams", "Preston Blair"],
    }
    assert found["FEEDIN' THE KIDDIE"]["director"] == ["Joseph Barbera", "William Hanna"]
    assert found["THE STORK'S HOLIDAY"]["story"] == ["Otto Englander", "Webb Smith"]
    assert "story" not in found["FEEDIN' THE KIDDIE"]
    assert "story" not in found["BLUE MONDAY"]


def test_figure_2_from_bare_names():
    found = table(CARTOONS, "Scat Cats", "One Droopy Knight")
    assert found["BLUE MONDAY"] == {"Rel": ["4/2/38"], "Supervised by": ["William Hanna"]}


@pytest.mark.parametrize("preset", PRESETS)
def test_the_papers_systems_read_figure_2(preset):
    found = table(CARTOONS, *INFOBOXES, config=PRESETS[preset])
    assert found["FEEDIN' THE KIDDIE"]["director"] == ["Joseph Barbera", "William Hanna"]
    assert "BLUE MONDAY" in found


def test_a_missing_field_stays_empty_and_shifts_nothing():
    page = LAYOUTS["cards"].replace("<p class=city>Bamako</p>", "").replace("<span>Since 1962</span>", "")
    found = table(page, seed("Ghana", capital="Accra", year="1957"), seed("Kenya", capital="Nairobi", year="1963"))
    assert (found["Mali"], found["Uganda"]) == ({"year": ["1960"]}, {"capital": ["Kampala"]})


@pytest.mark.parametrize("layout", ["table", "items", "cards"])
def test_seeds_that_match_in_part(layout):
    seeds = [
        seed("GHANA", capital="Acccra", year="1957"),
        seed("Kenya (country)", capital="Nairobi"),
        seed("Peru", capital="Lima"),
    ]
    assert table(LAYOUTS[layout], *seeds)["Mali"] == {"capital": ["Bamako"], "year": ["1960"]}


@pytest.mark.parametrize("wrong", ["Lusaka", "Rivers", "Maps", "Peru"])
@pytest.mark.parametrize("layout", ["table", "table without a header", "items", "cards"])
def test_one_wrong_seed_among_several_spoils_nothing(layout, wrong):
    assert names(CASES[layout][0], wrong, "Mali", "Uganda") == NAMES


def test_a_misspelt_seed_is_found_if_it_is_long():
    assert names(LAYOUTS["items"], "Burkina Fasso", "Kenya") == NAMES
    assert names(LAYOUTS["items"], "Gambia", "Kenya") == []


def test_people_under_other_spellings():
    people = ["Curie, Marie", "Bohr, Niels", "Röntgen, Wilhelm", "Fermi, Enrico", "Planck, Max"]
    page = "<ul>" + "".join(f"<li>{name}" for name in people)
    assert names(page, "Niels Henrik Bohr", "Wilhelm Rontgen") == people
    assert names(page, Seed("Maria Skłodowska", aliases=("Marie Curie",)), "Max Planck") == people


def test_thousands_of_seeds_work_from_those_on_the_page():
    found = records(LAYOUTS["table"], *(f"Asteroid {n}" for n in range(2_000)), "Mali", "Ghana", "Angola")
    assert {record.name: record.seed for record in found if record.seed} == {
        "Mali": 2_000,
        "Ghana": 2_001,
        "Angola": 2_002,
    }


def test_every_seed_in_a_long_list_is_marked():
    found = records(
        "<ul>" + each("<li>Asteroid {}", [(n,) for n in range(300)]), *(f"Asteroid {n}" for n in range(200))
    )
    assert [record.seed for record in found] == [*range(200), *[None] * 100]


@pytest.mark.parametrize(
    "page", ["", "<p>Ghana is far from Kenya.</p>", "<p>Ghana alone.</p>", "<frameset></frameset>"]
)
def test_a_page_without_a_list_gives_nothing(page):
    assert names(page, "Ghana", "Kenya") == []


@pytest.mark.parametrize(
    ("outer", "inner", "wrapper"),
    [
        ("<h2>{}</h2><ul>{}</ul>", "<li>{}", "{}"),
        ("<b>{}</b><br>{}", "{}<br>", "<div>{}</div>"),
        ("<li>{}<ul>{}</ul>", "<li>{}", "<ul>{}</ul>"),
        ("<tr><th colspan=2>{}{}", "<tr><td>{}<td>solid", "<table><tr><th>Element<th>State{}</table>"),
    ],
)
@pytest.mark.parametrize("other", [("Sodium", "Alkali metals"), ("Calcium", "Alkaline earths")])
def test_a_value_in_a_heading_applies_to_the_records_beneath(outer, inner, wrapper, other):
    groups = {
        "Alkali metals": ["Lithium", "Sodium", "Potassium"],
        "Alkaline earths": ["Beryllium", "Magnesium", "Calcium"],
        "Coinage metals": ["Copper", "Silver", "Gold"],
    }
    page = wrapper.format(
        "".join(outer.format(title, "".join(map(inner.format, own))) for title, own in groups.items())
    )
    found = table(page, seed("Lithium", group="Alkali metals"), seed(other[0], group=other[1]))
    assert {name: row["group"] for name, row in found.items()} == {
        name: [title] for title, own in groups.items() for name in own
    }


def test_spans_sort_keys_footnotes_images_and_links():
    page = """<table><tr><th rowspan=2>Country<th colspan=2>Government<th rowspan=2>Coast<tr><th>Seats<th>Region
    <tr><td><span style="display:none">Ghana !</span><a href="/ghana">Ghana</a><sup>[1]</sup>
    <td>Accra<td rowspan=2>West<td><img alt=Yes>
    <tr><td><a href="mali.html">Mali</a><sup class=reference><a href="#n">2</a></sup><td>Bamako[3]<td><img title=No>
    <tr><td>Kenya*<td>Nairobi<td rowspan="9;">East<td><img alt=Yes>
    <tr><td><img alt=Flag> <a href="javascript:x()">Burundi</a><td>Gitega<br>Bujumbura<td><img alt=No></table>"""
    assert table(page, "Ghana", "Kenya") == {
        "Ghana": {"Government Seats": ["Accra"], "Government Region": ["West"], "Coast": ["Yes"]},
        "Mali": {"Government Seats": ["Bamako"], "Government Region": ["West"], "Coast": ["No"]},
        "Kenya": {"Government Seats": ["Nairobi"], "Government Region": ["East"], "Coast": ["Yes"]},
        "Burundi": {"Government Seats": ["Gitega", "Bujumbura"], "Government Region": ["East"], "Coast": ["No"]},
    }
    links = [record.link for record in records(page, "Ghana", "Kenya", source="https://example.org/africa/")]
    assert links == ["https://example.org/ghana", "https://example.org/africa/mali.html", "", ""]


def test_values_are_never_silently_changed():
    values = ["01234", "NA", "None", "53,2", "1.234", "3/4/05"]
    page = "<table><tr><th>Country<th>Code" + "".join(
        f"<tr><td>{name}<td>{value}" for name, value in zip(NAMES, values, strict=False)
    )
    fields = [record.fields["Code"][0] for record in records(page, "Ghana", "Kenya")]
    assert [(field.text, field.value) for field in fields] == [(value, value) for value in values]


def test_a_column_settles_the_order_of_its_dates():
    page = "<table><tr><th>Country<th>Day<tr><td>Ghana<td>6/3/1957<tr><td>Kenya<td>12/12/1963<tr><td>Mali<td>22/9/1960"
    assert records(page, "Ghana", "Kenya")[0].fields["Day"][0].value == "1957-03-06"


def test_and_and_commas_inside_one_value():
    rows = [
        ("Accra", "Ghana"),
        ("Lima", "Peru"),
        ("Port of Spain", "Trinidad and Tobago"),
        ("Seoul", "Korea, Republic of"),
    ]
    found = table(f"<table><tr><th>City<th>Country{each('<tr><td>{}<td>{}', rows)}</table>", "Accra", "Lima")
    assert [(city, *row["Country"]) for city, row in found.items()] == rows


def test_odd_spaces_and_curly_quotes():
    page = "<ul><li>Sierra&nbsp;Leone<li>Côte d’Ivoire<li>Mada&shy;gascar<li>Gha\u200bna<li>Mali</ul>"
    assert names(page, "Sierra Leone", "Cote d'Ivoire") == [
        "Sierra Leone",
        "Côte d’Ivoire",
        "Madagascar",
        "Ghana",
        "Mali",
    ]


@pytest.mark.parametrize("pair", [("C++", "X"), ("1984", "U2"), ("5-FU", "C"), (".NET", "C#")])
@pytest.mark.parametrize("template", ["<li>{}", "<li>{} (see below)"])
def test_short_and_odd_names(pair, template):
    odd = ["C++", "C", "C#", "5-FU", "U2", "X", "1984", ".NET", "A*", "Yahoo!"]
    assert names("<ul>" + "".join(map(template.format, odd)), *pair) == odd


@pytest.mark.parametrize(
    ("template", "rows"),
    [
        ("<li>{}（省会：{}）", [("广东", "广州"), ("四川", "成都"), ("黑龙江", "哈尔滨"), ("云南", "昆明")]),
        ("<li>{}的省会是{}。", [("广东", "广州"), ("四川", "成都"), ("黑龙江", "哈尔滨"), ("云南", "昆明")]),
        (
            "<li>{}の県庁所在地は{}です",
            [("愛知県", "名古屋市"), ("宮城県", "仙台市"), ("埼玉県", "さいたま市"), ("石川県", "金沢市")],
        ),
        ("<li>{}، {}", [("مصر", "القاهرة"), ("العراق", "بغداد"), ("الأردن", "عمّان"), ("لبنان", "بيروت")]),
        ("<li>{} — {}", [("Франция", "Париж"), ("Италия", "Рим"), ("Южная Корея", "Сеул"), ("Чехия", "Прага")]),
    ],
)
def test_other_scripts(template, rows):
    found = table(f"<ul>{each(template, rows)}</ul>", *(seed(name, capital=city) for name, city in rows[:2]))
    assert [(name, *row["capital"]) for name, row in found.items()] == rows


def test_a_list_without_spaces():
    assert names("<p>直辖市包括北京、上海、天津和重庆。它们都很大。</p>", "北京", "上海") == [
        "北京",
        "上海",
        "天津",
        "重庆",
    ]


@pytest.mark.parametrize("template", ["<tr><td>Asteroid {0}<td>{1}", "<li>Asteroid {0} ({1})"])
def test_a_list_longer_than_one_batch(template):
    rows = [(n, 1800 + n % 200) for n in range(1_200)]
    page = ("<table>" if "td" in template else "<ul>") + each(template, rows)
    found = table(page, seed("Asteroid 3", year="1803"), seed("Asteroid 1100", year="1900"))
    assert found == {f"Asteroid {n}": {"year": [str(year)]} for n, year in rows}
