"""A file or a WARC record that ends inside a number gives its whole rows, and says that it was cut short."""

import gzip
import lzma
import zlib

import brotli
import pytest
import zstandard
from corpus_files import warc_record
from hypothesis import given
from hypothesis import strategies as st

from suchas.sources.files.documents import read_documents
from suchas.sources.truncation import CUT_SHORT, without_last_record

WHOLE_ROWS = "<html><table><tr><td>Ghana</td><td><p>34121985</p></td></tr>"
PAGE = (WHOLE_ROWS + "<tr><td>Uganda</td><td><p>48582334</p></td></tr></table></html>").encode()
CUT = PAGE[: PAGE.index(b"48582") + 5]


def unfinished(data, window):
    packer = zlib.compressobj(wbits=window)
    return packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH)


def unfinished_brotli(data):
    packer = brotli.Compressor()
    return packer.process(data) + packer.flush()


def unfinished_zstd(data):
    packer = zstandard.ZstdCompressor().compressobj()
    return packer.compress(data) + packer.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK)


def response(body, header="X: y", **more):
    return warc_record("https://a.example/", body, http=f"Content-Type: text/html\r\n{header}", **more)


def read(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    skipped = []
    documents = list(read_documents([tmp_path / name], skipped.append))
    return [document.content for document in documents], [each.reason for each in skipped]


CUTS = {
    "a.html": CUT,
    "a.html.gz": unfinished(CUT, 31),
    "a.html.zst": unfinished_zstd(CUT),
    "marked.warc": response(CUT, extra="WARC-Truncated: length\r\n"),
    "length.warc": response(CUT, f"Content-Length: {len(PAGE)}"),
    "chunked.warc": response(b"%x\r\n" % len(PAGE) + CUT, "Transfer-Encoding: chunked"),
    "gzip.warc": response(unfinished(CUT, 31), "Content-Encoding: gzip"),
    "deflate.warc": response(unfinished(CUT, 15), "Content-Encoding: deflate"),
    "br.warc": response(unfinished_brotli(CUT), "Content-Encoding: br"),
    "zstd.warc": response(unfinished_zstd(CUT), "Content-Encoding: zstd"),
}


@pytest.mark.parametrize("name", CUTS)
def test_the_broken_row_is_dropped_and_reported(tmp_path, name):
    contents, (reason,) = read(tmp_path, name, CUTS[name])
    assert contents == [WHOLE_ROWS]
    assert reason.endswith(CUT_SHORT)


@pytest.mark.parametrize(
    ("encoding", "pack"),
    [
        ("gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("deflate", lambda data: zlib.compress(data, wbits=-15)),
        ("br", brotli.compress),
        ("zstd", zstandard.compress),
        ("gzip", bytes),
        ("br", bytes),
    ],
)
def test_a_whole_response_is_read_in_any_encoding(tmp_path, encoding, pack):
    assert read(tmp_path, "a.warc", response(pack(PAGE), f"Content-Encoding: {encoding}")) == ([PAGE.decode()], [])


def test_a_text_loses_its_broken_line(tmp_path):
    assert read(tmp_path, "a.txt.gz", unfinished(b"Ghana 34121985\nUganda 48582", 31)) == (
        ["Ghana 34121985\n"],
        [CUT_SHORT],
    )


def test_damage_is_not_taken_for_an_early_end(tmp_path):
    packed = bytearray(lzma.compress(PAGE))
    packed[-30] ^= 1
    assert read(tmp_path, "a.html.xz", packed) == ([], ["the compressed data is damaged or cut short"])


def test_a_page_that_never_closes_its_items_is_whole(tmp_path):
    assert read(tmp_path, "a.html", b"<ul><li>Ghana<li>Togo") == (["<ul><li>Ghana<li>Togo"], [])


@given(
    record=st.sampled_from(["<tr><td>{}</td></tr>", "<li>{}", "<p>{}</p>", "<div><b>{}</b></div>", "{}<br>", "{}\n"]),
    end=st.integers(0, 90),
)
def test_no_cut_leaves_half_a_number(record, end):
    kept = without_last_record((record.format("48582334") * 9)[:end], is_text=record.endswith("\n"))
    assert kept.count("48") == kept.count("48582334")
    assert not kept.removesuffix("48582334").endswith("4")
