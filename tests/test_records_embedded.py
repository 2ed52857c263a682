"""Lists and columns that a page carries but does not show."""

import html
import json

import pytest
from local_sites import quick, reply, serve  # noqa: F401
from one_page import seeds_of, table_of

import suchas
from suchas.markup.embedded import embedded_data, leaves
from suchas.markup.page import parse

FERRIES = [
    ("Aurora Belle", "Kirkwall", "12.50"),
    ("Bjørn & Sons", "Tórshavn", "8"),
    ("Cormorant", "Lerwick", "104.10"),
    ("Dunlin Star", "Oban", ""),
    ("Eider", "Uig", "31"),
]
OBJECTS = [
    {"id": n, "title": name, "port": {"name": port}, "fare": fare or None}
    for n, (name, port, fare) in enumerate(FERRIES)
]
STATE = json.dumps({"menu": ["Home", "Help", "News"], "page": {"boats": OBJECTS}}).replace('"12.50"', "12.50")
ROWS = "".join("<tr><td>{}</td><td>{}</td><td>{}</td></tr>".format(*map(html.escape, row)) for row in FERRIES)
ITEMS = ["<li><b>{}</b> <i>{}</i> <span>{}</span></li>".format(*map(html.escape, row)) for row in FERRIES]
THINGS = [
    {"@type": "Boat", "name": html.escape(name), "port": port, "offers": [{"price": fare}]}
    for name, port, fare in FERRIES
]
PORTS = [{"@type": "Place", "@id": f"#{n}", "name": port} for n, (_, port, _) in enumerate(FERRIES)]
CACHE = {f"Port:{n}": {"__typename": "Port", "name": port} for n, (_, port, _) in enumerate(FERRIES)} | {
    f"Boat:{n}": one | {"__typename": "Boat", "port": {"__ref": f"Port:{n}"}} for n, one in enumerate(OBJECTS)
}
LITERALS = ",".join(f"{{name: '{name}', port: '{port}', fare: {fare or 'null'},}}" for name, port, fare in FERRIES)


