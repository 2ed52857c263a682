"""The addresses of a page's links."""

from __future__ import annotations

import re
from urllib.parse import urljoin

from suchas.extractors.records.region import Stretch
from suchas.markup.page import Page
from suchas.sources.files.locations import is_on_web


def base_address(source: str, declared: str) -> str:
    return resolve(source if is_on_web(source) else "", declared or source)


def resolve(base: str, href: str) -> str:
    try:
        return urljoin(base, href) if base.startswith("http") else href
    except ValueError:  # a malformed address
        return ""


def name_link(page: Page, name: Stretch, base: str) -> str:
    """The link around the name, or else one that covers most of it. Only web addresses and paths count."""
    start, end = name
    if not page.links:
        return ""
    element = page.element_at((start + end) // 2, (start + end) // 2 + 1)
    for _ in range(8):
        if element in page.links or element <= 0:
            break
        element = page.parents[element]
    href = page.links.get(element, "").strip()
    if not href or href[0] == "#" or 2 * (page.ends[element] - page.starts[element]) < end - start:
        return ""
    if is_on_web(href):
        return href
    return "" if ":" in re.split("[/?#]", href, maxsplit=1)[0] else resolve(base, href)
