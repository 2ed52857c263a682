import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prose import HERBS, METALS, corpus_of, garden_texts, measured, proposals, search_in

from suchas.extractors.distributional import DistributionalExtractor
from suchas.query.association import SeedSample
from suchas.query.cosine import Neighbours, Vectors


@pytest.fixture(scope="module")
def garden():
    return corpus_of(*garden_texts())


def extract(corpus, seeds, **options):
    return DistributionalExtractor(**options).extract(search_in(corpus, seeds), {})


def test_finds_lower_case_terms_of_several_words_with_their_sentences(garden):
    found = proposals(garden, extract(garden, ["basil", "thyme"]))
    assert set(list(found)[: len(HERBS)]) == set(HERBS)
    assert "summer savory" in found["summer savory"]
    assert found["summer savory"].endswith(".")


def test_the_threshold_ends_the_list(garden):
    assert set(proposals(garden, extract(garden, ["copper", "tin"], threshold=0.3))) == set(METALS)


def test_seeds_that_share_no_context_still_have_a_centroid(garden):
    assert {"sage", "zinc"} <= set(proposals(garden, extract(garden, ["basil", "copper"])))


def test_seeds_that_the_chunker_missed_are_read_from_their_sentences():
    seeds = ["herb of grace", "lily of the valley"]
    corpus = corpus_of(*garden_texts(), *(f"Sow {seed} in a warm bed after the last frost." for seed in seeds))
    assert (corpus.terms(seeds) < 0).all()
    assert set(list(proposals(corpus, extract(corpus, seeds)))[:5]) <= set(HERBS)


def test_without_prose_or_seeds_there_are_no_features(garden):
    for extraction in (extract(corpus_of("basil\nthyme\nsage"), ["basil", "thyme"]), extract(garden, ["oak", "elm"])):
        assert not len(extraction.terms)
        assert extraction.measure(np.zeros(1, np.int64)) == {}


def test_detail_adds_a_feature_for_each_seed(garden):
    plain, detailed = (extract(garden, ["basil", "copper"], detailed=flag).measure for flag in (False, True))
    plain, detailed = (measured(garden, measure, ["basil", "sage"]) for measure in (plain, detailed))
    assert set(detailed) - set(plain) == {"wD[basil]", "wD[copper]"}
    assert detailed["wD[basil]"]["basil"] == pytest.approx(1)
    assert detailed["wD[basil]"]["sage"] > detailed["wD[copper]"]["sage"]


@settings(max_examples=20)
@given(seeds=st.lists(st.sampled_from(HERBS + METALS), min_size=1, max_size=5, unique=True))
def test_cosines_equal_those_of_dense_vectors(garden, seeds):
    terms = np.arange(garden.term_count)
    owner, contexts, weights = garden.web.rows(terms)
    dense = np.zeros((len(terms), len(garden.web.keys)))
    dense[owner, contexts] = weights
    unit = dense / np.maximum(np.linalg.norm(dense, axis=1, keepdims=True), 1e-9)
    sample = SeedSample.of(search_in(garden, seeds))
    vectors = Vectors.of_seeds(garden.web, sample)
    centroid = np.zeros(dense.shape[1])
    centroid[vectors.centroid()[0]] = vectors.centroid()[1]
    near = Neighbours(garden.web, vectors, 10**6)
    assert near.to_centroid(terms) == pytest.approx(unit @ centroid, abs=1e-5)
    assert near.to_each(terms) == pytest.approx(unit[sample.surest] @ unit.T, abs=1e-5)
