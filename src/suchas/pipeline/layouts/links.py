"""Follow the links of a listing's rows, for the columns that the seeds have and the listing lacks."""

from __future__ import annotations

from dataclasses import replace
from urllib.parse import urldefrag

from suchas.extractors.sites import finished, learn_site
from suchas.extractors.sites.page import ItemPage
from suchas.extractors.sites.spots import SeedPage
from suchas.model import ACCEPTED, Document, Entity, Skipped
from suchas.pipeline.layouts.item_pages import ballot_of
from suchas.pipeline.layouts.library import site
from suchas.pipeline.layouts.tables import Listing, Request, as_seed, item_row, joined
from suchas.query.sources import Sources
from suchas.steps import Answer
from suchas.text.folding import key

_SEEDS_FOLLOWED = 4
_LACKING = 0.1  # the share of the rows under which a column counts as not in the listing


def with_linked_columns(request: Request, listing: Listing, sources: Sources) -> Answer:
    """The listing's table. Links are followed only within a site whose address the user typed.

    The seeds' pages are fetched first, and the others only if those hold a missing column.
    """
    table, seeds, home = request.table_of(listing), request.query.seeds, site(listing.document.source)
    rows = [entity for entity in table.entities if not entity.seed and entity.score >= ACCEPTED]
    asked = dict.fromkeys(column for seed in seeds[:1000] for column in seed.attributes)
    missing = [column for column in asked if sum(bool(row.cell(column)) for row in rows) < _LACKING * len(rows)]
    if sources.web is None or not missing or home not in map(site, sources.typed):
        return table
    from suchas.sources.web.fetch import Fetcher

    def skip(skipped: Skipped) -> None:
        if skipped not in sources.skipped:
            sources.skipped.append(skipped)

    def link(entity: Entity) -> str:
        return urldefrag(entity.link).url if site(entity.link) == home else ""

    fetcher = Fetcher(sources.web, skip, request.progress, typed=sources.typed, is_wanted_list=lambda page: False)
    numbers = {key(seed.name): at for at, seed in enumerate(seeds)}
    linked = [entity for entity in table.entities if entity.seed and link(entity)][:_SEEDS_FOLLOWED]
    own = {
        numbers[key(row.name)]: page for row in linked for page in fetcher.fetch([link(row)]) if page.format == "html"
    }
    wanted = [replace(seed, attributes={c: seed.attributes.get(c, ()) for c in missing}) for seed in seeds]
    reader = learn_site(wanted, {at: SeedPage(ItemPage(page), seeds[at]) for at, page in own.items()}, is_linked=True)
    if reader is None or not reader.columns:
        return table

    others = [entity for entity in table.entities if entity not in linked]
    links = list(dict.fromkeys(filter(None, map(link, others))))
    if links[(most := sources.web.max_hits) :]:
        skip(Skipped(links[most], f"it and {len(links) - most - 1:,} more rows' pages are past --max-hits, {most:,}"))
    pages: dict[str, Document] = {
        link(row): own[numbers[key(row.name)]] for row in linked if numbers[key(row.name)] in own
    }
    pages |= fetcher.fetch_each(links[:most])
    ballots = {at: ballot for at, page in pages.items() if (ballot := ballot_of(reader, page, skip))}
    records = {at: one for at, one in zip(ballots, reader.records(list(ballots.values())), strict=True) if one}
    items = dict(zip(records, map(item_row, finished(list(records.values()), seeds)), strict=True))

    listed_on = {page.source for page in listing.pages}

    def filled(row: Entity) -> Entity:
        if (item := items.get(link(row))) is None:
            return row
        return joined(row, as_seed(item, wanted[numbers[key(row.name)]]) if row.seed else item, listed_on)

    return replace(table, entities=list(map(filled, table.entities)))
