import pytest

from suchas.text.highlight import split_at


@pytest.mark.parametrize(
    ("quote", "spellings", "parts"),
    [
        ("Nigeria and NIGER", ["Niger"], ("Nigeria and ", "NIGER", "")),
        ("b. 5\u00a0Aug 1930", ["1930-08-05", "5 Aug 1930"], ("b. ", "5\u00a0Aug 1930", "")),
        ("首都是东京。", ["东京"], ("首都是", "东京", "。")),
        ("Born: March 14, 1934.", ["14 Mar 1934", "1934-03-14"], ("Born: ", "March 14, 1934", ".")),
        ("Togo Lome 1960", ["Lomé"], ("Togo ", "Lome", " 1960")),
        ("Nigeria and Niger", ["Niger"], ("Nigeria and ", "Niger", "")),
        ("C and C++", ["C++"], ("C and ", "C++", "")),
        ("Accra", ["Lomé", ""], ("Accra", "", "")),
    ],
)
def test_the_value_is_found_in_its_quote(quote, spellings, parts):
    assert split_at(quote, spellings) == parts
