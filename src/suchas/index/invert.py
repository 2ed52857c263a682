"""Gather one range of keys from all linked shards: postings, term counts and the matrices of contexts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.index.contexts import pmi
from suchas.index.link import POSTINGS, Packing
from suchas.index.ragged import changes, order_by
from suchas.index.schema import FAMILIES, Count
from suchas.index.storage import Arrays
from suchas.index.vocabulary import key_range, share

_MOST_COUNTED = np.iinfo(np.uint16).max


def _column(slices: Sequence[Arrays], name: str) -> np.ndarray:
    return np.concatenate([piece[name] for piece in slices])


def posting_slice(linked: Arrays, packing: Packing, part: int, parts: int) -> Arrays:
    """A copy of what one linked shard adds to one part."""
    taken = {}
    for name, vocabulary in POSTINGS.items():
        low, high = share(packing.sizes[vocabulary], part, parts)
        taken[name] = linked[name][key_range(linked[name], low << packing.posting_bits, high << packing.posting_bits)]
    for family in FAMILIES:
        low, high = share(packing.context_limit(family), part, parts)
        within = key_range(linked[f"{family}.pairs"], low << packing.term_bits, high << packing.term_bits)
        taken |= {name: linked[name][within] for name in (f"{family}.pairs", f"{family}.counts")}
    within = key_range(linked["term.id"], *share(packing.sizes["terms"], part, parts))
    taken["term.id"] = linked["term.id"][within]
    taken["term.counts"] = linked["term.counts"].reshape(-1, len(Count))[within]
    taken["term.shapes"] = linked["term.shapes"].reshape(-1, 3)[within]
    return {name: array.copy() for name, array in taken.items()}


def invert(slices: Sequence[Arrays], packing: Packing, part: int, parts: int) -> Arrays:
    inverted = _term_table(slices, *share(packing.sizes["terms"], part, parts))
    bits = np.uint64(packing.posting_bits)
    for name, vocabulary in POSTINGS.items():
        low, high = share(packing.sizes[vocabulary], part, parts)
        pairs = np.sort(_column(slices, name))
        inverted[f"{name}.size"] = np.bincount((pairs >> bits).astype(np.int64) - low, minlength=high - low)
        inverted[name] = (pairs & (np.uint64(1) << bits) - np.uint64(1)).astype(packing.position_type)
    for family in FAMILIES:
        inverted |= _by_context(
            family, _column(slices, f"{family}.pairs"), _column(slices, f"{family}.counts"), packing
        )
    return inverted


def _term_table(slices: Sequence[Arrays], low: int, high: int) -> Arrays:
    counts, shapes = np.zeros((high - low, len(Count)), np.float32), np.zeros((high - low, 3), np.int32)
    for piece in slices:
        rows = piece["term.id"].astype(np.int64) - low
        counts[rows] += piece["term.counts"]
        unset = shapes[rows, 2] == 0
        shapes[rows[unset]] = piece["term.shapes"][unset]
    return {"term.counts": counts.ravel(), "term.shapes": shapes.ravel()}


def _by_context(family: str, pairs: np.ndarray, counts: np.ndarray, packing: Packing) -> Arrays:
    order = np.argsort(pairs, kind="stable")  # a merge, since each slice is sorted
    begins = changes(pairs[order])
    pairs, counts = pairs[order[begins]], np.bincount(np.cumsum(begins) - 1, counts[order])
    keys = pairs >> np.uint64(packing.term_bits)
    if family in ("web", "wiki"):
        # A context that only one term has makes nothing similar to anything.
        shared = ~(changes(keys) & np.roll(changes(keys), -1))
        pairs, counts, keys = pairs[shared], counts[shared], keys[shared]
    context = np.cumsum(changes(keys)) - 1
    terms = (pairs & np.uint64((1 << packing.term_bits) - 1)).astype(np.int32)
    totals = np.bincount(context, counts).astype(np.float32)
    counts = np.minimum(counts, _MOST_COUNTED).astype(np.uint16)
    by_term = order_by(terms)
    return {
        f"{family}.context.key": keys[changes(keys)],
        f"{family}.context.size": np.bincount(context),
        f"{family}.context.total": totals,
        f"{family}.context": terms,
        f"{family}.context.count": counts,
        f"{family}.turned.term": terms[by_term].astype(np.uint64),
        f"{family}.turned.context": context[by_term].astype(np.int32),
        f"{family}.turned.count": counts[by_term],
    }


def context_slice(inverted: Arrays, bases: dict[str, int], packing: Packing, part: int, parts: int) -> Arrays:
    """A copy of what one range of contexts, numbered from `bases`, adds to one range of terms."""
    taken = {}
    for family in FAMILIES:
        within = key_range(inverted[f"{family}.turned.term"], *share(packing.sizes["terms"], part, parts))
        context = inverted[f"{family}.turned.context"][within]
        taken[f"{family}.term"] = inverted[f"{family}.turned.term"][within].astype(np.int32)
        taken[f"{family}.count"] = inverted[f"{family}.turned.count"][within].copy()
        taken[f"{family}.total"] = inverted[f"{family}.context.total"][context]
        taken[f"{family}.context"] = context + np.int32(bases[family])
    return taken


def weigh(slices: Sequence[Arrays], events: dict[str, float], packing: Packing, part: int, parts: int) -> Arrays:
    """The matrices by term, with each term's total and the length of its vector of weights."""
    low, high = share(packing.sizes["terms"], part, parts)
    weighed: Arrays = {}
    for family in FAMILIES:
        term, counts = _column(slices, f"{family}.term") - low, _column(slices, f"{family}.count")
        totals = np.bincount(term, counts, high - low).astype(np.float32)
        weights = pmi(counts, totals[term], _column(slices, f"{family}.total"), events[family])
        order = order_by(term)
        weighed |= {
            f"{family}.term.size": np.bincount(term, minlength=high - low),
            f"{family}.term.total": totals,
            f"{family}.term.norm": np.sqrt(np.bincount(term, weights**2, high - low)).astype(np.float32),
            f"{family}.term": _column(slices, f"{family}.context")[order],
            f"{family}.term.count": counts[order],
        }
    return weighed
