"""The rankers of Pennacchiotti and Pantel's systems (section 4.1): a rule for B1 to B3, trees for B4 and ES-all."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.query.search import Features
from suchas.ranking.cutoff import place_cut
from suchas.trees import Trees


@dataclass(frozen=True)
class ConfidenceRanker:
    """The sum of some features, each as a share of its highest value. A missing one adds nothing."""

    features: tuple[str, ...]

    def score(self, features: Features, count: int) -> np.ndarray:
        total = np.zeros(count)
        for name in self.features:
            total += _normalised(np.nan_to_num(features.get(name, total * 0)))
        return place_cut(_normalised(total))


@dataclass(frozen=True)
class ClassRanker:
    """Regression trees fitted to one class's labels, which are 0 and 1."""

    trees: Trees

    def score(self, features: Features, count: int) -> np.ndarray:
        predicted = self.trees.predict(features, count)
        # A regression overshoots, and cutting it off at 1 would tie the best candidates.
        return place_cut((predicted / predicted.max(initial=1)).clip(0, 1))


def _normalised(values: np.ndarray) -> np.ndarray:
    return values / (values.max(initial=0) or 1)
