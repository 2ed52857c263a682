"""Learn the rules for one column from the seeds' pages (wrapper induction, as in Kushmerick et al. 1997)."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations
from typing import NamedTuple, get_args

from suchas.extractors.records.finding import Finder
from suchas.extractors.sites.cuts import WHOLE, Cut, cuts_for
from suchas.extractors.sites.locators import (
    AfterLabel,
    InAttribute,
    Locator,
    Selected,
    Spot,
    UnderHeader,
    UnderKey,
    as_label,
)
from suchas.extractors.sites.page import Passage, squeeze
from suchas.extractors.sites.rules import Cell, Pick, Rule, Unit, are_neighbours, likeness
from suchas.extractors.sites.spots import SeedPage, spells_otherwise
from suchas.text.cells import ColumnSplitter
from suchas.text.folding import key
from suchas.text.values import same_value

Route = tuple[Rule, ...]
"""Rules that lead to one place on the seeds' pages, the best first. The first that finds a value speaks for all."""

_MOST_ROUTES = 4
_ENOUGH = 2.0  # the weight of sure routes at which no more are sought
_MOST_PLACES = 8  # that are tried for one column
_MOST_LOCATORS = 7  # that are tried for one place
_RULES_PER_ROUTE = 3
SURE = 0.5  # the weight at which a rule needs no help from rules that count places
_SILENT, _WRONG = 0.6, 0.25  # what is left of a rule's weight when it finds nothing for a seed, or another value
_BY_PLACE = 0.3
_SPARE = 0.5  # of the best rule's weight
_CHANCE = 0.12  # under this weight, a rule gave a seed's value by chance
_LITTLE_SPARE = 60  # characters
_FEW_MATCHES = 12  # beyond the seed's own values. Among more, only a likeness or a place could find them
_EVERY_MATCH: list[tuple[Pick, float]] = [("sole", 1.0), ("all", 0.95)]
_SYMBOLS = re.compile(r"[$¢-¥€₠-₿%°]")


class Example(NamedTuple):
    page: SeedPage
    values: Sequence[str]


def learn_routes(examples: Sequence[Example], column: str) -> list[Route]:
    """The routes to a column's values, the best first."""
    routes = _routes(examples, [page.spots(values, column) for page, values in examples])
    if not any(map(_is_sure, routes)):
        routes += _routes(examples, [page.remote_spots(values) for page, values in examples])
    # Where a field is missing, the next takes its place. So a rule that counts places never stands in for another. And
    # where the seeds have one value, it may have counted its way to a menu.
    is_constant = not any(map(_is_sure, routes)) and len(examples) > 1 == len({values[0] for _, values in examples})
    if column and (is_constant or any(map(_is_sure, routes))):
        routes = [
            route
            for route in routes
            if route[0].pick in ("sole", "all", "alike") or (is_constant and route[0].pick == 0)
        ]
    routes = [route for route in routes if route[0].weight >= _CHANCE]
    return sorted(routes, key=lambda route: -route[0].weight)[:_MOST_ROUTES]


def spare_routes(examples: Sequence[Example], column: str, routes: Sequence[Route]) -> list[Route]:
    """For a page laid out as no seed's is: the label and the JSON-LD property that have the column's own name."""
    if not as_label(column) or not routes:
        return []
    labels = dict.fromkeys(as_label(label) for label in (column.capitalize(), column.title(), column))
    labelled = [AfterLabel(label, reach) for label in labels for reach in (1, 2, 3)]
    splitter, best = ColumnSplitter((), [values for _, values in examples]), routes[0][0]
    spares = []
    for locators in (labelled, [UnderKey(column)]):
        route = tuple(Rule(locator, unit=best.unit, weight=_SPARE * best.weight) for locator in locators)
        cells = (
            next(filter(None, (rule.cell(rule.passages(page.page)) for rule in route)), ()) for page, _ in examples
        )
        if all(
            not cell or _fit(cell, values, splitter) > 0.5 for cell, (_, values) in zip(cells, examples, strict=True)
        ):
            spares.append(route)
    return spares


def _is_sure(rules: Sequence[Rule]) -> bool:
    """A label is enough even if one seed's value is wrong."""
    return any(
        rule.weight >= (_BY_PLACE if isinstance(rule.locator, AfterLabel | UnderHeader) else SURE) for rule in rules
    )


