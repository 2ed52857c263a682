"""Values beside a label on a member's own page, as in an infobox or a fact sheet."""

from __future__ import annotations

import numpy as np

from suchas.extractors.attributes.places import Places, doc_spans
from suchas.extractors.attributes.question import Question
from suchas.extractors.attributes.sightings import Routes, Sightings, route
from suchas.extractors.attributes.strips import Strip, among, running
from suchas.index.ragged import changes, places, spread
from suchas.text.tokens import Mark, mix

_MOST_PASSAGES = 300
_LABEL_WORDS = 4
_VALUE_WORDS = 20
_LABELLED = 0.75  # the reliability of a label that is the very name asked for, until its values say otherwise


def beside_labels(where: Places, question: Question, wanted: np.ndarray) -> Sightings:
    """A label opens a line and ends at a colon, a cell or the end of the line. Its value is what follows."""
    corpus = where.corpus
    member, docs = (array[wanted[where.pages[0]]] for array in where.pages)
    doc_start, doc_end = doc_spans(corpus, docs)
    start, end = corpus.passages_at(doc_start), corpus.passages_at(doc_end)
    page, passage = spread(start + 1, np.minimum(end, start + _MOST_PASSAGES))
    line = corpus.passage_starts[passage].astype(np.int64)
    opens = corpus.marks[line] & Mark.LINE > 0
    page, line, prose = page[opens], line[opens], corpus.passage_is_prose[passage[opens]]
    heads = Strip(corpus, line + 1, np.minimum(line + 1 + _LABEL_WORDS, doc_end[page]))
    parted = heads.has(Mark.CELL | Mark.LINE) | heads.has(Mark.COLON) & heads.has(Mark.SPACE)
    # Text that has lost its layout may run on: "Political party Labour".
    named = among(question.label_terms, corpus.word_at[heads.tokens - 1]) & heads.has(Mark.CAPITAL | Mark.NUMBER)
    ends = np.flatnonzero(parted | named & ~prose[heads.owner])
    ends = ends[changes(heads.owner[ends])]
    page, line, value = page[heads.owner[ends]], line[heads.owner[ends]], heads.tokens[ends]

    labels = Strip(corpus, line, value)
    sums, asked = running(mix(labels.words, 1)), running(among(question.label_terms, labels.words))
    hashes, fits = np.diff(sums[labels.bounds]), np.zeros(len(line))
    alike = np.flatnonzero(np.diff(asked[labels.bounds]))
    fits[alike] = question.fits(corpus.texts.spans(line[alike], value[alike]))

    _, value_end = corpus.passage_spans(corpus.passages_at(value))
    strip = Strip(corpus, value, np.minimum(value_end, value + _VALUE_WORDS))
    found = question.shape.find(strip, labelled=True)
    owner, first = strip.owner[found.first], strip.tokens[found.first]
    slot = places(owner)
    gap = np.where(slot > 0, strip.marks[found.first] & Mark.GAP, 0)
    # "name:" under "Capital:" is told from "name:" under "Currency:" by the label before it.
    nested = route("nested", hashes[owner], np.roll(hashes, 1)[owner], slot, gap)
    every = np.arange(len(owner))
    routes = [
        Routes(every, route("label", hashes[owner], slot, gap), question.doubt, _LABELLED * fits[owner] * (slot == 0)),
        Routes(every, nested, question.doubt),
    ]
    return Sightings(member[page[owner]], first, first + found.last - found.first, found.identity, line[owner], routes)
