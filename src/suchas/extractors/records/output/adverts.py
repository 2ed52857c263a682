"""Pick out the adverts that are dressed as records of the list."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Column, Item, Region
from suchas.markup.page import Page

_WORDS = (
    "sponsored|advertisement|advertorial|advert|paid (?:listing|post|placement|content|partnership)|partner content"
    "|from our partners?|promoted (?:listing|post|job|result|content|by)|anzeige|werbung|gesponsert|sponsorisée?"
    "|publicité|patrocinado|publicidad|sponsorizzato|gesponsord|advertentie|реклама|广告|広告|광고"
)
_DISCLOSURE = re.compile(rf"\W*(?:(?i:{_WORDS})(?: [\w .&'-]{{1,30}})?|Ad)\W*")
_WEAK = re.compile(r"\W*(?:AD|promoted|promotion|sponsor)\W*", re.IGNORECASE)  # also a country's code, or a team's fate
_BESIDE_NAME = re.compile(rf"[(\[](?:(?i:{_WORDS})|Ad)[)\]]")
_MARKUP = re.compile(r"(?<![A-Za-z])(?:ads?|advert(?:isement|orial)?)(?![a-z\d])|(?i:sponsored|promoted)|[a-z]Ad\b")
_STEMS = {"promot", *(word[:7] for word in re.sub(r" \(.*?\)", "", _WORDS).split("|"))}
_AD = re.compile(r"ad\b(?<!\wad)")
_ROLE = re.compile(r"class|rel|data-.*(?:type|kind)")  # the attributes whose values say what an element is
_LONGEST_CARD = 1_500


def adverts(outline: Outline, region: Region, columns: Collection[Column]) -> set[int]:
    """The records with a sign of being paid for that no seed's record has, if they are the fewer."""
    page, items = outline.page, region.items
    if not _may_have_adverts(page, min(item.start for item in items), max(item.end for item in items)):
        return set()
    unshown: dict[int, list[str]] = {}
    for one in page.unshown:
        unshown.setdefault(one.parent, []).append(one.text)
    signs = [
        set(_signs(outline, item, {own for one in columns for own in one.cells[at]}, unshown, bool(region.columns)))
        for at, item in enumerate(items)
    ]
    usual = set().union(*(signs[at] for at in region.seeds))
    found = {at for at, own in enumerate(signs) if own - usual}
    return found if len(found) <= len(items) / 2 else set()


def _may_have_adverts(page: Page, start: int, end: int) -> bool:
    """A quick test of the whole region."""
    elements = range(max(bisect_left(page.starts, start) - 4, 0), bisect_right(page.starts, end))
    attributes = [own for own in map(page.attributes.get, elements) if own]
    names = set().union(*attributes)
    told = [name for name in names if _ROLE.fullmatch(name) or name in ("aria-label", "alt")]
    values = {own.get(name) or "" for name in told for own in attributes}
    markup = " ".join(
        {*page.classes[elements.start : elements.stop], *names, *values, *(one.text for one in page.unshown)}
    )
    lower = f"{page.text[start:end]} {markup}".lower()
    return bool(_MARKUP.search(markup) or _AD.search(lower)) or any(stem in lower for stem in _STEMS)


def _signs(
    outline: Outline, item: Item, values: set[tuple[int, int]], unshown: dict[int, list[str]], is_table: bool
) -> Iterator[str]:
    """A disclosure in an element of its own, or an advert's class or attribute on the elements around the name."""
    page = outline.page
    card = page.element_at(item.start, item.end)
    extent = page.starts[card], page.ends[card]
    # A record that only runs on to the next heading may have an advert in it, and still be a member.
    if extent[1] - extent[0] > min(item.end - item.start + 3, _LONGEST_CARD):
        return
    while card and (page.starts[above := page.parents[card]], page.ends[above]) == extent:
        card = above
    lines = outline.lines_in(item.start, item.end)
    is_card = not is_table and len(lines) > 1
    shown = [(outline.line_starts[line], outline.line_ends[line]) for line in lines]
    labels = _BESIDE_NAME.findall(page.text, item.head_start, item.head_end)
    for element in range(card, page.afters[card]):
        attributes = page.attributes_of(element)
        shown.append((page.starts[element], page.ends[element]))
        labels += [*unshown.get(element, ()), attributes.get("aria-label") or attributes.get("alt") or ""]
        for name, value in attributes.items() if page.starts[element] <= item.head_start < page.ends[element] else ():
            words = (value or "").split() if _ROLE.fullmatch(name) else [name] * (value not in ("false", "0"))
            yield from (word for word in words if _MARKUP.search(word) and (is_card or "promoted" not in word))
    labels += [
        page.text[start:end]
        for start, end in shown
        if end - start < 50 and (start, end) not in values and not (start <= item.head_start and item.head_end <= end)
    ]
    if any(_DISCLOSURE.fullmatch(label) or (is_card and _WEAK.fullmatch(label)) for label in labels):
        yield "disclosure"
