"""Tell the elements whose text is no part of a name or value: sort keys, footnote marks, edit links."""

from __future__ import annotations

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

_HIDDEN_CLASSES = frozenset(
    {"sortkey", "sort-key", "mw-editsection", "editsection", "mw-ref", "footnote-ref", "mw-cite-backlink"}
    | {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "hidden", "d-none"}
    | {"tablesaw-cell-label", "ui-table-cell-label", "d-sm-none", "d-md-none", "d-lg-none", "visible-xs", "md:hidden"}
)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# Hidden rows, items and panels are what "show more" and tabs reveal, and a hidden cell still holds its column.
_REVEALED = frozenset({"body", "tr", "td", "th", "li", "dt", "dd", "table", "tbody", "ul", "ol", "dl", "option"})
_LONGEST_HIDDEN = 120
_SHOWN_ON_WIDE_SCREENS = re.compile(r"\b(?:sm|md|lg|xl)[:-](?!none|hidden)")
_MARK = re.compile(r"(?:\s*(?:\[[^\]]{1,30}\]|\(\w{1,2}\)|[*†‡§¶#]+)[\s,]*)+")
_BARE_MARK = re.compile(r"\d{1,2}(?:, ?\d{1,2})*\)?|[a-h]")
# A word, or a figure that is no usual base of a power.
_WORD_END = re.compile(r"(?:[^\W\d]{4}|[^\W\d]{2}[.)]|\d{3}|\d[.,]\d\d?)$")
_NOTE_ADDRESS = re.compile(r"#[\w-]{0,12}?(?:fn|ftn|edn|note|ref)", re.IGNORECASE)


@lru_cache(maxsize=4096)
def has_hiding_class(classes: str) -> bool:
    return not _HIDDEN_CLASSES.isdisjoint(classes.split()) and not _SHOWN_ON_WIDE_SCREENS.search(classes)


@lru_cache(maxsize=4096)
def has_hiding_style(style: str | None) -> bool:
    return _HIDDEN_STYLE.search(style or "") is not None


def stays_hidden(node: LexborNode, tag: str) -> bool:
    """Whether a hidden element is meant to stay hidden."""
    return tag not in _REVEALED and _is_brief(node) and not (tag in ("div", "article") and _follows_its_like(node))


def _follows_its_like(node: LexborNode) -> bool:
    """Whether this is one of a run of cards, which "show more" reveals."""
    before = node.prev
    if before is not None and before.tag == "-text":
        before = before.prev
    if before is None or before.tag != node.tag:
        return False
    own, other = ((each.attributes.get("class") or "").partition(" ")[0] for each in (node, before))
    return own == other != "" and own not in _HIDDEN_CLASSES


def _is_brief(node: LexborNode) -> bool:
    """Whether this holds only a short text, as a sort key does, unlike a panel. Reads only a few nodes."""
    size = 0
    for seen, inner in enumerate(node.traverse(include_text=True)):
        size += len((inner.text_content or "").strip())
        if size > _LONGEST_HIDDEN or seen > 12 or inner.tag in ("li", "tr", "h2", "h3", "h4"):
            return False
    return True


def is_footnote_mark(node: LexborNode, before: str) -> bool:
    """Whether a <sup> after the text `before` is a mark. Those of "km2", "10^6" and "1st" are not."""
    if not _is_brief(node):
        return False
    text = node.text().strip()
    if _MARK.fullmatch(text) or "reference" in (node.attributes.get("class") or ""):
        return True
    return bool(node.css_first('a[href*="#"]') or (_BARE_MARK.fullmatch(text) and _WORD_END.search(before[-4:])))


def is_footnote_link(node: LexborNode, href: str) -> bool:
    """Whether a link within the page, straight after some text, is a mark."""
    if not _is_brief(node):
        return False
    text = node.text().strip()
    is_mark = _MARK.fullmatch(text) or _BARE_MARK.fullmatch(text)
    return bool(is_mark and (_NOTE_ADDRESS.match(href) or node.css_first("sup")))
