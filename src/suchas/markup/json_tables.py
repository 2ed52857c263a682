"""The collections of like objects in parsed JSON, as tables."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple

from suchas.markup.embedded import leaves

Path = tuple[str, ...]
Row = dict[Path, list[str]]

_DEEPEST = 20
_FEWEST_ROWS = 3
_MOST_INHERITED = 12
_EMPTIEST = 20  # cells for each that is filled; past this, the rarest columns are left out
_TYPE_KEYS = ("@type", "__typename")


class JsonTable(NamedTuple):
    """Each row has its values by the keys that lead to them."""

    rows: list[Row]

    def html(self) -> str:
        """Nested keys become dotted headers, and the values of an array the lines of a cell."""
        counts = Counter(
            path for row in self.rows for path in row if not path or path[-1] not in ("@context", *_TYPE_KEYS)
        )
        kept = dict(counts.most_common(_EMPTIEST * counts.total() // len(self.rows) + 1))
        paths = [path for path in counts if path in kept]
        # JSON-LD wraps each entry of a list in an "item".
        titles = (".".join(path[1:] if path[1:] and path[0] in ("item", "node") else path) for path in paths)
        head = "".join(f"<th>{escape(title)}" for title in titles)
        cells = ("".join("<td>" + "<br>".join(map(escape, row.get(path, ()))) for path in paths) for row in self.rows)
        return f"<table><thead><tr>{head}<tbody><tr>{'<tr>'.join(cells)}</table>"


def json_tables(data: Any) -> list[JsonTable]:
    """A table for each collection. Collections at one path are joined, and their rows get their parents' values."""
    members: dict[tuple[Path, str], list[tuple[Any, Row]]] = defaultdict(list)
    for path, member, inherited in _members(data, (), {}, 0):
        kind = (
            next((str(member[name]) for name in _TYPE_KEYS if name in member), "") if isinstance(member, dict) else ""
        )
        members[path, kind].append((member, inherited))
    return [JsonTable([_row(*pair) for pair in own]) for own in members.values() if len(own) >= _FEWEST_ROWS]


def _members(data: Any, path: Path, inherited: Row, depth: int) -> Iterator[tuple[Path, Any, Row]]:
    """Each member of an array, or of an object that maps identifiers to objects."""
    if depth > _DEEPEST or not isinstance(data, dict | list):
        return
    members = list(data.values()) if isinstance(data, dict) else data
    if isinstance(data, list) or _are_alike(members):
        for member in members:
            yield (*path, "*"), member, inherited
            yield from _members(member, (*path, "*"), inherited, depth + 1)
        return
    if path.count("*") > 1 and path[-1] == "*":
        own = [((*path[-2:-1], name), [value]) for name, value in data.items() if isinstance(value, str)]
        inherited = dict(own[:_MOST_INHERITED])
    for name, inner in data.items():
        yield from _members(inner, (*path, name), inherited, depth + 1)


def _are_alike(values: list[Any]) -> bool:
    """Whether values are all objects, most of them with the same keys or with a declared type."""
    if len(values) < _FEWEST_ROWS or not all(isinstance(value, dict) for value in values):
        return False
    keys = Counter(name for value in values for name in value)
    return any(count > len(values) / 2 for count in keys.values())


def _row(member: Any, inherited: Row) -> Row:
    if isinstance(member, list):
        member = {f"column {number}": value for number, value in enumerate(member, 1)}
    row: Row = {}
    for path, text in leaves(member):
        row.setdefault(path or ("value",), []).append(text)
    return row | {path: values for path, values in inherited.items() if path not in row}
