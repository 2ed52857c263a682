"""Gather one range of keys from all linked shards: postings, term counts and the matrices of contexts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.arrays.ragged import changes, order_by, pointers
from suchas.index.build.contexts import pmi
from suchas.index.build.link import POSTINGS, Packing
from suchas.index.build.vocabulary import part_size, share, stretch
from suchas.index.schema import FAMILIES, Count
from suchas.index.storage import Arrays, narrowed

_MOST_COUNTED = np.iinfo(np.uint16).max


def _column(slices: Sequence[Arrays], name: str) -> np.ndarray:
    return np.concatenate([piece[name] for piece in slices])


def posting_slice(linked: Arrays, part: int) -> Arrays:
    """A copy of what one linked shard adds to one part."""
    taken = {name: linked[name][stretch(linked, name, part)] for name in POSTINGS}
    for family in FAMILIES:
        within = stretch(linked, f"{family}.pairs", part)
        taken |= {name: linked[name][within] for name in (f"{family}.pairs", f"{family}.counts")}
    within = stretch(linked, "term.id", part)
    taken["term.id"] = linked["term.id"][within]
    taken["term.counts"] = linked["term.counts"].reshape(-1, len(Count))[within]
    taken["term.shapes"] = linked["term.shapes"].reshape(-1, 3)[within]
    return {name: array.copy() for name, array in taken.items()}


def invert(slices: Sequence[Arrays], packing: Packing, part: int) -> Arrays:
    inverted = _term_table(slices, *share(packing.sizes["terms"], part, packing.parts))
    bits = np.uint64(packing.posting_bits)
    for name, vocabulary in POSTINGS.items():
        low, high = share(packing.sizes[vocabulary], part, packing.parts)
        pairs = _column(slices, name)
        pairs.sort()
        inverted[f"{name}.size"] = narrowed(np.bincount((pairs >> bits).view(np.int64) - low, minlength=high - low))
        inverted[name] = (pairs & (np.uint64(1) << bits) - np.uint64(1)).astype(packing.position_type)
    for family in FAMILIES:
        inverted |= _by_context(
            family, _column(slices, f"{family}.pairs"), _column(slices, f"{family}.counts"), packing
        )
    return inverted


def _term_table(slices: Sequence[Arrays], low: int, high: int) -> Arrays:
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
    return {"term.counts": counts, "term.shapes": shapes.take(chosen, axis=0).ravel()}


def _by_context(family: str, pairs: np.ndarray, counts: np.ndarray, packing: Packing) -> Arrays:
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
    parts = narrowed(terms // max(part_size(packing.sizes["terms"], packing.parts), 1))
    by_part = np.argsort(parts, kind="stable")
    return {
        f"{family}.context.key": keys[begins],
        f"{family}.context.size": narrowed(sizes),
        f"{family}.context.total": totals,
        f"{family}.context": terms,
        f"{family}.context.count": counts,
        f"{family}.turned.term": terms[by_part],
        f"{family}.turned.context": np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[by_part],
        f"{family}.turned.count": counts[by_part],
        f"{family}.turned.cuts": pointers(np.bincount(parts, minlength=packing.parts)),
    }


def context_slice(inverted: Arrays, bases: dict[str, int], part: int) -> Arrays:
    """A copy of what one range of contexts, numbered from `bases`, adds to one range of terms."""
    taken = {}
    for family in FAMILIES:
        within = stretch(inverted, f"{family}.turned", part)
        context = inverted[f"{family}.turned.context"][within]
        taken[f"{family}.term"] = inverted[f"{family}.turned.term"][within].copy()
        taken[f"{family}.count"] = inverted[f"{family}.turned.count"][within].copy()
        taken[f"{family}.total"] = inverted[f"{family}.context.total"].take(context)
        taken[f"{family}.context"] = context + np.int32(bases[family])
    return taken


def weigh(slices: Sequence[Arrays], events: dict[str, float], packing: Packing, part: int) -> Arrays:
    """The matrices by term, with each term's total and the length of its vector of weights."""
    low, high = share(packing.sizes["terms"], part, packing.parts)
    weighed: Arrays = {}
    for family in FAMILIES:
        term, counts = _column(slices, f"{family}.term").astype(np.int64) - low, _column(slices, f"{family}.count")
        totals = np.bincount(term, counts, high - low).astype(np.float32)
        weights = pmi(counts, totals[term], _column(slices, f"{family}.total"), events[family])
        order = order_by(term)
        weighed |= {
            f"{family}.term.size": narrowed(np.bincount(term, minlength=high - low)),
            f"{family}.term.total": totals,
            f"{family}.term.norm": np.sqrt(np.bincount(term, weights**2, high - low)).astype(np.float32),
            f"{family}.term": _column(slices, f"{family}.context")[order],
            f"{family}.term.count": counts[order],
        }
    return weighed
