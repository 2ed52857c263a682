"""What common wiki templates show, without the wiki. Any other template shows nothing."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence

from suchas.text.wordlists import MONTH_NAMES

INFOBOX = re.compile(
    r"info(?:box|caseta|taula|tabla)|ficha|(?:automatic taxo|taxo|species|chem|drug|geo)box|карточка|картка|基礎情報"
)
_MONTHS = MONTH_NAMES.split()
_RANGES = {"-": "–", "–": "–", "to": " to ", "and": " and ", "or": " or ", "by": " by ", "x": " × "}
_SYMBOLS = {
    "!": "|",
    "!!": "||",
    "end": "|}",
    "=": "&#61;",
    "'": "&#39;",
    "'s": "&#39;s",
    "nbsp": " ",
    "spaces": " ",
    "break": "<br>",
    "br": "<br>",
    "ndash": "–",
    "mdash": "—",
    "snd": " – ",
    "spnd": " – ",
    "spaced ndash": " – ",
    "·": " · ",
    "dot": " · ",
    "•": " • ",
    "won": "Won",
    "nom": "Nominated",
    "yes": "Yes",
    "no": "No",
}


def _first(values: Sequence[str], named: Mapping[str, str]) -> str:
    return values[0]


def _last(values: Sequence[str], named: Mapping[str, str]) -> str:
    return values[-1]


def _flag(values: Sequence[str], named: Mapping[str, str]) -> str:
    return named.get("name") or values[0]


def _items(values: Sequence[str], named: Mapping[str, str]) -> str:
    return "<ul>" + "".join(f"<li>{value}</li>" for value in values if value) + "</ul>"


def _lines(values: Sequence[str], named: Mapping[str, str]) -> str:
    return "\n" + "\n".join(values) + "\n"


def _columns(values: Sequence[str], named: Mapping[str, str]) -> str:
    return f"\n{values[-1]}\n"


def _date(values: Sequence[str], named: Mapping[str, str]) -> str:
    if not values[0].isdecimal():
        return values[0]
    year, month, day = (*values, "", "")[:3]
    if re.fullmatch(r"0?[1-9]|1[0-2]", month):
        month = _MONTHS[int(month) - 1]
    if month not in _MONTHS:
        return year
    if not re.fullmatch(r"\d\d?", day):
        return f"{month} {year}"
    return f"{int(day)} {month} {year}" if named.get("df") else f"{month} {int(day)}, {year}"


def _quantity(values: Sequence[str], named: Mapping[str, str]) -> str:
    if len(values) > 3 and values[1] in _RANGES:
        return f"{values[0]}{_RANGES[values[1]]}{values[2]} {values[3]}"
    compound = len(values) > 3 and values[2].isdecimal() and values[3].isalpha()  # 6 ft 2 in
    return " ".join(values[: 4 if compound else 2])


def _person(values: Sequence[str], named: Mapping[str, str]) -> str:
    return " ".join(values[:2])


def _fraction(values: Sequence[str], named: Mapping[str, str]) -> str:
    *whole, above, below = values if len(values) > 1 else ("1", *values)
    return " ".join([*whole, f"{above}/{below}"])


def _circa(values: Sequence[str], named: Mapping[str, str]) -> str:
    return f"c. {values[0]}"


def _dollars(values: Sequence[str], named: Mapping[str, str]) -> str:
    return f"US${values[0]}"


_READERS: dict[str, Callable[[Sequence[str], Mapping[str, str]], str]] = {
    name: reader
    for reader, names in (
        (_first, "nowrap, nobr, small, smaller, big, nobold, noitalic, center, abbr, tooltip, marriage, url, ill"),
        (_first, "interlanguage link, nihongo, nts, ntsc, val, formatnum, sic, em, strong, mvar, math, yes, no, won"),
        (_first, "birth year and age, death year and age, birth year, death year, birth-date, death-date, longitem"),
        (_last, "lang, langx, transl, transliteration, sort, native name, resize, color, script"),
        (_flag, "flag, flagcountry, flagu, flagdeco country, flaglist, flag country"),
        (_items, "hlist, ubl, ubil, unbulleted list, bulleted list, ordered list, collapsible list, cslist"),
        (_lines, "plainlist, plain list, flatlist, flat list"),
        (_columns, "columns-list, columns list, column-list"),
        (_date, "birth date, birth date and age, bda, dob, death date, death date and age, dda, film date, dts, date"),
        (_date, "start date, start date and age, end date, end date and age, release date, date table sorting"),
        (_quantity, "convert, cvt"),
        (_person, "sortname"),
        (_fraction, "frac, sfrac, fraction"),
        (_circa, "circa, c."),
        (_dollars, "us$, usd"),
    )
    for name in names.split(", ")
}


def is_read(name: str) -> bool:
    """`name` is in lower case."""
    return name in _READERS or name in _SYMBOLS or name.startswith("lang-")


def shown(name: str, values: Sequence[str], named: Mapping[str, str]) -> str:
    """The wikitext that a template shows, given its positional and named arguments."""
    reader = _first if name.startswith("lang-") else _READERS.get(name)
    return reader(values, named) if reader and values else _SYMBOLS.get(name, "")
