"""What the app is doing: the open review, its table, and the one run that may be under way."""

from __future__ import annotations

import logging
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from suchas.app.folder import ReviewFolder
from suchas.app.runner import Runner
from suchas.errors import SuchasError
from suchas.model import Entity
from suchas.result import Result
from suchas.review import Decision, Query, Review, append_entries, read_review

_log = logging.getLogger(__name__)


class _Cancelled(BaseException):
    """Not an Exception, so that a step that skips a bad page cannot skip this."""


@dataclass
class Job:
    """A run in the background. The pipeline calls it to report progress, and it raises there once cancelled."""

    review: Review
    again: bool  # a re-rank of the open table, rather than a query asked anew
    step: str = "Starting"
    done: int = 0
    total: int = 0
    cancelled: bool = False

    def __call__(self, step: str, done: int = 0, total: int = 0, /) -> None:
        if self.cancelled:
            raise _Cancelled
        self.step, self.done, self.total = step, done, total


@dataclass(frozen=True)
class Draft:
    """A query that has no table yet."""

    query: Query
    path: Path | None  # the review whose decisions it keeps


@dataclass(frozen=True)
class Table:
    """A review, and the latest ranking for it."""

    path: Path
    review: Review
    found: Result
    ranked_for: Review  # behind `review` until a re-rank ends
    revision: str = field(default_factory=lambda: uuid4().hex)  # the browser fetches the rows when this changes

    @cached_property
    def result(self) -> Result:
        return self.review.apply(self.found)

    def entity(self, name: str) -> Entity:
        entity = next((entity for entity in self.result if entity.name == name), None)
        if entity is None:
            raise SuchasError(f'"{name}" is no longer in the table. Pick another row.')
        return entity


class Session:
    """Shared by the server's threads. Hold `lock` to read several attributes as they stood at one moment."""

    def __init__(self, runner: Runner, folder: ReviewFolder) -> None:
        self.runner, self.folder = runner, folder
        self.lock = threading.RLock()
        self.table: Table | None = None
        self.draft: Draft | None = None
        self.job: Job | None = None
        self.error = ""
        self._running = threading.Lock()  # runs share the opened sources, so a cancelled one ends before the next

    def resume(self) -> Path | None:
        """Open the review that was last used, if there is one."""
        path = next(iter(self.folder.reviews()), None)
        if path:
            self.open(path)
        return path

    def open(self, path: Path) -> None:
        """Run the review's query. One that would send names elsewhere waits in the form for the user to start it."""
        query = read_review(path).query
        with self.lock:
            if self.runner.sends_names(query):
                self._stop()
                self.draft = Draft(query, path)
            else:
                self.ask(query, path)

    def ask(self, query: Query, path: Path | None) -> None:
        """Run `query`, with the decisions in `path` or as a new review. Nothing is written unless it succeeds."""
        decisions = read_review(path).decisions if path else []
        with self.lock:
            self.draft = Draft(query, path)
            self._start(Review([query, *decisions]))

    def current(self, name: str | None = None) -> Table:
        """The open table, which must be that of the review called `name` if one is given."""
        table = self.table
        if table is None or name not in (None, table.path.name):
            raise SuchasError("That review is no longer open. Reload the page.")
        return table

    def decide(self, name: str, decision: Decision) -> None:
        """Save `decision`, and re-rank if it changes the seeds or the negatives."""
        with self.lock:
            table = self.current(name)
            if self.draft:
                raise SuchasError("Another query has been started. Reload the page.")
            review = append_entries(table.path, _match_existing_column(decision, table.found))
            if not self.job or not _same_ranking_input(self.job.review, review):
                self._stop()
                if not _same_ranking_input(table.ranked_for, review):
                    self._start(review)
            # The browser marks a verdict itself; fetching every row for it would only slow the re-rank.
            marked = self.job is not None and decision.action in ("accept", "reject", "clear")
            self.table = replace(table, review=review, revision=table.revision if marked else uuid4().hex)

    def rerank(self) -> None:
        with self.lock:
            self.draft = None
            self._start(self.current().review)

    def cancel(self) -> None:
        with self.lock:
            if self.job:
                self._stop()
                self._fail("" if self.draft else "You stopped it.")

    def discard(self) -> None:
        """Drop the draft and go back to the table."""
        with self.lock:
            self._stop()
            self.draft = None
            if self.table and not _same_ranking_input(self.table.ranked_for, self.table.review):
                self.rerank()

    def _stop(self) -> None:
        if self.job:
            self.job.cancelled = True
        self.job, self.error = None, ""

    def _start(self, review: Review) -> None:
        self._stop()
        self.job = Job(review, again=self.draft is None)
        threading.Thread(target=self._run, args=(self.job,), daemon=True).start()

    def _run(self, job: Job) -> None:
        with self._running, suppress(_Cancelled):
            try:
                job("Starting")
                found = self.runner.find(job.review, job, job.again)
                with self.lock:
                    job("Saving")
                    self._adopt(job, found)
            except Exception as error:
                with self.lock:
                    if not job.cancelled:
                        self._fail(error_message(error))

    def _adopt(self, job: Job, found: Result) -> None:
        path = self._save(self.draft) if self.draft else self.current().path
        self.table = Table(path, read_review(path), found, job.review)
        self.job = self.draft = None

    def _save(self, draft: Draft) -> Path:
        path = draft.path or self._path_for_new_review()
        if draft.path and read_review(path).query == draft.query:
            with suppress(OSError):
                path.touch()  # makes it the one to resume
        else:
            append_entries(path, draft.query)
        return path

    def _path_for_new_review(self) -> Path:
        """Trying out queries leaves no trail of files: one that holds no decision is used again."""
        if self.table and self.table.path.exists() and not read_review(self.table.path).decisions:
            return self.table.path
        return self.folder.new_path()

    def _fail(self, message: str) -> None:
        self.job, self.error = None, message
        if self.table:
            self.table = replace(self.table, revision=uuid4().hex)


def error_message(error: Exception) -> str:
    """A message for the user. The details of a fault of our own go to the terminal."""
    if isinstance(error, SuchasError | OSError):
        return str(error)
    _log.error("Unexpected error", exc_info=error)
    return "suchas met a fault of its own. The terminal that runs it has the details; your decisions are saved."


def _same_ranking_input(first: Review, second: Review) -> bool:
    return (first.query, first.seeds(), first.negatives) == (second.query, second.seeds(), second.negatives)


def _match_existing_column(decision: Decision, found: Result) -> Decision:
    """Spell an added column as the table does, so that "capital" does not become a second "Capital"."""
    if decision.action != "column":
        return decision
    if decision.column.casefold() == "name":
        raise SuchasError("The table has a name column already. Choose another heading.")
    known = (column for column in found.columns if column.casefold() == decision.column.casefold())
    return replace(decision, column=next(known, decision.column))
