"""The map step: all that can be learned from some documents without seeing the others."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from suchas.arrays.hashes import first_uses, hash_cuts, number_hashes
from suchas.arrays.pairs import distinct_pairs
from suchas.arrays.ragged import pointers, spread
from suchas.index.analyse.cues import Labels, find_cues, find_labels, label_hashes
from suchas.index.analyse.groups import Columns, Groups, element_groups, line_groups, number_columns, plain_groups
from suchas.index.analyse.layout import Elements, Layout, label_hash, lay_out
from suchas.index.analyse.readings import Lists, read_lists
from suchas.index.analyse.series import find_series
from suchas.index.analyse.terms import find_terms, read_words
from suchas.index.schema import Cue, DocKind, ListKind, Reading
from suchas.index.storage import Arrays
from suchas.index.storage.strings import pack_strings
from suchas.model import Document, OnSkip
from suchas.sources.sites import site_of
from suchas.text.tokens import Tokens, mix, stable_hash


class Analysis(NamedTuple):
    shard: Arrays  # what an index keeps: the documents, and their lists and tables
    terms: Arrays  # what `restore_terms` can work out from that

    @property
    def arrays(self) -> Arrays:
        return {**self.shard, **self.terms}

    @property
    def counts(self) -> dict[str, int]:
        kinds = np.bincount(self.shard["doc.kind"], minlength=len(DocKind)).tolist()
        return {
            "pages": kinds[DocKind.HTML],
            "texts": kinds[DocKind.TEXT],
            "articles": kinds[DocKind.WIKI],
            "queries": len(self.terms["query.token"]),
            "lists": len(self.shard["list.kind"]),
            "words": len(self.shard["token.marks"]),
        }


def analyse(
    documents: Sequence[Document], on_skip: OnSkip, files: Sequence[int] = (), wiki: Iterable[tuple[str, str]] = ()
) -> Analysis:
    """`files` says which file each document came from, and `wiki` holds keys and values to store beside them."""
    layout = lay_out(documents, on_skip)
    # The last word belongs to no document, so that every array has something in it.
    text, elements = layout.text() + "the", layout.elements()
    described = _document_arrays(layout)
    words = read_words(text, np.concatenate([elements.starts, elements.ends]), described)
    tokens = words.tokens

    columns = number_columns(elements, layout.grids)
    groups = (
        element_groups(words, elements, columns)
        + line_groups(words, elements)
        + plain_groups(*find_series(tokens, words.chunks, words.prose), ListKind.SERIES)
    )
    lists = read_lists(tokens, groups)
    labels = find_labels(tokens, elements, columns, groups, lists, words.titles)
    lists, labels, signatures = _without_repeats(tokens, elements, layout, columns, groups, lists, labels)
    doc_bytes = tokens.byte_offsets(described["doc.char"])
    shard = {
        **described,
        **_token_arrays(text, tokens),
        **_cue_arrays(tokens, columns, labels),
        **_list_arrays(groups, lists),
        **_table_arrays(tokens, elements, layout, columns),
        **_signature_arrays(np.array(layout.fingerprints, np.uint64), signatures),
        **_wiki_arrays(wiki),
        "doc.token": words.doc_starts[:-1],
        "doc.byte": doc_bytes[:-1],
        "doc.bytes": np.diff(doc_bytes),
        "doc.file": np.array(files or [0] * len(documents), np.int32)[layout.positions],
    }
    return Analysis(shard, find_terms(words, shard))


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


def _numbered(name: str, hashes: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The distinct hashes, and each hash's position among them."""
    ordered, ids = number_hashes(hashes)
    return {f"{name}.hash": ordered, f"{name}.cuts": hash_cuts(ordered)}, ids


def _cue_arrays(tokens: Tokens, columns: Columns, labels: Labels) -> Arrays:
    owner, hashes, words = find_cues(tokens, columns, labels)
    cues, ids = _numbered("cues", hashes)
    lists, cue_ids = distinct_pairs(owner, ids)
    sizes = np.bincount(lists, minlength=len(labels.column))
    return cues | {"list.cues": sizes.astype(np.int32), "cue.id": cue_ids.astype(np.int32), "list.label_words": words}


