"""The one shortcut: a single page that lists the seeds is answered by the record extractor alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from functools import partial

from suchas.attributes.routes import record_claims
from suchas.entities.records import from_records
from suchas.extractors.pages import RecordExtractor
from suchas.model import Document, RecordSet
from suchas.pipeline.table import tabulate
from suchas.query.search import Query, Search
from suchas.query.sources import Sources
from suchas.steps import Answer, System


def answer_from_one_page(
    query: Query, sources: Sources, system: System, hidden: Collection[str], all_columns: bool
) -> Answer | None:
    """One page has no statistics to add to its own list, so if it has such a list, that is the answer."""
    readers = [extractor for extractor in system.extractors if isinstance(extractor, RecordExtractor)]
    if sources.indexes or not readers or (document := _only_document(query, sources)) is None:
        return None
    record_sets = readers[0].read(document, query.seeds, query.negatives)[:1]
    if not record_sets or (len(sources.documents) > 1 and _is_told_elsewhere(record_sets[0], sources)):
        return None
    return tabulate(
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
