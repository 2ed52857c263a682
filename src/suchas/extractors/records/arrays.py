"""Whole-array operations that NumPy lacks, or sets up too slowly for arrays as small as a page's."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def among(values: Array, wanted: list[int]) -> Array:
    """Whether each value is one of those wanted."""
    known = np.array([*sorted(wanted), 2**62])
    return known[known.searchsorted(values)] == values


def distinct(values: Array) -> Array:
    """The distinct values, sorted."""
    ordered = np.sort(values, axis=None)
    return ordered[places_in_runs(ordered) == 0]


def places_in_runs(values: Array) -> Array:
    """How many equal values stand directly before each one."""
    at = np.arange(len(values))
    fresh = np.ones(len(values), bool)
    fresh[1:] = values[1:] != values[:-1]
    return at - np.maximum.accumulate(at * fresh)


def ranges(starts: Array, lengths: Array) -> Array:
    """`arange(start, start + length)` for each pair, end to end."""
    return (starts - (lengths.cumsum() - lengths)).repeat(lengths) + np.arange(lengths.sum())


def sums_between(values: Array, first: Array, after: Array) -> Array:
    """`values[first:after].sum()` for each pair."""
    so_far = np.zeros(len(values) + 1, np.int64)
    values.cumsum(out=so_far[1:])
    return so_far[after] - so_far[first]
