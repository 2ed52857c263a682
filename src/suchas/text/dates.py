"""Read dates in their common spellings, keeping every reading that a spelling allows."""

from __future__ import annotations

import re
from calendar import monthrange
from typing import Literal, NamedTuple

from suchas.text.folding import fold

Order = Literal["dmy", "mdy", "ymd"]

_MONTH_NAMES = (
    "january jan januar janvier enero gennaio janeiro januari январь января",
    "february feb februar février febrero febbraio fevereiro februari февраль февраля",
    "march mar märz mars marzo março maart март марта",
    "april apr avril abril aprile апрель апреля",
    "may mai mayo maggio maio mei май мая",
    "june jun juni juin junio giugno junho июнь июня",
    "july jul juli juillet julio luglio julho июль июля",
    "august aug août agosto augustus август августа",
    "september sep sept septembre septiembre settembre setembro сентябрь сентября",
    "october oct oktober octobre octubre ottobre outubro октябрь октября",
    "november nov novembre noviembre novembro ноябрь ноября",
    "december dec dezember décembre diciembre dicembre dezembro декабрь декабря",
)
MONTHS = {fold(name): month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
LONGEST_DATE = 40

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


def _exists(date: Date) -> bool:
    return 1 <= date.month <= 12 and date.day <= monthrange(date.year or 2000, date.month)[1]
