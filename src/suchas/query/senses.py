"""Choose what each seed means, by the other seeds and by `about`: Amazon the river, apple the fruit, Pablo Picasso."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best, changes, highest, numbered
from suchas.index.profiles.senses import Zone
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.query.about import Topic, head_terms
from suchas.query.longer_names import Longer, longer_names

_MOST_SEEDS = 48
_MOST_SENSES = 12  # of one spelling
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
    found = longer_names(corpus, [names[n] for n in known], [spellings[n] for n in known])
    longer = dict(zip(known, found, strict=True))
    options = [(n, *option) for n in known for option in _options(corpus, spellings[n], longer[n])]
    for n in known if lean < 0 else ():
        terms[n] = np.append([one.term for one in longer[n] if one.is_meant][:1], terms[n]).astype(np.int64)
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


def _options(corpus: Corpus, spellings: np.ndarray, longer: Sequence[Longer]) -> list[tuple[int, float]]:
    """The senses that a seed may have, each with a prior. An article is likelier than a passing definition."""
    options = []
    priors = {one.term: 0.0 if one.is_meant else 0.5 * one.together - 0.45 for one in longer}
    for term, prior in (dict.fromkeys(spellings.tolist(), 0.0) | priors).items():
        senses = corpus.senses.of(np.array([term]))[1]
        articles = corpus.senses.is_article[senses]
        options += [(int(senses[n]), prior + 0.15 * articles[n]) for n in best(1.0 * articles, _MOST_SENSES)]
    return options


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
