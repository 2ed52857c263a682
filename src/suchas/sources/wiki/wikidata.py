"""Wikidata's items by name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from suchas.sources.web.cache import HOUR, Cache
from suchas.sources.web.mediawiki import BATCH, MediaWikiApi
from suchas.sources.web.settings import WebSettings
from suchas.text.folding import key

WIKIDATA_API = "https://www.wikidata.org/w/api.php"
_MOST_HITS = 50


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    description: str


class Wikidata:
    """Its calls carry no maxlag: Wikidata's lag includes the query service's, and can last for minutes."""

    def __init__(self, url: str, language: str, site_id: str, settings: WebSettings) -> None:
        self._api = MediaWikiApi(url, settings, "Wikidata")
        self._language, self._site_id = language, site_id
        self._cache = Cache(settings)

    def named(self, name: str) -> list[Item]:
        """The items with this label or alias. One request, so the answer is kept, though not for long."""
        cache_key = f"wikidata {self._api.address} {self._language} {name}"
        if (found := self._cache.get(cache_key)) is None:
            search = {"search": name, "language": self._language, "uselang": self._language}
            hits = self._api.call(action="wbsearchentities", limit=_MOST_HITS, **search).get("search", ())
            found = [
                (hit["id"], hit.get("description", ""))
                for hit in hits
                if key(hit.get("match", {}).get("text") or hit.get("label", "")) == key(name)  # prefixes match too
            ]
            self._cache.put(cache_key, found, HOUR)
        return [Item(*each) for each in found]

    def articles(self, ids: Sequence[str]) -> dict[str, str]:
        """The title of each item's article on our wiki, where it has one."""
        titles = {}
        for start in range(0, len(ids), BATCH):
            answer = self._api.call(action="wbgetentities", ids="|".join(ids[start : start + BATCH]), props="sitelinks")
            for item, entity in answer.get("entities", {}).items():
                if link := (entity.get("sitelinks") or {}).get(self._site_id):
                    titles[item] = link["title"]
        return titles
