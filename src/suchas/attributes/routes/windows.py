"""The values that stand around some mentions, and what stands between."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from suchas.arrays.ragged import places
from suchas.attributes.routes.places import Anchors, Places
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.sightings import Routes, Sightings
from suchas.attributes.routes.strips import Strip, among, running
from suchas.text.tokens import Mark, mix


class Windows:
    """Each array has one entry for each value found, and its positions are those of `strip`."""

    def __init__(
        self, where: Places, question: Question, anchors: Anchors, low: np.ndarray, high: np.ndarray, prose: np.ndarray
    ) -> None:
        self.anchors, self.corpus = anchors, where.corpus
        self.strip = strip = Strip(where.corpus, low, high)
        found = question.shape.find(strip, prose, labelled=True)
        owner = strip.owner[found.first]
        self.shift = strip.bounds[:-1] - low  # by window: from a token to its place in the strip
        shift = self.shift[owner]
        name_first, name_last = anchors.first[owner] + shift, anchors.last[owner] + shift
        after = found.first >= name_last
        # A value at the edge of a window may go on beyond it.
        cut_low, cut_high = (where.corpus.marks[edge] & (Mark.SENTENCE | Mark.CELL) == 0 for edge in (low, high))
        whole = ~(strip.opens[found.first] & cut_low[owner]) & ~(strip.opens[found.last] & cut_high[owner])
        kept = (after | (found.last <= name_first)) & whole
        if not question.names_members:
            kept &= ~prose[owner] | ~where.is_member(strip.terms[found.first])
        if question.shape.kind is Kind.TEXT:
            # Neither "Prime Minister of Canada" nor a surname on its bearer's page is a value.
            head, tail = strip.words[found.first], strip.words[found.last - 1]
            echo = among(where.topic_words, head) & among(where.topic_words, tail) & (head != tail)
            echo |= (name_first == name_last) & (head == tail) & (head == where.last_words[anchors.member[owner]])
            kept &= ~prose[owner] | ~echo | among(question.fillers, tail)
        self.first, self.last, self.identity = found.where(kept)
        self.owner, self.after = owner[kept], after[kept]
        self.near = np.where(self.after, name_last[kept], self.last)  # the words between run from `near` to `far`
        self.far = np.where(self.after, self.first, name_first[kept])
        self.tokens = strip.tokens[self.first]
        self.gap_before = strip.marks[self.first] & Mark.GAP
        self.gap_after = where.corpus.marks[self.tokens + self.last - self.first] & Mark.GAP

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def wording(self) -> np.ndarray:
        """Running sums that hash any span of the strip, with its punctuation. All numbers are alike."""
        strip = self.strip
        return running(mix(np.where(strip.has(Mark.NUMBER), -1, strip.words), strip.marks & Mark.GAP))

    @cached_property
    def ordinal(self) -> np.ndarray:
        """How many values stand between each and its name."""
        side = self.owner * 2 + self.after
        return np.where(self.after, places(side), places(side[::-1])[::-1])

    def between(self, flags: np.ndarray) -> np.ndarray:
        """How many of the gaps between each value and its name are flagged."""
        sums = running(flags)
        return sums[np.minimum(self.far + 1, len(flags))] - sums[self.near]

    def sightings(self, origins: np.ndarray, routes: list[Routes]) -> Sightings:
        last = self.tokens + self.last - self.first
        return Sightings(self.anchors.member[self.owner], self.tokens, last, self.identity, origins, routes)
