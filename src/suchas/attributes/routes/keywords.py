"""The words of a heading or of `about`, and how much of their weight stands in any stretch of a corpus."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from suchas.arrays.ragged import distinct
from suchas.attributes.routes.windows import Windows, among, running
from suchas.index.read.corpus import Corpus

_COMMON_WORD = 50_000  # postings. A commoner word marks no place out


class Keywords:
    def __init__(self, corpus: Corpus, forms: Sequence[np.ndarray], weights: Sequence[float]) -> None:
        """`forms` has the sorted terms of each word. Its weight is a share of the whole."""
        self._corpus, self.forms, self.weights = corpus, forms, np.divide(weights, sum(weights))
        self.terms = distinct(np.concatenate([np.zeros(0, np.int64), *forms]))

    @cached_property
    def tokens(self) -> list[np.ndarray]:
        """By word: where it stands, in order."""
        postings = self._corpus.occurrences
        return [np.sort(postings.gather(terms[postings.sizes(terms) <= _COMMON_WORD])[1]) for terms in self.forms]

    def between(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """The weight that stands in each span of tokens, or NaN if there are no words. No text is read."""
        return self._total([np.searchsorted(at, first) < np.searchsorted(at, last) for at in self.tokens], len(first))

    def within(self, windows: Windows, *spans: tuple[np.ndarray, np.ndarray]) -> list[np.ndarray]:
        """The same for spans of positions."""
        is_one = among(self.terms, windows.words)
        passed = running(is_one)
        sums = [running(among(terms, windows.words[is_one])) for terms in self.forms]
        bounds = ((passed[first], passed[last]) for first, last in spans)
        return [self._total([each[low] < each[high] for each in sums], len(low)) for low, high in bounds]

    def coverage(self, windows: Windows) -> np.ndarray:
        """The same for each window."""
        return self.within(windows, (windows.bounds[:-1], windows.bounds[1:]))[0]

    def _total(self, held: list[np.ndarray], count: int) -> np.ndarray:
        return self.weights @ np.array(held) if held else np.full(count, np.nan)
