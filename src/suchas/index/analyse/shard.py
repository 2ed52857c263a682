"""The map step: all that can be learned from some documents without seeing the others."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import zstandard

from suchas.arrays.hashes import first_uses, number_hashes
from suchas.arrays.pairs import distinct_pairs
from suchas.arrays.ragged import pointers, spread
from suchas.index.analyse.chunks import LONGEST_TERM, find_chunks, in_prose, is_dash
from suchas.index.analyse.cues import Labels, find_cues, find_labels, label_hashes
from suchas.index.analyse.definitions import find_definitions
from suchas.index.analyse.groups import Columns, Groups, element_groups, line_groups, number_columns, plain_groups
from suchas.index.analyse.layout import Elements, Layout, label_hash, lay_out
from suchas.index.analyse.readings import Lists, read_lists
from suchas.index.analyse.series import find_series
from suchas.index.schema import Chunk, Cue, DocKind, ListKind, Reading
from suchas.index.storage import Arrays, pack_blobs, pack_strings, write_pieces
from suchas.model import Document, OnSkip
from suchas.sources.sites import site_of
from suchas.text.tokens import Mark, Tokens, mix

# What one occurrence counts towards a place in the vocabulary, which takes `vocabulary.ADMITTED`.
_CHUNK_SUPPORT = np.zeros(len(Chunk), np.uint32)
_CHUNK_SUPPORT[[Chunk.NAME, Chunk.PHRASE, Chunk.JOINED, Chunk.ENDING]] = 6, 3, 2, 3
_FULL_SUPPORT = 6


def write_shard(
    documents: Sequence[Document], path: Path, on_skip: OnSkip, files: Sequence[int] = ()
) -> dict[str, int]:
    """Analyse the documents into the file `path`, and count what they hold. `files` says where each came from."""
    shard = analyse(documents, on_skip, files)
    write_pieces(path, shard.items())
    kinds = np.bincount(shard["doc.kind"], minlength=len(DocKind)).tolist()
    return {
        "pages": kinds[DocKind.HTML],
        "texts": kinds[DocKind.TEXT],
        "articles": kinds[DocKind.WIKI],
        "queries": len(shard["query.token"]),
        "lists": len(shard["list.kind"]),
        "words": len(shard["token.marks"]),
    }


def analyse(documents: Sequence[Document], on_skip: OnSkip, files: Sequence[int] = ()) -> Arrays:
    """The arrays of one shard: its text, tokens, candidate terms, lists, tables and definitions."""
    layout = lay_out(documents, on_skip)
    # The last word belongs to no document, so that every array has something in it.
    text, elements = layout.text() + "the", layout.elements()
    tokens = Tokens(text, np.concatenate([elements.starts, elements.ends]))
    doc_starts = np.searchsorted(tokens.starts, layout.starts)
    titles = doc_starts[:-1], np.searchsorted(tokens.starts, layout.body_starts)
    kind = np.repeat(np.array([*layout.kinds, DocKind.HTML], np.uint8), np.diff(doc_starts, append=len(tokens)))
    in_body = np.ones(len(tokens), bool)
    in_body[spread(*titles)[1]] = in_body[-1] = False
    prose = in_prose(tokens) & in_body & (kind != DocKind.QUERIES)

    chunks = find_chunks(tokens, prose, kind == DocKind.QUERIES)
    columns = number_columns(elements, layout.grids)
    groups = (
        element_groups(tokens, elements, columns, doc_starts)
        + line_groups(tokens, elements, kind == DocKind.TEXT, in_body & (kind != DocKind.QUERIES))
        + plain_groups(*find_series(tokens, chunks, prose), ListKind.SERIES)
    )
    lists = read_lists(tokens, groups)
    labels = find_labels(tokens, elements, columns, groups, lists, titles)
    lists, labels, signatures = _without_repeats(tokens, elements, layout, columns, groups, lists, labels)
    subjects = _subjects(tokens, *titles)

    kinds = groups.kind[lists.item]
    listed = np.repeat((lists.reading != Reading.SWAPPED) & (kinds != ListKind.SERIES), np.diff(lists.starts))
    in_series = np.repeat(kinds == ListKind.SERIES, np.diff(lists.starts))
    terms, ids = _vocabulary(
        "terms",
        words=(tokens.words, _FULL_SUPPORT, 0),
        chunks=(tokens.hash(chunks.first, chunks.last), _CHUNK_SUPPORT[chunks.kinds], 0),
        entries=(lists.hashes, _FULL_SUPPORT * (listed | in_series), listed),
        subjects=(tokens.hash(*subjects), _FULL_SUPPORT, 2),
    )
    fingerprints = np.array(layout.fingerprints, np.uint64)
    return {
        **terms,
        **_cue_arrays(tokens, columns, labels),
        **_token_arrays(text, tokens, prose, ids["words"]),
        **_document_arrays(layout, doc_starts, subjects, ids["subjects"]),
        **_list_arrays(groups, lists, labels, columns, ids["entries"]),
        **_table_arrays(tokens, elements, layout, columns),
        **_query_arrays(text, tokens, kind == DocKind.QUERIES),
        **find_definitions(tokens, prose),
        **_signature_arrays(fingerprints, signatures),
        "doc.file": np.array(files or [0] * len(documents), np.int32)[layout.positions],
        "doc.byte": tokens.byte_offsets(np.array(layout.starts)),
        "chunk.first": chunks.first.astype(np.uint32),
        "chunk.size": (chunks.last - chunks.first).astype(np.uint8),
        "chunk.kind": chunks.kinds,
        "chunk.term": ids["chunks"],
    }


def _without_repeats(
    tokens: Tokens, elements: Elements, layout: Layout, columns: Columns, groups: Groups, lists: Lists, labels: Labels
) -> tuple[Lists, Labels, np.ndarray]:
    """Keep each list once, in the order of the text. Its signature finds its copies in other shards."""
    owner, entry = spread(lists.starts[:-1], lists.starts[1:])
    sums = np.append(np.uint64(0), np.cumsum(mix(lists.hashes, entry - lists.starts[owner])))
    members = sums[lists.starts[1:]] - sums[lists.starts[:-1]]
    tables = np.array([0, *(grid.element for grid in layout.grids)])
    contents = tokens.hash(*tokens.within(elements.starts[tables], elements.ends[tables]))
    kinds = groups.kind[lists.item]
    # A column is a copy only if its whole table is; a series, only if the words before it are.
    setting = np.where(
        labels.column > 0, contents[columns.table[labels.column] + 1], label_hashes(tokens, labels, Cue.HEADER)
    )
    signatures = mix(members, setting)
    on_page = mix(members, labels.spans[Cue.TITLE][0])
    order = np.argsort(kinds, kind="stable")
    order = order[first_uses(on_page[order])]
    order = order[np.lexsort((on_page[order], groups.first[lists.item[order]]))]
    order = order[first_uses(signatures[order])]
    return lists.take(order), labels.take(order), signatures[order]


def _subjects(tokens: Tokens, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each title without its qualifier or its site's name: what the document may be about."""
    cuts = np.append(np.flatnonzero(tokens.has(Mark.OPEN | Mark.BAR) | is_dash(tokens.marks)), len(tokens))
    last = np.minimum(last, cuts[np.searchsorted(cuts, first, "right")])
    return first, np.where(last - first <= LONGEST_TERM, last, first)


