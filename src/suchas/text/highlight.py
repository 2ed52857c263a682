"""Find a value in the quote that supports it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice

from suchas.text.values import same_value

Span = tuple[int, int]

_WORD = re.compile(r"\w+(?:[.,/'’-]\w+)*")
_WORDS_SEARCHED = 100
_WORDS_IN_VALUE = 5


def split_at(quote: str, spellings: Sequence[str]) -> tuple[str, str, str]:
    """The text before, in and after the value that has these `spellings`, best first."""
    spellings = [spelling for spelling in spellings if spelling.strip()]
    start, end = _as_spelt(quote, spellings) or _spelt_otherwise(quote, spellings) or (len(quote), len(quote))
    return quote[:start], quote[start:end], quote[end:]


def _as_spelt(quote: str, spellings: Sequence[str]) -> Span | None:
    # Nearly every quote holds the best spelling as it is, and compiling a pattern for each would slow a large report.
    before, spelt, after = quote.partition(spellings[0]) if spellings else (quote, "", "")
    if spelt and not (before[-1:].isalnum() or after[:1].isalnum()):
        return len(before), len(before) + len(spelt)
    patterns = [r"\s*".join(map(re.escape, spelling.split())) for spelling in spellings]
    for pattern in [rf"(?<!\w){pattern}(?!\w)" for pattern in patterns] + patterns:
        if found := re.search(pattern, quote, re.IGNORECASE):
            return found.span()
    return None


def _spelt_otherwise(quote: str, spellings: Sequence[str]) -> Span | None:
    """A value keeps one source's spelling, and another that agrees may write "March 14, 1934" for "14 Mar 1934"."""
    words = list(islice(_WORD.finditer(quote), _WORDS_SEARCHED))
    for length in range(_WORDS_IN_VALUE, 0, -1):
        for first, last in zip(words, words[length - 1 :], strict=False):
            if any(same_value(quote[first.start() : last.end()], spelling) for spelling in spellings[:2]):
                return first.start(), last.end()
    return None
