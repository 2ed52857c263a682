"""Open an index for queries, migrating it first if an older suchas wrote it."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from suchas.index.manifest import FORMAT_VERSION, read_manifest
from suchas.model import Progress, no_progress
from suchas.sources.files.locations import INDEX_MARKER

if TYPE_CHECKING:
    from suchas.index.read.corpus import Corpus


def open_index(folder: str | Path, progress: Progress = no_progress) -> Corpus:
    manifest = read_manifest(Path(folder).expanduser().resolve())
    if manifest.info.version < FORMAT_VERSION:
        from suchas.index.build.migration import migrated

        manifest = migrated(manifest, progress)
    written = (manifest.info.folder / INDEX_MARKER).stat()
    return _opened(tuple(manifest.shards), manifest.reduced, (written.st_mtime_ns, written.st_ino))


@lru_cache(maxsize=1)
def _opened(shards: tuple[Path, ...], reduced: Path, written: tuple[int, int]) -> Corpus:
    """The last index stays open, since decoding its pages again costs more than most queries. It holds no results."""
    from suchas.index.read.corpus import Corpus

    return Corpus.open(shards, reduced)
