# ruff: noqa: F811
import bz2
import json
import random

import pytest
from click.testing import CliRunner
from local_sites import dns, in_turn, quick, reply, searxng, serve, unused_address  # noqa: F401
from local_wiki import CARTOONS, CATEGORY, MEMBERS, dump, mediawiki, wikidata, write_dump  # noqa: F401

import suchas
from suchas import Entity, SuchasError, Value, demo
from suchas.api.category import read_members
from suchas.cli import main
from suchas.model import WikiMatch, no_progress
from suchas.sources.files.dump import read_pages
from suchas.sources.web.mediawiki import MediaWikiApi
from suchas.sources.wiki import locate
from suchas.sources.wiki.dumped import read_dump
from suchas.sources.wiki.status import StatusCheck

# The ids are those of the imitation, not Wikidata's own.
ITEMS = {
    "Q1": ("Screwball Squirrel", "1944 animated short film by Tex Avery"),
    "Q2": ("Screwball Squirrel filmography", "list of animated short films"),
    "Q3": ("Peace on Earth", "song by U2", "Peace on Earth"),
    "Q4": ("Solid Serenade", ""),
    "Q5": ("Petit Chaperon rouge", "1943 film", "Red Hot Riding Hood"),
}


@pytest.fixture(params=["mediawiki", "dump"])
def wiki(request):
    where = request.getfixturevalue(request.param)
    return read_dump(where, pytest.fail, no_progress) if request.param == "dump" else locate.open_live(where, quick())


def read(wiki, title=CATEGORY, depth=0, note=lambda sentence: None):
    return read_members(wiki, title, depth, None, note, no_progress)


def statuses(wiki, names, settings=None, lookups=None, note=pytest.fail):
    def entity(name):
        facts = zip(("director", "released"), CARTOONS.get(name, ()), strict=False)
        return Entity(name, 0.9, attributes={column: (Value(text, text),) for column, text in facts})

    examples, source = read(wiki), locate.wikidata_for(wiki, settings or quick())
    check = StatusCheck(wiki, source, examples.category, lookups, note, no_progress)
    return [each.match for each in check.apply([entity(name) for name in names])]


def table(names, more=""):
    rows = "".join(f"<tr><td>{name}</td><td>{'</td><td>'.join(CARTOONS[name])}</td></tr>" for name in names)
    header = "<tr><th>Title</th><th>Directed by</th><th>Premiere</th></tr>"
    return f"<html><title>MGM cartoons</title><body><h1>MGM cartoons</h1><table>{header}{rows}</table>{more}</body>"


def test_lists_templates_disambiguations_and_topics_are_not_members(wiki):
    notes = []
    assert set(read(wiki, "category:MGM_animated short films ", note=notes.append).category.members) == MEMBERS
    assert '"Golden age of American animation" (sorted first' in notes[0]
    assert '"Metro-Goldwyn-Mayer cartoon studio" (the main article)' in notes[0]
    assert "--depth 1" in notes[1]


def test_depth_adds_subcategories_and_survives_a_cycle(wiki):
    assert set(read(wiki, depth=9).category.members) == MEMBERS | {"One Droopy Knight"}


def test_seeds_carry_infobox_fields_lead_values_and_redirects(wiki):
    seeds = {seed.name: seed for seed in read(wiki).seeds}
    assert seeds["Blitz Wolf"].attributes == {"director": ("Tex Avery",), "released": ("August 22, 1942",)}
    assert seeds["Blitz Wolf"].aliases == ("Blitzwolf cartoon",)
    assert seeds["Puss Gets the Boot"].attributes["director"] == ("William Hanna", "Joseph Barbera")
    assert seeds["Dumb-Hounded"].attributes == {"director": ("Tex Avery",), "released": ("March 20, 1943",)}
    assert "The Milky Way" in seeds


