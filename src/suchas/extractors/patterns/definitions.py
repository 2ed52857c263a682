"""Members by definition: "X is a …", with the words of `about` or the words that define the seeds."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import best, changes, distinct, totals
from suchas.extractors.patterns.findings import Findings
from suchas.extractors.patterns.sentences import end_of, has, is_a
from suchas.index.read.corpus import Corpus
from suchas.query.association import SeedSample, budget, quota, ratio, values_at
from suchas.query.cosine import Vectors
from suchas.query.search import Features, Search
from suchas.text.tokens import Mark, Word

_WORDS = 6  # the class's words that are looked up
_CELLS = 1_000  # of one of them
_MOST_WORDS = 60  # of one term
_MODIFIER = 0.4  # what a word counts for where it is not a head: "film" in "film critic"
_OPENING = 12  # the words after a title among which its subject is defined
_PLACES = 12
_SUREST = 0.5


class Definitions:
    """The words that define the class, as two vectors over `Corpus.definitions`: the seeds' and that of `about`."""

    def __init__(self, search: Search, seeds: SeedSample) -> None:
        self._search, self._matrix = search, search.corpus.definitions
        vectors = Vectors.of_seeds(self._matrix, seeds)
        self._seeds = vectors.centroid()
        self._about = self._about_vector()
        defined = int(np.count_nonzero(vectors.norms))
        contexts, holders = totals(vectors.contexts, np.ones(len(vectors.contexts)))
        keys = self._matrix.keys[contexts].astype(np.int64)
        heads = np.flatnonzero((keys & 1 > 0) & (holders >= min(2, defined)))
        heads = heads[best(self._seeds[1][heads], 2)]
        self.kinds = keys[heads] >> 1  # the words that say what the seeds are
        self.kind_shares = holders[heads] / max(len(seeds), 1)
        # What defines one seed may be true of it alone.
        self._trust = 1 - 1 / (0.5 + max(defined, 1))

    def _about_vector(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(context, topic, credit) for the forms of the words of `about`."""
        found = [
            (2 * term + is_head, number, _MODIFIER if topic.is_head and not is_head else 1)
            for number, topic in enumerate(self._search.topics)
            for term in topic.terms.tolist()
            for is_head in (0, 1)
        ]
        keys, topic, credit = np.array(found, float).reshape(-1, 3).T
        contexts = self._matrix.contexts(keys)
        order = np.argsort(contexts, kind="stable")[np.count_nonzero(contexts < 0) :]
        return contexts[order], topic[order].astype(np.int64), credit[order]

    def features(self, terms: np.ndarray) -> Features:
        """Missing for a term that nothing defines, and zero for one that is defined as something else."""
        if not len(self._seeds[0]) and not len(self._about[0]):
            return {}
        which, contexts, weights = self._matrix.rows(terms, _MOST_WORDS)
        norms = np.sqrt(np.bincount(which, weights**2, len(terms)))
        defined = np.bincount(which, minlength=len(terms)) > 0
        features, doubt = {}, np.where(defined, 1, np.nan)
        if len(self._seeds[0]):
            products = np.bincount(which, weights * values_at(*self._seeds, contexts), len(terms))
            cosines = features["wP.definition_seeds"] = ratio(products, np.maximum(norms, 1e-9) * defined)
            doubt *= 1 - _SUREST * self._trust * cosines
        if len(self._about[0]):
            shares = features["wP.definition_about"] = np.where(defined, self._named(which, contexts, terms), np.nan)
            doubt *= 1 - _SUREST * shares**2
        return features | {"wP.definition": 1 - doubt}

    def _named(self, which: np.ndarray, contexts: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """The share of `about`, by weight, that each term's definitions hold."""
        named, topic, credit = self._about
        at = values_at(named, np.arange(len(named)), contexts, -1)
        credits = np.zeros((len(self._search.topics), len(terms)))
        np.maximum.at(credits, (topic[at[at >= 0]], which[at >= 0]), credit[at[at >= 0]])
        weights = np.array([topic.weight * (1 + topic.is_head) for topic in self._search.topics])
        return (credits * weights[:, None]).sum(axis=0) / max(weights.sum(), 1e-9)

    def findings(self) -> Findings:
        """The terms that the class's words define, without their evidence."""
        contexts, weights = self._seeds
        looked_up = distinct(np.concatenate([self._about[0], contexts[best(weights, _WORDS)]]))
        terms = distinct(self._matrix.by_context.gather(looked_up, budget(self._search, _CELLS))[1])
        scores = self.features(terms).get("wP.definition", np.zeros(len(terms)))
        chosen = np.sort(best(scores, quota(self._search)))
        return Findings(terms[chosen], scores[chosen], np.full(len(chosen), -1))


def defining_mentions(corpus: Corpus, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each term opens the article about it, or else stands before "is a", or -1; and its words there."""
    tokens, sizes = np.full(len(terms), -1), np.zeros(len(terms), np.int64)
    which, doc = corpus.subject_of.gather(terms, 1)
    # The title serves where the first sentence spells the name more fully.
    tokens[which], sizes[which] = corpus.doc_starts[doc], corpus.subject_sizes[doc]
    span, token = corpus.mentions_within(tokens[which] + 1, tokens[which] + sizes[which] + _OPENING)
    same = corpus.term_at[token] == terms[which[span]]
    opening = which[span[same]], token[same]

    lacking = np.flatnonzero(tokens < 0)
    which, token = corpus.mentions.gather(terms[lacking], _PLACES)
    after = end_of(corpus, token)
    defined = is_a(corpus, after, Word.COPULAS) & is_a(corpus, after + 1, Word.ARTICLES) | has(corpus, after, Mark.OPEN)
    defined &= has(corpus, token - is_a(corpus, token - 1, Word.ARTICLES), Mark.SENTENCE)
    for term, place in (opening, (lacking[which[defined]], token[defined])):
        first = changes(term)
        tokens[term[first]], sizes[term[first]] = place[first], corpus.size_at[place[first]]
    return tokens, sizes
