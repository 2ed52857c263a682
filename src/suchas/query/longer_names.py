"""The longer names that short seeds may stand for. Beside "Nadal", "Murray" is Andy Murray."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from suchas.arrays.ragged import best, distinct, find, tally, totals
from suchas.index.read.corpus import Corpus
from suchas.text.names import is_surname_of

_MOST_WORDS = 2  # of a short name
_PLACES = 300  # of a short name, searched for longer ones
_TRIED = 4
_POSSIBLE, _USUAL = 0.08, 0.5  # shares of a short name's documents that also have the longer name
_LISTED_BESIDE = 0.25  # with more of their lists in common, the two are different things: "Sudan" and "South Sudan"
_ELSEWHERE = 2  # the documents that name no other seed count as so many, all together


class Longer(NamedTuple):
    term: int
    together: float  # the share of the short name's documents that have this one
    is_meant: bool  # whether it is the usual full name of a surname, so that no definition need say so


def longer_names(corpus: Corpus, names: Sequence[str], spellings: Sequence[np.ndarray]) -> list[list[Longer]]:
    """For each seed, the names that start or end with it and stand in its documents, above all beside other seeds."""
    places = [
        corpus.search(name) if len(name.split()) <= _MOST_WORDS else (corpus.mentions[terms[0]], 0)
        for name, terms in zip(names, spellings, strict=True)
    ]
    docs = [corpus.docs_at(first) for first, _ in places]
    named, seeds = tally(np.concatenate([np.zeros(0, np.int64), *map(distinct, docs)]))
    shared = named[seeds > 1]
    found, taken = [], np.concatenate([shared[:0], *spellings])
    for name, terms, (first, size), own in zip(names, spellings, places, docs, strict=True):
        is_shared = find(shared, own) >= 0
        longer = _holding(corpus, first, size, is_shared) if size else terms[:0]
        found.append(_fitting(corpus, name, terms, longer[~np.isin(longer, taken)], distinct(own[is_shared])))
    return found


def _holding(corpus: Corpus, places: np.ndarray, size: int, is_shared: np.ndarray) -> np.ndarray:
    """The terms that start or end with the words at some places, the commonest first."""
    samples = [some[:: 2 * len(some) // _PLACES + 1] for some in (places[is_shared], places[~is_shared])]
    places = np.concatenate(samples)
    which, token = corpus.mentions_within(places - 3, places + 1)
    end = token + corpus.size_at[token]
    holds = (end == places[which] + size) | (token == places[which]) & (end > places[which] + size)
    terms, times = totals(corpus.term_at[token[holds]].astype(np.int64), 1.0 + 4 * (which[holds] < len(samples[0])))
    return terms[best(times, len(terms))]


def _fitting(corpus: Corpus, name: str, spellings: np.ndarray, terms: np.ndarray, shared: np.ndarray) -> list[Longer]:
    """`shared` has the documents in which the name stands with another seed."""
    if not len(terms):
        return []
    defined = terms[np.bincount(corpus.senses.of(terms)[0], minlength=len(terms)) > 0]
    docs, lists = distinct(corpus.docs_at(corpus.mentions[spellings[0]])), corpus.listings[spellings[0]]
    # Where it never stands alone beside another seed, what stands there in its place is meant.
    beside, found = alone if len(alone := shared[find(docs, shared) >= 0]) else shared, []
    for term in dict.fromkeys([*terms[:2].tolist(), *defined[:_TRIED].tolist()]):
        mentions, listed = corpus.mentions[term], corpus.listings[term]
        its_docs = corpus.docs_at(mentions)
        overall = (np.isin(docs, its_docs).sum() + 0.5) / (len(docs) + 1)
        together = (np.isin(beside, its_docs).sum() + _ELSEWHERE * overall) / (len(beside) + _ELSEWHERE)
        if together < _POSSIBLE or np.isin(listed, lists).sum() > _LISTED_BESIDE * min(len(listed), len(lists)):
            continue
        first = mentions[:1].astype(np.int64)
        spelt = corpus.texts.spans(first, first + corpus.size_at[first])[0] if together >= _USUAL else ""
        if spelt[:1].isupper() and is_surname_of(name, spelt):
            found.append(Longer(term, together, is_meant=True))
        elif overall >= _POSSIBLE:  # "New York Mets" stands beside "Chicago" often, but is no name for New York
            found.append(Longer(term, min(together, overall), is_meant=False))
    return sorted(found, key=lambda longer: -longer.together)
