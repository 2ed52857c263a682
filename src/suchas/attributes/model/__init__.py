"""One model, trained across classes, that gives each candidate value its chance of being right.

Its first pass judges each place at which a value stands. Its second pools the places of each value, and judges that
against the value's rivals and the other members' values.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from suchas.attributes.model.pooling import Pooled, pool
from suchas.attributes.model.reliability import Routes
from suchas.attributes.routes.reading import Reading
from suchas.index.read.corpus import Corpus
from suchas.query.search import Features
from suchas.trees import Trees

SHIPPED = Path(__file__).parent


@dataclass(frozen=True)
class CellModel:
    places: Trees
    values: Trees

    @classmethod
    def load(cls, folder: Path) -> CellModel:
        return cls(Trees.load(folder / "places.txt"), Trees.load(folder / "values.txt"))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, trees in (("places", self.places), ("values", self.values)):
            (folder / f"{name}.txt").write_text(trees.dumps(), encoding="utf-8")

    def judge(self, corpus: Corpus, reading: Reading) -> tuple[Pooled, np.ndarray]:
        """Each member's likeliest values, and their chances."""
        routes = Routes(reading)
        pooled = pool(corpus, reading, routes, chances(self.places, routes.features, len(reading.candidates)))
        return pooled, chances(self.values, pooled.features, len(pooled.member))


@cache
def shipped_model() -> CellModel:
    return CellModel.load(SHIPPED)


def chances(trees: Trees, features: Features, count: int) -> np.ndarray:
    return 1 / (1 + np.exp(-trees.predict(features, count)))
