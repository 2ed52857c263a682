"""Find the sentences that say "X is a …", and the words that say what X is."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import changes, spread
from suchas.index.analyse.chunks import follows_closely, is_inflected
from suchas.index.storage import Arrays
from suchas.text.tokens import Mark, Tokens, Word

_LONGEST = 14


def find_definitions(tokens: Tokens, prose: np.ndarray) -> Arrays:
    """Each defining sentence's start and copula, and its words. "Film" is the head of "silent film", not "film fan"."""
    copula = np.flatnonzero(tokens.is_a(Word.COPULAS) & np.roll(tokens.is_a(Word.ARTICLES), -1) & prose)
    sentences = np.flatnonzero(tokens.has(Mark.SENTENCE))
    start = sentences[np.searchsorted(sentences, copula, "right") - 1]
    start, copula = start[changes(start)], copula[changes(start)]
    small = tokens.is_a(Word.FUNCTION_WORDS)
    stops = small & ~tokens.is_a(Word.CONJUNCTIONS | Word.ARTICLES) & tokens.has(Mark.SPACE) | tokens.has(Mark.SENTENCE)
    stops = np.append(np.flatnonzero(stops), len(tokens) - 1)
    end = stops[np.searchsorted(stops[:-1], copula + 2)]
    which, word = spread(copula + 2, np.minimum(end, copula + 2 + _LONGEST))
    which, word = which[~small[word]], word[~small[word]]
    after = word + 1
    verb_follows = is_inflected(tokens, after) | tokens.ends_with(after, "ing")
    head = small[after] | ~follows_closely(tokens.marks[after]) | verb_follows
    return {
        "definition.start": start,
        "definition.copula": copula,
        "definiens.definition": which.astype(np.int32),
        "definiens.token": word.astype(np.int32),
        "definiens.head": head & ~is_inflected(tokens, word),
    }
