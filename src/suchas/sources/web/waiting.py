"""Waits that can be cancelled.

A run is cancelled by raising from its `progress` callback, so every wait on the network calls that callback ten times
a second. A connection outlives the run that opened it, as a wiki's does in the app, so the callback travels with the
thread and not with the connection.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from suchas.model import Progress

POLL_SECONDS = 0.1
_T = TypeVar("_T")


class _Reporter:
    """A `Progress` that remembers its last report, so that a wait can repeat it."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.last = ("Connecting", 0, 0)

    def __call__(self, step: str, done: int = 0, total: int = 0, /) -> None:
        self.last = (step, done, total)
        self.progress(step, done, total)


_reporter: ContextVar[_Reporter | None] = ContextVar("reporter", default=None)


@contextmanager
def cancellable(progress: Progress) -> Iterator[Progress]:
    """Let `progress` cancel this thread's waits. Report through the callback that is yielded."""
    reporter = _Reporter(progress)
    token = _reporter.set(reporter)
    try:
        yield reporter
    finally:
        _reporter.reset(token)


def _poll(step: str = "", done: int = 0, total: int = 0) -> None:
    if reporter := _reporter.get():
        reporter.progress(*((step, done, total) if step else reporter.last))


def sleep(seconds: float, step: str = "") -> None:
    """Wait, and show `step` meanwhile if one is given. Even a wait of no time notices a cancellation."""
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        _poll(step, int(seconds - left), int(seconds))
        time.sleep(min(left, POLL_SECONDS))
    _poll()


def result_of(future: Future[_T], seconds: float) -> _T:
    """The result of `future`. Raises TimeoutError after `seconds`."""
    end = time.monotonic() + seconds
    while not wait([future], POLL_SECONDS).done and time.monotonic() < end:
        _poll()
    return future.result(0)


class Pace:
    """The least time between two requests, and the most in any minute. Services that share a rate limit share one."""

    def __init__(self, seconds: float = 0.0, after_slow: float = 0.0, per_minute: int = 0, step: str = "") -> None:
        """`step` is shown during a wait for the next minute."""
        self.after_slow = after_slow  # the pause that the service asks for after a slow or a busy answer
        self._seconds, self._step = seconds, step
        self._ready_at = 0.0
        self._sent: deque[float] = deque(maxlen=per_minute)

    @property
    def remaining(self) -> float:
        return max(0.0, self._ready_at - time.monotonic())

    def wait(self) -> None:
        if self._sent and len(self._sent) == self._sent.maxlen:
            sleep(self._sent[0] + 60 - time.monotonic(), self._step)
        sleep(self.remaining)
        self._sent.append(time.monotonic())
        self.pause(self._seconds)

    def pause(self, seconds: float) -> None:
        self._ready_at = max(self._ready_at, time.monotonic() + seconds)
