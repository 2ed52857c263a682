"""Run a review's query on the sources that the app was started with, and on no others."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import suchas
from suchas import demo
from suchas.errors import SuchasError
from suchas.model import ACCEPTED, Progress, no_progress
from suchas.result import Result
from suchas.review import Decision, Query, Review, append_entries
from suchas.sources.web.settings import WebSettings
from suchas.sources.wikipedia import locate

if TYPE_CHECKING:
    from suchas.collection import Sources

DEMO = Query(tuple(demo.SEEDS), about=demo.ABOUT, source="demo")
ROWS_BELOW = 200
_FIRST_TOP = 500
_GROWTH = 1.2  # room for the set to grow when a row is accepted
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")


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

    def find(self, review: Review, progress: Progress, last: Result | None = None) -> Result:
        """The set and the next rows past its cut-off, before the review's corrections and merges.

        Filling cells costs time for each row, so no more are asked for than the `last` ranking suggests.
        """
        run = partial(self._run, review, progress)
        top = int(_size_of_set(last) * _GROWTH) + ROWS_BELOW if last else _FIRST_TOP
        result = run(top)
        if _size_of_set(result) >= top:
            result = run(_size_of_set(run(None)) + ROWS_BELOW)
        # A category's members come last whatever they score, but the table has one cut-off.
        ordered = sorted(result, key=lambda entity: entity.score < ACCEPTED)
        return replace(result, entities=tuple(ordered[: _size_of_set(result) + ROWS_BELOW]))

    def _run(self, review: Review, progress: Progress, top: int | None) -> Result:
        query = review.query
        options: dict[str, Any] = {"top": top, "model": self._model, "web": self._web, "progress": progress}
        options["sources"] = self._sources(query)
        if not query.category:
            return suchas.expand(review.seeds(), about=review.about, negatives=review.negatives, **options)
        wiki = self._wiki(query)
        # Only a review file can add seeds to a category. This one leaves out the edits, which must stay undoable.
        with TemporaryDirectory() as folder:
            path = Path(folder, "review.jsonl")
            rejections = [Decision("reject", name) for name in review.negatives]
            append_entries(path, Query(tuple(review.seeds())), *rejections)
            return suchas.expand_category(query.category, wiki=wiki, review=path, **options)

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


def _size_of_set(result: Result) -> int:
    return sum(entity.score >= ACCEPTED for entity in result)
