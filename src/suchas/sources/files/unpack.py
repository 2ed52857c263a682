"""Stream a range of a plain or compressed file as chunks of bounded size."""

from __future__ import annotations

import bz2
import gzip
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Generator, Iterator
from typing import IO, Any, Literal

from suchas import limits
from suchas.errors import LimitError, SuchasError
from suchas.sources.files import bzip2
from suchas.sources.files.framing import too_large

Codec = Literal["plain", "gz", "bz2", "xz", "zst"]
OnDamage = Callable[[str], None]

GAP = b"\0\n"
"""Stands for lost bytes. It spoils the record that it falls in, so that two halves never pass for a whole."""


_MAGIC: dict[Codec, bytes] = {
    "gz": rb"\x1f\x8b",
    "bz2": rb"BZh\d(1AY&SY|\x17rE8P)",
    "xz": rb"\xfd7zXZ\x00",
    "zst": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}
_TITLES = {"gz": "gzip", "bz2": "bzip2", "xz": "xz", "zst": "zstd"}
_READ = 1 << 16
_CHUNK = 1 << 20


class _Damaged(Exception):
    """Compressed data that is wrong, rather than incomplete."""


def codec_of(raw: IO[bytes]) -> Codec:
    """How a file is compressed, by its first bytes: browsers unpack a download and keep its name."""
    raw.seek(0)
    head = raw.read(10)
    return next((codec for codec, magic in _MAGIC.items() if re.match(magic, head)), "plain")


def read_whole(raw: IO[bytes], limit: int) -> tuple[bytes, bool]:
    """All that a plain or compressed file holds, and whether it was cut short. Any other damage is an error."""
    codec = codec_of(raw)
    raw.seek(0)
    data = bytearray()
    try:
        for chunk in _plain(raw, 0, limit + 1) if codec == "plain" else _stream(raw, codec):
            data += chunk
            if len(data) > limit:
                raise LimitError(too_large(limit))
    except EOFError:
        return bytes(data), True
    except _Damaged as error:
        raise SuchasError(f"the {_TITLES[codec]} data is damaged") from error
    return bytes(data), False


def unpack(
    raw: IO[bytes], codec: Codec, start: int, end: int, on_damage: OnDamage, ahead: bool = False
) -> Iterator[bytes]:
    """The content of the bytes from `start` to `end`, which are the file's ends or come from `cuts`.

    With `ahead`, a thread unpacks bzip2's next blocks meanwhile, for a reader that has the machine to itself.
    """
    raw.seek(start)
    total = 0
    readers = {
        "plain": lambda: _plain(raw, start, end),
        "gz": lambda: _gzip(raw, start, end, on_damage),
        "bz2": lambda: _bzip2(raw, start, end, on_damage, ahead),
    }
    for chunk in readers[codec]() if codec in readers else _until_damage(raw, codec, on_damage):
        total += len(chunk)
        refuse_bomb(total, raw.tell() - start)
        yield chunk


def refuse_bomb(unpacked: int, packed: int) -> None:
    if unpacked > max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * packed):
        raise LimitError(f"unpacks to over {limits.UNPACKED_RATIO} times its size, as only a decompression bomb does")


def cuts(raw: IO[bytes], codec: Codec, size: int, step: int, opening: bytes) -> list[int]:
    """Places about `step` bytes apart from which the file can be unpacked. A gzip member must hold `opening` first."""
    count = -(-size // step)
    places = [size * n // count for n in range(1, count)]
    if codec in ("plain", "bz2"):
        return places
    if codec != "gz":
        return []
    members = (_next_member(raw, place, min(size, place + 2 * _CHUNK), opening) for place in places)
    return sorted({member for member in members if member is not None})


def _plain(raw: IO[bytes], start: int, end: int) -> Iterator[bytes]:
    while chunk := raw.read(min(_CHUNK, end - start)):
        start += len(chunk)
        yield chunk


def _gzip(raw: IO[bytes], start: int, end: int, on_damage: OnDamage) -> Iterator[bytes]:
    """Unlike `gzip.open`, this stops at `end` and goes on after a damaged member."""
    position: int | None = start
    while position is not None and position < end:
        try:
            position = yield from _member(raw, position)
        except (zlib.error, EOFError):
            on_damage("the gzip data is damaged or cut short")
            yield GAP
            position = _next_member(raw, position + 1, end, b"")


def _member(raw: IO[bytes], position: int) -> Generator[bytes, None, int]:
    raw.seek(position)
    inflater = zlib.decompressobj(31)
    while not inflater.eof:
        data = inflater.unconsumed_tail or raw.read(_READ)
        chunk = inflater.decompress(data, _CHUNK)
        if not (data or chunk or inflater.eof):
            raise EOFError
        yield chunk
    return raw.tell() - len(inflater.unused_data.lstrip(b"\0"))  # tapes and some writers pad with zeros


def _next_member(raw: IO[bytes], start: int, end: int, opening: bytes) -> int | None:
    for offset in range(start, end, _CHUNK):
        raw.seek(offset)
        data = raw.read(_CHUNK + _READ)
        for match in re.finditer(rb"\x1f\x8b\x08", data[: min(_CHUNK, end - offset) + 2]):
            try:
                head = zlib.decompressobj(31).decompress(data[match.start() : match.start() + _READ], _READ)
            except zlib.error:
                continue
            if head and head.startswith(opening):
                return offset + match.start()
    return None


def _bzip2(raw: IO[bytes], start: int, end: int, on_damage: OnDamage, ahead: bool) -> Iterator[bytes]:
    for content in bzip2.contents(raw, start, end, ahead):
        if not content:
            on_damage("a bzip2 block is damaged or cut short")
        yield content or GAP


def _until_damage(raw: IO[bytes], codec: Codec, on_damage: OnDamage) -> Iterator[bytes]:
    try:
        yield from _stream(raw, codec)
    except (_Damaged, EOFError):
        on_damage(f"the {_TITLES[codec]} data is damaged or cut short")
        yield GAP


def _stream(raw: IO[bytes], codec: Codec) -> Iterator[bytes]:
    """A compressed file from its start, through the codec's own library. One that is cut short raises EOFError."""
    errors: tuple[type[Exception], ...] = (OSError, zlib.error, lzma.LZMAError)
    stream: Any
    if codec == "zst":
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        # Archives packed with --long need the largest window.
        stream, errors = zstd.open(raw, options={zstd.DecompressionParameter.window_log_max: 31}), (zstd.ZstdError,)
    else:
        stream = {"gz": gzip, "bz2": bz2, "xz": lzma}[codec].open(raw)
    try:
        yield from iter(lambda: stream.read1(_CHUNK), b"")
    except errors as error:
        if getattr(error, "errno", None):  # the disk or the network failed, which may pass
            raise
        raise _Damaged from error
