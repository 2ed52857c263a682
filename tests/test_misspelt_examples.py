"""An example that some page has, but that is probably a slip for another name."""

import suchas
from suchas.model import Document

COUNTRIES = ["Ghana", "Kenya", "Gambia", "Zambia", "Mali", "Togo"]


def listing(number, names):
    items = "".join(f"<li>{name}" for name in names)
    return Document(f"https://site{number}.example/", f"<h1>List {number}</h1><ul>{items}</ul>", "html")


def test_a_rare_spelling_is_doubted_and_a_rare_member_is_not():
    common = [name for name in COUNTRIES if name != "Gambia"]
    pages = [listing(number, [*common, f"Land {number}"]) for number in range(40)]
    pages += [listing(40, ["Ghana", "Kenia", "Ägypten", "Kamerun"]), listing(41, COUNTRIES)]
    sources = suchas.open_sources(pages)

    def notes(name):
        return " ".join(suchas.expand(["Ghana", name], sources=sources).report.notes)

    assert 'Did you mean "Kenya"?' in notes("Kenia")
    assert "Did you mean" not in notes("Gambia")
