"""Definitions label some terms; those label lists; lists label their other terms; all of them label contexts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from suchas.extractors.propagation.contexts import in_like_contexts, own_evidence
from suchas.extractors.propagation.definitions import Definitions
from suchas.extractors.propagation.lists import Spread, gather_lists, labels
from suchas.index.ragged import best, distinct, find
from suchas.index.schema import Count
from suchas.likeness import capitalisation
from suchas.search import Search
from suchas.steps import NOTHING, Extraction, Features, lookup

_CLOSED = 0.5  # with a list of this expected F1, the set is taken to be closed
_OPEN_SIZE = 100
_NEW_EXAMPLES = 10_000
_MOST_EXAMPLES = 6000
_MOST_TERMS = 42_000
_PROPOSED = 33_000


@dataclass(frozen=True)
class PropagationExtractor:
    name: str = "propagation"

    def extract(self, search: Search, earlier: Mapping[str, Extraction]) -> Extraction:
        corpus, seeds = search.corpus, search.all_seed_terms
        definitions = Definitions(search)
        if not len(seeds) or _is_closed(earlier.get("lists", NOTHING), definitions):
            return NOTHING
        first = Spread(search, gather_lists(search, definitions.members()), definitions)
        definitions.widen(first.pool.terms, first.mean)
        members = definitions.members()
        pool = gather_lists(search, distinct(np.append(members, first.likeliest(_NEW_EXAMPLES))))
        listed = Spread(search, pool, definitions)
        examples = distinct(np.append(seeds, members[best(corpus.counts[members, Count.DOCUMENTS], _MOST_EXAMPLES)]))

        proposed = [found.terms[found.terms < corpus.term_count] for found in earlier.values()]
        terms = distinct(
            np.concatenate([examples, listed.likeliest(_MOST_TERMS), in_like_contexts(corpus, examples), *proposed])
        )
        features = lookup(pool.terms, listed.features(), absent=np.nan)(terms)
        member, defined = labels(search, definitions, terms)
        features |= own_evidence(corpus, terms, member, defined, features)
        features["class.defined"] = np.where(defined, 2 * member - 1, 0)
        overall = _blend(features)
        features |= lookup(pool.terms, listed.again(np.append(overall, 0)[find(terms, pool.terms)]), absent=np.nan)(
            terms
        )
        overall *= np.abs(capitalisation(corpus, terms) - capitalisation(corpus, seeds).mean()) < 0.75
        features["class.overall"] = overall

        kept = best(overall, _PROPOSED)
        kept = kept[overall[kept] > 0.02]
        slots = np.append(pool.best_slots(listed.purity), -1)[find(pool.terms, terms[kept])]
        size = float((overall - 0.5).clip(0).sum())
        whole = {"class.size": np.log1p(size), "class.named": definitions.named_share, "class.plain": definitions.plain}
        if size >= _OPEN_SIZE and definitions.plain >= 0.5:
            features["class.anchor"] = np.log((overall + 0.002) / (1.002 - overall))
            whole["class.open"] = 1
        elif size >= _OPEN_SIZE and not search.topics:
            features["class.possible"] = overall
        tokens, sizes = _taken(corpus.entry_tokens, slots), _taken(corpus.entry_sizes, slots)
        return Extraction(terms[kept], overall[kept], tokens, lookup(terms, features, whole, np.nan), sizes=sizes)


def _is_closed(listed: Extraction, definitions: Definitions) -> bool:
    """Whether a list seems to hold the set. One list of rivers does not, if far more rivers are defined."""
    if listed.completeness < _CLOSED or not definitions.plain >= 0.5:
        return listed.completeness >= _CLOSED
    defined = np.count_nonzero(definitions.label(definitions.members())[0] > 0.9)
    return bool(defined < max(_OPEN_SIZE, 6 * listed.confidence.sum()))


def _taken(values: np.ndarray, slots: np.ndarray) -> np.ndarray:
    taken = np.full(len(slots), -1)
    taken[slots >= 0] = values[slots[slots >= 0]]
    return taken


def _blend(features: Features) -> np.ndarray:
    """A first guess at each term's chance, to be spread once more. The ranker makes the real one."""
    listed = np.nan_to_num(0.7 * features["class.mean"] + 0.3 * features["class.most"], nan=0.1)
    logits = 0.6 * features["class.context"] + 0.5 * features["class.nearby"] + 0.5 * features["class.name"]
    # A name is often shared, so a fitting definition proves less than an unfitting one disproves.
    logits += features["class.defined"].clip(max=0.3)
    odds = (listed + 0.01) / (1.01 - listed) * np.exp(logits)
    return odds / (1 + odds)
