"""The uses of terms. "apple" and "Apple" are two uses of one term, and each has vectors of its own contexts.

The vectors are a truncated SVD of positive PMI (Levy, Goldberg and Dagan 2015). The work is bounded however large the
corpus: only the commonest terms have uses, and each is read in a sample of its places.
"""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np

from suchas.arrays.hashes import sort_hashes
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
_ALL_PLACES = 10_000_000  # in a larger corpus each term has fewer, so that memory stays bounded
_CONSIDERED = 4_000_000  # terms are numbered commonest first, so later ones need no look
_BLOCK = 1 << 15  # places worked on at a time, so that the steps between stay in the processor's cache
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
    from threadpoolctl import threadpool_limits

    keys, counts, use, first, last = _places(corpus)
    shown = np.zeros(len(keys), np.int64)
    # A place inside a sentence shows the spelling best.
    inside = corpus.passage_is_prose[corpus.passages_at(first)] & (corpus.marks[first] & Mark.SENTENCE == 0)
    for rows in (np.arange(len(use)), np.flatnonzero(inside)):
        shown[use[rows[::-1]]] = rows[::-1]
    corpus.release()
    spellings = corpus.texts.spans(first[shown], last[shown])
    root = _singulars(corpus, keys, spellings)
    corpus.release()
    near, window, edges = _contexts(corpus, use, first, last, len(keys))
    tokens, sizes = first[shown], (last - first)[shown].astype(np.uint8)
    del first, last, inside, rows
    corpus.release()
    use = root[use]
    order = order_by(use)
    # The build's other workers are idle by now. BLAS's own threads would make the bytes differ from build to build.
    with threadpool_limits(1), ThreadPoolExecutor(len(SPACES)) as threads:
        vectors = list(threads.map(lambda contexts: _embed(use, order, contexts, counts)[root], (near, window)))
    return {
        "use.key": keys,
        "use.count": counts.round().astype(np.int64),
        "use.token": tokens,
        "use.size": sizes,
        "use.plural": (root != np.arange(len(keys))).astype(np.uint8),
        "use.edges": edges,
        "use.affixes": _affixes(spellings),
        **{f"use.{space}": found for space, found in zip(SPACES, vectors, strict=True)},
    }


def _places(corpus: Corpus) -> tuple[np.ndarray, ...]:
    """Each use's key and frequency; and (use, first token, the token after the last) in the order of the text."""
    everything = np.arange(min(corpus.term_count, _CONSIDERED))
    upper, lower, prose = (corpus.counts[everything, n] for n in (Count.CAPITALISED, Count.LOWER_CASE, Count.PROSE))
    mentions, as_word = corpus.mentions.sizes(everything), corpus.occurrences.sizes(everything)
    # A common word counts inside longer phrases too, but "Washington" in "George Washington" does not.
    merit = prose + 0.3 * (mentions - prose) + 0.5 * as_word * ((lower > 0) | (mentions == 0))
    terms = np.sort(best(merit, min(_MOST_TERMS, int(np.count_nonzero(merit)))))
    sizes = np.stack([mentions[terms], as_word[terms]])
    most = next((most for most in range(_PLACES, 1, -4) if sizes.clip(max=most).sum() <= _ALL_PLACES), 1)
    named, mention = corpus.mentions.gather(terms, most)
    said, word = corpus.occurrences.gather(terms, most)
    first = np.append(mention, word)
    order = sort_hashes(first.view(np.uint64) << np.uint64(len(first).bit_length()))[1]
    which, first, is_word = np.concatenate([named, said], dtype=np.int32)[order], first[order], order >= len(named)
    del named, mention, said, word, order
    marks = corpus.marks[first]
    is_capital, is_number = marks & Mark.CAPITAL > 0, marks & Mark.NUMBER > 0
    # Sentences and cells open with a capital whatever the word, so there a term has its usual case.
    is_lower = np.where(is_capital & (marks & (Mark.SENTENCE | Mark.CELL) == 0), False, (lower > upper)[terms][which])
    is_lower |= ~is_capital & ~is_number
    kept = ~is_word | ~is_capital & ~is_number & (corpus.term_at[first] != terms.astype(np.int32)[which])
    which, first, is_word = which[kept], first[kept], is_word[kept]
    last = first + np.where(is_word, 1, corpus.size_at[first])
    cased = 2 * which + is_lower[kept]
    occurs = np.bincount(cased, minlength=2 * len(terms)) > 0
    keys, use = (2 * terms[:, None] + [0, 1]).ravel()[occurs], (np.cumsum(occurs, dtype=np.int32) - 1)[cased]
    counts = np.bincount(use, np.maximum(sizes / most, 1)[is_word.view(np.uint8), which], len(keys))
    return keys, counts, use, first, last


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
    near, window = np.empty((len(use), 4), np.int32), np.empty((len(use), 2 * _WINDOW), np.int16)
    neighbours = np.empty((len(use), 2), np.int32)
    for start in range(0, len(use), _BLOCK):
        block = slice(start, start + _BLOCK)
        near[block], window[block], neighbours[block] = _around(corpus, first[block], last[block], codes, len(common))
    edges = np.zeros((count, 4))
    for side, word in enumerate(neighbours.T):
        pairs, together = tally(pack(use[word >= 0], word[word >= 0]))
        np.maximum.at(edges[:, side], unpack(pairs)[0], together - 1.0)
        edges[:, 2 + side] = np.bincount(use[word < 0], minlength=count)
    places = np.maximum(np.bincount(use, minlength=count), 1)
    return near, window, (100 * edges / places[:, None]).round().astype(np.uint8)


