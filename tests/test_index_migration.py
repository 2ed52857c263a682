"""An index of format version 1 is rewritten when it is first used, and stays whole until that has succeeded."""

import os
import shutil
import subprocess
import sys
import tarfile
from collections import Counter
from pathlib import Path

import pytest
from released.facts import FERRIES

import suchas
from suchas.index.manifest import read_manifest
from suchas.index.read.version1 import DocumentsV1

ASK = [sys.executable, "-m", "suchas", "expand", *FERRIES[:2], "--from"]


@pytest.fixture
def index(tmp_path):
    with tarfile.open(Path(__file__).parent / "released/stored-0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "quorra.index"


def files(index):
    return {path: path.read_bytes() for path in index.rglob("*") if path.is_file()}


def test_every_document_is_carried_over_and_the_old_files_are_freed(index):
    old, steps = read_manifest(index), set()
    stored = DocumentsV1(*old.shards)
    documents = [stored[doc] for doc in range(len(stored))]
    (corpus,) = suchas.open_sources(index, progress=lambda step, done=0, total=0: steps.add(step)).indexes
    assert Counter(map(corpus.texts.document, range(len(corpus.doc_starts)))) == Counter(documents)
    new = read_manifest(index)
    assert (new.info.version, new.info.skipped, new.info.files) == (2, old.info.skipped, old.info.files)
    assert "Upgrading the index: reading" in steps
    assert not any(path.exists() for path in (*old.shards, old.reduced, old.plan))


@pytest.mark.parametrize("step", ["reading", "inverting", "saving"])
def test_an_interrupted_migration_leaves_the_old_index_whole(index, step):
    before = files(index)

    def interrupt(name, done=0, total=0):
        if name.endswith(step) and done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        suchas.open_sources(index, progress=interrupt)
    assert before.items() <= files(index).items()
    assert {entity.name for entity in suchas.expand(FERRIES[:2], sources=index)} == set(FERRIES)


def test_a_migration_without_room_changes_nothing(index, monkeypatch):
    before, usage = files(index), shutil.disk_usage(index)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=20_000))
    with pytest.raises(suchas.SuchasError, match="needs about"):
        suchas.open_sources(index)
    assert files(index) == before


def test_an_index_that_cannot_be_written_to_is_migrated_into_the_cache(index, tmp_path):
    # The superuser may write anywhere, unless it gives up that right.
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    if prefix and not shutil.which("setpriv"):
        pytest.skip("needs setpriv when run as root")
    before, written = files(index), []
    for path in (index, *index.rglob("*")):
        path.chmod(0o555)
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "HOME": str(tmp_path / "cache")}
    for _ in range(2):
        run = subprocess.run([*prefix, *ASK, index], env=environment, capture_output=True, text=True, timeout=120)
        assert FERRIES[-1] in run.stdout, run.stderr
        written += [shard.stat().st_mtime_ns for shard in (tmp_path / "cache").rglob("*.shard")]
    assert len(written) == 2 * len(set(written)) > 0
    assert files(index) == before
