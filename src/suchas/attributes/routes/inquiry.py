"""Fill one of the seeds' columns: read where the known values point, judge the routes, and read on from there."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from suchas.arrays.ragged import best, changes, distinct, highest
from suchas.attributes.claims import Claim
from suchas.attributes.routes.candidates import NO_CANDIDATES, ValueCandidates, promising, together
from suchas.attributes.routes.dating import Years, dated
from suchas.attributes.routes.labels import FactSheets
from suchas.attributes.routes.lines import in_headings, in_lines, in_plain_rows
from suchas.attributes.routes.places import Places, doc_spans
from suchas.attributes.routes.question import KnownValues, Question
from suchas.attributes.routes.scouting import Clues, headed, kin_of, lined_up, telling_mentions
from suchas.attributes.routes.sentences import in_own_pages, in_sentences
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.subjects import in_subjects
from suchas.attributes.routes.tables import in_tables
from suchas.attributes.routes.to_claims import to_claims
from suchas.attributes.routes.trust import Beliefs, believe
from suchas.attributes.routes.windows import Windows, among
from suchas.text.tokens import mix

# What one step may read at full effort.
_CELLS = 5000
_LINES = 250
_MOST_LINES = 10_000
_PAGES = 20
_DOCUMENTS = 50
_MENTIONS = 1300
_OWN_SENTENCES = 800

_POSSIBLE = 0.4  # the strength of a value whose routes are worth judging
_CONFIDENT = 0.65  # the score of one that is worth looking for
_SETTLED = 0.65
_SURE_YEAR = 0.7  # a strength
_TEACHERS = 25  # settled members whose sentences are read all the same, to learn from
_MENTIONS_PER_MEMBER = 50
_GROWTH = 1.3
_DATED = 0.8  # the share of the set whose years must be known, for them to choose other values
_URGENCY = 3
# The needs at which to read on, and to look for layouts a third time. A few open cells are mostly those of intruders.
_WORTH_A_SECOND, _WORTH_A_THIRD = 0.3, 0.7


class Inquiry:
    def __init__(self, where: Places, question: Question, sheets: FactSheets) -> None:
        self._where, self._corpus, self._question, self._sheets = where, where.corpus, question, sheets
        self._tables_read = self._docs_read = np.zeros(0, np.int64)
        self._batches: list[ValueCandidates] = []
        self._examples, self._terms = question.examples, question.terms
        self._possible = question.given
        self._named = headed(self._corpus, question)
        self._seen: ValueCandidates = NO_CANDIDATES
        self._beliefs: Beliefs | None = None

    @cached_property
    def _first_clues(self) -> tuple[Clues, Clues]:
        """Where the seeds' values line up, and the columns of the right name that stand near members."""
        tokens = self._corpus.entry_tokens[self._corpus.lists.starts[self._named]].astype(np.int64)
        low, high = np.searchsorted(self._where.tokens, [tokens - 30, tokens + 300])
        return lined_up(self._where, self._examples), Clues.of(tokens[high - low >= 2], self._where.count, 1.0)

    @cached_property
    def promise(self) -> float:
        """From 0, if the corpus seems to say nothing of this column, to 2. Cheap beside `claims`."""
        values, columns = self._first_clues
        found = highest(values.member, values.telling, self._where.count).sum() / max(len(self._question.seeds), 1)
        return float(found + 0.5 * bool(len(columns.tokens)) + 0.5 * self._sheets.has_label(self._question))

    @property
    def gives_years(self) -> bool:
        """Whether this column is the year in which each joined the set."""
        return self._question.needs_topic and self._question.shape.kind is Kind.YEAR

    def years(self) -> Years | None:
        """What has been found, if this column dates the members."""
        if not self.gives_years or (beliefs := self._beliefs) is None:
            return None
        strongest = highest(beliefs.member, beliefs.strength, self._where.count)[beliefs.member]
        at = np.flatnonzero((beliefs.strength >= np.maximum(strongest, _SURE_YEAR))[beliefs.pair])
        at = at[self._where.likely[self._seen.member[at]]]
        at = at[np.lexsort((self._seen.identity[at], self._seen.member[at]))]
        at = at[changes(self._seen.member[at])]  # a second year's value would be taken for a rival
        given = self._question.examples
        return Years(np.append(given.member, self._seen.member[at]), np.append(given.identity, self._seen.identity[at]))

    def claims(self, effort: float, years: Years | None = None) -> list[Claim]:
        where = self._where
        trusted = Clues.of(where.listed.first[changes(self._corpus.docs_at(where.listed.first))], where.count + 1, 0.7)
        clues = Clues(*map(np.concatenate, zip(*self._first_clues, trusted, strict=True)))
        self._learn([*self._layouts(clues, effort), self._sheets.read(self._question)])
        taught = len(self._examples.member)
        grown = taught > len(self._question.examples.member)
        if (need := self._need()) > _WORTH_A_SECOND:
            batches = self._layouts(lined_up(where, self._examples), effort * need) if grown else []
            self._learn([*batches, *self._prose(effort, years)])
        if len(self._examples.member) > _GROWTH * taught and (need := self._need()) > _WORTH_A_THIRD:
            self._learn(self._layouts(lined_up(where, self._examples), effort * need))
        return [] if self._beliefs is None else to_claims(where, self._question, self._seen, self._beliefs)

    def _kin(self) -> np.ndarray:
        if self._question.shape.kind is not Kind.TEXT:
            return self._terms[:0]
        return kin_of(self._corpus, self._terms, self._named)

    def _learn(self, batches: list[ValueCandidates]) -> None:
        self._batches += batches
        seen = together(self._batches)
        seen = promising(seen, among(self._possible, mix(seen.identity, seen.member)))
        if not len(seen):
            return
        self._seen, self._beliefs = seen, (beliefs := believe(self._corpus, self._question, seen))
        at = np.flatnonzero((beliefs.strength[beliefs.pair] >= _POSSIBLE) & ~among(self._question.seeds, seen.member))
        at = at[np.lexsort((-beliefs.reliability[at], beliefs.pair[at]))]
        at = at[changes(beliefs.pair[at])]
        self._possible = distinct(np.append(self._question.given, mix(seen.identity[at], seen.member[at])))
        at = at[(beliefs.score[beliefs.pair[at]] >= _CONFIDENT) & self._where.accepted[seen.member[at]]]
        windows = Windows(self._corpus, seen.first[at], seen.last[at])
        words = self._question.shape.rarest(windows.words, windows.bounds[:-1], windows.bounds[1:])
        self._examples = KnownValues(
            *map(np.append, self._question.examples, (seen.member[at], seen.identity[at], words))
        )
        self._terms = np.append(self._question.terms, self._corpus.term_at[seen.first[at]])

    def _unsettled(self) -> np.ndarray:
        """The members, other than seeds, that are worth reading more about."""
        wanted = self._where.likely.copy()
        wanted[self._question.seeds] = False
        return wanted & (self._where.search.effort.thorough | (self._scores() < _SETTLED))

    def _need(self) -> float:
        """From 0 to 1, how much more reading the open cells above the cut-off are worth."""
        if self._where.search.effort.thorough:
            return 1
        accepted = self._where.accepted
        if accepted.sum() <= len(self._question.seeds):
            return float(self._unsettled().any())
        return min(_URGENCY * np.count_nonzero(self._unsettled() & accepted) / int(accepted.sum()), 1)

    def _scores(self) -> np.ndarray:
        """Each member's best so far. A seed has none, so that every route is tried on it."""
        scores = np.zeros(self._where.count)
        if self._beliefs is not None:
            scores = highest(self._beliefs.member, self._beliefs.score, self._where.count)
        scores[self._question.seeds] = 0
        return scores

    def _layouts(self, clues: Clues, effort: float) -> list[ValueCandidates]:
        """Read the tables and pages, not yet read, that have the most clues."""
        clues = clues.where(np.argsort(clues.tokens, kind="stable"))
        clues = clues.where(self._where.in_layout(clues.tokens))
        docs = self._corpus.docs_at(clues.tokens)
        found, support = clues.support(docs)
        support[among(self._docs_read, found)] /= 2
        clues = clues.where(among(np.sort(found[best(support, int(effort * _DOCUMENTS) + 1)]), docs))
        tables, sizes, compact = self._where.store.tables_at(clues.tokens)
        fresh = (tables >= 0) & ~among(self._tables_read, tables)
        return [
            self._tables(clues.where(fresh), tables[fresh], sizes[fresh], effort),
            *self._pages(clues.where(~compact), effort),
        ]

    def _tables(self, clues: Clues, tables: np.ndarray, sizes: np.ndarray, effort: float) -> ValueCandidates:
        found, support = clues.support(tables)
        cells = highest(np.searchsorted(found, tables), sizes, len(found))
        chosen = found[_affordable(support, cells, effort * _CELLS)]
        if not len(chosen):
            return NO_CANDIDATES
        self._tables_read = distinct(np.append(self._tables_read, chosen))
        return in_tables(self._where, self._question, self._where.store.read(chosen))

    def _pages(self, clues: Clues, effort: float) -> list[ValueCandidates]:
        where, corpus = self._where, self._corpus
        found, support = clues.support(corpus.docs_at(clues.tokens))
        low, high = np.searchsorted(where.tokens, doc_spans(corpus, found))
        support[among(self._docs_read, found) | (high - low < 2)] = 0
        chosen = found[_affordable(support, np.maximum(high - low, _LINES / _PAGES), effort * _LINES)]
        if not len(chosen):
            return []
        self._docs_read = distinct(np.append(self._docs_read, chosen))
        _, which = where.within(*doc_spans(corpus, chosen))
        anchors = where.anchors(which[where.in_layout(where.tokens[which])][:_MOST_LINES]) + where.openings(chosen)
        in_list = ~corpus.passage_is_prose[corpus.passages_at(anchors.first)]
        loose, kin = ~where.store.tables_at(anchors.first)[2], self._kin()
        return [
            in_headings(where, self._question, anchors.where(in_list), kin),
            in_lines(where, self._question, anchors.where(loose)),
            in_plain_rows(where, self._question, anchors.where(loose & in_list), kin) if len(kin) else NO_CANDIDATES,
        ]

    def _prose(self, effort: float, years: Years | None) -> list[ValueCandidates]:
        loose = together(self._sentences(effort))
        # Years that no list gives are few and often wrong, and would pass their mistakes on.
        if years and self._question.is_noun and len(years.member) > _DATED * self._where.accepted.sum():
            return dated(self._where, self._question, years, loose)
        if known := self.years():
            # The prize for one year is given in the next. A sentence that says so is no argument against a list.
            return [loose.reaching(~known.follows(loose.member, loose.identity))]
        return [loose]

    def _sentences(self, effort: float) -> list[ValueCandidates]:
        """Read about the members whose cells are still open, and about a few others to learn the patterns from."""
        where, question, kin = self._where, self._question, self._kin()
        wanted = self._unsettled()
        total = min(effort * _MENTIONS, _MENTIONS_PER_MEMBER * (wanted.sum() + 5))
        wanted[np.flatnonzero(~wanted & where.accepted)[:_TEACHERS]] = wanted[question.seeds] = True
        anchors = where.anchors(telling_mentions(where, question, wanted, int(total)))
        if question.is_noun:
            anchors += where.unsampled(question.fillers, self._unsettled(), int(total) // 3)
        sentences = int(np.clip(effort * _OWN_SENTENCES / (wanted[where.pages[0]].sum() + 1), 2, 12))
        return [
            in_sentences(where, question, anchors, kin),
            in_subjects(where, question, anchors, kin),
            in_own_pages(where, question, wanted, self._scores() < _CONFIDENT, kin, sentences),
        ]


def _affordable(support: np.ndarray, costs: np.ndarray, budget: float) -> np.ndarray:
    """The best-supported that fit the budget, in their order. No one of them may use up more than a third."""
    order = best(support, int(np.count_nonzero(support)))
    return np.sort(order[np.cumsum(np.minimum(costs[order], budget / 3.01)) <= budget])
