"""A file on a web server, read as its owners ask: under our own name, in one request, and patiently.

Common Crawl says to expect 503, to retry at most once a second, and to fetch whole files rather than small ranges.
"""

from __future__ import annotations

import io
import re
from typing import Any
from urllib.parse import urljoin

import requests
import urllib3

from suchas.sources.web.addresses import FetchError, Guard, canonical, host_of
from suchas.sources.web.retries import RetryPolicy
from suchas.sources.web.service import is_busy
from suchas.sources.web.settings import WebSettings
from suchas.sources.web.transport import Reply
from suchas.sources.web.waiting import sleep

FIRST_WAIT = 1.0  # seconds; each further wait doubles it
TRIES = 7

_TIMEOUT = 60.0  # for the connection, and for each read
_REDIRECTS = 8
_CHUNK = 1 << 16
_KEPT = 4 << 20  # how far a reader may step back without a new request


def describe(url: str) -> tuple[int, str]:
    """The file's size, and a stamp that changes when its content does."""
    with requests.Session() as session:
        response = _request(session, "HEAD", url, {})
        if response.status_code != 200 or "content-length" not in response.headers:
            if response.status_code not in (404, 410):  # a signed address, for one, allows GET alone
                response = _request(session, "GET", url, {})
                response.close()
            _check(response)
    size = response.headers.get("content-length", "")
    if not size.isdecimal():
        raise OSError("the server does not give its size; download it first")
    return int(size), _stamp(response)


class RemoteFile(io.RawIOBase):
    """One response, read as a file. A new request is made only to resume a broken one, or to go far back."""

    def __init__(self, url: str) -> None:
        self._url, self._session = url, requests.Session()
        self._response: requests.Response | None = None
        self._stamp = ""
        self._position = 0
        self._recent, self._received = bytearray(), 0  # the last bytes received, and the offset of their end
        self._has_ended = False

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            raise io.UnsupportedOperation("the end of a remote file is not known")
        self._position = offset + self._position * (whence == io.SEEK_CUR)
        return self._position

    def readinto(self, buffer: Any) -> int:
        if not self._received - len(self._recent) <= self._position <= self._received + _KEPT:
            self._hang_up()
            self._recent, self._received, self._has_ended = bytearray(), self._position, False
        while self._position >= self._received and not self._has_ended:
            chunk = self._next_chunk()
            self._has_ended = not chunk
            del self._recent[:-_KEPT]
            self._recent += chunk
            self._received += len(chunk)
        start = self._position - self._received + len(self._recent)
        piece = self._recent[start : start + len(buffer)]
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)

    def close(self) -> None:
        self._hang_up()
        self._session.close()
        super().close()

    def _hang_up(self) -> None:
        if self._response is not None:
            self._response.close()
        self._response = None

    def _next_chunk(self) -> bytes:
        for failures in range(TRIES):
            sleep(failures and FIRST_WAIT * 2 ** (failures - 1))
            try:
                if self._response is None:
                    self._response = self._resume()
                return self._response.raw.read1(_CHUNK, decode_content=False) if self._response.ok else b""
            except urllib3.exceptions.HTTPError:
                self._hang_up()
        raise OSError("the connection keeps breaking; try again later")

    def _resume(self) -> requests.Response:
        offset = self._received
        response = _request(self._session, "GET", self._url, {"Range": f"bytes={offset}-"} if offset else {})
        if response.status_code == 416:  # there is nothing past the end
            return response
        _check(response)
        self._stamp = self._stamp or _stamp(response)
        if _stamp(response) != self._stamp:
            raise OSError("it changed on the server while it was being read; try again")
        sent_from = re.match(r"bytes (\d+)-", response.headers.get("content-range", ""))
        passed = int(sent_from[1]) if sent_from else 0  # a server without ranges starts again
        while passed < offset and (chunk := response.raw.read(min(_CHUNK, offset - passed), decode_content=False)):
            passed += len(chunk)
        return response


def _request(session: requests.Session, method: str, url: str, headers: dict[str, str]) -> requests.Response:
    """The answer, after any redirects and waits. Only the host that the user named may be a private one."""
    settings = WebSettings()
    headers = {"User-Agent": settings.user_agent, "Accept-Encoding": "identity", **headers}
    responses: list[requests.Response] = []

    def send() -> Reply:
        if responses:
            responses.pop().close()
        response = session.request(method, url, headers=headers, stream=True, timeout=_TIMEOUT, allow_redirects=False)
        responses.append(response)
        reply = Reply(response.status_code, {name.lower(): text for name, text in response.headers.items()}, b"", 0.0)
        if is_busy(reply) and (early := FIRST_WAIT - reply.retry_after(default=FIRST_WAIT)) > 0:
            sleep(early)  # whatever Retry-After allows
        return reply

    policy = RetryPolicy(TRIES, FIRST_WAIT, is_busy, _was_interrupted)
    try:
        guard = Guard(settings.networks(), [canonical(url)])
        for _ in range(_REDIRECTS):
            reply = policy.send(send, host_of(url))
            if is_busy(reply):
                raise OSError(f"the server stayed busy (HTTP {reply.status}); try again later")
            if not reply.location:
                return responses[-1]
            url = canonical(urljoin(url, reply.location))
            guard.addresses(url)
    except FetchError as error:
        raise OSError(str(error)) from None
    except requests.RequestException as error:
        raise OSError("the server does not answer" if _was_interrupted(error) else "could not connect") from None
    raise OSError("too many redirects")


def _was_interrupted(error: BaseException) -> bool:
    """Whether a connection broke or stalled, and so is worth retrying. One that was never made is not."""
    is_dropped = isinstance(error, requests.ConnectionError) and isinstance(
        error.args[0], urllib3.exceptions.ProtocolError
    )
    return is_dropped or isinstance(error, requests.ReadTimeout)


def _check(response: requests.Response) -> None:
    if response.status_code in (404, 410):
        raise FileNotFoundError(response.url)
    if response.status_code not in (200, 206):
        raise OSError(f"the server answers HTTP {response.status_code}")


def _stamp(response: requests.Response) -> str:
    return response.headers.get("etag") or response.headers.get("last-modified") or ""
