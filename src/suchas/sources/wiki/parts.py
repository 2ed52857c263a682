"""Tell from the names of a dump's files whether some of its parts are absent."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise

_NUMBER = re.compile(r"(?:articles|multistream|current|part)[-_]?(\d+)\.xml")
_PAGE_IDS = re.compile(r"-p(\d+)p(\d+)(?:\.|$)")
_FIRST_ID = 1000  # a wiki's first pages may have been deleted


def lacks_parts(file_names: Iterable[str]) -> bool:
    """Whether these are one part of a split dump, or several with a gap. That the last is absent cannot be seen."""
    parts = [name for name in set(file_names) if _NUMBER.search(name) or _PAGE_IDS.search(name)]
    if len(parts) < 2:
        return bool(parts)
    numbers = {int(found[1]) for found in map(_NUMBER.search, parts) if found}
    ids = sorted((int(found[1]), int(found[2])) for found in map(_PAGE_IDS.search, parts) if found)
    skips_a_number = bool(numbers) and (min(numbers) > 1 or len(numbers) <= max(numbers) - min(numbers))
    # Deleted pages leave small gaps between the ranges.
    skips_ids = any(start - end > 1 + end // 1000 for (_, end), (start, _) in pairwise(ids))
    return skips_a_number or skips_ids or (bool(ids) and ids[0][0] > _FIRST_ID)
