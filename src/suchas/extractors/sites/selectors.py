"""CSS selectors for an element, from the loosest to the most exact."""

from __future__ import annotations

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from suchas.extractors.sites.page import ancestors

# The attributes by which authors name an element's role, and how well each holds from page to page.
_NAMING = {"itemprop": 1.0, "property": 1.0, "id": 0.95, "data-testid": 0.95, "data-test": 0.95, "name": 0.9}
_CLASS, _PATH = 0.75, 0.5
_SAFE = re.compile(r"[^\"\\\x00-\x1f]{1,80}")
_TELLING_TAGS = {"h1": 0.9, "h2": 0.5, "time": 0.6, "address": 0.6}
_MOST_CLASSES = 3
_MOST_ANCHORS = 3


def selectors(node: LexborNode) -> list[tuple[str, float]]:
    """Each selector with its chance of picking out the same field on another page of the template."""
    own = _names(node)
    found = [*own, *([(tag_of(node), _TELLING_TAGS[tag_of(node)])] if tag_of(node) in _TELLING_TAGS else [])]
    step = next((selector for selector, weight in own if weight == _CLASS), tag_of(node))
    path, anchors, has_class = step, 0, step != tag_of(node)
    for level, above in enumerate(ancestors(node, 30)):
        if anchors < _MOST_ANCHORS and (names := _names(above)):
            anchor, weight = names[0]
            weight = (max(weight, _CLASS + 0.1) if has_class else weight * 0.9) * 0.95**level
            found.append((f"{anchor} > {path}", min(weight, 0.9)))
            if level and has_class:
                found.append((f"{anchor} {step}", min(weight, 0.9) * 0.98))
            anchors += 1
        path = f"{tag_of(above)} > {path}"
    return [*found, (path, _PATH)]


def tag_of(node: LexborNode) -> str:
    """An element's tag, as a selector."""
    tag = node.tag or ""
    return tag if tag.isascii() and tag.replace("-", "").isalnum() and tag[0].isalpha() else "*"


def _names(node: LexborNode) -> list[tuple[str, float]]:
    """Selectors that need no other element: by a naming attribute, by all its classes, and by each of them."""
    attributes = node.attributes
    return _names_of(tag_of(node), *map(attributes.get, ("class", *_NAMING)))


@lru_cache(maxsize=4096)
def _names_of(tag: str, class_names: str | None, *values: str | None) -> list[tuple[str, float]]:
    names = [
        (f'{tag}[{name}="{value}"]', weight)
        for (name, weight), value in zip(_NAMING.items(), values, strict=True)
        if value and _SAFE.fullmatch(value) and not re.search(r"\d{4}", value)
    ]
    classes = [f'[class~="{name}"]' for name in (class_names or "").split() if _SAFE.fullmatch(name)]
    if classes and tag not in ("html", "body"):
        names.append((tag + "".join(classes), _CLASS))
        names += [(tag + name, _CLASS - 0.05) for name in classes[:_MOST_CLASSES] if classes[1:]]
    return names
