"""How indexing and queries grow with the corpus, and what a second worker or a Dask cluster gives.

    python benchmarks/scale.py CORPUS SCRATCH --every 10 --query "Ghana; Kenya | African countries"

CORPUS holds any inputs of `suchas index`, with its query logs, if any, in CORPUS/queries. The parts can be run one at
a time, in this order, since each leaves in SCRATCH what the next needs:

    corpus    write --times copies of every --every-th document, which differ in their names and addresses
    build     index one copy, then all of them: time, peak memory, size and peak disk
    query     the median time of the queries on each index, if any are given
    workers   index one copy with one worker, then with two
    cluster   index one copy with local processes, then on a local Dask cluster of as many workers
    update    add one page to the index of one copy
"""

from __future__ import annotations

import argparse
import bz2
import gzip
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from string import ascii_lowercase

import psutil

import suchas
from suchas.index.build.processes import REUSE_MEMORY
from suchas.index.manifest import read_manifest
from suchas.index.storage.files import checksum_of
from suchas.sources.files.documents import Span, read_span, survey
from suchas.sources.files.locations import list_files
from suchas.sources.files.unpack import unpack

PARTS = ("corpus", "build", "query", "workers", "cluster", "update")
# A capitalised word that is not markup, a template, a namespace or the article that starts a sentence.
NAME = re.compile(r"(?=[A-Z])(?<![\w<&#/{])(?!The\b)[A-Z][a-z]{2,}\b(?![:=])")
HOST = re.compile(r"(?<=://)[^/]*")
HERE = "\uffff"  # where a copy's ending goes; one pass of the pattern then serves every copy


def ending(copy: int) -> str:
    """The first copy is unchanged, so that queries find their seeds."""
    return ending((copy - 1) // 26) + ascii_lowercase[(copy - 1) % 26] if copy else ""


def address(source: str, copy: int) -> str:
    url = source if "://" in source else f"https://files.example/{source.lstrip('/')}"
    return HOST.sub(lambda host: f"{host[0].replace('.', '-')}-{copy}.example", url, 1) if copy else url


def marked(text: str) -> str:
    return NAME.sub(lambda name: name[0] + HERE, text)


def warc_record(url: str, html: str) -> bytes:
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n" + html.encode()
    header = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(block)}\r\n\r\n"
    return gzip.compress(header.encode() + block + b"\r\n\r\n", 3)


def copies(span: Span, times: int, every: int) -> Iterator[tuple[int, bytes]]:
    """Each record of a file as each copy has it."""
    if span.kind == "dump":
        with open(span.location, "rb") as raw:
            header, mark, pages = b"".join(unpack(raw, span.codec, 0, span.size, sys.exit)).partition(b"<page>")
        pages, end, footer = pages.rpartition(b"</page>")
        text = marked((mark.join((pages + end).split(mark)[::every]) + footer).decode())
        for copy in range(times):
            site = re.sub(r"(?<=<base>)[^<]*", lambda base, copy=copy: address(base[0], copy), header.decode())
            yield copy, site.encode() + mark + text.replace(HERE, ending(copy)).encode()
        return
    for document in islice(read_span(span, print), 0, None, 1 if span.kind == "queries" else every):
        title, content = marked(document.title), document.content
        if span.kind == "queries":
            content = "\n".join(content.splitlines()[::every]).replace("\t", HERE + "\t")
        else:
            content = marked(content)
        for copy in range(times):
            url, renamed = address(document.source, copy), content.replace(HERE, ending(copy))
            if span.kind == "queries":
                yield copy, f"{renamed}\n".encode()
            elif span.kind == "warc" and ".wet" not in span.location:
                yield copy, warc_record(url, renamed)
            else:
                record = {"url": url, "title": title.replace(HERE, ending(copy)), document.format: renamed}
                yield copy, (json.dumps(record, ensure_ascii=False) + "\n").encode()


def copy_file(numbered: tuple[int, str], corpus: Path, into: Path, times: int, every: int) -> None:
    number, location = numbered
    is_log = Path(location).is_relative_to(corpus / "queries")
    (span,) = survey(location, Path(location).stat().st_size, is_log)
    packed = partial(gzip.open, compresslevel=3)
    name, opener = {
        "warc": ("documents/{}.warc.gz", open),
        "dump": ("documents/{}.xml.bz2", bz2.open),
        "queries": ("queries/{}.txt.gz", packed),
    }.get(span.kind if ".wet" not in location else "", ("documents/{}.jsonl.gz", packed))
    with ExitStack() as stack:
        files = [stack.enter_context(opener(into / str(copy) / name.format(number), "wb")) for copy in range(times)]
        for copy, data in copies(span, times, every):
            files[copy].write(data)


def make_corpus(corpus: Path, into: Path, times: int, every: int) -> None:
    started = time.perf_counter()
    for copy in range(times):
        for kind in ("documents", "queries"):
            (into / str(copy) / kind).mkdir(parents=True, exist_ok=True)
    files = [file for file in list_files(corpus, print) if Path(file) != corpus / "README.md"]
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(copy_file, corpus=corpus, into=into, times=times, every=every), enumerate(files)))
    print(f"corpus: {times} copies of {len(files)} files in {time.perf_counter() - started:.0f} s")


