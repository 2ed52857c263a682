"""Members of a series, "A, B and C": one that holds a seed, or one that is led up to as the seeds' are."""

from __future__ import annotations

import numpy as np

from suchas.arrays.pairs import count_distinct, distinct_pairs
from suchas.arrays.ragged import best, find, totals
from suchas.extractors.patterns.findings import Findings, reliability
from suchas.extractors.patterns.sentences import BREAK, has, is_a, read
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Cue, ListKind
from suchas.query.association import SeedSample, budget
from suchas.query.search import Search
from suchas.text.tokens import Word

_LISTS = 1_500  # of one seed, or led up to by one word
_ENTRIES = 60  # of one series
_LEAD_INS = 3
_PAIR, _LONGER = 0.2, 0.35  # the chance that what stands in a series with one seed is a member


class Series:
    def __init__(self, search: Search, seeds: SeedSample) -> None:
        self._search, corpus = search, search.corpus
        which, lists = corpus.listings.gather(seeds.terms, _LISTS)
        kept = corpus.list_kinds[lists] == ListKind.SERIES.value
        self._lists, self._seed = distinct_pairs(lists[kept], seeds.owner[which[kept]])

    def coordinated(self) -> Findings:
        """The terms that stand in a series with a seed. A seed that stands in many says less about each."""
        corpus = self._search.corpus
        vouching = np.where(corpus.lists.sizes(self._lists) > 2, _LONGER, _PAIR)
        vouching /= np.maximum(np.bincount(self._seed)[self._seed] / 10, 1) ** 0.5
        lists, doubt = totals(self._lists, np.log1p(-vouching))
        return _members(corpus, lists, -np.expm1(doubt))

    def led_up_to(self) -> Findings:
        """The members of other series that follow a word, such as "starring", that the seeds' series follow."""
        corpus = self._search.corpus
        before = _word_before(corpus, self._lists)
        words, known = count_distinct(self._seed[before >= 0], by=before[before >= 0])
        cues = corpus.cues(Cue.HEADER, words)
        words, known, cues = (array[(cues >= 0) & (known > 1)] for array in (words, known, cues))
        trust = reliability(known, corpus.cued.sizes(cues))
        chosen = best(trust, _LEAD_INS)
        which, lists = corpus.cued.gather(cues[chosen], budget(self._search, _LISTS // 3))
        kept = (corpus.list_kinds[lists] == ListKind.SERIES.value) & (find(self._lists, lists) < 0)
        which, lists = which[kept], lists[kept]
        kept = _word_before(corpus, lists) == words[chosen][which]
        return _members(corpus, lists[kept], trust[chosen][which[kept]])


def _word_before(corpus: Corpus, lists: np.ndarray) -> np.ndarray:
    """The nearest word before each series, within its sentence and three words, that is no function word; or -1."""
    token = corpus.entry_tokens[corpus.lists.starts[lists].clip(max=len(corpus.entry_tokens) - 1)].astype(np.int64)
    word, searching = np.full(len(lists), -1), corpus.lists.sizes(lists) > 0
    for back in range(1, 4):
        searching &= ~has(corpus, token - back + 1, BREAK)
        found = searching & ~is_a(corpus, token - back, Word.FUNCTION_WORDS)
        word[found] = read(corpus.word_at, token[found] - back)
        searching &= ~found
    return word


def _members(corpus: Corpus, lists: np.ndarray, chances: np.ndarray) -> Findings:
    which, slots = corpus.lists.slots(lists, _ENTRIES)
    terms, tokens = corpus.lists.values[slots], corpus.entry_tokens[slots].astype(np.int64)
    # An entry that is no mention is part of a longer name: "Jay" in "Clerks and Jay and Silent Bob".
    whole = corpus.term_at[tokens] == terms
    return Findings.of(terms[whole], chances[which[whole]], tokens[whole])
