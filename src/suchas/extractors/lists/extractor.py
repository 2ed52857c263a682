"""Rank the lists that hold the seeds, let them vote, and go on from the winners to lists that lack the seeds."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from suchas.arrays.pairs import count_distinct
from suchas.arrays.ragged import best, distinct, find, highest, totals
from suchas.extractors.lists.describe import describe_lists
from suchas.extractors.lists.labels import Labels
from suchas.index.read.corpus import Corpus
from suchas.index.read.pool import Pool, within_budget
from suchas.index.schema import ListKind
from suchas.query.search import Features, Search
from suchas.steps import NOTHING, Extraction, lookup

ListJudge = Callable[[Features, int], Features]
"""From the features of some lists to each one's expected "precision", "recall" and "f1", and its chance of "choice"."""

_MOST_LISTS = 240
_MOST_ENTRIES = 30_000
_MOST_LISTINGS = 400_000  # read for all the seeds together
_NEW_SEEDS = 200
_LISTS_OF_A_NEW_SEED = 120
_PROPOSED = 800
_TRUSTED_LISTS = 60
_DEMOTION = 0.15  # for each negative example in a list


@dataclass(frozen=True)
class ListExtractor:
    judge: ListJudge
    name: str = "lists"
    hidden: tuple[int, ...] = ()  # lists to pass over, so that a ranker in training learns to do without

    def seed_lists(self, search: Search, labels: Labels) -> tuple[Pool, Features] | None:
        """The most promising lists that hold seeds, and their features."""
        corpus = search.corpus
        lists, hits = _holding(corpus, search.seed_terms)
        shown = ~np.isin(lists, self.hidden)
        lists, hits = lists[shown], hits[shown]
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
        demotion = _demotion(search, pool.lists)
        judged = {name: values * demotion for name, values in self.judge(described, len(pool.lists)).items()}
        judged["choice"] *= demotion**3
        votes = _votes(pool, judged)
        belief = np.sqrt((votes["lists.vote"] + votes["lists.choice"]) / 2 * votes["lists.best_precision"])
        belief[np.isin(pool.terms, search.all_seed_terms)] = 1
        wider, purity, echoes = self._reseed(search, pool.terms, belief, labels)

        terms = distinct(np.concatenate([pool.terms, wider.terms]))
        features = lookup(pool.terms, votes | {"lists.belief": belief})(terms) | lookup(wider.terms, echoes)(terms)
        confidence = np.maximum(features["lists.belief"], 0.5 * features["lists.echo"])
        slots = np.zeros(len(terms), np.int64)
        slots[find(terms, wider.terms)] = wider.best_slots(purity)
        slots[find(terms, pool.terms)] = pool.best_slots(judged["f1"])
        proposed = best(confidence, max(_PROPOSED, 2 * int(np.sum(confidence > 0.2))))
        overall = {"lists.best_f1": judged["f1"].max(), "lists.expected_size": np.log1p(belief.sum())}
        by_term = lookup(terms, features, overall)
        trusted = [*pool.lists[best(judged["f1"], _TRUSTED_LISTS // 2)], *wider.lists[best(purity, _TRUSTED_LISTS)]]
        return Extraction(
            terms[proposed],
            confidence[proposed],
            search.corpus.entry_tokens[slots[proposed]].astype(np.int64),
            lambda wanted: _with_anchor(by_term(wanted), judged["f1"].max()),
            lists=np.array(list(dict.fromkeys(trusted))[:_TRUSTED_LISTS], np.int64),
            completeness=_completeness(judged, described),
            sizes=search.corpus.entry_sizes[slots[proposed]],
        )

    def _reseed(
        self, search: Search, terms: np.ndarray, belief: np.ndarray, labels: Labels
    ) -> tuple[Pool, np.ndarray, Features]:
        """The lists that the likeliest members stand in, how pure each is, and what they say of their terms."""
        corpus = search.corpus
        likeliest = best(belief, _NEW_SEEDS)
        owner, lists = corpus.listings.gather(terms[likeliest], _LISTS_OF_A_NEW_SEED)
        lists, mass = totals(lists, belief[likeliest][owner])
        shown = ~np.isin(lists, self.hidden)
        lists, mass = lists[shown], mass[shown]
        promise = mass**1.5 / (corpus.lists.sizes(lists) + 2)
        near = np.sort(best(promise, 8 * _MOST_LISTS))
        promise = promise[near] * (1 + 4 * labels.cover(lists[near]) ** 2)
        pool = Pool(corpus, np.sort(within_budget(corpus, lists[near][best(promise, 2 * _MOST_LISTS)], _MOST_ENTRIES)))

        held = np.append(belief, 0)[find(terms, pool.terms)]
        mass, demotion = pool.sum(held), _demotion(search, pool.lists)
        # Each term is judged by the others in the list, never by itself.
        others = ((mass[pool.owner] - held[pool.which]) / (pool.sizes[pool.owner] + 1)) * demotion[pool.owner]
        purity = mass / (pool.sizes + 2) * demotion
        coverage = mass / belief.sum()
        weight = purity**2 * coverage
        weight *= pool.independence(weight)
        count = len(pool.terms)
        series = (corpus.list_kinds[pool.lists] == ListKind.SERIES)[pool.owner]
        echoes = {
            "lists.echo": highest(pool.which, others, count),
            "lists.echo_vote": pool.total(weight) / max(weight.sum(), 1e-9),
            "lists.echo_sum": np.bincount(pool.which, others**3 * pool.independence(purity)[pool.owner], count),
            "lists.echo_loyalty": np.bincount(pool.which, others, count) / (corpus.listings.sizes(pool.terms) + 1),
            "lists.echo_series": np.bincount(pool.which, others * series, count),
        }
        if search.topics:
            echoes["lists.echo_about"] = highest(
                pool.which, np.sqrt(others) * (labels.cover(pool.lists) ** 2)[pool.owner], count
            )
        return pool, purity * np.sqrt(coverage), echoes


def _completeness(judged: Features, described: Features) -> float:
    """The best expected F1, but less for a list whose surroundings do not speak of `about`."""
    apt = np.cbrt(described["about_text"]) if "about_text" in described else 1
    return float(np.max(judged["f1"] * (0.6 + 0.4 * apt)))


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


def _demotion(search: Search, lists: np.ndarray) -> np.ndarray:
    holding, hits = _holding(search.corpus, search.negative_terms)
    return (_DEMOTION ** np.append(hits, 0)[find(holding, lists)]).clip(min=_DEMOTION**3)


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
        "lists.choice_soft": share(np.sqrt(choice)),
        "lists.vote_flat": share(relative),
        "lists.vote_complete": share(recall**4 * relative),
        "lists.best": pool.top(relative),
        "lists.best_precision": pool.top(precision),
        "lists.precision_sum": pool.total(precision**4 * independence),
        "lists.loyalty": pool.total(precision) / (pool.corpus.listings.sizes(pool.terms) + 1),
    }
