"""Ditto marks: cells that stand for the cell above them."""

from __future__ import annotations

import re
from collections.abc import Sequence

_SIGNS = "[〃\"″”„“»]|''|,,|´´|同上"
_WORDS = r"ditto\.?|dito|dto\.|idem|id\.|do\.|do(?= ?-)|ibid\.?|(?:same )?as above"
DITTO = re.compile(rf"(?:[-–—] ?)?(?:{_SIGNS}|(?i:{_WORDS}))(?: ?[-–—])?")
_LONG_COLUMN = 20


def ditto_rows(column: Sequence[str]) -> list[int]:
    """The cells of a column that repeat the one above. A lone word among values that never repeat is a value."""
    marks = {text for text in set(column) if len(text) < 16 and DITTO.fullmatch(text)}
    rows = [at for at, text in enumerate(column) if text in marks and at] if marks else []
    is_word = len(rows) == 1 and column[rows[0]].isalpha() and column[rows[0]].isascii()
    if is_word and len(set(column)) > 0.8 * len(column) and (column[rows[0]].istitle() or len(column) > _LONG_COLUMN):
        return []
    # In a column of punctuation, a quotation mark is itself.
    return rows if rows and any(map(str.isalnum, column[rows[0] - 1])) else []
