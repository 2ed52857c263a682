import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from suchas.attributes.discovery.tables import new_attributes
from suchas.attributes.filling import asked_claims
from suchas.attributes.routes.members import Members
from suchas.attributes.values import fuse
from suchas.index.read.corpus import Corpus
from suchas.model import Document, Seed
from suchas.query.search import Query, Search
from suchas.steps import Member

CAPITALS = {
    "Ghana": "Accra",
    "Kenya": "Nairobi",
    "Mali": "Bamako",
    "Senegal": "Dakar",
    "Togo": "Lomé",
    "Uganda": "Kampala",
    "Zambia": "Lusaka",
    "Ethiopia": "Addis Ababa",
}
MEDALS = {
    "Lars Ahlfors": "1936",
    "Atle Selberg": "1950",
    "Klaus Roth": "1958",
    "John Milnor": "1962",
    "Paul Cohen": "1966",
    "Alain Connes": "1982",
}


def page(source, body, title=""):
    return Document(source, f"<html><head><title>{title}</title></head><body>{body}</body></html>", "html")


def table(rows, header=()):
    head = "<tr>" + "".join(f"<th>{label}</th>" for label in header) + "</tr>" if header else ""
    return f"<table>{head}" + "".join("<tr><td>" + "</td><td>".join(row) + "</td></tr>" for row in rows) + "</table>"


def items(lines):
    return "<ul>" + "".join(f"<li>{line}</li>" for line in lines) + "</ul>"


def seeds_of(facts, column, count=2):
    return [Seed(name, {column: (facts[name],)}) for name in list(facts)[:count]]


def fill(documents, names, seeds, about="", all_columns=False, doubtful=()):
    """Each name's attributes, and the columns. Every quote is checked on the way."""
    corpus = Corpus.of(documents, pytest.fail)
    numbers = {seed.name: n for n, seed in enumerate(seeds)}
    terms = corpus.terms(list(names)).tolist()
    members = [
        Member(name, (), (term,) if term >= 0 else (), 0.1 if name in doubtful else 0.9, numbers.get(name))
        for name, term in zip(names, terms, strict=True)
    ]
    lists = np.unique(corpus.listings.gather(np.array([term for term in terms if term >= 0], np.int64))[1])
    located = Members(Search(Query(tuple(seeds), about), corpus), members)
    asked = dict.fromkeys(name for seed in seeds for name in seed.attributes)
    claims = [*asked_claims(located, asked), *new_attributes(located, lists, asked)]
    attributes, columns = fuse(claims, members, seeds, all_columns)
    for member, cells in zip(members, attributes, strict=True):
        for value in (value for values in cells.values() for value in values if member.seed is None):
            assert value.text in value.evidence[0].quote
    return dict(zip(names, attributes, strict=True)), columns


def asserted(attributes, column):
    cells = {name: [v.text for v in found.get(column, ()) if not v.rival] for name, found in attributes.items()}
    return {name: "; ".join(texts) for name, texts in cells.items() if texts}


def column_from(documents, facts, column, about=""):
    return asserted(fill(documents, facts, seeds_of(facts, column), about)[0], column)


@pytest.mark.parametrize(
    "body",
    [
        table(CAPITALS.items()),
        table([(city, "West or East", country) for country, city in CAPITALS.items()]),
        table([(country, f"{city} (seat)") for country, city in CAPITALS.items()], ["State", "Seat"]),
        items(f"{country} - {city}" for country, city in CAPITALS.items()),
        items(f"{city} ({country})" for country, city in CAPITALS.items()),
        items(f"{country}: {city}" for country, city in CAPITALS.items()),
        "".join(f"<div><h3>{country}</h3><p>Africa</p><p>Seat: {city}</p></div>" for country, city in CAPITALS.items()),
        "<dl>" + "".join(f"<dt>{country}</dt><dd>{city}</dd>" for country, city in CAPITALS.items()) + "</dl>",
        "".join(f"<p>The government of {country} sits in {city} all year.</p>" for country, city in CAPITALS.items()),
    ],
    ids=["table", "keyed by value", "remarks", "dashes", "brackets", "colons", "cards", "definitions", "sentences"],
)
def test_a_layout_in_which_the_seeds_line_up_fills_the_rest(body):
    assert column_from([page("a", body)], CAPITALS, "capital") == CAPITALS


