"""Calls to an API that the user chose: one at a time, paced, and sent again after a passing failure."""

from __future__ import annotations

from collections.abc import Callable

import requests

from suchas.errors import SuchasError
from suchas.sources.web.addresses import FetchError, ProxyError, UnreachableError, canonical, host_of
from suchas.sources.web.retries import RetryPolicy
from suchas.sources.web.settings import WebSettings
from suchas.sources.web.transport import CUT_SHORT, Reply, exchange
from suchas.sources.web.waiting import Pace

_SLOW_SECONDS = 1.0


class NoNetworkError(SuchasError):
    """A service could not be reached at all."""


def is_busy(reply: Reply) -> bool:
    """Whether the server, or a gateway before it, is overloaded or is limiting us."""
    return reply.status in (429, 502, 503, 504)


class Service:
    """A search provider's or a wiki's API. Unlike a page, it is exempt from robots.txt and may be private."""

    def __init__(self, name: str, url: str, settings: WebSettings, pace: Pace, tries: int = 4) -> None:
        try:
            self.address = canonical(url)  # fit to show: it holds no password
        except FetchError as error:
            raise SuchasError(
                f"The address of {name} is {error}. Write it in full, with https:// or http://."
            ) from None
        self.name = name
        self.pace = pace
        self._settings, self._tries = settings, tries
        self._has_answered = False

    def call(self, request: requests.Request, is_busy: Callable[[Reply], bool] = is_busy) -> Reply:
        """Send `request`, and again while the service is busy. The last reply is returned."""
        first_wait = max(self._settings.host_delay, self.pace.after_slow)
        policy = RetryPolicy(self._tries, first_wait, is_busy, self._is_transient)
        where = f"{self.name} at {host_of(self.address)}"
        try:
            return policy.send(lambda: self._send(request), self.name)
        except UnreachableError:
            raise NoNetworkError(
                f"No network connection to {where}. Check the connection and the address, or use local sources."
            ) from None
        except ProxyError as error:
            raise NoNetworkError(f"No connection to {where}: {error}. Check HTTPS_PROXY and NO_PROXY.") from None
        except FetchError as error:
            raise SuchasError(f"No answer from {where}: {error}. Try again, or raise --timeout.") from None

    def _is_transient(self, error: BaseException) -> bool:
        """Whether to retry after `error`. Not if the service never answered: its address is then likely wrong."""
        return self._has_answered and isinstance(error, FetchError)

    def _send(self, request: requests.Request) -> Reply:
        self.pace.wait()
        reply = exchange(request, self._settings)
        self._has_answered = True
        if reply.seconds > _SLOW_SECONDS:
            self.pace.pause(self.pace.after_slow)
        if reply.is_cut_short:
            raise FetchError(CUT_SHORT)
        return reply
