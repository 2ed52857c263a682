"""Fit networks to weighted labels, by Adam with decoupled weight decay (Loshchilov and Hutter 2019)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from suchas.arrays.ragged import changes, pointers, spread
from suchas.network import Networks, Scaling, activations
from suchas.query.search import Features
from suchas.steps import chances

_FEWEST_STEPS, _BATCH = 400, 512
_SAMPLE = 30_000  # rows from which the scaling is taken

Errors = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From some rows and a network's outputs for them, the gradient of the loss at those outputs."""


@dataclass(frozen=True)
class Rows:
    """Labelled examples from one trial."""

    unit: str
    features: Features
    targets: np.ndarray  # a column for each output
    weights: np.ndarray


@dataclass(frozen=True)
class Plan:
    hidden: tuple[int, ...] = (80, 24)
    epochs: int = 4
    rate: float = 0.003
    decay: float = 0.5
    dropout: float = 0.1
    blur: float = 0  # noise on the features of a question as a whole, by which a network could recognise its class
    members: int = 3  # fitted from different starts: any one network is noisy
    chooses: bool = False  # whether the first output chooses one of a trial's rows, and is no chance of each by itself


def fit_networks(examples: Sequence[Rows], plan: Plan) -> Networks:
    names = tuple(sorted({name for rows in examples for name in rows.features}))
    scaling = _scaling(names, _stack(examples[:: sum(len(rows.weights) for rows in examples) // _SAMPLE + 1], names))
    starts = pointers(np.array([len(rows.weights) for rows in examples]))
    inputs = np.empty((starts[-1], len(names) + len(scaling.flagged)), np.float32)
    for rows, start, end in zip(examples, starts, starts[1:], strict=False):
        inputs[start:end] = scaling.inputs(_stack([rows], names))
    targets = np.concatenate([rows.targets for rows in examples]).astype(np.float32)
    weights = np.concatenate([rows.weights for rows in examples]).astype(np.float32)
    weights, trial = weights / weights.mean(), np.repeat(np.arange(len(examples)), np.diff(starts))

    def errors(rows: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        found = (chances(outputs) - targets[rows]) * weights[rows, None]
        if plan.chooses:
            found[:, 0] = _choice_errors(outputs[:, 0], targets[rows, 0], trial[rows]) * len(weights) / len(examples)
        return found

    noise = plan.blur * _same_throughout(inputs, starts) * (np.arange(inputs.shape[1]) < len(names))
    members = []
    for chance in map(np.random.default_rng, range(plan.members)):
        batches = _batches(starts if plan.chooses else np.arange(len(weights) + 1), plan.epochs, chance)
        members.append(_fit(inputs, noise, targets.shape[1], errors, list(batches), plan, chance))
    return Networks(scaling, tuple(members))


def _stack(examples: Sequence[Rows], names: Sequence[str]) -> np.ndarray:
    def block(rows: Rows) -> np.ndarray:
        missing = np.full(len(rows.weights), np.nan, np.float16)
        return np.array([rows.features.get(name, missing) for name in names]).T

    return np.concatenate(list(map(block, examples)), dtype=np.float32)


def _scaling(names: tuple[str, ...], sample: np.ndarray) -> Scaling:
    known = np.ma.masked_invalid(sample.astype(float))
    columns = known.mean(axis=0), known.std(axis=0) + 1e-3, known.min(axis=0), known.max(axis=0)
    missing = np.isnan(sample)
    first = np.unique(np.packbits(missing, axis=0).T, axis=0, return_index=True)[1]
    statistics = np.array([column.filled(1) for column in columns], np.float32)
    return Scaling(names, statistics, np.sort(first[missing[:, first].any(axis=0)]))


def _same_throughout(inputs: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Which inputs are the same for the first and the last row of every trial."""
    return (inputs[starts[:-1]] == inputs[starts[1:] - 1]).all(axis=0)


def _choice_errors(logits: np.ndarray, gains: np.ndarray, trial: np.ndarray) -> np.ndarray:
    """The gradient of minus the log of the gain that a softmax over each trial's rows expects."""
    starts, trial = np.flatnonzero(changes(trial)), np.cumsum(changes(trial)) - 1
    choice = np.exp(logits - np.maximum.reduceat(logits, starts)[trial])
    choice /= np.bincount(trial, choice)[trial]
    gained = choice * (gains + 1e-9)
    # A trial counts for little if even its best row gains little.
    return (choice - gained / np.bincount(trial, gained)[trial]) * np.maximum.reduceat(gains, starts)[trial] ** (1 / 3)


def _batches(starts: np.ndarray, epochs: int, chance: np.random.Generator) -> Iterator[np.ndarray]:
    """Shuffled rows. Those of a group, from one of `starts` to the next, stay together."""
    count = starts[-1] // _BATCH + 1
    for _ in range(max(epochs, _FEWEST_STEPS // count)):
        for groups in np.array_split(chance.permutation(len(starts) - 1), min(count, len(starts) - 1)):
            yield spread(starts[groups], starts[groups + 1])[1]


def _fit(
    inputs: np.ndarray,
    noise: np.ndarray,
    outputs: int,
    loss: Errors,
    batches: list[np.ndarray],
    plan: Plan,
    chance: np.random.Generator,
) -> tuple[np.ndarray, ...]:
    widths = inputs.shape[1], *plan.hidden, outputs
    layers = tuple(chance.standard_normal((a + 1, b), np.float32) / np.float32(a**0.5) for a, b in pairwise(widths))
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    kept = (chance.random((16 * _BATCH, widths[0])) > plan.dropout) / np.float32(1 - plan.dropout)
    added = (chance.standard_normal(kept.shape) * noise).astype(np.float32)
    for step, rows in enumerate(batches):
        drawn = slice(start := chance.integers(len(kept) - len(rows)), start + len(rows))
        *entering, output = activations(layers, inputs[rows] * kept[drawn] + added[drawn])
        errors = loss(rows, output) / _BATCH
        rate = plan.rate * min((step + 1) / 100, 1) * (1 - step / len(batches))
        for layer, entered, mean, square in reversed(list(zip(layers, entering, means, squares, strict=True))):
            gradient = np.vstack([entered.T @ errors, errors.sum(axis=0)])
            if layer is not layers[0]:
                errors = errors @ layer[:-1].T * (entered > 0)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer[:-1] *= 1 - rate * plan.decay
            layer -= rate * mean / (np.sqrt(square) + 1e-7)
    return layers
