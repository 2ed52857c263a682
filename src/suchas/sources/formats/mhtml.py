"""A page that a browser saved as one file. Its frames and pictures are left out, as a saved page's side files are."""

from __future__ import annotations

import email
import email.errors
from collections.abc import Iterator
from email.message import Message

from w3lib.encoding import html_to_unicode

from suchas.errors import SuchasError
from suchas.model import Document, OnSkip, Skipped
from suchas.sources.truncation import CUT_SHORT, without_last_record


def convert(data: bytes, source: str, on_skip: OnSkip) -> Iterator[Document]:
    try:
        message = email.message_from_bytes(data)
        parts = list(message.walk())
    except RecursionError as error:
        raise SuchasError("its parts are nested too deeply") from error
    pages = [part for part in parts if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    if not pages:
        raise SuchasError("it holds no page; it may be damaged")
    is_unfinished = any(isinstance(defect, email.errors.CloseBoundaryNotFoundDefect) for defect in message.defects)
    if "<frameset" not in _text(pages[0]).lower():
        del pages[1:]
    for number, part in enumerate(pages):
        content = _text(part)
        if is_unfinished and part is parts[-1]:
            content = without_last_record(content, is_text=False)
            on_skip(Skipped(source, CUT_SHORT))
        if content.strip():
            yield Document(f"{source}#frame={number}" if number else source, content, "html")


def _text(part: Message) -> str:
    body = part.get_payload(decode=True)
    charset = part.get_content_charset()
    return html_to_unicode(charset and f"text/html; charset={charset}", body if isinstance(body, bytes) else b"")[1]
