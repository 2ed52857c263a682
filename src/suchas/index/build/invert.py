"""Gather one range of keys from all linked shards: postings, term counts and the matrices of contexts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.arrays.ragged import changes, order_by, pointers
from suchas.index.build.contexts import pmi
from suchas.index.build.link import POSTINGS, Extent, Packing, tallied
from suchas.index.schema import FAMILIES, Count
from suchas.index.storage import Arrays
from suchas.index.storage.paged import read_range

_MOST_COUNTED = np.iinfo(np.uint16).max


def _column(slices: Sequence[Arrays], name: str) -> np.ndarray:
    return np.concatenate([piece[name] for piece in slices])


def _share(arrays: Arrays, cuts: str, part: int, *names: str) -> dict[str, np.ndarray]:
    """One part's stretch of some parallel arrays."""
    start, stop = read_range(arrays[f"{cuts}.cuts"], part, part + 2).tolist()
    return {name: read_range(arrays[name], start, stop) for name in names}


def posting_slice(linked: Arrays, part: int) -> Arrays:
    """What one linked shard adds to one part."""
    taken = _share(linked, "term.id", part, "term.id", "term.counts", "term.shapes")
    for name in POSTINGS:
        taken |= _share(linked, name, part, name)
    for family in FAMILIES:
        taken |= _share(linked, f"{family}.pairs", part, f"{family}.pairs", f"{family}.counts")
    return taken


def invert(slices: Sequence[Arrays], packing: Packing, part: int) -> tuple[Arrays, Arrays]:
    """One part of the index's postings, and its contexts again, sorted by the part that each one's term is in."""
    inverted = _term_table(slices, *packing.term_bounds[part : part + 2])
    bits = np.uint64(packing.posting_bits)
    for name, vocabulary in POSTINGS.items():
        low, high = packing.bounds(vocabulary)[part : part + 2]
        pairs = _column(slices, name)
        pairs.sort()
        inverted[f"{name}.starts"] = pointers(np.bincount((pairs >> bits).view(np.int64) - low, minlength=high - low))
        inverted[name] = (pairs & (np.uint64(1) << bits) - np.uint64(1)).astype(packing.position_type)
    turned: dict[str, np.ndarray] = {}
    for family in FAMILIES:
        pairs, counts = _column(slices, f"{family}.pairs"), _column(slices, f"{family}.counts")
        by_context, by_part = _by_context(family, pairs, counts, packing)
        inverted |= by_context
        turned |= by_part
    return inverted, turned


def _term_table(slices: Sequence[Arrays], low: int, high: int) -> dict[str, np.ndarray]:
    rows = _column(slices, "term.id").astype(np.int64) - low
    counts = np.zeros((high - low) * len(Count), np.float32)
    np.add.at(
        counts, (rows[:, None] * len(Count) + np.arange(len(Count))).ravel(), _column(slices, "term.counts").ravel()
    )
    # A term has the shape that the first shard to mention it gave it. The later assignment holds.
    shapes = _column(slices, "term.shapes")
    mentioned = np.flatnonzero(shapes[:, 2])[::-1]
    chosen = np.zeros(high - low, np.int64)
    chosen[rows] = np.arange(len(rows))
    chosen[rows[mentioned]] = mentioned
    return {"term.counts": counts.reshape(-1, len(Count)), "term.shapes": shapes.take(chosen, axis=0)}


def _by_context(family: str, pairs: np.ndarray, counts: np.ndarray, packing: Packing) -> tuple[Arrays, Arrays]:
    order = np.argsort(pairs, kind="stable")  # a merge, since each slice is sorted
    pairs = pairs[order]
    begins = np.flatnonzero(changes(pairs))
    pairs, counts = pairs[begins], np.diff(pointers(counts[order])[np.append(begins, len(order))])
    keys = pairs >> np.uint64(packing.term_bits)
    if family in ("web", "wiki"):
        # A context that only one term has makes nothing similar to anything.
        new = changes(keys)
        shared = np.flatnonzero(~(new & np.roll(new, -1)))
        pairs, counts, keys = pairs[shared], counts[shared], keys[shared]
    begins = np.flatnonzero(changes(keys))
    sizes = np.diff(begins, append=len(keys))
    terms = (pairs & np.uint64((1 << packing.term_bits) - 1)).astype(np.int32)
    totals = np.add.reduceat(counts, begins).astype(np.float32)
    counts = np.minimum(counts, _MOST_COUNTED).astype(np.uint16)
    parts = np.array(packing.term_bounds[1:], np.int32).searchsorted(terms, "right").astype(np.uint16)
    by_part = np.argsort(parts, kind="stable")
    return {
        f"{family}.context.key": keys[begins],
        f"{family}.context.starts": pointers(sizes),
        f"{family}.context.total": totals,
        f"{family}.context": terms,
        f"{family}.context.count": counts,
    }, {
        f"{family}.total": totals,
        f"{family}.term": terms[by_part],
        f"{family}.context": np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[by_part],
        f"{family}.count": counts[by_part],
        f"{family}.cuts": pointers(np.bincount(parts, minlength=packing.parts)),
    }


def context_slice(inverted: Arrays, bases: dict[str, int], part: int) -> Arrays:
    """What one range of contexts, numbered from `bases`, adds to one range of terms."""
    taken: dict[str, np.ndarray] = {}
    for family in FAMILIES:
        taken |= _share(inverted, family, part, f"{family}.term", f"{family}.count", f"{family}.context")
        context = taken[f"{family}.context"]
        taken[f"{family}.total"] = inverted[f"{family}.total"][context]
        taken[f"{family}.context"] = context + np.int32(bases[family])
    return taken


def weigh(slices: Sequence[Arrays], events: dict[str, float], packing: Packing, part: int) -> Arrays:
    """The matrices by term, with each term's total and the length of its vector of weights."""
    low, high = packing.term_bounds[part : part + 2]
    weighed: dict[str, np.ndarray] = {}
    for family in events:
        term, counts = _column(slices, f"{family}.term").astype(np.int64) - low, _column(slices, f"{family}.count")
        totals = np.bincount(term, counts, high - low).astype(np.float32)
        weights = pmi(counts, totals[term], _column(slices, f"{family}.total"), events[family])
        order = order_by(term)
        weighed |= {
            f"{family}.term.starts": pointers(np.bincount(term, minlength=high - low)),
            f"{family}.term.total": totals,
            f"{family}.term.norm": np.sqrt(np.bincount(term, weights**2, high - low)).astype(np.float32),
            f"{family}.term": _column(slices, f"{family}.context")[order],
            f"{family}.term.count": counts[order],
        }
    return weighed


def whole_matrix(family: str, contexts: np.ndarray, terms: np.ndarray, term_count: int) -> dict[str, np.ndarray]:
    """The arrays of a matrix whose events are few enough to be inverted and weighed in one part."""
    packing = Packing({"terms": term_count}, Extent(), (0, term_count))
    by_context, turned = _by_context(family, *tallied((contexts, terms), packing), packing)
    turned = {**turned, f"{family}.total": turned[f"{family}.total"][turned[f"{family}.context"]]}
    by_term = weigh([turned], {family: len(terms)}, packing, 0)
    return {**by_context, **by_term, f"{family}.events": np.array([len(terms)], float)}
