import gzip
import json
import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest
from click.testing import CliRunner
from corpus_files import PLANETS, contents, holds, json_lines, page, write_corpus

import suchas
from suchas.cli import main
from suchas.errors import SuchasError
from suchas.index.build import builder as build
from suchas.index.build import inputs, plan
from suchas.index.build.update import build_index
from suchas.index.manifest import Changes, is_index, read_manifest


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus")


@pytest.fixture
def index(tmp_path):
    return tmp_path / "my.index"


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(plan, "SHARD_BYTES", 20_000)
    monkeypatch.setattr(inputs, "PART_BYTES", 100_000)


def written(index):
    return {shard: shard.stat().st_mtime_ns for shard in read_manifest(index).shards}


def test_an_index_answers_without_its_sources(corpus, index):
    info = build_index([corpus], index)
    shutil.rmtree(corpus)
    assert (info.files, info.counts["pages"], info.counts["texts"], info.skipped_count) == (4, 62, 19, 0)
    assert set(PLANETS) <= {entity.name for entity in suchas.expand(["Venus", "Mars"], sources=[index]).entities}


def test_an_index_stores_the_profiles_that_loose_files_work_out(corpus, index):
    (corpus / "mars.txt").write_text("Mars is a red planet. Venus is a hot planet.")
    build_index(corpus, index)
    stored, loose = (suchas.open_sources(source).corpora[0] for source in (index, corpus))
    assert stored.senses.terms.tolist() == loose.senses.terms.tolist() == sorted(stored.terms(["Mars", "Venus"]))
    uses = np.arange(len(loose.uses))
    assert np.array_equal(stored.uses.vectors("near", uses), loose.uses.vectors("near", uses))


def test_any_number_of_workers_gives_the_same_bytes(corpus, tmp_path, small_shards, monkeypatch):
    alone = build_index(corpus, tmp_path / "alone")
    monkeypatch.setattr(build, "_INLINE_BYTES", 0)
    build_index(corpus, tmp_path / "three", workers=3)
    assert alone.shards > 6
    assert alone.counts["pages"] == 62
    assert contents(tmp_path / "three") == contents(tmp_path / "alone")


def test_workers_share_a_stream_that_cannot_be_cut(corpus, tmp_path, small_shards, monkeypatch):
    stream, turns, run_calls = corpus / "texts.jsonl.gz", [], build.run_calls
    build_index(stream, tmp_path / "alone")

    def watched(pool, function, calls, *others):
        turns.extend(call[0].turn for call in calls if function is build.map_part)
        return run_calls(pool, function, calls, *others)

    monkeypatch.setattr(build, "_INLINE_BYTES", 0)
    monkeypatch.setattr(build, "run_calls", watched)
    assert build_index(stream, tmp_path / "two", workers=2).shards > 2
    assert turns == [0, 1]
    assert contents(tmp_path / "two") == contents(tmp_path / "alone")


def test_workers_are_safe_in_an_unguarded_script_with_threads(corpus, index, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, threading, suchas, suchas.index.build.update\n"
        "suchas.index.build.builder._INLINE_BYTES = 0\n"
        "print('once')\n"
        "threading.Thread(target=suchas.build_index, args=sys.argv[1:], kwargs={'workers': 2}).start()\n"
        "threading.enumerate()[-1].join()\n"
    )
    run = subprocess.run([sys.executable, script, corpus, index], capture_output=True, text=True, timeout=120)
    assert (run.stdout, run.stderr) == ("once\n", "")
    assert read_manifest(index).info.counts["pages"] == 62


def test_running_again_reads_only_what_is_new_or_changed(corpus, index, small_shards):
    build_index(corpus, index)
    before, reduced = written(index), read_manifest(index).reduced.stat().st_mtime_ns
    assert build_index(corpus, index).changes == Changes(unchanged=4)
    assert (written(index), read_manifest(index).reduced.stat().st_mtime_ns) == (before, reduced)

    (corpus / "planets.html").write_text(page(["Ceres", "Pluto", "Eris"], "Dwarfs"))
    (corpus / "rivers.txt").write_text("Rivers such as the Volga and the Danube.")
    assert build_index(corpus, index).changes == Changes(added=1, changed=1, unchanged=3)
    assert len(before.items() - written(index).items()) == 1
    assert [holds(index, word) for word in ("Ceres", "Volga", "Alkali", "Planets\n")] == [True, True, True, False]


