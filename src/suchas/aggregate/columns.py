"""Align the columns of many pages, by their labels and by their values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from suchas.claims import Claim, Witness
from suchas.text.folding import key

_FEWEST_SHARED = 3
_SAME_VALUES = 0.7  # the agreement at which two labels are one column
_SAME_LABEL = 0.4  # the agreement under which one label is two columns
_SAMPLE = 12


@dataclass
class Column:
    name: str
    asked: bool = False  # one of the seeds' columns
    is_namesake: bool = False  # an earlier column has its label and other values
    cells: dict[int, list[Claim]] = field(default_factory=dict)  # by member
    witnesses: set[Witness] = field(default_factory=set)  # those that gave it a whole column
    _spellings: dict[int, set[str]] = field(default_factory=dict)

    def add(self, other: Column) -> None:
        self.witnesses |= other.witnesses
        for member, claims in other.cells.items():
            self.cells.setdefault(member, []).extend(claims)

    def spellings(self, member: int) -> set[str]:
        if member not in self._spellings:
            self._spellings[member] = {key(claim.text) for claim in self.cells[member]}
        return self._spellings[member]

    def agreement(self, other: Column) -> float | None:
        """The share of their common members on which two columns agree, or None if they have too few."""
        shared = list(islice(filter(other.cells.__contains__, self.cells), _SAMPLE))
        if len(shared) < _FEWEST_SHARED:
            return None
        return sum(not self.spellings(n).isdisjoint(other.spellings(n)) for n in shared) / len(shared)


def align(claims: Iterable[Claim], asked: Sequence[str]) -> list[Column]:
    """The seeds' columns, then the new ones in the order in which they were first claimed."""
    columns = {name: Column(name, asked=True) for name in asked}
    by_key = {key(name): column for name, column in reversed(columns.items()) if key(name)}
    labelled: dict[tuple[Witness, str], Column] = {}
    for claim in claims:
        column = labelled.get(label := (claim.witness, claim.column))
        if column is None:
            column = columns.get(claim.column) or by_key.get(key(claim.column)) or Column(claim.column)
            labelled[label] = column
            column.witnesses.add(claim.witness)
        column.cells.setdefault(claim.member, []).append(claim)
    aligned = list(columns.values())
    for new in labelled.values():
        if not new.asked:
            _place(new, aligned)
    return aligned


def _place(new: Column, aligned: list[Column]) -> None:
    """Two columns of one table stay two. One that repeats a seeds' column under another label is dropped."""
    label = key(new.name)
    for column in aligned:
        if not new.witnesses.isdisjoint(column.witnesses):
            continue
        agreement, same_label = new.agreement(column), key(column.name) == label
        if same_label if agreement is None else agreement >= (_SAME_LABEL if same_label else _SAME_VALUES):
            if not column.asked:
                column.add(new)
            return
    names, name, count = {column.name for column in aligned}, new.name, 1
    while new.name in names:
        count += 1
        new.name, new.is_namesake = f"{name} ({count})", True
    aligned.append(new)
