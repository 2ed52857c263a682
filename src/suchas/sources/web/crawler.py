"""Gets one page politely: robots.txt (RFC 9309), a rate for each host, Retry-After and the cache."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from urllib.parse import urljoin, urlsplit

import requests
from protego import Protego
from w3lib.encoding import html_to_unicode

from suchas.errors import SuchasError
from suchas.model import Document, OnSkip, Skipped
from suchas.sources.formats import convert_download, format_of, may_convert
from suchas.sources.truncation import CUT_SHORT, ends_inside_record, without_last_record
from suchas.sources.web.addresses import FetchError, Guard, canonical, host_of
from suchas.sources.web.cache import DAY, Cache
from suchas.sources.web.retries import LONGEST_WAIT, RetryPolicy
from suchas.sources.web.settings import WebSettings
from suchas.sources.web.transport import Reply, TimedOutError, exchange
from suchas.sources.web.waiting import Pace

_AGENT = "suchas"
_ACCEPT = "text/html,application/xhtml+xml,text/plain;q=0.5"
_PAGE_TYPES = frozenset({"text/html", "application/xhtml+xml", "text/plain", ""})
_BLOCKED = frozenset({401, 402, 403, 407, 451, 999})
_MAX_REDIRECTS = 8
_TRIES = 3
_TIME_OUTS = 2  # in a row, before a host is given up
_ROBOTS_BYTES = 512 * 1024


@dataclass(frozen=True, slots=True)
class _Answer:
    """What one address gave: a page or a redirect."""

    text: str = ""
    is_html: bool = True
    retrieved: str = ""
    location: str = ""
    is_cut_short: bool = False


@dataclass(frozen=True, slots=True)
class Fetched:
    """One page, or the pages that a file such as a workbook was turned into."""

    pages: list[Document]
    is_file: bool = False


@dataclass
class _Host:
    lock: threading.Lock = field(default_factory=threading.Lock)  # one request at a time
    pace: Pace = field(default_factory=Pace)
    time_outs: int = 0
    given_up: str = ""
    robots: dict[str, Protego | FetchError] = field(default_factory=dict)  # by the file's address


class Crawler:
    """Shared by the threads of one run. `typed` are the addresses that the user gave, whose hosts may be private."""

    def __init__(self, settings: WebSettings, typed: Sequence[str] = ()) -> None:
        self._settings = settings
        self._cache = Cache(settings)
        self._cache.prune()
        self._retries = RetryPolicy(_TRIES, 2 * settings.host_delay, _is_rate_limited)
        self._logins: dict[tuple[str, str], tuple[str, str]] = {}
        trusted = []
        for url in typed:
            with suppress(FetchError):
                trusted.append(canonical(url))
                if any(login := requests.utils.get_auth_from_url(url)):
                    self._logins[urlsplit(trusted[-1])[:2]] = login
        self._guard = Guard(settings.networks(), trusted)
        self._hosts: dict[str, _Host] = {}

    def get(self, url: str, on_skip: OnSkip) -> Fetched:
        """What a canonical address leads to, after any redirects. Raises FetchError.

        Only an address on a host that the user typed may lead to a file. Only whole pages are cached, so that trying
        again after a failure makes a new request.
        """
        takes_files = self._guard.trust(url) == "typed"
        for _ in range(_MAX_REDIRECTS + 1):
            key = f"answer {self._guard.trust(url)} {takes_files} {self._login(url)} {url}"
            if stored := self._cache.get(key):
                answer = _Answer(*stored)
            else:
                wants_body = partial(_is_wanted, url, takes_files)
                reply = self._ask(url, wants_body)
                if takes_files and wants_body(reply) and (pages := _converted(url, reply, on_skip)):
                    return Fetched(pages, is_file=True)
                answer = _read_reply(reply, wants_body(reply))
                if not answer.is_cut_short:
                    self._cache.put(key, astuple(answer), DAY)
            if not answer.location:
                return Fetched([_page(url, answer, on_skip)])
            url = canonical(answer.location, url)
        raise FetchError("too many redirects")

    def _ask(self, url: str, wants_body: Callable[[Reply], bool]) -> Reply:
        host = self._hosts.setdefault(host_of(url), _Host())
        with host.lock:
            robots = self._robots(url, host)
            if not robots.can_fetch(url, _AGENT):
                raise FetchError("forbidden by robots.txt")
            delay = max(self._settings.host_delay, robots.crawl_delay(_AGENT) or 0.0)
            return self._send(url, host, delay, wants_body)

    def _send(self, url: str, host: _Host, delay: float, wants_body: Callable[[Reply], bool]) -> Reply:
        """Send at the host's pace, and again after a wait if it limits our rate."""
        reply = self._retries.send(lambda: self._send_once(url, host, delay, wants_body), host_of(url))
        if not _is_rate_limited(reply):
            return reply
        wait = reply.retry_after(default=0.0)
        host.pace.pause(wait)
        if wait > LONGEST_WAIT:
            host.given_up = f"rate-limited (HTTP {reply.status}): its host asks for a wait of {wait:.0f} s"
        raise FetchError(host.given_up or f"rate-limited (HTTP {reply.status}) after {_TRIES} tries")

    def _send_once(self, url: str, host: _Host, delay: float, wants_body: Callable[[Reply], bool]) -> Reply:
        if host.given_up or host.pace.remaining > max(LONGEST_WAIT, self._settings.host_delay):
            raise FetchError(host.given_up or f"its host asks for a wait of {host.pace.remaining:.0f} s between pages")
        host.pace.wait()
        host.pace.pause(delay)
        request = requests.Request("GET", url, headers={"Accept": _ACCEPT}, auth=self._login(url))
        try:
            reply = exchange(request, self._settings, self._guard, wants_body)
        except TimedOutError:
            host.time_outs += 1
            if host.time_outs >= _TIME_OUTS:
                host.given_up = "its host keeps timing out"
            raise
        host.time_outs = 0
        return reply

    def _robots(self, url: str, host: _Host) -> Protego:
        address = urljoin(url, "/robots.txt")
        if address not in host.robots:
            try:
                host.robots[address] = Protego.parse(self._robots_text(address, host))
            except FetchError as error:
                host.robots[address] = error
        robots = host.robots[address]
        if isinstance(robots, FetchError):
            raise robots
        return robots

    def _robots_text(self, url: str, host: _Host) -> str:
        for _ in range(_MAX_REDIRECTS + 1):
            reply = self._send(url, host, 0.0, lambda head: head.status == 200)
            if reply.status >= 500:
                raise FetchError(f"its robots.txt gives HTTP {reply.status}, which forbids fetching")
            if not reply.location:
                return reply.body[:_ROBOTS_BYTES].decode("utf-8-sig", "replace")
            url = canonical(reply.location, url)
        return ""

    def _login(self, url: str) -> tuple[str, str] | None:
        """The name and password in a typed address, which go to its scheme and host alone."""
        return self._logins.get(urlsplit(url)[:2])


