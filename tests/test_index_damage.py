"""Damage never gives a wrong table or a traceback, and building again repairs it."""

import random
import shutil
from collections import namedtuple

import pytest
from corpus_files import contents, write_corpus

import suchas
from suchas.errors import SuchasError
from suchas.index import opening
from suchas.index.build import inputs, plan
from suchas.index.manifest import read_manifest


@pytest.fixture
def built(tmp_path):
    corpus, index = write_corpus(tmp_path / "corpus", pages=12), tmp_path / "my.index"
    suchas.build_index(corpus, index)
    return corpus, index


def ask(index):
    opening._opened.cache_clear()
    return suchas.expand(["Venus", "Mars"], sources=index).entities


def zero(path, start):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(bytes(min(512, path.stat().st_size - start)))


def test_a_zeroed_block_gives_the_right_table_or_a_message(built):
    _, index = built
    right, chance, noticed = ask(index), random.Random(0), 0
    manifest = read_manifest(index)
    for path in [*manifest.shards, *manifest.reduced.iterdir(), index / "suchas-index.json"]:
        whole = path.read_bytes()
        blocks = range(0, len(whole), 512)
        for start in chance.sample(blocks, min(len(blocks), 6)):
            zero(path, start)
            try:
                assert ask(index) == right
            except SuchasError as error:
                assert "damaged" in str(error) and path.name in str(error)
                noticed += 1
            path.write_bytes(whole)
    assert noticed > 10


@pytest.mark.parametrize("pattern", ["shards/*.shard", "shards/*.json", "reduced/*/text", "plans/*.json", "*.json"])
def test_building_again_repairs_any_file(built, pattern):
    corpus, index = built
    right, before = ask(index), contents(index)
    (path,) = index.glob(pattern)
    zero(path, path.stat().st_size // 1024 * 512)
    assert suchas.build_index(corpus, index).changes.unchanged == 4
    assert contents(index) == before
    assert suchas.expand(["Venus", "Mars"], sources=index).entities == right


def test_a_damaged_only_copy_is_reported_and_not_dropped(built):
    corpus, index = built
    (corpus / "metals.html").unlink()
    zero(read_manifest(index).shards[0], 0)
    with pytest.raises(SuchasError, match=r'metals\.html" can no longer be read, and the index has lost its copy'):
        suchas.build_index(corpus, index)
    assert suchas.build_index(corpus, index, prune=True).files == 3


def test_a_build_that_would_fill_the_disk_is_refused_before_it_reads(tmp_path, monkeypatch):
    corpus, index = write_corpus(tmp_path / "corpus"), tmp_path / "my.index"
    monkeypatch.setattr(shutil, "disk_usage", lambda path: namedtuple("Usage", "free")(1000))
    with pytest.raises(SuchasError, match=r"needs about .* MB more, and its disk has 0\.0 MB free"):
        suchas.build_index(corpus / "texts.jsonl.gz", index)
    assert not list(index.glob("shards/*"))


def test_the_first_shards_tell_whether_the_rest_will_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "SHARD_BYTES", 20_000)
    monkeypatch.setattr(inputs, "PART_BYTES", 20_000)
    crawl = write_corpus(tmp_path / "corpus") / "crawl.warc.gz"
    whole = suchas.build_index(crawl, tmp_path / "whole")
    monkeypatch.setattr(shutil, "disk_usage", lambda path: namedtuple("Usage", "free")(whole.bytes // 4))
    with pytest.raises(SuchasError, match="needs about"):
        suchas.build_index(crawl, tmp_path / "refused")
    assert 0 < len(list(tmp_path.glob("refused/shards/*.shard"))) < whole.shards / 2
