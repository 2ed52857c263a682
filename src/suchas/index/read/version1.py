"""The documents in a shard of format version 1, which is all that its migration reads."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import zstandard

from suchas.errors import SuchasError
from suchas.index.read.documents import Documents
from suchas.index.storage.plain import read_plain


class DocumentsV1(Documents):
    def __init__(self, shard: Path) -> None:
        arrays = read_plain(shard)
        super().__init__({**arrays, "doc.bytes": np.diff(arrays["doc.byte"])})
        self._shard = shard

    def _html(self, doc: int) -> str:
        start, end = self._arrays["doc.html.starts"][doc : doc + 2]
        try:
            return zstandard.decompress(self._arrays["doc.html"][start:end].data).decode() if end > start else ""
        except (zstandard.ZstdError, UnicodeError) as error:
            raise SuchasError(f'"{self._shard}" is damaged. Build the index again, into a new folder.') from error

    def files(self, locations: Sequence[str]) -> list[int]:
        """Version 1 did not record them, but a document without an address is cited by its file's path."""
        numbers = {location: number for number, location in enumerate(locations)}
        sources = (source for source, _ in self.sources(np.arange(len(self))))
        return [numbers.get(source, numbers.get(source.rpartition("#")[0], -1)) for source in sources]
