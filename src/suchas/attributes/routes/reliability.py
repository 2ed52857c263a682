"""How often each route is right, estimated from few known values."""

from __future__ import annotations

import numpy as np

from suchas.arrays.pairs import distinct_pairs
from suchas.arrays.ragged import distinct, highest
from suchas.attributes.routes.candidates import ValueCandidates, number
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.windows import among
from suchas.text.tokens import mix

_SUREST = 0.97
_SLACK = 0.15  # by which a route may be better than its own steadiness, or than the seeds find it
_ROLL_COVERAGE, _OFF_ROLL = 0.6, 0.55
_CROWDING = 0.3
_PRIOR_WEIGHT = 5  # the trials that a prior of 1 would be worth
# Hits dispel a route's doubt. Patterns of language are so many that some always run lucky, so theirs never goes.
_LEAST_PROOF, _MOST_PATTERN_PROOF = 0.4, 2
# A hit is worth less if the value is seen more often than this: as a share of others' values, or beside its member.
_USUAL_SHARE, _USUAL_CANDIDATES = 0.015, 5


class RouteTable:
    """Every step along a route to a candidate. A member has one say on a route, however often it is reached."""

    def __init__(self, question: Question, seen: ValueCandidates) -> None:
        self.of_seed = among(question.seeds, seen.member)
        self.given = among(question.given, mix(seen.identity, seen.member))
        self._candidate = np.concatenate([way.candidate for way in seen.routes])
        self._count, self._route = number(np.concatenate([way.route for way in seen.routes]))
        doubt, prior, roaming = (
            np.concatenate([np.broadcast_to(getattr(way, name), len(way.route)) for way in seen.routes])
            for name in ("doubt", "prior", "roaming")
        )
        self._doubt = self._total(doubt) / np.bincount(self._route)
        self._prior, self._roaming = highest(self._route, prior, self._count), self._total(roaming) > 0

        _, visit = number(mix(self._route, seen.member[self._candidate]))
        _, answer = number(mix(seen.identity[self._candidate], self._route))
        _, reply = number(mix(answer, visit))
        self._say = 1 / np.bincount(visit)[visit]
        reach, agreed = self._total(self._say), np.bincount(reply, self._say)[reply]
        # "is an American" is right about the league of half of all baseball teams, and tells nothing.
        stock = (np.bincount(answer, self._say)[answer] - agreed) / reach[self._route]
        # Likewise "HDI (2004)", of every country that joined a union in that year.
        self._credit = self._say * (1 - (stock**2 if question.dates_members else roaming * stock**3))
        self._surprise = _surprise(question, seen)[self._candidate]
        # A route that gives a member several values is right about one of them at most.
        steady = 1 if question.is_plural else (1 + self._total(self._say * agreed)) / (1 + reach)
        # Nor can it say which: a list of cities gives most states one, their capital, and the largest states many.
        crowded = (question.shape.kind is Kind.TEXT and not question.is_plural) & (self._prior[self._route] == 0)
        self._sole = np.where(crowded, agreed**_CROWDING, 1)
        hits, trials = (self._total(self._say * flags[self._candidate]) for flags in (self.given, self.of_seed))
        self._ceiling = np.minimum(np.minimum(steady, (hits + 1) / (trials + 1)) + _SLACK, _SUREST)
        self._heeded = self._beside_roll(question, seen, hits, trials) if question.dates_members else 1

    def _beside_roll(
        self, question: Question, seen: ValueCandidates, hits: np.ndarray, trials: np.ndarray
    ) -> np.ndarray:
        """The list that is most like the set and fits the seeds tells when each joined it.

        Other years of a member that it lists are likelier to be those of another prize, or of the ceremony.
        """
        member = seen.member[self._candidate]
        covered = self._total(self._say * question.accepted[member]) >= _ROLL_COVERAGE * question.accepted.sum()
        right = self.given[self._candidate]
        # One year may be met by chance, however many seeds share it.
        years = np.bincount(
            distinct_pairs(self._route[right], seen.identity[self._candidate[right]].astype(np.int64)).first,
            minlength=self._count,
        )
        fitting = np.flatnonzero(~self._roaming & covered & (years > 1) & (2 * hits >= trials))
        if not len(fitting):
            return np.ones(len(seen))
        on_roll = self._candidate[
            np.isin(self._route, fitting[self._doubt[fitting] <= 1.1 * self._doubt[fitting].min()])
        ]
        pairs = mix(seen.identity, seen.member)
        other = among(distinct(seen.member[on_roll]), seen.member) & ~among(distinct(pairs[on_roll]), pairs)
        return np.where(other, _OFF_ROLL, 1)

    def _total(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self._route, weights, self._count)

    def reliability(self, right: np.ndarray, known: np.ndarray) -> np.ndarray:
        """That of each candidate's best route, given how far each candidate is known, and known to be right."""
        earned = self._credit * right[self._candidate]
        hits = self._total(earned)
        trials = hits + self._total(self._say * (known - right)[self._candidate])
        # A label is worth what it has proved to be worth elsewhere: "Film" may head any film of an actor's.
        tried = np.minimum(trials, 1) * self._prior**2 * ~self._roaming
        worth = (1 + (tried * hits / np.maximum(trials, 1e-9)).sum()) / (1 + tried.sum())
        prior = self._prior * np.where(self._roaming, 1, worth)
        proof = self._total(earned * self._surprise)
        proof = np.clip(proof, _LEAST_PROOF, np.where(self._roaming, _MOST_PATTERN_PROOF, np.inf))
        held = self._doubt / proof + _PRIOR_WEIGHT * self._prior
        rates = np.minimum((hits + held * prior) / (trials + held), self._ceiling)
        return highest(self._candidate, rates[self._route] * self._sole, len(right)) * self._heeded


def _surprise(question: Question, seen: ValueCandidates) -> np.ndarray:
    """Meeting the right value means less if it is a year that stands near every member, or a name that is all over."""
    _, pair = number(mix(seen.identity, seen.member))
    beside = np.bincount(pair)[pair]
    if question.shape.kind is Kind.TEXT:
        return np.clip(np.sqrt(_USUAL_CANDIDATES / beside), 0.4, 1)
    _, value = number(mix(seen.identity, 0))
    others = np.bincount(value)[value] - beside
    return np.clip(np.sqrt(_USUAL_SHARE * (len(seen) + 100) / (others + 1)), 0.7, 2.2)