def linked(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


CARRIERS = {
    "assignment": f"<script>window.__STATE__ = {STATE};start()</script>",
    "JavaScript literal": f"<script>$(function () {{ var n = 1; var boats = [{LITERALS}]; draw(boats); }});</script>",
    "string to parse": f"<script>var s = JSON.parse({json.dumps(STATE)})</script>",
    "streamed chunk": f"<script>self.__f.push({json.dumps([1, '5:' + STATE])})</script>",
    "attribute": f'<div id="app" data-page="{html.escape(STATE)}"></div>',
    "map by identifier": f"<script>s={json.dumps({one['id']: one for one in OBJECTS})}</script>",
    "arrays as rows": f"<script>table({{data: {json.dumps(FERRIES)}}})</script>",
    "groups": f"<script>s={json.dumps([{'boats': OBJECTS[:2]}, {'boats': OBJECTS[2:]}])}</script>",
    "arrays as columns": f"<script>s={json.dumps(dict(zip('npf', zip(*FERRIES, strict=True), strict=True)))}</script>",
    "map by name": f"<script>s={json.dumps({row[0]: {'p': row[1], 'f': row[2]} for row in FERRIES})}</script>",
    "cache with references": f"<script>s={json.dumps(CACHE)}</script>",
    "graph with references": linked([*(one | {"port": {"@id": f"#{n}"}} for n, one in enumerate(THINGS)), *PORTS]),
    "parts with identifiers": linked(
        [one | {"offers": [{"@id": f"#{n}", **one["offers"][0]}]} for n, one in enumerate(THINGS)]
    ),
    "several types": linked([one | {"@type": ["Boat", "Ship"][n > 2]} for n, one in enumerate(THINGS)]),
    "objects and texts": linked([one | {"port": {"name": one["port"]}} for one in THINGS[:3]] + THINGS[3:]),
    "graph": linked({"@graph": [{"@type": "WebSite", "name": "Ferries"}, *THINGS]}),
    "a script for each": linked({"@type": "WebSite", "name": "Ferries"}) + "".join(map(linked, THINGS)),
    "comment": f"<!-- old --><div><!--<ul>{''.join(ITEMS)}</ul>--></div>",
    "rows in a comment": f"<table><tbody><!-- {ROWS} --></tbody></table>",
    "a comment for each": "".join(f"<!--{item}-->" for item in ITEMS),
    "template": f"<template><table>{ROWS}</table></template>",
    "template script": f'<script type="text/template"><ul>{"".join(ITEMS)}</ul></script>',
    "inline frame": f'<iframe title=list srcdoc="{html.escape(f"<table>{ROWS}</table>")}"></iframe>',
    "written in pieces": "".join(f"<script>document.write({json.dumps(item)});</script>" for item in ITEMS),
    "set as inner markup": f"<script>list.innerHTML = {' + '.join(map(json.dumps, ITEMS))};</script>",
    "markup in JSON": f"<script>s={json.dumps({'html': ''.join(ITEMS)})}</script>",
}
SEEDS = seeds_of(FERRIES, "port", "fare")


@pytest.mark.parametrize("carrier", CARRIERS)
def test_a_list_is_read_from_embedded_data(tmp_path, carrier):
    assert table_of(tmp_path, f"<h1>Ferries</h1><p>Loading</p>{CARRIERS[carrier]}", SEEDS) == FERRIES


@pytest.mark.parametrize("carrier", ["assignment", "graph", "comment"])
def test_bare_names_find_an_embedded_list(tmp_path, carrier):
    assert table_of(tmp_path, CARRIERS[carrier], ["Aurora Belle", "Eider"]) == [row[:1] for row in FERRIES]


def shown(rows):
    return "<ul>" + "".join(f"<li>{html.escape(name)} – {port}</li>" for name, port, _ in rows) + "</ul>"


def test_a_column_that_is_not_shown_comes_from_the_data(tmp_path):
    rows = [*FERRIES[:3], ("Fulmar", "Wick", "")]
    assert table_of(tmp_path, shown(rows) + CARRIERS["assignment"], SEEDS) == rows


def test_the_data_completes_a_first_screen(tmp_path):
    assert table_of(tmp_path, shown(FERRIES[:3]) + CARRIERS["assignment"], SEEDS) == FERRIES


def test_rows_that_were_commented_out_of_a_shown_list_stay_out(tmp_path):
    rows = [row[:2] for row in FERRIES[:4]]
    assert table_of(tmp_path, shown(FERRIES[:4]) + f"<!--{shown(FERRIES)}-->", seeds_of(rows, "port")) == rows


def test_each_kind_of_data_is_read_apart_and_broken_data_is_passed_over():
    tree = parse(
        linked({"name": "Bjørn &amp; Sons"})
        + '<script type="application/ld+json">{"a":</script><script>x = {fare: 1.50}</script>'
    )
    assert list(leaves(list(embedded_data(tree, "json-ld")))) == [(("name",), "Bjørn & Sons")]
    assert list(leaves(list(embedded_data(tree, "json")))) == [(("fare",), "1.50")]


def test_a_variable_is_not_taken_for_a_value(tmp_path):
    script = f"<script>s=(function(a){{return {{boats:[{LITERALS.replace(repr('Oban'), 'a')}]}}}}('Oban'))</script>"
    assert table_of(tmp_path, script, SEEDS) == [(name, port * (port != "Oban"), fare) for name, port, fare in FERRIES]


@pytest.mark.parametrize("carrier", ["assignment", "comment"])
def test_a_page_that_only_carries_its_list_is_fetched(serve, carrier):  # noqa: F811
    site = serve(
        {
            "/": reply(
                f'<div id="root"></div><script src="a.js"></script>{CARRIERS[carrier]}',
                content_type="text/html; charset=utf-8",
            )
        }
    )
    result = suchas.expand(SEEDS, sources=[site.url], web=quick())
    assert sorted(row.name for row in result) == [name for name, _, _ in FERRIES]


@pytest.mark.parametrize("carrier", ["assignment", "attribute", "graph", "comment", "template"])
def test_such_a_page_is_read_from_an_index_and_beside_notes(tmp_path, carrier):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/boats.html").write_text(f"<h1>Ferries</h1>{CARRIERS[carrier]}", encoding="utf-8")
    (tmp_path / "in/notes.txt").write_text("We took the Aurora Belle, and came back on the Cormorant.")
    suchas.build_index([tmp_path / "in"], into=tmp_path / "index", workers=1)
    for source in ("in", "index"):
        result = suchas.expand(seeds_of([row[:2] for row in FERRIES], "port", at=(0, 2)), sources=[tmp_path / source])
        assert sorted((row.name, row.cell("port")[0].text) for row in result) == [row[:2] for row in FERRIES]


def test_such_a_page_is_found_among_other_files(tmp_path):
    (tmp_path / "boats.html").write_text(CARRIERS["graph"])
    (tmp_path / "notes.txt").write_text("Book early in summer.")
    result = suchas.expand([SEEDS[0], {"name": "Eider"}], sources=[tmp_path])
    assert sorted(row.name for row in result) == [name for name, _, _ in FERRIES]
