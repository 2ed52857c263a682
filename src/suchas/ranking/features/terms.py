"""Features of a term in itself, beside the seeds: how common it is, how it is written, whether it stands alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import highest, numbered
from suchas.index.schema import Count
from suchas.query.association import SeedSample
from suchas.query.search import Features, Search
from suchas.query.term_shape import TermShape
from suchas.steps import Candidates, prefixed


@dataclass(frozen=True)
class TermFeatures:
    def generate(self, search: Search, candidates: Candidates) -> Features:
        corpus, terms, uses, lower_case = search.corpus, candidates.terms, search.corpus.uses, search.meaning.lower_case
        counts, words = corpus.counts[terms], corpus.shapes[terms, 2]
        features = TermShape(search).describe(terms)
        features["linked"] = (counts[:, Count.LINKS] + 0.2) / (counts[:, Count.LISTS] + 1)
        # A surname or a common word occurs far more often inside other terms than as a term.
        as_word = np.where(words <= 1, corpus.occurrences.sizes(terms), counts[:, Count.OCCURRENCES])
        features["alone"] = ((counts[:, Count.CHUNKS] + 1) / (as_word + 1)).clip(max=1)
        use = uses.of(terms, lower_case)
        edges = np.full((len(terms), 4), np.nan)
        edges[use >= 0] = uses.edges[use[use >= 0]]
        features["glued"] = edges[:, :2].max(axis=1)
        compared = {
            "listed": np.log1p(counts[:, Count.LISTS]),
            "mentioned": np.log1p(counts[:, Count.DOCUMENTS]),
            "used": np.log1p(counts[:, Count.LOWER_CASE if lower_case else Count.CAPITALISED]),
            "words": words.clip(1, 8).astype(float),
            "plural": np.append(uses.is_plural, 0)[use].astype(float),
            "opens": edges[:, 2],
            "closes": edges[:, 3],
        }
        is_seed = np.isin(terms, SeedSample.of(search).surest)
        for name, values in compared.items():
            features[name] = values
            if len(usual := values[is_seed & ~np.isnan(values)]):
                features[f"{name}_gap"] = values - usual.mean()
        # "In Spain" opens with a common word, and "Democrat Bill Clinton" ends as a commoner name does.
        first, last = (np.where(words > 1, corpus.shapes[terms, n], terms).clip(0) for n in (0, 1))
        lower, upper = corpus.counts[first, Count.LOWER_CASE], corpus.counts[first, Count.CAPITALISED]
        features["opens_lower"] = (lower + 0.1) / (lower + upper + 0.5)
        mentions, ending = np.log1p(counts[:, Count.CHUNKS]), numbered(last)[1]
        features["commonest"] = mentions - highest(ending, mentions * (words > 1), len(terms))[ending].clip(mentions)
        features["last_word"] = mentions - np.log1p(corpus.occurrences.sizes(last))
        return prefixed("term", features)
