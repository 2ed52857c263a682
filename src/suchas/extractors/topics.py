"""Members that are spoken of as the seeds are: beside the words of `about`, or beside what the seeds have in common.

"Nobel Prize in Literature" stands in each laureate's own article and in sentences on them, listed or not.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best, distinct, find, highest, numbered, tally, totals
from suchas.index.read.corpus import Corpus
from suchas.query.search import Features, Search, Topic
from suchas.query.term_shape import TermShape
from suchas.steps import NOTHING, Extraction, lookup

_LEAD = 160  # the words that open a document, and speak of its subject
_NEAR = 14
_MOST_PLACES = 3000
_MOST_SEEDS = 12
_PLACES_OF_A_SEED = 150
_MOST_ANCHORS = 24
_PLACES_OF_AN_ANCHOR = 800
_MOST_PHRASES = 4
_MOST_DOCUMENTS = 12
_DOCUMENT_WORDS = 12_000
_EXAMINED = 2500
_PROPOSED = 800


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
        if not len(seeds):
            return NOTHING
        seen, about = {}, _about(search)
        sought = {"about": about, "phrase": _phrases(search), "shared": _anchors(search)}
        for name, (places, weights, groups) in sought.items():
            if len(places):
                seen[f"{name}_own"] = _subjects(corpus, places), weights, groups
                seen[f"{name}_near"] = _neighbours(corpus, places), weights, groups
        seen["document"] = _in_shared_documents(search, *about[:2])
        if search.topics:
            seen["article"] = _in_articles(search)
        terms, numbers = numbered(np.concatenate([*(found.terms for found, _, _ in seen.values()), seeds]))
        features: Features = {}
        tokens, strongest = np.full(len(terms), -1), np.zeros(len(terms))
        for name, (found, weights, groups) in seen.items():
            which, numbers = np.split(numbers, [len(found.terms)])
            strength = found.strength * weights[found.place]
            features |= _summarise(search, f"topic.{name}", terms, which, strength, groups[found.place])
            if not name.endswith("own"):
                strongest = np.maximum(strongest, highest(which, strength, len(terms)))
                stronger = strength >= strongest[which]
                tokens[which[stronger]] = found.tokens[stronger]
        alike = TermShape(search).describe(terms)
        fit = alike["case"] ** 2 * (0.3 + alike["shape"]) * (1.2 + alike["defined"])
        confidence = fit * sum(values for name, values in features.items() if name.endswith(("own", "near", "_share")))
        if len(search.topics) > 1:
            features |= _with_every_word(search, terms, best(confidence, _EXAMINED))
            confidence = confidence * (0.1 + features["topic.joint"] + features["topic.joint_own"])
        kept = best(confidence, _PROPOSED)
        kept = kept[confidence[kept] > 0]
        overall = {name: values[0] for name, values in features.items() if name.endswith("_seeds")}
        return Extraction(
            terms[kept], confidence[kept] / max(confidence.max(), 1e-9), tokens[kept], lookup(terms, features, overall)
        )


def _summarise(
    search: Search, name: str, terms: np.ndarray, which: np.ndarray, strength: np.ndarray, group: np.ndarray
) -> Features:
    """Each term's strongest sighting in each group, summed; the same as a share of its mentions; and the seeds' own."""
    pairs, pair = numbered(which * _MOST_ANCHORS + group)
    total = np.bincount(pairs // _MOST_ANCHORS, highest(pair, strength, len(pairs)), len(terms)).astype(float)
    seeds = np.mean([total[find(terms, known)].max() for known in search.seed_terms if len(known)])
    features = {name: total, f"{name}_seeds": np.full(len(terms), seeds)}
    if not name.endswith("own"):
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
        np.concatenate([corpus.occurrences.gather(topic.related, 2 * _MOST_PLACES)[1] for topic in topics[:2]])
    )
    docs = corpus.docs_at(places)
    bounds = corpus.doc_starts[docs], corpus.doc_ends(docs)
    cover = np.average([_closeness(corpus, topic, places, *bounds) for topic in topics], 0, [t.weight for t in topics])
    kept = np.sort(best(cover, _MOST_PLACES))
    kept = kept[cover[kept] >= max(0.45, 0.6 * cover.max(initial=0))]
    return places[kept], cover[kept] ** 4, np.zeros(len(kept), np.int64)


def _phrases(search: Search) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mentions of the terms that `about` holds, the rarer and the more of it the better: "Wu-Tang Clan"."""
    terms, shares = search.phrases
    weights = shares**2 / np.log(search.corpus.mentions.sizes(terms) + 20)
    kept = best(weights, _MOST_PHRASES)
    owner, places = search.corpus.mentions.gather(terms[kept], _PLACES_OF_AN_ANCHOR)
    return places, 3 * weights[kept][owner], owner


