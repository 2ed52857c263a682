"""Random markup never crashes the readers or the extractor, and what they return stays true to the page."""

import random

import pytest

from suchas.extractors.records import DEFAULT, PRESETS, extract_records
from suchas.markup.diagnose import why_empty
from suchas.markup.page import read_page
from suchas.markup.tables import read_tables
from suchas.model import Document, Seed

TAGS = "table tr td th thead ul li dl dt dd p div h2 h3 b a span pre sup br hr select option".split()  # noqa: SIM905
ATTRIBUTES = ["", "", "", " class=a", " rowspan=2", " colspan=3", " hidden", " href=//[", " class=sortkey"]
WORDS = [
    "Ghana",
    "Kenya",
    "Mali",
    "Accra",
    "Nairobi",
    "1957",
    "3/4/05",
    "Straße",
    "北京",
    "C++",
    "by",
    "and",
    "é\u0301",
]
MARKS = [
    ", ",
    " ",
    " ",
    "; ",
    ": ",
    " - ",
    "(",
    ")",
    "\n",
    "\t",
    '"',
    "[1]",
    "\x1f",
    "\x01",
    "\u00a0",
    "、",
    ".",
    "<img alt=Togo>",
]
SEEDS = [
    Seed("Ghana", {"capital": ("Accra",), "year": ("1957", "3/4/05"), "mark": ("-",)}),
    Seed("Kenya", {"capital": ("Nairobi",), "year": ()}),
    Seed("(Mali)", {"capital": ("", " ")}),
]


def random_page(chance):
    """A random template repeated with random words, with random slips."""

    def piece():
        tag = chance.choice(TAGS)
        return chance.choice([f"<{tag}{chance.choice(ATTRIBUTES)}>", f"</{tag}>", "{}", "{}", chance.choice(MARKS)])

    template = [piece() for _ in range(chance.randint(2, 10))]
    pieces = [piece() if chance.random() < 0.1 else one for one in template * chance.randint(1, 20)]
    opening = chance.choice(["", "<ul>", "<table>", "<table><tr><th>a<th>b<tr><td>", "<pre>"])
    return opening + "".join(one.format(chance.choice(WORDS)) for one in pieces)


def check(number):
    chance = random.Random(number)
    html = random_page(chance)
    page = read_page(html)
    assert page.starts == sorted(page.starts)
    assert all(0 <= start <= end <= len(page.text) for start, end in zip(page.starts, page.ends, strict=True))
    assert all(len(row) == len(table.header) for table in read_tables(page) for row in table.rows)
    why_empty(html)
    seeds = chance.choice([SEEDS, SEEDS[:2], [Seed(name) for name in chance.sample(WORDS + MARKS, 2)]])
    document = Document("https://example.org/", html, chance.choice(["html"] * 5 + ["text"]))
    for found in extract_records(document, seeds, chance.choice([DEFAULT] * 12 + list(PRESETS.values()))):
        for record in found.records:
            assert record.name
            assert record.name in record.quote
            assert all(field.text and field.text in field.quote for own in record.fields.values() for field in own)


@pytest.mark.parametrize("first", range(0, 600, 200))
def test_random_pages(first):
    for number in range(first, first + 200):
        check(number)
