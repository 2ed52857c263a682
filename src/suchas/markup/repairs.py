"""Text that reads wrongly without its style sheet: struck-out prices, raised cents, and names cut short."""

from __future__ import annotations

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborNode

STRIKING_TAGS = frozenset({"del", "s", "strike"})

CURRENCY = r"(?:[$€£¥₹₽₩₺₴₪]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|kr|zł|Kč|Rs?|lei)\b\.?)"
_PRICE = re.compile(rf"{CURRENCY}\s*\d|\d\s*{CURRENCY}|\d[.,](?:\d\d\b|-)")
_AMOUNT = re.compile(r"\d[\d., ]*+(?!%)")
_LONGEST_PRICE = 80
_STRIKING_CLASS = re.compile(
    r"line-through|strike(?:d|through|thru)?(?![a-z])|struck|crossed|(?<![a-z])(?:old|was|former|previous|original|compare(?:[-_]?at)?)[-_]*price"
    r"|price[-_]*(?:old|was|former|previous|original|before|compare)|(?<!\S)(?:old|was)(?!\S)"
)
_STRIKING_HINT = re.compile("price|str[iu]|through|crossed|old|was")  # far quicker to search for
_WHOLE_AMOUNT = re.compile(rf"({CURRENCY} ?)?(?<![\d.,])(\d{{1,3}}(?:([.,])\d{{3}})+|\d+)([.,]?)(\s?)\Z")
_CENTS_CLASS = re.compile(
    r"(?<![a-z])(?:cents?|centavos|fraction|decimals?|pence)(?![a-z])|price-?(?:cents|fraction|decimal|minor)",
    re.IGNORECASE,
)
_PRICE_CLASS = re.compile(r"pri[cxs]e?|preis|precio|cost|amount|money", re.IGNORECASE)
_CURRENCY_NEXT = re.compile(rf"\s*{CURRENCY}")
_ELLIPSIS = re.compile(r"\s*(?:\[?(?:\.\.\.|…)\]?)$")
_SHORTEST_CUT = 4


def has_striking_class(classes: str) -> bool:
    lower = classes.lower()
    return _STRIKING_HINT.search(lower) is not None and _STRIKING_CLASS.search(lower) is not None


def is_old_price(node: LexborNode, before: str) -> bool:
    """Whether an element that is styled as struck out holds a price, or a number, that another replaces.

    One with a label of its own, such as "List price:", cannot be mistaken for the price, and stays.
    """
    text = _opening_text(node)
    if len(text) > _LONGEST_PRICE or not any(map(str.isdigit, text)):
        return False
    if before.rstrip().endswith((":", "：")) and not any(map(str.isdigit, _rest_of_line(node))):
        return False
    prices, is_struck = len(_AMOUNT.findall(text)) if _PRICE.search(text) else 0, node.tag in STRIKING_TAGS
    if prices and (is_struck or "line-through" in (node.attributes.get("style") or "")):
        return True
    if prices > 1 or (not prices and (not is_struck or any(map(str.isalpha, text)))):
        return False
    # A class name only hints, and some shops give it to every price. There must be another beside it.
    parent = node.parent
    around = parent and _opening_text(parent)
    if parent and around == text and parent.parent:
        around = _opening_text(parent.parent)
    rest = (around or "").replace(text, "", 1)
    return any(map(str.isdigit, rest)) if is_struck else _PRICE.search(rest) is not None


def _rest_of_line(node: LexborNode) -> str:
    text, following = "", node.next
    while following is not None and following.tag != "br" and len(text) < _LONGEST_PRICE:
        text, following = text + _opening_text(following) + " ", following.next
    return text


def _opening_text(node: LexborNode) -> str:
    """An element's text, or the start of it. Reads only a few nodes."""
    if node.tag == "-text":
        return (node.text_content or "")[:_LONGEST_PRICE].strip()
    text = ""
    for seen, inner in enumerate(node.traverse(include_text=True)):
        text += (inner.text_content or "").strip() + " " * (inner.tag == "-text")
        if seen > 60 or len(text) > 3 * _LONGEST_PRICE:
            break
    return " ".join(text.split())


def decimal_mark(elements: Iterable[LexborNode], before: str) -> str | None:
    """If the two digits that open `elements` are the cents of an amount that ends `before`, the missing mark."""
    if not before.rstrip(" \n.,")[-1:].isdigit() or not (whole := _WHOLE_AMOUNT.search(before[-24:])):
        return None
    if not any(_are_cents(node, has_currency=bool(whole[1]), gap=whole[5]) for node in elements):
        return None
    return "" if whole[4] else "," if whole[3] == "." else "."


def _are_cents(node: LexborNode, has_currency: bool, gap: str) -> bool:
    classes, is_raised = node.attributes.get("class") or "", node.tag in ("sup", "small")
    if _CENTS_CLASS.search(classes):
        return True
    if gap == "\n" or not (is_raised or (has_currency and not gap)):
        return False
    parent, following = node.parent, node.next
    is_price = _PRICE_CLASS.search(f"{classes} {parent.attributes.get('class') if parent else ''}")
    return bool(has_currency or is_price or (following and _CURRENCY_NEXT.match(_opening_text(following))))


def whole_text(text: str, candidates: list[str | None]) -> str | None:
    """The first candidate that carries on where `text` is cut short with an ellipsis."""
    kept = _ELLIPSIS.sub("", text)
    if kept == text or len(kept) < _SHORTEST_CUT:
        return None
    tidy = (" ".join(candidate.split()) for candidate in candidates if candidate)
    return next((own for own in tidy if own.startswith(kept) and len(_ELLIPSIS.sub("", own)) > len(kept)), None)
