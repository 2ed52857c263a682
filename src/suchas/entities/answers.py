"""Join the tables that several corpora gave: an index and some loose files, or two indexes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from suchas.entities.merging import group_variants
from suchas.model import Entity, Value
from suchas.text.folding import key
from suchas.text.values import same_value

Table = tuple[Sequence[Entity], tuple[str, ...]]


def combine(tables: Sequence[Table], top: int | None) -> tuple[tuple[Entity, ...], tuple[str, ...]]:
    if len(tables) == 1:
        return tuple(tables[0][0]), tables[0][1]
    columns: dict[str, str] = {}
    for column in (column for _, some in tables for column in some):
        columns.setdefault(key(column), column)
    rows = sorted(((e, n) for n, (entities, _) in enumerate(tables) for e in entities), key=lambda row: -row[0].score)
    groups = group_variants([entity.name for entity, _ in rows], lambda one, other: rows[one][1] == rows[other][1])
    return tuple(_joined([rows[n][0] for n in group], columns) for group in groups[:top]), tuple(columns.values())


def _joined(entities: list[Entity], columns: dict[str, str]) -> Entity:
    first = entities[0]
    cells: dict[str, list[tuple[Value, ...]]] = {}
    for column, values in (cell for entity in entities for cell in entity.attributes.items()):
        cells.setdefault(columns.get(key(column), column), []).append(values)
    return replace(
        first,
        aliases=tuple(dict.fromkeys(name for entity in entities for name in (entity.name, *entity.aliases)))[1:],
        found_by=tuple(dict.fromkeys(by for entity in entities for by in entity.found_by)),
        evidence=tuple(dict.fromkeys(evidence for entity in entities for evidence in entity.evidence)),
        attributes={column: _joined_cell(found) for column, found in cells.items()},
        link=next((entity.link for entity in entities if entity.link), ""),
    )


def _joined_cell(cells: list[tuple[Value, ...]]) -> tuple[Value, ...]:
    """The surest corpus's values stand. The others add their evidence to them, or become rivals."""
    surest, *others = sorted(cells, key=lambda cell: -max((v.score for v in cell if not v.rival), default=0))
    values = list(surest)
    for value in (value for cell in others for value in cell):
        same = next((n for n, known in enumerate(values) if same_value(known.text, value.text)), None)
        if same is None:
            values.append(replace(value, rival=True))
        else:
            values[same] = replace(
                values[same], evidence=tuple(dict.fromkeys((*values[same].evidence, *value.evidence)))
            )
    return tuple(values)
