"""The ways to say where on a page a value stands: by markup, by a label, in an attribute, or in embedded data."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborNode

from suchas.extractors.records.output.links import resolve
from suchas.extractors.sites.page import ItemPage, Passage, Path, ancestors, occurrences
from suchas.markup.embedded import Kind
from suchas.markup.page import BLOCKS, CELLS, HEADINGS, Page, one_line

MOST_MATCHES = 120  # a locator that finds more on a page points at nothing in particular
LONGEST_LABEL = 50
COLONS = ":："

_VALUE_START = re.compile(rf"[^\s{COLONS}]")
_NAMED = re.compile(r'[\w*-]+\[[\w-]+="[^"]*"\]')
_LINE_END = re.compile(r"[\n\t]|$")
_LABEL_TAGS = HEADINGS | {"dt", "th"}


class Locator(ABC):
    @abstractmethod
    def find(self, page: ItemPage) -> list[Passage]:
        """The passages that it points to, in the page's order."""

    def count(self, page: ItemPage) -> int:
        """About how many those are, without reading them."""
        return 1

    @property
    def names_a_role(self) -> bool:
        """Whether it rests on a name that the site's author gave to this very field."""
        return False


Spot = dict[Locator, float]
"""The locators for one place that holds a value, each with its chance of holding on other pages."""


@dataclass(frozen=True)
class Selected(Locator):
    """The text of the elements that a CSS selector matches."""

    selector: str
    cards: bool = False  # whether to look inside what may be the cards of other items

    def find(self, page: ItemPage) -> list[Passage]:
        nodes = page.select(self.selector)
        own = (node for node in nodes if self.cards or not page.is_in_card(node)) if len(nodes) <= MOST_MATCHES else ()
        return [found for node in own if (found := page.read(node)).text]

    def count(self, page: ItemPage) -> int:
        return len(page.select(self.selector))

    @property
    def names_a_role(self) -> bool:
        return _NAMED.fullmatch(self.selector) is not None


@dataclass(frozen=True)
class Lines(Locator):
    """Each line of some elements, where only line breaks part the fields."""

    elements: Selected

    def find(self, page: ItemPage) -> list[Passage]:
        return [line for passage in self.elements.find(page) for line in passage.lines()][:MOST_MATCHES]

    def count(self, page: ItemPage) -> int:
        return self.elements.count(page)


@dataclass(frozen=True)
class InAttribute(Locator):
    selector: str
    attribute: str
    is_address: bool = False  # which is then made absolute

    def find(self, page: ItemPage) -> list[Passage]:
        values = (self.value_of(page, node) for node in page.select(self.selector)[:MOST_MATCHES])
        return [found for value in values if value and (found := Passage.of(value)).text]

    def value_of(self, page: ItemPage, node: LexborNode) -> str:
        value = (node.attributes.get(self.attribute) or "").strip()
        return resolve(page.base, value) if self.is_address and value else value

    def count(self, page: ItemPage) -> int:
        return len(page.select(self.selector))


@dataclass(frozen=True)
class InData(Locator):
    kind: Kind
    path: Path

    def find(self, page: ItemPage) -> list[Passage]:
        values = page.embedded(self.kind).get(self.path, [])[:MOST_MATCHES]
        return [found for value in values if (found := Passage.of(value)).text]

    @property
    def names_a_role(self) -> bool:
        return bool(self.path[0])


@dataclass(frozen=True)
class AfterLabel(Locator):
    """What follows a label: the rest of its line, or else the next cell or block."""

    label: str
    reach: int  # how many elements above the label's text one must go to take in the value too
    tag: str = ""  # of the element that holds the label's text, where that matters
    cards: bool = False

    def find(self, page: ItemPage) -> list[Passage]:
        labels = _label_nodes(page, self.label, self.tag)
        around = (ancestors(node, self.reach) for node in labels)
        holders = {above[-1].mem_id: above[-1] for above in around if self.cards or not page.is_in_card(above[0])}
        found = []
        for holder in holders.values():
            whole = page.read(holder)
            for label in occurrences(whole.page.text, self.label, MOST_MATCHES):
                if _stands_alone(whole.page, *label) and (value := value_after(whole, *label)):
                    found.append(value)
        return found


@dataclass(frozen=True)
class UnderHeader(Locator):
    """The cell under a table's header."""

    label: str

    def find(self, page: ItemPage) -> list[Passage]:
        cells = (cell_beside(node, rows=1) for node in _label_nodes(page, self.label))
        return [found for cell in cells if cell is not None and (found := page.read(cell)).text]


def as_label(text: str) -> str:
    """The label that a text is or starts with, or ""."""
    label = one_line(re.split(f"[{COLONS}]", text[:1000], maxsplit=1)[0].replace("\u200e", "").replace("\u200f", ""))
    return label if len(label) <= LONGEST_LABEL and any(map(str.isalpha, label)) else ""


