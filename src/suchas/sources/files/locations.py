"""Find the files that the user means. A location is a local path or an fsspec URL."""

from __future__ import annotations

import glob
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

from suchas.errors import SuchasError
from suchas.model import OnSkip, Skipped
from suchas.sources.files.own import origin_of
from suchas.sources.files.side_files import holds_side_files
from suchas.userfiles.content import nearest_path

INDEX_MARKER = "suchas-index.json"
"""The file that makes a folder an index. An index inside a folder of pages is not one of its pages."""

_URL = re.compile(r"[A-Za-z][\w+.-]+://")
_LOCAL_URL = re.compile(r"(?:file|local)://")
_ASSET = re.compile(
    r"(\.(png|jpe?g|gif|svg|webp|avif|bmp|ico|css|m?js|js\.download|map|woff2?|[ot]tf|eot|mp[34]|webm|ogg)"
    r"|^thumbs\.db|^desktop\.ini|^~\$.*)([?@][^/]*=[^/.]*[\d.]*)?$",
    re.IGNORECASE,
)


def is_url(location: str) -> bool:
    """Whether a location has a scheme, such as https:// or s3://."""
    return _URL.match(location) is not None


def is_on_web(location: str) -> bool:
    """Whether a file is fetched by HTTP, and so is best read once, from its start to its end."""
    return location.lower().startswith(("http://", "https://"))


def local_path(source: str | Path) -> str:
    """The path that `~/pages` or `file:///pages` stands for. Any other address stays as it is."""
    scheme = _LOCAL_URL.match(str(source))
    if not scheme:
        return os.path.expanduser(source)
    path = os.path.expanduser(str(source)[scheme.end() :])
    return path if os.path.exists(path) else unquote(path)


def list_files(source: str | Path, on_skip: OnSkip) -> list[str]:
    """The files that a path, a folder, a glob or an fsspec URL stands for, sorted.

    A local folder or pattern leaves out what suchas wrote. A file that is named outright is always listed.
    """
    if _LOCAL_URL.match(str(source)):
        return [file for file in _list_remote(str(source)) if file == source or not origin_of(local_path(file))]
    if is_url(str(source)):
        return _list_remote(str(source))
    path = os.path.expanduser(source)
    if os.path.isdir(path):
        return list(_walk(path, on_skip, set()))
    if os.path.exists(path):
        return [path]
    matches = sorted(glob.glob(path, recursive=True))
    if not matches and glob.has_magic(path):
        raise SuchasError(f'No file matches "{path}". Check the pattern.')
    if not matches:
        raise SuchasError(f'"{path}" does not exist. {nearest_path(path)}')
    visited: set[str] = set()
    named = os.path.dirname(re.split(r"[*?[]", path)[0])

    @cache
    def is_passed_over(folder: str) -> bool:
        """Whether the pattern reached into a folder that a walk would not have entered."""
        if len(folder) <= len(named):
            return False
        is_index = os.path.isfile(os.path.join(folder, INDEX_MARKER))
        return is_index or holds_side_files(folder) or is_passed_over(os.path.dirname(folder))

    matches = [match for match in matches if not is_passed_over(os.path.dirname(match))]
    files = [file for match in matches for file in _enter(match, on_skip, visited)]
    # `**` follows links, so one file may match under many names.
    return sorted({os.path.realpath(file): file for file in sorted(files, key=len, reverse=True)}.values())


def open_location(location: str) -> IO[bytes]:
    """Open a local or remote file for reading bytes. Failure is an OSError."""
    if is_on_web(location):
        from suchas.sources.files.remote import RemoteFile

        return io.BufferedReader(RemoteFile(_without_password(location)))
    if is_url(location):
        system, path = _filesystem(location)
        return system.open(path, "rb", block_size=1 << 20, cache_type="blockcache")
    if os.path.exists(location) and not os.path.isfile(location):
        raise OSError("not a regular file; save it to one first")  # opening a pipe would wait for ever
    return open(location, "rb")


@contextmanager
def scratch_copy(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """The rest of a stream, in a temporary file, for a reader that jumps about in it."""
    import shutil
    import tempfile

    with tempfile.NamedTemporaryFile(prefix="suchas-") as copy:
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        yield copy


def describe(location: str) -> tuple[int, str]:
    """A file's size, and a stamp that changes when its content does."""
    if not is_url(location):
        status = os.stat(location)
        return status.st_size, str(status.st_mtime_ns)
    if is_on_web(location):
        from suchas.sources.files import remote

        return remote.describe(_without_password(location))
    system, path = _filesystem(location)
    info = system.info(path)
    if info.get("size") is None:
        raise OSError("the server does not give its size; download it first")
    keys = ("ETag", "etag", "mtime", "LastModified", "Last-Modified", "last_modified", "updated")
    return info["size"], next((str(info[key]) for key in keys if info.get(key)), "")


def explain(error: Exception) -> str:
    """Why a file could not be read, without its path again."""
    if isinstance(error, FileNotFoundError):
        return "not found"
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


def _walk(folder: str, on_skip: OnSkip, visited: set[str]) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in visited:  # links may form a loop
        return
    visited.add(real)
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        on_skip(Skipped(folder, explain(error)))
        return
    if INDEX_MARKER not in names:
        for name in names:
            yield from _enter(os.path.join(folder, name), on_skip, visited)


def _enter(path: str, on_skip: OnSkip, visited: set[str]) -> Iterator[str]:
    name = os.path.basename(path)
    if name.startswith(".") or name == "__MACOSX":
        return
    if os.path.isdir(path):
        if not holds_side_files(path):
            yield from _walk(path, on_skip, visited)
    elif not _ASSET.search(name) and not origin_of(path):
        yield path


def _without_password(url: str) -> str:
    if re.match(r"[^/]*//[^/]*:[^/]*@", url):  # it would be stored in the index and shown as a source
        place = "~/.netrc" if is_on_web(url) else "fsspec's configuration"
        raise SuchasError(f"A {url.partition(':')[0]}:// address holds a password. Put it in {place} instead.")
    return url


def _filesystem(url: str) -> tuple[Any, str]:
    from fsspec.core import url_to_fs

    scheme = _without_password(url).partition(":")[0]
    try:
        return url_to_fs(url)
    except (ImportError, ValueError) as error:
        raise SuchasError(
            f"Cannot read {scheme}:// addresses ({error}). Check the address, or install fsspec's driver for it."
        ) from error


def _list_remote(url: str) -> list[str]:
    if is_on_web(url):
        return [_without_password(url)]
    system, path = _filesystem(url)
    try:
        if system.isfile(path):
            return [url]
        found = system.glob(path, detail=True) if glob.has_magic(path) else system.find(path, detail=True)
    except Exception as error:  # each driver has errors of its own
        raise SuchasError(f'Cannot list "{url}": {explain(error)}. Check the address and your access.') from error
    # Drivers such as SFTP leave the host out of the paths that they return.
    root = url.rstrip("/").removesuffix(path.rstrip("/"))
    files = [
        root + name
        for name, info in sorted(found.items())
        if info["type"] == "file" and not (base := name.rpartition("/")[2]).startswith(".") and not _ASSET.search(base)
    ]
    if not files:
        raise SuchasError(f'There is no file at "{url}". Check the address.')
    return files
