"""Values in the sentences that name a member, and in the opening of its own page.

These routes are shared by the whole corpus: "X, whose capital is Y" is learned on some pages and used on others.
"""

from __future__ import annotations

import numpy as np

from suchas.arrays.pairs import pack, unpack
from suchas.arrays.ragged import distinct, places, spread
from suchas.attributes.routes.candidates import Routes, ValueCandidates, route
from suchas.attributes.routes.clauses import joined, stated
from suchas.attributes.routes.nearby import NearbyValues
from suchas.attributes.routes.places import Anchors, Places, doc_spans
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.reading import BRIDGED, Reading, cued_patterns, pattern
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.windows import among, running
from suchas.text.tokens import Mark, Word

_REACH = 24
_SENTENCE_WORDS = 60
_OPENING_PASSAGES = 200
_LONGEST_INFIX = 7
_LONGEST_BRIDGE = 10
_FIRST_NAMED = 0.55
_LIFE_SPAN = 0.7
_JOINING = 0.72
_TELLS_OF_SET = 0.6  # the share of the weight of `about`
_DATED = 5  # words, as in "Canada from June 4, 1979"


def in_sentences(where: Places, question: Question, anchors: Anchors, kin: np.ndarray) -> ValueCandidates:
    corpus = where.corpus
    passage = corpus.passages_at(anchors.first)
    start, end = corpus.passage_spans(passage)
    low = np.maximum(start, anchors.first - _REACH)
    high = np.maximum(np.minimum(end, anchors.last + _REACH), anchors.last)
    nearby = NearbyValues(where, question, anchors, low, high, corpus.passage_is_prose[passage])
    text = Reading(where, question, nearby, kin)
    # Another member nearer to the value is likelier to be the one that it belongs to.
    shift = (low - nearby.windows.bounds[:-1])[nearby.owner]
    clear = ~where.names_within(nearby.near + shift, nearby.far + shift)
    setting = route("named", text.kinship, clear, nearby.after)
    # "Boston, Massachusetts" is an address, and no attribute of the state.
    address = ~nearby.after & (nearby.far == nearby.near) & (nearby.gap_after & Mark.COMMA > 0)
    address &= question.shape.kind is Kind.TEXT
    routes = [
        *stated(where, question, nearby),
        *joined(where, question, nearby),
        *_infixes(text, setting, ~address),
        *_bridges(text, np.flatnonzero(clear)),
        *_life_spans(text, np.flatnonzero(nearby.after & (nearby.far - nearby.near <= 2))),
        *text.context_routes(setting, np.flatnonzero(clear & ~address)),
    ]
    return nearby.candidates(start[nearby.owner].astype(np.int64), routes)


def _infixes(text: Reading, setting: np.ndarray, kept: np.ndarray) -> list[Routes]:
    nearby = text.nearby
    close = np.flatnonzero(kept & (nearby.far - nearby.near <= _LONGEST_INFIX))
    far = nearby.far[close]
    between = nearby.wording[far] - nearby.wording[nearby.near[close]]
    infix = route("infix", setting[close], between, nearby.windows.marks[far] & Mark.GAP, nearby.gap_after[close])
    before, after = text.neighbours(1)
    outer = np.where(nearby.after, after, before)[close]
    return [pattern(text, close, infix, 3), pattern(text, close, route("outer", infix, outer), 2)]


def _bridges(text: Reading, clear: np.ndarray) -> list[Routes]:
    """The column's word stands between the name and the value, or just outside them, and no other name does."""
    nearby, question = text.nearby, text.question
    near, far, owner = nearby.near[clear], nearby.far[clear], nearby.owner[clear]
    bounds = nearby.windows.bounds
    direct = (far - near <= _LONGEST_BRIDGE) & (text.strangers[far] == text.strangers[near])
    after, words = nearby.after[clear], nearby.windows.words
    name = np.where(after, near - (nearby.anchors.last - nearby.anchors.first)[owner], far)
    cue, owned = text.cue_before(far), running(among(question.words["of"], words))
    # "X's capital is Y", "X was directed by Y"; "Y, the capital of X"; "the capital of X is Y".
    between = (cue >= near) & np.where(after, far - cue <= 5, (cue > near) & (owned[far] > owned[cue]))
    led = after & (far - near == 1) & (cue >= np.maximum(name - 3, bounds[owner])) & (owned[name] > owned[cue])
    kept = direct & (between | led & nearby.windows.is_a(Word.COPULAS)[near])
    chosen = clear[kept]
    reversed_ = between[kept] & text.is_owner(chosen, cue[kept])
    hashed = route("bridge", nearby.after[chosen], between[kept], (far - near)[kept] > 5, reversed_)
    plain = clear[direct & (text.kinship[clear] == 2)]
    return [
        *cued_patterns(text, chosen, hashed, BRIDGED * ~reversed_ * question.cue_worth),
        pattern(text, plain, route("beside", nearby.after[plain]), 2),
    ]


def _life_spans(text: Reading, candidates: np.ndarray) -> list[Routes]:
    """ "Marie Curie (1867–1934)" gives a birth and a death with no word for either."""
    nearby, event = text.nearby, text.question.life_event
    if event is None or text.question.shape.kind not in (Kind.YEAR, Kind.DATE):
        return []
    starts = candidates[(nearby.ordinal[candidates] == 0) & (candidates + 1 < len(nearby))]
    starts = starts[(nearby.gap_after[starts] & Mark.HYPHEN > 0) & (nearby.owner[starts + 1] == nearby.owner[starts])]
    if text.question.shape.kind is Kind.YEAR:  # and not a term of office
        starts = starts[nearby.identity[starts + 1] > nearby.identity[starts] + np.uint64(25)]
    return [pattern(text, starts + event, route("life", np.zeros(len(starts))), 1.5, _LIFE_SPAN)]


