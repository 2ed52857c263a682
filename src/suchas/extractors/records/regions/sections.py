"""Decide which sections and columns of a page belong to the seeds' list."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from typing import NamedTuple

import numpy as np

from suchas.extractors.records.arrays import Array
from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Item, Mention
from suchas.extractors.records.text_shape import (
    LENGTH,
    PUNCTUATION,
    REPEATED,
    SHAPE_FEATURES,
    shape_distance,
    stable_classes,
    text_shapes,
)

_NO_HEADING = 8
_PLAIN_TEXT = 7
_ALIKE = 0.55
_SAMPLE = 60
_HOLDERS = frozenset({"li", "td", "th"})
_OUTER = frozenset({"ul", "ol", "table"})
_SERIAL = re.compile(r"\d+(?:st|nd|rd|th)?|^\w(?: ?[-–] ?\w)?$")
_APPENDIX = re.compile(
    r"see also|references|notes|external links|further reading|sources|bibliography|related\b.*|contents", re.IGNORECASE
)


class _Part(NamedTuple):
    """A run of records with one container and nothing between them."""

    first: int
    after: int
    parted_by: int  # from the part before: the best rank of a heading, _PLAIN_TEXT or _NO_HEADING
    lines_before: int


def choose_sections(outline: Outline, items: list[Item], containers: list[int], mentions: list[Mention]) -> list[Item]:
    """The records of the parts that hold seeds, and of similar parts. A nearer part may be less similar."""
    parts = _parts(outline, items, containers)
    heads, firsts = [item.head_start for item in items], [part.first for part in parts]
    votes = Counter(bisect_right(firsts, bisect_right(heads, mention.start) - 1) - 1 for mention in mentions)
    value_lines = [line for seed in mentions for line in seed.value_lines]
    seeded = sorted(votes)
    if len(seeded) == 2 and min(votes.values()) == 1 < max(votes.values()):  # the lone seed may be a wrong example
        (main, _), (lone, _) = votes.most_common()
        seeded = (
            seeded
            if _Comparison(outline, items, containers, parts, [main], value_lines).distance(lone) < _ALIKE
            else [main]
        )
    chosen = set(seeded)
    if len(parts) > len(seeded):
        comparison = _Comparison(outline, items, containers, parts, seeded, value_lines)
        chosen |= {at for at in range(seeded[0], seeded[-1]) if at not in chosen and comparison.distance(at) < _ALIKE}
        chosen |= {*comparison.outwards(seeded[0], -1), *comparison.outwards(seeded[-1], 1)}
    kept: list[Item] = []
    section = None
    for at in sorted(chosen):
        part = parts[at]
        if part.lines_before:
            line = outline.line_at(items[part.first].start) - 1
            section = (outline.line_starts[line], outline.line_ends[line])
        kept += [Item(*item[:4], section, at) for item in items[part.first : part.after]]
    return kept


def _parts(outline: Outline, items: list[Item], containers: list[int]) -> list[_Part]:
    openings = [(0, _PLAIN_TEXT, outline.line_at(items[0].start))]
    for at in range(1, len(items)):
        end, start = items[at - 1].end, items[at].start
        if start - end < 3 and containers[at] == containers[at - 1]:
            continue
        between = len(outline.lines_in(end + 1, start))
        if between or containers[at] != containers[at - 1]:
            headings = outline.headings[
                bisect_left(outline.heading_starts, end) : bisect_left(outline.heading_starts, start)
            ]
            rank = min(map(outline.rank, headings), default=_PLAIN_TEXT if between else _NO_HEADING)
            openings.append((at, rank, between))
    afters = [first for first, _, _ in openings[1:]] + [len(items)]
    return [_Part(first, after, rank, between) for (first, rank, between), after in zip(openings, afters, strict=True)]


def _is_full_name(text: str) -> bool:
    words = text.split()
    return 2 <= len(words) <= 4 and all(word[0].isupper() and not word.isupper() for word in (words[0], words[-1]))


class _Comparison:
    """Compares the other parts of a page with those that hold seeds."""

    def __init__(
        self,
        outline: Outline,
        items: list[Item],
        containers: list[int],
        parts: list[_Part],
        seeded: list[int],
        value_lines: list[int],
    ) -> None:
        self.outline, self.items, self.containers, self.parts, self.seeded = outline, items, containers, parts, seeded
        self.has_values = bool(value_lines)
        self.styles: dict[object, int] = {}
        self.seeded_features = np.concatenate([self._features(at) for at in seeded])
        top = outline.element_at(items[parts[seeded[0]].first].start, items[parts[seeded[-1]].first].end)
        self.start, self.end = outline.page.starts[top], outline.page.ends[top]
        # The best-ranked break that the list is known to cross.
        self.crossed = min((part.parted_by for part in parts[seeded[0] + 1 : seeded[-1] + 1]), default=_NO_HEADING)

        above = outline.line_at(items[parts[seeded[0]].first].start) - 1
        if above in value_lines:  # a heading that is a value says that the list goes on under others
            self.crossed = min(self.crossed, outline.rank(outline.owners[above]))

    def distance(self, at: int) -> float:
        line = self.outline.line_at(self.items[self.parts[at].first].start) - 1
        if line >= 0 and self.parts[at].parted_by < _PLAIN_TEXT and _APPENDIX.fullmatch(self.outline.line_text(line)):
            return 1.0
        features = self._features(at)
        # Neighbours in a sorted list are alike by chance, so a part next to another is judged by its markup.
        judged = (
            slice(SHAPE_FEATURES, None) if self.has_values and self.parts[at].parted_by == _NO_HEADING else slice(None)
        )
        return shape_distance(self.seeded_features[:, judged], features[:, judged])

    def outwards(self, start: int, step: int) -> list[int]:
        """The similar parts before or after `start`, up to the third dissimilar one in a row."""
        chosen, misses, rank, lines = [], 0, _NO_HEADING, 0
        for at in range(start + step, len(self.parts) if step > 0 else -1, step):
            border = self.parts[max(at, at - step)]
            rank, lines = min(rank, border.parted_by), lines + border.lines_before
            allowed = self._distance_allowed(at, rank, lines)
            if allowed and self.distance(at) < allowed:
                chosen.append(at)
                misses = lines = 0
            elif (misses := misses + 1) > 2:
                break
        return chosen

    def _distance_allowed(self, at: int, rank: int, lines: int) -> float:
        """How much a part may differ, given the best-ranked break and the lines of other text on the way to it."""
        part, seeded = self.parts[at], self.parts[self.seeded[0]]
        same_container = self.containers[part.first] == self.containers[seeded.first]
        if rank == _NO_HEADING:
            return 0.75
        if same_container and rank == _PLAIN_TEXT and lines < 3:
            return 0.6
        if rank == _PLAIN_TEXT and self._outer(at) == self._outer(self.seeded[0]) >= 0:
            return 0.75
        if (series := self._series(at)) and series == self._series(self.seeded[0]):
            return 0.6
        if rank == _PLAIN_TEXT == self.crossed and self.start <= self.items[part.first].start < self.end:
            return 0.75
        if rank >= self.crossed:
            return 0.5 if lines < 8 else 0.3
        # A few names under another heading, beside a long list, are its chairs or its editors.
        in_scale = self.has_values or 2 * (part.after - part.first) >= seeded.after - seeded.first
        return 0.3 if lines < 8 and in_scale and self._is_distinctive() else 0.0

    def _outer(self, at: int) -> int:
        """The list or table in one of whose items or cells a part is nested, or -1."""
        outline, container = self.outline, self.containers[self.parts[at].first]
        holder = outline.enclosing(container, _HOLDERS)
        if holder < 0 or outline.page.parents[container] != holder != container:
            return -1
        return outline.enclosing(holder, _OUTER)

    def _series(self, at: int) -> str:
        """The form of a part's heading, if it is one of a series, as "1930s" and "B" are."""
        outline, start = self.outline, self.items[self.parts[at].first].start
        above = bisect_left(outline.heading_starts, start)
        title = outline.page.text_of(outline.headings[above - 1]) if above else ""
        if self.parts[at].parted_by >= _PLAIN_TEXT and self.parts[at].lines_before == 1:
            title = outline.line_text(outline.line_at(start) - 1)
        elif above and outline.line_at(start) - outline.line_at(outline.heading_starts[above - 1]) > 4:
            return ""
        form = _SERIAL.sub("0", title)
        return form if form != title else ""

    def _is_distinctive(self) -> bool:
        """Whether the records have a form of their own or are full names. Any two lists of plain words are alike."""
        names = [
            self.outline.text[item.head_start : item.head_end]
            for item in self.items[slice(*self.parts[self.seeded[0]][:2])][:_SAMPLE]
        ]
        if len(self.parts) > 2 and sum(map(_is_full_name, names)) > 0.7 * len(names):
            return True
        return bool(
            (self.seeded_features[:, PUNCTUATION] > 0).mean() > 0.7
            or (self.seeded_features[:, SHAPE_FEATURES] > 1).mean() > 0.7
        )

    def _features(self, at: int) -> Array:
        """For a sample of a part's records: the name's text shape, then the number of lines and the markup."""
        outline, page, part = self.outline, self.outline.page, self.parts[at]
        sample = range(part.first, part.after, (part.after - part.first) // _SAMPLE + 1)
        rows = []
        for index in sample:
            item, container = self.items[index], self.containers[index]
            opener = outline.openers[outline.line_at(item.head_start)]
            owner = outline.blocks[opener]
            kinds = (stable_classes(page.classes[block]).partition(" ")[0] for block in (owner, container))
            styles = (owner == opener or self.has_values or page.tags[opener], *kinds)
            lines = len(outline.lines_in(item.start, item.end)).bit_length()
            rows.append([lines, *(self.styles.setdefault(style, len(self.styles)) for style in styles)])
        features = text_shapes(
            [outline.text[self.items[index].head_start : self.items[index].head_end] for index in sample]
        )
        features[:, REPEATED] = 0
        features[:, LENGTH] = (
            features[:, LENGTH] // 7 if self.has_values else (features[:, LENGTH] > 4) * 1 + features[:, LENGTH] // 7
        )
        return np.hstack([features, np.array(rows)])
