"""Read the pages of a WARC file and the texts of a WET file.

Records are framed here and parsed by warcio, whose own reader cannot go on after a corrupt record.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from io import BytesIO

from w3lib.encoding import html_to_unicode
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeadersParserException

from suchas import limits
from suchas.model import Document, OnSkip, Skipped
from suchas.sources.files.framing import too_large

RECORD_START = re.compile(rb"WARC/\d\.\d\d?\r?\n(?=[\w-]{1,40}:)")

_HEADER_BYTES = 1 << 16
_HEADER_END = re.compile(rb"\r?\n\r?\n")
_LENGTH = re.compile(rb"^content-length: *(\d{1,18})\s*$", re.IGNORECASE | re.MULTILINE)
_TARGET = re.compile(rb"^warc-target-uri: *<?([^\s>]+)", re.IGNORECASE | re.MULTILINE)
_RECORD_END = re.compile(rb"[\r\n]*(?:WARC/|\Z)|\r\n\r\n")
_OTHER_MEDIA = re.compile(rb"^content-type: *(?:video|audio|image|application/(?:pdf|zip|octet))", re.I | re.M)
_LOADER = ArcWarcRecordLoader(verify_http=False)


def read_warc(chunks: Iterator[bytes], location: str, on_skip: OnSkip) -> Iterator[Document]:
    for record in _records(_Buffer(chunks), location, on_skip):
        try:
            document = _document(record, location)
        except (ArchiveLoadFailed, StatusAndHeadersParserException, EOFError, ValueError) as error:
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


def _document(data: bytes, location: str) -> Document | None:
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
    encoding = (http.get_header("Content-Encoding") or "").lower() if http else ""
    if encoding in ("br", "zstd"):
        raise ValueError(f"its Content-Encoding, {encoding}, is not supported")
    body = record.content_stream().read(limits.PAGE_BYTES + 1)
    if len(body) > limits.PAGE_BYTES:
        raise ValueError(too_large(limits.PAGE_BYTES))
    content = html_to_unicode(declared, body)[1]
    if not media and not content.lstrip().startswith("<"):
        return None
    is_text = media.startswith("text/plain")
    if record.rec_headers.get_header("WARC-Truncated"):
        content = _without_last_item(content, is_text)
    retrieved = (record.rec_headers.get_header("WARC-Date") or "")[:10]
    return Document(url, content, "text" if is_text else "html", retrieved=retrieved) if content.strip() else None


def _without_last_item(content: str, is_text: bool) -> str:
    """A crawler's cut may fall inside a name, and half a name must not pass for one."""
    end = content.rfind("\n") if is_text else max(content.rfind(tag) for tag in ("<tr", "<li", "<p"))
    return content[:end] if end > 0 else content
