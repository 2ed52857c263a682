"""Turn the stretches of one column into values: apart from each other, normalised, each with a true quote."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.output.quotes import quote
from suchas.extractors.records.region import Column, Item, Stretch
from suchas.model import Field
from suchas.text.values import normalise_column, split_values

_PLACEHOLDER = re.compile(r"[-–—−?\s\ufffd]*")
_MAY_BE_SEVERAL = re.compile(r"[\n\t;；、，،•·]|, | (?:and|[&/|]) |/[^\W\d]")
_LINE = re.compile(r"\S(?:[^\n\t]*\S)?")
_AND = re.compile(" (?:and|&) ")
_SLASH = re.compile(r"(?<=[^\W\d]{3})/(?=[^\W\d]{3})")
_SAMPLE = 60
_FEW = 30


def column_fields(
    outline: Outline, items: list[Item], column: Column, examples: Sequence[Sequence[str]]
) -> list[tuple[Field, ...]]:
    """Each record's values. `examples` are the seeds' own."""
    page, text = outline.page, outline.text
    column = _cut_at_elements(outline, column, examples)
    splitter = _Splitter(text, column, examples)
    is_list = _MAY_BE_SEVERAL.search
    found = [
        [
            quote(page, part, item)
            for cell in cells
            for part in (splitter.parts(*cell) if is_list(text, *cell) else (cell,))
        ]
        for item, cells in zip(items, column.cells, strict=True)
    ]
    given = {value for own in examples for value in own}
    values = [
        value
        for value in {value for own in found for value, _ in own}
        if value in given or not _PLACEHOLDER.fullmatch(value)
    ]
    normal = dict(zip(values, normalise_column(values), strict=True))
    return [
        tuple(
            [
                Field(value, context, normal[value])
                for value, context in (dict(own).items() if own[1:] else own)
                if value in normal
            ]
        )
        for own in found
    ]


def _cut_at_elements(outline: Outline, column: Column, examples: Sequence[Sequence[str]]) -> Column:
    """Part the tags or links that fill a field. Spaced ones may be one value, unless a seed has several."""
    gap = any(len(own) > 1 for own in examples)
    sample = column.cells[:: len(column.cells) // _FEW + 1]
    if not any(len(_elements(outline, cell, gap)) > 1 for cells in sample for cell in cells):
        return column
    return Column(
        column.header, [tuple(part for cell in own for part in _elements(outline, cell, gap)) for own in column.cells]
    )


def _elements(outline: Outline, cell: Stretch, gap: int) -> list[Stretch]:
    """The like elements, at most `gap` characters apart, that make up a stretch; or else the stretch."""
    page, (start, end) = outline.page, cell
    if end - start < 4 or len(outline.elements_in(start + 1, end)) < 1:
        return [cell]
    children = page.children(outline.element_at(start, end))
    inside = [at for at in children if start <= page.starts[at] < page.ends[at] <= end]
    parts = [(page.starts[at], page.ends[at]) for at in inside]
    styles = {(page.tags[at], page.classes[at].partition(" ")[0]) for at in inside}
    if (
        len(styles) != 1
        or (parts[0][0], parts[-1][1]) != cell
        or not (page.classes[inside[0]] or inside[0] in page.links)
    ):
        return [cell]
    between = [outline.text[one[1] : other[0]] for one, other in pairwise(parts)]
    are_words = all(after - first > 1 and outline.text[first].isalpha() for first, after in parts)
    return parts if are_words and all(len(space) <= gap and not space.strip() for space in between) else [cell]


class _Splitter:
    """Cuts a field into values. "Trinidad and Tobago" and "Paris, France" are one unless their column has lists."""

    def __init__(self, text: str, column: Column, examples: Sequence[Sequence[str]]) -> None:
        self.text = text
        self.sample = {text[start:end] for cells in column.cells[:_SAMPLE] for start, end in cells}
        given = [value for own in examples for value in own]
        several = any(len(own) > 1 for own in examples)
        keeps_marks = any(len(split_values(value, at_and=False)) > 1 for value in given)
        self.at_marks = not keeps_marks and (several or self._has_lists())
        self.at_and = not any(map(_AND.search, given)) and (several or column.header.lower().endswith(" by"))
        self.keeps_marks = keeps_marks
        self.at_slash = several and not any("/" in value for value in given)

    def _has_lists(self) -> bool:
        """Lists are made of short names, in any order. Addresses and sentences do not."""
        lists = [parts for cell in self.sample if ", " in cell and len(parts := split_values(cell)) > 1]
        parts = [part for own in lists for part in own]
        if not parts or sum(len(part.split()) > 5 or part[:1].islower() for part in parts) > len(parts) / 4:
            return False
        if all(map(_is_full_name, parts)) or all(part[0].isdigit() for part in parts):
            return True
        # In "Kyoto, Japan" the second part is never a first, nor a value by itself.
        later = {part for own in lists for part in own[1:]}
        return len(later & (self.sample | {own[0] for own in lists})) >= len(later) / 5

    def parts(self, start: int, end: int) -> list[Stretch]:
        cell = self.text[start:end]
        if self.keeps_marks or (not self.at_marks and (", " in cell or len(cell) > 100)):
            return [line.span() for line in _LINE.finditer(self.text, start, end)]
        values = split_values(_SLASH.sub(";", cell) if self.at_slash and "(" not in cell else cell)
        if (
            not self.at_and
            and _AND.search(cell)
            and not all(one in self.sample or _is_full_name(one) for one in values)
        ):
            values = split_values(cell, at_and=False)
        parts, at = [], 0
        for value in values:
            at = cell.index(value, at) + len(value)
            parts.append((start + at - len(value), start + at))
        return parts


def _is_full_name(text: str) -> bool:
    return text.istitle() and 2 <= len(text.split()) <= 3
