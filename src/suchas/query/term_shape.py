"""How far terms resemble the seeds in themselves: in length, in case, and in what they are said to be."""

from __future__ import annotations

import numpy as np

from suchas.index.schema import Count
from suchas.query.search import Features, Search

_LONGEST_SHAPE = 5


class TermShape:
    def __init__(self, search: Search) -> None:
        self._search, self._corpus = search, search.corpus
        seeds = np.array([terms[0] for terms in search.seed_terms if len(terms)], np.int64)
        seen = np.bincount(self._length(seeds), minlength=_LONGEST_SHAPE + 2).astype(float)
        smoothed = np.convolve(seen, [0.3, 1, 0.3], "same")
        self._lengths = smoothed / max(smoothed.max(), 1)

    def _length(self, terms: np.ndarray) -> np.ndarray:
        return self._corpus.shapes[terms, 2].clip(1, _LONGEST_SHAPE)

    def describe(self, terms: np.ndarray) -> Features:
        """`defined` is positive for a term defined as the seeds are, negative for one defined otherwise, else 0."""
        fit, counts = self._search.definitions, self._corpus.counts
        # One that no sentence has counts as a name.
        capitalised, lower = counts[terms, Count.CAPITALISED] + 0.5, counts[terms, Count.LOWER_CASE]
        sense = fit.sense_of(terms)
        kind = np.zeros(len(terms))
        kind[sense >= 0] = fit.kind[sense[sense >= 0]]
        return {
            "shape": self._lengths[self._length(terms)],
            "case": (lower + 0.25 if self._search.meaning.lower_case else capitalised) / (capitalised + lower),
            "defined": np.where(kind > 0, np.sqrt(kind), -1.0 * (sense >= 0) * fit.kind.any()),
        }
