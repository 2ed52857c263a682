"""Terms by the contexts that they were seen in, readable by term and by context."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import Rows, find
from suchas.index.build.contexts import pmi
from suchas.index.storage import Arrays


class ContextMatrix:
    """One of `schema.FAMILIES`, or the definitions. Weights are PMI."""

    def __init__(self, arrays: Arrays, family: str) -> None:
        self.by_term = Rows(arrays[f"{family}.term.starts"], arrays[f"{family}.term"])
        self.by_context = Rows(arrays[f"{family}.context.starts"], arrays[f"{family}.context"])
        self.term_counts, self.context_counts = arrays[f"{family}.term.count"], arrays[f"{family}.context.count"]
        self.term_totals, self.context_totals = arrays[f"{family}.term.total"], arrays[f"{family}.context.total"]
        self.norms = arrays[f"{family}.term.norm"]
        self.keys = arrays[f"{family}.context.key"]
        self.events = float(arrays[f"{family}.events"][0])

    def __bool__(self) -> bool:
        return self.events > 0

    def contexts(self, keys: np.ndarray) -> np.ndarray:
        """The number of each context, or -1. Only definitions and queries have keys that a query can work out."""
        return find(self.keys, keys.astype(np.uint64))

    def rows(self, terms: np.ndarray, most: int | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(which of `terms`, context, weight), with at most `most` contexts a term."""
        owner, slots = self.by_term.slots(terms, most)
        contexts = self.by_term.values[slots]
        weights = pmi(
            self.term_counts[slots], self.term_totals[terms][owner], self.context_totals[contexts], self.events
        )
        return owner, contexts, weights

    def columns(self, contexts: np.ndarray, most: int | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(which of `contexts`, term, weight), with at most `most` terms a context."""
        owner, slots = self.by_context.slots(contexts, most)
        terms = self.by_context.values[slots]
        weights = pmi(
            self.context_counts[slots], self.term_totals[terms], self.context_totals[contexts][owner], self.events
        )
        return owner, terms, weights
