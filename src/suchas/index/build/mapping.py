"""Read one part and write its shards. A shard counts as finished once its receipt stands beside it."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path

from suchas.index.build.folder import draft_in, publish, write_whole
from suchas.index.build.plan import TEXT_WEIGHT, Part, weight
from suchas.index.build.stored import Stored
from suchas.model import Document, Skipped
from suchas.sources.files.documents import read_span

_NAMED_SKIPS = 10_000  # for each shard; a file of nothing but bad lines must not fill memory or the disk
_DOCUMENT_WEIGHT = 200  # what even an empty document costs


@dataclass(slots=True)
class Receipt:
    name: str = ""
    bytes: int = 0  # 0 if there was nothing to write
    counts: dict[str, int] = field(default_factory=dict)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    skipped_count: int = 0
    last: bool = False  # of its part

    def skip(self, skipped: Skipped) -> None:
        self.skipped_count += 1
        if len(self.skipped) < _NAMED_SKIPS:
            self.skipped.append((skipped.source, skipped.reason))

    def shard(self, shards: Path) -> Path:
        return shards / f"{self.name}.shard"


@dataclass(frozen=True, slots=True)
class Job:
    """Several jobs may share a part that could not be cut: each reads all of it, and writes every n-th shard."""

    part: Part
    turn: int
    turns: int
    shard_bytes: int
    shards: Path
    scratch: Path
    stored: Mapping[str, Sequence[Stored]]  # the files that are read from older shards, and not from disk

    @property
    def name(self) -> str:
        return f"{self.part.key}-{self.turn}"

    def __str__(self) -> str:
        return str(self.part)


def receipts_of(part: Part, shards: Path) -> list[Receipt] | None:
    """None unless every shard of the part is finished."""
    receipts: list[Receipt] = []
    while not (receipts and receipts[-1].last):
        receipt = _finished(f"{part.key}-{len(receipts)}", shards)
        if receipt is None:
            return None
        receipts.append(receipt)
    return receipts


def map_part(job: Job) -> None:
    from suchas.index.analyse.shard import write_shard

    batches = _Batches(job)
    for number in count():
        documents, files, receipt = batches.take()
        receipt.name = f"{job.part.key}-{number}"
        if number % job.turns == job.turn and not _finished(receipt.name, job.shards):
            if documents:
                draft = draft_in(job.scratch)
                receipt.counts = write_shard(documents, draft, receipt.skip, files)
                receipt.bytes = draft.stat().st_size
                publish(draft, receipt.shard(job.shards))
            write_whole(job.shards / f"{receipt.name}.json", [json.dumps(asdict(receipt))], draft_in(job.scratch))
        if receipt.last:
            return
        (job.scratch / f"{job.name}.read").write_text(str(batches.read / job.part.weight))
        documents.clear()


def shares_read(scratch: Path) -> Iterator[tuple[str, float]]:
    """How far each job has come. Files carry this, as they are all that every kind of worker shares with the client."""
    for note in scratch.glob("*.read"):
        yield note.stem, float(note.read_text() or 0)


def _finished(name: str, shards: Path) -> Receipt | None:
    try:
        receipt = Receipt(**json.loads((shards / f"{name}.json").read_bytes()))
        return receipt if not receipt.bytes or receipt.shard(shards).stat().st_size == receipt.bytes else None
    except (FileNotFoundError, ValueError, TypeError):
        return None


class _Batches:
    """A part's documents, a shard's worth at a time, with what was skipped among them."""

    def __init__(self, job: Job) -> None:
        self.read = 0.0  # in the units of `Part.weight`
        self._shard_bytes = job.shard_bytes
        self._receipt = Receipt()
        self._documents = self._read(job)
        self._next = next(self._documents, None)

    def take(self) -> tuple[list[Document], list[int], Receipt]:
        """The next documents, the number in the part of each one's file, and the receipt to fill in."""
        batch: list[Document] = []
        files: list[int] = []
        room = float(self._shard_bytes)
        while self._next is not None:
            file, document = self._next
            room -= _weight(document)
            if batch and room < 0:
                break
            batch.append(document)
            files.append(file)
            self._next = next(self._documents, None)
        receipt, self._receipt = self._receipt, Receipt()
        receipt.last = self._next is None
        return batch, files, receipt

    def _read(self, job: Job) -> Iterator[tuple[int, Document]]:
        for file, span in enumerate(job.part.spans):
            before, rate = self.read, weight(span) / max(1, span.end - span.start)

            def on_read(done: int, before: float = before, rate: float = rate) -> None:
                self.read = before + done * rate

            if span.location in job.stored:
                yield from ((file, document) for some in job.stored[span.location] for document in some.read())
            else:
                documents = read_span(span, lambda skipped: self._receipt.skip(skipped), on_read)
                yield from ((file, document) for document in documents)


def _weight(document: Document) -> float:
    # HTML made from wikitext has little markup.
    density = TEXT_WEIGHT if document.format != "html" else 1.5 if document.wiki else 1
    return _DOCUMENT_WEIGHT + len(document.content) * density
