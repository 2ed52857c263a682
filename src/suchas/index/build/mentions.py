"""Settle which of a shard's overlapping chunks are mentions, now that the whole corpus is counted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.pairs import pack
from suchas.arrays.ragged import find, spread
from suchas.index.schema import Chunk
from suchas.index.storage import Arrays
from suchas.text.tokens import Mark, Word, term_hashes

_ROUNDS = 3
_COHESION = 0.08  # a name of one word earns six times the support of a joined chunk, so this is about half its uses


@dataclass(frozen=True)
class Mentions:
    first: np.ndarray
    last: np.ndarray
    term: np.ndarray

    def where(self, kept: np.ndarray) -> Mentions:
        kept = np.flatnonzero(kept) if kept.dtype == bool else kept
        return Mentions(self.first.take(kept), self.last.take(kept), self.term.take(kept))

    def renumbered(self, numbers: np.ndarray) -> Mentions:
        return Mentions(self.first, self.last, numbers.take(self.term))


def admitted_chunks(shard: Arrays, terms: np.ndarray, original: np.ndarray) -> tuple[Mentions, np.ndarray]:
    """The chunks that the vocabulary knows and that are not in a copy of another document, and their kinds."""
    term = terms.take(shard["chunk.term"])
    kept = np.flatnonzero((term >= 0) & original.take(shard["chunk.first"]))
    first = shard["chunk.first"][kept].astype(np.int64)
    return Mentions(first, first + shard["chunk.size"][kept], term[kept]), shard["chunk.kind"][kept]


def choose_mentions(
    shard: Arrays, listed: np.ndarray, support: np.ndarray, chunks: Mentions, kinds: np.ndarray
) -> Mentions:
    """The longest chunks that do not overlap, in the order of the text. `listed` and `support` are by term.

    A name gives way to its tail where only the tail stands in lists, and names are joined only into something that
    lists or titles hold, that recurs with "of", or whose parts seldom stand apart.
    """
    eligible = (kinds != Chunk.TAIL) | (listed > 1).take(chunks.term)
    joined = np.flatnonzero(kinds == Chunk.JOINED)
    eligible[joined] = _is_one_name(shard, listed, support, chunks.where(joined))
    eligible[joined] |= _is_cohesive(shard, support, chunks, kinds == Chunk.JOINED)
    known = (kinds != Chunk.NAME) | ((listed > 0) | (support > 60)).take(chunks.term)
    bids = pack(chunks.last - chunks.first + 16 * known, np.arange(len(kinds)))
    open_, taken, chosen = np.flatnonzero(eligible), np.zeros(len(shard["token.marks"]), bool), []
    for _ in range(_ROUNDS):
        owner, word = spread(chunks.first[open_], chunks.last[open_])
        free = np.ones(len(open_), bool)
        free[owner.compress(taken[word])] = False
        bid = (bids[open_] * free)[owner]
        highest = np.zeros(len(taken), np.int64)
        np.maximum.at(highest, word, bid)
        wins = free.copy()
        wins[owner.compress(highest[word] != bid)] = False
        taken[word.compress(wins[owner])] = True
        chosen.append(open_.compress(wins))
        open_ = open_.compress(free & ~wins & ~taken[chunks.first[open_]])
    winners = np.concatenate(chosen)
    return chunks.where(winners[np.argsort(chunks.first[winners], kind="stable")])  # a merge of a few sorted runs


def _is_one_name(shard: Arrays, listed: np.ndarray, support: np.ndarray, joined: Mentions) -> np.ndarray:
    owner, word = spread(joined.first, joined.last)
    with_and = np.bincount(owner, shard["token.classes"][word] & Word.CONJUNCTIONS.value, len(joined.term)) > 0
    with_of = _is_of(shard, np.minimum(joined.first + 1, joined.last - 1))
    listed = listed[joined.term]
    # A joined name that recurs mostly outside lists is a turn of phrase that one cell happened to hold.
    established = (listed >= 1 + with_and) & (60 * listed >= support[joined.term])
    return established | with_of & (listed == 0)


def _is_cohesive(shard: Arrays, support: np.ndarray, chunks: Mentions, is_joined: np.ndarray) -> np.ndarray:
    """Which joined chunks hold no function word, and make up much of the use of the rarest chunk inside them."""
    joined, parts = chunks.where(is_joined), chunks.where(~is_joined)
    rarest = np.full(len(shard["token.marks"]), np.inf, np.float32)
    np.minimum.at(rarest, parts.first, support[parts.term].astype(np.float32))
    owner, word = spread(joined.first, joined.last)
    least = np.full(len(joined.term), np.inf, np.float32)
    np.minimum.at(least, owner, rarest[word])
    small = (shard["token.classes"][word] & Word.FUNCTION_WORDS.value > 0) & (
        (shard["token.marks"][word] & (Mark.SPACE | Mark.CAPITAL) == Mark.SPACE) | (word == joined.first[owner])
    )
    return (np.bincount(owner, small, len(least)) == 0) & (support[joined.term] >= _COHESION * least)


def shorten_titles(
    shard: Arrays, titles: Mentions, words: np.ndarray, term_at: np.ndarray, size_at: np.ndarray
) -> Mentions:
    """The page "Topeka, Kansas" is on Topeka, if its first sentence opens with just that name."""
    openings = np.append(
        np.flatnonzero((shard["token.marks"] & Mark.SENTENCE > 0) & shard["token.prose"]), len(words) - 1
    )
    opening = openings[np.searchsorted(openings, titles.first)]
    size = size_at[opening].astype(np.int64)
    cut, after = titles.first + size, opening + size
    parted = (shard["token.marks"][cut.clip(max=len(words) - 1)] & Mark.COMMA > 0) | _is_of(
        shard, cut.clip(max=len(words) - 1)
    )
    shorter = (
        (size > 0) & (cut < titles.last) & parted & (opening < np.append(titles.first[1:], len(words))[: len(cut)])
    )
    which = np.flatnonzero(shorter)
    shorter[which] = (words[opening[which]] == words[titles.first[which]]) & (
        words[after[which] - 1] == words[cut[which] - 1]
    )
    shorter[which] &= words[after[which]] != words[cut[which]]
    return Mentions(titles.first, np.where(shorter, cut, titles.last), np.where(shorter, term_at[opening], titles.term))


def _is_of(shard: Arrays, tokens: np.ndarray) -> np.ndarray:
    return shard["token.word"][tokens] == find(shard["terms.hash"], term_hashes(["of"]))[0]
