"""Fill the members' cells from a corpus."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.attributes.claims import Claim
from suchas.attributes.routes.discovery import new_attributes
from suchas.attributes.routes.inquiry import Inquiry
from suchas.attributes.routes.labels import FactSheets
from suchas.attributes.routes.places import Places
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.shapes import Calendar
from suchas.query.search import Search
from suchas.steps import Member

_MOST_CONSIDERED = 60
_MOST_FILLED = 10
_EFFORT = 2.5  # for all columns together, in units of what one may have


def corpus_claims(search: Search, members: Sequence[Member], lists: np.ndarray) -> list[Claim]:
    """What the corpus says of the seeds' columns, and of others that the trusted `lists` stand beside."""
    where = Places(search, members, lists)
    if not len(where.terms):
        return []
    seeds = search.query.seeds
    names = list(dict.fromkeys(name for seed in seeds for name in seed.attributes))
    shown = {name for seed in seeds for name, texts in seed.attributes.items() if texts}
    return _asked(where, names[:_MOST_CONSIDERED]) + new_attributes(where, shown)


def _asked(where: Places, names: Sequence[str]) -> list[Claim]:
    """An infobox has dozens of fields, and a corpus holds few of them. The likeliest get the most reading."""
    calendar, sheets = Calendar(where.corpus), FactSheets(where)
    inquiries = [Inquiry(where, Question(name, where, calendar), sheets) for name in names]
    if len(inquiries) <= _EFFORT or where.search.effort.thorough:
        return _in_turn([(inquiry, 1) for inquiry in inquiries])
    likeliest = sorted(inquiries, key=lambda inquiry: -inquiry.promise)[:_MOST_FILLED]
    weights = np.array([inquiry.promise for inquiry in likeliest]) ** 2 + 0.5
    efforts = np.minimum(_EFFORT * weights / weights.sum(), 1)
    ranked = enumerate(zip(likeliest, efforts.tolist(), strict=True))
    return _in_turn([(inquiry, effort) for rank, (inquiry, effort) in ranked if inquiry.promise or rank < _EFFORT])


def _in_turn(work: Sequence[tuple[Inquiry, float]]) -> list[Claim]:
    """The year of joining comes first, since it points to other values."""
    claims, years = [], None
    for inquiry, effort in sorted(work, key=lambda job: not job[0].gives_years):
        claims += inquiry.claims(effort, years)
        years = years or inquiry.years()
    return claims
