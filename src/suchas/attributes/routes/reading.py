"""Routes by the words around a value in a sentence, wherever the member's name stands."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import distinct, highest, spread
from suchas.attributes.routes.candidates import Routes, route
from suchas.attributes.routes.nearby import NearbyValues
from suchas.attributes.routes.places import Places
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.windows import among, running
from suchas.text.tokens import Mark, Word

_WORDS_BEFORE, _WORDS_AFTER = 5, 3
UNLIKE = 0.75
_FAR = 100
_CLUSTER = 10  # words, within which a value must have both the column's word and the topic's
_ON_TOPIC = 0.5  # the share of the weight of `about` that a sentence must have
# Reliabilities until the known values say otherwise.
_ANNOUNCED = 0.6
_BOUND = 0.72
_TOPICAL = 0.58
BRIDGED = 0.62  # "Y, the capital of X"


class Reading:
    """Some nearby values, with the words in them that the column's name or `about` makes telling."""

    def __init__(self, where: Places, question: Question, nearby: NearbyValues, kin: np.ndarray) -> None:
        self.question, self.nearby, self._where = question, nearby, where
        windows = nearby.windows
        known = distinct(np.append(question.cues, where.topic_words))
        is_known = among(known, windows.words)
        self._known = np.flatnonzero(is_known)
        self._cues = self._known[among(question.cues, windows.words[self._known])]
        # The "League" of "Major League Baseball" announces nothing.
        self._plain_cues = self._cues[
            (windows.marks[self._cues] & (Mark.CAPITAL | Mark.SENTENCE | Mark.CELL)) != Mark.CAPITAL
        ]
        foreign = windows.has(Mark.CAPITAL) if question.shape.kind is Kind.TEXT else np.zeros(len(windows), bool)
        foreign &= ~is_known & ~windows.is_a(Word.FUNCTION_WORDS)
        foreign[nearby.first] = True
        if question.shape.kind is Kind.TEXT:
            foreign &= ~windows.adjectives()
        self.strangers = running(foreign)
        # 0: any name; 1: one that is listed with the known values; 2: one that ends in the column's word.
        self.kinship = np.ones(len(nearby), np.int64)
        if question.shape.kind is Kind.TEXT:
            named = among(question.fillers, windows.words[nearby.last - 1]) & (nearby.last - nearby.first > 1)
            self.kinship = np.where(named, 2, among(kin, windows.terms[nearby.first]))

    def cue_before(self, places: np.ndarray) -> np.ndarray:
        """The last place before each that holds one of the column's words, or -1."""
        return np.append(self._plain_cues, -1)[np.searchsorted(self._plain_cues, places) - 1]

    def is_owner(self, values: np.ndarray, cues: np.ndarray) -> np.ndarray:
        """In "the capital of Y", Y has a capital. In "the state of Y", Y is one. Only the seeds can tell which."""
        windows, first = self.nearby.windows, self.nearby.first[values]
        sides = cues + 1, first - 1 - (windows.classes[first - 1] & Word.ARTICLES.value > 0)
        follows = np.logical_or(
            *(among(self.question.words["of"], windows.words.take(at, mode="clip")) for at in sides)
        )
        return follows & (cues < first) & (self.question.shape.kind is Kind.TEXT)

    def neighbours(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Hashes of the `count` words before and after each value."""
        nearby = self.nearby
        bounds, sums = nearby.windows.bounds, nearby.wording
        before = sums[nearby.first] - sums[np.maximum(nearby.first - count, bounds[nearby.owner])]
        return before, sums[np.minimum(nearby.last + count, bounds[nearby.owner + 1])] - sums[nearby.last]

    def context_routes(self, setting: np.ndarray, among_values: np.ndarray) -> list[Routes]:
        before, after = (hashes[among_values] for hashes in self.neighbours(2))
        likely, kept = among_values[self.kinship[among_values] > 0], setting[among_values]
        return [
            pattern(self, among_values, route("before", kept, before, self.nearby.gap_before[among_values]), 3),
            pattern(self, among_values, route("after", kept, after), 3),
            *self._by_word(setting, likely),
            *self._by_topic(likely),
        ]

    def announced(self) -> list[Routes]:
        """ "Its capital is Y", and "Y is the capital", where the page's subject is understood."""
        nearby, cues = self.nearby, self._plain_cues
        if not len(cues) or self.question.needs_topic:
            return []
        owner, first, last = nearby.windows.owner, nearby.first, nearby.last
        left = cues[np.maximum(np.searchsorted(cues, first) - 1, 0)]
        right = cues[np.minimum(np.searchsorted(cues, last), len(cues) - 1)]
        follows = (left < first) & (first - left <= 6) & (self.strangers[first] == self.strangers[left])
        stated = nearby.windows.is_a(Word.COPULAS)[np.minimum(last, len(owner) - 1)]
        precedes = (right >= last) & (right - last <= 5) & (self.strangers[right] == self.strangers[last]) & stated
        routes = []
        for name, fits, cue in (("follows", follows, left), ("precedes", precedes, right)):
            chosen = np.flatnonzero(fits & (owner[cue] == nearby.owner))
            # A verb binds its object tighter than a noun does: "directed by Y", "founded in 1901".
            verb = nearby.windows.is_a(Word.CONNECTORS)[first[chosen] - 1] & (first[chosen] - cue[chosen] == 2)
            owner_of = self.is_owner(chosen, cue[chosen])
            prior = np.where(verb, _BOUND, _ANNOUNCED) * ~owner_of * self.question.cue_worth
            routes += cued_patterns(self, chosen, route(name, verb, owner_of), prior)
        return routes

    def _by_word(self, setting: np.ndarray, likely: np.ndarray) -> list[Routes]:
        """Each content word leads to the next likely value on either side of it."""
        windows = self.nearby.windows
        first, last, owner = (array[likely] for array in (self.nearby.first, self.nearby.last, self.nearby.owner))
        telling = ~windows.has(Mark.NUMBER) & ~windows.is_a(Word.FUNCTION_WORDS)
        telling[self._cues] = True
        low = np.maximum(np.maximum(first - _WORDS_BEFORE, windows.bounds[owner]), np.append(0, last)[:-1])
        high = np.minimum(
            np.minimum(last + _WORDS_AFTER, windows.bounds[owner + 1]), np.append(first, len(windows))[1:]
        )
        routes = []
        for name, (which, at) in (("left", spread(low, first)), ("right", spread(last, high))):
            which, word = likely[which[telling[at]]], windows.words[at[telling[at]]]
            routes.append(pattern(self, which, route(name, setting[which], word), 4))
        return routes

    def _by_topic(self, likely: np.ndarray) -> list[Routes]:
        """In a sentence about the topic, the value nearest to its words: "won the 1921 Nobel Prize"."""
        windows = self.nearby.windows
        coverage = self._where.coverage(windows) * ~self.question.hedged(windows)
        spots = self._known[among(self._where.topic_words, windows.words[self._known])]
        likely = likely[coverage[self.nearby.owner[likely]] >= _ON_TOPIC / 2]
        owner = self.nearby.owner[likely]
        to_topic, to_cue = (self._distance(likely, at) for at in (spots, self._cues))
        nearness = 2 * _FAR - to_topic - np.minimum(to_cue, _CLUSTER) / 2
        kept = (nearness == highest(owner, nearness, len(coverage))[owner]) & (to_topic <= _CLUSTER)
        cued, level = to_cue[kept] <= _CLUSTER, np.digitize(coverage[owner[kept]], (_ON_TOPIC, 0.9))
        close = to_topic[kept] <= 3
        prior = _TOPICAL * self.question.needs_topic * np.where(cued, 1, 0.7) * np.array([0.5, 0.95, 1])[level]
        named = self.nearby.anchors.last[owner[kept]] > self.nearby.anchors.first[owner[kept]]
        remote = named & ((self.nearby.far - self.nearby.near)[likely[kept]] > _CLUSTER)
        # "states" and "members" are in so many sentences that they mark none out.
        rarity = np.clip((max((topic.weight for topic in self._where.search.topics), default=0) - 5) / 3, 0.6, 1)
        prior = prior * np.where(close, 1, 0.85) * np.where(remote, 0.7, 1) * rarity
        return [pattern(self, likely[kept], route("topic", level, cued, close, remote), 1.5, prior)]

    def _distance(self, values: np.ndarray, spots: np.ndarray) -> np.ndarray:
        """From each value to the nearest of some places in its own window."""
        if not len(spots):
            return np.full(len(values), _FAR)
        first, owner = self.nearby.first[values], self.nearby.owner[values]
        sides = (spots.take(np.searchsorted(spots, first) + step, mode="clip") for step in (-1, 0))
        return np.minimum(*(np.where(self.nearby.windows.owner[at] == owner, np.abs(at - first), _FAR) for at in sides))


def pattern(
    text: Reading, values: np.ndarray, hashes: np.ndarray, doubt: float, prior: np.ndarray | float = 0.0
) -> Routes:
    return Routes(values, hashes, doubt * text.question.doubt, prior, roaming=True)


def cued_patterns(text: Reading, values: np.ndarray, hashes: np.ndarray, prior: np.ndarray | float) -> list[Routes]:
    """A pattern with the column's word in it, for any name, and again for those that are like the known values."""
    likely, priors = text.kinship[values] > 0, np.broadcast_to(prior, len(values))
    return [
        pattern(text, values, hashes, 1.5, UNLIKE * priors),
        pattern(text, values[likely], route("kin", hashes[likely]), 1.5, priors[likely]),
    ]
