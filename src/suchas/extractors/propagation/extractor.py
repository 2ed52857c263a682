"""Definitions label some terms; those label lists; lists label their other terms; all of them label contexts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from suchas.extractors.propagation.definitions import Definitions
from suchas.extractors.propagation.logistic import Logistic
from suchas.index.corpus import Corpus
from suchas.index.pool import Pool, within_budget
from suchas.index.ragged import best, distinct, find, highest, tally
from suchas.index.schema import Count, Cue, ListKind
from suchas.likeness import capitalisation, lengths
from suchas.search import Search
from suchas.steps import NOTHING, Extraction, Features, lookup

_CLOSED = 0.45  # with a list of this expected F1, the set is taken to be closed
_OPEN_SIZE = 100
_NEW_EXAMPLES = 10_000
_MOST_EXAMPLES = 6000
_LISTS_OF_A_TERM = 16
_MOST_ENTRIES = 420_000
_BACKGROUND_LISTS = 8000
_MOST_TERMS = 50_000
_MOST_TAUGHT = 24_000
_CONTEXTS_OF_A_TERM = 16
_PROPOSED = 36_000


@dataclass(frozen=True)
class PropagationExtractor:
    name: str = "propagation"

    def extract(self, search: Search, earlier: Mapping[str, Extraction]) -> Extraction:
        corpus, seeds = search.corpus, search.all_seed_terms
        definitions = Definitions(search)
        if not len(seeds) or _is_closed(earlier.get("lists", NOTHING), definitions):
            return NOTHING
        first = _Spread(search, _gather_lists(search, definitions.members()), definitions)
        definitions.widen(first.pool.terms, first.mean)
        members = definitions.members()
        pool = _gather_lists(search, distinct(np.append(members, first.likeliest(_NEW_EXAMPLES))))
        spread = _Spread(search, pool, definitions)
        examples = distinct(np.append(seeds, members[best(corpus.counts[members, Count.DOCUMENTS], _MOST_EXAMPLES)]))

        proposed = [found.terms[found.terms < corpus.term_count] for found in earlier.values()]
        terms = distinct(
            np.concatenate([examples, spread.likeliest(_MOST_TERMS), _in_like_contexts(corpus, examples), *proposed])
        )
        features = lookup(pool.terms, spread.features(), absent=np.nan)(terms)
        member, defined = _labels(search, definitions, terms)
        features |= _own_evidence(corpus, terms, member, defined, features)
        features["class.defined"] = np.where(defined, 2 * member - 1, 0)
        overall = _blend(features)
        features |= lookup(pool.terms, spread.again(np.append(overall, 0)[find(terms, pool.terms)]), absent=np.nan)(
            terms
        )
        overall *= np.abs(capitalisation(corpus, terms) - capitalisation(corpus, seeds).mean()) < 0.75
        features["class.overall"] = overall

        kept = best(overall, _PROPOSED)
        kept = kept[overall[kept] > 0.02]
        slots = np.append(pool.best_slots(spread.purity), -1)[find(pool.terms, terms[kept])]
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
    return bool(defined < max(2 * _OPEN_SIZE, 12 * listed.confidence.sum()))


def _taken(values: np.ndarray, slots: np.ndarray) -> np.ndarray:
    taken = np.full(len(slots), -1)
    taken[slots >= 0] = values[slots[slots >= 0]]
    return taken


def _labels(search: Search, definitions: Definitions, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    member, defined = definitions.label(terms)
    for given, label in ((search.all_seed_terms, 1), (np.concatenate([terms[:0], *search.negative_terms]), 0)):
        at = find(terms, given)
        member[at[at >= 0]], defined[at[at >= 0]] = label, True
    return member, defined


def _about_cues(search: Search) -> np.ndarray:
    cues = [search.corpus.cues(Cue.HEADER, topic.terms) for topic in search.topics if topic.is_head]
    found = np.concatenate([np.zeros(0, np.int64), *cues])
    return found[found >= 0]


def _gather_lists(search: Search, examples: np.ndarray) -> Pool:
    """The lists that hold examples, those that are labelled as they are, and an even sample of all for contrast."""
    corpus = search.corpus
    lists, hits = tally(corpus.listings.gather(examples, max(_LISTS_OF_A_TERM, 20_000 // len(examples)))[1])
    density = hits / (corpus.lists.sizes(lists) + 4)
    holding = within_budget(corpus, lists[best(density, len(lists))], _MOST_ENTRIES)
    cues, times = tally(corpus.list_cues.gather(holding[: len(holding) // 2 + 1])[1])
    telling = best(np.where(times > 2, times / (corpus.cued.sizes(cues) + 6), 0), 600)
    alike = corpus.cued.gather(np.concatenate([_about_cues(search), cues[telling]]), 400)[1]
    alike = alike[np.sort(np.unique(alike, return_index=True)[1])]
    alike = within_budget(corpus, alike[find(np.sort(holding), alike) < 0], _MOST_ENTRIES // 3)
    background = np.arange(0, len(corpus.lists), len(corpus.lists) // _BACKGROUND_LISTS + 1)
    chosen = distinct(np.concatenate([holding, alike, background[corpus.lists.sizes(background) < 200]]))
    return Pool(corpus, chosen[corpus.lists.sizes(chosen) > 0])


class _Spread:
    """Each list's share of members, from its labelled terms and from its cues; and each term's lists but for itself."""

    def __init__(self, search: Search, pool: Pool, definitions: Definitions) -> None:
        corpus = search.corpus
        self.pool = pool
        member, defined = _labels(search, definitions, pool.terms)
        members, labelled = pool.sum(member), pool.sum(defined)
        owner, cues = corpus.list_cues.gather(pool.lists)
        form = len(corpus.cued) + corpus.list_kinds[pool.lists].astype(np.int64) * 8 + corpus.list_readings[pool.lists]
        owner, cues = np.append(owner, np.arange(len(form))), np.append(cues, form)
        self._prior = Logistic(owner, cues, members / np.maximum(labelled, 1), labelled / (labelled + 2)).chances
        self._headed = np.bincount(owner[np.isin(cues, _about_cues(search))], minlength=len(form)) > 0
        self.purity = (members + 2 * self._prior) / (labelled + 2)
        others = (labelled[pool.owner] - defined[pool.which]) + 2
        self._others = (members[pool.owner] - member[pool.which] + 2 * self._prior[pool.owner]) / others
        self._sure = 1 - 1.5 / others
        self._listings = corpus.listings.sizes(pool.terms)
        self._unseen = (self._listings - np.bincount(pool.which)) * 0.15
        self.most = highest(pool.which, self._others, len(pool.terms))
        self.mean = self._average(self._others, self._sure)

    def likeliest(self, count: int) -> np.ndarray:
        return self.pool.terms[best(self.most * self.mean, count)]

    def _average(self, by_entry: np.ndarray, weights: np.ndarray) -> np.ndarray:
        which = self.pool.which
        return np.bincount(which, by_entry * weights) / (np.bincount(which, weights) + self._unseen + 0.05)

    def features(self) -> Features:
        pool = self.pool
        series = pool.corpus.list_kinds[pool.lists] == ListKind.SERIES
        return {
            "class.most": self.most,
            "class.mean": self.mean,
            "class.sure": highest(pool.which, self._others * self._sure, len(pool.terms)),
            "class.sum": np.bincount(pool.which, self._others**3 * self._sure),
            "class.cue": pool.top(self._prior),
            "class.header": pool.top(self._headed * (1 - 0.5 * series)),
        }

    def again(self, scores: np.ndarray) -> Features:
        """Each term's lists by the scores of all their other terms."""
        pool = self.pool
        sizes = pool.sizes[pool.owner]
        others = (pool.sum(scores)[pool.owner] - scores[pool.which]) / sizes
        return {
            "class.again_most": highest(pool.which, others, len(pool.terms)),
            "class.again_mean": self._average(others, 1 - 1 / np.sqrt(sizes + 1)),
        }


