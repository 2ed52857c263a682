"""Learn how reliable each route is from the cells that are known, and the cells from the reliable routes.

The seeds start it. After that a route is also judged by what other documents say of the same members, never by its
own document, so that no source vouches for itself.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.extractors.attributes.question import Question
from suchas.extractors.attributes.shapes import Kind
from suchas.extractors.attributes.sightings import Sightings
from suchas.extractors.attributes.strips import among
from suchas.index.corpus import Corpus
from suchas.index.ragged import changes, distinct, find, highest, places
from suchas.text.tokens import mix

_ROUNDS = 4
_SETTING = (-7, -3, 4, 8)  # the words around a value that tell copied text
_USUAL_SIGHTINGS = 12
_USUAL_SHARE = 0.015
_SLACK = 0.15
_LEAST_PROOF = 0.5
_MOST_PATTERN_PROOF = 2
_PRIOR_WEIGHT = 5
_GROUNDED = 0.5
_PROVEN = 0.85
_MISS_POWER = 1.5
_STEP = 0.5
_TEACHING = 0.45
_TEACHING_SPAN = 0.4
_SUREST = 0.97
FAINT = 0.25  # a sighting under this is no evidence, however many there are
_REPEATS = 0.9  # the n-th document that agrees counts 1 / n ** _REPEATS


@dataclass(frozen=True)
class Beliefs:
    reliability: np.ndarray  # by sighting
    cell: np.ndarray  # by sighting: its pair of member and value
    member: np.ndarray  # by pair
    strength: np.ndarray  # by pair
    doc: np.ndarray  # by sighting: the document that it counts for
    score: np.ndarray  # by pair: its chance of being right, given its strongest rival


def number(hashes: np.ndarray) -> tuple[int, np.ndarray]:
    """How many distinct hashes there are, and a number for each. The low bits give way to an index, for a plain sort."""
    bits = np.uint64(max(len(hashes), 1).bit_length())
    packed = np.sort(hashes >> bits << bits | np.arange(len(hashes), dtype=np.uint64))
    numbers = np.empty(len(hashes), np.int64)
    begins = changes(packed >> bits)
    numbers[(packed & (np.uint64(1) << bits) - np.uint64(1)).astype(np.int64)] = np.cumsum(begins) - 1
    return int(np.count_nonzero(begins)), numbers


def _surprise(question: Question, seen: Sightings) -> np.ndarray:
    """Meeting the right year means less if it is one that stands near every member."""
    _, value = number(mix(seen.identity, 0))
    _, pair = number(mix(seen.identity, seen.member))
    if question.shape.kind is Kind.TEXT:
        return np.clip(np.sqrt(_USUAL_SIGHTINGS / np.bincount(pair)[pair]), 0.4, 1)
    others = np.bincount(value)[value] - np.bincount(pair)[pair]
    return np.clip(np.sqrt(_USUAL_SHARE * (len(seen) + 100) / (others + 1)), 0.7, 2.2)


class _Routes:
    def __init__(self, question: Question, seen: Sightings) -> None:
        self.sighting = np.concatenate([way.sighting for way in seen.routes])
        self.count, self.route = number(np.concatenate([way.route for way in seen.routes]))
        sizes = [len(way.sighting) for way in seen.routes]
        doubts, priors, roaming = (
            np.concatenate(
                [np.broadcast_to(getattr(way, name), size) for way, size in zip(seen.routes, sizes, strict=True)]
            )
            for name in ("doubt", "prior", "roaming")
        )
        self.doubt = np.bincount(self.route, doubts) / np.bincount(self.route)
        self.prior = highest(self.route, priors, self.count)
        self.roaming = np.bincount(self.route, roaming) > 0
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
        reach = np.bincount(self.route, self.share, self.count)
        _, answer = number(mix(seen.identity[self.sighting], self.route))
        _, reply = number(mix(answer, visit))
        # A route that gives a member several values is right about one of them at most.
        agreed = np.bincount(reply, self.share)[reply]
        steady = (1 + np.bincount(self.route, self.share * agreed, self.count)) / (1 + reach)
        self.ceiling = np.minimum(steady + (1 if question.is_plural else _SLACK), _SUREST)
        # "is an American" is right about half of all teams' leagues, and tells nothing.
        stock = (np.bincount(answer, self.share)[answer] - self.share * 0 - agreed) / np.maximum(reach[self.route], 1)
        self.credit = self.share * np.where(roaming[kept], 1 - stock**2, 1)
        self.surprise = _surprise(question, seen)[self.sighting]

    def reliability(self, right: np.ndarray, known: np.ndarray) -> np.ndarray:
        """That of each sighting's best route, given how far each sighting is known, and known to be right."""
        earned = self.credit * right[self.sighting]
        hits = np.bincount(self.route, earned, self.count)
        trials = hits + np.bincount(self.route, self.share * (known - right)[self.sighting], self.count)
        # A label is worth what it has proved to be worth elsewhere: "Film" may head any film of an actor's.
        tried = np.minimum(trials, 1) * self.prior**2 * ~self.roaming
        worth = (1 + (tried * hits / np.maximum(trials, 1e-9)).sum()) / (1 + tried.sum())
        proof = np.bincount(self.route, earned * self.surprise, self.count)
        doubt = self.doubt / np.clip(proof, _LEAST_PROOF, np.where(self.roaming, _MOST_PATTERN_PROOF, np.inf))
        held = doubt + _PRIOR_WEIGHT * self.prior
        rates = np.minimum(
            (hits + held * self.prior * np.where(self.roaming, 1, worth)) / (trials + held), self.ceiling
        )
        return highest(self.sighting, rates[self.route], len(right))


