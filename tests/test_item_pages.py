"""A site with a page for each item gives a row for each such page, and a general corpus is left to the ranker."""

from html import unescape

import pytest
from corpus_files import warc_record
from item_sites import COLUMNS, TEMPLATES, cards, documents, framed, in_order, make_items, make_site, table_of

import suchas
from suchas.model import Document
from suchas.sources import packed

ITEMS = make_items(12)


def names(result):
    return sorted(entity.name for entity in result)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("template", TEMPLATES)
def test_every_item_gives_its_row_and_no_other_page_does(template, seed):
    items = make_items(15, seed)
    result = suchas.expand(items[:2], sources=documents(make_site(items, template, seed)))
    assert table_of(result) == in_order(items)


@pytest.mark.parametrize("template", TEMPLATES)
def test_every_name_and_value_is_quoted_from_its_own_page(template):
    pages = make_site(ITEMS, template)
    own = {item["name"]: f"item-{n}.html" for n, item in enumerate(ITEMS)}
    for entity in suchas.expand(ITEMS[:2], sources=documents(pages, "")):
        values = [value for column in COLUMNS for value in entity.cell(column)]
        for text, (evidence,) in [(entity.name, entity.evidence), *((v.text, v.evidence) for v in values)]:
            assert evidence.source == own[entity.name]
            assert text in evidence.quote
            assert template in ("json_ld", "state") or text in unescape(pages[evidence.source])


@pytest.mark.parametrize("template", ["table", "terms", "lines", "one_line", "pairs", "across", "json_ld"])
def test_bare_names_are_offered_the_labelled_fields(template):
    result = suchas.expand([item["name"] for item in ITEMS[:2]], sources=documents(make_site(ITEMS, template)))
    label = {column.lower(): column for column in result.columns}
    assert "phone" not in label
    for column in ("brand", "origin", "weight"):
        found = {entity.name: [value.text for value in entity.cell(label[column])] for entity in result}
        assert found == {item["name"]: item.get(column, []) for item in ITEMS}


def test_an_empty_column_asks_for_the_field_of_that_name():
    seeds = [{"name": item["name"], "price": item["price"], "origin": ""} for item in ITEMS[:2]]
    result = suchas.expand(seeds, sources=documents(make_site(ITEMS, "table")))
    assert table_of(result) == in_order({c: i[c] for c in ("name", "price", "origin") if c in i} for i in ITEMS)


def test_a_folder_an_archive_and_an_index_give_one_table(tmp_path):
    pages = make_site(ITEMS, "classes")
    (tmp_path / "site").mkdir()
    for name, html in pages.items():
        (tmp_path / "site" / name).write_text(html, encoding="utf-8")
    (tmp_path / "site.warc").write_bytes(b"".join(warc_record(f"https://tea.example/{n}", h) for n, h in pages.items()))
    for source in ("site", "site.warc"):
        suchas.build_index([tmp_path / source], into=tmp_path / f"{source}.index", workers=1)
    for source in ("site", "site.warc", "site.index", "site.warc.index"):
        assert table_of(suchas.expand(ITEMS[:2], sources=tmp_path / source)) == in_order(ITEMS), source


def test_namesakes_are_two_rows_and_a_page_saved_twice_is_one():
    items = [*ITEMS, ITEMS[5] | {"weight": ["500 g"]}]
    pages = make_site(items, "table")
    result = suchas.expand(items[:2], sources=documents(pages | {"copy.html": pages["item-3.html"]}))
    assert table_of(result) == in_order(items)


def test_a_seed_may_be_typed_loosely_or_be_wrong_in_one_cell():
    seeds = [ITEMS[0] | {"name": ITEMS[0]["name"].lower()}, ITEMS[1] | {"origin": ["Atlantis"]}]
    result = suchas.expand(seeds, sources=documents(make_site(ITEMS, "table")))
    assert table_of(result) == in_order([ITEMS[0], seeds[1], *ITEMS[2:]])


def test_seeds_with_values_may_shorten_their_names():
    seeds = [
        ITEMS[0] | {"name": ITEMS[0]["name"].split(" ", 1)[1]},
        ITEMS[1] | {"name": ITEMS[1]["name"].rsplit(" ", 1)[0]},
    ]
    result = suchas.expand(seeds, sources=documents(make_site(ITEMS, "table")))
    assert table_of(result) == in_order([*seeds, *ITEMS[2:]])
    assert result.entities[0].aliases == (ITEMS[0]["name"],)


