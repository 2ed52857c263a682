"""Answers that a site's layout gives, with no ranking: a listing, a page for each item, or both. See docs/pages.md."""

from __future__ import annotations

from dataclasses import replace

from suchas.extractors.pages import RecordExtractor
from suchas.extractors.records import DEFAULT
from suchas.model import Progress, no_progress
from suchas.pipeline.layouts.item_pages import read_item_pages
from suchas.pipeline.layouts.library import IndexedLibrary, Library, LooseLibrary
from suchas.pipeline.layouts.links import with_linked_columns
from suchas.pipeline.layouts.listings import FEW_LISTINGS, agreed_listings, are_the_sources, listings, only_listing
from suchas.pipeline.layouts.tables import Request, merged, with_columns_of, without_hearsay
from suchas.query.search import Query
from suchas.query.sources import Sources
from suchas.ranking.learned import shipped
from suchas.steps import Answer, System


def answer_from_layout(
    query: Query,
    sources: Sources,
    system: System,
    progress: Progress = no_progress,
) -> Answer | None:
    """The answer, if the sources are one listing or one site's item pages. They have no statistics to add to it."""
    if (request := _request(query, system, progress)) is None:
        return None
    libraries: list[Library] = [LooseLibrary(sources.documents)] if sources.documents else []
    libraries += [IndexedLibrary(index) for index in sources.indexes]
    for library in libraries if request.reader.config == DEFAULT else ():  # the papers' systems read only lists
        if found := read_item_pages(request, library, libraries, sources.skipped.append):
            answer, rest = found
            for other in libraries:
                for listing in listings(request, other, rest if other is library else None)[:1]:
                    answer = merged(request.table_of(listing), answer, query)
            return answer
    if sources.indexes or (only := only_listing(request, sources, libraries[0])) is None:
        return None
    return with_linked_columns(request, only, sources)


def with_listed_rows(answer: Answer, system: System) -> Answer:
    """A ranked answer with all the rows of the listing that it rests on, spelt as that listing spells them.

    In a large corpus no one listing is the user's table, and a ranker that the user trained has the last word.
    """
    if answer.ranking is None or not answer.ranking.search.effort.thorough or system.ranker is not shipped():
        return answer
    query, corpus = answer.ranking.search.query, answer.ranking.search.corpus
    request = _request(query, system, no_progress)
    if request is None:
        return answer
    library = IndexedLibrary(corpus)
    read = [some for one in answer.ranking.candidates.extractions.values() for some in one.record_sets]
    agreed = agreed_listings(request, library, answer, read)
    whole = without_hearsay(answer, agreed) if are_the_sources(agreed, library) else answer
    for listing in reversed(agreed):
        table = request.table_of(listing)
        # Among many lists of the set, one page's other columns may mean nothing away from it.
        whole = merged(table if len(read) <= FEW_LISTINGS else with_columns_of(table, answer, query), whole, query)
    return replace(whole, ranking=answer.ranking)


def _request(query: Query, system: System, progress: Progress) -> Request | None:
    """None for a system that reads no records."""
    readers = [extractor for extractor in system.extractors if isinstance(extractor, RecordExtractor)]
    return Request(query, readers[0], progress) if readers else None
