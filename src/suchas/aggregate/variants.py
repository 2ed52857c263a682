"""Decide which names are one thing (Bing et al. 2013, section 4.6)."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from suchas.text.folding import key, words
from suchas.text.names import natural_order, same_name, strip_qualifier

_MOST_COMPARED = 30


def group_variants(names: Sequence[str], are_apart: Callable[[int, int], bool], kind: str = "") -> list[list[int]]:
    """Group names, given best first, into things. `are_apart` knows of pairs that the sources tell apart.

    A name joins a group only if it fits every name there and fits no other group, so "J. Adams" never joins John
    Adams to John Quincy Adams. `kind` is a word that may be left out, as "County" in "Marin County".
    """
    groups: list[list[int]] = []
    blocks: dict[tuple[str, str], list[list[int]]] = {}
    bare, parts = [], []
    for number, name in enumerate(names):
        bare.append(_without(name, kind) if kind else name)
        parts.append(words(natural_order(strip_qualifier(bare[-1]))) or [name])
        if parts[-1][0] == "the" and parts[-1][1:]:
            del parts[-1][0]
        block = blocks.setdefault((parts[-1][0][:1], parts[-1][-1]), [])
        fitting = [
            group
            for group in block[:_MOST_COMPARED]
            if all(
                _may_match(parts[number], parts[other])
                and same_name(bare[number], bare[other])
                and not are_apart(number, other)
                for other in group
            )
        ]
        if len(fitting) == 1:
            fitting[0].append(number)
        elif not fitting or len(parts[number][0]) > 1:  # an initial that fits several things names none of them
            block.append([number])
            groups.append(block[-1])
    return groups


def _may_match(one: list[str], other: list[str]) -> bool:
    return one[0] == other[0] or len(one[0]) == 1 or len(other[0]) == 1


def _without(name: str, kind: str) -> str:
    parts = name.split()
    if parts[1:] and key(parts[-1]) == key(kind):
        return " ".join(parts[:-1])
    marked = [n for n, part in enumerate(parts[:2]) if key(part) == key(kind) and parts[n + 1 : n + 2] == ["of"]]
    return " ".join(parts[marked[0] + 2 :]) or name if marked else name
