"""Given a locator, find the cut and the choice among its matches that give the seeds' values, and weigh them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple, get_args

from suchas.extractors.records.finding import Finder
from suchas.extractors.records.text_shape import likeness
from suchas.extractors.sites.cuts import WHOLE, Cut, cuts_for
from suchas.extractors.sites.locators import Locator, Selected
from suchas.extractors.sites.page import Passage, occurrences, squeeze
from suchas.extractors.sites.rules import Cell, Pick, Rule, Unit, are_neighbours
from suchas.extractors.sites.spots import SeedPage, spells_otherwise
from suchas.text.cells import ColumnSplitter
from suchas.text.folding import key
from suchas.text.values import same_value

_SILENT, _WRONG = 0.6, 0.25  # what is left of a rule's weight when it finds nothing for a seed, or another value
_ALIKE = 75  # the likeness, out of 100, at which the seeds' values have a shape
_MOST_CUTS = 4  # that are tried with a word of the template, and as many without
_SYMBOLS = re.compile(r"[$¢-¥€₠-₿%°]")

Matches = list[list[Passage]]
"""Some passages of each seed's page."""


class Example(NamedTuple):
    page: SeedPage
    values: Sequence[str]


class Fitter:
    """Fits rules to the seeds' values in one column."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self._values = [values for _, values in examples]
        self._several = any(values[1:] for values in self._values)
        self._splitter = ColumnSplitter((), self._values)
        firsts = [values[0] for values in self._values]
        has_shape = len(set(firsts)) > 1 and all(likeness(a, (b,)) >= _ALIKE for a, b in permutations(firsts, 2))
        self._like = tuple(value for values in self._values for value in values) if has_shape else ()
        self._known: dict[object, list[Rule]] = {}
        self._around: dict[object, set[Cut]] = {}

    def rules(self, locator: Locator, prior: float, choosing: bool = False) -> list[Rule]:
        """The best rules for a locator: those that take all it finds, or if `choosing`, one of several matches."""
        located = [locator.find(page.page) for page, _ in self.examples]
        places = tuple(tuple(map(_place, own)) for own in located)
        if (same := (type(locator), choosing, places)) not in self._known:  # many locators find the same passages
            self._known[same] = self._fit(locator, located, choosing)
        return [replace(rule, locator=locator, weight=prior * rule.weight) for rule in self._known[same]]

    def agreements(self, cells: Sequence[Cell]) -> list[float]:
        """For a cell from each seed's page: 1 if it is that seed's values as typed, less if it only means the same."""
        return [_agreement(cell, values, self._splitter) for cell, values in zip(cells, self._values, strict=True)]

    def _fit(self, locator: Locator, located: Matches, choosing: bool) -> list[Rule]:
        """The seeds may share a word by chance, so the best cut that needs none stands behind the best that does."""
        ranked = sorted(self._cuts(located), key=lambda cut: (-cut.weight, -len(cut.left + cut.right), repr(cut)))
        rules = []
        for has_word in (False, True):
            best = Rule(locator, weight=0)
            for cut in [cut for cut in ranked if cut.has_word == has_word][:_MOST_CUTS]:
                if best.weight < cut.weight:
                    best = max([best, *self._with_cut(locator, cut, located, choosing)], key=lambda one: one.weight)
            rules += [best] if best.weight else []
            if best.weight == WHOLE.weight:
                break
        return rules

    def _cuts(self, located: Matches) -> set[Cut]:
        """Words around a value are the template's only if all the seeds have them. A remark may be on one alone."""
        pairs = list(zip(located, self._values, strict=True))
        if all(any(passage.text in values for passage in passages) for passages, values in pairs):
            return {WHOLE}
        proposed: list[set[Cut]] = [set() for _ in pairs]
        for seed, (passages, values) in enumerate(pairs):
            for passage in passages:
                if (same := (seed, _place(passage))) not in self._around:
                    self._around[same] = set(_cuts_around(passage, values))
                proposed[seed] |= self._around[same]
        return set.intersection(*proposed) | {cut for own in proposed for cut in own if cut.is_general}

    def _with_cut(self, locator: Locator, cut: Cut, located: Matches, choosing: bool) -> Iterator[Rule]:
        parts = [[value for passage in passages if (value := cut.apply(passage))] for passages in located]
        texts = [(old[0].text, new[0].text) for old, new in zip(located, parts, strict=True) if new]
        chance = cut.weight
        among = min(map(len, parts)) if choosing and all(map(are_neighbours, parts)) else 0
        leaves_lines = any(old.count("\n") > new.count("\n") for old, new in texts)
        if leaves_lines and isinstance(locator, Selected) and not cut.has_word:
            chance, among = chance * 0.55, 1  # to take one line of several is to go by place
        for pick, weight in self._picks(parts, choosing):
            rule, support = self._with_unit(Rule(locator, cut, pick, like=self._like, among=among), parts)
            yield replace(rule, weight=weight * chance * support)
            if support == 1:
                return

    def _picks(self, parts: Matches, choosing: bool) -> Iterator[tuple[Pick, float]]:
        """The ways to choose among matches, each with its chance of holding on other pages, the best first."""
        if not choosing:
            yield "sole", 1.0
            if self._several:
                yield "all", 0.95
        elif any(own[1:] for own in parts):
            if self._like:
                yield "all alike" if self._several else "alike", 0.55
            yield 0, 0.45
            yield -1, 0.25
            for own, values in zip(parts, self._values, strict=True):
                yield from [(at, 0.25) for at, one in enumerate(own) if at and key(one.text) == key(values[0])][:1]

    def _with_unit(self, rule: Rule, parts: Matches) -> tuple[Rule, float]:
        """A rule with the finest unit that parts its text as the seeds' values are parted, and their support for it."""
        picked = [rule.picked(own) for own in parts]
        best = rule, 0.0
        for unit in get_args(Unit)[: 2 if self._several else 3] if any(picked) else ():
            rule = replace(rule, unit=unit)
            cells = [rule.cell(own) for own in picked]
            fits = self.agreements(cells)
            best = max(best, (rule, _support(fits, cells)), key=lambda pair: pair[1])
            if not any(0 < fit < 1 and cell[1:] for fit, cell in zip(fits, cells, strict=True)):
                break
        return best