def _around(
    corpus: Corpus, first: np.ndarray, last: np.ndarray, codes: np.ndarray, number: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For places in order: the near contexts, the window words, and the content word joined to each side or -1.

    `codes` numbers the words that count as contexts. `number` is the next code, which stands for any figure.
    """
    low, high = max(first[0] - _WINDOW, 0), min(last.max() + _WINDOW + 1, len(corpus.word_at))
    words, marks = corpus.word_at[low:high], corpus.marks[low:high]
    is_small = corpus.classes[low:high] & Word.FUNCTION_WORDS.value > 0
    near, window = np.empty((4, len(first)), np.int32), np.empty((2 * _WINDOW, len(first)), np.int16)
    neighbours = np.empty((2, len(first)), np.int32)
    for side, (start, step) in enumerate(((first - 1 - low, -1), (last - low, 1))):
        within = np.ones(len(first), bool)
        for distance in range(_WINDOW):
            token = (start + step * distance).clip(0, len(words) - 1)
            word, gap, small = words.take(token), marks.take(token + (step < 0), mode="clip"), is_small.take(token)
            within &= gap & Mark.SENTENCE == 0
            code = np.where(within, codes.take(word), -1)
            window[side * _WINDOW + distance] = np.where(small, -1, code)
            if distance < 2:
                code[within & (marks.take(token) & Mark.NUMBER > 0)] = number
            if distance == 0:
                pause = np.full(len(first), -1, np.int32)
                for kind, bits in enumerate(_PAUSES):
                    pause[gap & bits > 0] = number + 1 + kind
                near[2 * side], near[2 * side + 1] = np.where(pause >= 0, pause, code), code
                neighbours[side] = np.where((pause < 0) & ~small, word, -1)
            elif distance == 1:  # after a pause, the first word takes the second position
                near[2 * side + 1] = np.where(pause >= 0, near[2 * side + 1], code)
    near += (near >= 0) * np.arange(4, dtype=np.int32)[:, None] * (number + 1 + len(_PAUSES))
    return near.T, window.T, neighbours.T


def _embed(use: np.ndarray, order: np.ndarray, contexts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A vector of bytes for each use, from the contexts of its places. `order` sorts the places by use."""
    from scipy.sparse import csr_array

    contexts = contexts.take(order, axis=0)
    seen = contexts >= 0
    if not seen.any():
        return np.zeros((len(counts), 1), np.int8)
    starts = pointers(seen @ np.ones(seen.shape[1], np.uint8))[pointers(np.bincount(use, minlength=len(counts)))]
    matrix = csr_array((np.ones(starts[-1], np.float32), contexts[seen].astype(np.int32), starts.astype(np.int32)))
    del contexts, seen
    matrix.sum_duplicates()
    sizes = np.diff(matrix.indptr)
    smoothed = matrix.sum(axis=0) ** 0.75
    # A use counts once for each different context, not for each place.
    expected = np.repeat(sizes.astype(np.float32), sizes) * (smoothed / smoothed.sum())[matrix.indices]
    matrix.data = np.log(np.maximum(matrix.data / expected, 1)) * matrix.data / (matrix.data + 1)
    del expected
    fitted = matrix[np.sort(best(counts, _FITTED))]
    lengths = np.sqrt((fitted**2).sum(axis=1)) + 1e-6
    vectors = matrix @ _axes(fitted * (lengths**-0.7)[:, None])
    blocks = [vectors[start : start + _BLOCK // 8] for start in range(0, len(vectors), _BLOCK // 8)]
    for block in blocks:
        block /= np.linalg.norm(block, axis=1, keepdims=True) + 1e-9
    centre = vectors.mean(axis=0)
    for block in blocks:
        block -= centre * block.any(axis=1, keepdims=True)
        block /= np.linalg.norm(block, axis=1, keepdims=True) + 1e-9
        block[:] = (block * _SCALE).round().clip(-127, 127)
    return vectors.astype(np.int8)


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
