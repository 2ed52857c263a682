"""The entries of a review file: a query, a decision, a title or a view. Each is checked as it is read from JSON."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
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
    "unalias": ("name", "alias"),
    "split": ("name", "alias"),
    "column": ("column", "examples"),
    "keep": ("column",),
    "hide": ("column",),
    "remove": ("column",),
    "reset": ("column",),
    "undo": (),
}
VERDICTS = {"accept": True, "reject": False, "clear": None}
_KINDS: dict[type, str] = {str: "text", list: "a list", dict: "an object", bool: "true or false"}
_QUERY_TEXTS = ("about", "category", "wiki", "source", "own_wiki")


@dataclass(frozen=True, slots=True)
class Query:
    """What was asked: examples to expand, rows to fill in, or a category."""

    seeds: tuple[Seed, ...] = ()
    about: str = ""
    category: str = ""
    wiki: str = ""  # a language code; empty for the wiki that the command names
    source: str = "given"  # "demo", "web", or "given": the sources that the command names
    sources: tuple[str, ...] = ()  # where the "given" sources are; a review of version 1 does not say
    own_wiki: str = ""  # the wiki that the command named
    fill: bool = False  # the seeds are the whole table, and only their cells are wanted
    heading: str = ""  # over the names of the rows to fill

    @property
    def title(self) -> str:
        return self.category or self.about or ", ".join(seed.name for seed in self.seeds[:3])

    def to_dict(self) -> dict[str, Any]:
        seeds = [{"name": s.name, "attributes": dict(s.attributes), "aliases": s.aliases} for s in self.seeds]
        texts = {name: getattr(self, name) for name in _QUERY_TEXTS}
        texts |= {"heading": self.heading} if self.heading else {}  # so the fingerprints of other queries stay valid
        return {"do": "query", "seeds": seeds, **texts, "sources": self.sources, "fill": self.fill}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Query:
        seeds = tuple(_seed(seed) for seed in _expect(data.get("seeds", []), list, "seeds"))
        texts = {name: _text(data[name], name) for name in (*_QUERY_TEXTS, "heading") if name in data}
        sources, fill = _texts(data.get("sources", []), "sources"), _expect(data.get("fill", False), bool, "fill")
        return cls(seeds, **texts, sources=sources, fill=fill)


@dataclass(frozen=True, slots=True)
class Decision:
    """One thing that the reviewer did. Which fields are set depends on `action`."""

    action: str
    name: str = ""
    to: str = ""  # the new name, or the row merged into
    column: str = ""
    values: tuple[str, ...] = ()  # none: the cell is blank
    examples: Mapping[str, str] = field(default_factory=dict)  # a new column's typed values, by row
    alias: str = ""
    names: tuple[str, ...] = ()  # in place of `name`, for one verdict on several rows

    def to_dict(self) -> dict[str, Any]:
        if self.names:
            return {"do": self.action, "names": self.names}
        return {"do": self.action, **{name: getattr(self, name) for name in _ACTIONS[self.action]}}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Decision:
        action = _text(data.get("do"), "do")
        if action not in _ACTIONS:
            raise SuchasError(f'"do" is "{action}", which is nothing that a review records.')
        if action in VERDICTS and (names := _texts(data.get("names", []), "names")):
            return cls(action, names=names)
        readers: dict[str, Any] = {"values": _texts, "examples": _examples}
        return cls(action, **{name: readers.get(name, _name)(data.get(name), name) for name in _ACTIONS[action]})


@dataclass(frozen=True, slots=True)
class Title:
    """The name that the reviewer gave the review."""

    text: str

    def to_dict(self) -> dict[str, Any]:
        return {"do": "title", "text": self.text}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Title:
        return cls(_name(data.get("text"), "title"))


@dataclass(frozen=True, slots=True)
class View:
    """Where the reviewer was in the table. Only the page gives these texts a meaning."""

    row: str = ""
    column: str = ""
    sort: str = ""
    tab: str = ""
    filter: str = ""

    def to_dict(self) -> dict[str, Any]:
        return {"do": "view", **asdict(self)}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> View:
        return cls(*(_text(data.get(each.name, ""), each.name) for each in fields(cls)))


Entry = Query | Decision | Title | View
_ENTRIES: dict[str, type[Entry]] = {"query": Query, "title": Title, "view": View}


def read_entry(data: object) -> Entry:
    if not isinstance(data, dict):
        raise SuchasError("It is not a whole JSON object.")
    return _ENTRIES.get(str(data.get("do")), Decision).from_dict(data)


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
