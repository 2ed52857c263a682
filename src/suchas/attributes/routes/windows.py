"""Windows of a corpus's text, copied end to end so that neighbours can be compared without going back to it."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from suchas.arrays.ragged import order_by, places, pointers, spread
from suchas.index.read.corpus import Corpus
from suchas.text.tokens import Mark, mix

_FILTERED = 1000


class Windows:
    """Each array has an entry for each word. A position is an index into them, as opposed to a token of the corpus."""

    def __init__(self, corpus: Corpus, first: np.ndarray, last: np.ndarray) -> None:
        self.corpus, self.count = corpus, len(first)
        first, last = first.astype(np.int64), last.astype(np.int64)
        self.owner, self.tokens = spread(first, last)
        self.bounds = pointers(np.maximum(last - first, 0))
        self.shift = self.bounds[:-1] - first  # by window: from a token to its position
        self.opens = np.zeros(len(self.tokens) + 1, bool)  # also one past the end
        self.opens[self.bounds] = True

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def words(self) -> np.ndarray:
        return self.corpus.word_at[self.tokens].astype(np.int64)

    @cached_property
    def marks(self) -> np.ndarray:
        return self.corpus.marks[self.tokens]

    @cached_property
    def classes(self) -> np.ndarray:
        return self.corpus.classes[self.tokens]

    @cached_property
    def terms(self) -> np.ndarray:
        return self.corpus.term_at[self.tokens].astype(np.int64)

    @cached_property
    def dashed(self) -> np.ndarray:
        """Which words follow a dash between spaces, as opposed to a hyphen."""
        return self.marks & (Mark.SPACE | Mark.HYPHEN) == Mark.SPACE | Mark.HYPHEN

    @cached_property
    def mentions(self) -> tuple[np.ndarray, np.ndarray]:
        """The spans of the mentions that lie whole in one window."""
        first = np.flatnonzero(self.terms >= 0)
        last = first + self.corpus.size_at[self.tokens[first]]
        whole = last <= self.bounds[self.owner[first] + 1]
        return first[whole], last[whole]

    @cached_property
    def _sums(self) -> np.ndarray:
        return running(mix(self.words, 1))

    def spelling(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """A hash of the words of each span, in any order."""
        return self._sums[last] - self._sums[first]

    def has(self, bits: int) -> np.ndarray:
        return self.marks & bits > 0

    def is_a(self, bits: int) -> np.ndarray:
        return self.classes & int(bits) > 0

    def around(self, first: np.ndarray, last: np.ndarray, before: int, after: int) -> tuple[np.ndarray, np.ndarray]:
        """Spans widened by so many words, but not beyond their windows."""
        owner = self.owner[first]
        return np.maximum(first - before, self.bounds[owner]), np.minimum(last + after, self.bounds[owner + 1])

    def before(self, flags: np.ndarray, at: np.ndarray, owner: np.ndarray) -> np.ndarray:
        """The last flagged position before each of `at` in the window `owner`, or -1."""
        spots = np.flatnonzero(flags)
        found = np.append(spots, -1)[np.searchsorted(spots, at) - 1]
        return np.where(found >= self.bounds[owner], found, -1)

    def after(self, flags: np.ndarray, at: np.ndarray, owner: np.ndarray) -> np.ndarray:
        """The first flagged position from each of `at` on in the window `owner`, or -1."""
        spots = np.flatnonzero(flags)
        found = np.append(spots, -1)[np.searchsorted(spots, at)]
        return np.where(found < self.bounds[owner + 1], found, -1)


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


def ranks(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each score's place in its group, from 0 for the highest."""
    order = np.argsort(-scores, kind="stable")
    order = order[order_by(groups[order])]
    found = np.empty(len(order), np.int64)
    found[order] = places(groups[order])
    return found


def fair_share(sizes: np.ndarray, total: float) -> int:
    """The most that any one may have, so that all together have about `total`."""
    ordered = np.sort(sizes).astype(np.int64)
    used = np.cumsum(ordered) + ordered * np.arange(len(ordered))[::-1]
    over = int(np.searchsorted(used, total, "right"))
    if over == len(ordered):
        return int(ordered.max(initial=1))
    return max(int((total - ordered[:over].sum()) / (len(ordered) - over)), 1)


def doc_spans(corpus: Corpus, docs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return corpus.doc_starts[docs].astype(np.int64), corpus.doc_ends(docs).astype(np.int64)


def passage_spans(corpus: Corpus, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sentence, line or row around each token."""
    first, last = corpus.passage_spans(corpus.passages_at(tokens))
    return first.astype(np.int64), last.astype(np.int64)
