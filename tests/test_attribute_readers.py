"""A page's cells come from one reader, and documents that say nothing of the set change nothing."""

import pytest

import suchas
from suchas.attributes.claims import Claim, Witness
from suchas.attributes.columns import Column, align
from suchas.model import Document, Evidence

ENVOYS = {
    "Ghana": ("Accra", "Al Roy, Jo Day"),
    "Kenya": ("Nairobi", "Bo Lin, Cy Fox"),
    "Mali": ("Bamako", "Di Ash, Ed Orr"),
    "Togo": ("Lomé", "Flo Kim, Gus Poe"),
    "Niger": ("Niamey", "Jay Bell, Kit Ray"),
}


def documents(count, title):
    rows = "".join(f"<tr><td>{name}<td>{city}<td>{envoys}" for name, (city, envoys) in ENVOYS.items())
    return [
        Document("a.html", f"<title>{title}</title><table><tr><th>Country<th>Capital<th>Envoys{rows}</table>", "html"),
        Document("b.html", "<ul>" + "".join(f"<li>{name}" for name in ENVOYS) + "</ul>", "html"),
        *(Document(f"note{n}", f"Note {n}", "text") for n in range(count - 2)),
    ]


@pytest.mark.parametrize("count", [2, 50, 51, 1001])
@pytest.mark.parametrize("title", ["Countries", "Trade mission 2004"])
@pytest.mark.parametrize("all_columns", [False, True])
def test_a_column_shows_once_whatever_the_size_of_the_corpus(count, title, all_columns):
    result = suchas.expand(["Ghana", "Kenya"], sources=documents(count, title), all_columns=all_columns)
    assert result.columns == ("Capital", "Envoys")
    mali = next(entity for entity in result if entity.name == "Mali")
    assert [value.text for value in mali.attributes["Envoys"]] == ["Di Ash", "Ed Orr"]


def test_aligning_two_wide_tables_compares_each_column_with_a_few(monkeypatch):
    compared, agreement = [], Column.agreement
    monkeypatch.setattr(Column, "agreement", lambda *given: compared.append(1) or agreement(*given))
    claims = [
        Claim(row, f"{label} {column}", f"{row} {column}", 0.9, Witness(site, site), Evidence(label, ""))
        for site, label in enumerate(("Week", "Round"))
        for column in range(300)
        for row in range(5)
    ]
    assert len(align(claims, (), set(range(5)))) == 300
    assert len(compared) <= 600
