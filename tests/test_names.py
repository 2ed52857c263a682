import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchas.text.folding import key
from suchas.text.names import same_name, strip_qualifier, variants

people = st.lists(st.from_regex(r"[A-H][aeéoö][lmnrs][aeo][kpt]", fullmatch=True), min_size=2, max_size=4).map(" ".join)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Côte d’Ivoire", "COTE D'IVOIRE"),
        ("John F. Kennedy", "John Kennedy"),
        ("John Fitzgerald Kennedy", "J.F. Kennedy"),
        ("Curie, Marie", "Marie Curie"),
        ("Hague, The", "The Hague"),
        ("Scat Cats (film)", "SCAT CATS"),
        ("Bosnia & Herzegovina", "Bosnia and Herzegovina"),
        ("Mada\u00adgascar", "Madagascar"),
    ],
)
def test_spellings_of_one_name(a, b):
    assert same_name(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Niger", "Nigeria"),
        ("Henry VII", "Henry VIII"),
        ("C", "C++"),
        ("Mercury (planet)", "Mercury (element)"),
        ("George W. Bush", "George H. W. Bush"),
        ("Marie Curie", "Pierre Curie"),
        ("Sammy Davis", "Sammy Davis, Jr."),
        ("Bank of England", "Bank England"),
        ("!!!", "???"),
    ],
)
def test_different_names(a, b):
    assert not same_name(a, b)


def test_only_a_closing_remark_is_a_qualifier():
    kept = ["(500) Days of Summer", "f(x)", "(untitled)"]
    assert [strip_qualifier(name) for name in ["Up (2009 film)", *kept]] == ["Up", *kept]


@given(people)
def test_every_variant_is_the_same_name(name):
    assert all(same_name(name, other) for other in [*variants(name), name.upper(), f"{name} (painter)"])


@given(st.text(max_size=20) | people, st.text(max_size=20) | people)
def test_sameness_is_reflexive_and_symmetric(a, b):
    assert same_name(a, a)
    assert same_name(a, b) == same_name(b, a)


@given(st.text(max_size=30) | people)
def test_variants_start_with_the_name_and_do_not_repeat(name):
    found = variants(name)
    assert found[0] == name
    assert len(set(map(key, found))) == len(found)
