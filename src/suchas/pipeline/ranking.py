"""From a question to scored candidates, in all of a run's corpora together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from suchas.arrays.ragged import best, find, highest
from suchas.extractors.union import unite
from suchas.index.read.corpus import Corpus
from suchas.model import Progress, Seed, no_progress
from suchas.query.search import Features, Query, Search
from suchas.ranking.reasons import reasons
from suchas.steps import Candidates, Extraction, Feedback, Ranking, System, chances, log_odds

_HOPELESS, _FEWEST = 0.003, 600
_NOISE = 1.8  # in log-odds: a label's effect on a row fades out below this
_ENOUGH, _ENOUGH_WITH_ABOUT = 4, 2  # seeds that settle a question
_EXPECTED, _ONE_BY_ONE = 0.4, 2  # the chance, in either pass, of a seed that is nothing new
_MOST_CONFIRMING = 200  # of so many, one is sure to be new
_AS_SURE = 0.9  # a corpus with this share of the surest one's certainty is trusted as much
_LENT, _SURE = 6, 0.8  # how many members stand in for seeds that a corpus lacks, and the chance that they need


def rank(query: Query, corpora: Sequence[Corpus], system: System, progress: Progress = no_progress) -> list[Ranking]:
    """A ranking for each corpus. They share what they find of a name after each pass, so it has one score in all."""
    searches = [Search(query, corpus) for corpus in corpora]
    if system.feedback is None:
        rankings = [_first_pass(search, system, progress) for search in searches]
    else:
        rankings = [_asked_by_the_first_seeds(search, system, system.feedback, progress) for search in searches]
        rankings = _shared([_with_lent_seeds(ranking, rankings, system) for ranking in rankings])
        progress("Ranking")
        rankings = [_second_pass(ranking, system, system.feedback) for ranking in rankings]
    return [
        replace(one, search=search, reasons=partial(reasons, system, one.features, one.scores))
        for one, search in zip(_shared(rankings), searches, strict=True)
    ]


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


def _first_pass(
    search: Search, system: System, progress: Progress = no_progress, whole: Search | None = None
) -> Ranking:
    """`whole` has further seeds, which must be among the candidates."""
    candidates = propose(search, system, progress)
    if whole is not None:
        candidates = unite(candidates.extractions, also=np.append(candidates.terms, whole.all_seed_terms))
    features = first_features(search, candidates, system)
    score = system.feedback.first_chances if system.feedback else system.ranker.score
    return Ranking(search, candidates, features, score(features, len(candidates.terms)))


def _asked_by_the_first_seeds(search: Search, system: System, feedback: Feedback, progress: Progress) -> Ranking:
    """The first pass. While the first seeds find most of the later ones, those are labels, and the question stands.

    Accepted rows are the likeliest of the set, not a fair sample, so as seeds they would narrow it to their own kind.
    """
    seeds = search.query.seeds
    with_values = [n + 1 for n, seed in enumerate(seeds) if seed.attributes]
    count = max(_ENOUGH_WITH_ABOUT if search.query.about else _ENOUGH, *with_values[-1:], 0)
    while count < len(seeds) <= count + _MOST_CONFIRMING:
        found = _first_pass(search.asking(replace(search.query, seeds=seeds[:count])), system, progress, search)
        rows = [find(found.candidates.terms, terms) for terms in search.seed_terms[count:]]
        doubted = np.array([len(own) > 0 and found.scores[own].max() < _EXPECTED for own in rows])
        new = doubted
        if doubted.any():
            scores = _second_look(found, found.search, system, feedback).scores
            new = doubted & np.array([scores[own].max(initial=0) < _EXPECTED for own in rows])
        # Seeds are taken in their order, as they were accepted, so that a further one does not undo the others.
        unsettling = np.flatnonzero(new & (2 * np.cumsum(new) > np.arange(len(new))))
        if not len(unsettling):
            found.search.accepted_terms = [search.seed_terms[count + n] for n in np.flatnonzero(doubted)]
            return found
        count += 1 + (unsettling[0] if len(unsettling) <= _ONE_BY_ONE else len(new))
    return _first_pass(search, system, progress)


def _second_look(first: Ranking, search: Search, system: System, feedback: Feedback) -> Ranking:
    terms, known = first.candidates.terms, first.features
    features = known | second_features(search, terms, known, feedback, first.scores)
    return replace(first, features=features, scores=system.ranker.score(features, len(terms)))


def _second_pass(first: Ranking, system: System, feedback: Feedback) -> Ranking:
    """Labels move a row only where their effect exceeds the model's noise, so a verdict does not unsettle a table."""
    found = _second_look(first, first.search, system, feedback)
    if not first.search.negative_terms and not first.search.accepted_terms:
        return found
    odds = log_odds(found.scores)
    shift = odds - log_odds(_second_look(first, first.search.without_labels(), system, feedback).scores)
    return replace(found, scores=chances(odds - shift * np.exp(-((shift / _NOISE) ** 2))))


def _shared(rankings: list[Ranking]) -> list[Ranking]:
    """Each name with the highest score that any corpus gives it: what one corpus lacks does not count against it.

    A corpus that is less sure of the set than another has its chances lowered, or its guesses would flood the table.
    """
    if len(rankings) == 1:
        return rankings
    names, which = np.unique(
        np.concatenate([one.search.hashes(one.candidates.terms) for one in rankings]), return_inverse=True
    )
    others = [one.scores * ~np.isin(one.candidates.terms, one.search.all_seed_terms) for one in rankings]
    certainty = np.array([(own**2).sum() / (own.sum() + 0.1) for own in others]) + 1e-9
    trust = (certainty / certainty.max() / _AS_SURE).clip(max=1) ** 2
    scores = highest(
        which, np.concatenate([one.scores * t for one, t in zip(rankings, trust, strict=True)]), len(names)
    )
    parts = np.split(scores[which], np.cumsum([len(one.scores) for one in rankings])[:-1])
    return [replace(one, scores=part) for one, part in zip(rankings, parts, strict=True)]


def _with_lent_seeds(own: Ranking, rankings: Sequence[Ranking], system: System) -> Ranking:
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
    found = _first_pass(search.asking(replace(query, seeds=(*query.seeds, *map(Seed, lent.values())))), system)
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
