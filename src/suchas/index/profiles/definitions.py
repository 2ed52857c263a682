"""The matrix of terms by the words that define them, from their senses."""

from __future__ import annotations

import numpy as np

from suchas.index.build.invert import whole_matrix
from suchas.index.profiles.senses import Senses, Zone


def definition_matrix(senses: Senses, term_count: int) -> dict[str, np.ndarray]:
    """A context is a word of the phrase after "is a". Its key is twice the word's number, plus one for a head."""
    sense, keys = senses.keys.gather(np.arange(len(senses)))
    word, zone = np.divmod(keys, len(Zone))
    contexts = 2 * senses.words[word].astype(np.int64) + (zone == Zone.HEAD)
    in_phrase = zone <= Zone.PHRASE
    return whole_matrix("definitions", contexts[in_phrase], senses.terms[sense[in_phrase]], term_count)
