"""Where the steps of training leave their work for each other, since it is too much to hold in memory."""

from __future__ import annotations

import pickle
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import zstandard

from suchas.index.read.corpus import Corpus
from suchas.query.sources import open_sources
from suchas.text.tokens import stable_hash
from suchas.training.corpora import own_corpus
from suchas.training.tasks import Task, read_tasks


@dataclass(frozen=True)
class Store:
    """A folder of pickles, by step and task. It holds only paths, so a worker process can be sent one."""

    folder: Path
    task_files: tuple[str, ...]
    sources: tuple[str, ...]

    @property
    def tasks(self) -> dict[str, Task]:
        return _tasks(self.task_files, self.corpora[0])

    @property
    def corpora(self) -> tuple[Corpus, ...]:
        return _corpora(self.sources)

    def put(self, step: str, task: Task, work: Any) -> None:
        """Tasks, and the corpora that many trials share, are stored by name."""
        shared = (*self.corpora, *([own_corpus(task.corpus, self.corpora[0])] if task.corpus else ()))
        numbers = {id(one): n for n, one in enumerate((task, *shared))}

        class Pickler(pickle.Pickler):
            def persistent_id(self, value: Any) -> int | None:
                return numbers.get(id(value))

        with zstandard.open(self.path(step, task), "wb", zstandard.ZstdCompressor(-3)) as file:
            Pickler(file).dump(work)

    def get(self, step: str, task: Task) -> Any:
        shared = (task, *self.corpora, *([own_corpus(task.corpus, self.corpora[0])] if task.corpus else ()))

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, number: int) -> Any:
                return shared[number]

        with zstandard.open(self.path(step, task), "rb") as file:
            return Unpickler(file).load()

    def path(self, step: str, task: Task) -> Path:
        return self.folder / f"{step}-{stable_hash(task.name):x}"


@cache
def _tasks(files: tuple[str, ...], corpus: Corpus) -> dict[str, Task]:
    return {task.name: task for task in read_tasks(files, corpus)}


@cache
def _corpora(sources: tuple[str, ...]) -> tuple[Corpus, ...]:
    return open_sources(sources).corpora
