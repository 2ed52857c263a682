"""Learn from labelled terms what a member's contexts and a member's name look like."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import best, distinct, spread, tally
from suchas.extractors.propagation.logistic import Logistic
from suchas.index.read.corpus import Corpus
from suchas.query.search import Features
from suchas.query.term_shape import lengths
from suchas.text.tokens import Mark, Word

_MOST_TAUGHT = 24_000
_CONTEXTS_OF_A_TERM = 16
_MOST_ALIKE = 12_000


def in_like_contexts(corpus: Corpus, examples: np.ndarray) -> np.ndarray:
    """Terms in the contexts that are most particular to the examples: members that no list holds."""
    by_term, by_context = corpus.web.by_term, corpus.web.by_context
    contexts, times = tally(by_term.gather(examples, max(2 * _CONTEXTS_OF_A_TERM, 20_000 // len(examples)))[1])
    share = times / (by_context.sizes(contexts) + 12)
    telling = best(np.where(times > 1, share, 0), 3000)
    terms = by_context.gather(contexts[telling], 600)[1][: 10 * _MOST_ALIKE]
    return distinct(terms[np.sort(np.unique(terms, return_index=True)[1])][:_MOST_ALIKE])


def own_evidence(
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
    nearby = Logistic(*_nearby_words(corpus, terms), targets, weights)
    shapes, size = corpus.shapes[terms].astype(np.int64), corpus.term_count + 1
    single = shapes[:, 2] <= 1
    parts = [
        np.where(single, 0, 1 + shapes[:, 0]),
        size + np.where(single, 0, 1 + shapes[:, 1]),
        2 * size + lengths(corpus, terms),
    ]
    by_name = Logistic(np.tile(np.arange(len(terms)), len(parts)), np.concatenate(parts), targets, weights)
    return {"class.context": in_context.lift, "class.name": by_name.lift, "class.nearby": nearby.lift}


def _nearby_words(corpus: Corpus, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(which term, feature) for the words around two of its mentions, as the rest of a row, and their documents."""
    owner, first = corpus.mentions.gather(terms, 2)
    order = np.argsort(first)
    owner, first = owner[order], first[order]
    last = first + corpus.size_at[first]
    begin, end = corpus.passage_spans(corpus.passages_at(first))
    mention, token = spread(np.append(np.maximum(begin, first - 3), last), np.append(first, np.minimum(end, last + 12)))
    content = (corpus.classes[token] & Word.FUNCTION_WORDS.value == 0) & (corpus.marks[token] & Mark.NUMBER == 0)
    words, docs = corpus.word_at[token[content]] + 1, corpus.term_count + 1 + corpus.docs_at(first)
    return np.append(np.tile(owner, 2)[mention[content]], owner), np.append(words, docs)
