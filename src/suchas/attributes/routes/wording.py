"""How pages word what a column's name asks for. English only: in other languages the seeds alone teach the routes."""

from __future__ import annotations

from suchas.text.folding import words
from suchas.text.inflection import forms, singular
from suchas.text.wordlists import CONNECTORS

GENERIC = frozenset({"year", "date", "name", "number", "no"})
"""Words that name the kind of a value and say nothing of what it is to the member."""

_SYNONYMS = (
    "birth born b birthday dob",
    "death died d",
    "founded established formed formation founding foundation inception",
    "released published release publication premiered",
    "opened built completed opening",
    "author writer written",
    "headquarter headquartered hq based",
    "abbreviation abbr abbreviated abbrev",
)
# These need an object, and the set supplies it: to "win" is to win what makes one a member.
_MEMBERSHIP = (
    "won win wins winning winner awarded received recipient champion champions laureate",
    "joined join joining admitted acceded accession entered member membership",
    "hosted host hosts hosting held",
    "office elected inaugurated appointed became served serving reign reigned crowned term",
    "inducted induction named designated inscribed",
)
NEAR_MISSES = "nominated nomination nominations nominee candidate applied bid lost losing finalist semifinal semifinals"
"""Words of a sentence that speaks of the set and makes no one a member."""

_SMALL = frozenset(CONNECTORS.split())
_CANONICAL = {word: group.split()[0] for group in _SYNONYMS for word in group.split()}
_ENDINGS = ("ed", "er", "or", "ing", "ion")
_SHORTEST_STEM = 4


def label_words(label: str) -> frozenset[str]:
    """What two labels of one column share: "Date of birth" and "born" differ by a generic word only."""
    stems = (singular(word) for word in words(label) if word not in _SMALL)
    return frozenset(_CANONICAL.get(stem, stem) for stem in stems)


def inflections(label: frozenset[str]) -> list[str]:
    return [form for word in sorted(label - GENERIC) for form in forms(word)]


def cue_words(label: frozenset[str]) -> list[str]:
    """The words with which a sentence may state the attribute: "directed" for "director"."""
    groups = [group.split() for group in _SYNONYMS + _MEMBERSHIP]
    stems = [word.removesuffix(end) for word in sorted(label - GENERIC) for end in _ENDINGS if word.endswith(end)]
    derived = [stem + ending for stem in stems if len(stem) >= _SHORTEST_STEM for ending in _ENDINGS]
    return inflections(label) + derived + [word for group in groups if label & set(group) for word in group if word[1:]]


def is_about_membership(label: frozenset[str]) -> bool:
    return any(label & set(group.split()) for group in _MEMBERSHIP)
