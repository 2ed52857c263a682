"""What the columns of tables say: frequency (tF) and co-occurrence with the seeds (tC)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.pairs import distinct_pairs
from suchas.arrays.ragged import places
from suchas.index.schema import Count, ListKind
from suchas.query.association import Associations, SeedSample, budget
from suchas.query.search import Features, Search
from suchas.steps import Candidates

_COLUMNS = 300  # of all the seeds together
_LISTS = 2_000  # of one seed
_ENTRIES = 2_000  # of one column


@dataclass(frozen=True)
class TableFeatures:
    detailed: bool = False

    def generate(self, search: Search, candidates: Candidates) -> Features:
        corpus, terms = search.corpus, candidates.terms
        total = int(np.count_nonzero(corpus.list_kinds == ListKind.COLUMN.value))
        if not total:
            return {}
        seeds, frequency = SeedSample.of(search), corpus.counts[:, Count.TABLES]
        seed, column = _columns(search, seeds)
        which, term = corpus.lists.gather(column, _ENTRIES)
        each = Associations.counted(
            seeds.names, (seed[which], term), np.bincount(seed, minlength=len(seeds)), frequency, total
        )
        once = np.zeros(len(column), bool)
        once[np.unique(column, return_index=True)[1]] = True
        term = term[once[which]]
        together = Associations.counted([""], (np.zeros_like(term), term), once.sum(keepdims=True), frequency, total)
        return {
            "tF.columns": frequency[terms],
            "tC.seeds": together.features("", terms, False)[".max"],
            **each.features("tC", terms, self.detailed),
        }


def _columns(search: Search, seeds: SeedSample) -> tuple[np.ndarray, np.ndarray]:
    """(which seed, list) for an even sample of the columns that hold each seed."""
    which, listed = search.corpus.listings.gather(seeds.terms, _LISTS)
    kept = search.corpus.list_kinds[listed] == ListKind.COLUMN.value
    seed, column = distinct_pairs(seeds.owner[which[kept]], listed[kept])
    step = np.bincount(seed) * len(seeds) // budget(search, _COLUMNS) + 1
    kept = places(seed) % step[seed] == 0
    return seed[kept], column[kept]
