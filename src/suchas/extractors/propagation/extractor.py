"""Definitions label some terms; those label lists; lists label their other terms; all of them label contexts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best, distinct, find
from suchas.extractors.propagation.contexts import in_like_contexts, own_evidence
from suchas.extractors.propagation.definitions import Definitions
from suchas.extractors.propagation.forms import well_formed
from suchas.extractors.propagation.lists import Spread, gather_lists, labels
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.query.search import Features, Search
from suchas.query.term_shape import capitalisation
from suchas.steps import NOTHING, Extraction, lookup

_CLOSED = 0.55  # with a list of this expected F1, the set is taken to be closed
_UNLISTED = 0.6
_SURE = 0.8
_OPEN_SIZE = 100
_NEW_EXAMPLES = 10_000
_MOST_EXAMPLES = 6000
_MOST_TERMS = 42_000
_PROPOSED = 33_000


@dataclass(frozen=True)
class PropagationExtractor:
    name: str = "propagation"

    def extract(self, search: Search, earlier: Mapping[str, Extraction]) -> Extraction:
        corpus, seeds, definitions = search.corpus, search.all_seed_terms, Definitions(search)
        if not len(seeds) or _is_closed(corpus, earlier.get("lists", NOTHING), definitions):
            return NOTHING
        listed = _spread_twice(search, definitions)
        terms = _worth_scoring(search, definitions, listed, earlier)
        first, size = _places(corpus, listed, terms)

        features = lookup(listed.pool.terms, listed.features(), absent=np.nan)(terms)
        member, defined = labels(search, definitions, terms)
        features |= own_evidence(corpus, terms, member, defined, features)
        features["class.defined"] = np.where(defined, 2 * member - 1, 0)
        overall = _blend(features)
        again = listed.again(np.append(overall, 0)[find(terms, listed.pool.terms)])
        features |= lookup(listed.pool.terms, again, absent=np.nan)(terms)
        overall *= well_formed(corpus, np.maximum(first, 0), size, member >= 0.6, ~defined & (overall > 0.5))
        overall *= np.abs(capitalisation(corpus, terms) - capitalisation(corpus, seeds).mean()) < 0.75

        kept = best(overall, min(_PROPOSED, int(np.sum(overall > 0.02))))
        verdict, whole = _verdict(search, definitions, overall, earlier.get("lists", NOTHING))
        measure = lookup(terms, features | verdict, whole, absent=np.nan)
        return Extraction(terms[kept], overall[kept], first[kept], measure, sizes=size[kept])


def _spread_twice(search: Search, definitions: Definitions) -> Spread:
    """The first round finds more words that define members, and more members to gather lists by."""
    first = Spread(search, gather_lists(search, definitions.members()), definitions)
    definitions.widen(first.pool.terms, first.mean)
    members = distinct(np.append(definitions.members(), first.likeliest(_NEW_EXAMPLES)))
    return Spread(search, gather_lists(search, members), definitions)


def _worth_scoring(
    search: Search, definitions: Definitions, listed: Spread, earlier: Mapping[str, Extraction]
) -> np.ndarray:
    corpus, members = search.corpus, definitions.members()
    known = members[best(corpus.counts[members, Count.DOCUMENTS], _MOST_EXAMPLES)]
    examples = distinct(np.append(search.all_seed_terms, known))
    proposed = [found.terms[found.terms < corpus.term_count] for found in earlier.values()]
    return distinct(
        np.concatenate([examples, listed.likeliest(_MOST_TERMS), in_like_contexts(corpus, examples), *proposed])
    )


def _places(corpus: Corpus, listed: Spread, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first token and the length of each term's entry in its purest list, or else of its first mention."""
    first, size = np.full(len(terms), -1), np.zeros(len(terms), np.int64)
    slots = np.append(listed.pool.best_slots(listed.purity), -1)[find(listed.pool.terms, terms)]
    first[slots >= 0], size[slots >= 0] = corpus.entry_tokens[slots[slots >= 0]], corpus.entry_sizes[slots[slots >= 0]]
    owner, mentions = corpus.mentions.gather(terms[slots < 0], 1)
    rows = np.flatnonzero(slots < 0)[owner]
    first[rows], size[rows] = mentions, corpus.size_at[mentions]
    return first, size


def _verdict(
    search: Search, definitions: Definitions, overall: np.ndarray, listed: Extraction
) -> tuple[Features, dict[str, float]]:
    """Features by term and of the query that tell the ranker whether this is an open class, or may be one."""
    size = float((overall - 0.5).clip(0).sum())
    whole = {"class.size": np.log1p(size), "class.named": definitions.named_share, "class.plain": definitions.plain}
    by_term = {"class.overall": overall}
    # "Lanthanides" is one plain word too, but few things are defined as one, and a list fits.
    is_named = definitions.named_count >= _OPEN_SIZE // 5 or listed.completeness < _CLOSED / 2
    if size >= _OPEN_SIZE and definitions.plain >= 0.5 and is_named:
        by_term["class.anchor"], whole["class.open"] = np.log((overall + 0.002) / (1.002 - overall)), 1
    elif size >= _OPEN_SIZE and not search.topics:
        by_term["class.possible"] = overall
    return by_term, whole


def _is_closed(corpus: Corpus, listed: Extraction, definitions: Definitions) -> bool:
    """Whether a list seems to hold the set. One list of rivers does not, if far more rivers are defined."""
    if listed.completeness < _CLOSED or not definitions.plain >= 0.5:
        return listed.completeness >= _CLOSED
    defined = np.count_nonzero(definitions.label(definitions.members())[0] > 0.9)
    times = 8 if listed.completeness >= _SURE else 3
    return bool(defined < max(_OPEN_SIZE / 2, times * len(corpus.lists[listed.lists[0]])))


def _blend(features: Features) -> np.ndarray:
    """A first guess at each term's chance, to be spread once more. The ranker makes the real one."""
    listed = np.nan_to_num(0.7 * features["class.mean"] + 0.3 * features["class.most"], nan=0.1)
    logits = 0.6 * features["class.context"] + 0.5 * features["class.nearby"] + 0.5 * features["class.name"]
    # A name is often shared, so a fitting definition proves less than an unfitting one disproves.
    logits += features["class.defined"].clip(max=0.3)
    odds = (listed + 0.01) / (1.01 - listed) * np.exp(logits)
    # What no list bears out rests on a sentence or two, and comes after what lists do.
    return odds / (1 + odds) * np.where(np.isnan(features["class.mean"]), _UNLISTED, 1)
