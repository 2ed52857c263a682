"""Which pages a search reaches, on an engine that demands each quoted phrase."""

# ruff: noqa: F811
import re

import pytest
from local_sites import dns, page, quick, reply, serve  # noqa: F401

import suchas
from suchas.sources.web.search import search_rows

WEST = ["Ghana", "Togo", "Benin", "Niger", "Mali"]


@pytest.fixture
def web(serve):
    def start(pages, silent=()):
        site = serve(pages)

        def answer(visit):
            if "text/html" not in visit.headers.get("Accept", ""):  # as SearXNG's limiter does
                return reply("Too Many Requests", 429)
            query = visit.query["q"]
            phrases = re.findall(r'"(.*?)"', query)
            wanted = all if phrases else any
            hits = [path for path, text in pages.items() if wanted(part in text for part in phrases or query.split())]
            return {"results": [{"url": site.url + path} for path in hits], "unresponsive_engines": list(silent)}

        engine = serve({"/search": answer})
        return quick(searxng_url=engine.url), engine

    return start


def sources(result):
    return {evidence.source.rpartition("/")[2] for entity in result for evidence in entity.evidence}


@pytest.mark.parametrize("silent", [[], [["bing", "CAPTCHA"]]])
def test_seeds_that_no_page_spells_so_are_searched_for_loosely(web, silent):
    settings, _ = web({"/west": page(*WEST, "Côte d'Ivoire")}, silent)
    result = suchas.expand(["Ghana", "Cote d'Ivoire"], web=settings)
    assert set(WEST) <= {entity.name for entity in result}


def test_new_members_and_about_reach_pages_that_name_no_seed(web):
    pages = {f"/west{n}": page(*WEST, more=f"<p>Edition {n}</p>") for n in range(3)}
    pages |= {"/sahel": page("Benin", "Niger", "Mali", "Chad"), "/about": page("Gabon", "Sudan", more="<p>African</p>")}
    settings, engine = web(pages | {"/fruit": page("Apple", "Pear")})
    result = suchas.expand(["Ghana", "Togo"], about="African countries", negatives=["Lagos"], below=9, web=settings)
    assert "sahel" in sources(result)
    assert "Searched with SearXNG: 5 hits." in result.report.notes
    assert "African countries" in [visit.query["q"] for visit in engine.visits]
    assert not any("Lagos" in visit.query["q"] for visit in engine.visits)


def test_rows_get_a_few_new_pages_each_up_to_the_budget(web):
    settings, engine = web({f"/{name}{n}": page(name, n) for name in WEST for n in range(5)})
    rows, notes = [(name, ["capital_city"]) for name in ("Atlantis", *WEST)], []
    first = search_rows(rows[1:2], "", settings, pytest.fail, pytest.fail)
    limited = quick(searxng_url=engine.url, max_lookups=3)
    pages = search_rows(rows, "countries", limited, pytest.fail, notes.append, fetched=[each.source for each in first])
    assert [each.source.rpartition("/")[2] for each in pages] == ["Ghana3", "Ghana4", "Togo0", "Togo1", "Togo2"]
    assert engine.visits[-1].query["q"] == '"Togo" capital city countries'
    assert notes == ["Searched for 3 of 6 rows with blank cells. --max-lookups 6 searches for them all."]
