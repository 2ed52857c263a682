"""Find the short names that stand for a full name in the same table: "Stalin" beside "Joseph Stalin"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from suchas.arrays.ragged import changes, find
from suchas.index.read.corpus import Corpus
from suchas.text.folding import words
from suchas.text.names import is_surname_of

_MOST_CHECKED = 1000  # short names, the best first
_INTRODUCED = 0.2  # the share of a short name's documents that must give the full name before it
_CONVENTION = 0.1  # when this share of the rows are other rows' surnames, some source lists its members so
_FEWEST_SURNAMES = 3


def full_names(corpus: Corpus, names: Sequence[str], terms: Sequence[int], likely: int) -> dict[int, int]:
    """For each row that is short for another, that other row, which is among the first `likely`.

    A short name begins or ends just one full name, and the sources do not tell the two apart, as they do "Sudan" and
    "South Sudan". Documents must also bring it in by the full name, unless many rows are surnames of others.
    """
    pairs = [
        (short, full)
        for short, full in _nested(names, likely)
        if max(terms[short], terms[full]) < corpus.term_count and not len(corpus.subject_of[terms[short]])
    ][:_MOST_CHECKED]
    pairs = [(short, full) for short, full in pairs if not corpus.are_apart(terms[short], terms[full])]
    surnames = {short for short, full in pairs if is_surname_of(names[short], names[full])}
    if len(surnames) < max(_FEWEST_SURNAMES, _CONVENTION * likely):
        surnames = set()
    return {short: full for short, full in pairs if short in surnames or _introduces(corpus, terms[full], terms[short])}


def _nested(names: Sequence[str], likely: int) -> Iterator[tuple[int, int]]:
    """(short, full) for each proper name that is the start or the end of exactly one of the first `likely`."""
    folded = [tuple(words(name)) if name[:1].isupper() else () for name in names]
    rows = {parts: row for row, parts in enumerate(folded)}
    holders: dict[int, set[int]] = {}
    for row, parts in enumerate(folded[:likely]):
        for cut in range(1, len(parts)):
            for piece in rows.keys() & (parts[:cut], parts[cut:]):
                holders.setdefault(rows[piece], set()).add(row)
    return ((short, min(full)) for short, full in sorted(holders.items()) if len(full) == 1)


def _introduces(corpus: Corpus, full: int, short: int) -> bool:
    """Whether documents that use the short name tend to give the full one first, in an earlier passage."""
    (short_docs, short_at), (full_docs, full_at) = (_first_mentions(corpus, term) for term in (short, full))
    at = find(full_docs, short_docs)
    after, before = short_at[at >= 0], full_at[at[at >= 0]]
    introduced = np.count_nonzero(before < after)
    return bool(introduced >= max(1, _INTRODUCED * len(short_docs)) and 2 * introduced > len(after))


def _first_mentions(corpus: Corpus, term: int) -> tuple[np.ndarray, np.ndarray]:
    """The documents that mention a term, and the passage in which each first does."""
    tokens = np.sort(corpus.mentions[term])
    docs = corpus.docs_at(tokens)
    first = changes(docs)
    return docs[first], corpus.passages_at(tokens[first])
