"""Choose the sentences and lines to read for one column. The corpus is never scanned: postings point the way."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from suchas.arrays.hashes import number_hashes
from suchas.arrays.pairs import count_distinct, distinct_pairs, pack, unpack
from suchas.arrays.ragged import best, distinct, find, numbered, places, spread, tally
from suchas.attributes.routes.names import Mentions
from suchas.attributes.routes.other_things import placed_elsewhere, runs_on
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
# Where so many of the examples' mentions have a smaller share of values beside them, the others' are not read.
_FAIR_TRIAL, _FRUITFUL = 25, 0.02


class Passages(NamedTuple):
    """Windows of text about members. On a member's own page the name is understood, and has no words."""

    name: Mentions
    first: np.ndarray
    last: np.ndarray
    is_prose: np.ndarray
    number: np.ndarray  # on an own page, how many sentences come before it; else -1


def choose_passages(question: Question, tabled: np.ndarray) -> tuple[Passages, Mentions]:
    """The windows, and the mentions in the pages whose headings may be values, since the examples' stand near.

    Of the members that are `tabled`, whose values a proven table gives, only what has the heading's words is read.
    """
    members, corpus = question.members, question.members.corpus
    effort = _THOROUGH if members.search.effort.thorough else 1
    tokens = members.mentions.first
    cued = np.nan_to_num(question.keywords.between(tokens - _SENTENCE_REACH, tokens + _SENTENCE_REACH))
    in_layouts, telling = _in_layouts(question, effort), _telling(question, effort, cued)
    if effort == 1:
        is_open = ~tabled[members.mentions.member]
        in_layouts = in_layouts[(cued[in_layouts] > 0) | is_open[in_layouts] & ~_in_refuted_page(question, in_layouts)]
        is_open &= _is_fruitful(question, telling[cued[telling] == 0])
        telling = telling[((cued > 0) | is_open)[telling]]
    at = distinct(np.append(in_layouts, telling))
    # A member's own page tells its longer names. In a sentence, any other is another thing's.
    is_described = among(distinct(members.pages.member), members.mentions.member[at])
    at = at[~(runs_on(question, members.mentions.where(at))[1] & members.in_prose[at] & is_described)]
    away = placed_elsewhere(question, members.mentions.where(distinct(np.append(at, members.titling))))
    at = at[~among(away, pack(members.mentions.member[at], members.docs[at]))]
    docs = distinct(members.docs[in_layouts])
    name = _with_article(corpus, members.mentions.where(at)).joined(missed := _missed(question, docs))
    prose = np.append(members.in_prose[at], np.zeros(len(missed.first), bool))
    low, high = np.where(prose, passage_spans(corpus, name.first), doc_spans(corpus, corpus.docs_at(name.first)))
    reach = np.where(prose, _SENTENCE_REACH, _REACH)
    first, last = np.maximum(low, name.first - reach), np.maximum(np.minimum(high, name.last + reach), name.last)
    own = _own_passages(question, away)
    parts = zip((first, last, prose, np.full(len(prose), -1)), own[1:], strict=True)

    lines = in_layouts[~members.in_prose[in_layouts]]
    docs, counts = tally(members.docs[lines[question.lined_up[lines] <= _ABOVE]])
    headed = among(docs[counts >= min(question.is_example.sum(), 2)], members.docs[lines])
    return Passages(name.joined(own.name), *(np.append(*part) for part in parts)), members.mentions.where(lines[headed])


def _in_refuted_page(question: Question, at: np.ndarray) -> np.ndarray:
    """Which of these mentions are in a page that names two examples, with no value of theirs beside or above them."""
    members = question.members
    member, (pages, page) = members.mentions.member[at], numbered(members.docs[at])
    named, beside, under = (
        np.bincount(distinct_pairs(page[kept], member[kept]).first, minlength=len(pages))
        for kept in (
            question.is_example[member],
            question.lined_up[at] <= _REACH,
            (question.lined_up[at] <= _ABOVE) & ~members.in_prose[at],
        )
    )
    return ((named > 1) & (beside == 0) & (under < 2))[page]


def _is_fruitful(question: Question, at: np.ndarray) -> bool:
    """Whether mentions such as these may have values beside them, going by those of the examples."""
    theirs = at[question.is_example[question.members.mentions.member[at]]]
    return len(theirs) < _FAIR_TRIAL or bool(np.mean(question.lined_up[theirs] <= _REACH) >= _FRUITFUL)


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


