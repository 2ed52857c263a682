"""Fill the members' cells from a corpus."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.claims import Claim
from suchas.search import Search
from suchas.steps import Member


def corpus_claims(search: Search, members: Sequence[Member], lists: np.ndarray) -> list[Claim]:
    return []
