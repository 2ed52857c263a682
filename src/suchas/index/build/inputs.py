"""The files that a build is asked for, and what a look at each one shows."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from suchas import limits
from suchas.errors import SuchasError
from suchas.index.manifest import is_index
from suchas.model import Skipped
from suchas.sources.files.documents import Span, survey
from suchas.sources.files.locations import describe, explain, is_url, list_files
from suchas.sources.files.pathlist import read_path_list
from suchas.sources.files.unpack import Codec

PART_BYTES = 80 * limits.MB
"""A larger file is cut, if it can be, into parts that unpack to about this."""

PACKED_RATIO = 5
_PATH_LIST = re.compile(r"\.paths(\.gz)?$")


@dataclass(frozen=True, slots=True)
class Input:
    """One file as it was when we looked."""

    location: str
    stamp: str
    spans: tuple[Span, ...]

    @property
    def size(self) -> int:
        return self.spans[0].size

    @property
    def is_log(self) -> bool:
        return self.spans[0].kind == "queries"


@dataclass(slots=True)
class Request:
    files: dict[str, bool] = field(default_factory=dict)  # is it a query log?
    sources: set[str] = field(default_factory=set)  # the files and folders that were named outright
    patterns: list[str] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)  # a local file of each source
    skipped: list[Skipped] = field(default_factory=list)

    def covers(self, location: str) -> bool:
        """Whether a local file is, or would be, in a folder or a pattern that was named."""
        if is_url(location):
            return False
        path = Path(location)
        return any(str(parent) in self.sources for parent in path.parents) or any(map(path.match, self.patterns))


def list_request(sources: Iterable[str | Path], queries: Iterable[str | Path], into: Path) -> Request:
    """Local paths are made absolute, so that an index is updated alike from any working folder."""
    request = Request()
    for group, is_log in ((sources, False), (queries, True)):
        for source in map(str, group):
            if not source:
                raise SuchasError("A source is an empty string. Give a file, a folder, a pattern or an address.")
            if is_index(source) and not (into.exists() and into.samefile(os.path.expanduser(source))):
                raise SuchasError(f'"{source}" is an index. Name the files that it was built from.')
            found = list_files(source, request.skipped.append)
            if _PATH_LIST.search(source):
                found = [location for listing in found for location in read_path_list(listing)]
            found = [_absolute(location) for location in found]
            request.files |= dict.fromkeys(found, is_log)
            request.sources.add(_absolute(source))
            if glob.has_magic(source) and not is_url(source) and not os.path.exists(source):
                request.patterns.append(_absolute(source))
            request.samples += [location for location in found[:1] if not is_url(location)]
    return request


def look_at(files: Sequence[tuple[str, bool, Input | None]], part_bytes: int) -> list[Input | Skipped]:
    """Each file comes with whether it is a query log, and with what the last build saw of it."""

    def step(codec: Codec) -> int:
        return part_bytes if codec == "plain" else part_bytes // PACKED_RATIO

    seen: list[Input | Skipped] = []
    for location, is_log, known in files:
        try:
            size, stamp = describe(location)
            if known and (known.spans[0].size, known.stamp, known.is_log) == (size, stamp, is_log):
                seen.append(known)
            else:
                seen.append(Input(location, stamp, tuple(survey(location, size, is_log, step))))
        except Exception as error:  # each of fsspec's drivers has errors of its own
            seen.append(Skipped(location, explain(error)))
    return seen


def _absolute(location: str) -> str:
    return location if is_url(location) else os.path.abspath(os.path.expanduser(location))
