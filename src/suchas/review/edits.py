"""The edits that a reviewer makes to entities. Neither throws evidence away."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from suchas.model import Entity, Evidence, Value
from suchas.text.folding import fold


def merged(entities: Sequence[Entity], name: str) -> Entity:
    """One entity called `name`. The first one's cells stand; the others fill its blanks or become rivals."""
    spellings = (spelling for entity in entities for spelling in (entity.name, *entity.aliases))
    columns = dict.fromkeys(column for entity in entities for column in entity.attributes)
    return replace(
        entities[0],
        name=name,
        aliases=tuple(spelling for spelling in dict.fromkeys(spellings) if spelling != name),
        score=max(entity.score for entity in entities),
        seed=any(entity.seed for entity in entities),
        found_by=tuple(dict.fromkeys(extractor for entity in entities for extractor in entity.found_by)),
        evidence=tuple(dict.fromkeys(evidence for entity in entities for evidence in entity.evidence)),
        attributes={column: _merged_cell(entities, column) for column in columns},
        link=next((entity.link for entity in entities if entity.link), ""),
    )


def corrected(entity: Entity, column: str, texts: Sequence[str]) -> Entity:
    """`entity` with `texts` in one cell. A text that a source also gave keeps that source."""
    found = entity.attributes.get(column, ())
    typed = [next((v for v in found if text in (v.value, v.text)), Value(text, text)) for text in texts]
    cell = [replace(value, rival=False, score=1.0) for value in typed]
    others = [value for value in found if value.evidence and value not in typed]
    return replace(entity, attributes={**entity.attributes, column: _with_rivals(cell, others)})


def split_off(entity: Entity, alias: str) -> tuple[Entity, Entity]:
    """`entity` without `alias`, and a new entity of that name. Each gets the quotes that name it."""
    others = [spelling for spelling in (entity.name, *entity.aliases) if spelling != alias]

    def names_alias(evidence: Evidence) -> bool:
        # The longest spelling in the quote counts, since "Guinea" is also in "Equatorial Guinea".
        quote = f" {fold(evidence.quote)} "
        return max((name for name in (*others, alias) if f" {fold(name)} " in quote), key=len, default="") == alias

    def share(is_alias: bool) -> Entity:
        def own(evidence: Sequence[Evidence]) -> tuple[Evidence, ...]:
            return tuple(each for each in evidence if names_alias(each) == is_alias)

        attributes = {
            column: tuple(
                replace(value, evidence=quotes)
                for value in values
                if (quotes := own(value.evidence)) or not (value.evidence or is_alias)
            )
            for column, values in entity.attributes.items()
        }
        return replace(entity, evidence=own(entity.evidence), attributes=attributes)

    kept = replace(share(False), aliases=tuple(others[1:]))
    return kept, replace(share(True), name=alias, aliases=(), seed=False, link="", wiki=None)


def with_blanks_filled(entity: Entity, other: Entity, columns: Iterable[str]) -> Entity:
    """`entity`, with the values of `other` in those of `columns` where it has none."""
    cells = {column: other.attributes[column] for column in columns if other.cell(column) and not entity.cell(column)}
    return replace(entity, attributes={**entity.attributes, **cells}) if cells else entity


def _merged_cell(entities: Sequence[Entity], column: str) -> tuple[Value, ...]:
    cell = next((entity.cell(column) for entity in entities if entity.cell(column)), ())
    return _with_rivals(cell, (value for entity in entities for value in entity.attributes.get(column, ())))


def _with_rivals(cell: Sequence[Value], others: Iterable[Value]) -> tuple[Value, ...]:
    """`cell`, then the `others` that differ from it as rivals. Equal values pool their evidence."""
    values = {value.value: value for value in cell}
    for other in others:
        kept = values.setdefault(other.value, replace(other, rival=True))
        values[other.value] = replace(kept, evidence=tuple(dict.fromkeys(kept.evidence + other.evidence)))
    return tuple(values.values())
