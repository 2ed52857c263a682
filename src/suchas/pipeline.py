"""The steps, in order: sources, extractors, aggregate, features, ranking, attributes, result."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from suchas.aggregate.entities import Found, from_records, from_terms
from suchas.aggregate.union import unite
from suchas.aggregate.values import fuse
from suchas.claims import Claim
from suchas.collection import Sources
from suchas.collector import collector_paused
from suchas.extractors.attributes import corpus_claims, record_claims
from suchas.extractors.pages import RecordExtractor
from suchas.model import ACCEPTED, Document, Entity, Progress, RecordSet, no_progress
from suchas.search import Query, Search
from suchas.steps import Candidates, Extraction, Features, Member, System

_ROWS_FOR_COLUMNS = 300  # filled even if fewer are shown, so that the columns do not depend on `top`


@dataclass(frozen=True)
class Ranking:
    """One corpus's candidates, with all that is known of them."""

    search: Search
    candidates: Candidates
    features: Features
    scores: np.ndarray


@dataclass(frozen=True)
class Answer:
    """One corpus's or one page's table."""

    entities: list[Entity]
    columns: tuple[str, ...]
    seeds_found: frozenset[int]
    hidden: bool  # whether members were left out because the user excluded them
    ranking: Ranking | None = None


@collector_paused()
def run(
    query: Query, sources: Sources, system: System, hidden: Collection[str], all_columns: bool, progress: Progress
) -> list[Answer]:
    """An answer from each corpus. `hidden` holds the keys of names to leave out."""
    if (page := _answer_from_one_page(query, sources, system, hidden, all_columns)) is not None:
        return [page]
    progress("Indexing the pages")
    answers = []
    for corpus in sources.corpora:
        search = Search(query, corpus)
        candidates = propose(search, system, progress)
        progress("Ranking")
        features = describe(search, candidates, system)
        scores = system.ranker.score(features, len(candidates.terms))
        found = from_terms(search, candidates, scores, _rows_wanted(query, scores, len(hidden)))
        progress("Filling attributes")
        answer = _tabulate(found, partial(_claims, search, candidates), query, hidden, all_columns)
        answers.append(replace(answer, ranking=Ranking(search, candidates, features, scores)))
    return answers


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


def _rows_wanted(query: Query, scores: np.ndarray, hidden: int) -> int:
    in_set = int(np.count_nonzero(scores >= ACCEPTED)) + len(query.seeds)
    return in_set + query.below if query.top is None else max(query.top + hidden, min(in_set, _ROWS_FOR_COLUMNS))


def _answer_from_one_page(
    query: Query, sources: Sources, system: System, hidden: Collection[str], all_columns: bool
) -> Answer | None:
    """One page has no statistics to add to its own list, so if it has such a list, that is the answer."""
    readers = [extractor for extractor in system.extractors if isinstance(extractor, RecordExtractor)]
    if sources.indexes or not readers or (document := _only_document(query, sources)) is None:
        return None
    record_sets = readers[0].read(document, query.seeds, query.negatives)[:1]
    if not record_sets or (len(sources.documents) > 1 and _is_told_elsewhere(record_sets[0], sources)):
        return None
    return _tabulate(
        from_records(record_sets[0], query), partial(record_claims, record_sets), query, hidden, all_columns
    )


def _only_document(query: Query, sources: Sources) -> Document | None:
    """The one document, or the only one that names a seed."""
    if len(sources.documents) == 1:
        return sources.documents[0]
    (corpus,) = sources.corpora
    docs = {doc for first, _ in Search(query, corpus).seed_places for doc in corpus.docs_at(first).tolist()}
    return corpus.texts.document(docs.pop()) if len(docs) == 1 else None


def _is_told_elsewhere(record_set: RecordSet, sources: Sources) -> bool:
    """Whether another document names two of the members, and so may add to the list or to its cells."""
    (corpus,) = sources.corpora
    records = record_set.records[:: len(record_set.records) // 100 + 1]
    named = Counter(doc for record in records for doc in set(corpus.docs_at(corpus.search(record.name)[0]).tolist()))
    return sum(count > 1 for count in named.values()) > 1


def _claims(search: Search, candidates: Candidates, members: Sequence[Member]) -> list[Claim]:
    extractions = candidates.extractions.values()
    lists = np.concatenate([np.zeros(0, np.int64), *(extraction.lists for extraction in extractions)])
    record_sets = [some for extraction in extractions for some in extraction.record_sets]
    return [*record_claims(record_sets, members, search), *corpus_claims(search, members, lists)]


def _tabulate(
    found: list[Found],
    claims: Callable[[Sequence[Member]], list[Claim]],
    query: Query,
    hidden: Collection[str],
    all_columns: bool,
) -> Answer:
    """Cut the list, and fill its cells. Excluded seeds stay until then, since attributes are learned from them."""
    seeds_found = frozenset(one.member.seed for one in found if one.member.seed is not None)
    if query.top is None:
        found = found[: sum(one.member.score >= ACCEPTED for one in found) + query.below]
    shown = [n for n, one in enumerate(found) if not hidden or one.keys().isdisjoint(hidden)][: query.top]
    accepted = sum(one.member.score >= ACCEPTED for one in found)
    filled = sorted({*shown, *range(max(len(seeds_found), min(accepted, _ROWS_FOR_COLUMNS)))})
    members = [found[n].member for n in filled]
    attributes, columns = fuse(claims(members), members, query.seeds, all_columns)
    cells = dict(zip(filled, attributes, strict=True))
    excluded = any(one.member.seed is None for one in found) and len(shown) < len(found) and query.top is None
    return Answer([found[n].entity(cells[n]) for n in shown], columns, seeds_found, excluded)
