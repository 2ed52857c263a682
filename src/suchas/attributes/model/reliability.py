"""How often each route leads to a right value."""

from __future__ import annotations

import numpy as np

from suchas.arrays.hashes import number_hashes
from suchas.attributes.routes.reading import Reading
from suchas.query.search import Features
from suchas.text.tokens import mix

_MOST_TRIALS = 6  # more tell little, and few training questions have more


class _Route:
    """One way of grouping the candidates. A member has one say on a route, however many values it reaches there."""

    def __init__(self, hashes: np.ndarray, member: np.ndarray) -> None:
        self.count, self.at = len(hashes), np.flatnonzero(hashes)
        self.route = number_hashes(hashes[self.at])[1].astype(np.int64)
        self.visit = number_hashes(mix(self.route, member[self.at]))[1].astype(np.int64)
        self.say = 1 / np.bincount(self.visit)[self.visit]

    def of_others(self, values: np.ndarray) -> np.ndarray:
        """For each candidate on a route, the sum of `values` over the other members' says on it."""
        said = self.say * values
        return np.maximum(np.bincount(self.route, said)[self.route] - np.bincount(self.visit, said)[self.visit], 0)

    def for_all(self, values: np.ndarray) -> np.ndarray:
        found = np.full(self.count, np.nan, np.float32)
        found[self.at] = values
        return found


class Routes:
    def __init__(self, reading: Reading) -> None:
        found = reading.candidates
        self._identity = found.identity
        self._routes = {name: _Route(hashes, found.member) for name, hashes in found.routes.items()}
        known = reading.is_example[found.member].astype(float)
        # What is known of each place before any value is believed.
        self.features = found.features | self._spread() | self.record("examples", reading.given * known, known)

    def record(self, prefix: str, right: np.ndarray, known: np.ndarray) -> Features:
        """Each candidate's routes' hits and misses, given how far each candidate is known, and known to be right.

        Only other members count, so an example is judged as a blank row is.
        """
        features = {}
        for name, way in self._routes.items():
            hits, trials = way.of_others(right[way.at]), way.of_others(known[way.at])
            scale = _MOST_TRIALS / np.maximum(trials, _MOST_TRIALS)
            features[f"{prefix}.{name}.rate"] = way.for_all(hits / (trials + 1))
            features[f"{prefix}.{name}.misses"] = way.for_all((trials - hits) * scale)
        features[f"{prefix}.best.rate"] = np.fmax.reduce([features[f"{prefix}.{name}.rate"] for name in self._routes])
        return features

    def _spread(self) -> Features:
        """A good route reaches many members, gives each one value, and does not give all the same."""
        features = {}
        for name in ("list", "layout", "word", "rule"):
            way = self._routes[name]
            reach = np.bincount(way.route, way.say)[way.route]
            answer = number_hashes(mix(self._identity[way.at], way.route))[1]
            reply = number_hashes(mix(answer, way.visit))[1]
            own = np.bincount(reply, way.say)[reply]
            features[f"{name}.reach"] = way.for_all(np.minimum(reach, 20))
            features[f"{name}.sole"] = way.for_all(own)
            features[f"{name}.steady"] = way.for_all(np.bincount(way.route, way.say * own)[way.route] / reach)
            features[f"{name}.stock"] = way.for_all((np.bincount(answer, way.say)[answer] - own) / reach)
        return features
