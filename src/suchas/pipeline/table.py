"""Cut a ranking to the rows that were asked for, and fill their cells."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from suchas.attributes.claims import Claim
from suchas.attributes.discovery.tables import new_attributes
from suchas.attributes.filling import asked_claims
from suchas.attributes.readers import from_one_reader
from suchas.attributes.routes import record_claims
from suchas.attributes.routes.members import Members
from suchas.attributes.values import fuse
from suchas.entities.found import Found
from suchas.model import ACCEPTED
from suchas.query.search import Query, Search
from suchas.steps import Answer, Candidates, Member

_ROWS_FOR_COLUMNS = 300  # filled even if fewer are shown, so that the columns do not depend on `top`


def rows_wanted(query: Query, scores: np.ndarray) -> int:
    in_set = int(np.count_nonzero(scores >= ACCEPTED)) + len(query.seeds)
    return (
        in_set + query.below
        if query.top is None
        else max(query.top + len(query.hidden), min(in_set, _ROWS_FOR_COLUMNS))
    )


def claims_of(search: Search, candidates: Candidates, members: Sequence[Member]) -> list[Claim]:
    extractions = candidates.extractions.values()
    lists = np.concatenate([np.zeros(0, np.int64), *(extraction.lists for extraction in extractions)])
    record_sets = [some for extraction in extractions for some in extraction.record_sets]
    located, seeds = Members(search, members), search.query.seeds
    asked = dict.fromkeys(name for seed in seeds for name in seed.attributes)
    shown = {name for seed in seeds for name, texts in seed.attributes.items() if texts}
    indexed = [*asked_claims(located, asked), *new_attributes(located, lists, shown)]
    return from_one_reader(record_claims(record_sets, members, search, lists), indexed, located.given)


def tabulate(
    found: list[Found],
    claims: Callable[[Sequence[Member]], list[Claim]],
    query: Query,
) -> Answer:
    """Cut the list, and fill its cells. Excluded seeds stay until then, since attributes are learned from them."""
    seeds_found = frozenset(one.member.seed for one in found if one.member.seed is not None)
    if query.top is None:
        found = found[: sum(one.member.score >= ACCEPTED for one in found) + query.below]
    shown = [n for n, one in enumerate(found) if not query.hidden or one.keys().isdisjoint(query.hidden)][: query.top]
    accepted = sum(one.member.score >= ACCEPTED for one in found)
    filled = sorted({*shown, *range(max(len(seeds_found), min(accepted, _ROWS_FOR_COLUMNS)))})
    members = [found[n].member for n in filled]
    attributes, columns = fuse(claims(members), members, query.seeds, query.all_columns)
    cells = dict(zip(filled, attributes, strict=True))
    excluded = any(one.member.seed is None for one in found) and len(shown) < len(found) and query.top is None
    return Answer([found[n].entity(cells[n]) for n in shown], columns, seeds_found, excluded)
