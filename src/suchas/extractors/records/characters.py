"""Look up a property of every character of a text at once."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

import numpy as np

ARABIC_AND = "و"  # written as one word with the name that follows it
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
"""Scripts in which a name may end with no space after it."""

_ASCII = 128


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def per_character(codes: np.ndarray, measure: Callable[[str], int]) -> np.ndarray:
    """`measure` of each character, called once for each distinct one."""
    measured = _ascii_table(measure)[codes.astype(np.uint8)]  # the codes that this wraps are measured below
    rare = np.flatnonzero(codes >= _ASCII)
    if len(rare):
        distinct, which = np.unique(codes[rare], return_inverse=True)
        measured[rare] = np.array([measure(chr(code)) for code in distinct.tolist()])[which]
    return measured


@cache
def _ascii_table(measure: Callable[[str], int]) -> np.ndarray:
    return np.array([measure(chr(code)) for code in range(_ASCII)] * 2, np.int32)