def test_a_later_build_adds_to_the_index_from_any_working_folder(corpus, index, tmp_path, monkeypatch):
    monkeypatch.chdir(corpus)
    build_index("planets.html", index)
    monkeypatch.chdir(tmp_path)
    assert build_index("corpus/metals.html", index).counts["pages"] == 2
    assert build_index("corpus/*.html", index).changes == Changes(unchanged=2)


def test_an_update_gives_what_a_fresh_build_does_and_frees_what_it_replaced(corpus, index, small_shards, tmp_path):
    (corpus / "people.html").write_text(page(["Ahlfors, Lars", "Selberg, Atle", "<b>Connes</b><i>Paris</i>, Alain"]))
    build_index(corpus, index)
    (corpus / "texts.jsonl.gz").unlink()
    build_index(corpus, index, prune=True)
    build_index(corpus, tmp_path / "fresh")
    assert contents(index) == contents(tmp_path / "fresh")
    assert not list(index.glob("shards/*.terms"))
    assert sorted((index / "shards").glob("*.shard")) == sorted(read_manifest(index).shards)
    assert list((index / "reduced").iterdir()) == [read_manifest(index).reduced]


def test_a_query_log_inside_a_source_folder_is_read_as_a_log(corpus, index):
    (corpus / "log.txt").write_text("mars rover\t3\nvenus flytrap\n")
    first = build_index(corpus, index, queries=corpus / "log.txt")
    assert (first.counts["queries"], first.counts["texts"]) == (2, 19)
    assert build_index(corpus, index).counts == first.counts


def test_an_index_inside_its_source_is_not_indexed(corpus):
    build_index(corpus, corpus / "my.index")
    assert build_index([corpus, *corpus.iterdir()], corpus / "my.index").changes == Changes(unchanged=4)
    with pytest.raises(SuchasError, match="is an index"):
        build_index(corpus / "my.index", corpus / "other.index")


def test_skipped_inputs_are_counted_and_named(corpus, index, tmp_path):
    (corpus / "bad.jsonl").write_bytes(b"oops\n" * 150 + json_lines({"text": "Ganymede"}))
    (corpus / "a.exe").write_bytes(b"MZ\0\0")
    (tmp_path / "more.txt").write_text("Titan")
    for info in (build_index(corpus, index), build_index(tmp_path / "more.txt", index)):
        assert info.skipped_count == len((index / "skipped.jsonl").read_text().splitlines()) == 151
        assert [entry.source for entry in info.skipped[:2]] == [str(corpus / "a.exe"), str(corpus / "bad.jsonl")]
    assert holds(index, "Ganymede")


def test_nothing_readable_makes_no_index(tmp_path, index):
    (tmp_path / "a.jsonl").write_bytes(json_lines({"body": "Mars"}))
    with pytest.raises(SuchasError, match=r'nothing to index.*line 1: no "text" or "html"'):
        build_index(tmp_path / "a.jsonl", index)
    with pytest.raises(SuchasError, match="not finished"):
        read_manifest(index)


def test_a_folder_that_is_not_an_index_is_left_alone(corpus):
    before = sorted(corpus.iterdir())
    with pytest.raises(SuchasError, match="not an index"):
        build_index(corpus / "planets.html", corpus)
    with pytest.raises(SuchasError, match="is a file"):
        build_index(corpus, corpus / "planets.html")
    assert sorted(corpus.iterdir()) == before
    assert not is_index(corpus)


