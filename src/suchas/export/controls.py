"""Keep a page's control characters out of terminals and files."""

from __future__ import annotations

import re

# C0 but for tabs and line ends, C1, the overrides of text direction, and lone surrogates.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with a replacement character for each control character. Tabs stay, and line ends become LF."""
    return _CONTROL.sub("\ufffd", text).replace("\r\n", "\n").replace("\r", "\n")


def one_line(text: str) -> str:
    """`printable`, with line breaks and tabs as spaces."""
    return text if text.isprintable() else printable(" ".join(text.split()))


def encode(text: str) -> bytes:
    return printable(text).encode()


def encode_json(text: str) -> bytes:
    """JSON can spell a control character, so nothing is lost."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode()
