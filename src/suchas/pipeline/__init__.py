"""The steps, in order: sources, extractors, aggregate, features, ranking, attributes, result."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import partial

import numpy as np

from suchas.collector import collector_paused
from suchas.entities.rows import from_terms
from suchas.extractors.union import unite
from suchas.model import Progress, no_progress
from suchas.pipeline.layouts import answer_from_layout, with_listed_rows
from suchas.pipeline.table import claims_of, rows_wanted, tabulate
from suchas.query.search import Features, Query, Search
from suchas.query.sources import Sources
from suchas.steps import Answer, Candidates, Extraction, Ranking, System


@collector_paused()
def run(
    query: Query, sources: Sources, system: System, hidden: Collection[str], all_columns: bool, progress: Progress
) -> list[Answer]:
    """An answer from each corpus. `hidden` holds the keys of names to leave out."""
    if (page := answer_from_layout(query, sources, system, hidden, all_columns, progress)) is not None:
        return [page]
    progress("Indexing the pages")
    answers = []
    for corpus in sources.corpora:
        search = Search(query, corpus)
        candidates = propose(search, system, progress)
        progress("Ranking")
        features = describe(search, candidates, system)
        scores = system.ranker.score(features, len(candidates.terms))
        found = from_terms(search, candidates, scores, rows_wanted(query, scores, len(hidden)))
        progress("Filling attributes")
        answer = tabulate(found, partial(claims_of, search, candidates), query, hidden, all_columns)
        answers.append(replace(answer, ranking=Ranking(search, candidates, features, scores)))
    return [with_listed_rows(answer, system, hidden, all_columns) for answer in answers]


def propose(search: Search, system: System, progress: Progress = no_progress) -> Candidates:
    extractions: dict[str, Extraction] = {}
    for done, extractor in enumerate(system.extractors):
        progress("Finding candidates", done, len(system.extractors))
        extractions[extractor.name] = extractor.extract(search, extractions)
    return unite(extractions, also=search.all_seed_terms)


def describe(search: Search, candidates: Candidates, system: System) -> Features:
    """Every feature of every candidate. A name that only the record extractor read has no statistics."""
    known = candidates.within(search.corpus.term_count)
    features: Features = {}
    for extraction in known.extractions.values():
        features |= extraction.measure(known.terms)
    for generator in system.features:
        features |= generator.generate(search, known)
    if unknown := len(candidates.terms) - len(known.terms):
        features = {name: np.append(values, np.full(unknown, np.nan)) for name, values in features.items()}
    for name, extraction in candidates.extractions.items():
        if len(extraction.terms):
            features[f"{name}.confidence"] = np.append(extraction.confidence, 0)[candidates.footprint[name]]
    return features
