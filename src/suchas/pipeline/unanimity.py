"""Keep the names that every site lists with the seeds. The ranker alone may drop them when prose favours a few."""

from __future__ import annotations

import numpy as np

from suchas.extractors.pages import RecordExtractor
from suchas.model import ACCEPTED
from suchas.ranking.learned import shipped
from suchas.sources.sites import site_of
from suchas.steps import Ranking, System

_FEWEST_SITES = 3


def with_unanimous(ranking: Ranking, system: System) -> np.ndarray:
    """The scores, with a name on all of n sites' lists raised to (n + 1) / (n + 2), by the rule of succession.

    A title or a negative example may ask for a part of those lists, and a ranker that the user trained has the last
    word. In a large corpus too few of the pages are read to call them unanimous.
    """
    search, records = ranking.search, ranking.candidates.extractions.get(RecordExtractor.name)
    asks_for_part = search.query.about or search.query.negatives
    if records is None or asks_for_part or not search.effort.thorough or system.ranker is not shipped():
        return ranking.scores
    sites = len({site_of(some.source) for some in records.record_sets})
    if sites < _FEWEST_SITES:
        return ranking.scores
    everywhere = np.ones(len(ranking.scores), bool)
    for some in records.record_sets:
        listed = search.number([record.name for record in some.records if record.confidence >= ACCEPTED])
        everywhere &= np.isin(ranking.candidates.terms, listed)
    return np.maximum(ranking.scores, everywhere * (sites + 1) / (sites + 2))
