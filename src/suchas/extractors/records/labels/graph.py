"""The proximate record graph, and the regularisation of posteriors over it (Bing et al. 2013, 4.1, 4.3 and 4.4)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from suchas.extractors.records.arrays import Array
from suchas.extractors.records.labels.crf import UNLABELLED, Lattice


@dataclass(frozen=True, slots=True)
class RecordGraph:
    """Each pair of aligned segments, once in each direction, with the weight of their records' edge."""

    source: Array
    target: Array
    weight: Array


@dataclass(frozen=True, slots=True)
class Symbols:
    """One record as it is aligned: its pieces of text and its tags."""

    symbols: list[int]
    positions: list[int]  # how many pieces precede each symbol, and then their total


def nearest_records(records: list[Symbols], neighbours: int) -> dict[tuple[int, int], float]:
    """The edges of eq. 1. Indel distance is the paper's alignment: gaps cost one and mismatches are barred."""
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import cdist

    sequences = [record.symbols for record in records]
    similarity = cdist(sequences, sequences, scorer=Indel.normalized_similarity)
    np.fill_diagonal(similarity, -1)
    nearest = np.argsort(-similarity, axis=1, kind="stable")[:, : min(neighbours, len(records) - 1)]
    return {(min(i, j), max(i, j)): float(similarity[i, j]) for i, row in enumerate(nearest.tolist()) for j in row}


def aligned_segments(a: Symbols, b: Symbols) -> Iterator[tuple[int, int, int, int]]:
    """The first position and the length, in `a` and in `b`, of matching pieces and of the runs between matches."""
    from rapidfuzz.distance import Indel

    blocks = Indel.editops(a.symbols, b.symbols).as_matching_blocks()
    matched = [(-1, -1), *((i + step, j + step) for i, j, size in blocks for step in range(size))]
    for (i, j), (next_i, next_j) in pairwise([*matched, (len(a.symbols), len(b.symbols))]):
        if i >= 0 and a.positions[i + 1] > a.positions[i]:
            yield a.positions[i], 1, b.positions[j], 1
        first_a, first_b = a.positions[i + 1], b.positions[j + 1]
        if a.positions[next_i] > first_a and b.positions[next_j] > first_b:
            yield first_a, a.positions[next_i] - first_a, first_b, b.positions[next_j] - first_b


def build_graph(lattice: Lattice, records: list[Symbols], neighbours: int) -> RecordGraph:
    keys = zip(lattice.record.tolist(), lattice.first.tolist(), lattice.length.tolist(), strict=True)
    segment = {key: at for at, key in enumerate(keys)}
    pairs, weights = [], []
    for (i, j), weight in nearest_records(records, neighbours).items():
        for first_i, length_i, first_j, length_j in aligned_segments(records[i], records[j]):
            one, other = segment.get((i, first_i, length_i)), segment.get((j, first_j, length_j))
            if one is not None and other is not None:
                pairs += [(one, other), (other, one)]
                weights += [weight, weight]
    source, target = np.array(pairs, int).reshape(-1, 2).T
    return RecordGraph(source, target, np.array(weights))


def empirical_distribution(lattice: Lattice, labelling: Array, labelled: Array) -> Array:
    """The share of each label among a segment's pieces (eq. 8); all zero outside the labelled records."""
    start = (np.cumsum(lattice.sizes) - lattice.sizes)[lattice.record] + lattice.first
    used = (labelling != UNLABELLED) & labelled[lattice.record]
    steps = np.zeros((lattice.sizes.sum() + 2, lattice.allowed.shape[1]))
    steps[start[used] + 1, labelling[used]] += 1
    steps[start[used] + lattice.length[used] + 1, labelling[used]] -= 1
    so_far = steps.cumsum(0).cumsum(0)
    return (so_far[start + lattice.length] - so_far[start]) / lattice.length[:, None]


def regularise(posterior: Array, empirical: Array, graph: RecordGraph, mu: float, steps: int) -> Array:
    """Pull aligned segments towards each other's labels (eq. 9 and 10). One aligned with none keeps its own."""
    nodes, target = np.unique(graph.target, return_inverse=True)
    source, current, anchor = nodes.searchsorted(graph.source), posterior[nodes], empirical[nodes]
    for _ in range(steps):
        pulls = [np.bincount(target, graph.weight * column[source], len(nodes)) for column in current.T]
        updated = anchor + mu * np.stack(pulls, axis=1)
        total = updated.sum(1, keepdims=True)
        current = np.divide(updated, total, out=current.copy(), where=total > 0)
    regularised = posterior.copy()
    regularised[nodes] = current
    return regularised


def interpolate(scores: Array, empirical: Array, graph: RecordGraph, mu: float, nu: float, steps: int) -> Array:
    """Scores whose posterior (eq. 4) is mixed with its regularised form (eq. 11)."""
    log_total = np.logaddexp.reduce(scores, axis=1, keepdims=True)
    posterior = np.exp(scores - log_total)
    mixed = (1 - nu) * regularise(posterior, empirical, graph, mu, steps) + nu * posterior
    return np.where(scores > -np.inf, np.log(np.maximum(mixed, 1e-300)) + log_total, -np.inf)
