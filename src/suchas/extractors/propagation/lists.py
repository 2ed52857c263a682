"""Spread labels from terms to the lists that hold them, and back."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import best, distinct, find, highest, tally
from suchas.extractors.propagation.definitions import Definitions
from suchas.extractors.propagation.logistic import Logistic
from suchas.index.read.pool import Pool, within_budget
from suchas.index.schema import Cue, ListKind
from suchas.query.search import Features, Search

_LISTS_OF_A_TERM = 16
_MOST_ENTRIES = 420_000
_BACKGROUND_LISTS = 8000


def labels(search: Search, definitions: Definitions, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    member, defined = definitions.label(terms)
    for given, label in ((search.all_seed_terms, 1), (np.concatenate([terms[:0], *search.negative_terms]), 0)):
        at = find(terms, given)
        member[at[at >= 0]], defined[at[at >= 0]] = label, True
    return member, defined


def _about_cues(search: Search) -> np.ndarray:
    cues = [search.corpus.cues(Cue.HEADER, topic.terms) for topic in search.topics if topic.is_head]
    found = np.concatenate([np.zeros(0, np.int64), *cues])
    return found[found >= 0]


def gather_lists(search: Search, examples: np.ndarray) -> Pool:
    """The lists that hold examples, those that are labelled as they are, and an even sample of all for contrast."""
    corpus = search.corpus
    lists, hits = tally(corpus.listings.gather(examples, max(_LISTS_OF_A_TERM, 20_000 // len(examples)))[1])
    density = hits / (corpus.lists.sizes(lists) + 4)
    holding = within_budget(corpus, lists[best(density, len(lists))], _MOST_ENTRIES)
    cues, times = tally(corpus.list_cues.gather(holding[: len(holding) // 2 + 1])[1])
    telling = best(np.where(times > 2, times / (corpus.cued.sizes(cues) + 6), 0), 600)
    alike = corpus.cued.gather(np.concatenate([_about_cues(search), cues[telling]]), 400)[1]
    alike = alike[np.sort(np.unique(alike, return_index=True)[1])]
    alike = within_budget(corpus, alike[find(np.sort(holding), alike) < 0], _MOST_ENTRIES // 3)
    background = np.arange(0, len(corpus.lists), len(corpus.lists) // _BACKGROUND_LISTS + 1)
    chosen = distinct(np.concatenate([holding, alike, background[corpus.lists.sizes(background) < 200]]))
    return Pool(corpus, chosen[corpus.lists.sizes(chosen) > 0])


class Spread:
    """Each list's share of members, from its labelled terms and from its cues; and each term's lists but for itself."""

    def __init__(self, search: Search, pool: Pool, definitions: Definitions) -> None:
        corpus = search.corpus
        self.pool = pool
        member, defined = labels(search, definitions, pool.terms)
        members, labelled = pool.sum(member), pool.sum(defined)
        owner, cues = corpus.list_cues.gather(pool.lists)
        form = len(corpus.cued) + corpus.list_kinds[pool.lists].astype(np.int64) * 8 + corpus.list_readings[pool.lists]
        owner, cues = np.append(owner, np.arange(len(form))), np.append(cues, form)
        self._prior = Logistic(owner, cues, members / np.maximum(labelled, 1), labelled / (labelled + 2)).chances
        self._headed = np.bincount(owner[np.isin(cues, _about_cues(search))], minlength=len(form)) > 0
        self.purity = (members + 2 * self._prior) / (labelled + 2)
        others = (labelled[pool.owner] - defined[pool.which]) + 2
        self._others = (members[pool.owner] - member[pool.which] + 2 * self._prior[pool.owner]) / others
        self._sure = 1 - 1.5 / others
        self._listings = corpus.listings.sizes(pool.terms)
        self._unseen = (self._listings - np.bincount(pool.which)) * 0.15
        self.most = highest(pool.which, self._others, len(pool.terms))
        self.mean = self._average(self._others, self._sure)

    def likeliest(self, count: int) -> np.ndarray:
        return self.pool.terms[best(self.most * self.mean, count)]

    def _average(self, by_entry: np.ndarray, weights: np.ndarray) -> np.ndarray:
        which = self.pool.which
        return np.bincount(which, by_entry * weights) / (np.bincount(which, weights) + self._unseen + 0.05)

    def features(self) -> Features:
        pool = self.pool
        series = pool.corpus.list_kinds[pool.lists] == ListKind.SERIES
        return {
            "class.most": self.most,
            "class.mean": self.mean,
            "class.sure": highest(pool.which, self._others * self._sure, len(pool.terms)),
            "class.sum": np.bincount(pool.which, self._others**3 * self._sure),
            "class.cue": pool.top(self._prior),
            "class.header": pool.top(self._headed * (1 - 0.5 * series)),
        }

    def again(self, scores: np.ndarray) -> Features:
        """Each term's lists by the scores of all their other terms."""
        pool = self.pool
        sizes = pool.sizes[pool.owner]
        others = (pool.sum(scores)[pool.owner] - scores[pool.which]) / sizes
        return {
            "class.again_most": highest(pool.which, others, len(pool.terms)),
            "class.again_mean": self._average(others, 1 - 1 / np.sqrt(sizes + 1)),
        }
