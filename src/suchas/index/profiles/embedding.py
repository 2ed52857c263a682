"""Dense vectors from contexts, as a truncated SVD of positive PMI (Levy, Goldberg and Dagan 2015)."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np

from suchas.arrays.pairs import pack
from suchas.arrays.ragged import best, changes, pointers

SCALE = 250
"""The length of a unit vector whose components are bytes."""

_DIMENSIONS = 96
_FITTED = 30_000  # the commonest uses, on which the SVD is fitted
_BLOCK = 1 << 12  # vectors worked on at a time, so that the steps between stay in the processor's cache


def embed(use: np.ndarray, contexts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A vector of bytes for each use. `contexts` has a row for each position around the places, with -1 for none."""
    if contexts.max(initial=-1) < 0:
        return np.zeros((len(counts), 1), np.int8)
    matrix = _positive_pmi(use, contexts, len(counts))
    fitted = matrix[np.sort(best(counts, _FITTED))]
    lengths = np.sqrt((fitted**2).sum(axis=1)) + 1e-6
    fitted.data *= np.repeat(lengths**-0.7, np.diff(fitted.indptr))
    vectors = matrix @ _axes(fitted)
    vectors /= _lengths(vectors)
    centre = vectors.mean(axis=0)
    for block in np.split(vectors, range(_BLOCK, len(vectors), _BLOCK)):
        block -= centre * block.any(axis=1, keepdims=True)
        block[:] = (block * (SCALE / _lengths(block))).round().clip(-127, 127)
    return vectors.astype(np.int8)


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-9


def _positive_pmi(use: np.ndarray, contexts: np.ndarray, count: int) -> Any:
    """A sparse matrix of uses by the contexts that occur."""
    from scipy.sparse import csr_array

    starts, column, together = _tallied(use, contexts, count)
    sizes, smoothed = np.diff(starts), np.bincount(column, together) ** 0.75
    # A use counts once for each different context, not for each place.
    expected = np.repeat(sizes.astype(np.float32), sizes) * (smoothed / smoothed.sum()).astype(np.float32).take(column)
    weights = np.log(np.maximum(together / expected, 1)) * together / (together + 1)
    column = (np.cumsum(smoothed > 0, dtype=np.int32) - 1).take(column)
    matrix = csr_array((weights, column, starts))
    matrix.eliminate_zeros()
    return matrix


def _tallied(use: np.ndarray, contexts: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each use's contexts start, the contexts, and their counts. Fresh memory is much of the time here."""
    cuts = pointers(np.count_nonzero(contexts >= 0, axis=1))
    cells = np.empty(cuts[-1], np.int64)
    for position, (start, end) in zip(contexts, pairwise(cuts), strict=True):
        cells[start:end] = pack(use, position).compress(position >= 0)
    cells.sort()
    begins = np.flatnonzero(changes(cells))
    starts = begins.searchsorted(cells.searchsorted(pack(np.arange(count + 1), 0))).astype(np.int32)
    cells = cells.astype(np.int32)  # the second of each pair
    return starts, cells.take(begins), np.diff(begins, append=len(cells)).astype(np.float32)


def _axes(matrix: Any) -> np.ndarray:
    """The first right singular vectors, by subspace iteration, each over the root of its singular value."""
    if matrix.shape[1] > matrix.shape[0]:
        matrix = matrix.tocsc()  # the products then jump about in the smaller of their two dense arrays
    axes = np.random.default_rng(0).random((matrix.shape[1], _DIMENSIONS + 16), np.float32) - 0.5
    for is_last in (False, False, True):
        axes = matrix.T @ (matrix @ axes)
        values, rotation = np.linalg.eigh((axes.T @ axes).astype(float))
        values = np.maximum(values, 1e-6 * values[-1] + 1e-30)
        rotation /= np.sqrt(values)
        if is_last:
            rotation = (rotation * (values / values[-1]) ** -0.125)[:, -_DIMENSIONS:]
        axes = axes @ rotation.astype(np.float32)
    return axes
