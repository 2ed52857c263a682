import bz2
import gzip
import json
import lzma
import os

import pytest
import zstandard
from corpus_files import PLANETS, dump, dump_page, json_lines, noise, page, warc_record
from hypothesis import given, settings
from hypothesis import strategies as st

from suchas import limits
from suchas.errors import SuchasError
from suchas.sources.files import framing
from suchas.sources.files.documents import read_documents, read_span, survey
from suchas.sources.files.dump import read_pages
from suchas.sources.files.pathlist import read_path_list
from suchas.sources.truncation import CUT_SHORT


def in_pieces(compress, size=5_000):
    return lambda data: b"".join(compress(data[at : at + size]) for at in range(0, len(data), size))


PACKERS = {
    "plain": bytes,
    "gz": gzip.compress,
    "gz members": in_pieces(gzip.compress),
    "bz2": lambda data: bz2.compress(data, 1),
    "bz2 streams": in_pieces(bz2.compress),
    "xz": lzma.compress,
    "zst": zstandard.compress,
    "zst frames": in_pieces(zstandard.compress),
}
URLS = [f"https://wiki.example/wiki/P{n}" for n in range(250)]
RECORDS = [warc_record(url, f"<p>{noise(n)}") for n, url in enumerate(URLS)]
ARCHIVES = {
    "a.warc": b"".join(RECORDS),
    "a.jsonl": json_lines(*({"url": url, "text": noise(n)} for n, url in enumerate(URLS))),
    "a.xml": dump(*(dump_page(f"P{n}", noise(n)) for n in range(len(URLS)))),
}


@pytest.fixture
def read(tmp_path):
    def read(name, data, log=False):
        path = tmp_path / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        skipped = []
        documents = list(read_documents([] if log else [path], skipped.append, queries=[path] if log else []))
        assert all(entry.source == str(path) for entry in skipped)
        return documents, [entry.reason for entry in skipped]

    return read


def sources(documents):
    return [document.source for document in documents]


def read_cut(path, step):
    spans = survey(str(path), path.stat().st_size, False, lambda codec: step)
    return spans, [document for span in spans for document in read_span(span, pytest.fail)]


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_gives_each_record_once_however_it_is_packed_and_cut(tmp_path, name, packer):
    path = tmp_path / name
    path.write_bytes(PACKERS[packer](ARCHIVES[name]))
    spans, documents = read_cut(path, 40_000)
    assert sources(documents) == URLS
    assert all(noise(n) in document.content for n, document in enumerate(documents))
    if packer in ("plain", "bz2", "bz2 streams") or (packer == "gz members" and name != "a.warc"):
        assert len(spans) > 3


def test_a_warc_is_cut_between_members_and_not_at_a_gzipped_body(tmp_path):
    headers = "Content-Type: text/html\r\nContent-Encoding: gzip"
    records = (warc_record(url, gzip.compress(noise(n).encode()), http=headers) for n, url in enumerate(URLS))
    path = tmp_path / "a.warc.gz"
    path.write_bytes(b"".join(gzip.compress(record, 0) for record in records))
    spans, documents = read_cut(path, 10_000)
    assert len(spans) > 10
    assert [document.content for document in documents] == [noise(n) for n in range(len(URLS))]


@settings(max_examples=25)
@given(name=st.sampled_from(list(ARCHIVES)), step=st.integers(3, 900))
def test_cuts_anywhere_lose_nothing(tmp_path_factory, name, step):
    small = {
        "a.warc": b"".join(warc_record(url, "<p>Mars") for url in URLS[:4]),
        "a.jsonl": json_lines(*({"url": url, "text": "Mars"} for url in URLS[:4])),
        "a.xml": dump(*(dump_page(f"P{n}", "Mars") for n in range(4))),
    }
    path = tmp_path_factory.mktemp("cuts") / name
    path.write_bytes(small[name])
    assert sources(read_cut(path, step)[1]) == URLS[:4]


@given(st.lists(st.text("ab<>", max_size=6).map(str.encode)), st.sampled_from([b"<", b"<a>"]), st.integers(0, 12))
def test_split_agrees_with_bytes_split(chunks, separator, limit):
    expected = [piece if len(piece) <= limit else None for piece in b"".join(chunks).split(separator)]
    assert list(framing.split(chunks, separator, limit)) == expected


