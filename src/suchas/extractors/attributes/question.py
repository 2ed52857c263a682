"""One of the seeds' columns: its name, its examples, and what they say about its other values."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from suchas.extractors.attributes.places import Places
from suchas.extractors.attributes.shapes import Calendar, Kind, Shape
from suchas.index.ragged import distinct
from suchas.text.folding import words
from suchas.text.inflection import forms, singular
from suchas.text.wordlists import CONNECTORS

# Words that name the kind of a value and say nothing of what it is to the member.
_GENERIC = frozenset({"year", "date", "name", "number", "no"})
_SMALL = frozenset(CONNECTORS.split())
_MOST_SEEDS = 40


class Examples(NamedTuple):
    """Cells whose values are known, with one entry for each spelling."""

    member: np.ndarray
    identity: np.ndarray
    word: np.ndarray  # to look for the value by


class Question:
    def __init__(self, name: str, places: Places, calendar: Calendar) -> None:
        self.name = name
        corpus, seeds = places.corpus, places.search.query.seeds
        cells = [(member, seeds[seed].attributes.get(name, ())) for seed, member in places.seeds.items()]
        cells = [(member, texts) for member, texts in cells if texts][:_MOST_SEEDS]
        self.texts = [" ".join(text.split()) for _, texts in cells for text in texts]
        self._words = _label_words(name)
        telling = [form for word in sorted(self._words - _GENERIC) for form in forms(word)]
        self.cues = _known(corpus.terms(telling))
        self.label_terms = _known(corpus.terms([form for word in sorted(self._words) for form in forms(word)]))
        self.shape = Shape(corpus, calendar, self.texts or ["Text"], self.cues)
        which, identity, word = self.shape.identify(self.texts)
        owners = np.array([member for member, texts in cells for _ in texts], np.int64)
        self.examples = Examples(owners[which], identity, word)
        self.seeds = distinct(owners)
        self.fit = cache(self._fit)

    @property
    def doubt(self) -> float:
        """Years and small numbers line up by chance more readily than names and dates."""
        return 1.1 if self.shape.kind in (Kind.YEAR, Kind.NUMBER) else 0.7

    def fits(self, labels: Sequence[str]) -> np.ndarray:
        return np.array([self.fit(label) for label in labels], float)

    def _fit(self, label: str) -> float:
        """From 0 to 1, how surely a page's label names this column."""
        theirs = _label_words(label)
        shared = theirs & self._words
        if not shared - _GENERIC:
            return 0.3 if shared and shared == theirs else 0.0
        if theirs - _GENERIC == self._words - _GENERIC:
            return 1.0
        return 0.5 * len(shared) / min(len(theirs), len(self._words))


def _label_words(label: str) -> frozenset[str]:
    return frozenset(singular(word) for word in words(label) if word not in _SMALL)


def _known(terms: np.ndarray) -> np.ndarray:
    return distinct(terms[terms >= 0]).astype(np.int64)
