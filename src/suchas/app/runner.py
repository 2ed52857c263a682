"""Run a review's query on the review's own sources."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import suchas
from suchas import demo
from suchas.api import make_query, sources_for
from suchas.api.category import OpenCategory, open_category
from suchas.api.fill import checked_rows, search_for_rows
from suchas.errors import SuchasError
from suchas.model import ACCEPTED, Progress, no_progress
from suchas.query.sources import Sources
from suchas.result import Result
from suchas.review import Query, Review
from suchas.sources.web.settings import WebSettings
from suchas.sources.wiki import locate
from suchas.userfiles.seeds import Rows

DEMO = Query(tuple(demo.SEEDS), about=demo.ABOUT, source="demo")
ROWS_BELOW = 200
_LOGIN = re.compile(r"(?<=://)[^/]*@")


class _Opened(NamedTuple):
    query: Query
    sources: Sources
    category: OpenCategory | None


class Runner:
    """Runs queries. New ones use the command's `sources` and `wiki`; a saved review names its own."""

    def __init__(
        self,
        sources: Sequence[str] = (),
        *,
        wiki: str = "",
        model: str | None = None,
        web: WebSettings | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self.sources = tuple(map(_saved_form, sources))
        self.wiki = _saved_form(wiki) if os.path.exists(os.path.expanduser(wiki)) else _LOGIN.sub("", wiki)
        self._as_typed = dict(zip((*self.sources, self.wiki), (*sources, wiki), strict=True))
        self._model = model
        self._web = web
        self._given = suchas.open_sources(list(sources), web=web, progress=progress) if sources else None
        self._opened: _Opened | None = None

    def locate(self, asked: Query, earlier: Query | None = None) -> Query:
        """`asked`, with the places of the sources and the wiki that it chooses. The page itself can name none.

        The source "saved" stands for the sources of `earlier`, the review's last query.
        """
        query = replace(asked, sources=(), own_wiki="")
        if asked.source == "saved" and earlier:
            query = replace(query, source=earlier.source, sources=earlier.sources)
        if query.source == "given":
            query = replace(query, sources=query.sources or self.sources)
        if query.source not in ("web", "demo") and not query.sources:
            raise SuchasError(
                "The review does not say where its sources are. Edit the query and choose where to look, or stop "
                "suchas and start it again on those sources."
            )
        if query.category and not query.wiki:
            query = replace(query, own_wiki=(earlier and earlier.own_wiki) or self.wiki)
        return query

    def is_at_hand(self, query: Query) -> bool:
        """Whether `query` may run unasked: its pages are still open, or all that it reads is on this machine."""
        if self._opened and self._opened.query == query:
            return True
        is_local = query.source == "demo" or (bool(query.sources) and not any("://" in s for s in query.sources))
        return is_local and (not query.category or os.path.isabs(query.own_wiki))

    def run(self, review: Review, progress: Progress, *, reread: bool = False, reuse: bool = False) -> Result:
        """The members and the first rows below the cut-off, without the review's corrections and merges.

        With `reuse`, the pages and the category that the last run read for the same query are used again. With
        `reread`, even the command's own sources are read anew.
        """
        if not (reuse and self._opened and self._opened.query == review.query):
            self._opened = self._open(review, reread, progress)
        query, sources, category = self._opened
        if query.fill:
            rows = Rows(review.rows_to_fill(), names=query.heading or "name")
            return suchas.fill(rows, sources=sources, about=query.about or None, progress=progress)
        result = suchas.expand(
            review.seeds(category.examples.seeds if category else ()),
            sources=sources,
            about=query.about or (category.examples.title if category else None),
            below=ROWS_BELOW,
            negatives=review.negatives,
            model=self._model,
            progress=progress,
        )
        if category is None:
            return result
        # A category's members come last whatever they score, but the table has one cut-off.
        result = category.compare(result, progress)
        return result.reordered(sorted(result, key=lambda entity: entity.score < ACCEPTED))

    def _open(self, review: Review, reread: bool, progress: Progress) -> _Opened:
        query, sources = review.query, self._sources(review, reread, progress)
        if query.fill:
            rows = checked_rows(review.rows_to_fill())
            return _Opened(query, sources or search_for_rows(rows, query.about, self._web, progress), None)
        if not query.category:
            asked = make_query(review.seeds(), review.about)
            return _Opened(query, sources_for(asked, sources, self._web, progress), None)
        category = open_category(query.category, self._wiki(query), web=self._web, progress=progress)
        seeds, about = review.seeds(category.examples.seeds), query.about or category.examples.title
        return _Opened(query, sources or category.search(seeds, about, progress), category)

    def _sources(self, review: Review, reread: bool, progress: Progress) -> Sources | None:
        locations = review.default_sources()
        if locations is None:
            return None
        is_given = tuple(locations) == self.sources
        if is_given and not reread:
            return self._given
        typed = [self._as_typed.get(str(location), location) for location in locations]
        opened = suchas.open_sources(typed, web=self._web, progress=progress)
        if is_given:
            self._given = opened
        return opened

    def _wiki(self, query: Query) -> str:
        if locate.split_category(query.category, "")[0] != query.category:
            raise SuchasError("Type the category's title, such as Fields Medalists, rather than its address.")
        if query.wiki and not locate.LANGUAGE_CODE.fullmatch(query.wiki):
            raise SuchasError(
                f'"{query.wiki}" is not a language code, such as en or de. '
                "For another wiki or a dump, stop suchas and start it again on that wiki."
            )
        wiki = query.wiki or query.own_wiki
        # A wiki is sent every name in the table, so an address counts only if the command gave it, and not a file.
        if not wiki or ("://" in wiki and wiki != self.wiki):
            raise SuchasError("This review was made on your own wiki. Stop suchas and start it again on that wiki.")
        return self._as_typed.get(wiki, wiki)


def _saved_form(location: str) -> str:
    """A place as a review keeps it: valid from any folder, and with no password."""
    return _LOGIN.sub("", location) if "://" in location else os.path.abspath(os.path.expanduser(location))
