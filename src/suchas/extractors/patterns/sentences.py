"""Step through the corpus's tokens, many places at a time."""

from __future__ import annotations

import numpy as np

from suchas.index.read.corpus import Corpus
from suchas.text.tokens import Mark, Word

BREAK = Mark.SENTENCE | Mark.LINE | Mark.CELL | Mark.BAR
PAUSE = Mark.COMMA | Mark.COLON | Mark.OPEN | Mark.CLOSE
_LONGEST_NAME = 6


def read(array: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """One of the corpus's arrays at tokens that may lie just past its ends, where no mention stands."""
    return array.take(tokens, mode="clip")


def is_a(corpus: Corpus, tokens: np.ndarray, classes: int) -> np.ndarray:
    return read(corpus.classes, tokens) & int(classes) > 0


def has(corpus: Corpus, tokens: np.ndarray, marks: int) -> np.ndarray:
    return read(corpus.marks, tokens) & marks > 0


def in_prose(corpus: Corpus, tokens: np.ndarray) -> np.ndarray:
    return corpus.passage_is_prose[corpus.passages_at(tokens)]


def end_of(corpus: Corpus, first: np.ndarray) -> np.ndarray:
    """The token after the mention that starts at each of these."""
    return first + read(corpus.size_at, first)


def start_of(corpus: Corpus, last: np.ndarray) -> np.ndarray:
    """Where the mention that ends just before each of these tokens starts, or -1."""
    sizes = np.arange(1, _LONGEST_NAME + 1)
    fits = (read(corpus.size_at, last[:, None] - sizes) == sizes) & (last[:, None] >= sizes)
    return np.where(fits.any(axis=1), last - 1 - fits.argmax(axis=1), -1)


def past_article(corpus: Corpus, tokens: np.ndarray) -> np.ndarray:
    return tokens + (is_a(corpus, tokens, Word.ARTICLES) & (read(corpus.term_at, tokens) < 0))


def stands_alone(corpus: Corpus, first: np.ndarray) -> np.ndarray:
    """Which mentions are a whole noun phrase, unlike "French" in "French wines"."""
    after = end_of(corpus, first)
    runs_on = (read(corpus.term_at, after) >= 0) & ~has(corpus, after, BREAK | PAUSE)
    return (read(corpus.term_at, first) >= 0) & ~runs_on
