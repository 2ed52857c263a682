"""A listing over several saved pages, a listing whose rows link to their pages, and a listing beside other sources."""

# ruff: noqa: F811
import pytest
from item_sites import cards, documents, framed, in_order, make_items, make_site, table_of
from local_sites import dns, quick, reply, serve  # noqa: F401

import suchas
from suchas.extractors.pages import RecordExtractor
from suchas.model import Document

ITEMS = make_items(21)
PRICED = [{"name": item["name"], "price": ["£" + item["price"][0]]} for item in ITEMS]
LAYOUTS = {
    "cards": lambda numbers: f"<ul>{cards(ITEMS, numbers)}</ul>",
    "table": lambda numbers: (
        "<table><tr><th>Tea<th>Price"
        + "".join(f"<tr><td>{PRICED[n]['name']}<td>{PRICED[n]['price'][0]}" for n in numbers)
        + "</table>"
    ),
    "beside longer text": lambda numbers: (
        f"<ul>{cards(ITEMS, numbers)}</ul><aside><ol>"
        + "".join(f"<li>Reader {k} of {numbers} wrote that {'it was a very good cup, ' * 6}and more" for k in range(6))
        + "</ol></aside>"
    ),
    "rows of cards": lambda numbers: "".join(
        f"<div class=row><ul>{cards(ITEMS, numbers[at : at + 3])}</ul></div>" for at in range(0, len(numbers), 3)
    ),
}
# For the nth page: its file, its title, and its pager.
PAGINGS = {
    "numbered titles": lambda n: (f"saved ({n}).html", f"Teas, page {n + 1} of 5", ""),
    "one title": lambda n: (f"Teas ({n}).html", "Teas", f"<div class=pagination>Page {n + 1}</div>"),
    "one title and no pager": lambda n: (f"Teas ({n}).html", "Teas", ""),
    "letters": lambda n: (f"teas-{'aelpt'[n]}.html", f"Teas: {'AELPT'[n]}", ""),
    "next links": lambda n: (f"p{n}.html", f"From {ITEMS[5 * n]['name']}", f"<a href=p{n + 1}.html>Next</a>"),
}


def paged(layout, paging):
    pages = {}
    for n in range(5):
        file, title, pager = PAGINGS[paging](n)
        pages[file] = framed(
            title, f"<h1>Teas</h1><div id=list>{LAYOUTS[layout](range(21)[5 * n : 5 * n + 5])}</div>{pager}"
        )
    return pages


@pytest.mark.parametrize("paging", PAGINGS)
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seeds", [(0, 1), (6, 8), (3, 12)], ids=["first page", "later page", "two pages"])
def test_a_listing_is_read_over_all_its_saved_pages(layout, paging, seeds):
    pages = paged(layout, paging)
    result = suchas.expand([PRICED[n] for n in seeds], sources=documents(pages, "shop/"))
    assert table_of(result, ["price"]) == in_order(PRICED)
    for entity in result:
        assert f">{entity.name}<" in pages[entity.evidence[0].source.removeprefix("shop/")]


def test_it_is_read_among_other_pages_and_from_an_index(tmp_path):
    (tmp_path / "shop").mkdir()
    others = {"about.html": framed("About", "<h1>About</h1><ul><li>Ada<li>Ben<li>Cleo</ul>")}
    for file, html in (paged("cards", "numbered titles") | others).items():
        (tmp_path / "shop" / file).write_text(html, encoding="utf-8")
    suchas.build_index([tmp_path / "shop"], into=tmp_path / "shop.index", workers=1)
    for source in ("shop", "shop.index"):
        assert table_of(suchas.expand(PRICED[:2], sources=tmp_path / source), ["price"]) == in_order(PRICED)


@pytest.mark.parametrize(
    ("titles", "about"),
    [(("Teas", "Teapots"), None), (("Teas of 2024", "Teas of 2025"), None), (("Shelf A", "Shelf B"), "shelf A")],
)
def test_another_list_in_the_same_layout_is_not_a_further_page(titles, about):
    pages = {f"{n}.html": framed(title, LAYOUTS["table"](range(5 * n, 5 * n + 5))) for n, title in enumerate(titles)}
    assert table_of(suchas.expand(PRICED[:2], sources=documents(pages), about=about), ["price"]) == in_order(PRICED[:5])


