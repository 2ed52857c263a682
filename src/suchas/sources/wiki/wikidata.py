"""Wikidata's items by name, and what they claim."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from suchas.sources.web.cache import HOUR, Cache
from suchas.sources.web.mediawiki import BATCH, MediaWikiApi
from suchas.sources.web.settings import WebSettings
from suchas.text.folding import key

WIKIDATA_API = "https://www.wikidata.org/w/api.php"
_MOST_HITS = 50
_MOST_PAGES = 10
_CLAIMS_BATCH = 10  # an item such as a country's has half a megabyte of claims


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    description: str


class Wikidata:
    """Wikidata's API. Calls carry no maxlag, since its lag includes the query service's and can last minutes."""

    def __init__(self, url: str, language: str, site_id: str, settings: WebSettings) -> None:
        self._api = MediaWikiApi(url, settings, "Wikidata")
        self._language, self._site_id = language, site_id
        self._cache = Cache(settings)

    def named(self, name: str) -> tuple[list[Item], bool]:
        """The items with this label or alias, and whether the search reached its end. The answer is kept an hour."""
        cache_key = f"wikidata items {self._api.address} {self._language} {name}"
        if (answer := self._cache.get(cache_key)) is None:
            answer = self._search(name)
            self._cache.put(cache_key, answer, HOUR)
        return [Item(*each) for each in answer[0]], answer[1]

    def _search(self, name: str) -> tuple[list[tuple[str, str]], bool]:
        search: dict[str, Any] = {"search": name, "language": self._language, "uselang": self._language}
        found: dict[str, str] = {}
        for _ in range(_MOST_PAGES):
            answer = self._api.call(action="wbsearchentities", limit=_MOST_HITS, **search)
            for hit in answer.get("search", ()):
                if key(hit.get("match", {}).get("text") or hit.get("label", "")) == key(name):  # prefixes match too
                    found[hit["id"]] = hit.get("description", "")
            if "search-continue" not in answer:
                return list(found.items()), True
            search["continue"] = answer["search-continue"]
        return list(found.items()), False

    def claims(self, ids: Sequence[str]) -> Iterator[tuple[str, dict[str, tuple[str, ...]]]]:
        """Each item's values by property. Deprecated ones count too: they are there so that nobody adds them again."""
        for start in range(0, len(ids), _CLAIMS_BATCH):
            batch = "|".join(ids[start : start + _CLAIMS_BATCH])
            for item, entity in (
                self._api.call(action="wbgetentities", ids=batch, props="claims").get("entities", {}).items()
            ):
                if "missing" not in entity:
                    claims = (entity.get("claims") or {}).items()
                    yield item, {name: tuple(map(_value, statements)) for name, statements in claims}

    def articles(self, ids: Sequence[str]) -> dict[str, str]:
        """The title of each item's article on our wiki, where it has one."""
        titles = {}
        for start in range(0, len(ids), BATCH):
            answer = self._api.call(action="wbgetentities", ids="|".join(ids[start : start + BATCH]), props="sitelinks")
            for item, entity in answer.get("entities", {}).items():
                if link := (entity.get("sitelinks") or {}).get(self._site_id):
                    titles[item] = link["title"]
        return titles


def _value(statement: dict[str, Any]) -> str:
    """An item's id, a time, an amount or a text; "" for an unknown value or none."""
    value = statement.get("mainsnak", {}).get("datavalue", {}).get("value", "")
    if not isinstance(value, dict):
        return str(value)
    if "numeric-id" in value and "id" not in value:
        return f"Q{value['numeric-id']}"
    return next((str(value[part]) for part in ("id", "time", "amount", "text") if part in value), "")
