"""Show on standard error what a run is doing."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from suchas.export.controls import one_line
from suchas.model import Progress

if TYPE_CHECKING:
    import rich.progress

REDRAW_SECONDS = 0.1
LOG_SECONDS = 10.0


@contextmanager
def show_progress() -> Iterator[Progress]:
    """A bar with an estimate on a terminal, erased at the end. Elsewhere, a line now and then during a long run."""
    if not sys.stderr.isatty():
        yield _Log()
        return
    from rich import console, progress

    display = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        auto_refresh=False,  # its thread could hold a lock at the moment that worker processes fork
        redirect_stdout=False,
        transient=True,
    )
    with display:
        yield _Bar(display)


class _Bar:
    def __init__(self, display: rich.progress.Progress) -> None:
        self._display = display
        self._task = display.add_task("Starting", total=None)
        self._step = ("", 0)
        self._drawn = 0.0

    def __call__(self, step: str, done: int = 0, total: int = 0, /) -> None:
        if (step, bool(total)) != self._step:
            self._step = (step, bool(total))
            self._display.remove_task(self._task)
            self._task = self._display.add_task(one_line(step), total=total or None, completed=done)
        elif time.monotonic() - self._drawn >= REDRAW_SECONDS:
            self._drawn = time.monotonic()
            text = f"{step} ({done:,})" if done and not total else step
            self._display.update(self._task, description=one_line(text), completed=done, total=total or None)
            self._display.refresh()


class _Log:
    def __init__(self) -> None:
        self._step = ""
        self._began = self._logged = time.monotonic()

    def __call__(self, step: str, done: int = 0, total: int = 0, /) -> None:
        now = time.monotonic()
        if step != self._step:
            self._step, self._began = step, now
        if now - self._logged < LOG_SECONDS:
            return
        self._logged = now
        if 0 < done < total and now > self._began:
            step += f": {done / total:.0%}, about {(now - self._began) * (total - done) / done:,.0f} s left"
        click.echo(one_line(step), err=True)
