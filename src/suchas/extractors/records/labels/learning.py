"""Train the CRF on the seeds' records, then on its own regularised labels (Bing et al. 2013, figure 5)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from suchas.arrays.ragged import changes, distinct
from suchas.extractors.records.arrays import Array
from suchas.extractors.records.config import RecordConfig
from suchas.extractors.records.labels.crf import (
    NAME,
    UNLABELLED,
    Lattice,
    Training,
    best_fields,
    segment_scores,
    viterbi,
)
from suchas.extractors.records.labels.features import ABSENT, NO_LABEL, STRENGTHS
from suchas.extractors.records.labels.graph import Symbols, build_graph, empirical_distribution, interpolate

_DECODERS = {"fields": best_fields, "viterbi": viterbi}
_PERFECT_MATCH = 20.0  # the prior's score for a segment like the seeds' in every way, before the threshold
_THRESHOLD = 0.6  # the share of that at which a segment is as likely a field as not
_OTHER_LABEL = 5.0  # against text after a label that the seeds' records use for something else
_DISAGREEMENT = 0.4  # what a template counts for when the seeds differ in it


@dataclass(frozen=True, slots=True)
class Model:
    vocabulary: Array  # sorted feature values
    weights: Array  # a row of zeros, then one row for each

    def scores(self, lattice: Lattice, features: Array) -> Array:
        return segment_scores(self.weights, _rows(self.vocabulary, features), lattice.allowed)


@dataclass(frozen=True, slots=True)
class TrainingBatch:
    """A batch of records, some of which have derived labels."""

    lattice: Lattice
    features: Array
    labelling: Array
    labelled: Array  # for each record
    known: Array  # records by labels: false where a seed gave no value, so that its record may hold one unlabelled


def decode(lattice: Lattice, scores: Array, config: RecordConfig) -> Array:
    return _DECODERS[config.decoding](lattice, scores)


def learn(batch: TrainingBatch, symbols: Callable[[], list[Symbols]], config: RecordConfig) -> tuple[Model, Array]:
    """The model, and its labelling of the batch."""
    lattice, labelled = batch.lattice, batch.labelled
    model = _train(batch, batch.labelling, labelled * 1.0, config)
    if not config.rounds or labelled.all():
        return model, decode(lattice, model.scores(lattice, batch.features), config)
    graph = build_graph(lattice, symbols(), config.neighbours)
    empirical = empirical_distribution(lattice, batch.labelling, labelled)
    importance = np.where(labelled, config.eta, 1 - config.eta)
    previous = None
    for rounds_left in range(config.rounds, -1, -1):
        scores = model.scores(lattice, batch.features)
        scores = interpolate(scores, empirical, graph, config.mu, config.nu, config.regularisation_steps)
        labelling = decode(lattice, scores, config)
        if not rounds_left or (previous is not None and np.array_equal(labelling, previous)):
            break
        previous = labelling
        model = _train(batch, np.where(labelled[lattice.record], batch.labelling, labelling), importance, config)
    return model, labelling


def _rows(vocabulary: Array, features: Array) -> Array:
    """Each feature's row of weights, or 0. Neighbouring segments share most features, so a run is looked up once."""
    flat = features.ravel()
    firsts = np.flatnonzero(changes(flat))
    values = flat[firsts]
    found = vocabulary[:-1].searchsorted(values)
    rows = (found + 1) * (vocabulary[found] == values)
    return rows.repeat(np.diff(firsts, append=len(flat))).reshape(features.shape)


def _train(batch: TrainingBatch, labelling: Array, importance: Array, config: RecordConfig) -> Model:
    lattice, kept = batch.lattice.subset(importance > 0)
    records = batch.lattice.record[kept]
    features, labelling = batch.features[:, kept], labelling[kept]
    seen = distinct(features[:, labelling != UNLABELLED].ravel())
    vocabulary = np.append(seen[seen != ABSENT], np.iinfo(np.int64).max)
    rows = _rows(vocabulary, features)
    prior = np.zeros((len(vocabulary) + 1, lattice.allowed.shape[1]))
    training = Training(lattice, rows, labelling, importance[importance > 0], prior, config.gamma)
    if config.features == "separators":
        return Model(vocabulary, training.fit(config.training_steps))
    lattice.allowed[:] &= batch.known[records]
    derived = batch.labelled[records]
    governed = derived & (features[0] != NO_LABEL) & (rows[0] > 0)
    return Model(vocabulary, _fit_from_prior(training, derived, governed, config.training_steps))


def _fit_from_prior(training: Training, derived: Array, governed: Array, steps: int) -> Array:
    """`derived` marks the segments of the seeds' records, and `governed` those of them that follow a "Label:"."""
    rows, prior, allowed = training.features, training.prior, training.lattice.allowed
    fields = {label: rows[:, derived & (training.labelling == label)] for label in range(NAME, prior.shape[1])}
    fields = {label: own for label, own in fields.items() if own.size}
    for label, own in fields.items():
        if label != NAME:
            prior[rows[0, governed & allowed[:, label]], label] = -_OTHER_LABEL
        _set_prior(prior[:, label], own)
    # OTHER scores once for each piece, so any weight of its own would count against long names.
    weights = replace(training, first_free=NAME).fit(steps)
    # Training lowers every score until the seeds' fields barely pass, which would leave other records' fields short.
    for label, own in fields.items():
        weights[own[-1, 0], label] += (prior - weights)[own, label].sum(0).mean()
    return weights


def _set_prior(weights: Array, examples: Array) -> None:
    """Set one label's prior: a segment scores by how much it has in common with the seeds' fields.

    Two records are too few to learn from nothing, as any one feature would tell their fields apart.
    """
    count = examples.shape[1]
    agreeing = (examples[:, :, None] == examples[:, None, :]).sum(2)
    reliability = np.maximum((agreeing - 1) / (count - 1), _DISAGREEMENT) if count > 1 else np.ones(examples.shape)
    strengths = np.array(list(STRENGTHS.values()))[:, None] * reliability
    weights[examples] = strengths * _PERFECT_MATCH / strengths.sum(0).mean()
    weights[examples[-1]] = -_THRESHOLD * _PERFECT_MATCH
