"""What a column's values look like, and where such values stand in some windows of text.

Each value found has an identity: a hash that the spellings of one value share.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from suchas.arrays.pairs import pack, unpack
from suchas.arrays.ragged import find, runs, spread
from suchas.attributes.routes.windows import Windows, among, running
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.text.dates import MONTHS, YEAR, date_readings
from suchas.text.names import variants
from suchas.text.numbers import number_readings
from suchas.text.tokens import Mark, Word, mix, tokenise_each

_YEARS = range(1000, 2100)
_ORDINALS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
_SIGNS = "$€£¥%° "
_LONGEST_NAME = 10
_HARD = Mark.OPEN | Mark.CLOSE | Mark.BAR | Mark.CELL | Mark.LINE
_SEASON = re.compile(rf"({YEAR})(?:[-–/](\d\d|{YEAR}))?")
_ADDRESS = re.compile(r"[^,]*[^\W\d], [^\W\d].*")


class Kind(Enum):
    YEAR = "year"
    DATE = "date"
    NUMBER = "number"
    TEXT = "text"


class Found(NamedTuple):
    """Spans of some windows, in order."""

    first: np.ndarray
    last: np.ndarray
    identity: np.ndarray

    def where(self, kept: np.ndarray) -> Found:
        return Found(self.first[kept], self.last[kept], self.identity[kept])


def kind_of(text: str) -> Kind:
    if re.fullmatch(YEAR, text):
        return Kind.YEAR
    if any(date.day for date in date_readings(text).values()):
        return Kind.DATE
    return Kind.NUMBER if text.isdecimal() or number_readings(text.strip(_SIGNS)) else Kind.TEXT


def _years_of(text: str) -> list[int]:
    """A year, or both years of a season."""
    if not (found := _SEASON.fullmatch(text)):
        return []
    year = int(found[1])
    return [year, year + 1] if found[2] and str(year + 1).endswith(found[2]) else [year]


class Calendar:
    """The corpus's words for years, months and days."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    @cached_property
    def _numbers(self) -> tuple[np.ndarray, np.ndarray]:
        meanings = {str(n): n for n in (*range(100), *_YEARS)} | {f"0{n}": n for n in range(10)}
        meanings |= {f"{n}{_ORDINALS.get(n, 'th')}": n for n in range(1, 32)}
        meanings |= {name: -month for name, month in MONTHS.items()}
        words = self._corpus.terms(list(meanings))
        order = np.argsort(words)
        return words[order], np.append(np.array(list(meanings.values()))[order], 0)

    def read(self, words: np.ndarray) -> np.ndarray:
        """The number that each word is, minus the month that it names, or 0."""
        known, meanings = self._numbers
        return meanings[find(known, words)]


