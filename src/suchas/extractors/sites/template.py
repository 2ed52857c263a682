"""Tell the pages of the seeds' template from a site's other pages.

All of a site's pages share its menus and its footer, so only the markup around the item's name is compared.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborNode

from suchas.extractors.records.text_shape import stable_classes
from suchas.extractors.sites.page import ItemPage, ancestors

_ENOUGH_LANDMARKS = 8
_DEPTH = 4
_MOST_CHILDREN = 30
_MOST_ELEMENTS = 120  # read around each ancestor of the name
_LONGEST_TEXT = 40
_PARAGRAPH_CHARS, _ARTICLE_CHARS, _ARTICLE_LINKS = 120, 1500, 8
_UNSEEN = frozenset({"script", "style", "link", "noscript", "svg", "br", "nav", "footer"})

Landmark = tuple[str, str]
"""A kind of element, and a kind of child or a short text that it holds."""


@dataclass(frozen=True)
class Template:
    landmarks: frozenset[Landmark]  # those that all the seeds' pages have
    reach: int  # how many of the name's ancestors they are drawn from

    @classmethod
    def around(cls, names: Sequence[LexborNode]) -> Template:
        """The template of some pages, given the element of each one's name."""
        for reach in range(1, len(ancestors(names[0])) + 2):
            shared = set.intersection(*(_landmarks(name, reach) for name in names))
            if len(shared) >= _ENOUGH_LANDMARKS or surroundings(names[0], reach).tag in ("main", "body"):
                break
        return cls(frozenset(shared), reach)

    def match(self, name: LexborNode) -> float:
        """The share of the landmarks that stand around a name on another page. A few can match by chance."""
        return len(self.landmarks & _landmarks(name, self.reach)) / (len(self.landmarks) + 1)


def surroundings(name: LexborNode, reach: int) -> LexborNode:
    return [name, *(above for above in ancestors(name, reach) if above.tag != "html")][-1]


def _landmarks(name: LexborNode, reach: int) -> set[Landmark]:
    found: set[Landmark] = set()
    seen: set[int] = set()
    for top in (name, *(above for above in ancestors(name, reach) if above.tag != "html")):
        queue = [(top, _kind(top), 0)]
        for element, kind, depth in islice(queue, _MOST_ELEMENTS):
            for child in islice(element.iter(include_text=True, skip_empty=True), _MOST_CHILDREN):
                if child.is_text_node:
                    if len(text := (child.text_content or "").strip()) <= _LONGEST_TEXT:
                        found.add((kind, f"'{text}"))
                elif child.is_element_node and child.tag not in _UNSEEN:
                    found.add((kind, own := _kind(child)))
                    if depth < _DEPTH and child.mem_id not in seen:
                        queue.append((child, own, depth + 1))
        seen.add(top.mem_id)
    return found


def _kind(element: LexborNode) -> str:
    if element.tag == "body":  # its classes name the page
        return "body"
    attributes = element.attributes
    name = stable_classes(attributes.get("class") or attributes.get("id") or "")
    return f"{element.tag}.{name.partition(' ')[0]}"


def are_articles(pages: Sequence[ItemPage]) -> bool:
    """Whether half of some pages are prose rather than records."""
    return 2 * sum(map(_is_article, pages)) >= len(pages)


def _is_article(page: ItemPage) -> bool:
    """Whether paragraphs hold much of a page's text, or link to many other pages as an encyclopaedia's do."""
    paragraphs = [(node, size) for node in page.select("p") if (size := len(node.text())) > _PARAGRAPH_CHARS]
    if sum(len(node.css("a[href]")) for node, _ in paragraphs) >= _ARTICLE_LINKS:
        return True
    prose = sum(size for _, size in paragraphs)
    return prose > _ARTICLE_CHARS and 3 * prose > sum(map(len, page.texts))
