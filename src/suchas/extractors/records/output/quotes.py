"""Cut a name or a value out of a page's text, with a quote that the source really holds."""

from __future__ import annotations

import re

from suchas.extractors.records.region import Item, Stretch
from suchas.markup.page import GAP, Page, one_line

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
