"""The spelling in a corpus that is nearest to a name which it lacks."""

from __future__ import annotations

import string

import numpy as np

from suchas.index.corpus import Corpus
from suchas.index.schema import Count
from suchas.text.folding import key

_LONGEST = 60


def nearest_spelling(corpus: Corpus, name: str) -> tuple[str, int]:
    """The commonest term that is one slip of the hand away, and how many documents have it; or ("", 0)."""
    typed = key(name)[:_LONGEST]
    letters = sorted({*string.ascii_lowercase, *typed})
    cuts = [(typed[:n], typed[n:]) for n in range(len(typed) + 1)]
    slips = [head + tail[1:] for head, tail in cuts] + [head + tail[1:2] + tail[:1] + tail[2:] for head, tail in cuts]
    slips += [head + letter + tail[skip:] for head, tail in cuts for letter in letters for skip in (0, 1)]
    terms = corpus.terms([slip for slip in slips if slip != typed and len(slip) > 2])
    terms = terms[terms >= 0]
    documents = corpus.counts[terms, Count.DOCUMENTS]
    if not documents.any():
        return "", 0
    first = corpus.mentions[int(terms[np.argmax(documents)])][:1]
    return corpus.texts.spellings(first, first + corpus.size_at[first])[0], int(documents.max())
