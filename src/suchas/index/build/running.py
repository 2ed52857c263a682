"""Run a step's calls on some workers, trying again those that fail."""

from __future__ import annotations

import errno
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from suchas.errors import SuchasError

ATTEMPTS = 3
NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

_TICK_SECONDS = 0.25
_FETCH_SECONDS = 60  # a cluster's worker may die between ending a call and handing over its result
_NAMED_FAILURES = 5


class Task(Protocol):
    def add_done_callback(self, callback: Callable[[Any], object], /) -> None: ...

    def result(self, timeout: float, /) -> Any: ...


class Pool(Protocol):
    """Local processes or a cluster."""

    size: int

    def submit(self, call: Callable[[], Any]) -> Task:
        """Calls start in the order in which they came."""

    def check(self) -> None:
        """Raise if the calls can no longer finish."""


def run_calls(
    pool: Pool,
    function: Callable[..., Any],
    calls: Sequence[tuple],
    name: Callable[[int], str],
    tick: Callable[[dict[int, Any]], None],
) -> list:
    """The results in order. `tick` sees those that are in. One call's failure does not stop the others."""
    ended: SimpleQueue[tuple[int, Task]] = SimpleQueue()
    results: dict[int, Any] = {}
    failures: dict[int, Exception] = {}
    attempts: Counter[int] = Counter()

    def submit(number: int) -> None:
        attempts[number] += 1
        task = running[number] = pool.submit(partial(function, *calls[number]))
        task.add_done_callback(lambda task: ended.put((number, task)))

    running: dict[int, Task] = {}  # Dask drops a task that nobody holds
    tick(results)
    waiting = iter(range(len(calls)))
    while True:
        # A pool without workers runs a call as it is submitted, and that call's end is seen before the next begins.
        while ended.empty() and (upcoming := next(waiting, None)) is not None:
            submit(upcoming)
        if not running:
            break
        try:
            number, task = ended.get(timeout=_TICK_SECONDS)
        except Empty:
            pool.check()
        else:
            del running[number]
            try:
                results[number] = task.result(_FETCH_SECONDS)
            except Exception as error:
                if isinstance(error, SuchasError) or (isinstance(error, OSError) and error.errno in NO_SPACE):
                    raise
                pool.check()
                if attempts[number] < ATTEMPTS:
                    submit(number)
                else:
                    failures[number] = error
        if ended.empty():
            tick(results)
    if failures:
        raise SuchasError(_describe(failures, name)) from next(iter(failures.values()))
    return [results[number] for number in range(len(calls))]


def _describe(failures: dict[int, Exception], name: Callable[[int], str]) -> str:
    named = list(dict.fromkeys(f"{name(n)} ({type(error).__name__}: {error})" for n, error in sorted(failures.items())))
    more = f"; and {len(named) - _NAMED_FAILURES} more" if len(named) > _NAMED_FAILURES else ""
    return (
        f"Failed {ATTEMPTS} times: {'; '.join(named[:_NAMED_FAILURES])}{more}. "
        "Mend the cause or leave that input out, and run the command again: finished shards are kept."
    )
