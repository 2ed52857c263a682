"""A semi-Markov CRF without transition features (Bing et al. 2013, eq. 2), batched over records."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.extractors.records.arrays import Array
from suchas.extractors.records.labels.lbfgs import minimise

OTHER, NAME = 0, 1  # the attributes' labels follow
UNLABELLED = -1


@dataclass(frozen=True, slots=True)
class Lattice:
    """Every segment that a labelling may use, in order of record, first position and length.

    A labelling is an array with a label for each segment that it uses, and UNLABELLED for the rest.
    """

    sizes: Array  # of each record
    record: Array
    first: Array
    length: Array
    allowed: Array  # segments by labels

    def subset(self, records: Array) -> tuple[Lattice, Array]:
        """The lattice of the records in a mask, and which segments it keeps."""
        kept = np.flatnonzero(records[self.record])
        renumbered = (np.cumsum(records) - 1)[self.record[kept]]
        return Lattice(self.sizes[records], renumbered, self.first[kept], self.length[kept], self.allowed[kept]), kept


def segment_scores(weights: Array, features: Array, allowed: Array) -> Array:
    """The log potential of each segment under each label. `features` has a row of weights' indices per template."""
    return np.where(allowed, weights.take(features, axis=0).sum(0), -np.inf)


def _sweep(lattice: Lattice, totals: Array, combine: np.ufunc) -> tuple[Array, Array, Array]:
    """For each segment, the combined score of all that precede it and of all that follow it; and each record's.

    Going backwards is going forwards over the mirrored record, so both share one pass.
    """
    count, longest, record = len(lattice.sizes), int(lattice.length.max()), lattice.record
    end, left = lattice.first + lattice.length, lattice.sizes[record] - lattice.first
    arcs = np.full((int(lattice.sizes.max()), longest, 2 * count), -np.inf)
    arcs[end - 1, longest - lattice.length, record] = totals
    arcs[left - 1, longest - lattice.length, record + count] = totals
    table = np.full((longest + len(arcs), 2 * count), -np.inf)
    table[longest - 1] = 0
    for at, arriving in enumerate(arcs):
        combine.reduce(table[at : at + longest] + arriving, axis=0, out=table[at + longest])
    table = table[longest - 1 :]
    return (
        table[lattice.first, record],
        table[left - lattice.length, record + count],
        table[lattice.sizes, np.arange(count)],
    )


def marginals(lattice: Lattice, scores: Array) -> tuple[Array, Array]:
    """The log of each record's partition function, and the log probability of each segment with each label."""
    before, after, log_partition = _sweep(lattice, np.logaddexp.reduce(scores, axis=1), np.logaddexp)
    return log_partition, scores + (before + after - log_partition[lattice.record])[:, None]


def viterbi(lattice: Lattice, scores: Array) -> Array:
    """The best labelling of every record."""
    best = scores.max(1)
    before, after, total = _sweep(lattice, best, np.maximum)
    labelling = np.full(len(best), UNLABELLED)
    tied = np.flatnonzero(before + best + after >= total[lattice.record] - 1e-9)
    reached = [0] * len(total)
    for segment, record, first, length in zip(
        *(column.tolist() for column in (tied, lattice.record[tied], lattice.first[tied], lattice.length[tied])),
        strict=True,
    ):
        if reached[record] == first:
            reached[record] += length
            labelling[segment] = scores[segment].argmax()
    return labelling


def best_fields(lattice: Lattice, scores: Array) -> Array:
    """A labelling with one name in each record and at most one segment for each attribute, the surest first.

    Viterbi neither forces a name nor limits a record to one.
    """
    record, first, end = lattice.record, lattice.first, lattice.first + lattice.length
    singles = lattice.length == 1
    others = np.concatenate([[0], np.cumsum(scores[singles, OTHER])])
    base = (np.cumsum(lattice.sizes) - lattice.sizes)[record]
    margins = scores - (others[base + end] - others[base + first])[:, None]
    margins[:, OTHER] = -np.inf
    # A name that loses to OTHER is still taken, though after every attribute that wins.
    margins[:, NAME] = np.where(scores[:, NAME] > -np.inf, np.logaddexp(margins[:, NAME], 0) + 1e-200, -np.inf)
    segments, labels = np.nonzero(margins > 0)
    order = np.argsort(-margins[segments, labels], kind="stable")
    segments, labels = segments[order], labels[order]
    labelling = np.where(singles, OTHER, UNLABELLED)
    while len(segments):
        records, tops = np.unique(record[segments], return_index=True)
        labelling[segments[tops]] = labels[tops]
        top = tops[records.searchsorted(record[segments])]
        apart = (end[segments] <= first[segments[top]]) | (end[segments[top]] <= first[segments])
        segments, labels = segments[keep := apart & (labels != labels[top])], labels[keep]
    return _without_covered(lattice, labelling)


def _without_covered(lattice: Lattice, labelling: Array) -> Array:
    """Unlabel the OTHER segments that lie inside a field."""
    start = (np.cumsum(lattice.sizes) - lattice.sizes)[lattice.record] + lattice.first
    fields = labelling > OTHER
    steps = np.zeros(lattice.sizes.sum() + 1, int)
    steps[start[fields]] += 1
    steps[start[fields] + lattice.length[fields]] -= 1
    return np.where((labelling == OTHER) & (np.cumsum(steps)[start] > 0), UNLABELLED, labelling)


def complete(lattice: Lattice, labelling: Array) -> Array:
    """Label OTHER whatever a labelling's fields leave."""
    return _without_covered(lattice, np.where((lattice.length == 1) & (labelling == UNLABELLED), OTHER, labelling))


@dataclass(frozen=True, slots=True)
class Training:
    """The penalised log likelihood of eq. 12, negated. The paper adds its penalty by a slip; it is subtracted."""

    lattice: Lattice
    features: Array
    labelling: Array
    importance: Array  # of each record
    prior: Array  # the weights to which the penalty pulls
    gamma: float
    first_free: int = OTHER  # the weights of labels before this one stay as in the prior

    def objective(self, flat: Array) -> tuple[float, Array]:
        weights, lattice = flat.reshape(self.prior.shape), self.lattice
        scores = segment_scores(weights, self.features, lattice.allowed)
        log_partition, log_marginals = marginals(lattice, scores)
        used = np.flatnonzero(self.labelling != UNLABELLED)
        labels, importance = self.labelling[used], self.importance[lattice.record]
        surplus = np.exp(log_marginals)
        surplus[used, labels] -= 1
        surplus *= importance[:, None]
        indices = self.features.ravel()
        gradient = np.stack(
            [np.bincount(indices, np.tile(column, len(self.features)), len(weights)) for column in surplus.T], axis=1
        )
        gradient[0] = gradient[:, : self.first_free] = 0  # row 0 stands for every feature outside the model
        shift = weights - self.prior
        loss = self.importance @ log_partition - importance[used] @ scores[used, labels]
        return float(loss + self.gamma * (shift * shift).sum()), (gradient + 2 * self.gamma * shift).ravel()

    def fit(self, steps: int) -> Array:
        return minimise(self.objective, self.prior.ravel(), steps).reshape(self.prior.shape)
