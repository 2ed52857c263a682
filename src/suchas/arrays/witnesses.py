"""Discount repeated witnesses. Two lists of one page, or two claims of one site, are not independent."""

from __future__ import annotations

from typing import TypeVar

import numpy as np

from suchas.arrays.ragged import places

_Repeats = TypeVar("_Repeats", float, np.ndarray)


def discount(repeats: _Repeats, dependence: float = 1.0) -> _Repeats:
    """What a witness counts for after `repeats` stronger ones of its group: 1, 1/2, 1/3 and so on.

    With a `dependence` of 0 every witness counts in full. Above 1, a whole group counts for a bounded amount.
    """
    return (1.0 + repeats) ** -dependence


def discounts(groups: np.ndarray, strengths: np.ndarray, dependence: float = 1.0) -> np.ndarray:
    """The `discount` of each witness, given its group, such as its site, and its strength."""
    order = np.lexsort((-strengths, groups))
    found = np.empty(len(groups))
    found[order] = discount(places(groups[order]), dependence)
    return found