def build(scratch: Path, name: str, times: int, workers: int, cluster: str = "", page: Path | None = None) -> float:
    """Build an index anew or, given a `page`, add that to it."""
    index = scratch / f"{name}.index"
    command = [sys.executable, "-m", "suchas", "index", "--into", str(index)]
    command += ["--cluster", cluster] if cluster else ["--workers", str(workers)]
    if page:
        command.append(str(page))
    else:
        shutil.rmtree(index, ignore_errors=True)
    for copy in range(times):
        command += [f"{scratch}/copies/{copy}/documents", "--queries", f"{scratch}/copies/{copy}/queries"]
    started, cpu = time.perf_counter(), sum(os.times()[2:4])
    resident, own, together, disk = watch(psutil.Popen(command, stdout=subprocess.DEVNULL), index)
    seconds = time.perf_counter() - started
    info = read_manifest(index).info
    documents = sum(info.counts[kind] for kind in ("pages", "texts", "articles"))
    print(
        f"{name}: {documents:,} documents, {info.counts['words']:,} words, {info.shards} shards, {workers} workers\n"
        f"  {seconds:.1f} s; {sum(os.times()[2:4]) - cpu:.1f} s of CPU in the command and its processes\n"
        f"  {info.bytes / 1e6:,.0f} MB; {info.bytes / info.counts['words']:.1f} bytes a word; "
        f"at most {max(disk, info.bytes) / 1e6:,.0f} MB\n"
        f"  peak of one process {own / 1e6:,.0f} MB, or {resident / 1e6:,.0f} MB with mapped files; "
        f"of all {together / 1e6:,.0f} MB"
    )
    return seconds


def build_on_dask(scratch: Path, workers: int) -> float:
    from distributed import LocalCluster

    os.environ.update(REUSE_MEMORY)  # as the manual starts the workers
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=workers, threads_per_worker=1, memory_limit=0, **loopback) as cluster:
        members = [psutil.Process(), *psutil.Process().children()]
        before = sum(sum(member.cpu_times()[:2]) for member in members)
        seconds = build(scratch, "dask", 1, workers, cluster.scheduler_address)
        print(f"  {sum(sum(member.cpu_times()[:2]) for member in members) - before:.1f} s of CPU in the cluster")
        return seconds


def checksums(index: Path) -> list[int | None]:
    manifest = read_manifest(index)
    return [checksum_of(path) for path in (*manifest.shards, *sorted(manifest.reduced.iterdir()))]


def watch(process: psutil.Popen, index: Path) -> tuple[int, int, int, int]:
    """Sampled peaks: one process's resident bytes, the same without mapped files, that for all, and the disk."""
    resident = own = together = disk = 0
    family = [process]
    for sample in range(sys.maxsize):
        if process.poll() is not None:
            break
        with suppress(psutil.Error, OSError):
            if sample % 10 == 0:
                family = [process, *process.children()]
                disk = max(disk, sum(path.stat().st_size for path in index.rglob("*")))
            memory = [member.memory_info() for member in family]
            owned = [entry.rss - getattr(entry, "shared", 0) for entry in memory]
            resident = max(resident, *(entry.rss for entry in memory))
            own, together = max(own, *owned), max(together, sum(owned))
        time.sleep(0.05)
    if process.returncode:
        sys.exit("The build failed.")
    return resident, own, together, disk


def time_queries(index: Path, queries: list[str]) -> float:
    """The first round warms the imports, the system's file cache and the decoded pages."""
    seconds = []
    for query in queries * 2:
        names, _, about = query.partition("|")
        started = time.perf_counter()
        suchas.expand([name.strip() for name in names.split(";")], sources=[index], about=about.strip() or None)
        seconds.append(time.perf_counter() - started)
    warm = seconds[len(queries) :]
    print(f"{index.stem}: median query {statistics.median(warm):.3f} s, slowest {max(warm):.3f} s")
    return statistics.median(warm)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--times", type=int, default=10, help="how many copies")
    parser.add_argument("--every", type=int, default=1, help="copy only one document in so many")
    parser.add_argument("--part", choices=PARTS, action="append", help="may be repeated; by default, all")
    parser.add_argument("--workers", type=int, default=2, help="for the build, cluster and update parts")
    parser.add_argument("--query", action="append", default=[], metavar='"SEED; SEED | ABOUT"')
    parser.add_argument("--query-file", type=Path, help="one such query a line")
    options = parser.parse_args()
    parts, scratch, times = options.part or PARTS, options.scratch, options.times
    queries = options.query + (options.query_file.read_text("utf-8").splitlines() if options.query_file else [])
    queries = [query for query in queries if query.strip()]

    if "corpus" in parts:
        make_corpus(options.corpus, scratch / "copies", times, options.every)
    if "build" in parts:
        one, many = (build(scratch, f"{count}x", count, options.workers) for count in (1, times))
        small, large = (read_manifest(scratch / f"{count}x.index").info.bytes for count in (1, times))
        print(f"build: {times} times the corpus takes {many / one:.1f} times as long and {large / small:.1f} the disk")
    if "query" in parts and queries:
        one, many = (time_queries(scratch / f"{count}x.index", queries) for count in (1, times))
        print(f"query: {times} times the corpus takes {many / one:.1f} times as long")
    if "workers" in parts:
        alone, pair = (build(scratch, "workers", 1, workers) for workers in (1, 2))
        print(f"workers: two are {alone / pair:.2f} times as fast as one")
    if "cluster" in parts:
        local, dask = build(scratch, "local", 1, options.workers), build_on_dask(scratch, options.workers)
        print(f"cluster: Dask takes {dask / local:.2f} times as long as local processes")
        same = checksums(scratch / "local.index") == checksums(scratch / "dask.index")
        print(f"  and writes {'the same' if same else 'OTHER'} bytes")
    if "update" in parts:
        (page := scratch / "page.html").write_text(f"<ul><li>Skirl<li>Norlan<li>Vesk</ul><p>{time.time()}")
        build(scratch, "1x", 1, options.workers, page=page)


if __name__ == "__main__":
    main()
