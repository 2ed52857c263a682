"""An update never drops the only copy of a document, and never holds a moved file twice."""

import shutil

import pytest
from click.testing import CliRunner
from corpus_files import METALS, PLANETS, json_lines, page, write_corpus

import suchas
from suchas.cli import main
from suchas.index.manifest import Changes


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus", pages=6)


@pytest.fixture
def index(tmp_path):
    return tmp_path / "my.index"


def documents(index):
    (corpus,) = suchas.open_sources(index).indexes
    return [corpus.texts.document(doc) for doc in range(len(corpus.doc_starts))]


def sources_of(index, word):
    return [document.source for document in documents(index) if word in document.content]


@pytest.mark.parametrize("source", ["", "*.*"])
def test_deleted_files_stay_until_pruned(corpus, index, source):
    suchas.build_index(corpus / source, index)
    before = documents(index)
    (corpus / "metals.html").unlink()
    (corpus / "crawl.warc.gz").unlink()
    run = CliRunner().invoke(main, ["index", str(corpus / source), "--into", str(index)])
    assert "no longer have a file: 7, from 2 files" in run.stderr
    assert documents(index) == before
    pruned = suchas.build_index(corpus / source, index, prune=True)
    assert (pruned.changes, pruned.counts["pages"]) == (Changes(unchanged=2, removed=2), 1)


def test_deleted_files_outlive_changes_to_the_files_that_share_their_shard(corpus, index):
    (corpus / "log.txt").write_text("mars rover\t3\n")
    (corpus / "more.jsonl").write_bytes(json_lines({"url": "https://a.example/", "text": "Titan"}))
    first = suchas.build_index(corpus, index, queries=corpus / "log.txt")
    before = [document for document in documents(index) if "Titan" not in document.content]
    for name in ("metals.html", "crawl.warc.gz", "texts.jsonl.gz", "log.txt"):
        (corpus / name).unlink()
    for moon in ("Europa", "Io"):
        (corpus / "more.jsonl").write_bytes(json_lines({"url": "https://a.example/", "text": moon}))
        assert suchas.build_index(corpus, index).counts == first.counts
        assert [document for document in documents(index) if document.content != moon] == before


def test_wrapped_text_stays_as_it_is_when_it_is_copied_from_a_shard(corpus, index):
    lines = ["Some of the sources that were consulted list the date of its ", "release as a Monday", "or a Friday."]
    (corpus / "wrapped.txt").write_text("\n".join(lines))
    suchas.build_index(corpus, index)
    before = [document for document in documents(index) if "Monday" in document.content]
    (corpus / "wrapped.txt").unlink()
    (corpus / "metals.html").write_text(page(["Gold", "Silver", "Tin"]))
    suchas.build_index(corpus, index)
    assert [document for document in documents(index) if "Monday" in document.content] == before != []


@pytest.mark.parametrize(
    "move", [shutil.move, lambda old, new: (shutil.copytree(old, new, copy_function=shutil.copy), shutil.rmtree(old))]
)
def test_a_moved_folder_replaces_its_documents(corpus, index, tmp_path, move):
    (corpus / "sub").mkdir()
    (corpus / "sub/moons.txt").write_text("Titan\nEuropa\nIo")
    first = suchas.build_index(corpus, index)
    moved = tmp_path / "elsewhere/renamed"
    moved.parent.mkdir()
    move(corpus, moved)
    (moved / "metals.html").write_text(page(["Gold", "Silver", "Tin"]))
    info = suchas.build_index(moved, index)
    assert (info.changes, info.counts["pages"]) == (Changes(moved=5), first.counts["pages"])
    assert not [document for document in documents(index) if document.source.startswith(str(corpus))]


def test_a_row_deleted_from_a_moved_folder_s_only_page_is_gone(index, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/planets.html").write_text(page([*PLANETS, "Pluto"]))
    suchas.build_index(tmp_path / "old", index)
    (tmp_path / "old").rename(tmp_path / "new")
    (tmp_path / "new/planets.html").write_text(page(PLANETS))
    suchas.build_index(tmp_path / "new", index)
    assert {entity.name for entity in suchas.expand(["Venus", "Mars"], sources=[index]).entities} == set(PLANETS)


def test_a_renamed_file_replaces_its_documents(corpus, index):
    suchas.build_index(corpus, index)
    (corpus / "metals.html").rename(corpus / "alkali.html")
    assert suchas.build_index(corpus, index).changes == Changes(unchanged=3, moved=1)
    assert sources_of(index, "Alkali") == [str(corpus / "alkali.html")]


def test_another_batch_with_the_same_file_names_is_no_move(index, tmp_path):
    for batch, names in (("monday", PLANETS), ("tuesday", METALS)):
        (tmp_path / batch).mkdir()
        (tmp_path / batch / "page.html").write_text(page(["Home", "About", "Contact", *names]))
        suchas.build_index(tmp_path / batch, index)
        shutil.rmtree(tmp_path / batch)
    assert sources_of(index, "Home") == [str(tmp_path / batch / "page.html") for batch in ("monday", "tuesday")]
