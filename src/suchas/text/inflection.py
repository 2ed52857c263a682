"""English plurals, by rule. A wrong form is harmless, since only forms that a corpus holds are used."""

from __future__ import annotations

_PLURALS = (("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("shes", "sh"), ("xes", "x"), ("men", "man"), ("s", ""))


def singular(word: str) -> str:
    if len(word) > 3 and not word.endswith(("ss", "us", "is")):
        for plural, ending in _PLURALS:
            if word.endswith(plural):
                return word[: -len(plural)] + ending
    return word


def forms(word: str) -> list[str]:
    """A word, its other possible numbers, and last its singular."""
    stem = singular(word)
    plural = next(stem[: len(stem) - len(ending)] + plural for plural, ending in _PLURALS if stem.endswith(ending))
    return [word, plural, f"{stem}s", word.removesuffix("s") if stem != word else word, stem]
