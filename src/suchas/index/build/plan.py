"""Divide the inputs into parts, keeping those of the last build that still hold.

A part is a span of one large file, or many small files. It depends on the inputs alone, never on the workers.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property
from pathlib import Path

from suchas import limits
from suchas.errors import SuchasError
from suchas.index.build.inputs import PACKED_RATIO, Input, Request
from suchas.index.manifest import FORMAT_VERSION, Changes
from suchas.model import Skipped
from suchas.sources.files.documents import SAVED_PAGES, Span
from suchas.sources.files.locations import is_url

SHARD_BYTES = 30 * limits.MB
"""How much HTML a shard takes. The memory that a worker needs follows from this."""

TEXT_WEIGHT = 2.5
"""A byte of plain text costs as much as this many of HTML, most of which is markup."""

_FILES_IN_A_PART = 10_000

Look = Callable[[Sequence[tuple[str, bool, Input | None]]], list[Input | Skipped]]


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


def revise(last: Plan, request: Request, look: Look, prune: bool) -> tuple[Plan, Changes]:
    """The last plan, with the request's new and changed files."""
    known = last.inputs
    seen = look([(file, _is_log(file, request, known), known.get(file)) for file in request.files])
    fresh = {found.location: found for found in seen if isinstance(found, Input) and found != known.get(found.location)}
    unnamed = known.keys() - request.files.keys()
    absent = {file for file in unnamed if not is_url(file) and _is_gone(file)}
    # A saved page is cited by its path, so it goes with its file. An archive is often deleted only to save space.
    deleted = {file for file in absent if known[file].spans[0].kind in SAVED_PAGES and request.covers(file)}
    removed = unnamed if prune else deleted
    outdated = removed | fresh.keys()
    kept = [part for part in last.parts if all(span.location not in outdated for span in part.spans)]
    neighbours = known.keys() - outdated - Plan(kept).inputs.keys()
    reread = _reread([known[file] for file in sorted(neighbours)], look)
    parts = sorted([*kept, *_divide([*fresh.values(), *reread])], key=lambda p: (p.spans[0].location, p.spans[0].start))

    skipped = [*request.skipped, *(found for found in seen if isinstance(found, Skipped))]
    if not prune:
        skipped += [s for s in last.skipped if s.source not in request.files and not request.covers(s.source)]
    changed = len(fresh.keys() & known.keys())
    unchanged = len(known) - changed - len(removed)
    changes = Changes(len(fresh) - changed, changed, unchanged, len(removed), len(absent - removed))
    return Plan(parts, sorted(set(skipped), key=astuple)), changes


def _is_log(file: str, request: Request, known: dict[str, Input]) -> bool:
    """A query log stays one when only the folder around it is named again."""
    return request.files[file] or (file in known and known[file].is_log and file not in request.sources)


def _is_gone(file: str) -> bool:
    try:
        os.stat(file)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _reread(neighbours: list[Input], look: Look) -> Iterator[Input]:
    """Small files share a shard, which is written anew when one of them changes."""
    for found in look([(file.location, file.is_log, None) for file in neighbours]):
        if isinstance(found, Skipped):
            raise SuchasError(
                f'"{found.source}" shares a shard with a file that has changed, and cannot be read again '
                f"({found.reason}). Put it back, or pass --prune to drop every file that this command does not name."
            )
        yield found


def _divide(inputs: Iterable[Input]) -> Iterator[Part]:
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
