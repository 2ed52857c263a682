"""Small neural networks over named features: how they are stored, and scoring with numpy alone."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

_BATCH = 4096


@dataclass(frozen=True)
class Scaling:
    """From features to a network's inputs. An outlier is squashed, and a missing value is the mean with a flag."""

    features: tuple[str, ...]
    statistics: np.ndarray  # rows: each feature's mean, deviation, and lowest and highest value in training
    flagged: np.ndarray  # one of each group of features that go missing together

    def inputs(self, matrix: np.ndarray) -> np.ndarray:
        mean, deviation, lowest, highest = self.statistics
        scaled = np.arcsinh((matrix.clip(lowest, highest) - mean) * (2 / deviation))
        missing = np.isnan(scaled)
        scaled[missing] = 0
        return np.concatenate([0.7 * scaled, missing[:, self.flagged]], axis=1, dtype=np.float32)


@dataclass(frozen=True)
class Networks:
    """The mean log-odds of a few perceptrons with rectified hidden layers. Each layer's last row is its bias."""

    scaling: Scaling
    members: tuple[tuple[np.ndarray, ...], ...]

    def predict(self, features: Mapping[str, np.ndarray], count: int) -> np.ndarray:
        """A row for each output."""
        total = np.zeros((count, self.members[0][-1].shape[1]))
        for start in range(0, count, _BATCH):
            rows = slice(start, start + _BATCH)
            columns = np.full((len(self.scaling.features), len(total[rows])), np.nan, np.float32)
            for column, name in zip(columns, self.scaling.features, strict=True):
                if name in features:
                    column[:] = features[name][rows]
            inputs = self.scaling.inputs(columns.T)
            total[rows] = np.mean([activations(layers, inputs)[-1] for layers in self.members], axis=0)
        return total.T

    def for_header(self) -> dict[str, Any]:
        """As JSON. A layer is its width, and its weights as little-endian half-precision numbers in Base64."""
        return {
            "features": self.scaling.features,
            "statistics": [[float(f"{value:.5g}") for value in row] for row in self.scaling.statistics.tolist()],
            "flagged": self.scaling.flagged.tolist(),
            "members": [
                [[layer.shape[1], base64.b64encode(layer.astype("<f2").tobytes()).decode()] for layer in layers]
                for layers in self.members
            ],
        }

    @classmethod
    def from_header(cls, held: Mapping[str, Any]) -> Networks:
        def layer(width: int, weights: str) -> np.ndarray:
            return np.frombuffer(base64.b64decode(weights), "<f2").reshape(-1, width).astype(np.float32)

        statistics, flagged = np.array(held["statistics"], np.float32), np.array(held["flagged"], int)
        members = tuple(tuple(layer(*stored) for stored in layers) for layers in held["members"])
        return cls(Scaling(tuple(held["features"]), statistics, flagged), members)


def activations(layers: tuple[np.ndarray, ...], inputs: np.ndarray) -> list[np.ndarray]:
    """What goes into each layer, and what comes out of the last."""
    found = [inputs]
    for layer in layers:
        summed = found[-1] @ layer[:-1] + layer[-1]
        found.append(summed if layer is layers[-1] else np.maximum(summed, 0))
    return found
