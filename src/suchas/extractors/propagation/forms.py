"""Tell names from the other things that stand in the same cells: several names at once, remarks, fragments."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import spread
from suchas.index.read.corpus import Corpus
from suchas.text.tokens import Mark, Word

_FEWEST_CLEAN = 30
_SLACK = 2.5  # titles are only a sample of how members are named


def well_formed(
    corpus: Corpus, first: np.ndarray, size: np.ndarray, clean: np.ndarray, likely: np.ndarray
) -> np.ndarray:
    """For each span of tokens, the chance that it is one name.

    Defined members are `clean`, since they come from titles. Where a trait is far commoner among the `likely` terms
    than among those, the excess is taken to be junk.
    """
    chance = np.ones(len(first))
    if clean.sum() >= _FEWEST_CLEAN and likely.any():
        for trait in _traits(corpus, first, size):
            chance[trait] *= min(_SLACK * (trait[clean].mean() + 0.0005) / (trait[likely].mean() + 0.0005), 1)
    return chance


def _traits(corpus: Corpus, first: np.ndarray, size: np.ndarray) -> list[np.ndarray]:
    owner, token = spread(first + 1, first + size)
    marks, classes = corpus.marks[token], corpus.classes[token]
    lower_case = marks & (Mark.CAPITAL | Mark.NUMBER) == 0
    inside = [
        marks & Mark.COMMA > 0,
        marks & (Mark.COLON | Mark.QUOTE) > 0,
        (classes & Word.CONJUNCTIONS.value > 0) | (marks & Mark.AMPERSAND > 0),
        lower_case & (marks & Mark.SPACE > 0) & (classes == 0),
        lower_case & (classes & Word.CONNECTORS.value > 0),
        marks & Mark.NUMBER > 0,
    ]
    traits = [np.bincount(owner[found], minlength=len(first)) > 0 for found in inside]
    return [*traits, size == 1, size == 4, size > 4, corpus.marks[first] & Mark.CAPITAL == 0]
