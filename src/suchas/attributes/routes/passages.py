"""Choose the sentences and lines to read for one column. The corpus is never scanned: postings point the way."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from suchas.arrays.hashes import number_hashes
from suchas.arrays.pairs import count_distinct, pack, unpack
from suchas.arrays.ragged import best, distinct, find, places, spread, tally
from suchas.attributes.routes.names import Form, Mentions
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.windows import Windows, among, doc_spans, fair_share, passage_spans, ranks
from suchas.index.read.corpus import Corpus
from suchas.text.tokens import Mark, Word, mix

# What is read for one column: so many, and so many more for each member.
_SENTENCES, _SENTENCES_PER_MEMBER = 900, 6
_LINES, _LINES_PER_MEMBER = 400, 4
_MOST_PER_MEMBER = 50
_THOROUGH = 5  # times as much
_REACH = 18  # words on either side of a name in a line
_SENTENCE_REACH = 35
_ABOVE = 400  # words from a heading to a name under it
_OPENING_SENTENCES, _CUED_PASSAGES = 4, 6  # of a member's own page
_PAGE_PASSAGES = 150  # in which labels are looked for
_SCANNED_PASSAGES = 1000  # of a page that lists the set
_MOST_MISSED = 3  # of one member in one page
_LABEL_WORDS = 4


class Passages(NamedTuple):
    """Windows of text about members. On a member's own page the name is understood, and has no words."""

    name: Mentions
    first: np.ndarray
    last: np.ndarray
    is_prose: np.ndarray
    number: np.ndarray  # on an own page, how many sentences come before it; else -1


def choose_passages(question: Question) -> tuple[Passages, Mentions]:
    """The windows, and the mentions in the pages whose headings may be values, since the examples' stand near."""
    members, corpus = question.members, question.members.corpus
    effort = _THOROUGH if members.search.effort.thorough else 1
    in_layouts = _in_layouts(question, effort)
    at = distinct(np.append(in_layouts, _telling(question, effort)))
    docs = distinct(members.docs[in_layouts])
    name = _with_article(corpus, members.mentions.where(at)).joined(missed := _missed(question, docs))
    prose = np.append(members.in_prose[at], np.zeros(len(missed.first), bool))
    low, high = np.where(prose, passage_spans(corpus, name.first), doc_spans(corpus, corpus.docs_at(name.first)))
    reach = np.where(prose, _SENTENCE_REACH, _REACH)
    first, last = np.maximum(low, name.first - reach), np.maximum(np.minimum(high, name.last + reach), name.last)
    own = _own_passages(question)
    parts = zip((first, last, prose, np.full(len(prose), -1)), own[1:], strict=True)

    lines = in_layouts[~members.in_prose[in_layouts]]
    docs, counts = tally(members.docs[lines[question.lined_up[lines] <= _ABOVE]])
    headed = among(docs[counts >= min(question.is_example.sum(), 2)], members.docs[lines])
    return Passages(name.joined(own.name), *(np.append(*part) for part in parts)), members.mentions.where(lines[headed])


def _with_article(corpus: Corpus, name: Mentions) -> Mentions:
    """A mention may take in an article that the name's own words leave out."""
    longer = name.first + corpus.size_at[name.first] == name.last + 1
    return name._replace(last=name.last + (longer & (corpus.classes[name.first] & Word.ARTICLES.value > 0)))


def _missed(question: Question, docs: np.ndarray) -> Mentions:
    """Names in these pages' lines that the sample of mentions lacks, or that run on into the next cell's words."""
    members, corpus = question.members, question.members.corpus
    start, end = (corpus.passages_at(edge) for edge in doc_spans(corpus, docs))
    _, passages = spread(start, np.minimum(end, start + _SCANNED_PASSAGES))
    found = members.scan(Windows(corpus, *corpus.passage_spans(passages[corpus.passage_is_prose[passages] == 0])))
    known = among(members.mentions.first, found.first) | among(members.mentions.first, found.first - 1)
    found = found.where(~known & ~corpus.tables.tables_at(found.first)[2])
    _, pair = number_hashes(mix(corpus.docs_at(found.first), found.member))
    return found.where(ranks(pair, -found.form) < _MOST_MISSED)


