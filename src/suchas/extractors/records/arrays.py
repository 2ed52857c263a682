"""Whole-array operations that NumPy lacks, or sets up too slowly for arrays as small as a page's."""

from __future__ import annotations

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_FEW = 4  # comparisons take no longer than a search


def among(values: Array, wanted: list[int]) -> Array:
    """Whether each value is one of those wanted."""
    if len(distinct := set(wanted)) <= _FEW:
        return reduce(np.logical_or, (values == np.int64(one) for one in distinct), np.zeros(values.shape, bool))
    known = np.array([*sorted(distinct), 2**62])
    return known[known.searchsorted(values)] == values


def sums_between(values: Array, first: Array, after: Array) -> Array:
    """`values[first:after].sum()` for each pair."""
    so_far = np.zeros(len(values) + 1, np.int64)
    values.cumsum(out=so_far[1:])
    return so_far[after] - so_far[first]
