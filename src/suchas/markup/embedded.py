"""The data that a page carries for programs and does not show: JSON-LD, scripts, attributes and comments."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from itertools import islice
from typing import Any, Literal

from selectolax.lexbor import LexborHTMLParser

from suchas.markup.page import one_line

Kind = Literal["json-ld", "json"]

# Numbers keep the source's spelling, so that "12.40" can be quoted.
_SPELLING: dict[str, Any] = {"parse_float": str, "parse_int": str, "parse_constant": str, "strict": False}
_DECODER = json.JSONDecoder(**_SPELLING)
_LITERAL_START = re.compile(r"""(?:^|[=(,:>]|return)\s*(?=\{\s*["'\w$@]|\[\s*[\[{"'\d]|"[^"\\]{0,40}\\")""")
_WORD = re.compile(r"[!A-Za-z_$][\w$.]*|void 0", re.ASCII)
_QUOTED_WORD = re.compile(rf"""["'`]({_WORD.pattern})(?=["'`])""", re.ASCII)
_MOST_LITERALS = 100  # tried in one script
_DEEPEST = 40
_JSON_ATTRIBUTE = re.compile(r"""=\s*(?:"([\[{]{1,3}\s*&(?:quot|#34|#x22);[^"]*)"|'([\[{]{1,3}\s*"[^']*)')""")
_UNSHOWN = re.compile(
    r"<(?:!--(.*?)(?:-->|\Z)|(template|textarea|script)\b[^<>]*>(.*?)(?:</\2|\Z)"
    r"""|iframe\s[^<>]*?(?<=\s)srcdoc\s*=\s*("[^"]*"|'[^']*'))""",
    re.DOTALL | re.IGNORECASE,
)
_STRING = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\$]|\\.|\$(?!\{))*+`""")
_WRITTEN = re.compile(rf"\.(?:write(?:ln)?\(|innerHTML\s*\+?=)((?:[\s+]*+(?:{_STRING.pattern}))++)(?!\s*[+.])")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))")


def embedded_data(tree: LexborHTMLParser, kind: Kind) -> Iterator[Any]:
    """The data in a page's scripts of one kind, as dicts, lists and strings. What cannot be parsed is left out."""
    linked = 'script[type*="ld+json" i]'
    for script in tree.css(linked if kind == "json-ld" else f"script:not({linked})"):
        yield from script_data(script.text())


def script_data(script: str, is_nested: bool = False) -> Iterator[Any]:
    """The objects and arrays written out in JSON or JavaScript, also those inside a string, as in JSON.parse("...")."""
    at = 0
    for _ in range(_MOST_LITERALS):
        if not (start := _LITERAL_START.search(script, at)):
            return
        data, at = _literal(script, start.end())
        texts = [data] if isinstance(data, str) else data if isinstance(data, list) and len(data) < 3 else ()
        for text in () if is_nested else texts:
            if isinstance(text, str) and '{"' in text:
                yield from script_data(text, is_nested=True)
        if data and not isinstance(data, str):
            yield data


def _literal(script: str, start: int) -> tuple[Any, int]:
    """The value that begins at `start`, or None, and where to look for the next."""
    with suppress(ValueError, RecursionError):
        return _DECODER.raw_decode(script, start)
    if script[start] != '"':
        from chompjs import parse_js_object

        with suppress(ValueError, RecursionError):
            data: Any = parse_js_object(script[start:], loader_kwargs=_SPELLING)
            # The parser does not say where it stopped, but that is past the last of the values.
            end = start
            for _, text in leaves(data):
                end = max(script.find(text, end, end + len(text) + 500), end)
            return _without_variables(data, set(_QUOTED_WORD.findall(script, start, end + 1_000))), end + 1
    return None, start + 1


def _without_variables(data: Any, quoted: set[str]) -> Any:
    """The parser gives a variable's name as a string. Only running the script would give its value."""
    if isinstance(data, dict):
        return {name: _without_variables(inner, quoted) for name, inner in data.items()}
    if isinstance(data, list):
        return [_without_variables(inner, quoted) for inner in data]
    return None if isinstance(data, str) and _WORD.fullmatch(data) and data not in quoted else data


def attribute_data(html: str) -> Iterator[Any]:
    """JSON in attributes, where some frameworks put a component's properties."""
    for found in _JSON_ATTRIBUTE.finditer(html):
        yield from islice(script_data(unescape(found[1] or found[2])), 1)


def unshown_parts(html: str) -> Iterator[tuple[str, str]]:
    """The source inside each comment, template, text area, script and inline frame, with its tag ("" for a comment).

    The markup that a page's scripts write out word for word comes last, as one more frame.
    """
    written = ""
    for comment, tag, source, frame in _UNSHOWN.findall(html):
        yield ("iframe", unescape(frame[1:-1])) if frame else (tag.lower(), comment or source)
        if ".write" in source or ".innerHTML" in source:
            written += "".join(text[1:-1] for call in _WRITTEN.findall(source) for text in _STRING.findall(call))
    if written:
        yield "iframe", _ESCAPE.sub(_unescaped, written).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(escape: re.Match[str]) -> str:
    character = escape[3]
    return chr(int(escape[1] or escape[2], 16)) if character is None else " " if character in "nrt" else character


def leaves(data: Any, path: tuple[str, ...] = (), depth: int = 0) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each value that is not empty, with the keys that lead to it. Places in arrays are no part of a path."""
    if isinstance(data, str):
        if text := one_line(unescape(data)):
            yield path, text
    elif isinstance(data, bool):
        yield path, json.dumps(data)
    elif isinstance(data, dict) and depth < _DEEPEST:
        for name, inner in data.items():
            yield from leaves(inner, (*path, name), depth + 1)
    elif isinstance(data, list) and depth < _DEEPEST:
        for inner in data:
            yield from leaves(inner, path, depth + 1)
