"""What lists say of their entries, given how likely some terms are to be members."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.arrays.ragged import Rows, best, highest, totals
from suchas.index.read.corpus import Corpus
from suchas.index.schema import LABELS, Cue
from suchas.query.about import Topic, head_terms

_MOST_LISTINGS = 500_000  # read for all the terms together
_CUED_LISTS, _CUES = 6000, 500


def list_mass(corpus: Corpus, terms: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For every list, the summed weights of those of `terms` that it holds."""
    owner, lists = corpus.listings.gather(terms, affordable(corpus.listings, terms, _MOST_LISTINGS))
    return np.bincount(lists, weights[owner], len(corpus.lists)).astype(float, copy=False)


def affordable(rows: Rows, terms: np.ndarray, most: int) -> int:
    """How many entries of one term may be read, if `most` are in all. Only the commonest terms are then sampled."""
    sizes = np.sort(rows.sizes(terms))
    fits = np.cumsum(sizes) + sizes * np.arange(len(sizes))[::-1] <= most
    return max(int(sizes[fits].max(initial=0)), most // max(len(terms), 1), 4)


def cue_purity(corpus: Corpus, mass: np.ndarray) -> np.ndarray:
    """For every list, the share of members in the lists that are labelled as it is, given each list's defined members.

    It finds the columns of film titles in which no film has a definition.
    """
    lists = np.flatnonzero(mass >= 1)
    step = len(lists) // _CUED_LISTS + 1
    lists = lists[::step]
    owner, cues = corpus.list_cues.gather(lists)
    cues, shares = totals(cues, (step * mass[lists] / (corpus.senses.defined_entries[lists] + 1))[owner])
    purity = ((shares - step).clip(0) / (corpus.cued.sizes(cues) + 4)).clip(max=1)
    telling = best(purity * np.log1p(shares), min(_CUES, int(np.count_nonzero(purity > 0.03))))
    owner, lists = corpus.cued.gather(cues[telling], _CUED_LISTS)
    return highest(lists, purity[telling][owner], len(corpus.lists))


def label_cover(corpus: Corpus, topics: Sequence[Topic]) -> tuple[np.ndarray, np.ndarray]:
    """For every list, the share of `about` that its labels hold, and whether its header has the head word."""
    cover, headed = np.zeros((2, len(corpus.lists)), np.float32)
    for topic in topics:
        cues = np.concatenate([corpus.cues(place, topic.related) for place in LABELS])
        cover[corpus.cued.gather(cues[cues >= 0])[1]] += topic.weight**2 / (sum(t.weight**2 for t in topics) + 1e-9)
    cues = corpus.cues(Cue.HEADER, head_terms(topics))
    headed[corpus.cued.gather(cues[cues >= 0])[1]] = 1
    return cover, headed
