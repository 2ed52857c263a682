"""Choose the segments that the CRF may label, and lay the seeds' derived labels over them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from suchas.arrays.ragged import places, spread
from suchas.extractors.records.arrays import Array, among, sums_between
from suchas.extractors.records.labels.constraints import Constraint, date_commas, fitting, learn_constraints
from suchas.extractors.records.labels.crf import NAME, OTHER, UNLABELLED, Lattice, complete
from suchas.extractors.records.labels.tokens import (
    DIGIT,
    GLUED,
    LINE,
    LOWER,
    MARK,
    TAGGED,
    UPPER,
    Span,
    Tokens,
    word_hash,
)
from suchas.text.wordlists import NAME_SUFFIXES

DELIMITERS = [ord(mark) for mark in '()[]（）【】"“”*†‡•，、：；,;:|/-–—~·.>»']
_SUFFIXES = [word_hash(word) for word in NAME_SUFFIXES.split()]
_DASHES = [ord(mark) for mark in "-–—"]
_NEVER_AT_AN_END = [ord(mark) for mark in ",;:|，、：；•·~"]


_Shapes = TypeVar("_Shapes", int, Array)


@dataclass(frozen=True, slots=True)
class Cuts:
    """Where, besides tags and delimiters, the seeds' fields begin and end."""

    words: list[int]
    shape_pairs: list[int]
    across_lines: list[int]  # the labels that may run over several lines
    splits_dates: bool
    name_ends_at_comma: bool  # every seed's is a few capitalised words, and a comma follows it with no tag between
    constraints: dict[int, Constraint]  # for each attribute


@dataclass(frozen=True, slots=True)
class Segments:
    lattice: Lattice
    first: Array  # tokens
    after: Array


def _pair(left: _Shapes, right: _Shapes) -> _Shapes:
    return left * 1_000_003 + right


def _shape_pairs(tokens: Tokens) -> Array:
    shapes = np.where(tokens.kinds == MARK, tokens.shapes, tokens.kinds)
    return np.concatenate([[-1], _pair(shapes[:-1], shapes[1:]), [-1]])


def learn_cuts(tokens: Tokens, spans: list[Span]) -> Cuts:
    beside: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for span in spans:
        for side, (boundary, outside) in enumerate(((span.first, span.first - 1), (span.after, span.after))):
            if tokens.gaps[boundary] != LINE:
                beside[span.label, side].append((boundary, outside))
    words, pairs, shape_pairs = [], [], _shape_pairs(tokens)
    for found in beside.values():
        for boundary, outside in found:
            word = int(tokens.words[outside])
            is_shared = sum(tokens.words[other] == word for _, other in found) > 1
            if is_shared or (tokens.gaps[boundary] < TAGGED and tokens.kinds[outside] in (MARK, LOWER)):
                words.append(word)
            elif tokens.gaps[boundary] < TAGGED:
                pairs.append(int(shape_pairs[boundary]))
    worded = {NAME, *(span.label for span in spans if tokens.kinds[span.first] != DIGIT)}
    if any(span.label not in worded for span in spans):  # as in "born 1969"
        pairs.append(_pair(LOWER, DIGIT))
    across = [span.label for span in spans if tokens.window[span.first] != tokens.window[span.after - 1]]
    commas = date_commas(tokens)
    splits_dates = any(commas[span.first - 1] or commas[span.after % len(commas)] for span in spans)
    ends_at_comma = all(
        tokens.gaps[span.after] < TAGGED
        and tokens.words[span.after] == ord(",")
        and 2 <= np.count_nonzero(tokens.kinds[span.first : span.after] == UPPER) <= 4
        for span in spans
        if span.label == NAME
    )
    return Cuts(words, pairs, across, splits_dates, ends_at_comma, learn_constraints(tokens, spans))


