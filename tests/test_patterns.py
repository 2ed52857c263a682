import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prose import CAPITALS, corpus_of, garden_texts, measured, proposals, search_in

from suchas.extractors.distributional import DistributionalExtractor
from suchas.extractors.patterns import PatternExtractor
from suchas.extractors.patterns.findings import Findings
from suchas.index.schema import ListKind
from suchas.model import Document, Field, Record, RecordSet
from suchas.steps import NOTHING, Extraction

STATED = [f"Visitors reach {city}, the capital of {country}, by air." for country, city in CAPITALS.items()]
ROWS = [{"name": "Ghana", "capital": "Accra"}, {"name": "Kenya", "capital": "Nairobi"}]
OTHERS = {"Peru", "Nepal", "Norway", "Jordan"}


def extract(corpus, seeds, about="", earlier=None, detailed=False):
    return PatternExtractor(detailed).extract(search_in(corpus, seeds, about), earlier or {})


def found_in(corpus, *query, **options):
    return proposals(corpus, extract(corpus, *query, **options))


def earlier(**parts):
    return {"before": Extraction(NOTHING.terms, NOTHING.confidence, NOTHING.tokens, **parts)}


def test_pairs_from_attributes_find_members_and_not_their_partners():
    found = found_in(corpus_of(*STATED), ROWS)
    assert set(found) == set(CAPITALS)
    assert found["Peru"] == "Visitors reach Lima, the capital of Peru, by air."


def test_without_attributes_pairs_come_from_the_seeds_own_sentences():
    assert set(found_in(corpus_of(*STATED), ["Ghana", "Kenya"])) == set(CAPITALS)


def test_pairs_come_from_earlier_records():
    corpus = corpus_of(*STATED, "Both Chile and Cuba have coasts.")
    records = tuple(Record(name, name, 0.9, {"capital": (Field(CAPITALS[name], ""),)}) for name in ("Peru", "Nepal"))
    assert "Norway" not in found_in(corpus, ["Chile", "Cuba"])
    assert "Norway" in found_in(corpus, ["Chile", "Cuba"], earlier=earlier(record_sets=(RecordSet("page", records),)))


def test_pairs_come_from_earlier_tables():
    rows = {"Chile": "Santiago", "Cuba": "Havana", "Peru": "Lima", "Nepal": "Kathmandu"}
    cells = "".join(f"<tr><td>{country}<td>{city}" for country, city in rows.items())
    corpus = corpus_of(*STATED, Document("page", f"<table><tr><th>Country<th>Capital{cells}</table>", "html"))
    lists = corpus.listings[corpus.terms(["Chile"])[0]].astype(np.int64)
    assert ListKind.COLUMN in corpus.list_kinds[lists]
    assert "Norway" in found_in(corpus, ["Chile", "Cuba"], earlier=earlier(lists=lists))


def test_patterns_are_generalised_through_closed_classes():
    years = {"Ghana": 1957, "Kenya": 1963, "Uganda": 1962}
    corpus = corpus_of(*(f"{name} gained independence in {year} from Britain." for name, year in years.items()))
    assert "Uganda" in found_in(corpus, [{"name": name, "from": "Britain"} for name in ("Ghana", "Kenya")])


def test_patterns_are_generalised_through_similar_words():
    uses = (
        "We saw a {} of some size.",
        "That old {} was on the map.",
        "Each {} has a name.",
        "They left the {} by car.",
    )
    alike = [use.format(word) for word in ("city", "town") for use in uses]
    stated = ["Kumasi is a city in Ghana.", "Mombasa is a city in Kenya.", "Narvik is a town in Norway."]
    seeds = [{"name": "Ghana", "city": "Kumasi"}, {"name": "Kenya", "city": "Mombasa"}]
    assert "Norway" not in found_in(corpus_of(*stated), seeds)
    assert "Norway" in found_in(corpus_of(*stated, *alike, *garden_texts()), seeds)


def test_a_pattern_that_more_members_share_is_more_reliable():
    corpus = corpus_of(*STATED, "Flights leave Accra daily for Ghana.", "Flights leave Paris daily for Boston.")
    pairs = measured(corpus, extract(corpus, ROWS).measure, ["Peru", "Boston"])["wP.pairs"]
    assert pairs["Peru"] > pairs["Boston"] > 0


def test_detail_adds_a_readable_feature_for_each_pattern():
    corpus = corpus_of(*STATED)
    features = measured(corpus, extract(corpus, ROWS, detailed=True).measure, ["Peru", "Lima"])
    assert features["wP.pmi[Y , <a> capital of X]"]["Peru"] > features["wP.pmi[Y , <a> capital of X]"]["Lima"] == 0


