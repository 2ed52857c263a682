"""What stands beside the items of the seeds' lists. A part of a long table is often the rows that share a word."""

from __future__ import annotations

import numpy as np

from suchas.arrays.pairs import distinct_pairs, pack
from suchas.arrays.ragged import best, find, highest, spread
from suchas.index.read.pool import Pool, within_budget
from suchas.index.schema import ListKind
from suchas.query.search import Features, Search
from suchas.query.seed_lists import seed_lists

_MOST_LISTS, _MOST_ENTRIES = 24, 2500
_REACH = 16  # words on either side of an item


class RowWords:
    """A key is a word in one list. An entry has the keys of its own row, but for those that every row has."""

    def __init__(self, search: Search) -> None:
        corpus, found = search.corpus, search.shared(seed_lists)
        lists = np.zeros(0, np.int64)
        if found is not None:
            usable = (found.hits > 1) & (corpus.list_kinds[found.pool.lists] != ListKind.SERIES.value)
            usable &= found.pool.sizes <= _MOST_ENTRIES / 3
            lists = found.pool.lists[usable][best(found.promise[usable], _MOST_LISTS)]
        self._pool = pool = Pool(corpus, within_budget(corpus, lists, _MOST_ENTRIES))
        at = corpus.entry_tokens[pool.slots].astype(np.int64)
        first, last = corpus.passage_spans(corpus.passages_at(at))
        entry, token = spread(np.maximum(first, at - _REACH), np.minimum(last, at + _REACH))
        word = corpus.word_at[token].astype(np.int64)
        entry, word = distinct_pairs(entry[word >= 0], word[word >= 0])
        key, sizes = np.unique(pack(pool.owner[entry], word), return_inverse=True, return_counts=True)[1:]
        kept = (sizes[key] > 2) & (sizes[key] < 0.9 * pool.sizes[pool.owner[entry]])
        self._entry, self._key, self._sizes = entry[kept], key[kept], sizes[key][kept]
        self._list = pool.owner[self._entry]
        related = np.concatenate([word[:0], *(topic.related for topic in search.topics if not topic.is_head)])
        self._is_about = np.isin(word[kept], related)

    def like_seeds(self, terms: np.ndarray, seeds: np.ndarray) -> Features:
        """How surprising are the words that all the seeds' rows have, and a term's row has too or lacks."""
        pool, is_seed = self._pool, np.isin(self._pool.terms, seeds)
        hits = pool.sum(is_seed)[self._list]
        shared = np.bincount(self._key, is_seed[pool.which[self._entry]])[self._key] == hits
        surprise = shared * (hits - 1) * np.log(pool.sizes[self._list] / self._sizes)
        features: Features = {}
        for name, values in (("seeds", surprise), ("about", surprise * self._is_about)):
            has = highest(self._entry, values, len(pool.owner))
            lacks = highest(self._list, values, len(pool.lists))[pool.owner] - has
            features |= self._by_term(terms, {f"{name}_has": has, f"{name}_lacks": lacks})
        return features

    def like_members(self, terms: np.ndarray, chance: np.ndarray) -> Features:
        """By how much the rows that share a word with a term's, or stand next to it, are likelier than their list's."""
        pool = self._pool
        by_term = np.append(chance, 0)[find(terms, pool.terms)]
        own, usual = by_term[pool.which], pool.mean(by_term)[pool.owner]
        others = np.bincount(self._key, own[self._entry])[self._key] - own[self._entry]
        lift = (others - usual[self._entry] * (self._sizes - 1)) / (self._sizes + 1)
        beside = (np.roll(own, 1) + np.roll(own, -1)) / 2 - usual
        sides = {"raised": lift, "lowered": -lift}
        by_entry = {name: highest(self._entry, values, len(own)) for name, values in sides.items()}
        return self._by_term(terms, by_entry | {"beside": beside})

    def _by_term(self, terms: np.ndarray, by_entry: Features) -> Features:
        """The highest and the mean of each term's entries; missing for a term with none."""
        pool, at, features = self._pool, find(self._pool.terms, terms), {}
        for name, values in by_entry.items():
            mean = np.bincount(pool.which, values) / np.bincount(pool.which)
            features[name] = np.append(highest(pool.which, values, len(pool.terms)), np.nan)[at]
            features[f"{name}_mean"] = np.append(mean, np.nan)[at]
        return features
