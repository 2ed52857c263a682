"""A list that runs over several pages.

Its later pages name no seed, so nothing would mark them as lists of the set. Their items are therefore appended to
the first page's list, and `credit_pages` afterwards gives each quote back to the page that holds it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from suchas.markup.page import read_page
from suchas.model import Document, Entity, Evidence
from suchas.sources.web.addresses import FetchError, canonical, host_of

_NEXT_WORDS = re.compile(
    r"(?:go to )?(?:the )?next(?: page| results)?(?: \d+(?: \w+)?)?|older (?:entries|posts)|weiter|nächste(?: seite)?"
    r"|(?:page )?suivante?|(?:página )?(?:siguiente|seguinte)|próxim[ao](?: página)?|(?:pagina )?successiv[ao]"
    r"|volgende(?: pagina)?|następna(?: strona)?|далее|следующая(?: страница)?|次へ|次のページ|下一[页頁]|다음",
    re.IGNORECASE,
)
_ARROWS = ("›", ">", "→", "»", ">>")  # the doubled ones may mean "last"
_TRIMMED = "›>→»▶()[] "
_PAGE_MARK = re.compile(r"page|index|\.\w+$|[\W\d_]")


@dataclass(frozen=True, slots=True)
class JoinedPages(Document):
    pages: tuple[Document, ...] = ()


def next_link(page: Document) -> str:
    """The address of the list's next page on the same host, or ""."""
    tree = LexborHTMLParser(page.content)
    base = tree.css_first("base[href]")
    found: list[tuple[int, str]] = []
    for link in tree.css("a[href], link[rel~=next][href]"):
        if (rank := _next_rank(link)) is None:
            continue
        with suppress(FetchError):
            url = canonical(link.attributes["href"] or "", canonical((base and base.attrs["href"]) or "", page.source))
            # A blog marks its next post in the same way, so anything short of the plain word needs a like address.
            if url != page.source and host_of(url) == host_of(page.source) and (not rank or _alike(url, page.source)):
                found.append((rank, url))
    return min(found, key=lambda link: link[0])[1] if found else ""


def _next_rank(link: LexborNode) -> int | None:
    """How plainly a link says "next": 0 is the plainest."""
    attributes, text = link.attributes, " ".join(link.text().split())
    labels = (text, attributes.get("aria-label"), attributes.get("title"))
    if any(label and _NEXT_WORDS.fullmatch(label.strip(_TRIMMED)) for label in labels):
        return 0
    if "next" in re.split(r"[\W_]", f"{attributes.get('rel')} {attributes.get('class')}".lower()):
        return 1
    return 2 + _ARROWS.index(text) if text in _ARROWS else None


def _alike(one: str, other: str) -> bool:
    return _PAGE_MARK.sub("", urlsplit(one).path) == _PAGE_MARK.sub("", urlsplit(other).path)


def join_pages(pages: Sequence[Document]) -> list[Document]:
    """The first page with the later pages' items in its list, then any page that is not built like it."""
    if len(pages) == 1:
        return list(pages)
    tree = LexborHTMLParser(pages[0].content)
    holder = _list_holder(tree, known=_texts(LexborHTMLParser(pages[1].content)))
    if holder is None:
        return list(pages)
    known, joined = _texts(tree), [pages[0]]
    apart: list[Document] = []
    for page in pages[1:]:
        (joined if _append_items(LexborHTMLParser(page.content), holder, known) else apart).append(page)
    if len(joined) == 1:
        return list(pages)
    first = pages[0]
    return [JoinedPages(first.source, tree.html or "", "html", retrieved=first.retrieved, pages=tuple(joined)), *apart]


def _nodes(tree: LexborHTMLParser) -> list[LexborNode]:
    return list(tree.body.traverse(include_text=True)) if tree.body else []


def _own_text(node: LexborNode) -> str:
    shown = node.is_text_node and node.parent is not None and node.parent.tag not in ("script", "style")
    return (node.text_content or "").strip() if shown else ""


def _texts(tree: LexborHTMLParser) -> set[str]:
    return set(map(_own_text, _nodes(tree)))


