"""Tell which saved pages carry on one listing. Like markup is not enough: a site lays out all its lists alike."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import quote

from suchas.extractors.sites.own_pages import texts_of
from suchas.model import Document
from suchas.text.folding import words

# A number that is no year, a letter of the alphabet, or the word for a page.
_PAGE_MARK = re.compile(
    r"(?!(?:1[5-9]|20)\d\d$)\d+|[^\W\d]|pages?|pagina|seite|strona|страница|part|of|de|von|sur|di|to|continued"
)
_ADDRESS_MARK = re.compile(r"\.\w+$|page|index|(?<![a-z])[a-z](?![a-z])|[\W\d_]")
_PAGER = re.compile(r"""rel=["']?(?:next|prev)|pagination|pager|>\s*(?:next|prev(?:ious)?)\b""", re.IGNORECASE)


def siblings_among(page: Document, others: Iterable[Document], about: str = "") -> list[Document]:
    """The other pages of a listing: those that are titled as it is but for a page number, and those that it leads to.

    A number or letter that `about` has, as in "Group A", is part of what was asked for.
    """
    kept = set(words(about)) - {"of"}
    labels, header = _labels(page), texts_of(page.content, "th", 1)
    subject, has_pager = _subject(labels, kept), _PAGER.search(page.content) is not None
    found, rest, seen = [], [], {page.content}
    for other in others:
        if other.content in seen:
            continue
        own = _labels(other)
        is_like_address = same_address(other.source, page.source)
        is_same_subject = _subject(own, kept) == subject and texts_of(other.content, "th", 1) in (header, [])
        is_numbered = own != labels or (is_like_address and bool(has_pager or header or labels[1]))
        if is_same_subject and is_numbered:
            found.append(other)
            seen.add(other.content)
        elif has_pager and (is_same_subject or (is_like_address and not kept)):
            rest.append(other)
    return found + _chained([page, *found], rest)


def _labels(page: Document) -> list[str]:
    return [" ".join(texts_of(page.content, tag, 1)) for tag in ("title", "h1", "caption")]


def _subject(labels: list[str], kept: set[str]) -> list[list[str]]:
    return [[word for word in words(label) if word in kept or not _PAGE_MARK.fullmatch(word)] for label in labels]


def _chained(pages: list[Document], rest: list[Document]) -> list[Document]:
    """Those of `rest` that "next" links join to `pages`, in either direction."""
    if not rest:
        return []
    from suchas.sources.web.pagination import next_link

    by_address = {_address(one): one for one in (*pages, *rest)}
    neighbours: dict[str, list[str]] = {address: [] for address in by_address}
    for address, one in by_address.items():
        if (following := next_link(replace(one, source=address))) in neighbours:
            neighbours[address].append(following)
            neighbours[following].append(address)
    reached = [_address(one) for one in pages]
    known = set(reached)
    for address in reached:
        new = [one for one in dict.fromkeys(neighbours[address]) if one not in known]
        known.update(new)
        reached += new
    return [by_address[address] for address in reached[len(pages) :]]


def _address(page: Document) -> str:
    """Links between saved pages are resolved as if a server held them. Nothing is fetched."""
    is_remote = page.source.startswith(("http://", "https://"))
    return page.source if is_remote else "http://saved.invalid/" + quote(page.source.replace("\\", "/").lstrip("/"))


def same_address(one: str, other: str) -> bool:
    """Whether two paths or addresses differ only as those of a listing's pages do."""
    return _ADDRESS_MARK.sub("", one.lower()) == _ADDRESS_MARK.sub("", other.lower())


def page_order(page: Document) -> list[object]:
    """Page 10 comes after page 9, and a page with no number first."""
    parts = re.split(r"(\d{1,18})", re.sub(r"\.\w+$", "", page.source))
    return [len(parts), *(int(part) if at % 2 else part for at, part in enumerate(parts))]
