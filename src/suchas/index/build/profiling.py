"""The last step of a build: describe each term, from the corpus as a query would read it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from suchas.index.build.reduce import REDUCED_FILES
from suchas.index.build.workspace import Folder
from suchas.index.read.corpus import PROFILES, Corpus


def write_profile(name: str, shards: Sequence[Path], reduced: Path) -> None:
    Folder(shards, reduced).save(name, PROFILES[name](Corpus.open(shards, reduced, REDUCED_FILES)).items())