def _in_like_contexts(corpus: Corpus, examples: np.ndarray) -> np.ndarray:
    """Terms in the contexts that are most particular to the examples: members that no list holds."""
    by_term, by_context = corpus.web.by_term, corpus.web.by_context
    contexts, times = tally(by_term.gather(examples, max(2 * _CONTEXTS_OF_A_TERM, 20_000 // len(examples)))[1])
    share = times / (by_context.sizes(contexts) + 12)
    telling = best(np.where(times > 1, share, 0), 3000)
    terms = by_context.gather(contexts[telling], 600)[1][: _MOST_TERMS * 2]
    return distinct(terms[np.sort(np.unique(terms, return_index=True)[1])][: _MOST_TERMS // 4])


def _own_evidence(
    corpus: Corpus, terms: np.ndarray, member: np.ndarray, defined: np.ndarray, listed: Features
) -> Features:
    """What each term's contexts say of it, and what its own words do, both learned from definitions and lists."""
    mean, sure = np.nan_to_num(listed["class.mean"]), np.nan_to_num(listed["class.sure"])
    targets = np.where(defined, member, mean)
    weights = np.where(defined, 1, np.where(np.isnan(listed["class.mean"]), 0.05, 0.15 + 0.5 * sure))
    # Teach on an even sample, but with every labelled member in it.
    weights *= (np.arange(len(terms)) % (len(terms) // _MOST_TAUGHT + 1) == 0) | (member > 0)
    weights /= np.where(member > 0, np.sqrt(len(terms) // _MOST_TAUGHT + 1), 1)
    owner, contexts = corpus.web.by_term.gather(terms, _CONTEXTS_OF_A_TERM)
    in_context = Logistic(owner, contexts, targets, weights)
    shapes, size = corpus.shapes[terms].astype(np.int64), corpus.term_count + 1
    single = shapes[:, 2] <= 1
    parts = [
        np.where(single, 0, 1 + shapes[:, 0]),
        size + np.where(single, 0, 1 + shapes[:, 1]),
        2 * size + lengths(corpus, terms),
    ]
    by_name = Logistic(np.tile(np.arange(len(terms)), len(parts)), np.concatenate(parts), targets, weights)
    return {"class.context": in_context.lift, "class.name": by_name.lift, "class.context_chance": in_context.chances}


def _blend(features: Features) -> np.ndarray:
    """A first guess at each term's chance, to be spread once more. The ranker makes the real one."""
    listed = np.nan_to_num(0.7 * features["class.mean"] + 0.3 * features["class.most"], nan=0.1)
    logits = 0.7 * features["class.context"] + 0.5 * features["class.name"] + features["class.defined"]
    odds = (listed + 0.01) / (1.01 - listed) * np.exp(logits)
    return odds / (1 + odds)
