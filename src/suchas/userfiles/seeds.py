"""Turn what a caller passes as examples into seeds."""

from __future__ import annotations

import datetime
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from suchas import limits
from suchas.errors import LimitError, SuchasError
from suchas.model import Seed, Sheet
from suchas.text.folding import key
from suchas.userfiles.layout import OWN_PREFIX

SeedLike = str | Mapping[str, Any] | Seed

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")  # colours, from a program whose output was piped
_EDGE = "\0\u200b\u2060\ufeff"  # invisible, but not white space to Python
_ALIAS_COLUMN = re.compile(r"alias(es)?|aka|also known as|other names", re.IGNORECASE)


def as_seeds(examples: Iterable[SeedLike]) -> list[Seed]:
    """Seeds from names, mappings with a `name`, or a data frame. Repeats of a name become one seed."""
    return distinct((as_seed(example) for example in _each(examples)), most=limits.SEEDS)


class Rows(list[Seed]):
    """The rows of a sheet, each given the columns that only others have, as blanks."""

    def __init__(self, seeds: Iterable[Seed], header: Sequence[str] = (), names: str = "name") -> None:
        """`header` orders the columns that it has, and `names` is the heading over the names."""
        rows = list(islice(seeds, limits.SEEDS + 1))
        if len(rows) > limits.SEEDS:
            raise LimitError(f"There are more than {limits.SEEDS:,} rows. Split the table.")
        blanks: dict[str, tuple[str, ...]] = {column: () for row in rows for column in row.attributes}
        super().__init__(replace(row, attributes={**blanks, **row.attributes}) for row in rows)
        names = OWN_PREFIX + names if names in blanks else names
        unnamed = ["aliases"] * any(row.aliases for row in rows)
        aliases = next(filter(_ALIAS_COLUMN.fullmatch, (*header, *unnamed)), "")
        self.sheet = Sheet(tuple(filter(None, dict.fromkeys((*(header or [names]), *blanks, aliases)))), names, aliases)


def as_rows(examples: Iterable[SeedLike]) -> Rows:
    """One seed for each row, in order. Repeats and rows without a name stay, and every row has every column."""
    header: Sequence[str]
    given = list(islice(_each(examples), limits.SEEDS + 1))
    if isinstance(examples, Rows):
        header, names = examples.sheet.header, examples.sheet.names
    else:
        header = list(map(as_text, next((row for row in given if isinstance(row, Mapping)), ())))
        names = _name_column(header) or "name"
    return Rows((as_seed(row, needs_name=False) for row in given), header, names)


def distinct(seeds: Iterable[Seed], most: int | None = None) -> list[Seed]:
    """One seed for each name, in the first spelling, with the values and aliases of all its repeats."""
    repeats: dict[str, list[Seed]] = {}
    for seed in seeds:
        group = repeats.setdefault(name_key(seed.name), [])
        if seed not in group[-1:]:
            group.append(seed)
        if most is not None and len(repeats) > most:
            raise LimitError(f"There are more than {most:,} seeds. Keep a sample of them; a few dozen are enough.")
    return [group[0] if len(group) == 1 else _merge(group) for group in repeats.values()]


def name_key(name: str) -> str:
    """`key`, but names made of signs alone stay apart."""
    return key(name) or name


def as_seed(example: object, needs_name: bool = True) -> Seed:
    if isinstance(example, Seed):
        return _seed(example.name, example.attributes, example.aliases, needs_name)
    if isinstance(example, Mapping):
        return _from_mapping(example, needs_name)
    if isinstance(example, str | int | float) or (example is None and not needs_name):
        return _seed(example, {}, (), needs_name)
    raise SuchasError(f'A seed is a name, or a mapping such as {{"name": "Ghana"}}, but one is {example!r:.80}.')


def as_text(value: object) -> str:
    """One value as the user would type it. None and NaN are empty."""
    if isinstance(value, str):
        text = value if value.isprintable() else _TERMINAL_CODE.sub("", value).strip().strip(_EDGE)
        return unicodedata.normalize("NFC", text.strip())
    if value is None or str(value) in ("nan", "NaT", "<NA>"):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"  # a spreadsheet shows 15 digits
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, Iterable):
        kind = type(value).__name__
        raise SuchasError(f"A value is a nested {kind}. Give each attribute text, a number or a list of these.")
    return str(value)


def _each(examples: Any) -> Iterable[object]:
    """The examples one by one: a lone name or mapping as itself, and a data frame's rows."""
    if isinstance(examples, str | Mapping | Seed):
        return [examples]
    if hasattr(examples, "to_dicts"):
        return examples.to_dicts()
    if hasattr(examples, "iterrows"):
        return examples.to_dict("records")
    if not isinstance(examples, Iterable):
        raise SuchasError(f'Seeds are a list, such as ["Ghana", "Kenya"], but these are {examples!r:.80}.')
    return examples


def _from_mapping(example: Mapping[Any, Any], needs_name: bool) -> Seed:
    fields = {as_text(column): value for column, value in example.items()}
    if (column := _name_column(list(fields))) is None:
        raise SuchasError(f'The seed {dict(example)!r:.80} has no "name". Put the thing\'s name under that key.')
    return from_fields(fields.pop(column), fields, needs_name)


def _name_column(header: Sequence[str]) -> str | None:
    return "name" if "name" in header else next((each for each in header if each.lower() == "name"), None)


def from_fields(name: object, fields: Mapping[str, Any], needs_name: bool = True) -> Seed:
    """A field called "aliases", or the like, holds other names rather than an attribute."""
    of_aliases = [column for column in fields if _ALIAS_COLUMN.fullmatch(column)]
    attributes = {column: value for column, value in fields.items() if column not in of_aliases}
    return _seed(name, attributes, [alias for column in of_aliases for alias in _values(fields[column])], needs_name)


def _seed(name: object, attributes: Mapping[str, Any], aliases: Iterable[str], needs_name: bool) -> Seed:
    text, *others = _values(name) or ("",)
    if needs_name and not text:
        raise SuchasError("A name is empty. Fill it in, or remove its row.")
    if len(text) > limits.NAME_CHARS:
        raise LimitError(
            f'The name "{text[:40]}..." is longer than {limits.NAME_CHARS:,} characters. Give each name separately.'
        )
    return Seed(
        " ".join(text.split()),
        {column: _values(value) for column, value in attributes.items()},
        _values([*others, *_values(aliases)]),
    )


def _values(value: object) -> tuple[str, ...]:
    if isinstance(value, str):
        return (text,) if (text := as_text(value)) else ()
    each = value if isinstance(value, Iterable) and not isinstance(value, bytes | Mapping) else (value,)
    return tuple(dict.fromkeys(filter(None, map(as_text, each))))


def _merge(repeats: list[Seed]) -> Seed:
    values: dict[str, dict[str, str]] = {}
    for seed in repeats:
        for column, texts in seed.attributes.items():
            spellings = values.setdefault(column, {})
            for text in texts:
                spellings.setdefault(text.casefold(), text)
    attributes = {column: tuple(spellings.values()) for column, spellings in values.items()}
    return Seed(repeats[0].name, attributes, _values([alias for seed in repeats for alias in seed.aliases]))