@pytest.mark.parametrize("title", ["MGM cartoons", "MGM shorts"])
def test_a_redirected_category_is_followed_and_reported(wiki, title):
    notes = []
    assert read(wiki, title, note=notes.append).title == CATEGORY
    assert f'redirects to "{CATEGORY}"' in notes[0]


@pytest.mark.parametrize(
    ("title", "message"),
    [
        ("MGM animted short films", f'Did you mean "{CATEGORY}"'),
        ("mgm Animated Short Films", f'Did you mean "{CATEGORY}"'),
        ("Volcanoes", "There is no category"),
        ("Droopy cartoons", "one member.*--depth 1"),
        ("Films|Songs", "cannot be the title"),
    ],
)
def test_a_category_that_gives_no_seeds_says_why(wiki, title, message):
    with pytest.raises(SuchasError, match=message):
        read(wiki, title)


def test_statuses_without_wikidata(wiki):
    expected = {
        "Blitzwolf cartoon": WikiMatch("in_category", "Blitz Wolf"),
        "Red Hot Riding Hood": WikiMatch("lacks_category", "Red Hot Riding Hood"),
        "RED HOT RIDING HOOD": WikiMatch("lacks_category", "Red Hot Riding Hood"),
        "Quiet Please!": WikiMatch("lacks_category", "Quiet Please! (1945 cartoon)"),
        "Peace on Earth": WikiMatch("missing"),  # the article is on a song
        "Batty Baseball": WikiMatch("missing"),  # a redirect to a list
        "Adolf Wolf": WikiMatch("missing"),  # a redirect to a section
        "Blitz Wolf#2|Dumb-Hounded": WikiMatch("missing"),
        "Home on the Range": WikiMatch("ambiguous"),
    }
    assert dict(zip(expected, statuses(wiki, expected), strict=True)) == expected


def test_statuses_with_wikidata(mediawiki, serve):
    settings = quick(wikidata_url=serve(wikidata(ITEMS)).url + "/api.php")
    names = ["Screwball Squirrel", "Peace on Earth", "Solid Serenade", "Petit Chaperon rouge", "Bad Luck Blackie"]
    notes = []
    assert statuses(locate.open_live(mediawiki, settings), names, settings, 4, notes.append) == [
        WikiMatch("wikidata_only", item="Q1", wikidata_checked=True),
        WikiMatch("missing", wikidata_checked=True),
        WikiMatch("ambiguous", wikidata_checked=True),
        WikiMatch("lacks_category", "Red Hot Riding Hood", wikidata_checked=True),
        WikiMatch("unchecked"),
    ]
    assert "--max-lookups 5" in notes[0]


def test_when_wikidata_fails_nothing_is_called_checked(mediawiki):
    settings, notes = quick(wikidata_url=unused_address()), []
    found = statuses(locate.open_live(mediawiki, settings), ["Screwball Squirrel"], settings, note=notes.append)
    assert found == [WikiMatch("missing", wikidata_checked=False)]
    assert notes[0].startswith("Wikidata was not checked for 1 of the names. No network")


def test_long_batches_and_continued_answers_are_read_whole(mediawiki):
    wiki = locate.open_live(mediawiki.replace("api.php", "index.php?title=Main_Page"), quick())
    assert set(wiki.articles([*(f"{'Ж' * 100}{n}" for n in range(70)), "Blitz Wolf"])) == {"Blitz Wolf"}
    assert len(list(wiki.api.query(list="categorymembers", cmtitle=f"Category:{CATEGORY}", cmlimit=4))) == 3


def test_a_busy_api_is_waited_for(serve):
    lagging = reply({"error": {"code": "maxlag"}}, mediawiki_api_error="maxlag", retry_after="1")
    site = serve({"/": in_turn(lagging, reply("Slow down", 429, retry_after="0"), {"query": {"pages": []}})})
    assert list(MediaWikiApi(site.url, quick()).query(titles="Ghana")) == [{"pages": []}]
    assert site.visits[1].time - site.visits[0].time >= 1


