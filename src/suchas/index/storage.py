"""Named arrays in one file, read back by mapping it into memory."""

from __future__ import annotations

import json
import mmap
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from suchas.arrays.ragged import pointers
from suchas.errors import SuchasError

Arrays = dict[str, np.ndarray]
_ALIGNMENT = 64
_TRAILER = 8


def write_pieces(path: Path, pieces: Iterable[tuple[str, np.ndarray]]) -> None:
    """Write flat arrays, then their table of contents. Consecutive pieces of one name make one array."""
    contents: dict[str, list] = {}
    with path.open("wb") as stream:
        for name, piece in pieces:
            if name not in contents:
                stream.write(bytes(-stream.tell() % _ALIGNMENT))
                contents[name] = [piece.dtype.str, stream.tell(), 0]
            stream.write(np.ascontiguousarray(piece, contents[name][0]).data)
            contents[name][2] += len(piece)
        table = json.dumps(contents).encode()
        stream.write(table + len(table).to_bytes(_TRAILER, "little"))


def read_arrays(path: Path) -> Arrays:
    try:
        with path.open("rb") as stream:
            mapped = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        size = int.from_bytes(mapped[-_TRAILER:], "little")
        contents = json.loads(mapped[-_TRAILER - size : -_TRAILER])
        return {name: np.frombuffer(mapped, kind, count, offset) for name, (kind, offset, count) in contents.items()}
    except (FileNotFoundError, ValueError) as error:
        raise SuchasError(
            f"The index file {path} is missing or damaged. If the index was just rebuilt, run this again; "
            "otherwise delete the index and build it anew."
        ) from error


def narrowed(counts: np.ndarray) -> np.ndarray:
    """Counts in the smallest type that holds them, for files that only the build reads."""
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))


def pack_blobs(name: str, blobs: Sequence[bytes]) -> Arrays:
    sizes = np.fromiter(map(len, blobs), np.int64, len(blobs))
    return {name: np.frombuffer(b"".join(blobs), np.uint8), f"{name}.starts": pointers(sizes)}


def pack_strings(name: str, strings: Iterable[str]) -> Arrays:
    return pack_blobs(name, [string.encode("utf-8", "replace") for string in strings])


def blob_at(arrays: Mapping[str, np.ndarray], name: str, number: int) -> bytes:
    starts = arrays[f"{name}.starts"]
    return arrays[name][starts[number] : starts[number + 1]].tobytes()


def slices(blob: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[str]:
    """Many pieces of one UTF-8 text."""
    view = blob.data
    return [str(view[start:end], "utf-8", "ignore") for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
