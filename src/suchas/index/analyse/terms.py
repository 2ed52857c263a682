"""The words and candidate terms of a shard.

They take more room than the text does and follow quickly from it, so an index does not keep them: a build holds them
until its reduce has read them, and an update works them out again.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.hashes import hash_cuts, number_hashes
from suchas.arrays.ragged import spread
from suchas.index.analyse.chunks import LONGEST_TERM, Chunks, find_chunks, in_prose, is_dash
from suchas.index.schema import Chunk, DocKind, ListKind, Reading
from suchas.index.storage import Arrays
from suchas.text.tokens import Mark, Tokens

# What one occurrence counts towards a place in the vocabulary, which takes `vocabulary.ADMITTED`.
_CHUNK_SUPPORT = np.zeros(len(Chunk), np.uint32)
_CHUNK_SUPPORT[[Chunk.NAME, Chunk.PHRASE, Chunk.JOINED, Chunk.ENDING]] = 6, 3, 2, 3
_FULL_SUPPORT = 6


@dataclass(frozen=True)
class Words:
    """A shard's text, cut into words."""

    text: str
    tokens: Tokens
    doc_starts: np.ndarray  # each document's first word, and one more at the end
    titles: tuple[np.ndarray, np.ndarray]
    kinds: np.ndarray  # by word, as are the next two: its document's `DocKind`
    in_body: np.ndarray
    prose: np.ndarray
    chunks: Chunks


def read_words(text: str, breaks: np.ndarray, documents: Arrays) -> Words:
    """`breaks` are the characters at which markup ends a word."""
    tokens = Tokens(text, breaks)
    doc_starts = np.searchsorted(tokens.starts, documents["doc.char"])
    titles = doc_starts[:-1], np.searchsorted(tokens.starts, documents["doc.body_char"])
    kinds = np.repeat(np.append(documents["doc.kind"], np.uint8(DocKind.HTML)), np.diff(doc_starts, append=len(tokens)))
    in_body = np.ones(len(tokens), bool)
    in_body[spread(*titles)[1]] = in_body[-1] = False
    prose = in_prose(tokens) & in_body & (kinds != DocKind.QUERIES)
    chunks = find_chunks(tokens, prose, kinds == DocKind.QUERIES)
    return Words(text, tokens, doc_starts, titles, kinds, in_body, prose, chunks)


def restore_terms(shard: Arrays) -> Arrays | None:
    """The terms of a stored shard, or None if its text no longer gives the words that it was stored with."""
    words = read_words(shard["text"].tobytes().decode(), shard["token.breaks"], shard)
    return find_terms(words, shard) if len(words.tokens) == len(shard["token.marks"]) else None


def find_terms(words: Words, shard: Arrays) -> Arrays:
    """Number the hashes of the shard's words, chunks, list entries and titles, and find its queries."""
    tokens, chunks = words.tokens, words.chunks
    first = shard["entry.token"].astype(np.int64)
    entries = tokens.hash(first, first + shard["entry.size"])
    swapped = np.repeat(shard["list.reading"] == Reading.SWAPPED, shard["list.size"])
    entries[swapped] = shard["entry.swapped_hash"]
    in_series = np.repeat(shard["list.kind"] == ListKind.SERIES, shard["list.size"])
    listed = ~swapped & ~in_series
    subjects = _subjects(tokens, *words.titles)
    vocabulary, ids = _vocabulary(
        words=(tokens.words, _FULL_SUPPORT, 0),
        chunks=(tokens.hash(chunks.first, chunks.last), _CHUNK_SUPPORT[chunks.kinds], 0),
        entries=(entries, _FULL_SUPPORT * (listed | in_series), listed),
        subjects=(tokens.hash(*subjects), _FULL_SUPPORT, 2),
    )
    return {
        **vocabulary,
        **_query_arrays(words.text, tokens, words.kinds == DocKind.QUERIES),
        "token.word": ids["words"],
        "token.prose": words.prose,
        "entry.term": ids["entries"],
        "doc.subject": np.where(subjects[1] > subjects[0], ids["subjects"], -1),
        "doc.subject_size": (subjects[1] - subjects[0]).astype(np.uint8),
        "chunk.first": chunks.first.astype(np.uint32),
        "chunk.size": (chunks.last - chunks.first).astype(np.uint8),
        "chunk.kind": chunks.kinds,
        "chunk.term": ids["chunks"],
    }


def _vocabulary(**uses: tuple[np.ndarray, np.ndarray | int, np.ndarray | int]) -> tuple[Arrays, Arrays]:
    """The distinct hashes with their summed support and listings, and each use's hashes as positions among them."""
    hashes, joined = number_hashes(np.concatenate([use[0] for use in uses.values()]))
    ids = dict(zip(uses, np.split(joined, np.cumsum([len(use[0]) for use in uses.values()])[:-1]), strict=True))
    support, listed = np.zeros((2, len(hashes)), np.uint32)
    for use, (_, *amounts) in uses.items():
        for total, amount in zip((support, listed), amounts, strict=True):
            if np.any(amount):
                np.add.at(total, ids[use], np.asarray(amount, np.uint32))
    return {
        "terms.hash": hashes,
        "terms.cuts": hash_cuts(hashes),
        "terms.support": support,
        "terms.listed": listed,
    }, ids


def _subjects(tokens: Tokens, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each title without its qualifier or its site's name: what the document may be about."""
    cuts = np.append(np.flatnonzero(tokens.has(Mark.OPEN | Mark.BAR) | is_dash(tokens.marks)), len(tokens))
    last = np.minimum(last, cuts[np.searchsorted(cuts, first, "right")])
    return first, np.where(last - first <= LONGEST_TERM, last, first)


def _query_arrays(text: str, tokens: Tokens, in_log: np.ndarray) -> Arrays:
    """Each query's first word, length and count."""
    first = np.flatnonzero(tokens.has(Mark.LINE) & in_log)
    breaks = np.append(np.flatnonzero(tokens.has(Mark.LINE | Mark.CELL)), len(tokens))
    last = breaks[np.searchsorted(breaks, first, "right")]
    spans = zip(
        tokens.starts[last].tolist(), tokens.ends[last].tolist(), tokens.has(Mark.LINE)[last].tolist(), strict=True
    )
    counts = [
        1 if uncounted or not text[start:end].isdecimal() else float(text[start:end]) for start, end, uncounted in spans
    ]
    return {"query.token": first, "query.size": last - first, "query.count": np.array(counts, np.float32)}
