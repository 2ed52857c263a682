"""Kinds of cell that went wrong: other forms of a name, codes, namesakes, spellings, cut values and large sheets."""

import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import suchas
from suchas.attributes.normal_forms import in_one_form
from suchas.attributes.routes.phrases import Phrases
from suchas.attributes.routes.windows import Windows
from suchas.index.read.corpus import Corpus
from suchas.model import Document, Value
from suchas.query.sources import Sources


def page(title, body):
    return Document(f"{title}.html", f"<title>{title}</title>{body}", "html")


def table(rows, header=()):
    head = f"<tr><th>{'<th>'.join(header)}" if header else ""
    return f"<table>{head}" + "".join("<tr><td>" + "<td>".join(row) for row in rows) + "</table>"


@pytest.fixture
def fill(monkeypatch):
    """Fills from the documents as one corpus, with the record extractor left out."""

    def run(rows, documents, about=None):
        corpus = Corpus.of(documents, pytest.fail)
        monkeypatch.setattr("suchas.pipeline.fill._from_records", lambda *given: [])
        return suchas.fill(rows, sources=Sources(indexes=(corpus,)), about=about)

    return run


def sheet(facts, column, shown=2):
    return [{"name": name, column: value if n < shown else None} for n, (name, value) in enumerate(facts.items())]


def cells(result, column):
    return ["; ".join(value.text for value in entity.cell(column)) for entity in result]


@pytest.mark.parametrize(
    ("ours", "theirs", "names"),
    [
        ("University of {}", "{}", "Iowa Michigan Oregon Utah Kansas"),
        ("{}", "{}-gu", "Gangnam Mapo Jongno Songpa Nowon"),
        ("{} County", "{}", "Marin Napa Sonoma Yolo Kern"),
        ("Ada {}", "Ada Mary {}", "Lind Moss Nash Orr Pike"),
    ],
)
def test_a_table_may_name_the_rows_in_another_form(fill, ours, theirs, names):
    years = dict(zip(names.split(), ("1847", "1817", "1876", "1850", "1865"), strict=True))
    documents = [
        page("Register", table([(theirs.format(name), year) for name, year in years.items()], ("Name", "Since")))
    ]
    rows = sheet({ours.format(name): year for name, year in years.items()}, "since")
    assert cells(fill(rows, documents), "since") == list(years.values())


def test_a_name_may_end_the_corpus_in_fewer_words_than_the_row_has(fill):
    seats = {"Ghana": "Accra", "Kenya": "Nairobi", "Vi Et Nam": "Hanoi"}
    documents = [
        page("Seats", table([("Accra", "Ghana"), ("Nairobi", "Kenya")]) + "<p>Vi et nam. We flew on to Vietnam")
    ]
    assert cells(fill(sheet(seats, "seat"), documents), "seat")[:2] == ["Accra", "Nairobi"]


def test_a_surname_in_a_table_of_other_things_is_not_the_row(fill):
    states = {"Wellton": "Ohio", "Vasser": "Maine", "Bryant": "Utah", "Barnard": ""}
    senators = [("Ann Roe", "Iowa"), ("Isaac Barnard", "Texas"), ("Bo Lind", "Ohio"), ("Cy Nash", "Maine")]
    documents = [
        page("Colleges", table(list(states.items())[:3], ("College", "State"))),
        page("Senate", table(senators, ("Senator", "State"))),
    ]
    assert cells(fill(sheet(states, "state"), documents), "state") == list(states.values())


CODES = {"Manitoba": "MB", "Alberta": "AB", "Ontario": "ON", "Indiana": "IN", "Oregon": "OR"}


def test_a_code_may_be_spelt_like_a_function_word(fill):
    documents = [page("Codes", table(CODES.items(), ("Place", "Postal")))]
    assert cells(fill(sheet(CODES, "code"), documents), "code") == list(CODES.values())


@pytest.mark.parametrize("shown", [0, 2])
def test_a_value_may_stand_only_in_the_members_infobox(fill, shown):
    documents = [
        page(name, f"{table([('Flower', 'Rose'), ('Abbreviation', code)])}<p>{name} is a region of North America.</p>")
        for name, code in CODES.items()
    ]
    assert cells(fill(sheet(CODES, "abbreviation", shown), documents), "abbreviation") == list(CODES.values())


def test_a_heading_over_dates_in_many_forms_asks_for_years(fill):
    dates = {"Red Sky": "spring 1950", "Old Road": "May 1971", "Far Hill": "1962 (in parts)", "Blue Lake": "June 1980"}
    documents = [page("Novels", table(dates.items(), ("Title", "Published")))]
    assert cells(fill(sheet(dates, "published", 0), documents), "published") == ["1950", "1971", "1962", "1980"]


