"""Rewrite an index of format version 1, from the documents that it holds.

The new files have other names than the old ones, and the manifest is replaced last, so the old index is whole until
the new one is.
"""

from __future__ import annotations

import errno
import shutil
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from platformdirs import user_cache_path

from suchas.errors import SuchasError
from suchas.index.build.builder import Builder
from suchas.index.build.folder import claim
from suchas.index.build.mapping import Copies
from suchas.index.build.plan import Part, Plan, digest
from suchas.index.build.processes import Processes, default_workers
from suchas.index.build.receipts import receipts_of
from suchas.index.build.running import NO_SPACE
from suchas.index.build.stored import stored_documents
from suchas.index.manifest import FORMAT_VERSION, SHARDS, Manifest, last_manifest, read_manifest
from suchas.model import Progress, Skipped
from suchas.sources.files.locations import explain

_UNWRITABLE = (errno.EACCES, errno.EPERM, errno.EROFS)


def migrated(old: Manifest, progress: Progress) -> Manifest:
    """The index in the current format: in its own folder or, if that cannot be written to, in the cache folder."""
    folder = old.info.folder
    try:
        try:
            return _migrate_into(folder, old, progress)
        except OSError as error:
            if error.errno not in _UNWRITABLE:
                raise
        folder = user_cache_path("suchas") / "indexes" / digest([str(folder), old.reduced.name])
        return _migrate_into(folder, old, progress)
    except OSError as error:
        advice = "Free some space" if error.errno in NO_SPACE else "Mend that"
        raise SuchasError(
            f'The index "{old.info.folder}" has an older format, and cannot be rewritten in "{folder}": '
            f"{explain(error)}. It is as it was. {advice} and run the command again."
        ) from error


def _migrate_into(folder: Path, old: Manifest, progress: Progress) -> Manifest:
    def step(name: str, done: int = 0, total: int = 0, /) -> None:
        progress(f"Upgrading the index: {name[:1].lower()}{name[1:]}", done, total)

    with claim(folder, lambda: step("Waiting for another run")) as scratch:
        done = None
        with suppress(SuchasError):  # a copy in the cache may be unfinished, or partly cleared away
            done = read_manifest(folder)
        if done and done.info.version == FORMAT_VERSION:
            return done
        with closing(Processes(default_workers())) as pool:
            return migrate(Builder(folder, scratch, pool, step), old)


def migrate(builder: Builder, old: Manifest) -> Manifest:
    """Build the new index in the builder's folder, which the caller has claimed."""
    last, shards = Plan.read(old.plan, old.info.version), old.info.folder / SHARDS
    parts, copies = [], {}
    for part in last.parts:
        parts.append(_without_wiki(part))
        # A part whose shards were lost is read from its files.
        if receipts := receipts_of(digest(part.rows, old.info.version), shards):
            documents = stored_documents(part, [r.shard(shards) for r in receipts if r.bytes], old.info.version)
            copies[parts[-1].key] = Copies(documents, [Skipped(*entry) for r in receipts for entry in r.skipped])
    try:
        builder.check_shards()
        return builder.build(replace(last, parts=parts), copies, old.info.changes)
    except (OSError, SuchasError):
        if shutil.disk_usage(builder.folder).free < old.info.bytes:  # give back the room of a try that failed
            _discard(builder, parts)
        raise


def _without_wiki(part: Part) -> Part:
    """Version 1 kept no categories or redirects. With another stamp, a dump is read again when it is next named."""
    pairs = zip(part.spans, part.stamps, strict=True)
    return replace(part, stamps=tuple(f"{stamp} (articles only)" if s.kind == "dump" else stamp for s, stamp in pairs))


def _discard(builder: Builder, parts: list[Part]) -> None:
    current = last_manifest(builder.folder)
    if not current or current.info.version != FORMAT_VERSION:
        keys = {part.key for part in parts}
        for path in builder.shards.iterdir():
            if path.name.partition("-")[0] in keys:
                path.unlink(missing_ok=True)