def in_own_pages(
    where: Places, question: Question, wanted: np.ndarray, blank: np.ndarray, kin: np.ndarray, sentences: int
) -> ValueCandidates:
    """The first sentences of the `wanted` members' own pages, where "he" or "it" stands for the name.

    `blank` members have no value yet. Only they are given one from a date that prose may tell otherwise than lists do.
    """
    corpus = where.corpus
    member, docs = (array[wanted[where.pages[0]]] for array in where.pages)
    page, passage = _own_sentences(where, question, docs, sentences)
    low, high = (edge.astype(np.int64) for edge in corpus.passage_spans(passage))
    high = np.minimum(high, low + _SENTENCE_WORDS)
    nearby = NearbyValues(where, question, Anchors(member[page], low, low), low, high, np.ones(len(low), bool))
    text = Reading(where, question, nearby, kin)
    # The sentence that defines the member: the first with "is a" or "was the".
    windows = nearby.windows
    copulas = windows.owner[:-1][windows.is_a(Word.COPULAS)[:-1] & windows.is_a(Word.ARTICLES)[1:]]
    defining = np.zeros(len(low), bool)
    defining[copulas[places(page[copulas]) == 0]] = True
    setting, every = route("own", text.kinship), np.arange(len(nearby))
    routes = [
        _by_place(text, defining[nearby.owner]),
        _first_named(text, page[nearby.owner]),
        *_life_spans(text, every[defining[nearby.owner]]),
        *text.context_routes(setting, every),
        *text.announced(),
        *stated(where, question, nearby),
        *joined(where, question, nearby),
        *_of_joining(where, text, page, blank),
    ]
    return nearby.candidates(low[nearby.owner], routes)


def _own_sentences(where: Places, question: Question, docs: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """(which page, passage): each page's first sentences, and its later ones with the column's or the topic's words."""
    corpus = where.corpus
    first, last = doc_spans(corpus, docs)
    start, end = corpus.passages_at(first), corpus.passages_at(last)
    page, passage = spread(start + 1, np.minimum(end, start + _OPENING_PASSAGES))
    opening = pack(page, passage)[corpus.passage_is_prose[passage]]
    rarest = max(where.search.topics, key=lambda topic: topic.weight, default=None)
    words = rarest.related if rarest and question.needs_topic else question.fillers
    later = [opening[:0]]
    for word in words.tolist():
        spots = corpus.occurrences[word]
        page, at = spread(*(spots.searchsorted(edge.astype(spots.dtype)) for edge in (first, last)))
        later.append(pack(page, corpus.passages_at(spots[at])))
    found = distinct(np.concatenate(later))
    found = found[corpus.passage_is_prose[unpack(found).second]]
    found = distinct(
        np.append(opening[places(unpack(opening).first) < count], found[places(unpack(found).first) < count])
    )
    return unpack(found)


def _of_joining(where: Places, text: Reading, page: np.ndarray, blank: np.ndarray) -> list[Routes]:
    """A page's first sentence that tells of the set with a date: "served as Prime Minister of Canada from 1911"."""
    nearby, question = text.nearby, text.question
    if not question.dates_members or not len(nearby):
        return []
    windows, owner = nearby.windows, nearby.owner
    spots = np.flatnonzero(among(where.topic_words, windows.words))
    at = np.searchsorted(spots, nearby.first)
    before, after = np.append(spots, -1)[at - 1], np.append(spots, len(windows) + _DATED)[at]
    follows = (
        (before >= windows.bounds[owner]) & (nearby.first - before <= _DATED) & ~windows.has(Mark.OPEN)[nearby.first]
    )
    joints = running(windows.is_a(Word.CONJUNCTIONS))
    follows &= joints[nearby.first] == joints[before]
    leads = (np.bincount(owner)[owner] == 1) & (after - nearby.last <= _DATED) & (after < windows.bounds[owner + 1])
    telling = (where.coverage(windows) >= _TELLS_OF_SET) & ~question.hedged(windows) & blank[nearby.anchors.member]
    chosen = np.flatnonzero(telling[owner] & (follows | leads & windows.holds(question.cues)[owner]))
    chosen = chosen[places(page[owner[chosen]]) == 0]
    return [pattern(text, chosen, route("joining", follows[chosen]), 1.5, _JOINING)]


def _by_place(text: Reading, defining: np.ndarray) -> Routes:
    """The first likely values of a definition, in or out of brackets."""
    nearby, likely = text.nearby, text.kinship > 0
    brackets = running(nearby.windows.has(Mark.OPEN)) - running(nearby.windows.has(Mark.CLOSE))
    depth = brackets[nearby.first + 1] - brackets[nearby.near + 1]
    dash = (nearby.gap_before & Mark.HYPHEN) * 2 + (nearby.gap_after & Mark.HYPHEN)
    counted = running(likely)
    ordinal = counted[:-1] - counted[np.arange(len(nearby)) - nearby.ordinal]
    chosen = np.flatnonzero(defining & (ordinal < 3) & likely)
    return pattern(text, chosen, route("place", ordinal[chosen], depth[chosen], dash[chosen]), 2)


def _first_named(text: Reading, page: np.ndarray) -> Routes:
    """A page's first value that ends in the column's word: the first "… Party" on a politician's page."""
    named = np.flatnonzero(text.kinship == 2)
    named = named[places(page[named]) == 0]
    return pattern(text, named, route("named", np.zeros(len(named))), 1.5, _FIRST_NAMED)