def _routes(examples: Sequence[Example], spots: list[list[Spot]]) -> list[Route]:
    """Try the locators that all the seeds propose, and the others only if those give nothing sure."""
    proposed = [{locator for spot in own for locator in spot} for own in spots if own]
    shared = set.intersection(*proposed) if proposed else set()
    routes: list[Route] = []
    tried: set[Locator] = set()
    for allowed in (shared, set().union(*proposed)):
        places = [{at: weight for at, weight in spot.items() if at in allowed} for own in spots for spot in own]
        budget = _MOST_PLACES
        for place in sorted(filter(None, places), key=lambda place: -max(place.values())):
            if not budget or sum(route[0].weight for route in routes if route[0].weight >= SURE) >= _ENOUGH:
                break
            if max(place, key=place.__getitem__) not in tried:
                budget -= 1
                untried = {at: place[at] for at in place if at not in tried}
                routes += filter(None, [_route(examples, untried, may_choose=not any(map(_is_sure, routes)))])
                tried |= place.keys()
        if any(route[0].weight >= SURE for route in routes):
            break
    return routes


def _route(examples: Sequence[Example], locators: Spot, may_choose: bool) -> Route:
    """The rules for one place. Those that must choose among matches are tried only if no other is sure."""
    ranked = sorted(locators, key=lambda locator: -locators[locator])
    rules: list[Rule] = []
    most = _FEW_MATCHES + max(len(values) for _, values in examples)
    telling = (one for one in ranked if all(one.count(page.page) <= most for page, _ in examples))
    for locator in islice(telling, _MOST_LOCATORS):
        rules += _rules(examples, locator, locators[locator], choosing=False)
        if len({rule.locator for rule in rules if rule.weight >= SURE}) == _RULES_PER_ROUTE:
            # A field may have other markup on another page, as a price has in a sale. What holds it stays the same.
            wider = (one for one in islice(telling, 2 * _MOST_LOCATORS) if _is_wider(one, rules[-1], examples[0].page))
            rules += [rule for one in islice(wider, 1) for rule in _rules(examples, one, locators[one], choosing=False)]
            break
    if may_choose and not _is_sure(rules):
        counts = {one: max(one.count(page.page) for page, _ in examples) for one in ranked[: 2 * _MOST_LOCATORS]}
        several = (one for one, count in counts.items() if count > 1 or not isinstance(one, Selected | InAttribute))
        for locator in sorted(several, key=lambda one: counts[one] / locators[one] ** 2)[:2]:
            rules += _rules(examples, locator, locators[locator], choosing=True)
    rules.sort(key=lambda rule: -rule.weight)
    return tuple(rule for rule in rules if rule.weight > 0.55 * rules[0].weight)


def _is_wider(locator: Locator, rule: Rule, page: SeedPage) -> bool:
    """Whether a locator leads first to the element around the one that a rule reads."""
    if not isinstance(locator, Selected) or not isinstance(rule.locator, Selected):
        return False
    outer, inner = (page.page.select(one.selector)[:1] for one in (locator, rule.locator))
    return bool(outer and inner and inner[0].parent is not None and inner[0].parent.mem_id == outer[0].mem_id)


def _rules(examples: Sequence[Example], locator: Locator, prior: float, choosing: bool) -> list[Rule]:
    """The best rules that give the seeds' values from what a locator finds."""
    located = [locator.find(page.page) for page, _ in examples]
    given = tuple(value for _, values in examples for value in values)
    splitter, several = ColumnSplitter((), [values for _, values in examples]), len(given) > len(examples)
    firsts = [values[0] for _, values in examples]
    are_alike = len(set(firsts)) > 1 and all(likeness(one, (other,)) >= 75 for one, other in permutations(firsts, 2))
    like = given if are_alike else ()
    pairs = [(passages, values) for passages, (_, values) in zip(located, examples, strict=True)]
    is_plain = all(any(passage.text in values for passage in passages) for passages, values in pairs)
    proposed = [{WHOLE}] if is_plain else [set(_cuts(*pair)) for pair in pairs]
    # Words around a value are the template's only if all the seeds have them. A remark after it may be in one alone.
    cuts = set.intersection(*proposed) | {cut for own in proposed for cut in own if cut.is_general}
    rules: list[Rule] = []
    ranked = sorted(cuts, key=lambda cut: (-cut.weight, -len(cut.left + cut.right), repr(cut)))
    # The seeds may share a word by chance, so the best cut that needs none stands behind the best that does.
    for cut in [*[cut for cut in ranked if not cut.has_word][:5], *[cut for cut in ranked if cut.has_word][:4]]:
        if any(
            rule.weight >= prior * cut.weight * 0.99 and (rule.cut == WHOLE or rule.cut.has_word == cut.has_word)
            for rule in rules
        ):
            continue
        parts = [[value for passage in passages if (value := cut.apply(passage))] for passages in located]
        # The more of a passage is cut away, the likelier it is that something else will be left on another page.
        spare = min(
            (len(old[0].text) - len(new[0].text) for old, new in zip(located, parts, strict=True) if new), default=0
        )
        chance = prior * cut.weight * (1 if spare <= _LITTLE_SPARE else 0.7)
        among = min(map(len, parts)) if choosing and all(are_neighbours(own) for own in parts) else 0
        if isinstance(locator, Selected) and not cut.has_word and _leaves_lines(located, parts):
            chance, among = chance * 0.55, 1  # to take one line of several is to go by place
        best = None
        for pick, weight in _choices(parts, firsts, are_alike) if choosing else _EVERY_MATCH[: 1 + several]:
            if best is None or best.weight < chance * weight:
                rule, support = _fitted(Rule(locator, cut, pick, like=like, among=among), parts, examples, splitter)
                if (weight := weight * chance * support) > (best.weight if best else 0):
                    best = replace(rule, weight=weight)
        if best:
            rules = sorted([*rules, best], key=lambda rule: -rule.weight)
    return [rule for has_word in (True, False) for rule in [r for r in rules if r.cut.has_word == has_word][:1]]


