"""Find the page that is about a seed, among pages that may only mention it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain

from selectolax.lexbor import LexborHTMLParser

from suchas.errors import LimitError
from suchas.extractors.sites.page import ItemPage, ancestors, squeeze
from suchas.extractors.sites.spots import SeedPage
from suchas.markup.page import one_line
from suchas.model import Document, Seed

_MOST_LEARNED = 4  # seeds. More add time, and little else
_MOST_HEADINGS = 8
_HEADING_CHARS = 3000  # of markup
_MOST_TAGS = 30_000
_MOST_OPENED = 6  # pages that are parsed for a seed whose name is in no title


def find_own_pages(
    seeds: Sequence[Seed],
    shortlists: Mapping[int, Sequence[int]],
    document: Callable[[int], Document],
    untitled: bool = True,
) -> dict[int, tuple[int, SeedPage]]:
    """By seed, the number of its own page, and that page. `shortlists` holds, by seed, the pages that it may be.

    A page is a seed's own if its title or main heading has the name. With `untitled`, so is one that shows the name
    alone and not as a link, or else one with all the seed's values, since older sites give all their pages one title.
    """

    @cache
    def texts(number: int, tag: str) -> list[str]:
        return list(map(squeeze, texts_of(document(number).content, tag, 1 if tag == "title" else _MOST_HEADINGS)))

    found: dict[int, tuple[int, SeedPage]] = {}
    for at, shortlist in shortlists.items():
        seed, taken = seeds[at], {number for number, _ in found.values()}
        names = [name for name in map(squeeze, (seed.name, *seed.aliases)) if name]
        free = [number for number in shortlist if number not in taken]
        titled = {number: share for number in free if (share := _share_of_heading(names, texts(number, "title")))}
        # Headings are slower to find. They are needed unless one title has the name, and its page all the values.
        if len(titled) != 1 or _share_of_values(document(min(titled)), seed) < 1:
            both = ((n, _share_of_heading(names, [*texts(n, "title"), *texts(n, "h1")])) for n in free)
            titled = {number: share for number, share in both if share}
        named = titled or [n for n in free if untitled and _may_be_untitled(document(n).content, seed)]
        values = {number: _share_of_values(document(number), seed) for number in named}
        ranked = sorted(named, key=lambda number: -values[number] - titled.get(number, 0))
        pages = _opened(ranked[:_MOST_OPENED], document, seed)
        first = next(pages, None)
        if first and not titled:
            alone = (one for one in chain([first], pages) if _stands_alone(one[1], seed.name))
            first = next(alone, first if values[first[0]] == 1 else None)
        if first:
            found[at] = first
        if len(found) == _MOST_LEARNED:
            break
    return found


def _may_be_untitled(html: str, seed: Seed) -> bool:
    """A page of many thousand rows that does not have a name in its title is a table, and slow to search."""
    return may_hold(html, seed.name) and html.count("<") <= _MOST_TAGS


def _opened(numbers: Iterable[int], document: Callable[[int], Document], seed: Seed) -> Iterator[tuple[int, SeedPage]]:
    for number in numbers:
        try:
            yield number, SeedPage(ItemPage(document(number)), seed)
        except LimitError:  # it is reported when it is read
            continue


def may_hold(markup: str, text: str) -> bool:
    """A quick test, with no parsing: the longest words of a text are in some markup, in one of the usual cases."""
    words = sorted(re.findall(r"[a-zA-Z0-9]{2,}", text) or re.findall(r"\w+", text), key=len)[-4:]
    cases = ((word, word.title(), word.upper(), word.lower()) for word in reversed(words))
    return all(any(spelling in markup for spelling in dict.fromkeys(spellings)) for spellings in cases)


def texts_of(html: str, tag: str, most: int) -> list[str]:
    """The texts of the first few elements with a tag. Only those parts of the markup are parsed."""
    found: list[str] = []
    for opening in (f"<{tag}", f"<{tag.upper()}"):
        at = html.find(opening)
        while at >= 0 and len(found) < most:
            if not html[at + len(opening) : at + len(opening) + 1].isalnum():
                end = html.find(f"</{opening[1:]}", at, at + _HEADING_CHARS)
                # Outside a table, the parser would drop the tags of a cell or a caption.
                node = LexborHTMLParser("<table>" + html[at : end if end > 0 else at + _HEADING_CHARS]).css_first(tag)
                found.append(one_line(node.text()) if node else "")
            at = html.find(opening, at + 1) if len(found) < most else -1
        if found:
            break
    return found


def _share_of_heading(names: Iterable[str], headings: Sequence[str]) -> float:
    return max((len(name) / len(heading) for name in names for heading in headings if name in heading), default=0)


def _share_of_values(document: Document, seed: Seed) -> float:
    values = [own[0] for own in seed.attributes.values() if own]
    return sum(may_hold(document.content, value) for value in values) / max(len(values), 1)


def _stands_alone(page: SeedPage, name: str) -> bool:
    elements = page.whole_elements(name)
    return any(all(one.tag not in ("a", "option") for one in (node, *ancestors(node, 4))) for node in elements)