@pytest.mark.parametrize(
    "document",
    [
        Document("a", "\n".join(f"{year} - {name}" for name, year in MEDALS.items()), "text"),
        page("a", "".join(f"<h2>{year}</h2>{items([name])}" for name, year in MEDALS.items())),
        page("a", table([(name, f"awarded in August {year}") for name, year in MEDALS.items()])),
    ],
    ids=["lines", "headings", "inside a cell"],
)
def test_years_are_read_wherever_they_stand(document):
    assert column_from([document], MEDALS, "year") == MEDALS


REGIONS = {"Ghana": "West", "Kenya": "East", "Mali": "West", "Togo": "West", "Uganda": "East", "Zambia": "South"}


def test_a_heading_or_a_spanning_cell_applies_to_the_names_under_it():
    groups = {region: [name for name in REGIONS if REGIONS[name] == region] for region in REGIONS.values()}
    headed = "".join(f"<h2>{region}</h2>{items(names)}" for region, names in groups.items())
    spanned = "".join(
        f"<tr><td rowspan={len(names)}>{region}</td><td>" + "</td></tr><tr><td>".join(names) + "</td></tr>"
        for region, names in groups.items()
    )
    assert column_from([page("a", headed)], REGIONS, "region") == REGIONS
    assert column_from([page("a", f"<table>{spanned}</table>")], REGIONS, "region") == REGIONS


def test_a_heading_does_not_run_on_past_one_that_the_seeds_do_not_show():
    body = f"<h2>West</h2>{items(['Ghana', 'Mali', 'Togo'])}<h2>East</h2>{items(['Kenya', 'Uganda'])}"
    seeds = [Seed(name, {"region": ("West",)}) for name in ("Ghana", "Mali")]
    filled = asserted(fill([page("a", body)], REGIONS, seeds)[0], "region")
    assert filled["Togo"] == "West"
    assert filled.items() <= REGIONS.items()


def test_filled_cells_lead_to_a_table_that_lacks_the_seeds():
    rows = list(CAPITALS.items())
    documents = [page("a", table(rows[:5])), page("b", table([(city, name) for name, city in rows[2:]]))]
    assert column_from(documents, CAPITALS, "seat") == CAPITALS


def test_a_header_of_the_same_name_is_enough_without_the_seeds():
    rows = list(CAPITALS.items())
    documents = [page("a", items(CAPITALS)), page("b", table(rows[2:], ["Country", "Capital"]))]
    assert column_from(documents, CAPITALS, "capital") == CAPITALS


def test_the_named_column_wins_where_two_match_the_seeds():
    rows = [("Ghana", "Accra", "Accra"), ("Kenya", "Nairobi", "Nairobi"), ("Nigeria", "Lagos", "Abuja")]
    facts = {name: capital for name, _, capital in rows}
    assert column_from([page("a", table(rows, ["Country", "Largest city", "Capital"]))], facts, "capital") == facts


def test_own_pages_give_their_labelled_values_and_their_leads():
    born = {
        "Marie Curie": ("7 November 1867", "1867-11-07", "Warsaw"),
        "Niels Bohr": ("7 October 1885", "1885-10-07", "Copenhagen"),
        "Max Planck": ("April 23, 1858", "1858-04-23", "Kiel"),
    }
    documents = [
        page(name, f"{table([('Field', 'Physics'), ('From', town)])}<p>{name} (born {day}) was a physicist.</p>", name)
        for name, (day, _, town) in born.items()
    ]
    seeds = [Seed(name, {"birth_date": (iso,), "home": (town,)}) for name, (_, iso, town) in list(born.items())[:2]]
    planck = fill(documents, born, seeds)[0]["Max Planck"]
    assert [(value.text, value.value) for value in planck["birth_date"]] == [("April 23, 1858", "1858-04-23")]
    assert [value.text for value in planck["home"]] == ["Kiel"]


