"""What one kind of pattern found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import changes, order_by, places
from suchas.arrays.witnesses import discount
from suchas.query.association import values_at

_SUREST = 0.99


@dataclass(frozen=True)
class Findings:
    terms: np.ndarray  # sorted
    confidence: np.ndarray
    tokens: np.ndarray  # each term's most telling mention, or -1

    @classmethod
    def of(cls, terms: np.ndarray, chances: np.ndarray, tokens: np.ndarray) -> Findings:
        """Join each term's matches. They are far from independent, so its nth best counts for one nth."""
        chances = chances.clip(0, _SUREST)
        order = order_by((1 - chances) * 2**20)
        order = order[order_by(terms[order])]
        terms, chances, tokens = terms[order], chances[order], tokens[order]
        begins = changes(terms)
        which = np.cumsum(begins) - 1
        log_miss = np.bincount(which, np.log1p(-chances) * discount(places(which)))
        shown = np.flatnonzero(tokens >= 0)
        shown = shown[changes(which[shown])]
        telling = np.full(len(log_miss), -1)
        telling[which[shown]] = tokens[shown]
        return cls(terms[begins].astype(np.int64), -np.expm1(log_miss), telling)

    @classmethod
    def joined(cls, parts: Sequence[Findings]) -> Findings:
        return cls.of(*(np.concatenate(arrays) for arrays in zip(*map(_arrays, (NONE, *parts)), strict=True)))

    def at(self, terms: np.ndarray) -> np.ndarray:
        return values_at(self.terms, self.confidence, terms)


def _arrays(found: Findings) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return found.terms, found.confidence, found.tokens


NONE = Findings(np.zeros(0, np.int64), np.zeros(0), np.zeros(0, np.int64))


def reliability(known: np.ndarray, extracted: np.ndarray) -> np.ndarray:
    """The trust in a pattern that extracts so many terms, of which so many are known members.

    Most members are not known, so the known share understates its precision; one known member may be chance.
    """
    return np.maximum(known - 0.75, 0) / (known + 1) * np.sqrt(known / (np.maximum(extracted, known) + 2))
