"""Runs in the background, one at a time."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal


class _Cancelled(BaseException):
    """Ends a cancelled job. It is no Exception, so the handlers that skip a bad page do not catch it."""


@dataclass
class Job:
    """A run in the background. The pipeline calls it to report progress, and it raises there once cancelled."""

    kind: Literal["query", "again", "rerank"]  # a query from the form, the saved query, or the verdicts taken in
    step: str = "Starting"
    done: int = 0
    total: int = 0
    _cancelled: threading.Event = field(default_factory=threading.Event)

    def __call__(self, step: str, done: int = 0, total: int = 0, /) -> None:
        if self.is_cancelled:
            raise _Cancelled
        self.step, self.done, self.total = step, done, total

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()

    def start(self, work: Callable[[Job], None], turn: threading.Lock, delay: float = 0) -> None:
        """Call `work` on a new thread after `delay` seconds, once the job that holds `turn` has ended."""

        def run() -> None:
            if self._cancelled.wait(delay):
                return
            with turn, suppress(_Cancelled):
                self("Starting")
                work(self)

        threading.Thread(target=run, daemon=True).start()
