"""Rows of unequal length, held as flat arrays."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np


def spread(first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number of every range `first:last`, as (which range, the number)."""
    sizes = np.maximum(last - first, 0).astype(np.int64)
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (first - (np.cumsum(sizes) - sizes))[owner]


def pointers(sizes: np.ndarray) -> np.ndarray:
    """Where rows of these sizes start, and where the last one ends."""
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(sizes, dtype=np.int64)])


def changes(*keys: np.ndarray) -> np.ndarray:
    """True where a run of equal keys begins."""
    begins = np.zeros(len(keys[0]), bool)
    begins[:1] = True
    for key in keys:
        begins[1:] |= key[1:] != key[:-1]
    return begins


def runs(inside: np.ndarray, joined: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The longest spans of positions that are `inside`, each `joined` to the one before it."""
    continues = inside & joined & np.concatenate([[False], inside[:-1]])[: len(inside)]
    ends = inside & ~np.concatenate([continues[1:], [False]])[: len(inside)]
    return np.flatnonzero(inside & ~continues), np.flatnonzero(ends) + 1


def places(owner: np.ndarray) -> np.ndarray:
    """Each item's place within its run of equal owners, from 0."""
    index = np.arange(len(owner))
    return index - np.maximum.accumulate(np.where(changes(owner), index, 0))


def order_by(keys: np.ndarray) -> np.ndarray:
    """A stable argsort of keys under 2**31, by the much quicker plain sort."""
    return np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))) & 0xFFFFFFFF


def distinct(keys: np.ndarray) -> np.ndarray:
    """The sorted distinct keys. Sorting integers is several times quicker than `np.unique`'s hashing."""
    keys = np.sort(keys)
    return keys[changes(keys)]


def tally(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted distinct keys and how often each occurs."""
    keys = np.sort(keys)
    first = np.flatnonzero(changes(keys))
    return keys[first], np.diff(first, append=len(keys))


def totals(keys: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted distinct keys and the sum of each one's weights."""
    order = order_by(keys)
    begins = changes(keys[order])
    return keys[order[begins]], np.bincount(np.cumsum(begins) - 1, weights[order])


def numbered(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted distinct keys, which are under 2**31, and each key's position among them."""
    order = order_by(keys)
    begins = changes(keys[order])
    which = np.empty(len(keys), np.int64)
    which[order] = np.cumsum(begins) - 1
    return keys[order[begins]].astype(np.int64), which


def highest(which: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """For each number under `count`, the highest of its values, or 0."""
    found = np.zeros(count)
    np.maximum.at(found, which, values.astype(float, copy=False))
    return found


def find(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The position of each key, or -1."""
    if not len(sorted_keys):
        return np.full(np.shape(keys), -1)
    at = sorted_keys.searchsorted(np.asarray(keys).astype(sorted_keys.dtype, copy=False))
    at = np.minimum(at, len(sorted_keys) - 1)
    return np.where(sorted_keys[at] == keys, at, -1)


def best(scores: np.ndarray, count: int) -> np.ndarray:
    """The positions of the highest scores, best first; ties keep their order."""
    within = np.arange(len(scores))
    if 0 < count < len(scores):
        within = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return within[np.argsort(-scores[within], kind="stable")][:count]


@dataclass(frozen=True)
class Rows:
    """A sparse matrix by rows: row `n` is `values[starts[n]:starts[n + 1]]`."""

    starts: np.ndarray
    values: np.ndarray

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return self.values[self.starts[row] : self.starts[row + 1]]

    def sizes(self, rows: np.ndarray) -> np.ndarray:
        return self.starts[rows + 1] - self.starts[rows]

    def slots(self, rows: np.ndarray, most: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """(which of `rows`, position in `values`) for their entries; at most `most` a row, evenly spaced."""
        first, sizes = self.starts[rows], self.sizes(rows)
        if most is None:
            return spread(first, first + sizes)
        taken = np.minimum(sizes, most)
        owner, place = spread(np.zeros_like(taken), taken)
        return owner, first[owner] + place * sizes[owner] // taken[owner]

    def gather(self, rows: np.ndarray, most: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """(which of `rows`, value) for their entries."""
        owner, slots = self.slots(rows, most)
        return owner, self.values[slots].astype(np.int64)
