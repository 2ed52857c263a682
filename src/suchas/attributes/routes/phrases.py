"""Find many phrases at once in a corpus or in windows of it, whether or not the index knows them as names."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from suchas.arrays.pairs import pack, unpack
from suchas.arrays.ragged import distinct, spread
from suchas.attributes.routes.windows import Windows, among, running
from suchas.index.read.corpus import Corpus
from suchas.text.tokens import Mark, Word, mix, term_hashes, tokenise_each

_UNPOSTED = 1 << 30
_LONGEST_PERSON = 4


class Phrases:
    """Each array has an entry for each phrase. One with a word that the corpus lacks has a size of 0."""

    def __init__(self, corpus: Corpus, texts: Sequence[str]) -> None:
        self._corpus = corpus
        tokens, first, self.last = tokenise_each(texts)
        self.first = first + (tokens.is_a(Word.ARTICLES)[first] & (self.last - first > 1))
        self.words, self.classes = corpus.terms_by_hash(tokens.words).astype(np.int64), tokens.classes
        unknown, sums = running(self.words < 0), running(mix(self.words, 1))
        self.size = (self.last - self.first) * (unknown[self.last] == unknown[self.first])
        self.spelling = sums[self.last] - sums[self.first]

    def rarest(self) -> tuple[np.ndarray, np.ndarray]:
        """The word that each phrase is best looked for by, or -1, and its place in the phrase."""
        owner, at = spread(self.first, self.first + self.size)
        counts = self._corpus.occurrences.sizes(self.words[at]).astype(np.int64)
        best = np.full(len(self.size), _UNPOSTED << 32)
        np.minimum.at(best, owner[counts > 0], pack(np.minimum(counts, _UNPOSTED - 1), at)[counts > 0])
        count, at = unpack(best)
        return np.where(count < _UNPOSTED, self.words[at], -1), at - self.first

    def matches(self, which: np.ndarray, first: np.ndarray) -> np.ndarray:
        """Whether each of these phrases starts at each token."""
        fits = (first >= 0) & (first + self.size[which] < len(self._corpus.word_at))
        windows = Windows(self._corpus, first * fits, (first + self.size[which]) * fits)
        return fits & (windows.spelling(windows.bounds[:-1], windows.bounds[1:]) == self.spelling[which])

    def within(self, windows: Windows) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(which phrase, first position, last) for each place at which one stands."""
        known = np.flatnonzero(self.size)
        heads = self.words[self.first[known]]
        return find_spans(windows, heads, self.size[known], mix(self.spelling[known], heads), known)

    def loosely_within(self, windows: Windows, some: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The same for `some` phrases with other middle names: "John Willard Milnor" for "John Milnor"."""
        some = some[(self.size[some] > 1) & (self.size[some] <= _LONGEST_PERSON)]
        which, size = spread(np.full(len(some), 3), np.full(len(some), _LONGEST_PERSON + 1))
        heads, tails = self.words[self.first[some[which]]], self.words[self.last[some[which]] - 1]
        found, first, last = find_spans(windows, heads, size, mix(mix(tails, size), heads), some[which], by_tail=True)
        plain = windows.marks & (Mark.CAPITAL | Mark.GAP & ~(Mark.SPACE | Mark.DOT)) == Mark.CAPITAL
        odd = running(~plain)
        kept = odd[last] == odd[first + 1]
        return found[kept], first[kept], last[kept]


def listed_terms(corpus: Corpus, words: str) -> np.ndarray:
    """The term of each word of one of our word lists, or -1."""
    return corpus.terms_by_hash(_hashes(words))


@cache
def _hashes(words: str) -> np.ndarray:
    return term_hashes(words.split())


def find_spans(
    windows: Windows, heads: np.ndarray, sizes: np.ndarray, keys: np.ndarray, numbers: np.ndarray, by_tail: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(number, first position, last) of the spans that have a phrase's first word, size and key.

    A key is the hash of the phrase's spelling, or `by_tail` of its last word, with its first word.
    """
    head, size = unpack(distinct(pack(heads, sizes)))
    first = np.flatnonzero(among(head, windows.words))
    which, at = spread(*(np.searchsorted(head, windows.words[first], side) for side in ("left", "right")))
    first, last = first[which], first[which] + size[at]
    whole = last <= windows.bounds[windows.owner[first] + 1]
    first, last = first[whole], last[whole]
    body = mix(windows.words[last - 1], last - first) if by_tail else windows.spelling(first, last)
    order, found = np.argsort(keys), mix(body, windows.words[first])
    keys = keys[order]
    held = np.flatnonzero(among(keys, found))
    which, at = spread(*(np.searchsorted(keys, found[held], side) for side in ("left", "right")))
    return numbers[order[at]], first[held[which]], last[held[which]]


def find_terms(windows: Windows, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(term, first position, last) wherever one of some terms is spelt, also inside a longer name."""
    heads, tails, sizes = windows.corpus.shapes[terms].astype(np.int64).T
    known = sizes > 0
    keys = mix(mix(tails, sizes), heads)
    return find_spans(windows, heads[known], sizes[known], keys[known], terms[known], by_tail=True)
