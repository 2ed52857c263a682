"""Builds that are killed, run out of space, collide, or lose a worker."""

import signal
import subprocess
import sys

import psutil
import pytest
from corpus_files import contents, holds, write_corpus

from suchas.errors import SuchasError
from suchas.index.build import builder as build
from suchas.index.build import inputs, plan
from suchas.index.build.update import build_index
from suchas.index.manifest import read_manifest
from suchas.index.opening import open_index

SIZES = (20_000, 100_000)
DRIVER = f"""
import os, resource, sys
from suchas.cli import main
from suchas.index.build import builder as build
from suchas.index.build import inputs
from suchas.index.build import plan

plan.SHARD_BYTES, inputs.PART_BYTES = {SIZES}
mode, detail = sys.argv[1:3]
if mode == "kill":  # just before the n-th rename onto a path that holds some text
    text, left = detail.split()[0], [int(detail.split()[1])]
    def hook(event, arguments):
        if event == "os.rename" and text in str(arguments[1]):
            left[0] -= 1
            if not left[0]:
                os.kill(os.getpid(), 9)
    sys.addaudithook(hook)
else:
    build._INLINE_BYTES = 0
if mode == "limit":
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(detail), int(detail)))
main(["index", *sys.argv[3:]])
"""


@pytest.fixture(autouse=True, scope="module")
def small_shards():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan, "SHARD_BYTES", SIZES[0])
        patch.setattr(inputs, "PART_BYTES", SIZES[1])
        yield


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("resume") / "corpus")


@pytest.fixture(scope="module")
def expected(corpus, small_shards):
    build_index(corpus, corpus.parent / "whole")
    return contents(corpus.parent / "whole")


@pytest.fixture
def index(tmp_path):
    return tmp_path / "my.index"


def start(mode, detail, corpus, index):
    arguments = [sys.executable, "-c", DRIVER, mode, str(detail), corpus, "--into", index, "--workers", "2"]
    return subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def finished(index):
    shards = (receipt.with_suffix(".shard") for receipt in index.glob("shards/*.json"))
    return {shard: shard.stat().st_mtime_ns for shard in shards}


def assert_resumes(corpus, index, expected):
    before = finished(index)
    build_index(corpus, index)
    assert contents(index) == expected
    assert before.items() <= finished(index).items()
    assert not (index / "scratch").exists()


@pytest.mark.parametrize(
    ("point", "shards_left"),
    [
        ("suchas-index.json 1", 0),
        ("shards/ 1", 0),
        ("shards/ 4", 1),
        ("shards/ 13", 4),
        ("text- 2", 7),
        ("reduced/ 1", 7),
        ("suchas-index.json 2", 7),
    ],
)
def test_a_killed_first_build_is_no_index_and_resumes(corpus, index, expected, point, shards_left):
    killed = start("kill", point, corpus, index)
    assert (killed.communicate(timeout=120)[1], killed.returncode) == ("", -signal.SIGKILL)
    with pytest.raises(SuchasError, match=r"not finished|not an index"):
        read_manifest(index)
    assert len(finished(index)) >= shards_left
    assert_resumes(corpus, index, expected)


@pytest.mark.parametrize("point", ["shards/ 5", "suchas-index.json 1"])
def test_a_killed_update_leaves_the_last_index_whole(corpus, index, expected, point):
    build_index(f"{corpus}/*.html", index)
    before = contents(index)
    killed = start("kill", point, corpus, index)
    killed.communicate(timeout=120)
    assert (killed.returncode, contents(index)) == (-signal.SIGKILL, before)
    assert_resumes(corpus, index, expected)


def test_workers_end_with_a_killed_parent(corpus, index, expected):
    parent = start("workers", "", corpus, index)
    while not list(index.glob("shards/*.json")):
        with pytest.raises(subprocess.TimeoutExpired):
            parent.wait(0.01)
    workers = psutil.Process(parent.pid).children()
    parent.kill()
    # They hold its standard error, so this returns only when they have ended.
    assert (parent.communicate(timeout=60)[1], len(workers)) == ("", 2)
    assert_resumes(corpus, index, expected)


@pytest.mark.parametrize("step", ["map", "reduce"])
def test_a_build_that_runs_out_of_space_says_so_and_resumes(corpus, index, expected, step):
    largest = max(shard.stat().st_size for shard in read_manifest(corpus.parent / "whole").shards)
    build_index(f"{corpus}/*.html", index)
    before = contents(index)
    starved = start("limit", largest - 1 if step == "map" else largest, corpus, index)
    (message,) = starved.communicate(timeout=120)[1].splitlines()
    assert (starved.returncode, "Free some space" in message) == (1, True)
    assert contents(index) == before
    assert_resumes(corpus, index, expected)


def test_during_a_build_the_last_index_is_whole_and_a_second_build_is_refused(corpus, index, expected):
    build_index(f"{corpus}/*.html", index)
    before, opened, steps = contents(index), open_index(index), []

    def meanwhile(step, done=0, total=0):
        if step != "Listing files":
            steps.append(step)
            assert contents(index) == before
            with pytest.raises(SuchasError, match="Another build"):
                build_index(corpus, index)

    build_index(corpus, index, progress=meanwhile)
    assert {"Reading", "Saving"} <= set(steps)
    assert contents(index) == expected
    assert opened.texts.document(0).title == "Alkali metals"  # though its files are gone


def test_a_lost_worker_is_replaced(corpus, index, expected, monkeypatch):
    monkeypatch.setattr(build, "_INLINE_BYTES", 0)
    others, killed = psutil.Process().children(), []

    def kill_one(step, done=0, total=0):
        if step == "Reading" and done and not killed:
            killed.append(next(child for child in psutil.Process().children() if child not in others))
            killed[0].kill()

    build_index(corpus, index, workers=2, progress=kill_one)
    assert killed
    assert contents(index) == expected
    assert psutil.Process().children() == others


def test_a_part_that_keeps_failing_is_named_and_the_others_are_kept(tmp_path, index):
    corpus = write_corpus(tmp_path / "corpus")

    def pull_away(step, done=0, total=0):
        if step == "Reading":
            (corpus / "texts.jsonl.gz").unlink(missing_ok=True)

    with pytest.raises(SuchasError, match=r'Failed 3 times: "[^"]*texts\.jsonl\.gz" \(FileNotFoundError'):
        build_index(corpus, index, progress=pull_away)
    kept = finished(index)
    assert build_index(corpus, index).shards == len(kept)
    assert (finished(index), holds(index, "Alkali")) == (kept, True)
