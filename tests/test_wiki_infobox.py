import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchas import SuchasError
from suchas.sources.wiki.infobox import read_infobox, read_values
from suchas.sources.wiki.lead import LeadReader
from suchas.sources.wiki.seeds import COLUMNS, choose_columns, make_seeds
from suchas.sources.wiki.wiki import Article
from suchas.sources.wiki.wordnet import WordNet

NOUNS = """  1 A licence, as the real file begins
00000001 15 n 02 Georgia 0 Sakartvelo 0 000 | a country on the Black Sea
00000002 15 n 02 Georgia 1 Peach_State 0 000 | a state of the United States
00000003 15 n 02 Myanmar 0 Burma 0 000 | a republic on the Bay of Bengal
00000004 05 n 02 turkey 0 Meleagris_gallopavo 0 000 | a large bird
"""


@pytest.mark.parametrize(
    ("wikitext", "values"),
    [
        ("[[William Hanna]]<br />[[Joseph Barbera|J. Barbera]]", ["William Hanna", "J. Barbera"]),
        ("{{ubl|{{nowrap|[[Tex Avery]]}} (uncredited)|Michael Lah<ref>Credits</ref>}}", ["Tex Avery", "Michael Lah"]),
        ("{{plainlist|\n* [[Whig]] <small>(1834–1854)</small>\n* Republican{{efn|Later.}}\n}}", ["Whig", "Republican"]),
        ("{{birth date and age|df=y|1867|11|7}}", ["7 November 1867"]),
        ("{{convert|8849|m|ft}} <!-- 2020 survey -->", ["8849 m"]),
        ("[[Jazz]], [[blues]]", ["Jazz", "blues"]),
        ("[[Trinidad and Tobago]]", ["Trinidad and Tobago"]),
        ("[[Warsaw]], Poland", ["Warsaw, Poland"]),
        ("[[File:Flag.svg|20px]] {{flag|Ghana}}", ["Ghana"]),
        *((junk, []) for junk in ("Poster.jpg", "250px", "yes", "{{coord|5|N|0|W}}", "see below", " ")),
    ],
)
def test_values(wikitext, values):
    assert list(read_values(wikitext)) == values


def test_fields_keep_their_names_and_layout_is_left_out():
    box = read_infobox(
        "{{Use dmy dates}}{{Infobox_scientist\n| image_size = 220\n| imagecaption = In 1920\n| birth_place = Warsaw\n"
        "| known_for = ''Radium\n| signature_alt = Ink\n| module = {{Infobox person|embed=yes|children=2}}\n}}"
    )
    assert box.template == "infobox scientist"
    assert box.fields == {"birth_place": ("Warsaw",), "known_for": ("Radium",), "children": ("2",)}


def test_a_box_need_not_be_called_one():
    box = read_infobox("{{Film\n| titolo = La strada\n| immagine = a.jpg\n| anno = 1954\n| regista = Fellini\n}}")
    assert list(box.fields) == ["titolo", "anno", "regista"]


@given(st.lists(st.sampled_from(["{{", "}}", "[[", "]]", "|", "=", "<ref>", "<br>", "ubl", "Ghana", "'''", "(", "\n"])))
def test_no_markup_reaches_a_value(pieces):
    for values in read_infobox("{{Infobox country|capital=" + "".join(pieces) + "}}").fields.values():
        assert values
        assert not any(mark in value for value in values for mark in ("{{", "}}", "[[", "]]", "<ref", "<br", "\n"))


def test_columns_are_bounded_and_are_those_that_most_members_fill():
    shared = [f"field_{first}{second}" for first in "abc" for second in "abcdefghij"]
    boxes = [
        {"utc_offset": ("+1",), "office2": (str(n),), f"rare_{'abcde'[n]}": ("x",)} | dict.fromkeys(shared, (str(n),))
        for n in range(5)
    ]
    assert choose_columns(boxes) == shared[:COLUMNS]


def test_a_lead_is_read_with_the_cues_that_other_seeds_teach():
    reader = LeadReader([({"capitale": ("Accra",)}, "Le Ghana est un pays dont la capitale est Accra.")])
    assert reader.read("Le Togo est un pays voisin du Bénin. Sa capitale est Lomé.") == {"capitale": ("Lomé",)}


@pytest.mark.parametrize(
    ("lead", "fields"),
    [
        (
            "Marie Curie (née Skłodowska; 7 November 1867 – 4 July 1934) was a physicist.",
            {"birth_date": ("7 November 1867",), "death_date": ("4 July 1934",)},
        ),
        (
            "Scat Cats is a cartoon directed by William Hanna and Joseph Barbera, released on July 26, 1957.",
            {"directed_by": ("William Hanna", "Joseph Barbera"), "released": ("July 26, 1957",)},
        ),
        ("Blitz Wolf is a cartoon directed by American animator Tex Avery.", {}),
    ],
)
def test_a_lead_is_read_with_no_infobox_to_learn_from(lead, fields):
    assert LeadReader([]).read(lead) == fields


def test_variants_come_from_the_lead_and_redirects_but_are_never_shared():
    articles = {
        "Gerald Ford": Article(
            "Gerald Ford",
            "'''Gerald Rudolph''' \"'''Jerry'''\" '''Ford''' was a president. His wife was '''Betty Ford'''.",
            redirects=("President Ford", "Gerald ford", "US president"),
        ),
        "Jimmy Carter": Article("Jimmy Carter", "", redirects=("US President",)),
    }
    ford, carter = make_seeds(list(articles), articles, {})
    assert (ford.aliases, carter.aliases) == (("Gerald Rudolph Ford", "President Ford"), ())


def test_two_members_of_one_name_are_one_seed_without_values():
    titles = ["Hamlet (1948 film)", "Hamlet (1996 film)"]
    articles = {title: Article(title, f"{{{{Infobox film|released={title[8:12]}}}}}") for title in titles}
    assert [(seed.name, seed.attributes) for seed in make_seeds(titles, articles, {})] == [("Hamlet", {})]


def test_wordnet_gives_the_synonyms_of_the_fitting_sense(tmp_path):
    with pytest.raises(SuchasError, match="not a WordNet"):
        WordNet(tmp_path)
    (tmp_path / "data.noun").write_text(NOUNS)
    found = WordNet(tmp_path).synonyms(["Georgia", "Myanmar", "Turkey"], {"countr"})
    assert found == {"Georgia": ["Sakartvelo"], "Myanmar": ["Burma"]}
