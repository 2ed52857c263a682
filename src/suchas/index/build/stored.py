"""Find one input file's documents in the shards that hold them. If the file is gone, they are the only copy."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from suchas.index.build.plan import Part
from suchas.index.manifest import FORMAT_VERSION
from suchas.model import Document

if TYPE_CHECKING:
    from suchas.index.read.documents import Documents

_CITED_BY_PATH = ("html", "text", "markdown", "queries")


@dataclass(frozen=True, slots=True)
class Stored:
    """Some documents of one shard."""

    shard: Path
    version: int
    docs: tuple[int, ...]
    certain: bool = True  # else they belong to one of several archives, and the shard does not say which

    def read(self) -> Iterator[Document]:
        from suchas.index.schema import StoredText

        for document in map(_open(self.shard, self.version).__getitem__, self.docs):
            yield replace(document, content=StoredText(document.content)) if document.format == "text" else document


def stored_documents(part: Part, shards: Sequence[Path], version: int = FORMAT_VERSION) -> dict[str, list[Stored]]:
    """Where the documents of each of a part's files are, given the part's shards."""
    files = [span.location for span in part.spans]
    archives = [span.location for span in part.spans if span.kind not in _CITED_BY_PATH] or files
    found: dict[str, list[Stored]] = {file: [] for file in files}
    for path in shards:
        by_file: dict[int, list[int]] = {}
        for doc, file in enumerate(_open(path, version).files(files)):
            by_file.setdefault(file, []).append(doc)
        for file, docs in by_file.items():
            owners = [files[file]] if file >= 0 else archives
            for owner in owners:
                found[owner].append(Stored(path, version, tuple(docs), len(owners) == 1))
    return found


def _open(shard: Path, version: int) -> Documents:
    from suchas.index.read.documents import Documents
    from suchas.index.read.version1 import DocumentsV1
    from suchas.index.storage.files import ArrayFile

    return DocumentsV1(shard) if version == 1 else Documents(ArrayFile(shard))
