"""Values in the sentences that name a member, and in the opening of its own page.

These routes are shared by the whole corpus: "X, whose capital is Y" is learned on some pages and used on others.
"""

from __future__ import annotations

import numpy as np

from suchas.extractors.attributes.places import Anchors, Places, doc_spans
from suchas.extractors.attributes.question import Question
from suchas.extractors.attributes.reading import Reading, cued_patterns, pattern
from suchas.extractors.attributes.shapes import Kind
from suchas.extractors.attributes.sightings import NO_SIGHTINGS, Routes, Sightings, route
from suchas.extractors.attributes.strips import Strip, among, running
from suchas.extractors.attributes.windows import Windows
from suchas.index.corpus import Corpus
from suchas.index.ragged import places, spread
from suchas.text.tokens import Mark, Word

_REACH = 24
_SENTENCE_WORDS = 60
_OPENING_PASSAGES = 200
_LONGEST_INFIX = 7
_LONGEST_BRIDGE = 10
_LEAD_WORDS = 150
_BRIDGED = 0.62  # the reliability of "Y, the capital of X", until the known values say otherwise
_FIRST_NAMED = 0.55
_LIFE_SPAN = 0.7


def in_sentences(where: Places, question: Question, anchors: Anchors, kin: np.ndarray) -> Sightings:
    corpus = where.corpus
    passage = corpus.passages_at(anchors.first)
    start, end = corpus.passage_spans(passage)
    low = np.maximum(start, anchors.first - _REACH)
    high = np.maximum(np.minimum(end, anchors.last + _REACH), anchors.last)
    windows = Windows(where, question, anchors, low, high, corpus.passage_is_prose[passage])
    text = Reading(where, question, windows, kin)
    # Another member nearer to the value is likelier to be the one that it belongs to.
    shift = (low - windows.strip.bounds[:-1])[windows.owner]
    clear = ~where.names_within(windows.near + shift, windows.far + shift)
    setting = route("named", text.kinship, clear, windows.after)
    # "Boston, Massachusetts" is an address, and no attribute of the state.
    address = ~windows.after & (windows.far == windows.near) & (windows.gap_after & Mark.COMMA > 0)
    address &= question.shape.kind is Kind.TEXT
    routes = [
        *_infixes(text, setting, ~address),
        *_bridges(text, np.flatnonzero(clear)),
        *_life_spans(text, np.flatnonzero(windows.after & (windows.far - windows.near <= 2))),
        *text.context_routes(setting, np.flatnonzero(clear & ~address)),
    ]
    return windows.sightings(start[windows.owner].astype(np.int64), routes)


def _infixes(text: Reading, setting: np.ndarray, kept: np.ndarray) -> list[Routes]:
    windows = text.windows
    close = np.flatnonzero(kept & (windows.far - windows.near <= _LONGEST_INFIX))
    far = windows.far[close]
    between = windows.wording[far] - windows.wording[windows.near[close]]
    infix = route("infix", setting[close], between, windows.strip.marks[far] & Mark.GAP, windows.gap_after[close])
    before, after = text.neighbours(1)
    outer = np.where(windows.after, after, before)[close]
    return [pattern(text, close, infix, 3), pattern(text, close, route("outer", infix, outer), 2)]


def _bridges(text: Reading, clear: np.ndarray) -> list[Routes]:
    """The column's word stands between the name and the value, or just outside them, and no other name does."""
    windows, question = text.windows, text.question
    near, far, owner = windows.near[clear], windows.far[clear], windows.owner[clear]
    bounds = windows.strip.bounds
    direct = (far - near <= _LONGEST_BRIDGE) & (text.strangers[far] == text.strangers[near])
    after, words = windows.after[clear], windows.strip.words
    name = np.where(after, near - (windows.anchors.last - windows.anchors.first)[owner], far)
    cue, owned = text.cue_before(far), running(words == question.of)
    # "X's capital is Y", "X was directed by Y"; "Y, the capital of X"; "the capital of X is Y".
    between = (cue >= near) & np.where(after, far - cue <= 5, (cue > near) & (owned[far] > owned[cue]))
    led = after & (far - near == 1) & (cue >= np.maximum(name - 3, bounds[owner])) & (owned[name] > owned[cue])
    kept = direct & (between | led & windows.strip.is_a(Word.COPULAS)[near])
    chosen = clear[kept]
    reversed_ = between[kept] & text.is_owner(chosen, cue[kept])
    hashed = route("bridge", windows.after[chosen], between[kept], (far - near)[kept] > 5, reversed_)
    plain = clear[direct & (text.kinship[clear] == 2)]
    return [
        *cued_patterns(text, chosen, hashed, _BRIDGED * ~reversed_ * (not question.needs_topic)),
        pattern(text, plain, route("beside", windows.after[plain]), 2),
    ]


