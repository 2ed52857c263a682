"""Members and statuses that an editor can act on, from a real MediaWiki, a dump of the same pages and its index."""

# ruff: noqa: F811
import urllib.request
from urllib.parse import urlencode

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from local_sites import dns, in_turn, quick, reply, serve  # noqa: F401
from local_wiki import served, wikidata, write_dump

import suchas
from suchas import Entity, SuchasError, demo
from suchas.api.category import check_wiki, open_category
from suchas.cli import main
from suchas.model import no_progress
from suchas.sources.web import waiting
from suchas.sources.wiki.parts import lacks_parts
from suchas.sources.wiki.spellings import Match, compare, lead_names
from suchas.sources.wiki.template_categories import ANY, fits


def band(opening, origin="[[Lviv]], Ukraine", end="[[Category:Rock bands]]"):
    return f"{{{{Infobox band\n| origin = {origin}\n| reg-type = Group\n}}}}\n{opening} is a rock band. {end}"


PAGES = {
    "Dead Rooster": band("'''Dead Rooster''' or '''Mertvy Piven''' ({{lang-uk|Мертвий Півень}})"),
    "Skryabin (band)": band("'''Skryabin'''"),
    "Eney": band("'''Eney'''", "Kyiv"),
    "Okean Elzy": band("'''Okean Elzy'''", end="[[Category:Rock bands|*]]"),
    "Rock in Ukraine": "'''Rock in Ukraine''' is the music of its rock bands. [[Category:Rock bands|*]]",
    "Crying Jeremiah": band("'''Crying Jeremiah''' (also: ''Plach Yeremiyi'')", end=""),
    "Tartak": band("'''Tartak'''", end=""),
    "Kharkiv": "{{Infobox settlement\n| country = Ukraine\n}}\n'''Kharkiv''' is a city.",
    **{
        name: f"'''{name}''' was a king. [[Category:English monarchs|{sort_key}]]"
        for name, sort_key in {"Offa of Mercia": "*001", "Edward III of England": "*307", "Mary II": "Mary"}.items()
    },
    "Monarchy of England": "The '''monarchy''' is an institution. [[Category:English monarchs| ]]",
    "George I of Greece": "'''George I''' was a king.",
    **{name: f"'''{name}''' is a surname. {{{{Surname}}}} [[Category:Irish surnames]]" for name in ("Kelly", "Walsh")},
    "Template:Surname": "This page lists people with this surname.",
    "Template:Opera stub": "<includeonly>[[Category:Opera stubs]]</includeonly><noinclude>[[Category:M]]</noinclude>",
    "Template:Premiere": "<includeonly>[[Category:{{{1}}} operas]]</includeonly>",
    "Aida": "'''Aida''' is an opera. {{Opera stub}} [[Category:1900 operas]]",
    "Louise": "'''Louise''' is an opera. {{opera stub}} [[Category:1900 operas]]",
    "Tosca": "'''Tosca''' is an opera. {{Premiere|1900}}",
    "Zaza": "'''Zaza''' is an opera.",
    "臺北": "'''臺北'''是城市。[[分類:城市]]",
    "高雄": "'''高雄'''是城市。[[分类:城市]]",
    "廣州": "'''廣州'''是城市。",
    "თბილისი": "'''თბილისი''' [[Category:ქალაქები]]",
    "ბათუმი": "'''ბათუმი''' [[Category:ქალაქები]]",
}


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    """A wiki in Chinese, which has namespace aliases and converts titles between two scripts."""
    with served(tmp_path_factory.mktemp("mediawiki"), PAGES, "zh") as address:
        yield address


@pytest.fixture
def dump(tmp_path):
    path = write_dump(tmp_path / "wiki.xml", PAGES, "zh")
    base = "<siteinfo><base>http://wiki.example/wiki/Main</base>"
    path.write_text(path.read_text("utf-8").replace("<siteinfo>", base), "utf-8")
    return path


@pytest.fixture
def index(dump, tmp_path):
    suchas.build_index([dump], into=tmp_path / "wiki.index", workers=1)
    dump.unlink()
    return tmp_path / "wiki.index"


@pytest.fixture(params=["live", "dump", "index"])
def wiki(request):
    return request.getfixturevalue(request.param)