@pytest.mark.parametrize(
    "sentence",
    [
        "She dries herbs such as sage and lemon balm in the shed.",
        "Many herbs, including sage, dill or lemon balm, are easy to dry.",
        "He likes to dry some of the sage, lemon balm and other herbs in the shed.",
    ],
)
@pytest.mark.parametrize("about", ["herbs", ""])
def test_examples_of_the_class(sentence, about):
    taught = "We like herbs such as basil or thyme." if not about else ""
    corpus = corpus_of(*garden_texts(), sentence, taught, "He casts metals such as zinc and tin in the shed.")
    extraction = extract(corpus, ["basil", "thyme"], about)
    scores = measured(corpus, extraction.measure, ["sage", "lemon balm", "zinc", "mint"])["wP.such_as"]
    assert {name for name, score in scores.items() if score} == {"sage", "lemon balm"}


def test_a_series_with_more_seeds_counts_for_more():
    corpus = corpus_of("The tour went to Ghana, Kenya and Uganda.", "Cocoa is sent from Ghana, Brazil and Ecuador.")
    scores = measured(corpus, extract(corpus, ["Ghana", "Kenya"]).measure, ["Uganda", "Brazil", "Cocoa"])
    assert scores["wP.coordination"]["Uganda"] > scores["wP.coordination"]["Brazil"] > 0
    assert scores["wP.coordination"]["Cocoa"] == 0


def test_series_that_are_led_up_to_as_the_seeds_are():
    corpus = corpus_of(
        "It is a film starring Tom Hanks, Robin Wright and Gary Sinise.",
        "It is a film starring Meryl Streep, Anne Hathaway and Emily Blunt.",
        "It is a film starring Orson Welles, Joseph Cotten and Agnes Moorehead.",
        "It is a film shot in North Carolina, South Carolina and Georgia.",
    )
    found = found_in(corpus, ["Tom Hanks", "Meryl Streep"])
    assert "Joseph Cotten" in found
    assert "North Carolina" not in found


DEFINED = [
    "Venus is a rocky planet with thick clouds.",
    "Mars is a cold planet with two moons.",
    "Neptune is a distant planet with strong winds.",
    "Sirius is a bright star in the night sky.",
    "Few people have seen Titan through a telescope.",
]


@pytest.mark.parametrize(("seeds", "about"), [(["Venus", "Mars"], ""), (["Titan"], "planets")])
def test_definitions_by_the_seeds_words_or_by_about(seeds, about):
    corpus = corpus_of(*DEFINED)
    extraction = extract(corpus, seeds, about)
    assert proposals(corpus, extraction)["Neptune"] == DEFINED[2]
    scores = measured(corpus, extraction.measure, ["Neptune", "Sirius", "Titan"])["wP.definition"]
    assert scores["Neptune"] > scores["Sirius"] == 0
    assert np.isnan(scores["Titan"])


def test_without_prose_there_are_no_features():
    assert extract(corpus_of("Ghana\nKenya\nPeru"), ROWS).measure(np.zeros(1, np.int64)) == {}


def test_many_seeds_in_any_order_give_one_result():
    names = [f"Form {first}{second}x" for first in "ABCDEFGHIJ" for second in "abcdefghij"]
    corpus = corpus_of(
        *(f"Fill in {a}, {b} and {c} by hand." for a, b, c in zip(names, names[1:], names[2:], strict=False))
    )
    one, other = (extract(corpus, seeds) for seeds in (names[:80], names[79::-1]))
    assert len(one.terms) > 32
    assert (one.terms.tolist(), one.confidence.tolist()) == (other.terms.tolist(), other.confidence.tolist())


NAMES = ["Ghana", "Kenya", "Accra", "New York", "herbs"]
WORDS = [*NAMES, "such as", "and", "and other", "is a", "the", "of", ",", ".", "\n"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(WORDS), max_size=60).map(" ".join))
def test_any_text_gives_distinct_terms_with_confidences_and_their_own_mentions(text):
    corpus = corpus_of(text)
    for extractor in (PatternExtractor(detailed=True), DistributionalExtractor(detailed=True)):
        found = extractor.extract(search_in(corpus, [ROWS[0], "Kenya", "of the"], "herbs"), {})
        assert len(set(found.terms.tolist())) == len(found.terms) == len(found.tokens)
        assert ((found.confidence > 0) & (found.confidence <= 1)).all()
        assert (corpus.term_at[found.tokens] == found.terms)[found.tokens >= 0].all()
        assert all(len(values) == corpus.term_count for values in found.measure(np.arange(corpus.term_count)).values())


@given(st.lists(st.tuples(st.integers(0, 4), st.floats(0, 0.9)), min_size=1, max_size=12))
def test_another_sighting_never_lowers_a_confidence(sightings):
    terms, chances = map(np.array, zip(*sightings, strict=True))
    fewer, more = (Findings.of(terms[:end], chances[:end], terms[:end]) for end in (-1, None))
    assert (more.at(terms) >= fewer.at(terms) - 1e-5).all()
    assert (more.at(terms) >= chances - 1e-5).all()
