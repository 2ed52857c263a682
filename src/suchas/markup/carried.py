"""The lists that a page carries and does not show, as markup, so that an index knows which page has their names."""

from __future__ import annotations

import re
from html import escape, unescape

from suchas.markup.embedded import attribute_data, script_data, unshown_parts
from suchas.markup.json_tables import json_tables
from suchas.markup.page import Page, read_page

LITTLE_TEXT = 1_200  # characters; a bot wall or an application's shell has fewer of its own
_BOILERPLATE = frozenset({"nav", "header", "footer", "aside", "noscript", "form"})
_ITEM_TAG = re.compile(r"<(?:tr|li|article)\b")
_WORDS = re.compile(r"(?![a-z]+[A-Z])(?=.*[^\W\d])[^/<>{}_]{1,120}")  # and no address, identifier or number


def carried_lists(html: str) -> list[str]:
    """Each column of words in a page's JSON, a value to a line so that a quote is true; and its lists in comments."""
    parts = list(unshown_parts(html))
    data = [*attribute_data(html), *(found for _, source in parts for found in script_data(source))]
    markup = "".join(source for _, source in parts if source.lstrip().startswith("<") and _ITEM_TAG.search(source))
    lists = [f"<table>{markup}</table>"] if len(_ITEM_TAG.findall(markup)) > 2 else []
    for table in json_tables(data):
        for path in dict.fromkeys(path for row in table.rows for path in row if "@type" not in path):
            values = dict.fromkeys(value for row in table.rows for value in row.get(path, ()))
            if len(values) > 2 and 2 * sum(bool(_WORDS.fullmatch(value)) for value in values) > len(values):
                lists.append(f"<ul>{''.join(f'<li>{escape(unescape(value))}' for value in values)}</ul>")
    return lists


def read_with_carried_lists(html: str) -> Page:
    """A page, and after it the lists that it carries if it shows none. Else its scripts hold only settings."""
    page = read_page(html)
    if len(page.text) > 10 * LITTLE_TEXT or not any(
        sign in html for sign in ("<script", "<!--", "<template", " data-")
    ):
        return page
    content, items = own_content(page)
    lists = carried_lists(html) if len(content) <= LITTLE_TEXT and items < 3 else []
    return read_page(html + "<hr>".join(lists)) if lists else page


def own_content(page: Page) -> tuple[str, int]:
    """The text outside a page's navigation and the like, and how many rows and items it has."""
    parts, items, at, element = [], 0, 0, 0
    while element < len(page.tags):
        # Some sites wrap the whole page in a form.
        if page.tags[element] in _BOILERPLATE and (page.tags[element] != "form" or page.afters[element] < element + 30):
            parts.append(page.text[at : page.starts[element]])
            at, element = page.ends[element], page.afters[element]
        else:
            items += page.tags[element] in ("li", "tr") and page.ends[element] > page.starts[element]
            element += 1
    return "".join([*parts, page.text[at:]]).strip(), items