def compared(wiki, category, *rows, **settings):
    entities = tuple(row if isinstance(row, Entity) else Entity(row, 0.9) for row in rows)
    return open_category(category, wiki, web=quick(**settings)).compare(suchas.Result(entities), no_progress)


def statuses(result):
    return {entity.name: (entity.wiki.status, entity.wiki.article) for entity in result}


@pytest.mark.parametrize(
    ("category", "members", "left_out"),
    [
        ("English monarchs", {"Offa of Mercia", "Edward III of England", "Mary II"}, ["Monarchy of England"]),
        ("Rock bands", {"Dead Rooster", "Skryabin (band)", "Eney", "Okean Elzy"}, ["Rock in Ukraine"]),
        ("Irish surnames", {"Kelly", "Walsh"}, []),
        ("Opera stubs", {"Aida", "Louise"}, []),
        ("城市", {"臺北", "高雄"}, []),
    ],
)
def test_only_an_article_on_the_topic_is_left_out_and_it_is_named(wiki, category, members, left_out):
    opened = open_category(category, wiki, web=quick())
    assert set(opened.examples.category.members) == members
    assert [title for title in PAGES if f'"{title}"' in " ".join(opened.notes)] == left_out


def test_a_member_or_an_article_is_recognised_under_another_spelling(wiki):
    address = str(wiki).replace("api.php", "index.php") if isinstance(wiki, str) else "http://wiki.example/wiki"
    linked = Entity("Elza's Ocean", 0.9, link=f"{address}/Okean_Elzy")
    expected = {
        "Mertvyi Piven": ("in_category", "Dead Rooster"),
        "Мертвий Півень": ("in_category", "Dead Rooster"),
        "Skriabin": ("in_category", "Skryabin (band)"),
        "Еней": ("in_category", "Eney"),
        "Plach Yeremiyi": ("lacks_category", "Crying Jeremiah"),
        "Okean Elsy": ("ambiguous", ""),
        "Друдх": ("ambiguous", ""),
        "Drudkh": ("missing", ""),
        "Drudh": ("ambiguous", ""),
        "Skryabin Orchestra": ("missing", ""),
    }
    found = statuses(compared(wiki, "Rock bands", linked, *expected))
    assert found == expected | {"Elza's Ocean": ("in_category", "Okean Elzy")}


def test_a_regnal_name_matches_a_member_but_not_a_foreign_king(wiki):
    assert statuses(compared(wiki, "English monarchs", "Edward III", "Edward II", "George I")) == {
        "Edward III": ("in_category", "Edward III of England"),
        "Edward II": ("missing", ""),
        "George I": ("ambiguous", ""),
    }


@pytest.mark.parametrize("category", ["[[Category:English monarchs]]", ""])
def test_a_number_that_only_the_lead_gives_a_name_does_not_settle_it(tmp_path, category):
    lead = f"'''William III''' was a king. In Scotland he is '''William II''', or '''King Billy'''. {category}"
    dump = write_dump(tmp_path / "w.xml", PAGES | {"William III of England": lead})
    found = statuses(compared(dump, "English monarchs", "William II", "King Billy"))
    assert found["William II"] == ("ambiguous", "")
    if category:
        assert found["King Billy"] == ("in_category", "William III of England")


def test_a_name_with_and_without_its_epithet_is_missing_once(dump):
    rows = "Henry VIII", "Henry VIII of England", "Louis II of Anjou", "Louis II of Hungary", "Louis II"
    found = statuses(compared(dump, "English monarchs", *rows))
    assert [found[row][0] for row in rows] == ["missing", "ambiguous", "missing", "missing", "ambiguous"]
    assert statuses(compared(dump, "English monarchs", "Mary II of England"))["Mary II of England"][0] == "ambiguous"


def test_things_of_another_kind_are_no_gaps_and_auxiliary_fields_no_columns(dump):
    city = Entity("Kharkiv", 0.9, link="http://wiki.example/wiki/Kharkiv")
    result = compared(dump, "Rock bands", "Lviv", city, "Drudkh")
    assert [(entity.name, entity.score >= 0.5) for entity in result] == [
        ("Drudkh", True),
        ("Lviv", False),
        ("Kharkiv", False),
    ]
    assert 'another kind: "Lviv", "Kharkiv"' in " ".join(result.report.notes)
    assert {column for seed in open_category("Rock bands", dump).examples.seeds for column in seed.attributes} == {
        "origin"
    }


