"""What candidates have in common: the words of their definitions and names, and their letters.

Both passes ask the same of each relation: how far does a term share the keys that members have? In the first pass the
members are the seeds, and in the second they are all candidates, each weighed by its chance.
"""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import highest, numbered
from suchas.index.profiles.senses import Zone
from suchas.query.search import Features, Search


class Relation:
    """Candidate `owner[n]` has key `keys[n]`, which `sizes[n]` of `total` things have; by default, candidates."""

    def __init__(
        self, count: int, owner: np.ndarray, keys: np.ndarray, sizes: np.ndarray | None = None, total: int = 0
    ) -> None:
        self._count, self._owner, self._key = count, owner, numbered(keys)[1]
        self._sizes = np.bincount(self._key)[self._key] if sizes is None else sizes
        self._rarity = np.log(((total or count) + 20) / self._sizes)
        self._has_any = np.bincount(owner, minlength=count) > 0

    def _sum(self, by_entry: np.ndarray) -> np.ndarray:
        return np.bincount(self._owner, by_entry, self._count)

    def _others(self, weights: np.ndarray) -> np.ndarray:
        """For each entry, the weight of the other candidates that have its key."""
        return (np.bincount(self._key, weights[self._owner])[self._key] - weights[self._owner]).clip(0)

    def typical(self, weights: np.ndarray) -> Features:
        """How far each candidate has what most members have, and how much of that it lacks."""
        members = weights[self._has_any].sum()
        if members <= 0:
            return {}
        votes = np.bincount(self._key, weights[self._owner])[self._key]
        share, rarity = self._others(weights) / (members + 0.2), self._rarity
        # A key that one member has is no sign of the set, however rare it is.
        surprise = rarity * (votes / members) ** 3 * (1 - 1 / votes.clip(1))
        whole = (surprise / np.bincount(self._key)[self._key]).sum()
        length = np.sqrt(
            self._sum(rarity**2) * ((rarity * votes / members) ** 2 / np.bincount(self._key)[self._key]).sum()
        )
        features = {
            "share": highest(self._owner, share, self._count),
            "cosine": self._sum(share * rarity**2) / (length + 1e-9),
            "has": self._sum(surprise),
            "lacks": self._sum(surprise) - whole,
        }
        return {name: np.where(self._has_any, values, np.nan) for name, values in features.items()}

    def purity(self, chances: np.ndarray) -> Features:
        """For each candidate, the mean chance of the other holders of its keys: the highest, and the average."""
        others, reliable = self._others(chances) / (self._sizes + 1), 1 - 1 / np.sqrt(self._sizes)
        mean = self._sum(others * reliable) / (self._sum(reliable) + 0.3)
        usual = np.average(mean, weights=chances**2 * self._has_any + 1e-12)
        features = {"most": highest(self._owner, others, self._count), "mean": mean, "relative": mean / (usual + 1e-6)}
        return {name: np.where(self._has_any, values, np.nan) for name, values in features.items()}


def relations(search: Search, terms: np.ndarray) -> dict[str, Relation]:
    corpus, count = search.corpus, len(terms)
    senses, sense = corpus.senses, search.definitions.sense_of(terms)
    owner, keys = senses.keys.gather(sense[sense >= 0])
    owner, found = np.flatnonzero(sense >= 0)[owner], {}
    for name, last in (("head", Zone.HEAD), ("sentence", Zone.SENTENCE), ("lead", Zone.LEAD)):
        kept = keys % len(Zone) <= last
        sizes = senses.frequency(keys[kept], last)
        found[name] = Relation(count, owner[kept], keys[kept] // len(Zone), sizes, len(senses))
    first, last_word, length = corpus.shapes[terms].astype(np.int64).T
    long = np.flatnonzero(length > 1)
    found["name"] = Relation(count, np.tile(long, 2), np.append(2 * first[long] + 2, 2 * last_word[long] + 3))
    use = corpus.uses.of(terms, search.meaning.lower_case)
    affixes = corpus.uses.affixes[use[use >= 0]].astype(np.int64)
    affixes = affixes * affixes.shape[1] + np.arange(affixes.shape[1])
    found["letters"] = Relation(
        count, np.repeat(np.flatnonzero(use >= 0), affixes.shape[1] - 1), affixes[:, :-1].ravel()
    )
    found["shape"] = Relation(count, np.flatnonzero(use >= 0), affixes[:, -1])
    return found
