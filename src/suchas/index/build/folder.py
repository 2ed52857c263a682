"""An index's folder during a build: one writer at a time, and no file that is seen half written."""

from __future__ import annotations

import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from suchas.errors import SuchasError
from suchas.index.manifest import PLANS, REDUCED, SCRATCH, SHARDS, Manifest, is_index, last_manifest, render_manifest
from suchas.sources.files.locations import INDEX_MARKER

_LOCK = "suchas-index.lock"
_OURS = re.compile(r"[0-9a-f]{20}(-\d+)?(\.shard|\.json)?")


def check_usable(folder: Path) -> None:
    """Refuse, before anything is written, a folder that holds something other than an index that we can read."""
    if folder.exists() and not folder.is_dir():
        raise SuchasError(f'"{folder}" is a file. An index is a folder: give a new name.')
    names = os.listdir(folder) if folder.exists() else []
    if INDEX_MARKER in names:
        last_manifest(folder)
    # A first build that was killed at once leaves its lock, and perhaps the start of its marker.
    elif any(not name.startswith("suchas-index.") and name not in (".DS_Store", "lost+found") for name in names):
        raise SuchasError(f'"{folder}" is not an index and is not empty, so it is left alone. Give a new folder.')


@contextmanager
def claim(folder: Path) -> Iterator[Path]:
    """Hold the folder for one build, and give it a scratch folder. The system frees a killed build's lock."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise SuchasError(f'Another build is writing to "{folder}". Wait for it to end, or stop it.') from None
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


def sweep(folder: Path, manifests: Iterable[Manifest], part_keys: set[str]) -> None:
    """Delete what neither these manifests nor these parts use."""
    used = {path for manifest in manifests for path in (*manifest.shards, manifest.reduced, manifest.plan)}
    for subfolder in (SHARDS, REDUCED, PLANS):
        for path in (folder / subfolder).iterdir():
            if path in used or path.name.partition("-")[0] in part_keys or not _OURS.fullmatch(path.name):
                continue
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink()
