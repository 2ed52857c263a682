"""Quantities as Wikidata holds them: an amount, and the item of its unit."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from suchas.text.names import strip_qualifier
from suchas.text.values import normalise_column


class _Unit(NamedTuple):
    item: str
    dimension: str


_SPELLINGS = {
    "length": {
        "Q11573": "m, metre, metres, meter, meters",
        "Q828224": "km, kilometre, kilometres, kilometer, kilometers",
        "Q174728": "cm, centimetres, centimeters",
        "Q174789": "mm, millimetres, millimeters",
        "Q3710": "ft, foot, feet",
        "Q218593": "in, inch, inches",
        "Q253276": "mi, mile, miles",
    },
    "area": {
        "Q712226": "km2, sq km, square kilometres, square kilometers",
        "Q25343": "m2, sq m, square metres, square meters",
        "Q232291": "mi2, sq mi, square miles",
        "Q35852": "ha, hectare, hectares",
    },
    "mass": {
        "Q11570": "kg, kilogram, kilograms",
        "Q41803": "g, gram, grams",
        "Q191118": "t, tonne, tonnes",
        "Q100995": "lb, lbs",
    },
    "time": {
        "Q11574": "s, sec, second, seconds",
        "Q7727": "min, mins, minute, minutes",
        "Q25235": "h, hour, hours",
        "Q573": "day, days",
        "Q577": "years",
    },
    "speed": {"Q180154": "km/h", "Q182429": "m/s"},
}
_UNITS = {
    spelling: _Unit(item, dimension)
    for dimension, items in _SPELLINGS.items()
    for item, spellings in items.items()
    for spelling in spellings.split(", ")
}
_PROPERTIES = {
    "length": "P2043 P2044 P2048 P2049 P2386 P2660 P4511",
    "area": "P2046 P2053",
    "mass": "P2067",
    "time": "P2047",
    "speed": "P2052",
    "money": "P2130 P2139 P2142 P2218 P2295 P2769",
    "count": "P1082 P1083 P1098 P1101 P1104 P1113 P1114 P1128 P2124 P2196 P2437",
}
_DIMENSIONS = {name: dimension for dimension, names in _PROPERTIES.items() for name in names.split()}
_AMOUNT = re.compile(r"([-−]?\d[\d.,'’ ]*?) ?([^\d.,'’ ].*)?")
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_MAY_BE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")


def quantity_literals(values: Sequence[str], column: str, property: str, unit: str = "") -> dict[str, str]:
    """The QuickStatements form of each of a column's values whose amount and unit are certain, such as "7U7727".

    A bare number takes `unit`, or the unit that ends the column's name. With neither, it is written only where
    nothing suggests that it is a measure.
    """
    dimension = _DIMENSIONS.get(property, "")
    plain = {value: unicodedata.normalize("NFKC", strip_qualifier(value)) for value in values}
    parts = {value: found for value, text in plain.items() if (found := _AMOUNT.fullmatch(text))}
    amounts = dict(zip(parts, normalise_column([found[1] for found in parts.values()]), strict=True))
    heading = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", column))
    usual = unit or _unit(" ".join(heading[1:][-2:]), dimension) or _unit("".join(heading[1:][-1:]), dimension)
    is_measure = dimension != "count" if dimension else any(found[2] for found in parts.values())
    literals = {}
    for value, found in parts.items():
        amount, item = amounts[value], _unit(found[2], dimension) if found[2] else usual
        is_certain = _PLAIN.fullmatch(amount) and not _MAY_BE_THOUSANDS.fullmatch(amount)
        if is_certain and (item or not (is_measure or found[2])):
            literals[value] = amount + (f"U{item[1:]}" if item else "")
    return literals


def _unit(spelling: str, dimension: str) -> str:
    """A single letter counts only for a property of its dimension: "5 m" may be five million."""
    unit = _UNITS.get(spelling.rstrip(".") if len(spelling) < 3 else spelling.lower().rstrip("."))
    fits = unit and (unit.dimension == dimension if dimension else len(spelling) > 1 and spelling != "in")
    return unit.item if unit and fits else ""
