"""Find the listing that holds the seeds, with the other pages that it runs over."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from heapq import nlargest

from suchas.errors import LimitError
from suchas.extractors.sites.own_pages import may_hold
from suchas.markup.page import read_page
from suchas.model import ACCEPTED, Document, RecordSet, Seed
from suchas.pipeline.layouts.library import FAIR_SHARE, MOST_SEEDS, Library, naming_several, site
from suchas.pipeline.layouts.siblings import page_order, same_address, siblings_among
from suchas.pipeline.layouts.tables import Listing, Request
from suchas.query.search import Search
from suchas.query.sources import Sources
from suchas.sources.joining import JoinedPages, join_pages
from suchas.steps import Answer
from suchas.text.folding import key, words
from suchas.text.inflection import singular

FEW_LISTINGS = 3  # that are read whole
_FEW_ROWS = 5  # a shorter part of a listing is a few examples, not a set of its own
_MOST = 0.75
_DISTINCT = 0.6  # the least share of a listing's rows that have a name of their own
_TRIAL_PAGES = 10
_SMALL_SITE = 2000  # pages. In a larger one, only those with like addresses are looked at


def only_listing(request: Request, sources: Sources, library: Library) -> Listing | None:
    """The listing in some loose documents, if the rest of them have nothing to add to it."""
    query = request.query
    if library.size == 1:
        return _read(request, [library.document(0)])
    named = library.pages(range(library.size))
    if named:  # each seed may be on another page of the listing
        named = library.pages(naming_several(library, query.seeds)) or library.pages(library.naming(query.seeds[0]))
    pages = _pages_of(library, named[0], query.about) if named else []
    listing = _read(request, pages) if pages[1:] else None
    if listing and len(listing.pages) == library.size:
        return listing
    pages = list(listing.pages) if listing else pages[:1]
    (corpus,) = sources.corpora
    docs = {doc for first, _ in Search(query, corpus).seed_places for doc in corpus.docs_at(first).tolist()}
    own = {page.source for page in pages}
    if len(docs) == 1 and (document := corpus.texts.document(min(docs))).source not in own:
        listing, pages, own = None, [document], {document.source}
    # If no document's text has a seed, the page may still have them in its embedded data.
    if not pages or any(corpus.texts.document(doc).source not in own for doc in docs):
        return None
    listing = listing or _read(request, pages)
    return None if listing is None or _is_told_elsewhere(listing.records, own, sources) else listing


def _is_told_elsewhere(record_set: RecordSet, own: Collection[str], sources: Sources) -> bool:
    """Whether another document names two of the members, and so may add to the list or to its cells."""
    (corpus,) = sources.corpora
    records = record_set.records[:: len(record_set.records) // 100 + 1]
    named = Counter(doc for record in records for doc in set(corpus.docs_at(corpus.search(record.name)[0]).tolist()))
    return any(count > 1 and corpus.texts.document(doc).source not in own for doc, count in named.items())


def listings(
    request: Request, library: Library, among: Collection[int] | None = None, likeliest: Sequence[str] = ()
) -> list[Listing]:
    """The listings that hold the seeds, the longest first. Of many pages, only the `likeliest` sources are read."""
    if among is not None and not among:
        return []
    named = [number for number in naming_several(library, request.seeds) if among is None or number in among]
    if len(named) > FEW_LISTINGS and len(named := library.pages(named)) > FEW_LISTINGS:
        numbers = dict(zip(library.sources(named), named, strict=True))
        named = [numbers[source] for source in likeliest if source in numbers][:FEW_LISTINGS]
    found: list[Listing] = []
    for number in named:
        document = library.document(number)
        if all(document not in listing.pages for listing in found):
            try:
                found += filter(None, [_read(request, _pages_of(library, number, request.query.about, among))])
            except LimitError:  # the page's plain lists still count
                continue
    return sorted((one for one in found if not _is_in_prose(one)), key=lambda one: -len(one.records.records))


def _is_in_prose(listing: Listing) -> bool:
    """Whether the names stand in a sentence or two, and not each in a row or on a line."""
    document, names = listing.document, [record.name for record in listing.records.records[:_FEW_ROWS]]
    lines = (read_page(document.content).text if document.format == "html" else document.content).splitlines()
    holding = [line for line in lines if any(name in line for name in names)]
    return 0 < 2 * len(holding) < len(names) and all(re.search(r"[.!?]\s*$", line) for line in holding)


def agreed_listings(request: Request, library: Library, ranked: Answer, read: Iterable[RecordSet]) -> list[Listing]:
    """The listings whose rows a ranked answer must keep, the longest first. `read` are the lists that it drew on.

    Where the sources are little more than one listing, or two that nothing in the question chooses between, it is
    those. Else it is the one that the answer is mostly drawn from.
    """
    query, accepted = request.query, [one for one in ranked.entities if one.score >= ACCEPTED and not one.seed]
    names = {key(name) for entity in accepted for name in (entity.name, *entity.aliases)}

    def overlap(some: RecordSet) -> float:
        return len((rows := _rows(some)) & names) / (len(rows) + len(accepted) + 1)

    if len(ranked.seeds_found) == 1 and accepted:
        request = replace(request, stand_in=Seed(accepted[0].name))
    # A local file is the user's own table. Among a search's many hits, the others may outvote any one.
    own = (some for some in read if len(some.records) >= _FEW_ROWS and not site(some.source))
    found = listings(request, library, likeliest=[some.source for some in sorted(own, key=overlap, reverse=True)])
    found = [one for one in found if len({r.seed for r in one.records.records} - {None}) >= len(ranked.seeds_found)]
    chooses = query.negatives or (query.about and not _are_labelled_alike(found, query.about))
    if len(found) <= (1 if chooses else 2) and are_the_sources(found, library):
        return found
    agreeing: list[Listing] = []
    longer: set[str] = set()
    for listing in found:
        rows = _rows(listing.records)
        # A title or a negative example may ask for a part of a listing.
        is_part = query.about or not rows.isdisjoint(map(key, query.negatives))
        agrees = len(rows & names) >= (_MOST * len(rows) if is_part else min(len(rows), len(accepted)) / 2)
        if agrees and (len(listing.records.records) >= _FEW_ROWS or not rows <= longer):
            agreeing.append(listing)
        longer |= rows
    return nlargest(1, agreeing, key=lambda listing: overlap(listing.records))


def _rows(some: RecordSet) -> set[str]:
    return {key(record.name) for record in some.records if record.seed is None and record.confidence >= ACCEPTED}


def _are_labelled_alike(found: Collection[Listing], about: str) -> bool:
    """Whether `about` fits the listings' labels equally: they are the same labels, or each has all its words."""
    asked = set(map(singular, words(about)))
    labels = {frozenset(map(singular, words(listing.records.context))) for listing in found}
    return len(labels) == 1 or all(asked <= label for label in labels)


