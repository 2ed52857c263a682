"""Give each quote from a PDF the number of the page that it is on."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from html import unescape
from itertools import accumulate, chain

from suchas.model import Document, Entity, Evidence

_WHOLE_FILE = re.compile(r"#pages=1-\d+$")
_PAGE_MARK = re.compile(r"<!--page (\d+)-->")
_TAG = re.compile(r"<[^>]*>")


def page_mark(number: int) -> str:
    """The comment that stands in the HTML where a page of the PDF starts."""
    return f"<!--page {number}-->"


def cite_pages(entities: Iterable[Entity], find: Callable[[str], Document | None]) -> tuple[Entity, ...]:
    """`entities`, with "a.pdf#pages=1-9" narrowed to "a.pdf#page=4". `find` gives the document of a source."""

    @cache
    def pages_of(source: str) -> _Pages | None:
        document = find(source) if _WHOLE_FILE.search(source) else None
        return _Pages(document.content) if document else None

    def cite(entity: Entity) -> Entity:
        def narrowed(evidence: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
            return tuple(
                pages.narrow(item, entity.name) if (pages := pages_of(item.source)) else item for item in evidence
            )

        of_values = (item for values in entity.attributes.values() for value in values for item in value.evidence)
        if not any(pages_of(item.source) for item in chain(entity.evidence, of_values)):
            return entity
        own = narrowed(entity.evidence)
        attributes = {
            column: tuple(replace(value, evidence=narrowed(value.evidence)) for value in values)
            for column, values in entity.attributes.items()
        }
        return replace(entity, evidence=own, attributes=attributes)

    return tuple(map(cite, entities))


class _Pages:
    """A document's text without white space, and where each page starts in it."""

    def __init__(self, content: str) -> None:
        _, *pieces = _PAGE_MARK.split(content)
        texts = [_squeezed(unescape(_TAG.sub("", markup))) for markup in pieces[1::2]]
        self._numbers, self._starts, self._text = pieces[::2], [0, *accumulate(map(len, texts))], "".join(texts)
        self._name, self._named_at = "", 0

    def narrow(self, evidence: Evidence, name: str) -> Evidence:
        """A short quote, such as a year, may stand on every page: that of the entity's name is meant."""
        quote = _squeezed(evidence.quote)
        is_name = name != self._name
        # Rows mostly come in the file's order, so the search for a name starts at the last one.
        start = self._named_at if is_name else self._starts[bisect_right(self._starts, self._named_at) - 1]
        found = self._text.find(quote, start)
        if found < 0:
            found = self._text.rfind(quote, 0, start + len(quote))
        if found < 0 or not self._numbers:
            return evidence
        if is_name:
            self._name, self._named_at = name, found
        number = self._numbers[min(bisect_right(self._starts, found), len(self._numbers)) - 1]
        return replace(evidence, source=_WHOLE_FILE.sub(f"#page={number}", evidence.source))


def _squeezed(text: str) -> str:
    return "".join(text.split())
