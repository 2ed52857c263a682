"""Join what the patterns found into one confidence for each term."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best
from suchas.extractors.patterns.definitions import Definitions, defining_mentions
from suchas.extractors.patterns.findings import Findings
from suchas.extractors.patterns.matching import match_pairs
from suchas.extractors.patterns.series import Series
from suchas.extractors.patterns.such_as import HearstPatterns
from suchas.query.association import SeedSample, quota
from suchas.query.search import Features, Search
from suchas.steps import NOTHING, Extraction

_FAINTEST = 0.003
_FEW_ROWS = 450


@dataclass(frozen=True)
class PatternExtractor:
    """The paper's KE_pat, with "such as", coordination and definitions beside its patterns of pairs."""

    detailed: bool = False
    # Beside other extractors it reads little: no more for many rows, and no patterns of pairs in a large corpus.
    sparing: bool = False
    name = "patterns"

    def extract(self, search: Search, earlier: Mapping[str, Extraction]) -> Extraction:
        search = search.up_to(_FEW_ROWS) if self.sparing else search
        corpus, seeds = search.corpus, SeedSample.of(search)
        if not len(seeds) or not corpus.passage_is_prose.any():
            return NOTHING
        with_pairs = search.effort.thorough or not self.sparing
        pairs = match_pairs(search, seeds, earlier, self.detailed) if with_pairs else None
        definitions, series = Definitions(search, seeds), Series(search, seeds)
        sighted = ({"wP.pairs": pairs.findings} if pairs else {}) | {
            "wP.such_as": HearstPatterns(corpus).of_class(search, seeds, definitions.kinds, definitions.kind_shares),
            "wP.coordination": series.coordinated(),
            "wP.lead_in": series.led_up_to(),
        }

        def measure(terms: np.ndarray) -> Features:
            features = {name: found.at(terms) for name, found in sighted.items()} | definitions.features(terms)
            scores = [np.nan_to_num(features[name]) for name in (*sighted, "wP.definition") if name in features]
            confidence = (1 - np.prod(1 - np.array(scores), axis=0)) * seeds.written_alike(corpus, terms)
            features |= pairs.pmi.features("wP.pmi", terms, self.detailed) if pairs else {}
            return {"wP.confidence": confidence, **features}

        found = Findings.joined([*sighted.values(), definitions.findings()])
        chosen = np.sort(best(found.confidence * seeds.written_alike(corpus, found.terms), quota(search)))
        confidence = measure(found.terms[chosen])["wP.confidence"]
        order = best(confidence, int(np.count_nonzero(confidence > _FAINTEST)))
        terms, tokens = found.terms[chosen[order]], found.tokens[chosen[order]]
        sizes, unseen = corpus.size_at[tokens], tokens < 0
        tokens[unseen], sizes[unseen] = defining_mentions(corpus, terms[unseen])
        return Extraction(terms, confidence[order], tokens, measure, sizes=sizes)
