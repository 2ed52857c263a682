"""Read numbers in their common spellings, keeping every reading that a spelling allows."""

from __future__ import annotations

import re
import unicodedata

_SPACES = "'’ "
_SIGN = r"(?P<sign>[-−]?)"
# A leading zero marks a code, such as a postcode, and not a number.
_BY_DECIMAL_MARK = {
    mark: re.compile(
        rf"{_SIGN}(?P<whole>0|[1-9]\d*|[1-9]\d{{0,2}}(?P<by>[{group}{_SPACES}])\d{{3}}(?:(?P=by)\d{{3}})*{lakhs})"
        rf"(?:[{mark}](?P<fraction>\d+))?",
        re.ASCII,
    )
    for mark, group, lakhs in ((".", ",", r"|[1-9]\d?(?:,\d\d)+,\d{3}"), (",", ".", ""))
}
_NOT_DIGIT = re.compile(r"\D")
_LONGEST = 40


def number_readings(text: str) -> dict[str, str]:
    """Each number that `text` may be, in plain digits, by the decimal mark that the reading assumes."""
    if not text or len(text) > _LONGEST or not text[-1].isdecimal():
        return {}
    if not text.isascii():
        text = "".join(str(unicodedata.decimal(char, char)) for char in text).replace("，", ",").replace("．", ".")
    readings = {}
    for mark, pattern in _BY_DECIMAL_MARK.items():
        if number := pattern.fullmatch(text):
            whole = ("-" if number["sign"] else "") + _NOT_DIGIT.sub("", number["whole"])
            readings[mark] = f"{whole}.{number['fraction']}" if number["fraction"] else whole
    return readings
