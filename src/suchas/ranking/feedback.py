"""The second pass. Every candidate is judged again by the company that it keeps, given the others' first chances."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best, find, highest
from suchas.index.profiles.uses import SPACES
from suchas.network import Networks
from suchas.query.about import stated_size
from suchas.query.listings import affordable, list_mass
from suchas.query.search import Features, Search
from suchas.query.seed_lists import SeedLists, seed_lists
from suchas.query.seed_lists.votes import ListJudge, votes
from suchas.ranking.features.lists import Listings
from suchas.ranking.relations import context_relation, relations
from suchas.ranking.rows import RowWords
from suchas.steps import chances, lookup, prefixed

_FAINT = 0.02  # candidates under this chance are not worth reading the lists of
_CLOSEST = 24  # the likeliest members, with which each candidate is compared one by one
_FITTED = 6000  # candidates on which a discriminant is fitted
_RIDGE = 3.0
_MENTIONED, _MENTIONS = 1500, 40_000  # the candidates whose mentions are read, and how many in all
_COMPARED = (
    *("again.mates.", "again.prose.", "again.contexts.mean", "again.near.closest", "again.window.closest"),
    *("again.lead.cosine", "again.sentence.cosine", "defined.whole", "labels.cover", "mates.seeds", "mates.whole."),
    *("near.mean", "window.mean", "wD.mean", "wP.confidence", "topic.", "term.alone", "term.listed", "term.mentioned"),
)
_REACHES = {"sentence": 12, "section": 150}  # in words


@dataclass(frozen=True)
class SecondPass:
    first: Networks
    judge: ListJudge

    def first_chances(self, features: Features, count: int) -> np.ndarray:
        return chances(self.first.predict(features, count)[0])

    def generate(self, search: Search, terms: np.ndarray, first: np.ndarray, known: Features) -> Features:
        chance, rejected = with_labels(search, terms, first)
        others = np.sort(chance[~np.isin(terms, search.all_seed_terms)])[::-1]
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
        if (lists := search.shared(seed_lists)) is not None:
            by_term, overall = votes(lists, self.judge(lists_again(lists, terms, chance, rejected), len(lists.hits)))
            features |= prefixed("again.lists", lookup(lists.pool.terms, by_term, overall)(terms))
        features |= prefixed("again.rows", search.shared(RowWords).like_members(terms, chance))
        features |= prefixed("again.mates", _in_lists(search, terms, chance))
        features |= prefixed("again.prose", _in_prose(search, terms, chance)) | _nested(search, terms, chance)
        return features | _beside_members(known | features, chance**2 * ~np.isin(terms, search.all_seed_terms))


def with_labels(search: Search, terms: np.ndarray, first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first chances with 1 for a seed or an accepted name and 0 for a rejected name, and which are rejected."""
    rejected = np.isin(terms, np.concatenate([terms[:0], *search.negative_terms]))
    members = np.concatenate([search.all_seed_terms, *search.accepted_terms])
    return np.where(np.isin(terms, members), 1, first * ~rejected), rejected


def lists_again(lists: SeedLists, terms: np.ndarray, chance: np.ndarray, rejected: np.ndarray) -> Features:
    """The seeds' lists, also described by their items' first chances and by the rejected names that they hold."""
    pool, at = lists.pool, find(terms, lists.pool.terms)
    own = np.append(chance, 0)[at] * ~lists.is_seed
    mass, others, expected = pool.sum(own), pool.sizes - lists.hits, chance.sum() - lists.hits.max() + 0.5
    features = {
        "first_precision": mass / others,
        "first_recall": mass / max(expected, 0.5),
        "first_f1": 2 * mass / (others + max(expected, 0.5)),
        "first_unlikely": pool.sum((own < _FAINT) & ~lists.is_seed) / others,
    }
    if rejected.any():
        strays = pool.sum(np.append(rejected, False)[at])
        features |= {"unrejected": 1 - strays / rejected.sum(), "rejected_share": strays / others}
    return lists.features | features


def _beside_members(features: Features, weights: np.ndarray) -> Features:
    """How far some features are above the likely members' own. Evidence that few members have is not much missed."""
    gaps = {}
    for name, values in features.items():
        if name.startswith(_COMPARED) and not name.endswith(("_seeds", "_gap")):
            present = weights * ~np.isnan(values)
            gaps[f"{name}_over_members"] = values - np.nan_to_num(values) @ present / (present.sum() + 1e-9)
    return gaps


def _in_lists(search: Search, terms: np.ndarray, chance: np.ndarray) -> Features:
    """Of all a candidate's lists, whether or not they hold a seed."""
    corpus, likely = search.corpus, chance > _FAINT
    listed, mass = Listings(corpus, terms), list_mass(corpus, terms[likely], chance[likely])
    others = listed.others(terms[likely], chance[likely], mass)
    features = listed.purity(others, listed.sizes - 1)
    features["series"] = listed.reduce(np.add, (others / listed.sizes) ** 2 * listed.is_series)
    features["f1"] = listed.reduce(np.maximum, 2 * others / (listed.sizes + chance.sum()))
    if search.topics:
        cover = search.list_labels[0][listed.lists]
        features["labelled"] = listed.reduce(np.maximum, cover**3 * others / listed.sizes)
    return features


def _in_prose(search: Search, terms: np.ndarray, chance: np.ndarray) -> Features:
    """How often a candidate is mentioned near other members: "succeeded Earl Warren"."""
    corpus, rows = search.corpus, best(chance, _MENTIONED)
    owner, tokens = corpus.mentions.gather(terms[rows], affordable(corpus.mentions, terms[rows], _MENTIONS))
    order = np.argsort(tokens)
    owner, tokens = rows[owner[order]], tokens[order]
    places = tokens + corpus.docs_at(tokens) * 2 * max(_REACHES.values())  # documents stand out of each other's reach
    by_owner = np.argsort(owner, kind="stable")
    own_places, times = (owner << 40 | places)[by_owner], np.bincount(owner, minlength=len(terms))

    def within(keys: np.ndarray, weights: np.ndarray, reach: int) -> np.ndarray:
        running = np.append(0, np.cumsum(weights))
        return running[np.searchsorted(keys, keys + reach, "right")] - running[np.searchsorted(keys, keys - reach)]

    features: Features = {}
    for name, reach in _REACHES.items():
        others = within(places, chance[owner] ** 2, reach)
        others[by_owner] -= within(own_places, chance[owner[by_owner]] ** 2, reach)
        near = np.bincount(owner, np.tanh(others.clip(0)), len(terms))
        found = {"times": np.log1p(near), "share": near / (times + 1), "most": highest(owner, others, len(terms))}
        features |= {f"{name}_{what}": np.where(times > 0, values, np.nan) for what, values in found.items()}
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
