"""Find the fields that a template's pages label, for seeds that name no column or leave one empty."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from suchas.extractors.sites.locators import (
    COLONS,
    AfterLabel,
    InAttribute,
    InData,
    Locator,
    Selected,
    UnderHeader,
    as_label,
    is_column_header,
    is_pair,
)
from suchas.extractors.sites.page import ItemPage, ancestors, squeeze
from suchas.extractors.sites.rules import Rule
from suchas.text.folding import key

_MOST_FIELDS = 400  # that are tried
_COMMON, _MOST_COMMON = 0.3, 40  # the share of pages that a field needs to be shown, and how many are
_LONGEST_VALUE = 300  # characters, on average. Longer text is a description or a section
_MOST_LABEL_WORDS = 6
_ENOUGH_LABELS = 15  # on a page with more, the names of classes would add only noise
_FURNITURE = frozenset({"nav", "footer", "select", "button", "head", "h1"})
_NO_LABEL = re.compile(r"^\d|\([^)]*$|[?!]$|\w{5}\.$")  # a count, the start of a remark, or a sentence
_WORD = re.compile(r"[a-zA-Z]{2,}(?:[-_]{1,2}[a-zA-Z]{2,}){0,2}")


class Sample(NamedTuple):
    page: ItemPage
    name: str
    surroundings: LexborNode  # of the name


class Found(NamedTuple):
    rule: Rule
    is_labelled: bool  # a reader sees its label; else only the markup names it
    in_seeds: bool  # the pages of all the seeds have it
    is_common: bool  # it is filled well enough to be shown unasked


def find_fields(samples: Sequence[Sample], seeds: int) -> dict[str, Found]:
    """By label, the fields whose values differ among some pages. The first `seeds` of those are the seeds' own."""
    counts = Counter(field for sample in samples for field in dict.fromkeys(_proposals(sample)))
    fields: dict[str, Found] = {}
    taken, columns = {"name"}, [[squeeze(sample.name) for sample in samples]]
    shared = (field for field, count in counts.items() if count >= min(2, len(samples)))
    for label, locator in islice(sorted(shared, key=lambda field: not _is_labelled(field[1])), _MOST_FIELDS):
        if key(label) in taken:
            continue
        rule = Rule(locator)
        texts = [" ".join(field.text for field in rule.read(sample.page)) for sample in samples]
        values = list(map(squeeze, texts))
        filled = [value for value in values if value]
        is_labelled = _is_labelled(locator)
        varies = len(set(filled)) > 1 or (is_labelled and 1 < len(filled) < len(values))
        # Two labels are two fields even where their values agree.
        rivals = columns[:1] if is_labelled else columns
        is_copy = any(all(own in other for own, other in zip(values, known, strict=True)) for known in rivals)
        if varies and not is_copy and sum(map(len, texts)) <= _LONGEST_VALUE * len(filled):
            is_common = (
                len(filled) >= _COMMON * len(values) and sum(f.is_common for f in fields.values()) < _MOST_COMMON
            )
            fields[label] = Found(rule, is_labelled, all(values[:seeds]), is_common)
            taken.add(key(label))
            columns.append(values)
    return fields


def _is_labelled(locator: Locator) -> bool:
    return isinstance(locator, AfterLabel | UnderHeader)


def _proposals(sample: Sample) -> Iterator[tuple[str, Locator]]:
    yield from (labels := list(_labels(sample.page)))
    yield from _in_json_ld(sample)
    for node in sample.page.select("[itemprop]:not([itemscope], link, img, [itemprop=itemListElement] *)")[
        :_MOST_FIELDS
    ]:
        if _WORD.fullmatch(name := node.attributes.get("itemprop") or ""):
            selector = f'[itemprop="{name}"]'
            yield name, InAttribute(selector, "content") if "content" in node.attributes else Selected(selector)
    classed = sample.surroundings.css("[class]")[:_MOST_FIELDS]
    if len(labels) < _ENOUGH_LABELS:
        for node in classed:
            name = (node.attributes.get("class") or "").strip()
            is_innermost = all(inner == node for inner in node.css("[class], div, p, li"))
            if (
                _WORD.fullmatch(name)
                and is_innermost
                and node.tag not in ("button", "li")
                and not node.css_first("button")
            ):
                yield name, Selected(f'[class="{name}"]')


def _labels(page: ItemPage) -> Iterator[tuple[str, Locator]]:
    """A label ends in a colon, is a term or a header, or is the first of the two texts of a small element."""
    nodes = page.text_nodes
    for at, node in enumerate(nodes[:-1]):
        text, following = node.text_content or "", nodes[at + 1]
        label = as_label(text)
        if (
            not label
            or len(label.split()) > _MOST_LABEL_WORDS
            or _NO_LABEL.search(text.partition(":")[0].strip())
            or "://" in text[: len(label) + 20]
        ):
            continue
        above = ancestors(node)
        if not _FURNITURE.isdisjoint(one.tag for one in (*above, *ancestors(following, 2))):
            continue
        if is_column_header(node):
            yield label, UnderHeader(label)
            continue
        if re.search(rf"[{COLONS}]\s*[^\s/]", text):
            yield label, AfterLabel(label, 1)
            continue
        has_colon = any(colon in text + (following.text_content or "").lstrip()[:1] for colon in COLONS)
        if not any(map(str.isalnum, following.text_content or "")) and at + 2 < len(nodes):
            following = nodes[at + 2]
        around = {one.mem_id for one in ancestors(following)}
        reach = next(level for level, one in enumerate(above, 1) if one.mem_id in around)
        is_term = any(one.tag in ("dt", "th") for one in above[: reach - 1])
        if has_colon or is_term or is_pair(above[:reach], nodes[at - 1]):
            yield label, AfterLabel(label, reach)


def _in_json_ld(sample: Sample) -> Iterator[tuple[str, Locator]]:
    """The plain values of the object that has the item's name."""
    data = sample.page.embedded("json-ld")
    types = {
        path[0]
        for path, texts in data.items()
        if path[1:] in (("name",), ("headline",), ("title",)) and squeeze(texts[0]) in squeeze(sample.name)
    }
    for path, texts in data.items():
        if path[0] in types and 1 < len(path) <= 3 and path[-1][:1] != "@" and not re.match("https?:|/", texts[0]):
            yield path[-2] if path[-1] == "name" and len(path) > 2 else path[-1], InData("json-ld", path)
