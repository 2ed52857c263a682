"""Tell the elements whose text is no part of a name or value: sort keys, edit links, screen readers' labels."""

from __future__ import annotations

import re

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


def has_hiding_class(classes: str) -> bool:
    return not _HIDDEN_CLASSES.isdisjoint(classes.split()) and not _SHOWN_ON_WIDE_SCREENS.search(classes)


def has_hiding_style(style: str) -> bool:
    return _HIDDEN_STYLE.search(style) is not None


def stays_hidden(node: LexborNode, tag: str) -> bool:
    """Whether a hidden element is meant to stay hidden."""
    return tag not in _REVEALED and is_brief(node) and not (tag in ("div", "article") and _follows_its_like(node))


def _follows_its_like(node: LexborNode) -> bool:
    """Whether this is one of a run of cards, which "show more" reveals."""
    before = node.prev
    if before is not None and before.tag == "-text":
        before = before.prev
    if before is None or before.tag != node.tag:
        return False
    own, other = ((each.attributes.get("class") or "").partition(" ")[0] for each in (node, before))
    return own == other != "" and own not in _HIDDEN_CLASSES


def is_brief(node: LexborNode) -> bool:
    """Whether this holds only a short text, as a sort key does, unlike a panel. Reads only a few nodes."""
    size = 0
    for seen, inner in enumerate(node.traverse(include_text=True)):
        size += len((inner.text_content or "").strip())
        if size > _LONGEST_HIDDEN or seen > 12 or inner.tag in ("li", "tr", "h2", "h3", "h4"):
            return False
    return True
