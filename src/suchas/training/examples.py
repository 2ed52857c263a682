"""Label the lists and the candidates that come back from a trial, and sample the rows that are worth fitting."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from suchas.arrays.ragged import best, changes, distinct, find
from suchas.extractors.lists import ListExtractor
from suchas.extractors.lists.labels import Labels
from suchas.index.read.corpus import Corpus
from suchas.model import Seed
from suchas.pipeline.ranking import first_features, propose, second_features
from suchas.query.search import Features, Search
from suchas.ranking.feedback import SecondPass
from suchas.steps import System
from suchas.text.names import variants, with_and_without
from suchas.text.tokens import stable_hash
from suchas.training.tasks import Task, read_lines
from suchas.training.trials import Trial

# A name of unknown kind counts as wrong, but only this much. Real members are among them, yet only they hold the
# fragments and phrases that the ranker must learn to refuse (Elkan and Noto 2008).
_UNLABELLED = 0.06
_OPEN_CLASS, _OWN_CORPUS = 1.7, 2.5  # most tasks are closed sets, so these rarer kinds weigh more
_FIRST_SCREEN = 30
_MEMBERS, _OTHERS = 60, 130  # rows of one trial that are fitted
_REJECTING = 0.4  # the share of trials in which the likeliest wrong rows are rejected


@dataclass(frozen=True)
class Rows:
    """Labelled examples from one trial."""

    unit: str
    features: Features
    targets: Features
    weights: np.ndarray


def stack(examples: Sequence[Rows], names: Sequence[str]) -> np.ndarray:
    matrix = np.full((sum(len(rows.weights) for rows in examples), len(names)), np.nan, np.float32, order="F")
    start = 0
    for rows in examples:
        for column, name in enumerate(names):
            if name in rows.features:
                matrix[start : start + len(rows.weights), column] = rows.features[name]
        start += len(rows.weights)
    return matrix


class Answers:
    """Which terms of one corpus are members of a task's class, and how surely the others are not."""

    def __init__(self, task: Task, search: Search) -> None:
        self._task, self._search = task, search
        spellings = [_spellings(member, task, search.kind) for member in (*task.members, *task.rare)]
        terms = search.number([name for some in spellings for name in some])
        self._terms, first = np.unique(terms, return_index=True)
        self._members = np.repeat(np.arange(len(spellings)), list(map(len, spellings)))[first]
        self._tolerated = distinct(search.number(task.tolerated))
        held = distinct(self._members[self._terms < search.corpus.term_count])
        self.size = max(int(np.count_nonzero(held < len(task.members))), 1)

    def member(self, terms: np.ndarray) -> np.ndarray:
        """Which member each term names, or -1."""
        return np.append(self._members, -1)[find(self._terms, terms)]

    def certainty(self, terms: np.ndarray) -> np.ndarray:
        """What each term's label counts for."""
        known = np.full(len(terms), not self._task.judged)
        for file in self._task.judged:
            known |= find(_known(file, self._search.corpus), terms) >= 0
        wrong = np.where(known, 1, 0 if self._task.is_sample else _UNLABELLED) * (find(self._tolerated, terms) < 0)
        return np.where(self.member(terms) >= 0, 1.0, wrong)


def _spellings(member: Seed, task: Task, kind: str) -> list[str]:
    if task.judged or task.corpus:
        return [member.name, *member.aliases]
    longer = [spelling for spelling in variants(member.name) if len(spelling) > 8]
    return [member.name, *member.aliases, *longer, *with_and_without(member.name, kind)]


@lru_cache(maxsize=8)
def _known(file: Path, corpus: Corpus) -> np.ndarray:
    return distinct(corpus.terms(_names(file)))


_names = lru_cache(maxsize=4)(read_lines)


def list_rows(trial: Trial) -> Rows | None:
    search = Search(trial.query, trial.corpus)
    found = ListExtractor(lambda features, count: {}).seed_lists(search, Labels(search))
    if found is None or trial.task.is_sample or trial.is_narrowed:
        return None
    (pool, features), answers = found, Answers(trial.task, search)
    new = ~np.isin(pool.terms, search.all_seed_terms)
    right = pool.sum((answers.member(pool.terms) >= 0) * new)
    precision = right / np.maximum(pool.sum(answers.certainty(pool.terms) * new), 1)
    recall = (right / max(answers.size - len(trial.query.seeds), 1)).clip(max=1)
    targets = {"precision": precision, "recall": recall, "f1": 2 * precision * recall / (precision + recall + 1e-9)}
    return Rows(
        trial.task.unit, {name: v.astype(np.float32) for name, v in features.items()}, targets, np.ones(len(right))
    )


