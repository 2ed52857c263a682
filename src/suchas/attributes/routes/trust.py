"""Learn how reliable each route is from the cells that are known, and the cells from the reliable routes.

The seeds start it. After that a route is also judged by what other documents say of the same members, never by its
own document or a copy of it, so that no source vouches for itself.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.pairs import pack, unpack
from suchas.arrays.ragged import distinct, find, highest, numbered, places
from suchas.arrays.witnesses import discount
from suchas.attributes.routes.candidates import ValueCandidates, number
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.reliability import RouteTable
from suchas.attributes.routes.titles import series_of
from suchas.index.read.corpus import Corpus
from suchas.text.tokens import mix

FAINT = 0.33
"""A candidate under this is no evidence, however many there are."""

_ROUNDS = 3
# Only a candidate that the seeds or the column's name speak for, or whose route has proved itself, may judge others.
# Otherwise "capital" drifts to "any city there", which far more pages agree on.
_GROUNDED, _PROVEN = 0.5, 0.85
_TEACHING = 0.45, 0.85  # the chances between which a value comes to count as known
_MISS_POWER = 1.5  # a contradiction between equals counts for little against either
_DEPENDENCE = 0.9  # of the documents that agree on a value
_SETTING = (-7, -3, 4, 8)  # the words around a value that tell copied text


@dataclass(frozen=True)
class Beliefs:
    """A pair is a member and one value for it."""

    reliability: np.ndarray  # by candidate
    pair: np.ndarray  # by candidate
    doc: np.ndarray  # by candidate: the document that it counts for
    member: np.ndarray  # by pair
    strength: np.ndarray  # by pair: minus the log of the chance that all its candidates are wrong
    score: np.ndarray  # by pair: its chance of being right, given its strongest rival


def believe(corpus: Corpus, question: Question, seen: ValueCandidates) -> Beliefs:
    routes, votes = RouteTable(question, seen), _Votes(corpus, seen)
    right, known = routes.given.astype(float), routes.of_seed.astype(float)
    reliability = routes.reliability(right, known)
    grounded, judging = reliability >= _GROUNDED, question.accepted[seen.member] & ~routes.of_seed
    for _ in range(_ROUNDS if grounded.any() else 0):
        votes.count(reliability * (grounded | (reliability >= _PROVEN)))
        own, other = votes.elsewhere(votes.pair), votes.elsewhere(votes.rival[votes.pair])
        share = _share(own + pooled(reliability, own > 0), other)
        hit, miss = _sureness(own) * share, _sureness(other) * (1 - share) ** _MISS_POWER
        # Half a step, or two sources that disagree would take turns at discrediting each other.
        right = np.where(judging, (right + hit) / 2, right)
        known = np.where(judging, (known + hit + miss) / 2, known)
        reliability = routes.reliability(right, known)
    votes.count(reliability)
    strength = votes.strength[:-1]
    score = -np.expm1(-strength) * _share(strength, votes.strength[votes.rival])
    return Beliefs(reliability, votes.pair, votes.docs, votes.member, strength, score)


def pooled(reliability: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """What each document adds to a value's strength, given how many stronger ones agree."""
    return -np.log1p(-reliability) * discount(rank, _DEPENDENCE)


def _sureness(strength: np.ndarray) -> np.ndarray:
    low, high = _TEACHING
    return np.clip((-np.expm1(-strength) - low) / (high - low), 0, 1)


def _share(own: np.ndarray, other: np.ndarray) -> np.ndarray:
    return own**2 / np.maximum(own**2 + other**2, 1e-9)


class _Votes:
    """Each document has one vote on a pair. `strength` has a last entry of 0, for the rival of a pair with none."""

    def __init__(self, corpus: Corpus, seen: ValueCandidates) -> None:
        self._pairs, self.pair = number(mix(seen.identity, seen.member))
        self.member = np.zeros(self._pairs, np.int64)
        self.member[self.pair] = seen.member
        self.docs = _originals(corpus, seen.first, self.pair)

    def count(self, reliability: np.ndarray) -> None:
        strong = np.flatnonzero(reliability >= FAINT)
        keys = pack(self.pair[strong], self.docs[strong])
        self._keys = distinct(keys)
        said, pair = (
            highest(np.searchsorted(self._keys, keys), reliability[strong], len(self._keys)),
            unpack(self._keys).first,
        )
        order = np.lexsort((-said, pair))
        said[order] = pooled(said[order], places(pair))
        self._said = np.append(said, 0)
        self.strength = np.bincount(pair, said, self._pairs + 1).astype(float)
        live = distinct(pair)
        live = live[np.lexsort((-self.strength[live], self.member[live]))]
        rank = places(self.member[live])
        leaders = np.full((2, self.member.max() + 1), self._pairs)
        leaders[rank[rank < 2], self.member[live[rank < 2]]] = live[rank < 2]
        first, second = leaders[:, self.member]
        self.rival = np.where(first == np.arange(self._pairs), second, first)

    def elsewhere(self, pair: np.ndarray) -> np.ndarray:
        """For each candidate, the strength that one pair has without the candidate's document."""
        left = self.strength[pair]
        at = np.flatnonzero(left)
        left[at] -= self._said[find(self._keys, pack(pair[at], self.docs[at]))]
        return np.where(left > 1e-9, left, 0)


def _originals(corpus: Corpus, tokens: np.ndarray, pair: np.ndarray) -> np.ndarray:
    """The document that each candidate counts for: the first of its series, or the first that has the same text."""
    docs, setting = corpus.docs_at(tokens), pair
    for step in _SETTING:
        setting = mix(setting, corpus.word_at.take(tokens + step, mode="clip"))
    pages, page = numbered(docs)
    count, series = number(series_of(corpus, pages))
    docs = _first_of(series, count, pages)[page]
    for shared in (corpus.doc_sites[docs], corpus.doc_subjects[docs]):
        count, copy = number(mix(setting, shared))
        docs = _first_of(copy, count, docs)
    return docs


def _first_of(groups: np.ndarray, count: int, docs: np.ndarray) -> np.ndarray:
    first = np.full(count, docs.max())
    np.minimum.at(first, groups, docs)
    return first[groups]
