"""The codes that an index stores. Changing one changes the index format."""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from suchas.text.tokens import mix


class DocKind(IntEnum):
    HTML = 0
    TEXT = 1
    WIKI = 2
    QUERIES = 3


def is_all_wiki(kinds: np.ndarray) -> bool:
    """Whether all the prose of these documents is a wiki's. Its contexts are then stored once, as those of the web."""
    return not np.isin(kinds, (DocKind.HTML, DocKind.TEXT)).any()


class StoredText(str):
    """Plain text as a shard holds it. Its columns and wrapped lines are settled, and a second look would alter them."""


class ListKind(IntEnum):
    COLUMN = 0
    ITEMS = 1
    LINKS = 2
    BLOCKS = 3
    LINES = 4
    SERIES = 5  # "A, B and C" in a sentence


class Reading(IntEnum):
    """Which part of each item a list is made of."""

    HEAD = 0  # up to a bracket, a dash or the end of the line
    FIRST = 1  # up to a comma or colon as well
    SECOND = 2
    EVERY = 3  # all the values of each item
    SWAPPED = 4  # "Surname, Given"
    ASIDE = 5  # all that stands in brackets


class Cue(IntEnum):
    """Where a word that describes a list stands."""

    HEADER = 0  # the column's header, or the label just before the list
    CAPTION = 1
    HEADING = 2
    TITLE = 3
    BESIDE = 4  # another column's whole header
    CROSSED = 5  # the whole header together with a word of the heading or title

    def of(self, words: np.ndarray) -> np.ndarray:
        return mix(words, self.value)


LABELS = (Cue.HEADER, Cue.CAPTION, Cue.HEADING, Cue.TITLE)


class Chunk(IntEnum):
    """Why a span of words may be a term."""

    NAME = 0  # a run of capitalised words
    PHRASE = 1  # a run of lower-case words between function words
    TAIL = 2  # the last words of a name: "President Abraham Lincoln"
    PART = 3  # part of a phrase or of a query
    JOINED = 4  # names with small words or a number between or beside them: "Bank of England"
    ENDING = 5  # the last two words of a longer phrase, which may open with a verb: "plays water polo"


class Count(IntEnum):
    """What is counted for each term."""

    OCCURRENCES = 0  # in text, also inside a longer term
    CHUNKS = 1  # in text, as a whole chunk
    DOCUMENTS = 2
    PROSE = 3  # in sentences
    CAPITALISED = 4  # in sentences, other than at the start
    LOWER_CASE = 5
    WIKI = 6
    TABLES = 7
    LISTS = 8
    LINKS = 9
    EXACT_QUERIES = 10
    QUERIES = 11


REDUCED_FILES = ("vocabulary", "text", "postings", "contexts")

# The matrices of terms by contexts: the text around a term, the same in Wikipedia, and its queries.
FAMILIES = ("web", "wiki", "queries")
