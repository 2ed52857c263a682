"""Propose the terms whose vectors lie nearest the seeds', in the case that the seeds are used in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best, find
from suchas.extractors.distributional import DistributionalExtractor
from suchas.index.profiles.uses import SPACES
from suchas.index.schema import Count
from suchas.query.about import head_terms
from suchas.query.association import SeedSample
from suchas.query.search import Features, Search
from suchas.steps import Extraction

_PROPOSED = 1200
_PROPOSED_IN_PROSE = 3000  # common nouns, and names in a corpus that defines few, have little else to be found by
_RANKED = 5000  # past this, all ranks are alike
_YARDSTICK = 30  # the neighbour that others are compared with
_SPARSE_ROWS = 450


@dataclass(frozen=True)
class NeighbourExtractor:
    """The paper's distributional extractor, which reads sparse contexts, joined by dense vectors for rarer terms."""

    name: str = "distributional"

    def extract(self, search: Search, earlier: Mapping[str, Extraction]) -> Extraction:
        sparse = DistributionalExtractor().extract(search.up_to(_SPARSE_ROWS), earlier)
        uses, lower_case = search.corpus.uses, search.meaning.lower_case
        seeds = uses.of(SeedSample.of(search).surest, lower_case)
        seeds = seeds[seeds >= 0]
        if not len(seeds):
            return sparse
        spaces = [_Space(search, space, seeds) for space in SPACES]
        same_case = (uses.is_lower_case == lower_case) | (len(set(uses.is_lower_case[seeds].tolist())) > 1)
        closeness = (
            np.mean([space.cosines for space in spaces], axis=0).clip(0, 1)
            * uses.counts
            / (uses.counts + 1)
            * same_case
        )
        wanted = _PROPOSED_IN_PROSE if lower_case or len(search.corpus.senses) < _PROPOSED else _PROPOSED
        nearest = best(closeness, min(wanted, int(np.count_nonzero(closeness))))
        nearest = nearest[uses.of(uses.terms[nearest], lower_case) == nearest]
        # All the items of all bare lists have the same neighbours, a line's start and end.
        counts, mentions = search.corpus.counts[uses.terms[nearest]], search.corpus.mentions.sizes(uses.terms[nearest])
        is_only_listed = (counts[:, Count.PROSE] == 0) & (counts[:, Count.LISTS] >= mentions)
        nearest = nearest[uses.is_lower_case[nearest] | ~is_only_listed]
        others = find(np.sort(uses.terms[nearest]), sparse.terms) < 0

        def measure(terms: np.ndarray) -> Features:
            found = uses.of(terms, lower_case)
            return sparse.measure(terms) | {k: v for space in spaces for k, v in space.describe(found).items()}

        tokens = sparse.tokens[others]
        return Extraction(
            np.append(uses.terms[nearest], sparse.terms[others]),
            np.append(closeness[nearest], sparse.confidence[others]),
            np.append(uses.tokens[nearest], tokens).astype(np.int64),
            measure,
            sizes=np.append(uses.sizes[nearest], search.corpus.size_at[tokens.clip(0)]),
        )


class _Space:
    def __init__(self, search: Search, name: str, seeds: np.ndarray) -> None:
        self._name, self._uses = name, search.corpus.uses
        self._seeds = self._uses.vectors(name, seeds)
        counts = self._uses.counts[seeds]
        self.cosines = self._uses.cosines(name, _unit(counts / (counts + 3) @ self._seeds))
        head = self._uses.of(head_terms(search.topics), lower_case=True)
        self._head = _unit(self._uses.vectors(name, head).sum(axis=0)) if (head >= 0).any() else None
        self._ranked = self.cosines[best(self.cosines, _RANKED)][len(seeds) :]

    def describe(self, uses: np.ndarray) -> Features:
        vectors, count = self._uses.vectors(self._name, uses), len(self._seeds)
        each, cosine = vectors @ self._seeds.T, self.cosines[uses]
        features = {
            "mean": each.mean(axis=1),
            "max": each.max(axis=1),
            "z": (cosine - self.cosines.mean()) / (self.cosines.std() + 1e-9),
            "rank": -np.log1p(np.searchsorted(-self._ranked, -cosine)),
            "relative": cosine - self._ranked[:_YARDSTICK].min(initial=1),
        }
        if count > 1:
            among = self._seeds @ self._seeds.T
            features["over_seeds"] = features["mean"] - (among.sum() - among.trace()) / (count * (count - 1))
        if self._head is not None:
            features["about"] = vectors @ self._head
            features["about_over_seeds"] = features["about"] - (self._seeds @ self._head).mean()
        return {f"{self._name}.{name}": np.where(uses >= 0, values, np.nan) for name, values in features.items()}


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) + 1e-9)
