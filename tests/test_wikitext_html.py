import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from suchas.markup.wikitext.convert import to_html


def texts(wikitext, selector):
    return [" ".join(node.text().split()) for node in LexborHTMLParser(to_html(wikitext, "T", "/wiki/")).css(selector)]


@pytest.mark.parametrize(
    ("wikitext", "shown"),
    [
        ("'''Mars''' is a [[planet]]oid or ''[[Planet|world]]''.", "Mars is a planetoid or world."),
        ("Mars<ref name=a>{{cite web|title=X}}</ref><ref name=a /><!-- why --> {{cn|date=May}}is red", "Mars is red"),
        ("[[File:M.jpg|thumb|[[Mars]] in [[2003]]]]Mars[[Category:Planets|M]][[fr:Mars]]", "Mars"),
        ("[[:Category:Planets]] and [[Alien: Romulus]]", "Category:Planets and Alien: Romulus"),
        ("[https://a.example The site][https://b.example]", "The site"),
        ("<nowiki>[[x]] {{y}}</nowiki> 1 < 2 <script>z</script>", "[[x]] {{y}} 1 < 2 <script>z</script>"),
        ("{{birth date and age|df=yes|1907|04|18}}", "18 April 1907"),
        ("{{Death date and age|1996|10|11|1907|4|18}}", "October 11, 1996"),
        ("{{film date|1943}}", "1943"),
        ("{{convert|12|-|15|m|ft}}; {{cvt|6|ft|2|in|m}}; {{convert|8849|m|ft|0}}", "12–15 m; 6 ft 2 in; 8849 m"),
        ("{{flagicon|Ghana}}{{flag|Kenya}} {{sortname|Lars|Ahlfors}}", "Kenya Lars Ahlfors"),
        ("{{nowrap|[[Mars|The red one]]}} {{lang|fr|Terre}} {{formatnum:1234}}", "The red one Terre 1234"),
    ],
)
def test_a_paragraph_reads_as_on_the_wiki(wikitext, shown):
    assert texts(wikitext, "p") == [shown]


def test_headings_paragraphs_and_nested_lists():
    wikitext = "One\nline.\n\nTwo.\n== Moons ==\n* [[Mars]]\n** Phobos\n** Deimos\n* Earth\n# First\nAfter."
    assert texts(wikitext, "p") == ["One line.", "Two.", "After."]
    assert texts(wikitext, "h2") == ["Moons"]
    assert texts(wikitext, "body > ul > li") == ["Mars Phobos Deimos", "Earth"]
    assert texts(wikitext, "li li") == ["Phobos", "Deimos"]
    assert texts(wikitext, 'a[href="/wiki/Mars"], ol > li') == ["Mars", "First"]


def test_a_table_keeps_its_cells_and_spans():
    wikitext = (
        '{| class="wikitable"\n|+ Moons\n! Planet !! scope="col" | Moon\n|-\n'
        '| rowspan="2" style="x" | [[Mars (planet)|Mars]] || Phobos\n|-\n| colspan=1 {{yes|Deimos}}\n|}\nAfter.'
    )
    assert texts(wikitext, "caption") == ["Moons"]
    assert texts(wikitext, "th") == ["Planet", "Moon"]
    assert texts(wikitext, "td") == ["Mars", "Phobos", "Deimos"]
    assert texts(wikitext, 'td[rowspan="2"], body > p') == ["Mars", "After."]


def test_a_table_that_a_template_begins_is_still_a_table():
    wikitext = "{{awards table}}\n|-\n| 1936 || Fields Medal\n|-\n| 1981 || Wolf Prize\n{{end}}\nAfter."
    assert texts(wikitext, "td") == ["1936", "Fields Medal", "1981", "Wolf Prize"]
    assert texts(wikitext, "body > p") == ["After."]


def test_the_infobox_is_a_table_of_fields_and_values():
    wikitext = (
        "{{Infobox planet\n| name = Mars\n| image = Mars.jpg\n| image_size = 200\n| empty =\n"
        "| known_moons = {{plainlist|\n* [[Phobos (moon)|Phobos]]\n* Deimos}}\n| gases = {{ubl|CO2|N2}}\n}}Text."
    )
    assert texts(wikitext, "table.infobox th") == ["name", "known moons", "gases"]
    assert texts(wikitext, "td li") == ["Phobos", "Deimos", "CO2", "N2"]
    assert texts(wikitext, "p") == ["Text."]


PIECES = "{{ }} [[ ]] {| |} | || |- ! = == * : '' <ref> </ref> <!-- --> <nowiki> convert dts frac infobox 1 ² a".split()  # noqa: SIM905


@given(st.lists(st.sampled_from([*PIECES, "\n", " "]), max_size=40).map("".join))
def test_broken_markup_never_hides_what_came_before(wikitext):
    assert texts(f"Mars\n\n{wikitext}", "p")[0] == "Mars"
