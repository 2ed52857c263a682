"""What the network answered, kept on disk. Each entry is written whole as it arrives, so Ctrl-C loses nothing."""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
import time
import zlib
from contextlib import suppress
from typing import Any

from suchas.sources.web.settings import WebSettings

HOUR = 3600.0
DAY = 24 * HOUR
# The format's version is in the folder's name, so no release ever opens another's entries.
_FOLDER = "web-v1"


class Cache:
    """Values by key, each with an expiry. A damaged entry or an unwritable folder is a miss, never an error."""

    def __init__(self, settings: WebSettings) -> None:
        self._folder = os.path.join(settings.cache, _FOLDER) if settings.cache else ""
        self._readable = bool(self._folder) and not settings.refresh

    def get(self, key: str) -> Any:
        """The value stored under `key`, or None."""
        if self._readable:
            with suppress(OSError, ValueError, zlib.error), open(self._path(key), "rb") as file:
                expires, value = json.loads(zlib.decompress(file.read()))
                return value if time.time() < expires else None
        return None

    def put(self, key: str, value: Any, seconds: float) -> None:
        """Keep `value`, which JSON can hold, for at most a day."""
        if not self._folder:
            return
        with suppress(OSError):
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                file.write(zlib.compress(json.dumps([time.time() + seconds, value]).encode(), 1))
            os.replace(file.name, self._path(key))

    def prune(self) -> None:
        if not self._folder:
            return
        with suppress(OSError), os.scandir(self._folder) as entries:
            for entry in entries:
                if entry.stat().st_mtime < time.time() - DAY:
                    os.unlink(entry)

    def _path(self, key: str) -> str:
        return os.path.join(self._folder, hashlib.sha256(key.encode(errors="replace")).hexdigest())
