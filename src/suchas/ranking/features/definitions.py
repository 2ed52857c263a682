"""How a candidate's definition and name compare with the seeds', and with each word of `about`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import highest, numbered
from suchas.index.profiles.senses import Zone
from suchas.index.schema import Count
from suchas.query.about import head_terms
from suchas.query.association import SeedSample, values_at
from suchas.query.search import Features, Search
from suchas.ranking.relations import relations
from suchas.steps import Candidates, prefixed

_FORMS = 3  # of a word of `about`, the commonest: "British", "Britain", "UK"


@dataclass(frozen=True)
class DefinitionFeatures:
    def generate(self, search: Search, candidates: Candidates) -> Features:
        terms, fit = candidates.terms, search.definitions
        is_seed, sense = np.isin(terms, SeedSample.of(search).surest), fit.sense_of(terms)
        defined = np.flatnonzero(sense >= 0)
        by_sense = _about(search, sense[defined]) | {
            "kind": fit.kind[sense[defined]],
            "whole": fit.whole[sense[defined]],
        }
        by_sense |= _like_heads(search, sense[defined], np.isin(sense[defined], search.meaning.senses))
        by_sense |= _rival_modifiers(search, sense[defined])
        features = {}
        for name, values in by_sense.items():
            features[f"defined.{name}"] = np.full(len(terms), np.nan)
            features[f"defined.{name}"][defined] = values
        # Whether definitions say what `about` does: they call a seed a Dutch painter, but not a Turner Prize winner.
        seeds = search.meaning.senses[search.meaning.senses >= 0]
        overall = {name: values.mean() for name, values in _about(search, seeds).items()} if len(seeds) else {}
        overall |= {"defined": len(seeds) / max(is_seed.sum(), 1), "whole": fit.whole[seeds].sum() / max(len(seeds), 1)}
        overall |= {"kind_size": np.log1p(fit.kind.sum()), "whole_size": np.log1p((fit.whole**2).sum())}
        features |= {f"query.{name}": np.full(len(terms), value) for name, value in overall.items()}
        is_defined_seed = np.isin(sense, seeds)
        for name, relation in relations(search, terms).items():
            members = is_defined_seed if name in ("head", "sentence", "lead") else is_seed
            features |= prefixed(name, relation.typical(members.astype(float)))
        return features | _in_name(search, terms)


def _about(search: Search, senses: np.ndarray) -> Features:
    if not search.topics:
        return {}
    zones = np.array([zones[senses] for zones in search.definitions.zones], float)
    weights = np.array([topic.weight for topic in search.topics]) + 1e-9
    is_head = np.array([topic.is_head for topic in search.topics])
    features = {
        "about_head": -zones[is_head].min(axis=0, initial=len(Zone)),
        "about_worst": -zones.max(axis=0),
        "about_lead": weights @ (zones <= Zone.LEAD) / weights.sum(),
    }
    if not is_head.all():
        weights = weights * ~is_head
        for name, last in (("phrase", Zone.PHRASE), ("sentence", Zone.SENTENCE)):
            features[f"modifiers_{name}"] = weights @ (zones <= last) / weights.sum()
    return features


def _like_heads(search: Search, senses: np.ndarray, is_seed: np.ndarray) -> Features:
    """How near in meaning a sense's head words are to the seeds' and to that of `about`: "town" is near "city"."""
    corpus = search.corpus
    owner, keys = corpus.senses.keys.gather(senses)
    owner, keys = owner[keys % len(Zone) == Zone.HEAD], keys[keys % len(Zone) == Zone.HEAD]
    words, which = numbered(corpus.senses.words[keys // len(Zone)])
    wanted = np.append(words[which[is_seed[owner]]], np.repeat(head_terms(search.topics), 2))
    vectors, wanted = (corpus.uses.vectors("window", corpus.uses.of(some, True)) for some in (words, wanted))
    centre = wanted.sum(axis=0) / (np.linalg.norm(wanted.sum(axis=0)) + 1e-9)
    return {"like_head": highest(owner, (vectors @ centre)[which], len(senses))} if wanted.any() else {}


def _rival_modifiers(search: Search, senses: np.ndarray) -> Features:
    """How near in meaning a sense's words come to a modifier of `about` that it lacks, unless a seed has them too.

    To be called German is to be no British player. A definition that names no country leaves that open.
    """
    corpus, uses = search.corpus, search.corpus.uses
    asked = [pair for pair in zip(search.topics, search.definitions.zones, strict=True) if not pair[0].is_head]
    if not asked:
        return {}
    owner, keys = corpus.senses.keys.gather(senses)
    of_seeds = corpus.senses.keys.gather(search.meaning.senses[search.meaning.senses >= 0])[1]
    of_seeds = of_seeds[of_seeds % len(Zone) <= Zone.SENTENCE] // len(Zone)
    kept = np.isin(keys % len(Zone), (Zone.PHRASE, Zone.SENTENCE)) & ~np.isin(keys // len(Zone), of_seeds)
    words, which = numbered(corpus.senses.words[keys[kept] // len(Zone)])
    rivals, lacking = np.zeros((2, len(senses))), np.zeros((2, len(senses)))
    for topic, zones in asked:
        counts = corpus.counts[topic.terms].sum(axis=0)
        is_common = bool(counts[Count.LOWER_CASE] > counts[Count.CAPITALISED])
        own, wanted = (uses.vectors("near", uses.of(some, is_common)) for some in (words, topic.related[:_FORMS]))
        nearest = highest(owner[kept], (own @ wanted.T).max(axis=1, initial=0)[which], len(senses))
        lacks, case = zones[senses] > Zone.SENTENCE, int(is_common)
        rivals[case], lacking[case] = np.maximum(rivals[case], lacks * nearest), np.maximum(lacking[case], lacks)
    return {"rival_name": rivals[0], "rival_word": rivals[1], "lacks_name": lacking[0], "lacks_word": lacking[1]}


def _in_name(search: Search, terms: np.ndarray) -> Features:
    """Whether a name opens or ends with a word of `about`, as "Lake Erie" does, or is just such a word."""
    if not search.topics:
        return {}
    first, last, length = search.corpus.shapes[terms].T
    heads, related = head_terms(search.topics), np.concatenate([topic.related for topic in search.topics])
    return {
        "name.about_head": 1.0 * (np.isin(first, heads) | np.isin(last, heads)) * (length > 1),
        "name.in_about": values_at(*search.phrases, terms),
        "name.not_about": 1.0 - np.isin(first, related) * np.isin(last, related),
    }
