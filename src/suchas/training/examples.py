"""Label the lists and the candidates that come back from a trial, and sample the rows that are worth fitting."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best, changes
from suchas.network import Networks
from suchas.pipeline.passes import first_features, hopeful, propose, second_features
from suchas.query.search import Features, Search
from suchas.query.seed_lists import seed_lists
from suchas.ranking.ends import Cuts
from suchas.ranking.feedback import SecondPass, lists_again, undecided, with_labels
from suchas.ranking.learned import Judge, beside_rivals, second_odds
from suchas.ranking.rules import ConfidenceRanker
from suchas.steps import System, chances
from suchas.systems import default_parts
from suchas.text.tokens import stable_hash
from suchas.training.answers import Answers
from suchas.training.networks import Rows
from suchas.training.trials import Trial

_ASKED = 2.5  # most questions are drawn, and a class that comes with questions of its own weighs more
_FIRST_SCREEN = 30
_MEMBERS, _OTHERS = 60, 110  # rows of one trial that are fitted, and twice as many for an open class
_REJECTING = 0.3  # the share of trials in which the likeliest wrong rows are rejected
_SHARPNESS = 6  # choosing a list or a cut gains this power of its F1


def list_rows(trial: Trial, search: Search, features: Features | None = None) -> Rows | None:
    """The lists that hold seeds, with their true quality for the set."""
    if trial.task.is_sample or (lists := search.shared(seed_lists)) is None:
        return None
    pool, answers = lists.pool, Answers(trial.task, search)
    right = pool.sum((answers.member(pool.terms) >= 0) * ~lists.is_seed)
    precision = right / np.maximum(pool.sum(answers.certainty(pool.terms) * ~lists.is_seed), 1)
    recall = (right / max(answers.size - len(trial.query.seeds), 1)).clip(max=1)
    weights = lists.features["most_seeds"] ** 3
    inputs = _compact(beside_rivals(features or lists.features))
    return Rows(trial.task.unit, inputs, _qualities(precision, recall), weights / weights.sum() ** 0.7)


def _qualities(precision: np.ndarray, recall: np.ndarray) -> np.ndarray:
    """What a judge learns of each list or cut: the gain of choosing it, and its precision, recall and F1."""
    f1 = 2 * precision * recall / (precision + recall + 1e-9)
    return np.stack([f1**_SHARPNESS, precision, recall, f1], axis=1)


@dataclass(frozen=True)
class Proposed:
    """All of one trial's candidates, with their features so far."""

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

    def seen_again(self, feedback: SecondPass) -> Proposed:
        """The candidates that the second pass judges, with its features too."""
        search, first = self._reviewed(feedback.first)
        features = self.features | second_features(search, self.terms, self.features, feedback, first)
        rows = undecided(search, self.terms, features)
        return Proposed(self.trial, self.terms[rows], _compact(features, rows))

    def second_rows(self) -> Rows:
        first = chances(self.features["first.odds"].astype(float))
        return self._sample(self.features, first, *self._labels(self.trial.search()))

    def cut_rows(self, second_pass: Networks) -> Rows:
        """The places at which the ranking might be cut, with the true quality of the rows before each."""
        search, count = self.trial.search(), len(self.terms)
        scores = chances(second_odds(second_pass, self.features, count))
        cuts = Cuts(self.trial.query, self.features, scores, np.arange(count))
        member, certainty = (labels[cuts.rows] for labels in self._labels(search))
        is_new = np.isin(np.arange(count), np.unique(member, return_index=True)[1]) & (member >= 0) & (certainty > 0)
        is_wanted = is_new & (member < len(self.trial.task.members))
        right, wanted, wrong = (np.cumsum(of)[cuts.sizes - 1] for of in (is_new, is_wanted, certainty * (member < 0)))
        size = max(Answers(self.trial.task, search).size - len(self.trial.query.seeds), wanted[-1], 1)
        targets = _qualities(right / (right + wrong + 1e-9), wanted / size)
        return Rows(self.trial.task.unit, _compact(cuts.features), targets, np.ones(len(targets)))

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

        A row weighs by its rank alone. Were its label or its set's size to sway that, the scores would not be chances.
        """
        right, task = member >= 0, self.trial.task
        weights = certainty * _prominence(chance)
        # Of a member's spellings, only the likeliest need rank high.
        order = np.lexsort((-chance, member))
        weights[order[~changes(member[order]) & right[order]]] = 0
        weights *= _ASKED if task.asked and not task.corpus else 1
        interest = np.where(right, 1.1 - chance, chance**0.7 + 0.002) * weights
        for side, count in ((right, _MEMBERS), (~right, _OTHERS)):
            interest[side] *= count * (1 + task.is_open) / (interest[side].sum() + 1e-12)
        rows = np.flatnonzero(self._random().random(len(right)) < interest)
        return Rows(task.unit, _compact(features, rows), right[rows, None], weights[rows] / interest[rows].clip(max=1))

    def _random(self) -> np.random.Generator:
        return np.random.default_rng(stable_hash(repr(self.trial.query)))


def _prominence(scores: np.ndarray) -> np.ndarray:
    """From 1 down, and a half at the end of the first screen. Past that, each tenfold stretch weighs about the same."""
    return _FIRST_SCREEN / (_FIRST_SCREEN + np.searchsorted(np.sort(-scores), -scores, "right"))


def _compact(features: Features, rows: np.ndarray | slice = slice(None)) -> Features:
    """Thousands of trials are held in memory, so their features have half precision."""
    matrix = np.array([values[rows] for values in features.values()], np.float32)
    return dict(zip(features, matrix.clip(-6e4, 6e4).astype(np.float16), strict=True))
