"""Split text into words and hash any run of them, a whole shard at a time and with no Python loop over words.

A run's hash is a polynomial over its folded characters, so two prefix sums give it for any span, and spellings with
the same `folding.key` have the same hash. Indexes store these hashes: changing them changes the index format.
"""

from __future__ import annotations

import hashlib
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, cached_property
from itertools import count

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


LONGEST_PASSAGE = 1_000
"""In words. Queries read the whole passage around each mention, so its length must not grow with the text's."""

_UPPER, _LOWER, _DIGIT, _IDEOGRAPH, _ACCENT, _SILENT = (1 << n for n in range(16, 22))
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
_BLOCK = 1 << 15  # numbers worked on at a time, so that the steps between stay in the processor's cache
_WORDS_IN_A_BLOCK = _BLOCK // 6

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
        kinds = _kinds_of(self.codes)
        self.starts, self.ends = _bounds(self.codes, kinds, breaks)
        self.marks, self.shapes = _marks(kinds, self.starts)
        self.words, factors = self._hash_words()
        self.classes = _classify(self.words) if text != _CLASS_TEXT else np.zeros(len(self), np.uint8)
        self._sum_words(factors)
        self._mark_sentences()

    def __len__(self) -> int:
        return len(self.starts)

    def _hash_words(self) -> tuple[np.ndarray, np.ndarray]:
        """Each word's hash, and the factor by which it shifts what follows it."""
        words, factors = np.empty(len(self), np.uint64), np.empty(len(self), np.uint64)
        for first in range(0, len(self), _WORDS_IN_A_BLOCK):
            block = slice(first, first + _WORDS_IN_A_BLOCK)
            start = self.starts[first]
            starts, ends = self.starts[block] - start, self.ends[block] - start
            words[block], factors[block] = _hash_block(self.codes[start : start + ends[-1]], starts, ends)
        return words, factors

    def _sum_words(self, factors: np.ndarray) -> None:
        three_letters = self.ends - self.starts == 3
        self._is_the = self.is_a(Word.ARTICLES) & three_letters
        ands = np.flatnonzero(self.is_a(Word.CONJUNCTIONS) & three_letters)
        factors[ands] = 1
        self._powers = np.ones(len(self) + 1, np.uint64)
        np.cumprod(factors, out=self._powers[1:])
        # One inversion serves for all: the inverse of a prefix's product is the rest's product over the whole's.
        rest = np.concatenate([factors, _inverse(self._powers[-1:])])
        self._inverses = np.cumprod(rest[::-1], out=rest[::-1])[::-1]
        self._sums = np.zeros(len(self) + 1, np.uint64)
        np.multiply(self.words, self._powers[:-1], out=self._sums[1:])
        self._sums[ands + 1] = 0
        np.cumsum(self._sums, out=self._sums)

    def _mark_sentences(self) -> None:
        one_letter = self.ends - self.starts == 1
        shortened = one_letter & self.has(Mark.CAPITAL) | self.is_a(Word.ABBREVIATIONS)
        stop = self.has(Mark.BANG) | self.has(Mark.DOT) & (
            ~np.roll(shortened, 1) | self.is_a(Word.FUNCTION_WORDS) & ~one_letter
        )
        opens = self.has(Mark.CAPITAL) | (self.shapes & _IDEOGRAPH > 0)
        in_row = _in_rows(self.has(Mark.CELL), self.has(Mark.LINE))
        begins = self.has(Mark.LINE) | stop & self.has(Mark.SPACE) & opens & ~self.has(Mark.COMMA) & ~in_row
        self.marks |= _bounded(begins) * np.uint16(Mark.SENTENCE)

    def has(self, bits: int) -> np.ndarray:
        """Which words carry any of these `Mark` bits."""
        return self.marks & bits > 0

    def is_a(self, bits: int) -> np.ndarray:
        """Which words are in any of these `Word` classes."""
        return self.classes & int(bits) > 0

    def ends_with(self, words: np.ndarray, suffix: str) -> np.ndarray:
        ends = self.ends[words]
        found = self.codes[ends - 1] == ord(suffix[-1])
        likely = np.flatnonzero(found)
        ends = ends[likely]
        fits = ends - self.starts[words[likely]] > len(suffix)
        for back, char in enumerate(reversed(suffix[:-1]), 2):
            fits &= self.codes[ends - back] == ord(char)
        found[likely] = fits
        return found

    def hash(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """The term that each span of words `first:last` spells."""
        first = first + (self._is_the[np.minimum(first, len(self) - 1)] & (last - first > 1))
        return (self._sums[last] - self._sums[first]) * self._inverses[first]

    def hash_swapped(self, first: np.ndarray, middle: np.ndarray, last: np.ndarray) -> np.ndarray:
        """The term of `middle:last` followed by `first:middle`, as "Ahlfors, Lars" is read."""
        shift = self._powers[last] * self._inverses[middle]
        return self.hash(middle, last) + shift * self.hash(first, middle)

    def within(self, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The spans of words that start inside each span of characters."""
        return np.searchsorted(self.starts, starts), np.searchsorted(self.starts, ends)

    def byte_offsets(self, offsets: np.ndarray) -> np.ndarray:
        """Character offsets as offsets into the text's UTF-8."""
        return offsets + self._extra_bytes[offsets]

    @cached_property
    def _extra_bytes(self) -> np.ndarray:
        """By how much the UTF-8 before each character is longer than its characters."""
        wide = np.flatnonzero(self.codes > 0x7F)
        extra = np.cumsum(1 + (self.codes[wide] > 0x7FF) + (self.codes[wide] > 0xFFFF))
        return np.repeat(np.append(0, extra).astype(np.int32), np.diff(wide, prepend=-1, append=len(self.codes)))


def _kinds_of(codes: np.ndarray) -> np.ndarray:
    kinds = np.empty(len(codes), np.uint32)
    for start in range(0, len(codes), _BLOCK):
        block, found = codes[start : start + _BLOCK], kinds[start : start + _BLOCK]
        if not _KINDS.take(block, out=found, mode="clip").min():
            for code in set(block[found == 0].tolist()):
                _learn(code)
            _KINDS.take(block, out=found, mode="clip")
    return kinds


def _hash_block(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    codes = codes.astype(np.intp)
    powers = np.ones(len(codes) + 1, np.uint64)
    np.cumprod(_FACTORS.take(codes), out=powers[1:])
    shift = _inverse(powers[starts])
    # Gaps are worth nothing, so a sum may run on to the next word.
    sums = np.cumsum(_VALUES.take(codes) * powers[:-1])[ends - 1]
    return np.diff(sums, prepend=np.uint64(0)) * shift, powers[ends] * shift


def _bounds(codes: np.ndarray, kinds: np.ndarray, breaks: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    inside = kinds > Mark.GAP  # letters and digits, and the silent characters, which their neighbours settle
    silent = np.flatnonzero(kinds == _SILENT)
    inside[silent] = False
    inside[silent] = inside[silent - 1] & inside[silent + 1]
    # A possessive is a word of its own, so that the name before it is found.
    silent = silent[(codes[silent] == ord("'")) | (codes[silent] == ord("’"))]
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
    return cuts.take(words), cuts[1:].take(words)


def _marks(kinds: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    shapes = np.bitwise_or.reduceat(kinds, starts) if len(starts) else kinds[:0]
    marks = np.roll(shapes & Mark.GAP, 1).astype(np.uint16)
    marks[:1] = Mark.LINE
    capital = shapes & _UPPER > 0
    marks |= capital * np.uint16(Mark.CAPITAL) | ((kinds[starts] == _DIGIT) & ~capital) * np.uint16(Mark.NUMBER)
    return marks, shapes


def _in_rows(new_cell: np.ndarray, new_line: np.ndarray) -> np.ndarray:
    """Which words stand in a line of several cells. A very long line is prose with a stray tab."""
    lines = np.flatnonzero(new_line)
    sizes = np.diff(lines, append=len(new_line))
    return np.repeat(np.logical_or.reduceat(new_cell & ~new_line, lines) & (sizes <= LONGEST_PASSAGE), sizes)


def _bounded(begins: np.ndarray) -> np.ndarray:
    """Begin a new passage wherever one runs too long, as in text without punctuation."""
    edges = np.append(np.flatnonzero(begins), len(begins))
    for long in np.flatnonzero(np.diff(edges) > LONGEST_PASSAGE).tolist():
        begins[edges[long] : edges[long + 1] : LONGEST_PASSAGE] = True
    return begins


_CLASS_TEXT = "\n".join(" ".join(getattr(wordlists, kind.name).split()) for kind in Word)


@cache
def _class_table() -> tuple[np.ndarray, np.ndarray]:
    """The listed words' hashes and classes, in a table so long that no two have the same remainder."""
    listed = Tokens(_CLASS_TEXT)
    known = set(listed.words.tolist())
    size = next(size for size in count(len(known) ** 2 // 4) if len({word % size for word in known}) == len(known))
    hashes, classes, slots = np.zeros(size, np.uint64), np.zeros(size, np.uint8), listed.words % size
    hashes[slots] = listed.words
    np.bitwise_or.at(classes, slots, np.array(list(Word), np.uint8)[np.cumsum(listed.has(Mark.LINE)) - 1])
    return hashes, classes


def _classify(words: np.ndarray) -> np.ndarray:
    hashes, classes = _class_table()
    slots = (words % len(hashes)).view(np.int64)
    return classes.take(slots) * (hashes.take(slots) == words)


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