def _vocabulary(name: str, **uses: tuple[np.ndarray, np.ndarray | int, np.ndarray | int]) -> tuple[Arrays, Arrays]:
    """The distinct hashes with their summed support and listings, and each use's hashes as positions among them."""
    hashes, joined = number_hashes(np.concatenate([use[0] for use in uses.values()]))
    ids = dict(zip(uses, np.split(joined, np.cumsum([len(use[0]) for use in uses.values()])[:-1]), strict=True))
    support, listed = np.zeros((2, len(hashes)), np.uint32)
    for use, (_, *amounts) in uses.items():
        for total, amount in zip((support, listed), amounts, strict=True):
            if np.any(amount):
                np.add.at(total, ids[use], np.asarray(amount, np.uint32))
    return {f"{name}.hash": hashes, f"{name}.support": support, f"{name}.listed": listed}, ids


def _cue_arrays(tokens: Tokens, columns: Columns, labels: Labels) -> Arrays:
    owner, hashes, words = find_cues(tokens, columns, labels)
    cues, ids = _vocabulary("cues", all=(hashes, _FULL_SUPPORT, 0))
    lists, cue_ids = distinct_pairs(owner, ids["all"])
    sizes = np.bincount(lists, minlength=len(labels.column))
    return cues | {"list.cues": sizes.astype(np.int32), "cue.id": cue_ids.astype(np.int32), "list.label_words": words}


