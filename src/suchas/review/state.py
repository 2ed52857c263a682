"""Replay a review's decisions, and apply them to the seeds and to the result."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from suchas import demo
from suchas.errors import SuchasError
from suchas.model import Entity, Seed
from suchas.result import Result
from suchas.review.edits import corrected, merged
from suchas.review.entries import Decision, Query
from suchas.userfiles.seeds import distinct, name_key

_VERDICTS = {"accept": True, "reject": False, "clear": None}


@dataclass(eq=False)
class Row:
    """Everything decided about one thing."""

    name: str  # as the table shows it
    source_names: list[str]  # as the sources spell it: several after a merge, and unchanged by a rename
    named: bool = False  # the reviewer chose `name`
    verdict: bool | None = None
    cells: dict[str, tuple[str, ...]] = field(default_factory=dict)


class Review:
    """The latest query of a review file, and the decisions that have not been undone."""

    def __init__(self, entries: Iterable[Query | Decision] = ()) -> None:
        self.query = Query()
        self.decisions: list[Decision] = []
        for entry in entries:
            if isinstance(entry, Query):
                self.query = entry
            elif entry.action == "undo":
                del self.decisions[-1:]
            else:
                self.decisions.append(entry)
        self._rows: dict[str, Row] = {}
        self._added_columns: list[str] = []
        for decision in self.decisions:
            self._replay(decision)

    @property
    def about(self) -> str:
        return self.query.about or self.query.category

    @property
    def rows(self) -> list[Row]:
        return list(dict.fromkeys(self._rows.values()))

    @property
    def negatives(self) -> tuple[str, ...]:
        return tuple(name for name, member in self.labels().items() if not member)

    def default_sources(self) -> list[Path] | None:
        """The sources to read when the caller names none. None means the web, and only for a review made on it.

        Names from someone's own files may be private, so they never go to a search provider by default.
        """
        if self.query.source == "web":
            return None
        if self.query.source == "demo":
            return [demo.PAGES]
        raise SuchasError(
            "The review was made from your own sources, so its names are not sent to a search provider. "
            "Name those sources with --from (sources= in Python)."
        )

    def labels(self) -> dict[str, bool]:
        """Whether each accepted or rejected name is a member."""
        return {name: row.verdict for row in self.rows if row.verdict is not None for name in row.source_names}

    def row(self, *names: str) -> Row | None:
        """What was decided about the thing with these spellings, best first."""
        if not self._rows:
            return None
        return next((self._rows[name] for name in map(name_key, names) if name in self._rows), None)

    def seeds(self, base: Sequence[Seed] = ()) -> list[Seed]:
        """`base`, the review's own examples and the accepted rows, once each and without the rejected."""
        accepted = [Seed(row.source_names[0]) for row in self.rows if row.verdict]
        seeds: dict[Row | str, Seed] = {}
        for seed in distinct((*base, *self.query.seeds, *accepted)):
            row = self.row(seed.name, *seed.aliases)
            if row is None:
                seeds[seed.name] = seed
            elif row.verdict is not False:
                seeds.setdefault(row, self._reviewed_seed(seed, row))
        return list(seeds.values())

    def apply(self, result: Result) -> Result:
        """`result` with its cells corrected, its rows merged and renamed, and the rejected ones left out."""
        if not self._rows:
            return result
        groups: dict[Row | int, list[Entity]] = {}
        for rank, entity in enumerate(result.entities):
            groups.setdefault(self.row(entity.name, *entity.aliases) or rank, []).append(entity)
        entities = tuple(
            _reviewed_entity(group, row) if isinstance(row, Row) else group[0]
            for row, group in groups.items()
            if not isinstance(row, Row) or row.verdict is not False
        )
        typed_columns = (column for row in self.rows for column, values in row.cells.items() if values)

        def explain(name: str) -> str:
            row = self.row(name)
            if row and row.verdict is False:
                return f'"{row.name}" was rejected in the review, so it is left out and counts against its lists.'
            return result.explain(row.source_names[0] if row else name)

        columns = tuple(dict.fromkeys((*result.columns, *typed_columns)))
        return replace(result, entities=entities, columns=columns, explainer=explain)

    def _reviewed_seed(self, seed: Seed, row: Row) -> Seed:
        # A correction in a column that the pages supplied stays out: one example would redefine that column.
        example_columns = {*seed.attributes, *self._added_columns}
        cells = {column: values for column, values in row.cells.items() if column in example_columns}
        aliases = dict.fromkeys(
            (*seed.aliases, *(name for name in row.source_names if name_key(name) != name_key(seed.name)))
        )
        return Seed(seed.name, {**seed.attributes, **cells}, tuple(aliases))

    def _replay(self, decision: Decision) -> None:
        if decision.action == "column":
            self._added_columns.append(decision.column)
            for name, text in decision.examples.items():
                row = self._open_row(name)
                row.verdict, row.cells[decision.column] = True, (text,)
            return
        row = self._open_row(decision.name)
        if decision.action in _VERDICTS:
            row.verdict = _VERDICTS[decision.action]
        elif decision.action == "correct":
            row.cells[decision.column] = decision.values
        else:
            renamed = decision.action == "rename"
            target = self._rows.setdefault(name_key(decision.to), row) if renamed else self._open_row(decision.to)
            target.name, target.named = decision.to, True
            self._merge(row, target)

    def _open_row(self, name: str) -> Row:
        return self._rows.setdefault(name_key(name), Row(name, [name]))

    def _merge(self, row: Row, target: Row) -> None:
        if row is target:
            return
        target.source_names += row.source_names
        target.cells = row.cells | target.cells
        if target.verdict is None and row.verdict:  # a rejected duplicate says nothing against the row it joins
            target.verdict = True
        self._rows = {name: target if other is row else other for name, other in self._rows.items()}


def _reviewed_entity(group: list[Entity], row: Row) -> Entity:
    group.sort(key=lambda entity: name_key(entity.name) != name_key(row.source_names[0]))
    entity = merged(group, row.name if row.named else group[0].name)
    for column, texts in row.cells.items():
        entity = corrected(entity, column, texts)
    return entity
