"""Label the lists and the candidates that come back from a trial, and sample the rows that are worth fitting."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best, changes, distinct
from suchas.network import Networks
from suchas.pipeline.passes import first_features, hopeful, propose, second_features
from suchas.query.search import Features, Search
from suchas.query.seed_lists import seed_lists
from suchas.ranking.feedback import SecondPass, lists_again, with_labels
from suchas.ranking.learned import Judge, beside_rivals
from suchas.ranking.rules import ConfidenceRanker
from suchas.steps import System, chances
from suchas.systems import default_parts
from suchas.text.tokens import stable_hash
from suchas.training.answers import Answers
from suchas.training.networks import Rows
from suchas.training.trials import Trial

# Most tasks are small sets with drawn questions, so two rarer kinds weigh more: a class that comes with questions,
# and a whole kind of thing that is asked for by examples alone.
_ASKED, _UNTITLED = 2.5, 1.6
_FIRST_SCREEN = 30
_LEVELLING = 0.7  # a class of ten times as many members weighs only twice as much
_MEMBERS, _OTHERS = 60, 110  # rows of one trial that are fitted, and twice as many for an open class
_REJECTING = 0.3  # the share of trials in which the likeliest wrong rows are rejected
_SHARPNESS = 6  # choosing a list gains this power of its F1


def list_rows(trial: Trial, search: Search, features: Features | None = None) -> Rows | None:
    """The lists that hold seeds, with their true quality for the set."""
    if trial.task.is_sample or (lists := search.shared(seed_lists)) is None:
        return None
    pool, answers = lists.pool, Answers(trial.task, search)
    right = pool.sum((answers.member(pool.terms) >= 0) * ~lists.is_seed)
    precision = right / np.maximum(pool.sum(answers.certainty(pool.terms) * ~lists.is_seed), 1)
    recall = (right / max(answers.size - len(trial.query.seeds), 1)).clip(max=1)
    f1 = 2 * precision * recall / (precision + recall + 1e-9)
    weights, targets = lists.features["most_seeds"] ** 3, np.stack([f1**_SHARPNESS, precision, recall, f1], axis=1)
    inputs = _compact(beside_rivals(features or lists.features))
    return Rows(trial.task.unit, inputs, targets, weights / weights.sum() ** 0.7)


@dataclass(frozen=True)
class Proposed:
    """All of one trial's candidates, with their first-pass features."""

    trial: Trial
    terms: np.ndarray
    features: Features

    @classmethod
    def of(cls, trial: Trial, judge: Judge) -> Proposed | None:
        """Names that only the record extractor read are left out: they have no features to learn from."""
        search, system = trial.search(), System(*default_parts(judge), ConfidenceRanker(()))
        if not len(search.all_seed_terms):
            return None
        candidates = propose(search, system)
        known = candidates.terms < search.corpus.term_count
        return cls(trial, candidates.terms[known], _compact(first_features(search, candidates, system), known))

    def first_rows(self) -> Rows:
        """A sample that favours what some extractor ranks high."""
        promise = np.zeros(len(self.terms))
        for values in (values for name, values in self.features.items() if name.endswith(".confidence")):
            promise += (values > 0) * _prominence(values) ** 2
        return self._sample(self.features, promise / (1 + promise), *self._labels(self.trial.search()))

    def second_list_rows(self, first_pass: Networks) -> Rows | None:
        search, first = self._reviewed(first_pass)
        if (lists := search.shared(seed_lists)) is None:
            return None
        rows = hopeful(search, self.terms, first)
        terms = self.terms[rows]
        return list_rows(self.trial, search, lists_again(lists, terms, *with_labels(search, terms, first[rows])))

    def second_rows(self, feedback: SecondPass) -> Rows:
        search, first = self._reviewed(feedback.first)
        features = self.features | second_features(search, self.terms, self.features, feedback, first)
        member, certainty = self._labels(search)
        asked = ~with_labels(search, self.terms, first)[1] & ~np.isnan(features["first.rank"])
        return self._sample(features, first, member, certainty * asked)

    def _reviewed(self, first_pass: Networks) -> tuple[Search, np.ndarray]:
        """The first chances; and the search, in some trials with its likeliest wrong rows rejected."""
        search, draw, is_narrowed = self.trial.search(), self._random(), self.trial.setting == "narrowed"
        first = chances(first_pass.predict(self.features, len(self.terms))[0])
        member, certainty = self._labels(search)
        strays = np.flatnonzero((member < 0) & (certainty == 1) & (first > (0.1 if is_narrowed else 0.4)))
        count = int(draw.choice([1, 1, 2, 3])) * (is_narrowed or draw.random() < _REJECTING)
        search.negative_terms = [self.terms[strays[best(first[strays], count)]]]
        return search, first

    def _labels(self, search: Search) -> tuple[np.ndarray, np.ndarray]:
        """Which member each candidate names or -1, and what that label counts for. The seeds teach nothing."""
        answers = Answers(self.trial.task, search)
        member, seeds = answers.member(self.terms), answers.member(search.all_seed_terms)
        given = np.isin(member, seeds[seeds >= 0]) | np.isin(self.terms, search.all_seed_terms)
        return member, answers.certainty(self.terms) * ~given

    def _sample(self, features: Features, chance: np.ndarray, member: np.ndarray, certainty: np.ndarray) -> Rows:
        """Rows drawn by how surprising their labels are, and weighted back.

        Within a trial, a row weighs by its rank alone. Were its label to sway that, the scores would not be chances.
        """
        right, task = member >= 0, self.trial.task
        screen = max(_FIRST_SCREEN, len(distinct(member[right])))
        weights = certainty * _prominence(chance, screen) * (_FIRST_SCREEN / screen) ** _LEVELLING
        # Of a member's spellings, only the likeliest need rank high.
        order = np.lexsort((-chance, member))
        weights[order[~changes(member[order]) & right[order]]] = 0
        weights *= _ASKED if task.asked and not task.corpus else 1
        weights *= _UNTITLED if task.is_open and not task.corpus and not self.trial.query.about else 1
        interest = np.where(right, 1.1 - chance, chance**0.7 + 0.002) * weights
        for side, count in ((right, _MEMBERS), (~right, _OTHERS)):
            interest[side] *= count * (1 + task.is_open) / (interest[side].sum() + 1e-12)
        rows = np.flatnonzero(self._random().random(len(right)) < interest)
        return Rows(task.unit, _compact(features, rows), right[rows, None], weights[rows] / interest[rows].clip(max=1))

    def _random(self) -> np.random.Generator:
        return np.random.default_rng(stable_hash(repr(self.trial.query)))


def _prominence(scores: np.ndarray, screen: int = _FIRST_SCREEN) -> np.ndarray:
    """From 1 down, and a half at rank `screen`. Past that, each tenfold stretch of ranks weighs about the same."""
    return screen / (screen + np.searchsorted(np.sort(-scores), -scores, "right"))


def _compact(features: Features, rows: np.ndarray | slice = slice(None)) -> Features:
    """Thousands of trials are held in memory, so their features have half precision."""
    matrix = np.array([values[rows] for values in features.values()], np.float32)
    return dict(zip(features, matrix.clip(-6e4, 6e4).astype(np.float16), strict=True))
