"""What a Wikipedia dump says: frequency (kF), co-occurrence (kC) and distributional similarity (kD)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.index.schema import Count, DocKind
from suchas.query.association import Associations, SeedSample, budget
from suchas.query.cosine import Neighbours, Vectors
from suchas.query.search import Features, Search
from suchas.steps import Candidates

_REACH = 20  # words on either side of a seed
_PLACES = 400  # of one seed
_CELLS = 15_000


@dataclass(frozen=True)
class WikipediaFeatures:
    detailed: bool = False

    def generate(self, search: Search, candidates: Candidates) -> Features:
        corpus, terms = search.corpus, candidates.terms
        if not corpus.wiki:
            return {}
        seeds = SeedSample.of(search)
        near = Neighbours(corpus.wiki, Vectors.of_seeds(corpus.wiki, seeds), budget(search, _CELLS))
        return {
            "kF.mentions": corpus.counts[terms, Count.WIKI],
            **_near_seeds(search, seeds).features("kC", terms, self.detailed),
            "kD.centroid": near.to_centroid(terms),
        }


def _near_seeds(search: Search, seeds: SeedSample) -> Associations:
    corpus = search.corpus
    seed, first, last = seeds.places(search, _PLACES)
    doc = corpus.docs_at(first)
    kept = corpus.doc_kinds[doc] == DocKind.WIKI.value
    seed, first, last, doc = seed[kept], first[kept], last[kept], doc[kept]
    following = corpus.doc_starts[np.minimum(doc + 1, len(corpus.doc_starts) - 1)]
    end = np.where(following > first, np.minimum(following, last + _REACH), last + _REACH)
    which, token = corpus.mentions_within(np.maximum(first - _REACH, corpus.doc_starts[doc]), end)
    meetings = seed[which], corpus.term_at[token]
    nearby = np.bincount(seed[which], minlength=len(seeds))
    # Each mention in prose gives up to four events.
    return Associations.counted(seeds.names, meetings, nearby, corpus.counts[:, Count.WIKI], corpus.wiki.events / 4)