TOWNS = [
    ("Salem", "Oregon", "175535"),
    ("Bangor", "Maine", "31753"),
    ("Portland", "Oregon", "652503"),
    ("Portland", "Maine", "68408"),
    ("Augusta", "Georgia", "202081"),
    ("Augusta", "Maine", "18899"),
]


@pytest.mark.parametrize(
    "documents",
    [
        [page("Towns", table(TOWNS, ("Town", "State", "Population")))],
        [page(f"{t} ({s})", f"<p>{t} is a city in the state of {s}.</p><p>Population: {n}</p>") for t, s, n in TOWNS],
    ],
    ids=["rows", "own pages"],
)
@pytest.mark.parametrize("alone", [False, True])
def test_a_rows_other_cells_tell_it_from_its_namesakes(fill, documents, alone):
    wanted = [town for town in TOWNS if town[2] != "202081"]
    rows = [{"name": t, "state": s, "population": n if k < 2 else None} for k, (t, s, n) in enumerate(wanted)]
    result = suchas.fill(rows, sources=documents) if alone else fill(rows, documents)
    assert cells(result, "population") == [n for _, _, n in wanted]


def test_namesakes_that_no_source_tells_apart_stay_blank_and_say_why(fill):
    documents = [page("Towns", table([(town, n) for town, _, n in TOWNS[:3]], ("Town", "Population")))]
    rows = [{"name": t, "state": s, "population": n if k < 2 else None} for k, (t, s, n) in enumerate(TOWNS[:4])]
    result = fill(rows, documents)
    assert cells(result, "population")[2:] == ["", ""]
    assert "in 2, another row has the name" in result.report.notes[-1]


def test_a_remake_is_not_the_film_whose_year_it_mentions(fill):
    made = [("Red Sky", "1950", "Ann Roe"), ("Old Road", "1971", "Bo Lind"), ("Far Hill", "1962", "Cy Nash")]
    remark = "Much of it was shot in winter, on a coast. It is a remake of the 1962 film."
    documents = [
        page(f"{film} ({year} film)", f"<p>{film} is a {year} film directed by {director}. {more}</p>")
        for film, year, director, more in [*((*row, "") for row in made), ("Far Hill", "1991", "Di Moss", remark)]
    ]
    rows = [{"name": f, "year": year, "director": d if n < 2 else None} for n, (f, year, d) in enumerate(made)]
    assert cells(fill(rows, documents), "director")[2] == "Cy Nash"


def test_the_page_of_a_namesake_that_is_unlike_the_others_gives_no_value(fill):
    born = {"Henry VIII": "1491", "Charles I": "1600", "Edward VI": "1537", "James I": "1566"}
    documents = [
        page(name, f"<p>{name} (born {year}) was King of England and ruled Ireland from London.</p>")
        for name, year in born.items()
    ]
    documents.append(page("James I (Aragon)", "<p>James I (born 1208) was a count of Barcelona in Spain.</p>"))
    assert cells(fill(sheet(born, "born"), documents, "kings of England"), "born") == list(born.values())


def test_two_spellings_of_one_value_are_no_rivals(fill):
    money = {"Ghana": "Cedi", "Nigeria": "Naira", "Angola": "Kwanza", "Mali": "CFA franc"}
    documents = [
        page("Money", table(money.items(), ("Country", "Currency"))),
        page("Rates", table([(v, k) for k, v in (money | {"Mali": "CFA Franc BCEAO"}).items()], ("Currency", "State"))),
    ]
    (value,) = fill(sheet(money, "currency"), documents).entities[-1].attributes["currency"]
    assert value.text in ("CFA franc", "CFA Franc BCEAO")
    assert not value.rival


@pytest.mark.parametrize("form", ["In stock ({} available)", "Room {}, North Wing", "{} km"])
def test_a_value_has_the_whole_form_of_the_examples(fill, form):
    facts = {name: form.format(20 + n) for n, name in enumerate(("Red Mars", "Blue Lake", "Old Road", "Far Hill"))}
    assert cells(fill(sheet(facts, "state"), [page("Shop", table(facts.items()))]), "state") == list(facts.values())


@pytest.mark.parametrize(
    ("texts", "examples", "values"),
    [
        ({"20,244,154": "20244154", "498,144": "498,144"}, [], ["20244154", "498144"]),
        ({"20244154": "20244154", "498,144": "498,144"}, ["3,000,100"], ["20,244,154", "498,144"]),
        ({"20244154": "20244154", "498.144": "498.144"}, [], ["20244154", "498144"]),
        ({"12": "12", "3.142": "3.142"}, [], ["12", "3.142"]),
        ({"1,5": "1.5", "1,250": "1,250"}, [], ["1.5", "1,250"]),
    ],
)
def test_a_columns_numbers_have_one_form(texts, examples, values):
    column = {n: (Value(text, value),) for n, (text, value) in enumerate(texts.items())}
    assert [cell[0].value for cell in in_one_form(column, examples).values()] == values


