"""Find records in a stream of chunks, holding no more than one record in memory."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from w3lib.encoding import read_bom

from suchas import limits

_LONGEST_MARK = 64


def too_large(limit: int) -> str:
    """The reason to give for something past a limit in bytes."""
    return f"larger than the limit of {limit // limits.MB} MB"


def head(chunks: Iterable[bytes], size: int) -> bytes:
    """The first `size` bytes of a stream."""
    data = b""
    for chunk in chunks:
        data += chunk[:size]
        if len(data) >= size:
            break
    return data[:size]


def without_bom(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The same stream; in UTF-8 if a byte-order mark names another encoding, so that it can be split as bytes."""
    first = next(filter(None, chunks), b"")
    encoding, bom = read_bom(first)
    rest = chain([first.removeprefix(bom or b"")], chunks)
    if encoding in (None, "utf-8"):
        return rest
    return (text.encode() for text in codecs.iterdecode(rest, str(encoding), "replace"))


def split(chunks: Iterable[bytes], separator: bytes, limit: int) -> Iterator[bytes | None]:
    """Like `bytes.split`. A piece past the limit is passed over, and None stands in its place."""
    held = bytearray()
    overflowed = False
    edge = len(separator) - 1
    for chunk in chunks:
        carried = max(0, len(held) - edge)
        first, *others = (bytes(held[carried:]) + chunk).split(separator)
        held[carried:] = first
        if others:
            yield None if overflowed or len(held) > limit else bytes(held)
            held, overflowed = bytearray(others.pop()), False
            yield from (piece if len(piece) <= limit else None for piece in others)
        elif len(held) > limit + edge:
            del held[: len(held) - edge]
            overflowed = True
    yield None if overflowed or len(held) > limit else bytes(held)


def lines(chunks: Iterator[bytes], limit: int, errors: str) -> Iterator[str | None]:
    """The lines of a text, whichever system's line ends it has. None stands for one of over `limit` characters."""
    stream = io.BufferedReader(ChunkReader(without_bom(chunks)))
    text = io.TextIOWrapper(stream, "utf-8", errors)
    while line := text.readline(limit + 1):
        too_long = len(line.removesuffix("\n")) > limit
        yield None if too_long else line.removesuffix("\n")
        while too_long and line and not line.endswith("\n"):
            line = text.readline(limit + 1)


class ChunkReader(io.RawIOBase):
    """A stream of chunks as a file, for the libraries that read one."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size


def before(chunks: Iterable[bytes], mark: re.Pattern[bytes]) -> Iterator[bytes]:
    """The stream up to the first mark."""
    tail = b""
    for chunk in chunks:
        data = tail + chunk
        if found := mark.search(data):
            yield data[: found.start()]
            return
        yield data[:-_LONGEST_MARK]
        tail = data[-_LONGEST_MARK:]
    yield tail


def onwards(chunks: Iterator[bytes], mark: re.Pattern[bytes]) -> Iterator[bytes]:
    """The stream from the first mark on."""
    tail = b""
    for chunk in chunks:
        data = tail + chunk
        if found := mark.search(data):
            yield data[found.start() :]
            yield from chunks
            return
        tail = data[-_LONGEST_MARK:]
