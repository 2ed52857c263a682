"""L-BFGS (Liu and Nocedal 1989). Importing SciPy's takes longer than training on a hundred pages."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from suchas.extractors.records.arrays import Array

_MEMORY = 7
_SUFFICIENT_DECREASE = 1e-4
_FLAT = 1e-3


def minimise(objective: Callable[[Array], tuple[float, Array]], start: Array, steps: int) -> Array:
    """Descend from `start` on a convex function that returns its value and its gradient."""
    point, (value, gradient) = start, objective(start)
    history: list[tuple[Array, Array]] = []
    for _ in range(steps):
        if np.abs(gradient).max() < _FLAT:
            break
        direction = -_inverse_hessian_times(gradient, history)
        for size in (1.0, 0.3, 0.1, 0.02, 0.002):
            new_value, new_gradient = objective(point + size * direction)
            if new_value <= value + _SUFFICIENT_DECREASE * size * (gradient @ direction):
                break
        else:
            break
        step, change = size * direction, new_gradient - gradient
        if step @ change > 0:
            history = [*history[1 - _MEMORY :], (step, change)]
        point, value, gradient = point + step, new_value, new_gradient
    return point


def _inverse_hessian_times(gradient: Array, history: list[tuple[Array, Array]]) -> Array:
    """The two-loop recursion."""
    if not history:
        return gradient / max(float(np.linalg.norm(gradient)), 1.0)
    result, shares = gradient, []
    for step, change in reversed(history):
        shares.append((step @ result) / (step @ change))
        result = result - shares[-1] * change
    step, change = history[-1]
    result = result * (step @ change) / (change @ change)
    for (step, change), share in zip(history, reversed(shares), strict=True):
        result = result + (share - (change @ result) / (step @ change)) * step
    return result
