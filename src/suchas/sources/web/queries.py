"""What is sent to a search engine.

The first queries are those of Bing et al. 2013, section 3: two seeds' names, the category's nouns and "list".
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations

from suchas.model import Seed
from suchas.text.names import strip_qualifier
from suchas.text.wordlists import CONNECTORS, STOP_WORDS

PAIRS = 5
_CONNECTORS = frozenset(CONNECTORS.split())
_WORD = re.compile(r"[^\s\"“”()|:;,!<>*?~\\-]+")  # without the signs that engines read as operators
_PARTICIPLE = re.compile(r"[a-z]{3,}[^e]ed")
# Brave takes 50 words and 400 characters.
_NAME_WORDS, _NAME_CHARS, _NOUNS, _NOUN_CHARS, _PLAIN_WORDS = 15, 100, 6, 25, 14


def seed_pairs(seeds: Sequence[Seed]) -> list[tuple[Seed, Seed]]:
    """Pairs of the first seeds. They share no seed while there are enough, so one obscure name spoils one query."""
    best = seeds[: 2 * PAIRS]
    apart = list(zip(best[::2], best[1::2], strict=False))
    return (apart + [pair for pair in combinations(best, 2) if pair not in apart])[:PAIRS]


def nouns(about: str) -> list[str]:
    """The likely nouns of `about`: every word but the function words and participles."""
    found = _WORD.findall(about)
    is_noun = (word for word in found if word.isupper() or word.lower() not in STOP_WORDS | {"list"})
    return [word[:_NOUN_CHARS] for word in is_noun if not _PARTICIPLE.fullmatch(word)][:_NOUNS]


def synthetic_query(names: Sequence[Seed], optional_terms: Sequence[str]) -> str:
    """Each name as a phrase that a page must hold, and then words that it may hold."""
    return " ".join([*(_phrase(seed.name) for seed in names), *optional_terms])


def plain_query(*texts: str) -> str:
    """The words of `texts`, unquoted, so that the engine may match another spelling."""
    found = (word for text in texts for word in _WORD.findall(text) if word.lower() not in _CONNECTORS)
    return " ".join([word[:_NOUN_CHARS] for word in found][:_PLAIN_WORDS])


def looser_queries(pairs: Sequence[tuple[Seed, Seed]], about: str) -> list[str]:
    """For seeds that few pages name together as they are spelt: no other words, then no quotes, then one name."""
    first, terms = pairs[0], nouns(about)
    return [
        *(synthetic_query(pair, []) for pair in pairs),
        plain_query(*(strip_qualifier(seed.name) for seed in first), *terms),
        *(synthetic_query([seed], terms) for seed in first),
    ]


def _phrase(name: str) -> str:
    """Quoted, so that nothing in a name acts as an operator."""
    words = re.sub(r"[\"“”„\\]", " ", strip_qualifier(name)).split()
    return f'"{" ".join(words[:_NAME_WORDS])[:_NAME_CHARS]}"'
