"""Split text into words and hash any run of them, a whole shard at a time and with no Python loop over words.

A run's hash is a polynomial over its folded characters, so two prefix sums give it for any span, and spellings with
the same `folding.key` have the same hash. Indexes store these hashes: changing them changes the index format.
"""

from __future__ import annotations

import hashlib
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import cache

import numpy as np

from suchas.text import wordlists
from suchas.text.folding import fold_char


class Mark:
    """Bits that say what stands in the gap before a word, and what the word looks like."""

    SPACE, HYPHEN, DOT, AMPERSAND, COMMA, COLON, OPEN, CLOSE, BAR, BANG, QUOTE, CELL, LINE = (1 << n for n in range(13))
    CAPITAL, NUMBER, SENTENCE = (1 << n for n in range(13, 16))
    GAP = (1 << 13) - 1


class Word(IntEnum):
    """Bits for the closed classes of `wordlists`."""

    FUNCTION_WORDS = 1
    ARTICLES = 2
    COPULAS = 4
    CONJUNCTIONS = 8
    CONNECTORS = 16
    PARTICLES = 32
    ABBREVIATIONS = 64
    MONTHS = 128


_UPPER, _LOWER, _DIGIT, _IDEOGRAPH, _ACCENT, _SILENT = (1 << n for n in range(16, 22))
_LETTER = _UPPER | _LOWER | _DIGIT | _IDEOGRAPH | _ACCENT
_GAPS = {
    "\n": Mark.LINE,
    "\t": Mark.CELL,
    "-‐‑–—−": Mark.HYPHEN,
    ".": Mark.DOT,
    "&": Mark.AMPERSAND,
    ",": Mark.COMMA,
    "，、،;；": Mark.COMMA | Mark.SPACE,
    ":/：／": Mark.COLON,
    "([{（【": Mark.OPEN,
    ")]}）】": Mark.CLOSE,
    "|•·*→»›†‡=\x1f": Mark.BAR,
    "!?": Mark.BANG,
    "。！？": Mark.BANG | Mark.SPACE,
}
_BASE = 0x9E3779B97F4A7C15
_WRAP = 1 << 64

# One entry per code point, filled in when the character is first met.
_KINDS = np.zeros(0x110000, np.uint32)
_VALUES = np.zeros(0x110000, np.uint64)
_FACTORS = np.zeros(0x110000, np.uint64)


def stable_hash(text: str) -> int:
    """A 64-bit hash that is the same on every machine and in every run."""
    return int.from_bytes(hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).digest(), "little")


def mix(first: np.ndarray, second: np.ndarray | int) -> np.ndarray:
    """A hash of two numbers, element by element."""
    mixed = first.astype(np.uint64) * np.uint64(_BASE) + np.asarray(second).astype(np.uint64)
    mixed ^= mixed >> np.uint64(31)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(29)
    return mixed


def _kind(char: str, folded: str) -> int:
    if folded == "":
        return _ACCENT if unicodedata.category(char) == "Mn" else _SILENT
    if folded == " ":
        listed = (bits for chars, bits in _GAPS.items() if char in chars)
        return next(listed, Mark.SPACE if char.isspace() else Mark.QUOTE)
    if char.isdigit():
        return _DIGIT
    if unicodedata.name(char, "").startswith(("CJK", "HIRAGANA", "KATAKANA", "THAI")):
        return _IDEOGRAPH
    return _UPPER if char.isupper() else _LOWER


def _learn(code: int) -> None:
    folded = fold_char(chr(code))
    letters = folded.strip()
    _VALUES[code] = sum(stable_hash(letter) * pow(_BASE, n, _WRAP) for n, letter in enumerate(letters)) % _WRAP
    _FACTORS[code] = pow(_BASE, len(letters), _WRAP)
    _KINDS[code] = _kind(chr(code), folded)


def _inverse(odd: np.ndarray) -> np.ndarray:
    """Inverses modulo 2**64, by Newton's method: each step doubles the bits that are right."""
    inverse = (odd * np.uint64(3)) ^ np.uint64(2)
    for _ in range(4):
        inverse *= np.uint64(2) - odd * inverse
    return inverse


