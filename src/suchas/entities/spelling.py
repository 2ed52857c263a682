"""Choose how to show a name that sources spell in several ways."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from unicodedata import normalize

from suchas.markup.page import one_line
from suchas.text.folding import key
from suchas.text.names import natural_order

_INITIAL_FIRST = re.compile(r"\w\b")


def tidy(spelling: str) -> str:
    """A span of words as a name: on one line, with the bracket closed that it opened."""
    name = spelling if spelling.isascii() and spelling.isprintable() else normalize("NFC", one_line(spelling))
    return name + ")" if name.count("(") > name.count(")") else name


def rank_spellings(seen: Sequence[str], lower_case: bool = False) -> list[str]:
    """The best spelling, then the others, most frequent first. `lower_case` says that the set is written so."""
    if seen.count(seen[0]) == len(seen):
        return [seen[0]]
    counts = Counter(seen)
    # "MITCHELL, EDGAR" speaks for "Edgar Mitchell" against "Edgar D. Mitchell".
    form = {name: key(natural_order(name)) for name in counts}
    forms = Counter(form[name] for name in seen)

    def merit(name: str) -> tuple[int, ...]:
        inverted = ", " in name and any("," not in other for other in counts)
        shouted = name.isupper() and len(name) > 4
        accented = 1 if name.isascii() else 2
        return (
            not inverted,
            not _INITIAL_FIRST.match(name),
            not shouted,
            name[0].islower() == lower_case,
            forms[form[name]],
            counts[name] * accented,
        )

    first = max(counts, key=merit)
    return [first, *(name for name, _ in counts.most_common() if name != first)]


def spell_seed(typed: str, seen: Sequence[str]) -> list[str]:
    """A seed's name and aliases. It stays as typed, but one typed in lower case takes the capitals of `seen[0]`."""
    hasty = typed.islower() and typed == seen[0].lower()
    return list(dict.fromkeys(seen if hasty else [typed, *seen]))
