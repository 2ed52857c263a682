"""A wiki kept as keys and values: in an index, or in the temporary database of a dump.

`wiki_entries` gives the pairs for one page, whatever the other pages are, and `StoredWiki` answers from them.

| Key | Each value |
|---|---|
| `site`, `file`, `damage` | The dump's header; the name of one of its files; a part that could not be read |
| `page:TITLE`, `about:CATEGORY`, `template:NAME` | That page, reduced to what is asked of it |
| `category:NAME` | A page that links to the category, or a template that always adds it |
| `to:TITLE`, `uses:TEMPLATE` | The title of a redirect to that page; of an article that calls that template |
| `name:SOUND` | The title of a page whose title or lead has a name with this `sound_key` |
| `near:LETTERS` | A category whose longest word starts with these two letters |
"""

from __future__ import annotations

import html
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from suchas.errors import SuchasError
from suchas.markup.wikitext.convert import without_opaque
from suchas.sources.files.dump import DumpPage
from suchas.sources.wiki import template_categories
from suchas.sources.wiki.namespaces import CATEGORY, MODULE, TEMPLATE, category_prefixes
from suchas.sources.wiki.parts import lacks_parts
from suchas.sources.wiki.spellings import lead_names, lookup_keys, short_title
from suchas.sources.wiki.titles import DISAMBIGUATION_TEMPLATES, tidy
from suchas.sources.wiki.wiki import LEAD_CHARS, Article, Entry, Listing
from suchas.text.folding import words

Lookup = Callable[[str], Iterable[str]]
"""Gives every value that is stored under a key, in any order."""

_HEADING = re.compile(r"\n=[^\n]*=[ \t]*\n")
_TO_SECTION = re.compile(r"[^[]*\[\[[^]|#]*#")
_PADDING = re.compile(r" {2,}|\n *\| *[\w-]+ *= *(?=\n *[|}])")  # with an infobox's empty fields
_DISAMBIGUATION = frozenset(map(str.casefold, DISAMBIGUATION_TEMPLATES))
_pack = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))


@cache
def _category_link(prefixes: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"\[\[ *(?i:{'|'.join(map(re.escape, prefixes))}) *:([^][|\n]+)(?:\|([^][\n]*))?\]\]")


def wiki_entries(page: DumpPage, location: str = "") -> Iterator[tuple[str, str]]:
    """The keys and values to store for one page of the dump at `location`. Equal pairs need storing only once."""
    site = page.site
    prefixes = category_prefixes(site.language, site.namespaces.get(CATEGORY, ""))
    yield "site", _pack([site.base, site.language or "en", prefixes, site.capitalises])
    yield "file", re.split(r"[/\\]", location)[-1]
    if page.namespace in (TEMPLATE, MODULE):
        yield from _template_entries(page, prefixes)
    if page.namespace not in (0, CATEGORY):
        return
    text = without_opaque(page.text)
    title = page.title.partition(":")[2] if page.namespace else page.title
    heading = _HEADING.search(text, 0, LEAD_CHARS)
    lead = _PADDING.sub(
        lambda padding: " " * (padding[0][0] == " "), text[: heading.start() if heading else LEAD_CHARS]
    )
    links = _category_link(prefixes).findall(text)
    categories = {tidy(html.unescape(name), site.capitalises): sort_key for name, sort_key in links}
    templates = template_categories.templates_used(text)
    is_disambiguation = "__DISAMBIG__" in text or not _DISAMBIGUATION.isdisjoint(map(str.casefold, templates))
    for category, sort_key in categories.items():
        listed = [page.namespace, title, sort_key, len(page.text), bool(page.redirect), is_disambiguation]
        yield f"category:{category}", _pack(listed)
        yield f"near:{max(words(category), key=len, default='')[:2]}", category
    if page.namespace:
        yield f"about:{title}", lead
    elif page.redirect:
        if not _TO_SECTION.match(text):
            target = tidy(page.redirect, site.capitalises)
            yield f"page:{title}", _pack([target])
            yield f"to:{target}", title
            yield from ((f"name:{key}", title) for key in lookup_keys(title))
    else:
        yield f"page:{title}", _pack([lead, list(categories), templates, is_disambiguation])
        yield from ((f"uses:{template}", title) for template in templates)
        # A first word alone, as of "Battle of Hastings", would gather thousands of pages.
        names = [title, *lead_names(lead), *[short for short in [short_title(title)] if " " in short]]
        yield from ((f"name:{key}", title) for key in sorted(set().union(*map(lookup_keys, names))))


