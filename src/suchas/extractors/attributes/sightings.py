"""Values seen near members, and the routes that lead from a member to them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from suchas.text.tokens import mix


class Routes(NamedTuple):
    """One way of reaching some sightings, such as "two cells to the right, in this table"."""

    sighting: np.ndarray
    route: np.ndarray  # a hash
    doubt: np.ndarray | float  # how readily such a route meets a right value by chance
    prior: np.ndarray | float = 0.0  # its reliability before any value is known, from its label
    roaming: bool = False  # a pattern of language, and not the layout of one page


@dataclass(frozen=True)
class Sightings:
    member: np.ndarray
    first: np.ndarray  # tokens
    last: np.ndarray
    identity: np.ndarray
    origin: np.ndarray  # a token that stands for the table, list or sentence
    routes: list[Routes] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.member)


_NONE = np.zeros(0, np.int64)
NO_SIGHTINGS = Sightings(_NONE, _NONE, _NONE, _NONE.astype(np.uint64), _NONE)


def together(batches: Iterable[Sightings]) -> Sightings:
    parts, routes, count = [NO_SIGHTINGS, *batches], [], 0
    for part in parts:
        routes += [way._replace(sighting=way.sighting + count) for way in part.routes]
        count += len(part)
    arrays = ("member", "first", "last", "identity", "origin")
    member, first, last, identity, origin = (np.concatenate([getattr(part, name) for part in parts]) for name in arrays)
    return Sightings(member, first, last, identity, origin, routes)


def route(name: str, first: np.ndarray, *parts: np.ndarray) -> np.ndarray:
    """The hash of a route's description."""
    hashed = mix(first, int.from_bytes(name.encode()[:7]))
    for part in parts:
        hashed = mix(hashed, part)
    return hashed
