"""Compare a column's heading with a page's labels, and find the words with which a sentence may state it.

The word forms are English. In other languages equal words still match, and the examples teach the routes.
"""

from __future__ import annotations

from functools import lru_cache

from suchas.text.folding import words
from suchas.text.inflection import forms, singular
from suchas.text.wordlists import CONNECTORS, GENERIC_LABELS, LABEL_SYNONYMS

GENERIC = frozenset(GENERIC_LABELS.split())
FITTING = 0.7
"""The fit at which a label is taken to name the column."""

_SMALL = frozenset(CONNECTORS.split())
_SYNONYMS = {word: group.split() for group in LABEL_SYNONYMS for word in group.split()}
_ENDINGS = ("ed", "er", "or", "ing", "ion", "e")
_SHORTEST_STEM = 4


@lru_cache(maxsize=1 << 14)
def label_words(label: str) -> frozenset[str]:
    """What two labels of one column share: "Date of birth" and "born" differ by a generic word only."""
    stems = (singular(word) for word in words(label) if word not in _SMALL)
    return frozenset(_SYNONYMS.get(stem, [stem])[0] for stem in stems)


def word_forms(word: str) -> list[str]:
    """The words with which a sentence may say `word`: "directed" for "director"."""
    stems = [
        word.removesuffix(end) for end in _ENDINGS if word.endswith(end) and len(word) - len(end) >= _SHORTEST_STEM
    ]
    derived = [stem + ending for stem in stems for ending in ("", "s", *_ENDINGS)]
    return [*forms(word), *derived, *_SYNONYMS.get(word, ())]


def label_fit(heading: str, label: str) -> float:
    """From 0 to 1, how surely a page's `label` names the column that has this `heading`."""
    ours, theirs = label_words(heading), label_words(label)
    shared = ours & theirs
    if not shared:
        return 0.0
    if ours - GENERIC == theirs - GENERIC:
        return 1.0
    if not shared - GENERIC:
        return 0.3 if shared in (ours, theirs) else 0.1
    if ours < theirs and len(theirs) == 2 and label_words(label.split()[-1]) == ours:
        return 0.75  # "Political party"
    return 0.6 * len(shared) / len(ours | theirs) ** 0.5 / len(ours) ** 0.5
