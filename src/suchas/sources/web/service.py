"""Calls to an API that the user chose: one at a time, paced, and patient when it is busy."""

from __future__ import annotations

import time
from collections.abc import Callable

import requests

from suchas.errors import SuchasError
from suchas.sources.web.addresses import FetchError, UnreachableError, canonical, host_of
from suchas.sources.web.settings import WebSettings
from suchas.sources.web.transport import Reply, exchange

_TRIES = 4
_SLOW = 1.0
_LONGEST_WAIT = 60.0


class NoNetworkError(SuchasError):
    """A service could not be reached at all."""


class Pace:
    """The least time between two calls. Services that share a rate limit share one."""

    def __init__(self, seconds: float, after_slow: float = 0.0) -> None:
        self.after_slow = after_slow
        self._seconds = seconds
        self._ready_at = 0.0

    def wait(self) -> None:
        time.sleep(max(0.0, self._ready_at - time.monotonic()))
        self._ready_at = time.monotonic() + self._seconds

    def pause(self, seconds: float) -> None:
        self._ready_at = max(self._ready_at, time.monotonic() + seconds)


class Service:
    """An API is no page: robots.txt does not apply to it, and it may be on a private network."""

    def __init__(self, name: str, url: str, settings: WebSettings, pace: Pace) -> None:
        try:
            self.address = canonical(url)  # fit to show: it holds no password
        except FetchError as error:
            raise SuchasError(
                f"The address of {name} is {error}. Write it in full, with https:// or http://."
            ) from None
        self.name = name
        self.pace = pace
        self._settings = settings

    def call(self, request: requests.Request, busy_for: Callable[[Reply], float | None]) -> Reply:
        """Send `request`, and again for as long as `busy_for` names a short wait. The last reply is returned."""
        for _ in range(_TRIES):
            self.pace.wait()
            reply = self._send(request)
            if reply.seconds > _SLOW:
                self.pace.pause(self.pace.after_slow)
            wait = busy_for(reply)
            if wait is None or wait > _LONGEST_WAIT:
                break
            self.pace.pause(wait)
        return reply

    def _send(self, request: requests.Request) -> Reply:
        where = f"{self.name} at {host_of(self.address)}"
        try:
            return exchange(request, self._settings)
        except UnreachableError:
            raise NoNetworkError(
                f"No network connection to {where}. Check the connection and the address, or use local sources."
            ) from None
        except FetchError as error:
            raise SuchasError(f"No answer from {where}: {error}. Try again, or raise --timeout.") from None
