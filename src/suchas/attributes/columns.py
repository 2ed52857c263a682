"""Align the columns of many pages, by their labels and by their values."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from heapq import nsmallest
from itertools import islice

from suchas.attributes.claims import Claim, Witness
from suchas.text.folding import key, words
from suchas.text.wordlists import CONNECTORS

_FEWEST_SHARED = 3
_SAME_VALUES = 0.7  # the agreement at which two labels are one column
_SAME_LABEL = 0.4  # the agreement under which one label is two columns
_SAMPLE = 12
_INDEXED = 40  # members, by whose values a column is found
_MOST_ALIKE = 8  # columns found by one value
_LONGEST_LABEL = 6  # words
_POSITIONS = re.compile(
    r"(?i)(?:ranking|rk|pos|no|nr|s\W*no|sl\W*no|order|column \d+|notes?|refs?|references?)\b\W*(?:\(.*)?"
)
_SMALL = frozenset(CONNECTORS.split()) - {"a", "s", "to", "from", "by", "in", "for"}


@dataclass
class Column:
    name: str
    asked: bool = False  # one of the seeds' columns
    is_namesake: bool = False  # an earlier column has its label and other values
    cells: dict[int, list[Claim]] = field(default_factory=dict)  # by member
    witnesses: set[Witness] = field(default_factory=set)  # those that gave it a whole column
    _spellings: dict[int, set[str]] = field(default_factory=dict)

    @property
    def digresses(self) -> bool:
        return all(witness.digresses for witness in self.witnesses)

    def add(self, other: Column) -> None:
        self.witnesses |= other.witnesses
        for member, claims in other.cells.items():
            self.cells.setdefault(member, []).extend(claims)

    def spellings(self, member: int) -> set[str]:
        if member not in self._spellings:
            self._spellings[member] = {key(claim.text) for claim in self.cells[member]}
        return self._spellings[member]

    def agreement(self, other: Column, judges: Set[int]) -> float | None:
        """The share of their common members among `judges` on which two columns agree, or None if they have too few."""
        shared = list(islice((n for n in self.cells if n in other.cells and n in judges), _SAMPLE))
        if len(shared) < _FEWEST_SHARED:
            return None
        return sum(not self.spellings(n).isdisjoint(other.spellings(n)) for n in shared) / len(shared)


def is_well_named(label: str) -> bool:
    """Whether a label means anything away from its table: "Rank", "(km)", "W", "Senate with" and "1st" do not."""
    found = words(label.partition("(")[0])
    figures = sum(word[0].isdigit() for word in found)
    if not 0 < len(found) <= _LONGEST_LABEL or figures > 1 or figures == len(found) or re.fullmatch("[A-Za-z]", label):
        return False
    return found[-1] not in _SMALL and "#" not in label and "rank" not in found and not _POSITIONS.fullmatch(label)


def align(claims: Iterable[Claim], asked: Sequence[str], judges: Set[int]) -> list[Column]:
    """The seeds' columns, then the new ones in the order first claimed. The members in `judges` tell which are one."""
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
    aligned = _Aligned(judges)
    for column in columns.values():
        aligned.append(column)
    for new in labelled.values():
        if not new.asked:
            aligned.place(new)
    return aligned.columns


class _Aligned:
    """The columns so far, indexed by label and by value, so that a new one is compared with only a few."""

    def __init__(self, judges: Set[int]) -> None:
        self.columns: list[Column] = []
        self._judges = judges
        self._names: set[str] = set()
        self._repeats: Counter[str] = Counter()
        self._index: dict[tuple[int, str], list[int]] = {}  # by member and value; member -1 stands for the label

    def place(self, new: Column) -> None:
        """Two columns of one table stay two. One that repeats a seeds' column under another label is dropped."""
        for n in sorted({n for entry in self._entries(new) for n in self._index.get(entry, ())}):
            column = self.columns[n]
            if not new.witnesses.isdisjoint(column.witnesses):
                continue
            agreement, same_label = new.agreement(column, self._judges), key(column.name) == key(new.name)
            if same_label if agreement is None else agreement >= (_SAME_LABEL if same_label else _SAME_VALUES):
                # Like values under another label, on a page about something else, add little but noise.
                if not column.asked and (same_label or column.digresses or not new.digresses):
                    column.add(new)
                    self._enter(new, n)
                return
        name = new.name
        while new.name in self._names:
            self._repeats[name] += 1
            new.name, new.is_namesake = f"{name} ({self._repeats[name] + 1})", True
        self.append(new)

    def append(self, column: Column) -> None:
        self._enter(column, len(self.columns))
        self._names.add(column.name)
        self.columns.append(column)

    def _enter(self, column: Column, number: int) -> None:
        for entry in self._entries(column):
            if len(held := self._index.setdefault(entry, [])) < _MOST_ALIKE:
                held.append(number)

    def _entries(self, column: Column) -> list[tuple[int, str]]:
        sample = nsmallest(_INDEXED, (n for n in column.cells if n in self._judges))
        return [(-1, key(column.name)), *((n, text) for n in sample for text in column.spellings(n))]
