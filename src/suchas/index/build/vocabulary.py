"""Number the terms, cues and signatures of all shards, one range of hashes at a time."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.arrays.hashes import sort_hashes
from suchas.arrays.ragged import changes
from suchas.index.storage import Arrays

ADMITTED = 6
"""The support that a hash needs: one name or list item, two lower-case phrases, or three joined names."""

VOCABULARIES = ("terms", "cues", "signatures")
_MOST = np.iinfo(np.uint32).max


def share(size: int, part: int, parts: int) -> tuple[int, int]:
    """The bounds of one of `parts` equal parts of `range(size)`."""
    step = part_size(size, parts)
    return min(step * part, size), min(step * (part + 1), size)


def part_size(size: int, parts: int) -> int:
    return -(-size // parts)


def cuts_of(keys: np.ndarray, size: int, parts: int, shift: int = 0) -> np.ndarray:
    """Where each part starts among sorted keys, and where the last one ends. `keys >> shift` is under `size`."""
    lows = np.array([share(size, part, parts)[0] << shift for part in range(parts)], keys.dtype)
    return np.append(np.searchsorted(keys, lows), len(keys))


def stretch(arrays: Arrays, name: str, part: int) -> slice:
    """One part's stretch of an array that was stored with its cuts."""
    return slice(*arrays[f"{name}.cuts"][part : part + 2])


def vocabulary_slice(shard: Arrays, number: int, part: int, parts: int) -> Arrays:
    """A copy of what one shard adds to one part of the vocabularies."""
    taken: Arrays = {}
    for name in VOCABULARIES:
        keys = shard[f"{name}.hash"]
        within = slice(*(_below(keys, bound) for bound in share(1 << 64, part, parts)))
        taken |= {
            f"{name}.{column}": shard[f"{name}.{column}"][within].copy() for column in ("hash", "support", "listed")
        }
        taken[f"{name}.shard"] = np.full(within.stop - within.start, number, np.int32)
    return taken


def _below(keys: np.ndarray, bound: int) -> int:
    return len(keys) if bound >> 64 else int(np.searchsorted(keys, np.uint64(bound)))


def merge_vocabularies(slices: Sequence[Arrays]) -> Arrays:
    """The admitted hashes in order, with their totals and the first shard that holds each."""
    merged = {}
    for name in VOCABULARIES:
        hashes, support, listed, shard = (
            np.concatenate([piece[f"{name}.{column}"] for piece in slices])
            for column in ("hash", "support", "listed", "shard")
        )
        hashes, order = sort_hashes(hashes)
        begins = np.flatnonzero(changes(hashes))
        hashes, first = hashes[begins], order[begins]
        support, listed = (np.add.reduceat(n[order], begins, dtype=np.int64).clip(max=_MOST) for n in (support, listed))
        kept = (support >= ADMITTED) & (hashes > 0)
        merged[f"{name}.hash"] = hashes[kept]
        if name == "terms":
            merged |= {"terms.support": support[kept].astype(np.uint32), "terms.listed": listed[kept].astype(np.uint32)}
        if name == "signatures":
            merged["signatures.shard"] = shard[first[kept]]
    return merged
