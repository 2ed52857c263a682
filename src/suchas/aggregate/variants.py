"""Decide which names are one thing (Bing et al. 2013, section 4.6)."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from suchas.text.folding import fold, words
from suchas.text.names import natural_order, same_name, strip_qualifier

_MOST_COMPARED = 30


def group_variants(names: Sequence[str], are_apart: Callable[[int, int], bool], kind: str = "") -> list[list[int]]:
    """Group names, given best first, into things. `are_apart` knows of pairs that the sources tell apart.

    A name joins a group only if it fits every name there and fits no other group, so "J. Adams" never joins John
    Adams to John Quincy Adams. `kind` is a word that may be left out, as "County" in "Marin County".
    """

    def fits(one: int, other: int) -> bool:
        if firsts[one] != firsts[other] and len(firsts[one]) > 1 and len(firsts[other]) > 1:
            return False
        # "Air Malta, Air Italy" is two names, not "Air Italy" with a middle name.
        if any(" " in names[n].partition(", ")[0] for n in (one, other) if ", " in _without(names[n], suffix)):
            return _parts(names[one], suffix) == _parts(names[other], suffix) and not are_apart(one, other)
        return same_name(_without(names[one], suffix), _without(names[other], suffix)) and not are_apart(one, other)

    groups: list[list[int]] = []
    blocks: dict[tuple[str, str], list[list[int]]] = {}
    firsts: list[str] = []
    suffix = fold(kind)
    for number, name in enumerate(names):
        parts = _parts(name, suffix)
        firsts.append(parts[0])
        block = blocks.setdefault((parts[0][:1], parts[-1]), [])
        fitting = (
            [group for group in block[:_MOST_COMPARED] if all(fits(number, other) for other in group)] if block else ()
        )
        if len(fitting) > 1:  # "Adams, John" is John Adams, though it could be short for John Quincy Adams
            fitting = [group for group in fitting if _parts(names[group[0]], suffix) == parts] or fitting
        if len(fitting) == 1:
            fitting[0].append(number)
        elif not fitting or len(parts[0]) > 1:  # an initial that fits several things names none of them
            block.append([number])
            groups.append(block[-1])
    return groups


def _parts(name: str, kind: str) -> list[str]:
    """The folded words by which a name's variants are found."""
    parts = words(name)
    if kind in parts or "jr" in parts or "," in name or name.endswith(")"):
        parts = words(natural_order(strip_qualifier(_without(name, kind))))
    return (parts[1:] if parts[:1] == ["the"] else parts) or [name]


def _without(name: str, kind: str) -> str:
    """`name` without what sources often leave out: the word for its kind, or "Jr."."""
    parts = name.split()
    if parts[1:] and fold(parts[-1]) in (kind, "jr"):
        return " ".join(parts[:-1]).rstrip(",")
    marked = [n for n, part in enumerate(parts[:2]) if parts[n + 1 : n + 2] == ["of"] and fold(part) == kind]
    return " ".join(parts[marked[0] + 2 :]) or name if marked else name
