"""Turn the stretches of one column into values: apart from each other, normalised, each with a true quote."""

from __future__ import annotations

import re
from collections.abc import Sequence

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.output.quotes import as_fields, like_parts, quote
from suchas.extractors.records.output.whole_columns import SeedValues, without_sides
from suchas.extractors.records.prices import are_prices, price_to_pay
from suchas.extractors.records.region import Column, Item, Stretch
from suchas.extractors.records.text_shape import form
from suchas.markup.page import LINE
from suchas.model import Field
from suchas.text.cells import ColumnSplitter
from suchas.text.ditto import DITTO, ditto_rows

_PLACEHOLDER = re.compile(r"[-–—−?\s\ufffd]*")
_LONE_DITTO = re.compile(rf"[,;|–—-] ({DITTO.pattern})(?: ?[,;|–—-] |$)")
_REMARK = re.compile(r" \([^()]*\)$")
_SAMPLE = 60
_FEW = 30


def column_fields(outline: Outline, items: list[Item], column: Column, given: SeedValues) -> list[tuple[Field, ...]]:
    """Each record's values, cut as the seeds' own are."""
    page, text, examples = outline.page, outline.text, list(given.values())
    column = _cut_at_elements(outline, _without_ditto_marks(text, items, column), examples)
    sample = (text[start:end] for cells in column.cells[:_SAMPLE] for start, end in cells)
    splitter = ColumnSplitter(sample, examples, column.header)
    spans = _line_spans if _has_a_value_a_line(text, column, examples) else splitter.spans
    cells = (
        [[price_to_pay(text, cell) for cell in own] for own in column.cells] if are_prices(examples) else column.cells
    )
    parts = [[(start + a, start + b) for start, end in own for a, b in spans(text[start:end])] for own in cells]
    typed = {value for own in examples for value in own}
    found = (
        [quote(page, part, item) for part in own] for item, own in zip(items, _trimmed(text, parts, given), strict=True)
    )
    return as_fields([{one: at for one, at in own if one in typed or not _PLACEHOLDER.fullmatch(one)} for own in found])


def _trimmed(text: str, parts: list[list[Stretch]], given: SeedValues) -> list[list[Stretch]]:
    """Leave out what the examples do: values of another form, a remark in brackets, or signs around each value."""
    shown = {at: [text[slice(*part)] for part in parts[at]] for at in given}
    kept = [[(one, value) for one in shown[at] for value in given[at] if value and value in one] for at in given]
    if len(kept) < 2 or not all(kept):
        return parts
    if unwanted := {form(one) for own in shown.values() for one in own} - {form(one) for own in kept for one, _ in own}:
        parts = [[part for part in own if form(text[slice(*part)]) not in unwanted] for own in parts]
    sides = [one.partition(value)[::2] for own in kept for one, value in own]
    if all(not before and _REMARK.fullmatch(after) for before, after in sides):
        return [[(a, found.start() if (found := _REMARK.search(text, a, b)) else b) for a, b in own] for own in parts]
    if any(sides[0]) and len(set(sides)) == 1:
        return [[without_sides(text, part, *sides[0]) or part for part in own] for own in parts]
    return parts


def _line_spans(cell: str) -> list[Stretch]:
    return [line.span() for line in LINE.finditer(cell)]


def _has_a_value_a_line(text: str, column: Column, examples: Sequence[Sequence[str]]) -> bool:
    """Whether lines part the values, and commas do not: the examples with several say so, or else the column does."""
    several = {frozenset(own) for own in examples if len(own) > 1}
    cells = ["\n".join([text[start:end] for start, end in own]) for own in column.cells[: None if several else _SAMPLE]]
    multiline = [cell for cell in cells if "\n" in cell]
    if several:
        return several <= {frozenset(LINE.findall(cell)) for cell in multiline}
    lines = [line for cell in multiline for line in cell.split("\n")]
    return (
        len(multiline) > len(cells) / 4
        and sum(", " in line for line in lines) < len(lines) / 4
        and ";" not in "".join(cells)
    )


def _without_ditto_marks(text: str, items: list[Item], column: Column) -> Column:
    """In a line of fields, the labeller takes a ditto mark for no value, so a blank field looks for one."""
    cells = list(column.cells)
    texts = [
        text[slice(*own[0])]
        if own
        else mark[1]
        if (mark := _LONE_DITTO.search(text, item.head_start, item.head_end))
        else ""
        for item, own in zip(items, cells, strict=True)
    ]
    for at in ditto_rows(texts):
        cells[at] = cells[at - 1]
    return Column(column.header, cells)


def _cut_at_elements(outline: Outline, column: Column, examples: Sequence[Sequence[str]]) -> Column:
    """Part the tags or links that fill a field. Spaced ones may be one value, unless a seed has several."""
    gap = any(len(own) > 1 for own in examples)
    sample = column.cells[:: len(column.cells) // _FEW + 1]
    if not any(len(like_parts(outline.page, cell, gap)) > 1 for cells in sample for cell in cells):
        return column
    return Column(
        column.header,
        [tuple(part for cell in own for part in like_parts(outline.page, cell, gap)) for own in column.cells],
    )
