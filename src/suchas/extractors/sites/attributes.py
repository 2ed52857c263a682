"""Find a seed's value in the attributes of its page. The markup is searched, since a walk over it all is slow."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from itertools import islice

from suchas.extractors.sites.locators import InAttribute, Spot
from suchas.extractors.sites.page import ItemPage, occurrences
from suchas.extractors.sites.selectors import selectors
from suchas.sources.files.locations import is_on_web

_MOST_HITS, _MOST_NAMES, _MOST_ELEMENTS = 50, 6, 3
_LONGEST_TAG = 2000
_OPEN_VALUE = re.compile(r"""<([a-zA-Z][\w-]*)\s[^<>]*?(?<=\s)([a-zA-Z][\w-]*)\s*=\s*(?:"[^"]*|'[^']*|)$""")
_STYLING = frozenset({"class", "id", "style", "name", "for"})
_FOR_PROGRAMS = frozenset({"meta", "time", "data"})


def in_attributes(page: ItemPage, value: str, whole: bool) -> Iterator[Spot]:
    """The attributes that are a value, or with `whole` false, that hold it among other text, as a class may."""
    is_address = is_on_web(value)
    part = value.rstrip("/").rpartition("/")[2] if is_address else value  # which a relative address has too
    names = _holding(page.document.content, part, whole and not is_address)
    for tag, name in islice((pair for pair in names if not whole or pair[1] not in _STYLING), _MOST_NAMES):
        loosest = InAttribute(f"{tag}[{name}]", name, is_address)
        nodes = (node for node in page.select(loosest.selector) if part in (node.attributes.get(name) or ""))
        texts = ((node, loosest.value_of(page, node)) for node in nodes)
        holders = (node for node, text in texts if (text == value if whole else text != value and value in text))
        for node in islice(holders, _MOST_ELEMENTS):
            trust = 0.78 if tag in _FOR_PROGRAMS or is_address else 0.7
            found = (*selectors(node), (loosest.selector, 0.6))
            yield {InAttribute(selector, name, is_address): trust * weight for selector, weight in found}


def _holding(html: str, text: str, at_start: bool) -> dict[tuple[str, str], None]:
    """The tag and the name of the attributes in which some text stands."""
    names: dict[tuple[str, str], None] = {}
    for spelling in dict.fromkeys((text, escape(text, quote=False), escape(text).replace("&#x27;", "&#39;"))):
        for at, _ in occurrences(html, spelling, _MOST_HITS):
            if at_start and html[at - 1] not in "\"'=":
                continue
            opening = html.rfind("<", max(at - _LONGEST_TAG, 0), at)
            if opening >= 0 and html.find(">", opening, at) < 0 and (tag := _OPEN_VALUE.match(html, opening, at)):
                names[tag[1].lower(), tag[2].lower()] = None
    return names
