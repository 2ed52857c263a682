"""Propose the terms that occur in the same contexts as the seeds (Pantel et al. 2009)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from suchas.arrays.pairs import count_pairs
from suchas.arrays.ragged import best, changes, find, spread, tally
from suchas.index.build.contexts import pmi, text_contexts
from suchas.index.build.link import Extent, Packing
from suchas.index.build.mentions import Mentions
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.query.association import SeedSample, budget, quota, values_at
from suchas.query.cosine import Neighbours, Vectors
from suchas.query.search import Features, Search
from suchas.steps import NOTHING, Extraction

_CELLS = 40_000
_PLACES = 200  # of a seed that has no vector
_YARDSTICK = 10  # the best other terms, whose mean confidence is 1 in "wD.relative"


@dataclass(frozen=True)
class DistributionalExtractor:
    """The paper's KE_dis. A term's confidence is its cosine with the seeds' centroid, less for scant evidence."""

    detailed: bool = False
    threshold: float = 0.005  # the paper's τ
    name = "distributional"

    def extract(self, search: Search, earlier: Mapping[str, Extraction]) -> Extraction:
        corpus, seeds = search.corpus, SeedSample.of(search)
        if not corpus.web:
            return NOTHING
        vectors = Vectors.of_seeds(corpus.web, seeds)
        missed = _missed_mentions(search, seeds, vectors.norms == 0)
        if len(missed.term):
            vectors += _read_from_text(corpus, missed, len(seeds))
        if not len(vectors.contexts):
            return NOTHING
        near = Neighbours(corpus.web, vectors, budget(search, _CELLS))
        confidence = np.where(near.cosines > self.threshold, near.supported, 0)
        confidence *= seeds.written_alike(corpus, near.terms)
        confidence[find(_fragments(corpus, missed), near.terms) >= 0] = 0
        chosen = best(confidence, min(quota(search), int(np.count_nonzero(confidence))))
        others = confidence[chosen][find(search.all_seed_terms, near.terms[chosen]) < 0][:_YARDSTICK]
        yardstick = others.mean() if len(others) else 1.0
        # A seed is far closer to the centroid than anything else can be, and would dwarf the rest.
        confidence = confidence.clip(max=others[0] if len(others) else 1)

        def measure(terms: np.ndarray) -> Features:
            found, each = values_at(near.terms, confidence, terms), near.to_each(terms)
            features = {
                "wD.confidence": found,
                "wD.relative": found / yardstick,
                "wD.centroid": near.to_centroid(terms),
                "wD.max": each.max(axis=0),
                "wD.mean": each.sum(axis=0) / np.count_nonzero(vectors.norms),
            }
            if self.detailed:
                features |= {f"wD[{name}]": row for name, row in zip(seeds.names, each, strict=True)}
            return features

        terms = near.terms[chosen]
        return Extraction(terms, confidence[chosen], _in_a_sentence(corpus, terms), measure)


def _missed_mentions(search: Search, seeds: SeedSample, wanted: np.ndarray) -> Mentions:
    """Where sentences hold the seeds that the chunker never took for a term. They are numbered past the vocabulary."""
    corpus = search.corpus
    seed, first, last = seeds.places(search, _PLACES)
    found = Mentions(first, last, seed + corpus.term_count).where(wanted[seed])
    return found.where(corpus.passage_is_prose[corpus.passages_at(found.first)])


def _fragments(corpus: Corpus, missed: Mentions) -> np.ndarray:
    """The terms that mostly stand inside such a seed, and so have its contexts: "lily" in "lily of the valley"."""
    terms, inside = tally(corpus.term_at[corpus.mentions_within(missed.first, missed.last)[1]])
    return terms[2 * inside > corpus.counts[terms, Count.PROSE]]


def _read_from_text(corpus: Corpus, missed: Mentions, count: int) -> Vectors:
    matrix = corpus.web
    keys, terms = _contexts_around(corpus, missed)
    limit = Packing({"terms": corpus.term_count}, Extent(0, 0, 0)).context_limit("web")
    contexts = matrix.contexts(keys % np.uint64(limit))
    kept = (terms >= corpus.term_count) & (contexts >= 0)
    (owner, contexts), counts = count_pairs(terms[kept] - corpus.term_count, contexts[kept])
    weights = pmi(counts, np.bincount(owner, counts)[owner], matrix.context_totals[contexts], matrix.events)
    return Vectors(count, owner[weights > 0], contexts[weights > 0], weights[weights > 0])


def _contexts_around(corpus: Corpus, spans: Mentions) -> tuple[np.ndarray, np.ndarray]:
    """What the index would have counted in the sentence of each span, had the span been a mention."""
    start = corpus.passage_spans(corpus.passages_at(spans.first))[0]
    end = corpus.passage_spans(corpus.passages_at(spans.last - 1))[1]
    which, token = spread(start, end + 1)
    term, size = corpus.term_at[token].astype(np.int64), corpus.size_at[token].astype(np.int64)
    term[(token < spans.last[which]) & (token + size > spans.first[which]) | (token == end[which])] = -1
    opens = token == spans.first[which]
    term[opens], size[opens] = spans.term, spans.last - spans.first
    first = np.flatnonzero(term >= 0)
    return text_contexts(Mentions(first, first + size[first], term[first]), corpus.word_at[token], corpus.marks[token])


def _in_a_sentence(corpus: Corpus, terms: np.ndarray) -> np.ndarray:
    """A mention of each term in prose. Most are found at the first try, and the rest by looking further."""
    tokens = np.full(len(terms), -1)
    for most in (1, 6, 100):
        lacking = np.flatnonzero(tokens < 0)
        which, token = corpus.mentions.gather(terms[lacking], most)
        prose = corpus.passage_is_prose[corpus.passages_at(token)]
        which, token = which[prose], token[prose]
        tokens[lacking[which[changes(which)]]] = token[changes(which)]
    return tokens
