"""One HTTP exchange, bounded in time and size. It follows no redirect and sends no cookie or stored password."""

from __future__ import annotations

import gzip
import io
import json
import re
import threading
import time
import zlib
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import requests
import urllib3
from requests.adapters import HTTPAdapter

from suchas import limits
from suchas.sources.web import waiting
from suchas.sources.web.addresses import FetchError, Guard, ProxyError, UnreachableError, host_of
from suchas.sources.web.settings import WebSettings

CUT_SHORT = "the response was cut short"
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
    is_cut_short: bool = False  # the body ended before its stated length, its last chunk or the end of its gzip stream

    @property
    def marks_its_end(self) -> bool:
        """False if the body simply ends where the connection does, so that `is_cut_short` cannot tell."""
        chunked = "chunked" in self.headers.get("transfer-encoding", "").lower()
        return chunked or self.is_gzip or "content-length" in self.headers

    @property
    def is_gzip(self) -> bool:
        return self.headers.get("content-encoding", "").strip().lower() in ("gzip", "x-gzip")

    @property
    def location(self) -> str:
        """Where a redirect points; "" for any other reply."""
        given = self.headers.get("location", "") if self.status in _REDIRECTS else ""
        return given.encode("latin-1", "replace").decode("utf-8", "replace")

    def retry_after(self, default: float) -> float:
        """The seconds that the server asks us to wait, which it may give as a number or a date."""
        with suppress(KeyError, ValueError, OverflowError, urllib3.exceptions.InvalidHeader):
            return urllib3.Retry().parse_retry_after(self.headers["retry-after"])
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
    with requests.Session() as session:
        environment: Any = session.merge_environment_settings(request.url, {}, True, None, None)
    proxy = requests.utils.select_proxy(request.url, environment["proxies"])

    def send(adapter: HTTPAdapter) -> Reply:
        with closing(adapter), _open(adapter, request, settings, environment, proxy) as response:
            headers = {name.lower(): value for name, value in response.headers.items()}
            head = Reply(response.status_code, headers, b"", time.monotonic() - started)
            return _with_body(head, response, started + settings.timeout) if wants_body(head) else head

    def attempt() -> Reply:
        if guard is None:
            return send(HTTPAdapter())
        *first, last = guard.addresses(request.url, through_proxy=bool(proxy))[:_ADDRESSES_TRIED]
        if proxy:  # it allows and logs by name, and may refuse a bare address
            return send(HTTPAdapter())
        for address in first:
            with suppress(UnreachableError):
                return send(_PinnedAdapter(address))
        return send(_PinnedAdapter(last))

    try:
        # A socket's time-out restarts with each byte, and DNS has none.
        return waiting.result_of(in_background(attempt), settings.timeout)
    except (TimeoutError, requests.Timeout, urllib3.exceptions.ReadTimeoutError):
        raise TimedOutError(settings.timeout) from None
    except (urllib3.exceptions.HTTPError, zlib.error):
        raise FetchError("the response was corrupt") from None
    except (OSError, ValueError) as error:  # its text may quote a header, and so a key
        raise FetchError(f"the request could not be made ({type(error).__name__})") from None


def _open(
    adapter: HTTPAdapter, request: requests.Request, settings: WebSettings, environment: Any, proxy: str | None
) -> requests.Response:
    """`environment` holds the proxies and certificates that the user's variables name."""
    prepared = request.prepare()
    url = prepared.url or ""
    prepared.headers.update({"Host": host_of(url), "User-Agent": settings.user_agent, "Accept-Encoding": "gzip"})
    the_proxy = f"the proxy {(proxy or '').rpartition('@')[2].rpartition('//')[2].rstrip('/')}"  # without its password
    try:
        response = adapter.send(prepared, timeout=settings.timeout, **environment)
    except requests.exceptions.ProxyError as error:
        status = re.search(r"Tunnel connection failed: (\d+)", str(error))
        outcome = f"refused the connection (HTTP {status[1]})" if status else "could not be reached"
        raise ProxyError(f"{the_proxy} {outcome}") from None
    except requests.exceptions.SSLError:
        raise FetchError("its TLS certificate or handshake failed") from None
    except requests.ConnectTimeout:
        raise
    except requests.ConnectionError:
        raise UnreachableError("could not connect") from None
    if proxy and response.status_code == 407:
        response.close()
        raise ProxyError(f"{the_proxy} refused the request (HTTP 407)")
    return response


def _with_body(head: Reply, response: requests.Response, deadline: float) -> Reply:
    received, is_whole = bytearray(), True
    try:
        while chunk := response.raw.read1(_CHUNK, decode_content=not head.is_gzip):
            received += chunk
            _refuse_large(received)
            if time.monotonic() > deadline:
                raise TimeoutError
    except urllib3.exceptions.ProtocolError:
        is_whole = False
    body, has_ended = _gunzip(bytes(received)) if head.is_gzip else (bytes(received), True)
    return replace(head, body=body, is_cut_short=not (is_whole and has_ended))


def _gunzip(packed: bytes) -> tuple[bytes, bool]:
    """The content, and whether the stream reached its end. urllib3's decoder does not tell."""
    body = bytearray()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(packed)) as file:
            while chunk := file.read1(_CHUNK):
                body += chunk
                _refuse_large(body)
    except EOFError:
        return bytes(body), False
    except gzip.BadGzipFile as error:
        if not (body and str(error).startswith("Not a gzipped file")):  # browsers ignore stray bytes after the stream
            raise FetchError("the response was corrupt") from None
    return bytes(body), True


def _refuse_large(body: bytearray) -> None:
    if len(body) > limits.FETCHED_BYTES:
        raise FetchError(f"larger than {limits.FETCHED_BYTES // limits.MB} MB")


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