def _signature_arrays(fingerprints: np.ndarray, signatures: np.ndarray) -> Arrays:
    arrays, ids = _numbered("signatures", np.concatenate([fingerprints, signatures]))
    return arrays | {"doc.signature": ids[: len(fingerprints)], "list.signature": ids[len(fingerprints) :]}


def _token_arrays(text: str, tokens: Tokens) -> Arrays:
    starts, ends = tokens.byte_offsets(tokens.starts), tokens.byte_offsets(tokens.ends)
    return {
        "text": np.frombuffer(text.encode("utf-8", "replace"), np.uint8),
        "token.start": starts.astype(np.uint32),
        "token.gap": (starts - np.append(0, ends[:-1])).astype(np.uint32),
        "token.breaks": tokens.starts[1:][tokens.starts[1:] == tokens.ends[:-1]],
        "token.marks": tokens.marks,
        "token.classes": tokens.classes,
    }


def _document_arrays(layout: Layout) -> Arrays:
    documents = layout.documents
    return {
        "doc.kind": np.array(layout.kinds, np.uint8),
        "doc.char": np.array(layout.starts, np.int64),
        "doc.body_char": np.array(layout.body_starts, np.int64),
        "doc.site": np.array([label_hash(site_of(document.source)) for document in documents], np.uint64),
        "doc.chars": np.array([len(document.content) for document in documents], np.int64),
        **pack_strings("doc.source", (document.source for document in documents)),
        **pack_strings("doc.retrieved", (document.retrieved for document in documents)),
        **pack_strings("doc.html", (document.content if document.format == "html" else "" for document in documents)),
    }


def _list_arrays(groups: Groups, lists: Lists) -> Arrays:
    sizes = np.diff(lists.starts)
    return {
        "list.kind": groups.kind[lists.item],
        "list.reading": lists.reading,
        "list.size": sizes.astype(np.int32),
        "entry.token": lists.first.astype(np.uint32),
        "entry.size": (lists.last - lists.first).astype(np.uint8),
        "entry.swapped_hash": lists.hashes[np.repeat(lists.reading == Reading.SWAPPED, sizes)],
    }


def _table_arrays(tokens: Tokens, elements: Elements, layout: Layout, columns: Columns) -> Arrays:
    cells = np.concatenate([np.zeros(0, np.int64), *(grid.cells.ravel() for grid in layout.grids)])
    widths = np.array([len(grid.header) for grid in layout.grids], np.int64)
    bounds = pointers(np.array([grid.cells.size for grid in layout.grids], np.int64))
    first, last = tokens.within(elements.starts[cells], elements.ends[cells])
    starts, ends = tokens.byte_offsets(elements.starts[cells]), tokens.byte_offsets(elements.ends[cells])

    def extents(begin: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        opening = np.maximum.accumulate(begin[bounds[:-1]])
        # The last row may be short, or end in a cell from above.
        return opening, np.maximum(end[bounds[1:] - 1], end[bounds[1:] - widths]) - opening

    table_first, table_size = extents(first, last)
    return {
        "table.columns.starts": pointers(widths),
        "table.cells.starts": bounds,
        "table.token": table_first,
        "table.size": table_size,
        "table.bytes": extents(starts, ends)[1],
        "cell.token": first.astype(np.uint32),
        "cell.size": (last - first).astype(np.uint32),
        "cell.byte": starts.astype(np.uint32),
        "cell.bytes": (ends - starts).astype(np.uint32),
        **pack_strings("table.header", columns.headers[1:]),
    }


def _wiki_arrays(entries: Iterable[tuple[str, str]]) -> Arrays:
    ordered = sorted({(stable_hash(key), value) for key, value in entries})
    hashes = np.array([key for key, _ in ordered], np.uint64)
    return {"wiki.hash": hashes, "wiki.cuts": hash_cuts(hashes), **pack_strings("wiki.value", (v for _, v in ordered))}