def test_a_list_in_columns_under_a_heading_is_carried_on():
    def page(n, letter):
        names = [f"<a href=/{k}>{row['name']}</a><br>" for k, row in enumerate(PRICED[7 * n : 7 * n + 7])]
        columns = f"<table><tr><td>{''.join(names[:4])}<td>{''.join(names[4:])}</table>"
        return f"<title>Teas: {letter}</title><table><tr><td>Menu<td><b>Teas: {letter}</b>{columns}</table>"

    sources = documents({f"{n}.html": page(n, letter) for n, letter in enumerate("AMT")})
    result = suchas.expand([row["name"] for row in PRICED[8:10]], sources=sources)
    assert sorted(entity.name for entity in result) == sorted(row["name"] for row in PRICED)


def test_tables_of_the_same_things_are_not_pages_of_one():
    pages = {
        f"rank-{n}.html": framed("Teas", LAYOUTS["table"](range(9)).replace("£", sign)) for n, sign in enumerate("£$€")
    }
    assert sorted(entity.name for entity in suchas.expand(PRICED[:2], sources=documents(pages))) == sorted(
        row["name"] for row in PRICED[:9]
    )


def test_many_tables_of_the_same_things_are_not_read_as_one(monkeypatch):
    pages = {f"rank-{n}.html": framed("Teas", LAYOUTS["table"](range(9)).replace("£", f"{n}£")) for n in range(40)}
    sizes, read = [], RecordExtractor.read

    def counting(self, document, *rest):
        sizes.append(len(getattr(document, "pages", [document])))
        return read(self, document, *rest)

    monkeypatch.setattr(RecordExtractor, "read", counting)
    result = suchas.expand([row["name"] for row in PRICED[:2]], sources=documents(pages))
    assert sorted(entity.name for entity in result) == sorted(row["name"] for row in PRICED[:9])
    assert 1 < max(sizes) <= 10


def shop(serve, **more):
    routes = {f"/{file}": html for file, html in make_site(ITEMS[:8], "table").items()}
    return serve(routes | {"/": framed("Teas", f"<h1>Teas</h1><ul>{cards(ITEMS, range(8))}</ul>")} | more)


WITH_ORIGIN = [
    row | {c: item[c] for c in ("origin",) if c in item} for row, item in zip(PRICED, ITEMS[:8], strict=False)
]


def test_the_rows_links_are_followed_for_a_column_that_the_listing_lacks(serve):
    site = shop(serve)
    site.routes |= {"/item-4.html": reply(status=301, location="/moved"), "/moved": site.routes["/item-4.html"]}
    seeds = [row | {"name": row["name"].lower()} for row in WITH_ORIGIN[:2]]
    result = suchas.expand(seeds, sources=site.url, web=quick())
    assert table_of(result, ["price", "origin"]) == in_order(WITH_ORIGIN)
    assert result.entities[1].cell("origin")[0].evidence[0].source == f"{site.url}/item-1.html"


def test_no_more_is_fetched_than_the_question_needs(serve):
    site = shop(serve)
    suchas.expand(PRICED[:2], sources=site.url, web=quick(cache=None))
    assert site.paths() == ["/"]
    suchas.expand([row | {"harvest": "spring"} for row in PRICED[:2]], sources=site.url, web=quick(cache=None))
    assert site.paths()[2:] == ["/item-0.html", "/item-1.html"]


def test_links_keep_to_the_budget_to_robots_txt_and_to_the_site(serve):
    elsewhere = serve({"/item-2.html": "Not ours"})
    site = shop(serve, **{"/robots.txt": reply("User-agent: *\nDisallow: /item-3", content_type="text/plain")})
    site.routes["/"] = site.routes["/"].replace("item-2", f"{elsewhere.url}/item-2")
    result = suchas.expand(WITH_ORIGIN[:2], sources=site.url, web=quick(max_hits=3))
    assert (len(result), elsewhere.visits) == (8, [])
    assert site.paths() == ["/", *(f"/item-{n}.html" for n in (0, 1, 4, 5))]
    assert "--max-hits" in result.report.sources_skipped[0].reason