def _life_spans(text: Reading, candidates: np.ndarray) -> list[Routes]:
    """ "Marie Curie (1867–1934)" gives a birth and a death with no word for either."""
    windows, event = text.windows, text.question.life_event
    if event is None or text.question.shape.kind not in (Kind.YEAR, Kind.DATE):
        return []
    starts = candidates[(windows.ordinal[candidates] == 0) & (candidates + 1 < len(windows))]
    starts = starts[
        (windows.gap_after[starts] & Mark.HYPHEN > 0) & (windows.owner[starts + 1] == windows.owner[starts])
    ]
    if text.question.shape.kind is Kind.YEAR:  # and not a term of office
        starts = starts[windows.identity[starts + 1] > windows.identity[starts] + np.uint64(25)]
    return [pattern(text, starts + event, route("life", np.zeros(len(starts))), 1.5, _LIFE_SPAN)]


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
    high = np.minimum(high, low + _SENTENCE_WORDS)
    windows = Windows(where, question, Anchors(member[page], low, low), low, high, np.ones(len(low), bool))
    text = Reading(where, question, windows, kin)
    # The sentence that defines the member: the first with "is a" or "was the".
    strip = windows.strip
    copulas = strip.owner[:-1][strip.is_a(Word.COPULAS)[:-1] & strip.is_a(Word.ARTICLES)[1:]]
    defining = np.zeros(len(low), bool)
    defining[copulas[places(page[copulas]) == 0]] = True
    setting, every = route("own", text.kinship), np.arange(len(windows))
    routes = [
        _by_place(text, defining[windows.owner]),
        _first_named(text, page[windows.owner]),
        *_life_spans(text, every[defining[windows.owner]]),
        *text.context_routes(setting, every),
        *text.announced(),
    ]
    return windows.sightings(low[windows.owner], routes)


def _by_place(text: Reading, defining: np.ndarray) -> Routes:
    """The first likely values of a definition, in or out of brackets."""
    windows, likely = text.windows, text.kinship > 0
    brackets = running(windows.strip.has(Mark.OPEN)) - running(windows.strip.has(Mark.CLOSE))
    depth = brackets[windows.first + 1] - brackets[windows.near + 1]
    dash = (windows.gap_before & Mark.HYPHEN) * 2 + (windows.gap_after & Mark.HYPHEN)
    counted = running(likely)
    ordinal = counted[:-1] - counted[np.arange(len(windows)) - windows.ordinal]
    chosen = np.flatnonzero(defining & (ordinal < 3) & likely)
    return pattern(text, chosen, route("place", ordinal[chosen], depth[chosen], dash[chosen]), 2)


def _first_named(text: Reading, page: np.ndarray) -> Routes:
    """A page's first value that ends in the column's word: the first "… Party" on a politician's page."""
    named = np.flatnonzero(text.kinship == 2)
    named = named[places(page[named]) == 0]
    return pattern(text, named, route("named", np.zeros(len(named))), 1.5, _FIRST_NAMED)


def in_subjects(where: Places, question: Question, anchors: Anchors, kin: np.ndarray) -> Sightings:
    """The other way round: the page is about the value, and its opening names the member."""
    if question.shape.kind is not Kind.TEXT:
        return NO_SIGHTINGS
    corpus = where.corpus
    docs, passage = corpus.docs_at(anchors.first), corpus.passages_at(anchors.first)
    start = corpus.doc_starts[docs].astype(np.int64)
    title, body = (_past_article(corpus, at) for at in (start, corpus.passage_spans(corpus.passages_at(start))[1]))
    subject = corpus.term_at[body]
    kept = (subject >= 0) & (corpus.word_at[body] == corpus.word_at[title]) & corpus.passage_is_prose[passage]
    kept &= (anchors.first > body) & (anchors.first < body + _LEAD_WORDS)
    kept &= question.names_members | ~where.is_member(subject)
    anchors, first, subject = anchors.where(kept), body[kept], subject[kept]
    last = first + corpus.size_at[first]
    start, _ = corpus.passage_spans(passage[kept])

    before = Strip(corpus, np.maximum(anchors.first - 10, start), anchors.first)
    topics = np.concatenate([question.cues, *(topic.related for topic in where.search.topics)])
    stranger = running(
        before.has(Mark.CAPITAL) & ~before.has(Mark.SENTENCE) & ~before.adjectives() & ~np.isin(before.words, topics)
    )
    direct = stranger[before.bounds[before.owner + 1]] == stranger[1:]
    at = np.flatnonzero(direct & ~before.is_a(Word.FUNCTION_WORDS) & ~before.has(Mark.NUMBER))
    owned = running(before.words == question.of)
    cued = among(question.cues, before.words[at]) & (
        owned[np.minimum(at + 6, before.bounds[before.owner[at] + 1])] > owned[at]
    )
    likely = among(kin, subject)
    worded = route("subject", likely[before.owner[at]], np.where(cued, -1, before.words[at]))
    prior = _BRIDGED * cued * np.where(likely[before.owner[at]], 1, 0.8) * (not question.needs_topic)
    routes = [Routes(before.owner[at], worded, np.where(cued, 1.5, 3) * question.doubt, prior, roaming=True)]
    values = Strip(corpus, first, last)
    identity = question.shape.identities(values.words, values.classes, values.bounds[:-1], values.bounds[1:])
    return Sightings(anchors.member, first, last, identity, start.astype(np.int64), routes)


def _past_article(corpus: Corpus, tokens: np.ndarray) -> np.ndarray:
    return np.minimum(tokens + (corpus.classes[tokens] & Word.ARTICLES.value > 0), len(corpus.classes) - 1)
