"""What the corpora of one run tell each other: their scores, and members that stand in for absent seeds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from suchas.arrays.ragged import best
from suchas.model import Seed
from suchas.pipeline.passes import first_pass
from suchas.steps import Extraction, Ranking, System

_AS_SURE = 0.9  # a corpus with this share of the surest one's certainty is trusted as much
_AGREEING = 0.4  # and so is one whose members, where the surest knows them, have this mean chance there
_LENT, _SURE = 6, 0.8  # how many members stand in for seeds that a corpus lacks, and the chance that they need


def shared(rankings: list[Ranking]) -> list[Ranking]:
    """Each name with the highest score that any corpus gives it: what one corpus lacks does not count against it.

    But a corpus has its chances lowered if it is less sure of the set than another, or if the surest one knows its
    members and turns them down. Its guesses would otherwise flood the table.
    """
    if len(rankings) == 1:
        return rankings
    hashes = [one.search.hashes(one.candidates.terms) for one in rankings]
    names, which = np.unique(np.concatenate(hashes), return_inverse=True)
    table = np.full((len(rankings), len(names)), np.nan)
    is_seed = np.zeros(len(names), bool)
    columns = np.split(which, np.cumsum(list(map(len, hashes)))[:-1])
    for row, at, one in zip(table, columns, rankings, strict=True):
        row[at] = one.scores
        is_seed[at] |= np.isin(one.candidates.terms, one.search.all_seed_terms)
    others = table[:, ~is_seed]
    certainty = np.nansum(others**2, axis=1) / (np.nansum(others, axis=1) + 0.1) + 1e-9
    surest = others[certainty.argmax()]
    agreement = (np.nansum(others * surest, axis=1) + 1) / (np.nansum(others * (surest >= 0), axis=1) + 1)
    agreement[certainty.argmax()] = 1
    trust = np.minimum(certainty / certainty.max() / _AS_SURE, agreement / _AGREEING).clip(max=1) ** 2
    scores = np.nanmax(table * trust[:, None], axis=0)
    return [replace(one, scores=scores[at]) for one, at in zip(rankings, columns, strict=True)]


def with_lent_seeds(own: Ranking, rankings: Sequence[Ranking], system: System) -> Ranking:
    """A corpus that has fewer than two of the seeds is asked again, with the others' surest members as seeds too."""
    search, query = own.search, own.search.query
    if sum(len(terms) > 0 for terms in search.seed_terms) >= 2:
        return own
    names = [name for other in rankings if other is not own for name in _surest_names(other)]
    terms = search.corpus.terms(names)
    lent = {
        term: name
        for name, term in zip(names, terms.tolist(), strict=True)
        if term >= 0 and term not in search.all_seed_terms
    }
    if not lent:
        return own
    lent = dict(list(lent.items())[:_LENT])
    found = first_pass(search.asking(replace(query, seeds=(*query.seeds, *map(Seed, lent.values())))), system)
    extractions = {name: _without_lent(some, len(query.seeds)) for name, some in found.candidates.extractions.items()}
    return replace(found, candidates=replace(found.candidates, extractions=extractions))


def _surest_names(ranking: Ranking) -> list[str]:
    corpus, terms = ranking.search.corpus, ranking.candidates.terms
    rows = best(ranking.scores, 1000)
    first = corpus.mentions.gather(terms[rows[(ranking.scores[rows] >= _SURE) & (terms[rows] < corpus.term_count)]], 1)[
        1
    ]
    return corpus.texts.spellings(first, first + corpus.size_at[first])


def _without_lent(extraction: Extraction, seeds: int) -> Extraction:
    """The records of lent seeds are plain members."""
    record_sets = (
        replace(some, records=tuple(r if (r.seed or 0) < seeds else replace(r, seed=None) for r in some.records))
        for some in extraction.record_sets
    )
    return replace(extraction, record_sets=tuple(record_sets))
