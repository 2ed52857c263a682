"""Features of the second pass: how likely the other names are that stand with a candidate, or resemble it."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import best, find, highest
from suchas.query.listings import list_mass
from suchas.query.search import Features, Search
from suchas.ranking.features.lists import Listings

FAINT = 0.02  # candidates under this chance are not worth reading the lists of
_CLOSEST = 24  # the likeliest members, with which each candidate is compared one by one
_FITTED = 6000  # candidates on which a discriminant is fitted
_RIDGE = 3.0


def in_lists(search: Search, terms: np.ndarray, chance: np.ndarray) -> Features:
    """Of all a candidate's lists, whether or not they hold a seed."""
    corpus, likely = search.corpus, chance > FAINT
    listed, mass = Listings(corpus, terms), list_mass(corpus, terms[likely], chance[likely])
    others = listed.others(terms[likely], chance[likely], mass)
    features = listed.purity(others, listed.sizes - 1)
    features["series"] = listed.reduce(np.add, (others / listed.sizes) ** 2 * listed.is_series)
    features["f1"] = listed.reduce(np.maximum, 2 * others / (listed.sizes + chance.sum()))
    if search.topics:
        cover = search.list_labels[0][listed.lists]
        features["labelled"] = listed.reduce(np.maximum, cover**3 * others / listed.sizes)
    return features


def in_space(search: Search, terms: np.ndarray, space: str, chance: np.ndarray, rejected: np.ndarray) -> Features:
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


def nested(search: Search, terms: np.ndarray, chance: np.ndarray) -> Features:
    """The chances of the words that a name opens and ends with, and of the best name that opens or ends with it."""
    first, last, length = search.corpus.shapes[terms].T
    features = {}
    for name, word in (("first", first), ("last", last)):
        at = np.where(length > 1, find(terms, word), -1)
        features[f"nested.{name}_word"] = np.where(length > 1, np.append(chance, 0)[at], np.nan)
        features[f"nested.as_{name}"] = highest(at[at >= 0], chance[at >= 0], len(terms))
    return features
