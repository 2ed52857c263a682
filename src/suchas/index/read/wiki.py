"""The pages, categories and redirects of the wikis in an index, as values under keys. See `sources.wiki.stored`."""

from __future__ import annotations

import numpy as np

from suchas.index.storage import Arrays
from suchas.index.storage.strings import strings_at
from suchas.text.tokens import stable_hash


class WikiStore:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays

    def lookup(self, key: str) -> list[str]:
        """The distinct values under a key."""
        keys, wanted = self._arrays["wiki.hash"], np.array([stable_hash(key)], np.uint64)
        (first,), (last,) = keys.searchsorted(wanted), keys.searchsorted(wanted, "right")
        return list(dict.fromkeys(strings_at(self._arrays, "wiki.value", self._arrays["wiki.entry"][first:last])))
