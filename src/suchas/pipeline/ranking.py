"""From a question to scored candidates, in all of a run's corpora together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from suchas.index.read.corpus import Corpus
from suchas.model import Progress, no_progress
from suchas.pipeline.passes import first_pass
from suchas.pipeline.sharing import shared, with_lent_seeds
from suchas.pipeline.verdicts import asked_by_the_first_seeds, labelled_second_pass
from suchas.query.search import Query, Search
from suchas.ranking.reasons import reasons
from suchas.steps import Ranking, System


def rank(query: Query, corpora: Sequence[Corpus], system: System, progress: Progress = no_progress) -> list[Ranking]:
    """A ranking for each corpus. They share what they find of a name after each pass, so it has one score in all."""
    searches = [Search(query, corpus) for corpus in corpora]
    if system.feedback is None:
        rankings = [first_pass(search, system, progress) for search in searches]
    else:
        rankings = [asked_by_the_first_seeds(search, system, system.feedback, progress) for search in searches]
        rankings = shared([with_lent_seeds(ranking, rankings, system) for ranking in rankings])
        progress("Ranking")
        rankings = [labelled_second_pass(ranking, system, system.feedback) for ranking in rankings]
    return [
        replace(one, search=search, reasons=partial(reasons, system, one.features, one.scores))
        for one, search in zip(shared(rankings), searches, strict=True)
    ]
