"""The synthetic query of Bing et al. 2013, section 3: two seeds' names, the category's nouns and "list"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations

from suchas.model import Seed
from suchas.text.names import strip_qualifier
from suchas.text.wordlists import FUNCTION_WORDS

PAIRS = 5
_FUNCTION_WORDS = frozenset(FUNCTION_WORDS.split())
_PARTICIPLE = re.compile(r"[a-z]{3,}[^e]ed")
# Brave takes 50 words and 400 characters.
_NAME_WORDS, _NAME_CHARS, _NOUNS, _NOUN_CHARS = 15, 100, 6, 25


def seed_pairs(seeds: Sequence[Seed]) -> list[tuple[Seed, Seed]]:
    """Pairs of the first seeds. They share no seed while there are enough, so one obscure name spoils one query."""
    best = seeds[: 2 * PAIRS]
    apart = list(zip(best[::2], best[1::2], strict=False))
    return (apart + [pair for pair in combinations(best, 2) if pair not in apart])[:PAIRS]


def nouns(about: str) -> list[str]:
    """With no tagger, every word but the function words and participles."""
    found = re.findall(r"[^\s\"“”()|:;,!<>*?~\\-]+", about)
    is_noun = (word for word in found if word.isupper() or word.lower() not in {*_FUNCTION_WORDS, "list"})
    return [word[:_NOUN_CHARS] for word in is_noun if not _PARTICIPLE.fullmatch(word)][:_NOUNS]


def synthetic_query(pair: tuple[Seed, Seed], optional_terms: Sequence[str]) -> str:
    return " ".join([*(_phrase(seed.name) for seed in pair), *optional_terms])


def _phrase(name: str) -> str:
    """Quoted, so that nothing in a name acts as an operator."""
    words = re.sub(r"[\"“”„\\]", " ", strip_qualifier(name)).split()
    return f'"{" ".join(words[:_NAME_WORDS])[:_NAME_CHARS]}"'
