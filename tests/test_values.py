from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchas.text.cells import split_values
from suchas.text.values import normalise, normalise_column, same_value

scraps = st.text("0123456789.,/- ;()May年月٣²and\n", max_size=16)


@pytest.mark.parametrize(
    "text",
    ["01234", "NA", "None", "53,2", "1.234", "1,234", "3/4/05", "3/4/2005", "11/27/43", "31 June 2001", "1.2.3", "$5"],
)
def test_what_is_uncertain_is_left_alone(text):
    assert normalise(text) == text


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("Friday, December 6th, 1957", "1957-12-06"),
        ("6. Dezember 1957", "1957-12-06"),
        ("6 декабря 1957 г.", "1957-12-06"),
        ("1957年12月6日", "1957-12-06"),
        ("March 1957", "1957-03"),
        ("25/3/2005", "2005-03-25"),
        ("5,603,285", "5603285"),
        ("1.234,5", "1234.5"),
        ("1\u00a0876", "1876"),
        ("−3.50", "-3.50"),
        ("١٩٥٧", "1957"),
    ],
)
def test_what_is_certain_is_normalised(text, normal):
    assert normalise(text) == normal


@pytest.mark.parametrize(
    ("column", "first"),
    [
        (["3/4/2005", "25/3/2005"], "2005-04-03"),
        (["3/4/2005", "3/25/2005"], "2005-03-04"),
        (["3/4/2005", "25/3/2005", "3/25/2005"], "3/4/2005"),
        (["3/4/05", "25/3/05"], "3/4/05"),
        (["1.234", "53,2", "7,25"], "1234"),
        (["1,234", "5,603,285"], "1234"),
        (["1,234", "999"], "1,234"),
    ],
)
def test_a_column_settles_order_and_decimal_mark_but_no_century(column, first):
    assert normalise_column(column)[0] == first


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("11/27/43", "November 27, 1943", True),
        ("1,234", "1234", True),
        ("2.50", "2.5", True),
        ("Hanna, William", "William Hanna", True),
        ("1.5", "15", False),
        ("1.5 km", "15 km", False),
        ("-3", "3", False),
        ("May 1943", "27 May 1943", False),
        ("1843-11-27", "27 November 1943", False),
    ],
)
def test_same_value(a, b, same):
    assert same_value(a, b) is same_value(b, a) is same


@pytest.mark.parametrize(
    "parts",
    [["Joseph Barbera", "William Hanna"], ["May 3, 2001", "1,234", "Sammy Davis, Jr."], ["Up (2009, Pixar)", "Cars"]],
)
@pytest.mark.parametrize("joint", [", ", "; ", " and ", ", and ", "\n", "、", " / "])
def test_several_values_come_apart(parts, joint):
    assert split_values(joint.join(parts)) == parts


@given(
    st.dates(date(1000, 1, 1)),
    st.sampled_from(["{d.day} {d:%B %Y}", "{d:%b} {d.day}, {d:%Y}", "{d:%Y/%m/%d}", "{d:%d-%b-%Y}"]),
)
def test_a_date_in_any_plain_spelling(day, spelling):
    assert normalise(spelling.format(d=day)) == day.isoformat()
    assert same_value(spelling.format(d=day), f"{day:%m/%d/%y}")


@given(st.integers(10**6, 10**15), st.sampled_from(",. '"))
def test_a_number_with_any_grouping(number, mark):
    assert normalise(f"{number:,}".replace(",", mark)) == str(number)


@given(scraps)
def test_normalising_keeps_the_value_and_is_stable(text):
    assert same_value(text, normalise(text))
    assert normalise(normalise(text)) == normalise(text)


@given(scraps | st.text(max_size=30))
def test_split_values_are_parts_of_the_text(text):
    assert all(part and part in text for part in split_values(text))