@pytest.mark.parametrize("packer", ["gz members", "bz2", "bz2 streams"])
@pytest.mark.parametrize("name", ARCHIVES)
def test_reading_goes_on_past_damaged_bytes(read, name, packer):
    data = bytearray(PACKERS[packer](ARCHIVES[name]))
    data[len(data) // 2 : len(data) // 2 + 20] = bytes(range(20))
    documents, reasons = read(name, data)
    assert "damaged" in reasons[0]
    assert sources(documents)[-1] == URLS[-1]
    assert 150 < len(documents) < len(URLS)
    assert all(noise(URLS.index(document.source)) in document.content for document in documents)


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize("name", ARCHIVES)
def test_a_file_cut_short_gives_what_it_has_and_is_reported(read, name, packer):
    data = PACKERS[packer](ARCHIVES[name])
    documents, reasons = read(name, data[: len(data) * 7 // 9])
    assert reasons
    assert len(documents) > 50
    assert sources(documents) == URLS[: len(documents)]


@settings(max_examples=150)
@given(
    name=st.sampled_from(list(ARCHIVES)),
    packer=st.sampled_from(list(PACKERS)),
    edits=st.lists(st.tuples(st.integers(0, 3_000), st.binary(max_size=4)), min_size=1, max_size=4),
)
def test_no_corruption_raises(tmp_path_factory, name, packer, edits):
    data = bytearray(PACKERS[packer](ARCHIVES[name][:6_000]))
    for at, replacement in edits:
        data[at : at + 2] = replacement
    path = tmp_path_factory.mktemp("corrupt") / name
    path.write_bytes(data)
    skipped = []
    assert list(read_documents([path], skipped.append)) or skipped


def test_a_folder_is_read_in_order_without_its_clutter(tmp_path):
    files = {
        "b.html": page(PLANETS),
        "b_files/logo.PNG": "",
        "b_files/site.css": "p {}",
        "a/notes.md": "| Planet | Moons |\n|---|---|\n| Mars | 2 |",
        "c.txt": "Mars",
        ".git/HEAD": "main",
        "old.index/suchas-index.json": "{}",
        "old.index/skipped.jsonl": "{}",
        "paper.pdf": "%PDF-1.4",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    (tmp_path / "dangling.html").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "pipe.txt")
    skipped = []
    documents = list(read_documents([tmp_path, tmp_path / "c.txt"], skipped.append))
    assert sources(documents) == [str(tmp_path / name) for name in ("a/notes.md", "b.html", "c.txt")]
    assert [document.format for document in documents] == ["html", "html", "text"]
    assert "<td>Mars</td>" in documents[0].content
    assert [os.path.basename(entry.source) for entry in skipped] == ["dangling.html", "paper.pdf", "pipe.txt"]
    assert sources(read_documents([f"{tmp_path}/**/n*.md"], pytest.fail))[0] == str(tmp_path / "a/notes.md")


def test_a_missing_path_gets_the_nearest_spelling(tmp_path):
    (tmp_path / "pages").mkdir()
    with pytest.raises(SuchasError, match=f'Did you mean "{tmp_path}/pages/a.html"'):
        list(read_documents([tmp_path / "Pagse" / "a.html"], pytest.fail))
    with pytest.raises(SuchasError, match="No file matches"):
        list(read_documents([tmp_path / "*.warc"], pytest.fail))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.html", '<meta charset="windows-1251"><p>Москва'.encode("cp1251")),
        ("a.html", "<p>Москва".encode("utf-16")),
        ("list.php", "<!DOCTYPE html><p>Москва".encode()),
        ("a.html.gz", gzip.compress("<p>Москва".encode())),
        ("unpacked.html.gz", "<p>Москва".encode()),
    ],
)
def test_a_saved_page_is_decoded(read, name, data):
    ((document,), reasons) = read(name, data)
    assert (document.format, reasons) == ("html", [])
    assert document.content.endswith("<p>Москва")


def test_a_warc_gives_only_its_pages(read):
    chunked = "Content-Type: text/html; charset=iso-8859-2\r\nTransfer-Encoding: chunked"
    forged = warc_record("https://forged.example/", "<p>Pluto")
    documents, reasons = read(
        "a.warc",
        warc_record("<https://a.example/>", b"4\r\n\xa3\xf3d\xbc\r\n0\r\n\r\n", http=chunked)
        + warc_record("https://a.example/gone", "<p>Not found", status="404 Not Found")
        + warc_record("https://a.example/logo", b"\x89PNG", http="Content-Type: image/png")
        + warc_record("metadata://gnu.org/wget.log", "log", kind="resource")
        + warc_record("https://b.example/", b"<pre>\r\n\r\n" + forged)
        + warc_record("https://c.example/", "Mars\nVenus", kind="conversion")
        + warc_record("https://d.example/", "<ul><li>Mars<li>Ven", extra="WARC-Truncated: length\r\n"),
    )
    assert reasons == [f"the record of https://d.example/: {CUT_SHORT}"]
    assert sources(documents) == [f"https://{site}.example/" for site in "abcd"]
    assert (documents[0].content, documents[0].retrieved) == ("Łódź", "2024-05-06")
    assert (documents[2].format, documents[3].content) == ("text", "<ul><li>Mars")


def test_a_warc_record_with_a_wrong_length_spoils_no_other(read):
    wrong = RECORDS[1].replace(b"Content-Length: ", b"Content-Length: 1")
    documents, reasons = read("a.warc", b"".join([RECORDS[0], wrong, *RECORDS[2:]]))
    assert sources(documents) == [URLS[0], *URLS[2:]]
    assert reasons == [f"the record of {URLS[1]}: corrupt or cut short"]


PAIR = [
    {"url": "https://a.example/", "title": "Städte", "text": "Köln"},
    {"url": "https://b.example/", "html": "<p>Ulm"},
]
PLAIN = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in PAIR)


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", ""),
        PLAIN.replace('"text"', '"Text"'),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        json.dumps(PAIR, indent=2),
        "\n".join(json.dumps(record, indent=2) for record in PAIR),
    ],
)
def test_json_as_people_save_it(read, data):
    documents, reasons = read("a.jsonl", data)
    assert reasons == []
    assert [(d.source, d.title, d.content, d.format) for d in documents] == [
        ("https://a.example/", "Städte", "Köln", "text"),
        ("https://b.example/", "", "<p>Ulm", "html"),
    ]


