"""Lay a sheet out as small pages of a user's might. A large corpus has few that stand alone, or use these layouts."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from suchas.model import Document


class Fact(NamedTuple):
    name: str
    label: str
    value: str


_LINES = ("{name} - {value}", "{value}: {name}", "{name} ({value})", "{name}, {value}", "{value} ({name})")
_CARDS = ("<h3>{name}</h3><p>{label}: {value}</p>", "<dt>{name}</dt><dd>{value}</dd>")
_SENTENCES = (
    "The {label} of {name} is {value}.",
    "It is said that {value} is the {label} of {name}.",
    "We came to hear of {value}, the {label} of {name}, in the end.",
    "{name} has {value} as its {label}.",
    "The entry for {name} gives {value} without more ado.",
)


def _each(templates: Sequence[str], tag: str) -> Callable[[list[Fact], random.Random], str]:
    def lay_out(facts: list[Fact], rng: random.Random) -> str:
        template = rng.choice(templates)
        return "".join(f"<{tag}>{template.format(**fact._asdict())}</{tag}>" for fact in facts)

    return lay_out


def _table(facts: list[Fact], rng: random.Random, header: str = "") -> str:
    return f"<table>{header}" + "".join(f"<tr><td>{fact.name}<td>{fact.value}" for fact in facts) + "</table>"


def _headed_table(facts: list[Fact], rng: random.Random) -> str:
    return _table(facts, rng, f"<tr><th>Name<th>{facts[0].label}")


def _headings(facts: list[Fact], rng: random.Random) -> str:
    names = {fact.value: "".join(f"<li>{other.name}" for other in facts if other.value == fact.value) for fact in facts}
    return "".join(f"<h2>{value}</h2><ul>{items}</ul>" for value, items in names.items())


_LABELLED = (_headed_table, _headed_table, _each(_CARDS[:1], "div"), _each(_SENTENCES[:-1], "p"))
_LAYOUTS = (_table, _headed_table, _headings, _each(_LINES, "li"), _each(_CARDS, "div"), _each(_SENTENCES, "p"))


def lay_out(wanted: Sequence[Fact], others: Sequence[Sequence[Fact]], rng: random.Random) -> tuple[Document, ...]:
    """Pages for the `wanted` facts, mostly, and for each of the `others`. The first two facts are the examples'."""
    pages = []
    for facts in (*others, *[wanted] * (not others or rng.random() < 0.8)):
        whole, labelled = [(facts, _LAYOUTS)], [(facts[2:], _LABELLED)]
        overlapping = [(facts[: len(facts) // 2 + 2], _LAYOUTS), (facts[2:], _LAYOUTS)]
        for some, layouts in rng.choice((whole, whole, labelled, overlapping)):
            shown = [Fact(*map(escape, fact)) for fact in rng.sample(some, len(some)) if rng.random() < 0.95]
            pages += [rng.choice(layouts)(shown, rng)] if shown else []
    titled = (f"<title>Page {chr(ord('A') + n)}</title>{page}" for n, page in enumerate(pages))
    return tuple(Document(f"{n}.html", page, "html") for n, page in enumerate(titled))
