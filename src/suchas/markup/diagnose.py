"""Say why a page that should hold a list shows none."""

from __future__ import annotations

import re

from suchas.errors import LimitError
from suchas.markup.carried import LITTLE_TEXT, carried_lists, own_content
from suchas.markup.page import read_page

_FEW_SENTENCES = 400
_MANY_TAGS = 1_500
_WALL_WORDS = re.compile(
    r"just a moment|checking (?:if the site|your browser)|attention required|access (?:to this page has been )?denied"
    r"|verify(?:ing)? (?:that )?you(?: are|'re|’re) (?:a )?(?:human|not a (?:ro)?bot)|are you a (?:ro)?bot"
    r"|unusual traffic|request (?:was )?(?:blocked|unsuccessful)|you have been blocked|pardon our interruption"
    r"|(?:complete|solve) the (?:security check|captcha)|403 forbidden|making sure you.re not a bot",
    re.IGNORECASE,
)
_WALL_MARKUP = re.compile(r"_cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha")
_ASKS_FOR_SCRIPT = re.compile(
    r"(?:enable|requires?|needs?|turn on|without) javascript|javascript (?:is |must be )?(?:required|disabled|enabled)"
    r"|^loading\b.{0,30}$",
    re.IGNORECASE | re.MULTILINE,
)
_EMPTY_HOLDER = re.compile(
    r"<(?:div|main)\b[^<>]{0,200}\bid=[\"']?(?:root|app|__next|__nuxt|list|results)\b[^<>]{0,200}>\s*</"
    r"|<(?:tbody|app-root|(?:ul|ol|table)\b[^<>]{0,200}\bid=)[^<>]{0,200}>\s*</(?:tbody|app-root|ul|ol|table)",
    re.IGNORECASE,
)
_MOST_LINES = 10


def why_empty(html: str) -> str | None:
    """A reason that starts "blocked" or "needs JavaScript", or None for a page with content of its own."""
    if html.count("</") > _MANY_TAGS:
        return None
    try:
        page = read_page(html)
    except LimitError:  # whoever reads it for its content reports that
        return None
    content, items = own_content(page)
    if len(content) > LITTLE_TEXT:
        return None
    has_list = items >= 3 or content.count("\n") >= _MOST_LINES
    says_wall = _WALL_WORDS.search(f"{page.title}\n{page.text}") or _WALL_MARKUP.search(html)
    if says_wall and (not has_list or _WALL_WORDS.match(page.title)):
        return "blocked: the site sent a bot check in place of the page. Save it from your browser and pass the file"
    if has_list or len(content) > _FEW_SENTENCES or "<script" not in html.lower():
        return None
    if not page.text.strip() or _EMPTY_HOLDER.search(html) or _ASKS_FOR_SCRIPT.search(page.text):
        return "needs JavaScript: a script builds this page's content. Save it from your browser and pass the file"
    return None


def carries_a_list(html: str) -> bool:
    """Whether a page's scripts, attributes or comments hold what may be records, though it shows none."""
    return bool(carried_lists(html))
