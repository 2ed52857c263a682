"""Decide which names are one thing (Bing et al. 2013, section 4.6)."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from suchas.text.folding import fold, key
from suchas.text.inflection import forms, singular
from suchas.text.names import core_words, same_name, shortened

_MOST_COMPARED = 30


def group_variants(names: Sequence[str], are_apart: Callable[[int, int], bool], kind: str = "") -> list[list[int]]:
    """Group names, given best first, into things. `are_apart` knows of pairs that the sources tell apart.

    A name joins a group only if it fits every name there and fits no other group, so "J. Adams" never joins John
    Adams to John Quincy Adams. `kind` is a word that may be left out, as "County" in "Marin County".
    """

    def fits(one: int, other: int) -> bool:
        bare = shortened(names[one], suffix), shortened(names[other], suffix)
        # "Air Malta, Air Italy" is two names, not "Air Italy" with a middle name.
        listing = any(" " in name.partition(", ")[0] for name in bare if ", " in name)
        alike = parts[one] == parts[other] if listing else same_name(*bare)
        return alike and not shares_only_an_initial(parts[one], parts[other]) and not are_apart(one, other)

    def shares_only_an_initial(*pair: list[str]) -> bool:
        """ "J. K. Simmons" is not "Johnny Simmons", unless a "Johnny K. Simmons" is there to join them."""
        plain, initialled = sorted(pair, key=len)
        differ = len(plain) == 2 < len(initialled) and len(initialled[0]) == 1 < len(plain[0])
        return differ and (plain[0], initialled[1][0], plain[1]) not in with_middle

    suffix = fold(kind)
    names = [_singular(name) for name in names]
    parts = [core_words(name, suffix) for name in names]
    with_middle = {(own[0], own[1][0], own[-1]) for own in parts if len(own) > 2}
    groups: list[list[int]] = []
    blocks: dict[str, list[tuple[str, list[int]]]] = {}  # by initial and last word: a first word, and its group
    for number, own in enumerate(parts):
        first = own[0]
        block = blocks.setdefault(first[:1] + own[-1], [])
        fitting = [
            group
            for other, group in block[:_MOST_COMPARED]
            if (other == first or len(other) == 1 or len(first) == 1) and all(fits(number, row) for row in group)
        ]
        if len(fitting) > 1:  # "Adams, John" is John Adams, though it could be short for John Quincy Adams
            fitting = [group for group in fitting if parts[group[0]] == own] or fitting
        if len(fitting) == 1:
            fitting[0].append(number)
        elif not fitting or len(first) > 1:  # an initial that fits several things names none of them
            groups.append([number])
            block.append((first, groups[-1]))
    return groups


def _singular(name: str) -> str:
    """A common noun is one thing in either number. A proper name is left as it is: "Beatle" is not "Beatles"."""
    return singular(name) if name.endswith("s") and name.islower() else name


def set_names(about: str, kind: str = "") -> set[str]:
    """The keys of what the set itself is called, which is no member of it: "Rivers of Spain", "rivers", "river"."""
    names = [*forms(about), f"list of {about}", *(forms(kind) if kind else ())] if about else []
    return set(map(key, names))


def runs_of_names(names: Sequence[str]) -> set[int]:
    """Of names given best first, those that only string better ones together: "Air Malta, Air Italy, Luxair"."""
    rows = {name: row for row, name in reversed(list(enumerate(names)))}
    runs = ((row, name.split(", ")) for row, name in enumerate(names) if ", " in name)
    return {
        row
        for row, parts in runs
        if (len(parts) > 2 or all(" " in part for part in parts))  # "Paris, Texas" is one place
        and sum(rows.get(part, row) < row for part in parts) >= 2
    }
