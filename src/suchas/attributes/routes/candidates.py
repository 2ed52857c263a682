"""Values seen near members, with the routes that lead to them and the features that describe them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from suchas.query.search import Features
from suchas.text.tokens import mix

ROUTES = ("list", "layout", "label", "infix", "before", "word", "rule")
"""The ways of saying how a value is reached. Candidates that share one are likely right or wrong together.

`list` is a place in the rows of one table, and `layout` one in the rows or lines of a page or series of pages. `label`
is the header or label over the value on any page. `infix` is the words between name and value, `before` the two words
before the value, and `word` the last content word. `rule` is coarse, such as "the nearest to the heading's word".
"""

NO_ROUTE = np.uint64(0)
_ARRAYS = ("member", "first", "last", "quoted", "identity", "term", "scope")


@dataclass(frozen=True)
class ValueCandidates:
    """Each array has an entry for each place at which a value stands near a member."""

    member: np.ndarray
    first: np.ndarray  # tokens
    last: np.ndarray
    quoted: np.ndarray  # the token up to which its quote must run
    identity: np.ndarray
    term: np.ndarray  # or -1
    scope: np.ndarray  # the token of the name or title that makes it the member's
    routes: dict[str, np.ndarray]  # hashes, or NO_ROUTE
    features: Features

    def __len__(self) -> int:
        return len(self.member)

    def with_features(self, features: Features) -> ValueCandidates:
        added = {name: np.broadcast_to(values, len(self)).astype(np.float32) for name, values in features.items()}
        return replace(self, features=self.features | added)

    def where(self, kept: np.ndarray) -> ValueCandidates:
        kept = np.flatnonzero(kept) if kept.dtype == bool else kept
        routes, features = ({name: a[kept] for name, a in some.items()} for some in (self.routes, self.features))
        return ValueCandidates(
            **{name: getattr(self, name)[kept] for name in _ARRAYS}, routes=routes, features=features
        )


def together(parts: Sequence[ValueCandidates]) -> ValueCandidates:
    """What one part lacks is missing for its candidates. A feature may be one number for a whole part."""
    ends = np.cumsum([len(part) for part in parts]).tolist()
    routes = {name: np.zeros(ends[-1], np.uint64) for name in ROUTES}
    names = dict.fromkeys(name for part in parts for name in part.features)
    features = {name: np.full(ends[-1], np.nan, np.float32) for name in names}
    for part, end in zip(parts, ends, strict=True):
        for joined, own in ((routes, part.routes), (features, part.features)):
            for name, values in own.items():
                joined[name][end - len(part) : end] = values
    arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS}
    return ValueCandidates(**arrays, routes=routes, features=features)


def route(name: str, first: np.ndarray, *parts: np.ndarray) -> np.ndarray:
    """The hash of a route's description."""
    hashed = mix(first, int.from_bytes(name.encode()[:7]))
    for part in parts:
        hashed = mix(hashed, part)
    return hashed
