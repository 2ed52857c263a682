"""The words, numbers and marks of a batch of records, as parallel arrays."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from suchas.arrays.ragged import spread
from suchas.extractors.records.arrays import Array, among
from suchas.extractors.records.characters import code_points, per_character
from suchas.extractors.records.outline import Outline

SPACE, DIGIT, LOWER, UPPER, HAN, KANA, HANGUL, UNCASED, MARK = range(9)
GLUED, SPACED, TAGGED, LINE = range(4)  # what stands before a token
_ALL_CAPITALS, _DECIMAL, _SHORT_NUMBER, _YEAR = range(9, 13)  # shapes beyond the kinds; a mark is its own shape
COLONS = [ord(":"), ord("：")]

# The hyphen of "5-FU" is not the word that stands in "Title - Author".
_JOINERS, _INSIDE_A_WORD = [ord(mark) for mark in "-–/.:,"], 1 << 21


class Span(NamedTuple):
    """A derived label, over tokens."""

    first: int
    after: int
    label: int


class Window(NamedTuple):
    """A line, or the part of one that a record holds."""

    record: int
    start: int
    end: int
    line: int
    place: int  # among the record's lines, counted from the name's
    last: bool


@dataclass(frozen=True, slots=True)
class Tokens:
    windows: Array  # a row for each Window
    starts: Array
    ends: Array
    window: Array
    record: Array
    words: Array  # a hash that ignores case and takes all numbers as one word; a mark's code point
    kinds: Array
    shapes: Array
    gaps: Array  # one more than there are tokens


def _kind(char: str) -> int:
    if char.isspace():
        return SPACE
    if char.isdigit():
        return DIGIT
    if not char.isalpha() and unicodedata.category(char)[0] != "M":
        return MARK
    if char.isupper():
        return UPPER
    if char.islower() or char < "\u0370":
        return LOWER
    scripts = ((KANA, "\u3040", "\u30ff"), (HAN, "\u3400", "\u9fff"), (HANGUL, "\uac00", "\ud7af"))
    return next((kind for kind, first, last in scripts if first <= char <= last), UNCASED)


def _lower(char: str) -> int:
    return ord(char.lower()[0])


def _weights(places: Array) -> Array:
    return places * places * 7919 + places * 104_729 + 1


def word_hash(word: str) -> int:
    return int(code_points(word) @ _weights(np.arange(len(word))))


def tokenise(outline: Outline, windows: Sequence[Window]) -> Tokens:
    table = np.array(windows)
    lengths = table[:, 2] - table[:, 1]
    offsets = spread(table[:, 1], table[:, 2])[1]
    codes = code_points("".join([outline.text[window.start : window.end] for window in windows]))
    kinds = per_character(codes, _kind)
    opens = np.zeros(len(codes) + 1, bool)
    opens[np.cumsum(lengths) - lengths] = opens[-1] = True
    tagged = outline.edges[offsets]
    digits = kinds == DIGIT
    decimal = np.zeros(len(codes), bool)
    decimal[1:-1] = ((codes[1:-1] == ord(".")) | (codes[1:-1] == ord(","))) & digits[:-2] & digits[2:]
    decimal &= ~(opens[:-1] | opens[1:])
    groups = np.where(decimal, DIGIT, np.where(kinds == UPPER, LOWER, kinds))
    fresh = opens.copy()
    fresh[1:-1] |= (groups[1:] != groups[:-1]) | among(groups[1:], [MARK, HAN, KANA]) | tagged[1:]
    bounds = np.flatnonzero(fresh)
    firsts, sizes = bounds[:-1], np.diff(bounds)
    depths = np.arange(len(codes)) - np.repeat(firsts, sizes)
    words = np.add.reduceat(per_character(codes, _lower) * _weights(depths), firsts)
    has_decimal = np.add.reduceat(decimal, firsts) > 0

    solid = kinds[firsts] != SPACE
    firsts, sizes, words, has_decimal = firsts[solid], sizes[solid], words[solid], has_decimal[solid]
    lasts, kind = firsts + sizes - 1, kinds[firsts]
    shapes = np.where(kind == MARK, words, kind)
    shapes[(kind == UPPER) & (kinds[lasts] == UPPER) & (sizes > 1)] = _ALL_CAPITALS
    shapes[(kind == DIGIT) & (sizes < 3)] = _SHORT_NUMBER
    shapes[(kind == DIGIT) & (sizes == 4)] = _YEAR
    shapes[has_decimal] = _DECIMAL
    words[kind == DIGIT] = ord("0")

    window = np.cumsum(opens)[firsts] - 1
    tags_so_far = np.cumsum(tagged)
    gaps = np.full(len(firsts) + 1, LINE)
    gaps[1:-1] = np.where(tags_so_far[firsts[1:]] > tags_so_far[lasts[:-1]], TAGGED, firsts[1:] > lasts[:-1] + 1)
    gaps[1:-1][window[1:] != window[:-1]] = LINE
    words[among(words, _JOINERS) & (gaps[:-1] == GLUED) & (gaps[1:] == GLUED)] += _INSIDE_A_WORD
    return Tokens(table, offsets[firsts], offsets[lasts] + 1, window, table[window, 0], words, kind, shapes, gaps)


@dataclass(frozen=True, slots=True)
class Tagged:
    """The tokens with the HTML tags among them, as the paper's records have them (section 4)."""

    symbols: Array  # a token's word, or a negative number for a tag
    separators: Array  # whether each is a tag or a mark
    places: Array  # where each token stands among the symbols


def with_tags(outline: Outline, tokens: Tokens) -> Tagged:
    page = outline.page
    low, high = tokens.starts.min(), tokens.ends.max()
    elements = np.flatnonzero((outline.ends >= low) & (outline.starts <= high))
    names = np.array(
        [sum(ord(char) * 31**at for at, char in enumerate(page.tags[element][:5])) for element in elements.tolist()],
        int,
    )
    paired = outline.ends[elements] > outline.starts[elements]
    offsets = np.concatenate([outline.ends[elements[paired]][::-1], outline.starts[elements], tokens.starts])
    symbols = np.concatenate([-2 * names[paired][::-1], -2 * names - 1, tokens.words])
    order = np.argsort(offsets, kind="stable")
    separators = symbols < 0
    separators[-len(tokens.starts) :] = tokens.kinds == MARK
    return Tagged(symbols[order], separators[order], np.argsort(order)[-len(tokens.starts) :])