def test_a_predecessor_whom_two_members_share_is_still_a_gap(tmp_path):
    before = {"Harrison": "Cleveland", "McKinley": "Cleveland", "Lincoln": "Buchanan", "Carter": "Ford"}
    pages = {
        name: f"{{{{Infobox officeholder\n| predecessor = {other}\n}}}} [[Category:Presidents]]"
        for name, other in before.items()
    }
    assert compared(write_dump(tmp_path / "wiki.xml", pages), "Presidents", "Cleveland").entities[0].score == 0.9


def test_a_dump_does_not_say_that_an_article_lacks_what_its_template_may_add(live, dump):
    lacking = {"Zaza": ("lacks_category", "Zaza")}
    assert statuses(compared(live, "1900 operas", "Tosca", "Zaza")) == lacking | {"Tosca": ("in_category", "Tosca")}
    assert statuses(compared(dump, "1900 operas", "Tosca", "Zaza")) == lacking | {"Tosca": ("unchecked", "Tosca")}


def test_a_modules_category_and_film_date_without_its_template(tmp_path):
    pages = {name: f"'''{name}''' is a film. [[Category:1942 films]]" for name in ("Bambi", "Casablanca")}
    pages |= {
        "Saboteur": "'''Saboteur''' is a film. {{Film date|1942|4|22}}",
        "Journey": "'''Journey''' is a film. {{Released|1942}}",
        "Template:Released": "{{#invoke:Released|main}}",
        "Module:Released": "return '[[Category:' .. year .. ' films]]'",
    }
    result = compared(write_dump(tmp_path / "films.xml", pages), "1942 films", "Saboteur", "Journey")
    assert [entity.wiki.status for entity in result] == ["unchecked"] * 2


def test_part_of_a_dump_calls_nothing_missing(tmp_path):
    first = {title: text for title, text in PAGES.items() if title != "Tartak"}
    part = write_dump(tmp_path / "w-pages-articles1.xml-p1p40", first)
    result = compared(part, "Rock bands", "Tartak", "Drudkh", "Crying Jeremiah")  # whose infobox may be in another part
    assert {entity.wiki.status for entity in result} == {"unchecked"}
    assert "parts of the dump are absent" in " ".join(result.report.notes)
    write_dump(tmp_path / "w-pages-articles2.xml-p41p80", {"Tartak": PAGES["Tartak"]})
    whole = compared(tmp_path, "Rock bands", "Tartak", "Drudkh")
    assert statuses(whole) == {"Tartak": ("lacks_category", "Tartak"), "Drudkh": ("missing", "")}


def test_an_index_knows_that_its_dump_was_a_part_until_the_rest_is_added(tmp_path):
    first = {title: text for title, text in PAGES.items() if title != "Tartak"}
    parts = {"w-pages-articles1.xml": first, "w-pages-articles2.xml": {"Tartak": PAGES["Tartak"]}}
    found = []
    for name, pages in parts.items():
        suchas.build_index([write_dump(tmp_path / name, pages)], into=tmp_path / "w.index", workers=1)
        found += [entity.wiki.status for entity in compared(tmp_path / "w.index", "Rock bands", "Tartak")]
    assert found == ["unchecked", "lacks_category"]


def test_an_index_follows_its_dump_when_that_changes(tmp_path):
    for pages in (PAGES, PAGES | {"Eney": band("'''Eney'''", end="")}):
        suchas.build_index([write_dump(tmp_path / "w.xml", pages)], into=tmp_path / "w.index", workers=1)
    assert statuses(compared(tmp_path / "w.index", "Rock bands", "Eney")) == {"Eney": ("lacks_category", "Eney")}


def test_an_index_without_a_dump_says_so(tmp_path):
    suchas.build_index([demo.PAGES], into=tmp_path / "pages.index", workers=1)
    with pytest.raises(SuchasError, match="holds no categories"):
        check_wiki(tmp_path / "pages.index")


def test_a_dump_that_is_cut_short_calls_nothing_missing(dump):
    dump.write_bytes(dump.read_bytes().partition(b"<title>Tartak")[0] + b"<title>Tar")
    assert statuses(compared(dump, "Rock bands", "Tartak")) == {"Tartak": ("unchecked", "")}


