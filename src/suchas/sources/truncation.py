"""Pages that end too early. The cut may fall inside a name or a number, and half of one must not pass for it."""

from __future__ import annotations

import re

CUT_SHORT = "the page was cut short, so its last record was left out"
"""The reason to give `on_skip` for a page that is still read, up to its last whole record."""

# Records that hold other blocks come first: a paragraph inside a broken row is no place to stop.
_RECORD_TAGS = ("tr", "li", "dt", "article", "p", "div")
_LONGEST_RECORD = 1 << 15


def without_last_record(content: str, is_text: bool) -> str:
    """`content` up to the start of the line, row, item or paragraph in which it ends. It may be empty."""
    if is_text:
        return content[: content.rfind("\n") + 1]
    starts = {tag: _last(rf"<{tag}[\s>]", content) for tag in _RECORD_TAGS}
    unclosed = [start for tag, start in starts.items() if start > _last_end(tag, content)]
    if unclosed:
        return content[: unclosed[0]]
    return content[: content.rfind(">") + 1]


def ends_inside_record(html: str) -> bool:
    """Whether a page that closes its other rows or items stops in the middle of one, as a broken download does."""
    if html[-200:].rstrip().lower().endswith(("</html>", "</body>")):
        return False
    end = html[-_LONGEST_RECORD:]
    return any(_last(rf"<{tag}[\s>]", end) > _last_end(tag, end) and f"</{tag}>" in end for tag in ("tr", "li"))


def _last_end(tag: str, html: str) -> int:
    """Where the last such element was closed. HTML lets the end of its parent do that."""
    parents = {"tr": "table", "li": "ul|ol", "dt": "dl", "p": "div|table|ul|ol"}.get(tag, "body")
    return _last(f"</(?:{'dd' if tag == 'dt' else tag}|{parents}|html)>", html)


def _last(pattern: str, text: str) -> int:
    found = re.match(f"(?s:.*)({pattern})", text, re.IGNORECASE)
    return found.start(1) if found else -1