@pytest.mark.parametrize(("stored", "message"), [('{"version": 99}', "format version 99"), ("{", "damaged")])
def test_a_newer_or_damaged_manifest_is_refused(corpus, index, stored, message):
    index.mkdir()
    (index / "suchas-index.json").write_text(stored)
    for use in (lambda: read_manifest(index), lambda: build_index(corpus, index)):
        with pytest.raises(SuchasError, match=message):
            use()
    assert [path.read_text() for path in index.iterdir()] == [stored]


def test_running_again_repairs_lost_files(corpus, index, small_shards):
    build_index(corpus, index)
    before, manifest = contents(index), read_manifest(index)
    manifest.shards[0].unlink()
    manifest.shards[1].write_bytes(b"cut")
    next(manifest.reduced.iterdir()).unlink()
    with pytest.raises(SuchasError, match="again to repair"):
        read_manifest(index)
    build_index(corpus, index)
    assert contents(index) == before


def test_progress_reaches_each_step_s_total(corpus, index, small_shards):
    last = {}
    build_index(corpus, index, progress=lambda step, done=0, total=0: last.update({step: (done, total)}))
    assert last["Reading"][1] > 0
    assert all(done == total for done, total in last.values())


@pytest.fixture
def server(tmp_path):
    flask, serving = pytest.importorskip("flask"), pytest.importorskip("werkzeug.serving")
    app = flask.Flask("mirror", static_folder=None)
    app.get("/<path:name>")(lambda name: flask.send_from_directory(tmp_path, name, mimetype="application/octet-stream"))
    running = serving.make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=running.serve_forever).start()
    yield f"http://127.0.0.1:{running.port}"
    running.shutdown()


def test_a_crawl_is_read_from_a_list_on_a_web_server(corpus, index, tmp_path, server, small_shards):
    (tmp_path / "crawl-data").mkdir()
    (corpus / "crawl.warc.gz").rename(tmp_path / "crawl-data/a.warc.gz")
    (tmp_path / "crawl-data/warc.paths.gz").write_bytes(gzip.compress(b"crawl-data/a.warc.gz\ncrawl-data/b.warc.gz\n"))
    sources = [f"{server}/crawl-data/warc.paths.gz"]
    info = build_index(sources, index)
    assert info.counts["pages"] == 60
    assert [(s.source, s.reason) for s in info.skipped] == [(f"{server}/crawl-data/b.warc.gz", "not found")]
    assert build_index(sources, index).changes == Changes(unchanged=1)


def test_fsspec_folders_and_patterns(corpus, index):
    assert build_index(f"{corpus.as_uri()}/*.html", index).files == 2
    assert build_index(corpus.as_uri(), index).changes == Changes(added=2, unchanged=2)
    with pytest.raises(SuchasError, match="Cannot read nosuch://"):
        build_index("nosuch://bucket/a.warc", index)
    with pytest.raises(SuchasError, match="holds a password") as refusal:
        build_index("ftp://me:hunter2@127.0.0.1/a.warc", index)
    assert "hunter2" not in str(refusal.value)


def test_the_command_builds_and_describes(corpus, index):
    (corpus / "bad.jsonl").write_text("oops")
    built = CliRunner().invoke(main, ["index", str(corpus), "--into", str(index)])
    assert (built.exit_code, built.stderr) == (0, "Files: 5 added.\n")
    assert "pages    62\n" in built.stdout
    assert "bad.jsonl: line 1: not valid JSON" in built.stdout
    for arguments in (["--info", str(index)], ["--info", "--into", str(index)]):
        assert CliRunner().invoke(main, ["index", *arguments]).stdout == built.stdout
    assert json.loads((index / "suchas-index.json").read_text())["version"] == 2


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["a"], 2), (["--into", "x"], 2), (["--info"], 2), (["--info", "."], 1), (["missing", "--into", "x"], 1)],
)
def test_wrong_usage_writes_nothing(tmp_path, monkeypatch, arguments, status):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["index", *arguments])
    assert (result.exit_code, "Error: " in result.stderr) == (status, True)
    assert list(tmp_path.iterdir()) == []
