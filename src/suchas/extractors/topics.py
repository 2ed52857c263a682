"""Members that are spoken of as the seeds are: beside the words of `about`, or beside what the seeds have in common.

"Nobel Prize in Literature" stands in each laureate's own article and in sentences on them, though no list holds them all.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from suchas.index.corpus import Corpus
from suchas.index.ragged import best, distinct, find, highest, tally
from suchas.likeness import Likeness
from suchas.search import Search
from suchas.steps import NOTHING, Extraction, Features, lookup

_SURE = 0.8  # with a list of this expected F1 there is nothing to add
_LEAD = 160  # the words that open a document, and speak of its subject
_NEAR = 14
_MOST_PLACES = 3000
_MOST_SEEDS = 12
_PLACES_OF_A_SEED = 150
_MOST_ANCHORS = 24
_PLACES_OF_AN_ANCHOR = 800
_PROPOSED = 600


@dataclass(frozen=True)
class _Sightings:
    """Terms seen with something, how strongly, and where."""

    terms: np.ndarray
    place: np.ndarray  # which of the places asked about
    strength: np.ndarray
    tokens: np.ndarray


@dataclass(frozen=True)
class TopicExtractor:
    name: str = "topics"

    def extract(self, search: Search, earlier: Mapping[str, Extraction]) -> Extraction:
        corpus, seeds = search.corpus, search.all_seed_terms
        listed = earlier.get("lists", NOTHING).measure(seeds[:1]).get("lists.best_f1")
        if not len(seeds) or (listed is not None and listed[0] >= _SURE):
            return NOTHING
        seen = {}
        for name, (places, weights, groups) in {"about": _about(search), "shared": _anchors(search)}.items():
            if len(places):
                seen[f"{name}_own"] = _subjects(corpus, places), weights, groups
                seen[f"{name}_near"] = _neighbours(corpus, places), weights, groups
        terms = distinct(np.concatenate([seeds, *(found.terms for found, _, _ in seen.values())]))
        features: Features = {}
        tokens, strongest = np.full(len(terms), -1), np.zeros(len(terms))
        for name, (found, weights, groups) in seen.items():
            which, strength = find(terms, found.terms), found.strength * weights[found.place]
            features |= _summarise(search, f"topic.{name}", terms, which, strength, groups[found.place])
            if name.endswith("near"):
                order = np.argsort(strength, kind="stable")
                stronger = order[strength[order] > strongest[which[order]]]
                tokens[which[stronger]], strongest[which[stronger]] = found.tokens[stronger], strength[stronger]
        if not features:
            return NOTHING
        alike = Likeness(search).describe(terms)
        fit = alike["case"] ** 2 * (0.3 + alike["shape"]) * (1.2 + alike["defined"])
        confidence = fit * sum(values for name, values in features.items() if name.endswith(("own", "near")))
        kept = best(confidence, _PROPOSED)
        kept = kept[confidence[kept] > 0]
        overall = {name: values[0] for name, values in features.items() if name.endswith("_seeds")}
        by_term = lookup(terms, features)
        return Extraction(
            terms[kept],
            confidence[kept] / max(confidence.max(), 1e-9),
            tokens[kept],
            lambda wanted: by_term(wanted) | {name: np.full(len(wanted), value) for name, value in overall.items()},
        )


def _summarise(
    search: Search, name: str, terms: np.ndarray, which: np.ndarray, strength: np.ndarray, group: np.ndarray
) -> Features:
    """Each term's strongest sighting in each group, summed; the same as a share of its mentions; and the seeds' own."""
    pairs, pair = np.unique(which << 32 | group, return_inverse=True)
    total = np.bincount(pairs >> 32, highest(pair, strength, len(pairs)), len(terms)).astype(float)
    seeds = np.mean([total[find(terms, known)].max() for known in search.seed_terms if len(known)])
    features = {name: total, f"{name}_seeds": np.full(len(terms), seeds)}
    if name.endswith("near"):
        features[f"{name}_share"] = np.bincount(which, strength, len(terms)) / np.sqrt(
            search.corpus.mentions.sizes(terms) + 2
        )
    return features


def _about(search: Search) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The places where most of `about` stands together, and how much of it."""
    corpus, topics = search.corpus, sorted(search.topics, key=lambda topic: -topic.weight)
    if len(topics) < 2:  # one word names a class, which is the propagation's job
        return np.zeros(0, np.int64), np.zeros(0), np.zeros(0, np.int64)
    places = distinct(
        np.concatenate([corpus.occurrences.gather(topic.related, 3 * _MOST_PLACES)[1] for topic in topics[:2]])
    )
    window = corpus.word_at[(places[:, None] + np.arange(-7, 8)).clip(0, len(corpus.word_at) - 1)]
    cover = sum(topic.weight * np.isin(window, topic.related).any(axis=1) for topic in topics) / sum(
        t.weight for t in topics
    )
    kept = np.sort(best(np.asarray(cover), _MOST_PLACES))
    kept = kept[cover[kept] >= max(0.5, 0.6 * cover.max(initial=0))]
    return places[kept], cover[kept] ** 2, np.zeros(len(kept), np.int64)


def _anchors(search: Search) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mentions of the rare terms that go with most seeds, each with its term's weight and number."""
    corpus = search.corpus
    known = [
        (terms, first) for terms, (first, _) in zip(search.seed_terms, search.seed_places, strict=True) if len(terms)
    ]
    around = []
    for terms, first in known[:_MOST_SEEDS]:
        docs = corpus.subject_of.gather(terms, 4)[1]
        starts = corpus.doc_starts[docs]
        ends = np.append(corpus.doc_starts, len(corpus.word_at))[docs + 1]
        lead = corpus.term_at[corpus.mentions_within(starts, np.minimum(starts + _LEAD, ends))[1]]
        near = _neighbours(corpus, first[:: len(first) // _PLACES_OF_A_SEED + 1]).terms
        around.append(distinct(np.concatenate([lead, near])))
    anchors, votes = tally(np.concatenate(around))
    sizes = corpus.mentions.sizes(anchors)
    weights = (votes / len(around)) ** 4 / np.sqrt(sizes + 30) * (votes > 1) * ~np.isin(anchors, search.all_seed_terms)
    kept = best(weights, _MOST_ANCHORS)
    kept = kept[weights[kept] > 0]
    owner, places = corpus.mentions.gather(anchors[kept], _PLACES_OF_AN_ANCHOR)
    return places, (weights[kept] ** 2 / (weights[kept] ** 2).sum())[owner], owner


def _subjects(corpus: Corpus, places: np.ndarray) -> _Sightings:
    """The subjects of the documents, more strongly the earlier each place stands in one."""
    docs = corpus.docs_at(places)
    place = np.flatnonzero(corpus.doc_subjects[docs] >= 0)
    docs = docs[place]
    strength = 1 / (1 + (places[place] - corpus.doc_starts[docs]) / _LEAD) ** 2
    return _Sightings(corpus.doc_subjects[docs].astype(np.int64), place, strength, np.full(len(place), -1))


def _neighbours(corpus: Corpus, places: np.ndarray) -> _Sightings:
    """The mentions close to each place in its passage."""
    first, last = corpus.passage_spans(corpus.passages_at(places))
    place, tokens = corpus.mentions_within(np.maximum(first, places - _NEAR), np.minimum(last, places + _NEAR))
    place, tokens = place[tokens != places[place]], tokens[tokens != places[place]]
    return _Sightings(
        corpus.term_at[tokens].astype(np.int64), place, 1 - np.abs(tokens - places[place]) / (2 * _NEAR), tokens
    )