def _template_entries(page: DumpPage, prefixes: Sequence[str]) -> Iterator[tuple[str, str]]:
    name = page.title.partition(":")[2]
    if page.redirect:
        target = tidy(page.redirect.partition(":")[2])
        yield f"to:Template:{target}", name
        yield f"template:{name}", _pack([[], [target]])
        return
    is_module = page.namespace == MODULE
    read = template_categories.read_module if is_module else template_categories.read_template
    always, patterns, calls = read(page.text, prefixes)
    yield f"template:{'Module:' * is_module}{name}", _pack([patterns, calls])
    yield from ((f"category:{category}", _pack([TEMPLATE, name])) for category in always)


class StoredWiki:
    """Answers from what `wiki_entries` gave. `name` is for messages."""

    def __init__(self, lookup: Lookup, name: str) -> None:
        self._lookup, self.name = lookup, name
        sites = self._values("site")
        if not sites:
            raise SuchasError(f'"{name}" holds no page that can be read. Give a whole MediaWiki XML dump.')
        if len({site[0] for site in sites}) > 1:
            listed = ", ".join(site[0] or "one with no address" for site in sites)
            raise SuchasError(f'"{name}" holds several wikis ({listed}). Give --wiki a dump or an index of just one.')
        self.address, self.language, self.category_prefixes, self._capitalises = sites[0]
        self.why_partial = ""
        if lacks_parts(lookup("file")):
            self.why_partial = "Some parts of the dump are absent"
        elif list(lookup("damage")):
            self.why_partial = "Some of the dump could not be read"
        self._templates: dict[str, list[list[str]]] = {}

    def _values(self, key: str) -> list[Any]:
        return [json.loads(value) for value in sorted(set(self._lookup(key)))]

    def normalise(self, title: str) -> str:
        return tidy(title, self._capitalises)

    def listing(self, category: str) -> Listing:
        listed = self._values(f"category:{category}")
        entries = {title: Entry(title, *rest) for namespace, title, *rest in listed if namespace == 0}
        for template in (name for namespace, name, *_ in listed if namespace == TEMPLATE):
            titles = (
                title
                for name in (template, *self._lookup(f"to:Template:{template}"))
                for title in self._lookup(f"uses:{name}")
            )
            for title in set(titles) - entries.keys():
                lead, _, _, is_disambiguation = max(self._values(f"page:{title}"), key=len)
                entries[title] = Entry(title, size=len(lead), disambiguation=is_disambiguation)
        subcategories = sorted({title for namespace, title, *_ in listed if namespace == CATEGORY})
        text = min(self._lookup(f"about:{category}"), default="")
        return Listing([entries[title] for title in sorted(entries)], subcategories, text)

    def similar_categories(self, category: str) -> list[str]:
        return sorted(
            {name for start in {word[:2] for word in words(category)} for name in self._lookup(f"near:{start}")}
        )

    def articles(self, titles: Iterable[str]) -> dict[str, Article]:
        return {title: article for title in titles if (article := self._article(self.normalise(title)))}

    def namesakes(self, name: str) -> list[str]:
        return sorted({title for key in lookup_keys(name) for title in self._lookup(f"name:{key}")})

    def may_add(self, article: Article, category: str) -> bool:
        waiting, seen = list(article.templates), set(article.templates)
        while waiting:
            name = waiting.pop()
            if name not in self._templates:
                # A template that a partial dump lacks may be in another part, and may add anything.
                guess = [template_categories.ANY] if self.why_partial else template_categories.WELL_KNOWN.get(name, [])
                known = [guess, []]
                self._templates[name] = next(iter(self._values(f"template:{name}")), known)
            patterns, calls = self._templates[name]
            if any(template_categories.fits(pattern, category) for pattern in patterns):
                return True
            waiting += set(calls) - seen
            seen.update(calls)
        return False

    def _article(self, title: str, redirects: int = 0) -> Article | None:
        page = max(self._values(f"page:{title}"), key=len, default=None)
        if page is None:
            # A redirect shows that its target exists, though a dump in parts may not hold it.
            return Article(title, "") if redirects and self.why_partial else None
        if len(page) == 1:
            return self._article(page[0], redirects + 1) if redirects < 2 else None
        lead, categories, templates, is_disambiguation = page
        return Article(
            title,
            lead,
            categories=tuple(categories),
            redirects=tuple(sorted(set(self._lookup(f"to:{title}")))),
            disambiguation=is_disambiguation,
            templates=tuple(templates),
        )
