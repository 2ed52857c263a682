"""MediaWiki's Action API, which Wikipedia and Wikidata both speak."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

import requests

from suchas.errors import SuchasError
from suchas.sources.web.addresses import is_within
from suchas.sources.web.service import Service, is_busy
from suchas.sources.web.settings import WebSettings
from suchas.sources.web.transport import Reply
from suchas.sources.web.waiting import Pace

BATCH = 50  # titles or ids in one call
WIKIMEDIA_GAP = 0.35  # Wikimedia allows 200 requests a minute over all of its sites together
_PAUSE = 5.0  # what its robot policy asks for after a slow or a busy answer
_WIKIMEDIA_PACE = Pace(WIKIMEDIA_GAP, after_slow=_PAUSE)
_UNIDENTIFIED_PACE = Pace(
    WIKIMEDIA_GAP, _PAUSE, per_minute=10, step="Waiting, as Wikimedia allows 10 requests a minute with no --contact"
)
_OTHER_GAP = 0.02
_LONGEST_QUERY = 4000
_TRIES = 6  # a wiki's database often lags for half a minute
_TRANSIENT_ERRORS = (
    "maxlag",
    "ratelimited",
    "cirrussearch-too-busy-error",
    "cirrussearch-backend-error",
    "internal_api_error_DB",
)


class NotAWikiError(SuchasError):
    """The address answers, but not as an api.php does."""


class MediaWikiApi:
    def __init__(self, url: str, settings: WebSettings, name: str = "the wiki") -> None:
        self.url = url
        self._service = Service(name, url, settings, Pace(_OTHER_GAP), _TRIES)
        self.address = self._service.address
        self.is_wikimedia = is_within(self.address, ("wikipedia.org", "wikidata.org"))
        if self.is_wikimedia:
            self._service.pace = _WIKIMEDIA_PACE if settings.is_identified else _UNIDENTIFIED_PACE

    def call(self, **parameters: str | int) -> dict[str, Any]:
        fields = {**parameters, "format": "json", "formatversion": 2}
        if len(urlencode(fields)) < _LONGEST_QUERY:
            request = requests.Request("GET", self.url, params=fields)
        else:
            request = requests.Request("POST", self.url, data=fields)
        return self._checked(self._service.call(request, _is_busy))

    def query(self, **parameters: str | int) -> Iterator[dict[str, Any]]:
        """Each part of the answer to an `action=query`."""
        position: dict[str, str] = {}
        while True:
            answer = self.call(action="query", maxlag=5, **(parameters | position))
            yield answer.get("query", {})
            if answer.get("continue", position) == position:
                return
            position = answer["continue"]

    def _checked(self, reply: Reply) -> dict[str, Any]:
        if _is_busy(reply):
            raise SuchasError(
                f"{self.address} is busy or is limiting our requests (HTTP {reply.status}). Try again later. "
                "Wikimedia allows far more requests when --contact gives your email address."
            )
        if reply.status in (401, 403):
            raise SuchasError(f"{self.address} refused us (HTTP {reply.status}). Give your email with --contact.")
        if reply.status >= 500:
            raise SuchasError(f"{self.address} failed (HTTP {reply.status}). Try again later.")
        answer = reply.json()
        if reply.status != 200 or not answer:
            moved = f" It redirects to {reply.location.partition('?')[0]}." if reply.location else ""
            raise NotAWikiError(
                f"{self.address} is not a MediaWiki API (HTTP {reply.status}).{moved} "
                "Give the language code of a Wikipedia, or the address of an api.php."
            )
        if error := answer.get("error"):
            detail = error.get("info", error) if isinstance(error, dict) else error
            raise SuchasError(f"{self.address} refused the request: {detail}")
        return answer


def _is_busy(reply: Reply) -> bool:
    """The API reports its own errors with HTTP 200, and names them in a header and in the body."""
    error = reply.json().get("error") if reply.body.lstrip(b"{ \n").startswith(b'"error"') else None
    code = reply.headers.get("mediawiki-api-error") or (str(error.get("code")) if isinstance(error, dict) else "")
    return is_busy(reply) or code.startswith(_TRANSIENT_ERRORS)