def test_signs_stay_with_their_numbers():
    melting = {"Mercury": "-39", "Gallium": "30", "Bromine": "-7", "Caesium": "28.5", "Tungsten": "3,422"}
    assert column_from([page("a", table(melting.items()))], melting, "melting point") == melting


def test_the_columns_word_is_dropped_if_the_seeds_drop_it():
    parties = {"Clement Attlee": "Labour", "Edward Heath": "Conservative", "David Lloyd George": "Liberal"}
    rows = [(name, f"{party} Party") for name, party in parties.items()]
    assert column_from([page("a", table(rows))], parties, "party") == parties


def test_one_seed_that_matches_by_chance_fills_nothing():
    born = [("Lars Ahlfors", "1907"), ("Atle Selberg", "1917"), ("Klaus Roth", "1925"), ("John Milnor", "1931")]
    seeds = [Seed("Lars Ahlfors", {"year": ("1936",)}), Seed("Atle Selberg", {"year": ("1917",)})]
    attributes, _ = fill([page("a", table(born))], dict(born), seeds)
    assert asserted(attributes, "year") == {"Lars Ahlfors": "1936", "Atle Selberg": "1917"}


def test_a_list_of_cities_is_no_list_of_capitals():
    cities = [*CAPITALS.items(), ("Mali", "Sikasso"), ("Ghana", "Kumasi"), ("Kenya", "Mombasa"), ("Kenya", "Kisumu")]
    cities += [("Ghana", "Tamale"), ("Mali", "Mopti"), ("Togo", "Kara"), ("Zambia", "Ndola"), ("Uganda", "Gulu")]
    assert column_from([page("a", table(cities))], CAPITALS, "capital").keys() == {"Ghana", "Kenya"}


@pytest.mark.parametrize("part", ["Coral Isles, Togo", "Togo Overseas", "Upper Togo", "Friends of Togo"])
def test_a_row_for_a_part_or_a_namesake_of_a_member_is_not_the_members(part):
    rows = [(part, "Port Wen") if name == "Togo" else (name, city) for name, city in CAPITALS.items()]
    found, _ = fill([page("a.html", table(rows, ("Country", "Capital")))], CAPITALS, seeds_of(CAPITALS, "capital"))
    assert asserted(found, "capital") == {name: city for name, city in CAPITALS.items() if name != "Togo"}


@pytest.mark.parametrize(
    "aside",
    [
        "Korvex of America Inc. Headquarters are in Tacoma.",
        "The headquarters of Korvex Logistics is Tacoma.",
        "Korvex Europe is headquartered in Tacoma.",
    ],
)
def test_a_subsidiarys_value_is_not_its_parents(aside):
    offices = {"Altrano": "Milan", "Brisko": "Oslo", "Dunmere": "Leeds", "Korvex": "Osaka"}
    pages = [
        page(
            f"{firm}.html",
            f"<p>{firm} is a maker of toys.</p>" + f"<p>It is headquartered in {city}.</p>" * known,
            firm,
        )
        for (firm, city), known in zip(offices.items(), (1, 1, 1, 0), strict=True)
    ]
    found, _ = fill([*pages, page("shop.html", f"<p>{aside}</p>", "Shop")], offices, seeds_of(offices, "headquarters"))
    assert asserted(found, "headquarters") == {"Altrano": "Milan", "Brisko": "Oslo", "Dunmere": "Leeds"}


def test_a_namesake_in_another_place_than_the_other_rows_gives_no_value():
    seats = {"Arden County": "Belmouth", "Corvale County": "Dunwick", "Eskland County": "Farrow", "Glen County": "Irby"}
    states = ("Texas", "Texas", "Texas", "Iowa")
    pages = [
        article(town, f"{town} is a city in and the county seat of {county}, {state}.")
        for (county, town), state in zip(seats.items(), states, strict=True)
    ]
    found, _ = fill(pages, seats, seeds_of(seats, "county seat"), "counties of Texas")
    assert asserted(found, "county seat") == dict(list(seats.items())[:3])
    found, _ = fill(pages, seats, seeds_of(seats, "county seat"), "counties")
    assert asserted(found, "county seat") == seats


