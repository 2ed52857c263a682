"""The chosen passages, and what each says around its member's name whatever the value."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from suchas.attributes.routes.passages import Passages
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.windows import Windows, among, passage_spans, running
from suchas.query.search import Features
from suchas.text.tokens import Mark, Word
from suchas.text.wordlists import CONNECTORS

FAR = 99
CLOSE = 8  # words, for a value to count as beside a telling word


def gap_to(to: np.ndarray, at: np.ndarray) -> np.ndarray:
    """From each position to one that `Windows.before` or `Windows.after` gave."""
    return np.where(to >= 0, np.abs(to - at), FAR)


class Context:
    """The passages, with the words in them that the heading or `about` makes telling."""

    def __init__(self, question: Question, passages: Passages) -> None:
        self.question, self.passages, members = question, passages, question.members
        self.windows = windows = Windows(members.corpus, passages.first, passages.last)
        self.name_first, self.name_last = passages.name.first + windows.shift, passages.name.last + windows.shift
        self.is_named = self.name_last > self.name_first
        self.is_small = windows.is_a(Word.FUNCTION_WORDS)
        self.of_name = members.names.has_name_word(passages.name.member[windows.owner], windows.words)
        self.is_cue = among(question.cues, windows.words)
        self.is_topic = among(members.topic_words, windows.words) & ~self.of_name
        self.is_content = ~self.is_small & ~windows.has(Mark.NUMBER) & ~self.of_name
        # Running counts of other things' names, and of other members'.
        self.strangers = running(windows.has(Mark.CAPITAL) & self.is_content & ~self.is_cue & ~self.is_topic)
        self.is_rival = among(members.names.own_terms, windows.terms) & ~self.of_name
        self.rivals = running(self.is_rival)
        # And of the words that a plain statement, such as "the capital of Mali is Bamako", does without.
        self.idle = running((self.is_content | windows.has(Mark.NUMBER)) & ~self.is_cue & ~self.is_topic)

    def flag(self, flags: np.ndarray, at: np.ndarray) -> np.ndarray:
        """The flags at some positions, and NaN for position -1."""
        return np.where(at >= 0, flags.take(at, mode="clip"), np.nan) if len(flags) else at * np.nan

    def connector(self, at: np.ndarray) -> np.ndarray:
        """Which of the connectors, from 1, stands before each position and its article; 0 for another word."""
        windows = self.windows
        at = at - (self.flag(windows.is_a(Word.ARTICLES), np.where(windows.opens[at], -1, at - 1)) > 0)
        before = self.flag(windows.words, np.where(windows.opens[at], -1, at - 1))
        is_each = before[:, None] == self._connectors
        return np.where(np.isnan(before), np.nan, (is_each.argmax(axis=1) + 1) * is_each.any(axis=1))

    @cached_property
    def _connectors(self) -> np.ndarray:
        terms = self.windows.corpus.terms(CONNECTORS.split())
        return np.where(terms >= 0, terms, np.nan)

    @cached_property
    def features(self) -> Features:
        """By passage: what it says around the name, whatever the value."""
        windows, question, name = self.windows, self.question, self.passages.name
        every, start = np.arange(windows.count), windows.bounds[:-1]
        cue = np.where(self.is_named, windows.before(self.is_cue, self.name_first, every), -1)
        held = [windows.holds(cues) for cues in question.cues_by_word]
        unnamed = np.where(self.is_named, 0, np.nan)
        return {
            "in.prose": self.passages.is_prose,
            "in.own_page": ~self.is_named,
            "name.form": name.form,
            "name.place": self.name_first - start + unnamed,
            "name.after_cue": gap_to(cue, self.name_first) + unnamed,
            "name.connector": self.connector(self.name_first) + unnamed,
            "passage.number": np.where(self.is_named, np.nan, self.passages.number),
            "passage.offset": name.first - windows.corpus.doc_starts[windows.corpus.docs_at(name.first)],
            "passage.cues": np.mean(held, axis=0) if held else every * np.nan,
            "passage.topic": question.members.coverage(windows),
            "passage.members": np.diff(self.rivals[windows.bounds]),
            "passage.name_word": gap_to(windows.after(self.of_name, start, every), start),
            "passage.copula": gap_to(windows.after(windows.is_a(Word.COPULAS), self.name_last, every), self.name_last),
            "passage.support": self._support(),
        }

    def _support(self) -> np.ndarray:
        if not self.question.has_other_cells:
            return np.full(self.windows.count, np.nan)
        first, last = passage_spans(self.windows.corpus, self.passages.name.first)
        line = Windows(
            self.windows.corpus, np.maximum(first, self.passages.first), np.minimum(last, self.passages.last)
        )
        return self.question.row_support(self.passages.name.member, line)
