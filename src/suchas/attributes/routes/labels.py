"""Values beside a label on a member's own page, as in an infobox or a fact sheet."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from suchas.arrays.ragged import changes, distinct, places, spread
from suchas.attributes.routes.candidates import Routes, ValueCandidates, route
from suchas.attributes.routes.places import Places, doc_spans, fair_share
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.windows import Windows, among, running
from suchas.text.tokens import Mark, mix

_PASSAGES_PER_PAGE = 300
_MOST_PASSAGES = 20_000
_LABEL_WORDS = 4
_VALUE_WORDS = 20
_LABELLED = 0.75  # the reliability of a label that is the very name asked for, until its values say otherwise


class FactSheets:
    """The lines of the members' own pages. A label opens a line and ends at a colon, a cell or the end of the line."""

    def __init__(self, where: Places) -> None:
        self._where, self._corpus = where, where.corpus

    @cached_property
    def _lines(self) -> tuple[np.ndarray, Windows, np.ndarray]:
        """Each line's member, its opening words, and whether it is a sentence."""
        corpus = self._corpus
        member, docs = self._where.pages
        doc_start, doc_end = doc_spans(corpus, docs)
        start, end = corpus.passages_at(doc_start) + 1, corpus.passages_at(doc_end)
        most = fair_share(np.clip(end - start, 0, _PASSAGES_PER_PAGE), _MOST_PASSAGES)
        page, passage = spread(start, np.minimum(end, start + most))
        line = corpus.passage_starts[passage].astype(np.int64)
        opens = corpus.marks[line] & Mark.LINE > 0
        page, line = page[opens], line[opens]
        heads = Windows(corpus, line, np.minimum(line + _LABEL_WORDS + 1, doc_end[page]))
        return member[page], heads, corpus.passage_is_prose[passage[opens]]

    @cached_property
    def _parted(self) -> np.ndarray:
        heads = self._lines[1]
        return heads.has(Mark.CELL | Mark.LINE) | heads.has(Mark.COLON) & heads.has(Mark.SPACE)

    @cached_property
    def _wording(self) -> np.ndarray:
        return running(mix(self._lines[1].words, 1))

    def has_label(self, question: Question) -> bool:
        _, heads, _ = self._lines
        return bool((among(question.cues, heads.words)[:-1] & (self._parted & ~heads.opens[:-1])[1:]).any())

    def read(self, question: Question) -> ValueCandidates:
        corpus = self._corpus
        members, heads, prose = self._lines
        asked = among(question.label_terms, heads.words)
        # Text that has lost its layout may run on: "Political party Labour".
        run_on = np.roll(asked, 1) & heads.has(Mark.CAPITAL | Mark.NUMBER) & ~prose[heads.owner]
        ends = np.flatnonzero((self._parted | run_on) & ~heads.opens[:-1])
        ends = ends[changes(heads.owner[ends])]
        starts, member = heads.bounds[heads.owner[ends]], members[heads.owner[ends]]
        label, fits, counted = self._wording[ends] - self._wording[starts], np.zeros(len(ends)), running(asked)
        alike = np.flatnonzero(counted[ends] > counted[starts])
        fits[alike] = question.fits(corpus.texts.spans(heads.tokens[starts[alike]], heads.tokens[ends[alike]]))
        # "name:" under "Capital:" is told from "name:" under "Currency:" by the label before it.
        nested = route("nested", label, np.roll(label, 1))
        kept = (fits > 0) | among(self._labels_of_seeds(question, label, member, heads.tokens[ends]), label)
        member, label, nested, fits, value = (a[kept] for a in (member, label, nested, fits, heads.tokens[ends]))

        windows = self._values(value)
        found = question.shape.find(windows, labelled=True)
        owner, first = windows.owner[found.first], windows.tokens[found.first]
        slot, every = places(owner), np.arange(len(owner))
        part = route("part", slot, np.where(slot > 0, windows.marks[found.first] & Mark.GAP, 0))
        routes = [
            Routes(every, mix(label[owner], part), question.doubt, _LABELLED * fits[owner] * (slot == 0)),
            Routes(every, mix(nested[owner], part), question.doubt),
        ]
        return ValueCandidates(
            member[owner], first, first + found.last - found.first, found.identity, value[owner], routes
        )

    def _values(self, first: np.ndarray) -> Windows:
        _, last = self._corpus.passage_spans(self._corpus.passages_at(first))
        return Windows(self._corpus, first, np.minimum(last, first + _VALUE_WORDS))

    def _labels_of_seeds(
        self, question: Question, label: np.ndarray, member: np.ndarray, value: np.ndarray
    ) -> np.ndarray:
        """The labels that stand before a seed's value on its own page."""
        theirs = among(question.seeds, member)
        windows = self._values(value[theirs])
        return distinct(label[theirs][windows.owner[among(distinct(question.examples.word), windows.words)]])
