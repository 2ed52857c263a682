"""A page as lines of text, each with its place in the tree of blocks."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property

import numpy as np

from suchas.arrays.ragged import distinct, places
from suchas.extractors.records.arrays import Array
from suchas.extractors.records.characters import code_points, per_character
from suchas.markup.page import BLOCKS, CELLS, HEADINGS, Page, one_line
from suchas.markup.tables import Table, read_tables

# What a step of a path is called. Tags that pages use interchangeably share a name.
_STEPS = {tag: tag for tag in BLOCKS | CELLS} | {"th": "td", "ol": "ul", "thead": "tbody", "tfoot": "tbody"}
del _STEPS["br"], _STEPS["hr"]


class Outline:
    """A line is the text between two breaks or cell walls. Its owner is the innermost block around it."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.text = page.text
        self.element_at = page.element_at
        line_starts, line_ends = _lines(page.text)
        self.line_starts: list[int] = line_starts.tolist()
        self.line_ends: list[int] = line_ends.tolist()
        self.starts, self.ends, self.parents = (
            np.fromiter(own, int, len(own)) for own in (page.starts, page.ends, page.parents)
        )
        self.blocks, self.paths = _block_paths(page)
        self.openers: list[int] = self.innermost(line_starts).tolist()
        self.owners = [self.blocks[element] for element in self.openers]
        self.line_paths = np.array([self.paths[owner] for owner in self.owners])

    def innermost(self, offsets: Array) -> Array:
        """The innermost element around the character at each offset."""
        found = np.maximum(np.searchsorted(self.starts, offsets, "right") - 1, 0)
        open_ = np.flatnonzero((self.ends[found] <= offsets) & (found > 0))
        while len(open_):
            found[open_] = above = self.parents[found[open_]]
            open_ = open_[(self.ends[above] <= offsets[open_]) & (above > 0)]
        return found

    def tagged(self, tag: str) -> list[int]:
        """The elements that have a tag."""
        return self._by_tag.get(tag, [])

    @cached_property
    def _by_tag(self) -> dict[str, list[int]]:
        elements = defaultdict(list)
        for element, tag in enumerate(self.page.tags):
            elements[tag].append(element)
        return elements

    def line_at(self, offset: int) -> int:
        return max(bisect_right(self.line_starts, offset) - 1, 0)

    def lines_in(self, start: int, end: int) -> range:
        return range(bisect_right(self.line_ends, start), bisect_right(self.line_starts, end - 1))

    def elements_in(self, start: int, end: int) -> range:
        """The elements that begin in a stretch of text."""
        return range(bisect_left(self.page.starts, start), bisect_left(self.page.starts, end))

    def line_text(self, line: int) -> str:
        return one_line(self.text[self.line_starts[line] : self.line_ends[line]])

    def up(self, block: int) -> int:
        """The block around a block. The root is its own."""
        return self.blocks[self.page.parents[block]] if block else 0

    def enclosing(self, element: int, tags: frozenset[str]) -> int:
        """The nearest of `element` and its ancestors to have one of `tags`, or -1."""
        while element >= 0 and self.page.tags[element] not in tags:
            element = self.page.parents[element]
        return element

    @cached_property
    def ordinals(self) -> Array:
        """Each element's place among its siblings on the same path."""
        family = self.parents * (max(self.paths) + 1) + np.array(self.paths)
        order = np.argsort(family, kind="stable")
        ordinals = np.empty(len(order), int)
        ordinals[order] = places(family[order])
        return ordinals

    @cached_property
    def edges(self) -> Array:
        """For each offset, whether an element starts or ends there."""
        edges = np.zeros(len(self.text) + 2, bool)
        edges[self.starts] = edges[self.ends] = True
        return edges

    @cached_property
    def tables(self) -> list[Table]:
        return read_tables(self.page)

    @cached_property
    def headings(self) -> list[int]:
        page = self.page
        return sorted(at for tag in HEADINGS for at in self.tagged(tag) if page.ends[at] > page.starts[at])

    @cached_property
    def heading_starts(self) -> list[int]:
        return [self.page.starts[heading] for heading in self.headings]

    def rank(self, element: int) -> int:
        """1 to 6 for a heading, 7 for anything else."""
        tag = self.page.tags[element]
        return int(tag[1]) if tag in HEADINGS else 7


def _lines(text: str) -> tuple[Array, Array]:
    """Where each line starts and ends, white space aside."""
    codes = code_points(text)
    solid = per_character(codes, str.isspace) == 0
    starts, ends = np.flatnonzero(np.diff(solid, prepend=False, append=False)).reshape(-1, 2).T  # of words
    breaks = starts.searchsorted(np.flatnonzero((codes == ord("\n")) | (codes == ord("\t"))))
    bounds = distinct(np.append(breaks, (0, len(starts))))
    return starts[bounds[:-1]], ends[bounds[1:] - 1]


def _block_paths(page: Page) -> tuple[list[int], list[int]]:
    """Each element's innermost block, and a number for the tags of the blocks down to it.

    Inline tags do not count, so a bold or unlinked item has the same path as its fellows; nor does the depth of a
    list inside a list.
    """
    blocks, paths = [0], [0]
    known: dict[tuple[int, str], int] = {}
    step_of, classes = _STEPS.get, page.classes
    for element, (tag, parent) in enumerate(zip(page.tags, page.parents, strict=True)):
        if parent < 0:
            continue
        step = step_of(tag)
        if step is None:
            blocks.append(blocks[parent])
            paths.append(paths[parent])
            continue
        # Where the end tags were forgotten, each record lies inside the one before it.
        is_unclosed = (
            tag == "div"
            and classes[element] == classes[above := blocks[parent]] != ""
            and page.starts[above] < page.starts[element]
            and page.ends[above] == page.ends[element]
        )
        path = paths[parent] if is_unclosed else known.get((paths[parent], step))
        if path is None:
            path = known[paths[parent], step] = len(known) + 1
            if step == "li":
                known[path, "ul"] = paths[parent]
        blocks.append(element)
        paths.append(path)
    return blocks, paths