def _place(passage: Passage) -> tuple[object, int, str]:
    return passage.node and passage.node.mem_id, passage.start, passage.text


def _cuts_around(passage: Passage, values: Sequence[str]) -> Iterator[Cut]:
    """The cuts around the places where a cell's values stand in a passage."""
    text = passage.text
    if text in values:
        yield WHOLE
    elif len(text) <= 3 * sum(map(len, values)) + 400:
        squeezed, wanted = squeeze(text), [squeeze(value) for value in values]
        held = [value for value, own in zip(values, wanted, strict=True) if own in squeezed]
        if squeezed in wanted:
            yield WHOLE
        if held or (values[0][-1].isdigit() and len(text) < 100 and spells_otherwise(text, values[0])):
            spans = [_spans(passage, value) for value in held or values[:1]]
            if len(held) > 1 and all(spans):
                yield from cuts_for(passage, min(own[0][0] for own in spans), max(own[0][1] for own in spans))
            for span in spans[0][:2]:
                yield from cuts_for(passage, *span)


def _spans(passage: Passage, value: str) -> list[tuple[int, int]]:
    text, runs_on = passage.text, re.compile(r"\d" if value[-1].isdigit() else "[a-zA-Z]")
    found = occurrences(text, value, len(text))
    if spans := [(start, end) for start, end in found if not runs_on.search(text[:start][-1:] + text[end : end + 1])]:
        return spans
    hits = Finder(passage.page).values(value, passage.start, passage.end)
    return [(hit.start - passage.start, hit.end - passage.start) for hit in hits if hit.exactness >= 0.8]


def _agreement(cell: Cell, values: Sequence[str], splitter: ColumnSplitter) -> float:
    texts = [field.text for field in cell]
    if not texts:
        return 0
    parts = [part for text in texts for part in splitter.split(text)]
    if texts == list(values) or sorted(parts) == sorted(values):
        return 1
    found, given = " ".join(texts), " ".join(values)
    has_same_symbols = set(_SYMBOLS.findall(found)) == set(_SYMBOLS.findall(given))
    if sorted(map(key, parts)) == sorted(map(key, values)):
        return 0.75 if has_same_symbols else 0.5
    if key(found) == key(given):  # but parted otherwise
        return 0.6 if has_same_symbols else 0.4
    if len(texts) == len(values) == 1 and re.search(r"\d", found) and same_value(found, given):
        return 0.8
    return 0


def _support(fits: list[float], cells: list[Cell]) -> float:
    """How well the seeds bear a rule out, as if there were two of them."""
    right = [fit for fit in fits if fit]
    if not right:
        return 0
    wrong = sum(bool(cell) and not fit for fit, cell in zip(fits, cells, strict=True))
    silent = len(fits) - len(right) - wrong
    return sum(right) / len(right) * (_SILENT**silent * _WRONG**wrong) ** (1 / len(right))
