"""Rank the lists that hold the seeds, and let them vote."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best
from suchas.query.search import Search
from suchas.query.seed_lists import seed_lists
from suchas.query.seed_lists.votes import ListJudge, votes
from suchas.steps import NOTHING, Extraction, lookup, prefixed

_PROPOSED = 800
_TRUSTED_LISTS = 30


@dataclass(frozen=True)
class ListExtractor:
    judge: ListJudge
    name: str = "lists"

    def extract(self, search: Search, earlier: Mapping[str, Extraction]) -> Extraction:
        if (lists := search.shared(seed_lists)) is None:
            return NOTHING
        pool, judged = lists.pool, self.judge(lists.features, len(lists.hits))
        by_term, overall = votes(lists, judged)
        belief = by_term["belief"]
        proposed = best(belief, max(_PROPOSED, 2 * int(np.sum(belief > 0.2))))
        slots = pool.best_slots(judged["f1"])[proposed]
        return Extraction(
            pool.terms[proposed],
            belief[proposed],
            search.corpus.entry_tokens[slots].astype(np.int64),
            lookup(pool.terms, prefixed("lists", by_term), prefixed("lists", overall)),
            lists=pool.lists[best(judged["f1"], _TRUSTED_LISTS)],
            sizes=search.corpus.entry_sizes[slots],
        )
