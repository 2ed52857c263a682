"""The second pass. Every candidate is judged again by the company that it keeps, given the others' first chances."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best, find, highest
from suchas.index.profiles.uses import SPACES
from suchas.index.read.pool import Pool, within_budget
from suchas.network import Networks
from suchas.query.about import stated_size
from suchas.query.association import values_at
from suchas.query.listings import list_mass
from suchas.query.search import Features, Search
from suchas.ranking.features.lists import Listings
from suchas.ranking.relations import context_relation, prefixed, relations
from suchas.steps import chances

_FAINT = 0.02  # candidates under this chance are not worth reading the lists of
_BEST_LISTS, _BEST_ENTRIES = 80, 20_000
_CLOSEST = 24  # the likeliest members, with which each candidate is compared one by one
_FITTED = 6000  # candidates on which a discriminant is fitted
_RIDGE = 3.0


@dataclass(frozen=True)
class SecondPass:
    first: Networks

    def first_chances(self, features: Features, count: int) -> np.ndarray:
        return chances(self.first.predict(features, count))

    def generate(self, search: Search, terms: np.ndarray, first: np.ndarray) -> Features:
        rejected = np.isin(terms, np.concatenate([terms[:0], *search.negative_terms]))
        is_seed = np.isin(terms, search.all_seed_terms)
        chance = np.where(is_seed, 1, first * ~rejected)
        others = np.sort(chance[~is_seed])[::-1]
        features = {
            "first.rank": -np.log1p(np.searchsorted(-others, -first) / (others.sum() + 1)),
            "first.relative": first / (np.average(others, weights=others + 1e-9) + 1e-6 if len(others) else 1),
            "query.expected": np.full(len(terms), np.log1p(others.sum())),
            "query.certainty": np.full(len(terms), (others**2).sum() / (others.sum() + 0.1)),
        }
        if size := stated_size(search.query.about):
            features["first.room"] = np.log(size / (np.searchsorted(-others, -first) + len(search.query.seeds) + 0.5))
        for name, relation in (relations(search, terms) | {"contexts": context_relation(search, terms)}).items():
            features |= prefixed(f"again.{name}", relation.purity(chance))
            if name in ("head", "sentence", "lead"):
                features |= prefixed(f"again.{name}", relation.typical(chance**2))
        for space in SPACES:
            features |= prefixed(f"again.{space}", _in_space(search, terms, space, chance, rejected))
        return features | _in_lists(search, terms, chance, rejected) | _nested(search, terms, chance)


def _in_lists(search: Search, terms: np.ndarray, chance: np.ndarray, rejected: np.ndarray) -> Features:
    corpus, likely = search.corpus, chance > _FAINT
    listed, mass = Listings(corpus, terms), list_mass(corpus, terms[likely], chance[likely])
    others = listed.others(terms[likely], chance[likely], mass)
    features = prefixed("again.lists", listed.purity(others, listed.sizes - 1))
    features["again.lists.series"] = listed.reduce(np.add, (others / listed.sizes) ** 2 * listed.is_series)
    features["again.lists.f1"] = listed.reduce(np.maximum, 2 * others / (listed.sizes + chance.sum()))
    if search.topics:
        cover = search.list_labels[0][listed.lists]
        features["again.lists.labelled"] = listed.reduce(np.maximum, cover**3 * others / listed.sizes)

    # The items of one list are right or wrong together, so the lists that best match the likely members vote again.
    lists = np.flatnonzero(mass > 1)
    f1 = 2 * mass[lists] / (corpus.lists.sizes(lists) + chance.sum())
    chosen = within_budget(corpus, lists[best(f1, _BEST_LISTS)], _BEST_ENTRIES)
    if len(chosen):
        pool, f1 = Pool(corpus, chosen), f1[find(lists, chosen)]
        strays = pool.sum(np.isin(pool.terms, terms[rejected]))
        weights = (f1 / f1.max()) ** 8 * pool.independence(f1)
        votes = {"vote": pool.total(weights) / weights.sum(), "best": pool.top(f1 / f1.max())}
        if rejected.any():
            clean = weights * 0.1**strays
            votes["unrejected"] = pool.total(clean) / (clean.sum() + 1e-12) - votes["vote"]
            # A list that lacks the rejected may be the set, if it holds the seeds and is not a mere sample.
            seeds = pool.sum(np.isin(pool.terms, search.all_seed_terms))
            rival = f1 / f1.max() * (strays == 0) * (seeds == seeds.max())
            votes["against_rival"] = (pool.top(rival) - rival.max()) * (strays > 0).any()
        features |= {f"again.lists.{name}": values_at(pool.terms, values, terms) for name, values in votes.items()}
        features["query.best_list"] = np.full(len(terms), f1.max())
    return features


def _in_space(search: Search, terms: np.ndarray, space: str, chance: np.ndarray, rejected: np.ndarray) -> Features:
    uses = search.corpus.uses
    use = uses.of(terms, search.meaning.lower_case)
    rows = np.flatnonzero(use >= 0)
    if len(rows) < 2:
        return {}
    vectors, chance, rejected = uses.vectors(space, use[rows]), chance[rows].astype(np.float32), rejected[rows]
    # A ridge regression on the chances, each candidate's own left out of its prediction.
    step = len(rows) // _FITTED + 1
    centred, target = vectors - vectors[::step].mean(axis=0), chance - chance[::step].mean()
    inverse = np.linalg.inv(
        centred[::step].T @ centred[::step] + np.float32(_RIDGE) * np.eye(vectors.shape[1], dtype=np.float32)
    )
    leverage = ((centred @ inverse) * centred).sum(axis=1) * (np.arange(len(rows)) % step == 0)
    fitted = (centred @ (inverse @ (centred[::step].T @ target[::step])) - leverage * target) / (1 - leverage)
    closest = best(chance, _CLOSEST)
    cosines = vectors @ vectors[closest].T
    cosines[cosines > 0.98] = 0  # itself, or its plural
    found = {
        "fitted": fitted + chance.mean(),
        "fitted_z": fitted / (fitted.std() + 1e-9),
        "closest": np.sort(cosines * chance[closest], axis=1)[:, -3:].mean(axis=1),
        "centre": cosines @ chance[closest] / (chance[closest].sum() + 1e-9),
    }
    found["centre_relative"] = found["centre"] - np.average(found["centre"], weights=chance**2 + 1e-12)
    if rejected.any():
        found["unrejected"] = found["centre"] - (vectors @ vectors[rejected].T).max(axis=1)
    features = {name: np.full(len(terms), np.nan) for name in found}
    for name, values in found.items():
        features[name][rows] = values
    return features


def _nested(search: Search, terms: np.ndarray, chance: np.ndarray) -> Features:
    """The chances of the words that a name opens and ends with, and of the best name that opens or ends with it."""
    first, last, length = search.corpus.shapes[terms].T
    features = {}
    for name, word in (("first", first), ("last", last)):
        at = np.where(length > 1, find(terms, word), -1)
        features[f"nested.{name}_word"] = np.where(length > 1, np.append(chance, 0)[at], np.nan)
        features[f"nested.as_{name}"] = highest(at[at >= 0], chance[at >= 0], len(terms))
    return features