def _boundaries(tokens: Tokens, cuts: Cuts, spans: list[Span]) -> Array:
    apart = among(tokens.words, DELIMITERS + cuts.words)
    # Where a full stop parts the seeds' fields, two letters may be a field; one is still an initial.
    after_initial = (tokens.ends - tokens.starts < (2 if ord(".") in cuts.words else 3)) & (tokens.kinds == UPPER)
    apart[1:] &= ~(after_initial[:-1] & (tokens.words[1:] == ord(".")))
    if not cuts.splits_dates:
        apart &= ~date_commas(tokens)
    suffix = among(tokens.words[1:], _SUFFIXES)
    apart[:-1] &= ~suffix
    apart[2:] &= ~(suffix[:-1] & (tokens.words[2:] == ord(".")))
    cut = tokens.gaps >= TAGGED
    cut[:-1] |= apart
    cut[1:] |= apart
    if cuts.shape_pairs:
        cut |= among(_shape_pairs(tokens), cuts.shape_pairs)
    cut[[edge for span in spans for edge in span[:2]]] = True
    return np.flatnonzero(cut)


def list_segments(tokens: Tokens, cuts: Cuts | None, spans: list[Span], labels: int, longest: int) -> Segments:
    """Runs of up to `longest` pieces. A piece is the text between two cuts or, with no `cuts`, one token."""
    bounds = _boundaries(tokens, cuts, spans) if cuts else np.arange(len(tokens.gaps))
    record, window = tokens.record[bounds[:-1]], tokens.window[bounds[:-1]]
    if cuts and spans:
        longest = max(longest, int(np.diff(bounds.searchsorted([span[:2] for span in spans])).max()) + 4)
    limit = window if cuts and not cuts.across_lines else record
    reach = np.minimum(places(limit[::-1])[::-1] + 1, longest)
    piece, length = spread(np.ones(len(reach), int), reach + 1)
    first, after = bounds[piece], bounds[piece + length]
    allowed = np.ones((len(piece), labels), bool)
    if cuts:
        allowed &= _plausible(tokens, cuts, spans, first, after, labels)
    allowed[:, OTHER] = length == 1
    kept = allowed.any(1)
    piece = piece[kept]
    lattice = Lattice(np.bincount(record), record[piece], places(record)[piece], length[kept], allowed[kept])
    return Segments(lattice, first[kept], after[kept])


def _plausible(tokens: Tokens, cuts: Cuts, spans: list[Span], first: Array, after: Array, labels: int) -> Array:
    """Which labels each segment could have, going by what no seed's field is like."""
    dangling = among(tokens.words, _NEVER_AT_AN_END)
    dangling[[edge for span in spans for edge in (span.first, span.after - 1)]] = False
    allowed = np.repeat(~(dangling[first] | dangling[after - 1])[:, None], labels, axis=1)
    allowed[among(tokens.words[first], _DASHES) & (tokens.gaps[first + 1] != GLUED)] = False
    allowed[tokens.windows[tokens.window[first], 4] != 0, NAME] = False
    allowed[:, NAME + 1 :] &= fitting(
        tokens, [cuts.constraints.get(label) for label in range(NAME + 1, labels)], first, after
    )
    if cuts.name_ends_at_comma:
        allowed[:, NAME] &= ~_passes_comma(tokens, first, after)
    if cuts.across_lines:
        allowed[tokens.window[first] != tokens.window[after - 1]] &= among(np.arange(labels), cuts.across_lines)
    return allowed


def _passes_comma(tokens: Tokens, first: Array, after: Array) -> Array:
    """Whether a segment goes on past a comma that follows two to four words and could end a full name."""
    commas = np.flatnonzero((tokens.words[:-1] == ord(",")) & ~among(tokens.words[1:], _SUFFIXES))
    comma = np.append(commas, len(tokens.words))[commas.searchsorted(first)]
    is_inside = (comma < after) & ~((tokens.gaps[first] >= TAGGED) & (tokens.gaps[after] == TAGGED))
    comma = np.minimum(comma, after)
    words, lower = (sums_between(flags, first, comma) for flags in (tokens.kinds == UPPER, tokens.kinds == LOWER))
    return is_inside & (words >= 2) & (words <= 4) & (lower < words)


def lay_labels(segments: Segments, spans: list[Span]) -> Array:
    """The labelling that the spans spell out. One longer than any segment is laid in several."""
    labelling = np.full(len(segments.first), UNLABELLED)
    for first, after, label in spans:
        while first < after:
            low, high = segments.first.searchsorted((first, first + 1))
            segment = low + segments.after[low:high].searchsorted(after, "right") - 1
            labelling[segment] = label
            segments.lattice.allowed[segment, label] = True
            first = segments.after[segment]
    return complete(segments.lattice, labelling)