def _leaves_lines(located: list[list[Passage]], parts: list[list[Passage]]) -> bool:
    pairs = zip(located, parts, strict=True)
    return any(old[0].text.count("\n") > new[0].text.count("\n") for old, new in pairs if new)


def _fitted(
    rule: Rule, parts: list[list[Passage]], examples: Sequence[Example], splitter: ColumnSplitter
) -> tuple[Rule, float]:
    """A rule with the finest unit that parts its text as the seeds' values are parted, and their support for it."""
    picked = [rule.picked(own) for own in parts]
    best = rule, 0.0
    for unit in get_args(Unit)[: 2 if any(values[1:] for _, values in examples) else 3]:
        rule = replace(rule, unit=unit)
        cells = [rule.cell(own) for own in picked]
        fits = [_fit(cell, values, splitter) for cell, (_, values) in zip(cells, examples, strict=True)]
        best = max(best, (rule, _support(fits, cells)), key=lambda pair: pair[1])
        if not any(0 < fit < 1 and cell[1:] for fit, cell in zip(fits, cells, strict=True)):
            break
    return best


def _cuts(passages: list[Passage], values: Sequence[str]) -> Iterator[Cut]:
    """The cuts around the places where a cell's values stand in some passages."""
    wanted, longest = [squeeze(value) for value in values], 3 * sum(map(len, values)) + 400
    is_figure = values[0][-1].isdigit()
    for passage in passages:
        text = passage.text
        if text in values:
            yield WHOLE
        elif len(text) <= longest:
            squeezed = squeeze(text)
            held = [value for value, own in zip(values, wanted, strict=True) if own in squeezed]
            if squeezed in wanted:
                yield WHOLE
            if held or (is_figure and len(text) < 100 and spells_otherwise(text, values[0])):
                spans = [_spans(passage, value) for value in held or values[:1]]
                if len(held) > 1 and all(spans):
                    yield from cuts_for(passage, min(own[0][0] for own in spans), max(own[0][1] for own in spans))
                for span in spans[0][:2]:
                    yield from cuts_for(passage, *span)


def _spans(passage: Passage, value: str) -> list[tuple[int, int]]:
    if value in passage.text:
        edge = r"\d" if value[-1].isdigit() else "[a-zA-Z]"
        found = re.finditer(f"(?<!{edge}){re.escape(value)}(?!{edge})", passage.text)
        if spans := [match.span() for match in found]:
            return spans
    hits = Finder(passage.page).values(value, passage.start, passage.end)
    return [(hit.start - passage.start, hit.end - passage.start) for hit in hits if hit.exactness >= 0.8]


def _choices(parts: list[list[Passage]], firsts: list[str], are_alike: bool) -> Iterator[tuple[Pick, float]]:
    """The ways to choose one of several matches, each with its chance of holding on other pages."""
    if all(len(own) < 2 for own in parts):
        return
    if are_alike:
        yield "alike", 0.55
    yield 0, 0.45
    yield -1, 0.25
    for own, first in zip(parts, firsts, strict=True):
        yield from [(at, 0.25) for at, passage in enumerate(own) if at and squeeze(passage.text) == squeeze(first)][:1]


def _fit(cell: Cell, values: Sequence[str], splitter: ColumnSplitter) -> float:
    """1 if a cell is a seed's values as they were typed, less if it only means the same, and 0 if it is not them."""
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
    return 0.45 if values[1:] and set(map(key, values)) < set(map(key, parts)) else 0


def _support(fits: list[float], cells: list[Cell]) -> float:
    """How well the seeds bear a rule out, as if there were two of them."""
    right = [fit for fit in fits if fit]
    if not right:
        return 0
    wrong = sum(bool(cell) and not fit for fit, cell in zip(fits, cells, strict=True))
    silent = len(fits) - len(right) - wrong
    return sum(right) / len(right) * (_SILENT**silent * _WRONG**wrong) ** (1 / len(right))
