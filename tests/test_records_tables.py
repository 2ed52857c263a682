"""Tables as print taught people to write them: notes, ditto marks, page breaks, and names that repeat."""

import pytest
from one_page import seeds_of, table_of

LOCKS = [
    ("Abbey Lock", "Wend", "12"),
    ("Bow Lock", "Wend", "1830"),
    ("Cut End", "Wend", "7"),
    ("Dee", "Yarrow", "45"),
    ("Eel Trap", "Yarrow", "3.5"),
    ("Ford Lock", "Isk", "210"),
]
SEEDS = seeds_of(LOCKS, "river", "rise")
HEADER = "<tr><th>Lock<th>River<th>Rise"


def body(rows):
    return "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)


@pytest.mark.parametrize(
    ("mark", "notes"),
    [
        ("<sup>1</sup>", "<p><sup>1</sup> Rebuilt.</p>"),
        ("<sup>3</sup>", "<ol><li>Shut.<li>Leaks.<li>Rebuilt.</ol>"),
        ("<sup>2</sup>", "<p>1. Shut.<br>2. Rebuilt.</p>"),
        ("<sup>a</sup>", "<p>a) Rebuilt.</p>"),
        ("<sup>N</sup>", "<p>Notes: <sup>N</sup> New.</p>"),
        ("<sup>b,c</sup>", ""),
        (" <sup>c</sup>", ""),
        ("<sup>†</sup>", ""),
        ('<span class="fn">4</span>', ""),
        ("<sup>(iv)</sup>", ""),
        ("<sup>iv</sup>", ""),
        ("<sup>note 1</sup>", ""),
        ('<a href="#n3">3</a>', ""),
        ('<span style="vertical-align: super">1</span>', ""),
        ('<span class="sup">b</span>', ""),
        ("²", "<p>² Rebuilt.</p>"),
    ],
)
def test_a_footnote_mark_is_no_part_of_a_cell(tmp_path, mark, notes):
    rows = [*LOCKS[:2], *([cell + mark for cell in row] for row in LOCKS[2:])]
    assert table_of(tmp_path, f"<table>{HEADER}{body(rows)}</table>{notes}", SEEDS) == LOCKS


def test_a_unit_keeps_its_power_beside_a_note_of_that_number(tmp_path):
    rows = [(name, f"{rise} km<sup>2</sup>") for name, _, rise in LOCKS]
    page = f"<table><tr><th>Lock<th>Basin{body(rows)}</table><p><sup>2</sup> Estimated.</p>"
    assert table_of(tmp_path, page, ["Dee", "Cut End"], ["Basin"]) == [(name, f"{rise} km2") for name, _, rise in LOCKS]


def dittoed(mark):
    return [(name, mark if n in (1, 2, 4) else river, rise) for n, (name, river, rise) in enumerate(LOCKS)]


@pytest.mark.parametrize("mark", ['"', "〃", "”", "''", "do.", "Ditto", "-do-", "idem", '— " —', "same as above"])
def test_a_ditto_mark_repeats_the_cell_above(tmp_path, mark):
    assert table_of(tmp_path, f"<table>{HEADER}{body(dittoed(mark))}</table>", SEEDS) == LOCKS


def test_a_ditto_mark_is_read_in_plain_text(tmp_path):
    text = "\n".join("{:14}{:10}{}".format(*row) for row in dittoed('"'))
    assert table_of(tmp_path, text, seeds_of(LOCKS, "river", "rise", at=(0, 3)), name="locks.txt") == LOCKS


def test_a_ditto_mark_is_read_in_a_line_of_fields(tmp_path):
    page = "".join("<li>{}, {}, {}".format(*row) for row in dittoed("do."))
    assert table_of(tmp_path, page, seeds_of(LOCKS, "river", "rise", at=(0, 3))) == LOCKS


def test_a_name_that_spells_a_ditto_mark_is_a_name(tmp_path):
    rows = sorted([*LOCKS, ("Ditto", "Isk", "9")])
    spanned = body(rows).replace("<td>Ditto<td>Isk<td>9", "<td rowspan=2>Ditto<td>Isk<td>9<tr><td>Isk<td>")
    assert table_of(tmp_path, f"<table>{HEADER}{spanned}</table>", SEEDS) == rows
    assert table_of(tmp_path, f"<table>{HEADER}{body(rows)}</table>", SEEDS) == rows


@pytest.mark.parametrize("seeds", [(0, 1), (0, 4), (4, 5)])
@pytest.mark.parametrize(
    "between", ["", "<p>Page 2</p><hr>", '<div class="ad">Advertisement</div>', "<h2>Locks (continued)</h2>"]
)
def test_a_table_goes_on_without_its_header(tmp_path, between, seeds):
    parts = (
        f"<div><table>{part}</table></div>" for part in (HEADER + body(LOCKS[:2]), body(LOCKS[2:3]), body(LOCKS[3:]))
    )
    page = (
        between.join(parts)
        + f"<table>{body([('Open', 'daily', 'from dawn'), ('Tolls', 'none', 'at present')])}</table>"
    )
    assert table_of(tmp_path, page, seeds_of(LOCKS, "river", "rise", at=seeds)) == LOCKS
    assert table_of(tmp_path, page, [LOCKS[at][0] for at in seeds], ["River", "Rise"]) == LOCKS


def test_a_header_in_a_table_of_its_own_names_the_columns(tmp_path):
    page = f"<table>{HEADER}</table><div><table>{body(LOCKS)}</table></div>"
    assert table_of(tmp_path, page, ["Dee", "Cut End"], ["River", "Rise"]) == LOCKS


TWICE = sorted([*LOCKS, ("Dee", "Isk", "8"), ("Bow Lock", "Isk", "4")])
LAYOUTS = {
    "table": lambda rows: f"<table>{HEADER}{body(rows)}</table>",
    "cards": lambda rows: "".join(
        '<div><h3>{}</h3><p class="a">{}</p><p class="b">{}</p></div>'.format(*row) for row in rows
    ),
    "lines": lambda rows: "".join("<li>{} ({}), {}".format(*row) for row in rows),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seeds", [(0, 3), (0, 1), (0, 2), (4, 6, 7)])
def test_two_records_with_one_name_are_two_rows(tmp_path, layout, seeds):
    page = LAYOUTS[layout]([*TWICE, TWICE[-1]])
    assert table_of(tmp_path, page, seeds_of(TWICE, "river", "rise", at=seeds)) == TWICE


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_example_with_values_from_two_records_joins_them(tmp_path, layout):
    seeds = [{"name": "Abbey Lock", "river": "Wend"}, {"name": "Bow Lock", "river": ["Isk", "Wend"]}]
    found = dict(table_of(tmp_path, LAYOUTS[layout](TWICE), seeds))
    assert (len(found), found["Dee"]) == (len(LOCKS), "Isk; Yarrow")


def test_a_table_without_a_header_carries_on_the_narrower_one_before_it(tmp_path):
    narrow = [(name, rise) for name, _, rise in LOCKS]
    page = f"<table>{HEADER}{body(LOCKS[:2])}</table><h2>Disused</h2><table><tr><th>Lock<th>Rise{body(narrow[2:4])}"
    page += f"</table><table>{body(narrow[4:])}</table>"
    assert table_of(tmp_path, page, ["Abbey Lock", "Cut End"], ["Rise"]) == narrow
