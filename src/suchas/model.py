"""The values that pass between the steps, and that a result is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

ACCEPTED = 0.5
"""The score at which the set ends."""

Status = Literal["in_category", "lacks_category", "wikidata_only", "missing", "ambiguous", "unchecked"]


class Progress(Protocol):
    """Told what a run is doing. `total` is 0 when it is unknown. Raise from it to cancel the run."""

    def __call__(self, step: str, done: int = 0, total: int = 0, /) -> None: ...


def no_progress(step: str, done: int = 0, total: int = 0, /) -> None:
    """The `Progress` of a run that nobody watches."""


@dataclass(frozen=True, slots=True)
class Document:
    """One decoded input. Markdown and wikitext arrive as HTML; a query log arrives as lines of `query<TAB>count`."""

    source: str  # a URL where one is known, else a path
    content: str
    format: Literal["html", "text", "queries"]
    title: str = ""  # where the container gives one; HTML may also carry its own
    wiki: bool = False  # read from a MediaWiki dump
    retrieved: str = ""  # an ISO date, where known


@dataclass(frozen=True, slots=True)
class Skipped:
    source: str
    reason: str


OnSkip = Callable[[Skipped], None]
Note = Callable[[str], None]
"""Is given each sentence that the user should hear."""


def ignore(message: object) -> None:
    """The `OnSkip` or the `Note` of a caller that does not listen."""


@dataclass(frozen=True, slots=True)
class Seed:
    """One example. Its attributes are in the user's order; one with no value only names a column."""

    name: str
    attributes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    aliases: tuple[str, ...] = ()

    def cells(self) -> dict[str, tuple[Value, ...]]:
        """The attributes as an entity holds them, with no evidence."""
        return {column: tuple(Value(text, text) for text in texts) for column, texts in self.attributes.items()}


@dataclass(frozen=True, slots=True)
class Evidence:
    """Text that `source` really holds, white space aside. It has the name or value in it, but for footnote marks."""

    source: str
    quote: str
    retrieved: str = ""


@dataclass(frozen=True, slots=True)
class Field:
    """One value as one record gives it."""

    text: str
    quote: str
    value: str = ""  # the normal form, where the rest of the column settles what `text` alone does not


@dataclass(frozen=True, slots=True)
class Record:
    """One thing as one page describes it."""

    name: str
    quote: str
    confidence: float  # under ACCEPTED, the extractor doubts that this is a member
    fields: Mapping[str, tuple[Field, ...]] = field(default_factory=dict)  # by the seeds' or the page's label
    link: str = ""
    seed: int | None = None  # which seed this record is


@dataclass(frozen=True, slots=True)
class RecordSet:
    """The records of one region of one page, in the page's order, the seeds' own included."""

    source: str
    records: tuple[Record, ...]
    context: str = ""  # the name column's header, the heading above the region and the page's title
    retrieved: str = ""


@dataclass(frozen=True, slots=True)
class Value:
    text: str  # what the source says
    value: str  # its normal form where that is certain, else the same as `text`
    score: float = 1.0
    rival: bool = False  # lost the vote: shown with the evidence, never in the cell
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True, slots=True)
class WikiMatch:
    """What a wiki already has on an entity."""

    status: Status
    article: str = ""
    item: str = ""  # a Wikidata Q-id
    wikidata_checked: bool = False
    language: str = field(default="", compare=False)  # the wiki's
    # The item's values by property, such as {"P57": ("Q312081",)}. None if they could not be read.
    claims: Mapping[str, tuple[str, ...]] | None = field(default_factory=dict, compare=False)


@dataclass(frozen=True, slots=True)
class Entity:
    name: str
    score: float
    aliases: tuple[str, ...] = ()
    seed: bool = False
    found_by: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    attributes: Mapping[str, tuple[Value, ...]] = field(default_factory=dict)
    link: str = ""
    wiki: WikiMatch | None = None

    def cell(self, column: str) -> tuple[Value, ...]:
        """The values that we assert for one attribute, best first."""
        return tuple(value for value in self.attributes.get(column, ()) if not value.rival)


@dataclass(frozen=True, slots=True)
class Report:
    seeds_not_found: tuple[str, ...] = ()
    sources_used: int = 0
    sources_skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()  # sentences for the user, such as why the result is empty


@dataclass(frozen=True, slots=True)
class Sheet:
    """The header of a table that the user gave to be filled."""

    header: tuple[str, ...]
    names: str  # the heading over the names; empty if they are joined from two columns
    aliases: str = ""  # the heading over their other names, if there is one


@dataclass(frozen=True)
class ResultTable:
    """What a result holds, and all that an export needs: entities in rank order, seeds included."""

    entities: tuple[Entity, ...]
    columns: tuple[str, ...] = ()  # the seeds' attributes in their order, then the well-filled new ones
    report: Report = field(default_factory=Report)
    about: str = ""
    sheet: Sheet | None = field(default=None, kw_only=True)  # only if the entities are the user's own rows

    def __iter__(self) -> Iterator[Entity]:
        return iter(self.entities)

    def __len__(self) -> int:
        return len(self.entities)
