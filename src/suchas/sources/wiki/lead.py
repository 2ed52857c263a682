"""Attribute values from the lead of an article that has no infobox.

The cues are learned from the other seeds: where an infobox's value stands in its own lead, the words before it
introduce that field. Built-in English cues ("directed by", the dates of a life) fill the rest.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from suchas.text.cells import split_values
from suchas.text.dates import DATE_LIKE, YEAR, find_dates, is_date
from suchas.text.folding import words
from suchas.text.values import same_value
from suchas.text.wordlists import PARTICLES, STOP_WORDS

Fields = Mapping[str, tuple[str, ...]]

_CAPITALISED = r"(?:(?:[A-Z]\.){2,}|[A-Z]\.(?= )|[A-ZÀ-ÞĀ-ŽΑ-ΩА-Я][\w'’-]*)"
_NAME = rf"{_CAPITALISED}(?: (?:(?:{'|'.join(PARTICLES.split())}|of|of the) )?{_CAPITALISED})*"
_NAMES = re.compile(rf"{_NAME}(?:(?:, {_NAME})*,? (?:and|&) {_NAME})?")
_LIFE = re.compile(
    rf"[^()]{{0,100}}\([^()]*?(?:born ({DATE_LIKE}|{YEAR})|({DATE_LIKE})[^()–—]{{0,60}}[–—-] ({DATE_LIKE}))"
)
_PASSIVE = re.compile(r"(\w{3,}ed|written|built|born) (by|on|in)")
_NEXT_WORD = re.compile(r" ([a-z]+)")
_MANY_EXAMPLES = 4  # among this many, one match of a cue and a field is chance
_ROOT = 4  # letters that "written" shares with "writer"


class _Mention(NamedTuple):
    cue: str  # the two words before it, folded
    is_date: bool
    values: tuple[str, ...]


class LeadReader:
    """Reads fields from a lead. `examples` are the fields and first paragraph of each seed with an infobox."""

    def __init__(self, examples: Sequence[tuple[Fields, str]]) -> None:
        self._is_dated = {name: is_date(values[0]) for fields, _ in examples for name, values in fields.items()}
        votes: Counter[tuple[str, bool, str]] = Counter()
        for fields, text in examples:
            for mention in _mentions(text):
                for name, values in fields.items():
                    votes[mention.cue, mention.is_date, name] += 1 if _matches(mention, values) else -1
        # "is a 1957" is a cue, but before a name such words announce nothing.
        enough = 1 if len(examples) < _MANY_EXAMPLES else 2
        self._learned_cues = [
            (cue, dated, name)
            for (cue, dated, name), count in votes.most_common()
            if count >= enough and (dated or not STOP_WORDS.issuperset(cue.split()))
        ]

    def read(self, text: str) -> dict[str, tuple[str, ...]]:
        mentions = {(each.cue, each.is_date): each for each in _mentions(text)}
        found = list(self._life(text))
        found += [
            (name, mentions[cue, dated].values) for cue, dated, name in self._learned_cues if (cue, dated) in mentions
        ]
        found += [(name, each.values) for each in mentions.values() if (name := self._passive_field(each))]
        fields: dict[str, tuple[str, ...]] = {}
        for name, values in found:
            if name not in fields or (is_date(values[0]) and fields[name][0] in values[0]):  # a day beats its year
                fields[name] = values
        return fields

    def _life(self, text: str) -> Iterator[tuple[str, tuple[str, ...]]]:
        if life := _LIFE.match(text):
            for name, date in (("birth_date", life[1] or life[2]), ("death_date", life[3])):
                if date and is_date(date) and (name in self._is_dated or not self._is_dated):
                    yield name, (date,)

    def _passive_field(self, mention: _Mention) -> str:
        """The infoboxes' field for "directed by"; with no infobox in the category, a field named after the cue."""
        passive = _PASSIVE.fullmatch(mention.cue)
        if not passive or mention.is_date == (passive[2] == "by"):
            return ""
        if not self._is_dated:
            return mention.cue.replace(" ", "_") if passive[2] == "by" else passive[1].replace("born", "birth_date")
        alike = (name for name, dated in self._is_dated.items() if dated == mention.is_date)
        return next((name for name in alike if name.lower().startswith(passive[1][:_ROOT])), "")


def _mentions(text: str) -> list[_Mention]:
    """The first date and the first run of names after each cue."""
    spans = [(start, end, True) for start, end in find_dates(text)]
    dates = list(spans)
    for found in _NAMES.finditer(text):
        after = _NEXT_WORD.match(text, found.end())
        is_adjective = after and after[1] not in STOP_WORDS and not after[1].endswith("ed")  # "American actor"
        if not is_adjective and not any(start <= found.start() < end for start, end, _ in dates):
            spans.append((*found.span(), False))
    mentions: dict[tuple[str, bool], _Mention] = {}
    for start, end, dated in spans:
        if cue := " ".join(words(text[max(0, start - 60) : start])[-2:]):
            mentions.setdefault((cue, dated), _Mention(cue, dated, tuple(split_values(text[start:end]))))
    return list(mentions.values())


def _matches(mention: _Mention, values: Sequence[str]) -> bool:
    said = mention.values[0]
    return any(same_value(said, value) or (mention.is_date and said in value and is_date(value)) for value in values)
