"""What a query log says: frequency (qF), co-occurrence (qC), trigger words (qP, qD) and termness (qT)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best, totals
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.query.association import Associations, SeedSample, budget, ratio, scaled_pmi, values_at
from suchas.query.search import Features, Search
from suchas.steps import Candidates

_TRIGGERS = 10
_CELLS = 2_000  # of one seed or trigger word


@dataclass(frozen=True)
class QueryFeatures:
    detailed: bool = False

    def generate(self, search: Search, candidates: Candidates) -> Features:
        corpus, terms = search.corpus, candidates.terms
        if not corpus.queries:
            return {}
        seeds, most = SeedSample.of(search), budget(search, _CELLS)
        exact, containing = corpus.counts[terms, Count.EXACT_QUERIES], corpus.counts[terms, Count.QUERIES]
        triggers, centroid = _trigger_words(corpus, seeds, most)
        which, triggered, weights = corpus.queries.columns(triggers, most)
        names = _spelled(corpus, triggers) if self.detailed else [""] * len(triggers)
        with_triggers = Associations(names, which, triggered, weights / np.log(corpus.queries.events + 2))
        return {
            "qF.exact": exact,
            "qF.containing": containing,
            **_with_seeds(corpus, seeds, most).features("qC", terms, self.detailed),
            **with_triggers.features("qP", terms, self.detailed),
            "qD.centroid": _cosines(with_triggers, centroid, terms),
            "qT.exact_share": ratio(exact, containing),
        }


def _with_seeds(corpus: Corpus, seeds: SeedSample, most: int) -> Associations:
    matrix = corpus.queries
    which, contexts, weights = matrix.rows(seeds.surest, most)
    return Associations(seeds.names, which, matrix.keys[contexts].astype(np.int64), weights / np.log(matrix.events + 2))


def _trigger_words(corpus: Corpus, seeds: SeedSample, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The contexts with the highest PMI with the seeds as a whole, and that PMI."""
    matrix = corpus.queries
    _, slots = matrix.by_term.slots(seeds.terms, most)
    contexts, together = totals(matrix.by_term.values[slots], matrix.term_counts[slots])
    _, holders = totals(matrix.by_term.values[slots], np.ones(len(slots)))
    weights = scaled_pmi(together, np.array(together.sum()), matrix.context_totals[contexts], matrix.events)
    # A word that goes with one seed is about that seed, and one that goes with several is about the class.
    chosen = best(weights + (holders > 1), _TRIGGERS)
    return contexts[chosen].astype(np.int64), weights[chosen]


def _cosines(with_triggers: Associations, centroid: np.ndarray, terms: np.ndarray) -> np.ndarray:
    found, products = totals(with_triggers.terms, with_triggers.values * centroid[with_triggers.label])
    _, squares = totals(with_triggers.terms, with_triggers.values**2)
    return values_at(found, products / np.maximum(np.sqrt(squares * (centroid**2).sum()), 1e-9), terms)


def _spelled(corpus: Corpus, contexts: np.ndarray) -> list[str]:
    """A name for each trigger word. One that no text holds goes by its hash."""
    terms = corpus.queries.keys[contexts].astype(np.int64)
    names = [f"{key:x}" for key in corpus.term_hashes(terms).tolist()]
    which, token = corpus.mentions.gather(terms, 1)
    for n, spelling in zip(which.tolist(), corpus.texts.spans(token, token + corpus.size_at[token]), strict=True):
        names[n] = spelling.casefold()
    return names
