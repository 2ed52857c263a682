"""One HTTP exchange, bounded in time and size. It follows no redirect and sends no cookie or stored password."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import requests
import urllib3
from requests.adapters import HTTPAdapter

from suchas import limits
from suchas.sources.web.addresses import FetchError, Guard, UnreachableError, host_of
from suchas.sources.web.settings import WebSettings

_CHUNK = 64 * 1024
_ADDRESSES_TRIED = 3
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_T = TypeVar("_T")


class TimedOutError(FetchError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"timed out after {seconds:g} s")


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: Mapping[str, str]  # by lower-case name
    body: bytes
    seconds: float  # until the headers came

    @property
    def location(self) -> str:
        """Where a redirect points; "" for any other reply."""
        given = self.headers.get("location", "") if self.status in _REDIRECTS else ""
        return given.encode("latin-1", "replace").decode("utf-8", "replace")

    def retry_after(self, default: float) -> float:
        """The seconds that the server asks us to wait, which it may give as a number or a date."""
        given = self.headers.get("retry-after", "").strip()
        if given.isdecimal():
            return float(given)
        with suppress(ValueError, OverflowError):
            return max(0.0, parsedate_to_datetime(given).timestamp() - time.time())
        return default

    def json(self) -> dict[str, Any]:
        """The body's JSON object; empty if it holds anything else."""
        try:
            found = json.loads(self.body)
        except (ValueError, RecursionError):
            return {}
        return found if isinstance(found, dict) else {}


class _PinnedAdapter(HTTPAdapter):
    """Connects to one IP address, and still checks the certificate against the host's name."""

    def __init__(self, address: str) -> None:
        super().__init__()
        self._address = f"[{address}]" if ":" in address else address

    def build_connection_pool_key_attributes(self, request: Any, verify: Any, cert: Any = None) -> Any:
        host, pool = super().build_connection_pool_key_attributes(request, verify, cert)
        names = {"server_hostname": host["host"], "assert_hostname": host["host"]} if host["scheme"] == "https" else {}
        return {**host, "host": self._address}, {**pool, **names}


def exchange(
    request: requests.Request,
    settings: WebSettings,
    guard: Guard | None = None,
    wants_body: Callable[[Reply], bool] = lambda head: True,
) -> Reply:
    """Send `request`. Only an endpoint that the user configured goes without a `guard`."""
    started = time.monotonic()

    def send(adapter: HTTPAdapter) -> Reply:
        with closing(adapter), _open(adapter, request, settings) as response:
            headers = {name.lower(): value for name, value in response.headers.items()}
            head = Reply(response.status_code, headers, b"", time.monotonic() - started)
            return replace(head, body=_read(response, started + settings.timeout)) if wants_body(head) else head

    def attempt() -> Reply:
        if guard is None:
            return send(HTTPAdapter())
        *first, last = guard.addresses(request.url)[:_ADDRESSES_TRIED]
        for address in first:
            with suppress(UnreachableError):
                return send(_PinnedAdapter(address))
        return send(_PinnedAdapter(last))

    try:
        # A socket's time-out restarts with each byte, and DNS has none.
        return in_background(attempt).result(settings.timeout)
    except (TimeoutError, requests.Timeout, urllib3.exceptions.ReadTimeoutError):
        raise TimedOutError(settings.timeout) from None
    except urllib3.exceptions.HTTPError:
        raise FetchError("the response was cut short or corrupt") from None
    except (OSError, ValueError) as error:  # its text may quote a header, and so a key
        raise FetchError(f"the request could not be made ({type(error).__name__})") from None


def _open(adapter: HTTPAdapter, request: requests.Request, settings: WebSettings) -> requests.Response:
    prepared = request.prepare()
    url = prepared.url or ""
    prepared.headers.update({"Host": host_of(url), "User-Agent": settings.user_agent, "Accept-Encoding": "gzip"})
    with requests.Session() as session:
        proxies_and_certificates: Any = session.merge_environment_settings(url, {}, True, None, None)
    try:
        return adapter.send(prepared, timeout=settings.timeout, **proxies_and_certificates)
    except requests.exceptions.SSLError:
        raise FetchError("its TLS certificate or handshake failed") from None
    except requests.ConnectTimeout:
        raise
    except requests.ConnectionError:
        raise UnreachableError("could not connect") from None


def _read(response: requests.Response, deadline: float) -> bytes:
    body = bytearray()
    while chunk := response.raw.read1(_CHUNK, decode_content=True):
        body += chunk
        if len(body) > limits.FETCHED_BYTES:
            raise FetchError(f"larger than {limits.FETCHED_BYTES // limits.MB} MB")
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)


def in_background(work: Callable[[], _T]) -> Future[_T]:
    """Run `work` on a thread that can be left behind. Python would wait for a pool's threads even after Ctrl-C."""
    outcome: Future[_T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome
