"""The spellings under which one name appears (Bing et al. 2013, section 5)."""

from __future__ import annotations

import re
import string

from suchas.text.folding import fold, key, words
from suchas.text.wordlists import ARTICLES, CONNECTORS, NAME_SUFFIXES

_QUALIFIER = re.compile(r"(?<=\S)(?:\s+\([^()]*\)|\s*（[^（）]*）)\s*$")
_INVERTED = re.compile(r"([^,\d]+), ?([^,\d]+)")
_SUFFIXES = frozenset(NAME_SUFFIXES.split())
_NUMERAL = re.compile(r"x{0,3}(?:ix|iv|v?i{0,3})|.*\d.*")
_LINKING_WORDS = frozenset(CONNECTORS.split()) - {"s"}
_MOST_PERSON_WORDS = 4


def strip_qualifier(name: str) -> str:
    """`name` without a closing remark in brackets: "Scat Cats (film)" gives "Scat Cats"."""
    return _QUALIFIER.sub("", name).strip() if name.rstrip().endswith((")", "）")) else name.strip()


def natural_order(name: str) -> str:
    """ "Curie, Marie" gives "Marie Curie", and "Hague, The" gives "The Hague". Any other name is unchanged."""
    inverted = _INVERTED.fullmatch(name) if "," in name else None
    if not inverted or key(inverted[2]) in _SUFFIXES:
        return name
    return f"{inverted[2].strip()} {inverted[1].strip()}"


def variants(name: str) -> list[str]:
    """Spellings to search for, the surest first. They differ by more than case, accents and punctuation."""
    bare = strip_qualifier(name)
    natural = natural_order(bare)
    found = [name, bare, natural]
    parts = natural.split()
    if len(parts) > 1 and parts[0].lower() in ARTICLES.split():
        found.append(f"{' '.join(parts[1:])}, {parts[0]}")
    elif _may_be_person(parts):
        first, *middle, last = parts
        initials = " ".join(f"{part[0]}." for part in parts[:-1])
        found.append(f"{last}, {' '.join(parts[:-1])}")
        if middle and len(words(first)[0]) > 1:
            found += [f"{first} {initials[3:]} {last}", f"{first} {last}", f"{last}, {first}"]
        found += [f"{initials} {last}", f"{first[0]}. {last}", f"{last}, {initials}"]
    distinct: dict[str, str] = {}
    for spelling in found:
        distinct.setdefault(key(spelling), spelling)
    return list(distinct.values())


def with_middle_initial(name: str) -> list[str]:
    """For a two-word name, two spellings for each letter: "John A Adams", "J A Adams", "John B Adams" and so on."""
    parts = name.split()
    if len(parts) != 2 or not name.istitle():
        return []
    return [f"{first} {letter} {parts[1]}" for letter in string.ascii_uppercase for first in (parts[0], name[0])]


def with_and_without(name: str, kind: str) -> list[str]:
    """`name` with the word for its kind added or dropped: "Marin County" and "Marin"."""
    if not kind:
        return []
    *rest, last = name.split() or [""]
    return [" ".join(rest)] if rest and last.casefold() == kind.casefold() else [f"{name} {kind}", f"{kind} of {name}"]


def shortened(name: str, kind: str) -> str:
    """`name` without what sources often leave out: "Jr.", or `kind`, the folded word for what it is."""
    parts = name.split()
    if parts[1:] and fold(parts[-1]) in (kind, "jr"):
        return " ".join(parts[:-1]).rstrip(",")
    marked = [n for n, part in enumerate(parts[:2]) if parts[n + 1 : n + 2] == ["of"] and fold(part) == kind]
    return " ".join(parts[marked[0] + 2 :]) or name if marked else name


def core_words(name: str, kind: str) -> list[str]:
    """The folded words that a name shares with its variants: in natural order, `shortened`, and with no qualifier."""
    parts = words(name)
    if kind in parts or "jr" in parts or "," in name or name.endswith(")"):
        parts = words(natural_order(strip_qualifier(shortened(name, kind))))
    return (parts[1:] if parts[:1] == ["the"] else parts) or [name]


def is_surname_of(short: str, name: str) -> bool:
    """Whether `name` may be a person's, and ends with `short`: "Van Gogh" and "Vincent van Gogh"."""
    return _may_be_person(name.split()) and fold(name).endswith(f" {fold(short)}")


def is_numeral(word: str) -> bool:
    """Whether a folded word is a Roman numeral or has a digit."""
    return bool(_NUMERAL.fullmatch(word))


def _may_be_person(parts: list[str]) -> bool:
    if not 2 <= len(parts) <= _MOST_PERSON_WORDS or not all(part[0].isalpha() and words(part) for part in parts):
        return False
    last = key(parts[-1])
    if last in _SUFFIXES or len(last) < 2 or is_numeral(last):
        return False
    return not any(part.lower() in _LINKING_WORDS for part in parts)


def same_name(a: str, b: str) -> bool:
    """Whether two spellings can be one name. "Niger" is not "Nigeria", nor "Mercury (planet)" "Mercury (god)"."""
    if not (key_a := key(a)) or not (key_b := key(b)):
        return a.strip() == b.strip()
    if key_a == key_b:
        return True
    bare_a, bare_b = strip_qualifier(a), strip_qualifier(b)
    if bare_a != a.strip() and bare_b != b.strip():
        return False
    natural_a, natural_b = natural_order(bare_a), natural_order(bare_b)
    if not {key(bare_a), key(natural_a)}.isdisjoint((key(bare_b), key(natural_b))):
        return True
    parts_a, parts_b = (name.replace(".", ". ").split() for name in (natural_a, natural_b))
    return _may_be_person(parts_a) and _may_be_person(parts_b) and _same_person(parts_a, parts_b)


def _same_person(a: list[str], b: list[str]) -> bool:
    """One surname, given names that agree or are initials, and middle names that agree or are absent on one side."""
    (first_a, *middle_a, last_a), (first_b, *middle_b, last_b) = map(key, a), map(key, b)
    if last_a != last_b or not _abbreviates(first_a, first_b):
        return False
    if not middle_a or not middle_b:
        return True
    return len(middle_a) == len(middle_b) and all(map(_abbreviates, middle_a, middle_b))


def _abbreviates(a: str, b: str) -> bool:
    return a == b or (min(len(a), len(b)) == 1 and a[:1] == b[:1])
