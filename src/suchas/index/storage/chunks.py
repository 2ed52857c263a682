"""Compress a run of an array's rows, called a chunk, as pages that can each be checked and decoded alone.

A chunk is the size of its header (4 bytes), the header, and the pages. The header holds where each page ends and what
the pages share: pcodec's model of the numbers, or Zstandard's dictionary. The header and each page end in a CRC-32.
"""

from __future__ import annotations

import mmap
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any, Literal, NamedTuple
from zlib import crc32

import numpy as np

_CHECKED = 0x2144DF1C  # the CRC-32 of any bytes that end in their own CRC-32
_PCO_HEADER = b"\x04\x01"  # the version of pcodec's format; chunks carry none of their own
_DICTIONARY_BYTES = 1 << 16
_SAMPLE_BYTES = 1 << 20
_ASCENDING = 2  # rises for each fall, above which an array is stored as differences


class Encoding(NamedTuple):
    """How one array is stored."""

    dtype: str
    row_shape: tuple[int, ...]
    codec: Literal["pco", "zstd"]
    page_rows: int

    @property
    def width(self) -> int:
        return self.row_shape[0] if self.row_shape else 1

    @property
    def number_type(self) -> np.dtype:
        return np.dtype(np.uint8 if np.dtype(self.dtype) == bool else self.dtype)


def sealed(data: bytes) -> bytes:
    return data + crc32(data).to_bytes(4, "little")


def unsealed(data: bytes) -> bytes:
    if crc32(data) != _CHECKED:
        raise ValueError("wrong checksum")
    return data[:-4]


def encode_chunk(rows: np.ndarray, encoding: Encoding, level: int) -> bytes:
    values = np.require(rows, encoding.dtype, ["CONTIGUOUS", "ALIGNED"]).reshape(-1).view(encoding.number_type)
    size = encoding.page_rows * encoding.width
    shared, pages = _encode_numbers(values, size, level) if encoding.codec == "pco" else _encode_bytes(values, size)
    pages = list(map(sealed, pages))
    header = sealed(np.cumsum(list(map(len, pages)), dtype="<u4").tobytes() + shared)
    return b"".join([len(header).to_bytes(4, "little"), header, *pages])


def _encode_numbers(values: np.ndarray, page: int, level: int) -> tuple[bytes, list[bytes]]:
    from pcodec import ChunkConfig, DeltaSpec, ModeSpec, PagingSpec, wrapped

    # Left to choose, pcodec often takes a mode that packs slightly better and is several times slower.
    sample = values[: 1 << 14]
    rises, falls = np.count_nonzero(sample[1:] > sample[:-1]), np.count_nonzero(sample[1:] < sample[:-1])
    whole, rest = divmod(len(values), page)
    config = ChunkConfig(
        compression_level=level,
        mode_spec=ModeSpec.auto() if values.dtype.kind == "f" else ModeSpec.classic(),
        delta_spec=DeltaSpec.try_consecutive(1) if rises > _ASCENDING * falls else DeltaSpec.no_op(),
        paging_spec=PagingSpec.exact_page_sizes([page] * whole + [rest] * (rest > 0)),
        enable_8_bit=True,
    )
    compressor = wrapped.FileCompressor().chunk_compressor(values, config)
    return compressor.write_meta(), [compressor.write_page(number) for number in range(whole + (rest > 0))]


def _encode_bytes(values: np.ndarray, page: int) -> tuple[bytes, list[bytes]]:
    import zstandard

    data, page = values.tobytes(), page * values.itemsize
    pages = [data[start : start + page] for start in range(0, len(data), page)]
    dictionary = None
    # Small pages of text pack well only with a dictionary of what is common to them.
    if values.dtype == np.uint8 and page < _DICTIONARY_BYTES and len(data) > _SAMPLE_BYTES:
        samples: list[Any] = pages[:: len(data) // _SAMPLE_BYTES]
        with suppress(zstandard.ZstdError):  # they have too little in common
            dictionary = zstandard.train_dictionary(_DICTIONARY_BYTES, samples, k=200, d=8, f=18, level=3)
    compressor = zstandard.ZstdCompressor(3, dict_data=dictionary, write_dict_id=False)
    return dictionary.as_bytes() if dictionary else b"", list(map(compressor.compress, pages))


class ChunkReader:
    """Decodes the pages of one chunk. A wrong checksum raises ValueError."""

    def __init__(self, file: mmap.mmap, offset: int, rows: int, encoding: Encoding) -> None:
        count = -(-rows // encoding.page_rows)
        body = offset + 4 + int.from_bytes(file[offset : offset + 4], "little")
        header = unsealed(file[offset + 4 : body])
        self._edges = [body, *(np.frombuffer(header, "<u4", count).astype(np.int64) + body).tolist()]
        reader = _number_reader if encoding.codec == "pco" else _byte_reader
        self._decode = reader(header[4 * count :], encoding.number_type)

    def read(self, file: mmap.mmap, pages: Iterable[tuple[int, int, int]], into: np.ndarray) -> None:
        """Decode each (page, start, end) into that range of a flat array."""
        edges, decode = self._edges, self._decode
        for page, start, end in pages:
            data = file[edges[page] : edges[page + 1]]
            if crc32(data) != _CHECKED:
                raise ValueError("wrong checksum")
            decode(data, end - start, into[start:end])


_Decode = Callable[[bytes, int, np.ndarray], object]


@cache
def _pcodec() -> Any:
    from pcodec import wrapped

    return wrapped.FileDecompressor.new(_PCO_HEADER)[0]


def _number_reader(model: bytes, dtype: np.dtype) -> _Decode:
    return _pcodec().chunk_decompressor(model, f"{dtype.kind}{8 * dtype.itemsize}")[0].read_page_into


def _byte_reader(dictionary: bytes, dtype: np.dtype) -> _Decode:
    import zstandard

    shared = zstandard.ZstdCompressionDict(dictionary) if dictionary else None
    decompress = zstandard.ZstdDecompressor(dict_data=shared).decompress

    def decode(page: bytes, count: int, values: np.ndarray) -> None:
        values[:] = np.frombuffer(decompress(page), dtype)

    return decode
