"""Fit networks to weighted labels, by Adam with decoupled weight decay (Loshchilov and Hutter 2019)."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from suchas.network import Networks, Scaling, activations
from suchas.steps import chances
from suchas.training.examples import Rows, stack

_HIDDEN = (80, 24)
_EPOCHS, _FEWEST_STEPS, _BATCH = 5, 400, 512
_RATE, _DECAY, _DROPOUT = 0.003, 0.4, 0.06
_SAMPLE = 30_000  # rows from which the scaling is taken


def fit_networks(examples: Sequence[Rows], count: int) -> Networks:
    """Several, from different starts. With a few hundred classes to learn from, any one of them is noisy."""
    names = tuple(sorted({name for rows in examples for name in rows.features}))
    matrix = stack(examples, names)
    scaling = _scaling(names, matrix[:: len(matrix) // _SAMPLE + 1])
    inputs = np.concatenate([scaling.inputs(part) for part in np.array_split(matrix, len(matrix) // 2048 + 1)])
    labels = np.concatenate([rows.targets["member"] for rows in examples]).astype(np.float32)
    weights = np.concatenate([rows.weights for rows in examples]).astype(np.float32)
    inputs, weights = np.ascontiguousarray(inputs), weights / weights.mean()
    return Networks(scaling, tuple(_fit(inputs, labels, weights, np.random.default_rng(n)) for n in range(count)))


def _scaling(names: tuple[str, ...], sample: np.ndarray) -> Scaling:
    known = np.ma.masked_invalid(sample.astype(float))
    columns = known.mean(axis=0), known.std(axis=0) + 1e-3, known.min(axis=0), known.max(axis=0)
    missing = np.isnan(sample)
    first = np.unique(np.packbits(missing, axis=0).T, axis=0, return_index=True)[1]
    statistics = np.array([column.filled(1) for column in columns], np.float32)
    return Scaling(names, statistics, np.sort(first[missing[:, first].any(axis=0)]))


def _fit(
    inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray, chance: np.random.Generator
) -> tuple[np.ndarray, ...]:
    widths = inputs.shape[1], *_HIDDEN, 1
    layers = tuple(chance.standard_normal((a + 1, b), np.float32) / np.float32(a**0.5) for a, b in pairwise(widths))
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    kept = (chance.random((8 * _BATCH, widths[0])) > _DROPOUT) / np.float32(1 - _DROPOUT)
    steps = max(_EPOCHS * len(labels) // _BATCH, _FEWEST_STEPS)
    order = np.concatenate([chance.permutation(len(labels)) for _ in range(steps * _BATCH // len(labels) + 1)])
    for step, rows in enumerate(order[: steps * _BATCH].reshape(steps, _BATCH)):
        *entering, output = activations(layers, inputs[rows] * kept[chance.integers(7 * _BATCH) :][:_BATCH])
        errors = ((chances(output[:, 0]) - labels[rows]) * weights[rows] / _BATCH)[:, None]
        rate = _RATE * min((step + 1) / 100, 1) * (1 - step / steps)
        for layer, entered, mean, square in reversed(list(zip(layers, entering, means, squares, strict=True))):
            gradient = np.vstack([entered.T @ errors, errors.sum(axis=0)])
            if layer is not layers[0]:
                errors = errors @ layer[:-1].T * (entered > 0)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer[:-1] *= 1 - rate * _DECAY
            layer -= rate * mean / (np.sqrt(square) + 1e-7)
    return layers
