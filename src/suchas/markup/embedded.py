"""The data that a page carries for programs and does not show: JSON-LD, microdata, meta tags, scripts, comments."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from html import unescape
from itertools import islice
from typing import Any, Literal, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from suchas.markup.page import one_line

Kind = Literal["json-ld", "microdata", "meta", "json"]
KINDS: tuple[Kind, ...] = ("json-ld", "microdata", "meta", "json")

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
    r"<!--(.*?)(?:-->|\Z)|<(template|textarea|script)\b[^<>]*>(.*?)(?:</\2|\Z)", re.DOTALL | re.IGNORECASE
)
_VALUE_ATTRIBUTES = ("content", "datetime", "value", "href", "src")


class Embedded(NamedTuple):
    kind: Kind
    data: Any  # dicts, lists, strings, booleans and None


def embedded_data(tree: LexborHTMLParser, kinds: Collection[Kind] = KINDS) -> list[Embedded]:
    """A page's data of the given kinds. What cannot be parsed is left out."""
    found: list[Embedded] = []
    if "json-ld" in kinds or "json" in kinds:
        for script in tree.css("script" if "json" in kinds else 'script[type*="ld+json" i]'):
            kind: Kind = "json-ld" if "ld+json" in (script.attributes.get("type") or "").lower() else "json"
            if kind in kinds:
                found += [Embedded(kind, data) for data in script_data(script.text())]
    if "microdata" in kinds:
        found += [Embedded("microdata", _item(node)) for node in tree.css("[itemscope]:not([itemprop])")]
    if "meta" in kinds:
        found.append(Embedded("meta", _meta(tree)))
    return found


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
    """The source inside each comment, template, text area and script, with its tag ("" for a comment)."""
    for found in _UNSHOWN.finditer(html):
        yield (found[2] or "").lower(), found[1] or found[3] or ""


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


def _meta(tree: LexborHTMLParser) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for own in (node.attributes for node in tree.css("meta[content]")):
        if name := own.get("property") or own.get("name"):
            found.setdefault(name, []).append(own["content"] or "")
    return found


def _item(scope: LexborNode, depth: int = 0) -> dict[str, Any]:
    """A microdata item, shaped as JSON-LD with an array for each property."""
    item: dict[str, Any] = {"@type": (scope.attributes.get("itemtype") or "").rpartition("/")[2]}
    pending = list(scope.iter())[::-1]
    while pending:
        node = pending.pop()
        own = node.attributes if node.is_element_node else {}
        if "itemscope" not in own:
            pending += list(node.iter())[::-1]
        for name in (own.get("itemprop") or "").replace("@", "").split():
            if "itemscope" in own:
                value: Any = _item(node, depth + 1) if depth < _DEEPEST else None
            else:
                value = next(filter(None, map(own.get, _VALUE_ATTRIBUTES)), None) or node.text()
            item.setdefault(name, []).append(value)
    return item
