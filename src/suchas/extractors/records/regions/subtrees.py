"""The paper's own region and records (Bing et al. 2013, section 3), for its presets."""

from __future__ import annotations

from itertools import pairwise, product

from suchas.extractors.records.finding import Hit
from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Item, Mention, Region, Stretch, region_of

_LONGEST_RUN = 10
_SIMILAR = 0.5
_MOST_HITS = 20
_SAMPLE = 200


def segment_subtrees(outline: Outline, found: dict[int, list[Hit]]) -> Region | None:
    """Cut the lowest node that holds the seeds into similar runs of its subtrees, in the manner of RST."""
    page = outline.page
    root = _lowest_common_ancestor(outline, found)
    children = page.children(root)
    extents = _best_runs(outline, root, children)
    items = [Item(*extent, *extent) for extent in extents if outline.text[slice(*extent)].strip()]
    mentions = []
    for seed, hits in found.items():
        # Section 5: of the records that mention a seed, its own is the one that does so earliest.
        inside = [(hit.start - item.start, hit) for hit in hits for item in items if item.start <= hit.start < item.end]
        if inside:
            hit = min(inside)[1]
            mentions.append(Mention(seed, hit.start, hit.end, outline.line_at(hit.start), 1.0))
    return region_of(items, mentions)


def _lowest_common_ancestor(outline: Outline, found: dict[int, list[Hit]]) -> int:
    """The smallest node that holds two seeds, widened to hold as many as any of its ancestors' children do."""
    page = outline.page
    first, second = (hits[:_MOST_HITS] for hits in list(found.values())[:2])
    nodes = {outline.element_at(min(a.start, b.start), max(a.end, b.end)) for a, b in product(first, second)}

    def held(node: int) -> int:
        return sum(any(page.starts[node] <= hit.start < page.ends[node] for hit in hits) for hits in found.values())

    return max(sorted(nodes), key=lambda node: (held(node), page.starts[node] - page.ends[node]))


def _best_runs(outline: Outline, root: int, children: list[int]) -> list[Stretch]:
    """Try each tag as the opener of a run, and each fixed length of run. Keep the runs most like their neighbours."""
    from rapidfuzz.distance import Indel

    page = outline.page
    openers = [
        [child for child in children if page.tags[child] == tag]
        for tag in sorted({page.tags[child] for child in children})
    ]
    fixed = [children[first::length] for length in range(1, _LONGEST_RUN + 1) for first in range(length)]
    best, best_score = [], _SIMILAR
    for cuts in openers + fixed:
        if len(cuts) < 2:
            continue
        runs = [page.tags[a:b] for a, b in pairwise([*cuts[:_SAMPLE], (cuts[_SAMPLE:] or [page.afters[root]])[0]])]
        similarity = sum(Indel.normalized_similarity(a, b) for a, b in pairwise(runs)) / (len(runs) - 1)
        # Longer runs average out their differences, so they must be clearly more alike to win.
        score = similarity + 0.2 * len(cuts) / len(children) + 0.05 * (cuts in openers)
        if score > best_score:
            best, best_score = cuts, score
    if not best:
        return []
    edges = [page.starts[cut] for cut in best]
    return list(
        pairwise([*([page.starts[root]] if page.tags[best[0]] in ("br", "hr") else []), *edges, page.ends[root]])
    )
