import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchas.entities.merging import group_variants
from suchas.entities.spelling import rank_spellings
from suchas.text.names import same_name


def grouped(names, kind=""):
    return [[names[n] for n in group] for group in group_variants(names, lambda one, other: False, kind)]


def test_variants_of_a_name_are_one_thing():
    names = ["Lars Ahlfors", "L. V. Ahlfors", "Ahlfors, Lars", "LARS AHLFORS", "Lars Valerian Ahlfors"]
    assert grouped(names) == [names]


@pytest.mark.parametrize("names", [["Niger", "Nigeria"], ["Henry VII", "Henry VIII"], ["John Adams", "Jane Adams"]])
def test_near_names_stay_apart(names):
    assert len(grouped(names)) == 2


def test_an_initial_that_fits_two_people_joins_neither():
    names = ["John Adams", "John Quincy Adams", "J. Adams"]
    assert group_variants(names, lambda one, other: {one, other} == {0, 1}) == [[0], [1]]


def test_the_word_for_the_kind_may_be_left_out():
    assert grouped(["Marin County", "Marin", "County of Marin", "Napa"], "county") == [
        ["Marin County", "Marin", "County of Marin"],
        ["Napa"],
    ]


PARTS = st.sampled_from(["John", "J.", "Jane", "Quincy", "Q.", "Adams", "Henry", "VII", "VIII"])


@given(st.lists(st.lists(PARTS, min_size=1, max_size=3).map(" ".join), max_size=10))
def test_every_pair_in_a_group_matches_and_no_name_is_in_two(names):
    groups = group_variants(names, lambda one, other: False)
    rows = [row for group in groups for row in group]
    assert len(rows) == len(set(rows))
    assert all(same_name(names[one], names[other]) for group in groups for one in group for other in group)
    assert all(group == sorted(group) for group in groups)


def test_the_best_spelling_is_full_and_in_ordinary_case():
    seen = ["LARS AHLFORS"] * 3 + ["Ahlfors, Lars"] * 2 + ["L. Ahlfors"] * 4 + ["Lars Ahlfors"]
    assert rank_spellings(seen) == ["Lars Ahlfors", "L. Ahlfors", "LARS AHLFORS", "Ahlfors, Lars"]
