"""The values that stand around some mentions, and what stands between."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from suchas.arrays.ragged import places
from suchas.attributes.routes.candidates import Routes, ValueCandidates
from suchas.attributes.routes.places import Anchors, Places
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.windows import Windows, among, running
from suchas.text.tokens import Mark, mix


class NearbyValues:
    """Each array has one entry for each value found, and its positions are those of `windows`."""

    def __init__(
        self, where: Places, question: Question, anchors: Anchors, low: np.ndarray, high: np.ndarray, prose: np.ndarray
    ) -> None:
        self.anchors, self.corpus = anchors, where.corpus
        self.windows = windows = Windows(where.corpus, low, high)
        found = question.shape.find(windows, prose, labelled=True)
        owner = windows.owner[found.first]
        self.shift = windows.bounds[:-1] - low  # by window: from a token to its place in the windows
        shift = self.shift[owner]
        name_first, name_last = anchors.first[owner] + shift, anchors.last[owner] + shift
        after = found.first >= name_last
        # A value at the edge of a window may go on beyond it.
        cut_low, cut_high = (where.corpus.marks[edge] & (Mark.SENTENCE | Mark.CELL) == 0 for edge in (low, high))
        whole = ~(windows.opens[found.first] & cut_low[owner]) & ~(windows.opens[found.last] & cut_high[owner])
        kept = (after | (found.last <= name_first)) & whole
        if not question.names_members:
            kept &= ~prose[owner] | ~where.is_member(windows.terms[found.first])
        if question.shape.kind is Kind.TEXT:
            # Neither "Prime Minister of Canada" nor a surname on its bearer's page is a value.
            head, tail = windows.words[found.first], windows.words[found.last - 1]
            echo = among(where.topic_words, head) & among(where.topic_words, tail) & (head != tail)
            echo |= (name_first == name_last) & (head == tail) & (head == where.last_words[anchors.member[owner]])
            kept &= ~prose[owner] | ~echo | among(question.fillers, tail)
        self.first, self.last, self.identity = found.where(kept)
        self.owner, self.after = owner[kept], after[kept]
        self.near = np.where(self.after, name_last[kept], self.last)  # the words between run from `near` to `far`
        self.far = np.where(self.after, self.first, name_first[kept])
        self.tokens = windows.tokens[self.first]
        self.gap_before = windows.marks[self.first] & Mark.GAP
        self.gap_after = where.corpus.marks[self.tokens + self.last - self.first] & Mark.GAP

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def wording(self) -> np.ndarray:
        """Running sums that hash any span of the windows, with its punctuation. All numbers are alike."""
        windows = self.windows
        return running(mix(np.where(windows.has(Mark.NUMBER), -1, windows.words), windows.marks & Mark.GAP))

    @cached_property
    def ordinal(self) -> np.ndarray:
        """How many values stand between each and its name."""
        side = self.owner * 2 + self.after
        return np.where(self.after, places(side), places(side[::-1])[::-1])

    def between(self, flags: np.ndarray) -> np.ndarray:
        """How many of the gaps between each value and its name are flagged."""
        sums = running(flags)
        return sums[np.minimum(self.far + 1, len(flags))] - sums[self.near]

    def candidates(self, origins: np.ndarray, routes: list[Routes]) -> ValueCandidates:
        last = self.tokens + self.last - self.first
        return ValueCandidates(self.anchors.member[self.owner], self.tokens, last, self.identity, origins, routes)
