"""A wiki read through its API. Nothing is cached: an editor expects to see the edit made a minute ago."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from suchas import limits
from suchas.sources.web.mediawiki import BATCH, MediaWikiApi
from suchas.sources.wiki.members import too_large
from suchas.sources.wiki.namespaces import CATEGORY
from suchas.sources.wiki.spellings import Match, compare, short_title
from suchas.sources.wiki.titles import DISAMBIGUATION_TEMPLATES, NAME_LIST_TEMPLATES, is_legal, tidy
from suchas.sources.wiki.wiki import LEAD_CHARS, Article, Entry, Listing
from suchas.text.names import strip_qualifier

_TEXT_HITS = 5
_LEAD = {"rvprop": "content", "rvslots": "main", "rvsection": "0"}
# A wiki without the Disambiguator extension marks such pages by a template alone.
_MARKS = {
    "ppprop": "disambiguation|wikibase_item",
    "tltemplates": "|".join(f"Template:{name}" for name in (*DISAMBIGUATION_TEMPLATES, *NAME_LIST_TEMPLATES)),
    "tllimit": "max",
}
Page = dict[str, Any]


class LiveWiki:
    why_partial = ""

    def __init__(self, api: MediaWikiApi) -> None:
        self.api = api
        site = next(api.query(meta="siteinfo", siprop="general|namespaces|namespacealiases"))
        general = site.get("general", {})
        self.name = self.address = api.address
        self.language: str = general.get("lang", "en")
        self.site_id: str = general.get("wikiid", "")
        local = site.get("namespaces", {}).get(str(CATEGORY), {}).get("name", "Category")
        aliases = [each["alias"] for each in site.get("namespacealiases", ()) if each["id"] == CATEGORY]
        self.category_prefixes: Sequence[str] = ("Category", local, *aliases)
        self._capitalises = general.get("case") != "case-sensitive"

    def normalise(self, title: str) -> str:
        return tidy(title, self._capitalises)

    def may_add(self, article: Article, category: str) -> bool:
        return False  # the wiki has expanded every template

    def listing(self, category: str) -> Listing:
        title = f"Category:{category}"
        own = next(
            iter(self._pages(titles=title, converttitles="1", prop="revisions|categoryinfo", **_LEAD)[0].values()), {}
        )
        title = own.get("title", title)  # the wiki may write it in another script
        if own.get("categoryinfo", {}).get("pages", 0) > limits.SEEDS:
            raise too_large(category)
        # The list gives the sort keys and the generator the pages' properties; one request can hold both.
        members = {"list": "categorymembers", "cmtitle": title, "cmprop": "title|sortkeyprefix", "cmlimit": "max"}
        generator = {"generator": "categorymembers", "gcmtitle": title, "gcmlimit": "max", "gcmnamespace": "0"}
        pages, parts = self._pages(
            prop="info|pageprops|templates", cmnamespace=f"0|{CATEGORY}", **members, **generator, **_MARKS
        )
        listed = [each for part in parts for each in part.get("categorymembers", ())]
        entries = [_entry(each, pages.get(each["title"], {})) for each in listed if each["ns"] == 0]
        return Listing(entries, [_bare(each["title"]) for each in listed if each["ns"] == CATEGORY], _text(own))

    def similar_categories(self, category: str) -> Iterator[str]:
        """Wikipedia's prefix search forgives slips. A plain wiki's does not, so shorter beginnings are tried too."""
        found = next(self.api.query(list="prefixsearch", pssearch=category, psnamespace=CATEGORY, pslimit=20))
        yield from (_bare(hit["title"]) for hit in found.get("prefixsearch", ()))
        for start in dict.fromkeys(self.normalise(category[:length]) for length in (len(category) // 2 + 1, 3, 1)):
            found = next(self.api.query(list="allcategories", acprefix=start, acmin=1, aclimit="max"))
            yield from (each["category"] for each in found.get("allcategories", ()))

    def articles(self, titles: Iterable[str]) -> dict[str, Article]:
        wanted = [title for title in dict.fromkeys(titles) if is_legal(title)]
        found: dict[str, Article] = {}
        for start in range(0, len(wanted), BATCH):
            found |= self._batch(wanted[start : start + BATCH])
        return found

    def namesakes(self, name: str) -> list[str]:
        bare = strip_qualifier(name)
        if not is_legal(bare):
            return []
        phrase = '"{}"'.format(re.sub(r'["\\]', " ", bare))
        text: dict[str, Any] = {"srsearch": phrase, "srwhat": "text", "srlimit": _TEXT_HITS, "srprop": "", "srinfo": ""}
        found = next(self.api.query(list="prefixsearch|search", pssearch=bare, pslimit=100, **text))
        titles = (hit["title"] for hit in found.get("prefixsearch", ()))
        alike = [title for title in titles if max(compare(bare, title), compare(bare, short_title(title))) > Match.NONE]
        return list(dict.fromkeys([*alike, *(hit["title"] for hit in found.get("search", ()))]))

    def _batch(self, titles: list[str]) -> dict[str, Article]:
        pages, parts = self._pages(
            titles="|".join(map(self.normalise, titles)),
            redirects="1",
            converttitles="1",
            prop="revisions|redirects|pageprops|templates|categories",
            rdprop="title|fragment",
            rdnamespace="0",
            rdlimit="max",
            clshow="!hidden",
            cllimit="max",
            **_LEAD,
            **_MARKS,
        )
        renamed = {each["from"]: each["to"] for part in parts for each in part.get("normalized", ())}
        converted = {each["from"]: each["to"] for part in parts for each in part.get("converted", ())}
        redirects = {each["from"]: each for part in parts for each in part.get("redirects", ())}
        articles = {title: _article(page) for title, page in pages.items() if page.get("ns") == 0 and "pageid" in page}
        found = {}
        for title in titles:
            target = renamed.get(self.normalise(title), self.normalise(title))
            target = converted.get(target, target)
            for _ in range(2):
                if target in redirects and "tofragment" not in redirects[target]:
                    target = redirects[target]["to"]
            if target in articles:
                found[title] = articles[target]
        return found

    def _pages(self, **parameters: str) -> tuple[dict[str, Page], list[dict[str, Any]]]:
        """The pages by title, and the answer's parts. A page may return in several parts, each with some of it."""
        pages: dict[str, Page] = {}
        parts = list(self.api.query(**parameters))
        for piece in (piece for part in parts for piece in part.get("pages", ())):
            page = pages.setdefault(piece.get("title", ""), {})
            for name, value in piece.items():
                page[name] = [*page.get(name, ()), *value] if isinstance(value, list) else value
        return pages, parts


def _bare(title: str) -> str:
    return title.partition(":")[2]


def _text(page: Page) -> str:
    return next((each.get("slots", {}).get("main", each).get("content", "") for each in page.get("revisions", ())), "")


def _templates(page: Page) -> tuple[str, ...]:
    return tuple(_bare(each["title"]) for each in page.get("templates", ()))


def _is_disambiguation(page: Page) -> bool:
    return "disambiguation" in page.get("pageprops", {}) or not set(DISAMBIGUATION_TEMPLATES).isdisjoint(
        _templates(page)
    )


def _entry(listed: Page, page: Page) -> Entry:
    sort_key = listed.get("sortkeyprefix", "")
    return Entry(listed["title"], sort_key, page.get("length", 0), bool(page.get("redirect")), _is_disambiguation(page))


def _article(page: Page) -> Article:
    return Article(
        page["title"],
        _text(page)[:LEAD_CHARS],
        categories=tuple(_bare(each["title"]) for each in page.get("categories", ())),
        redirects=tuple(each["title"] for each in page.get("redirects", ()) if not each.get("fragment")),
        disambiguation=_is_disambiguation(page),
        item=page.get("pageprops", {}).get("wikibase_item", ""),
        templates=_templates(page),
    )
