"""How well the header, caption, heading and title of each list match `about`."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import find
from suchas.index.schema import LABELS
from suchas.query.search import Features, Search


class Labels:
    def __init__(self, search: Search) -> None:
        self._corpus, self._topics = search.corpus, search.topics
        found = [[self._corpus.cues(place, topic.related) for topic in self._topics] for place in LABELS]
        self._cues = [[cues[cues >= 0] for cues in topics] for topics in found]
        weights = np.array([topic.weight for topic in self._topics]) ** 2
        self._weights = weights / max(weights.sum(), 1e-9)

    def _matches(self, lists: np.ndarray) -> np.ndarray:
        """Labels by words of `about` by lists."""
        found = np.zeros((len(LABELS), len(self._topics), len(lists)), bool)
        for place, topics in enumerate(self._cues):
            for topic, cues in enumerate(topics):
                for cue in cues.tolist():
                    found[place, topic] |= find(self._corpus.cued[cue], lists) >= 0
        return found

    def cover(self, lists: np.ndarray) -> np.ndarray:
        """The share of `about`, by weight, that each list's labels hold."""
        return self._weights @ self._matches(lists).any(axis=0)

    def _in_text(self, lists: np.ndarray) -> np.ndarray:
        """Which words of `about` stand in the text that leads up to each list or opens it."""
        corpus = self._corpus
        start = corpus.entry_tokens[corpus.lists.starts[lists]].astype(np.int64)
        window = np.maximum(start[:, None] + np.arange(-48, 12), corpus.doc_starts[corpus.list_docs[lists], None])
        words = corpus.word_at[np.minimum(window, len(corpus.word_at) - 1)]
        return np.array([np.isin(words, topic.related).any(axis=1) for topic in self._topics])

    def describe(self, lists: np.ndarray) -> Features:
        if not self._topics:
            return {}
        found = self._matches(lists)
        anywhere, covers = found.max(axis=0), self._weights @ found
        # "Best Actor" is matched better by "Award for Best Actor" than by "Award for Best Actor in a Musical".
        tight = covers * (found.sum(axis=1) / np.maximum(self._corpus.label_words[lists].T, 1)).clip(max=1)
        # A word that few of these lists have tells them apart.
        telling = self._weights * np.log((len(lists) + 1) / (anywhere.sum(axis=1) + 0.5)) * anywhere.any(axis=1)
        head = np.array([topic.is_head for topic in self._topics])
        return {
            "about": self._weights @ anywhere,
            "about_text": (self._weights @ (anywhere | self._in_text(lists))) ** 3,
            "about_all": (self._weights @ anywhere) ** 4,
            "about_telling": telling @ anywhere / (telling.sum() + 0.2),
            "about_near": self._weights @ found[:2].any(axis=0),
            "about_page": covers[2:].max(axis=0),
            "about_tight": tight.max(axis=0),
            "about_header": tight[0],
            "about_head": anywhere[head].any(axis=0).astype(float),
        }