def _is_rate_limited(reply: Reply) -> bool:
    return reply.status == 429 or (reply.status == 503 and "retry-after" in reply.headers)


def _media_type(reply: Reply) -> str:
    return reply.headers.get("content-type", "").partition(";")[0].strip().lower()


def _is_wanted(url: str, takes_files: bool, reply: Reply) -> bool:
    kind = _media_type(reply)
    return reply.status in (200, 203) and (kind in _PAGE_TYPES or (takes_files and may_convert(url, kind)))


def _converted(url: str, reply: Reply, on_skip: OnSkip) -> list[Document]:
    """The pages of a file; none for an ordinary page or text."""
    if not may_convert(url, _media_type(reply)):
        return []
    if reply.is_cut_short and format_of(urlsplit(url).path, reply.body, _media_type(reply)):
        raise FetchError("the file was cut short")
    try:
        pages = convert_download(reply.body, url, reply.headers.get("content-type", ""), on_skip)
    except SuchasError as error:
        raise FetchError(str(error)) from None
    return [replace(page, retrieved=_today()) for page in pages]


def _page(url: str, answer: _Answer, on_skip: OnSkip) -> Document:
    text = answer.text
    if answer.is_cut_short:
        text = without_last_record(text, not answer.is_html)
        on_skip(Skipped(url, CUT_SHORT))
    return Document(url, text, "html" if answer.is_html else "text", retrieved=answer.retrieved)


def _today() -> str:
    return datetime.now(UTC).date().isoformat()


def _read_reply(reply: Reply, is_wanted: bool) -> _Answer:
    if reply.location:
        return _Answer(location=reply.location)
    if reply.status in _BLOCKED or "cf-mitigated" in reply.headers:
        raise FetchError(f"blocked (HTTP {reply.status})")
    if reply.status not in (200, 203):
        raise FetchError(f"HTTP {reply.status}")
    if not is_wanted:
        raise FetchError(f"not a web page ({_media_type(reply)[:60]})")
    text = html_to_unicode(reply.headers.get("content-type"), reply.body)[1]
    is_html = _media_type(reply) != "text/plain"
    is_cut_short = reply.is_cut_short or (is_html and not reply.marks_its_end and ends_inside_record(text))
    return _Answer(text, is_html, _today(), is_cut_short=is_cut_short)
