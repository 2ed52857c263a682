"""The work of reading a table grows no faster than its number of columns."""

import cProfile
import random

import pytest

import suchas

ROWS = 12


def word(chance):
    return "".join(chance.choice("bdfgklmnprst") + chance.choice("aeiou") for _ in range(3)).title()


CELLS = {
    "numbers": lambda chance: str(chance.randrange(10_000)),
    "flags": lambda chance: chance.choice("01"),
    "words": word,
}


def calls_to_read(tmp_path, width, cells, header, asked):
    """How many functions a query calls. It must also return every cell."""
    chance = random.Random(width)
    rows = {word(chance): [CELLS[cells](chance) for _ in range(width)] for _ in range(ROWS)}
    head = "<tr><th>Name" + "".join("<th>" + header.format(n) for n in range(width)) if header else ""
    body = "".join(f"<tr><td>{name}<td>" + "<td>".join(values) for name, values in rows.items())
    page = tmp_path / f"{width}.html"
    page.write_text(f"<table>{head}{body}</table>")
    seeds = [
        {"name": name} | ({asked.format(n): value for n, value in enumerate(values)} if asked else {})
        for name, values in list(rows.items())[:2]
    ]
    expand = suchas.expand
    with cProfile.Profile() as profile:
        result = expand(seeds, sources=[page])
    assert {row.name: [row.cell(column)[0].text for column in result.columns] for row in result} == rows
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize(
    ("cells", "header", "asked"),
    [
        ("numbers", "Week {}", ""),
        ("numbers", "Score", ""),
        ("numbers", "Week {}", "Week {}"),
        ("numbers", "Week {}", "w{}"),
        ("flags", "Week {}", "Week {}"),
        ("words", "", "w{}"),
    ],
)
def test_ten_times_the_columns_take_ten_times_the_work(tmp_path, cells, header, asked):
    narrow, wide = (calls_to_read(tmp_path, width, cells, header, asked) for width in (30, 300))
    assert wide < 14 * narrow