@dataclass(frozen=True)
class Labelled:
    """All of one trial's candidates, with their first-pass features."""

    trial: Trial
    terms: np.ndarray
    features: Features
    member: np.ndarray  # which member each names, or -1
    certainty: np.ndarray  # 0 for the seeds, which teach nothing

    @classmethod
    def of(cls, trial: Trial, system: System) -> Labelled | None:
        search = Search(trial.query, trial.corpus)
        if not len(search.all_seed_terms):
            return None
        candidates = propose(search, system)
        features, answers = first_features(search, candidates, system), Answers(trial.task, search)
        member, seeds = answers.member(candidates.terms), answers.member(search.all_seed_terms)
        given = np.isin(member, seeds[seeds >= 0]) | np.isin(candidates.terms, search.all_seed_terms)
        return cls(trial, candidates.terms, _compact(features), member, answers.certainty(candidates.terms) * ~given)

    def first_rows(self) -> Rows:
        """A sample that favours what some extractor ranks high."""
        promise = np.zeros(len(self.terms))
        for values in (values for name, values in self.features.items() if name.endswith(".confidence")):
            promise += (values > 0) * _prominence(values) ** 2
        return self.sample(self.features, promise / (1 + promise))

    def second_rows(self, feedback: SecondPass) -> Rows:
        """`feedback` has not seen this class."""
        first = feedback.first_chances(self.features, len(self.terms))
        search, chance = Search(self.trial.query, self.trial.corpus), self._random()
        strays = np.flatnonzero((self.member < 0) & (self.certainty == 1) & (first > 0.3))
        rejected = strays[
            best(first[strays], int(chance.integers(1, 4)) * (self.trial.is_narrowed or chance.random() < _REJECTING))
        ]
        search.negative_terms = [self.terms[rejected]]
        features = self.features | second_features(search, self.terms, feedback, first)
        asked = ~np.isin(self.terms, self.terms[rejected]) & ~np.isnan(features.get("first.rank", first))
        return replace(self, certainty=self.certainty * asked).sample(features, first)

    def sample(self, features: Features, chance: np.ndarray) -> Rows:
        """Rows drawn by how surprising their labels are, and weighted back.

        A row weighs by its rank alone. Were labels to sway the weights, the scores would not be chances.
        """
        right, task = self.member >= 0, self.trial.task
        # Of a member's spellings, only the likeliest need rank high.
        order = np.lexsort((-chance, self.member))
        weights = self.certainty.copy()
        weights[order[~changes(self.member[order]) & right[order]]] = 0
        weights *= _prominence(chance) * (_OWN_CORPUS if task.corpus else _OPEN_CLASS if task.judged else 1)
        interest = np.where(right, 1.1 - chance, chance**0.7 + 0.002) * weights
        for side, count in ((right, _MEMBERS), (~right, _OTHERS)):
            interest[side] *= count / (interest[side].sum() + 1e-12)
        rows = np.flatnonzero(self._random().random(len(right)) < interest)
        weights = weights[rows] / interest[rows].clip(max=1)
        return Rows(self.trial.task.unit, _compact(features, rows), {"member": 1.0 * right[rows]}, weights)

    def _random(self) -> np.random.Generator:
        return np.random.default_rng(stable_hash(repr(self.trial.query)))


def _prominence(scores: np.ndarray) -> np.ndarray:
    """From 1 down, so that ranks 10 to 100 weigh about as much as ranks 100 to 1,000."""
    return _FIRST_SCREEN / (_FIRST_SCREEN + np.searchsorted(np.sort(-scores), -scores, "right"))


def _compact(features: Features, rows: np.ndarray | slice = slice(None)) -> Features:
    """Thousands of trials are held in memory, so their features have half precision."""
    return {name: np.asarray(values)[rows].clip(-6e4, 6e4).astype(np.float16) for name, values in features.items()}
