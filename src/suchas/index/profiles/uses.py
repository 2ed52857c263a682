"""The uses of terms. "apple" and "Apple" are two uses of one term, and each has vectors of its own contexts.

The work is bounded however large the corpus: only the commonest terms have uses, and each is read in a sample of its
places.
"""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from suchas.arrays.pairs import pack, unpack
from suchas.arrays.ragged import best, distinct, find, tally
from suchas.index.profiles.embedding import SCALE, embed
from suchas.index.schema import Count
from suchas.index.storage.paged import read_range, read_rows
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
_SPELLED_WORDS = 4_000_000  # about so much of the text is decoded at a time for spellings
_CONTEXT_WORDS = 24_000
_WINDOW = 5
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
        return found / SCALE

    def cosines(self, space: str, vector: np.ndarray) -> np.ndarray:
        """Of every use with a unit vector."""
        stored, vector = self._vectors[space], vector.astype(np.float32) / SCALE
        return np.concatenate([stored[n : n + 2048].astype(np.float32) @ vector for n in range(0, len(self) + 1, 2048)])


def describe_uses(corpus: Corpus) -> dict[str, np.ndarray]:
    from threadpoolctl import threadpool_limits

    keys, counts, use, first, last = _places(corpus)
    # The build's other workers are idle by now. BLAS's own threads would make the bytes differ from build to build.
    with threadpool_limits(1), ThreadPoolExecutor(len(SPACES)) as threads:
        spelled = threads.submit(_spellings, corpus, keys, use, first, last)
        *contexts, edges = _contexts(corpus, use, first, last, len(keys))
        described, root = spelled.result()
        use = root[use]
        del first, last
        vectors = threads.map(lambda seen: embed(use, seen, counts)[root], contexts)
        described |= {f"use.{space}": found for space, found in zip(SPACES, vectors, strict=True)}
    return {"use.key": keys, "use.count": counts.round().astype(np.int64), "use.edges": edges, **described}


def _places(corpus: Corpus) -> tuple[np.ndarray, ...]:
    """Each use's key and frequency; and (use, first token, the token after the last) in the order of the text."""
    everything = np.arange(min(corpus.term_count, _CONSIDERED))
    columns = [Count.CAPITALISED, Count.LOWER_CASE, Count.PROSE]
    upper, lower, prose = read_range(corpus.counts, 0, len(everything))[:, columns].T
    mentions, as_word = corpus.mentions.sizes(everything), corpus.occurrences.sizes(everything)
    # A common word counts inside longer phrases too, but "Washington" in "George Washington" does not.
    merit = prose + 0.3 * (mentions - prose) + 0.5 * as_word * ((lower > 0) | (mentions == 0))
    terms = np.sort(best(merit, min(_MOST_TERMS, int(np.count_nonzero(merit)))))
    sizes = np.stack([mentions[terms], as_word[terms]])
    most = next((most for most in range(_PLACES, 1, -4) if sizes.clip(max=most).sum() <= _ALL_PLACES), 1)
    # A place is its token, its term among the chosen, and whether it is a word rather than a mention.
    bits, found = len(terms).bit_length() + 1, []
    for as_a_word, postings in enumerate((corpus.mentions, corpus.occurrences)):
        which, slots = postings.slots(terms, most)
        found.append(read_rows(postings.values, slots).astype(np.int64) << bits | which << 1 | as_a_word)
    first = np.concatenate(found)
    del found, which, slots
    first.sort()
    which, is_word = (first & (1 << bits) - 1).astype(np.int32) >> 1, first & 1 > 0
    first >>= bits
    marks = read_rows(corpus.marks, first)
    is_capital, is_number = marks & Mark.CAPITAL > 0, marks & Mark.NUMBER > 0
    # Sentences and cells open with a capital whatever the word, so there a term has its usual case.
    is_lower = np.where(is_capital & (marks & (Mark.SENTENCE | Mark.CELL) == 0), False, (lower > upper)[terms][which])
    is_lower |= ~is_capital & ~is_number
    kept = ~is_word | ~is_capital & ~is_number & (read_rows(corpus.term_at, first) != terms.astype(np.int32)[which])
    which, first, is_word = which[kept], first[kept], is_word[kept]
    last = first + np.where(is_word, 1, read_rows(corpus.size_at, first))
    cased = 2 * which + is_lower[kept]
    occurs = np.bincount(cased, minlength=2 * len(terms)) > 0
    keys, use = (2 * terms[:, None] + [0, 1]).ravel()[occurs], (np.cumsum(occurs, dtype=np.int32) - 1)[cased]
    counts = np.bincount(use, np.maximum(sizes / most, 1)[is_word.view(np.uint8), which], len(keys))
    return keys, counts, use, first, last


