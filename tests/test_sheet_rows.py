"""A sheet to fill is read row for row, and bytes in memory are read as a file is."""

import pytest

from suchas import Seed, SuchasError, limits
from suchas.userfiles import as_rows, as_seeds, parse_rows, read_rows


def test_every_row_and_column_is_kept(tmp_path):
    (tmp_path / "a.csv").write_text(
        'States\n\nState,seat,note,note,area\nOhio,Columbus,a; b,"x\ny",\nMaine\n,Salem,,,\nOHIO,,c; c,,\nTotal,,,,\n'
    )
    rows = read_rows(tmp_path / "a.csv")
    assert [row.name for row in rows] == ["Ohio", "Maine", "", "OHIO", "Total"]
    assert rows[0].attributes == {"seat": ("Columbus",), "note": ("a", "b"), "note (2)": ("x\ny",), "area": ()}
    assert all(list(row.attributes) == list(rows[0].attributes) for row in rows)
    assert (rows[2].attributes["seat"], rows[3].attributes["note"]) == (("Salem",), ("c; c",))


def test_rows_from_python_json_and_a_list_agree():
    expected = [Seed("Ohio", {"seat": ()}), Seed("", {"seat": ("Salem",)}), Seed("Ohio", {"seat": ()})]
    assert as_rows(["Ohio", {"name": None, "seat": "Salem"}, {"name": "Ohio"}]) == expected
    assert parse_rows(b'["Ohio", {"name": null, "seat": "Salem"}, {"name": "Ohio"}]', "a.json") == expected
    assert parse_rows(b"Ohio\nMaine\nOhio", "Pasted text") == [Seed("Ohio"), Seed("Maine"), Seed("Ohio")]


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "SEEDS", 2)
    with pytest.raises(SuchasError, match="more than 2 rows"):
        as_rows(["Ohio"] * 3)


def test_pasted_text_is_read_as_a_file_and_named_in_messages():
    assert as_seeds(parse_rows(b"Country\nGhana\nKenya\nghana", "Pasted text")) == [Seed("Ghana"), Seed("Kenya")]
    assert parse_rows(b"name\tcapital\nGhana\tAccra", "Pasted text") == [Seed("Ghana", {"capital": ("Accra",)})]
    with pytest.raises(SuchasError, match=r"^Pasted text: it holds no names"):
        parse_rows(b"", "Pasted text")


@pytest.mark.parametrize(
    "table",
    [
        "Country,capital,area\nGhana,Accra,238\nTogo,Lomé,57",
        "Village;capital;area\nGhana;Accra;238,5\nTogo;Lomé;57",
        "name\tcapital\tarea\nGhana\tAccra\t238,533\nTogo\tLomé\t56,785",
    ],
)
def test_a_title_with_a_comma_is_no_header(table):
    rows = parse_rows(f"Countries, 2024\n{table}".encode(), "a.csv")
    assert [(row.name, *row.attributes["capital"]) for row in rows] == [("Ghana", "Accra"), ("Togo", "Lomé")]


def test_a_year_can_head_a_column():
    assert parse_rows(b"Country,2024\nGhana,34\nTogo,9", "a.csv")[0] == Seed("Ghana", {"2024": ("34",)})
