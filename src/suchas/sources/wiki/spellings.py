"""Other spellings of an article's subject: those that its lead gives, and those that differ only in transliteration."""

from __future__ import annotations

import html
import re
import unicodedata
from enum import IntEnum

from anyascii import anyascii
from rapidfuzz import fuzz

from suchas.text.folding import key, words
from suchas.text.names import natural_order, same_name, strip_qualifier, variants

_OPENING = re.compile(r"^(?![ \t]*[|!*#:]|\[\[[^]|\n]*:)[^\n]*'''[^\n]*", re.MULTILINE)
_OPENING_CHARS = 1200
_LINK = re.compile(r"\[\[(?:[^][|]*\|)?([^][]*)\]\]")
_TEMPLATE = re.compile(r"\{\{([^{}]*)\}\}")
_NAMING_TEMPLATE = re.compile(r"\s*(?:lang|transl|nihongo|zh\b|korean|native name|script)", re.IGNORECASE)
_NICKNAME = re.compile(r"''' ?[\"“](?:''')?([^\"“”']{1,60})(?:''')?[\"”] ?'''")
_BOLD = re.compile(r"'{3,5}(.+?)'{3,5}")
_BRACKET = re.compile(r"''[^()（）']{0,3}[(（]([^()（）]*)")
_MOST_NAMES, _LONGEST_NAME = 12, 100
# Letters that systems of transliteration exchange: Skryabin and Skriabin, Hadiukiny and Gadyukini.
_ALIKE = (("kh", "h"), ("ph", "f"), ("x", "ks"), ("g", "h"), ("w", "v"), ("y", "i"), ("j", "i"), ("q", "k"), ("c", "k"))
_DOUBLED = re.compile(r"(\D)\1+")
_NUMBER = re.compile(r"\d+|(?<!\S)(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})(?![\w'’.])")
_EPITHET = re.compile(r", | of ")
_DISTINCTIVE_WORD = 7  # letters; a shorter word begins too many titles
_NEAR = 86  # of 100: one letter in seven may differ


class Match(IntEnum):
    """How closely two names agree."""

    NONE = 0
    NEAR = 1  # they may be one name: a letter apart, or with a middle name dropped
    TRANSLITERATED = 2
    EXACT = 3


def lead_names(lead: str) -> list[str]:
    """The bold names of the opening paragraph, and the names in the bracket that follows one.

    This runs on every page of a dump, so it reads the wikitext without parsing it.
    """
    if not (opening := _OPENING.search(lead)):
        return []
    text = _LINK.sub(r"\1", opening[0][:_OPENING_CHARS])
    text = _TEMPLATE.sub(_names_in_template, _TEMPLATE.sub(_names_in_template, text))
    found = _BOLD.findall(_NICKNAME.sub(" ", text))
    if nickname := _NICKNAME.search(text):  # William "Bill" Smith is also Bill Smith
        found += [f"{nickname[1]} {rest[1]}" for rest in [_BOLD.match(text, nickname.end() - 3)] if rest]
    for group in re.split(r"[;；]", bracket[1]) if (bracket := _BRACKET.search(text)) else ():
        label, _, listed = group.replace("：", ":").rpartition(":")
        found += [part for part in re.split(r"[,，]| or ", listed) if label or "''" in part or _is_foreign(part)]
    names = (html.unescape(re.sub(r"''+|<[^<>]*>", "", name)).strip(' ,;:"“”«»\xa0') for name in found)
    return [name for name in dict.fromkeys(names) if key(name) and len(name) <= _LONGEST_NAME][:_MOST_NAMES]


def _names_in_template(template: re.Match[str]) -> str:
    """A template such as {{lang|uk|Гади}} holds names and language codes. Any other is dropped."""
    name, *arguments = template[1].split("|")
    if not _NAMING_TEMPLATE.match(name):
        return ""
    values = (argument.rpartition("=")[2].strip() for argument in arguments)
    return ": " + ", ".join(value for value in values if not re.fullmatch(r"[a-z]{0,3}(?:-\w+)*", value)) + ";"


def _is_foreign(text: str) -> bool:
    return any(char > "\u036f" and char.isalpha() for char in text)


def sound_key(name: str) -> str:
    """What transliterations of one name share, in any script. Numbers are kept: Charles I is not Charles II."""
    bare = strip_qualifier(name)
    latin = key(anyascii(_NUMBER.sub("", bare)))
    for letters, alike in _ALIKE:
        latin = latin.replace(letters, alike)
    return " ".join([_DOUBLED.sub(r"\1", latin), *_NUMBER.findall(bare)])


def numbers_in(name: str) -> set[str]:
    """Those in figures and in Roman numerals, outside any qualifier."""
    return set(_NUMBER.findall(strip_qualifier(name)))


def short_title(title: str) -> str:
    """The "Mary II" of "Mary II of England", and the "Stephen" of "Stephen, King of England"."""
    return _EPITHET.split(strip_qualifier(title))[0]


def lookup_keys(name: str) -> set[str]:
    """The keys under which a name is stored and sought: as it is, in natural order, and without a middle name."""
    spelt_out = (each for each in variants(name) if "," not in each and "." not in each)
    return {sound_key(each) for each in (name, natural_order(strip_qualifier(name)), *spelt_out)} - {""}


def compare(name: str, other: str) -> Match:
    one, two = natural_order(strip_qualifier(name)), natural_order(strip_qualifier(other))
    (sound, *numbers), (other_sound, *other_numbers) = sound_key(one).split(" "), sound_key(two).split(" ")
    is_equal = key(one) == key(two) or key(strip_qualifier(name)) == key(strip_qualifier(other))
    # Without its spaces, "James VI and I" would be "James VII".
    if key(one) and is_equal and (numbers == other_numbers or not (numbers and other_numbers)):
        return Match.EXACT
    if sound and numbers == other_numbers:
        if sound == other_sound:
            return Match.TRANSLITERATED
        if fuzz.ratio(sound, other_sound) >= _NEAR or same_name(one, two):
            return Match.NEAR
    # "James I" and "James VI and I"; "Krykhitka" and "Krykhitka Tsakhes"
    parts, other_parts = words(one), words(two)
    is_distinctive = len(parts) > 1 or len(key(one)) >= _DISTINCTIVE_WORD
    is_part = is_distinctive and parts[0] == "".join(other_parts[:1]) and set(parts) <= set(other_parts)
    return Match.NEAR if is_part else Match.NONE


def script_of(name: str) -> str:
    """The script of a name's first letter, such as "LATIN"; "" if it has none."""
    letter = next((char for char in name if char.isalpha()), "")
    script = unicodedata.name(letter, "").partition(" ")[0] if letter else ""
    return "CJK" if script in ("HIRAGANA", "KATAKANA") else script