def _telling(question: Question, effort: float, cued: np.ndarray) -> np.ndarray:
    """Each member's share of the other mentions: first those near the heading's words, or those of `about`."""
    members, mentions = question.members, question.members.mentions
    at, worth, rank = members.prospects
    total = effort * (_SENTENCES + _SENTENCES_PER_MEMBER * members.attention.sum())
    counts = np.bincount(mentions.member[at], minlength=members.count)
    share = min(fair_share(counts[members.accepted], total), effort * _MOST_PER_MEMBER)
    quota = np.ceil(share * members.attention**1.5)[mentions.member[at]]
    contends = (rank < quota) | (cued[at] > 0)
    at, first = at[contends], mentions.first[at[contends]]
    worth = worth[contends] + cued[at] + 2 * np.nan_to_num(question.keywords.between(first - 8, first + 8))
    return at[ranks(mentions.member[at], worth) < quota[contends]]


def _own_passages(question: Question, away: np.ndarray) -> Passages:
    """Of each own page: its first sentences, its passages with a telling word, and its lines with a telling label."""
    members, corpus, pages = question.members, question.members.corpus, question.members.pages
    pages = pages.where(~among(away, pack(pages.member, pages.doc)))
    low, high = doc_spans(corpus, pages.doc)
    start, end = corpus.passages_at(low) + 1, corpus.passages_at(high)
    page, passage = spread(start, np.minimum(end, start + _PAGE_PASSAGES))
    prose = corpus.passage_is_prose[passage].astype(bool)
    sentences = pack(page[prose], passage[prose])
    opening = sentences[places(page[prose]) < np.where(pages.rank == 0, _OPENING_SENTENCES, 2)[page[prose]]]
    openers = corpus.word_at[corpus.passage_starts[passage[~prose]]]
    labelled = pack(page[~prose], passage[~prose])[among(_example_labels(question, pages.member, low, high), openers)]
    found = [opening, labelled[places(unpack(labelled).first) < _CUED_PASSAGES]]
    by_word = [(_CUED_PASSAGES, spots) for spots in question.keywords.tokens]
    for most, spots in (*by_word, *((3, spots) for spots in members.topic.tokens[:2])):
        which, at = spread(np.searchsorted(spots, corpus.passage_starts[start]), np.searchsorted(spots, high))
        cued = distinct(pack(which, corpus.passages_at(spots[at])))
        found.append(cued[places(unpack(cued).first) < most])
    chosen = distinct(np.concatenate(found))
    page, passage = unpack(chosen)
    first, last = (edge.astype(np.int64) for edge in corpus.passage_spans(passage))
    is_prose = corpus.passage_is_prose[passage].astype(bool)
    # The index takes a sentence as short as "Its capital is Mito" for a line.
    short = Windows(corpus, first, np.where(last - first <= _LABEL_WORDS, last, first))
    is_prose[short.owner[short.is_a(Word.COPULAS) & ~short.has(Mark.CAPITAL)]] = True
    # A label that stands alone has its value on the next line.
    alone = ~is_prose & (last - first <= _LABEL_WORDS)
    last = np.minimum(np.where(alone, passage_spans(corpus, last)[1], last), high[page])
    number = np.searchsorted(sentences, chosen) - np.searchsorted(sentences, pack(page, 0))
    name = Mentions(pages.member[page], first, first, pages.form[page])
    return Passages(name, first, np.minimum(last, first + 2 * _SENTENCE_REACH), is_prose, number)


def _example_labels(question: Question, owners: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The words that open the lines in which the examples' own pages, `low:high`, give their values."""
    corpus, found = question.members.corpus, [low[:0]]
    for member, tokens in question.value_places:
        own = owners == member
        found.append(tokens[spread(np.searchsorted(tokens, low[own]), np.searchsorted(tokens, high[own]))[1][:20]])
    tokens = np.concatenate(found)
    line = passage_spans(corpus, tokens)[0]
    above = passage_spans(corpus, np.maximum(line - 1, 0))[0]
    lines = np.append(line[line < tokens], above[line - above <= _LABEL_WORDS])
    lines = lines[corpus.marks[lines] & Mark.LINE > 0]
    return distinct(np.append(corpus.word_at[lines].astype(np.int64), question.label_terms))
