import numpy as np
import pytest
from prose import HERBS, corpus_of, garden_texts, measured, search_in

from suchas.extractors.distributional import DistributionalExtractor
from suchas.extractors.patterns import PatternExtractor
from suchas.model import Document
from suchas.ranking.features.queries import QueryFeatures
from suchas.ranking.features.tables import TableFeatures
from suchas.ranking.features.web import WebFeatures
from suchas.ranking.features.wikipedia import WikipediaFeatures
from suchas.steps import Candidates

SEEDS = ["basil", "thyme"]
NAMES = ["sage", "zinc", "lemon balm", "Kew Gardens"]
BEDS = "Beds of basil stand by the sage at Kew Gardens. Sow the basil with the sage."
QUERIES = """basil seeds\t3
thyme seeds\t2
sage seeds\t4
sage\t12
basil and sage\t1
zinc price\t9
copper price\t5
tin price\t2
"""


def column(*names):
    return Document(names[0], f"<table><tr><th>Name<th>No.{''.join(f'<tr><td>{name}<td>1' for name in names)}", "html")


@pytest.fixture(scope="module")
def corpus():
    wiki = [Document(f"wiki/{n}", text, "text", wiki=True) for n, text in enumerate(garden_texts())]
    return corpus_of(
        *wiki,
        Document("wiki/beds", BEDS, "text", wiki=True),
        "We saw the sage at Kew Gardens and the fresh sage with its seeds.",
        column("basil", "sage", "mint"),
        column("thyme", "sage", "dill"),
        column("copper", "zinc", "tin"),
        column("brass", "bronze", "pewter"),
        Document("log", QUERIES, "queries"),
    )


def features(corpus, seeds=SEEDS, names=NAMES, detailed=False):
    search = search_in(corpus, seeds)

    def measure(terms):
        found = {}
        for extractor in (PatternExtractor, DistributionalExtractor):
            found |= extractor(detailed).extract(search, {}).measure(terms)
        for family in (WebFeatures, QueryFeatures, TableFeatures, WikipediaFeatures):
            found |= family(detailed).generate(search, Candidates(terms, {}, {}))
        return found

    return measured(corpus, measure, names)


def families(found):
    return " ".join(sorted({name[:2] for name in found}))


def test_every_row_of_table_1_is_there(corpus):
    assert families(features(corpus)) == "kC kD kF qC qD qF qP qT tC tF wD wF wP wT"


def test_a_family_without_its_source_is_left_out():
    assert families(features(corpus_of(*garden_texts()), names=["sage"])) == "wD wF wP wT"


@pytest.mark.parametrize("name", ["qC.max", "qP.mean", "qD.centroid", "tC.seeds", "tC.max", "kC.max", "kD.centroid"])
def test_a_member_scores_above_a_stranger(corpus, name):
    scores = features(corpus)[name]
    assert scores["sage"] > scores["zinc"]


def test_counts_and_termness(corpus):
    found = features(corpus)
    assert (found["qF.exact"]["sage"], found["qF.containing"]["sage"]) == (12, 17)
    assert found["qT.exact_share"]["sage"] == pytest.approx(12 / 17)
    assert np.isnan(found["qT.exact_share"]["Kew Gardens"])
    assert (found["tF.columns"]["sage"], found["tF.columns"]["zinc"]) == (2, 1)
    assert (found["wF.documents"]["Kew Gardens"], found["kF.mentions"]["Kew Gardens"]) == (2, 1)
    assert (found["wT.capitalised"]["Kew Gardens"], found["wT.capitalised"]["sage"]) == (1, 0)
    assert found["wT.chunk_share"]["sage"] < found["wT.chunk_share"]["Kew Gardens"] == 1
    assert found["wT.cohesion"]["lemon balm"] > 0
    assert np.isnan(found["wT.cohesion"]["sage"])


def test_summaries_do_not_depend_on_the_order_or_number_of_seeds(corpus):
    few, many = features(corpus), features(corpus, HERBS)
    assert set(few) == set(many)
    np.testing.assert_equal(many, features(corpus, HERBS[::-1]))


def test_detail_adds_features_by_seed_and_by_trigger_word(corpus):
    added = set(features(corpus, detailed=True)) - set(features(corpus))
    assert {"qC[basil]", "tC[thyme]", "kC[basil]", "wD[thyme]", "qP[seeds]"} <= added


def test_seeds_that_are_nowhere_leave_the_counts(corpus):
    assert features(corpus, ["oak", "elm"])["wF.documents"]["Kew Gardens"] == 2
