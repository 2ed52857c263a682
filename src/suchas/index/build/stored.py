"""Find one input file's documents in the shards that hold them. If the file is gone, they are the only copy."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from suchas.index.build.plan import Part
from suchas.model import Document


@dataclass(frozen=True, slots=True)
class Stored:
    """Some documents of one shard."""

    shard: Path
    docs: tuple[int, ...]
    certain: bool = True  # else they belong to one of several archives, and the shard does not say which

    def read(self) -> Iterator[Document]:
        from suchas.index.read.shard import Shard

        return map(Shard.open(self.shard).document, self.docs)


def stored_documents(part: Part, shards: Sequence[Path]) -> dict[str, list[Stored]]:
    """Where the documents of each of a part's files are, given the part's shards."""
    from suchas.index.read.shard import Shard

    files = [span.location for span in part.spans]
    found: dict[str, list[Stored]] = {file: [] for file in files}
    for path in shards:
        by_file: dict[int, list[int]] = {}
        for doc, file in enumerate(Shard.open(path).files(files)):
            by_file.setdefault(file, []).append(doc)
        unplaced = tuple(by_file.pop(-1, ()))
        for file, docs in by_file.items():
            found[files[file]].append(Stored(path, tuple(docs)))
        if unplaced:
            archives = [n for n, span in enumerate(part.spans) if n not in by_file and span.kind in _ARCHIVES]
            for file in archives:
                found[files[file]].append(Stored(path, unplaced, len(archives) == 1))
    return found


_ARCHIVES = ("json", "jsonl", "warc", "dump")
