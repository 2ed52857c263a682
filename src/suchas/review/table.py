"""The table that a review holds, and how a new ranking takes its place without losing the reviewer's work."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from suchas.export.rows import cell_text
from suchas.model import ACCEPTED, Entity
from suchas.result import Result
from suchas.review.edits import with_blanks_filled
from suchas.review.rows import Row, row_key, row_names, shown
from suchas.review.state import Review, ReviewedRow


@dataclass(frozen=True)
class Table:
    """A run's result, before the reviewer's edits. Those are applied each time that it is shown."""

    found: Result
    fingerprint: str = ""  # the review's when the run was made; empty if there was no run
    added: tuple[str, ...] = ()  # the columns that it has only because the reviewer added them

    def current(self, review: Review) -> Result:
        """`found`, less any added column that has since been undone."""
        undone = set(self.added).difference(review.added_columns)
        if not undone:
            return self.found
        entities = (
            replace(entity, attributes={c: values for c, values in entity.attributes.items() if c not in undone})
            for entity in self.found
        )
        return replace(self.found, entities=tuple(entities), columns=_without(self.found.columns, undone))


@dataclass(frozen=True)
class Changes:
    """How one table differs from another, for someone about to export it."""

    added: list[str]  # names that join the set
    removed: list[str]
    cells: list[tuple[str, str, str, str]]  # in rows that stay: the name, the column, the old text and the new
    added_columns: tuple[str, ...]
    removed_columns: tuple[str, ...]
    reordered: bool


def in_set(row: ReviewedRow, review: Review) -> bool:
    """Whether the row is a member: by its verdict if it has one, or else by its score."""
    if row.verdict is not None:
        return row.verdict
    return review.query.fill or row.entity.seed or row.entity.score >= ACCEPTED


def chosen_rows(table: Table, review: Review, which: str = "set") -> Result:
    """What is exported: the "set", only the examples and "accepted" rows, or "all" but the rejected."""
    is_chosen: dict[str, Callable[[ReviewedRow], bool]] = {
        "set": lambda row: in_set(row, review),
        "accepted": lambda row: row.entity.seed and not review.query.fill,
        "all": lambda row: True,
    }
    found, chosen = table.current(review), []
    for row in review.reviewed_rows(found):
        if row.verdict:  # an export goes by the score, and the reviewer has settled it
            chosen.append(replace(row.entity, score=1.0))
        elif row.verdict is None and is_chosen[which](row):
            chosen.append(row.entity)
    if not review.query.fill:
        chosen.sort(key=lambda entity: entity.score < ACCEPTED)
    return review.result_of(found, chosen)


def decisions_only(review: Review) -> Table:
    """The table of a review that holds none: its examples, and the rows that its decisions name."""
    seeds = review.query.seeds
    examples = {row_key(seed.name) for seed in seeds}
    names = [name for row in review.rows.all() for name in row.source_names if row_key(name) not in examples]
    labels = review.labels()
    entities = [Entity(seed.name, 1.0, seed.aliases, seed=True, attributes=seed.cells()) for seed in seeds]
    entities += [Entity(shown(name), float(labels.get(name, False))) for name in names]
    entities.sort(key=lambda entity: entity.score < ACCEPTED)
    columns = dict.fromkeys(column for seed in seeds for column in seed.attributes)
    return Table(Result(tuple(entities), tuple(columns), about=review.about))


def replaced(table: Table, run: Table, review: Review) -> Table:
    """The table that `run` gives, with every row and column of `table` that the reviewer has worked on."""
    old, new = table.current(review), run.found
    before = _by_row(old.entities, review)
    kept_columns = review.kept_columns()
    by_name = dict(zip(map(row_key, row_names(entity.name for entity in old)), old, strict=True))
    columns = (*new.columns, *(column for column in kept_columns if column in old.columns))
    entities: list[Entity] = []
    seen: set[Row] = set()
    for name, entity, row in zip(row_names(e.name for e in new), new, review.rows.match(new.entities), strict=True):
        if row is None or row not in before:
            earlier = by_name.get(row_key(name))
            entities.append(with_blanks_filled(entity, earlier, kept_columns) if earlier else entity)
        elif not (row.absorbed and table.fingerprint):
            entities.append(_kept_in_set(entity, before[row][0], row, columns))
        elif row not in seen:  # the run may have joined the merged rows itself, and then by a vote of its own
            rescored = (replace(with_blanks_filled(e, entity, columns), score=entity.score) for e in before[row])
            entities += [_kept_in_set(now, e, row, columns) for now, e in zip(rescored, before[row], strict=True)]
        seen.update([row] if row else [])
    for row, group in before.items():
        if row not in seen and (row.verdict is not None or row.is_edited):
            entities += [replace(e, score=0.0, seed=False) if row.verdict is False else e for e in group]
    if not review.query.fill:
        entities.sort(key=lambda entity: entity.score < ACCEPTED)
    found = replace(new.reordered(entities), columns=tuple(dict.fromkeys(columns)))
    return Table(found, run.fingerprint, _added(table, review))


def with_added_columns(table: Table, run: Table, review: Review) -> Table:
    """`table` with the cells that `run` found for the columns newly added, and with nothing else changed."""
    old = table.current(review)
    columns = _without(review.added_columns, old.columns)
    if not columns:
        return table
    by_name = dict(zip(map(row_key, row_names(entity.name for entity in run.found)), run.found, strict=True))
    entities = (
        with_blanks_filled(entity, by_name.get(row_key(name), entity), columns)
        for name, entity in zip(row_names(entity.name for entity in old), old, strict=True)
    )
    found = replace(old, entities=tuple(entities), columns=(*old.columns, *columns))
    return Table(found, table.fingerprint, _added(table, review))


def compare(before: Table, after: Table, review: Review) -> Changes:
    old, new = (
        {row_key(row.name): row.entity for row in review.reviewed_rows(table.current(review)) if in_set(row, review)}
        for table in (before, after)
    )
    old_columns, new_columns = (review.columns(table.current(review)) for table in (before, after))
    shared = [column for column in old_columns if column in new_columns]
    staying = [key for key in new if key in old]
    texts = (
        (new[key].name, column, cell_text(old[key], column), cell_text(new[key], column))
        for key in staying
        for column in shared
    )
    return Changes(
        added=[entity.name for key, entity in new.items() if key not in old],
        removed=[entity.name for key, entity in old.items() if key not in new],
        cells=[cell for cell in texts if cell[2] != cell[3]],
        added_columns=_without(new_columns, old_columns),
        removed_columns=_without(old_columns, new_columns),
        reordered=staying != [key for key in old if key in new],
    )


def _kept_in_set(entity: Entity, earlier: Entity, row: Row, columns: Sequence[str]) -> Entity:
    """`entity` as a new run gives it, but with the values and the place in the set that the reviewer saw."""
    if not (row.verdict or row.is_edited):
        return entity
    stays = row.verdict is not False and entity.score < ACCEPTED <= earlier.score
    # The run takes an accepted row for an example. It is one only for as long as the verdict stands.
    entity = replace(entity, score=earlier.score if stays else entity.score, seed=entity.seed and earlier.seed)
    return with_blanks_filled(entity, earlier, columns)


def _by_row(entities: Sequence[Entity], review: Review) -> dict[Row, list[Entity]]:
    groups: dict[Row, list[Entity]] = {}
    for entity, row in zip(entities, review.rows.match(entities), strict=True):
        if row:
            groups.setdefault(row, []).append(entity)
    return groups


def _added(table: Table, review: Review) -> tuple[str, ...]:
    return _without(review.added_columns, _without(table.found.columns, table.added))


def _without(columns: Sequence[str], others: Sequence[str] | set[str]) -> tuple[str, ...]:
    return tuple(column for column in dict.fromkeys(columns) if column not in others)