def _label_nodes(page: ItemPage, label: str, tag: str = "") -> list[LexborNode]:
    """The text nodes that are a label, or start with it."""
    texts = page.texts_with(max(re.findall(r"\w+", label), key=len), tag)
    return [node for node in texts if as_label(node.text_content or "") == label][:MOST_MATCHES]


def cell_beside(node: LexborNode, rows: int) -> LexborNode | None:
    """The cell one row below (1) or above (-1) the cell that holds a node, where both rows have as many cells."""
    above = [node, *ancestors(node, 8)]
    cell, table = (next((one for one in above if one.tag in tags), None) for tags in (CELLS, {"table"}))
    if cell is None or table is None or len(all_rows := table.css("tr")) > MOST_MATCHES:
        return None
    grid = [[one for one in row.iter() if one.tag in CELLS] for row in all_rows]
    for at, row in enumerate(grid):
        places = [one.mem_id for one in row]
        if cell.mem_id in places and 0 <= at + rows < len(grid) and len(grid[at + rows]) == len(row):
            return grid[at + rows][places.index(cell.mem_id)]
    return None


def is_pair(above: list[LexborNode], earlier: LexborNode) -> bool:
    """Whether the last of a text's ancestors holds that text first, and one more element."""
    holder = above[-1]
    if not 0 < len(above) <= 4 or any(one.tag == "a" or one.tag in HEADINGS for one in above):
        return False
    children = [child for child in islice(holder.iter(include_text=True, skip_empty=True), 4) if child.text().strip()]
    return len(children) == 2 and holder.mem_id not in {one.mem_id for one in ancestors(earlier)}


def is_column_header(text: LexborNode) -> bool:
    """Whether a text stands in a row of headers."""
    row = next((one.parent for one in ancestors(text, 3) if one.tag == "th"), None)
    return row is not None and row.css_first("td") is None and len(row.css("th")) > 1


def _stands_alone(page: Page, start: int, end: int) -> bool:
    """Whether some words are set apart as a label is, and are no part of a longer phrase."""
    before, after = page.text[:start].rstrip(" \x1f")[-1:], page.text[end : end + 4].lstrip(" \x1f")[:1]
    opens = before in "\n\t" or start in page.starts or start - 1 in page.ends or start in page.ends
    return opens and (after in f"\n\t{COLONS}" or end in page.ends or end in page.starts or end + 1 in page.starts)


def value_after(whole: Passage, label_start: int, label_end: int) -> Passage | None:
    """The value of the label at these offsets of an element's page, unless it has none."""
    page, text = whole.page, whole.page.text
    start = found.start() if (found := _VALUE_START.search(text, label_end)) else len(text)
    marked = [at for at in _opening_at(page, label_start) if label_end <= page.ends[at] <= start]
    styles = {(page.tags[at], page.classes[at]) for at in marked}
    end = len(text) if (line := _LINE_END.search(text, start)) is None else line.start()
    opening = _opening_at(page, start)
    if "\n" in text[label_end:start] or "\t" in text[label_end:start]:
        if opening and (page.tags[opening[0]] in BLOCKS or page.tags[opening[0]] in CELLS):
            end = _block_end(page, opening[0])
        alike = [at for at in opening if (page.tags[at], page.classes[at]) in styles]
        # Between two labels, an empty element is all that is left of the value.
        is_label = any(page.tags[at] in _LABEL_TAGS or page.starts[at - 1] == page.ends[at - 1] for at in alike)
        if is_label or text[start:end].rstrip().endswith(tuple(COLONS)):
            return None
    else:
        inside = range(bisect_left(page.starts, start), bisect_left(page.starts, end))
        labels = (at for at in inside if (page.tags[at], page.classes[at]) in styles and _has_colon(page, at))
        end = next((page.starts[at] for at in labels), end)
    value = Passage(page, 0, len(text), whole.node).part(start, end)
    return value if value.text else None


def _opening_at(page: Page, offset: int) -> list[int]:
    """The elements whose text starts at an offset, the outermost first."""
    starting = range(bisect_left(page.starts, offset), bisect_left(page.starts, offset + 1))
    return [at for at in starting if page.ends[at] > offset]


def _has_colon(page: Page, element: int) -> bool:
    end = page.ends[element]
    return any(colon in page.text[max(end - 1, 0) : end + 1] for colon in COLONS)


def _block_end(page: Page, block: int) -> int:
    """A term of a description list may have several descriptions."""
    while page.tags[block] == "dd" and page.afters[block] < len(page.tags) and page.tags[page.afters[block]] == "dd":
        block = page.afters[block]
    return page.ends[block]