def _spellings(
    corpus: Corpus, keys: np.ndarray, use: np.ndarray, first: np.ndarray, last: np.ndarray
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The arrays that follow from how each use is spelled, and its `_singulars`."""
    shown = np.zeros(len(keys), np.int64)
    # A place inside a sentence shows the spelling best.
    inside = corpus.passage_is_prose[corpus.passages_at(first)] & (read_rows(corpus.marks, first) & Mark.SENTENCE == 0)
    for rows in (np.arange(len(use)), np.flatnonzero(inside)):
        shown[use[rows[::-1]]] = rows[::-1]
    first, last = first[shown], last[shown]
    spellings, order = [""] * len(keys), np.argsort(first)
    for some in np.array_split(order, len(corpus.word_at) // _SPELLED_WORDS + 1):
        for number, spelling in zip(some.tolist(), corpus.texts.spans(first[some], last[some]), strict=True):
            spellings[number] = spelling
        corpus.release()
    root = _singulars(corpus, keys, spellings)
    return {
        "use.token": first,
        "use.size": (last - first).astype(np.uint8),
        "use.plural": (root != np.arange(len(keys))).astype(np.uint8),
        "use.affixes": _affixes(spellings),
    }, root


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
    """Each place's near contexts and window words, a row for each position and -1 for none; and `Uses.edges`."""
    end = len(corpus.word_at) - 1
    words, times = tally(read_rows(corpus.word_at, np.sort(np.append(first[::4] - 1, last[::4])).clip(0, end)))
    common = words[best(times * (words >= 0), _CONTEXT_WORDS)]
    codes = np.full(corpus.term_count + 1, -1, np.int32)
    codes[common] = np.arange(len(common))
    near, window = np.empty((4, len(use)), np.int32), np.empty((2 * _WINDOW, len(use)), np.int16)
    neighbours = np.empty((2, len(use)), np.int32)
    for start in range(0, len(use), _BLOCK):
        block = slice(start, start + _BLOCK)
        found = _around(corpus, first[block], last[block], codes, len(common))
        near[:, block], window[:, block], neighbours[:, block] = found
    edges = np.zeros((count, 4))
    for side, word in enumerate(neighbours):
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
    words, marks, classes = (read_range(array, low, high) for array in (corpus.word_at, corpus.marks, corpus.classes))
    is_small = classes & Word.FUNCTION_WORDS.value > 0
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
    return near, window, neighbours


def _affixes(spellings: list[str]) -> np.ndarray:
    """Hashes of each spelling's first three letters, its last two, three and four, and its shape: "Xx9" for "Abc12"."""
    codes = np.array([text[-_LONGEST:] for text in spellings], f"U{_LONGEST}").view(np.uint32).reshape(-1, _LONGEST)
    lengths = np.count_nonzero(codes, axis=1)
    known = distinct(codes.ravel())
    kinds = np.zeros(int(known.max(initial=0)) + 1, np.uint32)
    kinds[known] = [1 if c.isupper() else 2 if c.isalpha() else 3 if c.isdigit() else ord(c) for c in map(chr, known)]
    shape, kind = np.zeros(len(codes), np.uint32), kinds[np.asfortranarray(codes)]
    for place in range(lengths.max(initial=0)):
        differs = (kind[:, place] != kind[:, place - 1]) | (place == 0)
        shape = np.where(differs & (place < lengths), shape * 31 + kind[:, place], shape)
    powers = np.array([1, 131, 131**2, 131**3], np.uint32)
    ending = np.take_along_axis(codes, (lengths[:, None] - np.arange(1, 5)).clip(0), axis=1) | 32
    parts = [(codes[:, :3] | 32) @ powers[:3], *(ending[:, :n] @ powers[:n] for n in (2, 3, 4)), shape]
    return (np.stack(parts, axis=1) % 65521).astype(np.uint16)
