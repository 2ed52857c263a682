"""Cite the page that a quote is on, where several pages were read as one: those of a PDF, or of a paginated list."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from html import unescape
from typing import NamedTuple

from suchas.markup.page import read_page
from suchas.model import Document, Entity, Evidence
from suchas.sources.formats.pdf import PAGE_MARK
from suchas.sources.joining import JoinedPages

_WHOLE_PDF = re.compile(r"#pages=1-\d+$")
_TAG = re.compile(r"<[^>]*>")


class _Page(NamedTuple):
    source: str
    retrieved: str
    text: str  # without white space
    markup: str = ""


def credit_pages(
    entities: Iterable[Entity],
    documents: Sequence[Document],
    find: Callable[[str], Document | None] = lambda source: None,
) -> tuple[Entity, ...]:
    """`entities`, with each such quote cited by its own page: "a.pdf#pages=1-9" becomes "a.pdf#page=4".

    The lists are among `documents`. `find` gives the document of a PDF's source, which may be in an index.
    """
    lists = {document.source: document for document in documents if isinstance(document, JoinedPages)}
    row_page: dict[str, int] = {}  # by source, the page of the last name that was found in it

    @cache
    def pages_of(source: str) -> list[_Page]:
        if source in lists:
            pages = lists[source].pages
            return [_Page(p.source, p.retrieved, _squeezed(read_page(p.content).text), p.content) for p in pages]
        return _pdf_pages(pdf) if _WHOLE_PDF.search(source) and (pdf := find(source)) else []

    def credit(evidence: Evidence, is_name: bool) -> Evidence:
        """Rows mostly come in order, and a year may stand on every page, so the search starts at the last name's."""
        if not (pages := pages_of(evidence.source)):
            return evidence
        quote, at = _squeezed(evidence.quote), row_page.get(evidence.source, 0)
        if is_name or evidence.quote not in pages[at].markup:  # a value may come from an attribute
            onward = ((at + step) % len(pages) for step in range(len(pages)))
            found = next((n for n in onward if quote in pages[n].text), None)
            if found is None and evidence.source not in lists:
                return evidence
            at = at if found is None else found
        if is_name:
            row_page[evidence.source] = at
        return replace(evidence, source=pages[at].source, retrieved=pages[at].retrieved)

    def credited(entity: Entity) -> Entity:
        of_values = [item for values in entity.attributes.values() for value in values for item in value.evidence]
        if not any(map(pages_of, {item.source for item in (*entity.evidence, *of_values)})):
            return entity
        own = tuple(credit(item, True) for item in entity.evidence)
        attributes = {
            column: tuple(replace(v, evidence=tuple(credit(item, False) for item in v.evidence)) for v in values)
            for column, values in entity.attributes.items()
        }
        return replace(entity, evidence=own, attributes=attributes)

    return tuple(map(credited, entities))


def _pdf_pages(pdf: Document) -> list[_Page]:
    _, *pieces = re.split(PAGE_MARK.format(r"(\d+)"), pdf.content)
    return [
        _Page(_WHOLE_PDF.sub(f"#page={number}", pdf.source), pdf.retrieved, _squeezed(unescape(_TAG.sub("", markup))))
        for number, markup in zip(pieces[::2], pieces[1::2], strict=True)
    ]


def _squeezed(text: str) -> str:
    return "".join(text.split())
