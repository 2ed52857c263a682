"""Learn the routes to one column's values from the seeds' own pages."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from suchas.extractors.sites.fitting import Example, Fitter
from suchas.extractors.sites.locators import (
    AfterLabel,
    InAttribute,
    Lines,
    Locator,
    Selected,
    Spot,
    UnderHeader,
    as_label,
)
from suchas.extractors.sites.page import ItemPage
from suchas.extractors.sites.rules import Rule
from suchas.text.folding import key

Route = tuple[Rule, ...]
"""Rules that lead to one place on the seeds' pages, the best first. The first that finds a value speaks for all."""

SURE = 0.5
"""The weight at which a rule needs no help from rules that count places."""

_SURE_LABEL = 0.3  # a label is enough even if one seed's value is wrong
_CHANCE = 0.1  # under this weight, a rule gave a seed's value by chance
_ENOUGH = 2.0  # the weight of sure routes at which no more are sought
_STAND_IN = 0.55  # the share of a route's best weight that its other rules need
_SPARE = 0.5  # the weight of the spare route, as a share of the best
_MOST_ROUTES = 4
_MOST_PLACES = 8  # that are tried for one column
_MOST_LOCATORS = 7  # that are tried for one place
_RULES_PER_ROUTE = 3
_FEW_MATCHES = 12  # beyond the seed's own values. Among more, only a likeness or a place could find them


def learn_routes(examples: Sequence[Example], column: str) -> list[Route]:
    """The routes to a column's values, the best first. The name's `column` is ""."""
    fitter = Fitter(examples)
    routes = _routes(fitter, [page.spots(values, column) for page, values in examples])
    if not any(map(_is_sure, routes)):
        routes += _routes(fitter, [page.remote_spots(values) for page, values in examples])
    # Where a field is missing, the next takes its place. So a rule that counts places never stands in for another.
    if column and any(map(_is_sure, routes)):
        routes = [route for route in routes if isinstance(route[0].pick, str)]
    routes = [route for route in routes if route[0].weight >= _CHANCE]
    return sorted(routes, key=lambda route: -route[0].weight)[:_MOST_ROUTES]


def spare_route(examples: Sequence[Example], column: str, best: Rule) -> Route:
    """For a page laid out as no seed's is: the label that is the column's own name, unless a seed belies it."""
    label = as_label(column[:1].upper() + column[1:])
    if not label or (isinstance(best.locator, AfterLabel) and key(best.locator.label) == key(label)):
        return ()
    route = tuple(Rule(AfterLabel(label, reach), unit=best.unit, weight=_SPARE * best.weight) for reach in (1, 2, 3))
    cells = [next(filter(None, (rule.read(page.page) for rule in route)), ()) for page, _ in examples]
    fits = Fitter(examples).agreements(cells)
    return route if all(fit > 0.5 or not cell for fit, cell in zip(fits, cells, strict=True)) else ()


def _is_sure(rules: Sequence[Rule]) -> bool:
    return any(
        rule.weight >= (_SURE_LABEL if isinstance(rule.locator, AfterLabel | UnderHeader) else SURE) for rule in rules
    )


def _routes(fitter: Fitter, spots: list[list[Spot]]) -> list[Route]:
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
                routes += filter(None, [_route(fitter, untried, may_choose=not any(map(_is_sure, routes)))])
                tried |= place.keys()
        if any(route[0].weight >= SURE for route in routes):
            break
    return routes


def _route(fitter: Fitter, spot: Spot, may_choose: bool) -> Route:
    """The rules for one place. Those that must choose among matches are tried only if no other is sure."""
    pages = [page.page for page, _ in fitter.examples]
    ranked = sorted(spot, key=lambda locator: -spot[locator])
    most = _FEW_MATCHES + max(len(values) for _, values in fitter.examples)
    telling = (one for one in ranked if not isinstance(one, Lines) and all(one.count(page) <= most for page in pages))
    rules: list[Rule] = []
    for locator in islice(telling, _MOST_LOCATORS):
        rules += fitter.rules(locator, spot[locator])
        if len({rule.locator for rule in rules if rule.weight >= SURE}) == _RULES_PER_ROUTE:
            # A field may have other markup on another page, as a price has in a sale. What holds it stays the same.
            wider = (one for one in islice(telling, _MOST_LOCATORS) if _is_around(one, rules[-1].locator, pages[0]))
            rules += [rule for one in islice(wider, 1) for rule in fitter.rules(one, spot[one])]
            break
    if may_choose and not _is_sure(rules):
        counts = {
            one: max(one.count(page) for page in pages)
            for one in ranked[: 2 * _MOST_LOCATORS]
            if not isinstance(one, Lines)
        }
        several = (one for one, count in counts.items() if count > 1 or not isinstance(one, Selected | InAttribute))
        choices = sorted(several, key=lambda one: counts[one] / spot[one] ** 2)
        lines = [one for one in ranked if isinstance(one, Lines) and one.count(pages[0]) <= 2]
        for locator in (*choices[:2], *lines[:_MOST_LOCATORS]):
            rules += fitter.rules(locator, spot[locator], choosing=True)
    rules.sort(key=lambda rule: -rule.weight)
    return tuple(rule for rule in rules if rule.weight > _STAND_IN * rules[0].weight)


def _is_around(outer: Locator, inner: Locator, page: ItemPage) -> bool:
    """Whether one locator leads first to the parent of the other's element."""
    if not isinstance(outer, Selected) or not isinstance(inner, Selected):
        return False
    parents = [node.parent.mem_id for node in page.select(inner.selector)[:1] if node.parent is not None]
    return bool(parents) and parents == [node.mem_id for node in page.select(outer.selector)[:1]]
