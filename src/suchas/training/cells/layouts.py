"""Lay a sheet out as small pages of a user's might. A large corpus has few that stand alone, or use these layouts."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from suchas.attributes.headings import GENERIC
from suchas.model import Document


class Fact(NamedTuple):
    name: str
    label: str
    value: str


class _Page(NamedTuple):
    body: str
    title: str = ""


_LINES = ("{name} - {value}", "{value}: {name}", "{name} ({value})", "{name}, {value}", "{value} ({name})")
_CARDS = ("<h3>{name}</h3><p>{label}: {value}</p>", "<dt>{name}</dt><dd>{value}</dd>")
_SENTENCES = (
    "The {label} of {name} is {value}.",
    "It is said that {value} is the {label} of {name}.",
    "We came to hear of {value}, the {label} of {name}, in the end.",
    "{name} has {value} as its {label}.",
    "The entry for {name} gives {value} without more ado.",
)
# Sentences that say a thing once, each with the title of its page. `other` is a value that is not the row's.
_OF_NOUNS = (
    *(("", sentence) for sentence in _SENTENCES[:-1]),
    ("", "{name}'s {label} is {value}, whatever some have claimed for {other}."),
    ("{name}", "{name} has a long history. Its {label} is {value}."),
    ("{name}", "{name} is much written about. The {label} and best known feature is {value}."),
    ("{name}", "{name} needs no introduction. {value} is the {label}, while {other} matters less."),
    ("{value}", "{value} is often likened to {other} and is also the {label} of {name}."),
)
_OF_VERBS = (
    ("", "{name} {label} {link} {value}."),
    ("", "{name} was {label} {link} {value}, according to the records."),
    ("", "Despite the talk about {other}, {name} {label} {link} {value}."),
    ("", "It was {link} {value} that {name} {label}."),
    ("", "{link} {value}, {name} was {label} at last."),
    ("{name}", "{name} has a long history. It was {label} {link} {value}, and later had to do with {other}."),
)
_ASIDES = (
    ("", "{name} was in the news with {other}."),
    ("{name}", "{name} has a long history. Much was made of {other}."),
    ("", "Some call {other} the unofficial {label} of {name}."),
    ("{other}", "{other} is a household word. It was the former {label} of {name}."),
    ("", "{name} of {part} has {other} as its {label}."),
    ("", "{name} {part} Ltd. {label}: {other}."),
    ("{name} {part}", "{name} {part} has a long history. Its {label} is {other}."),
)
# Under a heading of several words: "a town in" does not say "the county town of".
_NEAR_MISSES = (
    ("{other}", "{other} is a {head} in {name}."),
    ("", "{other} is a {head} in {name}."),
    ("", "{other} is a {head} of {name}."),
    ("{name}", "{name} has a long history. One {head} is {other}."),
)
# Of things that are named after a member, or lie in it.
_PARTS = ("Europe", "Overseas", "Outer Islands", "Junior League", "North", "Research Park")


def _each(templates: Sequence[str], tag: str) -> Callable[[Sequence[Fact], random.Random], str]:
    def lay_out(facts: Sequence[Fact], rng: random.Random) -> str:
        template = rng.choice(templates)
        return "".join(f"<{tag}>{template.format(**fact._asdict())}</{tag}>" for fact in facts)

    return lay_out


def _table(facts: Sequence[Fact], rng: random.Random, header: str = "") -> str:
    return f"<table>{header}" + "".join(f"<tr><td>{fact.name}<td>{fact.value}" for fact in facts) + "</table>"


def _headed_table(facts: Sequence[Fact], rng: random.Random) -> str:
    return _table(facts, rng, f"<tr><th>Name<th>{facts[0].label}")


def _headings(facts: Sequence[Fact], rng: random.Random) -> str:
    names = {fact.value: "".join(f"<li>{other.name}" for other in facts if other.value == fact.value) for fact in facts}
    return "".join(f"<h2>{value}</h2><ul>{items}</ul>" for value, items in names.items())


_LABELLED = (_headed_table, _headed_table, _each(_CARDS[:1], "div"), _each(_SENTENCES[:-1], "p"))
_LAYOUTS = (_table, _headed_table, _headings, _each(_LINES, "li"), _each(_CARDS, "div"), _each(_SENTENCES, "p"))


def lay_out(
    wanted: Sequence[Fact], others: Sequence[Sequence[Fact]], values: Sequence[str], rng: random.Random
) -> tuple[Document, ...]:
    """Pages for the `wanted` facts, mostly, and for each of the `others`. The first two facts are the examples'.

    Wrong facts are made of the column's other `values`.
    """
    pages = [page for facts in others for page in _listed(_escaped(facts), values, rng)]
    if not others or rng.random() < 0.85:
        (way,) = rng.choices((_listed, _told, _crowded), (10, 6, 4))
        pages += way(_escaped(wanted), list(map(escape, values)), rng)
    titled = (
        f"<title>{title or 'Page ' + chr(ord('A') + n % 26)}</title>{body}" for n, (body, title) in enumerate(pages)
    )
    return tuple(Document(f"{n}.html", page, "html") for n, page in enumerate(titled))


def _escaped(facts: Sequence[Fact]) -> list[Fact]:
    return [Fact(*map(escape, fact)) for fact in facts]


def _listed(facts: list[Fact], values: Sequence[str], rng: random.Random) -> list[_Page]:
    whole, labelled = [(facts, _LAYOUTS)], [(facts[2:], _LABELLED)]
    overlapping = [(facts[: len(facts) // 2 + 2], _LAYOUTS), (facts[2:], _LAYOUTS)]
    return [
        _Page(rng.choice(layouts)(shown, rng))
        for some, layouts in rng.choice((whole, whole, labelled, overlapping))
        if (shown := [fact for fact in rng.sample(some, len(some)) if rng.random() < 0.95])
    ]


def _told(facts: list[Fact], values: Sequence[str], rng: random.Random) -> list[_Page]:
    """Each fact in a sentence of its own wording, among sentences that only seem to state one."""
    pages = [_Page("".join(f"<li>{fact.name}" for fact in facts))] * rng.randint(0, 1)
    for name, label, value in facts[rng.choice((0, 2)) :]:
        label = " ".join(word for word in label.lower().split() if word not in GENERIC)
        words = {"name": name, "label": label, "value": value, "link": "in" if value[-1:].isdigit() else "by"}
        words |= {"head": label.rpartition(" ")[2], "part": rng.choice(_PARTS)}
        stating = _OF_VERBS if label.endswith(("ed", "born", "won")) else _OF_NOUNS
        for sentences, chance in ((stating, 0.85), (_ASIDES + _NEAR_MISSES * (" " in label), 0.35)):
            if label and rng.random() < chance:
                other = rng.choice([each for each in values if each != value] or ["nothing"])
                title, sentence = (part.format(**words, other=other) for part in rng.choice(sentences))
                pages.append(_Page(f"<p>{sentence[0].upper()}{sentence[1:]}</p>", title))
    return pages


def _crowded(facts: list[Fact], values: Sequence[str], rng: random.Random) -> list[_Page]:
    """A list of a wider kind, as cities are to capitals: the examples have several rows, and others any number."""
    rows = [fact for n, fact in enumerate(facts) if n < 2 or rng.random() < 0.3]
    for n, fact in enumerate(facts):
        rows += [fact._replace(value=rng.choice(values)) for _ in range(rng.randint(n < 2, 2))]
    rng.shuffle(rows)
    return [_Page(rng.choice((_table, _each(_LINES, "li")))(rows, rng))]
