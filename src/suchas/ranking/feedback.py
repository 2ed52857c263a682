"""The second pass. Every candidate is judged again by the company that it keeps, given the others' first chances."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import find
from suchas.index.profiles.uses import SPACES
from suchas.network import Networks
from suchas.query.about import stated_size
from suchas.query.search import Features, Search
from suchas.query.seed_lists import SeedLists, seed_lists
from suchas.query.seed_lists.votes import ListJudge, votes
from suchas.ranking.features.company import FAINT, in_lists, in_space, nested
from suchas.ranking.relations import relations
from suchas.ranking.rows import RowWords
from suchas.steps import chances, lookup, prefixed

_COMPARED = (
    *("again.mates.", "again.near.closest", "again.window.closest"),
    *("again.lead.cosine", "again.sentence.cosine", "defined.whole", "labels.cover", "mates.seeds", "mates.whole."),
    *("near.mean", "window.mean", "wD.mean", "wP.confidence", "topic.", "term.alone", "term.listed", "term.mentioned"),
)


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
        for name, relation in relations(search, terms).items():
            features |= prefixed(f"again.{name}", relation.purity(chance))
            if name in ("head", "sentence", "lead"):
                features |= prefixed(f"again.{name}", relation.typical(chance**2))
        for space in SPACES:
            features |= prefixed(f"again.{space}", in_space(search, terms, space, chance, rejected))
        if (lists := search.shared(seed_lists)) is not None:
            by_term, overall = votes(lists, self.judge(lists_again(lists, terms, chance, rejected), len(lists.hits)))
            features |= prefixed("again.lists", lookup(lists.pool.terms, by_term, overall)(terms))
        features |= prefixed("again.rows", search.shared(RowWords).like_members(terms, chance))
        features |= prefixed("again.mates", in_lists(search, terms, chance)) | nested(search, terms, chance)
        return features | _beside_members(known | features, chance**2 * ~np.isin(terms, search.all_seed_terms))


def undecided(search: Search, terms: np.ndarray, features: Features) -> np.ndarray:
    """The rows that the second pass judged, other than seeds and rejected names."""
    given = np.isin(terms, np.concatenate([search.all_seed_terms, *search.negative_terms]))
    return np.flatnonzero(~given & ~np.isnan(features.get("first.rank", np.nan)))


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
        "first_unlikely": pool.sum((own < FAINT) & ~lists.is_seed) / others,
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