def test_a_dump_in_another_language(tmp_path):
    pages = {
        name: f"{{{{Infobox Staat\n|HAUPTSTADT = [[{capital}]]\n|BILD-FLAGGE = x\n}}}} [[Kategorie:Staat in Afrika]]"
        for name, capital in {"Ghana": "Accra", "Togo": "Lomé", "Liste der Staaten Afrikas": ""}.items()
    }
    wiki = read_dump(write_dump(tmp_path / "de.xml", pages, "de", "Kategorie"), pytest.fail, no_progress)
    seeds = read(wiki, "Kategorie:Staat in Afrika").seeds
    assert {seed.name: seed.attributes["HAUPTSTADT"] for seed in seeds} == {"Ghana": ("Accra",), "Togo": ("Lomé",)}
    assert locate.searching(wiki, quick()).language == "de"


def test_a_categorys_address_names_its_wikipedia(serve):
    site = serve({"/de/api.php": {"query": {"general": {"lang": "de"}}}})
    title, where = locate.split_category("https://de.m.wikipedia.org/wiki/Kategorie:B%C3%A4ren#Seiten", "en")
    assert title == "Kategorie:Bären"
    assert locate.open_live(where, quick(wikipedia_url=site.url + "/{language}/api.php")).language == "de"


@pytest.mark.parametrize(
    ("where", "message"),
    [("absent.xml", "does not exist"), ("{site}/wiki/Home", "not a MediaWiki API"), ("{dead}/api.php", "No network")],
)
def test_a_wrong_wiki_says_what_is_wrong(serve, where, message):
    with pytest.raises(SuchasError, match=message):
        suchas.expand_category(CATEGORY, wiki=where.format(site=serve().url, dead=unused_address()), web=quick())


def test_with_a_dump_and_local_pages_no_network_is_needed(dump, tmp_path):
    (tmp_path / "cartoons.html").write_text(table(CARTOONS))
    result = suchas.expand_category(CATEGORY, wiki=dump, sources=[tmp_path / "cartoons.html"])
    assert {entity.name for entity in result} == set(CARTOONS)
    assert [entity.wiki.status == "in_category" for entity in result] == [False] * 12 + [True] * 4
    assert not any(entity.wiki.wikidata_checked for entity in result)
    assert "Wikidata was not checked: the wiki is a dump." in result.report.notes


def test_top_keeps_the_gaps_and_a_member_can_be_ruled_out(dump, tmp_path):
    (tmp_path / "cartoons.html").write_text(table(CARTOONS))
    options = {"wiki": dump, "sources": [tmp_path / "cartoons.html"]}
    assert [entity.seed for entity in suchas.expand_category(CATEGORY, top=3, **options)] == [False] * 3
    result = suchas.expand_category(CATEGORY, negatives=["Blitz Wolf"], **options)
    assert {entity.name for entity in result} == set(CARTOONS) - {"Blitz Wolf"}


def test_explanations_and_the_summary_follow_the_rows_shown(dump, tmp_path):
    (tmp_path / "cartoons.html").write_text(table(CARTOONS))
    result = suchas.expand_category(CATEGORY, wiki=dump, sources=[tmp_path / "cartoons.html"], top=3)
    assert "is number 1 of 3" in result.explain(result.entities[0].name)
    assert "is past the rows that you asked for" in result.explain("Blitz Wolf")
    arguments = ["category", CATEGORY, "--wiki", str(dump), "--from", str(tmp_path / "cartoons.html"), "--top", "3"]
    assert "Found 3 beyond the category's members" in CliRunner().invoke(main, arguments).stderr


def test_below_adds_rows_past_the_cut_off(tmp_path):
    pages = dict.fromkeys(["Neil Armstrong", "Alan Bean"], "An astronaut. [[Category:Moonwalkers]]")
    wiki = write_dump(tmp_path / "wiki.xml", pages)
    result = suchas.expand_category("Moonwalkers", wiki=wiki, sources=[demo.PAGES], below=2)
    assert sum(entity.score < 0.5 for entity in result) == 2


