"""Widen a value to its whole phrase. The CRF tends to stop at a link: "member of the" for "member of the [Senate]"."""

from __future__ import annotations

import re

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Column, Stretch

_STRONG = r"[;:|()\[\]•·~，；：（）、\x1f]| [-–—/] |\.(?=\s|$)(?<!\b[A-Z]\.)"
_DELIMITER = {False: re.compile(rf"{_STRONG}|,(?!\d)"), True: re.compile(_STRONG)}  # by whether commas may be inside
_WORD = re.compile(r"[^\W\d][^\d\s$]")
_NOUNS = re.compile(r"[a-z][^\d,]*(?:, [a-z][^\d,]*)+")
_LONGEST = 200


def widened(outline: Outline, column: Column, derived: dict[int, Stretch], taken: list[list[Stretch]]) -> Column:
    """Where the seeds' values are words that reach from one delimiter to the next, so do the others'.

    `taken` has each record's name and other fields.
    """
    text, page = outline.text, outline.page
    values = [text[start:end] for start, end in derived.values()]
    if any("\n" in value or not _WORD.match(value) for value in values):
        return column
    ends_at_comma = any(text.startswith(",", end) for _, end in derived.values())
    delimiter = _DELIMITER[not ends_at_comma and any(", " in value for value in values)]
    if not all(_is_phrase(outline, own, taken[at], delimiter) for at, own in derived.items()):
        return column
    # If each seed's value is an element, it is the element that marks the field.
    elements = (page.element_at(*own) for own in derived.values())
    if [(page.starts[element], page.ends[element]) for element in elements] == list(derived.values()):
        return column
    # Common nouns come in lists, though no seed may show one: "judge, farmer, poet".
    are_nouns = all(value[0].islower() for value in values)
    cells = list(column.cells)
    for at, cell in enumerate(cells):
        if len(cell) == 1 and at not in derived:
            phrase = _phrase(outline, cell[0], taken[at], delimiter)
            listed = _phrase(outline, phrase, taken[at], _DELIMITER[True]) if are_nouns else phrase
            cells[at] = (listed if _NOUNS.fullmatch(text, *listed) else phrase,)
    return Column(column.header, cells)


def _is_phrase(outline: Outline, value: Stretch, taken: list[Stretch], delimiter: re.Pattern[str]) -> bool:
    """Whether a value has a delimiter or the end of its line on each side."""
    text, (start, end), line = outline.text, value, outline.line_at(value[0])
    before = text[max(outline.line_starts[line], start - 3) : start].rstrip()
    following = text[end : min(outline.line_ends[line], end + 3)].lstrip()
    return not (before[-1:].isalnum() or following[:1].isalnum()) and _phrase(outline, value, taken, delimiter) == value


def _phrase(outline: Outline, value: Stretch, taken: list[Stretch], delimiter: re.Pattern[str]) -> Stretch:
    """The text around a value, up to a delimiter or the end of its line, and short of any other field's phrase."""
    text, (start, end), line = outline.text, value, outline.line_at(value[0])
    first, after = outline.line_starts[line], max(outline.line_ends[line], end)
    if first < start and start - first < _LONGEST:
        floor = max((b for _, b in taken if first < b <= start), default=None)
        stops = [found.end() for found in delimiter.finditer(text, floor or first, start)]
        if floor is not None:
            stops += [found.end() for found in _DELIMITER[False].finditer(text, floor, start)][:1] or [start]
        start = max(stops, default=first)
    if end < after and after - end < _LONGEST:
        ceiling = min((a for a, _ in taken if end <= a < after), default=None)
        stops = [found.start() for found in delimiter.finditer(text, end, ceiling or after)]
        if ceiling is not None:
            stops += [found.start() for found in _DELIMITER[False].finditer(text, end, ceiling)][-1:] or [end]
        end = min(stops, default=after)
    phrase = text[start:end]
    return start + len(phrase) - len(phrase.lstrip()), start + len(phrase.rstrip())
