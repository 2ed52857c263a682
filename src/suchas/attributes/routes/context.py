"""The chosen passages, and what each says around its member's name whatever the value."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from suchas.arrays.pairs import distinct_pairs
from suchas.arrays.ragged import find, spread, tally
from suchas.attributes.routes.passages import Passages
from suchas.attributes.routes.question import Question, terms_of
from suchas.attributes.routes.windows import Windows, among, passage_spans, ranks, running
from suchas.query.search import Features
from suchas.text.tokens import Mark, Word
from suchas.text.wordlists import PRONOUNS

FAR = 99
CLOSE = 8  # words, for a value to count as beside a telling word
_MOST_ENTRIES = 2000  # of one list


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
        self.rivals = running(among(members.names.own_terms, windows.terms) & ~self.of_name)

    def flag(self, flags: np.ndarray, at: np.ndarray) -> np.ndarray:
        """The flags at some positions, and NaN for position -1."""
        return np.where(at >= 0, flags.take(at, mode="clip"), np.nan) if len(flags) else at * np.nan

    @cached_property
    def features(self) -> Features:
        """By passage: what it says around the name, whatever the value."""
        windows, question, name = self.windows, self.question, self.passages.name
        every, start = np.arange(windows.count), windows.bounds[:-1]
        cue = np.where(self.is_named, windows.before(self.is_cue, self.name_first, every), -1)
        held = [windows.holds(cues) for cues in question.cues_by_word]
        pronouns = terms_of(windows.corpus, PRONOUNS.split())
        unnamed = np.where(self.is_named, 0, np.nan)
        return {
            "in.prose": self.passages.is_prose,
            "in.own_page": ~self.is_named,
            "name.form": name.form,
            "name.place": self.name_first - start + unnamed,
            "name.after_cue": gap_to(cue, self.name_first) + unnamed,
            "name.before_cue": gap_to(windows.after(self.is_cue, self.name_last, every), self.name_last) + unnamed,
            "name.cue_strangers": np.where(cue >= 0, self.strangers[self.name_first] - self.strangers[cue], np.nan),
            "name.after_connector": self.flag(np.roll(windows.is_a(Word.CONNECTORS), 1), self.name_first) + unnamed,
            "name.runs_on": self.flag((windows.marks & Mark.GAP == Mark.SPACE) & self.is_content, self.name_last),
            "passage.number": np.where(self.is_named, np.nan, self.passages.number),
            "passage.offset": name.first - windows.corpus.doc_starts[windows.corpus.docs_at(name.first)],
            "passage.cues": np.mean(held, axis=0) if held else every * np.nan,
            "passage.topic": question.members.coverage(windows),
            "passage.members": np.diff(self.rivals[windows.bounds]),
            "passage.pronoun": gap_to(windows.after(among(pronouns, windows.words), start, every), start),
            "passage.name_word": gap_to(windows.after(self.of_name, start, every), start),
            "passage.copula": gap_to(windows.after(windows.is_a(Word.COPULAS), self.name_last, every), self.name_last),
            "passage.support": self._support(),
        } | self.lists[1]

    @cached_property
    def lists(self) -> tuple[np.ndarray, Features]:
        """By passage: of the lists that its name is an entry of, the one most like the set, or -1; and its features."""
        members, corpus, name = self.question.members, self.windows.corpus, self.passages.name
        docs, counts = tally(corpus.docs_at(name.first[self.is_named & ~self.passages.is_prose]))
        docs = docs[counts > 2]
        docs = docs.astype(corpus.list_docs.dtype)
        _, lists = spread(np.searchsorted(corpus.list_docs, docs), np.searchsorted(corpus.list_docs, docs, "right"))
        owner, slots = corpus.lists.slots(lists, _MOST_ENTRIES)
        sizes, mention = (
            np.bincount(owner, minlength=len(lists)),
            find(members.mentions.first, corpus.entry_tokens[slots]),
        )
        owner, mention = owner[mention >= 0], mention[mention >= 0]
        pairs = distinct_pairs(owner, members.mentions.member[mention])
        named = np.bincount(pairs.first, members.accepted[pairs.second], len(lists))
        share = named / max(members.accepted.sum(), 1)
        purity = np.bincount(owner, minlength=len(lists)) / np.maximum(sizes, 1)
        chosen = np.flatnonzero(ranks(mention, (share * purity)[owner]) == 0)
        chosen = chosen[np.argsort(mention[chosen])]
        at = np.where(self.is_named, find(members.mentions.first[mention[chosen]], name.first), -1)
        listed = np.append(owner[chosen], -1)[at]
        features = {"list.members": np.minimum(named, 20), "list.share": share, "list.purity": purity}
        return listed, {feature: np.append(values, np.nan)[listed] for feature, values in features.items()}

    def _support(self) -> np.ndarray:
        if not self.question.has_other_cells:
            return np.full(self.windows.count, np.nan)
        first, last = passage_spans(self.windows.corpus, self.passages.name.first)
        line = Windows(
            self.windows.corpus, np.maximum(first, self.passages.first), np.minimum(last, self.passages.last)
        )
        return self.question.row_support(self.passages.name.member, line)
