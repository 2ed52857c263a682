"""Fill one of the seeds' columns: read where the known values point, judge the routes, and read on from there."""

from __future__ import annotations

import numpy as np

from suchas.extractors.attributes import scouting
from suchas.extractors.attributes.grids import Shelf
from suchas.extractors.attributes.labels import beside_labels
from suchas.extractors.attributes.lines import in_headings, in_lines
from suchas.extractors.attributes.places import Places, doc_spans
from suchas.extractors.attributes.question import Examples, Question
from suchas.extractors.attributes.sentences import in_own_pages, in_sentences, in_subjects
from suchas.extractors.attributes.shapes import Kind
from suchas.extractors.attributes.sightings import NO_SIGHTINGS, Sightings, together
from suchas.extractors.attributes.strips import Strip, among
from suchas.extractors.attributes.tables import in_tables
from suchas.extractors.attributes.trust import Beliefs, believe
from suchas.index.ragged import best, changes, distinct, highest

# What one step may read at full effort.
_CELLS = 20_000
_LINES = 600
_PAGES = 40
_MENTIONS = 2500
_OWN_SENTENCES = 2000

_CONFIDENT = 0.7
_SETTLED = 0.93
_TEACHERS = 40  # settled members whose sentences are read all the same, to learn from


class Inquiry:
    def __init__(self, where: Places, question: Question, effort: float) -> None:
        self._where, self._corpus, self._question, self._effort = where, where.corpus, question, effort
        self._shelf = Shelf(where.corpus)
        self._tables_read = self._docs_read = np.zeros(0, np.int64)
        self._examples = question.examples
        self._named = scouting.headed(self._corpus, question)
        self._kin = self._find_kin(question.terms)
        self.seen = NO_SIGHTINGS
        self.beliefs: Beliefs | None = None

    def run(self) -> None:
        everyone = np.ones(self._where.count, bool)
        self._learn([*self._layouts(first=True), beside_labels(self._where, self._question, everyone)])
        taught = len(self._examples.member)
        batches = self._layouts() if taught > len(self._question.examples.member) else []
        self._learn([*batches, *self._sentences()])
        if len(self._examples.member) > 1.3 * taught and self._unsettled().any():
            self._learn(self._layouts())

    def _find_kin(self, terms: np.ndarray) -> np.ndarray:
        return (
            scouting.kin_of(self._corpus, terms, self._named) if self._question.shape.kind is Kind.TEXT else terms[:0]
        )

    def _learn(self, batches: list[Sightings]) -> None:
        if not any(map(len, batches)):
            return
        seen = self.seen = together([self.seen, *batches])
        beliefs = self.beliefs = believe(self._corpus, self._question, seen)
        sure = np.flatnonzero((beliefs.score[beliefs.cell] >= _CONFIDENT) & ~among(self._question.seeds, seen.member))
        sure = sure[np.lexsort((-beliefs.reliability[sure], beliefs.cell[sure]))]
        sure = sure[changes(beliefs.cell[sure])]
        strip = Strip(self._corpus, seen.first[sure], seen.last[sure])
        words = self._question.shape.rarest(strip.words, strip.bounds[:-1], strip.bounds[1:])
        found = Examples(seen.member[sure], seen.identity[sure], words)
        self._examples = Examples(*map(np.append, self._question.examples, found))
        if len(sure):
            known = np.append(self._question.terms, self._corpus.term_at[seen.first[sure]])
            self._kin = self._find_kin(known)

    def _unsettled(self) -> np.ndarray:
        if self.beliefs is None:
            return np.ones(self._where.count, bool)
        return highest(self.beliefs.member, self.beliefs.score, self._where.count) < _SETTLED

    def _layouts(self, first: bool = False) -> list[Sightings]:
        """Read the tables and pages, not yet read, in which the most known values line up."""
        where, corpus = self._where, self._corpus
        member, tokens, telling = scouting.lined_up(where, self._examples)
        if first:  # the trusted lists and the columns of the right name are worth reading, seeds or no seeds
            hints = [where.listed.first[changes(corpus.docs_at(where.listed.first))], self._headed()]
            tokens = np.concatenate([tokens, *hints])
            member = np.append(member, np.repeat([where.count, where.count + 1], list(map(len, hints))))
            telling = np.append(telling, np.repeat([0.7, 1.0], list(map(len, hints))))
        order = np.argsort(tokens, kind="stable")
        member, tokens, telling = member[order], tokens[order], telling[order]
        tables, sizes, compact = self._shelf.tables_at(tokens)
        loose = ~compact
        fresh = (tables >= 0) & ~among(self._tables_read, tables)
        return [
            self._tables(tables[fresh], sizes[fresh], member[fresh], telling[fresh]),
            *self._pages(corpus.docs_at(tokens[loose]), member[loose], telling[loose]),
        ]

    def _headed(self) -> np.ndarray:
        """Tokens of the well-named columns that stand near members."""
        tokens = self._corpus.entry_tokens[self._corpus.lists.starts[self._named]].astype(np.int64)
        low, high = np.searchsorted(self._where.tokens, [tokens - 30, tokens + 300])
        return tokens[high - low >= 2]

    def _tables(self, tables: np.ndarray, sizes: np.ndarray, member: np.ndarray, telling: np.ndarray) -> Sightings:
        found, support = scouting.support(tables, member, telling)
        cells = highest(np.searchsorted(found, tables), sizes, len(found))
        order = best(support, len(support))
        spent = np.cumsum(np.minimum(cells[order], _CELLS / 4))
        chosen = np.sort(found[order[spent <= max(self._effort * _CELLS, _CELLS / 4)]])
        self._tables_read = distinct(np.append(self._tables_read, chosen))
        return in_tables(self._where, self._question, self._shelf.read(chosen))

    def _pages(self, docs: np.ndarray, member: np.ndarray, telling: np.ndarray) -> list[Sightings]:
        where = self._where
        found, support = scouting.support(docs, member, telling)
        low, high = np.searchsorted(where.tokens, doc_spans(self._corpus, found))
        support[among(self._docs_read, found) | (high - low < 3)] = 0
        order = best(support, min(_PAGES, np.count_nonzero(support)))
        spent = np.cumsum(np.minimum(high - low, _LINES / 3)[order])
        chosen = np.sort(found[order[spent <= max(self._effort * _LINES, _LINES / 3)]])
        self._docs_read = distinct(np.append(self._docs_read, chosen))
        anchors = where.anchors(where.within(*doc_spans(self._corpus, chosen))[1])
        in_list = ~self._corpus.passage_is_prose[self._corpus.passages_at(anchors.first)]
        headings = in_headings(where, self._question, anchors.where(in_list), self._kin)
        return [headings, in_lines(where, self._question, anchors.where(~self._shelf.tables_at(anchors.first)[2]))]

    def _sentences(self) -> list[Sightings]:
        """Read about the members whose cells are still open, and about a few others to learn the patterns from."""
        where, question = self._where, self._question
        wanted = self._unsettled()
        if not wanted.any():
            return []
        wanted[np.flatnonzero(~wanted)[:_TEACHERS]] = wanted[question.seeds] = True
        which = scouting.telling_mentions(where, question, wanted, int(self._effort * _MENTIONS))
        pages = np.count_nonzero(wanted[where.pages[0]])
        sentences = int(np.clip(self._effort * _OWN_SENTENCES / max(pages, 1), 2, 12))
        anchors = where.anchors(which)
        return [
            in_sentences(where, question, anchors, self._kin),
            in_subjects(where, question, anchors, self._kin),
            in_own_pages(where, question, wanted, self._kin, sentences),
        ]
