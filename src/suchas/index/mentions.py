"""Settle which of a shard's overlapping chunks are mentions, now that the whole corpus is counted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.index.ragged import find, order_by, spread
from suchas.index.schema import Chunk
from suchas.index.storage import Arrays
from suchas.text.tokens import Mark, Word, term_hashes

_ROUNDS = 3


@dataclass(frozen=True)
class Mentions:
    first: np.ndarray
    last: np.ndarray
    term: np.ndarray

    def where(self, kept: np.ndarray) -> Mentions:
        return Mentions(self.first[kept], self.last[kept], self.term[kept])


def admitted_chunks(shard: Arrays, terms: np.ndarray, original: np.ndarray) -> tuple[Mentions, np.ndarray]:
    """The chunks that the vocabulary knows and that are not in a copy of another document, and their kinds."""
    first, term = shard["chunk.first"].astype(np.int64), terms[shard["chunk.term"]]
    kept = (term >= 0) & original[first]
    return Mentions(first, first + shard["chunk.size"], term).where(kept), shard["chunk.kind"][kept]


def choose_mentions(shard: Arrays, vocabulary: Arrays, chunks: Mentions, kinds: np.ndarray) -> Mentions:
    """The longest chunks that do not overlap, in the order of the text.

    A name gives way to its tail where only the tail stands in lists, and names are joined only into something that
    lists or titles hold, or that recurs with "of".
    """
    listed = vocabulary["terms.listed"][chunks.term]
    size = chunks.last - chunks.first
    conjunctions = np.append(0, np.cumsum(shard["token.classes"] & Word.CONJUNCTIONS.value > 0))
    with_and = conjunctions[chunks.last] > conjunctions[chunks.first]
    with_of = _is_of(shard, np.minimum(chunks.first + 1, chunks.last - 1))
    # A joined name that recurs mostly outside lists is a turn of phrase that one cell happened to hold.
    established = (listed >= 1 + with_and) & (60 * listed >= vocabulary["terms.support"][chunks.term])
    eligible = np.select(
        [kinds == Chunk.JOINED, kinds == Chunk.TAIL], [established | with_of & (listed == 0), listed > 1], True
    )
    priority = size + 16 * ((listed > 0) | (kinds != Chunk.NAME) | (vocabulary["terms.support"][chunks.term] > 60))
    open_ = np.flatnonzero(eligible)
    taken, chosen = np.zeros(len(conjunctions), bool), []
    for _ in range(_ROUNDS):
        owner, word = spread(chunks.first[open_], chunks.last[open_])
        free = np.bincount(owner[taken[word]], minlength=len(open_)) == 0
        bid = (priority[open_] << 32 | open_)[owner] * free[owner]
        highest = np.zeros(len(taken), np.int64)
        np.maximum.at(highest, word, bid)
        wins = free & (np.bincount(owner[highest[word] != bid], minlength=len(open_)) == 0)
        taken[word[wins[owner]]] = True
        chosen.append(open_[wins])
        open_ = open_[free & ~wins & ~taken[chunks.first[open_]]]
    winners = np.concatenate(chosen)
    return chunks.where(winners[order_by(chunks.first[winners])])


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
