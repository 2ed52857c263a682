"""Write plain text as the parts of a page. Whatever a cell holds stays text."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from html import escape


def page(title: str, body: Iterable[str]) -> str:
    return f"<html><head><title>{escape(title)}</title></head><body>\n{''.join(body)}</body></html>"


def title_of(source: str) -> str:
    """A page title made of the file's name, which often says what its table lists."""
    return re.sub(r"(\.\w{2,5})+$", "", os.path.basename(source.partition("?")[0])).replace("_", " ")


def element(tag: str, text: str) -> str:
    return f"<{tag}>{_markup(text)}</{tag}>\n"


def row(cells: Sequence[str], tag: str = "td") -> str:
    # One pass of escaping for the row: no cell holds a NUL.
    return f"<tr><{tag}>" + _markup("\0".join(cells)).replace("\0", f"</{tag}><{tag}>") + f"</{tag}></tr>\n"


def _markup(text: str) -> str:
    return escape(text, quote=False).replace("\n", "<br>")
