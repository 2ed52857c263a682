"""Cut a bzip2 file into its blocks, so that it can be read from any byte on, and past a damaged block.

Blocks are independent, but start at any bit. Each is shifted to a byte boundary and wrapped as a stream of its own.
"""

from __future__ import annotations

import bz2
from collections import deque
from collections.abc import Iterator
from typing import IO

_BLOCK = 0x314159265359
_END = 0x177245385090
_READ = 1 << 20
_LONGEST = 4 << 20  # a block holds 900 kB before compression
_AHEAD = 2
# At each of the eight alignments, five whole bytes of a 48-bit mark are known.
_PROBES = [(mark, shift, (mark << 8 - shift).to_bytes(7)[1:6]) for mark in (_BLOCK, _END) for shift in range(8)]


def contents(raw: IO[bytes], start: int, end: int, ahead: bool) -> Iterator[bytes]:
    """What each block that starts in these bytes holds. A damaged one holds nothing."""
    if not ahead:
        yield from map(_content, blocks(raw, start, end))
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    # More threads cost half as much CPU again when they share a core, since each needs megabytes of its cache.
    with ThreadPoolExecutor(1) as pool:
        waiting: deque[Future[bytes]] = deque()
        for block in blocks(raw, start, end):
            waiting.append(pool.submit(_content, block))
            if len(waiting) > _AHEAD:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def _content(block: bytes) -> bytes:
    try:
        return bz2.decompress(block)  # at most 46 MB, by the format
    except (OSError, ValueError):
        return b""


def blocks(raw: IO[bytes], start: int, end: int) -> Iterator[bytes]:
    """A bzip2 stream for each block that starts in these bytes. That of a block cut short is empty."""
    raw.seek(start)
    data = b""
    while True:
        more = raw.read(_READ)
        data += more
        marks = _marks(data)
        keep = max(0, len(data) - 7)
        for (bit, mark), following in zip(marks, [*marks[1:], None], strict=False):
            if start + bit // 8 >= end:
                return
            if mark == _END:
                continue
            if following:
                yield _wrap(data, bit, following[0])
            elif more and len(data) - bit // 8 < _LONGEST:
                keep = bit // 8
            else:
                yield b""
        start += keep
        data = data[keep:]
        if not more or start >= end:
            return


def _marks(data: bytes) -> list[tuple[int, int]]:
    found = []
    for mark, shift, probe in _PROBES:
        at = data.find(probe, 1)
        while at >= 0:
            bit = (at - 1) * 8 + shift
            if _bits(data, bit, bit + 48) == mark:
                found.append((bit, mark))
            at = data.find(probe, at + 1)
    return sorted(found)


def _bits(data: bytes, first: int, last: int) -> int:
    return int.from_bytes(data[first // 8 : (last + 7) // 8]) >> -last % 8 & (1 << last - first) - 1


def _wrap(data: bytes, first: int, last: int) -> bytes:
    checksum = _bits(data, first + 48, first + 80)  # a stream of one block has that block's checksum
    length = last - first + 80
    stream = (_bits(data, first, last) << 48 | _END) << 32 | checksum
    return b"BZh9" + (stream << -length % 8).to_bytes((length + 7) // 8)
