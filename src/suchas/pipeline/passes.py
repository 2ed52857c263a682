"""The two passes over one corpus: from a search to candidates, their features and their scores."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from suchas.extractors.union import unite
from suchas.model import Progress, no_progress
from suchas.query.search import Features, Search
from suchas.ranking.learned import GeneralRanker
from suchas.steps import Candidates, Extraction, Feedback, Ranking, System, log_odds

_HOPELESS, _FEWEST = 0.003, 600


def propose(search: Search, system: System, progress: Progress = no_progress) -> Candidates:
    extractions: dict[str, Extraction] = {}
    for done, extractor in enumerate(system.extractors):
        progress("Finding candidates", done, len(system.extractors))
        extractions[extractor.name] = extractor.extract(search, extractions)
    return unite(extractions, also=search.all_seed_terms)


def first_features(search: Search, candidates: Candidates, system: System) -> Features:
    """The features that each candidate has by itself. A name that only the record extractor read has no statistics."""
    known = candidates.within(search.corpus.term_count)
    features: Features = {}
    for extraction in known.extractions.values():
        features |= extraction.measure(known.terms)
    for generator in system.features:
        features |= generator.generate(search, known)
    features = _padded(features, len(candidates.terms))
    for name, extraction in candidates.extractions.items():
        if len(extraction.terms):
            features[f"{name}.confidence"] = np.append(extraction.confidence, 0)[candidates.footprint[name]]
    return features


def hopeful(search: Search, terms: np.ndarray, first: np.ndarray) -> np.ndarray:
    """The rows that are worth a second look: the seeds, and the candidates that have some hope."""
    least = min(_HOPELESS, np.sort(first)[-_FEWEST:].min(initial=1))
    return np.flatnonzero(
        ((first >= least) | np.isin(terms, search.all_seed_terms)) & (terms < search.corpus.term_count)
    )


def second_features(
    search: Search, terms: np.ndarray, known: Features, feedback: Feedback, first: np.ndarray
) -> Features:
    rows, features = hopeful(search, terms, first), {"first.odds": log_odds(first)}
    known = {name: values[rows].astype(np.float32) for name, values in known.items()}
    for name, values in (feedback.generate(search, terms[rows], first[rows], known) if len(rows) else {}).items():
        features[name] = np.full(len(terms), np.nan, np.float32)
        features[name][rows] = values
    return features


def _padded(features: Features, count: int) -> Features:
    return {name: np.append(values, np.full(count - len(values), np.nan)) for name, values in features.items()}


def first_pass(
    search: Search, system: System, progress: Progress = no_progress, whole: Search | None = None
) -> Ranking:
    """`whole` has further seeds, which must be among the candidates."""
    candidates = propose(search, system, progress)
    if whole is not None:
        candidates = unite(candidates.extractions, also=np.append(candidates.terms, whole.all_seed_terms))
    features = first_features(search, candidates, system)
    score = system.feedback.first_chances if system.feedback else system.ranker.score
    return Ranking(search, candidates, features, score(features, len(candidates.terms)))


def second_pass(first: Ranking, search: Search, system: System, feedback: Feedback) -> Ranking:
    terms, known = first.candidates.terms, first.features
    features = known | second_features(search, terms, known, feedback, first.scores)
    scores = system.ranker.score(features, len(terms))
    if isinstance(system.ranker, GeneralRanker):  # any other ranker's scores stand as it gives them
        scores = system.ranker.settled(search, terms, features, scores)
    return replace(first, features=features, scores=scores)