def test_the_options_of_a_query_hold():
    sources, unwanted = documents(make_site(ITEMS, "table")), ITEMS[4]["name"]
    assert len(suchas.expand(ITEMS[:2], sources=sources, top=5)) == 5
    assert unwanted not in names(suchas.expand(ITEMS[:2], sources=sources, exclude=[unwanted]))
    assert suchas.expand([*ITEMS[:2], "Nettle Brew"], sources=sources).report.seeds_not_found == ("Nettle Brew",)
    narrow = [{"name": item["name"], "price": item["price"]} for item in ITEMS[:2]]
    assert "Origin" in suchas.expand(narrow, sources=sources, all_columns=True).columns


def test_a_title_narrows_the_items_by_a_field_that_the_seeds_share():
    items = [item | {"origin": ["India" if n % 3 < 2 else "Kenya"]} for n, item in enumerate(ITEMS)]
    sources = documents(make_site(items, "table"))
    indian = sorted(item["name"] for item in items if item["origin"] == ["India"])
    assert names(suchas.expand(items[:2], sources=sources, about="Indian teas")) == indian
    assert len(suchas.expand(items[:2], sources=sources, about="loose teas")) == len(items)


def test_a_listing_keeps_the_rows_whose_pages_were_not_saved():
    pages = make_site(ITEMS, "table") | {"all.html": framed("Teas", f"<h1>Teas</h1><ul>{cards(ITEMS, range(12))}</ul>")}
    del pages["item-7.html"]
    rows = table_of(suchas.expand(ITEMS[:2], sources=documents(pages)), COLUMNS)
    assert [row["name"] for row in rows] == sorted(item["name"] for item in ITEMS)
    assert [row for row in rows if row["name"] != ITEMS[7]["name"]] == in_order([*ITEMS[:7], *ITEMS[8:]])


def test_progress_counts_the_pages():
    items, steps = make_items(120), []
    suchas.expand(items[:2], sources=documents(make_site(items, "table")), progress=lambda *step: steps.append(step))
    assert ("Reading item pages", 123, 124) in steps


def test_a_large_folder_is_held_packed_and_gives_the_same_table(tmp_path, monkeypatch):
    monkeypatch.setattr(packed, "_PLAIN_CHARS", 5000)
    pages = make_site(ITEMS, "table")
    for name, html in pages.items():
        (tmp_path / name).write_text(html, encoding="utf-8")
    sources = suchas.open_sources(tmp_path)
    assert isinstance(sources.documents[-1], packed.PackedDocument)
    assert sorted(document.content for document in sources.documents) == sorted(pages.values())
    assert table_of(suchas.expand(ITEMS[:2], sources=sources)) == in_order(ITEMS)


def article(title, facts=None):
    box = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in (facts or {}).items())
    prose = f"<p>{f'Much has been written about {title}, and more is added by the year. ' * 8}</p>" * 4
    body = f"<h1 id=firstHeading>{title}</h1><div id=content><table>{box}</table>{prose}</div>"
    return Document(f"https://wiki.example/{title}", framed(f"{title} - Wiki", body), "html")


CAPITALS = {
    "Ghana": "Accra",
    "Kenya": "Nairobi",
    "Togo": "Lomé",
    "Mali": "Bamako",
    "Peru": "Lima",
    "Nepal": "Kathmandu",
}
TOPICS = [article(title) for title in ("Jazz", "Oxygen", "Chess", "Volcano", "Algebra", "Cricket", "Opera")]
WIKI = [*(article(name, {"Capital": capital}) for name, capital in CAPITALS.items()), *TOPICS]
SEEDS = [{"name": name, "capital": CAPITALS[name]} for name in ("Ghana", "Kenya")]


def test_in_a_wiki_only_the_articles_with_the_seeds_fields_are_members():
    assert names(suchas.expand(SEEDS, sources=WIKI)) == sorted(CAPITALS)


def test_having_an_article_does_not_make_a_member():
    result = suchas.expand(["Ghana", "Kenya"], sources=WIKI)
    assert not any("item pages" in entity.found_by for entity in result)


def test_where_other_sites_list_the_seeds_the_question_is_about_a_set():
    african = list(CAPITALS)[:4]
    listing = "<h1>African countries</h1><ul>" + "".join(f"<li>{name}" for name in african)
    lists = [Document(f"https://{site}.example/", listing, "html") for site in ("atlas", "school")]
    assert names(suchas.expand(SEEDS, sources=[*WIKI, *lists])) == sorted(african)
