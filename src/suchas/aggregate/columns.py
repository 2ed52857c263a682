"""Align the columns of many pages, by their labels and by their values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from suchas.claims import Claim
from suchas.text.folding import key

_FEWEST_SHARED = 3
_SAME_VALUES = 0.7  # the agreement at which two labels are one column
_SAME_LABEL = 0.4  # the agreement under which one label is two columns
_SAMPLE = 40


@dataclass
class Column:
    name: str
    cells: dict[int, list[Claim]] = field(default_factory=dict)  # by member
    asked: bool = False  # one of the seeds' columns

    def add(self, other: Column) -> None:
        for member, claims in other.cells.items():
            self.cells.setdefault(member, []).extend(claims)


def align(claims: Iterable[Claim], asked: Sequence[str]) -> list[Column]:
    """The seeds' columns, then the new ones in the order in which they were first claimed."""
    columns = {name: Column(name, asked=True) for name in asked}
    by_key = {key(name): column for name, column in reversed(columns.items()) if key(name)}
    strands: dict[tuple[int, str], Column] = {}
    for claim in claims:
        column = columns.get(claim.column) or strands.get(strand := (claim.witness.origin, claim.column))
        if column is None:
            column = strands[strand] = by_key.get(key(claim.column)) or Column(claim.column)
        column.cells.setdefault(claim.member, []).append(claim)
    aligned = [(column, set[int]()) for column in columns.values()]
    for (origin, _), new in strands.items():
        if not new.asked:
            _place(new, origin, aligned)
    return [column for column, _ in aligned]


def _place(new: Column, origin: int, aligned: list[tuple[Column, set[int]]]) -> None:
    """Two columns of one table stay two. One that contradicts an earlier column of its name gets a number."""
    label, namesakes = key(new.name), 0
    for column, origins in aligned:
        same_label = key(column.name) == label
        namesakes += column.name == new.name or column.name.startswith(f"{new.name} (")
        if origin in origins or (column.asked and _is_record(new) and _has_origin(column, origin)):
            continue
        agreement = _agreement(new, column)
        if (same_label and (agreement is None or agreement >= _SAME_LABEL)) or (agreement or 0) >= _SAME_VALUES:
            if not column.asked:
                column.add(new)
                origins.add(origin)
            return
    if namesakes:
        new.name = f"{new.name} ({namesakes + 1})"
    aligned.append((new, {origin}))


def _is_record(column: Column) -> bool:
    return next(iter(column.cells.values()))[0].witness.is_record


def _has_origin(column: Column, origin: int) -> bool:
    return any(claim.witness.origin == origin for claims in column.cells.values() for claim in claims)


def _agreement(one: Column, other: Column) -> float | None:
    """The share of their common members on which two columns agree, or None if they have too few."""
    shared = [member for member in one.cells if member in other.cells][:_SAMPLE]
    if len(shared) < _FEWEST_SHARED:
        return None
    spelt = ([{key(claim.text) for claim in column.cells[member]} for member in shared] for column in (one, other))
    return sum(not ours.isdisjoint(theirs) for ours, theirs in zip(*spelt, strict=True)) / len(shared)
