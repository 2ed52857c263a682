"""Values in the sentences that name a member, and in the opening of its own page.

These routes are shared by the whole corpus: "X, whose capital is Y" is learned on some pages and used on others.
"""

from __future__ import annotations

import numpy as np

from suchas.extractors.attributes.places import Anchors, Places, doc_spans
from suchas.extractors.attributes.question import Question
from suchas.extractors.attributes.shapes import Kind
from suchas.extractors.attributes.sightings import Routes, Sightings, route
from suchas.extractors.attributes.strips import among, running
from suchas.extractors.attributes.windows import Windows
from suchas.index.ragged import distinct, highest, places, spread
from suchas.text.tokens import Mark, Word

_REACH = 24
_SENTENCE_WORDS = 60
_OPENING_PASSAGES = 200
_LONGEST_INFIX = 7
_CUE_BEFORE, _CUE_AFTER = 5, 3
_CUED = 0.4


def in_sentences(where: Places, question: Question, anchors: Anchors, kin: np.ndarray) -> Sightings:
    corpus = where.corpus
    passage = corpus.passages_at(anchors.first)
    start, end = corpus.passage_spans(passage)
    low = np.maximum(start, anchors.first - _REACH)
    high = np.maximum(np.minimum(end, anchors.last + _REACH), anchors.last)
    windows = Windows(where, question.shape, anchors, low, high, corpus.passage_is_prose[passage])
    is_kin = _is_kin(windows, question, kin)
    # Another member nearer to the value is likelier to be the one that it belongs to.
    shift = (low - windows.strip.bounds[:-1])[windows.owner]
    clear = np.searchsorted(where.tokens, windows.near + shift) == np.searchsorted(where.tokens, windows.far + shift)
    distance = windows.far - windows.near
    setting = route("named", is_kin, clear, windows.after)
    close = np.flatnonzero(distance <= _LONGEST_INFIX)
    far = np.minimum(windows.far[close], len(windows.strip) - 1)
    between = windows.wording[far] - windows.wording[windows.near[close]]
    infix = route("infix", setting[close], between, windows.strip.marks[far] & Mark.GAP, windows.gap_after[close])
    before, after = _neighbours(windows, 1)
    outer = np.where(windows.after, after, before)[close]
    routes = [
        Routes(close, infix, 3 * question.doubt),
        Routes(close, route("outer", infix, outer), 2 * question.doubt),
        *_context_routes(where, question, windows, setting, is_kin & clear),
    ]
    return windows.sightings(start[windows.owner].astype(np.int64), routes)


def in_own_pages(where: Places, question: Question, wanted: np.ndarray, kin: np.ndarray, sentences: int) -> Sightings:
    """The first sentences of the `wanted` members' own pages, where "he" or "it" stands for the name."""
    corpus = where.corpus
    member, docs = (array[wanted[where.pages[0]]] for array in where.pages)
    start, end = (corpus.passages_at(edge) for edge in doc_spans(corpus, docs))
    page, passage = spread(start + 1, np.minimum(end, start + _OPENING_PASSAGES))
    prose = corpus.passage_is_prose[passage]
    page, passage = page[prose], passage[prose]
    number = places(page)
    page, passage, number = (array[number < sentences] for array in (page, passage, number))
    low, high = (edge.astype(np.int64) for edge in corpus.passage_spans(passage))
    anchors = Anchors(member[page], low, low)
    windows = Windows(
        where, question.shape, anchors, low, np.minimum(high, low + _SENTENCE_WORDS), np.ones(len(low), bool)
    )
    is_kin = _is_kin(windows, question, kin)
    setting = route("own", is_kin)
    opening = np.flatnonzero((number[windows.owner] == 0) & (windows.ordinal < 3) & is_kin)
    in_brackets = running(windows.strip.has(Mark.OPEN)) - running(windows.strip.has(Mark.CLOSE))
    depth = in_brackets[windows.first + 1] - in_brackets[windows.near]
    dash = (windows.gap_before & Mark.HYPHEN) * 2 + (windows.gap_after & Mark.HYPHEN)
    kin_before = running(is_kin)
    ordinal = kin_before[:-1] - kin_before[np.arange(len(windows)) - windows.ordinal]
    opening = np.flatnonzero((number[windows.owner] == 0) & (ordinal < 3) & is_kin)
    routes = [
        Routes(opening, route("opening", ordinal, depth, dash)[opening], 2 * question.doubt),
        *_context_routes(where, question, windows, setting, is_kin),
    ]
    return windows.sightings(low[windows.owner], routes)


