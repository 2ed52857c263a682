"""How far terms resemble the seeds in themselves: in length, in case, and in what they are said to be."""

from __future__ import annotations

import numpy as np

from suchas.arrays.pairs import count_distinct
from suchas.arrays.ragged import distinct, find, highest
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.query.search import Features, Search

LONGEST_SHAPE = 5
_MOST_DEFINING_WORDS = 24


def lengths(corpus: Corpus, terms: np.ndarray) -> np.ndarray:
    return corpus.shapes[terms, 2].clip(1, LONGEST_SHAPE)


def capitalisation(corpus: Corpus, terms: np.ndarray) -> np.ndarray:
    """The share of each term's mentions in sentences that are capitalised; one never seen there counts as a name."""
    capitalised, lower = corpus.counts[terms, Count.CAPITALISED], corpus.counts[terms, Count.LOWER_CASE]
    return (capitalised + 0.5) / (capitalised + lower + 0.5)


class TermShape:
    def __init__(self, search: Search) -> None:
        corpus = self._corpus = search.corpus
        known = [terms for terms in search.seed_terms if len(terms)]
        seeds = np.array([terms[0] for terms in known], np.int64)
        seen = np.bincount(lengths(corpus, seeds), minlength=LONGEST_SHAPE + 2).astype(float)
        smoothed = np.convolve(seen, [0.3, 1, 0.3], "same")
        self._lengths = smoothed / max(smoothed.max(), 1)
        self._case = float(capitalisation(corpus, seeds).mean()) if len(seeds) else 1.0
        self.heads, self.head_support = self._seed_heads(search, known)

    def _seed_heads(self, search: Search, known: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """The head words of the seeds' definitions and of `about`, each with the share of the seeds that it fits."""
        definitions = self._corpus.definitions
        owner, contexts = definitions.by_term.gather(np.concatenate([np.zeros(0, np.int64), *known]))
        seed = np.repeat(np.arange(len(known)), [len(terms) for terms in known])[owner]
        head = definitions.keys[contexts] % 2 == 1
        heads, votes = count_distinct(seed[head], by=contexts[head])
        named = definitions.contexts(
            2 * np.concatenate([heads[:0], *(t.terms for t in search.topics if t.is_head)]) + 1
        )
        everything = distinct(np.concatenate([heads, named[named >= 0]]))
        support = np.zeros(len(everything))
        support[find(everything, heads)] = votes / max(len(distinct(seed)), 1)
        support[find(everything, named[named >= 0])] = 1
        return everything, support

    def describe(self, terms: np.ndarray) -> Features:
        """`defined` is positive for a term defined as the seeds are, negative for one defined otherwise, else 0."""
        definitions = self._corpus.definitions
        owner, contexts = definitions.by_term.gather(terms, _MOST_DEFINING_WORDS)
        match = highest(owner, np.append(self.head_support, 0)[find(self.heads, contexts)], len(terms))
        otherwise = (definitions.term_totals[terms] > 0) & (len(self.heads) > 0)
        return {
            "shape": self._lengths[lengths(self._corpus, terms)],
            "case": 1 - np.abs(capitalisation(self._corpus, terms) - self._case),
            "defined": np.where(match > 0, np.sqrt(match), -1.0 * otherwise),
        }
