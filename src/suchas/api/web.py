"""The web as a source: search with the seeds, rank what that finds, and search again with the surest new members."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import suchas
from suchas.model import ACCEPTED, Document, Progress, Skipped
from suchas.query.sources import Sources, open_sources
from suchas.sources.web.search import WebSearch
from suchas.sources.web.settings import WebSettings

if TYPE_CHECKING:
    from suchas.query.search import Query
    from suchas.steps import System

_FIRST_PAGES = 15  # that name two seeds. They show the surest members, and all the pages are indexed again afterwards


def search_sources(
    query: Query,
    settings: WebSettings | None,
    progress: Progress,
    system: System | None = None,
    beyond_wiki: str | None = None,
) -> Sources:
    """The pages that may hold the set. `system` ranks the first ones; see `WebSearch` for `beyond_wiki`."""
    search = WebSearch(query.seeds, settings or WebSettings(), progress, beyond_wiki)
    search.ask_with_seeds(query.about)
    if search.can_go_on:
        lists = search.lists(_FIRST_PAGES)
        pages = lists if len(lists) == _FIRST_PAGES else search.pages
        search.ask_with_members(_new_members(query, pages, system, progress), query.about)
    skipped: list[Skipped] = []
    notes: list[str] = []
    search.report(skipped.append, notes.append)
    return replace(open_sources(search.pages), skipped=skipped, notes=tuple(notes))


def _new_members(query: Query, pages: Sequence[Document], system: System | None, progress: Progress) -> list[str]:
    """The names that `pages` add to the set, the surest first. Columns are left out to save time."""
    seeds = [replace(seed, attributes={}) for seed in query.seeds]
    first = suchas.expand(
        seeds, sources=pages, about=query.about, negatives=query.negatives, system=system, progress=progress
    )
    return [entity.name for entity in first if not entity.seed and entity.score >= ACCEPTED]
