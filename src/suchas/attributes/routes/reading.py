"""Read one column by every route."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from suchas.arrays.hashes import number_hashes
from suchas.arrays.pairs import count_distinct, distinct_pairs, pack
from suchas.arrays.ragged import changes, distinct, highest
from suchas.attributes.headings import FITTING
from suchas.attributes.namesakes import differ
from suchas.attributes.routes.above import in_headings, in_titles
from suchas.attributes.routes.candidates import ValueCandidates, together
from suchas.attributes.routes.context import Context
from suchas.attributes.routes.documents import describe_documents
from suchas.attributes.routes.members import Members
from suchas.attributes.routes.passages import choose_passages
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.shapes import Kind, kind_of
from suchas.attributes.routes.tables import in_tables
from suchas.attributes.routes.text import TextValues
from suchas.attributes.routes.windows import Windows, among
from suchas.query.search import Features
from suchas.text.dates import MONTHS, YEAR
from suchas.text.folding import words
from suchas.text.tokens import Mark, Word, mix

_SAMPLE = 200


@dataclass(frozen=True)
class Reading:
    """All that the model needs to know of one column. It holds no corpus, so training can store it."""

    heading: str
    kind: Kind
    examples: list[str]
    example_terms: np.ndarray
    fillers: np.ndarray  # the heading's words, which a value may have or lack
    names: list[str]  # by member
    is_example: np.ndarray  # by member
    accepted: np.ndarray  # by member
    candidates: ValueCandidates
    given: np.ndarray  # by candidate: whether it is the value that the user gave
    docs: np.ndarray  # by candidate


def read_column(members: Members, heading: str) -> tuple[Question, Reading]:
    question = Question(members, heading)
    found = _by_every_route(question)
    if not question.texts and (kind := _guess_kind(question, found)) is not question.kind:
        question = Question(members, heading, kind)
        found = _by_every_route(question)
    docs = members.corpus.docs_at(found.first)
    found = found.with_features(describe_documents(question, found.member, docs))
    kept = ~among(members.hidden, docs) & _of_the_right_namesake(question, found, docs)
    found, docs = (found, docs) if kept.all() else (found.where(kept), docs[kept])
    found = found.with_features(_describe_values(question, found, docs))
    names = [member.name for member in members.members]
    shown = question.texts, question.terms, question.shape.fillers, names, question.is_example
    given = question.is_given(found.member, found.identity)
    return question, Reading(heading, question.kind, *shown, members.accepted, found, given, docs)


def _by_every_route(question: Question) -> ValueCandidates:
    tables = together([in_tables(question)])
    passages, listed = choose_passages(question, _tabled(question, tables))
    text = Context(question, passages)
    return together([tables, TextValues(text).candidates(), in_titles(text), in_headings(question, listed)])


def _tabled(question: Question, tables: ValueCandidates) -> np.ndarray:
    """By member: whether it has a value in a column that bears the heading and two examples' values, or four's."""
    columns, column = number_hashes(tables.routes["list"])
    given = question.is_given(tables.member, tables.identity)
    hits = np.bincount(distinct_pairs(column[given], tables.member[given]).first, minlength=len(columns))[column]
    is_sole = np.bincount(visit := number_hashes(mix(column, tables.member))[1])[visit] == 1
    proven = is_sole & (hits >= np.where(tables.features["label.fit"] >= FITTING, 2, 4))
    return np.bincount(tables.member[proven], minlength=question.members.count) > 0


def _guess_kind(question: Question, found: ValueCandidates) -> Kind:
    """With no example: the kind of the values under the heading in tables and labels, or else just after its word."""
    corpus, features = question.members.corpus, found.features
    if question.kind is not Kind.TEXT:
        return question.kind
    at = np.flatnonzero((features["label.fit"] >= FITTING) & ~(features["value.nested"] > 0))
    at = at[changes(found.scope[at])][:_SAMPLE]  # the remarks after a value are of another kind
    if len(at):
        texts = corpus.texts.spellings(found.first[at], found.last[at])
        dated = sum(any(word in MONTHS or re.fullmatch(YEAR, word) for word in words(text)) for text in texts)
        # Dates in many forms share only their years.
        return Kind.YEAR if (kind := kind_of(texts)) is Kind.TEXT and 2 * dated > len(texts) else kind
    _, spots = corpus.occurrences.gather(question.cues, _SAMPLE)
    windows = Windows(corpus, spots + 1, np.minimum(spots + 4, len(corpus.word_at)))
    value = windows.after(windows.has(Mark.CAPITAL | Mark.NUMBER), windows.bounds[:-1], np.arange(windows.count))
    value = value[value >= 0]
    is_month = windows.is_a(Word.MONTHS)
    dated = is_month[value] | is_month.take(value + 1, mode="clip")
    figures = windows.tokens[value[windows.has(Mark.NUMBER)[value] & ~dated]]
    if 2 * (len(figures) + dated.sum()) <= len(value):
        return Kind.TEXT
    return Kind.DATE if dated.sum() > len(figures) else kind_of(corpus.texts.spellings(figures, figures + 1))


def _of_the_right_namesake(question: Question, found: ValueCandidates, docs: np.ndarray) -> np.ndarray:
    """Which candidates stand where the row's other cells do not point to another thing of the same name.

    Of a name's own pages, and of its rows or lines in one page, only those count that hold the most of these cells.
    """
    members, features = question.members, found.features
    if not (question.has_other_cells or np.bincount(members.namesakes).max(initial=0) > 1) or not len(found):
        return np.ones(len(found), bool)
    is_own = ~np.isnan(features["page.support"])
    shares = np.fmax(features["table.support"], np.fmax(features["passage.support"], features["page.support"]))
    support = np.nan_to_num(np.where(is_own, features["page.support"], shares))

    def is_best(*keys: np.ndarray) -> np.ndarray:
        _, group = number_hashes(pack(*keys).astype(np.uint64))
        return support >= highest(group, support, len(found))[group]

    in_sentence = (features["in.prose"] > 0) & ~is_own
    kept = in_sentence | is_best(found.member, np.where(is_own, 0, docs + 1))
    # Rows of one name share its mentions. Each mention is that of the row whose cells it holds.
    name = members.namesakes[found.member]
    others = [
        {heading: texts for heading, texts in row.items() if heading != question.heading} for row in members.given
    ]
    differs = np.array(differ(members.namesakes.tolist(), others))[found.member]
    has_twin = differs | (np.bincount(members.namesakes)[name] > 1) & ~np.isnan(shares)
    place = np.searchsorted(distinct(found.scope), found.scope)
    told_apart = (
        highest(name, support, members.count)[name] > highest(found.member, support, members.count)[found.member]
    )
    return kept & (~has_twin | is_best(name, place) & ((support > 0) | told_apart | ~differs))


def _describe_values(question: Question, found: ValueCandidates, docs: np.ndarray) -> Features:
    """What the value itself says, wherever it stands, and what kind of column it is wanted for."""
    members, kind = question.members, question.kind
    _, value = number_hashes(found.identity)
    holders = count_distinct(found.member, by=value)[1][value]
    sizes = [float(len(text.split())) for text in question.texts]
    features = {
        "column.text": np.array([kind is Kind.TEXT]),
        "column.year": np.array([kind is Kind.YEAR]),
        "column.examples": np.array([min(question.is_example.sum(), 4)]),
        "column.cues": np.array([len(question.keywords.forms)]),
        "name.frequency": np.log1p(members.names.frequency[found.member]),
        "value.spread": (holders - 1) / len(distinct(found.member)) if len(found) else holders,
        "value.longer": found.last - found.first - np.median(sizes or [np.nan]),
        "value.is_example": among(distinct(question.identities), found.identity) & ~question.is_example[found.member],
    }
    if kind is Kind.TEXT:
        # That an example's value resembles the examples' says nothing.
        is_shown = question.is_example[found.member] | features["value.is_example"]
        features["value.kinship"] = np.where(is_shown, np.nan, question.kinship(found.term))
        features["value.is_subject"] = (members.corpus.doc_subjects[docs] == found.term) & (found.term >= 0)
        features["value.is_member"] = among(members.names.own_terms, found.term)
        # That a rare name is in no list and has no definition says little against it.
        features["value.frequency"] = np.log1p(
            members.corpus.mentions.sizes(np.maximum(found.term, 0)) * (found.term >= 0)
        )
        features["value.defined"] = np.where(features["value.is_example"], np.nan, question.defined_alike(found.term))
    if kind is Kind.YEAR and len(question.identities):
        features["value.years_apart"] = np.abs(found.identity.astype(float) - np.median(question.identities))
    return features
