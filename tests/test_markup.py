"""A page's visible text, its tables as grids, and why a page is empty."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchas import limits
from suchas.errors import LimitError
from suchas.markup.diagnose import why_empty
from suchas.markup.page import GAP, parse, read_element, read_page, read_plain
from suchas.markup.tables import read_tables


def grids(html):
    page = read_page(html)
    return [
        [table.header, *([page.text_of(cell) for cell in row] for row in table.rows)] for table in read_tables(page)
    ]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>a\n  <b>b</b>c</p><p>d<br>e", "a bc\nd\ne"),
        ("<table><tr><td><p>a<td> b <tr><td>c", "a\tb\nc"),
        ("<pre>a   b\n <b>c</b> d\n</pre>", "a\tb\nc d"),
        ("a<script>b</script><!-- c --><style>d</style>e", "ae"),
        ("Mada&shy;gas\u200bcar&nbsp;x", "Madagascar x"),
        ("a<span class=sortkey>0</span>b<sup>[1]</sup>", f"a{GAP}b{GAP}"),
        ("Ghana<sup>2</sup> 5 km<sup>2</sup> 1<sup>st</sup>", f"Ghana{GAP} 5 km2 1st"),
        ("<ul><li hidden>more</ul>", "more"),
        ("<ul><li><img alt=Yes><li><img alt=Flag>Mali", f"{GAP}Yes{GAP}\nMali"),
        ("<ruby>東<rt>ひがし</rt></ruby>", "東"),
    ],
)
def test_visible_text(html, text):
    assert read_page(html).text.strip("\n") == text


def test_title_links_and_offsets():
    page = read_page("<title> A\n page </title><base href='https://example.org/'><p class=x>See <a href=/m>Mali</a>.")
    assert (page.title, page.base, page.links) == ("A page", "https://example.org/", {2: "/m"})
    assert (page.tags, page.classes, page.parents) == (["body", "p", "a"], ["", "x", ""], [-1, 0, 1])
    assert [page.text_of(element) for element in (1, 2)] == ["See Mali.", "Mali"]


def test_plain_text_has_paragraphs():
    page = read_plain("a  b\r\nc\r\n\r\n d")
    assert [page.text[page.starts[at] : page.ends[at]] for at in page.children(0)] == ["a\tb\nc", "d"]


@pytest.mark.parametrize("depth", [limits.NESTING + 1, 500_000])
def test_nesting_past_the_limit_is_refused(depth):
    with pytest.raises(LimitError, match="nests"):
        read_page("<div>" * depth + "x" + "</div>" * depth)


def test_many_unclosed_tags_are_not_nesting():
    assert read_page("<table>" + "<tr><td><div>x" * 15_000).text.count("x") == 15_000


def test_spans_past_the_limit_are_refused():
    with pytest.raises(LimitError, match="cells"):
        read_tables(read_page("<table><tr>" + "<td colspan=1000 rowspan=0>x" * 100 + "<tr><td>y" * 1_000))


@pytest.mark.parametrize(
    ("html", "grid"),
    [
        ("<tr><th rowspan=2>A<th colspan=2>B<tr><th>x<th>y<tr><td>1<td>2<td>3", [["A", "B x", "B y"], ["1", "2", "3"]]),
        (
            "<tr><td rowspan=0>a<td colspan='2px'>b<tr><td colspan=0>c<td rowspan=-1>d",
            [[""] * 3, ["a", "b", "b"], ["a", "c", "d"]],
        ),
        ("<tr><td>a<td rowspan=9>b<tr><td colspan=99>c", [["", ""], ["a", "b"], ["c", "b"]]),
        ("<tr><th>A<th>B<tr><td>a<td>1<tr><td>A<td>B<tr><td>b<tr><td>Total<td>1", [["A", "B"], ["a", "1"], ["b", ""]]),
        (
            "<tr><th>Firm<th>Seat<tr><td>Total<td>Paris<tr><td>Eni<td>Rome",
            [["Firm", "Seat"], ["Total", "Paris"], ["Eni", "Rome"]],
        ),
        (
            "<tr><th>Firm<th>Seat<tr><td>Eni<td>Rome<tr><td>Total<td>Paris",
            [["Firm", "Seat"], ["Eni", "Rome"], ["Total", "Paris"]],
        ),
        ("<tr><td>Name<td>Size<tr><td>a<td>1<tr><td>b<td>2", [["Name", "Size"], ["a", "1"], ["b", "2"]]),
        ("<tr><td><table><tr><th>A<tr><td>a</table>", [["A"], ["a"]]),
    ],
    ids=[
        "two header rows",
        "malformed",
        "overlap",
        "repeat and total",
        "Total first",
        "Total last",
        "plain header",
        "layout",
    ],
)
def test_grids(html, grid):
    assert grids(f"<table>{html}</table>") == [grid]


@given(
    st.lists(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 3)), min_size=2, max_size=4), min_size=1, max_size=5)
)
def test_a_grid_is_a_rectangle_that_keeps_every_cell_in_order(spans):
    rows = ("".join(f"<td rowspan={down} colspan={across}>x" for down, across in row) for row in spans)
    page = read_page("<table><tr><th>Head" + "".join(f"<tr><td>first{row}" for row in rows))
    (table,) = read_tables(page)
    assert {len(row) for row in table.rows} == {len(table.header)}
    for number, (row, tr) in enumerate(zip(table.rows, table.row_elements, strict=True)):
        assert [cell for cell in dict.fromkeys(row) if cell > tr] == page.children(tr)
        for cell in page.children(tr):
            down = page.spans.get(cell, (1, 1))[0] or len(spans)
            column = [other[row.index(cell)] for other in table.rows[number:]]
            assert column.count(cell) == min(down, len(column))


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("<div id=root></div><script src=app.js></script>", "needs JavaScript"),
        ("<h1>Lakes</h1><ul id=lakes></ul><script>fill()</script>", "needs JavaScript"),
        (
            "<nav>"
            + "<a>Menu</a><br>" * 15
            + "</nav><table><tr><th>Lake<tbody id=x></tbody></table><script>fill()</script>",
            "needs JavaScript",
        ),
        ("<noscript>Please enable JavaScript.</noscript><script></script>", "needs JavaScript"),
        ("<title>Just a moment...</title><p>Checking your browser", "blocked"),
        ("<h1>Access denied</h1>", "blocked"),
    ],
)
def test_an_empty_page_says_why(html, reason):
    assert why_empty(html).startswith(reason)


@pytest.mark.parametrize(
    "html",
    [
        "<ul><li>Just a Moment<li>Help!<li>Yesterday</ul>",
        "<noscript>Enable JavaScript for comments.</noscript><ul><li>Ghana<li>Kenya<li>Mali</ul><script></script>",
        "<p>Ghana and Kenya.</p><script>count()</script>",
    ],
)
def test_a_page_with_content_is_not_flagged(html):
    assert why_empty(html) is None


def test_an_element_is_read_without_its_siblings():
    tree = parse("<table><tr><td>a <b>b</b><td>c</table><p><del>$9.00</del> <span hidden>x</span> <i>$5.00</i>")
    assert [read_element(tree.css_first(tag)).text.strip() for tag in ("td", "del", "span", "i")] == [
        "a b",
        "",
        "",
        "$5.00",
    ]
