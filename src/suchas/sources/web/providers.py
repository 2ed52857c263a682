"""Search providers, behind one interface."""

from __future__ import annotations

import re
from typing import Any, Protocol

import requests

from suchas.errors import SuchasError, require
from suchas.sources.web.mediawiki import MediaWikiApi
from suchas.sources.web.service import NoNetworkError, Service, is_busy
from suchas.sources.web.settings import WebSettings
from suchas.sources.web.transport import Reply
from suchas.sources.web.waiting import Pace

_PAUSE = 1.0


class BadKeyError(SuchasError):
    """The provider does not accept the key."""


class QuotaError(SuchasError):
    """The key is good, but it buys no more searches for now."""


class MaybeBlockedError(SuchasError):
    """The provider gave no hits, and cannot tell whether there are none."""


class Provider(Protocol):
    name: str
    cache_key: str  # what tells its hits from another's in the cache; "" if they may not be stored

    def search(self, query: str, page: int) -> list[str]:
        """The addresses on one page of hits, counted from 0. Empty past the last page."""


def choose_provider(settings: WebSettings) -> Provider:
    return _PROVIDERS[settings.chosen_provider or "wikipedia"](settings)


def _checked_key(key: str, variable: str, provider: str) -> str:
    key = key.strip()
    if not key:
        raise BadKeyError(f"{provider} needs a key. Put it in the environment variable {variable}.")
    if not re.fullmatch(r"[!-~]+", key):
        raise BadKeyError(f"{variable} holds a space or another character that no key has. Copy the key again.")
    return key


def _addresses(hits: Any, field: str) -> list[str]:
    listed = hits if isinstance(hits, list) else []
    return [hit[field] for hit in listed if isinstance(hit, dict) and isinstance(hit.get(field), str)]


def _part(answer: dict[str, Any], name: str) -> dict[str, Any]:
    part = answer.get(name)
    return part if isinstance(part, dict) else {}


def _failure(provider: str, reply: Reply, detail: object = "", key: str = "") -> SuchasError:
    if reply.status == 429:
        return QuotaError(f"{provider} is limiting our requests (HTTP 429). Wait, or choose another --provider.")
    shown = (str(detail).replace(key, "…") if key else str(detail))[:200]
    return SuchasError(
        f"{provider} gave no search results (HTTP {reply.status}{': ' + shown if shown else ''}). "
        "Try again later, or choose another --provider."
    )


class Brave:
    name = "Brave Search"
    cache_key = ""  # its terms forbid storing results on the ordinary plans
    _PAGES = 10

    def __init__(self, settings: WebSettings) -> None:
        self._key = _checked_key(settings.brave_key, "BRAVE_API_KEY", self.name)
        self._url = settings.brave_url
        self._service = Service(self.name, self._url, settings, Pace())
        self._finished: set[str] = set()

    def search(self, query: str, page: int) -> list[str]:
        if page >= self._PAGES or query in self._finished:
            return []
        fields = {"q": query, "count": 20, "offset": page, "spellcheck": "false", "text_decorations": "false"}
        headers = {"X-Subscription-Token": self._key, "Accept": "application/json"}
        reply = self._service.call(requests.Request("GET", self._url, headers, params=fields), self._is_busy)
        answer = reply.json()
        error = _part(answer, "error")
        if error.get("code") == "SUBSCRIPTION_TOKEN_INVALID" or reply.status in (401, 403):
            raise BadKeyError(f"{self.name} rejected the key. Check BRAVE_API_KEY.")
        if self._is_spent(reply):
            raise QuotaError(f"Your {self.name} quota is spent. Raise your plan's limit, or choose another --provider.")
        if reply.status != 200 or not answer:
            raise _failure(self.name, reply, error.get("detail", ""), self._key)
        if reply.headers.get("x-ratelimit-remaining", "").partition(",")[0].strip() == "0":
            self._service.pace.pause(_PAUSE)
        if not _part(answer, "query").get("more_results_available", True):
            self._finished.add(query)
        return _addresses(_part(answer, "web").get("results"), "url")

    def _is_busy(self, reply: Reply) -> bool:
        return is_busy(reply) and not self._is_spent(reply)

    @staticmethod
    def _is_spent(reply: Reply) -> bool:
        """Each header lists the second's figure, then the month's. A monthly limit of 0 means that there is none."""
        left, limit = (reply.headers.get(f"x-ratelimit-{name}", "").split(",")[1:] for name in ("remaining", "limit"))
        month_is_out = [part.strip() for part in left] == ["0"] and [part.strip() for part in limit] != ["0"]
        code = _part(reply.json(), "error").get("code")
        return reply.status == 402 or code == "QUOTA_LIMITED" or (reply.status == 429 and month_is_out)


