"""The forms under which a corpus may name the members."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from suchas.arrays.pairs import pack
from suchas.arrays.ragged import changes, distinct, highest, spread
from suchas.attributes.headings import label_words
from suchas.attributes.routes.phrases import Phrases
from suchas.attributes.routes.windows import Windows, among
from suchas.query.search import Search
from suchas.steps import Member
from suchas.text.folding import key, words
from suchas.text.names import variants, with_and_without
from suchas.text.tokens import Word, mix

_COMMON_WORD = 0.3  # the share of the names that have a word, for it to be left out of their short forms


class Form(IntEnum):
    """How surely some words name a member, the surest first."""

    EXACT = 0
    QUALIFIED = 1  # with the word for its kind: "Marin County"
    VARIANT = 2  # "Curie, Marie"
    INSIDE = 3  # part of a longer name: "Gangnam-gu", "Joseph Stalin"
    SHORT = 4  # "Iowa" for "University of Iowa"


class Mentions(NamedTuple):
    member: np.ndarray
    first: np.ndarray  # tokens
    last: np.ndarray
    form: np.ndarray

    def where(self, kept: np.ndarray) -> Mentions:
        return Mentions(*(array[kept] for array in self))

    def joined(self, other: Mentions) -> Mentions:
        return Mentions(*map(np.append, self, other))


class Names:
    """`owner`, `form`, `phrases` and `terms` have an entry for each spelling of each member."""

    def __init__(self, search: Search, members: Sequence[Member], accepted: np.ndarray) -> None:
        self.corpus, self.count = search.corpus, len(members)
        spellings = list(_spellings(members, accepted, search.kind, search.query.about))
        self.owner, self.form = (np.array([spelling[n] for spelling in spellings], np.int64) for n in (0, 2))
        texts = [text for _, text, _ in spellings]
        self.phrases, self.terms = Phrases(self.corpus, texts), self.corpus.terms(texts).astype(np.int64)
        # Terms ignore punctuation, but "Windows 1.0" is not "Windows 10".
        figures = np.array([text[-1:].isdigit() for text in texts], bool)
        self.terms[figures & (self.corpus.shapes[self.terms, 2] != self.phrases.size)] = -1
        self.own_terms = distinct(self.terms[(self.terms >= 0) & (self.form == Form.EXACT) & accepted[self.owner]])

    def named_in(self, windows: Windows) -> Mentions:
        """The names in some windows, by position. One inside another member's is left out: "Guinea" in "New Guinea"."""
        exact = self.phrases.within(windows)
        loose = self.phrases.loosely_within(windows, np.flatnonzero(self.form == Form.EXACT))
        which, first, last = map(np.append, exact, loose)
        form = np.append(self.form[exact[0]], np.full(len(loose[0]), Form.INSIDE))
        order = np.lexsort((form, -last, first))
        which, first, last, form = which[order], first[order], last[order], form[order]
        span = np.cumsum(begins := changes(first, last)) - 1
        longest = (last[begins] > np.append(0, np.maximum.accumulate(last[begins]))[:-1])[span]
        return Mentions(self.owner[which], first, last, form).where(longest & (form == form[begins][span]))

    def is_name(self, member: np.ndarray, spelling: np.ndarray) -> np.ndarray:
        """Whether each `Windows.spelling` is its member's own name."""
        own = self.form <= Form.VARIANT
        return among(distinct(mix(self.phrases.spelling[own], self.owner[own])), mix(spelling, member))

    def has_name_word(self, member: np.ndarray, word: np.ndarray) -> np.ndarray:
        """Whether each word is one of its member's name."""
        return among(self._name_words, pack(member, word))

    @cached_property
    def _name_words(self) -> np.ndarray:
        phrases = self.phrases
        which, at = spread(phrases.first, phrases.first + phrases.size * (self.form == Form.EXACT))
        content = phrases.classes[at] & Word.FUNCTION_WORDS.value == 0
        return distinct(pack(self.owner[which], phrases.words[at])[content])

    @cached_property
    def frequency(self) -> np.ndarray:
        """By member: how often the corpus has its name."""
        known = (self.terms >= 0) & (self.form == Form.EXACT)
        return highest(self.owner[known], self.corpus.mentions.sizes(self.terms[known]), self.count)


def _spellings(
    members: Sequence[Member], accepted: np.ndarray, kind: str, about: str
) -> Iterator[tuple[int, str, Form]]:
    """(member, spelling, form). A guess is dropped if it may as well be another member's name."""
    counts = Counter(word for member in members for word in set(words(member.name)))
    common = {word for word, count in counts.items() if count > max(_COMMON_WORD * len(members), 1)}
    common |= set(words(about)) | label_words(about)
    claimed: dict[str, dict[int, tuple[str, Form]]] = {}
    for n, member in enumerate(members):
        forms = {Form.EXACT: [member.name, *member.aliases]}
        if accepted[n]:
            forms[Form.VARIANT] = variants(member.name)[1:]
            forms[Form.QUALIFIED] = [t for t in with_and_without(member.name, kind) if len(t) > len(member.name)]
            forms[Form.SHORT] = _short_forms(member.name, common)
        for form, texts in forms.items():
            for text in texts:
                claimed.setdefault(key(text), {}).setdefault(n, (text, form))
    claimed.pop("", None)
    for owners in claimed.values():
        surest = min(form for _, form in owners.values())
        kept = [(n, text, form) for n, (text, form) in owners.items() if form == surest]
        if surest == Form.EXACT or len({key(members[n].name) for n, _, _ in kept}) == 1:
            yield from kept


def _short_forms(name: str, common: set[str]) -> list[str]:
    """The name without the words at its ends that many of the names have: "University of" and "County"."""
    parts = name.split()
    telling = [n for n, part in enumerate(parts) if not part.islower() and not common.issuperset(words(part))]
    short = parts[telling[0] : telling[-1] + 1] if telling else parts
    return [" ".join(short)] if len(short) < len(parts) and any(map(str.isalpha, "".join(short))) else []