def test_a_packed_dump_is_read_in_order_past_a_damaged_block(tmp_path):
    noise = random.Random(0)
    pages = {f"Page {n}": noise.randbytes(5000).hex() for n in range(80)}
    packed = bytearray(bz2.compress(write_dump(tmp_path / "wiki.xml", pages).read_bytes(), 1))
    packed[len(packed) // 2] ^= 0xFF
    (tmp_path / "wiki.xml.bz2").write_bytes(packed)
    skipped = []
    found = {page.title: page.text for page in read_pages(tmp_path / "wiki.xml.bz2", skipped.append)}
    assert list(found.items()) == [page for page in pages.items() if page[0] in found]
    assert 65 < len(found) < 80
    assert "damaged" in skipped[0].reason


def test_with_no_provider_the_wikis_own_search_is_used(mediawiki):
    address = mediawiki.replace("api.php", f"index.php?title=Category:{CATEGORY.replace(' ', '_')}")
    result = suchas.expand_category(address, web=quick(allow_networks=[]))
    assert "King-Size Canary" in {entity.name for entity in result if entity.wiki.status == "missing"}
    assert any("BRAVE_API_KEY" in sentence for sentence in result.report.notes)


def test_the_command_from_a_category_to_what_it_lacks(mediawiki, serve):
    names = list(CARTOONS)
    busy = serve({"/": in_turn(reply(status=429, retry_after="1"), table(names[:10]))})
    paged = serve(
        {
            "/old": reply(status=301, location="/mgm"),
            "/mgm": table(names[:8], '<a href="/mgm?page=2">Next</a>'),
            "/mgm?page=2": table(names[8:]),
        }
    )
    stuck = serve()
    stuck.routes["/"] = stuck.hang
    engine = serve(searxng(busy.url, paged.url + "/old", stuck.url, mediawiki.replace("api", "index")))
    items = serve(wikidata(ITEMS))
    environment = {"SEARXNG_URL": engine.url, "SUCHAS_WIKIDATA_URL": items.url + "/api.php"}
    arguments = ["category", CATEGORY, "--wiki", mediawiki, "--allow-network", "127.0.0.0/8", "--timeout", "4"]

    run = CliRunner().invoke(main, [*arguments, "--format", "json"], env=environment, catch_exceptions=False)

    assert run.exit_code == 0, run.stderr
    result = json.loads(run.stdout)
    found = {entity["name"]: entity for entity in result["entities"]}
    assert set(found) == set(CARTOONS)
    assert [entity["wiki"]["status"] for entity in found.values()][-4:] == ["in_category"] * 4
    expected = {
        "King-Size Canary": "missing",
        "Peace on Earth": "missing",
        "Screwball Squirrel": "wikidata_only",
        "Red Hot Riding Hood": "lacks_category",
        "Home on the Range": "ambiguous",
    }
    assert {name: found[name]["wiki"]["status"] for name in expected} == expected
    canary = found["King-Size Canary"]
    assert canary["attributes"]["director"][0]["text"] == "Tex Avery"
    assert canary["attributes"]["released"][0]["value"] == "1947-12-06"
    assert canary["evidence"][0]["source"] == paged.url + "/mgm?page=2"
    assert result["report"]["sources_skipped"] == [{"source": stuck.url + "/", "reason": "timed out after 4 s"}]

    stuck.routes["/"] = table(names[:10])
    visits = [len(site.paths()) for site in (busy, paged, engine)]
    again = CliRunner().invoke(main, arguments, env=environment, catch_exceptions=False)
    assert "King-Size Canary" in again.stdout
    assert [len(site.paths()) for site in (busy, paged, engine)] == visits
    assert stuck.paths() == ["/", "/"]
