"""Which pages of a category are members of the set that it names."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from suchas import limits
from suchas.errors import LimitError, SuchasError
from suchas.model import Progress
from suchas.sources.wiki.titles import is_legal, is_list, qualifier, stems, tidy
from suchas.sources.wiki.wiki import Entry, Listing, Wiki, without_prefix
from suchas.text.folding import fold
from suchas.text.names import strip_qualifier

_MOST_CATEGORIES = 500
_NEAR = 75
_MOVED = re.compile(
    r"\A\s*#\w+\s*:?\s*\[\[([^]|#]+)|\{\{\s*(?:cat(?:egory)?[ _]?redirect|catredir)\s*\|(?:\s*1\s*=)?([^|{}]+)",
    re.IGNORECASE,
)
_MAIN = re.compile(r"\{\{\s*(?:cat(?:egory)?[ _]?main|main(?:[ _]article)?|catmore)\s*\|([^{}]*)", re.IGNORECASE)
_TOPIC_KEYS = (" ", "*", "+", "!")  # sort keys that lift an article on the topic above the members


@dataclass(frozen=True, slots=True)
class Category:
    title: str
    members: list[Entry]  # the longest articles first, as they tend to be the best known


def too_large(category: str) -> LimitError:
    return LimitError(
        f'The category "{category}" is too large: the limits are {limits.SEEDS:,} pages and {_MOST_CATEGORIES} '
        "subcategories. Choose a narrower one, or a smaller --depth."
    )


def read_category(wiki: Wiki, title: str, depth: int, note: Callable[[str], None], progress: Progress) -> Category:
    title, listing = _locate(wiki, tidy(without_prefix(title, wiki.category_prefixes)), note)
    entries = {entry.title: entry for entry in _members(title, listing)}
    visited, level = {title}, list(listing.subcategories)
    for _ in range(min(depth, _MOST_CATEGORIES)):
        names, level = [name for name in dict.fromkeys(level) if name not in visited], []
        visited.update(names)
        for done, name in enumerate(names):
            if len(visited) > _MOST_CATEGORIES + 1 or len(entries) > limits.SEEDS:
                raise too_large(title)
            progress("Reading subcategories", done, len(names))
            below = wiki.listing(name)
            entries |= {entry.title: entry for entry in _members(name, below)}
            level += below.subcategories
    if len(entries) > limits.SEEDS:
        raise too_large(title)
    members = _without_stray_redirects(wiki, entries)
    unread = len(set(level) - visited)
    deeper = f"--depth {depth + 1} adds the members of {unread:,} subcategor{'y' if unread == 1 else 'ies'}."
    if len(members) < 2:
        raise SuchasError(
            f'The category "{title}" has {"one member" if members else "no members"}, and two are needed as seeds. '
            + (deeper if unread else "Name two members to suchas expand instead.")
        )
    if unread:
        note(f"Articles in unread subcategories count as lacking the category. {deeper}")
    return Category(title, sorted(members, key=lambda entry: (-entry.size, entry.title)))


def _locate(wiki: Wiki, title: str, note: Callable[[str], None]) -> tuple[str, Listing]:
    if not is_legal(title):
        raise SuchasError(f'"{title[:80]}" cannot be the title of a category. Give one such as "Fields Medalists".')
    listing = wiki.listing(title)
    if moved := _MOVED.search(listing.text):
        target = tidy(without_prefix(moved[1] or moved[2], wiki.category_prefixes))
        if is_legal(target):
            note(f'The category "{title}" redirects to "{target}", which was read instead.')
            title, listing = target, wiki.listing(target)
    if listing.entries or listing.subcategories or listing.text:
        return title, listing
    others = [other for other in wiki.similar_categories(title) if other != title]
    near = process.extractOne(title, others, scorer=fuzz.ratio, processor=fold, score_cutoff=_NEAR)
    near = near or process.extractOne(title, others, scorer=fuzz.token_sort_ratio, processor=fold, score_cutoff=_NEAR)
    hint = f'Did you mean "{near[0]}"?' if near else "Check its spelling, and --wiki."
    raise SuchasError(f'There is no category "{title}" in {wiki.name}. {hint}')


def _members(category: str, listing: Listing) -> list[Entry]:
    main = {tidy(title) for found in _MAIN.findall(listing.text) for title in found.split("|")}
    topic = stems(category)

    def is_topic(entry: Entry) -> bool:
        sorted_first = entry.sort_key.startswith(_TOPIC_KEYS) and entry.sort_key[0] != entry.title[0]
        return sorted_first or entry.title in main or (bool(topic) and stems(strip_qualifier(entry.title)) == topic)

    return [
        entry
        for entry in listing.entries
        if not (entry.disambiguation or qualifier(entry.title) == "disambiguation")
        and not (is_list(entry.title) or is_topic(entry))
    ]


def _without_stray_redirects(wiki: Wiki, entries: dict[str, Entry]) -> list[Entry]:
    """A redirect in a category is a member under its own name, unless it leads to a section, a list or a member."""
    targets = wiki.articles(title for title, entry in entries.items() if entry.is_redirect)
    kept = {
        title
        for title, target in targets.items()
        if not (target.title in entries or target.disambiguation or is_list(target.title))
    }
    return [entry for title, entry in entries.items() if not entry.is_redirect or title in kept]
