"""How strongly terms go with the seeds: sparse scores, PMI, and summaries that any number of seeds can give."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from suchas.arrays.pairs import count_pairs
from suchas.arrays.ragged import changes, find
from suchas.index.build.contexts import pmi
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.query.search import Features, Search

_MOST_SEEDS = 32
_USUAL_QUOTA = 300
_LARGEST_QUOTA = 100_000


def quota(search: Search) -> int:
    """How many terms one extractor may propose."""
    return min(max(_USUAL_QUOTA, 2 * (search.query.top or 0) // 3), _LARGEST_QUOTA)


def budget(search: Search, usual: int) -> int:
    """How many entries of the index a step may read, if a usual query may read `usual`."""
    return int(usual * (quota(search) / _USUAL_QUOTA) ** 0.55)


@dataclass(frozen=True)
class SeedSample:
    """The seeds that a step works from: all that the corpus has, or a subset that their order does not affect."""

    numbers: list[int]  # among the query's seeds
    names: list[str]
    terms: np.ndarray  # their spellings
    owner: np.ndarray  # which of the sample each spelling belongs to

    @classmethod
    def of(cls, search: Search) -> SeedSample:
        seeds, spellings = search.query.seeds, search.seed_terms
        found = [n for n, terms in enumerate(spellings) if len(terms) or len(search.seed_places[n][0])]
        # Terms are numbered by their hashes, so the lowest are a random draw.
        found.sort(key=lambda n: (not len(spellings[n]), spellings[n][:1].tolist(), seeds[n].name))
        numbers = found[:_MOST_SEEDS]
        terms = np.concatenate([np.zeros(0, np.int64), *(spellings[n] for n in numbers)])
        owner = np.repeat(np.arange(len(numbers)), [len(spellings[n]) for n in numbers])
        return cls(numbers, [seeds[n].name for n in numbers], terms, owner)

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def surest(self) -> np.ndarray:
        """One spelling of each seed that the vocabulary has. Those seeds come first in the sample."""
        return self.terms[changes(self.owner)]

    def written_alike(self, corpus: Corpus, terms: np.ndarray) -> np.ndarray:
        """How far terms are written as the seeds are, from 0 to 1. It stands in for a check of the part of speech."""
        usual = capitalised(corpus, self.surest)
        usual = usual[~np.isnan(usual)]
        gap = np.nan_to_num(capitalised(corpus, terms) - usual.mean()) if len(usual) else np.zeros(len(terms))
        # Where every seed has several words, one word is mostly a surname or a fragment.
        clipped = (corpus.shapes[self.surest, 2] > 1).all() & (corpus.shapes[terms, 2] == 1)
        return (1 - 0.9 * gap**2) * np.where(clipped, 0.5, 1)

    def places(self, search: Search, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(which seed, first token, the token after the last) for at most `most` mentions of each."""
        found = [np.zeros((3, 0), np.int64)]
        for which, number in enumerate(self.numbers):
            first, last = search.seed_places[number]
            found.append(np.stack([np.full(len(first), which), first, last])[:, :: len(first) // most + 1])
        seed, first, last = np.concatenate(found, axis=1)
        return seed, first, last


def values_at(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray, absent: float = 0) -> np.ndarray:
    """The value that sorted `keys` give each of `wanted`."""
    return np.append(values, absent)[find(keys, wanted)]


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Missing where the whole is nothing."""
    return np.divide(part, whole, out=np.full(len(part), np.nan), where=whole > 0)


def capitalised(corpus: Corpus, terms: np.ndarray) -> np.ndarray:
    """The share of each term's mentions inside a sentence that start with a capital."""
    upper, lower = corpus.counts[terms, Count.CAPITALISED], corpus.counts[terms, Count.LOWER_CASE]
    return ratio(upper, upper + lower)


def scaled_pmi(together: np.ndarray, one: np.ndarray, other: np.ndarray, total: float) -> np.ndarray:
    """PMI as a share of the most that a corpus of this size allows."""
    return pmi(together, np.maximum(one, together), np.maximum(other, together), total) / np.log(total + 2)


@dataclass(frozen=True)
class Associations:
    """A sparse matrix of terms by seeds, patterns or trigger words. Each cell is there once."""

    labels: Sequence[str]
    label: np.ndarray
    terms: np.ndarray
    values: np.ndarray

    @classmethod
    def counted(
        cls,
        labels: Sequence[str],
        meetings: tuple[np.ndarray, np.ndarray],
        label_totals: np.ndarray,
        term_totals: np.ndarray,
        total: float,
    ) -> Associations:
        """The PMI of (label, term) meetings."""
        (label, terms), together = count_pairs(*meetings)
        return cls(labels, label, terms, scaled_pmi(together, label_totals[label], term_totals[terms], total))

    def features(self, family: str, terms: np.ndarray, detailed: bool) -> Features:
        """For sorted `terms`, the highest and the mean value; if `detailed`, also one feature for each label."""
        at = find(terms, self.terms)
        label, values, at = self.label[at >= 0], self.values[at >= 0].astype(float), at[at >= 0]
        highest = np.zeros(len(terms))
        np.maximum.at(highest, at, values)
        features: Features = {
            f"{family}.max": highest,
            f"{family}.mean": np.bincount(at, values, len(terms)) / max(len(self.labels), 1),
        }
        if detailed:
            table = np.zeros((len(self.labels), len(terms)), np.float32)
            table[label, at] = values
            features |= {f"{family}[{name}]": row for name, row in zip(self.labels, table, strict=True)}
        return features