def _signature_arrays(fingerprints: np.ndarray, signatures: np.ndarray) -> Arrays:
    arrays, ids = _vocabulary("signatures", docs=(fingerprints, _FULL_SUPPORT, 0), lists=(signatures, _FULL_SUPPORT, 0))
    return arrays | {"doc.signature": ids["docs"], "list.signature": ids["lists"]}


def _token_arrays(text: str, tokens: Tokens, prose: np.ndarray, words: np.ndarray) -> Arrays:
    starts = tokens.byte_offsets(tokens.starts)
    return {
        "text": np.frombuffer(text.encode("utf-8", "replace"), np.uint8),
        "token.start": starts.astype(np.uint32),
        "token.bytes": np.minimum(tokens.byte_offsets(tokens.ends) - starts, 255).astype(np.uint8),
        "token.word": words,
        "token.marks": tokens.marks,
        "token.classes": tokens.classes,
        "token.prose": prose,
    }


def _document_arrays(
    layout: Layout, starts: np.ndarray, subjects: tuple[np.ndarray, np.ndarray], ids: np.ndarray
) -> Arrays:
    compress = zstandard.ZstdCompressor(level=1).compress
    documents = layout.documents
    html = [compress(d.content.encode("utf-8", "replace")) if d.format == "html" else b"" for d in documents]
    return {
        "doc.token": starts[:-1],
        "doc.kind": np.array(layout.kinds, np.uint8),
        "doc.site": np.array([label_hash(site_of(document.source)) for document in documents], np.uint64),
        "doc.subject": np.where(subjects[1] > subjects[0], ids, -1),
        "doc.subject_size": (subjects[1] - subjects[0]).astype(np.uint8),
        "doc.chars": np.array([len(document.content) for document in documents], np.int64),
        **pack_strings("doc.source", (document.source for document in documents)),
        **pack_strings("doc.retrieved", (document.retrieved for document in documents)),
        **pack_blobs("doc.html", html),
    }


def _list_arrays(groups: Groups, lists: Lists, labels: Labels, columns: Columns, terms: np.ndarray) -> Arrays:
    return {
        "list.kind": groups.kind[lists.item],
        "list.reading": lists.reading,
        "list.size": np.diff(lists.starts).astype(np.int32),
        "list.table": columns.table[labels.column].astype(np.int32),
        "list.column": columns.place[labels.column].astype(np.int32),
        "entry.term": terms,
        "entry.token": lists.first.astype(np.uint32),
        "entry.size": (lists.last - lists.first).astype(np.uint8),
    }


def _table_arrays(tokens: Tokens, elements: Elements, layout: Layout, columns: Columns) -> Arrays:
    cells = np.concatenate([np.zeros(0, np.int64), *(grid.cells.ravel() for grid in layout.grids)])
    return {
        "table.columns": pointers(np.array([len(grid.header) for grid in layout.grids], np.int64)),
        "table.cells": pointers(np.array([grid.cells.size for grid in layout.grids], np.int64)),
        "cell.start": tokens.byte_offsets(elements.starts[cells]).astype(np.uint32),
        "cell.end": tokens.byte_offsets(elements.ends[cells]).astype(np.uint32),
        **pack_strings("table.header", columns.headers[1:]),
    }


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
