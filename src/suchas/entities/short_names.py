"""Find the short names that stand for a full name in the same table: "Stalin" beside "Joseph Stalin"."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from suchas.arrays.ragged import changes, find
from suchas.index.read.corpus import Corpus
from suchas.text.folding import words
from suchas.text.names import is_numeral, is_surname_of

_MOST_CHECKED = 1000  # short names, the best first
_INTRODUCED = 0.2  # the share of a short name's documents that must give the full name before it
_CONVENTION = 0.1  # when this share of the rows are shortened in one way, some source lists its members so
_FEWEST_ALIKE, _FEWEST_SURNAMES = 2, 3


def full_names(corpus: Corpus, names: Sequence[str], terms: Sequence[int], likely: int) -> dict[int, int]:
    """For each row that is short for another, that other row.

    A short name begins or ends the full one, and the sources do not tell the two apart, as they do "Sudan" and "South
    Sudan". Either documents bring it in by the full name, or many rows are shortened in the same way: to a surname, or
    by dropping the same words, as "National Park" from "Vanoise National Park".
    """
    pairs = [pair for pair in _nested(names, likely) if max(terms[pair.short], terms[pair.full]) < corpus.term_count]
    pairs = [p for p in pairs[:_MOST_CHECKED] if not corpus.are_listed_together(terms[p.short], terms[p.full])]
    ways = Counter(pair.dropped for pair in pairs)
    found = {p.short: p.full for p in pairs if ways[p.dropped] >= max(_FEWEST_ALIKE, _CONVENTION * likely)}

    fulls = Counter(pair.short for pair in pairs if pair.full < likely)
    pairs = [p for p in pairs if p.full < likely and fulls[p.short] == 1 and not len(corpus.subject_of[terms[p.short]])]
    surnames = {p.short for p in pairs if is_surname_of(names[p.short], names[p.full])}
    if len(surnames) < max(_FEWEST_SURNAMES, _CONVENTION * likely):
        surnames = set()
    found |= _initialisms(corpus, names[:likely], terms)
    return found | {
        p.short: p.full for p in pairs if p.short in surnames or _introduces(corpus, terms[p.full], terms[p.short])
    }


def _initialisms(corpus: Corpus, names: Sequence[str], terms: Sequence[int]) -> dict[int, int]:
    """The rows that are the initials of just one other, which shares a document with them but not their lists."""
    short = {name: row for row, name in enumerate(names) if len(name) > 2 and name.isupper() and name.isalpha()}
    fulls = defaultdict(list)
    for row, name in enumerate(names if short else ()):
        if (initials := "".join(word[0] for word in name.split() if word[0].isupper())) in short:
            fulls[short[initials]].append(row)
    pairs = ((row, rows[0], (terms[row], terms[rows[0]])) for row, rows in fulls.items() if len(rows) == 1)
    return {
        row: full
        for row, full, pair in pairs
        if max(pair) < corpus.term_count and not corpus.are_apart(*pair)
        if np.isin(corpus.docs_at(corpus.mentions[pair[0]]), corpus.docs_at(corpus.mentions[pair[1]])).any()
    }


class _Pair(NamedTuple):
    short: int
    full: int
    dropped: tuple[tuple[str, ...], tuple[str, ...]]  # the words before the short name in the full one, and after it


def _nested(names: Sequence[str], likely: int) -> list[_Pair]:
    """The proper names that begin or end another, where one of the two is among the first `likely`. Not sequels."""
    folded = [tuple(words(name)) if name[:1].isupper() else () for name in names]
    rows = {parts: row for row, parts in enumerate(folded)}
    pairs = []
    for row, parts in enumerate(folded):
        for cut in range(1, len(parts)):
            start, end = parts[:cut], parts[cut:]
            if start in rows and not is_numeral(end[-1]):
                pairs.append(_Pair(rows[start], row, ((), end)))
            if end in rows:
                pairs.append(_Pair(rows[end], row, (start, ())))
    return sorted(pair for pair in pairs if min(pair.short, pair.full) < likely)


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