@pytest.mark.parametrize(
    ("names", "lacks"),
    [
        (["enwiki-20260101-pages-articles-multistream.xml.bz2"], False),
        (["enwiki-20260101-pages-articles-multistream7.xml-p1483662p2134111.bz2"], True),
        (["w-pages-articles1.xml", "w-pages-articles3.xml"], True),
        (["w-2026-01-01-p10p90000.xml.bz2", "w-2026-01-01-p90003p200000.xml.bz2"], False),
        (["w-2026-01-01-p10p90000.xml.bz2", "w-2026-01-01-p200001p300000.xml.bz2"], True),
    ],
)
def test_which_files_are_only_some_parts(names, lacks):
    assert lacks_parts(names) == lacks


def test_a_live_wiki_converts_a_title_to_its_own_script(live):
    assert statuses(compared(live, "城市", "广州"))["广州"][0] != "missing"
    assert open_category("城市", live, web=quick()).wiki.articles(["广州"])["广州"].title == "廣州"


def test_first_letters_follow_the_wikis_rule(dump, tmp_path):
    assert statuses(compared(dump, "ქალაქები", "ბათუმი")) == {"ბათუმი": ("in_category", "ბათუმი")}
    assert open_category("ქალაქები", dump).examples.title == "ქალაქები"
    words = write_dump(tmp_path / "words.xml", dict.fromkeys(["ash", "oak"], "A tree. [[Category:en:Trees]]"))
    words.write_text(words.read_text().replace("<siteinfo>", "<siteinfo><case>case-sensitive</case>"))
    assert set(open_category("en:Trees", words).examples.category.articles) == {"ash", "oak"}


FAULTS = {
    "too busy": reply({"error": {"code": "cirrussearch-too-busy-error", "info": "Search is busy."}}),
    "504": reply("Gateway Time-out", 504),
    "maxlag": reply({"error": {"code": "maxlag"}}, mediawiki_api_error="maxlag", retry_after="0"),
    "cut short": reply('{"query": {', content_length="999"),
}


def faulty(serve, forward, name, fault, times):
    """An API that answers as `forward` does, but with `fault` for the first few searches for `name`."""
    left = [fault] * times

    def answer(visit):
        is_faulty = left and name in (visit.query.get("pssearch"), visit.query.get("search"))
        return left.pop() if is_faulty else forward(visit)

    return serve({"/api.php": answer}).url + "/api.php"


def relay(live):
    def forward(visit):
        with urllib.request.urlopen(f"{live}?{urlencode(visit.query)}") as response:
            return reply(response.read(), content_type="application/json")

    return forward


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(("times", "status"), [(4, "missing"), (99, "unchecked")])
def test_an_error_on_one_look_up_costs_at_most_that_name(live, serve, fault, times, status):
    result = compared(
        faulty(serve, relay(live), "Fleshgore", FAULTS[fault], times), "Rock bands", "Drudkh", "Fleshgore", "Khors"
    )
    assert [entity.wiki.status for entity in result] == ["missing", status, "missing"]
    assert ("1 of the names could not be looked up" in " ".join(result.report.notes)) == (status == "unchecked")


def test_a_look_up_that_times_out_is_sent_again(live, serve):
    site, forward = serve(), relay(live)
    searches = in_turn(site.hang, forward)
    site.routes["/api.php"] = lambda visit: (searches(visit) if "pssearch" in visit.query else forward)(visit)
    assert statuses(compared(site.url + "/api.php", "Rock bands", "Khors", timeout=4)) == {"Khors": ("missing", "")}


def test_a_look_up_that_failed_is_made_again_and_no_other(live, serve):
    opened = open_category("Rock bands", faulty(serve, relay(live), "Khors", FAULTS["504"], 6), web=quick())
    rows = suchas.Result((Entity("Khors", 0.9),))
    assert [opened.compare(rows, no_progress).entities[0].wiki.status for _ in range(2)] == ["unchecked", "missing"]