def _new_text(tree: LexborHTMLParser, known: set[str]) -> list[tuple[LexborNode, int, int]]:
    """Each element that holds text outside `known`: how many characters, and in how many of its children."""
    sizes: Counter[int] = Counter()
    parts: Counter[int] = Counter()
    found = []
    for node in reversed(_nodes(tree)):
        text = _own_text(node)
        size = sizes[node.mem_id] if text in known else len(text)
        if size and node.parent is not None:
            sizes[node.parent.mem_id] += size
            parts[node.parent.mem_id] += 1
            if not text:
                found.append((node, size, parts[node.mem_id]))
    return found[::-1]


def _kind(node: LexborNode) -> tuple[str | None, ...]:
    return node.tag, node.attributes.get("class"), node.parent.tag if node.parent else None


def _list_holder(tree: LexborHTMLParser, known: set[str]) -> LexborNode | None:
    """The element with the most text that changes from page to page, in the most items, and with few of its kind."""
    elements = _new_text(tree, known)
    kinds = Counter(_kind(node) for node, _, _ in elements)
    # Of a page's only item, or its one block of lines, the innermost holder comes last.
    scored = [(size * (parts - 1) / kinds[_kind(node)], n) for n, (node, size, parts) in enumerate(elements)]
    return elements[max(scored)[1]][0] if scored else None


def _append_items(later: LexborHTMLParser, holder: LexborNode, known: set[str]) -> bool:
    elements, kind = _new_text(later, known), _kind(holder)
    twins = [(size, n) for n, (node, size, _) in enumerate(elements) if _kind(node) == kind]
    if not twins or 2 * max(twins)[0] < elements[0][1]:
        return False
    items = list(elements[max(twins)[1]][0].iter(include_text=True))
    pairs = enumerate(zip(items, holder.iter(include_text=True), strict=False))
    header = next((n for n, (item, first) in pairs if item.html != first.html), 0)
    if holder.last_child is not None and _own_text(holder.last_child):  # the last line has no break after it
        holder.insert_child(later.create_node("br"))
    for item in items[header:]:
        holder.insert_child(item)
    return True


def credit_pages(entities: Iterable[Entity], documents: Iterable[Document]) -> tuple[Entity, ...]:
    """`entities`, with each quote from a joined list credited to the page that it was on."""
    lists = {document.source: _PageFinder(document) for document in documents if isinstance(document, JoinedPages)}
    return tuple(_credit_entity(entity, lists) for entity in entities) if lists else tuple(entities)


class _PageFinder:
    """Rows mostly come in the list's order, so each search starts at the page where the last one ended."""

    def __init__(self, joined: JoinedPages) -> None:
        self._pages = joined.pages
        self._texts = [_squeezed(read_page(page.content).text) for page in joined.pages]
        self._last = 0

    def credit(self, evidence: Evidence, is_on_last_page: bool = False) -> Evidence:
        """A quote that no page shows, such as an attribute's value, is credited to the last page that was found."""
        quote, count = _squeezed(evidence.quote), len(self._pages)
        onward = ((self._last + step) % count for step in range(1 if is_on_last_page else count))
        self._last = next((at for at in onward if quote in self._texts[at]), self._last)
        return replace(evidence, source=self._pages[self._last].source, retrieved=self._pages[self._last].retrieved)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _credit_entity(entity: Entity, lists: dict[str, _PageFinder]) -> Entity:
    def credit(evidence: tuple[Evidence, ...], is_on_last_page: bool = False) -> tuple[Evidence, ...]:
        return tuple(lists[one.source].credit(one, is_on_last_page) if one.source in lists else one for one in evidence)

    own = credit(entity.evidence)
    # A short value, such as a year, may stand on every page. It is on its row's, if that is one row.
    is_one_row = sum(one.source in lists for one in entity.evidence) == 1
    attributes = {
        column: tuple(replace(value, evidence=credit(value.evidence, is_one_row)) for value in values)
        for column, values in entity.attributes.items()
    }
    return replace(entity, evidence=own, attributes=attributes)
