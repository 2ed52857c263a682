"""The documents of one shard, which can be read without the rest of the index."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from suchas.index.schema import DocKind
from suchas.index.storage import Arrays, blob_at, read_arrays
from suchas.model import Document


@dataclass(frozen=True)
class Shard:
    arrays: Arrays

    @classmethod
    def open(cls, path: Path) -> Shard:
        return cls(read_arrays(path))

    def __len__(self) -> int:
        return len(self.arrays["doc.kind"])

    def document(self, doc: int) -> Document:
        """A document as it was read, but for plain text's white space."""
        source, retrieved = (blob_at(self.arrays, name, doc).decode() for name in ("doc.source", "doc.retrieved"))
        kind = self.arrays["doc.kind"][doc]
        start, end = self.arrays["doc.byte"][doc : doc + 2]
        title, _, text = self.arrays["text"][start : end - 1].tobytes().decode().partition("\n")
        wiki = bool(kind == DocKind.WIKI)
        if packed := blob_at(self.arrays, "doc.html", doc):
            import zstandard

            return Document(source, zstandard.decompress(packed).decode(), "html", title, wiki, retrieved)
        return Document(source, text, "queries" if kind == DocKind.QUERIES else "text", title, wiki, retrieved)

    def files(self, locations: Sequence[str]) -> list[int]:
        """Which of its part's files each document came from, or -1 where neither the shard nor the source says."""
        if "doc.file" in self.arrays:
            return self.arrays["doc.file"].tolist()
        numbers = {location: number for number, location in enumerate(locations)}
        sources = (blob_at(self.arrays, "doc.source", doc).decode() for doc in range(len(self)))
        return [numbers.get(source, numbers.get(source.rpartition("#")[0], -1)) for source in sources]
