"""What a piece of text looks like, and how far two groups of pieces differ in their looks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache

import numpy as np

from suchas.extractors.records.arrays import Array

_DIGIT = re.compile(r"\d")
_MARK = re.compile(r"[,(:;|@$€£%–—]| - ")
_STRIPING = re.compile(
    r"odd|even(?!ts?(?![a-z]))|(?<![a-z])(?:alt|first|last|active|selected|current)(?![a-z])|\d", re.IGNORECASE
)
_WORD_COUNTS = (0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 7)


def text_looks(texts: Sequence[str]) -> Array:
    """A row of small numbers for each text: its length, its ends, its punctuation, and whether it recurs."""
    counts = Counter(texts)
    looks = {text: (*_look(text), count > 1) for text, count in counts.items()}
    return np.array([looks[text] for text in texts], int).reshape(len(texts), 7)


def _look(text: str) -> tuple[int, ...]:
    parts = text.split(None, len(_WORD_COUNTS) - 2) or [" "]
    mark = _MARK.search(text)
    return (
        _WORD_COUNTS[len(parts)],
        _kind(parts[0][0]),
        _kind(parts[-1][-1]),
        _DIGIT.search(text) is not None,
        ord(mark[0][0]) % 61 + 1 if mark else 0,
        1 if text.isupper() else 2 if parts[-1][0].isupper() else 0,
    )


def _kind(char: str) -> int:
    if char.isalpha():
        return 0 if char < "\u0370" else 1
    return 2 if char.isdigit() else 3 + ord(char) % 61


@lru_cache(maxsize=4096)
def unstriped(classes: str) -> str:
    """The class names that say what an element is, without those that say which one it is."""
    return " ".join(name for name in classes.split() if not _STRIPING.search(name))


def numbered(values: Iterable[Hashable]) -> Array:
    """Equal values get equal small numbers."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], int)


def difference(a: Array, b: Array) -> float:
    """From 0 to 1: the total variation distance in the look that differs most, less what chance would give."""
    kinds = int(max(a.max(), b.max())) + 1
    offsets = np.arange(a.shape[1]) * kinds
    counts_a, counts_b = (
        np.bincount((rows + offsets).ravel(), minlength=kinds * a.shape[1]).reshape(-1, kinds) for rows in (a, b)
    )
    distance = np.abs(counts_a / len(a) - counts_b / len(b)).sum(1) / 2
    pooled = (counts_a + counts_b) / (len(a) + len(b))
    chance = 0.4 * np.sqrt(pooled * (1 - pooled) * (1 / len(a) + 1 / len(b))).sum(1)
    return max(float((distance - chance).max()), 0.0)
