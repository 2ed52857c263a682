"""Pick out the adverts that are dressed as records of the list."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Column, Item, Region
from suchas.markup.page import Page

_WORDS = (
    "sponsored|advertisement|advertorial|advert|paid (?:listing|post|placement|content|partnership)|partner content"
    "|promoted (?:listing|post|job|result|content|by)|anzeige|werbung|gesponsert|sponsorisée?|publicité|patrocinado"
    "|publicidad|sponsorizzato|gesponsord|advertentie|реклама|广告|広告|광고"
)
_DISCLOSURE = re.compile(rf"\W*(?:(?i:{_WORDS})(?: [\w .&'-]{{1,30}})?|Ad|AD|Promoted|PROMOTED)\W*")
_WEAK = re.compile(r"\W*(?:AD|promoted)\W*", re.IGNORECASE)  # also a country's code, and a team's fate
_CLASS = re.compile(r"(?<![A-Za-z])(?:ads?|advert(?:isement|orial)?)(?![a-z\d])|(?i:sponsored|promoted)|[a-z]Ad\b")
_FLAG = re.compile(r"data-(?:is-?)?(?:ad|sponsored|promoted)(?:-id|-slot)?")
_HINTS = {word[:7] for word in re.sub(r" \(.*?\)", "", _WORDS).split("|")}
_AD = re.compile(r"ad\b(?<!\wad)")
_LONGEST_CARD = 1_500


def adverts(outline: Outline, region: Region, columns: Collection[Column]) -> set[int]:
    """The records with a sign of being paid for that no seed's record has, if they are the fewer."""
    page, items = outline.page, region.items
    if not _may_have_adverts(page, min(item.start for item in items), max(item.end for item in items)):
        return set()
    signs = [
        _signs(outline, item, {own for column in columns for own in column.cells[at]}, bool(region.columns))
        for at, item in enumerate(items)
    ]
    usual = set().union(*(signs[at] for at in region.seeds))
    found = {at for at, own in enumerate(signs) if own - usual}
    return found if len(found) <= len(items) / 2 else set()


def _may_have_adverts(page: Page, start: int, end: int) -> bool:
    """A quick test of the whole region."""
    elements = range(max(bisect_left(page.starts, start) - 4, 0), bisect_right(page.starts, end))
    classes = " ".join(set(page.classes[elements.start : elements.stop]))
    if _CLASS.search(" ".join(name for name in set(classes.split()) if "d" in name)):
        return True
    attributes = [own for own in map(page.attributes.get, elements) if own]
    if any(map(_FLAG.fullmatch, set().union(*attributes))):
        return True
    labels = " ".join([own.get("rel") or own.get("aria-label") or own.get("alt") or "" for own in attributes])
    text = f"{page.text[start:end]} {labels}".lower()
    return any(word in text for word in _HINTS) or _AD.search(text) is not None


def _signs(outline: Outline, item: Item, values: set[tuple[int, int]], is_table: bool) -> set[str]:
    """A disclosure in an element of its own, or an advert's class or attribute on the elements around the name."""
    page = outline.page
    card = page.element_at(item.start, item.end)
    # A record that only runs on to the next heading may have an advert in it, and still be a member.
    if page.ends[card] - page.starts[card] > min(item.end - item.start + 3, _LONGEST_CARD):
        return set()
    while card and (page.starts[card], page.ends[card]) == (
        page.starts[page.parents[card]],
        page.ends[page.parents[card]],
    ):
        card = page.parents[card]
    lines = outline.lines_in(item.start, item.end)
    is_card = not is_table and len(lines) > 1
    labels = [(outline.line_starts[line], outline.line_ends[line], "") for line in lines]
    signs: set[str] = set()
    for element in range(card, page.afters[card]):
        start, end = page.starts[element], page.ends[element]
        attributes = page.attributes.get(element, {})
        if start <= item.head_start < end:
            signs |= {
                name
                for name in page.classes[element].split()
                if _CLASS.search(name) and (is_card or "promoted" not in name)
            }
            signs |= {
                name for name, value in attributes.items() if _FLAG.fullmatch(name) and value not in ("false", "0")
            }
            signs |= {"rel"} if "sponsored" in (attributes.get("rel") or "") else set()
        labels.append((start, end, attributes.get("aria-label") or attributes.get("alt") or ""))
    for start, end, unshown in labels:
        is_data = (start <= item.head_start and item.head_end <= end) or (start, end) in values
        label = page.text[start:end] or unshown
        if not is_data and len(label) < 50 and _DISCLOSURE.fullmatch(label):
            signs |= {"disclosure"} if is_card or label == "Ad" or not _WEAK.fullmatch(label) else set()
    return signs
