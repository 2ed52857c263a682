"""Turn the stretches of one column into values: apart from each other, normalised, each with a true quote."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.output.quotes import quote
from suchas.extractors.records.output.whole_columns import SeedValues, without_sides
from suchas.extractors.records.prices import are_prices, price_to_pay
from suchas.extractors.records.region import Column, Item, Stretch
from suchas.extractors.records.text_shape import form
from suchas.markup.page import Page
from suchas.model import Field
from suchas.text.cells import ColumnSplitter
from suchas.text.ditto import DITTO, ditto_rows
from suchas.text.values import normalise_column

_PLACEHOLDER = re.compile(r"[-–—−?\s\ufffd]*")
_LINE = re.compile(r"\S(?:[^\n\t]*\S)?")
_LONE_DITTO = re.compile(rf"[,;|–—-] ({DITTO.pattern})(?: ?[,;|–—-] |$)")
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
    found = [
        [quote(page, part, item) for part in own] for item, own in zip(items, _trimmed(text, parts, given), strict=True)
    ]
    typed = {value for own in examples for value in own}
    values = [
        one for one in {value for own in found for value, _ in own} if one in typed or not _PLACEHOLDER.fullmatch(one)
    ]
    normal = dict(zip(values, normalise_column(values), strict=True))
    return [
        tuple([Field(value, context, normal[value]) for value, context in dict(own).items() if value in normal])
        for own in found
    ]


def _trimmed(text: str, parts: list[list[Stretch]], given: SeedValues) -> list[list[Stretch]]:
    """Leave out what the examples do: the same signs around each value, and other values of another form."""
    shown = [(text[slice(*part)], values) for at, values in given.items() for part in parts[at]]
    kept = [(one, value) for one, values in shown for value in values if value and value in one]
    unwanted = {form(one) for one, _ in shown} - {form(one) for one, _ in kept} if len(kept) >= len(given) else set()
    if unwanted:
        parts = [[part for part in own if form(text[slice(*part)]) not in unwanted] for own in parts]
    sides = {one.partition(value)[::2] for one, value in kept}
    if len(sides) == 1 < len(kept) and any(around := sides.pop()):
        parts = [[without_sides(text, part, *around) or part for part in own] for own in parts]
    return parts


def _line_spans(cell: str) -> list[Stretch]:
    return [line.span() for line in _LINE.finditer(cell)]


def _has_a_value_a_line(text: str, column: Column, examples: Sequence[Sequence[str]]) -> bool:
    """Whether lines part the values, and commas do not: the examples with several say so, or else the column does."""
    several = {frozenset(own) for own in examples if len(own) > 1}
    cells = ["\n".join([text[start:end] for start, end in own]) for own in column.cells[: None if several else _SAMPLE]]
    multiline = [cell for cell in cells if "\n" in cell]
    if several:
        return several <= {frozenset(_LINE.findall(cell)) for cell in multiline}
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


def like_parts(page: Page, cell: Stretch, gap: int) -> list[Stretch]:
    """The like elements, at most `gap` characters apart, that make up a stretch; or else the stretch."""
    start, end = cell
    if end - start < 4 or bisect_left(page.starts, start + 1) == bisect_left(page.starts, end):
        return [cell]
    children = page.children(page.element_at(start, end))
    inside = [at for at in children if start <= page.starts[at] < page.ends[at] <= end]
    parts = [(page.starts[at], page.ends[at]) for at in inside]
    styles = {(page.tags[at], page.classes[at].partition(" ")[0]) for at in inside}
    if (
        len(styles) != 1
        or (parts[0][0], parts[-1][1]) != cell
        or not (page.classes[inside[0]] or inside[0] in page.links)
    ):
        return [cell]
    between = [page.text[one[1] : other[0]] for one, other in pairwise(parts)]
    are_words = all(after - first > 1 and page.text[first].isalpha() for first, after in parts)
    return parts if are_words and all(len(space) <= gap and not space.strip() for space in between) else [cell]
