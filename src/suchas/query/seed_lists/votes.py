"""What the lists that hold seeds say of each of their items, once a model has judged them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from suchas.arrays.ragged import changes, highest
from suchas.query.search import Features
from suchas.query.seed_lists import SeedLists

ListJudge = Callable[[Features, int], Features]
"""From the features of some lists to each one's expected "precision", "recall" and "f1", and its chance of "choice"."""

# What tells the ranker how far to rely on the likeliest lists.
_OF_THE_CHOSEN = ("seeds", "about_text", "about_tight", "twins", "size", "is_series", "stated_size")


def votes(lists: SeedLists, judged: Features) -> tuple[Features, dict[str, float]]:
    """Features for each of the lists' terms, and some for the question as a whole."""
    pool, choice, precision, recall, f1 = lists.pool, *(judged[n] for n in ("choice", "precision", "recall", "f1"))
    independence = pool.independence(f1)

    def share(weights: np.ndarray) -> np.ndarray:
        return pool.total(weights * independence) / max((weights * independence).sum(), 1e-30)

    relative, chosen = f1 / max(f1.max(), 1e-30), pool.total(choice)
    lacking = np.log(1.02 - recall) * independence * choice / choice.max()
    by_term = {
        "vote": share(relative**4),
        "vote_sharp": share(relative**16),
        "vote_flat": share(relative),
        "vote_complete": share(recall**4 * relative),
        "choice": chosen,
        "choice_sharp": share((choice / choice.max()) ** 4),
        "choice_soft": share(np.sqrt(choice)),
        "choice_precision": pool.total(choice * precision),
        "best": pool.top(relative),
        "best_precision": pool.top(precision),
        "precision_sum": pool.total(precision**4 * independence),
        "loyalty": pool.total(precision) / (pool.corpus.listings.sizes(pool.terms) + 1),
        "unmissed": pool.total(-lacking) / (0.3 - lacking.sum()),
        "beside_seed": highest(pool.which, np.sqrt(relative[pool.owner]) / _seed_distance(lists), len(pool.terms)),
    }
    by_term["belief"] = np.sqrt((by_term["vote"] + chosen) / 2 * by_term["best_precision"])
    overall = {
        "best_f1": f1.max(),
        "expected_size": np.log1p(by_term["belief"].sum()),
        "chosen_clearly": (chosen**2).sum() / chosen.sum(),
        "chosen_recall": choice @ recall,
        "chosen_precision": choice @ precision,
        **{f"chosen_{name}": choice @ lists.features[name] for name in _OF_THE_CHOSEN if name in lists.features},
    }
    return by_term, overall


def _seed_distance(lists: SeedLists) -> np.ndarray:
    """For each entry, how many entries away its list's nearest seed is; 1 for all that stand between two seeds."""
    pool = lists.pool
    seeds = np.flatnonzero(lists.is_seed[pool.which])
    first = changes(pool.owner[seeds])
    entries = np.arange(len(pool.owner))
    before, after = seeds[first][pool.owner] - entries, entries - seeds[np.roll(first, -1)][pool.owner]
    return np.maximum(before, after).clip(1)