@pytest.mark.parametrize("first", [b'{"text": "Mars",', b"{", b"[1, ", b'{"body": "Mars"}', b'{"text": "K\xf6ln"}'])
def test_a_bad_first_line_is_named_and_the_rest_is_read(read, tmp_path, first):
    documents, reasons = read("a.jsonl", first + b'\n{"text": "Venus \\ud83d"}\n' + b"[" * 100_000)
    assert [(d.source, d.content) for d in documents] == [(f"{tmp_path}/a.jsonl#line=2", "Venus \ufffd")]
    assert [reason[:7] for reason in reasons] == ["line 1:", "line 3:"]


def test_a_dump_gives_its_pages_and_only_articles_are_documents(read, tmp_path):
    documents, reasons = read(
        "wiki.xml",
        dump(
            dump_page("AC/DC?", "Eine [[Band]]. [[Kategorie:Band]]"),
            dump_page("ACDC", "#WEITERLEITUNG [[AC/DC?]]", extra='<redirect title="AC/DC?" />'),
            dump_page("Kaputt", "x").replace("<text>", "<text>&nope;"),
            dump_page("Kategorie:Band", "Bands", namespace=14),
        ),
    )
    assert [(d.source, d.title, d.wiki) for d in documents] == [("https://wiki.example/wiki/AC/DC%3F", "AC/DC?", True)]
    assert '<p>Eine <a href="/wiki/Band">Band</a>.</p>' in documents[0].content
    assert reasons == ['the page "Kaputt" is corrupt or cut short']
    pages = list(read_pages(tmp_path / "wiki.xml"))
    assert [(p.namespace, p.redirect) for p in pages] == [(0, ""), (0, "AC/DC?"), (14, "")]
    assert (pages[0].site.language, pages[0].site.namespaces[14]) == ("de", "Kategorie")


