"""The aggregator of Pennacchiotti and Pantel: the union of what the extractors propose, with each term's footprint."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from suchas.arrays.ragged import distinct, find
from suchas.steps import Candidates, Extraction


def unite(extractions: Mapping[str, Extraction], also: np.ndarray) -> Candidates:
    terms = distinct(np.concatenate([also, *(found.terms for found in extractions.values())]).astype(np.int64))
    footprint = {name: np.full(len(terms), -1) for name in extractions}
    for name, found in extractions.items():
        footprint[name][find(terms, found.terms)] = np.arange(len(found.terms))
    return Candidates(terms, extractions, footprint)
