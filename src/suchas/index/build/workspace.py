"""Where the steps of the reduce find the shards and leave their results: a folder, or memory."""

from __future__ import annotations

import uuid
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import numpy as np

from suchas.index.build.receipts import terms_file
from suchas.index.storage import Arrays, Pieces
from suchas.index.storage.files import ArrayFile, InShard, write_arrays
from suchas.index.storage.plain import read_plain, write_plain


@dataclass(frozen=True)
class Folder:
    shards: Sequence[Path]
    path: Path

    @property
    def shard_count(self) -> int:
        return len(self.shards)

    def shard(self, number: int) -> Arrays:
        """A shard's arrays, with those of its terms until `release` has been called."""
        paths = self.shards[number], terms_file(self.shards[number])
        return ChainMap(*(cast(Any, ArrayFile(path)) for path in paths[: 1 + paths[1].exists()]))

    def release(self, number: int) -> None:
        terms_file(self.shards[number]).unlink(missing_ok=True)

    def in_shard(self, number: int, name: str) -> np.ndarray:
        """A shard's array, as a piece that `save` need not copy."""
        return cast(np.ndarray, InShard(ArrayFile(self.shards[number])[name], number))

    def has(self, name: str) -> bool:
        return (self.path / name).exists()

    def load(self, name: str) -> Arrays:
        return read_plain(self.path / name) if name.startswith("plain") else ArrayFile(self.path / name)

    def save(self, name: str, pieces: Pieces) -> None:
        """The start of a name says how it is stored: "plain" is not packed, and "scratch" is packed quickly."""
        # A cluster may run a call twice, and the second must not cut short a file that is being read.
        draft = self.path / f"{name}.{uuid.uuid4().hex}"
        if name.startswith("plain"):
            write_plain(draft, pieces)
        else:
            write_arrays(draft, pieces, scratch=name.startswith("scratch"))
        draft.replace(self.path / name)

    def drop(self, *names: str) -> None:
        for name in names:
            (self.path / name).unlink(missing_ok=True)


@dataclass(frozen=True)
class Memory:
    shards: Sequence[Arrays]
    results: dict[str, Arrays] = field(default_factory=dict)

    @property
    def shard_count(self) -> int:
        return len(self.shards)

    def shard(self, number: int) -> Arrays:
        return self.shards[number]

    def release(self, number: int) -> None:
        pass

    def in_shard(self, number: int, name: str) -> np.ndarray:
        return self.shards[number][name]

    def has(self, name: str) -> bool:
        return name in self.results

    def load(self, name: str) -> Arrays:
        return self.results[name]

    def save(self, name: str, pieces: Pieces) -> None:
        gathered: dict[str, list[np.ndarray]] = {}
        for array, piece in pieces:
            gathered.setdefault(array, []).append(piece)
        self.results[name] = {
            array: np.concatenate(found) if found[1:] else found[0] for array, found in gathered.items()
        }

    def drop(self, *names: str) -> None:
        for name in names:
            del self.results[name]


Workspace = Folder | Memory
