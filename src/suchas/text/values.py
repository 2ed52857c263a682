"""Attribute values: their normal form, and when two are the same."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import TypeVar

from suchas.text.dates import Date, Order, date_readings
from suchas.text.names import same_name
from suchas.text.numbers import number_readings
from suchas.text.wordlists import NO_VALUE

_Convention = TypeVar("_Convention")
_DIGIT = re.compile(r"\d")
_NO_VALUE = frozenset(NO_VALUE.split())


def normalise(text: str) -> str:
    """An ISO date at the precision given, or a number in plain digits, where that is certain; else `text`."""
    return normalise_column([text])[0]


def normalise_column(texts: Sequence[str]) -> list[str]:
    """Normalise values that follow one convention, so that "25/3/2005" settles how to read "3/4/2005"."""
    tidy = {text: " ".join(text.split()) for text in texts if _DIGIT.search(text)}
    numbers = {text: found for text, plain in tidy.items() if (found := number_readings(plain))}
    dates = {text: days for text, plain in tidy.items() if text not in numbers and (days := date_readings(plain))}
    mark, order = _settled(numbers.values()), _settled(found for found in dates.values() if None not in found)
    # "53,2" alone may be two numbers, so a decimal comma needs a second witness.
    if mark == "," and sum("." not in found for found in numbers.values()) < 2:
        mark = None
    normal = {text: _certain_number(found, mark, text) for text, found in numbers.items()}
    normal |= {text: _certain_date(found, order) for text, found in dates.items()}
    return [normal.get(text) or text for text in texts]


def _settled(readings: Iterable[Mapping[_Convention, object]]) -> _Convention | None:
    """The one convention that can read every value, if there is just one."""
    shared: set[_Convention] | None = None
    for found in readings:
        shared = set(found) if shared is None else shared & found.keys()
    return shared.pop() if shared and len(shared) == 1 else None


def _certain_number(readings: Mapping[str, str], mark: str | None, text: str) -> str | None:
    if mark is not None:
        return readings[mark]
    values = set(readings.values())
    return values.pop() if len(values) == 1 and ("." in readings or "." in text) else None


def _certain_date(readings: Mapping[Order | None, Date], order: Order | None) -> str | None:
    dates = {readings[order]} if order in readings else set(readings.values())
    date = dates.pop()
    return date.iso() if not dates and date.year >= 100 else None


def same_value(a: str, b: str) -> bool:
    """Whether two spellings can be one value: a date or a number under some reading, or a name by its variants."""
    a, b = " ".join(a.split()), " ".join(b.split())
    if a == b:
        return True
    if _DIGIT.search(a) and _DIGIT.search(b):
        if (numbers_a := number_readings(a)) and (numbers_b := number_readings(b)):
            return not set(map(Decimal, numbers_a.values())).isdisjoint(map(Decimal, numbers_b.values()))
        if (dates_a := date_readings(a)) and (dates_b := date_readings(b)):
            return any(one.agrees(other) for one in dates_a.values() for other in dates_b.values())
        if _decimals(a) != _decimals(b):  # folding would make "1.5 km" of "15 km"
            return False
    return same_name(a, b)


def _decimals(text: str) -> list[str]:
    return re.findall(r"(?<=\d)[.,](\d\d?)\b", text)


def is_no_value(text: str) -> bool:
    """Whether a word may stand for a missing figure. It is still kept as it is written."""
    return text.lower() in _NO_VALUE