class Shape:
    def __init__(
        self, corpus: Corpus, calendar: Calendar, examples: Sequence[str], fillers: np.ndarray, fallback: Kind
    ) -> None:
        """`fillers` are words that a value may have or lack: the "Party" of "Labour Party".

        `fallback` is the kind to assume when there are no examples.
        """
        self._corpus, self._calendar, self.fillers = corpus, calendar, fillers
        # Beside plain years, "1932/33" is one more.
        if any(kind_of(text) is Kind.YEAR for text in examples):
            examples = [str(_years_of(text)[0]) if _years_of(text) else text for text in examples]
        kinds = Counter(map(kind_of, examples) if examples else [fallback])
        self.kind = Kind.NUMBER if kinds.keys() == {Kind.YEAR, Kind.NUMBER} else kinds.most_common(1)[0][0]
        self._capitalised = all(not text[:1].islower() for text in examples)
        self._has_commas = 2 * sum(bool(_ADDRESS.fullmatch(text)) for text in examples) > len(examples)
        self._has_figures = not examples or any(char.isdigit() for text in examples for char in text[:2])
        self._longest = max(_LONGEST_NAME, 2 * max((len(text.split()) for text in examples), default=0))

    def find(self, windows: Windows, prose: np.ndarray | None = None, labelled: bool = False) -> Found:
        """`prose` says which stretches are sentences. In `labelled` text, a colon parts two things."""
        if self.kind is Kind.YEAR:
            return self.years(windows)
        if self.kind is Kind.DATE:
            return self._dates(windows)
        first, last = self._numbers(windows) if self.kind is Kind.NUMBER else self._names(windows, prose, labelled)
        return Found(first, last, self.identities(windows.words, windows.classes, first, last))

    def identify(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(which text, identity, a word to look for it by) for the spellings of some values."""
        if self.kind in (Kind.YEAR, Kind.DATE):
            return self._identify_dates(texts)
        spellings = [(n, spelling) for n, text in enumerate(texts) for spelling in self._spellings(text)]
        tokens, first, last = tokenise_each([spelling for _, spelling in spellings])
        words = self._corpus.terms_by_hash(tokens.words)
        unknown = running(words < 0)
        known = (unknown[last] == unknown[first]) & (last > first)
        first, last = first[known], last[known]
        which = np.array([n for n, _ in spellings], np.int64)[known]
        return which, self.identities(words, tokens.classes, first, last), self.rarest(words, first, last)

    def rarest(self, words: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """The word of each span that is the best to look for it by."""
        if not len(first):
            return first
        sizes = self._corpus.occurrences.sizes(np.maximum(words, 0).astype(np.int64)).astype(np.int64)
        useless = (sizes == 0) | among(self.fillers, words)
        if self.kind is Kind.DATE:
            useless |= self._calendar.read(words) < _YEARS[0]
        ranked = np.append(pack(np.where(useless, 1 << 30, sizes), np.maximum(words, 0)), 0)
        return unpack(np.minimum.reduceat(ranked, np.stack([first, last], 1).ravel())[::2]).second

    def _spellings(self, text: str) -> list[str]:
        if self.kind is Kind.TEXT:
            return variants(text) or [text]
        plain = [number.partition(".") for number in number_readings(text.strip(_SIGNS)).values()]
        return [text, *(f"{int(whole):{by}} {fraction}" for whole, _, fraction in plain[:1] for by in ("", ","))]

    def _identify_dates(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if self.kind is Kind.YEAR:
            dates = [(n, year, 0, 0) for n, text in enumerate(texts) for year in _years_of(text)]
        else:
            dates = [(n, *date) for n, text in enumerate(texts) for date in list(date_readings(text).values())[:1]]
        which, year, month, day = np.array(dates, np.int64).reshape(-1, 4).T
        identity = year.astype(np.uint64) if self.kind is Kind.YEAR else _date_identity(year, month, day)
        return which, identity, self._corpus.terms([f"{number:02}" for number in year.tolist()])

    def identities(self, words: np.ndarray, classes: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        hashed = mix(words, 1)
        if self.kind is Kind.NUMBER:  # 1.5 is not 5.1
            sums = running(hashed)
            return sums[last] - sums[first] + mix(words[first], 2)
        silent = (classes & (Word.ARTICLES | Word.CONJUNCTIONS) > 0) | among(self.fillers, words)
        sums = running(np.where(silent, np.uint64(0), hashed))
        spoken = sums[last] - sums[first]
        return np.where(spoken > 0, spoken, hashed[first])

    def identities_of(self, values: Windows) -> np.ndarray:
        """Each stretch is one value."""
        return self.identities(values.words, values.classes, values.bounds[:-1], values.bounds[1:])

    def years(self, windows: Windows) -> Found:
        at = np.flatnonzero(windows.has(Mark.NUMBER))
        year = self._calendar.read(windows.words[at])
        at, year = at[year >= _YEARS[0]], year[year >= _YEARS[0]]
        decimal = np.append(windows.marks & (Mark.GAP | Mark.NUMBER) == Mark.DOT | Mark.NUMBER, False)
        return Found(at, at + 1, year.astype(np.uint64)).where(~decimal[at] & ~decimal[at + 1])

    def _dates(self, windows: Windows) -> Found:
        at = np.flatnonzero(windows.has(Mark.NUMBER)[2:] & ~windows.opens[1:-2] & ~windows.opens[2:-1])
        one, two, three = (self._calendar.read(windows.words[at + n]) for n in range(3))
        gaps = windows.marks[at + 1] & Mark.GAP, windows.marks[at + 2] & Mark.GAP
        tight = (gaps[0] == gaps[1]) & np.isin(gaps[0], (Mark.HYPHEN, Mark.COLON, Mark.DOT))
        figures = tight & (one > 0) & (two > 0) & (two <= 31) & (three > 0)
        iso = figures & (one >= _YEARS[0]) & (three <= 31)
        named = (one * two < 0) & (np.maximum(one, two) <= 31) & ((three >= _YEARS[0]) | tight & (three > 0))
        kept = ((gaps[0] | gaps[1]) & _HARD == 0) & (iso | named | figures & (one <= 31) & (np.minimum(one, two) <= 12))
        identity = _date_identity(np.where(iso, one, three), np.abs(two), np.abs(np.where(iso, three, one)))
        return Found(at, at + 3, identity).where(kept)

    def _numbers(self, windows: Windows) -> tuple[np.ndarray, np.ndarray]:
        gap = windows.marks & Mark.GAP
        joined = ((gap == Mark.COMMA) | (gap == Mark.DOT)) & ~windows.opens[:-1]
        return runs(windows.has(Mark.NUMBER), joined)

    def _names(self, windows: Windows, prose: np.ndarray | None, labelled: bool) -> tuple[np.ndarray, np.ndarray]:
        """In a sentence, the mentions; elsewhere, what stands between punctuation."""
        starts, ends = windows.mentions()
        in_prose = np.zeros(len(windows), bool) if prose is None else prose[windows.owner]
        cuts, joining = self._cuts(windows, starts[~in_prose[starts]], ends[~in_prose[starts]], labelled)
        first, last = runs(~in_prose & ~joining, ~cuts)
        wordy = running(~windows.has(Mark.NUMBER))
        kept = (last - first <= self._longest) & ((wordy[last] > wordy[first]) | self._has_figures)
        stated = in_prose[starts] & (windows.has(Mark.CAPITAL | Mark.NUMBER)[starts] | (not self._capitalised))
        starts = self._past_titles(windows, starts, ends)
        first, last = np.append(first[kept], starts[stated]), np.append(last[kept], ends[stated])
        order = np.argsort(first, kind="stable")
        return first[order], last[order]

    def _past_titles(self, windows: Windows, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """ "Leader of the Labour Party" names the Labour Party."""
        long = np.flatnonzero(ends - starts > 4)
        long = long[among(self.fillers, windows.words[ends[long] - 1])]
        owner, at = spread(starts[long] + 2, ends[long] - 2)
        joint = (windows.classes[at] & Word.ARTICLES.value > 0) & (windows.classes[at - 1] & Word.CONNECTORS.value > 0)
        starts = starts.copy()
        starts[long[owner[joint]]] = at[joint] + 1
        return starts

    def _cuts(
        self, windows: Windows, starts: np.ndarray, ends: np.ndarray, labelled: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Where a value begins, and the words that only join two. A comma or "and" parts names that lists know."""
        cuts = windows.opens[:-1] | windows.has(_HARD) | windows.dashed
        if labelled:
            cuts |= windows.has(Mark.COLON) & windows.has(Mark.SPACE) | windows.has(Mark.SENTENCE)
        # "American League East" is in the American League.
        cuts[1:] |= (among(self.fillers, windows.words) & ~cuts)[:-1] & windows.has(Mark.CAPITAL)[1:]
        joining = np.zeros(len(windows), bool)
        if self._has_commas:
            return cuts, joining
        joined = (
            np.append(windows.has(Mark.COMMA) | windows.is_a(Word.CONJUNCTIONS), False)[ends] & ~windows.opens[ends]
        )
        starts, ends = starts[joined], ends[joined]
        listed = self._corpus.counts[windows.terms[starts], Count.LISTS] > 0
        starts, ends = starts[listed], ends[listed]
        marks, following = windows.marks[ends], windows.marks[np.minimum(ends + 1, len(windows) - 1)]
        shortened = (following & Mark.GAP == Mark.DOT) | windows.is_a(Word.ABBREVIATIONS)[ends]  # "Washington, D.C."
        comma = (marks & Mark.COMMA > 0) & (marks & Mark.SPACE > 0)
        conjunction = windows.is_a(Word.CONJUNCTIONS)[ends] & (comma | (ends - starts > 1))
        cuts[ends[comma & ~shortened & ((marks & Mark.CAPITAL > 0) | (not self._capitalised))]] = True
        joining[ends[conjunction & (following & Mark.CAPITAL > 0)]] = True
        return cuts, joining


def _date_identity(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Figures alone settle neither the century nor which of them is the month."""
    return (year % 100 * 10_000 + np.minimum(month, day) * 100 + np.maximum(month, day)).astype(np.uint64)
