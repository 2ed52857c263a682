"""Refuse runaway nesting before the parser sees it: the HTML algorithm takes time quadratic in the depth."""

from __future__ import annotations

import re

from selectolax.lexbor import LexborHTMLParser

from suchas import limits
from suchas.errors import LimitError

# Void elements, and those that close themselves, add no depth however many stand unclosed.
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:a|p|br|hr|li|dd|dt|td|th|tr|img|col|wbr|area|meta|link|input|option)[\s/>])[a-z]", re.IGNORECASE
)


def too_deep() -> LimitError:
    return LimitError(f"The page nests more than {limits.NESTING:,} elements inside one another. Check its markup.")


def refuse_deep_nesting(html: str) -> None:
    """Count the open tags; where they pass the limit, parse only that far to see if they truly nest."""
    if len(html) < 9 * limits.NESTING or html.count("<") < 3 * limits.NESTING:
        return
    depth, suspect = 0, limits.NESTING * 5 // 4
    for tag in _NESTING_TAG.finditer(html):
        depth += -(depth > 0) if tag[1] else 1
        if depth > suspect:
            if _final_depth(html[: tag.start()]) > limits.NESTING:
                raise too_deep()
            suspect *= 2


def _final_depth(html: str) -> int:
    depth, node = 0, LexborHTMLParser(html).body
    while node is not None:
        depth, node = depth + 1, node.last_child
    return depth
