"""Read dates in their common spellings, keeping every reading that a spelling allows."""

from __future__ import annotations

import re
from calendar import monthrange
from typing import Literal, NamedTuple

from suchas.text import wordlists
from suchas.text.folding import fold

Order = Literal["dmy", "mdy", "ymd"]

MONTHS = {fold(name): month for month, names in enumerate(wordlists.MONTHS_ABROAD, 1) for name in names.split()}
MONTHS |= {
    word: month
    for month, name in enumerate(wordlists.MONTH_NAMES.lower().split(), 1)
    for word in wordlists.MONTHS.split()
    if name.startswith(word)
}
LONGEST_DATE = 40
YEAR = r"(?:1\d{3}|20\d\d)"
"""A pattern for four figures that are likelier a year than a count."""
DATE_LIKE = (
    r"(?:\b(?:\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}|(?:\d\d?\w{0,2}\.?[ -](?:of |de )?)?[^\W\d]{3,10}\.?[ -]"
    r"(?:\d\d?\w{0,2},? |de )?\d{2,4})\b|\d{4} ?[年년] ?\d\d? ?[月월](?: ?\d\d? ?[日일])?)"
)
"""A pattern for what may be a date in running text. `date_readings` says whether it is one."""
COMMA_IN_DATE = re.compile(r"[^\W\d]\.? \d\d?(?:st|nd|rd|th)?, \d{4}\b|[^\W\d], \d{4}\b|day, (?=\w+ \w)")
# A date, then a year, at each place. Looking ahead lets a false date overlap a true one.
_DATE_OR_YEAR_AHEAD = re.compile(rf"(?=({DATE_LIKE})|\b{YEAR}\b)(?=(\b{YEAR}\b)?)")

_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? )?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|\.)?"
_MONTH = r"(?P<m>[^\W\d_]{3,10})\.?"
_YEAR = r"(?P<y>\d{4})(?: ?г\.?| года)?"
_NAMED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_WEEKDAY}(?:{_DAY}(?: of | de |[ /-])?)?{_MONTH}(?:,? | de |[/,-]){_YEAR}",
        rf"{_WEEKDAY}{_MONTH}[ -]{_DAY}(?:,? |[,-]){_YEAR}",
        rf"{_DAY}[ -]{_MONTH}[ -]'?(?P<y>\d\d)",
        rf"{_YEAR},?[ -]{_MONTH}[ -]{_DAY}",
        r"(?P<y>\d{4}) ?[年년] ?(?P<m>\d\d?) ?[月월](?: ?(?P<d>\d\d?) ?[日일])?",
        r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)(?:T00:00:00Z?)?",
    )
]
_FIGURES = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")


class Date(NamedTuple):
    year: int  # under 100 when the century is not given
    month: int
    day: int  # 0 when it is not given

    def iso(self) -> str:
        return f"{self.year:04}-{self.month:02}" + (f"-{self.day:02}" if self.day else "")

    def agrees(self, other: Date) -> bool:
        century_unknown = min(self.year, other.year) < 100
        same_year = self.year % 100 == other.year % 100 if century_unknown else self.year == other.year
        return same_year and self[1:] == other[1:]


def date_readings(text: str) -> dict[Order | None, Date]:
    """Each date that `text` may be, by the order of its figures; None where the spelling fixes the order."""
    if not 6 <= len(text) <= LONGEST_DATE:
        return {}
    readings: dict[Order | None, Date] = {}
    if figures := _FIGURES.fullmatch(text):
        first, second, last = int(figures[1]), int(figures[3]), int(figures[4])
        if first and second:
            readings = {"dmy": Date(last, second, first), "mdy": Date(last, first, second)}
        if len(figures[1]) == len(figures[4]) == 2 and last:
            readings["ymd"] = Date(first, second, last)
    elif named := next(filter(None, (pattern.fullmatch(text) for pattern in _NAMED)), None):
        month = int(named["m"]) if named["m"].isdecimal() else MONTHS.get(fold(named["m"]), 0)
        if named["d"] is None or int(named["d"]):
            readings[None] = Date(int(named["y"]), month, int(named["d"] or 0))
    return {order: date for order, date in readings.items() if _exists(date)}


def is_date(text: str) -> bool:
    """Whether `text` is a date, or a year alone."""
    return bool(date_readings(text) or re.fullmatch(YEAR, text))


def find_dates(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The spans of the dates and lone years in `text[start:end]`. None overlaps another."""
    spans: list[tuple[int, int]] = []
    for found in _DATE_OR_YEAR_AHEAD.finditer(text, start, len(text) if end is None else end):
        reading = 1 if found[1] and date_readings(found[1]) else 2
        if found[reading] and not (spans and found.start() < spans[-1][1]):
            spans.append(found.span(reading))
    return spans


def _exists(date: Date) -> bool:
    return 1 <= date.month <= 12 and date.day <= monthrange(date.year or 2000, date.month)[1]
