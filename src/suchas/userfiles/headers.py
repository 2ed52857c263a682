"""Tell a header from data, and find the column of names."""

from __future__ import annotations

import re
from collections.abc import Sequence

from suchas.errors import SuchasError
from suchas.text.folding import fold
from suchas.text.wordlists import ATTRIBUTE_HEADERS, KIND_HEADERS, NAME_HEADERS, NO_WORDS, TITLE_HEADERS, YES_WORDS
from suchas.userfiles.layout import OWN_PREFIX


def _any_of(words: str) -> str:
    """A pattern for each word and its plural."""
    return "(?:" + "|".join(re.sub("y$", "(?:y|ie)", word) + "s?" for word in words.split()) + ")"


_NAME, _TITLE, _KIND, _ATTRIBUTE = map(_any_of, (NAME_HEADERS, TITLE_HEADERS, KIND_HEADERS, ATTRIBUTE_HEADERS))
_EXACT = re.compile(rf"(?:full |{fold(OWN_PREFIX)} )?{_NAME}")
_OF_NAMES = re.compile(rf"(?:\w+ )?(?:name|title|label)s?|name of .+|{_TITLE}")
_OF_THINGS = re.compile(rf"(?:(?:list|name) of )?{_KIND}(?: ?(?:name|title|label)s?)?|{_TITLE}")
_OF_VALUES = re.compile(rf"(?:\w+ )*{_ATTRIBUTE}(?: (?:of|in) .+)?")
_OF_NUMBERING = re.compile(r"(?:\w+ )?(?:id|qid|uuid|key|code)|#|no|nr|row|index|rank|pos|position|unnamed \d+")
_NUMBER_OR_DATE = re.compile(r"[-+$€£]?\d[\d\s.,:/%-]*")
_IDENTIFIER = re.compile(r"https?://\S+|Q\d+")
_GIVEN_NAME = re.compile(r"(?:first|given) ?names?|forenames?")
_FAMILY_NAME = re.compile(r"(?:last|family) ?name|surname")

YES = frozenset(YES_WORDS.split())
FLAGS = YES | frozenset(NO_WORDS.split())


def says_name(cell: str) -> bool:
    """Whether `cell` is the word "name" itself, in any of several languages."""
    return bool(_EXACT.fullmatch(fold(cell)))


def names_things(cell: str) -> bool:
    """Whether `cell` is a usual header over a column of names, such as "Name", "Title" or "Countries"."""
    return says_name(cell) or bool(_OF_THINGS.fullmatch(fold(cell)))


def is_header_word(cell: str) -> bool:
    """Whether `cell` is a usual header of any column: of names, of values or of row numbers."""
    folded = fold(cell)
    return names_things(cell) or any(kind.fullmatch(folded) for kind in (_OF_NAMES, _OF_VALUES, _OF_NUMBERING))


def is_number_or_date(cell: str) -> bool:
    return bool(_NUMBER_OR_DATE.fullmatch(cell))


def is_data(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether the first row of a table shows itself to be a row like the others."""
    if any(names_things(cell) for cell in first):
        return False
    for place, cell in enumerate(first):
        is_label = all(row[place].lower() in FLAGS for row in (first, *below) if row[place])
        is_repeated = cell and any(row[place] == cell and row != first for row in below)
        if (cell and is_label) or is_repeated or is_number_or_date(cell):
            return True
    return False


def name_columns(header: Sequence[str], sample: Sequence[Sequence[str]]) -> list[int]:
    """The column that holds the names, or the two that hold given and family names."""
    folded = [fold(cell) for cell in header]
    for exact in (fold(OWN_PREFIX + "name"), "name"):
        if exact in folded:
            return [folded.index(exact)]
    columns = [[row[place] for row in sample if row[place]] for place in range(len(header))]
    if sample and header[0] and not columns[0] and not _OF_NUMBERING.fullmatch(folded[0]):
        raise SuchasError(f'the first column, "{header[0]}", is empty. Call the column of names "name".')
    usable = [
        place for place, cells in enumerate(columns) if cells and not _is_flags_or_numbering(folded[place], cells)
    ]
    worded = [place for place in usable if not all(map(is_number_or_date, columns[place]))]
    if said := [place for place in worded if says_name(header[place])]:
        return said[:1]
    parts = [place for part in (_GIVEN_NAME, _FAMILY_NAME) for place in usable if part.fullmatch(folded[place])]
    if len(parts) == 2:
        return parts
    candidates = [place for place in usable if place in worded or names_things(header[place])] or usable or [0]
    return [_choose(header, candidates)]


def _is_flags_or_numbering(folded: str, cells: Sequence[str]) -> bool:
    is_flags = all(cell.lower() in FLAGS for cell in cells)
    return is_flags or bool(_OF_NUMBERING.fullmatch(folded)) or all(map(_IDENTIFIER.fullmatch, cells))


def _choose(header: Sequence[str], candidates: Sequence[int]) -> int:
    """The first column, unless its header names an attribute or another column has a better claim."""
    folded = {place: fold(header[place]) for place in candidates}
    first, *later = [place for place in candidates if not _OF_VALUES.fullmatch(folded[place])] or candidates
    if _OF_NAMES.fullmatch(folded[first]):
        return first
    titles = [place for place in later if re.fullmatch(_TITLE, folded[place])]
    if titles and names_things(header[first]):
        raise SuchasError(
            f'the names could be under "{header[first]}" or under "{header[titles[0]]}". Call their column "name".'
        )
    return titles[0] if titles else first
