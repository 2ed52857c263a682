"""Rank without a model, as the baselines B1, B2 and B3 do (Pennacchiotti and Pantel 2009, section 4.1)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.ranking.cutoff import place_cut
from suchas.steps import Features


@dataclass(frozen=True)
class ConfidenceRanker:
    """The sum of some features, each as a share of its highest value. A missing one adds nothing."""

    features: tuple[str, ...]

    def score(self, features: Features, count: int) -> np.ndarray:
        total = np.zeros(count)
        for name in self.features:
            total += _normalised(np.nan_to_num(features.get(name, total * 0)))
        return place_cut(_normalised(total))


def _normalised(values: np.ndarray) -> np.ndarray:
    return values / (values.max(initial=0) or 1)
