"""Which terms of one corpus are members of a task's class, and how surely the others are not."""

from __future__ import annotations

from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from suchas.arrays.ragged import distinct, find
from suchas.model import Seed
from suchas.query.search import Search
from suchas.text.inflection import forms
from suchas.text.names import variants, with_and_without
from suchas.text.tokens import term_hashes
from suchas.training.tasks import Task, read_lines

# A name of unknown kind counts as wrong, but only this much. Real members are among them, yet only they hold the
# fragments and phrases that the ranker must learn to refuse (Elkan and Noto 2008).
_UNLABELLED = 0.02


class Answers:
    def __init__(self, task: Task, search: Search) -> None:
        self._task, self._corpus = task, (corpus := search.corpus)
        hashes, members, tolerated = _spellings(task, "" if task.is_open else search.kind)
        self._terms, first = np.unique(corpus.terms_by_hash(hashes), return_index=True)
        self._members = np.where(self._terms >= 0, members[first], -1)
        self._tolerated = corpus.terms_by_hash(tolerated)
        self.size = max(len(distinct(self._members[(self._members >= 0) & (self._members < len(task.members))])), 1)

    def member(self, terms: np.ndarray) -> np.ndarray:
        """Which member each term names, or -1."""
        return np.append(self._members, -1)[find(self._terms, terms)]

    def certainty(self, terms: np.ndarray) -> np.ndarray:
        """What each term's label counts for."""
        task, corpus = self._task, self._corpus
        known = np.isin(terms, corpus.terms(task.strays))
        if not task.judged:
            known |= corpus.subject_of.sizes(terms) > 0 if task.is_sample else not task.strays
        for file in task.judged:
            known |= find(_known(file), corpus.term_hashes(terms)) >= 0
        wrong = np.where(known, 1, 0 if task.is_sample else _UNLABELLED)
        return np.where(self.member(terms) >= 0, 1.0, wrong * ~np.isin(terms, self._tolerated))


@lru_cache(maxsize=2)
def _spellings(task: Task, kind: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The hash of every spelling that counts as a member's, whose it is, and the hashes of the tolerated names."""

    def spell(member: Seed) -> list[str]:
        if task.judged or task.corpus or task.is_sample:
            return [member.name, *member.aliases]
        others = [spelling for spelling in variants(member.name) if len(spelling) > 8]
        others += forms(member.name)[1:2] if member.name.islower() else []
        return [member.name, *member.aliases, *others, *with_and_without(member.name, kind)]

    spellings = [spell(member) for member in (*task.members, *task.rare)]
    owners = np.repeat(np.arange(len(spellings)), list(map(len, spellings)))
    return term_hashes([name for some in spellings for name in some]), owners, term_hashes(task.tolerated)


@cache
def _known(file: Path) -> np.ndarray:
    return np.sort(term_hashes(read_lines(file)))
