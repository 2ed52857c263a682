"""Turn claims into the result's cells and columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from suchas.aggregate.columns import Column, align
from suchas.aggregate.voting import Verdict, check, vote
from suchas.claims import Claim, evidence_for
from suchas.model import ACCEPTED, Evidence, Seed, Value
from suchas.steps import Member
from suchas.text.values import normalise_column

_WELL_FILLED = 0.5
_MOST_NEW_COLUMNS = 6

Attributes = dict[str, tuple[Value, ...]]


def fuse(
    claims: Sequence[Claim], members: Sequence[Member], seeds: Sequence[Seed], all_columns: bool = False
) -> tuple[list[Attributes], tuple[str, ...]]:
    """Each member's attributes, and the columns: the seeds' own in their order, then the well-filled new ones."""
    asked = tuple(dict.fromkeys(name for seed in seeds for name in seed.attributes))
    columns = align(claims, asked)
    attributes: list[Attributes] = [{} for _ in members]
    given = {n: seeds[member.seed] for n, member in enumerate(members) if member.seed is not None}
    for column in columns[: len(asked)]:
        _fill(
            attributes, column, {n: texts for n, seed in given.items() if (texts := seed.attributes.get(column.name))}
        )
    new = columns[len(asked) :]
    if not all_columns and not _is_one_page(claims):
        new = list(_well_filled(new, members))
    for column in new:
        _fill(attributes, column, {})
    return attributes, (*asked, *(column.name for column in new))


def _is_one_page(claims: Sequence[Claim]) -> bool:
    """Someone who scrapes one page wants all of it."""
    proofs = (claim.proof for claim in claims)
    return len({proof.source if isinstance(proof, Evidence) else None for proof in proofs} | {""}) == 2 and (
        claims[0].witness.is_record
    )


def _well_filled(columns: Sequence[Column], members: Sequence[Member]) -> Iterator[Column]:
    accepted = {n for n, member in enumerate(members) if member.score >= ACCEPTED} or set(range(len(members)))
    needed, count = _WELL_FILLED * len(accepted), 0
    for column in columns:
        claimed = accepted & column.cells.keys()
        if len(claimed) >= needed and sum(not vote(column.cells[n])[0].rival for n in claimed) >= needed:
            yield column
            if (count := count + 1) == _MOST_NEW_COLUMNS:
                return


def _fill(attributes: list[Attributes], column: Column, given: dict[int, tuple[str, ...]]) -> None:
    verdicts = {n: vote(claims) for n, claims in column.cells.items() if n not in given}
    support = {}
    for n, texts in given.items():
        support[n], verdicts[n] = check(texts, column.cells.get(n, ()))
    for n, texts in given.items():
        attributes[n][column.name] = tuple(
            Value(text, text, evidence=tuple(dict.fromkeys(evidence_for(claims))))
            for text, claims in zip(texts, support[n], strict=True)
        )
    flat = [verdict for found in verdicts.values() for verdict in found]
    values = _values(flat)
    for n, found in verdicts.items():
        cell = (next(values),) if len(found) == 1 else tuple(next(values) for _ in found)
        attributes[n][column.name] = attributes[n][column.name] + cell if n in given else cell


def _values(verdicts: Sequence[Verdict]) -> Iterator[Value]:
    evidence = iter(evidence_for([claim for verdict in verdicts for claim in verdict.claims]))
    normal = _normal_forms([verdict.claims[0] for verdict in verdicts])
    for (claims, score, rival), value in zip(verdicts, normal, strict=True):
        shown = (next(evidence),) if len(claims) == 1 else tuple(dict.fromkeys(next(evidence) for _ in claims))
        yield Value(claims[0].text, value, round(score, 3), rival, shown)


def _normal_forms(claims: Sequence[Claim]) -> list[str]:
    """Only values of one origin follow one convention."""
    normal = [claim.value for claim in claims]
    by_origin: dict[int, list[int]] = {}
    for n, claim in enumerate(claims):
        if not claim.value:
            by_origin.setdefault(claim.witness.origin, []).append(n)
    for places in by_origin.values():
        for n, value in zip(places, normalise_column([claims[n].text for n in places]), strict=True):
            normal[n] = value
    return normal
