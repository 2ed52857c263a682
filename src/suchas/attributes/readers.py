"""Join what the record extractor and the index's reader say. A page's cell comes from one of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from suchas.attributes.claims import Claim, Witness, evidence_for
from suchas.attributes.voting import ASSERTED, is_same

_EXAMPLE = 2  # how many of the model's cells one example is worth, in testing a region
_SUREST = 0.9


def from_one_reader(
    records: Sequence[Claim], indexed: Sequence[Claim], given: Sequence[Mapping[str, Sequence[str]]]
) -> list[Claim]:
    """`given` holds each member's own cells, and so the columns that are asked for.

    New columns of a page are the record extractor's, which reads more layouts. An asked cell is the model's, unless a
    region that has proved itself fills a cell that the model left blank, or gives its value in a fuller form.
    """
    if not records:
        return list(indexed)
    asked = {column for cells in given for column in cells}
    records = _tested(records, indexed, given, asked)

    def by_cell(claims: Sequence[Claim]) -> dict[tuple[str, int, str | None], list[Claim]]:
        """The two readers label new columns differently, so a member's new columns count as one cell."""
        cells: dict[tuple[str, int, str | None], list[Claim]] = {}
        for claim, (evidence, *_) in zip(claims, evidence_for(claims), strict=True):
            column = claim.column if claim.column in asked else None
            cells.setdefault((evidence.source, claim.member, column), []).append(claim)
        return cells

    cells = by_cell(records)
    for cell, theirs in by_cell(indexed).items():
        if cell not in cells or (cell[2] is not None and not _improves(cells[cell], theirs)):
            cells[cell] = theirs
    return [claim for claims in cells.values() for claim in claims]


def _improves(records: list[Claim], indexed: list[Claim]) -> bool:
    ours, theirs = ({claim.text for claim in some if claim.weight >= ASSERTED} for some in (records, indexed))
    return bool(ours - theirs) and all(any(is_same(text, own) for own in ours) for text in theirs)


def _tested(
    records: Sequence[Claim], indexed: Sequence[Claim], given: Sequence[Mapping[str, Sequence[str]]], asked: set[str]
) -> list[Claim]:
    """Weigh each region's asked columns by how often they agree with the examples and with the model's cells.

    A list of cities has both examples' capitals in it, but most of what it gives them is wrong.
    """
    believed: dict[tuple[int, str], list[str]] = {}
    for claim in indexed:
        if claim.weight >= ASSERTED:
            believed.setdefault((claim.member, claim.column), []).append(claim.text)
    regions: dict[tuple[Witness, str], dict[int, set[str]]] = {}
    for claim in records:
        if claim.column in asked:
            regions.setdefault((claim.witness, claim.column), {}).setdefault(claim.member, set()).add(claim.text)
    rates: dict[tuple[Witness, str, int], float] = {}
    for (witness, column), cells in regions.items():
        hits, trials = 0.5, 1.0
        for member, texts in cells.items():
            if own := given[member].get(column):
                hits += _EXAMPLE * sum(any(is_same(text, one) for one in own) for text in texts) / len(texts)
                trials += _EXAMPLE
            elif known := believed.get((member, column)):
                hits += any(is_same(text, one) for text in texts for one in known)
                trials += 1
        # A region that gives figures where the examples have none, or the other way round, is misread.
        usual = {_has_figures(text) for member in cells for text in given[member].get(column, ())} or {False, True}
        fitting = sum(_has_figures(text) in usual for texts in cells.values() for text in texts)
        rate = min(hits / trials, _SUREST) * fitting / sum(map(len, cells.values()))
        # If it gives an example more values than it has, it is right about only one of each member's.
        crowded = any(len(texts) > len(given[member].get(column) or texts) for member, texts in cells.items())
        rates |= {(witness, column, n): round(rate / (len(texts) if crowded else 1), 3) for n, texts in cells.items()}
    return [c._replace(weight=min(c.weight, rates.get((c.witness, c.column, c.member), 1))) for c in records]


def _has_figures(text: str) -> bool:
    return any(map(str.isdigit, text))
