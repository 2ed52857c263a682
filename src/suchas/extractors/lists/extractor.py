"""Rank the lists that hold the seeds, and let them vote."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from suchas.arrays.pairs import count_distinct
from suchas.arrays.ragged import best, find
from suchas.extractors.lists.describe import describe_lists
from suchas.extractors.lists.labels import Labels
from suchas.index.read.corpus import Corpus
from suchas.index.read.pool import Pool, within_budget
from suchas.query.search import Features, Search
from suchas.steps import NOTHING, Extraction, lookup

ListJudge = Callable[[Features, int], Features]
"""From the features of some lists to each one's expected "precision", "recall" and "f1", and its chance of "choice"."""

_MOST_LISTS = 240
_MOST_ENTRIES = 30_000
_MOST_LISTINGS = 400_000  # read for all the seeds together
_PROPOSED = 800
_TRUSTED_LISTS = 30
_AS_LONG = 0.8
_CLOSE = 0.3  # with a rival this likely beside it, a list that holds a rejected name has its odds halved
# What tells the ranker how far to rely on the likeliest lists.
_OF_THE_CHOSEN = ("seeds", "about_text", "about_tight", "twins", "size", "is_series", "stated_size")


@dataclass(frozen=True)
class ListExtractor:
    judge: ListJudge
    name: str = "lists"

    def seed_lists(self, search: Search, labels: Labels) -> tuple[Pool, Features] | None:
        """The most promising lists that hold seeds, and their features."""
        corpus = search.corpus
        lists, hits = _holding(corpus, search.seed_terms)
        longer = corpus.lists.sizes(lists) > hits  # a list of nothing but seeds proposes nothing
        lists, hits = lists[longer], hits[longer]
        if not len(lists):
            return None
        sizes = corpus.lists.sizes(lists)
        promise = (
            4 * hits / hits.max()
            + 3 * labels.cover(lists) ** 2
            + 0.1 * np.log(np.minimum(sizes, 60) / np.maximum(sizes / 300, 1))
        )
        chosen = np.sort(within_budget(corpus, lists[best(promise, _MOST_LISTS)], _MOST_ENTRIES))
        pool = Pool(corpus, chosen)
        return pool, describe_lists(search, pool, hits[find(lists, chosen)], labels)

    def extract(self, search: Search, earlier: Mapping[str, Extraction]) -> Extraction:
        labels = Labels(search)
        if (found := self.seed_lists(search, labels)) is None:
            return NOTHING
        pool, described = found
        judged = _after_rejections(search, pool, self.judge(described, len(pool.lists)))
        votes = _votes(pool, judged)
        belief = np.sqrt((votes["lists.vote"] + votes["lists.choice"]) / 2 * votes["lists.best_precision"])
        proposed = best(belief, max(_PROPOSED, 2 * int(np.sum(belief > 0.2))))
        slots = pool.best_slots(judged["f1"])[proposed]
        chosen = judged["choice"]
        overall = {
            "lists.best_f1": judged["f1"].max(),
            "lists.expected_size": np.log1p(belief.sum()),
            "lists.chosen_clearly": chosen.max(),
            "lists.chosen_recall": chosen @ judged["recall"],
            "lists.chosen_precision": chosen @ judged["precision"],
            **{f"lists.chosen_{name}": chosen @ described[name] for name in _OF_THE_CHOSEN if name in described},
        }
        by_term = lookup(pool.terms, votes | {"lists.belief": belief}, overall)
        return Extraction(
            pool.terms[proposed],
            belief[proposed],
            search.corpus.entry_tokens[slots].astype(np.int64),
            lambda wanted: _with_anchor(by_term(wanted), judged["f1"].max()),
            lists=pool.lists[best(judged["f1"], _TRUSTED_LISTS)],
            sizes=search.corpus.entry_sizes[slots],
        )


def _after_rejections(search: Search, pool: Pool, judged: Features) -> Features:
    """A rejected name decides between lists that were close. It does not overturn a clear favourite."""
    holds = pool.sum(np.isin(pool.terms, np.concatenate([pool.terms[:0], *search.negative_terms]))) > 0
    if holds.all() or not holds.any():
        return judged
    favourite = np.arange(len(holds)) == np.argmax(np.where(holds, judged["choice"], -1))
    # A list about as long as the favourite, with most of its items, is another witness to the same set.
    size, shared = pool.sizes[favourite], pool.sum(pool.total(favourite))
    rivals = ~holds & ((pool.sizes < _AS_LONG * size) | (2 * shared < size))
    rivalry = min(judged["choice"][rivals].max(initial=0) / (judged["choice"][favourite][0] + 1e-12), 1)
    odds = np.where(holds, 1 / (1 + (rivalry / _CLOSE) ** 3), 1)
    choice = judged["choice"] * odds
    # Lists vote by the fourth power of these estimates.
    return (
        judged | {"choice": choice / choice.sum()} | {name: judged[name] * odds**0.25 for name in ("f1", "precision")}
    )


def _with_anchor(features: Features, best_f1: float) -> Features:
    """Add the log-odds that a term is in the chosen list, which count for more the better that list seems."""
    choice = features["lists.choice"]
    return features | {"lists.anchor": 1.2 * best_f1**2 * (np.log((choice + 0.01) / (1.01 - choice)) + 1)}


def _holding(corpus: Corpus, things: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The lists that hold any of some things, under any spelling, and how many each holds."""
    terms = np.concatenate([np.zeros(0, np.int64), *things])
    thing = np.repeat(np.arange(len(things)), [len(spellings) for spellings in things])
    owner, lists = corpus.listings.gather(terms, _MOST_LISTINGS // max(len(terms), 1) + 8)
    return count_distinct(thing[owner], by=lists)


def _votes(pool: Pool, judged: Features) -> Features:
    precision, recall, f1 = judged["precision"], judged["recall"], judged["f1"]
    independence = pool.independence(f1)

    def share(weights: np.ndarray) -> np.ndarray:
        return pool.total(weights * independence) / max((weights * independence).sum(), 1e-30)

    relative, choice = f1 / max(f1.max(), 1e-30), judged["choice"] / max(judged["choice"].max(), 1e-30)
    return {
        "lists.vote": share(relative**4),
        "lists.vote_sharp": share(relative**16),
        "lists.choice": pool.total(choice) / choice.sum(),
        "lists.choice_sharp": share(choice**4),
        "lists.choice_soft": share(np.sqrt(choice)),
        "lists.vote_flat": share(relative),
        "lists.vote_complete": share(recall**4 * relative),
        "lists.best": pool.top(relative),
        "lists.best_precision": pool.top(precision),
        "lists.precision_sum": pool.total(precision**4 * independence),
        "lists.loyalty": pool.total(precision) / (pool.corpus.listings.sizes(pool.terms) + 1),
    }
