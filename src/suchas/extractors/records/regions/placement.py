"""Choose, of all the places where the seeds' names occur, those that lie in one list."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from suchas.extractors.records.finding import Finder, Hit
from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Mention
from suchas.extractors.records.text_shape import stable_classes
from suchas.markup.page import CELLS
from suchas.model import Seed

_MANY_SEEDS = 50
_MOST_SEEDS = 24  # more teach nothing new
_PAIRED_SEEDS = 8
_MOST_MENTIONS = 12
_VALUE_REACH = 1_200  # characters from a name
_ALIKE = 2.8
_BOILERPLATE = frozenset({"nav", "footer", "aside", "select"})


class Placement(NamedTuple):
    score: float
    mentions: list[Mention]  # at most one for each seed, in the page's order


class _Context(NamedTuple):
    """The markup and characters around a mention. Mentions in one list tend to agree in these."""

    path: int
    owner_tag: str
    classes: tuple[str, ...]
    tag: str
    column: int
    before: str
    after: str


def find_names(finder: Finder, seeds: Sequence[Seed]) -> dict[int, list[Hit]]:
    """Where each seed on the page occurs. A misspelling is sought only if it could supply the second seed."""
    found: dict[int, list[Hit]] = {}
    for index, seed in enumerate(seeds):
        if (len(seeds) <= _MANY_SEEDS or finder.may_hold(seed)) and (hits := finder.names(seed)):
            found[index] = hits
            if len(found) == 4 * _MOST_SEEDS:
                break
    if len(found) == 1 and len(seeds) <= _PAIRED_SEEDS:
        for index, seed in enumerate(seeds):
            if index not in found and (hits := finder.misspelt(seed.name, 0, len(finder.text))):
                found[index] = hits
    return found


def place_seeds(
    outline: Outline, finder: Finder, seeds: Sequence[Seed], found: dict[int, list[Hit]]
) -> Iterator[Placement]:
    """Ways to place the seeds, best first. Each grows from a pair, since few pages hold every seed."""
    by_fit = {index: sorted((-_fit(outline, hit), hit) for hit in hits) for index, hits in found.items()}
    chosen = sorted(by_fit, key=lambda index: by_fit[index][0][0])[:_MOST_SEEDS]
    mentions = [_mentions(outline, finder, index, seeds[index], by_fit[index]) for index in chosen]
    contexts = {mention: _context(outline, mention) for own in mentions for mention in own}
    most = _MOST_MENTIONS if len(mentions) < 4 else 4
    pairs = [
        (a.quality + b.quality + _agreement(contexts[a], contexts[b]) - _distance(a, b), a, b)
        for first, second in combinations(mentions[:_PAIRED_SEEDS], 2)
        for a, b in product(first[:most], second[:most])
        if a.end <= b.start or b.end <= a.start
    ]
    pairs.sort(key=lambda pair: -pair[0])
    placements = [_grow(score, [a, b], mentions, contexts) for score, a, b in pairs[:40]]
    seen: set[Mention] = set()
    for placement in sorted(placements, key=lambda placement: -placement.score):
        if not seen.issuperset(placement.mentions):
            seen.update(placement.mentions)
            yield placement


def _grow(
    score: float, placed: list[Mention], mentions: list[list[Mention]], contexts: dict[Mention, _Context]
) -> Placement:
    a, b = placed
    needed = max(_ALIKE, _agreement(contexts[a], contexts[b]) - 1.6)
    for own in mentions:
        if own[0].seed in (a.seed, b.seed):
            continue
        alike = [
            (agreement + mention.quality - 0.3 * math.log1p(abs(mention.line - a.line)), mention)
            for mention in own
            if (
                agreement := max(_agreement(contexts[mention], contexts[a]), _agreement(contexts[mention], contexts[b]))
            )
            >= needed
            and mention.quality > min(a.quality, b.quality) - 3
            and all(mention.end <= other.start or other.end <= mention.start for other in placed)
        ]
        if alike:
            placed.append(max(alike)[1])
    placed = _without_outlier(placed, contexts)
    return Placement(score + 4 * math.log(len(placed) / 2), sorted(placed, key=lambda mention: mention.start))


def _without_outlier(placed: list[Mention], contexts: dict[Mention, _Context]) -> list[Mention]:
    """Leave out the one seed that stands in another column or field than all the rest: it may be a wrong example."""
    places = [
        (contexts[own].path, contexts[own].column, contexts[own].classes[1], not contexts[own].before) for own in placed
    ]
    usual, count = Counter(places).most_common(1)[0]
    if count < 2 or count < len(placed) - 1:
        return placed
    return [own for own, place in zip(placed, places, strict=True) if place == usual]


def _fit(outline: Outline, hit: Hit) -> float:
    """How much a match looks like the name of an entry, and not a few words of something longer."""
    line = outline.line_at(hit.start)
    start, end = outline.line_starts[line], outline.line_ends[line]
    before, after = outline.text[max(start, hit.start - 3) : hit.start], outline.text[hit.end : min(end, hit.end + 3)]
    opens = 1 if not before else 0.7 * (not before.rstrip()[-1:].isalpha() or outline.edges[hit.start])
    closes = 1 if not after.strip() else 0.7 * (not after.lstrip()[:1].isalnum() or outline.edges[hit.end])
    share = min((hit.end - hit.start) / (end - start), 1)
    in_image = outline.page.tags[outline.openers[line]] == "img"
    return float(1.5 * hit.exactness + opens + closes + 1.2 * share - (end - start > 300) * 0.5 - 1.5 * in_image)


def _mentions(outline: Outline, finder: Finder, index: int, seed: Seed, hits: list[tuple[float, Hit]]) -> list[Mention]:
    values = [own[0] for own in seed.attributes.values() if own][:8]
    mentions = []
    for misfit, hit in hits[: 3 * _MOST_MENTIONS]:
        line = outline.line_at(hit.start)
        found = [lines for value in values if (lines := _value_lines(outline, finder, value, hit))]
        nearest = tuple(min(lines, key=lambda at: max(at - line, 2.5 * (line - at))) for lines in found)
        sides = tuple(
            (max((at for at in lines if at < line), default=-1), min((at for at in lines if at >= line), default=-1))
            for lines in found
        )
        nearness = sum(1 / (1 + abs(at - line) / 12) for at in nearest) / max(len(values), 1)
        in_boilerplate = outline.enclosing(outline.owners[line], _BOILERPLATE) >= 0
        mentions.append(
            Mention(index, hit.start, hit.end, line, 5 * nearness - misfit - in_boilerplate, nearest, sides)
        )
    return sorted(mentions, key=lambda mention: -mention.quality)[:_MOST_MENTIONS]


def _value_lines(outline: Outline, finder: Finder, value: str, name: Hit) -> list[int]:
    reach = _VALUE_REACH if len(value) > 2 else _VALUE_REACH // (6 if value.isdigit() else 1)
    start, end = max(name.start - reach // 2, 0), name.end + reach
    after, before = outline.text.find(value, name.end, end), outline.text.rfind(value, start, name.start)
    if len(value) > 2 and max(after, before) >= 0:
        offsets = [offset for offset in (after, before) if offset >= 0]
    else:
        offsets = [hit.start for hit in finder.values(value, start, end) if not name.start <= hit.start < name.end]
    return [outline.line_at(offset) for offset in offsets]


def _context(outline: Outline, mention: Mention) -> _Context:
    page, text = outline.page, outline.text
    owner, element = outline.owners[mention.line], outline.element_at(mention.start, mention.end)
    above = outline.up(owner)
    cell = next((block for block in (owner, above) if page.tags[block] in CELLS), None)
    before = text[max(outline.line_starts[mention.line], mention.start - 2) : mention.start].strip()[-1:]
    after = text[mention.end : min(outline.line_ends[mention.line], mention.end + 2)].strip()[:1]
    return _Context(
        outline.paths[owner],
        page.tags[owner],
        tuple(stable_classes(page.classes[at]) for at in (element, owner, above)),
        page.tags[element],
        -1 if cell is None else int(outline.ordinals[cell]),
        *("a" if char.isalnum() else char for char in (before, after)),
    )


def _agreement(a: _Context, b: _Context) -> float:
    score = 3.0 if a.path == b.path else 1.0 * (a.owner_tag == b.owner_tag)
    score -= 0.02 * min(a.column + b.column, 10)  # of two columns that both fit, the names come first
    score += 0.4 * sum(one == other for one, other in zip(a.classes, b.classes, strict=True))
    return (
        score
        + 0.5 * (a.tag == b.tag)
        + (a.column == b.column)
        + 0.5 * (a.before == b.before)
        + 0.3 * (a.after == b.after)
    )


def _distance(a: Mention, b: Mention) -> float:
    """Of equal pairs, the nearer is likelier, unless it is a sentence's."""
    return 0.1 * math.log1p(abs(a.line - b.line)) + 0.3 * (a.line == b.line)