def test_wikidatas_failure_keeps_its_earlier_answers(live, serve):
    items = wikidata({"Q1": ("Drudkh", "rock band")})["/api.php"]
    url = faulty(serve, items, "Khors", FAULTS["504"], 99)
    result = compared(live, "Rock bands", "Drudkh", "Fleshgore", "Khors", wikidata_url=url)
    assert [(entity.wiki.status, entity.wiki.wikidata_checked) for entity in result] == [
        ("wikidata_only", True),
        ("missing", True),
        ("missing", False),
    ]


def test_wikidatas_search_is_followed_to_its_end_and_claims_are_read(live, serve):
    def answer(visit):
        if visit.query["action"] == "wbgetentities":
            date = {"mainsnak": {"datavalue": {"value": {"time": "+2002-00-00T00:00:00Z", "precision": 9}}}}
            return {"entities": {"Q7": {"claims": {"P571": [date], "P576": [{"mainsnak": {"snaktype": "novalue"}}]}}}}
        position = int(visit.query.get("continue", 0))
        if visit.query["search"] == "Drudkh" and position == 100:
            return {"search": [{"id": "Q7", "label": "Drudkh", "description": "rock band"}]}
        return {"search": [{"id": "Q1", "label": "Another"}], "search-continue": position + 50}

    found, endless = compared(live, "Rock bands", "Drudkh", "Khors", wikidata_url=serve({"/": answer}).url)
    assert (found.wiki.item, found.wiki.language) == ("Q7", "zh")
    assert found.wiki.claims == {"P571": ("+2002-00-00T00:00:00Z",), "P576": ("",)}
    assert not endless.wiki.wikidata_checked


@pytest.mark.parametrize(
    ("contact", "counts"),
    [("ana@example.org", True), ("https://example.org/me", True), ("[[User:Ana Lee]]", True), ("Ana Lee", False)],
)
def test_a_contact_counts_only_in_the_forms_that_wikimedia_takes(dump, contact, counts):
    settings = quick(contact=contact)
    assert (settings.is_identified, f"({contact})" in settings.user_agent) == (counts, True)
    run = CliRunner().invoke(main, ["category", "Volcanoes", "--wiki", str(dump), "--contact", contact])
    assert ("10 requests a minute" in run.stderr) != counts


def test_a_pace_holds_back_the_request_past_its_number_a_minute(monkeypatch):
    waits = []
    monkeypatch.setattr(waiting, "sleep", lambda seconds, step="": waits.append(seconds > 30))
    pace = waiting.Pace(per_minute=10)
    for _ in range(10):
        pace.wait()
    assert not any(waits)
    pace.wait()
    assert any(waits)


def test_a_wiki_can_be_checked_before_any_query(live, dump, serve, tmp_path):
    for right in (live, dump, "de"):
        check_wiki(right, quick())
    (tmp_path / "notes.xml").write_text("<notes/>")
    for wrong in (tmp_path / "absent.xml", tmp_path / "notes.xml", serve().url):
        with pytest.raises(SuchasError):
            check_wiki(wrong, quick())


@pytest.mark.parametrize(
    ("lead", "names"),
    [
        ("'''Boombox''' (also: БумБокс, Bumboks) is a band (from Kyiv).", ["Boombox", "БумБокс", "Bumboks"]),
        ("""'''William''' "'''Bill'''" '''Ray''' (born 1950 in Rome, Ohio) is""", ["William Ray", "Bill Ray"]),
        ("{{Infobox\n| a = '''No'''\n}}\n'''Tokyo''' ({{lang|ja|東京}}, {{IPA|toːkʲoː}}) is", ["Tokyo", "東京"]),
    ],
)
def test_the_names_in_a_lead(lead, names):
    assert lead_names(lead) == names


def test_numbers_tell_names_apart_and_a_part_of_a_name_is_only_near():
    assert not compare("Charles I", "Charles II")
    assert not compare("James VII", "James VI and I")
    assert compare("Krykhitka", "Krykhitka Tsakhes") is Match.NEAR
    assert compare("John Adams", "John Quincy Adams") is Match.NEAR


@given(st.lists(st.text("ab ", max_size=3), min_size=1, max_size=4), st.text("ab ", max_size=3))
def test_a_pattern_fits_whatever_its_template_can_write(parts, argument):
    assert fits(ANY.join(parts), argument.join(parts))
    assert not fits(ANY.join([*parts, "z"]), argument.join(parts))
