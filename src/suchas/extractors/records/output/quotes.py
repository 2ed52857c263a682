"""Cut a name or a value out of a page's text, with a quote that the source really holds."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import pairwise

from suchas.extractors.records.region import Item, Stretch
from suchas.markup.page import GAP, Page, one_line
from suchas.model import Field
from suchas.text.values import normalise_column

_REACH = 80
_FOOTNOTE_MARKS = re.compile(r"(?<=[^\s\]]{3})(?: ?\[(?:\d{1,3}|[a-h]|note \d+|citation needed)\]){1,9}$")
_SIGNS = "*†‡^⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜ"
# Those of "A*", "5*", "Grade II*" and "km²" are no footnotes.
_FOOTNOTE_SIGNS = re.compile(
    r"(?:(?<=[^\s*][\w)\]%”])(?<!\bII) ?[*†‡^]{1,4}"
    r"|(?:(?<=[^\W\d]{3})|(?<=\d)(?<!\b10)(?<!\b2))[⁰¹²³⁴-⁹]{1,2}|(?<=\w)[ᵃᵇᶜ])$"
)
_RUNS_ON = re.compile(rf"[^{GAP}\n\t]+(?:{GAP}+ \w[^{GAP}\n\t]*)+")


def quote(page: Page, stretch: Stretch, record: Item | Stretch) -> tuple[str, str]:
    """A stretch's text, and the record's text around it. Both stop at a GAP, as the source does not run on there."""
    text, (start, end) = page.text, stretch
    own = text[start:end]
    if GAP in own:
        if across := _across_marks(page, start, own):
            return across
        parts = own.split(GAP)
        kept = next((at for at, part in enumerate(parts) if any(map(str.isalnum, part))), own[0] == GAP)
        own = parts[kept]
        start += sum(map(len, parts[:kept])) + kept
        end = start + len(own)
    if own[-1:] == "]" and (marks := _FOOTNOTE_MARKS.search(own)):
        own = own[: marks.start()]
    if own[-1:] in _SIGNS and (signs := _FOOTNOTE_SIGNS.search(own)):
        own = own[: signs.start()]
    first, after = record[:2] if record[0] <= start and end <= record[1] else (start, end)
    if first < start - _REACH:
        first = text.find(" ", start - _REACH, start) + 1 or start
    if after > end + _REACH:
        after = max(text.rfind(" ", end, end + _REACH), end)
    around = text[first:after]
    if GAP in around:
        first = start - len(text[first:start].rpartition(GAP)[2])
        around = text[first:start] + text[start:after].partition(GAP)[0]
    if page.points:
        around = "".join(page.points.get(at, char) for at, char in enumerate(around, first))
    return _single_spaced(own), _single_spaced(around)


def as_fields(column: Sequence[Mapping[str, str]]) -> list[tuple[Field, ...]]:
    """Each record's values with their quotes, as fields. A normal form depends on the whole column."""
    values = list({value for own in column for value in own})
    normal = dict(zip(values, normalise_column(values), strict=True))
    return [tuple([Field(value, context, normal[value]) for value, context in own.items()]) for own in column]


def _single_spaced(text: str) -> str:
    """A page's text has one character between words, so most of it needs only its breaks replaced."""
    text = text.replace("\t", " ").replace("\n", " ").strip()
    return text if "  " not in text else " ".join(text.split())


def _across_marks(page: Page, start: int, own: str) -> tuple[str, str] | None:
    """Words that run on past a footnote mark, as in "1,006[2] km". The quote keeps the mark."""
    found = _RUNS_ON.match(own)
    if not found or not all(at in page.marks for at, char in enumerate(found[0], start) if char == GAP):
        return None
    return one_line(found[0]), one_line("".join(page.marks.get(at, char) for at, char in enumerate(found[0], start)))


def like_parts(page: Page, cell: Stretch, gap: int) -> list[Stretch]:
    """The like elements, at most `gap` characters apart, that make up a stretch; or else the stretch."""
    start, end = cell
    if end - start < 4 or bisect_left(page.starts, start + 1) == bisect_left(page.starts, end):
        return [cell]
    children = page.children(page.element_at(start, end))
    inside = [at for at in children if start <= page.starts[at] < page.ends[at] <= end]
    parts = [(page.starts[at], page.ends[at]) for at in inside]
    styles = {(page.tags[at], page.classes[at].partition(" ")[0]) for at in inside}
    if (
        len(styles) != 1
        or (parts[0][0], parts[-1][1]) != cell
        or not (page.classes[inside[0]] or inside[0] in page.links)
    ):
        return [cell]
    between = [page.text[one[1] : other[0]] for one, other in pairwise(parts)]
    are_words = all(after - first > 1 and page.text[first].isalpha() for first, after in parts)
    return parts if are_words and all(len(space) <= gap and not space.strip() for space in between) else [cell]
