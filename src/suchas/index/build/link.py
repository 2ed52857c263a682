"""Rewrite one shard in the corpus's own numbering, and sort its postings so that any range of them can be read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from suchas.arrays.pairs import distinct_pairs
from suchas.arrays.ragged import find, order_by, pointers, tally
from suchas.index.build.contexts import Events, query_contexts, text_contexts
from suchas.index.build.mentions import Mentions, admitted_chunks, choose_mentions, shorten_titles
from suchas.index.schema import Chunk, Count, DocKind, ListKind
from suchas.index.storage import Arrays
from suchas.text.tokens import Mark, Word

POSTINGS = {"words": "terms", "mentions": "terms", "listings": "terms", "subjects": "terms", "cued": "cues"}
"""Each set of postings, and the vocabulary that it is keyed by."""


class Extent(NamedTuple):
    """How much there is: in a shard, before it, or in the whole corpus."""

    tokens: int = 0
    docs: int = 0
    lists: int = 0
    bytes: int = 0
    wiki_entries: int = 0


@dataclass(frozen=True)
class Packing:
    """How a key and a value share one 64-bit number, which sorts far quicker than a pair."""

    sizes: dict[str, int]  # of the vocabularies
    extent: Extent
    term_bounds: tuple[int, ...] = ()  # of the ranges of terms that are inverted apart
    all_wiki: bool = False

    @property
    def parts(self) -> int:
        return len(self.term_bounds) - 1

    def bounds(self, keys: str) -> list[int]:
        """The ranges of terms, of cues or of one family's contexts that are inverted apart."""
        if keys in ("terms", "queries"):
            return list(self.term_bounds)
        limit = self.sizes["cues"] if keys == "cues" else self.context_limit(keys)
        return [limit * part // self.parts for part in range(self.parts + 1)]

    @property
    def posting_bits(self) -> int:
        return max(self.extent.tokens, self.extent.docs, self.extent.lists).bit_length()

    @property
    def term_bits(self) -> int:
        return max(self.sizes["terms"].bit_length(), 1)

    def context_limit(self, family: str) -> int:
        """Contexts in text are hashes, cut to the bits that a term leaves; those in queries are terms."""
        return self.sizes["terms"] if family == "queries" else 1 << 64 - self.term_bits

    @property
    def position_type(self) -> type:
        return np.uint32 if self.posting_bits <= 32 else np.int64


def link_shard(
    shard: Arrays, number: int, before: Extent, vocabulary: Arrays, packing: Packing
) -> tuple[Arrays, Arrays]:
    """The shard's share of the index's text and lists, and the postings and counts that it adds to the other parts.

    Spans carry the shard's own dense numbers of terms, so that no work grows with the corpus's vocabulary.
    """
    positions = find(vocabulary["terms.hash"], shard["terms.hash"])
    admitted = np.flatnonzero(positions >= 0)
    admitted = admitted[order_by(vocabulary["terms.id"][positions[admitted]])]
    positions = positions[admitted]
    present = vocabulary["terms.id"][positions]
    terms, own = np.full((2, len(shard["terms.hash"])), -1, np.int32)
    terms[admitted], own[admitted] = present, np.arange(len(admitted))
    original, is_first = _originals(shard, number, vocabulary)

    words, marks = terms.take(shard["token.word"]), shard["token.marks"]
    doc_at, kind_at, original_at = (
        _by_token(shard, values) for values in (np.arange(len(original), dtype=np.int32), shard["doc.kind"], original)
    )
    chunks, kinds = admitted_chunks(shard, own, original_at)
    listed, support = vocabulary["terms.listed"][positions], vocabulary["terms.support"][positions]
    mentions = choose_mentions(shard, listed, support, chunks, kinds)
    term_at, size_at = np.full(len(words), -1, np.int32), np.zeros(len(words), np.uint8)
    term_at[mentions.first], size_at[mentions.first] = present.take(mentions.term), mentions.last - mentions.first
    titles = Mentions(
        shard["doc.token"], shard["doc.token"] + shard["doc.subject_size"], np.append(terms, -1)[shard["doc.subject"]]
    )
    titles = shorten_titles(shard, titles, words, term_at, size_at)
    subjects = np.where(original, titles.term, -1)
    named = Mentions(titles.first, titles.last, find(present, subjects)).where(subjects >= 0)

    list_docs = doc_at[shard["entry.token"][np.cumsum(shard["list.size"]) - shard["list.size"]]]
    kept_lists = is_first[shard["list.signature"]] & original[list_docs]
    lists, entries, entry_lists = _lists(shard, vocabulary, own, kept_lists)
    lists["entry.term"] = present.take(entries.term)
    asked = kind_at[mentions.first] == DocKind.QUERIES
    stated, queried = mentions.where(~asked), mentions.where(asked)
    queried = queried.where(_in_query(shard, queried.first))
    prose = stated.where(shard["token.prose"][stated.first])
    searchable = np.flatnonzero(
        original_at & (kind_at != DocKind.QUERIES) & (shard["token.classes"] & Word.FUNCTION_WORDS.value == 0)
    )
    postings = {
        "words": (words[searchable], searchable + before.tokens),
        "mentions": (present.take(stated.term), stated.first + before.tokens),
        "listings": (lists["entry.term"], entry_lists + before.lists),
        "subjects": (subjects, np.arange(len(subjects)) + before.docs),
        "cued": (
            lists["cue.id"],
            np.repeat(np.arange(len(kept_lists)), np.diff(lists["list.cues.starts"])) + before.lists,
        ),
    }
    in_wiki = prose.where((kind_at[prose.first] == DocKind.WIKI) & (not packing.all_wiki))
    events = {
        "web": text_contexts(prose.renumbered(present), words, marks),
        "wiki": text_contexts(in_wiki.renumbered(present), words, marks),
        "queries": query_contexts(shard, queried.renumbered(present), words, term_at),
    }
    passages = np.flatnonzero(marks & Mark.SENTENCE > 0)
    unasked = chunks.where((kind_at[chunks.first] != DocKind.QUERIES) & (kinds != Chunk.ENDING))
    counted = _counted(
        shard, unasked, stated, prose, queried, entries, shard["list.kind"][entry_lists], doc_at, kind_at
    )
    exchanged = {
        **{name: array for kind, posted in postings.items() for name, array in _packed(kind, *posted, packing).items()},
        **{name: array for family, seen in events.items() for name, array in _matrix(family, seen, packing).items()},
        **_term_table(present, counted, words, [mentions, entries, named]),
        "term.id.cuts": _cuts(present, packing.bounds("terms")),
    }
    text = {
        **lists,
        "entry.token": (entries.first + before.tokens).astype(packing.position_type),
        "list.doc": list_docs.astype(packing.position_type) + before.docs,
        "token.word": words,
        "token.term": term_at,
        "token.size": size_at,
        "passage.token": passages + before.tokens,
        "passage.prose": shard["token.prose"][passages],
        "doc.token": shard["doc.token"] + before.tokens,
        "doc.byte": shard["doc.byte"] + before.bytes,
        "table.token": shard["table.token"] + before.tokens,
        "doc.subject": subjects.astype(np.int32),
        "doc.subject_size": (titles.last - titles.first).astype(np.uint8),
    }
    return text, exchanged


def _originals(shard: Arrays, number: int, vocabulary: Arrays) -> tuple[np.ndarray, np.ndarray]:
    """Which documents are not copies of earlier ones, and which signatures no earlier shard has."""
    signatures = find(vocabulary["signatures.hash"], shard["signatures.hash"])
    is_first = signatures < 0
    is_first[~is_first] = vocabulary["signatures.shard"][signatures[~is_first]] == number
    original = np.zeros(len(shard["doc.kind"]), bool)
    original[np.unique(shard["doc.signature"], return_index=True)[1]] = True
    return original & is_first[shard["doc.signature"]], is_first


def _by_token(shard: Arrays, by_document: np.ndarray) -> np.ndarray:
    """Each document's value at each of its words, and 0 at the last word, which has no document."""
    words = len(shard["token.marks"])
    return np.repeat(np.pad(by_document, (0, 1)), np.diff(shard["doc.token"], append=[words - 1, words]))


def _in_query(shard: Arrays, words: np.ndarray) -> np.ndarray:
    """Which words stand in a query, as opposed to its count."""
    ends = np.append(0, shard["query.token"] + shard["query.size"])
    return words < ends[np.searchsorted(shard["query.token"], words, "right")]


def _lists(
    shard: Arrays, vocabulary: Arrays, terms: np.ndarray, kept: np.ndarray
) -> tuple[dict[str, np.ndarray], Mentions, np.ndarray]:
    """A copied list keeps its number and loses its entries."""
    owner = np.repeat(np.arange(len(kept)), shard["list.size"])
    first = shard["entry.token"].astype(np.int64)
    entries = Mentions(first, first + shard["entry.size"], terms[shard["entry.term"]])
    known = kept[owner] & (entries.term >= 0)
    entries, owner = entries.where(known), owner[known]
    cues = find(vocabulary["cues.hash"], shard["cues.hash"])[shard["cue.id"][np.repeat(kept, shard["list.cues"])]]
    arrays = {
        "list.starts": pointers(np.bincount(owner, minlength=len(kept))),
        "list.cues.starts": pointers(shard["list.cues"] * kept),
        "entry.size": shard["entry.size"][known],
        "cue.id": np.maximum(cues, 0).astype(np.int32),
    }
    return arrays, entries, owner


def _packed(name: str, keys: np.ndarray, values: np.ndarray, packing: Packing) -> Arrays:
    known = keys >= 0
    pairs = _paired(keys[known], values[known], packing.posting_bits)
    pairs.sort()
    cuts = _cuts(pairs, packing.bounds(POSTINGS[name]), packing.posting_bits)
    return {name: pairs, f"{name}.cuts": cuts}


def tallied(events: Events, packing: Packing) -> tuple[np.ndarray, np.ndarray]:
    """Each context and term as one number, in order, and how often they met."""
    return tally(_paired(*events, packing.term_bits))


def _matrix(family: str, events: Events, packing: Packing) -> Arrays:
    pairs, counts = tallied(events, packing)
    cuts = _cuts(pairs, packing.bounds(family), packing.term_bits)
    return {f"{family}.pairs": pairs, f"{family}.counts": counts.astype(np.uint32), f"{family}.pairs.cuts": cuts}


def _cuts(keys: np.ndarray, bounds: list[int], shift: int = 0) -> np.ndarray:
    """Where each range of `keys >> shift` starts among sorted keys, and where the last one ends."""
    return np.append(keys.searchsorted(np.array([bound << shift for bound in bounds[:-1]], keys.dtype)), len(keys))


def _paired(keys: np.ndarray, values: np.ndarray, bits: int) -> np.ndarray:
    pairs = keys.astype(np.uint64)
    pairs <<= np.uint64(bits)
    return np.bitwise_or(pairs, values, out=pairs, dtype=np.uint64, casting="unsafe")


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
        Count.DOCUMENTS: (distinct_pairs(stated.term, doc_at[stated.first]).first, None),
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
    present: np.ndarray,
    counted: dict[Count, tuple[np.ndarray, np.ndarray | None]],
    words: np.ndarray,
    seen: list[Mentions],
) -> Arrays:
    """The counts of this shard's terms, and their shapes: first word, last word and number of words."""
    counts = np.stack([np.bincount(*counted[count], len(present)) for count in Count], dtype=np.float32).T
    first, last = np.zeros((2, len(present)), np.int64)
    for spans in seen:
        first[spans.term], last[spans.term] = spans.first, spans.last
    ends = (np.where(last > first, words[word], present) for word in (first, last - 1))
    shapes = np.stack([*ends, last - first], axis=1, dtype=np.int32)
    return {"term.id": present, "term.counts": counts, "term.shapes": shapes}
