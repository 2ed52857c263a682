"""What all of a candidate's lists say of it, whether or not they hold a seed: their labels, and their other entries."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import changes, find
from suchas.index.read.corpus import Corpus
from suchas.index.schema import ListKind
from suchas.query.association import SeedSample, values_at
from suchas.query.listings import affordable, cue_purity, list_mass
from suchas.query.search import Features, Search
from suchas.ranking.rows import RowWords
from suchas.steps import Candidates, prefixed

_MOST_DEFINED = 60_000
_MOST_LISTINGS = 250_000


class Listings:
    """Some terms' entries in lists, or an even sample of those of the most listed."""

    def __init__(self, corpus: Corpus, terms: np.ndarray) -> None:
        self._corpus, self._terms = corpus, terms
        self.owner, self.lists = corpus.listings.gather(terms, affordable(corpus.listings, terms, _MOST_LISTINGS))
        self.sizes = corpus.lists.sizes(self.lists)
        self.is_series = corpus.list_kinds[self.lists] == ListKind.SERIES.value
        self._starts = np.flatnonzero(changes(self.owner))

    def reduce(self, how: np.ufunc, by_entry: np.ndarray) -> np.ndarray:
        """Missing for a term in no list."""
        found = np.full(len(self._terms), np.nan)
        if len(by_entry):
            found[self.owner[self._starts]] = how.reduceat(by_entry, self._starts)
        return found

    def others(self, members: np.ndarray, weights: np.ndarray, mass: np.ndarray | None = None) -> np.ndarray:
        """For each entry, the weight of the sorted `members` in its list, other than its own term."""
        mass = list_mass(self._corpus, members, weights) if mass is None else mass
        return (mass[self.lists] - values_at(members, weights, self._terms)[self.owner]).clip(0)

    def purity(self, others: np.ndarray, counted: np.ndarray) -> Features:
        """Summaries of the share of members among the `counted` other entries of each term's lists."""
        share, reliable = others / (counted + 1), counted / (counted + 2)
        return {
            "most": self.reduce(np.maximum, share),
            "mean": self.reduce(np.add, share * reliable) / (self.reduce(np.add, reliable) + 0.3),
            "sum": self.reduce(np.add, share * share * share),
        }


@dataclass(frozen=True)
class ListFeatures:
    def generate(self, search: Search, candidates: Candidates) -> Features:
        corpus, terms, fit = search.corpus, candidates.terms, search.definitions
        listed, seeds = Listings(corpus, terms), search.all_seed_terms
        with_seeds = listed.others(seeds, np.ones(len(seeds))) / max(len(SeedSample.of(search)), 1)
        features = {
            "mates.seeds": listed.reduce(np.maximum, with_seeds),
            "mates.seeds_mean": listed.reduce(np.add, with_seeds) / (listed.reduce(np.add, listed.sizes * 0 + 1.0) + 1),
            "mates.seeds_series": listed.reduce(np.add, with_seeds * listed.is_series),
        }
        has_sense = find(corpus.senses.terms, terms) >= 0
        defined = corpus.senses.defined_entries[listed.lists] - has_sense[listed.owner]
        for name, measure in (("kind", fit.kind), ("whole", fit.whole)):
            members = fit.by_term(measure, _MOST_DEFINED)
            others = listed.others(*members, mass := list_mass(corpus, *members))
            features |= prefixed(f"mates.{name}", listed.purity(others, defined))
            if name == "whole":
                cued = cue_purity(corpus, mass)[listed.lists]
                features |= prefixed("mates.cued", listed.purity(others + 2 * cued, defined + 1))
                features["labels.like_members"] = listed.reduce(np.maximum, cued)
            if name == "kind" and search.topics:
                cover, headed = (labels[listed.lists] for labels in search.list_labels)
                features |= {
                    "labels.cover": listed.reduce(np.maximum, cover),
                    "labels.header": listed.reduce(np.maximum, headed * cover),
                    "labels.of_kind": listed.reduce(np.maximum, cover**3 * others / (defined + 1)),
                    "labels.series": listed.reduce(np.add, headed * cover * listed.is_series),
                    "labels.mean": listed.purity(cover**3 * listed.sizes, listed.sizes)["mean"],
                }
        return features | prefixed("rows", search.shared(RowWords).like_seeds(terms, seeds))