def test_a_page_whose_title_adds_a_word_to_a_members_name_is_not_its_own():
    pages = [
        article(name, f"{name} is a country in Africa. Its capital is {city}.")
        for name, city in (CAPITALS | {"West Togo": "Port Wen"}).items()
        if name != "Togo"
    ]
    assert column_from(pages, CAPITALS, "capital") == {name: city for name, city in CAPITALS.items() if name != "Togo"}


def test_part_of_a_name_is_no_value_unless_an_example_shows_that_it_may_be():
    golfers = {"Ann Weir": "Canada", "Bo Singh": "Fiji", "Cy Langer": "Germany", "Jordan Spey": "Wales"}
    pages = [
        page("lands.html", items([*golfers.values(), "Jordan"])),
        page("players.html", items([*(f"{name}, {land}" for name, land in list(golfers.items())[:3]), "Jordan Spey"])),
    ]
    found, _ = fill(pages, golfers, seeds_of(golfers, "country"))
    assert not found["Jordan Spey"].get("country")
    assert asserted(found, "country")["Cy Langer"] == "Germany"


def test_the_whole_heading_in_one_sentence_outweighs_part_of_it_in_several():
    seats = {"Arden": "Belmouth", "Corvale": "Dunwick", "Eskland": "Farrow", "Glenshaw": "Hexley"}
    texts = [f"{town} is the county town of {county}." for county, town in seats.items()]
    texts += ["Irby is a town in Glenshaw.", "Irby is a market town in Glenshaw."]
    pages = [page(f"{n}.html", f"<p>{text}</p>") for n, text in enumerate(texts)]
    assert column_from(pages, seats, "county town") == seats


def test_two_sites_outvote_many_pages_of_one_and_the_loser_is_a_rival():
    def stating(source, capital, padding):
        rows = [(name, str(padding * n), city) for n, (name, city) in enumerate((CAPITALS | {"Mali": capital}).items())]
        return page(source, table(rows), f"Page {'abcdefghij'[padding] * 4}")

    documents = [stating(f"https://one.example/{n}", "Timbuktu", n) for n in range(1, 7)]
    documents += [stating("https://two.example/", "Bamako", 7), stating("https://three.example/", "Bamako", 8)]
    mali = fill(documents, CAPITALS, seeds_of(CAPITALS, "capital"))[0]["Mali"]["capital"]
    assert [(value.text, value.rival) for value in mali] == [("Bamako", False), ("Timbuktu", True)]
    assert {evidence.source for evidence in mali[0].evidence} == {"https://two.example/", "https://three.example/"}


def test_a_page_copied_to_other_sites_is_one_witness():
    wrong = table([(name, "Africa", city) for name, city in (CAPITALS | {"Togo": "Kara"}).items()])
    documents = [page(f"https://copy{n}.example/", f"<p>Mirror {n}</p>{wrong}", "Capitals") for n in range(4)]
    documents.append(page("https://two.example/", table(CAPITALS.items()), "Seats"))
    documents.append(page("https://three.example/", items(f"{a} - {b}" for a, b in CAPITALS.items()), "Cities"))
    assert column_from(documents, CAPITALS, "capital")["Togo"] == "Lomé"


def test_bare_names_get_the_well_filled_columns_of_all_pages():
    rows = [(str(n + 1), name, city, "coastal" if n == 0 else "") for n, (name, city) in enumerate(CAPITALS.items())]
    documents = [
        page("a", table(rows[:6], ["No.", "Country", "Capital", "Notes"])),
        page("b", table(list(CAPITALS.items())[2:], ["State", "Seat of government"])),
    ]
    seeds = [Seed("Ghana"), Seed("Kenya")]
    attributes, columns = fill(documents, CAPITALS, seeds)
    assert columns == ("Capital",)
    assert asserted(attributes, "Capital") == CAPITALS
    assert fill(documents, CAPITALS, seeds, all_columns=True)[1] == ("Capital", "Notes")