def test_a_dump_that_was_escaped_twice_shows_no_markup(read):
    ((document,), _) = read("a.xml", dump(dump_page("Mars", "Red&lt;ref name=&quot;a&quot;&gt;Atlas&lt;/ref&gt;.")))
    assert "<p>Red.</p>" in document.content


@pytest.mark.parametrize("name", ["a.html", "a.jsonl", "a.warc.gz"])
def test_an_empty_file_is_reported(read, name):
    assert read(name, "") == ([], ["the file is empty"])


def test_a_query_log_gives_queries_with_counts(read):
    log = "apollo 13\r\nmars  rover\t1,200\n7\tvenus\n     12 moons of mars\n1984\t5\n\n" + "x" * 2_000
    ((document,), reasons) = read("log.txt", log, log=True)
    assert document.format == "queries"
    assert document.content == "apollo 13\t1\nmars rover\t1200\nvenus\t7\nmoons of mars\t12\n1984\t5"
    assert reasons == ["line 7: longer than the limit of 1,000 characters"]
    assert read("log.csv", '"mars, red",3\nvenus;4', log=True)[0][0].content == "mars, red\t3\nvenus\t4"


@pytest.mark.parametrize("packer", ["plain", "gz", "bz2", "xz", "zst"])
def test_a_record_past_the_limit_is_skipped_alone(read, monkeypatch, packer):
    monkeypatch.setattr(limits, "PAGE_BYTES", limits.MB)
    monkeypatch.setattr(limits, "LINE_BYTES", limits.MB)
    huge, pack = "a" * 3 * limits.MB, PACKERS[packer]
    zipped = "Content-Type: text/html\r\nContent-Encoding: gzip"
    for name, data, left in [
        ("a.html", huge.encode(), 0),
        ("a.jsonl", json_lines({"text": huge}, {"text": "Mars"}), 1),
        ("a.xml", dump(dump_page("A", huge), dump_page("B", "Mars")), 1),
        ("a.warc", warc_record(URLS[1], huge) + RECORDS[0], 1),
        ("b.warc", warc_record(URLS[1], gzip.compress(huge.encode()), http=zipped) + RECORDS[0], 1),
    ]:
        documents, (reason,) = read(name, pack(data))
        assert (len(documents), reason.endswith("larger than the limit of 1 MB")) == (left, True)


def test_a_decompression_bomb_is_given_up(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2 * limits.MB)
    documents, reasons = read("a.jsonl.gz", gzip.compress(b'{"text": "Mars"}\n' + b" " * 80 * limits.MB))
    assert len(documents) == 1
    assert "decompression bomb" in reasons[0]


def test_a_file_of_endless_blank_lines_is_given_up(read):
    documents, reasons = read("a.jsonl.gz", gzip.compress(b'{"text": "Mars"}' + b"\n" * 3_000_000))
    assert (len(documents), reasons[0][:32]) == (1, "no record in the 1,000,000 lines")


def test_a_common_crawl_list_leads_to_the_mirror_that_holds_it_or_else_to_common_crawl(tmp_path):
    crawl = tmp_path / "crawl-data" / "CC-MAIN-2024-10"
    crawl.mkdir(parents=True)
    (crawl / "a.warc.gz").touch()
    (crawl / "warc.paths.gz").write_bytes(
        gzip.compress(b"crawl-data/CC-MAIN-2024-10/a.warc.gz\ncrawl-data/CC-MAIN-2024-10/b.warc.gz\n")
    )
    assert read_path_list(str(crawl / "warc.paths.gz")) == [
        str(crawl / "a.warc.gz"),
        "https://data.commoncrawl.org/crawl-data/CC-MAIN-2024-10/b.warc.gz",
    ]


def test_a_remote_list_cannot_name_local_files(tmp_path):
    (tmp_path / "a.paths").write_text(f"{tmp_path}/private.txt\n")
    with pytest.raises(SuchasError, match="not beside it"):
        read_path_list((tmp_path / "a.paths").as_uri())