class _Votes:
    def __init__(self, corpus: Corpus, seen: Sightings) -> None:
        self.pairs, self.pair = number(mix(seen.identity, seen.member))
        self.member = np.zeros(self.pairs, np.int64)
        self.member[self.pair] = seen.member
        self.docs = originals(corpus, seen.first, self.pair)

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


def originals(corpus: Corpus, tokens: np.ndarray, pair: np.ndarray) -> np.ndarray:
    """The document of each sighting or, for copied text, the first that has it under the same site or title."""
    docs, setting = corpus.docs_at(tokens), pair
    for step in _SETTING:
        setting = mix(setting, corpus.word_at.take(tokens + step, mode="clip"))
    for shared in (corpus.doc_sites[docs], corpus.doc_subjects[docs]):
        count, copy = number(mix(setting, shared))
        first = np.full(count, len(corpus.doc_sites))
        np.minimum.at(first, copy, docs)
        docs = first[copy]
    return docs


def believe(corpus: Corpus, question: Question, seen: Sightings) -> Beliefs:
    routes, votes = _Routes(question, seen), _Votes(corpus, seen)
    is_seed = among(question.seeds, seen.member)
    given = among(distinct(mix(question.examples.identity, question.examples.member)), mix(seen.identity, seen.member))
    right, known = given.astype(float), is_seed.astype(float)
    for left in reversed(range(_ROUNDS + 1)):
        reliability = routes.reliability(right, known)
        if left == _ROUNDS:
            grounded = reliability >= _GROUNDED
        if not left:
            break
        votes.count(reliability * (grounded | (reliability >= _PROVEN)))
        if not votes.strength.any():
            break
        own, other = votes.elsewhere(votes.pair), votes.elsewhere(votes.rival[votes.pair])
        share = _share(own + pooled(reliability, own > 0), other)
        hit, miss = _sure(own) * share, _sure(other) * (1 - share) ** _MISS_POWER
        # Half a step, or two sources that disagree would take turns at discrediting each other.
        known = np.where(is_seed, known, known + _STEP * (hit + miss - known))
        right = np.where(is_seed, right, right + _STEP * (hit - right))
    votes.count(reliability)
    strength = votes.strength[:-1]
    score = (1 - np.exp(-strength)) * _share(strength, votes.strength[votes.rival])
    return Beliefs(reliability, votes.pair, votes.member, strength, votes.docs, score)


def _sure(strength: np.ndarray) -> np.ndarray:
    return np.clip((1 - np.exp(-strength) - _TEACHING) / _TEACHING_SPAN, 0, 1)


def _share(own: np.ndarray, other: np.ndarray) -> np.ndarray:
    return own**2 / np.maximum(own**2 + other**2, 1e-9)


def pooled(reliability: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """What each document adds to a value's strength, given how many stronger ones agree."""
    return -np.log1p(-reliability) / (1 + rank) ** _REPEATS