def _is_kin(windows: Windows, question: Question, kin: np.ndarray) -> np.ndarray:
    if question.shape.kind is not Kind.TEXT:
        return np.ones(len(windows), bool)
    strip = windows.strip
    named = among(question.cues, strip.words[windows.last - 1]) & (windows.last - windows.first > 1)
    return among(kin, strip.terms[windows.first]) | named


def _neighbours(windows: Windows, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Hashes of the `count` words before and after each value."""
    bounds, sums = windows.strip.bounds, windows.wording
    before = sums[windows.first] - sums[np.maximum(windows.first - count, bounds[windows.owner])]
    return before, sums[np.minimum(windows.last + count, bounds[windows.owner + 1])] - sums[windows.last]


def _context_routes(
    where: Places, question: Question, windows: Windows, setting: np.ndarray, likely: np.ndarray
) -> list[Routes]:
    """Routes by the words around a value, wherever in the sentence the name stands."""
    every = np.arange(len(windows))
    before, after = _neighbours(windows, 2)
    return [
        Routes(every, route("before", setting, before, windows.gap_before), 3 * question.doubt),
        Routes(every, route("after", setting, after), 3 * question.doubt),
        *_cue_routes(question, windows, setting, np.flatnonzero(likely)),
        *_topic_routes(where, question, windows, setting, np.flatnonzero(likely)),
    ]


def _cue_routes(question: Question, windows: Windows, setting: np.ndarray, likely: np.ndarray) -> list[Routes]:
    """Each telling word leads to the next likely value on either side of it."""
    strip = windows.strip
    first, last, owner = windows.first[likely], windows.last[likely], windows.owner[likely]
    telling = ~strip.has(Mark.NUMBER) & (~strip.is_a(Word.FUNCTION_WORDS) | among(question.cues, strip.words))
    low = np.maximum(np.maximum(first - _CUE_BEFORE, strip.bounds[owner]), np.append(0, last[:-1])[: len(last)])
    high = np.minimum(
        np.minimum(last + _CUE_AFTER, strip.bounds[owner + 1]), np.append(first[1:], len(strip))[: len(last)]
    )
    routes = []
    for name, (which, at) in (("left", spread(low, first)), ("right", spread(last, high))):
        which, word = likely[which[telling[at]]], strip.words[at[telling[at]]]
        prior = _CUED * among(question.cues, word)
        routes.append(Routes(which, route(name, setting[which], word), 4 * question.doubt, prior))
    return routes


def _topic_routes(
    where: Places, question: Question, windows: Windows, setting: np.ndarray, likely: np.ndarray
) -> list[Routes]:
    """The value nearest to the words of `about` and of the column's name, by which of them the sentence has."""
    strip = windows.strip
    groups = [topic.related for topic in where.search.topics] + [question.cues]
    present, spots = np.zeros(len(strip.bounds), np.int64), []
    at = np.flatnonzero(among(distinct(np.concatenate(groups)), strip.words))
    for bit, terms in enumerate(groups[:30]):
        spots.append(at[among(terms, strip.words[at])])
        present[strip.owner[spots[-1]]] |= 1 << bit
    likely = likely[present[windows.owner[likely]] > 0]
    if not len(likely):
        return []
    first, owner = windows.first[likely], windows.owner[likely]
    following = np.searchsorted(at, first)
    sides = (at[np.clip(following + step, 0, len(at) - 1)] for step in (-1, 0))
    nearness = np.maximum(*(np.where(strip.owner[side] == owner, 100 - np.abs(side - first), 0) for side in sides))
    nearest = nearness == highest(owner, nearness, len(strip.bounds))[owner]
    alone = np.bincount(owner)[owner] == 1
    hashed = route("topic", setting[likely], present[owner])
    return [
        Routes(likely[nearest], hashed[nearest], 2 * question.doubt),
        Routes(likely[alone], route("alone", hashed[alone]), 2 * question.doubt),
    ]
