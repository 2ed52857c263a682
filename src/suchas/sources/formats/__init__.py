"""Files that hold tables or text in a format of their own. Each becomes HTML, and is then read as any page is."""

from __future__ import annotations

import os
import re
from importlib import import_module
from typing import Literal, get_args
from urllib.parse import unquote, urlsplit

from suchas import limits
from suchas.collector import collector_paused
from suchas.errors import LimitError, SuchasError
from suchas.model import Document, OnSkip
from suchas.userfiles.content import OLD_OFFICE, ZIP

Format = Literal["csv", "workbook", "records", "word", "pdf", "mhtml"]
"""Each is the name of a module here whose `convert(data, source, on_skip)` gives Documents."""

FORMATS: tuple[Format, ...] = get_args(Format)


_ENDINGS: dict[str, Format] = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "workbook"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "records"),
    **dict.fromkeys((".docx", ".docm", ".doc"), "word"),
    **dict.fromkeys((".mhtml", ".mht"), "mhtml"),
    ".pdf": "pdf",
}
_MEDIA_TYPES: dict[str, Format] = {
    r"/(x-)?csv$|/(comma|tab)-separated-values": "csv",
    r"spreadsheet|ms-excel": "workbook",
    r"[/+-](nd)?jsonl?$": "records",
    r"wordprocessingml|msword": "word",
    r"/(x-)?pdf$": "pdf",
    r"multipart/related|mimearchive|message/rfc822": "mhtml",
}
_UNTYPED = re.compile(r"octet-stream|download|^$")
_MHTML = re.compile(rb"(?:[\w-]+:.*\n|[ \t].*\n){0,30}?Content-Type: *multipart/related", re.IGNORECASE)
_PAGE = re.compile(rb"\s*<(?:!doctype html|html|head|body|table|meta)[\s>]", re.IGNORECASE)


def format_of(name: str, head: bytes, media_type: str = "") -> Format | None:
    """A file's format, or None for a page or a text. Its first bytes overrule its name: sites serve CSV as ".xls"."""
    claimed = _claimed(name, media_type)
    if head.startswith(b"%PDF-") or (claimed == "pdf" and b"%PDF-" in head[:1024]):
        return "pdf"
    if head.startswith((ZIP, OLD_OFFICE)):
        if claimed in ("workbook", "word"):
            return claimed
        if re.search(rb"xl/(workbook|worksheets|_rels)|opendocument\.spreadsheet", head):
            return "workbook"
        return "word" if re.search(rb"word/(document|_rels)", head) else None
    if _MHTML.match(head[:4096]):
        return "mhtml"
    if _PAGE.match(head):
        return None
    is_text = b"\0" not in head[:1024] and not head.startswith(b"<")
    return "csv" if claimed == "workbook" and is_text and re.search(rb"[,;\t]", head) else claimed


def convert(format: Format, data: bytes, source: str, on_skip: OnSkip) -> list[Document]:
    """The file's pages. A file that is encrypted, scanned, damaged or empty raises a SuchasError with the reason."""
    with collector_paused():
        documents = list(import_module(f"{__name__}.{format}").convert(data, source, on_skip))
    if not documents:
        raise SuchasError("it holds no text")
    if any(len(document.content) > limits.PAGE_BYTES for document in documents):
        raise LimitError(f"as a page it is larger than the limit of {limits.PAGE_BYTES // limits.MB} MB; split it")
    return documents


def may_convert(url: str, media_type: str) -> bool:
    """Whether a response's body is worth fetching for `convert_download`."""
    media_type = _bare(media_type)
    return "html" not in media_type and bool(_claimed(_file_name(url), media_type) or _UNTYPED.search(media_type))


def convert_download(data: bytes, url: str, content_type: str, on_skip: OnSkip) -> list[Document]:
    """`convert` for a response. It gives nothing for an ordinary page or text."""
    format = format_of(_file_name(url), data[: 1 << 16], _bare(content_type))
    if format is None and b"\0" in data[:1024] and not _bare(content_type).startswith("text/"):
        raise SuchasError("neither a page nor a file of a kind that suchas reads")
    if format == "csv" and "charset" in content_type.lower():
        from w3lib.encoding import html_to_unicode

        data = html_to_unicode(content_type, data)[1].encode("utf-8-sig")
    return convert(format, data, url, on_skip) if format else []


def _claimed(name: str, media_type: str) -> Format | None:
    by_type = (format for pattern, format in _MEDIA_TYPES.items() if re.search(pattern, media_type))
    return next(by_type, None) or _ENDINGS.get(os.path.splitext(name.lower())[1])


def _file_name(url: str) -> str:
    return unquote(urlsplit(url).path)


def _bare(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()
