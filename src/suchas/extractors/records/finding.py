"""Find a name or a value in a page's text under any of its spellings (Bing et al. 2013, section 5)."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from suchas.extractors.records.characters import ARABIC_AND, UNSPACED, code_points, per_character
from suchas.markup.page import Page, one_line
from suchas.model import Seed
from suchas.text.dates import DATE_LIKE, date_readings
from suchas.text.folding import fold_char, words
from suchas.text.names import same_name, variants
from suchas.text.numbers import number_readings
from suchas.text.values import same_value

_MOST_HITS = 200
_SHORTEST_MISSPELT = 9  # below this, one letter makes another name: Iceland and Ireland
_DATE = re.compile(f"(?=({DATE_LIKE}))")
_NUMBER = re.compile(r"\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*")
_NUMERALS = re.compile(r"\d+|\b[ivx]+\b")
_BRACKETS = {"(": ")", "[": "]", "（": "）", "“": "”", "『": "』", "「": "」", "《": "》"}
_QUOTES = str.maketrans("“”„‘’–—", '"""\'\'--')


class Hit(NamedTuple):
    start: int
    end: int
    exactness: float  # 1 for the very spelling given


class _Squeeze(dict[int, str]):
    def __missing__(self, code: int) -> str:
        squeezed = self[code] = fold_char(chr(code)).strip()
        return squeezed


_SQUEEZE = _Squeeze()