def _in_articles(search: Search) -> tuple[_Sightings, np.ndarray, np.ndarray]:
    """The mentions in the documents on those terms, if they name seeds. The earlier, the stronger."""
    corpus, (terms, shares) = search.corpus, search.phrases
    owner, docs = corpus.subject_of.gather(terms, 4)
    named = [np.isin(docs, corpus.docs_at(first)) for first, _ in search.seed_places[:_MOST_SEEDS]]
    merit = shares[owner] * (0.1 + np.mean(named, axis=0)) ** 2
    kept = best(merit, _MOST_PHRASES)
    first, last = corpus.doc_starts[docs[kept]], corpus.doc_ends(docs[kept])
    place, tokens = corpus.mentions_within(first, np.minimum(last, first + _DOCUMENT_WORDS))
    strength = (1 + (tokens - first[place]) / _LEAD) ** -0.5
    found = _Sightings(corpus.term_at[tokens].astype(np.int64), place, strength, tokens)
    return found, merit[kept], np.arange(len(kept))


def _closeness(corpus: Corpus, topic: Topic, places: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """From 1 where a word of `about` stands by a place, down to a little where it is elsewhere in the document."""
    closeness = np.zeros(len(places))
    for term in topic.related.tolist():
        if len(occurrences := corpus.occurrences[term]):
            after = np.searchsorted(occurrences, places.astype(occurrences.dtype))
            for at in (np.maximum(after - 1, 0), np.minimum(after, len(occurrences) - 1)):
                token = occurrences[at].astype(np.int64)
                near = np.interp(np.abs(token - places), [6, 20, 300], [1, 0.65, 0.35])
                closeness = np.maximum(closeness, near * ((token >= first) & (token < last)))
    return closeness


def _with_every_word(search: Search, terms: np.ndarray, rows: np.ndarray) -> Features:
    """How regularly some terms stand near each word of `about`, in mentions and on their own page, by geometric mean.

    Of all who are called prime minister, this singles out those who are also usually spoken of with Japan.
    """
    corpus, weights, features = search.corpus, [topic.weight for topic in search.topics], {}
    owner, docs = corpus.subject_of.gather(terms[rows], 1)
    samples = {"joint": corpus.mentions.gather(terms[rows], 6), "joint_own": (owner, corpus.doc_starts[docs] + _NEAR)}
    for name, (owner, places) in samples.items():
        order = np.argsort(places)
        owner, places = owner[order], places[order]
        docs, times = corpus.docs_at(places), np.bincount(owner, minlength=len(rows))
        near = [
            _closeness(corpus, topic, places, corpus.doc_starts[docs], corpus.doc_ends(docs)) for topic in search.topics
        ]
        means = [np.bincount(owner, closeness, len(rows)) / np.maximum(times, 1) for closeness in near]
        features[f"topic.{name}"] = np.zeros(len(terms))
        features[f"topic.{name}"][rows] = np.exp(np.average(np.log(np.add(means, 0.02)), 0, weights)) - 0.02
    return features


def _in_shared_documents(
    search: Search, places: np.ndarray, weights: np.ndarray
) -> tuple[_Sightings, np.ndarray, np.ndarray]:
    """The mentions in the documents that name the most seeds, or where `about` recurs."""
    corpus = search.corpus
    named = [distinct(corpus.docs_at(first)) for first, _ in search.seed_places[:_MOST_SEEDS] if len(first)]
    topical, times = totals(corpus.docs_at(places), weights)
    docs, which = numbered(np.concatenate([topical, *named]))
    seeds = np.bincount(which[len(topical) :], minlength=len(docs)) / max(len(named), 1)
    about = np.bincount(which[: len(topical)], np.log1p(times), len(docs))
    first, last = corpus.doc_starts[docs], corpus.doc_ends(docs)
    merit = (seeds + 0.1) ** 3 * (0.3 + about) / np.sqrt(last - first + 1000)
    kept = best(merit, _MOST_DOCUMENTS)
    place, tokens = corpus.mentions_within(first[kept], np.minimum(last, first + _DOCUMENT_WORDS)[kept])
    found = _Sightings(corpus.term_at[tokens].astype(np.int64), place, np.ones(len(place)), tokens)
    return found, merit[kept] / max(merit[kept].sum(), 1e-12), np.arange(len(kept))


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
        ends = corpus.doc_ends(docs)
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
