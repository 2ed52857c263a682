"""Values that carry the year in which a member joined the set: of an actor's films, the one of the year that he won.

That year comes from another of the seeds' columns. It may be a year late, as a ceremony is.
"""

from __future__ import annotations

import numpy as np

from suchas.arrays.pairs import distinct_pairs, pack, unpack
from suchas.arrays.ragged import distinct, spread
from suchas.attributes.routes.candidates import Routes, ValueCandidates, route, together
from suchas.attributes.routes.places import Places, doc_spans, first_few
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.subjects import LEAD_WORDS, Leads
from suchas.attributes.routes.windows import Windows, among
from suchas.text.tokens import Mark, Word, mix

_DEFINITION = 14  # words after a page's subject: "is a 1954 American crime film"
_MOST_LEADS = 3000
_MOST_YEARS = 400
_REACH = 20
_ON_TOPIC = 0.5
_USUAL = 0.25  # the share of members with a dated value that shows the column to be dated, if the seeds do not
# The reliability of a value that has the year, if no other has it or the topic's words are near.
_SOLE, _TOPICAL = 0.68, 0.78


class Years:
    """The members' years."""

    def __init__(self, member: np.ndarray, year: np.ndarray) -> None:
        self._pairs = distinct(pack(member, year.astype(np.int64)))
        self.member, self.year = unpack(self._pairs)

    def lag(self, member: np.ndarray, year: np.ndarray) -> np.ndarray:
        """By how much each member's year follows another: 0, 1, or -1 for anything else."""
        same, next_ = (among(self._pairs, pack(member, year + lag)) for lag in (0, 1))
        return np.where(same, 0, np.where(next_, 1, -1))

    def follows(self, member: np.ndarray, year: np.ndarray) -> np.ndarray:
        """Which years are the one after their member's own."""
        year = year.astype(np.int64)
        return among(self._pairs, pack(member, year - 1)) & ~among(self._pairs, pack(member, year))


def dated(where: Places, question: Question, years: Years, loose: ValueCandidates) -> list[ValueCandidates]:
    """The dated values, and `loose` ones. If the seeds' values are dated so, another's undated value is a wrong one."""
    leads = _in_leads(where, question, years)
    found = together([leads, _in_brackets(where, question, years)])
    reached = np.concatenate([way.candidate for way in found.routes])
    pairs = distinct(mix(found.identity, found.member)[reached])
    described = distinct(leads.member[leads.routes[0].candidate[np.asarray(leads.routes[0].prior) > 0]])
    if not among(pairs, question.given).any() and len(described) < _USUAL * len(years.member):
        return [loose, leads]
    kept = among(pairs, mix(loose.identity, loose.member)) | among(question.seeds, loose.member)
    return [loose.reaching(kept), found]


def _in_leads(where: Places, question: Question, years: Years) -> ValueCandidates:
    """ "Marty is a 1955 film … starring Ernest Borgnine"."""
    corpus = where.corpus
    which = np.flatnonzero(among(distinct(years.member), where.members))
    tokens = where.tokens[which]
    which = which[tokens - corpus.doc_starts[corpus.docs_at(tokens)] < LEAD_WORDS]
    leads = Leads(where, question, where.anchors(which[first_few(where.members[which], _MOST_LEADS)]))
    ends = doc_spans(corpus, corpus.docs_at(leads.first))[1]
    windows = Windows(corpus, leads.last, np.minimum(leads.last + _DEFINITION, ends))
    found = question.shape.years(windows)
    at, _, year = found.where(windows.is_a(Word.ARTICLES)[found.first - 1])
    lag = years.lag(leads.anchors.member[windows.owner[at]], year.astype(np.int64))
    lead, lag = windows.owner[at][lag >= 0], lag[lag >= 0]
    cued = windows.holds(question.cues)[lead]
    page = Windows(corpus, leads.first[lead], np.minimum(leads.first[lead] + 2 * LEAD_WORDS, ends[lead]))
    topical = cued & (where.coverage(page) >= _ON_TOPIC)
    member, fitting = leads.anchors.member[lead], cued & (lag == 0)
    sole = np.bincount(distinct_pairs(leads.subject[lead][fitting], member[fitting]).second, minlength=where.count) == 1
    prior = np.where(topical, _TOPICAL, _SOLE * sole[member]) * fitting
    routes = [Routes(lead, route("lead", lag, cued, topical, sole[member]), question.doubt, prior, roaming=True)]
    return leads.candidates(routes)


def _in_brackets(where: Places, question: Question, years: Years) -> ValueCandidates:
    """ "Marty (1955)", on the member's own page or near its name."""
    corpus = where.corpus
    member, tokens = _years_near(where, years)
    back = Windows(corpus, np.maximum(tokens - _REACH // 2, 0), tokens)
    first, last = back.mentions()
    owner = back.owner[first]
    # A name that follows another with only small words between may be the tail of a title.
    kept = (last == back.bounds[owner + 1]) & back.has(Mark.CAPITAL)[first]
    kept &= ~where.is_member(back.terms[first]) & ~(back.has(Mark.CAPITAL)[first - 1] & ~back.has(Mark.COMMA)[first])
    first, last, owner = first[kept], last[kept], owner[kept]
    sentence = corpus.passage_spans(corpus.passages_at(tokens[owner]))[0].astype(np.int64)
    before = Windows(corpus, np.maximum(sentence, tokens[owner] - _REACH), tokens[owner])
    topical = (where.coverage(before) >= _ON_TOPIC) & ~question.hedged(before)
    identity = question.shape.identities(back.words, back.classes, first, last)
    routes = [Routes(np.arange(len(owner)), route("bracket", topical), question.doubt, _TOPICAL * topical, True)]
    return ValueCandidates(member[owner], back.tokens[first], tokens[owner], identity, sentence, routes)


def _years_near(where: Places, years: Years) -> tuple[np.ndarray, np.ndarray]:
    """(member, token) for each member's years where they stand in brackets."""
    corpus, none = where.corpus, np.zeros(0, np.int64)
    words = corpus.terms([str(year) for year in years.year[:_MOST_YEARS].tolist()])
    owners, (starts, ends) = where.pages[0], doc_spans(corpus, where.pages[1])
    found = [none]
    for member, word in zip(years.member.tolist(), words.tolist(), strict=False):
        if word >= 0:
            spots, named, own = corpus.occurrences[word], where.of(member), owners == member
            edges = np.append(named, starts[own]), np.append(named + _REACH, ends[own])
            low, high = (spots.searchsorted(edge.astype(spots.dtype)) for edge in edges)
            found.append(member << 40 | spots[spread(low, high)[1]].astype(np.int64))
    packed = distinct(np.concatenate(found))
    packed = packed[corpus.marks[packed & (1 << 40) - 1] & Mark.OPEN > 0]
    return packed >> 40, packed & (1 << 40) - 1
