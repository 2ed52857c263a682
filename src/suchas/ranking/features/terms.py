"""Features of a term in itself, beside the seeds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.index.schema import Count
from suchas.query.search import Features, Search
from suchas.query.term_shape import TermShape
from suchas.steps import Candidates

_ENOUGH_CONTEXTS = 8


@dataclass(frozen=True)
class TermFeatures:
    def generate(self, search: Search, candidates: Candidates) -> Features:
        corpus, terms = search.corpus, candidates.terms
        counts, seeds = corpus.counts[terms], corpus.counts[[known[0] for known in search.seed_terms if len(known)]]
        features = {f"term.{name}": values for name, values in TermShape(search).describe(terms).items()}
        features["term.linked"] = (counts[:, Count.LINKS] + 0.2) / (counts[:, Count.LISTS] + 1)
        # A surname or a common word occurs far more often inside other terms than as a term.
        as_word = np.where(corpus.shapes[terms, 2] <= 1, corpus.occurrences.sizes(terms), counts[:, Count.OCCURRENCES])
        features["term.alone"] = ((counts[:, Count.CHUNKS] + 1) / (as_word + 1)).clip(max=1)
        for name, count in (("listed", Count.LISTS), ("mentioned", Count.DOCUMENTS)):
            if len(seeds):
                features[f"term.{name}"] = np.log1p(counts[:, count]) - np.log1p(seeds[:, count]).mean()
        features["term.contexts"] = corpus.web.by_term.sizes(terms).clip(max=_ENOUGH_CONTEXTS) / _ENOUGH_CONTEXTS
        features["query.about"] = np.full(len(terms), float(min(len(search.topics), 3)))
        features["query.seeds"] = np.full(len(terms), float(min(len(seeds), 10)))
        if search.effort.thorough:
            features["corpus.small"] = np.ones(len(terms))
        return features
