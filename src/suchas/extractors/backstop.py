"""Spare a large corpus's prose when one of its lists plainly holds the set."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from suchas.query.search import Search
from suchas.steps import NOTHING, Extraction, Extractor

_SURE = 0.82  # the F1 that an earlier extractor must expect
_MOST_ROWS = 3000  # the bulk of a large class comes from propagation, at far less cost


@dataclass(frozen=True)
class Backstop:
    extractor: Extractor

    @property
    def name(self) -> str:
        return self.extractor.name

    def extract(self, search: Search, earlier: Mapping[str, Extraction]) -> Extraction:
        if not search.effort.thorough and any(found.completeness >= _SURE for found in earlier.values()):
            return NOTHING
        return self.extractor.extract(search.up_to(_MOST_ROWS), earlier)
