"""How well every sense in the corpus fits the question, by the words of `about` and of the seeds' own definitions."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.arrays.ragged import best, changes, distinct, tally
from suchas.index.profiles.senses import Senses, Zone
from suchas.query.about import Topic
from suchas.query.senses import SeedSenses

_CREDIT = np.array([1, 1, 1, 0.4, 0], np.float32)  # for a word, by its `Zone`, and last where it is absent
_SHARED_WORDS = 8
_MAJORITY = 0.6
_FEW_SEEDS = 6  # more may be of several kinds, as singers and bands are, so heads are compared with the commonest


class DefinitionFit:
    """Rough measures by sense, from 0 to 1. They choose senses and candidates; the ranker weighs their parts."""

    def __init__(self, senses: Senses, seeds: SeedSenses, topics: Sequence[Topic]) -> None:
        self._senses, self._seeds = senses, seeds.senses[seeds.senses >= 0]
        self.zones = [senses.zones(topic.related) for topic in topics]
        """For each word of `about`, its first zone in each sense."""

        keys = senses.keys.gather(self._seeds)[1]
        self.kind = np.zeros(len(senses), np.float32)
        """Whether a sense's head word is that of `about` or of most seeds: any film, for "horror films"."""
        heads, votes = tally(keys[keys % len(Zone) == Zone.HEAD])
        share = votes / np.clip(len(self._seeds), 2, max(_FEW_SEEDS, 1.5 * votes.max(initial=0)))
        for n in np.argsort(share)[np.sort(share) * (np.sort(votes) > 1) > 0.3].tolist():
            self.kind[senses.holders[heads[n]]] = min(share[n] / _MAJORITY, 1) ** 2
        asked, weights = np.zeros(len(senses), np.float32), 0.0
        for topic, zones in zip(topics, self.zones, strict=True):
            if topic.is_head:
                self.kind[zones == Zone.HEAD] = 1
            else:
                asked, weights = asked + topic.weight * _CREDIT[zones], weights + topic.weight

        words, votes = tally(keys[keys % len(Zone) != Zone.HEAD] // len(Zone))
        rarity = np.log((len(senses) + 20) / senses.frequency(words * len(Zone), Zone.LEAD))
        telling = rarity * (votes > 1) * (votes / max(len(self._seeds), 1)) ** 4
        chosen = best(telling, min(_SHARED_WORDS, int(np.count_nonzero(telling))))
        shared = np.zeros(len(senses), np.float32)
        for n in chosen.tolist():
            shared += telling[n] * _CREDIT[senses.zones(senses.words[words[n : n + 1]])]
        # Words that few seeds share weigh little, so that a sense without them loses little.
        shared = (shared + 2) / (telling[chosen].sum() + 2)
        asked = asked / weights if weights else np.ones(len(senses), np.float32)
        self.whole = self.kind * (asked**2 if topics else shared)
        """Whether it also has the other words of `about` or, without any, those that the seeds share."""
        anywhere = sum((_CREDIT[zones] for zones in self.zones), asked * 0) / max(len(topics), 1)
        self._same_case = senses.is_lower_case == seeds.lower_case
        self.overall = (self.whole + 0.3 * self.kind + 0.5 * anywhere**2 + 0.5 * shared) * (0.5 + 0.5 * self._same_case)
        self.overall[self._seeds] = 9
        self._counts = (self.kind > 0) | (anywhere > 0) | senses.is_article & self._same_case
        self._counts[self._seeds] = True

    def sense_of(self, terms: np.ndarray) -> np.ndarray:
        """Each term's best sense, or -1. A passing definition that fits in nothing says nothing either way."""
        owner, sense = self._senses.of(terms)
        owner, sense = owner[self._counts[sense]], sense[self._counts[sense]]
        order = np.lexsort((-self.overall[sense], owner))
        first = order[changes(owner[order])]
        found = np.full(len(terms), -1)
        found[owner[first]] = sense[first]
        return found

    def by_term(self, measure: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
        """The sorted terms of the senses that are highest in `kind` or `whole`, and the value of each."""
        some = np.flatnonzero(measure > 0.1)
        terms = distinct(self._senses.terms[some[best(measure[some] + 0.1 * self.overall[some], most)]]).astype(
            np.int64
        )
        return terms, np.append(measure, 0)[self.sense_of(terms)]
