"""Read one part and write its shards."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from suchas.errors import SuchasError
from suchas.index.build.folder import draft_in, publish, write_whole
from suchas.index.build.plan import TEXT_WEIGHT, Part, weight
from suchas.index.build.receipts import Receipt, finished, terms_file
from suchas.index.build.room import Headway
from suchas.index.build.stored import Stored
from suchas.model import Document, Skipped
from suchas.sources.files.documents import Span, read_span

if TYPE_CHECKING:
    from suchas.sources.files.dump import DumpPage

_DOCUMENT_WEIGHT = 200  # what even an empty document costs


@dataclass(frozen=True, slots=True)
class Copies:
    """What a part takes from older shards, and not from its files."""

    documents: Mapping[str, Sequence[Stored]] = field(default_factory=dict)  # by file
    skipped: Sequence[Skipped] = ()


@dataclass(frozen=True, slots=True)
class Job:
    """Several jobs may share a part that could not be cut: each reads all of it, and writes every n-th shard."""

    part: Part
    turn: int
    turns: int
    shard_bytes: int
    shards: Path
    scratch: Path
    copies: Copies

    @property
    def name(self) -> str:
        return f"{self.part.key}-{self.turn}"

    def __str__(self) -> str:
        return str(self.part)


def map_part(job: Job) -> Headway:
    batches, written, words = _Batches(job), 0, 0
    for number in count():
        batch = batches.take()
        receipt = batch.receipt
        receipt.name = f"{job.part.key}-{number}"
        if number % job.turns == job.turn and not finished(receipt.name, job.shards):
            if batch.documents or batch.wiki:
                written += _write_shard(batch, job)
                words += receipt.counts["words"]
            write_whole(job.shards / f"{receipt.name}.json", [json.dumps(asdict(receipt))], draft_in(job.scratch))
        if receipt.last:
            break
        (job.scratch / f"{job.name}.read").write_text(json.dumps([batches.read / job.part.weight, written, words]))
        batch.documents.clear()
    return Headway(1.0, written, words)


def headway_of(scratch: Path) -> Iterator[tuple[str, Headway]]:
    """By running job. Files carry this, as they are all that every kind of worker shares with the client."""
    for note in scratch.glob("*.read"):
        with suppress(ValueError):  # it is being written
            yield note.stem, Headway(*json.loads(note.read_text()))


def restore_terms_file(shard: Path, scratch: Path) -> None:
    """Work out again the terms of a shard that an earlier build wrote."""
    from suchas.index.analyse.terms import restore_terms
    from suchas.index.storage.files import ArrayFile, Decoded, write_arrays

    terms = restore_terms(Decoded(ArrayFile(shard)))
    if terms is None:
        raise SuchasError(
            f'The words of "{shard}" are cut differently here than where it was written, perhaps because the two '
            "Pythons know different versions of Unicode. Update it with the other Python, or build a new index."
        )
    write_arrays(draft := draft_in(scratch), terms.items(), scratch=True)
    draft.replace(terms_file(shard))


@dataclass(slots=True)
class _Batch:
    """What goes into one shard."""

    receipt: Receipt = field(default_factory=Receipt)
    documents: list[Document] = field(default_factory=list)
    files: list[int] = field(default_factory=list)  # each document's, by its number in the part; -1 if unknown
    wiki: set[tuple[str, str]] = field(default_factory=set)
    weight: float = 0.0


def _write_shard(batch: _Batch, job: Job) -> int:
    """Fill in the batch's receipt, and return the bytes written."""
    from suchas.index.analyse.shard import analyse
    from suchas.index.storage.files import write_arrays

    receipt, shard = batch.receipt, batch.receipt.shard(job.shards)
    analysis = analyse(batch.documents, receipt.skip, batch.files, batch.wiki)
    write_arrays(terms := draft_in(job.scratch), analysis.terms.items(), scratch=True)
    receipt.checksum = write_arrays(draft := draft_in(job.scratch), analysis.shard.items())
    receipt.counts, receipt.bytes = analysis.counts, draft.stat().st_size
    written = receipt.bytes + terms.stat().st_size
    terms.replace(terms_file(shard))
    publish(draft, shard)
    return written


class _Batches:
    """A part's documents, a shard's worth at a time, with what was skipped among them."""

    def __init__(self, job: Job) -> None:
        self.read = 0.0  # in the units of `Part.weight`
        self._job = job
        self._batch = _Batch()
        for skipped in job.copies.skipped:
            self._batch.receipt.skip(skipped)
        self._documents = self._read()
        self._next = next(self._documents, None)

    def take(self) -> _Batch:
        batch = self._batch
        while self._next is not None:
            file, document = self._next
            batch.weight += _weight(document)
            if batch.documents and batch.weight > self._job.shard_bytes:
                break
            batch.documents.append(document)
            batch.files.append(file)
            self._next = next(self._documents, None)
        batch.receipt.last = self._next is None
        self._batch = _Batch()
        return batch

    def _read(self) -> Iterator[tuple[int, Document]]:
        copied: set[Stored] = set()
        for file, span in enumerate(self._job.part.spans):
            if span.location not in self._job.copies.documents:
                yield from ((file, document) for document in map(self._kept, self._read_span(span)))
                continue
            stored = [some for some in self._job.copies.documents[span.location] if some not in copied]
            copied.update(stored)
            step = weight(span) / max(sum(len(some.docs) for some in stored), 1)
            for some in stored:
                for document in some.read():
                    self.read += step
                    yield file if some.certain else -1, document

    def _kept(self, document: Document) -> Document:
        from suchas.index.analyse.leads import without_body_prose

        return without_body_prose(document) if self._job.part.leads_only else document

    def _read_span(self, span: Span) -> Iterator[Document]:
        before, rate = self.read, weight(span) / max(1, span.end - span.start)

        def on_read(done: int) -> None:
            self.read = before + done * rate

        def on_skip(skipped: Skipped) -> None:
            self._batch.receipt.skip(skipped)
            if span.kind == "dump":
                self._batch.wiki.add(("damage", span.location))

        def on_page(page: DumpPage) -> None:
            from suchas.sources.wiki.stored import wiki_entries

            entries = set(wiki_entries(page, span.location)) - self._batch.wiki
            self._batch.wiki |= entries
            self._batch.weight += sum(_DOCUMENT_WEIGHT + len(value) for _, value in entries) / 2

        return read_span(span, on_skip, on_read, on_page)


def _weight(document: Document) -> float:
    # HTML made from wikitext has little markup.
    density = TEXT_WEIGHT if document.format != "html" else 1.5 if document.wiki else 1
    return _DOCUMENT_WEIGHT + len(document.content) * density
