"""Read local files of every supported kind, whole or a span at a time."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, Literal, cast
from urllib.parse import urlsplit

from w3lib.encoding import html_to_unicode, read_bom

from suchas import limits
from suchas.errors import LimitError, SuchasError
from suchas.model import Document, OnSkip, Skipped
from suchas.sources import formats
from suchas.sources.files import framing
from suchas.sources.files.jsonlines import read_json, read_json_lines
from suchas.sources.files.locations import (
    describe,
    explain,
    is_on_web,
    is_url,
    list_files,
    local_path,
    open_location,
    scratch_copy,
)
from suchas.sources.files.querylog import read_query_log
from suchas.sources.files.unpack import GAP, Codec, codec_of, cuts, read_whole, unpack
from suchas.sources.formats import Format
from suchas.sources.truncation import CUT_SHORT, ends_inside_record, without_last_record
from suchas.userfiles.content import ZIP

if TYPE_CHECKING:
    from suchas.sources.files.dump import OnPage

Kind = (
    Literal["html", "text", "markdown", "json", "jsonl", "warc", "dump", "queries", "tar", "wacz", "parquet", "zim"]
    | Format
)

_ENDINGS: dict[Kind, tuple[str, ...]] = {
    "html": (".html", ".htm", ".xhtml", ".shtml"),
    "markdown": (".md", ".markdown"),
    "text": (".txt", ".text", ".rst"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "warc": (".warc", ".wet"),
}
_MAGIC: dict[Kind, bytes] = {"parquet": rb"PAR[1E]\x15", "zim": rb"ZIM\x04", "tar": rb"(?s:.{257})ustar(\x0000|  \0)"}
_EMPTY = "the file is empty"
_HEAD_BYTES = 1 << 16
_HTML = re.compile(rb"<(?:!doctype html|html|head|body|table|div|ul|ol|p|h1)[\s>]", re.IGNORECASE)
_SEVERAL_LINES = re.compile(rb"\[|\{\s*[\r\n]|\{[^\r\n]*,[ \t]*[\r\n]+\s*\"")
_REMARKS = re.compile(rb"\A(?:(?://|#|```).*\s+)+")  # comments, or the fence of JSON copied from Markdown
_ONE_LINE = re.compile(rb"[\r\n]\{[^\r\n]*\} *[\r\n]\s*+(?![],])")  # then only the first line is broken


@dataclass(frozen=True, slots=True)
class Span:
    """A range of a file's bytes. It stands for the records that start in it."""

    location: str
    kind: Kind
    codec: Codec
    start: int
    end: int
    size: int  # of the whole file


def read_documents(
    paths: Iterable[str | Path], on_skip: OnSkip, *, queries: Iterable[str | Path] = (), without: Iterable[str] = ()
) -> Iterator[Document]:
    """The documents in these files, folders and globs, then those of the query logs.

    A file in `without` is read only if it is named outright.
    """
    unwanted = {os.path.realpath(local_path(file)) for file in without}
    found: dict[str, tuple[str, bool]] = {}
    for sources, is_log in ((paths, False), (queries, True)):
        for source in sources:
            for location in list_files(source, on_skip):
                if not unwanted or location == local_path(source) or os.path.realpath(location) not in unwanted:
                    found[os.path.abspath(location)] = location, is_log
    for location, is_log in found.values():
        try:
            for span in survey(location, describe(location)[0], is_log):
                yield from read_span(span, on_skip)
        except (OSError, SuchasError) as error:
            on_skip(Skipped(location, explain(error)))