def _in_layouts(question: Question, effort: float) -> np.ndarray:
    """The mentions in the pages in which the examples line up, or that list the most members outside tables."""
    members = question.members
    at = members.loose
    member, docs, lined_up = members.mentions.member[at], members.docs[at], question.lined_up[at]
    pages, sizes = tally(docs)

    def count(kept: np.ndarray) -> np.ndarray:
        found, counts = count_distinct(member[kept], by=docs[kept])
        return np.append(counts, 0)[find(found, pages)]

    in_line = ~members.in_prose[at] | members.in_series[at]
    lined, headed = count(lined_up <= _REACH), count((lined_up <= _ABOVE) & in_line)
    listed = count(in_line & members.accepted[member]) / max(members.accepted.sum(), 1)
    worth = (np.minimum(lined, 3) ** 2 + np.minimum(headed, 3) + 1) * listed + 0.2 * (lined > 1)
    worth *= 1 + 3 * np.bincount(np.searchsorted(pages, docs), members.topicality[at], len(pages)) / sizes
    order = best(worth, int(np.count_nonzero(worth)))
    budget = effort * (_LINES + _LINES_PER_MEMBER * members.attention.sum())
    return at[among(np.sort(pages[order[np.cumsum(np.clip(sizes[order], 5, budget / 5)) <= budget]]), docs)]


def _telling(question: Question, effort: float) -> np.ndarray:
    """Each member's share of the other mentions: first those near the heading's words, or those of `about`."""
    members, mentions = question.members, question.members.mentions
    early = mentions.first - members.corpus.doc_starts[members.docs] < 2 * _SENTENCE_REACH
    worth = 2.0 * members.near(question.cues, 8) + members.near(question.cues, _SENTENCE_REACH)
    worth += 3 * members.topicality + 0.5 * early + (mentions.form == Form.QUALIFIED) - (mentions.form >= Form.INSIDE)
    worth += (mix(mentions.first, 1) >> np.uint64(54)) / 4096  # among equals, a sample
    at = np.flatnonzero(~members.tables[2])
    total = effort * (_SENTENCES + _SENTENCES_PER_MEMBER * members.attention.sum())
    counts = np.bincount(mentions.member[at], minlength=members.count)
    share = min(fair_share(counts[members.accepted], total), effort * _MOST_PER_MEMBER)
    quota = np.ceil(share * members.attention**1.5)
    return at[ranks(mentions.member[at], worth[at]) < quota[mentions.member[at]]]


def _own_passages(question: Question) -> Passages:
    """Of each own page: its first sentences, its passages with a telling word, and its lines with a telling label."""
    members, corpus, pages = question.members, question.members.corpus, question.members.pages
    low, high = doc_spans(corpus, pages.doc)
    start, end = corpus.passages_at(low) + 1, corpus.passages_at(high)
    page, passage = spread(start, np.minimum(end, start + _PAGE_PASSAGES))
    prose = corpus.passage_is_prose[passage].astype(bool)
    sentences = pack(page[prose], passage[prose])
    opening = sentences[places(page[prose]) < np.where(pages.rank == 0, _OPENING_SENTENCES, 2)[page[prose]]]
    openers = corpus.word_at[corpus.passage_starts[passage[~prose]]]
    labelled = pack(page[~prose], passage[~prose])[among(_example_labels(question, low, high), openers)]
    found = [opening, labelled[places(unpack(labelled).first) < _CUED_PASSAGES]]
    topics = sorted(members.search.topics, key=lambda topic: -topic.weight)[:2]
    for words in (question.cues, *(topic.related for topic in topics)):
        spots = np.sort(corpus.occurrences.gather(words)[1])
        which, at = spread(np.searchsorted(spots, corpus.passage_starts[start]), np.searchsorted(spots, high))
        cued = distinct(pack(which, corpus.passages_at(spots[at])))
        found.append(cued[places(unpack(cued).first) < (_CUED_PASSAGES if words is question.cues else 3)])
    chosen = distinct(np.concatenate(found))
    page, passage = unpack(chosen)
    first, last = (edge.astype(np.int64) for edge in corpus.passage_spans(passage))
    is_prose = corpus.passage_is_prose[passage].astype(bool)
    # A label that stands alone has its value on the next line.
    alone = ~is_prose & (last - first <= _LABEL_WORDS)
    last = np.minimum(np.where(alone, passage_spans(corpus, last)[1], last), high[page])
    number = np.searchsorted(sentences, chosen) - np.searchsorted(sentences, pack(page, 0))
    name = Mentions(pages.member[page], first, first, pages.form[page])
    return Passages(name, first, np.minimum(last, first + 2 * _SENTENCE_REACH), is_prose, number)


def _example_labels(question: Question, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The words that open the lines in which the examples' own pages, `low:high`, give their values."""
    corpus, owners = question.members.corpus, question.members.pages.member
    found = [low[:0]]
    for member, tokens in question.value_places:
        own = owners == member
        found.append(tokens[spread(np.searchsorted(tokens, low[own]), np.searchsorted(tokens, high[own]))[1][:20]])
    tokens = np.concatenate(found)
    line = passage_spans(corpus, tokens)[0]
    above = passage_spans(corpus, np.maximum(line - 1, 0))[0]
    lines = np.append(line[line < tokens], above[line - above <= _LABEL_WORDS])
    lines = lines[corpus.marks[lines] & Mark.LINE > 0]
    return distinct(np.append(corpus.word_at[lines].astype(np.int64), question.label_terms))
