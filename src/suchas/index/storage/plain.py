"""Uncompressed arrays in one file, mapped into memory: the reduce's vocabulary, and the files of format version 1."""

from __future__ import annotations

import json
import mmap
from pathlib import Path

import numpy as np

from suchas.index.manifest import DamagedIndexError
from suchas.index.storage import Arrays, Pieces

_ALIGNMENT = 64
_TRAILER = 8


def write_plain(path: Path, pieces: Pieces) -> None:
    """Write flat arrays, then their table of contents."""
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


def read_plain(path: Path) -> Arrays:
    try:
        with path.open("rb") as stream:
            mapped = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        size = int.from_bytes(mapped[-_TRAILER:], "little")
        contents = json.loads(mapped[-_TRAILER - size : -_TRAILER])
        return {name: np.frombuffer(mapped, kind, count, offset) for name, (kind, offset, count) in contents.items()}
    except (FileNotFoundError, ValueError) as error:
        raise DamagedIndexError(path) from error
