"""Further examples and rejected names, as labels that refine a question and do not unsettle its table."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from suchas.arrays.ragged import find
from suchas.model import Progress
from suchas.pipeline.passes import first_pass, second_pass
from suchas.query.search import Search
from suchas.steps import Feedback, Ranking, System, chances, log_odds

_NOISE = 1.8  # in log-odds: a label's effect on a row fades out below this
_ENOUGH, _ENOUGH_WITH_ABOUT = 4, 2  # seeds that settle a question
_EXPECTED = 0.4  # the chance, in either pass, of a seed that is nothing new
_EXCEPTIONS = 2  # so many new seeds among expected ones are still labels. With more, all the seeds are asked at once
_MOST_CONFIRMING = 200  # of so many, one is sure to be new


def asked_by_the_first_seeds(search: Search, system: System, feedback: Feedback, progress: Progress) -> Ranking:
    """The first pass. While the first seeds find nearly all later ones, those are labels, and the question stands.

    Accepted rows are the likeliest of the set, not a fair sample, so as seeds they would narrow it to their own kind.
    """
    seeds = search.query.seeds
    with_values = [n + 1 for n, seed in enumerate(seeds) if seed.attributes]
    count = max(_ENOUGH_WITH_ABOUT if search.query.about else _ENOUGH, *with_values[-1:], 0)
    while count < len(seeds) <= count + _MOST_CONFIRMING:
        found = first_pass(search.asking(replace(search.query, seeds=seeds[:count])), system, progress, search)
        rows = [find(found.candidates.terms, terms) for terms in search.seed_terms[count:]]
        doubted = np.array([len(own) > 0 and found.scores[own].max() < _EXPECTED for own in rows])
        new = doubted
        if doubted.any():
            scores = second_pass(found, found.search, system, feedback).scores
            new = doubted & np.array([scores[own].max(initial=0) < _EXPECTED for own in rows])
        # Seeds are taken in their order, as they were accepted, so that a further one does not undo the others.
        unsettling = np.flatnonzero(new & (np.cumsum(new) > np.minimum(np.arange(len(new)) / 2, _EXCEPTIONS)))
        if not len(unsettling):
            found.search.accepted_terms = [search.seed_terms[count + n] for n in np.flatnonzero(doubted)]
            return found
        count += 1 + (unsettling[0] if new.sum() <= _EXCEPTIONS + 1 else len(new))
    return first_pass(search, system, progress)


def labelled_second_pass(first: Ranking, system: System, feedback: Feedback) -> Ranking:
    """Labels move a row only where their effect exceeds the model's noise, so a verdict does not unsettle a table."""
    found = second_pass(first, first.search, system, feedback)
    if not first.search.negative_terms and not first.search.accepted_terms:
        return found
    odds = log_odds(found.scores)
    shift = odds - log_odds(second_pass(first, first.search.without_labels(), system, feedback).scores)
    return replace(found, scores=chances(odds - shift * np.exp(-((shift / _NOISE) ** 2))))
