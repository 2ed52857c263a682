"""Values that stand in the markup and not in the text: an image's address or alt, a rating's label, a machine date."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from os.path import commonprefix
from typing import NamedTuple

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.output.links import resolve
from suchas.extractors.records.output.quotes import as_fields
from suchas.extractors.records.output.whole_columns import SeedValues
from suchas.extractors.records.region import Region
from suchas.extractors.records.text_shape import FIGURES, likeness, stable_classes
from suchas.markup.page import Page, one_line
from suchas.model import Field
from suchas.text.values import same_value

_HALVES = re.compile(r"(?<!\d)\d(?:[-_]\d)?(?!\d)")
_ADDRESS = re.compile(r"(?:https?:)?//\S+|\.{0,2}/\S+|\S+\.(?:jpe?g|png|gif|webp|avif|svg|pdf|html?)(?:\?\S*)?")
_INNER_ADDRESS = re.compile(
    r"""(?:(?<=url\()|(?<=url\(["'])|^|(?<=, ))[^\s"'()]*[/.][^\s"'()]+(?=["']?\)| [\d.]+[wx]\b)"""
)
# A picture that loads lazily has a placeholder in `src`, and its address in one of the others.
_PICTURE_SOURCES = ("data-src", "data-lazy-src", "data-lazy", "data-original", "src")
_NO_DATA = frozenset({"width", "height", "colspan", "rowspan", "tabindex", "border", "size", "span"})
_CUE = 8  # characters on each side of a value that is part of an attribute
_MOST_ATTRIBUTES = 40
_LONGEST = 2_000
_ALIKE = 45  # out of 100

Cells = list[tuple[Field, ...]]
_Reader = Callable[[str], str | None]


class _Place(NamedTuple):
    """Where in a record an attribute stands."""

    tag: str
    kind: str  # the element's first class or its itemprop
    attribute: str


_Slots = dict[_Place, list[str]]


def markup_fields(
    outline: Outline, region: Region, given: dict[str, SeedValues], fields: dict[str, Cells], base: str
) -> dict[str, Cells]:
    """The columns that the markup gives, where the text does not give the seeds' values as they are spelt."""
    wanted = [name for name, values in given.items() if values and not _gives(fields.get(name), values, str.__eq__)]
    if not wanted:
        return {}
    slots, found = _slots(outline, region), {}
    for name in wanted[:_MOST_ATTRIBUTES]:
        is_shown = _gives(fields.get(name), given[name], same_value)
        options = (
            (sum(map(bool, cells)), cells)
            for cells in _columns(slots, given[name], base, whole_only=is_shown)
            if _gives(cells, given[name], str.__eq__ if is_shown else same_value)
        )
        count, cells = max(options, key=lambda option: option[0], default=(0, []))
        if count and (not is_shown or count >= sum(map(bool, fields[name]))):
            found[name] = cells
    return found


def _gives(cells: Cells | None, values: SeedValues, is_same: Callable[[str, str], bool]) -> bool:
    """Whether a column has each seed's first value."""
    return cells is not None and all(any(is_same(one.text, own[0]) for one in cells[at]) for at, own in values.items())


def _columns(slots: list[_Slots], values: SeedValues, base: str, whole_only: bool) -> Iterator[Cells]:
    """A column for each place of the first seed's record, and each way to read it, that gives that seed's value."""
    first, (value, *_) = next(iter(values.items()))
    has_several = any(len(own) > 1 for own in values.values())
    for place, texts in slots[first].items():
        for nth, text in enumerate(texts[:8]):
            pairs = [
                (others[nth], own[0]) for at, own in values.items() if len(others := slots[at].get(place, ())) > nth
            ]
            for read in _readers(text, value, pairs, base, whole_only):
                held = [own.get(place, []) for own in slots]
                held = [own[nth:] if has_several else _counterpart(own, texts, nth) for own in held]
                yield as_fields([{found: quote for quote in own if (found := read(quote))} for own in held])


def _counterpart(own: list[str], seeds: list[str], nth: int) -> list[str]:
    """Which of a record's texts answers to the nth of a seed's. With one more or fewer, its place does not tell."""
    if len(own) == len(seeds) or not own:
        return own[nth : nth + 1]
    best = max(own, key=lambda text: likeness(text, seeds[nth : nth + 1]))
    return [best] if likeness(best, seeds[nth : nth + 1]) == likeness(best, seeds) else []


def _readers(text: str, value: str, pairs: list[tuple[str, str]], base: str, whole_only: bool) -> Iterator[_Reader]:
    """Ways to get `value` from an attribute's `text`. `pairs` has the two for every seed."""
    if text == value or (not _ADDRESS.fullmatch(value) and len(text) < 2 * len(value) + 9 and same_value(text, value)):
        yield lambda text: text
    elif _ADDRESS.fullmatch(value) and value.startswith("http") and value.endswith(path := text.lstrip("./")) and path:
        # A saved page may not say where it came from, but the seed's address does.
        root = base if resolve(base, text) == value else value.removesuffix(path)
        if resolve(root, text) == value:
            yield lambda text: resolve(root, text)
    elif FIGURES.fullmatch(value):
        for nth, number in enumerate(() if whole_only else FIGURES.findall(text)[:4]):
            if same_value(number, value):
                yield _nth_number(nth, text)
        if len(value) == 3 and not whole_only:  # a class name has no decimal mark: "stars-4-5"
            yield lambda text: found[0].replace("-", ".").replace("_", ".") if (found := _HALVES.search(text)) else None
    elif len(value) > 2 and all(own in whole for whole, own in pairs) and value in text:
        yield _between_cues([whole.partition(own)[::2] for whole, own in pairs])


def _nth_number(nth: int, example: str) -> _Reader:
    """A text that is worded otherwise, such as "No reviews in 2031", holds another number."""
    return lambda text: next(iter(FIGURES.findall(text)[nth:]), None) if likeness(text, [example]) > _ALIKE else None


def _between_cues(sides: Sequence[tuple[str, str]]) -> _Reader:
    """Read what stands between the characters that precede and follow every seed's value."""
    before = commonprefix([own[::-1][:_CUE] for own, _ in sides])[::-1]  # noqa: RUF071
    after = commonprefix([own[:_CUE] for _, own in sides])  # noqa: RUF071
    before, after = FIGURES.split(before)[-1], FIGURES.split(after)[0]
    pattern = re.compile(f"{re.escape(before) or '^'}(.+?){re.escape(after) or '$'}")
    return lambda text: found[1].strip() if (found := pattern.search(text)) else None


def _slots(outline: Outline, region: Region) -> list[_Slots]:
    """Each record's attributes and unshown texts, by their places."""
    page, items = outline.page, region.items
    order = sorted(range(len(items)), key=lambda at: items[at].start)
    starts = [items[at].start for at in order]
    slots: list[_Slots] = [{} for _ in items]

    def record_at(element: int, offset: int) -> _Slots | None:
        offset = _offset_within(page, element, offset)
        at = bisect_right(starts, offset) - 1
        return slots[order[at]] if at >= 0 and offset <= items[order[at]].end else None

    first, last = starts[0], max(item.end for item in items)
    for element in range(max(bisect_left(page.starts, first) - 1, 0), bisect_right(page.starts, last + 2)):
        attributes = page.attributes_of(element)
        if (own := record_at(element, page.starts[element])) is not None:
            tag = page.tags[element]
            kind = attributes.get("itemprop") or stable_classes(page.classes[element]).partition(" ")[0]
            for name, text in attributes.items():
                if text and len(text) < _LONGEST and name not in _NO_DATA and name not in _PICTURE_SOURCES:
                    inner = _INNER_ADDRESS.findall(text) if name.endswith(("srcset", "style")) else ()
                    own.setdefault(_Place(tag, kind, name), []).extend(inner or [one_line(text)])
            address = next(filter(None, map(attributes.get, _PICTURE_SOURCES)), "").strip()
            if address and not address.startswith("data:"):
                own.setdefault(_Place(tag, "", "src"), []).append(address)
    for parent, offset, style, text in page.unshown:
        if text and (own := record_at(parent, offset)) is not None:
            own.setdefault(_Place("", style, ""), []).append(text)
    return slots


def _offset_within(page: Page, element: int, offset: int) -> int:
    """An offset in the text around an element. One without text, at the end of a record, has the next one's offset."""
    while element > 0 and page.starts[element] == page.ends[element]:
        element = page.parents[element]
    return min(offset, page.ends[element] - 1)
