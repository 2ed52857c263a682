"""Cut a value out of a passage that holds more: "£7.60 each", "Knopf; First edition", "Tea | Our shop"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import Literal

from suchas.extractors.sites.page import Passage
from suchas.text.dates import find_dates, is_date

NUMBER = re.compile(r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*")
_LONGEST_DELIMITER = 60
_WORD = re.compile(r"[^\W\d]")
_ASIDE = re.compile(r" [(|]|;|\n|\t")


Take = Literal["", "number", "date", "own"]
"""The first number or date, or the first text that is in no child element."""


@dataclass(frozen=True)
class Cut:
    """With no field set, it keeps the whole passage."""

    left: str = ""  # the text that stands before the value
    right: str = ""
    take: Take = ""
    from_end: bool = False  # whether to look for the last delimiter, or take the last of a kind

    @property
    def weight(self) -> float:
        """How likely it is to hold on other pages. A delimiter may be a coincidence, and a space most of all."""
        sides = [
            0.35 if side == " " else 0.9 if _WORD.search(side) else 0.7 for side in (self.left, self.right) if side
        ]
        if self.take:
            return (0.7 if self.from_end else 0.85) * min(sides, default=1.0)
        return min(sides, default=1.0) * (0.95 if self.from_end else 1)

    @property
    def has_word(self) -> bool:
        return any(map(str.isalnum, self.left + self.right))

    @property
    def is_general(self) -> bool:
        """Whether it rests on no word of the template."""
        return not self.has_word and " " not in (self.left, self.right)

    def apply(self, passage: Passage) -> Passage | None:
        if self.take:
            if not (span := self._taken(passage)):
                return None
            passage = passage.part(*span)
        span = self._delimited(passage.text)
        return value if span and (value := passage.part(*span)).text else None

    def _taken(self, passage: Passage) -> tuple[int, int] | None:
        if self.take in ("number", "date") and not NUMBER.search(passage.text):
            return None
        if self.take == "number":
            spans = [number.span() for number in NUMBER.finditer(passage.text)]
        elif self.take == "date":
            spans = find_dates(passage.text)
        else:
            spans = _own_text(passage)
        return spans[-self.from_end] if spans else None

    def _delimited(self, text: str) -> tuple[int, int] | None:
        """A word that is missing means another field. A mark that is missing after the value only means less text."""
        start = (text.rfind if self.from_end else text.find)(self.left) if self.left else 0
        if start < 0:
            return None
        start += len(self.left)
        if not self.right:
            return start, len(text)
        end = (text.rfind if self.from_end and not self.left else text.find)(self.right, start + 1)
        if end < 0 and not any(map(str.isalnum, self.right)):
            end = aside.start() if (aside := _ASIDE.search(text, start + 1)) else len(text)
        return (start, end) if end > start else None


WHOLE = Cut()


def _own_text(passage: Passage) -> list[tuple[int, int]]:
    page = passage.page
    edges = [
        0,
        *(edge for child in page.children(0) for edge in (page.starts[child], page.ends[child])),
        len(page.text),
    ]
    spans = zip(edges[::2], edges[1::2], strict=True) if page.tags and passage.node is not None else ()
    inside = ((max(start, passage.start), min(end, passage.end)) for start, end in spans)
    return [(a - passage.start, b - passage.start) for a, b in inside if any(map(str.isalnum, page.text[a:b]))]


def cuts_for(passage: Passage, start: int, end: int) -> Iterator[Cut]:
    """The cuts that may give the part of a passage between two offsets into its text."""
    before, after = passage.text[:start], passage.text[end:]
    if not after.strip() and not before.strip():
        yield WHOLE
        return
    wanted = passage.part(start, end)[1:3]
    lefts = [side[::-1] for side in _delimiters(before[::-1])]
    value = passage.text[start:end]
    kinds: list[Take] = ["own"] if passage.page.tags[1:] else []
    kinds += ["number"] if NUMBER.fullmatch(value) else []
    kinds += ["date"] if is_date(value) else []
    cuts = [Cut(take=kind) for kind in kinds]
    cuts += [Cut(right=right, take="own") for right in _delimiters(after) if right and "own" in kinds]
    for cut in (*cuts, *(Cut(left, right) for left, right in product(lefts, _delimiters(after)))):
        either_end = (cut, Cut(cut.left, cut.right, cut.take, from_end=True))
        yield from islice((one for one in either_end if (kept := one.apply(passage)) and kept[1:3] == wanted), 1)


def _delimiters(text: str) -> list[str]:
    """Ways to tell where a value ends, given the text after it: all of that text, its first word, its first mark."""
    if not text.strip():
        return [""]
    starts = (re.match(pattern, text) for pattern in (r"[^\n\t]+", r"[^\w\n\t]*\w+", r"[\n\t]| ?[^\w\s]", " "))
    return list(dict.fromkeys(start[0] for start in starts if start and len(start[0]) <= _LONGEST_DELIMITER))
