"""The app's review files: the one that it was started on, and FILE-2, FILE-3 and so on for later queries."""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from suchas.errors import SuchasError
from suchas.review import Review, read_review


class ReviewFolder:
    def __init__(self, first: Path) -> None:
        self.first = first
        self._names = re.compile(rf"{re.escape(first.stem)}(-[0-9]+)?{re.escape(first.suffix)}")

    def reviews(self) -> dict[Path, Review]:
        """Those that hold a query, the one last used first."""
        paths = [path for path in self.first.parent.iterdir() if self._names.fullmatch(path.name) and path.is_file()]
        found = {}
        for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns, reverse=True):
            with suppress(SuchasError):  # a file of the user's that only has a name like ours
                found[path] = read_review(path)
        return {path: review for path, review in found.items() if review.query.title}

    def find(self, name: str) -> Path:
        """The browser names a review by its file's name, and can reach no other file by it."""
        path = self.first.parent / name
        if not self._names.fullmatch(name) or not path.is_file():
            raise SuchasError(f'There is no review "{name}" here. Start a new query.')
        return path

    def new_path(self) -> Path:
        """Where a new review goes."""
        if not self.first.exists() or not self.first.stat().st_size:
            return self.first
        later = (self.first.with_stem(f"{self.first.stem}-{number}") for number in count(2))
        return next(path for path in later if not path.exists())
