"""The contexts in which terms occur, and their weights (Pantel et al. 2009)."""

from __future__ import annotations

import numpy as np

from suchas.arrays.pairs import pack
from suchas.arrays.ragged import spread
from suchas.index.build.mentions import Mentions
from suchas.index.storage import Arrays
from suchas.text.tokens import Mark, Word, mix

Events = tuple[np.ndarray, np.ndarray]
"""Contexts, and the term that was seen in each."""

_PAUSE = Mark.COMMA | Mark.OPEN | Mark.CLOSE | Mark.SENTENCE


def pmi(together: np.ndarray, term_total: np.ndarray, context_total: np.ndarray, total: float) -> np.ndarray:
    """Positive pointwise mutual information, discounted for rare events as by Pantel and Lin (2002)."""
    together = together.astype(np.float32)
    rarer = np.minimum(term_total, context_total)
    discount = together / (together + 1) * rarer / (rarer + 1)
    return np.maximum(np.log(together * np.float32(total) / (term_total * context_total)), 0) * discount


def text_contexts(mentions: Mentions, words: np.ndarray, marks: np.ndarray) -> Events:
    """For each mention the chunk before it, the chunk after it, and the two words on either side."""
    sentence = np.cumsum(marks & Mark.SENTENCE > 0, dtype=np.int32)
    here = sentence[mentions.first]

    def word_at(position: np.ndarray) -> np.ndarray:
        same = sentence.take(position, mode="clip") == here
        return ((words.take(position, mode="clip") + 1) * same).astype(np.int64)

    adjacent = np.flatnonzero(here[1:] == here[:-1])
    before = mix(pack(word_at(mentions.first - 1), word_at(mentions.first - 2)), marks[mentions.first] & _PAUSE)
    after = mix(pack(word_at(mentions.last), word_at(mentions.last + 1)), marks[mentions.last] & _PAUSE | 1)
    contexts = [before, after, mix(mentions.term[adjacent], 2), mix(mentions.term[adjacent + 1], 3)]
    terms = [mentions.term, mentions.term, mentions.term[adjacent + 1], mentions.term[adjacent]]
    return np.concatenate(contexts), np.concatenate(terms)


def query_contexts(shard: Arrays, mentions: Mentions, words: np.ndarray, term_at: np.ndarray) -> Events:
    """The other words and terms of each query that holds a term."""
    query = np.searchsorted(shard["query.token"], mentions.first, "right") - 1
    first = shard["query.token"][query]
    owner, word = spread(first, first + np.minimum(shard["query.size"][query], 12))
    outside = (word < mentions.first[owner]) | (word >= mentions.last[owner])
    content = outside & (shard["token.classes"][word] & Word.FUNCTION_WORDS.value == 0) & (words[word] >= 0)
    longer = outside & (term_at[word] >= 0) & (term_at[word] != words[word])
    contexts = np.concatenate([words[word[content]], term_at[word[longer]]])
    return contexts, mentions.term[np.concatenate([owner[content], owner[longer]])]
