"""Read one column from a page. Its routes vote, each weighted by how it has agreed with the others."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from suchas.extractors.sites.learning import SURE, Route
from suchas.extractors.sites.locators import InAttribute, InData
from suchas.extractors.sites.page import ItemPage, squeeze
from suchas.extractors.sites.rules import Cell, Rule
from suchas.text.numbers import number_readings

_LEAST_SHARE = 0.3  # of the best route's weight, that a value needs
_ODD = 0.25  # what is left of a vote for a value that is unlike all the seeds'


class Vote(NamedTuple):
    route: int
    cell: Cell
    rule: Rule
    weight: float
    value: str  # what votes for one value share

    @property
    def is_shown(self) -> bool:
        return not isinstance(self.rule.locator, InData | InAttribute)


def _value(cell: Cell) -> str:
    """A cell without its spelling, so that "136" and "136.00" are one value."""
    if len(cell) == 1 and (number := next(iter(number_readings(cell[0].text).values()), "")):
        return number.rstrip("0").rstrip(".") if "." in number else number
    return squeeze(" ".join(field.text for field in cell))


@dataclass(frozen=True)
class ColumnReader:
    routes: tuple[Route, ...]
    examples: tuple[Sequence[str], ...] = ()  # the seeds' values
    has_spare: bool = False  # whether the last route is tried only if the others find nothing
    trust: tuple[float, ...] = ()  # in each route, once other pages have been seen

    def votes(self, page: ItemPage) -> list[Vote]:
        """The votes of the routes, the best first, until two agree with none against them."""
        votes: list[Vote] = []
        for number, route in enumerate(self.routes):
            is_settled = len(votes) > 1 and len({vote.value for vote in votes}) == 1
            if is_settled or (votes and self.has_spare and route is self.routes[-1]):
                break
            for rule in route:
                if cell := rule.read(page):
                    weight = rule.weight * (_ODD if self._is_odd(cell) else 1)
                    votes.append(Vote(number, cell, rule, weight, _value(cell)))
                    break
        return votes

    def decide(self, votes: Sequence[Vote]) -> tuple[Cell, float]:
        """The cell, which is blank unless a value has enough behind it; and that support, from 0 to 1."""
        trust = self.trust or (1.0,) * len(self.routes)
        groups: dict[str, list[Vote]] = {}
        for vote in votes:
            groups.setdefault(vote.value, []).append(vote._replace(weight=vote.weight * trust[vote.route]))
        if not groups:
            return (), 0
        winners = max(groups.values(), key=_strength)
        best = max(route[0].weight * own for route, own in zip(self.routes, trust, strict=True))
        # Where no route suits all the seeds, the pages differ, and a route is right where the better ones are silent.
        if _strength(winners) < _LEAST_SHARE * best * (1 if self.routes[0][0].weight >= SURE else 0.5):
            return (), 0
        return max(winners, key=lambda vote: (vote.is_shown, vote.weight)).cell, min(_strength(winners) / best, 1)

    def calibrated(self, sample: Sequence[Sequence[Vote]]) -> ColumnReader:
        """Trust each route by its votes on a sample of pages.

        Two seeds may match a route by chance. It then disagrees with the others, or says the same on every page.
        """
        decided = [max(_strengths(votes).items(), key=lambda each: each[1], default=("", 0))[0] for votes in sample]
        said: list[list[tuple[str, str]]] = [[] for _ in self.routes]
        for votes, winner in zip(sample, decided, strict=True):
            for vote in votes:
                said[vote.route].append((vote.value, winner))
        variety = [len({value for value, _ in own}) for own in said]
        trust = []
        for own, kinds in zip(said, variety, strict=True):
            agreement = (1 + sum(value == winner for value, winner in own)) / (1 + len(own))
            trust.append(agreement * (0.1 if kinds == 1 < max(variety) and len(own) > 2 * len(sample) / 3 else 1))
        return replace(self, trust=tuple(trust))

    def _is_odd(self, cell: Cell) -> bool:
        """Whether a cell has no figures where the seeds' are figures, or nothing else where theirs have none."""
        given, text = [value for values in self.examples for value in values], " ".join(field.text for field in cell)
        if not re.search(r"\d", text):
            return bool(given) and all(map(_is_figures, given))
        return bool(given) and not any(map(str.isalpha, text)) and not re.search(r"\d", " ".join(given))


def _is_figures(text: str) -> bool:
    return sum(map(str.isdigit, text)) >= 0.5 * sum(map(str.isalnum, text))


def _strength(votes: Sequence[Vote]) -> float:
    """Routes to one value are often copies of each other, so all but the best count for a third."""
    weights = [vote.weight for vote in votes]
    return (2 * max(weights) + sum(weights)) / 3


def _strengths(votes: Sequence[Vote]) -> dict[str, float]:
    return {vote.value: _strength([other for other in votes if other.value == vote.value]) for vote in votes}
