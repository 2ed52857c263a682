"""New attributes: the fields that records give under a label of the page's own."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Column, Item, Region, Stretch
from suchas.markup.page import one_line
from suchas.text.dates import MONTHS
from suchas.text.folding import fold, key

_LABELLED = re.compile(
    r"(?:^|(?<=[;|~•·] )|(?<=[；，])|(?<= )(?=\w{1,8}：)|(?<=[,.] )(?=[A-Z]\w+: ))"
    r"(?:(?P<label>[^\W\d][\w./'’-]*(?: [\w./'’()-]+){0,3}) ?(?::(?=\s|$)|：)|(?P<verb>[A-Z][a-z]+ by)\b:?)[ \x1f]*"
)
_LEAD_WORD = re.compile(r"([A-Z][a-z]+\.?) (?=\d.{0,20}$)")  # as in "Released 7/26/57"
_VALUE_END = re.compile(r" [|~•·] |[;；,.]? *$")
# The class names by which sites commonly say what a field is. Most others say only how it looks.
_FIELD_CLASS = re.compile(
    r"(?<![a-z])(price|date|year|time|author|artist|publisher|brand|category|genre|role|position|job|party|location"
    r"|city|country|address|phone|email|rating|score|size|sku|status|description|summary|language)(?![a-z])"
)
_PIECE = re.compile(
    r"[”»」』】》]?(?:\.{2,}|[\s,:;|~•·/–—()（）、，：-])*(?:(?:[a-z]+ed )?by )?"
    r"([^\s,:;|~•·/–—()（）、，：。-](?:(?! [-–—/] |\.{4}|(?<=\D), \d{4}\b)[^\n\t;|~•·()（），。])*(?<!\s))"
)
_UNSURE = "\0"  # put before a label that the page does not present as one
_MOST_UNLABELLED = 6
_LONGEST_VALUE = 300
_LONGEST_LABEL = 40
_MOST_LINES = 30
_SAMPLE = 40


def new_columns(
    outline: Outline, region: Region, names: list[Stretch | None], columns: dict[str, Column], attributes: list[str]
) -> dict[str, Column]:
    """The columns and labelled fields that the seeds did not show, under the page's words or a seed's empty column."""
    if region.columns:
        used = {id(column) for column in columns.values()}
        found = [
            Column(column.header or f"column {at}", column.cells)
            for at, column in enumerate(region.columns, 2)
            if id(column) not in used
        ]
    else:
        taken = [
            [*([name] if name else []), *(cell for column in columns.values() for cell in column.cells[at])]
            for at, name in enumerate(names)
        ]
        found = _labelled_columns(outline, region, taken)
        if not found and not columns:
            found = _numbered_columns(outline, region, taken)
        elif not columns and all(outline.rank(outline.owners[seed.line]) < 7 for seed in region.seeds.values()):
            titles = [item._replace(end=item.head_end) for item in region.items]
            found += _numbered_columns(outline, replace(region, items=titles), taken)
    if not attributes:
        found += _section_columns(outline, region)
    wanted = {key(attribute) or attribute: attribute for attribute in attributes}
    new: dict[str, Column] = {}
    repeats: Counter[str] = Counter()
    for column in found:
        title = wanted.get(key(column.header) or column.header, column.header)
        if title not in columns:
            name = title
            while name in new or key(name) == "name":
                repeats[title] += 1
                name = f"{title} {repeats[title] + 1}"
            new[name] = column
    return new


def _section_columns(outline: Outline, region: Region) -> list[Column]:
    """The banner, caption or heading above each part of the list, if there are several and they are no mere letters."""
    sections = {item.section for item in region.items}
    titles = [section for section in sections if section and 2 < section[1] - section[0] < _LONGEST_LABEL]
    if len(titles) < max(len(sections), 2) or len({outline.text[slice(*title)] for title in titles}) < len(titles):
        return []
    if not region.columns and any(outline.rank(outline.owners[outline.line_at(start)]) == 7 for start, _ in titles):
        return []
    return [Column("section", [(item.section,) if item.section else () for item in region.items])]


def _labelled_columns(outline: Outline, region: Region, taken: list[list[Stretch]]) -> list[Column]:
    """Fields under a label that recurs in the records, apart from the text in `taken`."""
    sample = range(0, len(region.items), len(region.items) // _SAMPLE + 1)
    fields = {at: _fields(outline, region.items[at], taken[at]) for at in sample}
    values: dict[str, list[str]] = defaultdict(list)
    for own in fields.values():
        for label, (start, end) in own.items():
            values[label].append(outline.text[start:end])
    labels = [label for label, texts in values.items() if _recurs(label, texts, len(sample))]
    if not labels:
        return []
    every = [fields[at] if at in fields else _fields(outline, item, taken[at]) for at, item in enumerate(region.items)]
    return [
        Column(label.removeprefix(_UNSURE), [(own[label],) if label in own else () for own in every])
        for label in labels
    ]


def _recurs(label: str, texts: list[str], records: int) -> bool:
    if label.startswith(_UNSURE):  # a class name or a mere first word needs more records, and values that vary
        return len(texts) >= records / 2 and len(set(texts)) > 1
    return len(texts) >= max(2, records / 5)


def _numbered_columns(outline: Outline, region: Region, taken: list[list[Stretch]]) -> list[Column]:
    """Fields with no label, if most records have equally many. In another record, only a class tells which is which."""
    sample = range(0, len(region.items), len(region.items) // _SAMPLE + 1)
    sampled = [_leftovers(outline, region.items[at], taken[at]) for at in sample]
    count, records = Counter(map(len, sampled)).most_common(1)[0]
    classes = _classes(outline, next(own for own in sampled if len(own) == count))
    are_classed = len(set(classes) - {""}) == count
    if not 0 < count <= _MOST_UNLABELLED or records < (0.4 if are_classed else 0.7) * len(sample):
        return []
    columns: list[list[tuple[Stretch, ...]]] = [[] for _ in classes]
    for item, used in zip(region.items, taken, strict=True):
        own = _leftovers(outline, item, used)
        by_class = dict(zip(_classes(outline, own), own, strict=True)) if are_classed and len(own) != count else {}
        for at, cells in enumerate(columns):
            piece = own[at] if len(own) == count else by_class.get(classes[at])
            cells.append((piece,) if piece else ())
    varied = [cells for cells in columns if len({outline.text[slice(*cell[0])] for cell in cells[:200] if cell}) > 1]
    return [Column(f"column {number}", list(cells)) for number, cells in enumerate(varied, 2)]


def _classes(outline: Outline, pieces: list[Stretch]) -> list[str]:
    return [outline.page.classes[outline.element_at(*piece)] for piece in pieces]


def _leftovers(outline: Outline, item: Item, taken: list[Stretch]) -> list[Stretch]:
    """The short pieces of a record that follow its name, between delimiters."""
    start = max((end for _, end in taken), default=item.end)
    end = min(item.end, start + 2_000)
    edges = [start, *_joints(outline, start, end), end]
    pieces = (found.span(1) for part in pairwise(edges) for found in _PIECE.finditer(outline.text, *part))
    return [
        piece for piece in pieces if piece[1] - piece[0] <= _LONGEST_VALUE and outline.text[slice(*piece)].strip('.!?"')
    ]


def _joints(outline: Outline, start: int, end: int) -> Iterator[int]:
    """Where two elements of different classes touch, and only a style sheet parts their text."""
    page = outline.page
    for element in outline.elements_in(start + 1, end):
        at, before = page.starts[element], element - 1
        is_sibling = page.parents[before] == page.parents[element] and page.starts[before] < page.ends[before] == at
        if is_sibling and "" != page.classes[before] != page.classes[element] != "" and outline.text[at - 1].isalpha():
            yield at


def _fields(outline: Outline, item: Item, taken: list[Stretch]) -> dict[str, Stretch]:
    fields: dict[str, Stretch] = {}
    taken = list(taken)
    for label, (start, end), whole in (*_by_label(outline, item), *_by_class(outline, item)):
        if 0 < end - start <= _LONGEST_VALUE and label not in fields and all(end <= a or b <= whole for a, b in taken):
            fields[label] = (start, end)
            taken.append((whole, end))
    return fields


def _by_label(outline: Outline, item: Item) -> Iterator[tuple[str, Stretch, int]]:
    """Each label, its value, and where the two begin."""
    lines = outline.lines_in(item.start, item.end)[:_MOST_LINES]
    for line in lines:
        start, end = max(outline.line_starts[line], item.start), min(outline.line_ends[line], item.end)
        text, tag = outline.text[start : min(end, start + 2_000)], outline.page.tags[outline.owners[line]]
        following = (outline.line_starts[line + 1], outline.line_ends[line + 1]) if line + 1 in lines else (end, end)
        is_name, is_short = start <= item.head_start < end, len(text) < _LONGEST_LABEL
        if tag == "dt" and is_name and len(lines) == 2:
            yield "description", following, following[0]
        elif is_short and not is_name and (tag in ("dt", "th") or _opens_pair(outline.text, start, end, following[1])):
            yield one_line(text).rstrip(":： "), following, start
        elif ":" in text or "：" in text or " by" in text:
            yield from _in_line(text, start, following)
        elif not is_name and (lead := _LEAD_WORD.match(text)) and fold(lead[1]) not in MONTHS:
            yield _UNSURE + lead[1], (start + lead.end(), end), start


def _opens_pair(text: str, start: int, end: int, next_end: int) -> bool:
    """Whether a line is the first of a row's two cells."""
    return text[start - 1] + text[end : end + 1] + text[next_end : next_end + 1] == "\n\t\n"


def _in_line(line: str, start: int, following: Stretch) -> Iterator[tuple[str, Stretch, int]]:
    """Each "Label: value" and "Directed by value" of a line. A label that ends the line takes the one that follows."""
    labels = list(_LABELLED.finditer(line))
    for label, stop in zip(labels, [*(label.start() for label in labels[1:]), len(line)], strict=False):
        close = _VALUE_END.search(line[:stop], label.end())
        value = (start + label.end(), start + (close.start() if close else stop))
        yield label["label"] or label["verb"], following if label.end() == len(line) else value, start + label.start()


def _by_class(outline: Outline, item: Item) -> Iterator[tuple[str, Stretch, int]]:
    page = outline.page
    for element in reversed(outline.elements_in(item.start, item.end)[: 5 * _MOST_LINES]):
        start, end = page.starts[element], page.ends[element]
        if (classes := page.classes[element]) and 0 < end - start < 100 and end <= item.end:
            word = _FIELD_CLASS.search(classes)
            if word and "\n" not in outline.text[start:end]:
                yield _UNSURE + word[1], (start, end), start
