"""A wiki read from an XML dump, in one pass, into a temporary database."""

from __future__ import annotations

import sqlite3
import weakref
import zlib
from collections.abc import Iterable
from pathlib import Path

from suchas.errors import SuchasError
from suchas.model import OnSkip, Progress, Skipped
from suchas.sources.files.dump import read_pages, read_siteinfo
from suchas.sources.files.locations import list_files
from suchas.sources.wiki.stored import StoredWiki, wiki_entries

_PROGRESS_EVERY = 500
_PACKED_FROM = 300  # characters; shorter values gain nothing


def dump_files(location: str | Path, on_skip: OnSkip) -> list[str]:
    """The files of a dump, or of a folder or glob of its parts. Raises SuchasError if the first is not a dump."""
    files = list_files(location, on_skip)
    files = [file for file in files if ".xml" in Path(file).name] or files or [str(location)]
    read_siteinfo(files[0])
    return files


def read_dump(location: str | Path, on_skip: OnSkip, progress: Progress) -> StoredWiki:
    files, table = dump_files(location, on_skip), _TemporaryTable()

    def on_damage(skipped: Skipped) -> None:
        table.add([("damage", skipped.source)])
        on_skip(skipped)

    try:
        pages = ((part, page) for part in files for page in read_pages(part, on_damage))
        for count, (file, page) in enumerate(pages):
            if count % _PROGRESS_EVERY == 0:
                progress("Reading the dump", count, 0)
            table.add(wiki_entries(page, file))
        table.finish()
    except sqlite3.OperationalError as error:
        raise SuchasError(f"Cannot keep the dump's leads ({error}). Point TMPDIR at a disk with room.") from error
    return StoredWiki(table.lookup, Path(location).name)


class _TemporaryTable:
    """Keys and their values. It goes to disk once it outgrows SQLite's cache, and is deleted with this object."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.execute("CREATE TABLE entries(key, value)")

    def add(self, entries: Iterable[tuple[str, str]]) -> None:
        rows = ((key, zlib.compress(text.encode(), 1) if len(text) > _PACKED_FROM else text) for key, text in entries)
        self._database.executemany("INSERT INTO entries VALUES (?, ?)", rows)

    def finish(self) -> None:
        self._database.execute("CREATE INDEX by_key ON entries(key)")

    def lookup(self, key: str) -> list[str]:
        rows = self._database.execute("SELECT DISTINCT value FROM entries WHERE key = ?", (key,))
        return [zlib.decompress(value).decode() if isinstance(value, bytes) else value for (value,) in rows]
