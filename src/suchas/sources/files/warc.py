"""Read the pages of a WARC file and the texts of a WET file.

Records are framed here and parsed by warcio, whose own reader cannot go on after a corrupt record.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from io import BytesIO

from w3lib.encoding import html_to_unicode
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParserException

from suchas import limits
from suchas.errors import SuchasError
from suchas.model import Document, OnSkip, Skipped
from suchas.sources.files.framing import too_large
from suchas.sources.files.unpack import read_whole
from suchas.sources.truncation import CUT_SHORT, ends_inside_record, without_last_record

RECORD_START = re.compile(rb"WARC/\d\.\d\d?\r?\n(?=[\w-]{1,40}:)")

_HEADER_BYTES = 1 << 16
_HEADER_END = re.compile(rb"\r?\n\r?\n")
_LENGTH = re.compile(rb"^content-length: *(\d{1,18})\s*$", re.IGNORECASE | re.MULTILINE)
_TARGET = re.compile(rb"^warc-target-uri: *<?([^\s>]+)", re.IGNORECASE | re.MULTILINE)
_RECORD_END = re.compile(rb"[\r\n]*(?:WARC/|\Z)|\r\n\r\n")
_OTHER_MEDIA = re.compile(rb"^content-type: *(?:video|audio|image|application/(?:pdf|zip|octet))", re.I | re.M)
_CHUNK_HEADER = re.compile(rb"[0-9a-fA-F]{1,8}(?:;[^\r\n]*)?\r\n")
_LAST_CHUNK = re.compile(rb"(?:^|\n)0+\r\n(?:[\w-]+:.*\n)*\s*\Z")
_LOADER = ArcWarcRecordLoader(verify_http=False)


def read_warc(chunks: Iterator[bytes], location: str, on_skip: OnSkip) -> Iterator[Document]:
    """The pages and texts. A corrupt record is reported, and reading goes on at the next."""
    for record in _records(_Buffer(chunks), location, on_skip):
        try:
            document = _document(record, location, on_skip)
        except (ArchiveLoadFailed, StatusAndHeadersParserException, EOFError, ValueError, SuchasError) as error:
            on_skip(Skipped(location, f"{_name(record)}: {str(error) or 'cut short'}"))
            continue
        if document:
            yield document


class _Buffer:
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.chunks = chunks
        self.data = bytearray()

    def fill(self, size: int) -> bool:
        while len(self.data) < size and (chunk := next(self.chunks, None)) is not None:
            self.data += chunk
        return len(self.data) >= size

    def drop(self, size: int) -> None:
        while size > 0 and self.fill(1):
            dropped = min(size, len(self.data))
            del self.data[:dropped]
            size -= dropped

    def reach_record(self) -> bool:
        """Move to the next record or to the end, and say whether anything but white space was in the way."""
        junk = False
        while True:
            more = self.fill(_HEADER_BYTES)
            found = RECORD_START.search(self.data)
            passed = found.start() if found else len(self.data) - (64 if more else 0)
            junk = junk or bool(self.data[:passed].strip(b"\r\n \0"))
            del self.data[:passed]
            if found or not more:
                self.fill(_HEADER_BYTES)
                return junk


def _records(buffer: _Buffer, location: str, on_skip: OnSkip) -> Iterator[bytes]:
    reported = False
    while True:
        if buffer.reach_record() and not reported:
            on_skip(Skipped(location, "bytes that are not a WARC record"))
        if not buffer.data:
            return
        header_end = _HEADER_END.search(buffer.data, 0, _HEADER_BYTES)
        header = bytes(buffer.data[: header_end.end()]) if header_end else b""
        length = _LENGTH.search(header)
        size = len(header) + int(length[1]) if length else 0
        reported = False
        if size > limits.PAGE_BYTES + _HEADER_BYTES:
            if not _OTHER_MEDIA.search(buffer.data, 0, _HEADER_BYTES):
                on_skip(Skipped(location, f"{_name(header)}: {too_large(limits.PAGE_BYTES)}"))
            buffer.drop(size)
            continue
        buffer.fill(size + 16)
        if length and len(buffer.data) >= size and _RECORD_END.match(buffer.data, size):
            yield bytes(buffer.data[:size])
            buffer.drop(size)
        else:
            on_skip(Skipped(location, f"{_name(header)}: corrupt or cut short"))
            buffer.drop(1)
            reported = True


def _name(record: bytes) -> str:
    target = _TARGET.search(record, 0, _HEADER_BYTES)
    return f"the record of {target[1].decode(errors='replace')}" if target else "a record"


def _document(data: bytes, location: str, on_skip: OnSkip) -> Document | None:
    """None for what is not a page: requests, redirects, errors, images, robots.txt."""
    record = _LOADER.parse_record_stream(BytesIO(data), known_format="warc")
    url = record.rec_headers.get_header("WARC-Target-URI") or location
    http = record.http_headers
    if record.rec_type not in ("response", "resource", "conversion") or url.startswith(("metadata:", "urn:", "dns:")):
        return None
    if (http is not None and http.get_statuscode() != "200") or url.endswith("/robots.txt"):
        return None
    declared = (record.rec_headers if http is None else http).get_header("Content-Type") or ""
    media = (declared or record.rec_headers.get_header("WARC-Identified-Payload-Type") or "").lower()
    if media and "html" not in media and not media.startswith("text/plain"):
        return None
    body, is_cut_short = _body(record.raw_stream.read(), http)
    content = html_to_unicode(declared, body)[1]
    if not media and not content.lstrip().startswith("<"):
        return None
    is_text = media.startswith("text/plain")
    if is_cut_short or record.rec_headers.get_header("WARC-Truncated") or (not is_text and ends_inside_record(content)):
        content = without_last_record(content, is_text)
        on_skip(Skipped(location, f"{_name(data)}: {CUT_SHORT}"))
    retrieved = (record.rec_headers.get_header("WARC-Date") or "")[:10]
    return Document(url, content, "text" if is_text else "html", retrieved=retrieved) if content.strip() else None


def _body(stored: bytes, http: StatusAndHeaders | None) -> tuple[bytes, bool]:
    """A response's body, decoded, and whether it was cut short. Some crawlers decode it but keep the headers."""

    def header(name: str) -> str:
        return (http.get_header(name) or "").strip().lower() if http else ""

    length, encoding = header("Content-Length"), header("Content-Encoding")
    is_cut_short = length.isdecimal() and len(stored) < int(length)
    if "chunked" in header("Transfer-Encoding") and _CHUNK_HEADER.match(stored):
        is_cut_short = not _LAST_CHUNK.search(stored[-_HEADER_BYTES:])
        stored = ChunkedDataReader(BytesIO(stored)).read()
    if encoding in ("br", "deflate") and not stored.lstrip().startswith(b"<"):
        body, is_whole = _brotli(stored) if encoding == "br" else _inflate(stored)
        stored, is_cut_short = body, not is_whole
    body, ends_early = read_whole(BytesIO(stored), limits.PAGE_BYTES)  # gzip and zstd show in their first bytes
    return body, is_cut_short or ends_early


def _inflate(data: bytes) -> tuple[bytes, bool]:
    """The content, and whether it is whole. Servers send "deflate" both with and without zlib's header."""
    inflater = zlib.decompressobj(15 if data[:1] == b"\x78" else -15)
    try:
        return inflater.decompress(data, limits.PAGE_BYTES + 1), inflater.eof
    except zlib.error as error:
        raise ValueError("its deflate data is damaged") from error


def _brotli(data: bytes) -> tuple[bytes, bool]:
    """The content, and whether it is whole."""
    import brotli

    decompressor = brotli.Decompressor()
    try:
        body = decompressor.process(data, output_buffer_limit=limits.PAGE_BYTES + 1)
        while len(body) <= limits.PAGE_BYTES and (more := decompressor.process(b"", output_buffer_limit=limits.MB)):
            body += more
    except brotli.error as error:
        raise ValueError("its Brotli data is damaged") from error
    return body, decompressor.is_finished()