class Serper:
    name = "Serper"

    def __init__(self, settings: WebSettings) -> None:
        self._key = _checked_key(settings.serper_key, "SERPER_API_KEY", self.name)
        self._url = settings.serper_url
        self._service = Service(self.name, self._url, settings, Pace())
        self._allows_quotes = True
        self.cache_key = self._service.address

    def search(self, query: str, page: int) -> list[str]:
        fields = {"q": query if self._allows_quotes else query.replace('"', ""), "page": page + 1}
        reply = self._service.call(requests.Request("POST", self._url, {"X-API-KEY": self._key}, json=fields))
        answer = reply.json()
        message = str(answer.get("message", ""))
        if reply.status in (401, 403):
            raise BadKeyError(f"{self.name} rejected the key. Check SERPER_API_KEY.")
        if reply.status == 400 and "not allowed" in message.lower() and self._allows_quotes:  # a free account
            self._allows_quotes = False
            return self.search(query, page)
        if reply.status in (400, 402) and "credit" in message.lower():
            raise QuotaError(f"Your {self.name} quota is spent. Buy credits, or choose another --provider.")
        if reply.status != 200 or not answer:
            raise _failure(self.name, reply, message, self._key)
        return _addresses(answer.get("organic"), "link")


class Searxng:
    name = "SearXNG"
    # Its limiter takes a client for a bot unless it accepts HTML and names a language.
    _HEADERS = (("Accept", "application/json, text/html;q=0.9"), ("Accept-Language", "*"))

    def __init__(self, settings: WebSettings) -> None:
        if not settings.searxng_url:
            raise SuchasError("SearXNG needs an instance. Put its address in the environment variable SEARXNG_URL.")
        self._url = settings.searxng_url.rstrip("/").removesuffix("/search") + "/search"
        self._service = Service(self.name, self._url, settings, Pace(settings.host_delay / 4))
        self.cache_key = self._service.address

    def search(self, query: str, page: int) -> list[str]:
        # A word that starts with one of these would pick an engine, a language or a time-out.
        fields = {"q": re.sub(r"(?<!\S)[!:<]+", "", query), "format": "json", "pageno": page + 1}
        reply = self._service.call(requests.Request("GET", self._url, dict(self._HEADERS), params=fields))
        answer = reply.json()
        if reply.status == 403:
            raise SuchasError("This SearXNG refuses JSON. Its owner must add json to search.formats in settings.yml.")
        if reply.status != 200 or not answer:
            raise _failure(self.name, reply)
        hits = _addresses(answer.get("results"), "url")
        if not hits and page == 0 and (silent := answer.get("unresponsive_engines")):
            raise MaybeBlockedError(
                f"SearXNG gave no hits, and its engines may be blocked: {_engines(silent)}. Try later."
            )
        return hits


def _engines(unresponsive: Any) -> str:
    """Words for SearXNG's pairs of an engine and a reason: "google (timeout), bing (CAPTCHA)"."""
    pairs = [each for each in unresponsive if isinstance(each, list) and each] if isinstance(unresponsive, list) else []
    return ", ".join(f"{each[0]} ({each[-1]})" for each in pairs)[:200] or "it does not say which"


class WikipediaSearch:
    name = "Wikipedia's search"
    _HITS = 10  # all are on one host and are fetched in turn, so only the best are worth the wait

    def __init__(self, settings: WebSettings) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9-]*", settings.language):
            raise SuchasError(f'"{settings.language}" is not the code of a Wikipedia. Give one like en or de.')
        self.api = MediaWikiApi(settings.wikipedia_api, settings, self.name)
        self.cache_key = self.api.address

    def search(self, query: str, page: int) -> list[str]:
        if page:
            return []
        search: dict[str, Any] = {"gsrsearch": query, "gsrwhat": "text", "gsrlimit": self._HITS}
        answer = next(self.api.query(generator="search", prop="info", inprop="url", **search))
        return _addresses(sorted(answer.get("pages", ()), key=lambda hit: hit.get("index", 0)), "fullurl")


class Ddgs:
    name = "ddgs"
    cache_key = "ddgs"
    _ENGINES = "duckduckgo,yahoo,startpage"  # "auto" would ask the encyclopaedias first

    def __init__(self, settings: WebSettings) -> None:
        self._client = require("ddgs", "ddgs", "--provider ddgs").DDGS(timeout=round(settings.timeout) or 1)
        self._error = require("ddgs.exceptions", "ddgs", "--provider ddgs").DDGSException
        self._pace = Pace(settings.host_delay)

    def search(self, query: str, page: int) -> list[str]:
        self._pace.wait()
        try:
            return _addresses(self._client.text(query, page=page + 1, max_results=None, backend=self._ENGINES), "href")
        except self._error as error:
            if "no results" in str(error).lower():  # also what it says when it is blocked
                return []
            raise NoNetworkError(
                f"No network connection to the engines of ddgs ({str(error)[:200]}). Check the connection."
            ) from None


_PROVIDERS: dict[str, Any] = {
    "brave": Brave,
    "serper": Serper,
    "searxng": Searxng,
    "wikipedia": WikipediaSearch,
    "ddgs": Ddgs,
}
