"""Sort and number 64-bit hashes, in a fraction of the time that `np.argsort` and `np.unique` take."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import changes

_RANGE_BITS = 10


def sort_hashes(hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hashes in order, and their stable argsort.

    A plain sort is far quicker than an argsort, so each hash carries its position in place of its lowest bits.
    """
    low_bits = np.uint64((1 << len(hashes).bit_length()) - 1)
    packed = hashes & ~low_bits
    packed |= np.arange(len(hashes), dtype=np.uint64)
    packed.sort()
    packed &= low_bits
    order = packed.view(np.int64)
    ordered = hashes.take(order)
    if (ordered[1:] < ordered[:-1]).any():
        # Some differ in those bits alone. The stable sort takes linear time on what is nearly in order.
        mended = np.argsort(ordered, kind="stable")
        return ordered[mended], order[mended]
    return ordered, order


def first_uses(hashes: np.ndarray) -> np.ndarray:
    """True where a hash stands for the first time."""
    ordered, order = sort_hashes(hashes)
    first = np.empty(len(hashes), bool)
    first[order] = changes(ordered)
    return first


def number_hashes(hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted distinct hashes, and each hash's position among them."""
    ordered, order = sort_hashes(hashes)
    begins = np.flatnonzero(changes(ordered))
    ids = np.empty(len(hashes), np.int32)
    ids[order] = np.repeat(np.arange(len(begins), dtype=np.int32), np.diff(begins, append=len(hashes)))
    return ordered[begins], ids


def hash_cuts(ordered: np.ndarray) -> np.ndarray:
    """Where each of 1,024 equal ranges of hashes starts among sorted ones, and where the last one ends."""
    lows = np.arange(1 << _RANGE_BITS, dtype=np.uint64) << np.uint64(64 - _RANGE_BITS)
    return np.append(ordered.searchsorted(lows), len(ordered))


def hash_range(cuts: np.ndarray, part: int, parts: int) -> tuple[int, int]:
    """The positions of one of several equal ranges of hashes, given their `hash_cuts`."""
    return int(cuts[(part << _RANGE_BITS) // parts]), int(cuts[(part + 1 << _RANGE_BITS) // parts])