def test_where_many_pages_list_the_set_a_table_about_something_else_is_not_shown():
    votes = [(name, str(100 + 7 * n)) for n, name in enumerate(CAPITALS)]
    documents = [
        page("a", table(votes, ["Country", "Votes"]), "2004 song contest"),
        page("b", table(CAPITALS.items(), ["Country", "Capital"]), "List of African countries"),
        *(page(title, items([*CAPITALS, title]), title) for title in ("Embassies", "Flags", "Flights")),
    ]
    seeds = [Seed("Ghana"), Seed("Kenya")]
    assert fill(documents, CAPITALS, seeds, "African countries")[1] == ("Capital",)
    assert fill(documents, CAPITALS, seeds, "African countries", all_columns=True)[1] == ("Capital", "Votes")


def article(title, text):
    return Document(title, text, "text", title)


def test_a_table_of_the_set_shows_its_columns_with_no_title_given_but_not_its_ranks():
    rows = [(str(40 - n), name, city, f"{n}0") for n, (name, city) in enumerate(CAPITALS.items())]
    documents = [page("a", table(rows, ["Rank", "Country", "Capital", "Trade with"]), "Countries by area")]
    assert fill(documents, CAPITALS, [Seed("Ghana"), Seed("Kenya")])[1] == ("Capital",)


def test_a_list_of_other_things_that_mentions_the_members_gives_no_columns():
    rows = [(city, name, f"{n}00,000") for n, (name, city) in enumerate(CAPITALS.items(), 1)]
    documents = [page("a", table(rows, ["City", "Country", "Population"]), "List of cities in Africa")]
    assert fill(documents, CAPITALS, [Seed("Ghana"), Seed("Kenya")], "countries in Africa")[1] == ()


def test_rows_under_the_cut_off_do_not_change_the_columns():
    rows = [*CAPITALS.items(), *[("Atlantic", f"Port {letter}") for letter in "ABCDEFGHIJ"]]
    documents, seeds = [page("a", table(rows, ["Country", "Capital"]))], [Seed("Ghana"), Seed("Kenya")]
    assert fill(documents, [*CAPITALS, "Atlantic"], seeds, doubtful={"Atlantic"})[1] == ("Capital",)


@pytest.mark.parametrize(
    ("card", "found"),
    [("<dt>{0}</dt><dd>Seat: {1}</dd>", CAPITALS), ("<dd>Seat: {1}</dd><dt>{0}</dt>", {})],
    ids=["under the name", "above the name"],
)
def test_labelled_lines_become_columns_if_it_is_clear_whose_they_are(card, found):
    documents = [page("a", "<dl>" + "".join(card.format(*row) for row in CAPITALS.items()) + "</dl>")]
    assert asserted(fill(documents, CAPITALS, [Seed("Ghana"), Seed("Kenya")])[0], "Seat") == found


def test_a_plain_clause_is_believed_without_the_seeds():
    documents = [
        page("list", items(CAPITALS)),
        article("Bamako", "Bamako is a port on the Niger and the capital of Mali."),
        article("Senegal", "Senegal is a country in West Africa. Its capital and largest city is Dakar."),
        article("Travel", "We flew on to Lomé, the capital of Togo, in the evening."),
        article("Facts", "It is well known that the capital of Uganda is Kampala."),
        article("Livingstone", "Livingstone is a town by the falls. It is the tourist capital of Zambia."),
        article("Zambia", "Zambia is a country in Africa. Lusaka is the capital, and Kitwe is a mining town."),
    ]
    assert column_from(documents, CAPITALS, "capital") == {k: v for k, v in CAPITALS.items() if k != "Ethiopia"}


