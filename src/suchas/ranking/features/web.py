"""Frequency (wF) and termness (wT) in all the text. The two prose extractors measure wP and wD."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.query.association import SeedSample, capitalised, ratio, scaled_pmi
from suchas.query.search import Features, Search
from suchas.steps import Candidates


@dataclass(frozen=True)
class WebFeatures:
    detailed: bool = False  # these two families have nothing to add for each seed

    def generate(self, search: Search, candidates: Candidates) -> Features:
        corpus, seeds = search.corpus, SeedSample.of(search)
        features = _describe(corpus, candidates.terms)
        if len(seeds.terms):
            usual = _describe(corpus, seeds.surest)
            features["wF.relative"] = np.log1p(features["wF.documents"]) - np.log1p(usual["wF.documents"]).mean()
            for name in ("wT.capitalised", "wT.words"):
                if len(known := usual[name][~np.isnan(usual[name])]):
                    features[f"{name}_gap"] = features[name] - known.mean()
        return features


def _describe(corpus: Corpus, terms: np.ndarray) -> Features:
    counts = corpus.counts.take(terms, axis=0).T
    first, last, words = corpus.shapes.take(terms, axis=0).T
    ends = [np.where(word >= 0, corpus.occurrences.sizes(np.maximum(word, 0)), 0) for word in (first, last)]
    chunks = counts[Count.CHUNKS]
    occurrences = np.maximum(counts[Count.OCCURRENCES], np.where(words > 1, chunks, np.maximum(ends[0], chunks)))
    cohesion = scaled_pmi(np.maximum(occurrences, 1), ends[0], ends[1], len(corpus.word_at))
    return {
        "wF.occurrences": occurrences,
        "wF.documents": counts[Count.DOCUMENTS],
        "wF.chunks": chunks,
        "wF.prose_share": ratio(counts[Count.PROSE], chunks),
        "wT.chunk_share": ratio(chunks, occurrences),
        # The index does not count function words, so a term that starts or ends with one has no cohesion.
        "wT.cohesion": np.where((words > 1) & (np.minimum(*ends) > 0), cohesion, np.nan),
        "wT.capitalised": capitalised(corpus, terms),
        "wT.words": np.maximum(words, 1).astype(float),
    }
