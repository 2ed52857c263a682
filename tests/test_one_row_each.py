"""One row for each thing, spelt as the sources spell it."""

import pytest

import suchas
from suchas.entities.merging import group_variants, runs_of_names
from suchas.model import Document

PEOPLE = ["Ada Marlowe", "Boris Tenko", "Clara Voss", "Dmitri Halloran", "Edith Quill", "Felix Ormond", "Greta Lind"]


def listing(host, title, names):
    items = "".join(f"<li>{name}</li>" for name in names)
    return Document(f"https://{host}/", f"<title>{title}</title><h1>{title}</h1><ul>{items}</ul>", "html")


def rows(seeds, sources, **options):
    return {entity.name: entity for entity in suchas.expand(seeds, sources=sources, **options)}


def test_a_surname_joins_the_name_that_documents_introduce_it_by():
    sources = [
        listing("a.org", "Envoys", PEOPLE),
        listing("b.net", "Envoys", [*PEOPLE[:4], "Quill", *PEOPLE[5:]]),
        Document("life.txt", "It was Edith Quill who led the talks. In the spring Quill went home.", "text"),
    ]
    found = rows(PEOPLE[:2], sources)
    assert set(found) == set(PEOPLE)
    assert "Quill" in found["Edith Quill"].aliases


def test_a_list_of_surnames_joins_a_list_of_full_names():
    surnames = [name.split()[1] for name in PEOPLE]
    sources = [listing("a.org", "Envoys", PEOPLE), listing("b.net", "Envoys", [*PEOPLE[:2], *surnames[2:]])]
    assert set(rows(PEOPLE[:2], sources)) == set(PEOPLE)


def test_names_that_share_a_list_stay_apart():
    lands = ["Ghana", "Kenya", "South Sudan", "Sudan", "Equatorial Guinea", "Guinea", "Togo"]
    sources = [listing("a.org", "Lands", lands), listing("b.net", "Lands", lands[::-1])]
    assert set(rows(lands[:2], sources)) == set(lands)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("J. K. Simmons", "Johnny Simmons", False),
        ("Johnny Simmons", "J. K. Simmons", False),
        ("J. Simmons", "Johnny Simmons", True),
        ("E. Mitchell", "Edgar D. Mitchell", True),
        ("J. K. Simmons", "Jonathan Kimble Simmons", True),
    ],
)
def test_a_shared_initial_is_not_enough(one, other, same):
    assert len(group_variants([one, other], lambda *_: False)) == (1 if same else 2)


def test_a_common_noun_is_one_row_in_either_number():
    assert group_variants(["cherry", "cherries", "Beatle", "Beatles"], lambda *_: False) == [[0, 1], [2], [3]]


def test_the_name_of_the_set_is_no_member():
    sources = [
        listing(host, "Staff", ["Envoys", *PEOPLE[n:], *PEOPLE[:n]]) for n, host in enumerate(["a.org", "b.net"])
    ]
    assert set(rows(PEOPLE[:2], sources, about="envoys")) == set(PEOPLE)


def test_typing_in_lower_case_changes_no_spelling():
    lands = ["Ghana", "Kenya", "Togo", "China", "Turkey", "Mali"]
    shop = Document("shop.txt", "We ate the turkey off fine china, and then the turkey soup from a china bowl.", "text")
    sources = [listing("a.org", "Lands", lands), listing("b.net", "Lands", lands[::-1]), shop]
    assert set(rows(["ghana", "kenya"], sources)) == set(rows(["Ghana", "Kenya"], sources)) == set(lands)


def test_a_seed_and_its_name_with_the_word_for_its_kind_are_one_row():
    rivers = ["Arle", "Brenn", "Corva", "Dunmoor", "Esk", "Farrow"]
    pages = [
        Document(f"https://wiki.org/{name}", f"{name} is a {kind} in the north.", "text", title=name)
        for name, kind in (("Arle", "firm"), ("Arle River", "river"))
    ]
    lists = [
        listing(f"{n}.org", "Rivers", ["Arle River" if n % 2 else "Arle", *rivers[1 : 6 - n // 3]]) for n in range(5)
    ]
    assert set(rows(["Arle", "Brenn", "Corva"], [*lists, *pages], about="rivers")) == set(rivers)


def test_rows_that_a_source_shortens_by_the_same_words_are_joined():
    parks = ["Arle", "Brenn", "Corva", "Dunmoor", "Esk", "Farrow"]
    full = [f"{name} Nature Reserve" for name in parks]
    sources = [listing(f"{n}.org", "Parks", [*parks[:2], *names[2:]]) for n, names in enumerate([parks, full] * 2)]
    found = rows(parks[:2], sources, top=20)
    assert len([name for name in found if name.split()[0] in parks]) == len(parks)
    assert {"Esk", "Esk Nature Reserve"} in [{name, *entity.aliases} for name, entity in found.items()]


def test_sequels_are_not_shortened_names():
    films = ["Arle", "Brenn", "Corva", "Dunmoor"]
    sequels = ["Arle", "Brenn", "Corva II", "Dunmoor II"]
    found = rows(films[:2], [listing(f"{n}.org", "Films", names) for n, names in enumerate([films, sequels])], top=20)
    assert {*films, *sequels} <= set(found)


def test_an_initial_and_a_surname_are_not_the_word_that_they_spell():
    actors = ["Tom Hanks", *PEOPLE]
    sources = [listing("a.org", "Actors", actors), listing("b.net", "Actors", actors[::-1])]
    sources += [listing("c.com", "Greetings", ["Thanks", "Hello", "Goodbye"])]
    assert "Thanks" not in rows(actors[:2], sources)["Tom Hanks"].aliases


def test_initials_join_the_name_that_they_stand_for():
    bodies = ["Port Trust", "Canal Board", "Northern Rail Office", "Harbour Guild", "Water Council", "Road Fund"]
    sources = [
        listing("a.org", "Agencies", bodies),
        listing("b.net", "Agencies", [*bodies[:2], "NRO", *bodies[3:]]),
        Document("news.txt", "Trains are run by the Northern Rail Office (NRO), as before.", "text"),
    ]
    found = rows(bodies[:2], sources)
    assert len(found) == len(bodies)
    assert any({"NRO", "Northern Rail Office"} <= {row.name, *row.aliases} for row in found.values())


def test_several_members_in_one_cell_are_no_further_member():
    names = ["Air Malta", "Air Italy", "Paris", "Texas", "Air Malta, Air Italy", "Paris, Texas", "Paris, Texas, Ohio"]
    assert runs_of_names([*names, "Crosby, Stills, Nash"]) == {4, 6}
