"""The features of a segment. Each template gives every segment one value, as a hash."""

from __future__ import annotations

from functools import lru_cache
from zlib import crc32

import numpy as np

from suchas.arrays.ragged import places
from suchas.extractors.records.arrays import Array, among, sums_between
from suchas.extractors.records.labels.segments import DELIMITERS, Segments
from suchas.extractors.records.labels.tokens import (
    DIGIT,
    LINE,
    LOWER,
    MARK,
    TAGGED,
    UPPER,
    Tokens,
    with_tags,
    word_hash,
)
from suchas.extractors.records.outline import Outline
from suchas.extractors.records.text_shape import stable_classes

# Before any training, how much it counts that a segment agrees with a seed's field in each template.
STRENGTHS = {
    "label": 1.5,
    "block": 1.8,
    "block's place": 0.5,
    "element": 1.3,
    "element and parent": 1.0,
    "line's place": 0.6,
    "line's first word": 1.2,
    "line before": 0.6,
    "gap before": 0.8,
    "word before": 1.2,
    "words before": 1.2,
    "field in line": 0.5,
    "field from the end": 0.3,
    "first shape": 1.2,
    "first word": 0.4,
    "gap after": 0.8,
    "line after": 0.5,
    "word after": 1.2,
    "words after": 0.5,
    "last shape": 0.7,
    "last word": 0.4,
    "kinds": 1.0,
    "size": 0.4,
    "marks": 0.4,
    "holds a cue": 0.7,
    "holds a tag": 1.8,
    "balanced": 1.8,
    "bounded": 1.5,
    "clean start": 1.0,
    "clean end": 2.0,
    "text": 1.5,
    "bias": 0.0,
}
ABSENT = 0
NO_LABEL = 1  # the value of the first template where no "Label:" or "Done by" governs a segment
_FIELD_MARKS = [ord(mark) for mark in ",;:|~-–—([，、：；（"]
_STRONG_MARKS = [mark for mark in DELIMITERS if chr(mark) not in ",:/.，、："]  # the others also occur inside a field
_OPENERS, _CLOSERS = [ord(mark) for mark in "([（“【"], [ord(mark) for mark in ")]）”】"]
_SEPARATOR_REACH = 3


def _mix(a: Array, b: Array | int) -> Array:
    return a * 1_000_003 + b


def _hashed(columns: list[Array]) -> Array:
    """One row for each template, with no value shared between rows."""
    return np.stack(columns).astype(np.int64) * 64 + np.arange(1, len(columns) + 1)[:, None]


def separator_features(outline: Outline, tokens: Tokens, segments: Segments) -> Array:
    """Pairs of separators up to three tokens before and after the segment (Bing et al. 2013, eq. 3)."""
    tagged = with_tags(outline, tokens)
    symbols = np.pad(np.where(tagged.separators, tagged.symbols, 0), _SEPARATOR_REACH)
    first, last = (tagged.places[at] + _SEPARATOR_REACH for at in (segments.first, segments.after - 1))
    steps = range(1, _SEPARATOR_REACH + 1)
    pairs = [(symbols[first - before], symbols[last + after]) for before in steps for after in steps]
    present = np.stack([(left != 0) & (right != 0) for left, right in pairs])
    return np.where(present, _hashed([_mix(left * 2_053, right) for left, right in pairs]), ABSENT)


@lru_cache(maxsize=4096)
def _style(tag: str, classes: str) -> int:
    return crc32(f"{tag} {stable_classes(classes).split()[:3]}".encode(errors="replace"))


def _styles(outline: Outline, elements: Array) -> Array:
    """A hash of each element's tag and class."""
    distinct, which = np.unique(elements, return_inverse=True)
    tags, classes = outline.page.tags, outline.page.classes
    return np.array([_style(tags[at], classes[at]) for at in distinct.tolist()])[which.reshape(elements.shape)]


def rich_features(outline: Outline, tokens: Tokens, segments: Segments, cues: list[int]) -> Array:
    """Where a segment stands in the tree and in its line, what is beside it, and what it looks like."""
    columns = _tree_features(outline, tokens, segments) | _context_features(tokens, segments)
    columns |= _content_features(tokens, segments, cues)
    return _hashed([columns[name] for name in STRENGTHS])


