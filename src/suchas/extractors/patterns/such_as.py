"""Members that a sentence gives as examples of their class: "herbs such as A and B" (Hearst 1992)."""

from __future__ import annotations

import numpy as np

from suchas.arrays.pairs import count_distinct
from suchas.arrays.ragged import best, totals
from suchas.extractors.patterns.findings import Findings
from suchas.extractors.patterns.sentences import (
    BREAK,
    PAUSE,
    end_of,
    has,
    is_a,
    past_article,
    read,
    stands_alone,
    start_of,
)
from suchas.index.read.corpus import Corpus
from suchas.query.association import SeedSample, budget
from suchas.query.search import Search
from suchas.text.inflection import forms
from suchas.text.tokens import Mark, Word

_SIGNALS = ("such", "as", "including", "include", "like", "especially", "notably", "other")
_LONGEST_SERIES = 12
_PLACES = 1_500
_CLASS_WORDS = 3  # taken from the seeds' own sentences
_NAMED, _GUESSED = 0.5, 0.4  # the chance that an example is a member, if `about` names its class and if the seeds do


class HearstPatterns:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        # A word that the corpus lacks must equal no word, not the unknown ones.
        self._such, self._as, *self._alone, self._other = np.where((t := corpus.terms(_SIGNALS)) < 0, -2, t).tolist()

    def of_class(self, search: Search, seeds: SeedSample, kinds: np.ndarray, shares: np.ndarray) -> Findings:
        """`kinds` are the words that define the seeds, and `shares` say how many of the seeds each defines."""
        corpus = self._corpus
        words, trust = self._class_words(search, seeds, kinds, shares)
        which, token = corpus.occurrences.gather(words, budget(search, _PLACES))
        chances = trust[which]
        after, before = self._after(token), self._before(token)
        led, closed = np.flatnonzero(after >= 0), np.flatnonzero(before >= 0)
        forwards, backwards = _walk(corpus, after[led], True), _walk(corpus, before[closed], False)
        sentence = np.concatenate([led[forwards[0]], closed[backwards[0]]])
        first = np.concatenate([forwards[1], backwards[1]])
        chances = chances[sentence] * _modified(search, token[sentence])
        return Findings.of(corpus.term_at[first], chances, first)

    def _class_words(
        self, search: Search, seeds: SeedSample, kinds: np.ndarray, shares: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        corpus = self._corpus
        found = [(term, _NAMED) for topic in search.topics if topic.is_head for term in topic.terms.tolist()]
        which, token = corpus.occurrences.gather(kinds, 1)
        if len(token):
            plurals = corpus.terms([forms(word)[1] for word in corpus.texts.spans(token, token + 1)])
            found += zip(plurals.tolist(), (_GUESSED * shares[which]).tolist(), strict=True)
        words, holders = self._classes_of_seeds(search, seeds)
        chosen = best(holders, _CLASS_WORDS)
        found += zip(words[chosen].tolist(), (_GUESSED * holders[chosen] / (holders[chosen] + 1)).tolist(), strict=True)
        words, chances = np.array([pair for pair in found if pair[0] >= 0]).reshape(-1, 2).T
        words, doubt = totals(words.astype(np.int64), np.log1p(-chances))
        return words, -np.expm1(doubt)

    def _classes_of_seeds(self, search: Search, seeds: SeedSample) -> tuple[np.ndarray, np.ndarray]:
        """The words that seeds are given as examples of, and how many seeds each."""
        corpus = self._corpus
        seed, first, _ = seeds.places(search, budget(search, _PLACES) // (2 * len(seeds) or 1) + 1)
        which, earlier = _walk(corpus, first, False, whole=False)
        seed, first = np.concatenate([seed, seed[which]]), np.concatenate([first, earlier])
        start = first - is_a(corpus, first - 1, Word.ARTICLES)
        word = start - np.where(read(corpus.word_at, start - 1) == self._as, 3, 2)
        led = (self._after(word) == first) & ~is_a(corpus, word, Word.FUNCTION_WORDS)
        words = read(corpus.word_at, word[led])
        words, holders = count_distinct(seed[led][words >= 0], by=words[words >= 0])
        enough = holders >= min(2, holders.max(initial=0))
        return words[enough], holders[enough]

    def _after(self, token: np.ndarray) -> np.ndarray:
        """Where the examples start that follow each word, or -1."""
        corpus = self._corpus
        one, two = read(corpus.word_at, token + 1), read(corpus.word_at, token + 2)
        such_as = (one == self._such) & (two == self._as)
        led = np.flatnonzero(such_as | (one[:, None] == self._alone).any(axis=1))
        led = led[~has(corpus, token[led] + 1, BREAK)]
        found = np.full(len(token), -1)
        found[led] = past_article(corpus, token[led] + 2 + such_as[led])
        return found

    def _before(self, token: np.ndarray) -> np.ndarray:
        """Where the last example starts in "A, B and other <word>", or -1."""
        corpus = self._corpus
        closed = np.flatnonzero(read(corpus.word_at, token - 1) == self._other)
        closed = closed[is_a(corpus, token[closed] - 2, Word.CONJUNCTIONS)]
        found = np.full(len(token), -1)
        found[closed] = start_of(corpus, token[closed] - 2)
        return found


def _modified(search: Search, heads: np.ndarray) -> np.ndarray:
    """How much of `about` stands around each class word: "African countries" says more than "countries"."""
    words = read(search.corpus.word_at, heads[:, None] + np.arange(-3, 1))
    held, total = np.zeros(len(heads)), 0.0
    for topic in search.topics:
        if not topic.is_head:
            held += topic.weight * (words[:, :, None] == topic.terms).any(axis=(1, 2))
            total += topic.weight
    return 0.25 + 0.75 * held / total if total > 0 else np.ones(len(heads))


def _walk(corpus: Corpus, first: np.ndarray, forwards: bool, whole: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """(which of `first`, token) for the mentions that commas and conjunctions join to each, itself included."""
    which, found = np.arange(len(first)), [np.zeros((2, 0), np.int64)]
    for _ in range(_LONGEST_SERIES):
        kept = (first >= 0) & (stands_alone(corpus, first) if whole else read(corpus.term_at, first) >= 0)
        which, first = which[kept], first[kept]
        if not len(first):
            break
        found.append(np.stack([which, first]))
        gap = end_of(corpus, first) if forwards else first - is_a(corpus, first - 1, Word.ARTICLES)
        joining = is_a(corpus, gap if forwards else gap - 1, Word.CONJUNCTIONS)
        marks = read(corpus.marks, gap) & (BREAK | PAUSE)
        joined = (marks == Mark.COMMA) | joining & (marks == 0)
        if forwards:
            # Nothing follows the item after "and".
            joined &= ~is_a(corpus, first - 1 - is_a(corpus, first - 1, Word.ARTICLES), Word.CONJUNCTIONS)
        which, gap, joining = which[joined], gap[joined], joining[joined]
        first = past_article(corpus, gap + joining) if forwards else start_of(corpus, gap - joining)
    which, first = np.concatenate(found, axis=1)
    return which, first
