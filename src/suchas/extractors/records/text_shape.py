"""The shape of a text (its length, case and punctuation), and the distance between two groups of shapes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache

import numpy as np

from suchas.extractors.records.arrays import Array

FIGURES = re.compile(r"\d+(?:[.,]\d+)*")
_DIGIT = re.compile(r"\d")
_MARK = re.compile(r"[,(:;|@$€£%–—]| - ")
_STRIPING = re.compile(
    r"odd|even(?!ts?(?![a-z]))|(?<![a-z])(?:alt|first|last|active|selected|current)(?![a-z])|\d", re.IGNORECASE
)
_SENTENCE = 60  # characters
_WORD_COUNTS = (0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 7)

SHAPE_FEATURES = 7
LENGTH, FIRST_CHAR, LAST_CHAR, HAS_DIGIT, PUNCTUATION, CASE, REPEATED = range(SHAPE_FEATURES)


def text_shapes(texts: Sequence[str]) -> Array:
    """One row of SHAPE_FEATURES categorical features for each text."""
    counts = Counter(texts)
    shapes = {text: (*_shape(text), count > 1) for text, count in counts.items()}
    return np.array([shapes[text] for text in texts], int).reshape(len(texts), SHAPE_FEATURES)


def _shape(text: str) -> tuple[int, ...]:
    parts = text.split(None, len(_WORD_COUNTS) - 2) or [" "]
    mark = _MARK.search(text)
    return (
        _WORD_COUNTS[len(parts)],
        _char_class(parts[0][0]),
        _char_class(parts[-1][-1]),
        _DIGIT.search(text) is not None,
        ord(mark[0][0]) % 61 + 1 if mark else 0,
        1 if text.isupper() else 2 if parts[-1][0].isupper() else 0,
    )


def form(text: str) -> tuple[bool, bool, bool]:
    """Whether a text has a label or an address in it, whether it has digits, and whether it is a sentence."""
    return ":" in text or "@" in text, _DIGIT.search(text) is not None, text.endswith(".") and len(text) > _SENTENCE


def likeness(text: str, examples: Iterable[str]) -> float:
    """From 0 to 100: how like the closest example a text is, whatever its figures are."""
    from rapidfuzz.fuzz import ratio

    masked = FIGURES.sub("000", text)
    return max(ratio(masked, FIGURES.sub("000", example)) for example in examples)


def _char_class(char: str) -> int:
    if char.isalpha():
        return 0 if char < "\u0370" else 1
    return 2 if char.isdigit() else 3 + ord(char) % 61


@lru_cache(maxsize=4096)
def stable_classes(classes: str) -> str:
    """The class names less those that vary between like elements, such as "odd", "last" and "item-7"."""
    return " ".join(name for name in classes.split() if not _STRIPING.search(name))


def category_codes(values: Iterable[Hashable]) -> Array:
    """Number the distinct values in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], int)


def shape_distance(a: Array, b: Array) -> float:
    """From 0 to 1: the total variation distance of the feature that differs most, less its sampling noise."""
    kinds = int(max(a.max(), b.max())) + 1
    offsets = np.arange(a.shape[1]) * kinds
    counts_a, counts_b = (
        np.bincount((rows + offsets).ravel(), minlength=kinds * a.shape[1]).reshape(-1, kinds) for rows in (a, b)
    )
    distance = np.abs(counts_a / len(a) - counts_b / len(b)).sum(1) / 2
    pooled = (counts_a + counts_b) / (len(a) + len(b))
    chance = 0.4 * np.sqrt(pooled * (1 - pooled) * (1 / len(a) + 1 / len(b))).sum(1)
    return max(float((distance - chance).max()), 0.0)
