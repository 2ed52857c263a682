"""The measures, over whether each item of a ranked list is right."""

from __future__ import annotations

import numpy as np


def precision_at_ranks(hits: np.ndarray) -> np.ndarray:
    return np.cumsum(hits) / np.arange(1, len(hits) + 1)


def average_precision(hits: np.ndarray, wanted: int) -> float:
    """Pennacchiotti and Pantel's equation 1, where `wanted` is the number of hits. Members never returned count 0."""
    return float(precision_at_ranks(hits)[hits].sum() / wanted) if wanted else np.nan


def paired_p_value(one: np.ndarray, other: np.ndarray) -> float:
    """The exact two-sided randomisation test on a few paired scores. A pair that lacks a score is passed over."""
    gaps = (one - other)[~np.isnan(one - other)]
    signs = (np.arange(2 ** len(gaps))[:, None] >> np.arange(len(gaps)) & 1) * 2 - 1
    return float(np.mean(np.abs((signs * gaps).sum(axis=1)) >= abs(gaps.sum()) - 1e-12))