def _tree_features(outline: Outline, tokens: Tokens, segments: Segments) -> dict[str, Array]:
    """The markup at a segment's start. It is looked up once for each run of tokens with no tag inside."""
    opens = tokens.gaps[:-1] >= TAGGED
    elements = outline.innermost(tokens.starts[opens])
    blocks = np.array([outline.blocks[at] for at in elements.tolist()])
    element, parent, block = _styles(outline, np.stack([elements, np.maximum(outline.parents[elements], 0), blocks]))
    runs = opens.cumsum() - 1
    # One link after another, with only commas and "and" between, is one field of several values.
    solid = np.flatnonzero((tokens.kinds != MARK) & (tokens.words != word_hash("and")))
    changes = np.zeros(len(runs), bool)
    changes[solid[1:]] = np.diff(element[runs[solid]]) != 0
    run = runs[segments.first]
    return {
        "holds a tag": sums_between(changes, segments.first + 1, segments.after) > 0,
        "block": block[run],
        "block's place": _mix(block, outline.ordinals[blocks])[run],
        "element": element[run],
        "element and parent": _mix(element, parent)[run],
    }


def _context_features(tokens: Tokens, segments: Segments) -> dict[str, Array]:
    first, after, gaps, window = segments.first, segments.after, tokens.gaps, tokens.window[segments.first]
    words = np.concatenate([tokens.words, [0, 0]])  # index -1 and -2 fall here too
    breaks = np.append(gaps == LINE, True)
    before, following = np.where(breaks[first], 0, words[first - 1]), np.where(breaks[after], 0, words[after])
    opening = np.arange(len(tokens.words)) - places(tokens.window)
    closing = np.arange(len(tokens.words)) + places(tokens.window[::-1])[::-1] + 1
    marks = among(tokens.words, _FIELD_MARKS)
    shapes = np.append(tokens.shapes, 0)
    is_cue = among(tokens.words, [ord(":"), ord("："), word_hash("by")])
    cue = np.maximum.accumulate(np.where(is_cue, np.arange(len(is_cue)), 0))[first - 1]
    governs = (
        (cue > 0)
        & (cue < first)
        & ((cue > opening[first]) | (cue == opening[first] - 1))
        & (tokens.kinds[cue - 1] != DIGIT)
    )
    opens_record = tokens.record[opening[first] - 1] != tokens.record[first]
    return {
        "label": np.where(governs, words[cue - 1], 0),
        "line's place": tokens.windows[window, 4],
        "line's first word": np.where(breaks[first], 0, words[opening[first]]),
        "line before": np.where(opens_record, 0, words[opening[opening[first] - 1]]),
        "gap before": gaps[first],
        "word before": before,
        "words before": np.where(
            opens_record & breaks[first], 0, _mix(words[first - 1], words[first - 2] * ~breaks[first - 1])
        ),
        "field in line": sums_between(marks, opening[first], first),
        "field from the end": sums_between(marks, after, closing[after - 1]),
        "gap after": gaps[after],
        "line after": np.where(tokens.windows[window, 5], 0, shapes[closing[after - 1]]),
        "word after": following,
        "words after": np.where(
            breaks[after], tokens.windows[window, 5], _mix(following, words[after + 1] * ~breaks[after + 1])
        ),
    }


def _content_features(tokens: Tokens, segments: Segments, cues: list[int]) -> dict[str, Array]:
    first, after, words, kinds = segments.first, segments.after, tokens.words, tokens.kinds
    letters = (kinds != DIGIT) & (kinds != MARK)
    classes = (kinds == DIGIT, (kinds == LOWER) | (kinds == UPPER), letters & (kinds > UPPER))
    tagged, parting = tokens.gaps >= TAGGED, np.append(among(words, _STRONG_MARKS + cues), True)
    opened, closed = (sums_between(among(words, brackets), first, after) for brackets in (_OPENERS, _CLOSERS))
    return {
        "first shape": tokens.shapes[first],
        "first word": words[first],
        "last shape": tokens.shapes[after - 1],
        "last word": words[after - 1],
        "kinds": sum((sums_between(flags, first, after) > 0) << bit for bit, flags in enumerate(classes)) + 0 * first,
        "size": np.frexp(after - first + 1)[1],
        "marks": sums_between(among(words, _FIELD_MARKS), first, after) > 0,
        "holds a cue": sums_between(among(words, cues), first, after) > 0,
        "bounded": tagged[first] & tagged[after],
        "clean start": tagged[first] | parting[first - 1],
        "clean end": tagged[after] | parting[after],
        "balanced": (opened == closed) & (sums_between(words == ord('"'), first, after) % 2 == 0),
        "text": sums_between(words * (words + 12_345), first, after),
        "bias": 0 * first,
    }
