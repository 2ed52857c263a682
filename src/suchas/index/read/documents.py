"""Whole documents, from one shard or from a corpus."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.index.schema import DocKind
from suchas.index.storage import Arrays
from suchas.index.storage.strings import long_string, strings_at
from suchas.model import Document


class Documents:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = dict(arrays)

    def __len__(self) -> int:
        return len(self._arrays["doc.kind"])

    def __getitem__(self, doc: int) -> Document:
        """A document as it was read, but for plain text's white space."""
        arrays = self._arrays
        ((source, retrieved),) = self.sources(np.array([doc]))
        kind, start, html = arrays["doc.kind"][doc], arrays["doc.byte"][doc], self._html(doc)
        title, _, text = long_string(arrays["text"], start, start + arrays["doc.bytes"][doc] - 1).partition("\n")
        wiki = bool(kind == DocKind.WIKI)
        if html:
            return Document(source, html, "html", title, wiki, retrieved)
        return Document(source, text, "queries" if kind == DocKind.QUERIES else "text", title, wiki, retrieved)

    def _html(self, doc: int) -> str:
        return long_string(self._arrays["doc.html"], *self._arrays["doc.html.starts"][doc : doc + 2])

    def sources(self, docs: np.ndarray) -> list[tuple[str, str]]:
        """Each document's source, and the date on which it was retrieved."""
        columns = (strings_at(self._arrays, name, docs) for name in ("doc.source", "doc.retrieved"))
        return list(zip(*columns, strict=True))

    def find(self, source: str) -> int:
        """The first document from a source, or -1."""
        wanted, starts = source.encode("utf-8", "replace"), np.asarray(self._arrays["doc.source.starts"])
        docs = np.flatnonzero(np.diff(starts) == len(wanted))
        found = zip(docs.tolist(), strings_at(self._arrays, "doc.source", docs), strict=True)
        return next((doc for doc, other in found if other == source), -1)

    def files(self, locations: Sequence[str]) -> list[int]:
        """In a shard: which of its part's files each document came from, or -1 if that is not known."""
        return self._arrays["doc.file"].tolist()
