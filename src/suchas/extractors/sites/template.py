"""Tell the pages of the seeds' template from a site's other pages.

All of a site's pages share its menus and its footer, so only the markup around the item's name is compared.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborNode

from suchas.extractors.records.text_shape import stable_classes
from suchas.extractors.sites.page import ancestors

_ENOUGH_LANDMARKS = 8
_DEPTH = 4
_MOST_CHILDREN = 30
_MOST_ELEMENTS = 120  # read around each ancestor of the name
_LONGEST_TEXT = 40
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
