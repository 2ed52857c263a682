# ruff: noqa: F811
import json
import sys
import types
import zlib

import pytest
from click.testing import CliRunner
from local_sites import dns, in_turn, page, quick, reply, searxng, serve, unused_address  # noqa: F401

from suchas import Seed, SuchasError
from suchas.cli import main
from suchas.sources.web.providers import BadKeyError, QuotaError, choose_provider
from suchas.sources.web.queries import nouns, seed_pairs, synthetic_query
from suchas.sources.web.search import NoHitsError, search_web
from suchas.sources.web.service import NoNetworkError

KEY = "k3y-0f-the-test"
SEEDS = [Seed("Ghana"), Seed("Kenya")]
LIST = page("Ghana", "Kenya", "Togo")


def search(settings, seeds=SEEDS, **options):
    notes, skipped = [], []
    pages = search_web(seeds, "Countries in Africa", settings, skipped.append, notes.append, **options)
    return [each.source for each in pages], " ".join(notes), skipped


def keyed(provider, url, **settings):
    return quick(**{f"{provider}_key": KEY, f"{provider}_url": url}, **settings)


def test_the_query_is_two_names_the_nouns_and_list():
    pair = (Seed("Scat Cats (film)"), Seed('One "Droopy" Knight'))
    query = synthetic_query(pair, [*nouns("MGM animated films of the US"), "list"])
    assert query == '"Scat Cats" "One Droopy Knight" MGM films US list'


def test_pairs_share_no_seed_while_there_are_enough():
    assert len({seed.name for pair in seed_pairs([Seed(str(n)) for n in range(40)]) for seed in pair}) == 10
    assert len(seed_pairs([*SEEDS, Seed("Togo")])) == 3


def test_the_default_provider_is_the_configured_one(monkeypatch):
    assert choose_provider(quick()).name == "Wikipedia's search"
    monkeypatch.setenv("SERPER_API_KEY", f" {KEY}\n")
    assert choose_provider(quick()).name == "Serper"
    assert choose_provider(quick(provider="wikipedia")).name == "Wikipedia's search"
    with pytest.raises(BadKeyError, match="BRAVE_API_KEY"):
        choose_provider(quick(provider="brave"))


def test_brave_is_paged_and_neither_its_key_nor_its_hits_are_stored(serve, tmp_path):
    site = serve({"/": LIST})

    def answer(visit):
        n = int(visit.query["offset"])
        hits = [{"url": f"{site.url}/?n={n}{part}"} for part in "ab"]
        return {"query": {"more_results_available": n < 1}, "web": {"results": hits}}

    brave = serve({"/": answer})
    settings = keyed("brave", brave.url, cache=tmp_path)
    found, notes, _ = search(settings)
    assert (len(found), notes) == (4, "Searched with Brave Search: 4 hits.")
    assert [visit.query["q"] for visit in brave.visits] == ['"Ghana" "Kenya" Countries Africa list'] * 2 + [
        "Countries Africa"
    ]
    assert brave.visits[0].headers["X-Subscription-Token"] == KEY
    stored = b"".join(zlib.decompress(entry.read_bytes()) for entry in tmp_path.glob("*/*"))
    assert KEY not in f"{stored} {settings} {site.visits}"
    search(settings)
    assert (len(brave.visits), len(site.paths())) == (6, 4)


def test_serper_drops_the_quotes_for_a_free_account(serve):
    site = serve({"/": LIST})

    def answer(visit):
        if '"' in json.loads(visit.body)["q"]:
            return reply({"message": "Query pattern not allowed for free accounts."}, 400)
        return {"organic": [{"link": site.url}, {"title": "no link"}]}

    assert search(keyed("serper", serve({"/": answer}).url))[0] == [site.url + "/"]


def test_hits_are_shared_among_the_pairs_up_to_the_limit_and_cached(serve):
    site = serve({"/": LIST})
    engine = serve(
        {"/search": lambda visit: {"results": [{"url": f"{site.url}/?{len(engine.visits)}{n}"} for n in "ab"]}}
    )
    seeds = [*SEEDS, Seed("Togo")]
    for _ in range(2):
        assert len(search(quick(searxng_url=engine.url, max_hits=13), seeds)[0]) == 10
        assert [visit.query["pageno"] for visit in engine.visits] == ["1", "1", "1", "2", "2", "1"]


def test_without_lists_the_search_is_repeated_without_the_nouns(serve):
    site = serve({"/essay": page("Ghana", "Cocoa", more='<a href="/more">Next</a>'), "/list": LIST})
    hit = lambda visit: site.url + ("/essay" if "Africa" in visit.query["q"] else "/list")  # noqa: E731
    engine = serve({"/search": lambda visit: {"results": [{"url": hit(visit)}]}})
    assert search(quick(searxng_url=engine.url))[0] == [site.url + "/essay", site.url + "/list"]
    assert "/more" not in site.paths()


