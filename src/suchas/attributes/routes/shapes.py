"""What a column's values look like, and where such values stand in windows of text.

Each value found has an identity: a hash that the spellings of one value share.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from suchas.arrays.ragged import distinct, find, runs, spread
from suchas.attributes.routes.phrases import Phrases, find_terms, listed_terms
from suchas.attributes.routes.windows import Windows, among, running
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.text.dates import MONTHS, YEAR, date_readings
from suchas.text.names import variants
from suchas.text.numbers import number_readings
from suchas.text.tokens import Mark, Word, mix, tokenise_each

_YEARS = range(1000, 2100)
_ORDINALS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
_CALENDAR = {str(n): n for n in (*range(100), *_YEARS)} | {f"0{n}": n for n in range(10)}
_CALENDAR |= {f"{n}{_ORDINALS.get(n, 'th')}": n for n in range(1, 32)} | {name: -n for name, n in MONTHS.items()}
_LONGEST_NAME = 10
_CODE_LETTERS = 4
_BREAKS = Mark.BAR | Mark.CELL | Mark.LINE
_BRACKETS = Mark.OPEN | Mark.CLOSE
_SEASON = re.compile(rf"({YEAR})(?:[-–/](\d\d|{YEAR}))?")
_QUANTITY = re.compile(r"[$€£¥₹]? ?([-−]?\d[\d,.]*)[%°]?(?: (\w{1,12}))?")


class Kind(Enum):
    YEAR = "year"
    DATE = "date"
    NUMBER = "number"
    TEXT = "text"


class Found(NamedTuple):
    """Values in some windows, in order."""

    first: np.ndarray  # positions
    last: np.ndarray
    identity: np.ndarray
    term: np.ndarray  # or -1
    nested: np.ndarray  # a known name inside a longer one: "Toronto" in "Toronto Argonauts"

    @classmethod
    def plain(cls, first: np.ndarray, last: np.ndarray, identity: np.ndarray) -> Found:
        return cls(first, last, identity, np.full(len(first), -1), np.zeros(len(first), bool))

    def where(self, kept: np.ndarray) -> Found:
        return Found(*(array[kept] for array in self))


def kind_of(texts: Sequence[str]) -> Kind:
    """The kind of most of some values. Beside plain years, "1932/33" is one more; beside numbers, a year is one."""
    kinds = Counter(map(_kind_of_one, texts))
    if Kind.YEAR in kinds and all(map(_SEASON.fullmatch, texts)):
        return Kind.YEAR
    if kinds[Kind.NUMBER] > kinds[Kind.YEAR] / 4:
        kinds[Kind.NUMBER] += kinds.pop(Kind.YEAR, 0)
    kind = kinds.most_common(1)[0][0]
    return Kind.TEXT if kind is Kind.NUMBER and len(set(map(_unit, texts)) - {""}) > 2 else kind


def _kind_of_one(text: str) -> Kind:
    if re.fullmatch(YEAR, text):
        return Kind.YEAR
    if any(date.day for date in date_readings(text).values()):
        return Kind.DATE
    return Kind.NUMBER if quantity(text) is not None and not _unit(text).istitle() else Kind.TEXT


def quantity(text: str) -> float | None:
    """The number in a value such as "$3.50" or "5,895 m"."""
    if not (found := _QUANTITY.fullmatch(text)) or (found[2] or "").isdecimal():
        return None
    readings = number_readings(found[1].lstrip("0") if found[1].isdecimal() and int(found[1][:9]) else found[1])
    return float(next(iter(readings.values()))) if readings else None


def _unit(text: str) -> str:
    return (found[2] or "") if (found := _QUANTITY.fullmatch(text)) else ""


def _years_of(text: str) -> list[int]:
    """A year, or both years of a season."""
    if not (found := _SEASON.fullmatch(text)):
        return []
    year = int(found[1])
    return [year, year + 1] if found[2] and str(year + 1).endswith(found[2]) else [year]


class Shape:
    def __init__(self, corpus: Corpus, kind: Kind, examples: Sequence[str], fillers: np.ndarray) -> None:
        """`fillers` are words that a value may have or lack: the "Party" of "Labour Party"."""
        self._corpus, self.kind, self.fillers = corpus, kind, fillers
        tokens, first, last = tokenise_each(examples)
        inner = tokens.marks[spread(first + 1, last)[1]]
        spaced = inner[inner & Mark.SPACE > 0]
        # Punctuation that the examples have inside them cuts no value: "In stock (20 available)".
        self._kept = int(np.bitwise_or.reduce(spaced, initial=0)) if examples else Mark.COMMA
        self._capitalised = all(not text[:1].islower() for text in examples)
        self._has_figures = not examples or any(char.isdigit() for text in examples for char in text[:2])
        self._is_code = bool(examples) and all(text.isalnum() and len(text) <= _CODE_LETTERS for text in examples)
        self._longest = max(_LONGEST_NAME, 2 * int((last - first).max(initial=0)))
        self.units = distinct(corpus.terms([_unit(text) for text in examples if kind is Kind.NUMBER and _unit(text)]))
        words = listed_terms(corpus, " ".join(_CALENDAR) if kind in (Kind.YEAR, Kind.DATE) else "0")
        self._calendar = np.sort(words), np.append(np.array(list(_CALENDAR.values()))[np.argsort(words)], 0)

    def find(self, windows: Windows, prose: np.ndarray, known: np.ndarray, edges: np.ndarray | None = None) -> Found:
        """`prose` says which windows are sentences. The `known` terms are found inside longer names too.

        Outside sentences, a value also ends at the positions `edges`.
        """
        if self.kind is Kind.YEAR:
            return self._years(windows)
        if self.kind is Kind.DATE:
            return self._dates(windows)
        if self.kind is Kind.NUMBER:
            return self._numbers(windows)
        first, last = self._names(windows, prose[windows.owner], edges)
        term, starts, ends = find_terms(windows, known)
        breaks = running(windows.has(_BREAKS | _BRACKETS))
        fits = (windows.has(Mark.CAPITAL)[starts] | (not self._capitalised)) & (breaks[ends] == breaks[starts + 1])
        hyphened = np.append(windows.marks & Mark.GAP == Mark.HYPHEN, False)
        fits &= ~hyphened[starts] & ~hyphened[ends]
        size = np.zeros(len(windows) + 1, np.int64)
        size[windows.mentions[0]] = windows.mentions[1] - windows.mentions[0]
        term = np.append(np.where(size[first] == last - first, windows.terms[first], -1), term[fits])
        nested = np.arange(len(term)) >= len(first)
        first, last = np.append(first, starts[fits]), np.append(last, ends[fits])
        identity = self._identities(windows.words, windows.classes, first, last)
        # Where a known term is a value already, that value takes the term.
        order = np.lexsort((nested, identity, first))
        first, last, identity, term, nested = (array[order] for array in (first, last, identity, term, nested))
        repeated = np.append(False, (first[1:] == first[:-1]) & (identity[1:] == identity[:-1]))[: len(first)]
        term[np.flatnonzero(repeated) - 1] = term[repeated]
        return Found(first, last, identity, term, nested).where(~repeated)

    def identify(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(which text, identity, a word to look for it by or -1) for the spellings of some values."""
        if self.kind is Kind.YEAR:
            which, year = np.array([(n, y) for n, t in enumerate(texts) for y in _years_of(t)], int).reshape(-1, 2).T
            return which, year.astype(np.uint64), self._corpus.terms(list(map(str, year.tolist())))
        if self.kind is Kind.DATE:
            dates = [(n, *date) for n, text in enumerate(texts) for date in list(date_readings(text).values())[:1]]
            which, year, month, day = np.array(dates, np.int64).reshape(-1, 4).T
            return which, _date_identity(year, month, day), self._corpus.terms([f"{y:02}" for y in year.tolist()])
        spellings = [(n, spelling) for n, text in enumerate(texts) for spelling in self._spellings(text)]
        phrases = Phrases(self._corpus, [spelling for _, spelling in spellings])
        known = phrases.size > 0
        identity = self._identities(phrases.words, phrases.classes, phrases.first[known], phrases.last[known])
        return np.array([n for n, _ in spellings], np.int64)[known], identity, phrases.rarest()[0][known]

    def _spellings(self, text: str) -> list[str]:
        if self.kind is Kind.TEXT or not (found := _QUANTITY.fullmatch(text)):
            return [text] if "(" in text else variants(text)[:7] or [text]
        plain = [number.partition(".") for number in number_readings(found[1]).values()]
        return [found[1], *(f"{int(whole):{by}} {fraction}" for whole, _, fraction in plain[:1] for by in ("", ","))]

    def _identities(self, words: np.ndarray, classes: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        hashed = mix(words, 1)
        if self.kind is Kind.NUMBER:  # 1.5 is not 5.1
            sums = running(hashed)
            return sums[last] - sums[first] + mix(words[first], 2)
        silent = (classes & (Word.ARTICLES | Word.CONJUNCTIONS) > 0) | among(self.fillers, words)
        sums = running(np.where(silent, np.uint64(0), hashed))
        spoken = sums[last] - sums[first]
        return np.where(spoken > 0, spoken, hashed[first])

    def _read(self, words: np.ndarray) -> np.ndarray:
        """The year or day that each word is, minus the month that it names, or 0."""
        return self._calendar[1][find(self._calendar[0], words)]

    def _years(self, windows: Windows) -> Found:
        at = np.flatnonzero(windows.has(Mark.NUMBER))
        year = self._read(windows.words[at])
        decimal = np.append(windows.marks & (Mark.GAP | Mark.NUMBER) == Mark.DOT | Mark.NUMBER, False)
        return Found.plain(at, at + 1, year.astype(np.uint64)).where(
            (year >= _YEARS[0]) & ~decimal[at] & ~decimal[at + 1]
        )

    def _dates(self, windows: Windows) -> Found:
        at = np.flatnonzero(windows.has(Mark.NUMBER)[2:] & ~windows.opens[1:-2] & ~windows.opens[2:-1])
        one, two, three = (self._read(windows.words[at + n]) for n in range(3))
        gaps = windows.marks[at + 1] & Mark.GAP, windows.marks[at + 2] & Mark.GAP
        tight = (gaps[0] == gaps[1]) & np.isin(gaps[0], (Mark.HYPHEN, Mark.COLON, Mark.DOT))
        figures = tight & (one > 0) & (two > 0) & (two <= 31) & (three > 0)
        iso = figures & (one >= _YEARS[0]) & (three <= 31)
        named = (one * two < 0) & (np.maximum(one, two) <= 31) & ((three >= _YEARS[0]) | tight & (three > 0))
        kept = iso | named | figures & (one <= 31) & (np.minimum(one, two) <= 12)
        identity = _date_identity(np.where(iso, one, three), np.abs(two), np.abs(np.where(iso, three, one)))
        return Found.plain(at, at + 3, identity).where(kept & ((gaps[0] | gaps[1]) & (_BREAKS | _BRACKETS) == 0))

    def _numbers(self, windows: Windows) -> Found:
        gap = windows.marks & Mark.GAP
        first, last = runs(windows.has(Mark.NUMBER), ((gap == Mark.COMMA) | (gap == Mark.DOT)) & ~windows.opens[:-1])
        has_unit = np.append(among(self.units, windows.words) & (gap == Mark.SPACE), False)[last] & ~windows.opens[last]
        return Found.plain(first, last + has_unit, self._identities(windows.words, windows.classes, first, last))

    def _names(self, windows: Windows, in_prose: np.ndarray, edges: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """In a sentence, the mentions; elsewhere, what stands between punctuation."""
        starts, ends = windows.mentions
        cuts, joining = self._cuts(windows, starts[~in_prose[starts]], ends[~in_prose[starts]])
        if edges is not None:
            cuts[edges[edges < len(cuts)]] = True
        first, last = runs(~in_prose & ~joining, ~cuts)
        wordy = running(~windows.has(Mark.NUMBER))
        kept = (last - first <= self._longest) & ((wordy[last] > wordy[first]) | self._has_figures)
        capital = windows.has(Mark.CAPITAL | Mark.NUMBER)
        stated = in_prose[starts] & (capital[starts] | (not self._capitalised))
        # A code may be spelt like a function word, or follow a name, and then is no mention.
        codes = np.flatnonzero(capital & ~windows.has(Mark.SENTENCE) & self._is_code)
        return (
            np.concatenate([first[kept], starts[stated], codes]),
            np.concatenate([last[kept], ends[stated], codes + 1]),
        )

    def _cuts(self, windows: Windows, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where a value begins, and the words that only join two. A comma or "and" parts names that lists know."""
        spaced = windows.has(Mark.SPACE)
        cuts = windows.has(Mark.COLON & ~self._kept) & spaced | windows.dashed & (not self._kept & Mark.HYPHEN)
        cuts[spread(starts + 1, ends)[1]] = False
        cuts |= windows.opens[:-1] | windows.has(_BREAKS | Mark.SENTENCE | (0 if self._kept & Mark.OPEN else _BRACKETS))
        # "American League East" is in the American League.
        cuts[1:] |= (among(self.fillers, windows.words) & ~cuts)[:-1] & windows.has(Mark.CAPITAL)[1:]
        joining = np.zeros(len(windows), bool)
        if self._kept & Mark.COMMA:
            return cuts, joining
        joined = (
            np.append(windows.has(Mark.COMMA) | windows.is_a(Word.CONJUNCTIONS), False)[ends] & ~windows.opens[ends]
        )
        starts, ends = starts[joined], ends[joined]
        listed = self._corpus.counts[windows.terms[starts], Count.LISTS] > 0
        starts, ends = starts[listed], ends[listed]
        marks, following = windows.marks[ends], windows.marks[np.minimum(ends + 1, len(windows) - 1)]
        shortened = (following & Mark.GAP == Mark.DOT) | windows.is_a(Word.ABBREVIATIONS)[ends]  # "Washington, D.C."
        comma = (marks & Mark.COMMA > 0) & spaced[ends]
        conjunction = windows.is_a(Word.CONJUNCTIONS)[ends] & (comma | (ends - starts > 1))
        cuts[ends[comma & ~shortened & ((marks & Mark.CAPITAL > 0) | (not self._capitalised))]] = True
        joining[ends[conjunction & (following & Mark.CAPITAL > 0)]] = True
        return cuts, joining


def _date_identity(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Figures alone settle neither the century nor which of them is the month."""
    return (year % 100 * 10_000 + np.minimum(month, day) * 100 + np.maximum(month, day)).astype(np.uint64)
