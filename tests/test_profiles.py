"""The senses and uses that a corpus gives its terms."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from suchas.index.profiles.senses import Zone, find_senses
from suchas.index.profiles.uses import describe_uses
from suchas.index.read.corpus import Corpus
from suchas.model import Document


def corpus_of(*texts):
    pairs = [text if isinstance(text, tuple) else ("", text) for text in texts]
    return Corpus.of([Document(f"doc{n}", text, "text", title) for n, (title, text) in enumerate(pairs)], pytest.fail)


def zones_of(corpus, name, *words):
    senses = corpus.senses
    return [
        [int(senses.zones(corpus.terms([word]))[sense]) for word in words]
        for sense in senses.of(corpus.terms([name]))[1]
    ]


def test_a_definition_keeps_each_word_in_its_zone():
    text = "Johannes Vermeer (1632–1675) was a Dutch painter and dealer based in Delft. He married a neighbour."
    zones = zones_of(
        corpus_of(("Jan Vermeer", text)), "Jan Vermeer", "painter", "dealer", "Dutch", "Delft", "neighbour"
    )
    assert zones == [[Zone.HEAD, Zone.HEAD, Zone.PHRASE, Zone.SENTENCE, Zone.LEAD]]


def test_namesakes_are_two_senses():
    corpus = corpus_of(
        ("Amazon", "The Amazon is one of the longest rivers."), ("Amazon (firm)", "Amazon is a large retailer.")
    )
    assert sorted(zones_of(corpus, "Amazon", "rivers", "retailer")) == [[Zone.HEAD, len(Zone)], [len(Zone), Zone.HEAD]]


def test_a_word_and_a_name_have_their_own_neighbours():
    chance = random.Random(0)
    kinds = {
        ("apple", "pear", "plum"): ["She peeled the ripe {} for a pie.", "We picked a juicy {} from the orchard."],
        ("Apple", "Nokia", "Sony"): ["Shares in {} fell on weak sales.", "The board of {} hired a new chief."],
    }
    corpus = corpus_of(*(chance.choice(kinds[k]).format(w) + f" {n}" for n in range(6) for k in kinds for w in k))
    uses, apple = corpus.uses, corpus.terms(["apple"])
    for lower_case, fellow, stranger in ((True, "pear", "Sony"), (False, "Sony", "pear")):
        cosines = uses.cosines("window", uses.vectors("window", uses.exactly(apple, lower_case))[0])
        near, far = cosines[uses.of(corpus.terms([fellow, stranger]), lower_case)]
        assert near > far + 0.3


@pytest.mark.parametrize(
    ("sentence", "term"),
    [
        ("They were treated for Parkinson's disease in trial {}.", "Parkinson's disease"),
        ("They took vitamin D in trial {}.", "vitamin D"),
        ("They were given 5-fluorouracil in trial {}.", "5-fluorouracil"),
        ("Er klagte erfolglos gegen die Bundesagentur für Arbeit, zuletzt {}.", "Bundesagentur für Arbeit"),
        ("{} ounces maple syrup", "maple syrup"),
    ],
)
def test_recurring_terms_of_prose_are_found_whole(sentence, term):
    corpus = corpus_of(*(sentence.format(n) for n in range(4)))
    assert corpus.terms([term])[0] >= 0
    assert len(corpus.mentions[corpus.terms([term])[0]]) == 4 or term == "maple syrup"


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.text("aAb sis.,\n\t1'-", max_size=30) | st.just("Bo is a cat."), min_size=1, max_size=3))
def test_any_text_has_profiles(texts):
    corpus = corpus_of(*texts)
    assert all(np.isfinite(array).all() for array in (find_senses(corpus) | describe_uses(corpus)).values())
