"""What was decided about each row, and which entities of a result a row stands for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from suchas.model import Entity
from suchas.review.edits import corrected, merged, split_off
from suchas.review.entries import VERDICTS, Decision
from suchas.userfiles.seeds import name_key

REPEAT = "\t"  # no name holds a tab, so "Paris<TAB>2" can stand for the second row called Paris


@lru_cache(maxsize=1 << 17)  # each decision looks up every row of the table again
def row_key(name: str) -> str:
    """What all spellings of one row's name share. The first of several namesakes has the key of the name alone."""
    name, mark, number = name.removesuffix(f"{REPEAT}1").partition(REPEAT)
    return name_key(name) + mark + number


def row_names(names: Iterable[str]) -> list[str]:
    """How decisions refer to rows with these names: by the name, with a number if several rows have it."""
    numbered = list(names)
    keys = [row_key(name) for name in numbered]
    uses, seen = Counter(keys), Counter[str]()
    for at, key in enumerate(keys):
        if uses[key] > 1:
            seen[key] += 1
            numbered[at] += f"{REPEAT}{seen[key]}"
    return numbered


def shown(name: str) -> str:
    """A row's name without its number."""
    return name.partition(REPEAT)[0]


@dataclass(eq=False)
class Row:
    """Everything decided about one thing."""

    name: str  # as the table shows it
    found_as: str  # as the sources spell it; unchanged by a rename
    named: bool = False  # the reviewer chose `name`
    verdict: bool | None = None
    cells: dict[str, tuple[str, ...]] = field(default_factory=dict)
    absorbed: list[Row] = field(default_factory=list)  # the rows merged into this one
    wrong_aliases: dict[str, bool] = field(default_factory=dict)  # each, and whether it was split off as a row

    @property
    def source_names(self) -> list[str]:
        """The names to look for in the sources: several after a merge."""
        return [self.found_as, *(name for row in self.absorbed for name in row.source_names)]

    @property
    def is_edited(self) -> bool:
        return bool(self.named or self.cells or self.absorbed or self.wrong_aliases)

    def apply(self, found: Sequence[Entity]) -> Entity:
        """The one entity that the row's `found` entities make, once edited."""
        if not self.is_edited and len(found) == 1:
            return found[0]
        # The values of the row that was merged into stand. A rename to another row's name is such a merge.
        own = {row_key(name) for name in self.source_names}
        lead = row_key(shown(self.found_as if row_key(self.name) in own else self.name))
        first, *rest = sorted(found, key=lambda entity: row_key(entity.name) != lead)
        for row in self.absorbed:
            for column, texts in row.cells.items():
                rest = [corrected(e, column, texts) if row_key(e.name) == row_key(row.found_as) else e for e in rest]
        entity = merged([first, *rest], shown(self.name) if self.named else first.name)
        for column, texts in self.cells.items():
            entity = corrected(entity, column, texts)
        return replace(entity, aliases=tuple(alias for alias in entity.aliases if alias not in self.wrong_aliases))


class Rows:
    """The rows that decisions have touched, by the key of each name that they have had."""

    def __init__(self) -> None:
        self._rows: dict[str, Row] = {}
        self._keys: dict[Row, list[str]] = {}  # also of absorbed rows, which a split brings back

    def all(self) -> list[Row]:
        return list(dict.fromkeys(self._rows.values()))

    def get(self, *names: str) -> Row | None:
        """The row with one of these spellings, best first."""
        return next((self._rows[key] for key in map(row_key, names) if key in self._rows), None)

    def open(self, name: str) -> Row:
        """The row of this name, made if there is none."""
        return self._rows.get(row_key(name)) or self._register(Row(name, name), name)

    def replay(self, decision: Decision) -> None:
        if decision.action in VERDICTS:
            for name in decision.names or [decision.name]:
                self.open(name).verdict = VERDICTS[decision.action]
            return
        row = self.open(decision.name)
        if decision.action == "correct":
            row.cells[decision.column] = decision.values
        elif decision.action in ("unalias", "split"):
            self._detach(row, decision.alias, decision.action == "split")
        elif decision.action == "merge":
            self._merge(row, self.open(decision.to), decision.to)
        elif (other := self.get(decision.to)) is None:
            self._register(row, decision.to)
            row.name, row.named = decision.to, True
        elif other.verdict is False:  # taking a rejected row's name must not reject this row
            self._merge(other, row, decision.to)
        else:
            self._merge(row, other, decision.to)

    def match(self, entities: Sequence[Entity]) -> list[Row | None]:
        """Each entity's row, if it has one. An alias counts only for a name that no entity has as its own."""
        if not self._rows:
            return [None] * len(entities)
        keys = [row_key(name) for name in row_names(entity.name for entity in entities)]
        rows = [self._rows.get(key) for key in keys]
        unmatched = {row_key(name) for row in self.all() for name in row.source_names}.difference(keys)
        for at, entity in enumerate(entities if unmatched else ()):
            if rows[at] is None and (key := next((k for k in map(row_key, entity.aliases) if k in unmatched), None)):
                rows[at] = self._rows[key]
                unmatched.remove(key)
        return rows

    def with_splits(self, entities: Sequence[Entity]) -> Sequence[Entity]:
        """`entities`, each followed by those that were split off it."""
        if not any(any(row.wrong_aliases.values()) for row in self.all()):
            return entities
        keys, parts = {row_key(entity.name) for entity in entities}, []
        for entity, row in zip(entities, self.match(entities), strict=True):
            new = []
            for alias, is_row in row.wrong_aliases.items() if row else ():
                if is_row and row_key(alias) != row_key(entity.name):
                    entity, part = split_off(entity, alias)
                    new += [part] if row_key(alias) not in keys else []
                    keys.add(row_key(alias))
            parts += [entity, *new]
        return parts

    def _register(self, row: Row, name: str) -> Row:
        self._rows[row_key(name)] = row
        self._keys.setdefault(row, []).append(row_key(name))
        return row

    def _point(self, row: Row, target: Row) -> None:
        self._rows.update(dict.fromkeys(self._keys[row], target))
        for absorbed in row.absorbed:
            self._point(absorbed, target)

    def _merge(self, row: Row, target: Row, name: str) -> None:
        target.name, target.named = name, True
        if row is target:
            return
        self._point(row, target)
        target.absorbed += [row, *row.absorbed]
        row.absorbed = []
        if target.verdict is None and row.verdict:  # a rejected duplicate says nothing against the row it joins
            target.verdict = True

    def _detach(self, row: Row, alias: str, as_row: bool) -> None:
        key = row_key(alias)
        as_row = as_row and key not in (row_key(row.name), row_key(row.found_as))
        if as_row and (absorbed := next((each for each in row.absorbed if key in self._keys[each]), None)):
            row.absorbed.remove(absorbed)
            self._point(absorbed, absorbed)
        else:
            row.wrong_aliases[alias] = as_row
            if as_row and key not in self._rows:
                self.open(alias).named = True
