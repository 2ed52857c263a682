"""Stream a range of a plain or compressed file as chunks of bounded size."""

from __future__ import annotations

import lzma
import re
import zlib
from collections.abc import Callable, Generator, Iterator
from typing import IO, Literal, NoReturn

from suchas import limits
from suchas.errors import LimitError, SuchasError
from suchas.sources.files import bzip2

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
_READ = 1 << 16
_CHUNK = 1 << 20


def codec_of(raw: IO[bytes]) -> Codec:
    """By content, since browsers unpack a download and keep its name."""
    raw.seek(0)
    head = raw.read(10)
    return next((codec for codec, magic in _MAGIC.items() if re.match(magic, head)), "plain")


def unpack(
    raw: IO[bytes], codec: Codec, start: int, end: int, on_damage: OnDamage, ahead: bool = False
) -> Iterator[bytes]:
    """The content of the bytes from `start` to `end`, which are the file's ends or come from `cuts`.

    With `ahead`, a thread unpacks bzip2's next blocks meanwhile, for a reader that has the machine to itself.
    """
    raw.seek(start)
    total = 0
    arguments = raw, start, end, on_damage
    for chunk in _bzip2(*arguments, ahead) if codec == "bz2" else _READERS[codec](*arguments):
        total += len(chunk)
        if total > limits.UNPACKED_BYTES and total > limits.UNPACKED_RATIO * (raw.tell() - start):
            raise LimitError(
                f"unpacks to over {limits.UNPACKED_RATIO} times its size, as only a decompression bomb does"
            )
        yield chunk


def refuse_damage(why: str) -> NoReturn:
    """The `OnDamage` of a file that is of no use in part."""
    raise SuchasError(why)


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


def _plain(raw: IO[bytes], start: int, end: int, on_damage: OnDamage) -> Iterator[bytes]:
    while chunk := raw.read(min(_CHUNK, end - start)):
        start += len(chunk)
        yield chunk


def _gzip(raw: IO[bytes], start: int, end: int, on_damage: OnDamage) -> Iterator[bytes]:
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


def _xz(raw: IO[bytes], start: int, end: int, on_damage: OnDamage) -> Iterator[bytes]:
    try:
        with lzma.open(raw) as stream:
            yield from iter(lambda: stream.read1(_CHUNK), b"")
    except (lzma.LZMAError, EOFError):
        on_damage("the xz data is damaged or cut short")
        yield GAP


def _zstd(raw: IO[bytes], start: int, end: int, on_damage: OnDamage) -> Iterator[bytes]:
    import zstandard

    # Archives packed with --long need the largest window.
    decompressor = zstandard.ZstdDecompressor(max_window_size=1 << 31)
    frame = decompressor.decompressobj()
    try:
        # The library cannot bound its output, and four bytes may stand for 128 kB: feed it little at a time.
        while data := (frame.unused_data if frame.eof else b"") or raw.read(2048):
            if frame.eof:
                frame = decompressor.decompressobj()
            yield frame.decompress(data)
        if not frame.eof:
            raise EOFError
    except (zstandard.ZstdError, EOFError):
        on_damage("the zstd data is damaged or cut short")
        yield GAP


_READERS = {"plain": _plain, "gz": _gzip, "xz": _xz, "zst": _zstd}
