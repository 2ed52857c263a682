"""Find a value in the quote that supports it."""

from __future__ import annotations

import re
from collections.abc import Sequence


def split_at(quote: str, spellings: Sequence[str]) -> tuple[str, str, str]:
    """The text before, in and after the first of `spellings` that `quote` holds, as a whole word if it can."""
    patterns = [r"\s*".join(map(re.escape, spelling.split())) for spelling in spellings if spelling.strip()]
    for pattern in [rf"(?<!\w){pattern}(?!\w)" for pattern in patterns] + patterns:
        if found := re.search(pattern, quote, re.IGNORECASE):
            return quote[: found.start()], found[0], quote[found.end() :]
    return quote, "", ""
