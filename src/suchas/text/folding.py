"""Reduce text to what is compared: no case, accents, width or punctuation."""

from __future__ import annotations

import re
import unicodedata

# Letters that Unicode does not decompose, and the two signs that tell "C", "C++" and "C#" apart.
_LETTERS = {
    "ł": "l",
    "ø": "o",
    "đ": "d",
    "ð": "d",
    "þ": "th",
    "æ": "ae",
    "œ": "oe",
    "ı": "i",
    "ħ": "h",
    "+": "+",
    "#": "#",
}
# Apostrophes, soft hyphens and zero-width characters stand inside a word without parting it.
_INSIDE_WORDS = frozenset("'’‘ʼʻ`´\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u0640")
_FILLER = re.compile(r"^ *the (?= *\S)|(?<= )and(?= )")


def _is_accent(char: str) -> bool:
    """Latin, Greek and Cyrillic accents and Hebrew and Arabic vowel points. Other scripts' marks spell the word."""
    return unicodedata.category(char) == "Mn" and (char < "\u0700" or "\ufe00" <= char <= "\ufe2f")


def fold_char(char: str) -> str:
    """One character's share of a folded word: letters or digits, "" if it is silent, " " if it parts words."""
    if char in _INSIDE_WORDS or _is_accent(char):
        return ""
    if char not in _LETTERS and unicodedata.category(char)[0] not in "LNM" and char not in "＋＃":
        return " "
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold())
    kept = (part for part in parts if part in _LETTERS or unicodedata.category(part)[0] in "LNM")
    return "".join(_LETTERS.get(part, part) for part in kept if not _is_accent(part) and part not in _INSIDE_WORDS)


class _FoldTable(dict[int, str]):
    def __missing__(self, code: int) -> str:
        folded = self[code] = fold_char(chr(code))
        return folded


_FOLD = _FoldTable()
# Most text is ASCII, and bytes are translated several times as fast.
_ASCII = bytes(ord(fold_char(chr(code)) or " ") for code in range(128)) * 2
_SILENT = bytes(code for code in range(128) if not fold_char(chr(code)))


def words(text: str) -> list[str]:
    """The folded words of `text`: "Côte d’Ivoire!" gives ["cote", "divoire"]."""
    return (text.encode().translate(_ASCII, _SILENT).decode() if text.isascii() else text.translate(_FOLD)).split()


def fold(text: str) -> str:
    """The folded words of `text`, parted by single spaces."""
    return " ".join(words(text))


def key(name: str) -> str:
    """What two spellings of one name share: folded, without spaces, a leading "the" or an inner "and"."""
    parts = words(name)
    return _FILLER.sub("", " ".join(parts)).replace(" ", "") if "the" in parts or "and" in parts else "".join(parts)
