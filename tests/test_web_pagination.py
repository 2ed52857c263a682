# ruff: noqa: F811
import pytest
from hypothesis import given
from hypothesis import strategies as st
from local_sites import dns, page, quick, serve  # noqa: F401
from selectolax.lexbor import LexborHTMLParser

from suchas import Entity, Evidence, Value
from suchas.markup.page import read_page
from suchas.model import Document
from suchas.sources.citing import credit_pages
from suchas.sources.joining import join_pages
from suchas.sources.web.fetch import fetch_urls
from suchas.sources.web.pagination import next_link

HERE = "https://lists.example/moons/"
LAYOUTS = {
    "table": ("<table><tr><th>Name</th><th>Size</th></tr>", "<tr><td>{0}</td><td>{0} km</td></tr>", "</table>"),
    "list": ("<ol>", "<li><a>{0}</a> found</li>", "</ol>"),
    "cards": ("<div class=grid>", "<div class=card><h3>{0}</h3><p>{0} km</p></div>", "</div>"),
    "lines": ("<p>", "{0}<br>", "</p>"),
}


@pytest.mark.parametrize(
    ("markup", "following"),
    [
        ('<a href="b.html">Next »</a>', "b.html"),
        ('<a href="?p=2" aria-label="Next page"><img></a>', "?p=2"),
        ('<link rel="next" href="page/2/">', "page/2/"),
        ('<a href="?p=9">»</a><a href="?p=2">›</a>', "?p=2"),
        ('<a href="2">Nächste Seite</a>', "2"),
        ('<a rel="next" href="/why-i-like-comets">Why I like comets</a>', None),
        ('<a href="https://other.example/2">Next</a>', None),
        ('<a href="#">Next</a><a href="javascript:go()">Next</a><a href>Next</a>', None),
        ('<a href="/film">Next Friday</a>', None),
    ],
)
def test_which_link_is_next(markup, following):
    assert next_link(Document(HERE, markup, "html")) == (HERE + following if following else "")


@given(st.sampled_from(sorted(LAYOUTS)), st.integers(3, 8), st.integers(1, 20))
def test_a_joined_list_is_the_list_that_one_page_would_hold(layout, size, beyond):
    opening, item, closing = LAYOUTS[layout]

    def listing(names, number):
        items = "".join(item.format(name) for name in names)
        return f"<ul><li>Home<li>About<li>Contact</ul><main>{opening}{items}{closing}<nav>Page {number}</nav></main>"

    names = [f"Minor planet {n}" for n in range(size + beyond)]
    parts = [names[start : start + size] for start in range(0, len(names), size)]
    (joined,) = join_pages([Document(f"{HERE}{n}", listing(part, n), "html") for n, part in enumerate(parts)])
    assert LexborHTMLParser(joined.content).html == LexborHTMLParser(listing(names, 0)).html


def test_a_page_of_another_build_stays_apart():
    pages = [Document(HERE, page("Io", "Europa", "Titan"), "html"), Document(HERE + "2", "<p>Thank you</p>", "html")]
    assert join_pages(pages) == pages


def test_next_links_are_followed_within_the_budget(serve):
    def endless(visit):
        n = int(visit.query.get("p", 0))
        return page(f"Comet {n}a", f"Comet {n}b", more=f'<a href="?p={n + 1}">Next</a>')

    site, skipped = serve({"/": endless}), []
    (joined,) = fetch_urls([site.url], quick(next_pages=2), skipped.append)
    assert [line for line in read_page(joined.content).text.split("\n") if "Comet" in line][-1] == "Comet 2b"
    assert len(site.paths()) == 3
    assert [(each.source, "--next-pages" in each.reason) for each in skipped] == [(site.url + "/?p=3", True)]


def test_a_loop_ends_and_no_page_is_returned_twice(serve):
    site = serve(
        {
            "/1": page("Io", "Europa", more='<a href="/2">Next</a>'),
            "/2": page("Titan", "Rhea", more='<a href="/1">Next</a>'),
        }
    )
    (joined,) = fetch_urls([site.url + "/1", site.url + "/2"], quick(), pytest.fail)
    assert joined.content.count("Titan") == joined.content.count("Io") == 1


def test_each_quote_is_credited_to_its_own_page():
    first = Document(HERE, page("Io, moon", "Europa, moon"), "html")
    documents = join_pages([first, Document(HERE + "2", page("Titan, moon", "Rhea, moon"), "html")])
    kind = (Value("moon", "moon", evidence=(Evidence(HERE, "moon"),)),)
    found = [Entity(name, 1, evidence=(Evidence(HERE, name),), attributes={"kind": kind}) for name in ("Io", "Rhea")]
    credited = credit_pages(found, documents)
    assert [entity.evidence[0].source for entity in credited] == [HERE, HERE + "2"]
    assert [entity.cell("kind")[0].evidence[0].source for entity in credited] == [HERE, HERE + "2"]
