"""Parquet, ZIM, WACZ and Wikimedia Enterprise's snapshots, on disk and on a web server that is sometimes busy."""

import gzip
import io
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import polars
import pytest
import pyzim
from corpus_files import dump, dump_page, json_lines, noise, warc_record
from office_files import HEADER, ROWS, zipped

import suchas
from suchas.sources.files import remote
from suchas.sources.files.documents import read_documents, read_span, survey
from suchas.sources.files.dump import read_pages
from suchas.sources.web import waiting

URLS = [f"https://en.example.org/wiki/P{n}" for n in range(300)]
BODIES = [f"<p>{noise(n)}</p>" for n in range(len(URLS))]
WARC = b"".join(gzip.compress(warc_record(url, body)) for url, body in zip(URLS, BODIES, strict=True))


def enterprise(path):
    articles = [
        {"name": f"P{n}", "url": url, "date_modified": "2024-05-06T07:08:09Z", "article_body": {"html": BODIES[n]}}
        for n, url in enumerate(URLS)
    ]
    with tarfile.open(path, "w:gz") as archive:
        for part, data in enumerate([json_lines(*articles[:100]), json_lines(*articles[100:])]):
            member = tarfile.TarInfo(f"enwiki_namespace_0_{part}.ndjson")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))


def zim(path):
    with pyzim.Zim.open(str(path), mode="w") as archive:
        archive.set_metadata("Scraper", "mwoffliner 1.13")
        archive.set_metadata("Source", "en.example.org")
        entries = [(f"P{n}", "text/html", body) for n, body in enumerate(BODIES)]
        entries += [
            ("a.css", "text/css", "p {}"),
            ("Q", "text/html", '<meta http-equiv="refresh" content="0;url=P1#x">'),
        ]
        for url, media, body in entries:
            archive.add_item(pyzim.item.Item("C", url, media, pyzim.blob.InMemoryBlobSource(body), is_article=True))
        archive.add_redirect("R", "P1")


WRITERS = {
    "a.parquet": lambda path: polars.DataFrame({"id": range(300), "URL": URLS, "html": BODIES}).write_parquet(path),
    "a.wacz": lambda path: path.write_bytes(zipped({"pages/pages.jsonl": "{}", "archive/data.warc.gz": WARC})),
    "a.json.tar.gz": enterprise,
    "a.zim": zim,
    "a.warc.gz": lambda path: path.write_bytes(WARC),
}


def read(location):
    skipped = []
    documents = list(read_documents([location], skipped.append))
    return {document.source: document.content for document in documents}, [each.reason for each in skipped]


class Mirror(BaseHTTPRequestHandler):
    """Serves a folder. Each GET takes the next of `server.troubles`: a status, "break" or None."""

    def do_HEAD(self):
        self.answer(None, with_body=False)

    def do_GET(self):
        self.server.requests.append(self.headers)
        self.answer(next(self.server.troubles, None), with_body=True)

    def answer(self, trouble, with_body):
        data = (self.server.folder / self.path[1:]).read_bytes()
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.has_ranges else 0
        self.send_response(trouble if isinstance(trouble, int) else 206 if start else 200)
        self.send_header("Content-Length", str(len(data) - start))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        self.end_headers()
        if with_body and not isinstance(trouble, int):
            self.wfile.write(data[start : start + 70_000 if trouble else None])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.folder, server.troubles, server.requests, server.waits = tmp_path, iter(()), [], []
        server.url, server.has_ranges = f"http://127.0.0.1:{server.server_port}", True
        server.handle_error = lambda *arguments: None
        for module in (waiting, remote):
            monkeypatch.setattr(module, "sleep", lambda seconds, step="": server.waits.append(seconds))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("name", WRITERS)
def test_each_corpus_gives_its_pages_from_disk_and_from_the_web(tmp_path, mirror, name):
    WRITERS[name](tmp_path / name)
    assert read(tmp_path / name) == read(f"{mirror.url}/{name}") == (dict(zip(URLS, BODIES, strict=True)), [])


@pytest.mark.parametrize("name", WRITERS)
def test_a_corpus_that_was_cut_short_is_reported_and_gives_no_broken_page(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    documents, reasons = read(path)
    assert any("cut short" in reason for reason in reasons)
    assert set(documents.values()) <= set(BODIES)


def test_an_enterprise_article_has_its_title_and_date(tmp_path):
    enterprise(tmp_path / "a.tar.gz")
    first = next(read_documents([tmp_path / "a.tar.gz"], pytest.fail))
    assert (first.title, first.wiki, first.retrieved) == ("P0", True, "2024-05-06")


def test_parquet_without_text_is_a_table(tmp_path):
    polars.DataFrame(ROWS, schema=HEADER, orient="row").write_parquet(tmp_path / "a.parquet")
    assert len(suchas.expand([row[0] for row in ROWS[:2]], sources=tmp_path / "a.parquet")) == len(ROWS)


@pytest.mark.parametrize(("name", "module", "extra"), [("a.parquet", "polars", "parquet"), ("a.zim", "pyzim", "zim")])
def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch, name, module, extra):
    WRITERS[name](tmp_path / name)
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install ".[{extra}]"' in read(tmp_path / name)[1][0]


def test_a_remote_file_is_fetched_whole_under_our_name(tmp_path, mirror, monkeypatch):
    monkeypatch.setenv("SUCHAS_CONTACT", "me@example.org")
    (tmp_path / "a.warc.gz").write_bytes(WARC)
    (span,) = survey(f"{mirror.url}/a.warc.gz", len(WARC), False, lambda codec: 10_000)
    mirror.requests.clear()
    assert len(list(read_span(span, pytest.fail))) == len(URLS)
    (request,) = mirror.requests
    assert "Range" not in request
    assert request["User-Agent"].startswith(f"suchas/{suchas.__version__} (me@example.org)")


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_busy_server_is_waited_for_and_a_broken_transfer_resumed(tmp_path, mirror, has_ranges):
    (tmp_path / "a.warc.gz").write_bytes(WARC)
    mirror.troubles, mirror.has_ranges = iter([503, 503, None, 429, "break", 503]), has_ranges
    assert read(f"{mirror.url}/a.warc.gz") == (dict(zip(URLS, BODIES, strict=True)), [])
    assert [seconds for seconds in mirror.waits if seconds] == [1, 2, 1, 1, 1]


def test_steady_503s_are_reported_as_such(tmp_path, mirror):
    (tmp_path / "a.xml").write_bytes(dump(dump_page("Mars", "Red")))
    mirror.troubles = iter([503] * remote.TRIES)
    assert read(f"{mirror.url}/a.xml") == ({}, ["the server stayed busy (HTTP 503); try again later"])
    mirror.troubles = iter([None] + [503] * remote.TRIES)
    with pytest.raises(suchas.SuchasError, match="stayed busy"):
        list(read_pages(f"{mirror.url}/a.xml"))


def test_a_query_reads_a_corpus_at_an_address(tmp_path, mirror):
    (tmp_path / "a.xml").write_bytes(dump(dump_page("Mars", "Red")))
    assert [document.title for document in suchas.open_sources(f"{mirror.url}/a.xml").documents] == ["Mars"]


def test_every_page_of_a_dump_can_be_watched(tmp_path):
    data = dump(dump_page("Mars", "Red"), dump_page("Ares", "#REDIRECT [[Mars]]"))
    (tmp_path / "a.xml").write_bytes(data)
    (span,), seen = survey(str(tmp_path / "a.xml"), len(data), False), []
    assert len(list(read_span(span, pytest.fail, on_page=seen.append))) == 1
    assert [page.title for page in seen] == ["Mars", "Ares"]
