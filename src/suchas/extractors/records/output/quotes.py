"""Cut a name or a value out of a page's text, with a quote that the source really holds."""

from __future__ import annotations

import re

from suchas.extractors.records.region import Item, Stretch
from suchas.markup.page import GAP

_REACH = 80
_FOOTNOTE_MARKS = re.compile(r"(?<=[^\s\]]{3})(?: ?\[(?:\d{1,3}|[a-h]|note \d+|citation needed)\]){1,9}$")


def quote(text: str, stretch: Stretch, record: Item) -> tuple[str, str]:
    """A stretch's text, and the record's text around it. Both stop at a GAP, as the source does not run on there."""
    start, end = stretch
    own = text[start:end]
    if GAP in own:
        parts = own.split(GAP)
        kept = next((at for at, part in enumerate(parts) if any(map(str.isalnum, part))), own[0] == GAP)
        own = parts[kept]
        start += sum(map(len, parts[:kept])) + kept
        end = start + len(own)
    if own[-1:] == "]" and (marks := _FOOTNOTE_MARKS.search(own)):
        own = own[: marks.start()]
    first, after = record[:2] if record[0] <= start and end <= record[1] else (start, end)
    if first < start - _REACH:
        first = text.find(" ", start - _REACH, start) + 1 or start
    if after > end + _REACH:
        after = max(text.rfind(" ", end, end + _REACH), end)
    around = text[first:after]
    if GAP in around:
        around = text[first:start].rpartition(GAP)[2] + text[start:after].partition(GAP)[0]
    return own if own.isalnum() else " ".join(own.split()), " ".join(around.split())
