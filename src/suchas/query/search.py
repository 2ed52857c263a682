"""One question put to one corpus: where its seeds stand, and what its `about` text names."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from suchas.arrays.ragged import distinct
from suchas.index.read.corpus import Corpus
from suchas.model import Seed
from suchas.query.about import Topic, phrases_of, read_about
from suchas.query.definitions import DefinitionFit
from suchas.query.effort import Effort
from suchas.query.listings import label_cover
from suchas.query.senses import SeedSenses, choose_senses
from suchas.text.folding import key
from suchas.text.inflection import forms
from suchas.text.names import variants, with_and_without, with_middle_initial
from suchas.text.tokens import term_hashes

_Found = TypeVar("_Found")

_MOST_PHRASE_SEARCHES = 200
_MOST_GUESSED = 12
_MOST_PLACES = 2000  # of one seed, evenly spaced

Features = dict[str, np.ndarray]
"""One value for each candidate, under names such as "wF.documents". A name left out, or NaN, is missing, not zero."""


@dataclass(frozen=True)
class Query:
    seeds: tuple[Seed, ...]
    about: str = ""
    negatives: tuple[str, ...] = ()
    top: int | None = None
    below: int = 0  # with no `top`, how many rows past the cut-off are wanted
    hidden: frozenset[str] = frozenset()  # the keys of names to leave out of the table
    all_columns: bool = False


class Search:
    """What every step may ask. Each part is worked out when a step first asks for it."""

    def __init__(self, query: Query, corpus: Corpus) -> None:
        self.query, self.corpus = query, corpus
        self.effort = Effort.for_corpus(corpus)
        self.accepted_terms: list[np.ndarray] = []  # of members that are no seeds of this query
        self._new_terms: dict[str, int] = {}
        self._shared: dict[Callable, Any] = {}

    def shared(self, work: Callable[[Search], _Found]) -> _Found:
        """`work(self)`, done once for all the steps that ask."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return self._shared[work]

    @cached_property
    def meaning(self) -> SeedSenses:
        seeds = self.query.seeds
        spellings = self._spellings([(seed.name, *seed.aliases) for seed in seeds])
        return choose_senses(self.corpus, [seed.name for seed in seeds], spellings, self.topics)

    @property
    def seed_terms(self) -> list[np.ndarray]:
        """For each seed, the terms that spell it, the surest first."""
        return self.meaning.terms

    @cached_property
    def negative_terms(self) -> list[np.ndarray]:
        return self._spellings([(name,) for name in self.query.negatives])

    @cached_property
    def all_seed_terms(self) -> np.ndarray:
        return distinct(np.concatenate(self.seed_terms))

    @cached_property
    def seed_places(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each seed, the spans of tokens that mention it, also where the chunker saw no term."""
        places, searches = [], 0
        for seed, terms in zip(self.query.seeds, self.seed_terms, strict=True):
            first = np.sort(self.corpus.mentions.gather(terms, _MOST_PLACES)[1])
            last = first + self.corpus.size_at[first]
            if not len(first) and (searches := searches + 1) <= _MOST_PHRASE_SEARCHES:
                first, size = self.corpus.search(seed.name)
                first = first[:: len(first) // _MOST_PLACES + 1]
                last = first + size
            places.append((first, last))
        return places

    @cached_property
    def topics(self) -> list[Topic]:
        return read_about(self.query.about, self.corpus)

    @cached_property
    def phrases(self) -> tuple[np.ndarray, np.ndarray]:
        return phrases_of(self.query.about, self.topics, self.corpus)

    @cached_property
    def definitions(self) -> DefinitionFit:
        return DefinitionFit(self.corpus.senses, self.meaning, self.topics)

    @cached_property
    def list_labels(self) -> tuple[np.ndarray, np.ndarray]:
        return label_cover(self.corpus, self.topics)

    @cached_property
    def kind(self) -> str:
        """What `about` calls one member: "county" for "counties of Ohio"."""
        return next((forms(topic.word)[-1] for topic in self.topics if topic.is_head), "")

    def up_to(self, rows: int) -> Search:
        """The same search, asking for at most this many rows."""
        narrowed = copy(self)
        narrowed.query = replace(self.query, top=self.query.top and min(self.query.top, rows))
        return narrowed

    def without_labels(self) -> Search:
        """The same search, as if no row had been accepted or rejected."""
        plain = copy(self)
        plain.accepted_terms, plain.negative_terms = [], []
        return plain

    def asking(self, query: Query) -> Search:
        """Another search of the same corpus, which numbers new names as this one does."""
        other = Search(query, self.corpus)
        other._new_terms = self._new_terms
        return other

    def hashes(self, terms: np.ndarray) -> np.ndarray:
        """What sorted terms are known by in every corpus."""
        known = int(np.searchsorted(terms, self.corpus.term_count))
        new = term_hashes(list(self._new_terms))[terms[known:] - self.corpus.term_count]
        return np.append(self.corpus.term_hashes(terms[:known]), new)

    def number(self, names: Sequence[str]) -> np.ndarray:
        """The term of each name. One that the corpus's vocabulary lacks gets a number past its end."""
        terms = self.corpus.terms(names)
        for n in np.flatnonzero(terms < 0).tolist():
            terms[n] = self._new_terms.setdefault(key(names[n]), self.corpus.term_count + len(self._new_terms))
        return terms

    def _spellings(self, names: Sequence[Sequence[str]]) -> list[np.ndarray]:
        spellings = [[*given, *variants(given[0])[1:], *with_and_without(given[0], self.kind)] for given in names]
        if len(names) <= _MOST_GUESSED:
            spellings = [found + self._with_initial(found) for found in spellings]
        guesses = [
            n >= len(given) and " " in one
            for given, found in zip(names, spellings, strict=True)
            for n, one in enumerate(found)
        ]
        known = self.corpus.terms([spelling for found in spellings for spelling in found])
        # Terms are known by their letters alone, and "T. Hanks" is not "thanks".
        guessed = np.flatnonzero(np.array(guesses, bool) & (known >= 0))
        known[guessed[self.corpus.shapes[known[guessed], 2] == 1]] = -1
        terms = iter(known.tolist())
        return [self._of_one_thing([next(terms) for _ in found]) for found in spellings]

    def _with_initial(self, spellings: list[str]) -> list[str]:
        """A two-word name that the corpus lacks, with a middle initial, if the corpus has it with just one."""
        guesses = with_middle_initial(spellings[0]) if self.corpus.terms(spellings[:1])[0] < 0 else []
        known = np.flatnonzero(self.corpus.terms(guesses) >= 0)
        return [guesses[n] for n in known.tolist()] if len(distinct(known // 2)) == 1 else []

    def _of_one_thing(self, terms: list[int]) -> np.ndarray:
        """The spellings that the sources do not tell apart from the surest: "John Quincy Adams" is not "John Adams"."""
        surest, *others = [term for term in dict.fromkeys(terms) if term >= 0] or [-1]
        kept = [term for term in others if not self.corpus.are_apart(surest, term)]
        return np.array([surest, *kept] if surest >= 0 else [], np.int64)
