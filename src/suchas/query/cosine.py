"""Distributional similarity: the cosine between terms' context vectors and the seeds' centroid (Pantel et al. 2009)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import Rows, changes, find, order_by, pointers, totals
from suchas.index.read.matrix import ContextMatrix
from suchas.query.association import SeedSample, values_at

# Few contexts are shared by every seed, so a plain geometric mean is nearly always all zeros.
_SMOOTHING = 2.0
_SHORT = 0.7  # of the seeds' usual length
_CHANCE = 1  # so many shared contexts halve a cosine
_MOST_CONTEXTS = 20_000  # of one term


@dataclass(frozen=True)
class Vectors:
    """The context vectors of a few things, as the cells of a sparse matrix."""

    count: int
    owner: np.ndarray
    contexts: np.ndarray
    weights: np.ndarray

    @classmethod
    def of_seeds(cls, matrix: ContextMatrix, seeds: SeedSample) -> Vectors:
        """Each seed's vector is that of the spelling that has the most contexts."""
        order = np.lexsort((-matrix.term_totals[seeds.terms], seeds.owner))
        commonest = order[changes(seeds.owner[order])]
        which, contexts, weights = matrix.rows(seeds.terms[commonest], _MOST_CONTEXTS)
        kept = weights > 0
        return cls(len(seeds), seeds.owner[commonest][which[kept]], contexts[kept], weights[kept])

    def __add__(self, other: Vectors) -> Vectors:
        parts = (self.owner, other.owner), (self.contexts, other.contexts), (self.weights, other.weights)
        return Vectors(self.count, *map(np.concatenate, parts))

    @property
    def norms(self) -> np.ndarray:
        return np.sqrt(np.bincount(self.owner, self.weights**2, self.count))

    def centroid(self) -> tuple[np.ndarray, np.ndarray]:
        """The sorted contexts and the weights, of unit length, of the smoothed geometric mean."""
        contexts, logs = totals(self.contexts, np.log1p(self.weights / _SMOOTHING))
        weights = np.expm1(logs / max(np.count_nonzero(self.norms), 1))
        return contexts.astype(np.int64), weights / max(float(np.sqrt((weights**2).sum())), 1e-9)


class Neighbours:
    """The terms that share a context with some vectors, and their cosines with the centroid.

    At most `most` cells of the matrix are read. The contexts left unread are the light and common ones, which add
    least to any cosine.
    """

    def __init__(self, matrix: ContextMatrix, vectors: Vectors, most: int) -> None:
        contexts, centroid = vectors.centroid()
        sizes = matrix.by_context.sizes(contexts)
        if sizes.sum() > most:
            order = np.argsort(-centroid / sizes**0.25, kind="stable")
            order = order[sizes[order] <= most // 8]
            read = np.sort(order[np.cumsum(sizes[order]) <= most])
            contexts, centroid = contexts[read], centroid[read]
        column, terms, weights = matrix.columns(contexts)
        order = order_by(terms)
        begins = changes(terms[order])
        self.terms = terms[order[begins]].astype(np.int64)
        self._vectors, self._contexts, self._norms = vectors, contexts, np.maximum(matrix.norms[self.terms], 1e-9)
        self._cells = Rows(np.append(np.flatnonzero(begins), len(order)), order)
        self._column, self._weights = column, weights
        products = (weights * centroid[column])[order]
        self.cosines = np.bincount(np.cumsum(begins) - 1, products, len(self.terms)) / self._norms

    @property
    def supported(self) -> np.ndarray:
        """The cosines, discounted for a vector much shorter than the seeds', or with few contexts in common."""
        norms = self._vectors.norms
        short = _SHORT * (np.exp(np.log(norms[norms > 0]).mean()) if norms.any() else 0)
        shared = np.diff(self._cells.starts)
        return self.cosines * self._norms / np.hypot(self._norms, short) * shared / (shared + _CHANCE)

    def to_centroid(self, terms: np.ndarray) -> np.ndarray:
        return values_at(self.terms, self.cosines, terms)

    def to_each(self, terms: np.ndarray) -> np.ndarray:
        """The cosine of each of `terms` with each of the vectors, a row for each vector."""
        vectors, at = self._vectors, find(self.terms, terms)
        known = np.flatnonzero(at >= 0)
        which, cell = self._cells.gather(at[known])
        weights = self._weights[cell] / self._norms[at[known]][which]
        column = find(self._contexts, vectors.contexts)
        read = np.flatnonzero(column >= 0)
        holders = Rows(pointers(np.bincount(column[read], minlength=len(self._contexts))), read[order_by(column[read])])
        shared, held = holders.gather(self._column[cell])
        unit = vectors.weights / vectors.norms[vectors.owner]
        place = vectors.owner[held] * len(terms) + known[which][shared]
        cosines = np.bincount(place, weights[shared] * unit[held], vectors.count * len(terms))
        return cosines.reshape(vectors.count, len(terms))
