"""The open review: its file, its table, and the decisions that it will take."""

from __future__ import annotations

from dataclasses import replace
from uuid import uuid4

from suchas.app.folder import ReviewFolder
from suchas.errors import SuchasError
from suchas.result import Result
from suchas.review import Decision, Review, ReviewFile
from suchas.review.entries import VERDICTS, Entry, View
from suchas.review.rows import row_key
from suchas.review.state import ReviewedRow
from suchas.review.table import Table, decisions_only


class NameTakenError(SuchasError):
    """A rename to another row's name would make one row of two, so the reviewer is asked first."""

    def __init__(self, other: ReviewedRow) -> None:
        super().__init__(f'The table has a row "{other.entity.name}" already.')
        self.other = other


class Document:
    """An open review, guarded by the session's lock. Passing its `table` saves parsing that from `file` again."""

    def __init__(self, file: ReviewFile, folder: ReviewFolder, table: Table | None = None) -> None:
        self.file, self._folder = file, folder
        self.notice = ""  # what happened to the table or to its file, until the reviewer dismisses it
        self.outcome = ""  # what an edit of the query changed, until the next decision
        self.revision = ""  # changes with anything that the table shows
        self.before_verdict = ""  # the last revision, if only a verdict has been given since
        self.ranking = ""  # changes when the rows are put in a new order
        self.opening = ""  # changes with the query, and tells the page to take up the saved view
        self._rows: list[ReviewedRow] | None = None
        self._load(table)

    @property
    def review(self) -> Review:
        return self.file.review

    @property
    def found(self) -> Result:
        return self.table.current(self.review)

    @property
    def rows(self) -> list[ReviewedRow]:
        if self._rows is None:
            self._rows = self.review.reviewed_rows(self.found)
        return self._rows

    def row(self, name: str) -> ReviewedRow:
        row = self._find(name)
        if row is None:
            raise SuchasError(f'"{name}" is no longer in the table. Pick another row.')
        return row

    def decide(self, decision: Decision, confirmed: bool = False) -> None:
        """Save `decision`. `confirmed` lets a row take the name of a rejected one."""
        if decision.action == "column":
            decision = self._with_known_heading(decision)
        if decision.action == "rename":
            other = self._find(decision.to)
            if other and other is not self._find(decision.name) and not (confirmed and other.verdict is False):
                raise NameTakenError(other)
        self.append(decision)

    def append(self, entry: Entry) -> None:
        self._follow_file()
        before = self.revision
        self.file.append(entry)
        if not isinstance(entry, View):
            self._changed()
            self.before_verdict = before if isinstance(entry, Decision) and entry.action in VERDICTS else ""

    def set_table(self, table: Table, *entries: Entry, reordered: bool = True) -> None:
        self._follow_file()
        self.file.save_table(table, *entries)
        self.table = table
        self._changed(reordered)
        if entries:
            self.opening = self.revision

    def _load(self, table: Table | None = None) -> None:
        self.table = table or self.file.table() or decisions_only(self.review)
        self._changed(reordered=True)
        self.opening = self.revision

    def _changed(self, reordered: bool = False) -> None:
        self._rows, self.revision, self.before_verdict = None, uuid4().hex, ""
        self.outcome = ""
        if reordered:
            self.ranking = self.revision

    def _find(self, name: str) -> ReviewedRow | None:
        """The row that a decision on `name` would reach."""
        decided = self.review.rows.get(name)
        key = row_key(decided.name if decided else name)
        return next((row for row in self.rows if row_key(row.name) == key), None)

    def _with_known_heading(self, decision: Decision) -> Decision:
        """Spell an added column as the table does, so that "capital" does not become a second "Capital"."""
        if decision.column.casefold() == "name":
            raise SuchasError("The table has a name column already. Choose another heading.")
        known = (column for column in self.found.columns if column.casefold() == decision.column.casefold())
        return replace(decision, column=next(known, decision.column))

    def _follow_file(self) -> None:
        """Before a write, catch up with whatever another program has done to the file."""
        file, name = self.file, self.file.path.name
        if not file.is_changed():
            return
        if renamed := next(filter(file.is_at, self._folder.paths()), None):
            file.path = renamed
            self.notice = f"{name} was renamed to {renamed.name}. Your decisions are now saved there."
        elif not file.path.exists():
            file.save_as(file.path)
            self.notice = f"{name} had been moved or deleted, so the whole review was saved there again."
        else:
            self._read_again()

    def _read_again(self) -> None:
        file = self.file
        try:
            self.file = ReviewFile.read(file.path)
            if not self.file.review.query.title:
                raise SuchasError("It holds no query now.")
            self._load()
        except SuchasError:
            name, self.file = file.path.name, file
            file.save_as(self._folder.new_path())
            self.notice = f"Another program damaged {name}. The whole review is now saved as {file.path.name}."