def test_the_year_of_joining_is_read_from_its_verb_and_not_from_a_near_miss():
    joined = {"Ireland": "1973", "Greece": "1981", "Sweden": "1995", "Poland": "2004", "Norway": ""}
    documents = [
        page("list", items(joined)),
        article("Notes", "After a vote in 1994, Sweden joined the European Union in 1995."),
        article("More", "In 2004 Poland joined the European Union. Norway applied to join the European Union in 1992."),
    ]
    assert column_from(documents, joined, "year joined", "European Union members") == {
        name: year for name, year in joined.items() if year
    }


def test_a_season_among_the_seeds_years_is_a_year():
    seeds = [Seed("Lars Ahlfors", {"year won": ("1935/36",)}), Seed("Atle Selberg", {"year won": ("1950",)})]
    attributes, _ = fill([page("a", items(f"{year}: {name}" for name, year in MEDALS.items()))], MEDALS, seeds)
    assert asserted(attributes, "year won") == MEDALS | {"Lars Ahlfors": "1935/36"}


def test_a_table_that_has_lost_its_tabs_is_read_by_the_names_that_lists_know():
    lines = "\n".join(f"{n} {name} {city} Africa" for n, (name, city) in enumerate(CAPITALS.items(), 1))
    documents = [page("a", items(CAPITALS)), page("b", items(sorted(CAPITALS.values()))), article("Table", lines)]
    assert column_from(documents, CAPITALS, "seat") == CAPITALS


def test_a_column_named_without_values_is_found_by_its_header():
    documents = [page("a", table(CAPITALS.items(), ["Country", "Capital"]))]
    attributes, columns = fill(documents, CAPITALS, [Seed("Ghana", {"capital": ()}), Seed("Kenya")])
    assert columns == ("capital",)
    assert asserted(attributes, "capital") == CAPITALS


def test_other_scripts_line_up_too():
    capitals = {"日本": "東京", "中国": "北京", "泰国": "曼谷", "越南": "河内"}
    assert column_from([page("a", table(capitals.items()))], capitals, "首都") == capitals


@pytest.mark.parametrize("value", ["", "—", "nowhere to be found", "1999", "2001-02-03", "12.5", "the"])
def test_a_value_that_the_corpus_lacks_leaves_its_column_empty(value):
    seeds = [Seed("Ghana", {"?": (value,)}), Seed("Kenya", {"?": (value,)})]
    attributes, columns = fill([page("a", items(CAPITALS))], CAPITALS, seeds)
    assert columns == ("?",)
    assert asserted(attributes, "?").keys() <= {"Ghana", "Kenya"}


WORDS = ["Ghana", "Kenya", "Mali", "Accra", "Nairobi", "capital", "of", "is", "the", "1960", "3", "May", "born", "and"]
WORDS += ["joined", "its", "a"]
GAPS = [" ", " ", ", ", ". ", " - ", " (", ") ", ": ", "</td><td>", "</td></tr><tr><td>", "<li>", "<p>", "<h2>", "<br>"]
fragments = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)), max_size=40)


@settings(max_examples=60)
@given(
    st.lists(st.tuples(fragments, st.sampled_from(["", *WORDS[:4]])), min_size=1, max_size=3),
    st.sampled_from(["capital", "birth year", "year won"]),
    st.sampled_from([("Accra", "Nairobi"), ("1960", "1960"), ("3 May 1960", "3"), ("3", "3"), ("Mali", "Ghana")]),
)
def test_any_jumble_gives_true_quotes_and_leaves_the_seeds_alone(pages, column, values):
    documents = [
        page(str(n), "<table><tr><td>" + "".join(map("".join, parts)), title) for n, (parts, title) in enumerate(pages)
    ]
    cells = zip(WORDS, values, strict=False)
    seeds = [Seed(name, {"year joined": ("1960",), column: (value,)}) for name, value in cells]
    attributes, _ = fill(documents, WORDS[:3], seeds, "capital of Mali")
    assert [asserted(attributes, column)[seed.name] for seed in seeds] == list(values)
