"""Clauses that state an attribute in so many words: "Accra is the capital of Ghana", "Its capital is Accra".

Looser patterns also reach "the former capital" and "the airport of the capital", and are believed less for it.
"""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import changes
from suchas.attributes.routes.places import Places
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.sightings import Routes, route
from suchas.attributes.routes.strips import Strip, among
from suchas.attributes.routes.windows import Windows
from suchas.text.tokens import Mark, Word

_STATED, _ONCE = 0.8, 0.6  # reliabilities of "is" and "was", until the known values say otherwise
_JOINED = 0.75
_ON_TOPIC = 0.4  # the share of the weight of `about`
_OPENING_DATE, _PREDICATE = 4, 14  # words
_ASIDE = 4  # words, as in "capital and largest city of"
_KIND = 6  # words, as in "of the German state of"
_BREAK = Mark.COMMA | Mark.OPEN | Mark.CLOSE | Mark.BAR | Mark.CELL | Mark.LINE | Mark.COLON


class Clauses:
    """The places in a strip at which the column's name stands, whole and unqualified, as a noun."""

    def __init__(self, where: Places, question: Question, strip: Strip) -> None:
        self._strip, self._question = strip, question
        self._topics = where.topic_words
        named = among(question.fillers, strip.words) & (strip.marks & (Mark.CAPITAL | Mark.SENTENCE) != Mark.CAPITAL)
        ends = np.flatnonzero(named)
        for back in range(1, question.size):
            ends = ends[named[ends - back]]
        starts = ends - question.size + 1
        starts -= self._is(starts - 1, self._topics)  # "state capital"
        inside = starts > strip.bounds[strip.owner[ends]]
        self._starts, self._ends = starts[inside], ends[inside] + 1
        self._limits = strip.bounds[strip.owner[ends[inside]] + 1]

    def _is(self, at: np.ndarray, words: np.ndarray) -> np.ndarray:
        return among(words, self._strip.words.take(at, mode="clip"))

    def _is_a(self, at: np.ndarray, bits: int) -> np.ndarray:
        return self._strip.classes.take(at, mode="clip") & int(bits) > 0

    def _has(self, at: np.ndarray, bits: int) -> np.ndarray:
        return self._strip.marks.take(at, mode="clip") & bits > 0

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
        strip, at = self._strip, self._after_aside()
        name = names[strip.owner[self._starts]]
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
        ends = (first == last)[self._strip.owner[self._starts]] & (self._has(end, Mark.COMMA) | (end >= self._limits))
        article = article[(self.owned_by(first) | ends) & (article >= 0)]
        copula = self._is_a(article - 1, Word.COPULAS)
        return article, np.where(copula, article - 1, -1)

    def complements(self, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where the value starts, and the copula or -1, after "the capital of X" or "X's capital".

        Where a stretch has no name, "its capital" and "the capital" are read.
        """
        stretch, words, before = self._strip.owner[self._starts], self._question.words, self._starts - 1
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

    def routes(self, sightings: np.ndarray, copulas: np.ndarray) -> Routes:
        past = (copulas >= 0) & self._is(copulas, self._question.words["was"])
        prior = np.where(past, _ONCE, _STATED)
        return Routes(sightings, route("clause", past), 1.5 * self._question.doubt, prior, roaming=True)


def stated(where: Places, question: Question, windows: Windows) -> list[Routes]:
    """Routes to the values that a clause of their window gives its name."""
    if not question.is_noun or not len(windows):
        return []
    strip, anchors = windows.strip, windows.anchors
    clauses = Clauses(where, question, strip)
    first, last = (edge + windows.shift for edge in (anchors.first, anchors.last))
    starts, copulas = clauses.complements(first, last)
    starts = starts + (strip.is_a(Word.ARTICLES)[starts] & ~strip.has(Mark.CAPITAL)[starts])
    following = np.minimum(np.searchsorted(windows.first, starts), len(windows) - 1)
    right = windows.first[following] == starts

    articles, verbs = clauses.predicates(first, last)
    ends = _before_brackets(strip, np.where(verbs >= 0, verbs, articles))
    preceding = np.minimum(np.searchsorted(windows.last, ends), len(windows) - 1)
    # The subject of a verb follows no preposition, as in "the centre of Accra is", nor a comma, as in an address.
    start = windows.first[preceding]
    free = strip.has(Mark.SENTENCE)[start] | ~strip.is_a(Word.CONNECTORS)[start - 1] & ~strip.has(Mark.COMMA)[start]
    left = (windows.last[preceding] == ends) & np.where(verbs >= 0, free, strip.has(Mark.COMMA)[articles])
    return [clauses.routes(np.append(following[right], preceding[left]), np.append(copulas[right], verbs[left]))]


def joined(where: Places, question: Question, windows: Windows) -> list[Routes]:
    """Routes to the date in "Sweden joined the European Union in 1995", and in "In 1995 it joined the …"."""
    if not question.dates_members or not len(windows):
        return []
    strip, owner = windows.strip, windows.owner
    named = windows.anchors.last > windows.anchors.first
    opens_dated = np.flatnonzero(windows.last - strip.bounds[owner] <= _OPENING_DATE)
    subject = windows.anchors.last + windows.shift
    subject[owner[opens_dated]] = np.maximum(subject[owner[opens_dated]], windows.last[opens_dated])
    verbs = np.flatnonzero(among(question.cues, strip.words) & ~strip.has(Mark.CAPITAL))
    verb = np.append(verbs, len(strip))[np.searchsorted(verbs, subject)]
    stops = np.flatnonzero(
        strip.has(Mark.COMMA) & ~strip.has(Mark.NUMBER) | strip.is_a(Word.CONJUNCTIONS) | strip.opens[:-1]
    )
    end = np.minimum(np.append(stops, len(strip))[np.searchsorted(stops, verb, "right")], verb + _PREDICATE)
    bound = (verb - subject <= np.where(named, 2, 4)) & (verb < strip.bounds[1:]) & ~question.hedged(strip)
    start = np.where(bound, verb, end) - windows.shift
    bound &= where.coverage(Strip(where.corpus, start, end - windows.shift), has_verb=True) >= _ON_TOPIC
    inside = np.flatnonzero(bound[owner] & (windows.first > verb[owner]) & (windows.first < end[owner]))
    inside = inside[changes(owner[inside])]
    ahead = opens_dated[bound[owner[opens_dated]] & ~among(owner[inside], owner[opens_dated])]
    ahead = ahead[windows.far[ahead] - windows.near[ahead] <= np.where(named[owner[ahead]], 0, _OPENING_DATE)]
    chosen = np.append(inside, ahead)
    return [Routes(chosen, route("joined", np.zeros(len(chosen))), 1.5 * question.doubt, _JOINED, roaming=True)]


def _before_brackets(strip: Strip, places: np.ndarray) -> np.ndarray:
    """Each place, or the opening of the brackets that close just before it."""
    if not len(places):
        return places
    opens = np.flatnonzero(strip.has(Mark.OPEN))
    opening = np.append(opens, -1)[np.searchsorted(opens, places) - 1]
    closed = strip.has(Mark.CLOSE)[places] & (opening >= strip.bounds[strip.owner[places]])
    return np.where(closed, opening, places)
