"""Run a review's query on the sources that the app was started with, and on no others."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import suchas
from suchas import demo
from suchas.errors import SuchasError
from suchas.model import Progress, no_progress
from suchas.result import Result
from suchas.review import Query, Review
from suchas.sources.web.settings import WebSettings

if TYPE_CHECKING:
    from suchas.api import Sources

DEMO = Query(tuple(demo.SEEDS), about=demo.ABOUT, source="demo")
ROWS = 50_000
_LANGUAGE_CODE = re.compile(r"[a-z]{2,12}(-[a-z]{1,12}){0,2}")


class Finder:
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

    def find(self, review: Review, progress: Progress) -> Result:
        """The ranking for the review's seeds and negatives, before its corrections and merges."""
        query = review.query
        sources = self._sources(query)
        if query.category:
            return suchas.expand_category(
                query.category,
                wiki=self._wiki(query),
                sources=sources,
                top=ROWS,
                model=self._model,
                web=self._web,
                progress=progress,
            )
        return suchas.expand(
            review.seeds(),
            sources=sources,
            about=review.about or None,
            top=ROWS,
            model=self._model,
            negatives=review.negatives,
            web=self._web,
            progress=progress,
        )

    @cached_property
    def _demo_pages(self) -> Sources:
        return suchas.open_sources([demo.PAGES])

    def _sources(self, query: Query) -> Sources | None:
        if self._given is not None:
            return self._given
        if query.source == "demo":
            return self._demo_pages
        if query.source == "web":
            return None
        # Names from someone's own files may be private, so they never go to a search provider unasked.
        raise SuchasError(
            "This review was made from your own sources. To go on with it, stop suchas and start it again with "
            "the same --from."
        )

    def _wiki(self, query: Query) -> str:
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
