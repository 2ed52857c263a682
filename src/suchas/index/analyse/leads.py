"""Cut a document down to what sets are made of: its lead, headings, infobox, lists and tables."""

from __future__ import annotations

from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser

from suchas.errors import LimitError
from suchas.index.analyse.layout import plain_text
from suchas.markup.nesting import refuse_deep_nesting
from suchas.model import Document
from suchas.text.sentences import reads_as_sentence

_LEAD_CHARS = 1_000  # a lead ends at the first heading, or with the paragraph that passes this
_LONGEST_ITEM = 300
_OUTSIDE_LISTS = ":is(h2, h3, p):not(table *, li *, dd *)"


def without_body_prose(document: Document) -> Document:
    if document.format == "queries":
        return document
    return replace(document, content=(_html if document.format == "html" else _text)(document.content))


def _is_prose(paragraph: str) -> bool:
    """Not an item, a row, or the line that introduces a list."""
    if "\t" in paragraph or (paragraph.endswith(":") and len(paragraph) <= _LONGEST_ITEM):
        return False
    return len(paragraph) > _LONGEST_ITEM or reads_as_sentence(paragraph)


def _text(text: str) -> str:
    kept, room = [], _LEAD_CHARS
    for line in plain_text(text).split("\n"):
        if not _is_prose(line.strip()):
            kept.append(line)
        elif room > 0:
            kept.append(line)
            room -= len(line)
    return "\n".join(kept)


def _html(html: str) -> str:
    try:
        refuse_deep_nesting(html)
    except LimitError:  # the page's reader will report it
        return html
    tree, room, dropped = LexborHTMLParser(html), _LEAD_CHARS, []
    for node in tree.css(_OUTSIDE_LISTS):
        if node.tag != "p":
            room = room if room == _LEAD_CHARS else 0
        # An unclosed paragraph may hold a table, and one of many lines is a list.
        elif not node.css_first("table, br ~ br") and _is_prose(text := " ".join(node.text().split())):
            if room > 0:
                room -= len(text)
            else:
                dropped.append(node)
    for node in reversed(dropped):
        node.decompose()
    tree.strip_tags(["style", "svg"])
    return tree.html or ""
