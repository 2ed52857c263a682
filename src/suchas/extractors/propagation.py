"""Members of a class that no one list holds: what is defined as the seeds are, and what is listed with those."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best, distinct, find
from suchas.index.read.pool import Pool, within_budget
from suchas.query.listings import cue_purity, list_mass
from suchas.query.search import Search
from suchas.steps import Extraction

_MOST_DEFINED = 60_000
_NEAR_MISSES = 600  # senses that fit in part
_LISTED = 800  # and for each defined member, `_LISTED_EACH` more
_LISTED_EACH = 2
_ENTRIES_EACH = 12  # read for each term proposed
_TRUSTED_LISTS = 30


@dataclass(frozen=True)
class PropagationExtractor:
    name: str = "propagation"

    def extract(self, search: Search, earlier: Mapping[str, Extraction]) -> Extraction:
        corpus, fit = search.corpus, search.definitions
        members, weights = fit.by_term(fit.whole, _MOST_DEFINED)
        near = corpus.senses.terms[best(fit.overall, _NEAR_MISSES)]
        defined = distinct(np.append(members, near))
        sense = fit.sense_of(defined)
        defined, sense = defined[sense >= 0], sense[sense >= 0]

        wanted = int(max(_LISTED + min(_LISTED_EACH * weights.sum(), _MOST_DEFINED / 5), search.query.top or 0))
        pool, purity = _purest_lists(search, members, weights, earlier, wanted * _ENTRIES_EACH)
        listed = pool.top(purity) * np.sqrt(pool.total(purity) / (corpus.listings.sizes(pool.terms) + 1))
        kept = best(listed * (find(defined, pool.terms) < 0), wanted)
        kept = kept[find(defined, pool.terms[kept]) < 0]
        slots = pool.best_slots(purity)[kept]
        return Extraction(
            np.append(defined, pool.terms[kept]),
            np.append(fit.whole[sense], listed[kept]),
            np.append(corpus.senses.tokens[sense], corpus.entry_tokens[slots]).astype(np.int64),
            lists=pool.lists[best(purity * np.sqrt(pool.sizes.clip(max=100)), _TRUSTED_LISTS)],
            sizes=np.append(corpus.senses.sizes[sense], corpus.entry_sizes[slots]),
        )


def _purest_lists(
    search: Search, members: np.ndarray, weights: np.ndarray, earlier: Mapping[str, Extraction], entries: int
) -> tuple[Pool, np.ndarray]:
    """The lists with the highest share of defined members, or of those that the seeds' lists hold, and that share."""
    corpus, (cover, headed) = search.corpus, search.list_labels
    defined, believed = list_mass(corpus, members, weights), np.zeros(len(corpus.lists))
    if (voted := earlier.get("lists")) is not None:
        likely = voted.confidence > 0.1
        believed = list_mass(corpus, voted.terms[likely], voted.confidence[likely])
    labelled = cover**4 * (0.3 + 0.7 * headed)
    cued = cue_purity(corpus, defined)
    lists = np.flatnonzero(defined + believed + (labelled > 0.2) + (cued > 0.1))
    sizes = corpus.lists.sizes(lists)
    purity = (defined[lists] + 2 * cued[lists]) / (corpus.senses.defined_entries[lists] + 2 + 0.03 * sizes)
    purity = np.maximum(purity, believed[lists] / (sizes + 2))
    purity = ((purity * (1 + labelled[lists]) + 0.3 * labelled[lists]) / 2.3).clip(max=1) * (sizes > 0)
    chosen = np.sort(
        within_budget(corpus, lists[best(purity, min(entries // 3, int(np.count_nonzero(purity))))], entries)
    )
    return Pool(corpus, chosen), purity[find(lists, chosen)]
