"""A real Dask scheduler and workers, in processes of their own, on loopback."""

import json
import socket
import subprocess
import sys
import time

import pytest
from corpus_files import contents, write_corpus

import suchas
from suchas.errors import SuchasError
from suchas.index.build import cluster, inputs, plan
from suchas.index.build.update import build_index

distributed = pytest.importorskip("distributed")

# Some of Dask's defaults look up a route to a public address. Should one apply, it is stopped before it connects.
LAUNCHER = """
import sys

def loopback_only(event, arguments):
    if event in ("socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0] if event.startswith("socket.get") else arguments[1][0]
        if host not in ("127.0.0.1", "localhost", "::1"):
            raise SystemExit(f"not on loopback: {event} {host}")

sys.addaudithook(loopback_only)
exec(sys.argv[1])
from importlib import import_module
import_module(f"distributed.cli.dask_{sys.argv[2]}").main(sys.argv[3:])
"""
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        note = folder / "scheduler.json"
        self.scheduler = self.launch("", "scheduler", "--port", "0", "--scheduler-file", note)
        deadline = time.monotonic() + 60
        while not (note.exists() and note.read_text().rstrip().endswith("}")):
            assert self.scheduler.poll() is None and time.monotonic() < deadline
            time.sleep(0.05)
        self.address = json.loads(note.read_text())["address"]

    def launch(self, setup, *arguments):
        self.processes.append(subprocess.Popen([sys.executable, "-c", LAUNCHER, setup, *arguments, *LOOPBACK]))
        return self.processes[-1]

    def add_workers(self, count, setup=""):
        options = ["--no-nanny", "--nthreads", "1", "--local-directory", self.folder]
        workers = [self.launch(setup, "worker", self.address, *options) for _ in range(count)]
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=60)
        return workers


@pytest.fixture
def dask(tmp_path):
    started = Dask(tmp_path)
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "SHARD_BYTES", 20_000)
    monkeypatch.setattr(inputs, "PART_BYTES", 100_000)
    return write_corpus(tmp_path / "corpus", pages=150)


def killer(process):
    """A progress callback that kills the process once some of the reading, and not all, is done."""

    def progress(step, done=0, total=0):
        if step == "Reading" and 0 < done < total:
            process.kill()

    return progress


def test_a_cluster_that_loses_a_worker_gives_the_answers_of_one_process(dask, corpus, tmp_path):
    lost, _ = dask.add_workers(2)
    build_index(corpus, tmp_path / "cluster", cluster=dask.address, progress=killer(lost))
    build_index(corpus, tmp_path / "alone", workers=1)
    assert lost.poll() is not None
    assert contents(tmp_path / "cluster") == contents(tmp_path / "alone")
    ours, theirs = (suchas.expand(["Venus", "Mars"], sources=[tmp_path / name]) for name in ("cluster", "alone"))
    assert ours.entities == theirs.entities
    assert "Neptune" in [entity.name for entity in ours.entities]


@pytest.mark.parametrize(("victim", "message"), [("scheduler", "is gone"), ("worker", "has had no worker")])
def test_a_cluster_that_dies_is_reported_and_the_build_resumes(dask, corpus, tmp_path, monkeypatch, victim, message):
    monkeypatch.setattr(cluster, "WORKER_WAIT_SECONDS", 1)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 3)
    (worker,) = dask.add_workers(1)
    with pytest.raises(SuchasError, match=message):
        progress = killer(worker if victim == "worker" else dask.scheduler)
        build_index(corpus, tmp_path / "index", cluster=dask.address, progress=progress)
    assert list(tmp_path.glob("index/shards/*.json"))
    assert build_index(corpus, tmp_path / "index").counts["pages"] == 152


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ("import suchas; suchas.__version__ = '0.0.1'", r"tcp://127\.0\.0\.1:\d+ has suchas 0\.0\.1, and this machine"),
        ("sys.modules['suchas'] = None", "has no suchas"),
        ("import os; os.path.lexists = lambda path: False", "cannot see .*shared storage"),
    ],
)
def test_an_unfit_worker_is_named(dask, corpus, tmp_path, setup, message):
    dask.add_workers(1, setup)
    with pytest.raises(SuchasError, match=message):
        build_index(corpus, tmp_path / "index", cluster=dask.address)


def test_an_unreachable_scheduler_is_named(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(SuchasError, match=f'No Dask scheduler answers at "{address}"'):
            build_index(corpus, tmp_path / "index", cluster=address)
    with pytest.raises(SuchasError, match="tcp://HOST:8786"):
        build_index(corpus, tmp_path / "index", cluster="scheduler")
    assert not (tmp_path / "index").exists()
