"""The collections of like objects in parsed JSON, as tables."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from suchas.markup.embedded import leaves

Path = tuple[str, ...]
Row = dict[Path, list[str]]

_DEEPEST, _DEEPEST_CACHE = 20, 5
_FEWEST_ROWS = 3
_MOST_INHERITED = 12
_EMPTIEST = 20  # cells for each that is filled; past this, the rarest columns are left out
_TYPE_KEYS = ("@type", "__typename")
_REFERENCE_KEYS = ("@id", "__ref")


class JsonTable(NamedTuple):
    """Each row has its values by the keys that lead to them."""

    rows: list[Row]

    def html(self) -> str:
        """Nested keys become dotted headers, and the values of an array the lines of a cell."""
        known = {path for row in self.rows for path in row}
        # Some rows may give a thing as an object with a name, and others as that name alone.
        moved = {path: (*path, "name") for path in known if (*path, "name") in known}
        rows = (
            [{moved.get(path, path): values for path, values in row.items()} for row in self.rows]
            if moved
            else self.rows
        )
        counts = Counter(path for row in rows for path in row if not path or path[-1] not in ("@context", *_TYPE_KEYS))
        kept = dict(counts.most_common(_EMPTIEST * counts.total() // len(self.rows) + 1))
        paths = [path for path in counts if path in kept]
        # JSON-LD wraps each entry of a list in an "item".
        titles = (".".join(path[1:] if path[1:] and path[0] in ("item", "node") else path) for path in paths)
        head = "".join(f"<th>{escape(title)}" for title in titles)
        cells = ("".join("<td>" + "<br>".join(map(escape, row.get(path, ()))) for path in paths) for row in rows)
        return f"<table><thead><tr>{head}<tbody><tr>{'<tr>'.join(cells)}</table>"


def json_tables(data: Any) -> list[JsonTable]:
    """A table for each collection. Collections at one path are joined, and their rows get their parents' values."""
    kinds: dict[tuple[Path, str], list[tuple[int, Any, Row]]] = defaultdict(list)
    for number, (path, member, inherited) in enumerate(_members(data, (), {}, 0)):
        declared = (str(member[name]) for name in _TYPE_KEYS if isinstance(member, dict) and name in member)
        kinds[path, next(declared, "")].append((number, member, inherited))
    # Types that have the same few keys, as a concert and a play do, are one collection.
    joined: dict[object, list[tuple[int, Any, Row]]] = defaultdict(list)
    for (path, kind), own in kinds.items():
        joined[path, frozenset(own[0][1]) if kind and len(own[0][1]) > _FEWEST_ROWS else kind] += own
    objects = (member for own in kinds.values() for _, member, _ in own if isinstance(member, dict))
    named = {str(one["@id"]): one for one in objects if "@id" in one and len(one) > 1} | _entries(data)
    collections = (sorted(own, key=itemgetter(0)) for own in joined.values() if len(own) >= _FEWEST_ROWS)
    return [JsonTable([_row(member, inherited, named) for _, member, inherited in own]) for own in collections]


def _entries(data: Any, depth: int = 0) -> dict[str, Any]:
    """The objects of a GraphQL client's cache, by the keys that others refer to them by."""
    if not isinstance(data, dict | list) or depth > _DEEPEST_CACHE:
        return {}
    if isinstance(data, dict) and any(":" in name for name in data):
        return data
    inner = data.values() if isinstance(data, dict) else data
    return {name: entry for part in inner for name, entry in _entries(part, depth + 1).items()}


def _members(data: Any, path: Path, inherited: Row, depth: int) -> Iterator[tuple[Path, Any, Row]]:
    """Each member of an array, or of an object that maps identifiers to objects."""
    if depth > _DEEPEST or not isinstance(data, dict | list):
        return
    members = list(data.values()) if isinstance(data, dict) else data
    if isinstance(data, dict) and _are_columns(members):
        rows = zip(*members, strict=True)
        yield from (((*path, "*"), dict(zip(data, row, strict=True)), inherited) for row in rows)
    if isinstance(data, list) or _are_alike(members):
        if isinstance(data, dict) and any(" " in name for name in data):  # the keys are names, and no identifiers
            members = [{"key": name} | member for name, member in data.items()]
        for member in members:
            yield (*path, "*"), member, inherited
            yield from _members(member, (*path, "*"), inherited, depth + 1)
        return
    if path.count("*") > 1 and path[-1] == "*":
        own = [((*path[-2:-1], name), [value]) for name, value in data.items() if isinstance(value, str)]
        inherited = dict(own[:_MOST_INHERITED])
    for name, inner in data.items():
        yield from _members(inner, (*path, name), inherited, depth + 1)


def _are_columns(values: list[Any]) -> bool:
    """Whether values are arrays of one length, of plain values."""
    lengths = {len(value) if isinstance(value, list) else 0 for value in values}
    return len(values) > len(lengths) == 1 <= min(lengths) and not any(
        isinstance(own[0], dict | list) for own in values
    )


def _are_alike(values: list[Any]) -> bool:
    """Whether values are all objects, most of them with the same keys or with a declared type."""
    if len(values) < _FEWEST_ROWS or not all(isinstance(value, dict) for value in values):
        return False
    keys = Counter(name for value in values for name in value)
    return any(count > len(values) / 2 for count in keys.values())


def _row(member: Any, inherited: Row, named: dict[str, Any]) -> Row:
    """A reference to another object brings in that object's values."""
    if isinstance(member, list):
        member = {f"column {number}": value for number, value in enumerate(member, 1)}
    row: Row = {}
    for path, text in leaves(member):
        is_reference = path[1:] and path[-1] in _REFERENCE_KEYS and text in named
        found = leaves(named[text], path[:-1]) if is_reference else [(path or ("value",), text)]
        for whole, value in islice(found, _MOST_INHERITED):
            row.setdefault(whole, []).append(value)
    row = {path: list(dict.fromkeys(values)) for path, values in row.items()} if named else row
    return row | {path: values for path, values in inherited.items() if path not in row}
