"""Fields with a line for each value, such as a person's posts. A record may have more lines than any seed has."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import takewhile

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Column, Item, Region, Stretch
from suchas.extractors.records.text_shape import form, stable_classes

_MOST_LINES = 30


def with_repeated_lines(
    outline: Outline, region: Region, column: Column, derived: dict[int, Stretch], taken: list[list[Stretch]]
) -> Column:
    """Extend each record's value over the like lines beside it. `taken` has each record's name and other fields."""
    if not all(_fills_lines(outline, own) for own in derived.values()):
        return column
    runs = {at: outline.lines_in(cell[0][0], cell[-1][1]) for at, cell in enumerate(column.cells) if cell}
    beside = {
        (at, step): lines
        for at, run in runs.items()
        for step in (-1, 1)
        if (lines := _like_lines(outline, region.items[at], run[0] if step < 0 else run[-1], step, taken[at]))
    }
    if not beside:
        return column
    forms = {form(outline.line_text(line)) for own in derived.values() for line in outline.lines_in(*own)}
    # A like line that an example leaves out, such as an address under a post, is something else.
    forms -= {form(outline.line_text(lines[0])) for (at, _), lines in beside.items() if at in derived}
    added = {
        place: list(takewhile(lambda line: form(outline.line_text(line)) in forms, lines))
        for place, lines in beside.items()
    }
    more = [line for lines in added.values() for line in lines]
    known = {_first_word(outline, line) for run in runs.values() for line in run}
    is_repeating = (
        any(len(outline.lines_in(*own)) > 1 for own in derived.values())
        or all(_is_one_of_several(outline, own, taken[at]) for at, own in derived.items())
        or 4 * sum(_first_word(outline, line) in known for line in more) > len(more)
    )
    cells = list(column.cells)
    for (at, step), lines in added.items() if is_repeating else ():
        if lines and at not in derived:
            start, end = cells[at][0][0], cells[at][-1][1]
            cells[at] = ((outline.line_starts[lines[-1]], end) if step < 0 else (start, outline.line_ends[lines[-1]]),)
    return Column(column.header, cells)


def _fills_lines(outline: Outline, stretch: Stretch) -> bool:
    lines = outline.lines_in(*stretch)
    return bool(lines) and (outline.line_starts[lines[0]], outline.line_ends[lines[-1]]) == stretch


def _like_lines(outline: Outline, item: Item, edge: int, step: int, taken: list[Stretch]) -> list[int]:
    """The lines before or after `edge` that have its markup, up to another field or the end of the record or cell."""
    found: list[int] = []
    line = edge + step
    while 0 <= line < len(outline.owners) and len(found) < _MOST_LINES:
        start, end = outline.line_starts[line], outline.line_ends[line]
        if start < item.start or end > item.end or any(a < end and start < b for a, b in taken):
            break
        upper = min(line, line - step)
        if "\t" in outline.text[outline.line_ends[upper] : outline.line_starts[upper + 1]]:
            break
        if _markup(outline, line) != _markup(outline, edge):
            break
        found.append(line)
        line += step
    return found


def _markup(outline: Outline, line: int) -> Hashable:
    page, owner, opener = outline.page, outline.owners[line], outline.openers[line]
    inline = "" if opener == owner or page.tags[opener] == "a" else page.tags[opener] + page.classes[opener]
    return page.parents[owner], page.tags[owner], stable_classes(page.classes[owner]), inline


def _is_one_of_several(outline: Outline, value: Stretch, taken: list[Stretch]) -> bool:
    """Whether a value's markup says that there may be more: a definition, a list of its own, or a class of its own."""
    page, owner = outline.page, outline.owners[outline.line_at(value[0])]
    if len(outline.lines_in(page.starts[owner], page.ends[owner])) > 1:
        return False
    if page.tags[owner] == "li":
        return len(page.children(page.parents[owner])) == 1
    others = {page.classes[outline.owners[outline.line_at(start)]] for start, _ in taken}
    return page.tags[owner] == "dd" or (bool(stable_classes(page.classes[owner])) and page.classes[owner] not in others)


def _first_word(outline: Outline, line: int) -> str:
    return outline.line_text(line).partition(" ")[0]
