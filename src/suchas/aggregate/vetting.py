"""Hold the record extractor's columns to the seeds' values, where other sources can speak instead."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from suchas.aggregate.columns import Column
from suchas.aggregate.voting import is_same
from suchas.claims import Claim, Witness

_CROWDED = 1.5  # times as many values for each member as the seeds have
_UNPROVEN, _SUSPECT = 0.5, 0.2


def vet(column: Column, given: Mapping[int, Sequence[str]]) -> None:
    """Lower the weight of a region that one seed alone bears out, or that gives too many values.

    A list of cities has both seeds' capitals in it, but it is no list of capitals.
    """
    said: dict[Witness, dict[int, list[Claim]]] = {witness: {} for witness in column.witnesses if witness.is_record}
    if not said or not given:
        return
    for member, claims in column.cells.items():
        for claim in claims:
            if claim.witness in said:
                said[claim.witness].setdefault(member, []).append(claim)
    most = {witness: _ceiling(cells, given) for witness, cells in said.items()}
    for claims in column.cells.values():
        for n, claim in enumerate(claims):
            if claim.weight > most.get(claim.witness, 1):
                claims[n] = claim._replace(weight=most[claim.witness])


def _ceiling(cells: Mapping[int, list[Claim]], given: Mapping[int, Sequence[str]]) -> float:
    usual = sum(map(len, given.values())) / len(given)
    if sum(len({claim.text for claim in claims}) for claims in cells.values()) > _CROWDED * usual * len(cells):
        return _SUSPECT
    agreeing = [
        any(is_same(claim.text, text) for claim in cells[member] for text in texts)
        for member, texts in given.items()
        if member in cells
    ]
    if 2 * sum(agreeing) < len(agreeing):
        return _SUSPECT
    return 1 if sum(agreeing) >= min(2, len(given)) else _UNPROVEN
