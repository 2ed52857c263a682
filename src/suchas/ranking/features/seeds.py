"""Features of the question as a whole. They tell a closed set from an open class, and a few pages from a library."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from suchas.arrays.ragged import best, distinct, find
from suchas.index.read.corpus import Corpus
from suchas.query.association import SeedSample
from suchas.query.search import Features, Search
from suchas.query.seed_lists import seed_lists
from suchas.steps import Candidates

_MOST_COMPARED = 10
_COMMONEST = 2000
_MANY = 1000  # members of a large class


@dataclass(frozen=True)
class SeedFeatures:
    def generate(self, search: Search, candidates: Candidates) -> Features:
        corpus, seeds = search.corpus, SeedSample.of(search)
        compared = sorted(seeds.numbers)[:_MOST_COMPARED]
        overall = {
            "about": min(len(search.topics), 4),
            "about_rarity": max((topic.weight for topic in search.topics), default=np.nan),
            "lower_case": search.meaning.lower_case,
            "corpus": np.log10(len(corpus.word_at)),
            "listed": np.log10((len(corpus.entry_tokens) + 1) / len(corpus.word_at)),
            "capitals": _capitals(corpus),
            # With `about` to say what is meant, the number of examples says nothing more.
            "seeds": np.nan if search.topics else np.log(len(compared) or 1),
            "in_lists": _togetherness([corpus.listings.gather(search.seed_terms[n])[1] for n in compared]),
            "in_documents": _togetherness([corpus.docs_at(search.seed_places[n][0]) for n in compared]),
        }
        overall["fame"] = np.mean([np.log1p(len(search.seed_places[n][0])) for n in compared] or [0])
        if (lists := search.shared(seed_lists)) is not None:
            # The shorter the list that holds the seeds, the less likely that they met there by chance.
            shortest = lists.pool.sizes[lists.hits == lists.hits.max()].min()
            overall["together"] = lists.hits.max() / max(len(seeds), 1)
            overall["coincidence"] = (min(lists.hits.max(), _MOST_COMPARED) - 1) * np.log(_MANY / shortest)
        return {f"query.{name}": np.full(len(candidates.terms), float(value)) for name, value in overall.items()}


def _capitals(corpus: Corpus) -> float:
    """The share of the commonest words that have a capital. In German, where every noun has one, it marks no name."""
    uses = corpus.uses
    words = np.flatnonzero(corpus.shapes[uses.terms[: 4 * _COMMONEST], 2] <= 1)
    return float(np.mean(~uses.is_lower_case[words[best(uses.counts[words], _COMMONEST)]])) if len(words) else 1


def _togetherness(places: list[np.ndarray]) -> float:
    """Over pairs of seeds, the mean share of the rarer one's places that have the other too."""
    pairs = combinations(sorted(map(distinct, places), key=len), 2)
    shares = [np.sqrt(np.count_nonzero(find(commoner, rarer) >= 0) / (len(rarer) + 1)) for rarer, commoner in pairs]
    return float(np.mean(shares)) if shares else np.nan
