"""Cut a cell into its several values: alone, or by what the rest of its column shows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from suchas.text.dates import COMMA_IN_DATE
from suchas.text.wordlists import NAME_SUFFIXES

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）|“[^“”]*”|\"[^\"]*\"")
_SUFFIX = rf"(?!(?:(?i:{'|'.join(NAME_SUFFIXES.split())})|II|III|The|D\.C)\b\.?(?:$|[,;]| and ))"
_JOIN = re.compile(rf"\s*[\n\t;；、，،•]\s*(?:and )?|,\s+(?:and |& )?{_SUFFIX}(?<!, (?=and ))| [/|·] ")
_MAY_BE_SEVERAL = re.compile(r"[\n\t;；、，،•·]|, | (?:and|[&/|]) |/[^\W\d]")
_LINE = re.compile(r"\S(?:[^\n\t]*\S)?")
_AND = re.compile(" (?:and|&) ")
_SLASH = re.compile(r"(?<=[^\W\d]{3})/(?=[^\W\d]{3})")


def split_values(text: str, *, at_and: bool = True) -> list[str]:
    """The several values of one field, each a part of `text`. Dates, numbers and brackets stay whole.

    Without `at_and`, "Trinidad and Tobago" stays whole too, and "and" parts only the end of a longer list.
    """
    masked = COMMA_IN_DATE.sub(_mask, mask_brackets(text))
    cuts = [join.span() for join in _JOIN.finditer(masked)]
    last_start = cuts[-1][1] if cuts else 0
    closes_list = bool(cuts) and masked[slice(*cuts[-1])] == ", "
    if at_and or closes_list:
        cuts = sorted(cuts + [join.span() for join in _AND.finditer(masked, 0 if at_and else last_start)])
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)]
    parts = (text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [part for part in parts if part]


def mask_brackets(text: str) -> str:
    """`text` with underscores for whatever stands in brackets or double quotes, so that no cut falls there."""
    return _BRACKETED.sub(_mask, text)


def _mask(found: re.Match[str]) -> str:
    return "_" * len(found[0])


class ColumnSplitter:
    """Cuts a field into values. "Trinidad and Tobago" and "Paris, France" are one unless their column has lists."""

    def __init__(self, sample: Iterable[str], examples: Sequence[Sequence[str]] = (), header: str = "") -> None:
        """`sample` is some dozens of the column's cells. `examples` are the seeds' values, a sequence for each seed."""
        self.sample = set(sample)
        given = [value for own in examples for value in own]
        several = any(len(own) > 1 for own in examples)
        keeps_marks = any(len(split_values(value, at_and=False)) > 1 for value in given)
        self.at_marks = not keeps_marks and (several or self._has_lists())
        self.at_and = not any(map(_AND.search, given)) and (several or header.lower().endswith(" by"))
        self.keeps_marks = keeps_marks
        self.at_slash = several and not any("/" in value for value in given)

    def _has_lists(self) -> bool:
        """Whether the column's commas part short names in any order, as they do not in addresses and sentences."""
        lists = [parts for cell in self.sample if ", " in cell and len(parts := split_values(cell)) > 1]
        parts = [part for own in lists for part in own]
        if not parts or sum(len(part.split()) > 5 or part[:1].islower() for part in parts) > len(parts) / 4:
            return False
        if all(map(_is_full_name, parts)) or all(part[0].isdigit() for part in parts):
            return True
        # In "Kyoto, Japan" the second part is never a first, nor a value by itself.
        later = {part for own in lists for part in own[1:]}
        return len(later & (self.sample | {own[0] for own in lists})) >= len(later) / 5

    def split(self, cell: str) -> list[str]:
        return [cell[start:end] for start, end in self.spans(cell)]

    def spans(self, cell: str) -> list[tuple[int, int]]:
        """Where each value starts and ends in `cell`."""
        if not _MAY_BE_SEVERAL.search(cell):
            return [(0, len(cell))]
        if self.keeps_marks or (not self.at_marks and (", " in cell or len(cell) > 100)):
            return [line.span() for line in _LINE.finditer(cell)]
        values = split_values(_SLASH.sub(";", cell) if self.at_slash and "(" not in cell else cell)
        if (
            not self.at_and
            and _AND.search(cell)
            and not all(one in self.sample or _is_full_name(one) for one in values)
        ):
            values = split_values(cell, at_and=False)
        parts, at = [], 0
        for value in values:
            at = cell.index(value, at) + len(value)
            parts.append((at - len(value), at))
        return parts


def _is_full_name(text: str) -> bool:
    return text.istitle() and 2 <= len(text.split()) <= 3
