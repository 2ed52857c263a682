"""Many strings as one array of UTF-8, with an array `NAME.starts` that says where each begins."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from suchas.arrays.ragged import pointers
from suchas.index.storage import Arrays
from suchas.index.storage.paged import PagedArray, read_range


def pack_strings(name: str, strings: Iterable[str]) -> dict[str, np.ndarray]:
    blobs = [string.encode("utf-8", "replace") for string in strings]
    sizes = np.fromiter(map(len, blobs), np.int64, len(blobs))
    return {name: np.frombuffer(b"".join(blobs), np.uint8), f"{name}.starts": pointers(sizes)}


def strings_at(arrays: Arrays, name: str, numbers: np.ndarray) -> list[str]:
    starts = arrays[f"{name}.starts"]
    return slices(arrays[name], starts[numbers], starts[numbers + 1])


def long_string(blob: np.ndarray, start: int, end: int) -> str:
    """One piece of a UTF-8 text, read without filling the cache of pages."""
    return str(read_range(blob, int(start), int(end)).data, "utf-8", "ignore")


def slices(blob: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[str]:
    """Many pieces of one UTF-8 text."""
    view = (blob.covering(starts, ends) if isinstance(blob, PagedArray) else blob).data
    return [str(view[start:end], "utf-8", "ignore") for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
