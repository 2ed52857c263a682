"""Refuse a build that the disk cannot hold, before it has taken long."""

from __future__ import annotations

import shutil
from pathlib import Path

from suchas.errors import SuchasError

TERMS_BYTES = 7
REDUCE_BYTES = 19
"""For each word: the terms that wait for the reduce, and the most that the reduce holds at once, those included."""

_LEAST_BYTES = 0.1  # for each byte of HTML; pages that are nearly all markup need about this


def check_room(folder: Path, needed: float) -> None:
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise SuchasError(
            f'The index "{folder}" needs about {_size(needed)} more, and its disk has {_size(free)} free. Free some '
            "space and run the command again: finished shards are kept. Or index less, as with --leads-only."
        )


def bytes_needed(weight_left: float, weight_read: float, written: int, words: int, earlier_words: int) -> float:
    """The disk that a build still needs. What it has `written` for the input read so far tells the cost of the rest."""
    if not weight_read:
        return weight_left * _LEAST_BYTES + earlier_words * REDUCE_BYTES
    scale = weight_left / weight_read
    return written * scale + words * (1 + scale) * (REDUCE_BYTES - TERMS_BYTES) + earlier_words * REDUCE_BYTES


def _size(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.1f} MB"
