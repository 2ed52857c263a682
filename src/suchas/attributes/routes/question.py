"""One of the seeds' columns: its name, its examples, and what they say about its other values."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from suchas.arrays.ragged import distinct
from suchas.attributes.routes import wording
from suchas.attributes.routes.places import Places
from suchas.attributes.routes.shapes import Calendar, Kind, Shape
from suchas.attributes.routes.windows import Windows
from suchas.index.read.corpus import Corpus
from suchas.text.tokens import mix

_MOST_SEEDS = 40
_SMALL_WORDS = {word: [word] for word in ("of", "the", "it", "s", "city")} | {
    "its": ["its", "his", "her", "their"],
    "was": ["was", "were"],
    "nominated": wording.NEAR_MISSES.split(),
}


class KnownValues(NamedTuple):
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
        self._words = wording.label_words(name)
        self.cues, self.fillers, self.label_terms, self.terms, *small = _terms(
            corpus,
            cues := wording.cue_words(self._words),
            wording.inflections(self._words),
            [*cues, *self._words],
            [*self.texts, *(f"{text} {name}" for text in self.texts)],
            *_SMALL_WORDS.values(),
        )
        self.words = dict(zip(_SMALL_WORDS, small, strict=True))
        self.size = len(self._words - wording.GENERIC)  # the words that a sentence must have, to name the column
        self.needs_topic = wording.is_about_membership(self._words)
        self.life_event = next((n for n, word in enumerate(("birth", "death")) if word in self._words), None)
        self.is_plural = len(self.texts) > len(cells)
        self.names_members = bool(self.texts) and np.count_nonzero(places.is_member(self.terms)) * 2 > len(self.terms)
        named = next((kind for kind in (Kind.YEAR, Kind.DATE) if kind.value in self._words), Kind.TEXT)
        self.shape = Shape(corpus, calendar, self.texts, self.fillers, named)
        self.dates_members = self.needs_topic and self.shape.kind in (Kind.YEAR, Kind.DATE)
        self.is_noun = self.shape.kind is Kind.TEXT and self.size > 0 and not self.needs_topic
        # One word of "county town" says little, and "won" says nothing without its object.
        self.cue_worth = 0 if self.needs_topic else 0.8 if self.is_noun and self.size > 1 else 1
        which, identity, word = self.shape.identify(self.texts)
        owners = np.array([member for member, texts in cells for _ in texts], np.int64)
        self.examples = KnownValues(owners[which], identity, word)
        self.given = distinct(mix(identity, owners[which]))  # hashes of a member and its value
        self.accepted = places.accepted
        self.seeds = distinct(owners)
        self.fit = cache(self._fit)

    @property
    def doubt(self) -> float:
        """Years and small numbers line up by chance more readily than names and dates."""
        return 1.1 if self.shape.kind in (Kind.YEAR, Kind.NUMBER) else 0.7

    def hedged(self, windows: Windows) -> np.ndarray:
        """Which stretches tell of a near miss."""
        return windows.holds(self.words["nominated"])

    def fits(self, labels: Sequence[str]) -> np.ndarray:
        return np.array([self.fit(label) for label in labels], float)

    def _fit(self, label: str) -> float:
        """From 0 to 1, how surely a page's label names this column."""
        theirs = wording.label_words(label)
        shared = theirs & self._words
        if not shared - wording.GENERIC:
            return 0.3 if shared and shared == theirs else 0.0
        if theirs - wording.GENERIC == self._words - wording.GENERIC:
            return 1.0
        if self._words < theirs and len(theirs) == 2 and wording.label_words(label.split()[-1]) == self._words:
            return 0.75  # "Political party"
        return 0.5 * len(shared) / min(len(theirs), len(self._words))


def _terms(corpus: Corpus, *groups: Sequence[str]) -> list[np.ndarray]:
    """The sorted terms that the corpus has for each group of names."""
    terms = corpus.terms([name for group in groups for name in group]).astype(np.int64)
    return [distinct(some[some >= 0]) for some in np.split(terms, np.cumsum(list(map(len, groups)))[:-1])]
