"""Tell a member from other things that have its name: "Ghana Airways", "Upper Egypt", "Essex, Massachusetts"."""

from __future__ import annotations

import numpy as np

from suchas.arrays.pairs import count_distinct, pack
from suchas.arrays.ragged import distinct
from suchas.attributes.routes.names import Mentions
from suchas.attributes.routes.phrases import listed_terms
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.windows import among, doc_spans
from suchas.text.tokens import Mark, Word

_PARTING = Mark.GAP & ~(Mark.SPACE | Mark.HYPHEN) | Mark.SENTENCE
_NEW_FIELD = Mark.CELL | Mark.LINE | Mark.BAR
_SHARED, _FEWEST = 0.4, 3  # the share and the number of the members that one place must follow, to be the set's
_DASH = Mark.SPACE | Mark.HYPHEN


def runs_on(question: Question, name: Mentions) -> tuple[np.ndarray, np.ndarray]:
    """Whether a foreign word is joined to each name, before it and after it.

    A word of `about` or the heading is not foreign, nor is one with which the member's own page opens: "Republic of".
    """
    members, corpus = question.members, question.members.corpus
    of, end = listed_terms(corpus, "of")[0], len(corpus.word_at) - 1

    def is_foreign(edge: np.ndarray, step: int, may_link: np.ndarray | bool) -> np.ndarray:
        word = np.clip(edge - (step < 0), 0, end)
        word = np.clip(word + step * ((corpus.word_at[word] == of) & may_link), 0, end)
        gaps = corpus.marks[edge], corpus.marks[np.minimum(word + (step < 0), end)]
        joined = np.logical_and.reduce([(gap & _PARTING == 0) & (gap & _DASH != _DASH) for gap in gaps])
        joined &= corpus.marks[word] & (Mark.CAPITAL | Mark.NUMBER) == Mark.CAPITAL
        joined &= corpus.classes[word] & int(Word.FUNCTION_WORDS | Word.ABBREVIATIONS) == 0
        terms = corpus.word_at[word].astype(np.int64)
        known = among(members.topic.terms, terms) | among(question.cues, terms)
        return joined & ~known & ~among(members.opening_words, pack(name.member, terms))

    # After a person's name, "of" only says where they are from.
    return is_foreign(name.first, -1, True), is_foreign(name.last, 1, name.last - name.first == 1)


def placed_elsewhere(question: Question, name: Mentions) -> np.ndarray:
    """The sorted pairs of a member and a document that is about a namesake in another place.

    Where the names are mostly followed by ", Texas", a page that says "Taylor County, Iowa" and never "Texas" is one.
    """
    members, corpus = question.members, question.members.corpus
    has_kind = among(members.topic.terms, corpus.word_at[name.last]) & (corpus.marks[name.last] & _PARTING == 0)
    after = np.minimum(name.last + has_kind, len(corpus.word_at) - 1)
    follows = corpus.marks[after] & (Mark.COMMA | Mark.CAPITAL | _NEW_FIELD) == Mark.COMMA | Mark.CAPITAL
    at = np.flatnonzero(follows & (corpus.term_at[after] >= 0) & ~among(members.names.own_terms, corpus.term_at[after]))
    member, after = name.member[at], after[at]
    place = corpus.term_at[after].astype(np.int64)
    places, counts = count_distinct(member, by=place)
    if counts.max(initial=0) < max(_FEWEST, _SHARED * len(distinct(name.member))):
        return at[:0]
    home = places[[counts.argmax()]]
    # A sheet may mix places, so the member must be known to be of this one.
    is_of_home = among(distinct(member[place == home]), member)
    is_of_home |= among(members.topic.terms, corpus.word_at[after[place == home][:1]])
    docs, tokens = corpus.docs_at(after), corpus.mentions[int(home[0])]
    low, high = (np.searchsorted(tokens, edge) for edge in doc_spans(corpus, docs))
    return distinct(pack(member, docs)[is_of_home & (low == high)])


def qualifies(question: Question, name: Mentions) -> np.ndarray:
    """Whether each stands after another name and a comma, as a place does after its part: "Channel Islands, U.K."."""
    marks = question.members.corpus.marks
    after_name = marks[np.maximum(name.first - 1, 0)] & Mark.CAPITAL > 0
    return after_name & (marks[name.first] & (Mark.COMMA | _NEW_FIELD) == Mark.COMMA)
