import pytest

from suchas.text.dates import find_dates
from suchas.text.sentences import first_sentence, sentence_stops


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("We met Prof. Lee and Dr. Ito. They left.", "We met Prof. Lee and Dr. Ito"),
        ("J. S. Bach wrote it in 1721. It was lost.", "J. S. Bach wrote it in 1721"),
        ("It costs 3.50 a pound.", "It costs 3.50 a pound"),
        ("It was sold to Acme Inc.", "It was sold to Acme Inc."),
        ("東京は首都です。大阪は都市です。", "東京は首都です"),
        ("No mark at all", "No mark at all"),
        ("", ""),
    ],
)
def test_the_first_sentence(text, first):
    assert first_sentence(text) == first


def test_every_stop_is_found():
    assert sentence_stops("Is it? Yes! It is.") == [5, 10, 17]


def test_dates_are_found_in_running_text():
    text = "Born 3 May 1901, she left in 1920 with 5000 others and died on June 2, 1988."
    assert [text[start:end] for start, end in find_dates(text)] == ["3 May 1901", "1920", "June 2, 1988"]