class Tokens:
    """The words of one text, as parallel arrays. Offsets count characters; `breaks` force a word to end."""

    def __init__(self, text: str, breaks: np.ndarray | None = None) -> None:
        self.codes = np.frombuffer(f"{text}\n\n".encode("utf-32-le", "replace"), np.uint32)
        kinds = _KINDS.take(self.codes)
        if not kinds.all():
            for code in np.unique(self.codes[kinds == 0]).tolist():
                _learn(code)
            kinds = _KINDS.take(self.codes)
        self.starts, self.ends = _bounds(self.codes, kinds, breaks)
        self.marks, self.shapes = _marks(kinds, self.starts)
        self.words, self._factors = self._hash_words()
        self.classes = _classify(self.words) if text != _CLASS_TEXT else np.zeros(len(self), np.uint8)
        self._sum_words()
        self._mark_sentences()

    def __len__(self) -> int:
        return len(self.starts)

    def _hash_words(self) -> tuple[np.ndarray, np.ndarray]:
        powers = np.ones(len(self.codes) + 1, np.uint64)
        _FACTORS.take(self.codes, out=powers[1:], mode="clip")
        np.cumprod(powers, out=powers)
        values = _VALUES.take(self.codes)
        values *= powers[:-1]
        shift = _inverse(powers[self.starts])
        # Gaps are worth nothing, so a sum may run on to the next word.
        sums = np.add.reduceat(values, self.starts) if len(self) else shift
        return sums * shift, powers[self.ends] * shift

    def _sum_words(self) -> None:
        self._is_the = (self.classes & Word.ARTICLES > 0) & (self.ends - self.starts == 3)
        is_and = (self.classes & Word.CONJUNCTIONS > 0) & (self.ends - self.starts == 3)
        self._powers = np.ones(len(self) + 1, np.uint64)
        np.cumprod(np.where(is_and, np.uint64(1), self._factors), out=self._powers[1:])
        self._sums = np.zeros(len(self) + 1, np.uint64)
        np.cumsum(np.where(is_and, np.uint64(0), self.words) * self._powers[:-1], out=self._sums[1:])

    def _mark_sentences(self) -> None:
        shortened = (self.ends - self.starts == 1) & self.has(Mark.CAPITAL) | self.is_a(Word.ABBREVIATIONS)
        stop = self.has(Mark.BANG) | self.has(Mark.DOT) & (
            ~np.roll(shortened, 1) | self.is_a(Word.FUNCTION_WORDS) & (self.ends - self.starts > 1)
        )
        opens = self.has(Mark.CAPITAL) | (self.shapes & _IDEOGRAPH > 0)
        in_row = _same_line_has(self.has(Mark.CELL), self.has(Mark.LINE))
        begins = self.has(Mark.LINE) | stop & self.has(Mark.SPACE) & opens & ~self.has(Mark.COMMA) & ~in_row
        self.marks[begins] |= Mark.SENTENCE

    def has(self, bits: int) -> np.ndarray:
        """Which words carry any of these `Mark` bits."""
        return self.marks & bits > 0

    def is_a(self, bits: int) -> np.ndarray:
        """Which words are in any of these `Word` classes."""
        return self.classes & int(bits) > 0

    def ends_with(self, words: np.ndarray, suffix: str) -> np.ndarray:
        ends = self.ends[words]
        found = ends - self.starts[words] > len(suffix)
        for back, char in enumerate(reversed(suffix), 1):
            found &= self.codes[ends - back] == ord(char)
        return found

    def hash(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """The term that each span of words `first:last` spells."""
        first = first + (self._is_the[np.minimum(first, len(self) - 1)] & (last - first > 1))
        return (self._sums[last] - self._sums[first]) * _inverse(self._powers[first])

    def hash_swapped(self, first: np.ndarray, middle: np.ndarray, last: np.ndarray) -> np.ndarray:
        """The term of `middle:last` followed by `first:middle`, as "Ahlfors, Lars" is read."""
        shift = self._powers[last] * _inverse(self._powers[middle])
        return self.hash(middle, last) + shift * self.hash(first, middle)

    def within(self, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The spans of words that start inside each span of characters."""
        return np.searchsorted(self.starts, starts), np.searchsorted(self.starts, ends)

    def byte_offsets(self, offsets: np.ndarray) -> np.ndarray:
        """Character offsets as offsets into the text's UTF-8."""
        wide = np.flatnonzero(self.codes > 0x7F)
        extra = np.cumsum(1 + (self.codes[wide] > 0x7FF) + (self.codes[wide] > 0xFFFF).astype(np.int64))
        return offsets + np.concatenate([[0], extra])[np.searchsorted(wide, offsets)]


def _bounds(codes: np.ndarray, kinds: np.ndarray, breaks: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    inside = kinds & _LETTER > 0
    silent = np.flatnonzero(kinds == _SILENT)
    inside[silent] = inside[silent - 1] & inside[silent + 1]
    # A possessive is a word of its own, so that the name before it is found.
    silent = silent[np.isin(codes[silent], [ord("'"), ord("’")])]
    inside[silent[~inside[np.minimum(silent + 2, len(inside) - 1)] & (kinds[silent + 1] == _LOWER)]] = False
    cut = np.empty(len(kinds), bool)
    cut[0] = True
    np.not_equal(inside[1:], inside[:-1], out=cut[1:])
    ideographs = np.flatnonzero(kinds == _IDEOGRAPH)
    cut[ideographs] = cut[ideographs + 1] = True
    if breaks is not None:
        cut[breaks[kinds[breaks] != _LOWER]] = True
    cuts = np.flatnonzero(cut)
    words = np.flatnonzero(inside[cuts])
    return cuts[words], cuts[words + 1]


def _marks(kinds: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    shapes = np.bitwise_or.reduceat(kinds, starts) if len(starts) else kinds[:0]
    marks = np.roll(shapes & Mark.GAP, 1).astype(np.uint16)
    marks[:1] = Mark.LINE
    marks[shapes & _UPPER > 0] |= Mark.CAPITAL
    marks[(kinds[starts] == _DIGIT) & (shapes & _UPPER == 0)] |= Mark.NUMBER
    return marks, shapes


def _same_line_has(flag: np.ndarray, new_line: np.ndarray) -> np.ndarray:
    line = np.cumsum(new_line)
    return np.bincount(line[flag & ~new_line], minlength=len(line) + 1)[line] > 0


_CLASS_TEXT = "\n".join(" ".join(getattr(wordlists, kind.name).split()) for kind in Word)


@cache
def _class_table() -> tuple[np.ndarray, np.ndarray]:
    listed = Tokens(_CLASS_TEXT)
    hashes, word = np.unique(listed.words, return_inverse=True)
    classes = np.zeros(len(hashes), np.uint8)
    np.bitwise_or.at(classes, word, np.array(list(Word), np.uint8)[np.cumsum(listed.has(Mark.LINE)) - 1])
    return hashes, classes


def _classify(words: np.ndarray) -> np.ndarray:
    hashes, classes = _class_table()
    at = np.searchsorted(hashes[:-1], words)
    return np.where(hashes[at] == words, classes[at], 0).astype(np.uint8)


def tokenise_each(texts: Sequence[str]) -> tuple[Tokens, np.ndarray, np.ndarray]:
    """The words of several short texts, and the span of words that each text holds."""
    ends = np.cumsum([len(text) + 1 for text in texts], dtype=np.int64)
    tokens = Tokens("\n".join([*texts, "end"]))
    bounds = np.searchsorted(tokens.starts, np.concatenate([[0], ends]))
    return tokens, bounds[:-1], bounds[1:]


def term_hashes(names: Sequence[str]) -> np.ndarray:
    """The hash under which an index knows each name; 0 for one without letters or digits."""
    tokens, first, last = tokenise_each(names)
    return tokens.hash(first, last)
