"""Work out what an update must do. It never drops a document unless it is told to prune, or has a newer copy."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import NamedTuple

from suchas.errors import SuchasError
from suchas.index.build.inputs import Input, Request
from suchas.index.build.mapping import Copies
from suchas.index.build.moves import find_moves
from suchas.index.build.plan import Part, Plan, divide
from suchas.index.build.receipts import receipts_of
from suchas.index.build.stored import Stored, stored_documents
from suchas.index.manifest import Changes
from suchas.model import Document, Skipped
from suchas.sources.files.locations import is_url

Look = Callable[[Sequence[tuple[str, bool, Input | None]]], list[Input | Skipped]]


class Revision(NamedTuple):
    plan: Plan
    copies: dict[str, Copies]  # by the key of a new part
    changes: Changes


def revise(last: Plan, request: Request, look: Look, shards: Path, prune: bool) -> Revision:
    """The last plan, with the request's new and changed files."""
    known, held = last.inputs, _Held(last, shards)
    seen = look([(file, _is_log(file, request, known), known.get(file)) for file in request.files])
    fresh = {found.location: found for found in seen if isinstance(found, Input) and found != known.get(found.location)}
    unnamed = known.keys() - request.files.keys()
    gone = {file for file in unnamed if not is_url(file) and _is_gone(file)}
    added = [found for file, found in fresh.items() if file not in known and not is_url(file)]
    moved = find_moves([known[file] for file in sorted(gone)], added, held.documents)
    removed = unnamed - moved if prune else set()
    outdated = removed | moved | fresh.keys()
    kept = [part for part in last.parts if all(span.location not in outdated for span in part.spans)]

    # Small files share a shard, which is written anew when one of them changes.
    neighbours = [known[file] for file in sorted(known.keys() - outdated - Plan(kept).inputs.keys())]
    now = look([(file.location, file.is_log, file) for file in neighbours])
    stored = {
        file.location: held.copy(file.location) for file, found in zip(neighbours, now, strict=True) if found != file
    }
    divided = list(divide([*fresh.values(), *neighbours], last.leads_only))
    copies = {p.key: Copies({s.location: stored[s.location] for s in p.spans if s.location in stored}) for p in divided}
    parts = sorted([*kept, *divided], key=lambda part: (part.spans[0].location, part.spans[0].start))

    skipped = [*request.skipped, *(found for found in seen if isinstance(found, Skipped))]
    if not prune:
        skipped += [s for s in last.skipped if s.source not in request.files and not request.covers(s.source)]
    changed, absent = len(fresh.keys() & known.keys()), gone - outdated
    changes = Changes(
        added=max(len(fresh) - changed - len(moved), 0),
        changed=changed,
        unchanged=len(known) - changed - len(removed) - len(moved),
        removed=len(removed),
        absent=len(absent),
        moved=len(moved),
        absent_documents=held.count(absent),
    )
    return Revision(Plan(parts, sorted(set(skipped), key=astuple), last.leads_only), copies, changes)


class _Held:
    """The documents that the last build's shards hold, by file."""

    def __init__(self, last: Plan, shards: Path) -> None:
        self._shards = shards
        self._parts: dict[str, list[Part]] = {}
        self._found: dict[str, dict[str, list[Stored]]] = {}
        for part in last.parts:
            for span in part.spans:
                self._parts.setdefault(span.location, []).append(part)

    def _of(self, file: str) -> Iterator[Stored]:
        for part in self._parts[file]:
            if part.key not in self._found:
                receipts = receipts_of(part.key, self._shards)
                if receipts is None:
                    raise SuchasError(
                        f'"{file}" can no longer be read, and the index has lost its copy. Put the file back, or pass '
                        "--prune to drop every file that this command does not name."
                    )
                self._found[part.key] = stored_documents(part, [r.shard(self._shards) for r in receipts if r.bytes])
            yield from self._found[part.key][file]

    def documents(self, file: str) -> Iterator[Document]:
        return (document for stored in self._of(file) for document in stored.read())

    def count(self, files: Iterable[str]) -> int:
        return sum(len(stored.docs) for stored in {stored for file in files for stored in self._of(file)})

    def copy(self, file: str) -> list[Stored]:
        """Exactly one file's documents."""
        found = list(self._of(file))
        if not all(stored.certain for stored in found):
            raise SuchasError(
                f'"{file}" can no longer be read, and shares a shard with a file that has changed. The suchas that '
                "indexed them did not record which documents are whose. Put the file back, or pass --prune to drop "
                "every file that this command does not name."
            )
        return found


def _is_log(file: str, request: Request, known: dict[str, Input]) -> bool:
    """A query log stays one when only the folder around it is named again."""
    return request.files[file] or (file in known and known[file].is_log and file not in request.sources)


def _is_gone(file: str) -> bool:
    try:
        os.stat(file)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
