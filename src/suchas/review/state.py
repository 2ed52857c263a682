"""Replay a review's decisions, and apply them to the seeds and to the result."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from suchas import demo
from suchas.errors import SuchasError
from suchas.model import Entity, Seed
from suchas.result import Result
from suchas.review.entries import Decision, Entry, Query, Title, View
from suchas.review.rows import REPEAT, Row, Rows, row_key, row_names, shown
from suchas.userfiles.seeds import distinct


class ReviewedRow(NamedTuple):
    """A row of the table as the reviewer has left it."""

    found_as: str  # its name before any edit, which tells it from every other row
    entity: Entity
    decided: Row | None

    @property
    def name(self) -> str:
        """What a decision calls it."""
        return self.decided.name if self.decided else self.found_as

    @property
    def verdict(self) -> bool | None:
        return self.decided.verdict if self.decided else None


class Review:
    """The latest query of a review file, and the decisions that have not been undone."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.query, self.view, title = Query(), View(), ""
        self.decisions: list[Decision] = []
        for entry in entries:
            if isinstance(entry, Query):
                self.query, self.view = entry, View()
            elif isinstance(entry, View):
                self.view = entry
            elif isinstance(entry, Title):
                title = entry.text
            elif entry.action == "undo":
                del self.decisions[-1:]
            else:
                self.decisions.append(entry)
        self.title = title or self.query.title
        self.rows = Rows()
        self.added_columns: list[str] = []
        self.column_states: dict[str, str] = {}  # "keep", "hide" or "remove"
        for decision in self.decisions:
            self._replay(decision)

    @property
    def about(self) -> str:
        return self.query.about or self.query.category

    @property
    def negatives(self) -> tuple[str, ...]:
        return tuple(name for name, member in self.labels().items() if not member)

    def default_sources(self) -> list[str | Path] | None:
        """The sources to read when the caller names none. None means the web, and only for a review made on it.

        Names from someone's own files may be private, so they never go to a search provider by default.
        """
        if self.query.source == "web":
            return None
        if self.query.source == "demo":
            return [demo.PAGES]
        if self.query.sources:
            return list(self.query.sources)
        raise SuchasError(
            "The review was made from your own sources, so its names are not sent to a search provider. "
            "Name those sources with --from (sources= in Python)."
        )

    def labels(self) -> dict[str, bool]:
        """Whether each accepted or rejected name is a member. A verdict on a namesake says nothing of the name."""
        judged = ((name, row.verdict) for row in self.rows.all() for name in row.source_names)
        return {name: verdict for name, verdict in judged if verdict is not None and REPEAT not in name}

    def kept_columns(self) -> list[str]:
        """The columns that no new ranking may drop: those that the reviewer kept, added or typed in."""
        typed = (column for row in self.rows.all() for column, values in row.cells.items() if values)
        kept = (column for column, state in self.column_states.items() if state == "keep")
        return self._not_removed((*self.added_columns, *kept, *typed))

    def seeds(self, base: Sequence[Seed] = ()) -> list[Seed]:
        """`base`, the review's own examples and the accepted rows, once each and without the rejected."""
        accepted = [Seed(row.found_as) for row in self.rows.all() if row.verdict and REPEAT not in row.found_as]
        seeds: dict[Row | str, Seed] = {}
        for seed in distinct((*base, *self.query.seeds, *accepted)):
            row = self.rows.get(seed.name, *seed.aliases)
            if row is None or row.verdict is not False:
                seeds.setdefault(row or seed.name, self._reviewed_seed(seed, row))
        return list(seeds.values())

    def rows_to_fill(self) -> list[Seed]:
        """Every row of the query, repeats included, with the values typed since."""
        seeds = self.query.seeds
        rows = map(self.rows.get, row_names(seed.name for seed in seeds))
        return [self._reviewed_seed(seed, row) for seed, row in zip(seeds, rows, strict=True)]

    def fingerprint(self) -> str:
        """A digest of all that a run is given. A table is up to date for as long as this stays the same."""
        seeds, negatives = (self.rows_to_fill(), ()) if self.query.fill else (self.seeds(), self.negatives)
        # A category's members are seeds too, so what is typed for them counts although the query does not list them.
        typed = [(row.found_as, row.cells) for row in self.rows.all() if row.cells and self.query.category]
        given = [replace(self.query, seeds=tuple(seeds)).to_dict(), negatives, typed]
        return hashlib.sha256(json.dumps(given).encode()).hexdigest()[:16]

    def reviewed_rows(self, result: Result) -> list[ReviewedRow]:
        """The rows of `result`, split, merged, renamed and corrected. The rejected keep their places."""
        entities = self.rows.with_splits(result.entities)
        groups: dict[Row | str, list[tuple[str, Entity]]] = {}
        names = row_names(entity.name for entity in entities)
        for name, entity, row in zip(names, entities, self.rows.match(entities), strict=True):
            groups.setdefault(row or name, []).append((name, entity))
        return [
            ReviewedRow(group[0][0], row.apply([entity for _, entity in group]), row)
            if isinstance(row, Row)
            else ReviewedRow(*group[0], None)
            for row, group in groups.items()
        ]

    def columns(self, result: Result) -> list[str]:
        """The columns of `result` and those that the reviewer brought in, less the removed."""
        return self._not_removed((*result.columns, *self.kept_columns()))

    def apply(self, result: Result) -> Result:
        """`result` with the reviewer's edits, and without the rejected rows and the removed columns."""
        if not self.decisions:
            return result
        return self.result_of(result, [row.entity for row in self.reviewed_rows(result) if row.verdict is not False])

    def result_of(self, found: Result, entities: Iterable[Entity]) -> Result:
        """A result of `entities`, which are some of the reviewed rows of `found`."""

        def explain(name: str) -> str:
            row = self.rows.get(name)
            if row and row.verdict is False:
                return f'"{row.name}" was rejected in the review, so it is left out and counts against its lists.'
            return found.explain(shown(row.found_as) if row else name)

        def without_removed(entity: Entity) -> Entity:
            return replace(entity, attributes={c: entity.attributes[c] for c in self._not_removed(entity.attributes)})

        kept = map(without_removed, entities) if "remove" in self.column_states.values() else entities
        return replace(found, entities=tuple(kept), columns=tuple(self.columns(found)), explainer=explain)

    def _not_removed(self, columns: Iterable[str]) -> list[str]:
        return [column for column in dict.fromkeys(columns) if self.column_states.get(column) != "remove"]

    def _reviewed_seed(self, seed: Seed, row: Row | None) -> Seed:
        # A heading with no value asks for a column. A correction in a column that the pages supplied is not passed on,
        # since one example would redefine that column.
        kept = (column for column, state in self.column_states.items() if state == "keep")
        attributes = {**seed.attributes, **{column: () for column in kept if column not in seed.attributes}}
        aliases = seed.aliases
        if row:
            asked = {*seed.attributes, *self.added_columns}
            attributes |= {column: values for column, values in row.cells.items() if column in asked}
            merged = (name for name in row.source_names if row_key(name) != row_key(seed.name) and REPEAT not in name)
            aliases = tuple(name for name in dict.fromkeys((*aliases, *merged)) if name not in row.wrong_aliases)
        return Seed(seed.name, {column: attributes[column] for column in self._not_removed(attributes)}, aliases)

    def _replay(self, decision: Decision) -> None:
        if decision.action == "column":
            self.added_columns.append(decision.column)
            self.column_states.pop(decision.column, None)
            for name, text in decision.examples.items():
                row = self.rows.open(name)
                row.verdict, row.cells[decision.column] = True, (text,)
        elif decision.action in ("keep", "hide", "remove"):
            self.column_states[decision.column] = decision.action
        elif decision.action == "reset":
            self.column_states.pop(decision.column, None)
        else:
            self.rows.replay(decision)
