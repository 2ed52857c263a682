"""Values that one page lays out alike for each member: in its line, in a line nearby, or in a heading above."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import changes, distinct, find, places, spread
from suchas.attributes.routes.candidates import Routes, ValueCandidates, route
from suchas.attributes.routes.nearby import NearbyValues
from suchas.attributes.routes.places import Anchors, Places, doc_spans, spelt
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.titles import series_of
from suchas.attributes.routes.windows import Windows, among, running
from suchas.text.tokens import Mark

_REACH = 18
_HEADING_WORDS = 6
_MOST_PASSAGES = 3000  # of one page
_MOST_ENTRIES = 2000
_FIELD = Mark.CELL | Mark.BAR | Mark.OPEN


def in_lines(where: Places, question: Question, anchors: Anchors) -> ValueCandidates:
    corpus = where.corpus
    docs = corpus.docs_at(anchors.first)
    start, end = doc_spans(corpus, docs)
    passage = corpus.passages_at(anchors.first)
    prose = corpus.passage_is_prose[passage]
    line_start, line_end = corpus.passage_spans(passage)
    low = np.maximum(np.where(prose, line_start, start), anchors.first - _REACH)
    high = np.maximum(np.minimum(np.where(prose, line_end, end), anchors.last + _REACH), anchors.last)
    nearby = NearbyValues(where, question, anchors, low, high, prose)
    windows, owner = nearby.windows, nearby.owner

    lines = nearby.between(windows.has(Mark.LINE))
    # A line that names a member is about that member.
    free = (lines == 0) | ~where.names_within(*corpus.passage_spans(corpus.passages_at(nearby.tokens)))
    fields = nearby.between(windows.has(_FIELD) | windows.dashed)
    is_text = question.shape.kind is Kind.TEXT
    gap = nearby.gap_before & (Mark.GAP if is_text else Mark.OPEN | Mark.HYPHEN)  # "May 4, 1949" and "4 May 1949"
    page = route("line", series_of(corpus, docs)[owner], nearby.after, gap)
    counted = np.flatnonzero(free & (nearby.ordinal < 4) & (~prose[owner] | (nearby.far - nearby.near < 4)))
    layout = route("field", page, lines, nearby.ordinal, fields * is_text)
    # After a label or a fixed phrase, as in "Capital: Accra".
    led = np.flatnonzero(free & ~windows.opens[nearby.first] & (nearby.first > nearby.near) & nearby.after)
    phrase = route("label", page[led], windows.words[nearby.first[led] - 1])
    opening = np.flatnonzero((lines == 0) & ~nearby.after & (nearby.gap_before & Mark.LINE > 0))
    doubt = 1.3 * question.doubt
    roll, roll_doubt = (array[owner] for array in _rolls(where, anchors, docs))
    enrolled = counted[(roll[counted] >= 0) & (lines[counted] == 0)]
    routes = [
        Routes(counted, layout[counted], doubt),
        Routes(enrolled, route("roll", layout[enrolled], roll[enrolled]), roll_doubt[enrolled] * doubt),
        Routes(led, phrase, 2 * question.doubt),
        Routes(opening, route("opening", page[opening], nearby.gap_after[opening]), doubt),
    ]
    return nearby.candidates(start[owner], routes)


def in_plain_rows(where: Places, question: Question, anchors: Anchors, kin: np.ndarray) -> ValueCandidates:
    """A table that has lost its tabs runs its cells together. Names that are `kin` to the known values still show."""
    corpus = where.corpus
    _, end = corpus.passage_spans(corpus.passages_at(anchors.first))
    windows = Windows(corpus, anchors.last, np.minimum(end, anchors.last + _REACH))
    plain = running(windows.has(Mark.CELL | Mark.LINE))
    plain = windows.has(Mark.CAPITAL) & (plain[1:] == plain[windows.bounds[windows.owner]])
    term, first, last = spelt(corpus, kin, distinct(windows.tokens[plain]))
    row = np.searchsorted(anchors.first, first, "right") - 1
    kept = (first >= np.append(0, np.maximum.accumulate(last))[:-1]) & (first >= anchors.last[row]) & (last <= end[row])
    # One word after a capitalised stranger is likelier to be a surname.
    tail = (
        (last - first == 1)
        & (corpus.marks[first - 1] & Mark.CAPITAL > 0)
        & (corpus.marks[first] & Mark.GAP == Mark.SPACE)
    )
    kept &= ~tail | (first == anchors.last[row]) | (first == np.roll(last, 1))
    kept &= question.names_members | ~where.is_member(kin[term])
    row, first, last = row[kept], first[kept], last[kept]
    docs, values = corpus.docs_at(first), Windows(corpus, first, last)
    page, every = series_of(corpus, docs), np.arange(len(row))
    routes = [
        Routes(every, route(name, page, place), 1.3 * question.doubt)
        for name, place in (("onward", places(row)), ("back", places(row[::-1])[::-1]))
    ]
    identity = question.shape.identities_of(values)
    return ValueCandidates(anchors.member[row], first, last, identity, corpus.doc_starts[docs].astype(np.int64), routes)


def _rolls(where: Places, anchors: Anchors, docs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each mention, the list most like the set that it is an entry of, or -1, and the doubt in that list."""
    corpus, docs = where.corpus, distinct(docs).astype(where.corpus.list_docs.dtype)
    _, lists = spread(np.searchsorted(corpus.list_docs, docs), np.searchsorted(corpus.list_docs, docs, "right"))
    owner, slots = corpus.lists.slots(lists, _MOST_ENTRIES)
    anchor = find(anchors.first, corpus.entry_tokens[slots])
    items = np.bincount(owner, minlength=len(lists))
    owner, anchor = owner[anchor >= 0], anchor[anchor >= 0]
    doubt = where.doubt_in(np.bincount(owner, minlength=len(lists)), items)
    order = np.argsort(-doubt[owner], kind="stable")
    roll = np.full(len(anchors), -1)
    roll[anchor[order]] = owner[order]
    return np.append(lists, -1)[roll], np.append(doubt, 1)[roll]


