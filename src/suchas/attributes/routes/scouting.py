"""Choose what to read for one column. The corpus is never scanned: known values and cue words point the way."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from suchas.arrays.pairs import distinct_pairs, pack, unpack
from suchas.arrays.ragged import best, distinct, highest, tally
from suchas.attributes.routes.places import Places, first_few
from suchas.attributes.routes.question import KnownValues, Question
from suchas.attributes.routes.windows import among
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Cue, ListKind
from suchas.text.tokens import Mark, mix

_NEAR = 30
_ABOVE = 400  # a heading, or a cell over several rows
_MOST_EXAMPLES = 40
_LISTS_PER_VALUE = 150
_KIN_LISTS = 60
_KIN_ENTRIES = 300
_HEADED_LISTS = 3000


class Clues(NamedTuple):
    """Tokens that make their table or page worth reading."""

    member: np.ndarray  # or a number past the members', for a clue of another kind
    tokens: np.ndarray
    telling: np.ndarray

    @classmethod
    def of(cls, tokens: np.ndarray, kind: int, telling: float) -> Clues:
        return cls(np.full(len(tokens), kind), tokens, np.full(len(tokens), telling))

    def where(self, kept: np.ndarray) -> Clues:
        return Clues(self.member[kept], self.tokens[kept], self.telling[kept])

    def support(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The distinct keys, and for each the sum over its members of their most telling clue."""
        found = distinct(keys)
        pairs = pack(np.searchsorted(found, keys), self.member)
        once = distinct(pairs)
        strongest = highest(np.searchsorted(once, pairs), self.telling, len(once))
        return found, np.bincount(unpack(once).first, strongest, len(found)).astype(float)


def lined_up(where: Places, examples: KnownValues) -> Clues:
    """The mentions that have the member's known value near or above them."""
    corpus, none = where.corpus, np.zeros(0, np.int64)
    pairs = np.stack(distinct_pairs(examples.member[examples.word >= 0], examples.word[examples.word >= 0]), 1)
    found = [(none, none, none, none)]
    for known, word in pairs[:: len(pairs) // _MOST_EXAMPLES + 1].tolist():
        tokens, values = where.of(known), corpus.occurrences[word]
        if len(values):
            at = values.searchsorted(tokens.astype(values.dtype))
            found.append((np.full(len(at), known), tokens, values.take(at - 1), values.take(at, mode="clip")))
    member, tokens, before, after = (np.concatenate(part) for part in zip(*found, strict=True))
    distance = np.minimum(np.abs(tokens - before), np.abs(after - tokens))
    above = (tokens > before) & (tokens - before <= _ABOVE)
    above[above] = (corpus.marks[before[above]] | corpus.marks[before[above] - 1]) & Mark.LINE > 0
    kept = (distance <= _NEAR) | above
    return Clues(member, tokens, np.where(distance <= _NEAR, 1 - distance / (2 * _NEAR), 0.4)).where(kept)


def headed(corpus: Corpus, question: Question) -> np.ndarray:
    """The table columns whose header has a word of the column's name."""
    cues = corpus.cues(Cue.HEADER, question.cues)
    _, lists = corpus.cued.gather(cues[cues >= 0], _HEADED_LISTS)
    return distinct(lists[(corpus.list_kinds[lists] == ListKind.COLUMN) & (corpus.lists.sizes(lists) > 0)])


def kin_of(corpus: Corpus, terms: np.ndarray, named: np.ndarray) -> np.ndarray:
    """These terms, and those of the lists that they have most in common with. `named` lists have the column's name."""
    terms = distinct(terms[terms >= 0])
    lists, shared = tally(corpus.listings.gather(terms[:: len(terms) // _MOST_EXAMPLES + 1], _LISTS_PER_VALUE * 10)[1])
    shared = shared + among(named, lists)
    enough = shared >= min(2, shared.max(initial=0))
    lists, shared = lists[enough], shared[enough]
    chosen = lists[best(shared / np.sqrt(corpus.lists.sizes(lists)), _KIN_LISTS)]
    common, counts = tally(corpus.lists.gather(named[:: len(named) // _KIN_LISTS // 5 + 1], _KIN_ENTRIES)[1])
    return distinct(np.concatenate([terms, common[counts > 1], corpus.lists.gather(chosen, _KIN_ENTRIES)[1]]))


def telling_mentions(where: Places, question: Question, wanted: np.ndarray, total: int) -> np.ndarray:
    """About `total` of the wanted members' mentions, those near the column's words or the topic's first."""
    kept = wanted[where.members]
    if np.count_nonzero(kept) <= total:
        return np.flatnonzero(kept)
    rank = where.topicality + 2.0 * where.near(question.cues)
    # Most mentions have nothing to recommend them, so only a sample of those is ranked.
    kept &= (rank > 0) | (where.tokens % (np.count_nonzero(kept) // (4 * total) + 1) == 0)
    which = np.flatnonzero(kept)
    tokens = where.tokens[which]
    prose = where.corpus.passage_is_prose[where.corpus.passages_at(tokens)]
    which = which[np.argsort(-(rank[which] + prose + (mix(tokens, 1) >> np.uint64(40)) / 2**26))]
    return np.sort(which[first_few(where.members[which], total)])
