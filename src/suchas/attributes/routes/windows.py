"""Stretches of a corpus, copied end to end so that neighbours can be compared without going back to it."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from suchas.arrays.ragged import pointers, spread
from suchas.index.read.corpus import Corpus
from suchas.text.tokens import Mark, Word

_FILTERED = 1000


class Windows:
    """A place in some windows is a position in its arrays."""

    def __init__(self, corpus: Corpus, first: np.ndarray, last: np.ndarray) -> None:
        self.corpus = corpus
        self.owner, self.tokens = spread(first, last)
        self.bounds = pointers(np.maximum(last - first, 0))
        self.words = corpus.word_at[self.tokens]
        self.marks = corpus.marks[self.tokens]
        self.opens = np.zeros(len(self.tokens) + 1, bool)  # also one past the end
        self.opens[self.bounds] = True

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def classes(self) -> np.ndarray:
        return self.corpus.classes[self.tokens]

    @cached_property
    def terms(self) -> np.ndarray:
        return self.corpus.term_at[self.tokens]

    def has(self, bits: int) -> np.ndarray:
        return self.marks & bits > 0

    def is_a(self, bits: int) -> np.ndarray:
        return self.classes & int(bits) > 0

    def holds(self, words: np.ndarray) -> np.ndarray:
        """Which stretches have one of some sorted words."""
        return np.bincount(self.owner[among(words, self.words)], minlength=len(self.bounds) - 1) > 0

    @cached_property
    def dashed(self) -> np.ndarray:
        return self.marks & (Mark.SPACE | Mark.HYPHEN) == Mark.SPACE | Mark.HYPHEN

    def adjectives(self) -> np.ndarray:
        """Which words run straight on into a lower-case noun, as "German" does in "the German state of"."""
        return np.roll((self.marks == Mark.SPACE) & ~self.is_a(Word.FUNCTION_WORDS), -1)

    def mentions(self) -> tuple[np.ndarray, np.ndarray]:
        """The spans of the mentions that lie whole in one stretch."""
        first = np.flatnonzero(self.terms >= 0)
        last = first + self.corpus.size_at[self.tokens[first]]
        whole = last <= self.bounds[self.owner[first] + 1]
        return first[whole], last[whole]


def running(values: np.ndarray) -> np.ndarray:
    """Sums such that `sums[last] - sums[first]` is the total of a span."""
    sums = np.zeros(len(values) + 1, np.int32 if values.dtype == bool else values.dtype)
    np.cumsum(values, out=sums[1:])
    return sums


def among(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Which keys are in `sorted_keys`."""
    if not len(sorted_keys):
        return np.zeros(len(keys), bool)
    if len(keys) < _FILTERED:
        return sorted_keys[np.searchsorted(sorted_keys[:-1], keys)] == keys
    # A binary search for each of many keys is slow, and their low bits rule out nearly all.
    slots = np.zeros(1 << 16, bool)
    slots[sorted_keys.astype(np.uint16)] = True
    found = slots[keys.astype(np.uint16)]
    keys = keys[found]
    found[found] = sorted_keys[np.searchsorted(sorted_keys[:-1], keys)] == keys
    return found
