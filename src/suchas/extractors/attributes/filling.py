"""Fill the members' cells from a corpus."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.claims import Claim
from suchas.extractors.attributes.discovery import new_attributes
from suchas.extractors.attributes.inquiry import Inquiry
from suchas.extractors.attributes.places import Places
from suchas.extractors.attributes.question import Question
from suchas.extractors.attributes.shapes import Calendar
from suchas.extractors.attributes.stating import state
from suchas.search import Search
from suchas.steps import Member


def corpus_claims(search: Search, members: Sequence[Member], lists: np.ndarray) -> list[Claim]:
    where, calendar = Places(search, members, lists), Calendar(search.corpus)
    names = dict.fromkeys(name for seed in search.query.seeds for name in seed.attributes)
    claims = []
    for name in names:
        question = Question(name, where, calendar)
        inquiry = Inquiry(where, question, 1)
        inquiry.run()
        if inquiry.beliefs is not None:
            claims += state(search.corpus, question, inquiry.seen, inquiry.beliefs)
    return claims + new_attributes(where)
