"""The file that says what an index holds. Replacing it is the one step that puts a new build into use."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from suchas import __version__
from suchas.errors import SuchasError
from suchas.model import Skipped
from suchas.sources.files.locations import INDEX_MARKER

FORMAT = "suchas-index"
FORMAT_VERSION = 2
SHARDS, REDUCED, PLANS, SCRATCH = "shards", "reduced", "plans", "scratch"
SKIPPED_FILE = "skipped.jsonl"
NAMED_SKIPS = 100  # every query reads the manifest; SKIPPED_FILE has the others


class DamagedIndexError(SuchasError):
    """A file of an index is missing, or does not hold what was written to it."""

    def __init__(self, path: Path | str) -> None:
        super().__init__(path)

    def __str__(self) -> str:
        return (
            f'The index is damaged: "{self.args[0]}" is missing or fails its checksum. Run the "suchas index" command '
            "that built it again to repair it. If it was updated a moment ago, just ask again."
        )


@dataclass(frozen=True, slots=True)
class Changes:
    """What one build did, in input files."""

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    absent: int = 0  # no longer on disk, but kept in the index; they count as unchanged too
    moved: int = 0  # read from a new path, in place of the old one
    absent_documents: int = 0  # those of the absent files


@dataclass(frozen=True, slots=True)
class IndexInfo:
    folder: Path
    files: int
    counts: Mapping[str, int]  # pages, texts, articles, queries, lists, words
    shards: int
    bytes: int
    skipped_count: int
    skipped: tuple[Skipped, ...]  # the first NAMED_SKIPS
    built: str  # an ISO time
    built_by: str = __version__
    version: int = FORMAT_VERSION
    changes: Changes = field(default_factory=Changes)  # those of the last build
    leads_only: bool = False


@dataclass(frozen=True, slots=True)
class Manifest:
    shards: list[Path]
    reduced: Path
    plan: Path
    info: IndexInfo

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return self.info.skipped


def is_index(path: str | Path) -> bool:
    """True for a half-built index too, which must not be read as a folder of pages."""
    return os.path.isfile(os.path.join(os.path.expanduser(path), INDEX_MARKER))


def read_manifest(folder: str | Path) -> Manifest:
    """The manifest of a whole index, in the current format or an older one."""
    folder = Path(folder).expanduser()
    if not is_index(folder):
        raise SuchasError(f'"{folder}" is not an index. Build one with: suchas index SOURCE... --into FOLDER')
    manifest = last_manifest(folder)
    if manifest is None:
        raise SuchasError(
            f'The index "{folder}" is not finished. If its build has stopped, run the same "suchas index" again.'
        )
    for path in (*manifest.shards, manifest.reduced) if manifest.info.version == FORMAT_VERSION else ():
        if not path.exists():
            raise DamagedIndexError(path)
    return manifest


def last_manifest(folder: Path) -> Manifest | None:
    """What the last finished build wrote, if there was one."""
    try:
        stored = json.loads((folder / INDEX_MARKER).read_bytes())
        _check_version(folder, stored)
        return _parse(folder, stored) if stored["complete"] else None
    except OSError as error:
        raise SuchasError(f'Cannot read the index "{folder}": {error.strerror}. Check your access to it.') from error
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedIndexError(folder / INDEX_MARKER) from error


def render_manifest(manifest: Manifest | None) -> str:
    """None stands for an index whose first build is under way."""
    stored: dict[str, Any] = {"format": FORMAT, "version": FORMAT_VERSION, "complete": manifest is not None}
    if manifest:
        stored["info"] = {key: value for key, value in asdict(manifest.info).items() if key != "folder"}
        stored |= {"reduced": manifest.reduced.name, "plan": manifest.plan.name}
        stored["shards"] = [shard.name for shard in manifest.shards]
    return json.dumps(stored, indent=1)


def _check_version(folder: Path, stored: dict[str, Any]) -> None:
    version = stored["version"]
    if version > FORMAT_VERSION:
        raise SuchasError(
            f'The index "{folder}" has format version {version}, and suchas {__version__} reads up to version '
            f"{FORMAT_VERSION}. Upgrade suchas, or build the index again into a new folder."
        )


def _parse(folder: Path, stored: dict[str, Any]) -> Manifest:
    info = stored["info"]
    info |= {"skipped": tuple(Skipped(**entry) for entry in info["skipped"]), "changes": Changes(**info["changes"])}
    return Manifest(
        [folder / SHARDS / name for name in stored["shards"]],
        folder / REDUCED / stored["reduced"],
        folder / PLANS / stored["plan"],
        IndexInfo(folder, **info),
    )
