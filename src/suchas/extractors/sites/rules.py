"""A rule reads one field from any page of a template: where to look, what to cut out, and which match to take."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from suchas.extractors.records.output.fields import like_parts
from suchas.extractors.records.output.quotes import quote
from suchas.extractors.records.text_shape import likeness
from suchas.extractors.sites.cuts import WHOLE, Cut
from suchas.extractors.sites.locators import Locator
from suchas.extractors.sites.page import ItemPage, Passage, ancestors, common_element
from suchas.markup.page import one_line
from suchas.model import Field

Pick = Literal["sole", "all", "alike", "all alike"] | int
"""The only match or run of adjacent ones; every match; the one, or all, like the seeds' values; or one by place."""

Unit = Literal["element", "line", "whole"]
"""What one value is: each of a run of like elements, each line, or the whole passage."""

Cell = tuple[Field, ...]

_LEAST_LIKENESS, _SAME_SHAPE = 65, 90  # out of 100


@dataclass(frozen=True)
class Rule:
    locator: Locator
    cut: Cut = WHOLE
    pick: Pick = "sole"
    unit: Unit = "element"
    like: tuple[str, ...] = ()  # the seeds' values, if they are like each other
    among: int = 0  # for a rule that goes by place, among how many neighbours. With fewer, a place is another field's
    weight: float = 1.0

    def read(self, page: ItemPage) -> Cell:
        return self.cell(self.passages(page))

    def passages(self, page: ItemPage) -> list[Passage]:
        return self.picked([value for passage in self.locator.find(page) if (value := self.cut.apply(passage))])

    def picked(self, found: list[Passage]) -> list[Passage]:
        if not found or self.pick == "all":
            return found
        if self.pick == "all alike":
            return [passage for passage in found if likeness(passage.text, self.like) >= _SAME_SHAPE]
        if self.pick == "alike" or (self.pick != "sole" and len(found) < self.among):
            return self._most_alike(found)
        if self.pick != "sole":
            return found[self.pick :][:1] if self.pick < len(found) else []
        if self.among and self.like and not self._most_alike(found[:1]):
            return []
        if len(found) == 1 or all(passage.text == found[0].text for passage in found):
            return found[:1]
        return found if _are_a_run(found) else []

    def _most_alike(self, found: list[Passage]) -> list[Passage]:
        """The one passage that has the shape of the seeds' values, if they have a shape."""
        scores = [likeness(passage.text, self.like) for passage in found] if self.like else [0]
        closest = [passage for passage, score in zip(found, scores, strict=False) if score == max(scores)]
        is_clear = max(scores) >= _LEAST_LIKENESS and all(passage.text == closest[0].text for passage in closest)
        return closest[:1] if is_clear else []

    def cell(self, passages: list[Passage]) -> Cell:
        """The values in some passages, each with a true quote. Commas are left for the whole column to judge."""
        values: dict[str, Field] = {}
        for passage in passages:
            page = passage.page
            spans = [(one.start, one.end) for one in ([passage] if self.unit == "whole" else passage.lines())]
            if self.unit == "element":
                spans = [part for line in spans for part in like_parts(page, line, 1)]
            for span in spans:
                text, context = quote(page, span, (0, len(page.text)))
                if any(map(str.isalnum, text)):
                    values.setdefault(text, Field(text, context))
        return tuple(values.values())


def are_neighbours(found: list[Passage]) -> bool:
    """Whether some matches stand side by side in one small element."""
    nodes = [passage.node for passage in found if passage.node is not None]
    if len(nodes) < max(len(found), 1):
        return False
    return common_element(nodes).mem_id in {above.mem_id for above in (nodes[0], *ancestors(nodes[0], 3))}


def _are_a_run(found: list[Passage]) -> bool:
    """Whether some matches are the values of one field, such as two authors, and not those of several records."""
    nodes = [passage.node for passage in found if passage.node is not None]
    if not nodes or not are_neighbours(found):
        return not nodes
    return 2 * sum(len(passage.text) for passage in found) > len(one_line(common_element(nodes).text()))