def test_a_saved_listings_links_are_never_followed(serve):
    site = shop(serve)
    suchas.expand(WITH_ORIGIN[:2], sources=[Document(site.url + "/", site.routes["/"], "html")], web=quick())
    assert site.visits == []


FILMS = [
    "Jaws",
    "Alien",
    "1917",
    "300",
    "Up",
    "It",
    "Go",
    "Go!",
    "*batteries not included",
    "M",
    "Dune",
    "Dune",
    "Se7en",
]
TABLE = Document(
    "films.html",
    "<h1>Films</h1><table><tr><th>Film<th>Year" + "".join(f"<tr><td>{f}<td>{1975 + n}" for n, f in enumerate(FILMS)),
    "html",
)
BESIDE = {
    "a line of prose": Document("note.txt", "We watched Jaws last night.", "text"),
    "prose with both seeds": Document("note.txt", "Jaws is older than Alien. We liked Up, and GO.", "text"),
    "a series": Document("note.html", "<p>We saw films such as Jaws, Alien and Up.</p>", "html"),
    "a few favourites": Document("best.html", "<h1>Favourites</h1><ul><li>Jaws<li>Alien<li>Se7en</ul>", "html"),
    "other members": Document("note.txt", "Se7en is longer than Dune.", "text"),
    "a worse copy": Document("copy.html", "<ul>" + "".join(f"<li>{f.upper()}" for f in FILMS[:-3]) + "</ul>", "html"),
}


@pytest.mark.parametrize("other", BESIDE)
def test_another_source_neither_drops_nor_respells_a_row(other):
    seeds = [{"name": "Jaws", "year": "1975"}, {"name": "Alien", "year": "1976"}]
    wanted = in_order({"name": film, "year": [str(1975 + n)]} for n, film in enumerate(FILMS))
    assert table_of(suchas.expand(seeds, sources=[TABLE, BESIDE[other]]), ["year"]) == wanted
    assert sorted(entity.name for entity in suchas.expand(FILMS[:2], sources=[BESIDE[other], TABLE])) == sorted(FILMS)


@pytest.mark.parametrize("markup", ["<p>We saw Jaws, Alien and {}. It rained.</p>", "<ul><li>Jaws<li>Alien<li>{}</ul>"])
def test_many_pages_that_name_the_seeds_do_not_drop_a_row(markup):
    others = [Document(f"{film}.html", markup.format(film), "html") for film in ("Up", "SE7EN", "Dune", "Go", "It")]
    assert sorted(entity.name for entity in suchas.expand(FILMS[:2], sources=[*others, TABLE])) == sorted(FILMS)


def test_a_listing_is_read_whole_where_only_one_seed_is_found():
    names = ["Ghana", "Kenya", "Congo, Republic of the", "Congo, Democratic Republic of the", "Mali", "Gambia, The"]
    page = Document("africa.html", "<ul>" + "".join(f"<li>{name}" for name in names), "html")
    result = suchas.expand(["Ghana", "Narnia"], sources=[page])
    assert sorted((row.name, row.seed) for row in result) == sorted((name, name == "Ghana") for name in names)


def test_a_listing_goes_on_in_a_page_whose_table_has_no_header():
    first, later = LAYOUTS["table"](range(5)), LAYOUTS["table"](range(5, 9)).replace("<tr><th>Tea<th>Price", "")
    pages = {"1.html": framed("Teas, page 1", first), "2.html": framed("Teas, page 2", later)}
    assert table_of(suchas.expand(PRICED[:2], sources=documents(pages)), ["price"]) == in_order(PRICED[:9])


def test_a_title_an_index_or_many_notes_do_not_drop_a_row_either(tmp_path):
    notes = [Document(f"{n}.txt", f"On day {n} we watched Jaws and then Alien.", "text") for n in range(30)]
    for note in notes:
        (tmp_path / note.source).write_text(note.content)
    suchas.build_index([str(tmp_path / "*.txt")], into=tmp_path / "notes.index", workers=1)
    for others, about in ((notes[:1], "films"), (notes, None), ([tmp_path / "notes.index"], None)):
        result = suchas.expand(FILMS[:2], sources=[TABLE, *others], about=about)
        assert sorted(entity.name for entity in result if entity.name in FILMS) == sorted(FILMS)
