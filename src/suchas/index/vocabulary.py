"""Number the terms, cues and signatures of all shards, one range of hashes at a time."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.index.storage import Arrays

ADMITTED = 6
"""The support that a hash needs: one name or list item, two lower-case phrases, or three joined names."""

VOCABULARIES = ("terms", "cues", "signatures")


def key_range(keys: np.ndarray, low: int, high: int) -> slice:
    """The stretch of sorted 64-bit `keys` from `low` up to `high`."""
    first, last = (len(keys) if bound >> 64 else int(np.searchsorted(keys, np.uint64(bound))) for bound in (low, high))
    return slice(first, last)


def share(size: int, part: int, parts: int) -> tuple[int, int]:
    """The bounds of one of `parts` equal parts of `range(size)`."""
    return size * part // parts, size * (part + 1) // parts


def vocabulary_slice(shard: Arrays, number: int, part: int, parts: int) -> Arrays:
    """A copy of what one shard adds to one part of the vocabularies."""
    taken: Arrays = {}
    for name in VOCABULARIES:
        within = key_range(shard[f"{name}.hash"], *share(1 << 64, part, parts))
        taken |= {
            f"{name}.{column}": shard[f"{name}.{column}"][within].copy() for column in ("hash", "support", "listed")
        }
        taken[f"{name}.shard"] = np.full(within.stop - within.start, number, np.int32)
    return taken


def merge_vocabularies(slices: Sequence[Arrays]) -> Arrays:
    """The admitted hashes in order, with their totals and the first shard that holds each."""
    merged = {}
    for name in VOCABULARIES:
        hashes, support, listed, shard = (
            np.concatenate([piece[f"{name}.{column}"] for piece in slices])
            for column in ("hash", "support", "listed", "shard")
        )
        hashes, first, which = np.unique(hashes, return_index=True, return_inverse=True)
        support, listed = (np.bincount(which, column, len(hashes)).clip(max=2**32 - 1) for column in (support, listed))
        kept = (support >= ADMITTED) & (hashes > 0)
        merged[f"{name}.hash"] = hashes[kept]
        if name == "terms":
            merged |= {"terms.support": support[kept].astype(np.uint32), "terms.listed": listed[kept].astype(np.uint32)}
        if name == "signatures":
            merged["signatures.shard"] = shard[first[kept]]
    return merged
