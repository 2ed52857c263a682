"""Label terms as members or not by what the corpus says they are: "X is a Dutch painter"."""

from __future__ import annotations

import numpy as np

from suchas.arrays.pairs import distinct_pairs
from suchas.arrays.ragged import distinct, find, highest, numbered, tally
from suchas.query.search import Search

_MOST_MEMBERS = 40_000
_MOST_WORDS = 24
_MOST_HEADS = 12
_FEWEST_TO_WIDEN = 8


class Definitions:
    """The head words that make a member, each with a weight, and the other words that members should have."""

    def __init__(self, search: Search) -> None:
        self._seeds = search.all_seed_terms
        self._matrix = matrix = search.corpus.definitions
        known = [terms for terms in search.seed_terms if len(terms)]
        owner, contexts = matrix.by_term.gather(np.concatenate([np.zeros(0, np.int64), *known]))
        seed = np.repeat(np.arange(len(known)), [len(terms) for terms in known])[owner]
        contexts, seed = distinct_pairs(contexts, seed)
        is_head = matrix.keys[contexts] % 2 == 1
        named = self._contexts([2 * topic.terms + 1 for topic in search.topics if topic.is_head])
        self.heads = distinct(np.concatenate([named, _cover(contexts[is_head], seed[is_head], named)]))
        self.named_count = int(matrix.by_context.sizes(named).sum())
        self.weights = np.ones(len(self.heads))
        defined = len(distinct(seed))
        self.named_share = len(distinct(seed[np.isin(contexts, named)])) / defined if defined else np.nan
        if self.named_share >= 0.5:  # then the other words are likelier to come from namesakes and second trades
            self.weights[~np.isin(self.heads, named)] = 0.7
        asked = [
            self._contexts([2 * topic.related, 2 * topic.related + 1]) for topic in search.topics if not topic.is_head
        ]
        # How far `about` is a class that definitions give: "Dutch painters" is, "Turner Prize winners" is not.
        fits = [len(distinct(seed[np.isin(contexts, some)])) / max(defined, 1) for some in asked]
        self.plain = min(fits, default=1.0) if search.topics else np.nan
        shared, votes = tally(contexts[~is_head])
        self._modifiers = asked if search.topics else list(shared[votes >= max(0.8 * defined, 2), None])

    def _contexts(self, keys: list[np.ndarray]) -> np.ndarray:
        found = self._matrix.contexts(np.concatenate([np.zeros(0, np.int64), *keys]))
        return found[found >= 0]

    def members(self) -> np.ndarray:
        """The seeds, and terms that are defined by the head words."""
        most = _MOST_MEMBERS
        heads = self.heads[self.weights >= 0.4]
        sizes = self._matrix.by_context.sizes(heads)
        each = max(most // max(len(heads), 1), int(most * sizes.max(initial=0) / max(sizes.sum(), 1)))
        return distinct(np.append(self._seeds, self._matrix.by_context.gather(heads, each)[1]))

    def label(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far each term is a member, and whether anything defines it."""
        owner, contexts = self._matrix.by_term.gather(terms, _MOST_WORDS)
        member = highest(owner, np.append(self.weights, 0)[find(self.heads, contexts)], len(terms))
        if self._modifiers:
            fits = [np.bincount(owner[np.isin(contexts, some)], minlength=len(terms)) > 0 for some in self._modifiers]
            member *= 0.6 + 0.4 * np.mean(fits, axis=0)
        # A term with many definitions is a name that several things share, or a common word.
        member /= np.maximum(np.bincount(owner, minlength=len(terms)) / 16, 1)
        return member, (self._matrix.term_totals[terms] > 0) & (len(self.heads) > 0)

    def widen(self, terms: np.ndarray, scores: np.ndarray) -> None:
        """Admit the head words whose other terms score about as well as members do, or that mostly define members."""
        member, defined = self.label(terms)
        if not member.any():
            return
        usual = np.average(scores, weights=member**2)
        rows = np.flatnonzero(defined)
        owner, contexts = self._matrix.by_term.gather(terms[rows], _MOST_WORDS)
        is_head = self._matrix.keys[contexts] % 2 == 1
        heads, which = numbered(contexts[is_head])
        row = rows[owner[is_head]]
        outside = member[row] < 0.5
        relative = np.bincount(which, scores[row] * outside) / (np.bincount(which, outside) + _FEWEST_TO_WIDEN) / usual
        shared = np.bincount(which, ~outside) / (np.bincount(which) + _FEWEST_TO_WIDEN)
        weights = ((relative + 0.5 * (shared - 0.3).clip(0) - 0.4) / 0.35).clip(0, 1)
        self.heads, which = numbered(np.append(self.heads, heads[weights > 0]))
        self.weights = highest(which, np.append(self.weights, weights[weights > 0]), len(self.heads))


def _cover(heads: np.ndarray, seeds: np.ndarray, named: np.ndarray) -> np.ndarray:
    """Few head words that between them define the seeds. A word that fits one seed alone may be a namesake's."""
    chosen: list[int] = []
    everywhere, fits = tally(heads)
    left = ~np.isin(seeds, seeds[np.isin(heads, named)])
    while left.any() and len(chosen) < _MOST_HEADS:
        words, votes = tally(heads[left])
        overall = fits[find(everywhere, words)]
        pick = np.argmax(votes + 0.01 * overall)
        if overall[pick] < 2 and (chosen or len(named)) and len(distinct(seeds)) > 4:
            break
        chosen.append(int(words[pick]))
        left &= ~np.isin(seeds, seeds[heads == words[pick]])
    return np.array(chosen, np.int64)
