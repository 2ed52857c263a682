"""Tell footnote marks from the other raised text of a page: powers, ordinals and cents."""

from __future__ import annotations

import re
from functools import cached_property

from selectolax.lexbor import LexborNode

from suchas.markup.hidden import is_brief
from suchas.markup.repairs import decimal_mark

_MARK = re.compile(r"(?:\s*(?:\[[^\]]{1,30}\]|\(\w{1,2}\)|[Nn]ote \w{1,2}|[*†‡§¶#]+)[\s,]*)+")
_BARE_MARK = re.compile(r"(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})(?:[, ]+(?:\d{1,2}|[a-z]))*\)?")
_RAISED = re.compile(r"(?<![a-z])sup(?:er|erscript)?(?![a-z])")
_NOTE_CLASS = re.compile(r"(?<![a-z])(?:fn|footnote|note-?(?:ref|mark))(?![a-z])", re.IGNORECASE)
_POWER_BASE = re.compile(r"(?<![\d.,])(?:10|2)$")
_UNIT_END = re.compile(r"(?<![^\W\d])(?:[kcdm]?m|ft|in|mi|yd|[кс]?м|sin|cos|[^\W\d]|Na|Ca|Mg|Fe|Cu|sp)$")


class Notes:
    """The marks that a page's notes open with. They are looked for only if a raised character is in doubt."""

    def __init__(self, root: LexborNode | None) -> None:
        self._root = root

    @cached_property
    def marks(self) -> set[str]:
        found = set()
        for sup in self._root.css("sup") if self._root else ():
            before, following = sup.prev, sup.next
            opens = before is None or before.tag == "br"
            if before is not None and before.tag == "-text":
                text = before.text_content or ""
                opens = text.isspace() or (text.rstrip()[-1:] in ".;:" and text[-1:].isspace())
            if opens and following is not None and is_brief(sup):
                found.add(sup.text().strip(" )."))
        return found


def has_footnote_class(classes: str) -> bool:
    return ("fn" in classes or "ote" in classes) and _NOTE_CLASS.search(classes) is not None


def may_be_raised(class_or_style: str) -> bool:
    return "sup" in class_or_style and _RAISED.search(class_or_style) is not None


def is_footnote_mark(node: LexborNode, before: str, notes: Notes) -> bool:
    """Whether a raised element after the text `before` is a mark. Those of "km2", "10^6" and "1st" are not."""
    if not is_brief(node):
        return False
    text, classes = node.text().strip(), node.attributes.get("class") or ""
    if _MARK.fullmatch(text) or (node.tag == "sup" and ("reference" in classes or node.css_first('a[href*="#"]'))):
        return True
    if not _BARE_MARK.fullmatch(text) or (len(text) == 2 and decimal_mark([node], before) is not None):
        return False
    if has_footnote_class(classes):
        return True
    following = (node.next and node.next.text_content) or ""
    if before[-1:] in "\n\t" or following[:1].isalnum() or _UNIT_END.search(before[-5:]):
        return False
    runs_on = following.lstrip()[:1].isalnum()
    if before[-1] == " ":
        return not runs_on
    is_ordinal = before[-1].isdigit() and (text in ("e", "o") or (runs_on and text.isalpha()))
    is_power = text.isdigit() and _POWER_BASE.search(before[-4:]) is not None
    return not (is_ordinal or is_power) or text in notes.marks


def is_footnote_link(node: LexborNode, href: str) -> bool:
    """Whether a link within the page, straight after some text, is a mark."""
    text = node.text().strip() if is_brief(node) else ""
    return bool((_MARK.fullmatch(text) or _BARE_MARK.fullmatch(text)) and (href != "#" or node.css_first("sup")))
