"""Derive labels: find where each seed's record gives each of its values (Bing et al. 2013, section 5)."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from suchas.extractors.records.finding import Finder, Hit
from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Item, Region, Stretch
from suchas.extractors.records.text_shape import stable_classes
from suchas.model import Seed
from suchas.text.folding import words

_MOST_CHOICES = 8
_MOST_ELEMENTS = 200
_LONGEST_JOIN = 40
_LONGEST_RECORD = 6_000
_WORD_BEFORE = re.compile(r"(\w+\W*|\W+)$")


class _Choice(NamedTuple):
    fit: float
    stretch: Stretch
    traits: tuple[object, ...]


def derive_labels(
    outline: Outline, finder: Finder, region: Region, seeds: Sequence[Seed], attributes: list[str]
) -> dict[str, dict[int, Stretch]]:
    """For each attribute, its stretch of text in each seed's record that has it.

    A short value such as "1" occurs often, so long values choose first, and the seeds choose alike.
    """
    taken = {at: [(mention.start, mention.end)] for at, mention in region.seeds.items()}
    given = {at: seeds[mention.seed].attributes for at, mention in region.seeds.items()}
    derived: dict[str, dict[int, Stretch]] = {}
    for attribute in sorted(
        attributes, key=lambda name: -sum(len("".join(own.get(name, ()))) for own in given.values())
    ):
        choices = {
            at: _choices(outline, finder, region.items[at], attribute, own[attribute], taken[at])
            for at, own in given.items()
            if own.get(attribute)
        }
        choices = {at: own for at, own in choices.items() if own}
        for at, own in choices.items():
            rivals = [other for index, other in choices.items() if index != at][:3]
            best = max(own, key=lambda choice: choice.fit + _support(choice, rivals))
            derived.setdefault(attribute, {})[at] = best.stretch
            taken[at].append(best.stretch)
    return derived


def other_fields(outline: Outline, region: Region, examples: dict[int, Stretch]) -> Callable[[Stretch], bool]:
    """A test for text whose markup the seeds' records give to something else, such as a label or a button.

    Where a record lacks a field, the labeller would take that text for it. Classes tell only if the field has one.
    """
    page = outline.page

    def style(offset: int) -> tuple[str, str]:
        element = outline.element_at(offset, offset + 1)
        while not (name := stable_classes(page.classes[element])) and outline.blocks[element] != element:
            element = page.parents[element]
        return page.tags[element], name

    def styles(start: int, end: int) -> set[tuple[str, str]]:
        return {style(start), *(style(page.starts[one]) for one in outline.elements_in(start, end)[:_MOST_ELEMENTS])}

    own = set().union(*(styles(*value) for value in examples.values()))
    others = set().union(*(styles(*region.items[at][:2]) for at in examples)) - own
    others = {(tag, name) for tag, name in others if tag == "dt" or (name and all(name for _, name in own))}
    return lambda value: bool(others) and style(value[0]) in others


def _support(choice: _Choice, rivals: list[list[_Choice]]) -> float:
    def agreement(other: _Choice) -> float:
        return 0.5 * other.fit + 0.6 * sum(a == b for a, b in zip(choice.traits, other.traits, strict=True))

    return sum(max(map(agreement, others)) for others in rivals) / max(len(rivals), 1)


def _choices(
    outline: Outline, finder: Finder, item: Item, attribute: str, values: Sequence[str], taken: list[Stretch]
) -> list[_Choice]:
    start, end = max(item.start, item.head_start - _LONGEST_RECORD), min(item.end, item.head_end + _LONGEST_RECORD)
    hits = [
        (hit, which)
        for which, value in enumerate(values[:50])
        for hit in finder.values(value, start, end)
        if start <= hit.start and hit.end <= end and all(hit.end <= a or b <= hit.start for a, b in taken)
    ]
    runs = [run for run in _runs(sorted(hits)) if all(run[0].end <= a or b <= run[0].start for a, b in taken)]
    choices = [_describe(outline, item, attribute, hit, share / len(values)) for hit, share in runs]
    return sorted(choices, key=lambda choice: -choice.fit)[:_MOST_CHOICES]


def _runs(hits: list[tuple[Hit, int]]) -> list[tuple[Hit, int]]:
    """Join the hits of different values that follow one another: a field holds them all."""
    runs = [(hits[0][0], {hits[0][1]})] if hits else []
    for (before, _), (hit, which) in pairwise(hits):
        run, held = runs[-1]
        if hit.end <= run.end:
            continue
        if hit.start <= run.start:
            runs[-1] = (hit, {which})
        elif which not in held and hit.start - before.end <= _LONGEST_JOIN:
            runs[-1] = (run._replace(end=hit.end), held | {which})
        else:
            runs.append((hit, {which}))
    return [(run, len(held)) for run, held in runs]


def _describe(outline: Outline, item: Item, attribute: str, hit: Hit, share: float) -> _Choice:
    page, text, line = outline.page, outline.text, outline.line_at(hit.start)
    element, owner = outline.element_at(hit.start, hit.end), outline.owners[line]
    before = text[max(outline.line_starts[line], hit.start - 30) : hit.start]
    after = text[hit.end : min(outline.line_ends[line], hit.end + 2)].strip()[:1]
    opens = not before or outline.edges[hit.start] or not before.strip()[-1:].isalnum()
    closes = not after.isalnum() or outline.edges[hit.end]
    named = not set(words(attribute)).isdisjoint(
        words(f"{text[max(hit.start - 30, item.start) : hit.start]} {page.classes[element]}")
    )
    place = line - outline.line_at(item.head_start)
    length = outline.line_ends[line] - outline.line_starts[line]
    fit = 3 * share + 2 * hit.exactness + 0.7 * (int(opens) + int(closes)) + named - 0.02 * abs(place)
    fit += 0.5 * min((hit.end - hit.start) / length, 1) - (length > 200) - 2 * (page.tags[element] == "img")
    cue = _WORD_BEFORE.search(before)
    traits = (
        outline.paths[owner],
        page.classes[owner],
        page.classes[element],
        page.tags[element],
        place,
        cue and cue[0],
        after,
    )
    return _Choice(fit, (hit.start, hit.end), traits)
