"""Find the lists that stand inside sentences: "A, B (a remark) and C"."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import changes, order_by, runs, spread
from suchas.index.analyse.chunks import Chunks, follows_closely
from suchas.index.schema import Chunk
from suchas.text.tokens import Mark, Tokens, Word, term_hashes

_LONG = 8  # in a series this long, an "and" may be part of a name
_ALLOWED = Mark.SPACE | Mark.COMMA | Mark.QUOTE | Mark.CLOSE | Mark.BAR


def find_series(tokens: Tokens, chunks: Chunks, prose: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The members of each series, as (which series, first word, last word)."""
    first, last, kinds = _members(tokens, chunks, prose)
    bracketed, resumes = _brackets(tokens)
    order = np.argsort(bracketed[first], kind="stable")
    first, last, kinds = first[order], last[order], kinds[order]
    gap = np.roll(np.where(bracketed[first], last, resumes[last]), 1)
    start = first - tokens.is_a(Word.ARTICLES)[first - 1]
    plain = tokens.marks & (Mark.GAP & ~_ALLOWED | Mark.SENTENCE) == 0
    comma = (start == gap) & tokens.has(Mark.COMMA)[start] & plain[start]
    conjunction = (start == gap + 1) & tokens.is_a(Word.CONJUNCTIONS)[gap] & plain[gap] & plain[start]
    joined, everywhere = (comma | conjunction) & ~changes(kinds), np.ones(len(first), bool)
    begin, end = runs(everywhere, joined)
    begin, end = runs(everywhere, joined & ~(np.roll(conjunction, 1) & np.repeat(end - begin < _LONG, end - begin)))
    size, closed = end - begin, conjunction[end - 1]
    # Without its "and", a short run is as likely to be an address: "Austin, Texas, USA".
    kept = (size >= 4) | closed & ((size == 3) | (size == 2) & (kinds[begin] == Chunk.NAME) & prose[first[begin]])
    series, member = spread(begin[kept], end[kept])
    return series, first[member], last[member]


def _members(tokens: Tokens, chunks: Chunks, prose: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The names and phrases in the order of the text, with "Republic of the Congo" as one."""
    whole = np.flatnonzero((chunks.kinds == Chunk.NAME) | (chunks.kinds == Chunk.PHRASE) & prose[chunks.first])
    whole = whole[order_by(chunks.first[whole])]
    first, last, kinds = chunks.first[whole], chunks.last[whole], chunks.kinds[whole]
    gap, close = np.roll(last, 1), follows_closely(tokens.marks)
    bridged = (tokens.words[gap] == term_hashes(["of"])) & close[gap] & close[first]
    bridged &= first - tokens.is_a(Word.ARTICLES)[first - 1] == gap + 1
    # Not where the first name is far from any comma: "the Governors of Ohio, Iowa and Utah".
    bridged &= np.roll((tokens.has(Mark.COMMA) | np.roll(tokens.has(Mark.COMMA), 1))[first], 1)
    begin, end = runs(np.ones(len(first), bool), bridged & (kinds == Chunk.NAME) & ~changes(kinds))
    return first[begin], last[end - 1], kinds[begin]


def _brackets(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Which words stand in brackets, and for each word the first from it on that does not."""
    turns = np.flatnonzero(tokens.has(Mark.OPEN | Mark.CLOSE | Mark.SENTENCE))
    opens = tokens.marks[turns] & (Mark.OPEN | Mark.SENTENCE) == Mark.OPEN
    bracketed = np.repeat(opens, np.diff(turns, append=len(tokens)))
    first, last = runs(bracketed, bracketed)
    resumes = np.arange(len(tokens))
    resumes[bracketed] = np.repeat(np.minimum(last, len(tokens) - 1), last - first)
    return bracketed, resumes
