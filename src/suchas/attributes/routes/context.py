"""The chosen passages, and what each says around its member's name whatever the value."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from suchas.attributes.routes.other_things import qualifies
from suchas.attributes.routes.passages import Passages
from suchas.attributes.routes.phrases import listed_terms
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.windows import Windows, among, passage_spans, running
from suchas.query.search import Features
from suchas.text.tokens import Mark, Word
from suchas.text.wordlists import CONNECTORS

_WHOLE = 0.99
_PUNCTUATION = Mark.GAP & ~(Mark.SPACE | Mark.HYPHEN | Mark.DOT | Mark.QUOTE | Mark.AMPERSAND) | Mark.SENTENCE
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
        self.is_topic = among(members.topic.terms, windows.words) & ~self.of_name
        self.is_content = ~self.is_small & ~windows.has(Mark.NUMBER) & ~self.of_name
        # How much of the heading stands at each of its words: "town" is only part of "county town".
        at, size = np.flatnonzero(self.is_cue), len(question.keywords.forms)
        self.cue_share = np.zeros(len(windows))
        self.cue_share[at] = question.keywords.within(windows, windows.around(at, at + 1, size, size))[0]
        self.is_heading = self.cue_share > _WHOLE
        # Running counts of other things' names, and of other members'.
        is_stranger = windows.has(Mark.CAPITAL) & self.is_content & ~self.is_cue & ~self.is_topic
        self.strangers = running(is_stranger)
        self.is_rival = among(members.names.own_terms, windows.terms) & ~self.of_name
        self.rivals = running(self.is_rival)
        # And of the words that a plain statement, such as "the capital of Mali is Bamako", does without.
        is_idle = (self.is_content | windows.has(Mark.NUMBER)) & ~self.is_cue & ~self.is_topic
        self.idle = running(is_idle)
        # The same without asides in brackets, such as how a name is pronounced.
        turns = windows.has(Mark.OPEN | Mark.CLOSE) | windows.opens[:-1]
        self.is_aside = windows.has(Mark.OPEN)[turns][np.cumsum(turns) - 1]
        self.spoken = running(is_idle & ~self.is_aside)
        self.breaks = running(windows.has(_PUNCTUATION) | windows.is_a(Word.CONJUNCTIONS))
        roles = self.is_cue, self.is_topic, self.of_name, is_stranger, windows.has(Mark.NUMBER), ~self.is_small
        self._roles = np.append(np.select(roles, [6, 5, 4, -1, 1, 2], 3), 0)
        self._parted = windows.opens | np.append(windows.has(_PUNCTUATION) | windows.dashed, True)

    def neighbours(self, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What kind of word touches each span, before and after it; 0 for punctuation.

        A year is that of what follows it, "the 1995 Indianapolis 500", and a name may only qualify the next word.
        """
        return self._roles[first - 1] * ~self._parted[first], self._roles[last] * ~self._parted[last]

    def flag(self, flags: np.ndarray, at: np.ndarray) -> np.ndarray:
        """The flags at some positions, and NaN for position -1."""
        return np.where(at >= 0, flags.take(at, mode="clip"), np.nan) if len(flags) else at * np.nan

    def connector(self, at: np.ndarray) -> np.ndarray:
        """Which of the connectors, from 1, stands before each position and its article; 0 for another word."""
        windows = self.windows
        at = at - (self.flag(windows.is_a(Word.ARTICLES), np.where(windows.opens[at], -1, at - 1)) > 0)
        before = self.flag(windows.words, np.where(windows.opens[at], -1, at - 1))
        terms = listed_terms(windows.corpus, CONNECTORS)
        is_each = (before[:, None] == terms) & (terms >= 0)
        return np.where(np.isnan(before), np.nan, (is_each.argmax(axis=1) + 1) * is_each.any(axis=1))

    @cached_property
    def features(self) -> Features:
        """By passage: what it says around the name, whatever the value."""
        windows, question, name = self.windows, self.question, self.passages.name
        every, start = np.arange(windows.count), windows.bounds[:-1]
        cue = np.where(self.is_named, windows.before(self.is_cue, self.name_first, every), -1)
        previous, following = self.neighbours(self.name_first, self.name_last)
        unnamed = np.where(self.is_named, 0, np.nan)
        return {
            "name.form": name.form,
            "name.qualifies": qualifies(question, name) + unnamed,
            "name.heading_link": self._heading_link() + unnamed,
            "in.prose": self.passages.is_prose,
            "in.own_page": ~self.is_named,
            "name.previous": previous + unnamed,
            "name.next": following + unnamed,
            "name.strangers": self.strangers[self.name_first] - self.strangers[start] + unnamed,
            "name.place": self.name_first - start + unnamed,
            "name.after_cue": gap_to(cue, self.name_first) + unnamed,
            "name.connector": self.connector(self.name_first) + unnamed,
            "passage.number": np.where(self.is_named, np.nan, self.passages.number),
            "passage.offset": name.first - windows.corpus.doc_starts[windows.corpus.docs_at(name.first)],
            "passage.cues": question.keywords.coverage(windows).round(3),
            "passage.topic": question.members.topic.coverage(windows),
            "passage.members": np.diff(self.rivals[windows.bounds]),
            "passage.name_word": gap_to(windows.after(self.of_name, start, every), start),
            "passage.copula": gap_to(windows.after(windows.is_a(Word.COPULAS), self.name_last, every), self.name_last),
            "passage.support": self._support(),
        }

    def _heading_link(self) -> np.ndarray:
        """By passage: the idle words between the name and the nearest place that has the whole heading."""
        every, spoken = np.arange(self.windows.count), self.spoken
        before = self.windows.before(self.is_heading, self.name_first, every)
        after = self.windows.after(self.is_heading, self.name_last, every)
        return np.fmin(
            np.where(before >= 0, spoken[self.name_first] - spoken[before], np.nan),
            np.where(after >= 0, spoken[after] - spoken[self.name_last], np.nan),
        )

    def _support(self) -> np.ndarray:
        if not self.question.has_other_cells:
            return np.full(self.windows.count, np.nan)
        first, last = passage_spans(self.windows.corpus, self.passages.name.first)
        line = Windows(
            self.windows.corpus, np.maximum(first, self.passages.first), np.minimum(last, self.passages.last)
        )
        return self.question.row_support(self.passages.name.member, line)
