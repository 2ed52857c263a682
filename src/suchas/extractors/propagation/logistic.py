"""A small sparse logistic regression, fitted anew for each query."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import numbered

_STEPS = 10
_RATE = 0.9
_PENALTY = 0.25


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


class Logistic:
    """Example `owner[n]` has feature `features[n]`. Targets lie from 0 to 1; an example of weight 0 is only scored."""

    def __init__(self, owner: np.ndarray, features: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> None:
        count = len(targets)
        self.features, which = numbered(features)
        scale = 1 / np.sqrt(np.maximum(np.bincount(owner, minlength=count), 1))
        taught = weights[owner] > 0
        taught_owner, taught_feature = owner[taught], which[taught]
        prior = (targets @ weights + 0.5) / (weights.sum() + 1)
        bias = np.log(prior / (1 - prior))
        self.weights, squares = np.zeros(len(self.features)), np.full(len(self.features), 0.3)
        for _ in range(_STEPS):  # AdaGrad, which suits features of very unequal frequency
            logits = bias + scale * np.bincount(taught_owner, self.weights[taught_feature], count)
            errors = (targets - sigmoid(logits)) * weights * scale
            gradient = np.bincount(taught_feature, errors[taught_owner], len(squares)) - _PENALTY * self.weights
            squares += gradient**2
            self.weights += 2 * _RATE * gradient / np.sqrt(squares)
        self.chances = sigmoid(bias + scale * np.bincount(owner, self.weights[which], count))
        self.lift = np.log(self.chances / (1 - self.chances)) - bias
