"""Learn patterns from the sentences that hold seed pairs, and generalise them (Paşca et al. 2006)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from suchas.arrays.ragged import best
from suchas.extractors.patterns.pairs import SeedPairs
from suchas.extractors.patterns.sentences import BREAK, PAUSE, end_of, read
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.query.cosine import Neighbours, Vectors
from suchas.text.tokens import Mark, Word

_LONGEST_INFIX = 5
_AFFIX = 2
_EXAMPLES = 10  # for each pattern that is wanted
_SIMILAR_WORDS = 3
_SIMILAR = 0.08
_KNOWN = 12  # the contexts that a word must have been seen in before it is like any other
_CELLS = 4_000

# Closed classes of similar words. Any other word stands for itself, as its term.
ARTICLE, COPULA, CONJUNCTION, MONTH, NUMBER, CAPITALISED = range(-7, -1)
_CLASS_NAMES = dict(zip(range(-7, -1), ("<a>", "<is>", "<and>", "<month>", "<number>", "<Name>"), strict=True))


def symbols(corpus: Corpus, tokens: np.ndarray) -> np.ndarray:
    """What a pattern sees of each word."""
    found, classes, marks = read(corpus.word_at, tokens), read(corpus.classes, tokens), read(corpus.marks, tokens)
    found[(marks & (Mark.CAPITAL | Mark.SENTENCE) == Mark.CAPITAL) & (classes & Word.FUNCTION_WORDS.value == 0)] = (
        CAPITALISED
    )
    found[marks & Mark.NUMBER > 0] = NUMBER
    found[(classes & Word.MONTHS.value > 0) & (marks & Mark.CAPITAL > 0)] = MONTH
    for symbol, word in ((ARTICLE, Word.ARTICLES), (COPULA, Word.COPULAS), (CONJUNCTION, Word.CONJUNCTIONS)):
        found[classes & word.value > 0] = symbol
    return found


@dataclass(frozen=True)
class Pattern:
    """prefix A infix B postfix, where one of A and B is the member and the other its partner."""

    member_first: bool
    prefix: tuple[int, ...]
    infix: tuple[int, ...]
    postfix: tuple[int, ...]
    pauses: tuple[int, ...]  # the punctuation before each word of the infix, and before B
    shown: tuple[int, ...] = field(compare=False)  # a token that spells each word
    parent: int = field(default=-1, compare=False)  # the pattern in which a similar word was put to make this one

    @property
    def words(self) -> tuple[int, ...]:
        return (*self.prefix, *self.infix, *self.postfix)

    def spelled(self, corpus: Corpus) -> str:
        shown = np.array(self.shown, np.int64)
        spellings = zip(self.words, corpus.texts.spans(shown, shown + 1), strict=True)
        words = [_CLASS_NAMES.get(word, spelling.casefold()) for word, spelling in spellings]
        first, second = "XY" if self.member_first else "YX"
        start, end = len(self.prefix), len(self.prefix) + len(self.infix)
        signs = ((Mark.CLOSE, ") "), (Mark.COMMA, ", "), (Mark.COLON, ": "), (Mark.OPEN, "( "))
        middle = [
            "".join(sign for mark, sign in signs if pause & mark) + word
            for pause, word in zip(self.pauses, [*words[start:end], second], strict=True)
        ]
        return " ".join([*words[:start], first, *middle, *words[end:]])


def learn_patterns(corpus: Corpus, examples: SeedPairs, most: int) -> dict[Pattern, set[int]]:
    """At most `most` patterns that the most members share, and those members."""
    members: dict[Pattern, set[int]] = defaultdict(set)
    for member, pattern in _basic_patterns(corpus, examples, most * _EXAMPLES):
        members[pattern].add(member)
    ranked = sorted(members, key=lambda pattern: (-len(members[pattern]), len(pattern.words)))
    usable = (pattern for pattern in ranked if len(members[pattern]) > 1 or _may_recur(corpus, pattern))
    return {pattern: members[pattern] for pattern in islice(usable, most)}


def frequency(corpus: Corpus, word: int) -> int:
    """How often a word can be looked up: never, if it is a class or a function word."""
    return len(corpus.occurrences[word]) if word >= 0 else 0


def _may_recur(corpus: Corpus, pattern: Pattern) -> bool:
    """Whether a pattern that one member has is worth trying: it is short, and has a word that can be looked up."""
    return len(pattern.words) <= _LONGEST_INFIX - 1 and any(frequency(corpus, word) > 1 for word in pattern.words)


def _basic_patterns(corpus: Corpus, examples: SeedPairs, most: int) -> Iterator[tuple[int, Pattern]]:
    """Each example's infix: alone, with its prefix, and with its postfix."""
    first, second = np.minimum(examples.members, examples.partners), np.maximum(examples.members, examples.partners)
    joint = end_of(corpus, first)
    close = np.flatnonzero((second >= joint) & (second - joint <= _LONGEST_INFIX))
    close = close[:: len(close) // most + 1]
    first, joint, second, members = first[close], joint[close], second[close], examples.members[close]
    starts = [(first - _AFFIX, _AFFIX), (joint, _LONGEST_INFIX + 1), (end_of(corpus, second), _AFFIX)]
    tokens = np.concatenate([start[:, None] + np.arange(size) for start, size in starts], axis=1)
    words, marks = symbols(corpus, tokens), read(corpus.marks, tokens)
    opens = (read(corpus.marks, tokens[:, :_AFFIX] + 1) & BREAK > 0).any(axis=1)
    closes = (marks[:, -_AFFIX:] & BREAK > 0).any(axis=1)
    columns = (corpus.term_at[members], members == first, second - joint, opens, closes, tokens, words, marks)
    for member, leads, size, no_prefix, no_postfix, shown, word, mark in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        within = slice(_AFFIX, _AFFIX + size)
        infix, gaps = tuple(word[within]), mark[_AFFIX : _AFFIX + size + 1]
        # A series has a pattern of its own, and two names that touch are one name.
        if any(gap & BREAK for gap in gaps) or CONJUNCTION in infix[-2:] or {*infix} <= {CAPITALISED}:
            continue
        bare = Pattern(leads, (), infix, (), tuple(gap & PAUSE for gap in gaps), tuple(shown[within]))
        yield member, bare
        if not no_prefix:
            yield member, replace(bare, prefix=tuple(word[:_AFFIX]), shown=(*shown[:_AFFIX], *bare.shown))
        if not no_postfix:
            yield member, replace(bare, postfix=tuple(word[-_AFFIX:]), shown=(*bare.shown, *shown[-_AFFIX:]))


def generalise(corpus: Corpus, patterns: list[Pattern], most: int) -> list[Pattern]:
    """More patterns, made by putting distributionally similar words in the infixes of at most `most` of these."""
    slots = [
        (number, place)
        for number, pattern in enumerate(patterns)
        for place, word in enumerate(pattern.infix)
        if not pattern.prefix
        and not pattern.postfix
        and frequency(corpus, word)
        and corpus.web.term_totals[word] >= _KNOWN
    ]
    made = []
    for number, place in slots[:most]:
        pattern = patterns[number]
        for word in similar_words(corpus, pattern.infix[place]):
            infix = (*pattern.infix[:place], word, *pattern.infix[place + 1 :])
            shown = (*pattern.shown[:place], int(corpus.occurrences[word][0]), *pattern.shown[place + 1 :])
            made.append(replace(pattern, infix=infix, shown=shown, parent=number))
    return [pattern for pattern in dict.fromkeys(made) if pattern not in patterns]


def similar_words(corpus: Corpus, word: int) -> list[int]:
    vector = Vectors(1, *corpus.web.rows(np.array([word]), _CELLS))
    near = Neighbours(corpus.web, vector, _CELLS)
    terms, likeness = near.terms, near.supported
    # Only a part of each vector is read, so a likeness counts by its share of the word's own.
    fits = (terms != word) & (likeness > _SIMILAR * likeness[terms == word].sum())
    fits &= corpus.counts[terms, Count.LOWER_CASE] > corpus.counts[terms, Count.CAPITALISED]
    fits &= (corpus.web.term_totals[terms] >= _KNOWN) & (corpus.occurrences.sizes(terms) > 0)
    return terms[fits][best(likeness[fits], _SIMILAR_WORDS)].tolist()
