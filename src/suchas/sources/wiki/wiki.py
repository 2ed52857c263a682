"""What suchas asks of a wiki, whether it is read through its API or from a dump or an index."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from selectolax.lexbor import LexborHTMLParser, LexborNode

from suchas.markup.nesting import refuse_deep_nesting
from suchas.markup.page import one_line
from suchas.markup.wikitext.convert import to_html, without_opaque
from suchas.sources.wiki.infobox import Infobox, read_infobox
from suchas.sources.wiki.spellings import lead_names
from suchas.sources.wiki.titles import NAME_LIST_TEMPLATES
from suchas.text.sentences import first_sentence

LEAD_CHARS = 48_000
_SOME_NAME = "Name\ue000"  # stands in for a bold name, whose own marks end no sentence: "Yahoo! Japan"
_BRACKETS = re.compile(r"\([^()]*\)")
_SHORT_DESCRIPTION = re.compile(r"\{\{\s*short description\s*\|([^|{}]*)", re.IGNORECASE)
_NICKNAME = re.compile(r"</b> ?[\"“(][^\"“”()]{1,60}[\"”)] ?<b>")  # it cuts one bold name in two
_BOLD = re.compile(r"(?<!\bné )(?<!\bnée )(?<!née</a> )<b>(.*?)</b>")
_SHORTEST_OPENING = 30
_NAME_LISTS = frozenset(map(str.casefold, NAME_LIST_TEMPLATES))


@dataclass(frozen=True)
class Article:
    title: str
    lead: str  # the wikitext before the first heading
    categories: tuple[str, ...] = ()
    redirects: tuple[str, ...] = ()  # those that lead to the whole article, not to a section
    disambiguation: bool = False
    item: str = ""
    templates: tuple[str, ...] = ()  # a live wiki gives only those that mark a kind of page

    @property
    def lists_namesakes(self) -> bool:
        """Whether this is an article on a surname, a given name or the like."""
        return not _NAME_LISTS.isdisjoint(map(str.casefold, self.templates))

    @cached_property
    def names(self) -> list[str]:
        """Every name that the wiki gives the subject."""
        return [self.title, *lead_names(without_opaque(self.lead)), *self.redirects]

    @cached_property
    def infobox(self) -> Infobox:
        return read_infobox(self.lead)

    @cached_property
    def _paragraphs(self) -> list[LexborNode]:
        html = to_html(self.lead)
        refuse_deep_nesting(html)
        paragraphs = [node for node in LexborHTMLParser(html).css("body > p") if node.text().strip()]
        is_prose = (bool(node.css_first("b")) or len(node.text()) >= _SHORTEST_OPENING for node in paragraphs)
        return paragraphs[next((n for n, prose in enumerate(is_prose) if prose), 0) :]

    @cached_property
    def _opening_html(self) -> str:
        return next((node.html or "" for node in self._paragraphs), "")

    @cached_property
    def paragraphs(self) -> list[str]:
        """The lead as plain text."""
        return [one_line(node.text()) for node in self._paragraphs] or [""]

    @cached_property
    def bold_names(self) -> list[str]:
        """The names that the first sentence gives its subject."""
        html = _NICKNAME.sub(" ", self._opening_html)
        count = first_sentence(_plain(_BOLD.sub(_SOME_NAME, html))).count(_SOME_NAME)
        return [name for bold in _BOLD.findall(html)[:count] if (name := _plain(bold).strip(",;:"))]

    @cached_property
    def definition(self) -> str:
        """What the subject is said to be: the short description, and the first sentence without its names."""
        sentence = _plain(_BOLD.sub("", self._opening_html))
        sentence = first_sentence(_BRACKETS.sub("", _BRACKETS.sub("", sentence)))
        return " ".join([*_SHORT_DESCRIPTION.findall(self.lead)[:1], sentence])


def _plain(html: str) -> str:
    return one_line(LexborHTMLParser(html).text())


@dataclass(frozen=True, slots=True)
class Entry:
    """One page of the main namespace, as a category lists it."""

    title: str
    sort_key: str = ""
    size: int = 0
    is_redirect: bool = False
    disambiguation: bool = False


@dataclass(frozen=True, slots=True)
class Listing:
    """One category. Titles of categories never carry their namespace."""

    entries: Sequence[Entry] = ()
    subcategories: Sequence[str] = ()
    text: str = ""  # of the category's own page


class Wiki(Protocol):
    name: str  # for messages
    address: str  # any address on the wiki's host, or ""
    language: str
    category_prefixes: Sequence[str]  # the names of the category namespace
    why_partial: str  # why an article that is not found may exist all the same; "" if every page can be seen

    def normalise(self, title: str) -> str:
        """`title` as this wiki would store it."""

    def listing(self, category: str) -> Listing: ...

    def similar_categories(self, category: str) -> Iterable[str]:
        """Categories among which a misspelt one's near match is likely to be."""

    def articles(self, titles: Iterable[str]) -> dict[str, Article]:
        """The article that each title leads to. A redirect to a section leads to none."""

    def namesakes(self, name: str) -> list[str]:
        """Titles of articles that may bear `name`: in another spelling, with a qualifier, or in their lead."""

    def may_add(self, article: Article, category: str) -> bool:
        """Whether a template may put `article` in a category whose listing does not show it."""


def without_prefix(title: str, prefixes: Iterable[str]) -> str:
    prefix, colon, rest = title.lstrip(": ").partition(":")
    known = {each.casefold() for each in prefixes}
    return rest.strip() if colon and prefix.replace("_", " ").strip().casefold() in known else title
