"""What tells a list of the set from one of a subset, a superset or something else."""

from __future__ import annotations

import numpy as np

from suchas.arrays.pairs import distinct_pairs
from suchas.arrays.ragged import best, changes, distinct, find, spread
from suchas.index.profiles.uses import SPACES
from suchas.index.read.pool import Pool
from suchas.index.schema import ListKind, Reading
from suchas.query.about import stated_size
from suchas.query.association import SeedSample, values_at
from suchas.query.search import Features, Search
from suchas.query.seed_lists.labels import Labels
from suchas.query.term_shape import TermShape
from suchas.text.folding import words

_MOST_SHARED_TERMS = 1500
_NEAR = 14  # words on either side of a seed in which its values may stand
_MOST_SEEDS = 8


def describe_lists(search: Search, pool: Pool, hits: np.ndarray, labels: Labels) -> Features:
    """`hits` is the number of seeds in each list."""
    corpus, count = search.corpus, len(pool.lists)
    listed_seeds = [terms for terms in search.seed_terms if len(terms)]
    share = hits / len(listed_seeds)
    weights = (hits / hits.max()) ** 3
    weights *= pool.independence(weights)
    kinds, readings = corpus.list_kinds[pool.lists], corpus.list_readings[pool.lists]
    size = np.log(pool.sizes)
    rarest = min(int(corpus.listings.sizes(terms).sum()) for terms in listed_seeds)
    about = labels.describe(pool.lists)
    compared = _agreement(pool, weights, about.get("about", np.zeros(count))) | _items(search, pool, weights)
    stated = stated_size(search.query.about)
    full = hits == hits.max()
    return {
        "seeds": share,
        "most_seeds": hits / hits.max(),
        "seed_count": np.full(count, min(len(listed_seeds), 12.0)),
        "rivals": np.full(count, np.log(weights[full].sum())),
        "togetherness": np.full(count, np.count_nonzero(full) / (rarest + 2)),
        "size": size,
        "size_over_usual": size - np.average(size, weights=weights),
        "is_column": (kinds == ListKind.COLUMN).astype(float),
        "is_links": (kinds == ListKind.LINKS).astype(float),
        "is_series": (kinds == ListKind.SERIES).astype(float),
        "is_split": np.isin(readings, (Reading.EVERY, Reading.ASIDE)).astype(float),
        "is_head": (readings == Reading.HEAD).astype(float),
        "spread": _spread(pool),
        **_likeness(search, pool),
        **_page(search, pool),
        **compared,
        **about,
        **_values(search, pool),
        **({"stated_size": np.exp(-6 * np.abs(size - np.log(stated)))} if stated else {}),
    }


def _spread(pool: Pool) -> np.ndarray:
    """Words of text from one entry to the next: few in a plain list, many in one gathered over a page."""
    starts, tokens = pool.corpus.lists.starts, pool.corpus.entry_tokens
    first, last = (tokens[slots].astype(float) for slots in (starts[pool.lists], starts[pool.lists + 1] - 1))
    return np.log1p(np.abs(last - first) / pool.sizes)


def _likeness(search: Search, pool: Pool) -> Features:
    """How near a list's other items are to the seeds in meaning, and how closely the seeds stand together in it."""
    uses, lower_case, fit = search.corpus.uses, search.meaning.lower_case, search.definitions
    is_seed = np.isin(pool.terms, search.all_seed_terms)
    use, seeds = uses.of(pool.terms, lower_case), uses.of(SeedSample.of(search).surest, lower_case)
    sense = fit.sense_of(pool.terms)
    with_use, with_sense = 1.0 * (use >= 0) * ~is_seed, 1.0 * (sense >= 0) * ~is_seed
    features = {"in_prose": pool.mean(with_use), "with_sense": pool.mean(with_sense)}
    for name, measure in (("fit_whole", fit.whole), ("fit_overall", fit.overall)):
        features[name] = pool.sum(np.append(measure, 0)[sense] * with_sense) / (pool.sum(with_sense) + 0.5)
    for space in SPACES:
        cosines = uses.vectors(space, use) @ uses.vectors(space, seeds).sum(axis=0) / max(len(seeds), 1)
        mean = pool.sum(cosines * with_use) / (pool.sum(with_use) + 0.5)
        square = pool.sum(cosines**2 * with_use) / (pool.sum(with_use) + 0.5)
        features |= {space: mean, f"{space}_spread": np.sqrt((square - mean**2).clip(0))}
    owner, slots = pool.owner[is_seed[pool.which]], pool.slots[is_seed[pool.which]]
    first = np.flatnonzero(changes(owner))
    span = np.maximum.reduceat(slots, first) - np.minimum.reduceat(slots, first)
    return features | {"seeds_apart": span / pool.sizes}


