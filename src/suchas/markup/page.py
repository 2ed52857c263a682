"""One walk over an HTML page, giving its visible text and where each element stands in that text."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from suchas import limits
from suchas.errors import LimitError
from suchas.markup.footnotes import Notes, has_footnote_class, is_footnote_link, is_footnote_mark, may_be_raised
from suchas.markup.hidden import has_hiding_class, has_hiding_style, stays_hidden
from suchas.markup.nesting import refuse_deep_nesting, too_deep
from suchas.markup.repairs import STRIKING_TAGS, decimal_mark, has_striking_class, is_old_price, whole_text

GAP = "\x1f"
"""Stands where text of the source was dropped or added, so a true quote cannot cross it. It counts as white space."""

LINE = re.compile(r"\S(?:[^\n\t]*\S)?")  # of a page's text
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCKS = HEADINGS | frozenset(
    """address article aside blockquote body br button caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form header hgroup hr legend li listing main menu nav ol optgroup option p pre section
    select summary table tbody tfoot thead tr ul xmp""".split()  # noqa: SIM905
)
CELLS = frozenset({"td", "th"})

_INLINE, _IMAGE, _SUP, _STRUCK, _UNSEEN, _BLOCK, _PRE, _ROW, _ITEM, _CELL = range(10)
_HIDDEN, _STRIKING, _NOTE = 1, 2, 4  # what a class or a style may say of an element
_KINDS = (
    dict.fromkeys(BLOCKS, _BLOCK)
    | dict.fromkeys(("head", "script", "style", "template", "svg", "iframe", "textarea", "title", "rt", "rp"), _UNSEEN)
    | dict.fromkeys(("noframes", "noembed", "-comment", None), _UNSEEN)
    | dict.fromkeys(("pre", "xmp", "listing"), _PRE)
    | dict.fromkeys(("li", "dd", "dt"), _ITEM)
    | dict.fromkeys(CELLS, _CELL)
    | dict.fromkeys(STRIKING_TAGS, _STRUCK)
    | {"img": _IMAGE, "sup": _SUP, "tr": _ROW}
)
# The two joiners are part of the spelling in Persian, Indic scripts and emoji, so they go only after ASCII.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff](?<![^ -~][\u200c\u200d])")
_NEAR = 16  # elements
_CUT = ("...", "…", "…]", "...]")
_ICONS = ("span", "i")  # when empty, with a picture from the style sheet
_LEADING_DIGITS = re.compile(r"\s*\+?0*([0-9]{1,9})")
_LINE = re.compile(r"\S(?:[^\n\r]*\S)?")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_COLUMN_GAP = re.compile(r"\s{2,}|\t")
_LONGEST_SPACED_ROW = 2_000  # characters. A longer line is a row only if it has tabs...
_WIDEST_CELL = 200  # ...and its cells are on average no wider than this


class Unshown(NamedTuple):
    """A short text that was left out of the page's: for screen readers, a picture's label, or an old price."""

    parent: int
    offset: int
    style: str  # its class, or else its tag
    text: str


@dataclass(frozen=True, slots=True)
class Page:
    """The lists hold one entry for each element, in document order; an element is its index in them."""

    title: str
    text: str  # "\n" parts blocks and lines, "\t" the cells of a row and the columns of preformatted text
    tags: list[str]
    classes: list[str]
    parents: list[int]  # -1 for the root
    starts: list[int]  # offsets into `text`
    ends: list[int]
    afters: list[int]  # the first element that is not a descendant
    links: dict[int, str] = field(default_factory=dict)
    spans: dict[int, tuple[int, int]] = field(default_factory=dict)  # a cell's rowspan (0: to the end) and colspan
    base: str = ""  # the address in <base>
    attributes: dict[int, dict[str, str | None]] = field(default_factory=dict)  # of those with more than class and href
    marks: dict[int, str] = field(default_factory=dict)  # by the offset of its GAP, a footnote mark that follows text
    points: dict[int, str] = field(default_factory=dict)  # for a decimal mark that was added, what the source has there
    unshown: list[Unshown] = field(default_factory=list)

    def text_of(self, element: int) -> str:
        """An element's text on one line; "" for element -1."""
        return one_line(self.text[self.starts[element] : self.ends[element]]) if element >= 0 else ""

    def attributes_of(self, element: int) -> dict[str, str | None]:
        return self.attributes.get(element) or {"class": self.classes[element], "href": self.links.get(element)}

    def element_at(self, start: int, end: int) -> int:
        """The innermost element around a stretch of text."""
        element = max(bisect_right(self.starts, start) - 1, 0)
        while element > 0 and self.ends[element] < end:
            element = self.parents[element]
        return element

    def children(self, element: int) -> list[int]:
        found, child, afters = [], element + 1, self.afters
        while child < afters[element]:
            found.append(child)
            child = afters[child]
        return found


