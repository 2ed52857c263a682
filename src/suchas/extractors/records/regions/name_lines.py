"""Find the line that holds the name of each record.

Every line on the seeds' paths is a candidate. Each trait that the seeds' lines share (a class, a column, bold type,
a number in front) may be what marks a name, or may be chance. A trait is taken to mark names when the lines without
it hold the seeds' values, or alternate with those that have it, or feature different.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from suchas.arrays.ragged import places
from suchas.extractors.records.arrays import Array, among
from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Mention
from suchas.extractors.records.text_shape import (
    CASE,
    FIRST_CHAR,
    SHAPE_FEATURES,
    category_codes,
    shape_distance,
    stable_classes,
    text_shapes,
)
from suchas.markup.page import CELLS

_MOST_LEVELS = 8
_OPENING = re.compile(r"[^\w\s]+|\d+|\w+")
_LIST_TAGS = frozenset({"li", "td", "th", "tr", "option"})

Kind = Literal["class", "field", "place", "style", "text", "period"]


# By kind of trait: its bonus where it separates names from values, and the shape distance needed where it does not.
_BONUS = {"class": 0.3, "field": 0.3, "place": 0.3, "style": 0.3, "text": -0.3, "period": -0.6}
_DISTANCE_NEEDED = {"class": 0.1, "field": 0.1, "place": 0.35, "style": 0.3, "text": 0.7, "period": 0.6}


class _Trait(NamedTuple):
    kind: Kind
    has: Array  # for each candidate line
    level: int = 0  # how many blocks above the line's own


def find_name_lines(outline: Outline, mentions: list[Mention]) -> list[int]:
    """The lines, all over the page, that are like the seeds' lines."""
    seed_lines = [mention.line for mention in mentions]
    lines = np.flatnonzero(among(outline.line_paths, outline.line_paths[seed_lines].tolist()))
    lines = _at_the_seeds_depth(outline, lines, seed_lines)
    lines = _without_row_titles(outline, lines, seed_lines)
    candidates = _Candidates(outline, lines.tolist(), mentions)
    values = {line for mention in mentions for line in mention.value_lines if line != mention.line} - set(seed_lines)
    holds_value = among(lines, list(values))
    same_context = candidates.same_context() & ~holds_value
    kept = np.ones(len(lines), bool)
    if (same_context | ~candidates.near).all():
        return lines.tolist()
    kept = candidates.narrow(candidates.markup_traits(), kept, same_context, holds_value)
    is_item = outline.page.tags[outline.owners[seed_lines[0]]] == "li"
    if (kept & holds_value).any() or not (is_item or any(mention.value_lines for mention in mentions)):
        kept = candidates.narrow(candidates.text_traits(), kept, same_context, holds_value)
    return lines[kept].tolist()


def _without_row_titles(outline: Outline, lines: Array, seed_lines: list[int]) -> Array:
    """In a table with several names to a cell, leave out a first column that has one line to a cell and no seed."""
    seeds = [outline.owners[line] for line in seed_lines]
    if any(outline.page.tags[cell] not in CELLS or not outline.ordinals[cell] for cell in seeds):
        return lines
    cells = np.array([outline.owners[line] for line in lines.tolist()])
    is_first = outline.ordinals[cells] == 0
    titles, others = cells[is_first], cells[~is_first]
    are_titles = len(set(titles.tolist())) == len(titles) and len(others) > 2 * len(set(others.tolist()))
    return lines[~is_first] if are_titles else lines


def _at_the_seeds_depth(outline: Outline, lines: Array, seed_lines: list[int]) -> Array:
    """In lists inside lists, leave out the titles above seeds that are all leaves, or the details below parents."""
    if any(outline.page.tags[outline.owners[line]] != "li" for line in seed_lines):
        return lines
    owners = np.array([outline.owners[line] for line in lines.tolist()])
    around = np.array([outline.up(outline.up(owner)) for owner in owners.tolist()])
    is_parent, is_nested = among(owners, around.tolist()), among(around, owners.tolist())
    seeds = lines.searchsorted(seed_lines)
    if is_parent[seeds].all() and not is_nested[seeds].any():
        return lines[~is_nested]
    if (
        is_nested[seeds].all()
        and not is_parent[seeds].any()
        and is_parent[~is_nested & (lines > seed_lines[0]) & (lines < seed_lines[-1])].all()
    ):
        return lines[~is_parent]
    return lines