def _page(search: Search, pool: Pool) -> Features:
    """What a list's document is about: a seed, or something that `about` names. And how many of the seeds it has."""
    corpus, docs = search.corpus, pool.docs
    subjects = corpus.doc_subjects[docs]
    named = [np.isin(docs, corpus.docs_at(first)) for first, _ in search.seed_places[:_MOST_SEEDS] if len(first)]
    features = {
        "is_on_seed": 1.0 * np.isin(subjects, search.all_seed_terms),
        "page_seeds": np.mean(named, axis=0) if named else np.zeros(len(docs)),
        "page_size": np.log(corpus.doc_ends(docs) - corpus.doc_starts[docs] + 1),
        "page_lists": np.log((docs[:, None] == docs).sum(axis=1)),
    }
    return features | ({"about_subject": values_at(*search.phrases, subjects)} if search.topics else {})


def _agreement(pool: Pool, weights: np.ndarray, about: np.ndarray) -> Features:
    counts = np.bincount(pool.which)
    column = np.full(len(counts), -1)
    shared = best(counts, min(_MOST_SHARED_TERMS, int(np.sum(counts > 1))))
    column[shared] = np.arange(len(shared))
    matrix = np.zeros((len(pool.lists), len(shared) + 1), np.float32)
    matrix[pool.owner, column[pool.which]] = 1
    overlap = matrix[:, :-1] @ matrix[:, :-1].T
    sizes = pool.sizes.astype(np.float32)
    jaccard = overlap / (sizes[:, None] + sizes - overlap)
    others = (pool.docs[:, None] != pool.docs) * weights.astype(np.float32)
    total = others.sum(axis=1) + 0.2
    apart = jaccard * (others > 0)
    same_page = (pool.docs[:, None] == pool.docs) & (overlap >= 0.9 * sizes[:, None]) & (sizes > 1.15 * sizes[:, None])
    fits_better = about[:, None] > about + 0.01
    return {
        "agreement": (jaccard * others).sum(axis=1) / total,
        "twin": apart.max(axis=1),
        "twins": np.log1p((apart**4).sum(axis=1)),
        "inside_others": (overlap / sizes[:, None] * others).sum(axis=1) / total,
        "holds_others": (overlap / sizes * others).sum(axis=1) / total,
        # A longer list on the same page holds this one, and fits `about` no worse; or a shorter one fits it better.
        "has_whole": (same_page & ~fits_better).any(axis=1).astype(float),
        "has_part": (same_page & ~fits_better).any(axis=0).astype(float),
        "has_better_part": (same_page & fits_better).any(axis=0).astype(float),
    }


def _items(search: Search, pool: Pool, weights: np.ndarray) -> Features:
    """How far a list's items keep the seeds' company elsewhere, and how far they resemble the seeds."""
    corpus = search.corpus
    here, everywhere = np.bincount(pool.which), corpus.listings.sizes(pool.terms)
    elsewhere = pool.total(weights)[pool.which] - weights[pool.owner]
    support = np.bincount(pool.owner, elsewhere) / pool.sizes / (weights.sum() - weights + 0.2)
    pages = np.bincount(distinct_pairs(pool.which, pool.docs[pool.owner]).first)
    fame = np.log(everywhere)
    seed_fame = np.mean([np.log1p(corpus.listings.sizes(terms).sum()) for terms in search.seed_terms if len(terms)])
    alike = TermShape(search).describe(pool.terms)
    defined = pool.mean(np.abs(alike["defined"]))
    return {
        "support": support,
        "affinity": pool.mean((pages - 1) / np.sqrt(everywhere)),
        "loyalty": pool.mean((here - 1) / (everywhere + 1)),
        "strangers": pool.mean(pages == 1),
        "fame": pool.mean(fame) - seed_fame,
        "fame_spread": np.sqrt(np.maximum(pool.mean(fame**2) - pool.mean(fame) ** 2, 0)),
        "shape": pool.mean(alike["shape"]),
        "case": pool.mean(alike["case"]),
        "defined": pool.mean(alike["defined"]) / (defined + 0.1),
    }


def _values(search: Search, pool: Pool) -> Features:
    """The share of the seeds' values that stand beside the seeds in each list."""
    corpus = search.corpus
    pairs = [
        (terms, max(words(values[0]), key=len, default=""))
        for seed, terms in zip(search.query.seeds[:_MOST_SEEDS], search.seed_terms, strict=False)
        for values in seed.attributes.values()
        if values and len(terms)
    ]
    if not pairs:
        return {}
    found = np.zeros(len(pool.lists))
    for (terms, _), word in zip(pairs, corpus.terms([word for _, word in pairs]).tolist(), strict=True):
        entry = np.flatnonzero(np.isin(pool.which, find(pool.terms, terms)))
        token = corpus.entry_tokens[pool.slots[entry]].astype(np.int64)
        owner, near = spread(np.maximum(token - _NEAR, 0), np.minimum(token + _NEAR, len(corpus.word_at)))
        found[distinct(pool.owner[entry[owner[corpus.word_at[near] == word]]])] += 1
    return {"values": found / len(pairs)}
