"""Choose what each seed means, by the other seeds and by `about`: Amazon the river, apple the fruit, Pablo Picasso."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best, changes, distinct, highest, numbered, tally
from suchas.index.profiles.senses import Zone
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.query.about import Topic, head_terms

_MOST_SEEDS = 48
_MOST_SENSES = 12  # of one spelling
_PLACES = 300  # of a short name, searched for longer ones
_TOGETHER = 0.08  # the share of a short name's documents that must also have the longer name
_ZONE_WEIGHTS = np.array([1.0, 1.0, 0.8, 0.3, 0])  # by `Zone`, and last for a word that is absent
_SUPPORTED = 0.2  # a sense that agrees less than this is a namesake's, if the other seeds do agree
# What the typed case adds to the log-odds of lower case. People capitalise anything, but seldom the reverse.
_TYPED_LOWER, _TYPED_CAPITAL = 2.2, -1.0
_PLAINLY_LOWER = 0.93


@dataclass(frozen=True)
class SeedSenses:
    terms: list[np.ndarray]  # for each seed, the terms that spell it, the surest first
    senses: np.ndarray  # for each seed, its sense or -1
    lower_case: bool  # whether the seeds are common nouns, however they were typed


def choose_senses(
    corpus: Corpus, names: Sequence[str], spellings: list[np.ndarray], topics: Sequence[Topic]
) -> SeedSenses:
    known = [n for n, terms in enumerate(spellings) if len(terms)][:_MOST_SEEDS]
    surest = np.array([spellings[n][0] for n in known], np.int64)
    lower, upper = corpus.counts[surest, Count.LOWER_CASE], corpus.counts[surest, Count.CAPITALISED]
    typed = np.array([_TYPED_LOWER if names[n][:1].islower() else _TYPED_CAPITAL for n in known])
    odds = np.log((lower + 0.3) / (upper + 0.3)).clip(-6, 3) + typed
    lean = float(np.tanh(odds.mean())) if known else 0.0

    chosen, terms = np.full(len(names), -1), list(spellings)
    options = [(n, *option) for n in known for option in _options(corpus, names[n], spellings[n])]
    if lean > _PLAINLY_LOWER:  # "anger", "joy" and "fear" are all films too
        named = corpus.senses.zones(head_terms(topics)) == Zone.HEAD
        options = [option for option in options if corpus.senses.is_lower_case[option[1]] or named[option[1]]]
    if options:
        seed, sense, prior = (np.array(column) for column in zip(*options, strict=True))
        prior = prior + 0.25 * lean * (2.0 * corpus.senses.is_lower_case[sense] - 1)
        support = _support(corpus, seed, sense, prior, topics)
        order = np.lexsort((-(support + prior), seed))
        picked = order[changes(seed[order])]
        agreed = support[picked] >= _SUPPORTED
        for option, agrees in zip(picked.tolist(), agreed.tolist(), strict=True):
            n, term = int(seed[option]), corpus.senses.terms[sense[option]]
            if agrees:
                terms[n] = np.append(term, terms[n][terms[n] != term]).astype(np.int64)
                odds[known.index(n)] += 2 if corpus.senses.is_lower_case[sense[option]] else -2
            if agrees or (term in terms[n] and not agreed.any() and prior[option] >= 0):
                chosen[n] = sense[option]
    return SeedSenses(terms, chosen, bool(odds.sum() > 0))


def _options(corpus: Corpus, name: str, spellings: np.ndarray) -> list[tuple[int, float]]:
    """The senses that a seed may have, each with a prior. An article is likelier than a passing definition."""
    options = []
    for term, prior in [*((term, 0.0) for term in spellings.tolist()), *_longer_names(corpus, name, spellings)]:
        senses = corpus.senses.of(np.array([term]))[1]
        articles = corpus.senses.is_article[senses]
        options += [(int(senses[n]), prior + 0.15 * articles[n]) for n in best(1.0 * articles, _MOST_SENSES)]
    return options


def _longer_names(corpus: Corpus, name: str, spellings: np.ndarray) -> list[tuple[int, float]]:
    """Names that start or end with a short one and stand in its documents, but not beside it in lists."""
    places, size = corpus.search(name) if len(name.split()) <= 2 else (spellings[:0], 0)
    places = places[:: len(places) // _PLACES + 1]
    which, token = corpus.mentions_within(places - 3, places + 1)
    end = token + corpus.size_at[token]
    holds = (end == places[which] + size) | (token == places[which]) & (end > places[which] + size)
    terms, times = tally(corpus.term_at[token[holds]].astype(np.int64))
    defined = np.bincount(corpus.senses.of(terms)[0], minlength=len(terms)) * ~np.isin(terms, spellings) > 0
    found = []
    if defined.any():
        docs, lists = distinct(corpus.docs_at(corpus.mentions[spellings[0]])), corpus.listings[spellings[0]]
        for term in terms[defined][best(times[defined], 4)].tolist():
            together = (np.isin(docs, corpus.docs_at(corpus.mentions[term])).sum() + 0.5) / (len(docs) + 1)
            listed = corpus.listings[term]
            if together >= _TOGETHER and np.isin(listed, lists).sum() <= 0.15 * min(len(listed), len(lists)):
                found.append((term, 0.5 * together - 0.45))
    return found


def _support(
    corpus: Corpus, seed: np.ndarray, sense: np.ndarray, prior: np.ndarray, topics: Sequence[Topic]
) -> np.ndarray:
    """How well each sense fits `about`, plus how well it agrees with the likeliest sense of each other seed."""
    senses = corpus.senses
    owner, keys = senses.keys.gather(sense)
    words, column = numbered(keys // len(Zone))
    zones = np.full((len(sense), len(words)), len(Zone))
    zones[owner, column] = keys % len(Zone)
    vectors = _ZONE_WEIGHTS[zones] * np.log((len(senses) + 20) / senses.frequency(words * len(Zone), Zone.LEAD))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    heads = (zones == Zone.HEAD).astype(float)
    agreement = vectors @ vectors.T + 0.5 * (heads @ heads.T > 0)
    fit = np.zeros(len(sense))
    for topic in topics:
        zone = zones[:, np.isin(senses.words[words], topic.related)].min(axis=1, initial=len(Zone))
        fit += _ZONE_WEIGHTS[zone] * (0.3 + 0.5 * (zone == Zone.HEAD) if topic.is_head else 0.5 / len(topics))
    seeds, which = numbered(seed)
    merit = fit + prior
    likely = np.exp(2 * (merit - (highest(which, merit + 9, len(seeds)) - 9)[which]))
    closest = np.maximum.reduceat(agreement * np.sqrt(likely), np.flatnonzero(changes(seed)), axis=1)
    closest[np.arange(len(sense)), which] = 0
    return fit + closest.sum(axis=1) / max(len(seeds) - 1, 1)