def one_line(text: str) -> str:
    return " ".join(text.replace(GAP, "").split())


def read_plain(text: str) -> Page:
    """Plain text as a page of preformatted paragraphs, which blank lines part."""
    paragraphs = [lines for part in _BLANK_LINE.split(_INVISIBLE.sub("", text)) if (lines := _preformatted(part))]
    edges = [0, *accumulate(len(paragraph) + 1 for paragraph in paragraphs)]
    whole, count = "\n".join(paragraphs), len(paragraphs)
    starts, ends = [0, *edges[:-1]], [len(whole), *(edge - 1 for edge in edges[1:])]
    afters = [count + 1, *range(2, count + 2)]
    return Page("", whole, ["body", *["pre"] * count], [""] * (count + 1), [-1, *[0] * count], starts, ends, afters)


def parse(html: str) -> LexborHTMLParser:
    if len(html) > limits.PAGE_BYTES:
        raise LimitError(f"The page is larger than {limits.PAGE_BYTES // limits.MB} MB. Split it into smaller pages.")
    refuse_deep_nesting(html)
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)  # nothing changes the tree later


def read_element(node: LexborNode) -> Page:
    """One element as a page of its own. The page is empty if the element is not shown."""
    return _walk(node, "", "")


def read_page(html: str) -> Page:
    tree = parse(html)
    head = tree.head
    title, base = (head.css_first("title"), head.css_first("base[href]")) if head else (None, None)
    return _walk(tree.body, one_line(title.text()) if title else "", (base and base.attributes["href"]) or "")


def _preformatted(text: str) -> str:
    return "\n".join(map(mark_columns, _LINE.findall(text.replace("\xa0", " "))))


def mark_columns(line: str) -> str:
    """A line of plain text with one tab between its columns, which a tab or a run of spaces parts.

    Typed prose has runs of spaces too. A line of prose has no columns, and its spaces become single.
    """
    cells = _COLUMN_GAP.split(line)
    if len(line) > _LONGEST_SPACED_ROW and (len(line) > _WIDEST_CELL * len(cells) or "\t" not in line):
        return " ".join(cells)
    return "\t".join(cells)


@lru_cache(maxsize=64)
def _span(value: str | None, most: int) -> int:
    digits = _LEADING_DIGITS.match(value or "")
    return min(int(digits[1]), most) if digits else 1


@lru_cache(maxsize=8192)
def _class_signs(classes: str) -> int:
    return (
        _HIDDEN * has_hiding_class(classes)
        | _STRIKING * has_striking_class(classes)
        | _NOTE * (has_footnote_class(classes) or may_be_raised(classes))
    )


@lru_cache(maxsize=4096)
def _style_signs(style: str) -> int:
    return _HIDDEN * has_hiding_style(style) | _STRIKING * ("line-through" in style) | _NOTE * may_be_raised(style)


