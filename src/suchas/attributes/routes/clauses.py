"""Clauses that state an attribute in so many words: "Accra is the capital of Ghana", "Its capital is Accra".

Looser patterns also reach "the former capital" and "the airport of the capital", and are believed less for it.
"""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import changes
from suchas.attributes.routes.candidates import Routes, route
from suchas.attributes.routes.nearby import NearbyValues
from suchas.attributes.routes.places import Places
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.windows import Windows, among
from suchas.text.tokens import Mark, Word

_STATED, _ONCE = 0.8, 0.6  # reliabilities of "is" and "was", until the known values say otherwise
_JOINED = 0.75
_ON_TOPIC = 0.4  # the share of the weight of `about`
_OPENING_DATE, _PREDICATE = 4, 14  # words
_ASIDE = 4  # words, as in "capital and largest city of"
_KIND = 6  # words, as in "of the German state of"
_BREAK = Mark.COMMA | Mark.OPEN | Mark.CLOSE | Mark.BAR | Mark.CELL | Mark.LINE | Mark.COLON


class Clauses:
    """The places in some windows at which the column's name stands, whole and unqualified, as a noun."""

    def __init__(self, where: Places, question: Question, windows: Windows) -> None:
        self._windows, self._question = windows, question
        self._topics = where.topic_words
        named = among(question.fillers, windows.words) & (
            windows.marks & (Mark.CAPITAL | Mark.SENTENCE) != Mark.CAPITAL
        )
        ends = np.flatnonzero(named)
        for back in range(1, question.size):
            ends = ends[named[ends - back]]
        starts = ends - question.size + 1
        starts -= self._is(starts - 1, self._topics)  # "state capital"
        inside = starts > windows.bounds[windows.owner[ends]]
        self._starts, self._ends = starts[inside], ends[inside] + 1
        self._limits = windows.bounds[windows.owner[ends[inside]] + 1]

    def _is(self, at: np.ndarray, words: np.ndarray) -> np.ndarray:
        return among(words, self._windows.words.take(at, mode="clip"))

    def _is_a(self, at: np.ndarray, bits: int) -> np.ndarray:
        return self._windows.classes.take(at, mode="clip") & int(bits) > 0

    def _has(self, at: np.ndarray, bits: int) -> np.ndarray:
        return self._windows.marks.take(at, mode="clip") & bits > 0

    def _after_aside(self) -> np.ndarray:
        """The first place past the name and any nouns joined to it."""
        at = self._ends.copy()
        going = self._is_a(at, Word.CONJUNCTIONS) | self._is(at, self._question.words["city"])
        for _ in range(_ASIDE):
            stop = self._is_a(at, Word.COPULAS | Word.CONNECTORS) & ~self._is_a(at, Word.CONJUNCTIONS | Word.ARTICLES)
            going &= ~stop & ~self._has(at, _BREAK | Mark.CAPITAL)
            at += going
        return at

    def _article(self) -> np.ndarray:
        """The "the" of "the capital" and of "the largest city and capital", or -1."""
        at = self._starts - 1
        going = self._is_a(at, Word.CONJUNCTIONS)
        for _ in range(_ASIDE):
            going &= ~self._is(at, self._question.words["the"]) & ~self._has(at, _BREAK | Mark.CAPITAL)
            at = at - going
        return np.where(self._is(at, self._question.words["the"]), at, -1)

    def owned_by(self, names: np.ndarray) -> np.ndarray:
        """Which clauses go on "of" the name at these places, one for each stretch."""
        windows, at = self._windows, self._after_aside()
        name = names[windows.owner[self._starts]]
        kept = self._is(at, self._question.words["of"]) & (name > at) & (name - at <= _KIND)
        # Only "the", or words for the member's kind, may intervene: "of the Indian state of".
        kind = self._is(name - 1, self._question.words["of"]) & self._is(name - 2, self._topics)
        kept &= (name - at == 1) | (name - at == 2) & self._is_a(at + 1, Word.ARTICLES) | kind
        return kept & ~self._has(name, _BREAK) & ~self._has(at, _BREAK)

    def predicates(self, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The places of "the" and of the copula, or -1 for a comma, in "… is the capital of X".

        `first` and `last` span each stretch's name. Where they are equal, the clause must end without an owner.
        """
        article, end = self._article(), self._after_aside()
        ends = (first == last)[self._windows.owner[self._starts]] & (self._has(end, Mark.COMMA) | (end >= self._limits))
        article = article[(self.owned_by(first) | ends) & (article >= 0)]
        copula = self._is_a(article - 1, Word.COPULAS)
        return article, np.where(copula, article - 1, -1)

    def complements(self, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where the value starts, and the copula or -1, after "the capital of X" or "X's capital".

        Where a stretch has no name, "its capital" and "the capital" are read.
        """
        stretch, words, before = self._windows.owner[self._starts], self._question.words, self._starts - 1
        understood = (first == last)[stretch]
        opens = self._has(before, Mark.SENTENCE | Mark.COMMA) | self._is_a(before - 1, Word.CONJUNCTIONS)
        own = understood & (self._is(before, words["its"]) | opens & (self._article() >= 0))
        own |= ~understood & self._is(before, words["s"]) & (before == last[stretch])
        owned = ~understood & self.owned_by(first) & (self._article() >= 0)
        at = np.where(owned, last[stretch], self._after_aside())
        kept = (own | owned) & (at + 1 < self._limits)
        copula = self._is_a(at, Word.COPULAS) & ~self._has(at, _BREAK)
        kept &= copula | own & self._has(at, Mark.COMMA) & ~understood
        return (at + copula)[kept], np.where(copula, at, -1)[kept]

    def routes(self, candidates: np.ndarray, copulas: np.ndarray) -> Routes:
        past = (copulas >= 0) & self._is(copulas, self._question.words["was"])
        prior = np.where(past, _ONCE, _STATED)
        return Routes(candidates, route("clause", past), 1.5 * self._question.doubt, prior, roaming=True)


def stated(where: Places, question: Question, nearby: NearbyValues) -> list[Routes]:
    """Routes to the values that a clause of their window gives its name."""
    if not question.is_noun or not len(nearby):
        return []
    windows, anchors = nearby.windows, nearby.anchors
    clauses = Clauses(where, question, windows)
    first, last = (edge + nearby.shift for edge in (anchors.first, anchors.last))
    starts, copulas = clauses.complements(first, last)
    starts = starts + (windows.is_a(Word.ARTICLES)[starts] & ~windows.has(Mark.CAPITAL)[starts])
    following = np.minimum(np.searchsorted(nearby.first, starts), len(nearby) - 1)
    right = nearby.first[following] == starts

    articles, verbs = clauses.predicates(first, last)
    ends = _before_brackets(windows, np.where(verbs >= 0, verbs, articles))
    preceding = np.minimum(np.searchsorted(nearby.last, ends), len(nearby) - 1)
    # The subject of a verb follows no preposition, as in "the centre of Accra is", nor a comma, as in an address.
    start = nearby.first[preceding]
    free = (
        windows.has(Mark.SENTENCE)[start] | ~windows.is_a(Word.CONNECTORS)[start - 1] & ~windows.has(Mark.COMMA)[start]
    )
    left = (nearby.last[preceding] == ends) & np.where(verbs >= 0, free, windows.has(Mark.COMMA)[articles])
    return [clauses.routes(np.append(following[right], preceding[left]), np.append(copulas[right], verbs[left]))]


def joined(where: Places, question: Question, nearby: NearbyValues) -> list[Routes]:
    """Routes to the date in "Sweden joined the European Union in 1995", and in "In 1995 it joined the …"."""
    if not question.dates_members or not len(nearby):
        return []
    windows, owner = nearby.windows, nearby.owner
    named = nearby.anchors.last > nearby.anchors.first
    opens_dated = np.flatnonzero(nearby.last - windows.bounds[owner] <= _OPENING_DATE)
    subject = nearby.anchors.last + nearby.shift
    subject[owner[opens_dated]] = np.maximum(subject[owner[opens_dated]], nearby.last[opens_dated])
    verbs = np.flatnonzero(among(question.cues, windows.words) & ~windows.has(Mark.CAPITAL))
    verb = np.append(verbs, len(windows))[np.searchsorted(verbs, subject)]
    stops = np.flatnonzero(
        windows.has(Mark.COMMA) & ~windows.has(Mark.NUMBER) | windows.is_a(Word.CONJUNCTIONS) | windows.opens[:-1]
    )
    end = np.minimum(np.append(stops, len(windows))[np.searchsorted(stops, verb, "right")], verb + _PREDICATE)
    bound = (verb - subject <= np.where(named, 2, 4)) & (verb < windows.bounds[1:]) & ~question.hedged(windows)
    start = np.where(bound, verb, end) - nearby.shift
    bound &= where.coverage(Windows(where.corpus, start, end - nearby.shift), has_verb=True) >= _ON_TOPIC
    inside = np.flatnonzero(bound[owner] & (nearby.first > verb[owner]) & (nearby.first < end[owner]))
    inside = inside[changes(owner[inside])]
    ahead = opens_dated[bound[owner[opens_dated]] & ~among(owner[inside], owner[opens_dated])]
    ahead = ahead[nearby.far[ahead] - nearby.near[ahead] <= np.where(named[owner[ahead]], 0, _OPENING_DATE)]
    chosen = np.append(inside, ahead)
    return [Routes(chosen, route("joined", np.zeros(len(chosen))), 1.5 * question.doubt, _JOINED, roaming=True)]


def _before_brackets(windows: Windows, places: np.ndarray) -> np.ndarray:
    """Each place, or the opening of the brackets that close just before it."""
    if not len(places):
        return places
    opens = np.flatnonzero(windows.has(Mark.OPEN))
    opening = np.append(opens, -1)[np.searchsorted(opens, places) - 1]
    closed = windows.has(Mark.CLOSE)[places] & (opening >= windows.bounds[windows.owner[places]])
    return np.where(closed, opening, places)
