"""Which pages of a category are members of the set that it names."""

from __future__ import annotations

import re
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from suchas import limits
from suchas.errors import LimitError, SuchasError
from suchas.model import Note, Progress
from suchas.sources.wiki.kind import Kind
from suchas.sources.wiki.seeds import DESCRIBED
from suchas.sources.wiki.titles import is_legal, is_list, qualifier, tidy
from suchas.sources.wiki.wiki import Article, Entry, Listing, Wiki, without_prefix
from suchas.text.folding import fold
from suchas.text.inflection import stems
from suchas.text.names import strip_qualifier
from suchas.text.wording import some

_MOST_CATEGORIES = 500
_NEAR = 75
_MOVED = re.compile(
    r"\A\s*#\w+\s*:?\s*\[\[([^]|#]+)|\{\{\s*(?:cat(?:egory)?[ _]?redirect|catredir)\s*\|(?:\s*1\s*=)?([^|{}]+)",
    re.IGNORECASE,
)
_MAIN = re.compile(r"\{\{\s*(?:cat(?:egory)?[ _]?main|main(?:[ _]article)?|catmore)\s*\|([^{}]*)", re.IGNORECASE)
# A sort key that puts a page before the others. With a number after the mark, it only puts the members in order.
_SORTED_FIRST = re.compile(r"[ *+!]+(?![ *+!]|\d)")
_ARTICLES_READ = 200  # the other members are known by their titles alone
_NAMED = 20  # pages in a note
_LIST, _GENERAL = "a list", "sorted first, as an article on the topic is"


@dataclass(frozen=True)
class Category:
    title: str
    members: list[str]  # their titles, the longest articles first, as they tend to be the best known
    articles: dict[str, Article]  # of the first members
    kind: Kind
    left_out: dict[str, str]  # the category's other pages, and why each is no member


def too_large(category: str) -> LimitError:
    return LimitError(
        f'The category "{category}" is too large: the limits are {limits.SEEDS:,} pages and {_MOST_CATEGORIES} '
        "subcategories. Choose a narrower one, or a smaller --depth."
    )


def read_category(wiki: Wiki, title: str, depth: int, note: Note, progress: Progress) -> Category:
    title, listing = _locate(wiki, wiki.normalise(without_prefix(title, wiki.category_prefixes)), note)
    entries = {entry.title: entry for entry in listing.entries}
    left_out = _non_members(title, listing)
    visited, level = {title}, list(listing.subcategories)
    for _ in range(min(depth, _MOST_CATEGORIES)):
        names, level = [name for name in dict.fromkeys(level) if name not in visited], []
        visited.update(names)
        for done, name in enumerate(names):
            if len(visited) > _MOST_CATEGORIES + 1 or len(entries) > limits.SEEDS:
                raise too_large(title)
            progress("Reading subcategories", done, len(names))
            below = wiki.listing(name)
            left_out |= {page: why for page, why in _non_members(name, below).items() if page not in entries}
            entries |= {entry.title: entry for entry in below.entries}
            level += below.subcategories
    if len(entries) > limits.SEEDS:
        raise too_large(title)
    left_out |= _stray_redirects(wiki, entries)
    category = _read_members(wiki, title, entries, left_out)
    members = category.members
    if category.left_out:
        note(_left_out_note(category.left_out))
    unread = len(set(level) - visited)
    deeper = f"--depth {depth + 1} adds the members of {unread:,} subcategor{'y' if unread == 1 else 'ies'}."
    if len(members) < 2:
        raise SuchasError(
            f'The category "{title}" has {"one member" if members else "no members"}, and two are needed as seeds. '
            + (f"{_left_out_note(category.left_out)} " if category.left_out else "")
            + (deeper if unread else "Name two members to suchas expand instead.")
        )
    if unread:
        note(f"Articles in unread subcategories count as lacking the category. {deeper}")
    return category


def _locate(wiki: Wiki, title: str, note: Note) -> tuple[str, Listing]:
    if not is_legal(title):
        raise SuchasError(f'"{title[:80]}" cannot be the title of a category. Give one such as "Fields Medalists".')
    listing = wiki.listing(title)
    if moved := _MOVED.search(listing.text):
        target = wiki.normalise(without_prefix(moved[1] or moved[2], wiki.category_prefixes))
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


def _non_members(category: str, listing: Listing) -> dict[str, str]:
    """The pages that seem to be no members by their titles and sort keys, each with the reason."""
    main = {tidy(title) for found in _MAIN.findall(listing.text) for title in found.split("|")}
    topic, entries = stems(category), listing.entries
    first = {
        entry.title for entry in entries if _SORTED_FIRST.match(entry.sort_key) and entry.sort_key[0] != entry.title[0]
    }
    found = {}
    for entry in entries:
        if entry.disambiguation or qualifier(entry.title) == "disambiguation":
            found[entry.title] = "a disambiguation page"
        elif is_list(entry.title) and not is_list(category):  # the members of "Lists of films" are lists
            found[entry.title] = _LIST
        elif entry.title in main or (topic and stems(strip_qualifier(entry.title)) == topic):
            found[entry.title] = "the main article"
        elif entry.title in first and len(first) <= max(2, len(entries) / 2):
            found[entry.title] = _GENERAL
    return found


def _stray_redirects(wiki: Wiki, entries: dict[str, Entry]) -> dict[str, str]:
    """A redirect in a category is a member under its own name, unless it leads to a section, a list or a member."""
    redirects = [title for title, entry in entries.items() if entry.is_redirect]
    targets = wiki.articles(redirects)
    return {
        title: "a redirect"
        for title in redirects
        if not (target := targets.get(title))
        or target.title in entries
        or target.disambiguation
        or is_list(target.title)
    }


def _read_members(wiki: Wiki, title: str, entries: dict[str, Entry], left_out: dict[str, str]) -> Category:
    """Read the longest members. A page that only seemed a list or a general article is one too, if it is like them."""
    ordered = sorted(entries, key=lambda page: (-entries[page].size, page))
    sure = [page for page in ordered if page not in left_out][:_ARTICLES_READ]
    doubtful = [page for page in ordered if left_out.get(page) in (_LIST, _GENERAL)][:_ARTICLES_READ]
    # What a redirect leads to may be another thing, such as a film's series.
    articles = wiki.articles(page for page in (*sure, *doubtful) if not entries[page].is_redirect)
    kind = Kind(title, [articles[page] for page in sure if page in articles][:DESCRIBED])
    left_out = dict(left_out)
    for article in (articles[page] for page in doubtful if page in articles):
        is_general = left_out[article.title] == _GENERAL  # a list's first sentence names the members' kind too
        is_boxed = kind.has_their_infobox(article) and (is_general or bool(article.bold_names))
        if is_boxed or (is_general and kind.is_defined_alike(article)):
            del left_out[article.title]
    members = [page for page in ordered if page not in left_out]
    return Category(title, members, {page: articles[page] for page in members if page in articles}, kind, left_out)


def _left_out_note(left_out: dict[str, str]) -> str:
    pages = [f'"{title}" ({why})' for title, why in left_out.items()]
    return f"Not taken as members: {some(pages, _NAMED)}."
