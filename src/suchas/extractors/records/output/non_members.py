"""Pick out the records that stand in the list but are no members: subheadings, notes, adverts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from itertools import takewhile
from statistics import median

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Column, Item, Region
from suchas.text.folding import key

_BOLD = frozenset({"b", "strong", "u"})
_LONG = 150
_REACH = 3_000
_LABEL = re.compile(r"^\w[\w ]{1,24}[:：]", re.MULTILINE)
_PROMPT = re.compile(r"[-–—(\[]|(?:please|choose|select|pick)\b", re.IGNORECASE)
_FORMS = [re.compile(form) for form in (r"^\d+\W", r"^[-*•·]", r"\d", r"\(", r" [-–—] ")]


def non_members(outline: Outline, region: Region, columns: Collection[Column]) -> set[int]:
    """`columns` are the seeds' attributes. Only a record that has none of them, or repeats a header, is left out."""
    if region.columns:
        return set()
    items = region.items
    bare = [
        at for at in range(len(items)) if not any(column.cells[at] for column in columns) and at not in region.seeds
    ]
    found = _stray_ends(outline, region, columns) | _unlabelled_ends(outline, region)
    if not bare:
        return found
    sample = items[:: len(items) // 100 + 1]
    longest = max(_LONG, 5 * median(item.head_end - item.head_start for item in sample))
    found |= {at for at in bare if items[at].head_end - items[at].head_start > longest}
    for sign, most in ((_ends_with_colon, 1 / 3), (_is_bold_line, 1 / 2)):
        if not any(sign(outline, items[at]) for at in region.seeds) and sum(
            sign(outline, item) for item in sample
        ) < most * len(sample):
            found |= {at for at in bare if sign(outline, items[at])}
    if bare[0] == 0 and _is_prompt(outline, items[0]):
        found.add(0)
    if columns:
        found |= _in_bare_parts(region, bare)
    if len(columns) > 1 and len(bare) < len(items) / 3:
        found |= {at for at in bare if outline.rank(outline.owners[outline.line_at(items[at].head_start)]) < 7}
    return found


def _stray_ends(outline: Outline, region: Region, columns: Collection[Column]) -> set[int]:
    """Titles and closing notes: bare lines at either end of the list that lack the form of nearly all the rest."""
    items, text = region.items, outline.text
    sample = [*items[:: len(items) // 50 + 1], *(items[at] for at in region.seeds)]
    heads = [text[item.head_start : item.head_end] for item in sample]
    forms = [
        form
        for form in _FORMS
        if all(form.search(head) for head in heads[-len(region.seeds) :])
        and sum(bool(form.search(head)) for head in heads) > 0.85 * len(heads)
    ]

    def is_stray(at: int) -> bool:
        item = items[at]
        if at in region.seeds or outline.page.tags[outline.owners[outline.line_at(item.head_start)]] == "li":
            return False
        fields = [(column.header, text[slice(*column.cells[at][0])]) for column in columns if column.cells[at]]
        if fields:
            return any(key(header) == key(value) for header, value in fields)
        return any(not form.search(text[item.head_start : item.head_end]) for form in forms)

    return {*takewhile(is_stray, range(len(items))), *takewhile(is_stray, reversed(range(len(items))))}


def _unlabelled_ends(outline: Outline, region: Region) -> set[int]:
    """Headings at either end with text beneath them, but none of the labels that all the seeds' records have."""
    items = region.items
    if outline.rank(outline.owners[outline.line_at(items[min(region.seeds)].head_start)]) == 7:
        return set()

    def labels(at: int) -> set[str]:
        return set(_LABEL.findall(outline.text[items[at].head_end : min(items[at].end, items[at].head_end + _REACH)]))

    def container(at: int) -> int:
        return outline.up(outline.owners[outline.line_at(items[at].head_start)])

    def is_stray(at: int) -> bool:
        # A card is bounded by its own markup, so it is a member whatever it lacks.
        return flows == {container(at)} and items[at].end > items[at].head_end and not labels(at)

    flows = set(map(container, region.seeds))
    if len(set.intersection(*map(labels, region.seeds))) < 2:
        return set()
    return {*takewhile(is_stray, range(len(items))), *takewhile(is_stray, reversed(range(len(items))))}


def _is_prompt(outline: Outline, item: Item) -> bool:
    """The first option of a menu often only asks for a choice."""
    is_option = outline.page.tags[outline.owners[outline.line_at(item.head_start)]] == "option"
    return is_option and _PROMPT.match(outline.text, item.start) is not None


def _in_bare_parts(region: Region, bare: list[int]) -> set[int]:
    """The records of another section where none has the fields that the seeds' sections nearly all have."""
    items = region.items
    sizes, lacking = Counter(item.part for item in items), Counter(items[at].part for at in bare)
    seeded = {items[at].part for at in region.seeds}
    if sum(lacking[part] for part in seeded) > sum(sizes[part] for part in seeded) / 4:
        return set()
    return {at for at in bare if (part := items[at].part) not in seeded and lacking[part] > 0.6 * sizes[part]}


def _ends_with_colon(outline: Outline, item: Item) -> bool:
    return outline.text[item.head_end - 1] in ":："


def _is_bold_line(outline: Outline, item: Item) -> bool:
    """A list item in bold is still an item; a bare line in bold is a subheading."""
    line = outline.line_at(item.head_start)
    opener, page = outline.openers[line], outline.page
    return page.tags[opener] in _BOLD and page.ends[opener] >= item.end and page.tags[outline.owners[line]] != "li"
