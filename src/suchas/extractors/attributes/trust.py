"""Learn how reliable each route is from the cells that are known, and the cells from the reliable routes.

The seeds start it. After that a route is also judged by what other documents say of the same members, never by its
own document, so that no source vouches for itself.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.extractors.attributes.question import Question
from suchas.extractors.attributes.sightings import Sightings
from suchas.extractors.attributes.strips import among
from suchas.index.corpus import Corpus
from suchas.index.ragged import changes, distinct, find, highest, places
from suchas.text.tokens import mix

_ROUNDS = 3
_SUREST = 0.97
_SEED_WEIGHT = 1.0
FAINT = 0.25  # a sighting under this is no evidence, however many there are
_REPEATS = 0.8  # the n-th document that agrees counts 1 / n ** _REPEATS


@dataclass(frozen=True)
class Beliefs:
    reliability: np.ndarray  # by sighting
    cell: np.ndarray  # by sighting: its pair of member and value
    member: np.ndarray  # by pair
    strength: np.ndarray  # by pair
    score: np.ndarray  # by pair: its chance of being right, given its strongest rival


def number(hashes: np.ndarray) -> tuple[int, np.ndarray]:
    """How many distinct hashes there are, and a number for each. The low bits give way to an index, for a plain sort."""
    bits = np.uint64(max(len(hashes), 1).bit_length())
    packed = np.sort(hashes >> bits << bits | np.arange(len(hashes), dtype=np.uint64))
    numbers = np.empty(len(hashes), np.int64)
    begins = changes(packed >> bits)
    numbers[(packed & (np.uint64(1) << bits) - np.uint64(1)).astype(np.int64)] = np.cumsum(begins) - 1
    return int(np.count_nonzero(begins)), numbers


class _Routes:
    def __init__(self, seen: Sightings) -> None:
        self.sighting = np.concatenate([way.sighting for way in seen.routes])
        self.count, self.route = number(np.concatenate([way.route for way in seen.routes]))
        sizes = [len(way.sighting) for way in seen.routes]
        self.doubt = np.zeros(self.count)
        self.doubt[self.route] = np.repeat([way.doubt for way in seen.routes], sizes)
        priors = [np.broadcast_to(way.prior, size) for way, size in zip(seen.routes, sizes, strict=True)]
        self.prior = highest(self.route, np.concatenate(priors), self.count)
        # A route that reaches one member only can teach nothing.
        member = seen.member[self.sighting]
        some = np.zeros(self.count, np.int64)
        some[self.route] = member
        useful = self.prior > 0
        useful[self.route[member != some[self.route]]] = True
        kept = useful[self.route]
        self.sighting, self.route, member = self.sighting[kept], self.route[kept], member[kept]
        # Each member has one say on a route, however often the route reaches it.
        _, visit = number(mix(self.route, member))
        self.share = 1 / np.bincount(visit)[visit]

    def reliability(self, right: np.ndarray, known: np.ndarray) -> np.ndarray:
        """That of each sighting's best route, given how far each sighting is known, and known to be right."""
        hits, trials = (np.bincount(self.route, self.share * x[self.sighting], self.count) for x in (right, known))
        # A label is worth what it has proved to be worth elsewhere: "Film" may head any film of an actor's.
        tried = np.minimum(trials, 1) * self.prior**2
        worth = (1 + (tried * hits / np.maximum(trials, 1e-9)).sum()) / (1 + tried.sum())
        doubt = self.doubt / np.maximum(hits, 1)
        rates = np.minimum((hits + doubt * self.prior * worth) / (trials + doubt), _SUREST)
        return highest(self.sighting, rates[self.route], len(right))


class _Votes:
    def __init__(self, corpus: Corpus, seen: Sightings) -> None:
        self.pairs, self.pair = number(mix(seen.identity, seen.member))
        self.member = np.zeros(self.pairs, np.int64)
        self.member[self.pair] = seen.member
        self.docs = corpus.docs_at(seen.first)

    def count(self, reliability: np.ndarray) -> None:
        strong = np.flatnonzero(reliability >= FAINT)
        keys = self.pair[strong] << 32 | self.docs[strong]
        self._keys = distinct(keys)
        said = highest(np.searchsorted(self._keys, keys), reliability[strong], len(self._keys))
        pair = self._keys >> 32
        order = np.lexsort((-said, pair))
        said[order] = pooled(said[order], places(pair))
        self._said = np.append(said, 0)
        self.strength = np.bincount(pair, said, self.pairs + 1)
        live = distinct(pair)
        live = live[np.lexsort((-self.strength[live], self.member[live]))]
        rank = places(self.member[live])
        first, second = (np.full(self.member.max(initial=0) + 1, self.pairs) for _ in range(2))
        first[self.member[live[rank == 0]]], second[self.member[live[rank == 1]]] = live[rank == 0], live[rank == 1]
        self.rival = np.where(first[self.member] == np.arange(self.pairs), second[self.member], first[self.member])

    def elsewhere(self, pair: np.ndarray) -> np.ndarray:
        """The strength that each sighting's document leaves to one pair."""
        left = self.strength[pair]
        at = np.flatnonzero(left)
        left[at] -= self._said[find(self._keys, pair[at] << 32 | self.docs[at])]
        return np.maximum(left, 0)


def believe(corpus: Corpus, question: Question, seen: Sightings) -> Beliefs:
    routes, votes = _Routes(seen), _Votes(corpus, seen)
    is_seed = among(question.seeds, seen.member)
    given = among(distinct(mix(question.examples.identity, question.examples.member)), mix(seen.identity, seen.member))
    right, known = _SEED_WEIGHT * given, _SEED_WEIGHT * is_seed
    for left in reversed(range(_ROUNDS + 1)):
        reliability = routes.reliability(right, known)
        votes.count(reliability)
        if not left or not votes.strength.any():
            break
        own, other = votes.elsewhere(votes.pair), votes.elsewhere(votes.rival[votes.pair])
        sure = np.clip((1 - np.exp(-np.maximum(own, other)) - 0.45) / 0.4, 0, 1)
        known = np.where(is_seed, known, sure)
        right = np.where(is_seed, right, sure * _share(own, other))
    strength = votes.strength[:-1]
    score = (1 - np.exp(-strength)) * _share(strength, votes.strength[votes.rival])
    return Beliefs(reliability, votes.pair, votes.member, strength, score)


def _share(own: np.ndarray, other: np.ndarray) -> np.ndarray:
    return own**2 / np.maximum(own**2 + other**2, 1e-9)


def pooled(reliability: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """What each document adds to a value's strength, given how many stronger ones agree."""
    return -np.log1p(-reliability) / (1 + rank) ** _REPEATS