def in_headings(where: Places, question: Question, anchors: Anchors, kin: np.ndarray) -> ValueCandidates:
    """The nearest short line above each mention that holds a value. A name must be `kin` to the known values."""
    corpus = where.corpus
    docs = corpus.docs_at(anchors.first)
    start, end = (corpus.passages_at(edge) for edge in doc_spans(corpus, distinct(docs)))
    first, last = corpus.passage_spans(spread(start, np.minimum(end, start + _MOST_PASSAGES))[1])
    short = (last > first) & (last - first <= _HEADING_WORDS) & ~where.names_within(first, last)
    windows = Windows(corpus, first[short], last[short])
    found = question.shape.find(windows, labelled=True)
    alone = np.bincount(windows.owner[windows.has(Mark.CELL) & ~windows.opens[:-1]], minlength=len(windows.bounds)) == 0
    kept = alone[windows.owner[found.first]]
    if question.shape.kind is Kind.TEXT:
        kept &= among(kin, windows.terms[found.first]) | among(question.fillers, windows.words[found.last - 1])
    found = found.where(kept)
    found = found.where(changes(windows.owner[found.first]))
    tokens = windows.tokens[found.first]
    above = np.searchsorted(tokens, anchors.first) - 1
    under = np.flatnonzero(np.append(corpus.docs_at(tokens), -1)[above] == docs)
    above = above[under]
    first, size = tokens[above], (found.last - found.first)[above]
    setting = corpus.marks[anchors.first[under]] & Mark.GAP, windows.opens[found.first][above]
    # Seeds under one heading do not show what another looks like, so any short line after it may be one.
    shorts = windows.tokens[windows.bounds[:-1]]
    interrupted = np.searchsorted(shorts, anchors.first[under]) > np.searchsorted(shorts, first, "right")
    interrupted &= question.shape.kind is Kind.TEXT and len(set(question.texts)) == 1
    hashed = route("heading", series_of(corpus, docs[under]), *setting, interrupted)
    routes = [Routes(np.arange(len(under)), hashed, 1.3 * question.doubt)]
    origins = corpus.doc_starts[docs[under]].astype(np.int64)
    return ValueCandidates(anchors.member[under], first, first + size, found.identity[above], origins, routes)
