"""Read JSON and JSON Lines."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from suchas.errors import SuchasError
from suchas.userfiles import headers
from suchas.userfiles.layout import check_schema
from suchas.userfiles.seeds import as_text
from suchas.userfiles.table import SAMPLE, Entry, Table, from_grid

_START = re.compile(r"""\s*(?:\{\s*["'}]|\[\s*["'{\[\]])""")
_BETWEEN = re.compile(r"(?:[\s,\ufeff]|^(?://|#|```).*)*", re.MULTILINE)
# Numbers stay as they were typed: 1.50 is not 1.5.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False)


def looks_like_json(text: str) -> bool:
    return bool(_START.match(text))


def from_json(text: str) -> Table:
    items = records_of(checked_values(text))
    if items and all(isinstance(item, list) for item in items):
        return from_grid(((number, list(map(as_text, item))) for number, item in enumerate(items, 1)), "item")
    column = _name_key([item for item in items[:SAMPLE] if isinstance(item, dict)])
    notes = [f'the names are taken from "{column}". To choose another key, call it "name".']
    return Table(_entries(items, column), notes=() if headers.says_name(column) else notes)


def json_values(text: str) -> Iterator[Any]:
    """Each value in turn, so that one document and a value on each line read alike. Numbers come as text."""
    position = 0
    while (between := _BETWEEN.match(text, position)) and between.end() < len(text):
        value, position = _DECODER.raw_decode(text, between.end())
        yield value


def checked_values(text: str) -> list[Any]:
    """`json_values`, with an error that names the line and the column."""
    try:
        return list(json_values(text))
    except json.JSONDecodeError as error:
        raise SuchasError(
            f"line {error.lineno}, column {error.colno} is not valid JSON ({error.msg}). Correct it there."
        ) from error
    except RecursionError as error:
        raise SuchasError("its JSON is nested too deeply. Give a list of names or of flat objects.") from error


def records_of(values: list[Any]) -> list[Any]:
    """The things in a file's top-level values: names, rows or flat objects."""
    return [_plain(item) for item in (_items(values[0]) if len(values) == 1 else values)]


def _items(value: Any) -> list[Any]:
    """The things in one JSON value, in any of the shapes that people and data frames write."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if "schema" in value and isinstance(value.get("entities"), list):
        check_schema(value["schema"], "it")
        return [_in_columns(entity, value.get("columns")) for entity in value["entities"]]
    lists = [each for each in value.values() if isinstance(each, list)]
    name = next((each for key, each in value.items() if headers.names_things(key)), None)
    if isinstance(name, str):
        return [value]
    if len(lists) == 1:
        return lists[0]
    if isinstance(name, list) and len(lists) == len(value) and len(set(map(len, lists))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    if all(isinstance(each, dict) for each in value.values()):
        if isinstance(name, dict):
            return [{key: column.get(row) for key, column in value.items()} for row in name]
        return [{"name": key, **fields} for key, fields in value.items()]
    if all(_is_label(each) for each in value.values()):
        return [{"name": key, "label": label} for key, label in value.items()]
    raise SuchasError('it holds no one list of things. Write ["Ghana", "Kenya"], or [{"name": "Ghana"}, ...].')


def _is_label(value: Any) -> bool:
    return isinstance(value, str | bool) and as_text(value).lower() in headers.FLAGS


def _in_columns(entity: Any, columns: Any) -> Any:
    """An entity of our JSON export with the attributes that its table showed, in their order."""
    if not (isinstance(columns, list) and _is_ours(entity)):
        return entity
    return entity | {"attributes": {str(column): entity["attributes"].get(str(column), []) for column in columns}}


def _is_ours(item: Any) -> bool:
    return isinstance(item, dict) and "name" in item and isinstance(item.get("attributes"), dict)


def _plain(item: Any) -> Any:
    """Flatten an entity of our own exports to its name, aliases and asserted values."""
    if not _is_ours(item):
        return item
    if "schema" in item:
        check_schema(item["schema"], "it")
    fields = {column: _asserted(values) for column, values in item["attributes"].items()}
    labels = {"label": item["label"]} if "label" in item else {}
    return fields | labels | {"name": item["name"], "aliases": item.get("aliases")}


def _asserted(values: Any) -> Any:
    if isinstance(values, list) and all(isinstance(value, dict) for value in values):
        return [value.get("value") for value in values if not value.get("rival")]
    return values


def _name_key(sample: Sequence[dict[str, Any]]) -> str:
    keys = list({key.strip(): None for item in sample for key in item})
    if not keys:
        return "name"
    rows = [{key.strip(): value for key, value in item.items()} for item in sample]
    cells = [[value if isinstance(value := row.get(key), str) else "" for key in keys] for row in rows]
    first, *second = headers.name_columns(keys, cells)
    if second:
        raise SuchasError(f'the names are split between "{keys[first]}" and "{keys[second[0]]}". Join them as "name".')
    return keys[first]


def _entries(items: Sequence[Any], column: str) -> Iterator[Entry]:
    spellings = {column.casefold(): column}
    for number, item in enumerate(items, 1):
        if isinstance(item, dict):
            fields = {spellings.setdefault(key.strip().casefold(), key.strip()): value for key, value in item.items()}
            if any(fields.values()):
                yield Entry(f"item {number}", fields.pop(column, None), fields)
        elif isinstance(item, list) or as_text(item):
            yield Entry(f"item {number}", item, {})
