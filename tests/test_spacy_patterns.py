"""The exported patterns, tagging text in spaCy itself."""

import json

import pytest

import suchas
from suchas import Entity, Evidence, Result, demo, export


@pytest.fixture(scope="module")
def tag():
    import spacy

    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("entity_ruler")

    def run(result, text):
        ruler.clear()
        ruler.add_patterns([json.loads(line) for line in export.render(result, "spacy").splitlines()])
        return [(span.text, span.ent_id_) for span in nlp(text).ents]

    return run


@pytest.mark.parametrize(
    ("name", "sentence", "span"),
    [
        ("Georgia (country)", "Wine from Georgia is old.", "Georgia"),
        ("Korea, South", "They flew to South Korea.", "South Korea"),
        ("Bahamas, The", "She sailed to the Bahamas.", "the Bahamas"),
        ("Côte d'Ivoire", "Cocoa grows in Côte d’Ivoire.", "Côte d’Ivoire"),
        ("Guns N’ Roses", "He saw Guns N' Roses play.", "Guns N' Roses"),
        ("Charles I", "They rose against Charles I.", "Charles I."),
        ("São Tomé", "Ships call at Sao Tome.", "Sao Tome"),
    ],
)
def test_a_name_is_tagged_in_the_sentence_that_is_its_evidence(tag, name, sentence, span):
    result = Result((Entity(name, 0.9, evidence=(Evidence("a.txt", sentence),)),))
    assert [text for text, _ in tag(result, sentence)] == [span]


def test_no_pattern_is_an_ordinary_word_or_another_entitys_name(tag):
    names = {
        "Tom Hanks": ("thanks", "Thanks", "T. Hanks", "Hanks"),
        "Turkey": ("turkey",),
        "No Doubt": ("no doubt",),
        "Who, The": (),
        "United States": ("us", "US"),
        "George Washington": ("Washington",),
        "Denzel Washington": (),
    }
    result = Result(tuple(Entity(name, 0.9, aliases) for name, aliases in names.items()))
    assert not tag(result, "Thanks, and thanks for the turkey. Who told us? Washington did, no doubt.")
    assert tag(result, "Hanks saw the Who in the US.") == [
        ("Hanks", "tom-hanks"),
        ("the Who", "who-the"),
        ("US", "united-states"),
    ]


def test_each_row_of_the_demo_is_tagged_in_its_own_evidence(tag):
    result = suchas.expand(demo.SEEDS, about=demo.ABOUT, sources=demo.PAGES)
    assert len(result) > 5
    for entity in result:
        for evidence in entity.evidence:
            assert tag(Result((entity,)), evidence.quote), (entity.name, evidence.quote)
