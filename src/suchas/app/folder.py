"""The review files in one folder. New ones are named after the first: FILE-2, FILE-3 and so on."""

from __future__ import annotations

import re
from itertools import count
from pathlib import Path

from suchas.errors import SuchasError
from suchas.review.file import looks_like_review


class ReviewFolder:
    """The reviews beside the file `first`. With `resume_any`, a restart may resume one of any name."""

    def __init__(self, first: Path, resume_any: bool = False) -> None:
        self.first = first
        self._resume_any = resume_any
        self._own_names = re.compile(rf"{re.escape(first.stem)}(-[0-9]+)?{re.escape(first.suffix)}")

    def paths(self) -> list[Path]:
        """Every review, whatever its name and whether or not it is damaged. The last used comes first."""
        files = (path for path in self.first.parent.iterdir() if path.suffix in (".jsonl", self.first.suffix))
        reviews = [path for path in files if path.is_file() and looks_like_review(path)]
        return sorted(reviews, key=lambda path: path.stat().st_mtime_ns, reverse=True)

    def last_used(self) -> Path | None:
        return next((path for path in self.paths() if self._resume_any or self._own_names.fullmatch(path.name)), None)

    def find(self, name: str) -> Path:
        """The review with this file name. Only listed reviews are found, so the page can reach no other file."""
        path = next((path for path in self.paths() if path.name == name), None)
        if path is None:
            raise SuchasError(f'There is no review "{name}" in the folder any more. Pick one from the list.')
        return path

    def new_path(self) -> Path:
        if not self.first.exists() or not self.first.stat().st_size:
            return self.first
        later = (self.first.with_stem(f"{self.first.stem}-{number}") for number in count(2))
        return next(path for path in later if not path.exists())
