"""Find a seed's values on its own page, and propose the locators that may lead to them on other pages."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from selectolax.lexbor import LexborNode

from suchas.extractors.sites.attributes import in_attributes
from suchas.extractors.sites.cuts import NUMBER
from suchas.extractors.sites.locators import (
    COLONS,
    AfterLabel,
    InData,
    Lines,
    Locator,
    Selected,
    Spot,
    UnderHeader,
    as_label,
    cell_beside,
    is_column_header,
    is_pair,
)
from suchas.extractors.sites.page import ItemPage, ancestors, common_element, occurrences, squeeze
from suchas.extractors.sites.selectors import selectors, tag_of
from suchas.markup.embedded import Kind
from suchas.markup.page import HEADINGS
from suchas.model import Seed
from suchas.text.dates import date_readings, find_dates
from suchas.text.folding import key
from suchas.text.numbers import number_readings
from suchas.text.values import same_value

_MOST_HITS = 400  # of one value on one page, before the best are chosen
_MOST_SPOTS = 8
_LONGEST_SURROUNDINGS = 300  # characters beside a value in its element; with more, it is a word in prose
_TEXTS_BACK = 4  # how far before a value its label may stand
_NEAR = 3  # elements up from a text that is not marked as a label, to one that holds the value too
_OWN_NAME, _MARKED = 1.6, 1.1  # the weights of labels


class SeedPage:
    def __init__(self, page: ItemPage, seed: Seed) -> None:
        self.page = page
        self._given = {squeeze(text) for texts in ((seed.name,), *seed.attributes.values()) for text in texts}
        self._nodes, self._texts = page.text_nodes, page.texts
        squeezed = list(map(squeeze, self._texts))
        self._squeezed, self._starts = "".join(squeezed), [0, *accumulate(map(len, squeezed))]

    def spots(self, values: Sequence[str], column: str) -> list[Spot]:
        """Where one cell's values stand in the text, in attributes and in JSON-LD. The name's `column` is ""."""
        hits = self._hits(values[0])
        hits.sort(key=lambda hit: not self._follows(hit[0], column))
        spots = [self._in_text(hit, values, column) for hit in hits[:_MOST_SPOTS]]
        return [*spots, *in_attributes(self.page, values[0], whole=True), *self.in_data("json-ld", values[0])]

    def remote_spots(self, values: Sequence[str]) -> list[Spot]:
        """Where a value stands in a script's data or inside an attribute. Those are slow to search."""
        return [*self.in_data("json", values[0]), *in_attributes(self.page, values[0], whole=False)]

    def in_data(self, kind: Kind, value: str) -> list[Spot]:
        wanted, longest, digits = squeeze(value), 2 * len(value) + 40, _telling_digits(value)
        paths = (
            path
            for path, texts in self.page.embedded(kind).items()
            if any(
                len(wanted) / 4 <= len(text) < longest
                and (wanted in squeeze(text) or (digits and digits in text and same_value(value, text)))
                for text in texts[:20]
            )
        )
        weight = 0.8 if kind == "json-ld" else 0.6
        return [{InData(kind, path): weight * 0.97 ** len(path)} for path in sorted(paths, key=len)[:_MOST_SPOTS]]

    def whole_elements(self, value: str) -> list[LexborNode]:
        """The elements whose text is a value and little more."""
        found = (common_element([self._nodes[first], self._nodes[last]]) for first, last in self._hits(value)[:20])
        return [node for node in found if len(squeeze(node.text())) <= 1.3 * len(squeeze(value)) + 6]

    def _hits(self, value: str) -> list[tuple[int, int]]:
        """The first and last text node of each place that spells a value. Those with the least other text lead."""
        wanted, hits = squeeze(value), {}
        for start, end in occurrences(self._squeezed, wanted, _MOST_HITS):
            first, last = (bisect_right(self._starts, at) - 1 for at in (start, end - 1))
            spare = self._starts[last + 1] - self._starts[first] - len(wanted)
            if spare <= _LONGEST_SURROUNDINGS:
                hits[first, last] = spare
        if digits := _telling_digits(value):
            for at, text in enumerate(self._texts):
                if digits in text and (at, at) not in hits and len(text.strip()) < 80 and spells_otherwise(text, value):
                    hits[at, at] = max(self._starts[at + 1] - self._starts[at] - len(wanted), 1)
        return sorted(hits, key=lambda hit: (min(hits[hit], 40) + 13) // 14)

    def _follows(self, at: int, column: str) -> bool:
        """Whether the column's own name stands just before a text node, or opens it."""
        name = squeeze(column)
        return bool(name) and (
            self._squeezed.endswith(name, 0, self._starts[at]) or self._squeezed.startswith(name, self._starts[at])
        )

    def _in_text(self, hit: tuple[int, int], values: Sequence[str], column: str) -> Spot:
        first, last = hit
        element = common_element([self._nodes[first], self._nodes[last]])
        if element.tag == "title":
            return {Selected("title:not(svg *)"): 0.7}
        holders = [element, *ancestors(element, 3 if values[1:] else 1)]
        # A page's main heading is its name, whatever its title and its data add to that.
        worth = 1.5 if not column and any(one.tag == "h1" for one in (element, *ancestors(element, 2))) else 1
        most = sum(map(len, values)) * 2 + _LONGEST_SURROUNDINGS
        locators: Spot = {}
        cards = self.page.is_in_card(element)
        is_one_of_lines = any(
            node is not None and node.tag == "br" for node in (self._nodes[first].prev, self._nodes[last].next)
        )
        for level, holder in enumerate(holders):
            if level and (holder.tag in ("body", "html") or len(holder.text(strip=True)) > most):
                break
            for selector, weight in selectors(holder):
                locators.setdefault(Selected(selector, cards), weight * 0.9**level * worth)
                if is_one_of_lines:
                    locators.setdefault(Lines(Selected(selector, cards)), weight * 0.9**level)
        return locators | dict(self._labels(first, values[0], column))

    def _labels(self, first: int, value: str, column: str) -> Iterator[tuple[Locator, float]]:
        """The texts just before a value that may be its label, and the cell above it.

        A label is surest where it is the column's own name, or is marked as a label. Another value is no label.
        """
        own = self._nodes[first]
        for at in range(first, max(first - _TEXTS_BACK, 0) - 1, -1):
            text, node = self._texts[at], self._nodes[at]
            label, above = as_label(text), ancestors(node)
            has_colon = any(colon in text + self._texts[min(at + 1, first)].lstrip()[:1] for colon in COLONS)
            if not label or squeeze(value) in squeeze(label) or (at == first and not has_colon):
                continue
            holder, tags = common_element([node, own]), {one.tag for one in above[:3]}
            reach = [one.mem_id for one in above].index(holder.mem_id) + 1
            if squeeze(label) in self._given or holder.tag == "html" or "h1" in tags or is_column_header(node):
                break
            locator = AfterLabel(label, reach, tag_of(above[0]), self.page.is_in_card(above[0]))
            if key(label) == key(column or "name"):
                yield locator, _OWN_NAME
                break
            if not column:  # what stands before a name is seldom its label
                yield from [(locator, 0.6)] * (has_colon and reach <= _NEAR)
            elif has_colon or not tags.isdisjoint({*HEADINGS, "dt", "th"}):
                yield locator, _MARKED
            elif (
                "a" not in tags
                and reach <= _NEAR
                and (node.prev is None or node.prev.tag == "br" or not node.prev.text().strip())
            ):
                yield locator, 0.8 if is_pair(above[:reach], self._nodes[at - 1]) else 0.48
        header = cell_beside(own, rows=-1)
        if column and header is not None and (label := as_label(header.text())) and squeeze(label) not in self._given:
            weight = _OWN_NAME if key(label) == key(column) else _MARKED if header.tag == "th" else 0.45
            yield UnderHeader(label), weight


def spells_otherwise(text: str, value: str) -> bool:
    """Whether a short text has a date or a number in another form than the seed's."""
    digits = _telling_digits(value)
    if not digits or digits not in text:
        return False
    spans = [one.span() for one in NUMBER.finditer(text)] if number_readings(value) else find_dates(text)
    return any(same_value(value, text[start:end]) for start, end in spans)


@lru_cache(maxsize=256)
def _telling_digits(value: str) -> str:
    """Some digits that every form of a number or a date has; or "", if the value is neither."""
    if numbers := number_readings(value):
        return min(numbers.values(), key=len).lstrip("-").partition(".")[0][-3:]
    return next((f"{date.year % 100:02}" for date in date_readings(value).values()), "")
