"""The steps, in order: sources, extractors, aggregate, features, ranking, attributes, result."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from suchas.collector import collector_paused
from suchas.entities.rows import from_terms
from suchas.model import Progress
from suchas.pipeline.layouts import answer_from_layout, with_listed_rows
from suchas.pipeline.ranking import rank
from suchas.pipeline.table import claims_of, rows_wanted, tabulate
from suchas.query.search import Query
from suchas.query.sources import Sources
from suchas.steps import Answer, System


@collector_paused()
def run(query: Query, sources: Sources, system: System, progress: Progress) -> list[Answer]:
    """An answer from each corpus."""
    if (page := answer_from_layout(query, sources, system, progress)) is not None:
        return [page]
    progress("Indexing the pages")
    answers = []
    for ranking in rank(query, sources.corpora, system, progress):
        search, candidates, scores = ranking.search, ranking.candidates, ranking.scores
        found = from_terms(search, candidates, scores, rows_wanted(query, scores))
        progress("Filling attributes")
        answer = tabulate(found, partial(claims_of, search, candidates), query)
        answers.append(replace(answer, ranking=ranking))
    return [with_listed_rows(answer, system) for answer in answers]
