"""Refuse a build that the disk cannot hold, before it has taken long."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from suchas.errors import SuchasError

TERMS_BYTES = 7
REDUCE_BYTES = 19
"""For each word: the terms that wait for the reduce, and the most that the reduce holds at once, those included."""

# For each byte of HTML, before any has been read. Other kinds of file may be nearly all pictures.
_LEAST_BYTES = {"html": 0.05, "text": 0.2, "jsonl": 0.05, "dump": 0.1, "queries": 0.2}
_READ_IN_ORDER = (*_LEAST_BYTES, "warc", "tar", "markdown")  # so a running job knows its share


class Headway(NamedTuple):
    """How far a job has come."""

    share: float = 0.0  # of its part
    bytes: int = 0  # written
    words: int = 0


def check_room(folder: Path, needed: float) -> None:
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise SuchasError(
            f'The index "{folder}" needs about {_size(needed)} more, and its disk has {_size(free)} free. Free some '
            "space and run the command again: finished shards are kept. Or index less, as with --leads-only."
        )


def bytes_needed(jobs: Iterable[tuple[str, float, Headway]], earlier_words: int) -> float:
    """The disk that a build still needs, given each job's kind of file, weight and headway.

    What has been written for some files of a kind tells the cost of the rest of that kind.
    """
    by_kind: dict[str, list[tuple[float, Headway]]] = {}
    for kind, weight, headway in jobs:
        known = headway.share == 1 or kind in _READ_IN_ORDER
        by_kind.setdefault(kind, []).append((weight, headway if known else Headway()))
    needed: float = earlier_words * REDUCE_BYTES
    for kind, found in by_kind.items():
        read = sum(weight * headway.share for weight, headway in found)
        left = sum(weight for weight, _ in found) - read
        if read:
            written, words = sum(h.bytes for _, h in found), sum(h.words for _, h in found)
            needed += written * left / read + words * (1 + left / read) * (REDUCE_BYTES - TERMS_BYTES)
        else:
            needed += left * _LEAST_BYTES.get(kind, 0)
    return needed


def _size(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.1f} MB"
