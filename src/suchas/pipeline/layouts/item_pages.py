"""Decide whether the sources are a site with a page for each item, and if so read a row from each such page.

That each seed has a page does not make all the pages like it members: a general corpus has an article on most things.
So the pages must be a fair part of the sources, or else no other source may speak of the seeds together.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from suchas.errors import LimitError
from suchas.extractors.sites import ItemReader, find_own_pages, finished, learn_site
from suchas.extractors.sites.extraction import Ballot
from suchas.extractors.sites.page import ItemPage
from suchas.extractors.sites.spots import SeedPage
from suchas.extractors.sites.template import are_articles
from suchas.model import Document, OnSkip, RecordSet, Skipped, ignore
from suchas.pipeline.layouts.library import FAIR_SHARE, MOST_SEEDS, Library, naming_several, site
from suchas.pipeline.layouts.tables import Request, item_table
from suchas.steps import Answer

_FEWEST_PAGES = 3
_MOST = 0.5
_TRIAL_PAGES = 50  # read first, to see whether the rest are worth reading
_FEWEST_LABELS = 4  # that make an article a record, where the seeds name no column


def read_item_pages(
    request: Request, library: Library, libraries: Sequence[Library], on_skip: OnSkip
) -> tuple[Answer, set[int]] | None:
    """The table, and the documents of `library` that gave no row. `libraries` are all the sources."""
    query, total = request.query, sum(one.size for one in libraries)
    shortlists = {at: library.shortlist(seed) for at, seed in enumerate(query.seeds[:MOST_SEEDS])}
    if library.size < _FEWEST_PAGES or not (pages := _likeliest_site(library, shortlists)):
        return None
    rivals = _rival_sites(request, library, libraries, pages)
    may_be_fair = len(pages) >= FAIR_SHARE * total
    if len(rivals) > may_be_fair:
        return None
    within = set(pages)
    shortlists = {at: [number for number in own if number in within] for at, own in shortlists.items()}
    own = find_own_pages(query.seeds, shortlists, library.document, untitled=may_be_fair)
    if len(own) < 2:
        return None
    if are_articles([page.page for _, page in own.values()]):
        # Articles that mostly name the seeds together were gathered for them, as a search's hits are.
        together = within.intersection(naming_several(library, query.seeds))
        if not may_be_fair or len(together) > max(_MOST * len(pages), len(own)):
            return None
    trial = pages[:: len(pages) // _TRIAL_PAGES + 1]
    learned = {seed: page for seed, (_, page) in own.items()}
    reader = learn_site(query.seeds, learned, map(library.document, trial), query.about, query.all_columns)
    if reader is None or not _tells_members(reader, request, may_be_fair):
        return None

    opened = dict(own.values())
    ballots = dict(_ballots(reader, library, [*opened, *trial], opened, on_skip))
    judged = _records(reader, ballots)
    share = sum(judged[number] is not None for number in trial) / len(trial)
    if share * len(pages) < FAIR_SHARE * total and (
        rivals or reader.is_article or _is_named_apart(request, library, reader, ballots)
    ):
        return None
    # Where most articles are of other kinds, the seeds' own are one subject among many, unless their values say which.
    is_loose = query.about or not any(column.examples for column in reader.columns.values())
    if reader.is_article and is_loose and share < _MOST:
        return None
    unread = [number for number in pages if number not in ballots]
    for done, (number, ballot) in enumerate(_ballots(reader, library, unread, opened, on_skip), len(ballots)):
        request.progress("Reading item pages", done, len(pages))
        ballots[number] = ballot
    records = {
        number: found for number, found in sorted((_records(reader, ballots) if unread else judged).items()) if found
    }
    seeds = {number: seed for seed, (number, _) in own.items() if number in records}
    if len(records) < _FEWEST_PAGES or len(seeds) < 2:
        return None
    rows = finished(list(records.values()), query.seeds)
    table = item_table(request, rows, [seeds.get(number) for number in records], list(reader.columns))
    return table, {number for number in range(library.size) if number not in records}


def _likeliest_site(library: Library, shortlists: Mapping[int, list[int]]) -> list[int]:
    """The pages of the site that names the most seeds, the soonest."""
    scores: Counter[str] = Counter()
    seeds: Counter[str] = Counter()
    example: dict[str, int] = {}
    for shortlist in shortlists.values():
        sites = list(map(site, library.sources(shortlist)))
        example |= zip(sites, shortlist, strict=True)
        scores.update(sites)
        seeds.update(set(sites))
    best = max(seeds, key=lambda name: (seeds[name], scores[name]), default="")
    return library.site_pages(example[best]) if seeds[best] > 1 else []


def _rival_sites(request: Request, library: Library, libraries: Sequence[Library], pages: list[int]) -> set[str]:
    """The other sites that name the seeds together. They show that the question is about a set, not about a site."""
    if len(pages) == sum(one.size for one in libraries):
        return set()
    own = set(pages)
    others = (
        source
        for one in libraries
        for source in one.sources(
            [n for n in naming_several(one, request.query.seeds) if one is not library or n not in own][:200]
        )
    )
    return set(map(site, others))


def _is_named_apart(
    request: Request, library: Library, reader: ItemReader, ballots: Mapping[int, Ballot | None]
) -> bool:
    """Whether a local page of another kind names the seeds together. It may come from any site."""
    named = naming_several(library, request.query.seeds)[:_TRIAL_PAGES]
    local = [number for number, source in zip(named, library.sources(named), strict=True) if not site(source)]
    records = _records(reader, {**ballots, **dict(_ballots(reader, library, local, {}, ignore))})
    return any(records[number] is None for number in local)


def _tells_members(reader: ItemReader, request: Request, may_be_fair: bool) -> bool:
    """Whether the pages are records, so that being laid out alike says that they are of one kind."""
    if any(column.examples for column in reader.columns.values()):
        return True
    shows_values = any(values for seed in request.query.seeds[:MOST_SEEDS] for values in seed.attributes.values())
    if reader.is_article:
        return not shows_values and reader.labelled >= _FEWEST_LABELS
    return bool(reader.telling) and (may_be_fair or not shows_values)


def _ballots(
    reader: ItemReader, library: Library, numbers: Iterable[int], opened: Mapping[int, SeedPage], on_skip: OnSkip
) -> Iterator[tuple[int, Ballot | None]]:
    for number in dict.fromkeys(numbers):
        own = opened.get(number)
        yield number, reader.read(own.page) if own else ballot_of(reader, library.document(number), on_skip)


def ballot_of(reader: ItemReader, document: Document, on_skip: OnSkip) -> Ballot | None:
    try:
        return reader.read(ItemPage(document))
    except LimitError as error:
        on_skip(Skipped(document.source, str(error)))
        return None


def _records(reader: ItemReader, ballots: Mapping[int, Ballot | None]) -> dict[int, RecordSet | None]:
    cast = {number: ballot for number, ballot in ballots.items() if ballot}
    return dict.fromkeys(ballots) | dict(zip(cast, reader.records(list(cast.values())), strict=True))
