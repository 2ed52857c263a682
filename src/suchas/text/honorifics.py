"""The titles before a person's name and the letters after it: "The Rt Hon Dr Jo Day KC MP"."""

from __future__ import annotations

import re

from suchas.text.wordlists import BEFORE_HONORIFICS, HONORIFICS, POST_NOMINALS

_ANY_TITLE = "|".join(map(re.escape, HONORIFICS.split()))
_PREFIX = rf"(?i:(?:(?:{'|'.join(BEFORE_HONORIFICS.split())}) ){{0,3}}(?:{_ANY_TITLE})(?:\.-?| |\. |'s? ))+"
_ANY_LETTERS = "|".join(r"\.?".join(letters) for letters in POST_NOMINALS.split())
_OPENING = re.compile(rf"{_PREFIX}(?=[^\W\d])")
_JUST_BEFORE = re.compile(rf"(?<!\w){_PREFIX}$")
_JUST_AFTER = re.compile(rf"(?:,? (?:{_ANY_LETTERS})\b\.?)+")
# After a name that is known to carry letters, any few capitals are more of them. "III" is part of the name.
_CLOSING = re.compile(rf"(?<=[^\WA-Z]|[.IV])(?:,? (?:{_ANY_LETTERS}|(?![IVX]+\b)[A-Z]{{2,5}})\b\.?)+$")
_REACH = 60


def with_honorifics(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen the name `text[start:end]` over the titles and letters beside it."""
    before, after = _JUST_BEFORE.search(text, max(start - _REACH, 0), start), _JUST_AFTER.match(text, end)
    return before.start() if before else start, after.end() if after else end


def without_honorifics(text: str, start: int, end: int, *, titles: bool, letters: bool) -> tuple[int, int]:
    """Narrow `text[start:end]` to the name."""
    if titles and (opening := _OPENING.match(text, start, end)):
        start = opening.end()
    if letters and (closing := _CLOSING.search(text, start, end)):
        end = closing.start()
    return start, end