def survey(location: str, size: int, is_log: bool, step: Callable[[Codec], int] | None = None) -> list[Span]:
    """Tell what a file is and, if it can be cut, cut it about every `step(codec)` bytes."""
    with open_location(location) as raw:
        codec = codec_of(raw)
        damage: list[str] = []
        chunks = itertools.takewhile(lambda chunk: not damage, unpack(raw, codec, 0, size, damage.append))
        head = framing.head(chunks, _HEAD_BYTES) or GAP * len(damage)
        kind = _kind(location, b"".join(framing.without_bom(iter([head]))).lstrip(), is_log, bool(damage))
        _check_readable(kind, codec)
        edges = [0, size]
        if (
            step
            and not is_on_web(location)
            and kind in ("warc", "dump", "jsonl", "queries")
            and read_bom(head)[0] in (None, "utf-8")
        ):
            edges[1:1] = cuts(raw, codec, size, step(codec), b"WARC/" if kind == "warc" else b"")
    return [Span(location, kind, codec, start, end, size) for start, end in itertools.pairwise(edges)]


def read_span(
    span: Span, on_skip: OnSkip, on_read: Callable[[int], None] = lambda done: None, on_page: OnPage | None = None
) -> Iterator[Document]:
    """The span's documents. An OSError is the caller's: it may pass.

    `on_read` is told how many of the span's bytes are behind. `on_page` is shown every page of a dump, redirects and
    categories too, before its document is given.
    """

    def skip(skipped: Skipped) -> None:
        on_skip(Skipped(skipped.source, f"after byte {span.start:,}, {skipped.reason}") if span.start else skipped)

    with open_location(span.location) as raw:
        try:
            if not span.size:
                raise SuchasError(_EMPTY)
            for document in _documents(raw, span, skip, on_page):
                on_read(min(raw.tell(), span.end) - span.start)
                yield document
        except SuchasError as error:
            skip(Skipped(span.location, str(error)))


def _kind(location: str, head: bytes, is_log: bool, is_damaged: bool) -> Kind:
    name = re.sub(r"\.(gz|bz2|xz|zstd?)$", "", (urlsplit(location).path if is_on_web(location) else location).lower())
    ending = os.path.splitext(name)[1]
    named = next((kind for kind, endings in _ENDINGS.items() if ending in endings), None)
    is_text = b"\0" not in head[:1024] and not head.startswith(b"%PDF")
    if is_log:
        if not is_text:
            raise SuchasError("not text; a query log has one query a line")
        return "queries"
    if head.startswith(b"WARC/"):
        return "warc"
    if re.match(rb"(<\?xml[^>]*>\s*)?<mediawiki\b", head):
        return "dump"
    if shown := next((kind for kind, magic in _MAGIC.items() if re.match(magic, head)), None):
        return shown
    if head.startswith(ZIP) and (ending == ".wacz" or re.search(rb"archive/[^\0]{1,200}\.warc", head)):
        return "wacz"
    format = formats.format_of(name, head)
    if format and format != "records":
        return format
    if named == "jsonl" or (named in (None, "text") and re.match(rb'\{\s*"', head)):
        return "json" if _SEVERAL_LINES.match(_REMARKS.sub(b"", head)) and not _ONE_LINE.search(head) else "jsonl"
    if named in (None, "text") and is_text and head.startswith(b"<") and _HTML.search(head[:4096]):
        return "html"
    if named == "warc" or (named and is_text):
        return named
    if is_text and not re.fullmatch(r"\.[a-z]\w{0,4}", ending):
        return "text"
    if is_damaged:
        raise SuchasError("the compressed data is damaged or cut short")
    raise SuchasError("not a kind of file that suchas reads" if head else _EMPTY)


def _check_readable(kind: Kind, codec: Codec) -> None:
    """Refuse a file that needs a missing extra or unpacking. Raised this early, a later build tries it again."""
    if kind in ("wacz", "parquet", "zim") and codec != "plain":
        raise SuchasError("it is compressed a second time; unpack it first")
    if kind in ("parquet", "zim"):
        import_module(f"{__package__}.{kind}").library()


