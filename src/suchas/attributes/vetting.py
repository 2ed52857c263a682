"""Hold the record extractor's columns to the seeds' values, where other sources can speak instead."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from suchas.attributes.claims import Claim, Witness
from suchas.attributes.columns import Column
from suchas.attributes.voting import is_same

_CROWDED = 1.5  # times as many values for each member as the seeds have
_ODD = 0.2  # the share of values that have figures where the seeds have none, or none where the seeds have
_PROVEN, _UNPROVEN, _SUSPECT = 0.8, 0.5, 0.2


def vet(column: Column, given: Mapping[int, Sequence[str]]) -> None:
    """Lower the weight of a region that one seed alone bears out, or that gives too many values, or odd ones.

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
    figures = {_has_figures(text) for texts in given.values() for text in texts}
    if sum(_has_figures(claims[0].text) not in figures for claims in cells.values()) > _ODD * len(cells):
        return _SUSPECT
    agreeing = [
        any(is_same(claim.text, text) for claim in cells[member] for text in texts)
        for member, texts in given.items()
        if member in cells
    ]
    if 2 * sum(agreeing) < len(agreeing):
        return _SUSPECT
    return _PROVEN if sum(agreeing) >= min(2, len(given)) else _UNPROVEN


def _has_figures(text: str) -> bool:
    return any(map(str.isdigit, text))
