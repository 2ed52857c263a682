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
from suchas.index.manifest import FORMAT_VERSION, PLANS
from suchas.model import Skipped
from suchas.sources.files.documents import Span

SHARD_BYTES = 30 * limits.MB
"""How much HTML a shard takes. The memory that a worker needs follows from this."""

TEXT_WEIGHT = 2.5
"""A byte of plain text costs as much as this many of HTML, most of which is markup."""

_FILES_IN_A_PART = 10_000


def digest(value: object, version: int = FORMAT_VERSION) -> str:
    return hashlib.sha256(json.dumps([version, value]).encode()).hexdigest()[:20]


def weight(span: Span) -> float:
    """A guess at the work in a span, in bytes of HTML."""
    is_html = span.kind in ("html", "warc", "dump") and ".wet" not in span.location
    unpacked = (span.end - span.start) * (1 if span.codec == "plain" else PACKED_RATIO)
    return 1 + unpacked * (1 if is_html else TEXT_WEIGHT)


@dataclass(frozen=True)
class Part:
    spans: tuple[Span, ...]
    stamps: tuple[str, ...]
    leads_only: bool = False

    @cached_property
    def rows(self) -> list[list[object]]:
        return [[*astuple(span), stamp] for span, stamp in zip(self.spans, self.stamps, strict=True)]

    @cached_property
    def key(self) -> str:
        """Names the part's shards. It changes when any of its files does."""
        return digest([self.rows, self.leads_only])

    @cached_property
    def weight(self) -> float:
        return sum(map(weight, self.spans))

    @cached_property
    def kind(self) -> str:
        """That of its heaviest file."""
        return max(self.spans, key=weight).kind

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
    leads_only: bool = False

    @cached_property
    def inputs(self) -> dict[str, Input]:
        spans: dict[tuple[str, str], list[Span]] = {}
        for part in self.parts:
            for span, stamp in zip(part.spans, part.stamps, strict=True):
                spans.setdefault((span.location, stamp), []).append(span)
        return {location: Input(location, stamp, tuple(found)) for (location, stamp), found in spans.items()}

    def render(self) -> str:
        skipped = list(map(astuple, self.skipped))
        return json.dumps({"parts": [p.rows for p in self.parts], "skipped": skipped, "leads_only": self.leads_only})

    @classmethod
    def read(cls, path: Path, version: int = FORMAT_VERSION) -> Plan:
        """A plan is named after its digest, which tells whether a copy is whole."""
        for copy in copies_of(path):
            text = copy.read_text("utf-8", "replace") if copy.exists() else ""
            if digest(text, version) == path.stem:
                stored = json.loads(text)
                leads_only = stored.get("leads_only", False)
                parts = [
                    Part(tuple(Span(*row[:-1]) for row in rows), tuple(row[-1] for row in rows), leads_only)
                    for rows in stored["parts"]
                ]
                return cls(parts, [Skipped(*entry) for entry in stored["skipped"]], leads_only)
        raise SuchasError(f'"{path}" is missing or damaged. Build the index again, into a new folder.')


def copies_of(plan: Path) -> tuple[Path, Path]:
    """A plan is the only record of what an index was built from, so it is written twice."""
    return plan, plan.with_suffix(".copy")


def newest_plan(folder: Path) -> Plan:
    """The last build's plan, for when the manifest cannot say which that is."""
    plans = sorted((folder / PLANS).glob("*.json"), key=lambda path: path.stat().st_mtime_ns)
    if not plans:
        raise SuchasError(f'The manifest of "{folder}" is damaged. Build the index again, into a new folder.')
    return Plan.read(plans[-1])


def divide(inputs: Iterable[Input], leads_only: bool) -> Iterator[Part]:
    """A part for each span of a large file, and for each shard's worth of small files."""
    group: list[Input] = []
    held = 0.0
    for file in sorted(inputs, key=lambda file: file.location):
        load = weight(file.spans[0])
        # A dump shares no shard: its categories and redirects would be lost if it had to be copied from one.
        if len(file.spans) > 1 or load > SHARD_BYTES / 2 or file.spans[0].kind == "dump":
            yield from (Part((span,), (file.stamp,), leads_only) for span in file.spans)
            continue
        if held + load > SHARD_BYTES or len(group) == _FILES_IN_A_PART:
            yield _together(group, leads_only)
            group, held = [], 0
        group.append(file)
        held += load
    if group:
        yield _together(group, leads_only)


def _together(files: list[Input], leads_only: bool) -> Part:
    return Part(tuple(file.spans[0] for file in files), tuple(file.stamp for file in files), leads_only)
