"""Divide the inputs into parts.

A part is a span of one large file, or many small files. It depends on the inputs alone, never on the workers.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, field
from functools import cached_property
from pathlib import Path

from suchas import limits
from suchas.errors import SuchasError
from suchas.index.build.inputs import PACKED_RATIO, Input
from suchas.index.manifest import FORMAT_VERSION
from suchas.model import Skipped
from suchas.sources.files.documents import Span

SHARD_BYTES = 30 * limits.MB
"""How much HTML a shard takes. The memory that a worker needs follows from this."""

TEXT_WEIGHT = 2.5
"""A byte of plain text costs as much as this many of HTML, most of which is markup."""

_FILES_IN_A_PART = 10_000


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps([FORMAT_VERSION, value]).encode()).hexdigest()[:20]


def weight(span: Span) -> float:
    """A guess at the work in a span, in bytes of HTML."""
    is_html = span.kind in ("html", "warc", "dump") and ".wet" not in span.location
    unpacked = (span.end - span.start) * (1 if span.codec == "plain" else PACKED_RATIO)
    return 1 + unpacked * (1 if is_html else TEXT_WEIGHT)


@dataclass(frozen=True)
class Part:
    spans: tuple[Span, ...]
    stamps: tuple[str, ...]

    @cached_property
    def rows(self) -> list[list[object]]:
        return [[*astuple(span), stamp] for span, stamp in zip(self.spans, self.stamps, strict=True)]

    @cached_property
    def key(self) -> str:
        """Names the part's shards. It changes when any of its files does."""
        return digest(self.rows)

    @cached_property
    def weight(self) -> float:
        return sum(map(weight, self.spans))

    def __str__(self) -> str:
        first, last = self.spans[0], self.spans[-1]
        if last is not first:
            return f'{len(self.spans):,} files from "{first.location}" to "{last.location}"'
        whole = first.end - first.start == first.size
        return f'"{first.location}"' + ("" if whole else f", bytes {first.start:,} to {first.end:,}")


@dataclass(frozen=True)
class Plan:
    parts: list[Part] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)  # whole files; each build that names them tries again

    @cached_property
    def inputs(self) -> dict[str, Input]:
        spans: dict[tuple[str, str], list[Span]] = {}
        for part in self.parts:
            for span, stamp in zip(part.spans, part.stamps, strict=True):
                spans.setdefault((span.location, stamp), []).append(span)
        return {location: Input(location, stamp, tuple(found)) for (location, stamp), found in spans.items()}

    def render(self) -> str:
        return json.dumps({"parts": [part.rows for part in self.parts], "skipped": list(map(astuple, self.skipped))})

    @classmethod
    def read(cls, path: Path) -> Plan:
        try:
            stored = json.loads(path.read_bytes())
            parts = [
                Part(tuple(Span(*row[:-1]) for row in rows), tuple(row[-1] for row in rows)) for rows in stored["parts"]
            ]
            return cls(parts, [Skipped(*entry) for entry in stored["skipped"]])
        except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
            raise SuchasError(f'"{path}" is missing or damaged. Build the index again, into a new folder.') from error


def divide(inputs: Iterable[Input]) -> Iterator[Part]:
    """A part for each span of a large file, and for each shard's worth of small files."""
    group: list[Input] = []
    held = 0.0
    for file in sorted(inputs, key=lambda file: file.location):
        load = weight(file.spans[0])
        if len(file.spans) > 1 or load > SHARD_BYTES / 2:
            yield from (Part((span,), (file.stamp,)) for span in file.spans)
            continue
        if held + load > SHARD_BYTES or len(group) == _FILES_IN_A_PART:
            yield _together(group)
            group, held = [], 0
        group.append(file)
        held += load
    if group:
        yield _together(group)


def _together(files: list[Input]) -> Part:
    return Part(tuple(file.spans[0] for file in files), tuple(file.stamp for file in files))
