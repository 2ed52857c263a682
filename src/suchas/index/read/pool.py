"""Some lists of a corpus with their entries, as a sparse matrix of lists by terms."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from suchas.arrays.pairs import pack, unpack
from suchas.arrays.ragged import highest, numbered
from suchas.arrays.witnesses import discounts
from suchas.index.read.corpus import Corpus

_SITE_DEPENDENCE = 0.4  # the pages of one site repeat each other less than the lists of one page do


class Pool:
    """By entry: `owner` is its list's position in `lists`, and `which` is its term's position in `terms`."""

    def __init__(self, corpus: Corpus, lists: np.ndarray) -> None:
        self.corpus, self.lists = corpus, lists
        self.owner, self.slots = corpus.lists.slots(lists)
        self.terms, self.which = numbered(corpus.lists.values[self.slots])
        self.sizes = corpus.lists.sizes(lists)

    @cached_property
    def docs(self) -> np.ndarray:
        return self.corpus.list_docs[self.lists].astype(np.int64)

    def sum(self, by_term: np.ndarray) -> np.ndarray:
        """For each list, the sum of its terms' values."""
        return np.bincount(self.owner, by_term[self.which], len(self.lists))

    def mean(self, by_term: np.ndarray) -> np.ndarray:
        return self.sum(by_term) / np.maximum(self.sizes, 1)

    def total(self, by_list: np.ndarray) -> np.ndarray:
        """For each term, the sum of its lists' values."""
        return np.bincount(self.which, by_list[self.owner], len(self.terms))

    def top(self, by_list: np.ndarray) -> np.ndarray:
        """For each term, the highest value that one of its lists has."""
        return highest(self.which, by_list[self.owner], len(self.terms))

    def independence(self, weights: np.ndarray) -> np.ndarray:
        """A discount for each list that has better ones on its page or its site: they are not separate witnesses."""
        on_page = discounts(self.docs, weights)
        return on_page * discounts(self.corpus.doc_sites[self.docs], weights * on_page, _SITE_DEPENDENCE)

    def best_slots(self, by_list: np.ndarray) -> np.ndarray:
        """For each term, its entry in its best list."""
        rank = np.argsort(np.argsort(-by_list, kind="stable"))
        first = np.full(len(self.terms), np.iinfo(np.int64).max)
        np.minimum.at(first, self.which, pack(rank[self.owner], np.arange(len(self.slots))))
        return self.slots[unpack(first).second]


def within_budget(corpus: Corpus, ranked: np.ndarray, most_entries: int) -> np.ndarray:
    """The first of some ranked lists, however long, and those after it that fit a budget of entries."""
    sizes = corpus.lists.sizes(ranked)
    return ranked[np.cumsum(sizes) - sizes[:1].sum() <= most_entries]
