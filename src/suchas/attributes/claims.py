"""What one source says about one cell: the values that pass from reading attributes to voting on them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from suchas.index.read.texts import Texts
from suchas.model import Evidence


class Span(NamedTuple):
    """Words of a corpus. They are quoted only if their claim is shown."""

    texts: Texts
    first: int
    last: int


class Witness(NamedTuple):
    """Who makes a claim."""

    site: int  # claims of one site are not independent
    origin: int  # one table, list or corpus. Values that it gives one member stand together and do not compete
    is_record: bool = False  # the record extractor read it, from a region that the seeds picked out
    digresses: bool = False  # a table whose page is about something other than the set


class Claim(NamedTuple):
    member: int  # a position in the ranked members
    column: str  # one of the seeds' columns, or the page's own label
    text: str
    weight: float  # the chance that it is right, were it the only claim; under 1
    witness: Witness
    proof: Evidence | Span
    value: str = ""  # the normal form, where the reader has settled it
    more: tuple[Span, ...] = ()  # other places that give the value, perhaps spelt otherwise


def evidence_for(claims: Sequence[Claim]) -> list[tuple[Evidence, ...]]:
    """The sources and quotes of each claim."""
    spans: dict[Texts, list[tuple[int, int]]] = {}
    for span in (proof for claim in claims for proof in (claim.proof, *claim.more) if isinstance(proof, Span)):
        spans.setdefault(span.texts, []).append(span[1:])
    quoted = {texts: iter(texts.evidence(*np.array(some, np.int64).T)) for texts, some in spans.items()}
    return [
        (
            _holding(next(quoted[claim.proof.texts]), claim.text) if isinstance(claim.proof, Span) else claim.proof,
            *(next(quoted[span.texts]) for span in claim.more),
        )
        for claim in claims
    ]


def _holding(evidence: Evidence, text: str) -> Evidence:
    """A passage is quoted from its first letter, so it may lack a value's sign. The value is then its own quote."""
    return evidence if text in evidence.quote else Evidence(evidence.source, text, evidence.retrieved)
