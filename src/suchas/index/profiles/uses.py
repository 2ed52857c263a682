"""The uses of terms. "apple" and "Apple" are two uses of one term, and each has vectors of its own contexts.

The vectors are a truncated SVD of positive PMI (Levy, Goldberg and Dagan 2015). The work is bounded however large the
corpus: only the commonest terms have uses, and each is read in a sample of its places.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from suchas.arrays.pairs import pack, unpack
from suchas.arrays.ragged import best, distinct, find, order_by, pointers, tally
from suchas.index.schema import Count
from suchas.text.inflection import singular
from suchas.text.tokens import Mark, Word

if TYPE_CHECKING:
    from suchas.index.read.corpus import Corpus

SPACES = ("near", "window")
"""The two words on either side tell what kind of thing a term is. The words of a wider window tell its topic."""

_MOST_TERMS = 260_000
_PLACES = 160  # of one term, as a mention and again as a word
_CONTEXT_WORDS = 24_000
_WINDOW = 5
_DIMENSIONS = 96
_FITTED = 30_000  # the commonest uses, on which the SVD is fitted
_SCALE = 250  # a unit vector's components, as bytes
_PAUSES = (Mark.COMMA, Mark.OPEN, Mark.CLOSE, Mark.COLON | Mark.QUOTE | Mark.BAR, Mark.CELL, Mark.SENTENCE)
_LONGEST = 48  # characters of a spelling that are read


class Uses:
    """Uses are numbered in the order of their terms, the capitalised one first."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._keys = np.asarray(arrays["use.key"])
        self.terms, self.is_lower_case = self._keys >> 1, self._keys & 1 > 0
        self.counts = np.asarray(arrays["use.count"])
        self.tokens, self.sizes = arrays["use.token"], arrays["use.size"]  # a place that shows each
        self.is_plural = np.asarray(arrays["use.plural"])
        # Per cent: how often its commonest neighbour stands before it, and after it; how often a pause or a function
        # word stands before it, and after it. They tell a whole name from a part of one.
        self.edges = np.asarray(arrays["use.edges"])
        self.affixes = np.asarray(arrays["use.affixes"])  # hashes of its first and last letters, and of its shape
        self._vectors = {space: np.asarray(arrays[f"use.{space}"]) for space in SPACES}

    def __len__(self) -> int:
        return len(self._keys)

    def exactly(self, terms: np.ndarray, lower_case: bool) -> np.ndarray:
        """Each term's use in this case, or -1."""
        return find(self._keys, 2 * terms.astype(np.int64) + lower_case)

    def of(self, terms: np.ndarray, lower_case: bool) -> np.ndarray:
        """Each term's use in this case, or else in the other, or -1."""
        wanted = self.exactly(terms, lower_case)
        return np.where(wanted >= 0, wanted, self.exactly(terms, not lower_case))

    def vectors(self, space: str, uses: np.ndarray) -> np.ndarray:
        """Of about unit length; zero for -1."""
        found = np.zeros((len(uses), self._vectors[space].shape[1]), np.float32)
        found[uses >= 0] = self._vectors[space][uses[uses >= 0]]
        return found / _SCALE

    def cosines(self, space: str, vector: np.ndarray) -> np.ndarray:
        """Of every use with a unit vector."""
        stored, vector = self._vectors[space], vector.astype(np.float32) / _SCALE
        return np.concatenate([stored[n : n + 2048].astype(np.float32) @ vector for n in range(0, len(self) + 1, 2048)])


def describe_uses(corpus: Corpus) -> dict[str, np.ndarray]:
    keys, counts, use, first, last = _places(corpus)
    shown = np.zeros(len(keys), np.int64)
    # A place inside a sentence shows the spelling best.
    inside = corpus.passage_is_prose[corpus.passages_at(first)] & (corpus.marks[first] & Mark.SENTENCE == 0)
    for rows in (np.arange(len(use)), np.flatnonzero(inside)):
        shown[use[rows[::-1]]] = rows[::-1]
    spellings = corpus.texts.spans(first[shown], last[shown])
    root = _singulars(corpus, keys, spellings)
    near, window, edges = _contexts(corpus, use, first, last, len(keys))
    return {
        "use.key": keys,
        "use.count": counts.round().astype(np.int64),
        "use.token": first[shown],
        "use.size": (last - first)[shown].astype(np.uint8),
        "use.plural": (root != np.arange(len(keys))).astype(np.uint8),
        "use.edges": edges,
        "use.affixes": _affixes(spellings),
        "use.near": _embed(root[use], near, counts)[root],
        "use.window": _embed(root[use], window, counts)[root],
    }