def _documents(raw: IO[bytes], span: Span, on_skip: OnSkip, on_page: OnPage | None) -> Iterable[Document]:
    # Most readers are imported late: a query on a few saved pages should not wait for them.
    if span.kind in formats.FORMATS:
        return _converted(raw, span, on_skip)
    if span.kind in ("wacz", "parquet", "zim"):
        return _from_container(raw, span, on_skip)
    if span.kind == "tar":
        from suchas.sources.files.archives import read_tar

        return read_tar(_records(raw, span, re.compile(b""), on_skip), span.location, on_skip)
    if span.kind == "warc":
        from suchas.sources.files import warc

        return warc.read_warc(_records(raw, span, warc.RECORD_START, on_skip), span.location, on_skip)
    if span.kind == "dump":
        from suchas.sources.files import dump

        chunks = framing.without_bom(_records(raw, span, dump.PAGE_START, on_skip))
        return dump.read_articles(chunks, dump.read_siteinfo(span.location), span.location, on_skip, on_page)
    if span.kind == "jsonl":
        return read_json_lines(_records(raw, span, re.compile(rb"\n"), on_skip), span.location, span.start, on_skip)
    if span.kind == "queries":
        return read_query_log(_records(raw, span, re.compile(rb"\n"), on_skip), span.location, on_skip)
    if span.kind == "json":
        try:
            return read_json(read_whole(raw, limits.LINE_BYTES)[0], span.location, on_skip)
        except LimitError as error:
            raise LimitError(f"{error}; write it as JSON Lines, one record a line") from None
    return [_saved_page(raw, span, on_skip)]


def _converted(raw: IO[bytes], span: Span, on_skip: OnSkip) -> list[Document]:
    if span.codec == "plain" and span.size > limits.PAGE_BYTES:
        raise LimitError(framing.too_large(limits.PAGE_BYTES))
    data, is_cut_short = read_whole(raw, limits.PAGE_BYTES)
    if is_cut_short and span.kind == "csv":
        data = data[: data.rfind(b"\n") + 1]
        on_skip(Skipped(span.location, CUT_SHORT))
    return formats.convert(cast(Format, span.kind), data, span.location, on_skip)


def _from_container(raw: IO[bytes], span: Span, on_skip: OnSkip) -> Iterator[Document]:
    """The documents of a Parquet, ZIM or WACZ file. Its index is at its end, so a remote one is downloaded first."""
    with scratch_copy(raw) if is_url(span.location) else nullcontext(raw) as file:
        if span.kind == "parquet":
            from suchas.sources.files.parquet import read_parquet

            yield from read_parquet(file.name, span.size, span.location, on_skip)
        elif span.kind == "zim":
            from suchas.sources.files.zim import read_zim

            yield from read_zim(file, span.size, span.location, on_skip)
        else:
            from suchas.sources.files.archives import read_wacz

            yield from read_wacz(file, span.size, span.location, on_skip)


def _records(raw: IO[bytes], span: Span, mark: re.Pattern[bytes], on_skip: OnSkip) -> Iterator[bytes]:
    """The unpacked bytes of the whole records that start in `span`. Each starts with `mark`."""

    def content() -> Iterator[bytes]:
        yield from unpack(raw, span.codec, span.start, span.end, lambda why: on_skip(Skipped(span.location, why)))
        if span.end < span.size:
            yield from framing.before(unpack(raw, span.codec, span.end, span.size, lambda why: None), mark)

    return framing.onwards(content(), mark) if span.start else content()


def _saved_page(raw: IO[bytes], span: Span, on_skip: OnSkip) -> Document:
    data, is_cut_short = read_whole(raw, limits.PAGE_BYTES)
    content = html_to_unicode(None, data)[1]
    if is_cut_short or (span.kind == "html" and ends_inside_record(content)):
        content = without_last_record(content, span.kind != "html")
        if not content.strip():
            raise SuchasError("the file was cut short before its first record ends")
        on_skip(Skipped(span.location, CUT_SHORT))
    if not content.strip():
        raise SuchasError(_EMPTY)
    if span.kind == "markdown":
        from markdown_it import MarkdownIt

        content = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(content)
    return Document(span.location, content, "text" if span.kind == "text" else "html")
