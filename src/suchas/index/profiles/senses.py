"""The senses of names. Each definition, "X is a Dutch painter who …", is one sense of X, and keeps its words."""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np

from suchas.arrays.pairs import pack, unpack
from suchas.arrays.ragged import Rows, changes, distinct, find, numbered, order_by, pointers, spread
from suchas.text.tokens import Mark, Word

if TYPE_CHECKING:
    from suchas.index.read.corpus import Corpus

_BLOCK = 1 << 22  # words searched for definitions at a time
_NAME_REACH = 40  # words from a name to its copula, since dates and other spellings stand between
_PHRASE_WORDS = 14
_LEAD_WORDS = 56
_PAUSE = Mark.GAP & ~(Mark.SPACE | Mark.HYPHEN)


class Zone(IntEnum):
    """Where a word stands in "X is a Dutch painter from Delft. He married in 1653." It counts in its first zone."""

    HEAD = 0  # painter
    PHRASE = 1  # Dutch
    SENTENCE = 2  # Delft
    LEAD = 3  # married; only in the article on X


class Senses:
    """Senses are numbered in the order of their terms. A key is a word together with its zone."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.terms = np.asarray(arrays["sense.term"])
        self.tokens, self.sizes = arrays["sense.token"], arrays["sense.size"]  # where each one's name stands
        self.is_article = np.asarray(arrays["sense.article"]) > 0
        self.is_lower_case = np.asarray(arrays["sense.lower"]) > 0
        self.words = np.asarray(arrays["sense.words"])  # the term of key `k` is `words[k // len(Zone)]`
        self.keys = Rows(np.asarray(arrays["sense.keys.starts"]), arrays["sense.keys"])
        self.defined_entries = np.asarray(arrays["sense.listed"])  # by list: how many of its entries have a sense
        self.holders = Rows(np.asarray(arrays["sense.holders.starts"]), arrays["sense.holders"])

    def __len__(self) -> int:
        return len(self.terms)

    def of(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(which of `terms`, sense)."""
        terms = terms.astype(self.terms.dtype)
        return spread(np.searchsorted(self.terms, terms), np.searchsorted(self.terms, terms, "right"))

    def zones(self, words: np.ndarray) -> np.ndarray:
        """For each sense, the first zone that has any of these words, or `len(Zone)`."""
        known = find(self.words, words)
        first = np.full(len(self), len(Zone), np.uint8)
        for zone in reversed(Zone):
            first[self.holders.gather(known[known >= 0] * len(Zone) + zone)[1]] = zone
        return first

    def frequency(self, keys: np.ndarray, last: Zone) -> np.ndarray:
        """How many senses have each key's word in the zones up to `last`."""
        first = keys - keys % len(Zone)
        return self.holders.starts[first + last + 1] - self.holders.starts[first]