class _Candidates:
    def __init__(self, outline: Outline, lines: list[int], mentions: list[Mention]) -> None:
        self.outline, self.lines, self.mentions = outline, lines, mentions
        self.seeds = [bisect_left(lines, mention.line) for mention in mentions]
        self.top = outline.blocks[outline.element_at(mentions[0].start, mentions[-1].end)]
        scope = outline.lines_in(outline.page.starts[self.top], outline.page.ends[self.top])
        # Traits are judged near the seeds, where the lines are surely of their list.
        at, margin = np.array(lines), max(60, (self.seeds[-1] - self.seeds[0]) // 2)
        self.near = (at >= scope.start) & (at < scope.stop)
        self.near[: max(self.seeds[0] - margin, 0)] = self.near[self.seeds[-1] + margin :] = False
        self.near |= among(at, [line for mention in mentions for line in mention.value_lines])
        self.texts = [outline.text[outline.line_starts[line] : outline.line_ends[line]] for line in lines]
        self.owners = [outline.owners[line] for line in lines]
        self._shapes: Array | None = None

    def same_context(self) -> Array:
        """The lines with a seed's markup whose neighbours have its neighbours' markup. No trait rules them out."""
        outline, page, last = self.outline, self.outline.page, len(self.outline.owners) - 1
        lines = np.array(self.lines)
        around = np.concatenate([lines, np.maximum(lines - 1, 0), np.minimum(lines + 1, last)])
        classes = category_codes([stable_classes(page.classes[outline.owners[line]]) for line in around.tolist()])
        own, before, after = (classes * len(page.tags) + outline.line_paths[around]).reshape(3, -1)
        openers = [outline.openers[line] for line in self.lines]
        styles = category_codes([(page.tags[opener], stable_classes(page.classes[opener])) for opener in openers])
        same_context = np.zeros(len(lines), bool)
        for seed in self.seeds:
            if before[seed] != own[seed] != after[seed]:
                same_context |= (own == own[seed]) & (before != own) & (after == after[seed]) & (styles == styles[seed])
        return same_context

    def narrow(self, traits: Iterable[_Trait], kept: Array, same_context: Array, holds_value: Array) -> Array:
        """Greedily filter `kept` by the best trait, until no trait scores above 0."""
        widened = (trait._replace(has=trait.has | same_context) for trait in traits)
        left = list({(trait.kind, trait.level > 0, trait.has.tobytes()): trait for trait in widened}.values())
        while left := [trait for trait in left if (kept & self.near & ~trait.has).any()]:
            scores = [self.score(trait, kept, holds_value) for trait in left]
            if max(scores) <= 0:
                break
            kept = kept & left[scores.index(max(scores))].has
        return kept

    def score(self, trait: _Trait, kept: Array, holds_value: Array) -> float:
        """Above 0 if the lines that have the trait are names and the others are not."""
        judged = np.flatnonzero(kept & self.near)
        has, values = trait.has[judged], holds_value[judged]
        gaps = np.diff(np.flatnonzero(has))
        alternates = (gaps == 1).mean() < 0.2
        regular = len(gaps) > 1 and np.bincount(gaps).max() > 0.7 * len(gaps)
        parted = (values & ~has).sum() / max(values.sum(), 1)
        steady = alternates and (regular or (len(gaps) > 3 and gaps.max() <= 3 * np.median(gaps)))
        if trait.kind in ("text", "period"):  # there are so many of these that some agree by chance
            steady = alternates and regular and len(gaps) > 3
        if parted < 0.5 and not (steady or trait.kind == "class"):
            return 0
        shapes = self.shapes()[judged, : SHAPE_FEATURES if trait.kind in ("style", "class") else None]
        distance = shape_distance(shapes[has], shapes[~has])
        if parted >= 0.5:
            expected = 1 / (1 + values.sum() / len(self.seeds))
            fit = min(has.mean() / expected, 1) - (len(gaps) < 2)
            return 3 + parted + _BONUS[trait.kind] + 0.5 * distance + 0.3 * regular + 0.3 * steady + 0.6 * fit
        is_uneven = len(set(gaps.tolist())) > 1 and (len(gaps) < 8 or not regular)
        if steady and is_uneven and trait.kind == "field" and not holds_value.any():
            # Two seeds may stand at one place in their sections by chance. Then the like lines are names as well.
            alike = ~has & (shapes[:, -2:] == shapes[has][0, -2:]).all(1)
            if alike.sum() > has.sum() and shape_distance(shapes[has], shapes[alike]) < _DISTANCE_NEEDED["style"]:
                return 0
        if not steady:
            return distance - (0.45 if len(gaps) > 1 else 0.6)
        # Fields alternate regularly, but so do the columns of a grid and the stripes of rows.
        is_pattern = regular and trait.kind != "place" and not trait.level and not holds_value.any()
        is_rare = has.mean() < 0.12 and trait.kind != "class"
        return distance - _DISTANCE_NEEDED[trait.kind] + 0.15 * is_pattern - 0.3 * is_rare

    def shapes(self) -> Array:
        """The text shape, tag and class of each line near the seeds."""
        if self._shapes is None:
            page, openers = self.outline.page, [self.outline.openers[line] for line in self.lines]
            near = np.flatnonzero(self.near)
            self._shapes = np.zeros((len(self.lines), SHAPE_FEATURES + 2), int)
            self._shapes[near, :SHAPE_FEATURES] = text_shapes([self.texts[at] for at in near.tolist()])
            self._shapes[near, -2] = category_codes(page.tags[openers[at]] for at in near.tolist())
            self._shapes[near, -1] = category_codes(
                stable_classes(page.classes[self.owners[at]]) for at in near.tolist()
            )
        return self._shapes

    def markup_traits(self) -> Iterator[_Trait]:
        yield from self._block_traits()
        yield from self._line_traits()
        yield from self._style_traits()
        if all(mention.start > self.outline.line_starts[mention.line] for mention in self.mentions):
            yield from self._shared("style", category_codes(map(_opening, self.texts)))

    def _shared(self, kind: Kind, values: Array) -> Iterator[_Trait]:
        if (values[self.seeds] == values[self.seeds[0]]).all():
            yield _Trait(kind, values == values[self.seeds[0]])

    def _block_traits(self) -> Iterator[_Trait]:
        outline, blocks = self.outline, self.owners
        tags, classes = outline.page.tags, outline.page.classes
        for level in range(_MOST_LEVELS):
            own = [blocks[seed] for seed in self.seeds]
            if self.top in own:
                return
            names = [classes[block] for block in blocks]
            shared = set.intersection(*(set(stable_classes(classes[block]).split()) for block in own))
            for name in sorted(shared):
                has_class = {written: name in written.split() for written in set(names)}
                yield _Trait("class", np.array([has_class[written] for written in names]), level)
            if any(names) and not any(classes[block] for block in own):
                yield _Trait("style", np.array([not written for written in names]))
            is_item = level or tags[own[0]] in _LIST_TAGS or (shared and len(set(names)) == 1)
            yield from self._shared("place" if is_item else "field", outline.ordinals[blocks])
            if tags[own[0]] in CELLS:
                yield from self._shared("style", category_codes(tags[block] for block in blocks))
            blocks = [outline.up(block) for block in blocks]

    def _line_traits(self) -> Iterator[_Trait]:
        outline, lines = self.outline, np.array(self.lines)
        yield from self._shared("field", places(np.array(self.owners)))
        yield from self._shared("place", outline.line_paths[np.maximum(lines - 1, 0)])
        yield from self._shared("place", outline.line_paths[np.minimum(lines + 1, len(outline.line_paths) - 1)])
        breaks = outline.starts[sorted(outline.tagged("br") + outline.tagged("hr"))]
        starts = np.array(outline.line_starts)[lines]
        after_blank = breaks.searchsorted(starts, "right") - breaks.searchsorted(starts - 1) > 1
        opens = after_blank | (places(np.array(self.owners)) == 0)
        if opens[self.seeds].all():
            yield _Trait("field", opens)
        yield from self._shared("style", np.array([outline.openers[line] for line in self.lines]) == self.owners)
        if outline.page.tags[self.owners[self.seeds[0]]] not in CELLS:
            rows = np.cumsum([outline.text[start - 1] != "\t" for start in starts.tolist()])
            yield from self._shared("field", places(rows))

    def _style_traits(self) -> Iterator[_Trait]:
        """The inline elements around every seed's name: which lines have such an element, and which open with one."""
        outline, page = self.outline, self.outline.page
        around = [self._inline_styles(outline.element_at(mention.start, mention.end)) for mention in self.mentions]
        line_starts = np.array(outline.line_starts)[self.lines]
        line_ends = np.array(outline.line_ends)[self.lines]
        for tag, name in sorted(set.intersection(*around)):
            alike = outline.tagged(tag)
            if name:
                alike = [at for at in alike if name in page.classes[at] and name in page.classes[at].split()]
            alike = [element for element in alike if page.ends[element] > page.starts[element]]
            starts, reach = outline.starts[alike], np.maximum.accumulate(outline.ends[alike])
            for until in (line_ends - 1, line_starts):
                last = starts.searchsorted(until, "right") - 1
                has = (last >= 0) & (reach[last] > line_starts)
                if has[self.seeds].all():
                    yield _Trait("class" if name else "style", has)

    def _inline_styles(self, element: int) -> set[tuple[str, str]]:
        page = self.outline.page
        styles: set[tuple[str, str]] = set()
        while self.outline.blocks[element] != element and len(styles) < 12:
            names = stable_classes(page.classes[element]).split()
            styles |= {(page.tags[element], name) for name in ("", *names)}
            element = page.parents[element]
        return styles

    def text_traits(self) -> Iterator[_Trait]:
        openings = [_opening(text) for text in self.texts]
        for shift in (-1, 1):
            beside = openings[shift:] + openings[:shift]
            yield from self._shared("text", category_codes(beside))
        for period in range(2, 7):
            yield from self._shared("period", np.arange(len(self.lines)) % period)
        shapes = self.shapes()
        for feature in range(FIRST_CHAR, CASE + 1):
            yield from (
                trait._replace(has=trait.has | ~self.near) for trait in self._shared("text", shapes[:, feature])
            )


def _opening(text: str) -> str:
    first = _OPENING.match(text)
    return "" if first is None else "0" if first[0].isdigit() else first[0]
