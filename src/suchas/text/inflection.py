"""English word forms, by rule. A wrong form is harmless, since only forms that a corpus holds are used."""

from __future__ import annotations

import re

from suchas.text.folding import words
from suchas.text.wordlists import STOP_WORDS

_NUMBER_ENDING = re.compile(r"(?:(?<=ss|ch|sh)es|(?<=\w\w[^s])s|(?<=\w\w)(?:ies|ie|y))$")
_PLURALS = (("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("shes", "sh"), ("xes", "x"), ("men", "man"), ("s", ""))
_PLACE_ENDINGS = ("", "a", "e", "y", "o")
_PEOPLE_ENDINGS = ("n", "an", "ian", "ese", "ish")


def singular(word: str) -> str:
    if len(word) > 3 and not word.endswith(("ss", "us", "is")):
        for plural, ending in _PLURALS:
            if word.endswith(plural):
                return word[: -len(plural)] + ending
    return word


def stems(text: str) -> list[str]:
    """The content words of `text`, folded and with singular and plural made alike."""
    return [_NUMBER_ENDING.sub("", word) for word in words(text) if word not in STOP_WORDS]


def forms(word: str) -> list[str]:
    """A word, its other possible numbers, and last its singular."""
    stem = singular(word)
    plural = next(stem[: len(stem) - len(ending)] + plural for plural, ending in _PLURALS if stem.endswith(ending))
    return [word, plural, f"{stem}s", word.removesuffix("s") if stem != word else word, stem]


def relatives(word: str) -> list[str]:
    """Words that may share a stem with this one: "African" and "Africa", "medalists" and "medal"."""
    stem = singular(word)
    found = [stem[: -len(ending)] for ending in ("ist", "ship") if stem.endswith(ending)] + [f"{stem}ship"]
    if word[:1].isupper():
        for endings, others in ((_PEOPLE_ENDINGS, _PLACE_ENDINGS), (_PLACE_ENDINGS, _PEOPLE_ENDINGS)):
            found += [
                word.removesuffix(ending) + other for ending in endings if word.endswith(ending) for other in others
            ]
    return [relative for relative in found if len(relative) > 4]