def _places(corpus: Corpus) -> tuple[np.ndarray, ...]:
    """Each use's key and frequency; and (use, first token, the token after the last) in the order of the text."""
    everything = np.arange(corpus.term_count)
    upper, lower, prose = (corpus.counts[everything, n] for n in (Count.CAPITALISED, Count.LOWER_CASE, Count.PROSE))
    mentions, as_word = corpus.mentions.sizes(everything), corpus.occurrences.sizes(everything)
    # A common word counts inside longer phrases too, but "Washington" in "George Washington" does not.
    merit = prose + 0.3 * (mentions - prose) + 0.5 * as_word * ((lower > 0) | (mentions == 0))
    terms = np.sort(best(merit, min(_MOST_TERMS, int(np.count_nonzero(merit)))))
    named, mention = corpus.mentions.gather(terms, _PLACES)
    said, word = corpus.occurrences.gather(terms, _PLACES)
    term, first = terms[np.append(named, said)], np.append(mention, word)
    is_word = np.arange(len(term)) >= len(named)
    order = np.argsort(first, kind="stable")
    term, first, is_word = term[order], first[order], is_word[order]
    total = np.where(is_word, as_word[term], mentions[term])
    marks = corpus.marks[first]
    is_capital, is_number = marks & Mark.CAPITAL > 0, marks & Mark.NUMBER > 0
    # Sentences and cells open with a capital whatever the word, so there a term has its usual case.
    is_lower = np.where(is_capital & (marks & (Mark.SENTENCE | Mark.CELL) == 0), False, lower[term] > upper[term])
    is_lower |= ~is_capital & ~is_number
    kept = ~is_word | ~is_capital & ~is_number & (corpus.term_at[first] != term)
    last = first + np.where(is_word, 1, corpus.size_at[first])
    keys, use = np.unique((2 * term + is_lower)[kept], return_inverse=True)
    counts = np.bincount(use, np.maximum(total[kept] / _PLACES, 1), len(keys))
    return keys, counts, use, first[kept], last[kept]


def _singulars(corpus: Corpus, keys: np.ndarray, spellings: list[str]) -> np.ndarray:
    """For a lower-case plural the use of its singular, and for any other use itself."""
    root = np.arange(len(keys))
    plurals = [n for n in np.flatnonzero(keys & 1).tolist() if spellings[n].endswith("s")]
    found = find(keys, 2 * corpus.terms([singular(spellings[n]) for n in plurals]).astype(np.int64) + 1)
    root[plurals] = np.where(found >= 0, found, plurals)
    return root


