"""Find records in a stream of chunks, holding no more than one record in memory."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from w3lib.encoding import read_bom

from suchas import limits
from suchas.errors import LimitError

_LONGEST_MARK = 64


def too_large(limit: int) -> str:
    return f"larger than the limit of {limit // limits.MB} MB"


def whole(chunks: Iterable[bytes], limit: int) -> bytes:
    held, size = [], 0
    for chunk in chunks:
        held.append(chunk)
        size += len(chunk)
        if size > limit:
            raise LimitError(too_large(limit))
    return b"".join(held)


def head(chunks: Iterable[bytes], size: int) -> bytes:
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


def lines(chunks: Iterator[bytes], limit: int) -> Iterator[bytes | None]:
    """The lines, whichever system's line ends they have."""
    return split(_line_feeds(without_bom(chunks)), b"\n", limit)


def _line_feeds(chunks: Iterable[bytes]) -> Iterator[bytes]:
    after_return = False
    for chunk in filter(None, chunks):
        text = chunk.removeprefix(b"\n") if after_return else chunk
        after_return = chunk.endswith(b"\r")
        yield text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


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
