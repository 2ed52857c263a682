"""Values seen near members, and the routes that lead from a member to them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from suchas.arrays.ragged import changes
from suchas.text.tokens import mix

_ARRAYS = ("member", "first", "last", "identity", "origin")
_FILTER_BITS = 18


class Routes(NamedTuple):
    """One way of reaching some candidates, such as "two cells to the right, in this table"."""

    candidate: np.ndarray
    route: np.ndarray  # a hash
    doubt: np.ndarray | float  # how readily such a route meets a right value by chance
    prior: np.ndarray | float = 0.0  # its reliability before any value is known, from its label
    roaming: bool = False  # a pattern of language, and not the layout of one page

    def where(self, kept: np.ndarray) -> Routes:
        doubt, prior = (x[kept] if isinstance(x, np.ndarray) else x for x in (self.doubt, self.prior))
        return Routes(self.candidate[kept], self.route[kept], doubt, prior, self.roaming)


@dataclass(frozen=True)
class ValueCandidates:
    member: np.ndarray
    first: np.ndarray  # tokens
    last: np.ndarray
    identity: np.ndarray
    origin: np.ndarray  # a token that stands for the table, list or sentence
    routes: list[Routes] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.member)

    def reaching(self, kept: np.ndarray) -> ValueCandidates:
        """Without the routes to the others."""
        return replace(self, routes=[way.where(kept[way.candidate]) for way in self.routes])


_NONE = np.zeros(0, np.int64)
NO_CANDIDATES = ValueCandidates(_NONE, _NONE, _NONE, _NONE.astype(np.uint64), _NONE)


def together(batches: Iterable[ValueCandidates]) -> ValueCandidates:
    parts, routes, count = [NO_CANDIDATES, *batches], [], 0
    for part in parts:
        routes += [way._replace(candidate=way.candidate + count) for way in part.routes]
        count += len(part)
    member, first, last, identity, origin = (
        np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS
    )
    return ValueCandidates(member, first, last, identity, origin, routes)


def promising(seen: ValueCandidates, right: np.ndarray) -> ValueCandidates:
    """Only the routes that have a prior or reach a `right` candidate, and what they reach. Most do neither."""
    alive = np.zeros(1 << _FILTER_BITS, bool)  # a route that shares its slot with a live one is only wasted work
    slots = [(way.route >> np.uint64(64 - _FILTER_BITS)).view(np.int64) for way in seen.routes]
    for way, slot in zip(seen.routes, slots, strict=True):
        alive[slot[right[way.candidate] | (way.prior > 0)]] = True
    routes = [way.where(np.flatnonzero(alive[slot])) for way, slot in zip(seen.routes, slots, strict=True)]
    reached = np.zeros(len(seen), bool)
    for way in routes:
        reached[way.candidate] = True
    renumbered = np.cumsum(reached) - 1
    member, first, last, identity, origin = (getattr(seen, name)[reached] for name in _ARRAYS)
    routes = [way._replace(candidate=renumbered[way.candidate]) for way in routes if len(way.candidate)]
    return ValueCandidates(member, first, last, identity, origin, routes)


def route(name: str, first: np.ndarray, *parts: np.ndarray) -> np.ndarray:
    """The hash of a route's description."""
    hashed = mix(first, int.from_bytes(name.encode()[:7]))
    for part in parts:
        hashed = mix(hashed, part)
    return hashed


def number(hashes: np.ndarray) -> tuple[int, np.ndarray]:
    """How many distinct hashes there are, and a number for each. An index takes the low bits, for a plain sort."""
    bits = np.uint64(len(hashes).bit_length())
    packed = np.sort(hashes >> bits << bits | np.arange(len(hashes), dtype=np.uint64))
    begins = changes(packed >> bits)
    numbers = np.empty(len(hashes), np.int64)
    numbers[(packed & (np.uint64(1) << bits) - np.uint64(1)).view(np.int64)] = np.cumsum(begins) - 1
    return int(np.count_nonzero(begins)), numbers