class Finder:
    """Searches the squeezed text: folded, and without spaces or punctuation, so that neither can spoil a match."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.text = page.text
        codes = code_points(page.text)
        folded = per_character(codes, _squeezed_code)
        self._widths = folded != 0
        if (folded >= 0).all():
            self.squeezed = folded[self._widths].tobytes().decode("utf-32-le")
        else:
            self.squeezed, self._widths = page.text.translate(_SQUEEZE), per_character(codes, _squeezed_width)

    @cached_property
    def _squeezed_ends(self) -> np.ndarray:
        return self._widths.cumsum(dtype=np.int32)

    @cached_property
    def _edges(self) -> set[int]:
        return {*self.page.starts, *self.page.ends}

    @cached_property
    def _words(self) -> set[str]:
        return set(words(self.text))

    def may_hold(self, seed: Seed) -> bool:
        """A quick test for when there are thousands of seeds: one of the name's ends is a word of the page."""
        spellings = (words(name) for name in (seed.name, *seed.aliases))
        return any(
            not parts or parts[0] in self._words or parts[-1] in self._words or UNSPACED.match(parts[0]) is not None
            for parts in spellings
        )

    def names(self, seed: Seed) -> list[Hit]:
        hits: dict[int, Hit] = {}
        for name in (seed.name, *seed.aliases):
            for hit in self._variants(name, 0, len(self.text)):
                if hit.end not in hits or hit.exactness > hits[hit.end].exactness:
                    hits[hit.end] = hit
        return [
            hit for hit in hits.values() if self.text[hit.end : hit.end + 1] not in ("+", "#") or self._edge(hit.end)
        ]

    def values(self, value: str, start: int, end: int) -> list[Hit]:
        """Where a value stands in a stretch of text, under the closest spelling that occurs there."""
        figures = any(map(str.isdigit, value))
        hits = list(self.spelt(value, start, end))
        if figures:
            hits = [hit for hit in hits if self._is_whole_figure(hit, value)]
        if hits:
            return hits
        if date_readings(value):
            found = [(date.start(), date.end(1)) for date in _DATE.finditer(self.text, start, end)]
        elif number_readings(value):
            digits = value.translate(_SQUEEZE).strip("0")
            numbers = _NUMBER.finditer(self.text, start, end) if len(value) > 2 else ()
            found = [number.span() for number in numbers if number[0].translate(_SQUEEZE).strip("0") == digits]
        else:
            return list(self._variants(value, start, end)) or self.misspelt(value, start, end, shortest=5)
        return [Hit(*at, 0.8) for at in found if same_value(value, one_line(self.text[slice(*at)]))]

    def spelt(self, spelling: str, start: int, end: int) -> Iterator[Hit]:
        """Whole-word matches, but for case, accents, spacing and punctuation."""
        spelling = one_line(spelling)
        wanted = spelling.translate(_SQUEEZE)
        if not wanted:
            marks = re.compile(re.escape(spelling)).finditer(self.text, start, end) if spelling else ()
            yield from (Hit(*mark.span(), 1.0) for mark in islice(marks, _MOST_HITS))
            return
        if end - start >= len(self.text) and wanted not in self.squeezed:
            return
        at, last = self._squeezed_at(start), self._squeezed_at(end)
        found = 0
        while found < _MOST_HITS and (at := self.squeezed.find(wanted, at, last)) >= 0:
            first, after = self._unsqueeze(at, at + len(wanted))
            at += 1
            if self._parts_words(first) and self._parts_words(after):
                first, after = self._with_punctuation(spelling, first, after)
                shown = self.text[first:after]
                if shown == spelling or shown.count("\n") + shown.count("\t") < min(len(spelling.split()), 3):
                    found += 1
                    yield Hit(first, after, 1.0 if one_line(shown) == spelling else 0.8)

    def misspelt(self, name: str, start: int, end: int, shortest: int = _SHORTEST_MISSPELT) -> list[Hit]:
        """The closest stretch, if it is a slip or two away and has the same numerals."""
        from rapidfuzz import fuzz
        from rapidfuzz.distance import OSA

        wanted, offset = name.translate(_SQUEEZE), self._squeezed_at(start)
        within = self.squeezed[offset : self._squeezed_at(end)]
        if not shortest <= len(wanted) <= len(within):
            return []
        near = fuzz.partial_ratio_alignment(wanted, within, score_cutoff=75)
        if near is None:
            return []
        stretches = (
            (first, after)
            for first in range(max(near.dest_start - 2, 0), near.dest_start + 3)
            for after in range(max(near.dest_end - 2, first + 1), min(near.dest_end + 2, len(within)) + 1)
        )
        for slips, first, after in sorted((OSA.distance(wanted, within[a:b]), a, b) for a, b in stretches):
            first, after = self._unsqueeze(offset + first, offset + after)
            if slips <= 1 + len(wanted) // 16 and self._parts_words(first) and self._parts_words(after):
                first, after = self._with_punctuation(one_line(name), first, after)
                if _NUMERALS.findall(name.lower()) == _NUMERALS.findall(self.text[first:after].lower()):
                    return [Hit(first, after, 0.3)]
        return []

    def _variants(self, name: str, start: int, end: int) -> Iterator[Hit]:
        others = [*variants(name)[1:], name.replace(" & ", " and "), name.replace(" and ", " ")]
        others.append(name[4:] if name.lower().startswith("the ") else name)
        exact = list(self.spelt(name, start, end))
        yield from exact
        for spelling in dict.fromkeys(others):
            for hit in self.spelt(spelling, start, end) if spelling != name else ():
                covered = any(other.start <= hit.start < other.end for other in exact)
                if not covered and self._reads_as(name, spelling, hit):
                    yield hit._replace(exactness=0.5)
        yield from self._with_middle_names(name, start, end)

    def _reads_as(self, name: str, spelling: str, hit: Hit) -> bool:
        """Whether a hit is truly that variant. With spaces ignored, "S. Africa" also matches in "its Africa"."""
        shown = self.text[hit.start : hit.end]
        return "\n" not in shown and (words(shown) == words(spelling) or same_name(name, one_line(shown)))

    def _with_middle_names(self, name: str, start: int, end: int) -> Iterator[Hit]:
        """The page may give a middle name, or spell out an initial, where the seed does not."""
        parts = name.split()
        if not 2 <= len(parts) <= 3 or not name.istitle() or parts[-1].translate(_SQUEEZE) not in self.squeezed:
            return
        for last in islice(self.spelt(parts[-1], start, end), 20):
            before = self.text[max(start, last.start - 50) : last.start]
            for word in list(re.finditer(r"[^\W\d_][^\s,]*", before))[-3:]:
                shown = before[word.start() :]
                fuller = len(shown) > len(name) - len(parts[-1]) and shown[0] == name[0] and shown.istitle()
                if fuller and shown.isprintable() and "," not in shown and same_name(name, shown + parts[-1]):
                    yield Hit(last.start - len(shown), last.end, 0.4)
                    break

    def _is_whole_figure(self, hit: Hit, value: str) -> bool:
        """Whether a hit is a whole number. With punctuation ignored, "15" also matches in "1.5" and "15,000"."""
        text, start, end = self.text, hit.start, hit.end
        runs_on = text[end : end + 1] in ".," and text[end + 1 : end + 2].isdigit() and text[end - 1].isdigit()
        ran_in = start > 1 and text[start - 1] in ".," and text[start - 2].isdigit() and text[start].isdigit()
        if (runs_on and not self._edge(end)) or (ran_in and not self._edge(start)):
            return False
        return hit.exactness == 1 or same_value(value, one_line(text[start:end]))

    def _squeezed_at(self, offset: int) -> int:
        return int(self._squeezed_ends[min(offset, len(self.text)) - 1]) if offset > 0 else 0

    def _unsqueeze(self, start: int, end: int) -> tuple[int, int]:
        first, last = self._squeezed_ends.searchsorted(np.array((start, end - 1), np.int32), "right").tolist()
        while last + 1 < len(self.text) and "\u0300" <= self.text[last + 1] <= "\u036f":
            last += 1
        return first, last + 1

    def _edge(self, offset: int) -> bool:
        return offset in self._edges

    def _parts_words(self, offset: int) -> bool:
        pair = self.text[offset - 1 : offset + 1] if offset else ""
        if len(pair) < 2 or not pair.isalnum():
            return True
        if pair[0] == ARABIC_AND and not self.text[offset - 2 : offset - 1].isalpha():
            return True
        return pair[0].isdigit() != pair[1].isdigit() or UNSPACED.search(pair) is not None or self._edge(offset)

    def _with_punctuation(self, spelling: str, start: int, end: int) -> tuple[int, int]:
        """Take in the marks that the spelling starts or ends with, and the end of a bracket left open."""
        text = self.text
        solid = [at for at, char in enumerate(spelling) if _SQUEEZE[ord(char)]]
        for mark in reversed(spelling[: solid[0]].replace(" ", "").translate(_QUOTES)):
            step = 2 if text[start - 1 : start] == " " else 1
            if start >= step and text[start - step].translate(_QUOTES) == mark:
                start -= step
        for mark in spelling[solid[-1] + 1 :].replace(" ", "").translate(_QUOTES):
            step = 2 if text[end : end + 1] == " " else 1
            if text[end + step - 1 : end + step].translate(_QUOTES) == mark:
                end += step
        for opener, closer in _BRACKETS.items():
            if text.startswith(closer, end) and text.count(opener, start, end) > text.count(closer, start, end):
                end += 1
        return start, end


def _squeezed_code(char: str) -> int:
    """0 for a character that is squeezed out, and -1 for one that becomes several, as "ß" does."""
    squeezed = _SQUEEZE[ord(char)]
    return -1 if squeezed[1:] else ord(squeezed or "\0")


def _squeezed_width(char: str) -> int:
    return len(_SQUEEZE[ord(char)])
