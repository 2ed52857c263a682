"""The spelling in a corpus that is nearest to a name which it lacks."""

from __future__ import annotations

import string

import numpy as np

from suchas.arrays.ragged import distinct
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.text.folding import key, words

_LONGEST = 60
_PLACES_READ = 200
_SIMILARITY = 75


def nearest_spelling(corpus: Corpus, name: str) -> tuple[str, int]:
    """The likeliest term that `name` is a misspelling of, and how many documents have it; or ("", 0)."""
    from rapidfuzz.fuzz import ratio

    typed = key(name)[:_LONGEST]
    terms = distinct(np.concatenate([_one_edit_away(corpus, typed), _sharing_a_word(corpus, name)]))
    terms = terms[terms >= 0]
    owner, first = corpus.mentions.gather(terms, 1)
    spellings = corpus.texts.spellings(first, first + corpus.size_at[first])
    documents = corpus.counts[terms[owner], Count.DOCUMENTS].astype(int).tolist()
    near = [
        (ratio(typed, key(spelling)), times, spelling) for spelling, times in zip(spellings, documents, strict=True)
    ]
    near = [found for found in near if _SIMILARITY <= found[0] < 100]
    _, times, spelling = max(near, key=lambda found: found[0] + 3 * np.log(found[1]), default=(0, 0, ""))
    return spelling, times


def _one_edit_away(corpus: Corpus, typed: str) -> np.ndarray:
    letters = sorted({*string.ascii_lowercase, *typed})
    cuts = [(typed[:n], typed[n:]) for n in range(len(typed) + 1)]
    edits = [head + tail[1:] for head, tail in cuts] + [head + tail[1:2] + tail[:1] + tail[2:] for head, tail in cuts]
    return corpus.terms(
        edits + [head + letter + tail[skip:] for head, tail in cuts for letter in letters for skip in (0, 1)]
    )


def _sharing_a_word(corpus: Corpus, name: str) -> np.ndarray:
    known = corpus.terms(words(name)[:_LONGEST])
    places = corpus.occurrences.gather(known[known >= 0], _PLACES_READ)[1]
    return corpus.term_at[corpus.mentions_within(places - 3, places + 1)[1]]
