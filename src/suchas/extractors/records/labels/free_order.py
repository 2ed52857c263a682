"""Fields that come in any order along a line: "Arden Hall; est. 1930; 40 seats; Leeds".

The CRF goes largely by position. Here each delimited field gets a key that ignores its place in the line:
the form of its number, its cue word, or its very text. The labels that a key has across all the records then vote on
each of its fields.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from suchas.extractors.records.arrays import Array, among, sums_between
from suchas.extractors.records.labels.crf import NAME
from suchas.extractors.records.labels.learning import TrainingBatch
from suchas.extractors.records.labels.segments import Cuts, Segments
from suchas.extractors.records.labels.tokens import COLONS, DIGIT, LOWER, MARK, TAGGED, Tokens

_ROUNDS = 3
_WEIGHT = 12.0  # of a unanimous vote, in the CRF's scores
_SEED_VOTES = 20


def field_keys(tokens: Tokens, segments: Segments, cuts: Cuts) -> Array:
    """A key for each segment that is one whole field of a line, less its cue words; 0 for any other."""
    first, after, kinds = segments.first, segments.after, tokens.kinds
    is_piece = np.zeros(len(kinds), bool)
    is_piece[first[after - first == 1]] = True
    delimits = is_piece & (kinds == MARK) & among(tokens.words, cuts.words)
    is_cue = (kinds == LOWER) & among(tokens.words, cuts.words)
    words, shapes = np.append(tokens.words, 0), np.where(among(kinds, [DIGIT, MARK]), tokens.shapes, 1)
    tagged = tokens.gaps >= TAGGED
    cues = [
        words[at] * (np.append(is_cue, False)[at] & ~tagged[edge]) for at, edge in ((first - 1, first), (after, after))
    ]
    cues[0] = np.where(among(words[first - 1], COLONS), words[first - 2], cues[0])
    bounds = np.append(delimits | is_cue, True)
    is_field = (tagged[first] | bounds[first - 1]) & (tagged[after] | bounds[after]) & ~(tagged[first] & tagged[after])
    is_field &= sums_between(delimits | is_cue, first, after) == 0
    is_field &= ~among(words[after], COLONS)
    has_number = sums_between(kinds == DIGIT, first, after) > 0
    text, form = (sums_between(own * (own + 12_345), first, after) for own in (tokens.words, shapes))
    content = np.where(has_number, form, np.where(cues[0] | cues[1], 1, text))
    line = tokens.windows[tokens.window[first], 4]
    return is_field * (((content * 1_000_003 + cues[0]) * 1_000_003 + cues[1]) * 101 + line)


def by_votes(batch: TrainingBatch, keys: Array, labelling: Array, decode: Callable[[Array], Array]) -> Array:
    """The labelling, corrected by votes if the order is free. `decode` labels the batch with its scores shifted."""
    fields, seeds = np.flatnonzero(keys), batch.labelling
    known, which = np.unique(keys[fields], return_inverse=True)
    is_seed, attributes = seeds[fields] > NAME, np.arange(batch.lattice.allowed.shape[1])
    # An attribute such as "Leeds, UK" is more than one field, so no field's key speaks for it.
    is_voted = (attributes > NAME) & ~among(attributes, seeds[keys == 0].tolist())
    for turn in range(_ROUNDS if is_seed.any() else 0):
        labels = np.where(is_seed, seeds[fields], labelling[fields])
        own = (labels[:, None] == attributes) * is_voted * np.where(is_seed, _SEED_VOTES, 1.0)[:, None]
        votes = np.zeros((len(known), len(attributes)))
        np.add.at(votes, which, own)
        others = votes[which] - own
        total = others.sum(1, keepdims=True)
        support = (2 * others - total) / (total + 2) * is_voted
        clear = (2 * votes - votes.sum(1, keepdims=True))[which].max(1) > 1
        if not turn and not _is_order_free(batch.lattice.record[fields[clear]], votes.argmax(1)[which[clear]]):
            break
        shift = np.zeros(batch.lattice.allowed.shape)
        shift[fields] = _WEIGHT * support
        previous, labelling = labelling, decode(shift)
        if np.array_equal(previous, labelling):
            break
    return labelling


def _is_order_free(records: Array, labels: Array) -> bool:
    """Whether some two attributes follow each other both ways round, in records that have each of them once."""
    pairs, repeats = np.unique(records * (labels.max(initial=0) + 1) + labels, return_inverse=True, return_counts=True)[
        1:
    ]
    records, labels = records[repeats[pairs] == 1], labels[repeats[pairs] == 1]
    neighbours = records[1:] == records[:-1]
    orders = set(zip(labels[:-1][neighbours].tolist(), labels[1:][neighbours].tolist(), strict=True))
    return any(pair[::-1] in orders for pair in orders)
