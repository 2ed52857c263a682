"""Pairs of numbers as single keys, so that one plain sort can order, count or look them up.

Both numbers are under 2**31, and the second is not negative. Keys sort by the first number, then by the second.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from suchas.arrays.ragged import distinct, tally


class Pairs(NamedTuple):
    first: np.ndarray
    second: np.ndarray


def pack(first: np.ndarray, second: np.ndarray | int) -> np.ndarray:
    """One key for each pair."""
    return first.astype(np.int64, copy=False) << 32 | second


def unpack(keys: np.ndarray) -> Pairs:
    return Pairs(keys >> 32, keys & 0xFFFFFFFF)


def distinct_pairs(first: np.ndarray, second: np.ndarray) -> Pairs:
    """Each pair once, in order."""
    return unpack(distinct(pack(first, second)))


def count_pairs(first: np.ndarray, second: np.ndarray) -> tuple[Pairs, np.ndarray]:
    """Each pair once, in order, and how often it occurs."""
    keys, counts = tally(pack(first, second))
    return unpack(keys), counts


def count_distinct(values: np.ndarray, *, by: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted keys of `by`, and how many different values go with each."""
    return tally(distinct_pairs(by, values).first)
