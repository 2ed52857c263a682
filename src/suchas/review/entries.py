"""The lines of a review file: a query or a decision, each checked as it is read from JSON."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from suchas import limits
from suchas.errors import LimitError, SuchasError
from suchas.model import Seed

# The fields that each action takes.
_ACTIONS = {
    "accept": ("name",),
    "reject": ("name",),
    "clear": ("name",),
    "correct": ("name", "column", "values"),
    "rename": ("name", "to"),
    "merge": ("name", "to"),
    "column": ("column", "examples"),
    "undo": (),
}
_KINDS: dict[type, str] = {str: "text", list: "a list", dict: "an object"}


@dataclass(frozen=True, slots=True)
class Query:
    """What was asked: examples, or a category."""

    seeds: tuple[Seed, ...] = ()
    about: str = ""
    category: str = ""
    wiki: str = ""  # a language code; empty for the wiki that the command names
    source: str = "given"  # "demo", "web", or "given": the sources that the command names

    @property
    def title(self) -> str:
        return self.category or self.about or ", ".join(seed.name for seed in self.seeds[:3])

    def to_dict(self) -> dict[str, Any]:
        seeds = [{"name": s.name, "attributes": dict(s.attributes), "aliases": s.aliases} for s in self.seeds]
        texts = {name: getattr(self, name) for name in ("about", "category", "wiki", "source")}
        return {"do": "query", "seeds": seeds, **texts}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Query:
        seeds = tuple(_seed(seed) for seed in _expect(data.get("seeds", []), list, "seeds"))
        texts = {name: _text(data[name], name) for name in ("about", "category", "wiki", "source") if name in data}
        return cls(seeds, **texts)


@dataclass(frozen=True, slots=True)
class Decision:
    """One thing that the reviewer did. Which fields are set depends on `action`."""

    action: str
    name: str = ""
    to: str = ""  # the new name, or the row merged into
    column: str = ""
    values: tuple[str, ...] = ()  # none: the cell is blank
    examples: Mapping[str, str] = field(default_factory=dict)  # a new column's typed values, by row

    def to_dict(self) -> dict[str, Any]:
        return {"do": self.action, **{name: getattr(self, name) for name in _ACTIONS[self.action]}}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Decision:
        action = _text(data.get("do"), "do")
        if action not in _ACTIONS:
            raise SuchasError(f'"do" must be one of query, {", ".join(_ACTIONS)}; it is "{action}".')
        readers: dict[str, Any] = {"values": _texts, "examples": _examples}
        return cls(action, **{name: readers.get(name, _name)(data.get(name), name) for name in _ACTIONS[action]})


def read_entry(data: object) -> Query | Decision:
    entry = _expect(data, dict, "the entry")
    return Query.from_dict(entry) if entry.get("do") == "query" else Decision.from_dict(entry)


def _expect(value: object, kind: type, what: str) -> Any:
    if not isinstance(value, kind):
        raise SuchasError(f'"{what}" must be {_KINDS[kind]}.')
    return value


def _text(value: object, what: str) -> str:
    # JSON can spell half of a surrogate pair, which no file or export could then hold.
    return str(_expect(value, str, what)).encode(errors="replace").decode().strip()


def _name(value: object, what: str) -> str:
    name = _text(value, what)
    if not name:
        raise SuchasError(f'"{what}" is empty. Type a value for it.')
    if len(name) > limits.NAME_CHARS:
        raise LimitError(f'"{what}" is longer than {limits.NAME_CHARS:,} characters. Shorten it.')
    return name


def _texts(value: object, what: str) -> tuple[str, ...]:
    texts = (_text(item, what) for item in _expect(value, list, what))
    return tuple(dict.fromkeys(text for text in texts if text))


def _examples(value: object, what: str) -> dict[str, str]:
    examples = {_name(name, "name"): _name(text, "value") for name, text in _expect(value, dict, what).items()}
    if len(examples) < 2:
        raise SuchasError("A new column needs its value for two different rows.")
    return examples


def _seed(value: object) -> Seed:
    seed = _expect(value, dict, "seed")
    attributes = _expect(seed.get("attributes", {}), dict, "attributes")
    return Seed(
        _name(seed.get("name"), "name"),
        {_name(column, "column"): _texts(values, column) for column, values in attributes.items()},
        _texts(seed.get("aliases", []), "aliases"),
    )
