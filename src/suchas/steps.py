"""The parts that a system is made of (Pennacchiotti and Pantel 2009, section 2.1), and what passes between them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

import numpy as np

from suchas.arrays.ragged import find
from suchas.model import Entity, Record, RecordSet
from suchas.query.search import Features, Search

_Value = TypeVar("_Value")


def _no_features(terms: np.ndarray) -> Features:
    return {}


@dataclass(frozen=True)
class Extraction:
    """What one extractor proposes. The three arrays run parallel, and each term is there once."""

    terms: np.ndarray
    confidence: np.ndarray
    tokens: np.ndarray  # where a mention of each term shows why it was proposed, or -1
    measure: Callable[[np.ndarray], Features] = _no_features  # what the extractor knows about any sorted terms
    lists: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))  # the lists that it trusts, best first
    record_sets: tuple[RecordSet, ...] = ()
    sizes: np.ndarray | None = None  # the words at each of `tokens`, where that is not the mention which starts there


def lookup(
    terms: np.ndarray, columns: Features, constants: Mapping[str, float] | None = None, absent: float = 0
) -> Callable[[np.ndarray], Features]:
    """A `measure` for features that are already worked out for some sorted terms, or that are the same for all."""

    def measure(wanted: np.ndarray) -> Features:
        at = find(terms, wanted)
        found = {name: np.append(values, absent)[at] for name, values in columns.items()}
        return found | {name: np.full(len(wanted), value) for name, value in (constants or {}).items()}

    return measure


def prefixed(family: str, features: Mapping[str, _Value]) -> dict[str, _Value]:
    return {f"{family}.{name}": values for name, values in features.items()}


def log_odds(chances: np.ndarray) -> np.ndarray:
    return np.log((chances + 1e-5) / (1 + 1e-5 - chances))


def chances(odds: np.ndarray) -> np.ndarray:
    """The inverse of `log_odds`."""
    return 1 / (1 + np.exp(-odds.clip(-30, 30)))


NOTHING = Extraction(np.zeros(0, np.int64), np.zeros(0), np.zeros(0, np.int64))


@dataclass(frozen=True)
class Candidates:
    """The union of all extractions."""

    terms: np.ndarray  # sorted
    extractions: Mapping[str, Extraction]  # by extractor
    footprint: Mapping[str, np.ndarray]  # by extractor: each term's position in its extraction, or -1

    def within(self, term_count: int) -> Candidates:
        """Those that a vocabulary of this size holds."""
        known = np.searchsorted(self.terms, term_count)
        return Candidates(
            self.terms[:known], self.extractions, {name: at[:known] for name, at in self.footprint.items()}
        )


@dataclass(frozen=True)
class Member:
    """One thing that made the result, before its attributes are filled."""

    name: str
    aliases: tuple[str, ...]
    terms: tuple[int, ...]  # its spellings that the corpus knows, the best-scoring first
    score: float
    seed: int | None = None
    records: tuple[Record, ...] = ()  # its own, where another member of one list has the same name


@dataclass(frozen=True)
class Ranking:
    """One corpus's candidates, with all that is known of them."""

    search: Search
    candidates: Candidates
    features: Features
    scores: np.ndarray
    reasons: Callable[[int], list[str]] = lambda row: []  # why a candidate has its score, in sentences


@dataclass(frozen=True)
class Answer:
    """One corpus's or one page's table."""

    entities: list[Entity]
    columns: tuple[str, ...]
    seeds_found: frozenset[int]
    hidden: bool  # whether members were left out because the user excluded them
    ranking: Ranking | None = None


class Extractor(Protocol):
    @property
    def name(self) -> str:
        """Shown in `found_by`."""

    def extract(self, search: Search, earlier: Mapping[str, Extraction]) -> Extraction:
        """Propose members. `earlier` holds what the extractors before this one proposed."""


class FeatureGenerator(Protocol):
    def generate(self, search: Search, candidates: Candidates) -> Features: ...


class Feedback(Protocol):
    """A second pass: features that depend on how likely the other candidates are."""

    def first_chances(self, features: Features, count: int) -> np.ndarray: ...

    def generate(self, search: Search, terms: np.ndarray, first: np.ndarray, known: Features) -> Features: ...


class Ranker(Protocol):
    def score(self, features: Features, count: int) -> np.ndarray:
        """A score from 0 to 1 for each of `count` candidates, with 0.5 where the set ends."""


@dataclass(frozen=True)
class System:
    """A configuration of the pipeline. The default and each of the papers' systems is one."""

    extractors: tuple[Extractor, ...]
    features: tuple[FeatureGenerator, ...]
    ranker: Ranker
    feedback: Feedback | None = None
