"""A page about one item, parsed once and read only where a rule points."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from suchas.extractors.records.output.links import base_address
from suchas.markup.embedded import Kind, embedded_data, leaves
from suchas.markup.page import LINE, Page, one_line, parse, read_element, read_plain
from suchas.model import Document
from suchas.text.folding import words

_START = re.compile(r'[\w*-]+\[[\w-]+~?="[^"]*"\]')
_BY_ID = re.compile(r'([\w*-]+)\[id="([^"]*)"\]')
_CARD = re.compile(r"card|tile|teaser|related|similar|recommend", re.IGNORECASE)
_CARD_CHARS, _CARD_DEPTH = 400, 5
_LEADS_ON = "a[href] :is(img, h2, h3, h4, h5), :is(h2, h3, h4, h5) a[href]"
_FEW_ANCHORS = 20

Path = tuple[str, ...]
"""The keys that lead to a value in embedded data."""


class Passage(NamedTuple):
    """A stretch of one element's text, or a value from an attribute or from embedded data."""

    page: Page  # of that element alone
    start: int
    end: int
    node: LexborNode | None = None

    @classmethod
    def of(cls, text: str) -> Passage:
        page = read_plain(one_line(text))
        return cls(page, 0, len(page.text))

    @property
    def text(self) -> str:
        return self.page.text[self.start : self.end]

    def part(self, start: int, end: int) -> Passage:
        """The part between two offsets into its own text, without the white space at its ends."""
        text = self.page.text[self.start + start : min(self.start + end, self.end)]
        first = self.start + start + len(text) - len(text.lstrip())
        return Passage(self.page, first, first + len(text.strip()), self.node)

    def lines(self) -> list[Passage]:
        return [self.part(*line.span()) for line in LINE.finditer(self.text)]


class ItemPage:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.tree = parse(document.content)
        self._selected: dict[str, list[LexborNode]] = {}
        self._passages: dict[int, Passage] = {}
        self._cards: dict[int, bool | None] = {}
        self._embedded: dict[str, dict[Path, list[str]]] = {}

    def select(self, selector: str) -> list[LexborNode]:
        if selector not in self._selected:
            self._selected[selector] = self._search(selector)
        return self._selected[selector]

    def _search(self, selector: str) -> list[LexborNode]:
        """A search of the whole page is slow, so a selector starts from what a shorter one has found."""
        if by_id := _BY_ID.fullmatch(selector):
            return [node for node in self._by_id.get(by_id[2], ()) if by_id[1] in (node.tag, "*")]
        start = _START.match(selector)
        scopes = self.select(start[0]) if start and start[0] != selector else None
        if scopes is None or len(scopes) > _FEW_ANCHORS:
            return self.tree.css(selector)
        found = [node for scope in scopes for node in scope.css(selector)]
        return list({node.mem_id: node for node in found}.values()) if scopes[1:] else found

    def texts_with(self, word: str, tag: str) -> Iterator[LexborNode]:
        """The text nodes that may hold a word, in elements with a tag, or in any."""
        if "texts" in vars(self):  # a seed's page, whose texts have been read
            nodes = (node for node, text in zip(self.text_nodes, self.texts, strict=True) if word in text)
            return (
                node for node in nodes if (own := node.parent and node.parent.tag) != "title" and tag in ("", "*", own)
            )
        elements = self.select(f'{tag or ":not(script, style, title)"}:lexbor-contains("{word}")')
        return (child for element in elements for child in element.iter(include_text=True) if child.is_text_node)

    def is_in_card(self, element: LexborNode) -> bool:
        """Whether an element is part of a small block that leads to another item by its picture or its heading."""
        above: LexborNode | None = element
        for _ in range(_CARD_DEPTH):
            if above is None or not above.is_element_node:
                break
            if above.mem_id not in self._cards:
                self._cards[above.mem_id] = _is_card(above)
            if (verdict := self._cards[above.mem_id]) is not None:
                return verdict
            above = above.parent
        return False

    def read(self, node: LexborNode) -> Passage:
        """An element's text, as a reader sees it."""
        if node.mem_id not in self._passages:
            if node.tag == "title":
                passage = Passage.of(node.text())
            else:
                page = read_element(node)
                passage = Passage(page, 0, len(page.text), node).part(0, len(page.text))
            self._passages[node.mem_id] = passage
        return self._passages[node.mem_id]

    def embedded(self, kind: Kind) -> dict[Path, list[str]]:
        """The values of one kind of embedded data. A path starts with its object's type, where it has one."""
        if kind not in self._embedded:
            values = self._embedded[kind] = {}
            for thing in _things(list(embedded_data(self.tree, kind))):
                label = str(thing.get("@type", "")) if isinstance(thing, dict) else ""
                for path, text in leaves(thing):
                    values.setdefault((label, *path), []).append(text)
        return self._embedded[kind]

    @cached_property
    def base(self) -> str:
        """The address that its links are relative to."""
        declared = (node.attributes.get("href") for node in self.select("base[href]"))
        return base_address(self.document.source, next(declared, "") or "")

    @cached_property
    def text_nodes(self) -> list[LexborNode]:
        """Those that are not blank, the title's included, but not those of scripts and styles."""
        code = {node.first_child.mem_id for node in self.select("script, style") if node.first_child}
        nodes = self.tree.root.traverse(include_text=True, skip_empty=True) if self.tree.root else ()
        return [node for node in nodes if node.is_text_node and node.mem_id not in code]

    @cached_property
    def texts(self) -> list[str]:
        return [node.text_content or "" for node in self.text_nodes]

    @cached_property
    def _by_id(self) -> dict[str | None, list[LexborNode]]:
        found: dict[str | None, list[LexborNode]] = {}
        for node in self.tree.css("[id]"):
            found.setdefault(node.id, []).append(node)
        return found


def _is_card(element: LexborNode) -> bool | None:
    """None for an element that leads nowhere. It may still be inside a card."""
    is_block = element.tag in ("li", "article", "aside") or _CARD.search(element.attributes.get("class") or "")
    if not is_block or element.css_first(_LEADS_ON) is None:
        return None
    return element.css_first("h1, dl, th") is None and len(element.text(strip=True)) < _CARD_CHARS


def _things(data: object) -> Iterator[object]:
    """JSON-LD may give one object, a list of them, or a graph."""
    if isinstance(data, list):
        for part in data:
            yield from _things(part)
    elif isinstance(data, dict) and "@graph" in data:
        yield from _things(data["@graph"])
    else:
        yield data


def squeeze(text: str) -> str:
    """What two spellings of a value share."""
    return "".join(words(text))


def occurrences(text: str, part: str, most: int) -> Iterator[tuple[int, int]]:
    """The first few spans of `part`. Compiling a pattern for it would take longer than the search."""
    end = 0
    for _ in range(most if part else 0):
        if (start := text.find(part, end)) < 0:
            return
        yield start, (end := start + len(part))


def ancestors(node: LexborNode, most: int | None = None) -> list[LexborNode]:
    """The elements around a node, the innermost first."""
    found: list[LexborNode] = []
    above = node.parent
    while above is not None and above.is_element_node and len(found) != most:
        found.append(above)
        above = above.parent
    return found


def common_element(nodes: list[LexborNode]) -> LexborNode:
    """The innermost element that is, or holds, the first and the last of some nodes."""
    first, last = ([node] * node.is_element_node + ancestors(node) for node in (nodes[0], nodes[-1]))
    around = {node.mem_id for node in last}
    return next(node for node in first if node.mem_id in around)
