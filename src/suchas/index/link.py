"""Rewrite one shard in the corpus's own numbering, and sort its postings so that any range of them can be read."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.index.contexts import Events, definition_contexts, query_contexts, text_contexts
from suchas.index.mentions import Mentions, admitted_chunks, choose_mentions, shorten_titles
from suchas.index.ragged import distinct, find, tally
from suchas.index.schema import Chunk, Count, DocKind, ListKind
from suchas.index.storage import Arrays
from suchas.text.tokens import Mark, Word

POSTINGS = {"words": "terms", "mentions": "terms", "listings": "terms", "subjects": "terms", "cued": "cues"}
"""Each set of postings, and the vocabulary that it is keyed by."""


@dataclass(frozen=True)
class Extent:
    """How many words, documents and lists there are: before a shard, or in the whole corpus."""

    tokens: int
    docs: int
    lists: int


@dataclass(frozen=True)
class Packing:
    """How a key and a value share one 64-bit number, which sorts far quicker than a pair."""

    sizes: dict[str, int]  # of the vocabularies
    extent: Extent

    @property
    def posting_bits(self) -> int:
        return max(self.extent.tokens, self.extent.docs, self.extent.lists).bit_length()

    @property
    def term_bits(self) -> int:
        return max(self.sizes["terms"].bit_length(), 1)

    def context_limit(self, family: str) -> int:
        """Contexts in text are hashes, cut to the bits that a term leaves; the others are numbered by word."""
        return 1 << 64 - self.term_bits if family in ("web", "wiki") else 2 * self.sizes["terms"]

    @property
    def position_type(self) -> type:
        return np.uint32 if self.posting_bits <= 32 else np.int64


def link_shard(shard: Arrays, number: int, before: Extent, vocabulary: Arrays, packing: Packing) -> Arrays:
    terms = find(vocabulary["terms.hash"], shard["terms.hash"]).astype(np.int32)
    signatures = find(vocabulary["signatures.hash"], shard["signatures.hash"])
    is_first = np.append(vocabulary["signatures.shard"], number)[signatures] == number
    original = np.zeros(len(shard["doc.kind"]), bool)
    original[np.unique(shard["doc.signature"], return_index=True)[1]] = True
    original &= is_first[shard["doc.signature"]]

    words, marks = terms[shard["token.word"]], shard["token.marks"]
    doc_sizes = np.diff(shard["doc.token"], append=len(words) - 1)
    doc_at = np.append(np.repeat(np.arange(len(original), dtype=np.int32), doc_sizes), -1)
    kind_at, original_at = np.append(shard["doc.kind"], 0)[doc_at], np.append(original, False)[doc_at]
    chunks, kinds = admitted_chunks(shard, terms, original_at)
    mentions = choose_mentions(shard, vocabulary, chunks, kinds)
    term_at, size_at = np.full(len(words), -1, np.int32), np.zeros(len(words), np.uint8)
    term_at[mentions.first], size_at[mentions.first] = mentions.term, mentions.last - mentions.first
    titles = Mentions(
        shard["doc.token"], shard["doc.token"] + shard["doc.subject_size"], np.append(terms, -1)[shard["doc.subject"]]
    )
    titles = shorten_titles(shard, titles, words, term_at, size_at)
    subjects = np.where(original, titles.term, -1)

    list_docs = doc_at[shard["entry.token"][np.cumsum(shard["list.size"]) - shard["list.size"]]]
    kept_lists = is_first[shard["list.signature"]] & original[list_docs]
    lists, entries, entry_lists = _lists(shard, vocabulary, terms, kept_lists)
    asked = kind_at[mentions.first] == DocKind.QUERIES
    stated, queried = mentions.where(~asked), mentions.where(asked & _in_query(shard, mentions.first))
    prose = stated.where(shard["token.prose"][stated.first])
    searchable = np.flatnonzero(
        original_at & (kind_at != DocKind.QUERIES) & (shard["token.classes"] & Word.FUNCTION_WORDS.value == 0)
    )
    postings = {
        "words": (words[searchable], searchable + before.tokens),
        "mentions": (stated.term, stated.first + before.tokens),
        "listings": (entries.term, entry_lists + before.lists),
        "subjects": (subjects, np.arange(len(subjects)) + before.docs),
        "cued": (lists["cue.id"], np.repeat(np.arange(len(kept_lists)), lists["list.cues"]) + before.lists),
    }
    events = {
        "web": text_contexts(prose, words, marks),
        "wiki": text_contexts(prose.where(kind_at[prose.first] == DocKind.WIKI), words, marks),
        "definitions": definition_contexts(shard, words, term_at, size_at, subjects),
        "queries": query_contexts(shard, queried, words, term_at),
    }
    passages = np.flatnonzero(marks & Mark.SENTENCE)
    unasked = chunks.where((kind_at[chunks.first] != DocKind.QUERIES) & (kinds != Chunk.ENDING))
    counted = _counted(
        shard, unasked, stated, prose, queried, entries, shard["list.kind"][entry_lists], doc_at, kind_at
    )
    return {
        **{name: _packed(keys, values, packing.posting_bits) for name, (keys, values) in postings.items()},
        **{name: array for family, seen in events.items() for name, array in _tallied(family, seen, packing).items()},
        **_term_table(terms, counted, words, [mentions, entries, titles.where(subjects >= 0)]),
        **lists,
        "entry.token": (entries.first + before.tokens).astype(packing.position_type),
        "list.doc": (list_docs + before.docs).astype(packing.position_type),
        "token.word": words,
        "token.term": term_at,
        "token.size": size_at,
        "passage.token": passages + before.tokens,
        "passage.prose": shard["token.prose"][passages],
        "doc.token": shard["doc.token"] + before.tokens,
        "doc.subject": subjects.astype(np.int32),
        "doc.subject_size": (titles.last - titles.first).astype(np.uint8),
    }


def _in_query(shard: Arrays, words: np.ndarray) -> np.ndarray:
    """Which words stand in a query, as opposed to its count."""
    ends = np.append(0, shard["query.token"] + shard["query.size"])
    return words < ends[np.searchsorted(shard["query.token"], words, "right")]


def _lists(
    shard: Arrays, vocabulary: Arrays, terms: np.ndarray, kept: np.ndarray
) -> tuple[Arrays, Mentions, np.ndarray]:
    """A copied list keeps its number and loses its entries."""
    owner = np.repeat(np.arange(len(kept)), shard["list.size"])
    first = shard["entry.token"].astype(np.int64)
    entries = Mentions(first, first + shard["entry.size"], terms[shard["entry.term"]])
    known = kept[owner] & (entries.term >= 0)
    entries, owner = entries.where(known), owner[known]
    cues = find(vocabulary["cues.hash"], shard["cues.hash"])[shard["cue.id"][np.repeat(kept, shard["list.cues"])]]
    arrays = {
        "list.size": np.bincount(owner, minlength=len(kept)),
        "list.cues": shard["list.cues"] * kept,
        "entry.term": entries.term,
        "entry.size": shard["entry.size"][known],
        "cue.id": np.maximum(cues, 0).astype(np.int32),
    }
    return arrays, entries, owner


def _packed(keys: np.ndarray, values: np.ndarray, bits: int) -> np.ndarray:
    return np.sort(keys[keys >= 0].astype(np.uint64) << np.uint64(bits) | values[keys >= 0].astype(np.uint64))


def _tallied(family: str, events: Events, packing: Packing) -> Arrays:
    contexts, terms = events
    pairs, counts = tally(contexts.astype(np.uint64) << np.uint64(packing.term_bits) | terms.astype(np.uint64))
    return {f"{family}.pairs": pairs, f"{family}.counts": counts.astype(np.uint32)}


def _counted(
    shard: Arrays,
    chunks: Mentions,
    stated: Mentions,
    prose: Mentions,
    queried: Mentions,
    entries: Mentions,
    entry_kinds: np.ndarray,
    doc_at: np.ndarray,
    kind_at: np.ndarray,
) -> dict[Count, tuple[np.ndarray, np.ndarray | None]]:
    """For each count, the terms that add to it and by how much."""
    marks = shard["token.marks"][prose.first]
    query = np.searchsorted(shard["query.token"], queried.first, "right") - 1
    times, exact = shard["query.count"][query], queried.last - queried.first == shard["query.size"][query]
    return {
        Count.OCCURRENCES: (chunks.term, None),
        Count.CHUNKS: (stated.term, None),
        Count.DOCUMENTS: (distinct(stated.term.astype(np.int64) << 32 | doc_at[stated.first]) >> 32, None),
        Count.PROSE: (prose.term, None),
        Count.CAPITALISED: (prose.term[marks & (Mark.CAPITAL | Mark.SENTENCE) == Mark.CAPITAL], None),
        Count.LOWER_CASE: (prose.term[marks & (Mark.CAPITAL | Mark.NUMBER) == 0], None),
        Count.WIKI: (stated.term[kind_at[stated.first] == DocKind.WIKI], None),
        Count.TABLES: (entries.term[entry_kinds == ListKind.COLUMN], None),
        Count.LISTS: (entries.term[entry_kinds != ListKind.SERIES], None),
        Count.LINKS: (entries.term[entry_kinds == ListKind.LINKS], None),
        Count.EXACT_QUERIES: (queried.term[exact], times[exact]),
        Count.QUERIES: (queried.term, times),
    }


def _term_table(
    terms: np.ndarray,
    counted: dict[Count, tuple[np.ndarray, np.ndarray | None]],
    words: np.ndarray,
    seen: list[Mentions],
) -> Arrays:
    """The counts of this shard's terms, and their shapes: first word, last word and number of words."""
    present = terms[terms >= 0]
    row = np.zeros(int(present.max(initial=0)) + 1, np.int32)
    row[present] = np.arange(len(present))
    counts = np.zeros((len(present), len(Count)), np.float32)
    for count, (ids, weights) in counted.items():
        counts[:, count] = np.bincount(row[ids], weights, len(present))
    shapes = np.stack([present, present, np.zeros_like(present)], axis=1)
    for spans in seen:
        shapes[row[spans.term]] = np.stack(
            [words[spans.first], words[spans.last - 1], spans.last - spans.first], axis=1
        )
    return {"term.id": present.astype(np.uint64), "term.counts": counts.ravel(), "term.shapes": shapes.ravel()}
