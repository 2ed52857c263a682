"""Write a column's dates and numbers in one form, whichever pages they come from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from suchas.attributes.claims import Claim
from suchas.model import Value
from suchas.text.numbers import number_readings
from suchas.text.values import normalise_column

_PLAIN = re.compile(r"(-?\d+)(\.\d+)?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([,. ])\d{3}(?:\1\d{3})*")
_THOUSANDS = 10_000  # a typical size at which "498.144" is likelier thousands than a fraction

Cells = dict[int, tuple[Value, ...]]


def normal_forms(claims: Sequence[Claim], sources: Sequence[str]) -> list[str]:
    """Only the values of one page follow one convention, so "25/3/2005" settles "3/4/2005" there and nowhere else."""
    normal = [claim.value or claim.text for claim in claims]
    by_source: dict[str, list[int]] = {}
    for n, claim in enumerate(claims):
        if not claim.value and not claim.text.isalpha():
            by_source.setdefault(sources[n], []).append(n)
    for places in by_source.values():
        for n, value in zip(places, normalise_column([claims[n].text for n in places]), strict=True):
            normal[n] = value
    return normal


def in_one_form(cells: Cells, examples: Sequence[str]) -> Cells:
    """Among whole numbers, "498,144" is one too. They are grouped as the examples are, and else in plain digits."""
    values = [value for cell in cells.values() for value in cell if value.text[-1:].isdigit()]
    open_ = {value.text for value in values if value.value == value.text and _GROUPED.fullmatch(value.text)}
    grouped = [found[1] for text in examples if (found := _GROUPED.fullmatch(text))]
    if not open_ and not grouped:
        return cells
    settled = [*(value.value for value in values if not value.rival), *normalise_column(examples)]
    plain = [
        found
        for text in settled
        if text not in open_ and not _GROUPED.fullmatch(text) and (found := _PLAIN.fullmatch(text))
    ]
    if any(found[2] for found in plain) or not (plain or "," in grouped):
        return cells
    are_large = bool(plain) and median(abs(float(found[1])) for found in plain) >= _THOUSANDS
    mark = next((mark for mark in grouped if mark != "." or are_large), "")

    def written(value: Value) -> Value:
        digits = value.value
        if value.text in open_:
            if "." in value.text and not are_large:
                return value
            digits = next(number for number in number_readings(value.text).values() if "." not in number)
        is_whole = digits.removeprefix("-").isdecimal() and not digits.startswith("0") and len(digits) < 20
        return replace(value, value=f"{int(digits):,}".replace(",", mark)) if is_whole else value

    return {n: tuple(map(written, cell)) for n, cell in cells.items()}
