"""Corpora that come wrapped: WARC files in a WACZ, and JSON Lines in a tar, as Wikimedia Enterprise gives them."""

from __future__ import annotations

import io
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import IO

from suchas.errors import SuchasError
from suchas.model import Document, OnSkip, Skipped
from suchas.sources.files.framing import ChunkReader
from suchas.sources.files.jsonlines import read_json_lines
from suchas.sources.files.locations import scratch_copy
from suchas.sources.files.unpack import codec_of, refuse_bomb, unpack
from suchas.sources.files.warc import read_warc

_WARC = re.compile(r"archive/.*\.warc(\.gz)?")
_JSON_LINES = re.compile(r"\.(ndjson|jsonl|json)$", re.IGNORECASE)


def read_wacz(raw: IO[bytes], size: int, location: str, on_skip: OnSkip) -> Iterator[Document]:
    """The pages of the archive's WARC files."""
    try:
        with zipfile.ZipFile(raw) as archive:
            members = [member for member in archive.infolist() if _WARC.fullmatch(member.filename)]
            if not members:
                raise SuchasError('it holds no WARC file under "archive/"')
            refuse_bomb(sum(member.file_size for member in members), size)
            for member in members:
                # The WARC's reader steps back after each record, for which zipfile would start the member again.
                with archive.open(member) as packed, scratch_copy(packed) as warc:
                    chunks = unpack(
                        warc, codec_of(warc), 0, member.file_size, lambda why: on_skip(Skipped(location, why))
                    )
                    yield from read_warc(chunks, location, on_skip)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise SuchasError("the zip archive is damaged, encrypted or cut short") from error


def read_tar(chunks: Iterator[bytes], location: str, on_skip: OnSkip) -> Iterator[Document]:
    """The documents of the archive's JSON Lines files. Any other member is reported."""
    try:
        with tarfile.open(fileobj=io.BufferedReader(ChunkReader(chunks)), mode="r|", bufsize=1 << 16) as archive:
            for member in archive:
                name = member.name.removeprefix("./")
                if not member.isfile() or name.rpartition("/")[2].startswith("."):
                    continue
                file = archive.extractfile(member)
                if file and _JSON_LINES.search(name) and not member.issparse():
                    yield from read_json_lines(iter(partial(file.read, 1 << 16), b""), f"{location}/{name}", 0, on_skip)
                else:
                    on_skip(Skipped(f"{location}/{name}", "only JSON Lines are read from a tar; unpack it first"))
    except tarfile.TarError as error:
        raise SuchasError("the tar archive is damaged or cut short; the rest was not read") from error