def are_the_sources(found: Collection[Listing], library: Library) -> bool:
    """Whether some listings are what the user brought, with little beside them."""
    return sum(len(listing.pages) for listing in found) >= FAIR_SHARE * library.size


def _pages_of(library: Library, number: int, about: str, among: Collection[int] | None = None) -> list[Document]:
    """A document, and the other pages of its listing, in their order."""
    document = library.document(number)
    if not library.pages([number]):
        return [document]
    others = [other for other in library.site_pages(number) if other != number and (among is None or other in among)]
    if library.size > _SMALL_SITE:
        others = [n for n, at in zip(others, library.sources(others), strict=True) if same_address(at, document.source)]
    return sorted([document, *siblings_among(document, map(library.document, others), about)], key=page_order)


def _read(request: Request, pages: list[Document]) -> Listing | None:
    """The listing that some pages make. Pages that repeat each other's names are other tables of the same things."""
    # Where a few of many pages show that, the rest need not be read.
    sample = _mostly_naming(request, pages)[:_TRIAL_PAGES] if len(pages) > 2 * _TRIAL_PAGES else []
    trial = _joined(request, sample) if sample else None
    listing = trial if trial and _repeating(request, trial) else _joined(request, pages)
    if listing and (naming := _repeating(request, listing)):
        return next(filter(None, (_joined(request, [page]) for page in naming[:FEW_LISTINGS])), None)
    return listing


def _joined(request: Request, pages: list[Document]) -> Listing | None:
    for document in join_pages(pages, [seed.name for seed in request.seeds[:MOST_SEEDS]]):
        for found in request.read(document)[:1]:
            return Listing(found, document, document.pages if isinstance(document, JoinedPages) else (document,))
    return None


def _repeating(request: Request, listing: Listing) -> list[Document]:
    """If a listing's pages repeat each other's names, those that name a seed."""
    names = [record.name for record in listing.records.records]
    repeats = len(listing.pages) > 1 and len(set(names)) <= _DISTINCT * len(names)
    return _mostly_naming(request, listing.pages) if repeats else []


def _mostly_naming(request: Request, pages: Sequence[Document]) -> list[Document]:
    """The pages that name a seed, if most do."""
    naming = [page for page in pages if any(may_hold(page.content, seed.name) for seed in request.seeds[:MOST_SEEDS])]
    return naming if 2 * len(naming) > len(pages) else []