def find_senses(corpus: Corpus) -> dict[str, np.ndarray]:
    size = len(corpus.word_at)
    copulas = np.concatenate([_copulas(corpus, start, min(start + _BLOCK, size)) for start in range(0, size, _BLOCK)])
    term, token, length, is_article, copula = _defined(corpus, copulas)
    steps = range(0, len(term) + 1, _BLOCK // _LEAD_WORDS)
    parts = [_words(corpus, copula[n : n + steps.step], is_article[n : n + steps.step], n) for n in steps]
    sense, word, zone = (np.concatenate(column) for column in zip(*parts, strict=True))
    words, which = numbered(word)
    keys = which * len(Zone) + zone
    listed = corpus.listings.gather(distinct(term))[1]
    return {
        "sense.term": term.astype(np.int32),
        "sense.token": token,
        "sense.size": length.astype(np.uint8),
        "sense.article": is_article.astype(np.uint8),
        "sense.lower": _is_lower_case(corpus, token, length, copula).astype(np.uint8),
        "sense.words": words.astype(np.int32),
        "sense.keys.starts": pointers(np.bincount(sense, minlength=len(term))),
        "sense.keys": keys.astype(np.int32),
        "sense.holders.starts": pointers(np.bincount(keys, minlength=len(words) * len(Zone))),
        "sense.holders": sense[order_by(keys)].astype(np.int32),
        "sense.listed": np.bincount(listed, minlength=len(corpus.lists)).astype(np.int32),
    }


def _is_a(corpus: Corpus, tokens: np.ndarray, classes: int) -> np.ndarray:
    return corpus.classes[tokens.clip(0, len(corpus.word_at) - 1)] & int(classes) > 0


def _copulas(corpus: Corpus, start: int, end: int) -> np.ndarray:
    """The copulas in prose that go on as "is a", "was formerly a" or "is one of the" do."""
    found = start + np.flatnonzero(corpus.classes[start:end] & Word.COPULAS.value)
    found = found[(found + 4 < len(corpus.word_at)) & corpus.passage_is_prose[corpus.passages_at(found)]]
    one_of = (corpus.word_at[found + 2] == corpus.terms(["of"])[0]) & _is_a(corpus, found + 3, Word.ARTICLES)
    adverb = ~_is_a(corpus, found + 1, Word.CONNECTORS) & _is_a(corpus, found + 2, Word.ARTICLES)
    return found[_is_a(corpus, found + 1, Word.ARTICLES) | adverb | one_of]


def _defined(corpus: Corpus, copulas: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each sense's term, its name's token and length, whether it is a document's subject, and its copula."""
    doc = corpus.docs_at(copulas)
    title, title_size = corpus.doc_starts[doc].astype(np.int64), corpus.subject_sizes[doc].astype(np.int64)
    # A document defines its subject at the first copula that the subject's first or last word leads up to.
    early = np.flatnonzero((corpus.doc_subjects[doc] >= 0) & (np.arange(len(doc)) - np.searchsorted(doc, doc) < 3))
    owner, token = spread(np.maximum(copulas - _NAME_REACH, title + title_size)[early], copulas[early])
    ends = corpus.word_at[title[early]][owner], corpus.word_at[(title + title_size - 1)[early]][owner]
    word = corpus.word_at[token]
    named = early[distinct(owner[(word == ends[0]) | (word == ends[1])])]
    is_article = np.zeros(len(copulas), bool)
    is_article[named[changes(doc[named])]] = True

    opening = corpus.passage_spans(corpus.passages_at(copulas))[0].astype(np.int64)
    opening += _is_a(corpus, opening, Word.ARTICLES) & (corpus.term_at[opening] < 0)
    end = opening + corpus.size_at[opening]
    plain = (end == copulas) | (corpus.marks[end] & Mark.OPEN > 0) & (corpus.marks[copulas] & Mark.CLOSE > 0)
    term = np.where(is_article, corpus.doc_subjects[doc], np.where(plain, corpus.term_at[opening], -1))
    kept = np.flatnonzero(term >= 0)
    kept = kept[order_by(term[kept])]
    columns = term, np.where(is_article, title, opening), np.where(is_article, title_size, end - opening)
    return tuple(column[kept] for column in (*columns, is_article, copulas))


def _words(corpus: Corpus, copula: np.ndarray, is_article: np.ndarray, base: int) -> tuple[np.ndarray, ...]:
    """(sense, word, zone) for the content words after each copula."""
    sentence_end = corpus.passage_spans(corpus.passages_at(copula))[1].astype(np.int64)
    end = np.where(is_article, corpus.doc_ends(corpus.docs_at(copula)), sentence_end)
    sense, token = spread(copula + 1, np.minimum(end, copula + _LEAD_WORDS))
    word, marks, classes = corpus.word_at[token].astype(np.int64), corpus.marks[token], corpus.classes[token]
    small, beyond = classes & Word.FUNCTION_WORDS.value > 0, token >= sentence_end[sense]
    content = ~small & (marks & Mark.NUMBER == 0) & (word >= 0)

    def after(flags: np.ndarray) -> np.ndarray:
        """Which words have a flagged one before them in their definition."""
        before = np.cumsum(flags) - flags
        return before > np.maximum.accumulate(before * changes(sense))

    near = token - copula[sense] <= _PHRASE_WORDS
    past, present = _participles(corpus, word, token, near & content & (marks & Mark.CAPITAL == 0))
    breaks = small | (marks & _PAUSE > 0) | changes(sense)
    ends_phrase = np.roll(breaks | (marks & (Mark.CAPITAL | Mark.NUMBER) > 0), -1)
    begun = after(content)
    verb = (past | present) & ends_phrase & begun & ~small[np.arange(len(small)) - 1] & (marks & Mark.SPACE > 0)
    stop = small & (classes & (Word.CONJUNCTIONS | Word.ARTICLES) == 0) & (marks & Mark.SPACE > 0) & begun
    in_phrase = near & ~beyond & ~after(stop | verb) & ~(verb & past)
    is_head = in_phrase & np.roll(breaks | verb, -1) & ~past
    zone = np.select([is_head, in_phrase, ~beyond], [Zone.HEAD, Zone.PHRASE, Zone.SENTENCE], Zone.LEAD)
    cells = np.sort(pack(sense[content], word[content]) * len(Zone) + zone[content])
    cells = cells[changes(cells // len(Zone))]
    sense, word = unpack(cells // len(Zone))
    return sense + base, word, cells % len(Zone)


def _participles(corpus: Corpus, word: np.ndarray, token: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, ...]:
    """Which of the wanted words end as a past participle or an adverb does, and which as a present participle."""
    _, first, which = np.unique(word[wanted], return_index=True, return_inverse=True)
    spellings = corpus.texts.spans(token[wanted][first], token[wanted][first] + 1)
    found = np.zeros((2, len(word)), bool)
    for row, endings in enumerate((("ed", "ly"), ("ing",))):
        ending = [len(text) > 4 and text.endswith(endings) and not text.endswith("eed") for text in spellings]
        found[row, wanted] = np.array(ending, bool)[which]
    return tuple(found)


def _is_lower_case(corpus: Corpus, name: np.ndarray, size: np.ndarray, copula: np.ndarray) -> np.ndarray:
    """Whether a definition or what follows it has the name's last word in lower case, and no other capital in it."""
    owner, token = spread(
        (copula - 4).clip(0), np.minimum(copula + _LEAD_WORDS, corpus.doc_ends(corpus.docs_at(copula)))
    )
    last = name + size - 1
    same = np.flatnonzero(corpus.word_at[token] == corpus.word_at[last][owner])
    lower = np.bincount(owner[same], corpus.marks[token[same]] & Mark.CAPITAL == 0, len(name)) > 0
    return lower & ((size == 1) | (corpus.marks[last] & Mark.CAPITAL == 0))
