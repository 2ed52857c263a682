"""What the app is doing: the open review, the run that may be under way, and the new ranking that it proposes."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from suchas.app.document import Document
from suchas.app.folder import ReviewFolder
from suchas.app.jobs import Job
from suchas.app.messages import error_message
from suchas.app.runner import Runner
from suchas.app.wording import describe_changes
from suchas.errors import SuchasError
from suchas.review import Decision, Query, Review, ReviewFile, append_entries
from suchas.review.entries import Title
from suchas.review.table import Changes, Table, compare, replaced, with_added_columns

_PAUSE = 0.4  # seconds with no decision before a re-rank starts, so that a run of verdicts has the processor


@dataclass(frozen=True)
class Draft:
    """A query from the form that has no table yet."""

    query: Query  # as the page sent it
    edits: bool  # it keeps the open review's decisions


@dataclass(frozen=True)
class Proposal:
    """A run whose table the reviewer has yet to apply."""

    query: Query
    run: Table
    changes: Changes


class Session:
    """Shared by the server's threads. Hold `lock` to read several attributes as they stood at one moment."""

    def __init__(self, runner: Runner, folder: ReviewFolder) -> None:
        self.runner, self.folder = runner, folder
        self.lock = threading.RLock()
        self.document: Document | None = None
        self.draft: Draft | None = None
        self.job: Job | None = None
        self.proposal: Proposal | None = None
        self.is_behind = False  # the table lacks a decision's effect, and only asking again can work that out
        self.error = ""  # why the last run failed
        self._turn = threading.Lock()  # runs share the opened sources, so a cancelled one ends before the next

    def resume(self) -> Path | None:
        """Open the review that was last used. If it cannot be read, the list of reviews says why."""
        if path := self.folder.last_used():
            with suppress(SuchasError):
                self.open(path)
        return self.document.file.path if self.document else None

    def open(self, path: Path) -> None:
        """Show the review as it was left. Nothing is read but its file, unless it holds no table."""
        with self.lock:
            file = ReviewFile.read(path)
            if not file.review.query.title:
                raise SuchasError(f"{path.name} holds no query, so it has no table to show.")
            document = Document(file, self.folder)
            file.mark_used()
            self._close()
            self.document = document
            if document.table.fingerprint:
                self.is_behind = document.table.fingerprint != document.review.fingerprint()
                return
            document.notice = "This review holds no table yet, only its examples and your decisions."
            self.is_behind = True
            with suppress(SuchasError):
                if self.runner.is_at_hand(self.runner.locate(file.review.query, file.review.query)):
                    self.ask_again()

    def recover(self, path: Path) -> None:
        """Open a copy of a damaged review, with every line that can be read."""
        with self.lock:
            file = ReviewFile.read(path, skip_damaged=True)
            if not file.review.query.title:
                raise SuchasError(f"The query of {path.name} is what is damaged. Mend that line in a text editor.")
            file.save_as(self.folder.new_path())
            self.open(file.path)
            self.current().notice = (
                f"This is a copy of {path.name}, which is unchanged, without its damaged lines. "
                "If a row is missing, ask again."
            )

    def rename(self, path: Path, title: Title) -> None:
        with self.lock:
            if self.document and self.document.file.path == path:
                self.document.append(title)
            else:
                append_entries(path, title)

    def delete(self, path: Path) -> None:
        with self.lock:
            is_open = self.document and (self.document.file.path == path or self.document.file.is_at(path))
            path.unlink()
            if is_open:
                self._close()

    def current(self, name: str | None = None) -> Document:
        """The open review, which must be the one in the file `name` if that is given."""
        document = self.document
        if document is None or name not in (None, document.file.path.name):
            raise SuchasError("That review is no longer open. Reload the page.")
        return document

    def ask(self, asked: Query, name: str | None = None) -> None:
        """Run a query as a new review, or with the decisions of the open one. Nothing is written unless it succeeds."""
        with self.lock:
            earlier = self.current(name).review if name else Review()
            query = self.runner.locate(asked, earlier.query if name else None)
            self._start(Job("query"), partial(self._answer, Review([query, *earlier.decisions]), bool(name)))
            self.draft = Draft(asked, bool(name))

    def ask_again(self) -> None:
        """Read the review's sources anew, and propose the table that they give."""
        with self.lock:
            review = self.current().review
            query = self.runner.locate(replace(review.query, source="saved"), review.query)
            if query.own_wiki != review.query.own_wiki and not self.runner.is_at_hand(query):
                raise SuchasError("The review does not say which wiki it was made on. Edit the query to choose one.")
            self._start(Job("again"), partial(self._propose, Review([query, *review.decisions])))
            self.draft = None

    def decide(self, name: str, decision: Decision, confirmed: bool = False) -> None:
        """Save `decision`, and start to work out the ranking that follows from it."""
        with self.lock:
            self.current(name).decide(decision, confirmed)
            if not self.job or self.job.kind == "rerank":
                self._rerank(_PAUSE)

    def rerank(self) -> None:
        with self.lock:
            self._rerank(0)

    def apply(self) -> None:
        """Put the proposed ranking in the table's place."""
        with self.lock:
            document, proposal = self.current(), self.proposal
            if proposal is None or self.job:
                raise SuchasError("There is no new ranking to apply yet.")
            self._adopt(document, proposal.query, proposal.run)

    def cancel(self) -> None:
        """Stop the run. A query from the form stays there, to be changed."""
        with self.lock:
            if self.job and self.job.kind != "query":
                self.proposal = None
                self.is_behind = self.current().table.fingerprint != self.current().review.fingerprint()
            self._stop()

    def discard(self) -> None:
        """Drop the query in the form and go back to the table."""
        with self.lock:
            self._stop()
            self.draft = None
            if self.document and self.document.table.fingerprint != self.document.review.fingerprint():
                self._rerank(0)

    def dismiss(self) -> None:
        with self.lock:
            document = self.current()
            document.notice = document.outcome = self.error = ""

    def _close(self) -> None:
        self._stop()
        self.document = self.draft = self.proposal = None
        self.is_behind = False

    def _stop(self) -> None:
        if self.job:
            self.job.cancel()
        self.job, self.error = None, ""

    def _start(self, job: Job, work: Callable[[Job], None], delay: float = 0) -> None:
        def guarded(job: Job) -> None:
            try:
                work(job)
            except Exception as error:
                with self.lock:
                    if not job.is_cancelled:
                        self.cancel()
                        self.error = error_message(error)

        self._stop()
        self.job = job
        job.start(guarded, self._turn, delay)

    def _rerank(self, delay: float) -> None:
        self.draft = None
        self._start(Job("rerank"), partial(self._propose, self.current().review), delay)

    def _answer(self, review: Review, edits: bool, job: Job) -> None:
        run = Table(self.runner.run(review, job), review.fingerprint())
        with self.lock:
            job("Saving")
            if edits:
                self._adopt(self.current(), review.query, run)
            else:
                file = ReviewFile(self.folder.new_path())
                file.save_table(run, review.query)
                self._close()
                self.document = Document(file, self.folder, run)
            self.job = self.draft = None

    def _propose(self, review: Review, job: Job) -> None:
        run = self._run_for(review, job)
        with self.lock:
            job("Comparing")
            document = self.current()
            if run is None:
                self.job, self.proposal = None, None
                self.is_behind = document.table.fingerprint != review.fingerprint()
                return
            if not document.table.fingerprint:  # there is no table to hold still
                self._adopt(document, review.query, run)
                self.job = None
                return
            if (table := with_added_columns(document.table, run, review)) is not document.table:
                document.set_table(table, reordered=False)
        changes = compare(table, replaced(table, run, review), review)  # slow enough to hold up a verdict
        with self.lock:
            job("Comparing")
            self.job, self.proposal, self.is_behind = None, Proposal(review.query, run, changes), False
            if review.decisions != document.review.decisions:
                self._rerank(0)

    def _run_for(self, review: Review, job: Job) -> Table | None:
        """A run that takes in every decision. None if the table is one, or if a run needs the user's go-ahead."""
        fingerprint, proposal = review.fingerprint(), self.proposal
        if job.kind == "again":
            return Table(self.runner.run(review, job, reread=True), fingerprint)
        if proposal and proposal.run.fingerprint == fingerprint:
            return proposal.run
        if self.current().table.fingerprint == fingerprint or not self.runner.is_at_hand(review.query):
            return None
        return Table(self.runner.run(review, job, reuse=True), fingerprint)

    def _adopt(self, document: Document, query: Query, run: Table) -> None:
        review, before = Review([query, *document.review.decisions]), document.table
        table = replaced(before, run, review)
        is_edit = query != document.review.query
        document.notice = ""
        document.set_table(table, *([query] if is_edit else []))
        if is_edit and before.fingerprint:
            document.outcome = f"The new query {describe_changes(compare(before, table, review))}."
        self.proposal, self.is_behind = None, table.fingerprint != review.fingerprint()
