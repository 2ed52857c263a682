"""Apply the learned patterns, score their reliability, and give each new member a confidence."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from suchas.arrays.pairs import distinct_pairs
from suchas.arrays.ragged import Rows, changes, distinct, find, order_by
from suchas.extractors.patterns.findings import Findings, reliability
from suchas.extractors.patterns.learning import Pattern, frequency, generalise, learn_patterns, symbols
from suchas.extractors.patterns.pairs import find_seed_pairs
from suchas.extractors.patterns.sentences import BREAK, PAUSE, end_of, has, in_prose, read, stands_alone, start_of
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.query.association import Associations, SeedSample, budget
from suchas.query.search import Search
from suchas.steps import Extraction
from suchas.text.tokens import Mark

_PATTERNS = 12
_MOST_PATTERNS = 100  # as in the paper
_GENERALISED = 6  # one pattern in so many
_INHERITED = 0.5  # the share of a pattern's reliability that it passes on with a similar word in it
_PLACES = 800  # for one pattern


@dataclass(frozen=True)
class PairMatches:
    findings: Findings
    pmi: Associations  # of each term with each pattern


def match_pairs(search: Search, seeds: SeedSample, earlier: Mapping[str, Extraction], detailed: bool) -> PairMatches:
    corpus, most = search.corpus, min(budget(search, _PATTERNS), _MOST_PATTERNS)
    examples = find_seed_pairs(search, seeds, earlier)
    taught = learn_patterns(corpus, examples, most)
    patterns = [*taught, *generalise(corpus, list(taught), most // _GENERALISED)]
    partners = distinct(corpus.term_at[examples.partners]).astype(np.int64)
    places = int((budget(search, _PLACES) * _PLACES) ** 0.5)
    matches = [_apply(corpus, pattern, partners, places) for pattern in patterns]
    tokens = np.concatenate([np.zeros(0, np.int64), *(found for found, _ in matches)])
    which = np.repeat(np.arange(len(patterns)), [len(found) for found, _ in matches])
    kept = in_prose(corpus, tokens)
    which, tokens = which[kept], tokens[kept]
    terms = corpus.term_at[tokens].astype(np.int64)

    pattern, term = distinct_pairs(which, terms)
    known = find(examples.known, term) >= 0
    members = [{*term[known & (pattern == n)].tolist(), *taught.get(one, ())} for n, one in enumerate(patterns)]
    extracted = np.bincount(pattern, minlength=len(patterns)) * np.array([share for _, share in matches])
    trust = reliability(np.array([len(found) for found in members]), extracted)
    parents = np.array([one.parent for one in patterns], np.int64)
    trust = np.maximum(trust, np.where(parents >= 0, _INHERITED * trust[parents], 0))

    names = [one.spelled(corpus) if detailed else "" for one in patterns]
    sizes, total = np.bincount(which, minlength=len(patterns)), corpus.web.events / 4 + 1
    pmi = Associations.counted(names, (which, terms), sizes, corpus.counts[:, Count.PROSE], total)
    return PairMatches(_confidence(terms, which, trust, tokens), pmi)


def _confidence(terms: np.ndarray, which: np.ndarray, trust: np.ndarray, tokens: np.ndarray) -> Findings:
    """A mention counts once, for its most reliable pattern, and so does a pattern that meets a term again."""
    order = np.lexsort((-trust[which], tokens))
    order = order[changes(tokens[order])]
    order = order[order_by(terms[order])]
    order = order[order_by(which[order])]
    order = order[changes(which[order], terms[order])]
    return Findings.of(terms[order], trust[which[order]], tokens[order])


def _apply(corpus: Corpus, pattern: Pattern, partners: np.ndarray, most: int) -> tuple[np.ndarray, float]:
    """Where the members of the pairs that a pattern finds start, and how many matches each stands for."""
    joint, stands_for = _places_to_try(corpus, pattern, partners, most)
    size = len(pattern.infix)
    joint = joint[_spells(corpus, joint, pattern.infix)]
    gaps = read(corpus.marks, joint[:, None] + np.arange(size + 1)) & (BREAK | PAUSE)
    joint = joint[(gaps == pattern.pauses).all(axis=1)]
    first, second = start_of(corpus, joint), joint + size
    member, partner = (first, second) if pattern.member_first else (second, first)
    fits = (first >= 0) & stands_alone(corpus, second) & has(corpus, partner, Mark.CAPITAL | Mark.NUMBER)
    if pattern.prefix:
        fits &= _spells(corpus, first - len(pattern.prefix), pattern.prefix) & ~has(corpus, first, BREAK)
    if pattern.postfix:
        after = end_of(corpus, second)
        fits &= _spells(corpus, after, pattern.postfix) & ~has(corpus, after, BREAK)
    return member[fits], stands_for


def _spells(corpus: Corpus, starts: np.ndarray, words: tuple[int, ...]) -> np.ndarray:
    return (symbols(corpus, starts[:, None] + np.arange(len(words))) == words).all(axis=1)


def _places_to_try(corpus: Corpus, pattern: Pattern, partners: np.ndarray, most: int) -> tuple[np.ndarray, float]:
    """Tokens at which the infix may start: by the pattern's rarest word, or if it has none by the known partners."""
    counts = [frequency(corpus, word) or np.inf for word in pattern.words]
    place, size = int(np.argmin(counts)), len(pattern.infix)
    if counts[place] == np.inf:
        found, stands_for = _sample(corpus.mentions, partners, most // max(len(partners), 1) + 1)
        return found - size if pattern.member_first else end_of(corpus, found), stands_for
    found, stands_for = _sample(corpus.occurrences, np.array([pattern.words[place]]), most)
    start = found - place + len(pattern.prefix)
    if place < len(pattern.prefix):
        return end_of(corpus, start), stands_for
    if place < len(pattern.prefix) + size:
        return start, stands_for
    return start_of(corpus, start + size) - size, stands_for


def _sample(postings: Rows, terms: np.ndarray, most: int) -> tuple[np.ndarray, float]:
    found = postings.gather(terms, most)[1]
    return found, float(postings.sizes(terms).sum()) / max(len(found), 1)
