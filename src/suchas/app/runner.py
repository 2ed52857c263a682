"""Run a review's query on the sources that the app was started with, and on no others."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import suchas
from suchas import demo
from suchas.api import make_query, sources_for
from suchas.api.category import OpenCategory, open_category
from suchas.errors import SuchasError
from suchas.model import ACCEPTED, Progress, no_progress
from suchas.query.sources import Sources
from suchas.result import Result
from suchas.review import Query, Review
from suchas.sources.web.settings import WebSettings
from suchas.sources.wiki import locate

DEMO = Query(tuple(demo.SEEDS), about=demo.ABOUT, source="demo")
ROWS_BELOW = 200
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")


class _Opened(NamedTuple):
    query: Query
    sources: Sources
    category: OpenCategory | None


class Runner:
    def __init__(
        self,
        sources: Sequence[str] = (),
        *,
        wiki: str = "",
        model: str | None = None,
        web: WebSettings | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self.source_names = tuple(sources)
        self.wiki = wiki
        self._model = model
        self._web = web
        self._given = suchas.open_sources(list(sources), web=web, progress=progress) if sources else None
        self._opened: _Opened | None = None

    def find(self, review: Review, progress: Progress, again: bool = False) -> Result:
        """The members and the first rows below the cut-off, without the review's corrections and merges.

        With `again`, the pages and the category that the last run read for the same query are used again.
        """
        if not (again and self._opened and self._opened.query == review.query):
            self._opened = self._open(review, progress)
        _, sources, category = self._opened
        result = suchas.expand(
            review.seeds(category.examples.seeds if category else ()),
            sources=sources,
            about=review.query.about or (category.examples.title if category else None),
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

    def sends_names(self, query: Query) -> bool:
        """Whether running `query` sends names to a search provider or to a live wiki."""
        wiki = self.wiki or query.wiki
        return query.source == "web" or bool(query.category and wiki and not os.path.exists(wiki))

    def _open(self, review: Review, progress: Progress) -> _Opened:
        query, sources = review.query, self._sources(review.query)
        if not query.category:
            asked = make_query(review.seeds(), review.about)
            return _Opened(query, sources_for(asked, sources, self._web, progress), None)
        category = open_category(query.category, self._wiki(query), web=self._web, progress=progress)
        seeds, about = review.seeds(category.examples.seeds), query.about or category.examples.title
        return _Opened(query, sources or category.search(seeds, about, progress), category)

    @cached_property
    def _demo_pages(self) -> Sources:
        return suchas.open_sources([demo.PAGES])

    def _sources(self, query: Query) -> Sources | None:
        """A review stays on its own kind of source, so that one marked "web" never gains private rows."""
        if query.source == "demo":
            return self._demo_pages
        if query.source == "web":
            return None
        if self._given is not None:
            return self._given
        # Names from someone's own files may be private, so they never go to a search provider unasked.
        raise SuchasError(
            "This review was made from your own sources. To go on with it, stop suchas and start it again with "
            "the same --from, or choose where to look."
        )

    def _wiki(self, query: Query) -> str:
        if locate.split_category(query.category, "")[0] != query.category:
            raise SuchasError("Type the category's title, such as Fields Medalists, rather than its address.")
        if self.wiki:
            return self.wiki
        if not query.wiki:
            raise SuchasError(
                "This review was made from your own wiki. To go on with it, stop suchas and start it again with "
                "the same --wiki."
            )
        if not _LANGUAGE_CODE.fullmatch(query.wiki):
            raise SuchasError(
                f'"{query.wiki}" is not a language code, such as en or de. '
                "For another wiki or a dump, start suchas serve with --wiki."
            )
        return query.wiki
