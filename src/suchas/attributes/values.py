"""Turn claims into the result's cells and columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from suchas.attributes.claims import Claim, evidence_for
from suchas.attributes.columns import Column, align, is_well_named
from suchas.attributes.normal_forms import in_one_form, normal_forms
from suchas.attributes.voting import ASSERTED, Verdict, check, vote
from suchas.model import ACCEPTED, Evidence, Seed, Value
from suchas.steps import Member

_WELL_FILLED = 0.5
_MOST_NEW_COLUMNS = 6

Attributes = dict[str, tuple[Value, ...]]
_Cells = dict[int, tuple[Value, ...]]
_Verdicts = dict[int, list[Verdict]]


def fuse(
    claims: Sequence[Claim], members: Sequence[Member], seeds: Sequence[Seed], all_columns: bool = False
) -> tuple[list[Attributes], tuple[str, ...]]:
    """Each member's attributes, and the columns: the seeds' own in their order, then the well-filled new ones."""
    asked = tuple(dict.fromkeys(name for seed in seeds for name in seed.attributes))
    accepted = {n for n, member in enumerate(members) if member.score >= ACCEPTED} or set(range(len(members)))
    is_one_page = _is_one_page(claims)
    columns = align(claims, asked, accepted)
    attributes: list[Attributes] = [{} for _ in members]
    own = {n: seeds[member.seed] for n, member in enumerate(members) if member.seed is not None}
    for column in columns[: len(asked)]:
        given = {n: texts for n, seed in own.items() if (texts := seed.attributes.get(column.name))}
        _fill_asked(attributes, column, given)
    if all_columns or is_one_page:
        new = [(column.name, _settle(column.cells)) for column in columns[len(asked) :]]
    else:
        new = list(islice(_well_filled(columns[len(asked) :], accepted), _MOST_NEW_COLUMNS))
    for name, cells in new:
        for n, cell in cells.items():
            attributes[n][name] = cell
    return attributes, (*asked, *(name for name, _ in new))


def _is_one_page(claims: Sequence[Claim]) -> bool:
    """Someone who reads one page wants all of it, unless a search came upon it and it is about something else."""
    sources = {claim.proof.source if isinstance(claim.proof, Evidence) else None for claim in claims}
    return len(sources) == 1 and None not in sources and not claims[0].witness.digresses


def _settle(claimed: dict[int, list[Claim]], examples: Sequence[str] = ()) -> _Cells:
    """A cell that has one field of one record, as most of a single page's do, needs no vote and no quoting."""
    cells: _Cells = {}
    verdicts: _Verdicts = {}
    for n, claims in claimed.items():
        _, _, text, weight, _, proof, value, _ = claims[0]
        if len(claims) == 1 and value and isinstance(proof, Evidence):
            cells[n] = (Value(text, value, weight, weight < ASSERTED, (proof,)),)
        else:
            verdicts[n] = vote(claims)
    if verdicts:
        cells.update(_cells(verdicts))
    return in_one_form(cells, examples)


def _well_filled(columns: Sequence[Column], accepted: set[int]) -> Iterator[tuple[str, _Cells]]:
    needed = _WELL_FILLED * len(accepted)
    for column in columns:
        claimed = accepted & column.cells.keys()
        if len(claimed) >= needed and is_well_named(column.name) and not column.is_namesake and not _digresses(column):
            cells = _settle(column.cells)
            if sum(not cells[n][0].rival for n in claimed) >= needed:
                yield column.name, cells


def _digresses(column: Column) -> bool:
    """Whether only one site has this column, on pages about something else. Two readers may have read one table."""
    witnesses = [witness for witness in column.witnesses if not witness.is_record] or column.witnesses
    return all(witness.digresses for witness in witnesses) and len({witness.site for witness in witnesses}) == 1


def _fill_asked(attributes: list[Attributes], column: Column, given: dict[int, tuple[str, ...]]) -> None:
    blank = {n: claims for n, claims in column.cells.items() if n not in given}
    for n, cell in _settle(blank, [text for texts in given.values() for text in texts]).items():
        attributes[n][column.name] = cell
    verdicts: _Verdicts = {}
    support: list[list[Claim]] = []
    for n, texts in given.items():
        agreeing, verdicts[n] = check(texts, column.cells.get(n, ()))
        support += agreeing
    evidence = _evidence(support)
    own = {n: tuple(Value(text, text, evidence=next(evidence)) for text in texts) for n, texts in given.items()}
    for n, cell in _cells(verdicts):
        attributes[n][column.name] = own[n] + cell


def _cells(verdicts: _Verdicts) -> Iterator[tuple[int, tuple[Value, ...]]]:
    flat = [verdict for found in verdicts.values() for verdict in found]
    evidence = list(_evidence([verdict.claims for verdict in flat]))
    normal = normal_forms([verdict.claims[0] for verdict in flat], [shown[0].source for shown in evidence])
    parts = zip(flat, normal, evidence, strict=True)
    values = (Value(claims[0].text, value, score, rival, shown) for (claims, score, rival), value, shown in parts)
    return ((n, tuple(islice(values, len(found)))) for n, found in verdicts.items())


def _evidence(groups: Sequence[list[Claim]]) -> Iterator[tuple[Evidence, ...]]:
    found = iter(evidence_for([claim for claims in groups for claim in claims]))
    return (tuple(dict.fromkeys(chain.from_iterable(islice(found, len(claims))))) for claims in groups)