def _walk(node: LexborNode | None, title: str, base: str) -> Page:
    """Every page of a corpus passes through this loop, so it is one function with its state in local variables.

    A separator is always one character and the last of `parts`. It can therefore be replaced by a stronger one
    without moving any offset.
    """
    tags: list[str] = []
    classes: list[str] = []
    parents: list[int] = []
    starts: list[int] = []
    ends: list[int] = []
    afters: list[int] = []
    links: dict[int, str] = {}
    spans: dict[int, tuple[int, int]] = {}
    all_attributes: dict[int, dict[str, str | None]] = {}
    points: dict[int, str] = {}
    unshown: list[Unshown] = []
    notes = Notes(node)
    marks: dict[int, str] = {}
    parts = [""]
    stack: list[tuple[LexborNode, int, int]] = []
    images: list[tuple[int, str]] = []  # those since the last text
    separator, at, count, parent, preformatted = "\n", 0, 0, -1, 0
    kind_of, add, nesting = _KINDS.get, parts.append, limits.NESTING
    while True:
        if node is None:
            if not stack:
                break
            node, element, kind = stack.pop()
            parent = parents[element]
            if images and kind >= _ITEM and starts[element] == at:
                shown = "\n".join(GAP + alt + GAP for image, alt in images if image > element)
                if shown:
                    add(shown)
                    at, separator = at + len(shown), ""
                    ends[element + 1 :] = [at] * (count - element - 1)
                    images = []
            end = at - 1 if separator else at
            if end > ends[element]:
                ends[element] = end
            afters[element] = count
            if kind >= _BLOCK and kind != _CELL:
                preformatted -= kind == _PRE
                if not separator:
                    add("\n")
                    at, separator = at + 1, "\n"
                elif separator == " " or (separator == "\t" and starts[element] < at):
                    parts[-1] = separator = "\n"
            node = node.next if stack else None
            continue
        tag = node.tag
        if tag == "-text":
            raw = node.text_content or ""
            if separator and not preformatted and raw.isspace():
                node = node.next
                continue
            if not raw.isascii():
                raw = _INVISIBLE.sub("", raw)
            text = raw if raw.isalnum() else _preformatted(raw) if preformatted else " ".join(raw.split())
            if len(text) == 2 and text.isdecimal() and at > 1 and at == starts[parent] and separator != "\t":
                before, around = "".join(parts[-6:]), (own for own, element, _ in stack[-2:] if starts[element] == at)
                if (point := decimal_mark(around, before)) is not None:
                    at -= len(parts.pop()) if separator else 0
                    separator, raw = "", raw.lstrip()
                    points |= {at: ""} if point else {}
                    add(point)
                    at += len(point)
                    _move_starts(starts, ends, starts[parent], at)
            elif text.endswith(_CUT) and (whole := whole_text(text, _near_attributes(all_attributes, count))):
                text, raw = GAP + whole + GAP, raw.replace(raw.strip(), whole)
            if text != raw or preformatted:
                lead = raw[: len(raw) - len(raw.lstrip())] if preformatted else raw[0].isspace() and " "
                if lead and not separator:
                    separator = _blank(lead)
                    add(separator)
                    at += 1
                elif preformatted and lead and separator != "\n" and "\n" in lead:
                    parts[-1] = separator = "\n"
                if text:
                    add(text)
                    at, separator = at + len(text), ""
                    if raw[-1].isspace():
                        separator = _blank(raw[len(raw.rstrip()) :]) if preformatted else " "
                        add(separator)
                        at += 1
            elif text:
                add(text)
                at, separator = at + len(text), ""
            if images and text:
                images = []
            node = node.next
            continue
        kind = kind_of(tag, _INLINE)
        if kind == _UNSEEN or tag is None:
            if tag == "svg" and stack:
                unshown += [Unshown(parent, at, f"svg {name}", text) for name, text in _picture_labels(node)]
            node = node.next if stack else None
            continue
        attributes = node.attributes
        name = ""
        if attributes or _SUP <= kind <= _STRUCK:
            name, href = attributes.get("class") or "", attributes.get("href") if tag == "a" else None
            signs = _class_signs(name) if name else 0
            if len(attributes) > (name != "") + (href is not None):
                all_attributes[count] = attributes
                signs |= _HIDDEN if "hidden" in attributes else 0
                signs |= _style_signs(attributes["style"] or "") if "style" in attributes else 0
            if href:
                is_mark = not separator and href[0] == "#" and is_footnote_link(node, href)
            else:
                may_be_mark = kind == _SUP or (signs & _NOTE and kind == _INLINE)
                is_mark = bool(may_be_mark) and is_footnote_mark(node, "".join(parts[-6:]), notes)
            is_struck = kind == _STRUCK or (signs & _STRIKING and kind < _ROW)
            if (
                is_mark
                or (signs & _HIDDEN and stays_hidden(node, tag))
                or (is_struck and is_old_price(node, "".join(parts[-2:])))
            ):
                all_attributes.pop(count, None)
                if stack and not is_mark:
                    unshown.append(Unshown(parent, at, "struck" if is_struck else name or tag, one_line(node.text())))
                if not separator:
                    if is_mark:
                        marks[at] = node.text()
                    add(GAP)
                    at += 1
                elif at and not parts[-2].endswith(GAP):
                    parts[-1:] = GAP, separator
                    at += 1
                    _move_starts(starts, ends, at - 1, at)
                node = node.next if stack else None
                continue
            if href:
                links[count] = href
            elif kind == _CELL:
                if "rowspan" in attributes or "colspan" in attributes:
                    rows = _span(attributes.get("rowspan"), limits.ROW_SPAN)
                    spans[count] = (rows, _span(attributes.get("colspan"), limits.COLUMN_SPAN) or 1)
            elif (kind == _IMAGE or ("title" in attributes and tag in _ICONS and node.first_child is None)) and (
                alt := one_line(attributes.get("alt") or attributes.get("title") or "")
            ):
                images.append((count, alt))
        if kind >= _BLOCK:
            preformatted += kind == _PRE
            wanted = "\t" if kind == _CELL and stack and at > starts[parent] else "\n"
            if not separator:
                add(wanted)
                at, separator = at + 1, wanted
            elif separator == " " or wanted == "\t":
                parts[-1] = separator = wanted
        tags.append(tag)
        classes.append(name)
        parents.append(parent)
        starts.append(at)
        ends.append(at)
        afters.append(0)
        stack.append((node, count, kind))
        if len(stack) > nesting:
            raise too_deep()
        parent = count
        count += 1
        node = node.first_child
    tree = tags, classes, parents, starts, ends, afters
    return Page(title, "".join(parts), *tree, links, spans, base, all_attributes, marks, points, unshown)


def _picture_labels(svg: LexborNode) -> list[tuple[str, str]]:
    """What a drawing says in words: its title, its label for screen readers, and its data."""
    labels = [(name, text or "") for name, text in svg.attributes.items() if name.startswith(("aria-label", "data-"))]
    first = next(svg.iter(), None)
    return [*labels, ("title", one_line(first.text()))] if first is not None and first.tag == "title" else labels


def _near_attributes(attributes: dict[int, dict[str, str | None]], count: int) -> list[str | None]:
    """The attributes of the last few elements to open, the nearest first: a link's title, or its picture's alt."""
    near = range(count - 1, max(count - _NEAR, -1), -1)
    return [value for element in near for value in attributes.get(element, {}).values()]


def _move_starts(starts: list[int], ends: list[int], old: int, new: int) -> None:
    """The last separator changed in length: the elements that began after it still do."""
    element = len(starts) - 1
    while element >= 0 and starts[element] == old:
        starts[element] = ends[element] = new
        element -= 1


def _blank(space: str) -> str:
    """The one separator that a run of white space stands for."""
    return "\n" if "\n" in space else " " if space == " " else "\t"
