"""What one source says about one cell: the values that pass from reading attributes to voting on them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import compress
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
    origin: int  # one table, list or sentence. Values that it gives one member stand together and do not compete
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


def from_one_reader(records: Sequence[Claim], indexed: Sequence[Claim], asked: Collection[str]) -> list[Claim]:
    """A page's cell comes from one reader.

    For the `asked` columns that is the index's, whose routes are tested on known values; the record extractor can
    only confirm one of its values. For new columns it is the record extractor, which reads more layouts. The two
    label new columns differently, so those count as one cell.
    """
    spans = [claim.proof for claim in indexed if isinstance(claim.proof, Span)]
    if not records or not spans:
        return [*records, *indexed]
    claims = [*records, *indexed]
    cells = [
        (evidence.source, claim.member, claim.column if claim.column in asked else None)
        for claim, evidence in zip(claims, evidence_for(claims), strict=True)
    ]
    preferred = [claim.witness.is_record != (claim.column in asked) for claim in claims]
    read: dict[tuple[str, int, str | None], set[str]] = {}
    for claim, cell in compress(zip(claims, cells, strict=True), preferred):
        read.setdefault(cell, set()).add(claim.text)
    return [
        claim
        for claim, cell, first in zip(claims, cells, preferred, strict=True)
        if first or cell not in read or (claim.column in asked and claim.text in read[cell])
    ]


def evidence_for(claims: Sequence[Claim]) -> list[Evidence]:
    """The source and quote of each claim."""
    spans: dict[Texts, list[tuple[int, int]]] = {}
    for claim in claims:
        if isinstance(claim.proof, Span):
            spans.setdefault(claim.proof.texts, []).append(claim.proof[1:])
    quoted = {texts: iter(texts.evidence(*np.array(some, np.int64).T)) for texts, some in spans.items()}
    return [
        _holding(next(quoted[claim.proof.texts]), claim.text) if isinstance(claim.proof, Span) else claim.proof
        for claim in claims
    ]


def _holding(evidence: Evidence, text: str) -> Evidence:
    """A passage is quoted from its first letter, so it may lack a value's sign. The value is then its own quote."""
    return evidence if text in evidence.quote else Evidence(evidence.source, text, evidence.retrieved)
