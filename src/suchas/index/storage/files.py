"""A file of named arrays: their chunks, a table of the chunks of each, the contents as JSON, and a trailer.

The trailer is the size of the contents (4 bytes) and a CRC-32 of the whole file. Every part before it has its own
CRC-32, so a reader checks just what it reads.
"""

from __future__ import annotations

import json
import mmap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import IO, Any, cast
from zlib import crc32

import numpy as np

from suchas.index.manifest import DamagedIndexError
from suchas.index.storage import Arrays, Pieces
from suchas.index.storage.chunks import Encoding, encode_chunk, sealed, unsealed
from suchas.index.storage.paged import PagedArray, read_range

_TRAILER = 8
_HERE = -1  # in place of the number of a shard
_CHUNK_NUMBERS, _CHUNK_BYTES = 1 << 19, 1 << 24
_PAGE_NUMBERS, _SCRATCH_PAGE_NUMBERS = 1 << 10, 1 << 14
_ZSTD_PAGE_NUMBERS = 1 << 16
_LEVEL, _SCRATCH_LEVEL = 6, 3
# The arrays of text, and the bytes in a page of each. Small pages are quick to reach, and large ones pack better.
_TEXT_PAGES = {"text": 1 << 12, "doc.source": 1 << 12, "table.header": 1 << 12}
_TEXT_PAGES |= {"doc.html": 1 << 18, "wiki.value": 1 << 15}


@dataclass(frozen=True)
class InShard:
    """A piece that stays where it is: the new file only points to it."""

    array: np.ndarray
    shard: int


class ArrayFile(Mapping[str, np.ndarray]):
    """Its arrays are `PagedArray`s. `shard` opens the files that they point into."""

    def __init__(self, path: Path, shard: Callable[[int], ArrayFile] | None = None) -> None:
        self.path, self._shard = path, shard
        try:
            with path.open("rb") as stream:
                self.data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        except (FileNotFoundError, ValueError) as error:  # ValueError: it is empty
            raise DamagedIndexError(path) from error

    @cached_property
    def _contents(self) -> dict[str, list]:
        size = int.from_bytes(self.data[-_TRAILER:-4], "little")
        return json.loads(self._checked(len(self.data) - _TRAILER - size, size))

    def __getitem__(self, name: str) -> np.ndarray:
        dtype, row_shape, codec, page_rows, length, offset, size = self._contents[name]
        encoding = Encoding(dtype, tuple(row_shape), codec, page_rows)
        return cast(np.ndarray, PagedArray(encoding, length, partial(self._chunks, offset, size), self._file))

    def __iter__(self) -> Iterator[str]:
        return iter(self._contents)

    def __len__(self) -> int:
        return len(self._contents)

    def _chunks(self, offset: int, size: int) -> np.ndarray:
        return np.frombuffer(self._checked(offset, size), "<i8").reshape(-1, 4)

    def _file(self, number: int) -> ArrayFile:
        return self if number == _HERE or self._shard is None else self._shard(number)

    def _checked(self, offset: int, size: int) -> bytes:
        try:
            return unsealed(self.data[max(offset, 0) : offset + size])
        except ValueError as error:
            raise DamagedIndexError(self.path) from error


class Decoded(Mapping[str, np.ndarray]):
    """Arrays as numpy's own, each decoded whole when it is first asked for."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._decoded: dict[str, np.ndarray] = {}

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._decoded:
            self._decoded[name] = np.asarray(self._arrays[name])
        return self._decoded[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)


def checksum_of(path: Path) -> int | None:
    """Read a whole file. Its checksum if it is intact, else None."""
    try:
        with path.open("rb") as stream:
            found, left = 0, path.stat().st_size - 4
            while left > 0 and (block := stream.read(min(left, 1 << 20))):
                found, left = crc32(block, found), left - len(block)
            return found if found and stream.read() == found.to_bytes(4, "little") else None
    except FileNotFoundError:
        return None


def write_arrays(path: Path, pieces: Pieces, *, scratch: bool = False) -> int:
    """Write the file, and return its checksum. A `scratch` file is written quicker and is read in long runs.

    A piece that is a `PagedArray` is copied without being decoded, and one that is an `InShard` is not copied at all.
    """
    with path.open("wb") as stream:
        writer, contents = _Writer(stream), {}
        for name, group in groupby(pieces, lambda piece: piece[0]):
            encoding: Encoding | None = None
            chunks: list[tuple[int, ...]] = []
            for _, piece in group:
                encoding = encoding or _encoding(name, piece, scratch)
                chunks += writer.add(piece, encoding, _SCRATCH_LEVEL if scratch else _LEVEL)
            table = writer.write(sealed(np.array(chunks, "<i8").tobytes()))
            contents[name] = [*(encoding or ()), sum(chunk[0] for chunk in chunks), *table]
        _, size = writer.write(sealed(json.dumps(contents, separators=(",", ":")).encode()))
        writer.write(size.to_bytes(4, "little"))
        stream.write(writer.checksum.to_bytes(4, "little"))
        return writer.checksum


def _encoding(name: str, piece: Any, scratch: bool) -> Encoding:
    array = piece.array if isinstance(piece, InShard) else piece
    if isinstance(array, PagedArray):
        return array.encoding
    if name in _TEXT_PAGES:
        return Encoding(array.dtype.str, (), "zstd", _TEXT_PAGES[name])
    width = max(array.shape[1], 1) if array.shape[1:] else 1
    # Zstandard packs quantised vectors as well as pcodec does, and is quicker. So it is for small counts in long runs.
    if array.dtype == np.int8 or (scratch and (array.dtype.itemsize <= 2 or array.dtype.kind == "f")):
        return Encoding(array.dtype.str, array.shape[1:], "zstd", max(_ZSTD_PAGE_NUMBERS // width, 1))
    rows = max((_SCRATCH_PAGE_NUMBERS if scratch else _PAGE_NUMBERS) // width, 1)
    return Encoding(array.dtype.str, array.shape[1:], "pco", rows)


class _Writer:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._offset, self.checksum = stream, 0, 0

    def write(self, data: bytes) -> tuple[int, int]:
        """The offset and the size."""
        self._stream.write(data)
        self._offset, self.checksum = self._offset + len(data), crc32(data, self.checksum)
        return self._offset - len(data), len(data)

    def add(self, piece: Any, encoding: Encoding, level: int) -> Iterator[tuple[int, ...]]:
        """Store one piece, and give its rows of the table of chunks."""
        if isinstance(piece, InShard):
            for rows, _, offset, size in cast(PagedArray, piece.array).chunks.tolist():
                yield rows, piece.shard, offset, size
        elif isinstance(piece, PagedArray) and piece.encoding == encoding:
            for rows, number, offset, size in piece.chunks.tolist():
                yield rows, _HERE, *self.write(piece.file(number).data[offset : offset + size])
        else:
            most = (_CHUNK_NUMBERS if encoding.codec == "pco" else _CHUNK_BYTES) // encoding.width
            step = max(most // encoding.page_rows, 1) * encoding.page_rows
            for start in range(0, len(piece), step):
                rows = read_range(piece, start, min(start + step, len(piece)))
                yield len(rows), _HERE, *self.write(encode_chunk(rows, encoding, level))
