"""Find the header row of a table that is laid out with spaces or blocks: it is read as the first record."""

from __future__ import annotations

import re

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Column, Region
from suchas.markup.page import one_line
from suchas.text.values import is_no_value

_NUMBERED = re.compile(r"column \d+")
_SAMPLE = 8


def name_columns_from_first_row(
    outline: Outline, region: Region, columns: dict[str, Column]
) -> dict[str, Column] | None:
    """Name the unlabelled columns after the first record's cells, if all are words and one stands above numbers."""
    if region.columns or 0 in region.seeds or len(region.items) < 4 or not all(map(_NUMBERED.fullmatch, columns)):
        return None
    if outline.page.tags[outline.owners[outline.line_at(region.items[0].head_start)]] == "li":
        return None
    texts = [
        [one_line(outline.text[slice(*own[0])]) if own else "" for own in column.cells[:_SAMPLE]]
        for column in columns.values()
    ]
    titles = [own[0] for own in texts]
    if len(set(titles)) < len(titles) or not all(map(_is_title, titles)):
        return None
    if not any({text[0].isdigit() for text in own[1:] if text.strip("-=:")} == {True} for own in texts):
        return None
    return {title: Column(title, [(), *own.cells[1:]]) for title, own in zip(titles, columns.values(), strict=True)}


def _is_title(text: str) -> bool:
    return text[:1].isalpha() and not any(map(str.isdigit, text)) and not is_no_value(text)