def _contexts(
    corpus: Corpus, use: np.ndarray, first: np.ndarray, last: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each place's near contexts and window words, a column for each position and -1 for none; and `Uses.edges`."""
    end = len(corpus.word_at) - 1
    words, times = tally(corpus.word_at[np.minimum(np.concatenate([first[::4] - 1, last[::4]]).clip(0), end)])
    common = words[best(times * (words >= 0), _CONTEXT_WORDS)]
    codes = np.full(corpus.term_count + 1, -1, np.int32)
    codes[common] = np.arange(len(common))
    number, size = len(common), len(common) + 1 + len(_PAUSES)
    near, window = np.full((len(use), 4), -1, np.int32), np.full((len(use), 2 * _WINDOW), -1, np.int32)
    edges = np.zeros((count, 4))
    places = np.maximum(np.bincount(use, minlength=count), 1)
    for side, (start, step) in enumerate(((first - 1, -1), (last, 1))):
        within = np.ones(len(use), bool)
        for distance in range(_WINDOW):
            token = (start + step * distance).clip(0, end)
            word, gap = corpus.word_at[token], corpus.marks[np.minimum(token + (step < 0), end)]
            small = corpus.classes[token] & Word.FUNCTION_WORDS.value > 0
            within &= gap & Mark.SENTENCE == 0
            code = np.where(within, codes[word], -1)
            window[:, side * _WINDOW + distance] = np.where(small, -1, code)
            if distance < 2:
                code[within & (corpus.marks[token] & Mark.NUMBER > 0)] = number
            if distance == 0:
                pause = np.full(len(use), -1, np.int32)
                for kind, bits in enumerate(_PAUSES):
                    pause[gap & bits > 0] = number + 1 + kind
                near[:, 2 * side], near[:, 2 * side + 1] = np.where(pause >= 0, pause, code), code
                joined = (pause < 0) & ~small & (word >= 0)
                pairs, together = tally(pack(use[joined], word[joined]))
                np.maximum.at(edges[:, side], unpack(pairs)[0], together - 1.0)
                edges[:, 2 + side] = np.bincount(use[~joined], minlength=count)
            elif distance == 1:  # after a pause, the first word takes the second position
                near[:, 2 * side + 1] = np.where(pause >= 0, near[:, 2 * side + 1], code)
    near += (near >= 0) * np.arange(4, dtype=np.int32) * size
    return near, window, (100 * edges / places[:, None]).round().astype(np.uint8)


def _embed(use: np.ndarray, contexts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A vector of bytes for each use, from the contexts of its places."""
    from scipy.sparse import csr_array

    contexts = contexts[order_by(use)]
    seen = contexts >= 0
    if not seen.any():
        return np.zeros((len(counts), 1), np.int8)
    starts = pointers(np.bincount(np.sort(use), seen.sum(axis=1), len(counts)).astype(np.int64))
    matrix = csr_array((np.ones(starts[-1], np.float32), contexts[seen], starts))
    matrix.sum_duplicates()
    sizes = np.diff(matrix.indptr)
    smoothed = matrix.sum(axis=0) ** 0.75
    expected = np.repeat(np.diff(starts).astype(np.float32), sizes) * (smoothed / smoothed.sum())[matrix.indices]
    matrix.data = np.log(np.maximum(matrix.data / expected, 1)) * matrix.data / (matrix.data + 1)
    fitted = matrix[np.sort(best(counts, _FITTED))]
    lengths = np.sqrt((fitted**2).sum(axis=1)) + 1e-6
    vectors = matrix @ _axes(fitted * (lengths**-0.7)[:, None])
    for centre in (False, True):
        vectors -= centre * vectors.mean(axis=0) * vectors.any(axis=1, keepdims=True)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return (vectors * _SCALE).round().clip(-127, 127).astype(np.int8)


def _axes(matrix: Any) -> np.ndarray:
    """The first right singular vectors, by subspace iteration, each over the root of its singular value."""
    matrix = matrix.tocsr()
    axes = np.random.default_rng(0).standard_normal((matrix.shape[1], _DIMENSIONS + 16), np.float32)
    for _ in range(3):
        axes = matrix.T @ (matrix @ axes)
        values, rotation = np.linalg.eigh(axes.T.astype(float) @ axes)
        values = np.maximum(values, 1e-6 * values[-1] + 1e-30)
        axes = axes @ (rotation / np.sqrt(values)).astype(np.float32)
    return (axes * (values / values[-1]) ** -0.125)[:, -_DIMENSIONS:].astype(np.float32)


def _affixes(spellings: list[str]) -> np.ndarray:
    """Hashes of each spelling's first three letters, its last two, three and four, and its shape: "Xx9" for "Abc12"."""
    codes = np.array([text[-_LONGEST:] for text in spellings], f"U{_LONGEST}").view(np.uint32).reshape(-1, _LONGEST)
    lengths = np.count_nonzero(codes, axis=1)
    known = distinct(codes.ravel())
    kinds = np.zeros(int(known.max(initial=0)) + 1, np.uint32)
    kinds[known] = [1 if c.isupper() else 2 if c.isalpha() else 3 if c.isdigit() else ord(c) for c in map(chr, known)]
    shape, kind = np.zeros(len(codes), np.uint32), kinds[codes]
    for place in range(_LONGEST):
        differs = (kind[:, place] != kind[:, place - 1]) | (place == 0)
        shape = np.where(differs & (place < lengths), shape * 31 + kind[:, place], shape)
    powers = np.array([1, 131, 131**2, 131**3], np.uint32)
    ending = np.take_along_axis(codes, (lengths[:, None] - np.arange(1, 5)).clip(0), axis=1) | 32
    parts = [(codes[:, :3] | 32) @ powers[:3], *(ending[:, :n] @ powers[:n] for n in (2, 3, 4)), shape]
    return (np.stack(parts, axis=1) % 65521).astype(np.uint16)
