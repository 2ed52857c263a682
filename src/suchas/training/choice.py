"""Fit the linear choice among lists. With few classes to learn from, it carries over better than trees alone."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.errors import require
from suchas.ranking.learned import choice_inputs
from suchas.training.examples import Rows

_PENALTY = 0.004
_SHARPNESS = 6


def fit_choice(lists: Sequence[Rows]) -> dict[str, float]:
    """Weights under which a softmax over each query's lists falls on those with the best F1."""
    usable = [rows for rows in lists if len(rows.weights) > 1 and rows.targets["f1"].max() > 0.3]
    inputs = [choice_inputs(rows.features) for rows in usable]
    names = sorted({name for features in inputs for name in features})
    sizes = [len(rows.weights) for rows in usable]
    blocks = [
        np.stack([f.get(name, np.zeros(size)) for name in names], axis=1) for f, size in zip(inputs, sizes, strict=True)
    ]
    matrix = np.concatenate([block - block.mean(axis=0) for block in blocks]).astype(float)
    scale = matrix.std(axis=0) + 0.05
    matrix /= scale
    query, starts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum([0, *sizes[:-1]])
    quality = np.concatenate([rows.targets["f1"] for rows in usable])
    top = np.maximum.reduceat(quality, starts)
    gain, weight = (quality / top[query]) ** _SHARPNESS + 1e-9, top**2 / np.sum(top**2)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = matrix @ weights
        chances = np.exp(logits - np.maximum.reduceat(logits, starts)[query])
        chances /= np.bincount(query, chances)[query]
        expected = np.bincount(query, chances * gain)
        errors = weight[query] * chances * (1 - gain / expected[query])
        return -weight @ np.log(expected) + _PENALTY * weights @ weights, errors @ matrix + 2 * _PENALTY * weights

    minimize = require("scipy.optimize", "train", "Training a ranker").minimize
    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxiter": 80}).x
    return {name: round(float(value), 4) for name, value in zip(names, fitted / scale, strict=True)}