def made_up_names(count):
    names = ["".join(parts).title() for parts in itertools.product("bdfgklmnprstvz", "aeiou", repeat=2)]
    return random.Random(0).sample([f"{name}{end}" for name in names for end in ("ra", "ko")], count)


def test_every_row_of_a_long_sheet_is_filled(fill):
    facts = {name: str(3000 + 13 * n) for n, name in enumerate(made_up_names(5200))}
    documents = [page("Ants", table(facts.items(), ("Name", "Count")))]
    assert cells(fill(sheet(facts, "count"), documents), "count") == list(facts.values())


def test_every_column_of_a_wide_sheet_is_filled(fill):
    columns = [f"{name} count" for name in made_up_names(20)[8:]]
    rows = [(name, *(str(3000 + 13 * n + k) for k in range(12))) for n, name in enumerate(made_up_names(8))]
    others = [Document(f"note{n}", f"Note {n}", "text") for n in range(1001)]
    given = [dict(zip(("name", *columns), row, strict=True)) for row in rows[:2]]
    result = fill([*given, *(row[0] for row in rows[2:])], [page("Census", table(rows, ("Name", *columns))), *others])
    assert [cells(result, column) for column in columns] == [[row[n] for row in rows] for n in range(1, 13)]


@pytest.mark.parametrize(
    ("title", "header", "others"),
    [("Royal Arsenal Railway", "Name", 12), ("Flag of the states", "State", 0)],
    ids=["a few namesakes", "a page about something else"],
)
def test_a_column_that_means_nothing_away_from_its_page_is_not_shown(title, header, others):
    names = ["Ohio", "Texas", "Maine", "Utah", "Iowa"]
    rows = [(name, str(1160 + 7 * n)) for n, name in enumerate([*names, *(f"Engine {n}" for n in range(others))])]
    documents = [page(title, table(rows, (header, "Works number")))]
    for n, other in enumerate(("Parks", "Courts", "Schools", "Roads")):
        documents.append(page(other, "<ul>" + "".join(f"<li>{name}" for name in names[n:] + names[:n]) + "</ul>"))
    result = suchas.expand(names[:2], sources=documents, about="states")
    assert {entity.name for entity in result} >= set(names)
    assert result.columns == ()


@pytest.mark.parametrize(
    ("address", "opening", "columns"),
    [("List_of_states", "A poster of 1938", ("Area",)), ("1938_contest_of_the_states", "States", ())],
)
def test_a_page_without_a_title_is_about_what_its_address_says(address, opening, columns):
    names = ["Ohio", "Texas", "Maine", "Utah", "Iowa"]
    body = table([(name, str(1160 + 7 * n)) for n, name in enumerate(names)], ("State", "Area"))
    documents = [Document(f"https://a.example/wiki/{address}", f"<p>{opening}</p>{body}", "html")]
    for n, other in enumerate(("Parks", "Courts", "Schools", "Roads")):
        documents.append(page(other, "<ul>" + "".join(f"<li>{name}" for name in names[n:] + names[:n]) + "</ul>"))
    corpus = Corpus.of(documents, pytest.fail)
    assert suchas.expand(names[:2], sources=Sources(indexes=(corpus,)), about="states").columns == columns


words = st.lists(st.sampled_from(["red", "hill", "new", "york"]), min_size=1, max_size=3).map(" ".join)


@settings(max_examples=30, deadline=None)
@given(st.lists(words, min_size=1, max_size=4), st.lists(words, min_size=1, max_size=8).map(" ".join))
def test_phrases_are_found_by_their_first_word_and_the_rest_in_any_order(phrases, text):
    corpus, parts = Corpus.of([Document("a", text, "text")], pytest.fail), text.split()
    windows = Windows(corpus, corpus.doc_starts[:1], corpus.doc_starts[:1] + len(parts))
    found = set(zip(*(array.tolist() for array in Phrases(corpus, phrases).within(windows)), strict=True))
    spans = itertools.combinations(range(len(parts) + 1), 2)
    wanted = [(phrase.split()[0], sorted(phrase.split())) for phrase in phrases]
    assert found == {
        (n, a, b) for a, b in spans for n, one in enumerate(wanted) if one == (parts[a], sorted(parts[a:b]))
    }


@pytest.mark.parametrize("verb", ["applied to join", "did not join", "voted never to join"])
def test_what_did_not_happen_gives_no_value(fill, verb):
    joined = {"Arland": "1973", "Brevia": "1981", "Corvo": "1995", "Dunmark": "1992"}
    said = [f"{name} joined the Union in {year}." for name, year in list(joined.items())[:3]]
    documents = [
        Document(f"{n}.txt", text, "text") for n, text in enumerate([*said, f"Dunmark {verb} the Union in 1992."])
    ]
    assert cells(fill(sheet(joined, "year joined"), documents), "year joined") == ["1973", "1981", "1995", ""]
