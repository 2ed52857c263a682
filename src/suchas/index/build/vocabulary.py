"""Number the terms, cues and signatures of all shards, and sort their wiki keys, one range of hashes at a time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from suchas.arrays.hashes import hash_range, sort_hashes
from suchas.arrays.ragged import changes, pointers
from suchas.index.storage import Arrays
from suchas.index.storage.paged import read_range

ADMITTED = 6
"""The support that a hash needs: one name or list item, two lower-case phrases, or three joined names."""

_MOST = np.iinfo(np.uint32).max
_TERM_WORK = 30  # inverting a term's counts costs as much as this much support does in postings


class Numbering(NamedTuple):
    """Terms are numbered commonest first, so the numbers that occur most pack well, and their rows lie together."""

    ids: np.ndarray  # by position in the order of the hashes
    positions: np.ndarray  # by number
    bounds: tuple[int, ...]  # of ranges of numbers that take about equal work to invert


def vocabulary_slice(shard: Arrays, number: int, wiki_base: int, part: int, parts: int) -> Arrays:
    """What one shard adds to one range of hashes."""
    taken = {}
    for name in ("terms", "cues", "signatures", "wiki"):
        start, stop = hash_range(shard[f"{name}.cuts"], part, parts)
        for column in ("hash", "support", "listed") if name == "terms" else ("hash",):
            taken[f"{name}.{column}"] = read_range(shard[f"{name}.{column}"], start, stop)
        if name == "wiki":
            taken["wiki.entry"] = np.arange(start, stop) + wiki_base
    return taken | {"signatures.shard": np.full(len(taken["signatures.hash"]), number, np.int32)}


def merge_vocabularies(slices: Sequence[Arrays]) -> Arrays:
    """The admitted terms with their totals, the cues, the repeated signatures with their first shard, the wiki keys."""

    def column(name: str) -> np.ndarray:
        return np.concatenate([piece[name] for piece in slices])

    hashes, order = sort_hashes(column("terms.hash"))
    begins = np.flatnonzero(changes(hashes))
    support, listed = (
        np.add.reduceat(column(name)[order], begins, dtype=np.int64).clip(max=_MOST).astype(np.uint32)
        for name in ("terms.support", "terms.listed")
    )
    kept = (support >= ADMITTED) & (hashes[begins] > 0)
    cues = np.sort(column("cues.hash"))
    signatures, shards = sort_hashes(column("signatures.hash"))
    first = changes(signatures)
    repeated = first & ~np.roll(first, -1)
    keys, entries = sort_hashes(column("wiki.hash"))
    return {
        "terms.hash": hashes[begins[kept]],
        "terms.support": support[kept],
        "terms.listed": listed[kept],
        "cues.hash": cues[changes(cues) & (cues > 0)],
        "signatures.hash": signatures[repeated],
        "signatures.shard": column("signatures.shard")[shards[repeated]],
        "wiki.hash": keys,
        "wiki.entry": column("wiki.entry")[entries],
    }


def number_terms(support: np.ndarray, parts: int) -> Numbering:
    """Terms whose support has the same power of two keep the order of their hashes."""
    positions = np.argsort((-np.frexp(support.astype(np.float32))[1]).astype(np.int8), kind="stable").astype(np.int32)
    ids = np.empty(len(support), np.int32)
    ids[positions] = np.arange(len(support), dtype=np.int32)
    work = pointers(support[positions].astype(np.int64) + _TERM_WORK)
    return Numbering(ids, positions, tuple(work.searchsorted(np.arange(parts + 1) * work[-1] // parts).tolist()))