def test_a_category_leaves_out_wikipedia_and_its_mirrors(serve):
    wiki = serve({"/": LIST})
    site = serve({"/": LIST, "/copy": f"<title>List of countries - Wikipedia</title>{LIST}"})
    hits = ["https://en.m.wikipedia.org/wiki/Ghana", "https://www.wikiwand.com/en/Ghana", wiki.url]
    settings = quick(searxng_url=serve(searxng(*hits, site.url + "/copy", site.url)).url)
    found, _, skipped = search(settings, beyond_wiki=wiki.url + "/api.php")
    assert (found, [each.reason for each in skipped]) == ([site.url + "/"], ["a copy of Wikipedia"])
    assert len(search(settings)[0]) == 3


def test_hits_on_a_private_network_are_refused_by_default(serve):
    site = serve({"/": LIST})
    with pytest.raises(SuchasError, match=r"None of the 1 hits.*private address"):
        search(quick(searxng_url=serve(searxng(site.url)).url, allow_networks=[]))
    assert not site.visits


@pytest.mark.parametrize(
    ("provider", "answer", "error", "words"),
    [
        ("brave", reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422), BadKeyError, "BRAVE_API_KEY"),
        ("brave", reply({}, 429, x_ratelimit_remaining="1, 0"), QuotaError, "quota is spent"),
        ("brave", reply({}, 429, retry_after="0"), QuotaError, "limiting our requests"),
        ("brave", reply({"error": {"detail": f"{KEY} is on another plan"}}, 400), SuchasError, "on another plan"),
        ("brave", {"query": {}}, NoHitsError, 'no hits for "Ghana" "Kenya"'),
        ("serper", reply({"message": "Unauthorized."}, 403), BadKeyError, "SERPER_API_KEY"),
        ("serper", reply({"message": "Not enough credits"}, 400), QuotaError, "quota is spent"),
        ("serper", "<h1>Sign in to the Wi-Fi</h1>", SuchasError, "gave no search results"),
        ("serper", None, NoNetworkError, "No network"),
        ("searxng", reply(status=403), SuchasError, "search.formats"),
        ("searxng", {"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}, SuchasError, "may be blocked"),
    ],
)
def test_each_failure_has_its_own_message(serve, provider, answer, error, words):
    url = serve({"/": answer, "/search": answer}).url if answer else unused_address()
    with pytest.raises(error, match=words) as raised:
        search(quick(searxng_url=url) if provider == "searxng" else keyed(provider, url))
    assert KEY not in str(raised.value)


def test_a_quota_that_ends_midway_keeps_the_hits_so_far(serve):
    site = serve({"/": LIST})
    answers = in_turn({"organic": [{"link": site.url}]}, reply({"message": "Not enough credits"}, 400))
    found, notes, _ = search(keyed("serper", serve({"/": answers}).url))
    assert found == [site.url + "/"]
    assert "quota is spent" in notes


def test_expand_searches_the_web_or_reads_a_typed_address(serve):
    site = serve({"/": page("Benin", "Ghana", "Kenya", "Togo", "Uganda")})
    environment = {"SEARXNG_URL": serve(searxng(site.url)).url, "SUCHAS_ALLOW_NETWORKS": "127.0.0.1, 10.1.0.0/16"}
    command = ["expand", "Ghana", "Kenya", "--format", "list"]
    searched, typed = (
        CliRunner().invoke(main, command, env=environment),
        CliRunner().invoke(main, [*command, "--from", site.url]),
    )
    assert {"Benin", "Togo", "Uganda"} <= set(searched.stdout.split()) == set(typed.stdout.split())
    assert "Searched with SearXNG" in searched.stderr


def test_ddgs_is_paged_and_its_silence_may_be_a_block(serve, monkeypatch):
    class SilenceError(Exception):
        pass

    def text(query, page, **options):
        if page > len(hits):
            raise SilenceError("No results found.")
        return [{"href": hits[page - 1]}]

    client = types.SimpleNamespace(text=text)
    monkeypatch.setitem(sys.modules, "ddgs", types.SimpleNamespace(DDGS=lambda timeout: client))
    monkeypatch.setitem(sys.modules, "ddgs.exceptions", types.SimpleNamespace(DDGSException=SilenceError))
    site = serve({"/": LIST})
    hits = [f"{site.url}/?1", f"{site.url}/?2"]
    assert search(quick(provider="ddgs", cache=None))[0] == hits
    hits.clear()
    with pytest.raises(NoHitsError, match="no hits, or was blocked"):
        search(quick(provider="ddgs"))
