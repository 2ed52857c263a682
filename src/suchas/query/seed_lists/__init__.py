"""The most promising of the lists that hold seeds, each described so that a model can judge it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.pairs import count_distinct
from suchas.arrays.ragged import best, find
from suchas.index.read.pool import Pool, within_budget
from suchas.query.search import Features, Search
from suchas.query.seed_lists.describe import describe_lists
from suchas.query.seed_lists.labels import Labels

_MOST_LISTS = 160
_MOST_ENTRIES = 20_000
_MOST_LISTINGS = 400_000  # read for all the seeds together


@dataclass(frozen=True)
class SeedLists:
    pool: Pool
    hits: np.ndarray  # how many seeds each list holds
    is_seed: np.ndarray  # by term of the pool
    promise: np.ndarray  # a rough order, from the hits, the labels and the size
    features: Features


def seed_lists(search: Search) -> SeedLists | None:
    """None if no list has a seed and something else. Call it through `search.shared`."""
    corpus, labels, spellings = search.corpus, Labels(search), search.seed_terms
    terms = np.concatenate([np.zeros(0, np.int64), *spellings])
    seed = np.repeat(np.arange(len(spellings)), list(map(len, spellings)))
    owner, lists = corpus.listings.gather(terms, _MOST_LISTINGS // max(len(terms), 1) + 8)
    lists, hits = count_distinct(seed[owner], by=lists)
    sizes = corpus.lists.sizes(lists)
    lists, hits, sizes = (values[sizes > hits] for values in (lists, hits, sizes))
    if not len(lists):
        return None
    length = np.log(np.minimum(sizes, 60) / np.maximum(sizes / 300, 1))
    promise = 4 * hits / hits.max() + 3 * labels.cover(lists) ** 2 + 0.1 * length
    pool = Pool(corpus, np.sort(within_budget(corpus, lists[best(promise, _MOST_LISTS)], _MOST_ENTRIES)))
    kept = find(lists, pool.lists)
    features = describe_lists(search, pool, hits[kept], labels)
    return SeedLists(pool, hits[kept], np.isin(pool.terms, terms), promise[kept], features)
