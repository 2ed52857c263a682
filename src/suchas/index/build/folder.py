"""An index's folder during a build: one writer at a time, and no file that is seen half written."""

from __future__ import annotations

import os
import re
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from suchas.errors import SuchasError
from suchas.index.manifest import PLANS, REDUCED, SCRATCH, SHARDS, Manifest, is_index, render_manifest
from suchas.sources.files.locations import INDEX_MARKER

_LOCK = "suchas-index.lock"
_OURS = re.compile(r"[0-9a-f]{20}(-\d+)?(\.shard|\.terms|\.json|\.copy)?")


def check_usable(folder: Path) -> None:
    """Refuse, before anything is written, a folder that holds something other than an index."""
    if folder.exists() and not folder.is_dir():
        raise SuchasError(f'"{folder}" is a file. An index is a folder: give a new name.')
    names = os.listdir(folder) if folder.exists() else []
    # A first build that was killed at once leaves its lock, and perhaps the start of its marker.
    foreign = (not name.startswith("suchas-index.") and name not in (".DS_Store", "lost+found") for name in names)
    if INDEX_MARKER not in names and any(foreign):
        raise SuchasError(f'"{folder}" is not an index and is not empty, so it is left alone. Give a new folder.')


@contextmanager
def claim(folder: Path, waiting: Callable[[], None] | None = None) -> Iterator[Path]:
    """Hold the folder for one build, and give it a scratch folder. The system frees a killed build's lock.

    If another build holds it, refuse; or, given `waiting`, call that now and then until the other has ended.
    """
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.25 if waiting else 0)
        except Timeout:
            if not waiting:
                raise SuchasError(f'Another build is writing to "{folder}". Wait for it to end, or stop it.') from None
            waiting()
    try:
        if not is_index(folder):
            write_whole(folder / INDEX_MARKER, [render_manifest(None)], folder / f"{INDEX_MARKER}.new")
        # Workers of a killed build may still be running. With their scratch folder gone, they can finish nothing.
        shutil.rmtree(folder / SCRATCH, ignore_errors=True)
        scratch = folder / SCRATCH / uuid.uuid4().hex
        for subfolder in (folder / SHARDS, folder / REDUCED, folder / PLANS, scratch):
            subfolder.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
        finally:
            shutil.rmtree(folder / SCRATCH, ignore_errors=True)
    finally:
        lock.release()


def draft_in(scratch: Path) -> Path:
    return scratch / uuid.uuid4().hex


def write_whole(path: Path, texts: Iterable[str], draft: Path) -> None:
    with draft.open("w", encoding="utf-8") as file:
        file.writelines(texts)
    publish(draft, path)


def publish(draft: Path, path: Path) -> None:
    """Give a finished file or folder its name, once a power cut can no longer empty it."""
    for file in draft.iterdir() if draft.is_dir() else [draft]:
        if file.is_file():
            with file.open("r+b") as written:
                os.fsync(written.fileno())
    draft.replace(path)


def sweep(manifest: Manifest, part_keys: set[str]) -> None:
    """Delete what neither this manifest nor these parts use."""
    used = {manifest.reduced.name, manifest.plan.stem, *part_keys}
    for subfolder in (SHARDS, REDUCED, PLANS):
        for path in (manifest.info.folder / subfolder).iterdir():
            if not _OURS.fullmatch(path.name) or (path.stem.partition("-")[0] in used and path.suffix != ".terms"):
                continue
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                with suppress(PermissionError):  # Windows keeps a file that a query has open; the next build frees it
                    path.unlink()
