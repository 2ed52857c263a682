"""The words of `about`, as terms of one corpus."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

import numpy as np

from suchas.arrays.ragged import distinct, highest, numbered
from suchas.index.read.corpus import Corpus
from suchas.text.inflection import forms, relatives
from suchas.text.tokens import Tokens, Word
from suchas.text.wordlists import COUNTS, PLACES_AND_PEOPLES

_IRREGULAR = {word: line.split() for line in PLACES_AND_PEOPLES.replace("\n", " ").split(",") for word in line.split()}
_MOST_STATED = 300
_MOST_WORDS = 16


@dataclass(frozen=True)
class Topic:
    """One word of `about`."""

    word: str
    terms: np.ndarray  # its inflected forms that the corpus has
    related: np.ndarray  # those, words of the same stem, and initialisms that it is part of
    weight: float  # its inverse frequency
    is_head: bool  # "countries" in "African countries" and in "Countries of Africa"


def read_about(about: str, corpus: Corpus) -> list[Topic]:
    about = about.replace("U.S.", "US").replace("U.K.", "UK")
    tokens = Tokens(about)
    words = [about[start:end] for start, end in zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)]
    small = tokens.is_a(Word.FUNCTION_WORDS)[: len(words)].tolist()
    # Where the other words are in lower case, a capital makes a name of a function word: "albums by The Who".
    has_names = any(word.islower() and not is_small for word, is_small in zip(words, small, strict=True))
    for n, (word, is_article) in enumerate(zip(words, tokens.is_a(Word.ARTICLES), strict=True)):
        small[n] &= word not in _IRREGULAR and not (has_names and n > 0 and word.istitle() and not is_article)
    content = [n for n in range(len(words)) if not small[n]]
    # "Africa" in "Africa's rivers" ends no phrase.
    ends = (n for n in content if n + 1 == len(words) or (small[n + 1] and about[tokens.ends[n]] not in "'’"))
    head, initials, topics = next(ends, -1), _initialisms(words), []
    for n in content:
        inflected = forms(words[n])
        found = corpus.terms([*inflected, *relatives(words[n]), *initials.get(n, ()), *_IRREGULAR.get(words[n], ())])
        terms, related = (distinct(some[some >= 0]) for some in (found[: len(inflected)], found))
        frequency = int(corpus.occurrences.sizes(related).sum())
        weight = float(np.log((len(corpus.word_at) + 1) / (frequency + 1)))
        topics.append(Topic(words[n], terms, related, weight, n == head))
    return topics


def phrases_of(about: str, topics: Sequence[Topic], corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The sorted terms that `about` holds, such as "Wu-Tang Clan", and the share of its weight that each covers."""
    words = re.findall(r"\w+", about)[:_MOST_WORDS]
    weights = {topic.word: topic.weight for topic in topics}
    spans = [words[start:end] for start, end in combinations(range(len(words) + 1), 2)]
    spelt = [(form, sum(weights.get(word, 0) for word in span)) for span in spans for form in forms(" ".join(span))]
    terms = corpus.terms([form for form, _ in spelt])
    shares = np.array([weight for _, weight in spelt]) / (sum(weights.values()) + 1e-9)
    known, which = numbered(terms[(terms >= 0) & (shares > 0)])
    return known, highest(which, shares[(terms >= 0) & (shares > 0)], len(known)).clip(max=1)


def stated_size(about: str) -> int | None:
    """How many members `about` seems to say that there are: "the seven deadly sins"."""
    counts = {word: count for count, word in enumerate(COUNTS.split(), 3)}
    numbers = (
        counts.get(word, int(word) if word.isdecimal() and len(word) < 4 else 0) for word in about.lower().split()
    )
    return next((number for number in numbers if 3 <= number <= _MOST_STATED), None)


def head_terms(topics: Sequence[Topic]) -> np.ndarray:
    return np.concatenate([np.zeros(0, np.int64), *(topic.terms for topic in topics if topic.is_head)])


def _initialisms(words: list[str]) -> dict[int, tuple[str]]:
    """For each word of a run of capitalised words, the run's initials: "NBA" for "National Basketball Association"."""
    found: dict[int, tuple[str]] = {}
    for capitalised, run in groupby(range(len(words)), lambda n: words[n].istitle()):
        places = list(run)
        if capitalised and len(places) > 1:
            found |= dict.fromkeys(places, ("".join(words[n][0] for n in places),))
    return found
