"""Patterns for spaCy's EntityRuler."""

from __future__ import annotations

from collections.abc import Iterator

from suchas.export.options import ExportOptions
from suchas.export.plain import encode_lines
from suchas.export.rows import identifiers
from suchas.model import ResultTable
from suchas.text.folding import words


def spacy_patterns(result: ResultTable, options: ExportOptions) -> bytes:
    # spaCy joins a label to an id with "||".
    label = options.label.replace("|", "_") or "_".join(words(result.about)).upper() or "ENTITY"
    return encode_lines(_patterns(result, label))


def _patterns(result: ResultTable, label: str) -> Iterator[dict[str, str]]:
    taken = {entity.name for entity in result}  # spaCy would give a shared spelling to either entity
    for entity, identifier in zip(result, identifiers(result), strict=True):
        aliases = [alias for alias in dict.fromkeys(entity.aliases) if alias not in taken]
        taken.update(aliases)
        for spelling in (entity.name, *aliases):
            yield {"label": label, "pattern": spelling, "id": identifier}
