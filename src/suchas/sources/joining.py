"""Join the pages of a list that runs over several.

Its later pages name no seed, so nothing would mark them as lists of the set. Their items are therefore appended to
the first page's list, and `citing.py` afterwards gives each quote back to the page that holds it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from suchas.markup.page import HEADINGS
from suchas.model import Document

_LISTS = frozenset({"ul", "ol", "dl", "table"})  # whose class tells a menu from the list
_LONGEST_PATH = 500  # characters

_Texts = dict[str, list[LexborNode]]
"""A page's text nodes, by the tags of the elements around them."""


@dataclass(frozen=True, slots=True)
class JoinedPages(Document):
    pages: tuple[Document, ...] = ()


def join_pages(pages: Sequence[Document], names: Sequence[str] = ()) -> list[Document]:
    """The first page with the later pages' items in its list, then any page that is not built like it.

    The items of a list have one path of tags. It is the path of some of `names`, if a page has those, and else the one
    with the most text that changes from page to page. The list is the element around all the text on that path.
    """
    if len(pages) == 1:
        return list(pages)
    shown = max(range(len(pages)), key=lambda at: sum(name in pages[at].content for name in names))
    tree, other = LexborHTMLParser(pages[0].content), LexborHTMLParser(pages[shown or 1].content)
    texts, others = _texts(tree), _texts(other)
    fixed = _strings(texts) & _strings(others)
    texts, others = _without(texts, fixed), _without(others, fixed)
    path = _list_path(others if shown else texts, texts.keys() & others.keys(), names)
    if path is None:
        return list(pages)
    depth = min(_common_depth(own[path]) for own in (texts, others))
    holder, joined = _holders(texts[path], depth)[-1], [pages[0]]
    changed = sum(len(_text(node)) for nodes in texts.values() for node in nodes)
    if not names and 2 * len(holder.text(strip=True)) < changed:
        return list(pages)
    apart: list[Document] = []
    for page in pages[1:]:
        later = LexborHTMLParser(page.content)
        twins = _holders(_without(_texts(later), fixed).get(path, []), depth)
        for twin in twins:
            _append_items(later, twin, holder)
        (joined if twins else apart).append(page)
    first = pages[0]
    return [JoinedPages(first.source, tree.html or "", "html", retrieved=first.retrieved, pages=tuple(joined)), *apart]


def _text(node: LexborNode) -> str:
    return (node.text_content or "").strip() if node.is_text_node else ""


def _texts(tree: LexborHTMLParser) -> _Texts:
    found: _Texts = {}
    paths: dict[int, str] = {}
    for node in tree.body.traverse(include_text=True, skip_empty=True) if tree.body else ():
        path = paths.get(node.parent.mem_id, "") if node.parent else ""
        if node.is_element_node:
            kind = (node.attributes.get("class") or "").partition(" ")[0] if node.tag in _LISTS else ""
            paths[node.mem_id] = f"{path[-_LONGEST_PATH:]}/{node.tag}{kind if kind.isalpha() else ''}"
        elif _text(node) and not path.endswith(("/script", "/style")):
            found.setdefault(path, []).append(node)
    return found


def _strings(texts: _Texts) -> set[str]:
    return {_text(node) for nodes in texts.values() for node in nodes}


def _without(texts: _Texts, fixed: Collection[str]) -> _Texts:
    kept = ((path, [node for node in nodes if _text(node) not in fixed]) for path, nodes in texts.items())
    return {path: nodes for path, nodes in kept if nodes}


def _list_path(texts: _Texts, shared: Collection[str], names: Sequence[str]) -> str | None:
    def rank(path: str) -> tuple[bool, bool, int]:
        own = [_text(node) for node in texts[path]]
        is_list = len(own) > 1 or "\n" in own[0]
        return is_list, any(name in text for text in own for name in names), sum(map(len, own))

    return max((path for path in texts if path in shared), key=rank, default=None)


def _lineage(node: LexborNode) -> list[LexborNode]:
    """The elements around a node, the outermost first."""
    found = []
    while (above := node.parent) is not None:
        found.append(node := above)
    return found[::-1]


def _common_depth(nodes: list[LexborNode]) -> int:
    """The depth of the innermost element around some nodes."""
    pairs = zip(_lineage(nodes[0]), _lineage(nodes[-1]), strict=False)
    return sum(one.mem_id == other.mem_id for one, other in pairs) - 1


def _holders(nodes: list[LexborNode], depth: int) -> list[LexborNode]:
    """The elements at a depth that hold a fair part of some nodes."""
    around = [lineage[depth] for lineage in map(_lineage, nodes) if depth < len(lineage)]
    counts = Counter(node.mem_id for node in around)
    least = max(counts.values(), default=0) / 4
    return [node for node in {node.mem_id: node for node in around}.values() if counts[node.mem_id] >= least]


def _append_items(later: LexborHTMLParser, twin: LexborNode, holder: LexborNode) -> None:
    """Append the items of a later page's list, `twin`, to the first's, without its repeated header or heading."""
    items = list(twin.iter(include_text=True))
    headings = [item.mem_id for item in items if item.tag in HEADINGS]
    title = headings[0] if len(headings) == 1 and sum(bool(item.text().strip()) for item in items) > 3 else None
    pairs = enumerate(zip(items, holder.iter(include_text=True), strict=False))
    header = next((n for n, (item, first) in pairs if item.text() != first.text() and item.mem_id != title), 0)
    if holder.last_child is not None and _text(holder.last_child):  # the last line has no break after it
        holder.insert_child(later.create_node("br"))
    for item in items[header:]:
        holder.insert_child(item)
