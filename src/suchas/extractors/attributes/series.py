"""Which documents are pages of one series, and so are likely to be laid out alike."""

from __future__ import annotations

import numpy as np

from suchas.extractors.attributes.strips import Strip, running
from suchas.index.corpus import Corpus
from suchas.text.tokens import Mark, mix

_TITLE_WORDS = 24


def series_of(corpus: Corpus, docs: np.ndarray) -> np.ndarray:
    """A hash that documents share if they are of one site and their titles differ only in numbers."""
    first = corpus.doc_starts[docs].astype(np.int64)
    _, last = corpus.passage_spans(corpus.passages_at(first))
    strip = Strip(corpus, first, np.minimum(last, first + _TITLE_WORDS))
    sums = running(np.where(strip.has(Mark.NUMBER), np.uint64(0), mix(strip.words, 1)))
    return mix(corpus.doc_sites[docs], np.diff(sums[strip.bounds]))
