"""The inputs of speed.py, a small and a large one for each path. The made-up ones change with the random seed."""

import gzip
import json
import multiprocessing
import os
import random
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from interfaces import Question

import suchas
from suchas.review import Query, Review, ReviewFile
from suchas.review.table import Table

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import item_sites
import office_files

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
HEADER = ["name", "town", "founded"]
WEB_HOSTS, WEB_DELAY = 50, 0.3  # seconds that each host takes to answer


def word(rng):
    return "".join(rng.choices(SYLLABLES, k=rng.randint(3, 4)))


def firms(rng, count):
    return [[f"{word(rng)} {word(rng)}".title(), word(rng).title(), str(rng.randint(1800, 1999))] for _ in range(count)]


def as_seeds(rows):
    return tuple(dict(zip(HEADER, row, strict=False)) for row in rows)


def html_table(rows):
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f"<title>Firms</title><table><tr><th>{'</th><th>'.join(HEADER)}</th></tr>{body}</table>"


def cards(rows):
    return "".join(
        '<div class="card"><h3><a href="#">{}</a></h3><p>Based in {}, since {}.</p></div>'.format(*row) for row in rows
    )


def _xlsx(rows):
    def fill(book):
        sheet = book.add_worksheet()
        for number, row in enumerate([HEADER, *rows]):
            sheet.write_row(number, 0, row)

    return office_files.workbook(fill)


def _ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in [HEADER, *rows])
    sheet = f'<office:spreadsheet><table:table table:name="Firms">{body}</table:table></office:spreadsheet>'
    members = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<manifest/>"}
    return office_files.zipped({**members, "content.xml": sheet})


def _pdf(rows):
    return office_files.pdf(*(office_files.drawn([HEADER, *rows[at : at + 40]]) for at in range(0, len(rows), 40)))


_MHTML = 'Content-Type: multipart/related; boundary="part"\n\n--part\nContent-Type: text/html\n\n{}\n--part--\n'
FILES = {
    "html": html_table,
    "cards.html": cards,
    "mhtml": lambda rows: _MHTML.format(html_table(rows)),
    "csv": lambda rows: office_files.delimited([HEADER, *rows]),
    "json": lambda rows: json.dumps(as_seeds(rows)),
    "xlsx": _xlsx,
    "ods": _ods,
    "docx": lambda rows: office_files.word_file([HEADER, *rows]),
    "pdf": _pdf,
}


class Workloads:
    """Each method of a path's name gives its questions. `size` is 0 for the small input, and 1 for the large."""

    def __init__(self, scratch, seed=0, corpus=None, index=None):
        self._scratch, self._rng, self._corpus, self._index = scratch, random.Random(seed), corpus, index

    def files(self, size, kinds=FILES):
        rows = firms(self._rng, (50, 10_000)[size])
        for kind in kinds:
            folder = self._folder({f"firms.{kind}": FILES[kind](rows)})
            yield Question(f"One file, {kind}", folder / f"firms.{kind}", as_seeds(rows[:2]))

    def site(self, size):
        items = item_sites.make_items((20, 2_000)[size], self._rng.random())
        seeds = tuple(
            {"name": item["name"], "price": item["price"][0], "brand": item["brand"][0]} for item in items[:2]
        )
        yield Question("A site, a page for each item", self._folder(item_sites.make_site(items, "table")), seeds)

    def folder(self, size):
        """Pages that each list a third of the set."""
        rows = firms(self._rng, 120)
        pages = {f"{n}.html": html_table(self._rng.sample(rows, 40)) for n in range((30, 500)[size])}
        yield Question("A folder of overlapping lists", self._folder(pages), as_seeds(rows[:2]))

    def prose(self, size):
        with gzip.open(self._corpus / "text" / "bbc-news.jsonl.gz", "rt", encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in lines]
        drawn = self._rng.sample(texts, (200, 2_000)[size])
        folder = self._folder({f"{n}.txt": text for n, text in enumerate(drawn)})
        yield Question(f"{len(drawn):,} news texts", folder, as_seeds([["France"], ["Japan"], ["India"]]), "countries")

    def fill(self, size):
        """Half of the rows' values stand in tables, and the others in sentences."""
        rows = firms(self._rng, (50, 2_000)[size])
        pages = {}
        for at in range(0, len(rows), 50):
            sentences = (
                f"{name} is a firm that was founded in {year} in {town}." for name, town, year in rows[at:][:25]
            )
            pages |= {f"{at}.txt": " ".join(sentences), f"{at}.html": html_table(rows[at + 25 : at + 50])}
        sheet = as_seeds([*rows[:2], *(row[:1] for row in rows[2:])])
        yield Question("`fill`, from tables and prose", self._folder(pages), sheet, "firms", fill=True)

    def index(self, size):
        about, *names = (("signs of the zodiac", "Aries", "Libra"), ("airlines", "Lufthansa", "Qantas", "KLM"))[size]
        yield Question(f"The index: {about}", self._index(), as_seeds([name] for name in names), about)

    def category(self, size):
        title = ("English monarchs", "Living people")[size]
        yield Question(f"A category of the index: {title}", self._index(), category=title)

    def web(self, size):
        """The search engine and the sites run in a process of their own, whose work is not counted."""
        rows, hits, addresses = firms(self._rng, 60), (20, 200)[size], multiprocessing.Queue()
        servers = multiprocessing.Process(target=_serve_web, args=(rows, hits, addresses), daemon=True)
        servers.start()
        os.environ.update(SUCHAS_PROVIDER="searxng", SEARXNG_URL=addresses.get(timeout=60))
        os.environ.update(SUCHAS_ALLOW_NETWORKS="127.0.0.1", no_proxy="127.0.0.1")
        yield Question(f"The web on loopback, {hits} hits", None, as_seeds(rows[:2]), "firms")
        servers.terminate()

    def review(self, size):
        (page,) = self.files(size, ["html"])
        names = [seed["name"] for seed in page.seeds]
        query = Query(tuple(map(suchas.Seed, names)), sources=(str(page.source),))
        file = ReviewFile(page.source.with_name("suchas-review.jsonl"))
        file.save_table(Table(suchas.expand(names, sources=page.source), Review([query]).fingerprint()), query)
        yield Question("Opening a saved review", review=file.path)

    def _folder(self, files):
        folder = self._scratch / str(self._rng.getrandbits(48))
        folder.mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder


def _web_page(rows, number):
    """About 60 kB: navigation, prose, a script, and most of the set as a table or as cards."""
    rng = random.Random(number)
    words = [word(random.Random(n)) for n in rng.sample(range(5_000), 300)]
    listing = (cards, html_table)[number % 2](sorted(rows[:2] + rng.sample(rows[2:], 48)))
    menu = "".join(f'<li class="menu-item"><a href="/{each}">{each}</a></li>' for each in words[:150])
    prose = "".join(f"<p>{' '.join(rng.choices(words, k=80)).capitalize()}.</p>" for _ in range(40))
    return f"<script>var layout = {json.dumps(words * 7)}</script><nav><ul>{menu}</ul></nav>{listing}{prose}</body>"


def _serve_web(rows, hits, addresses):
    pages = {f"/{number}": _web_page(rows, number).encode() for number in range(hits)}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            time.sleep(WEB_DELAY)
            body = answer if self.path.startswith("/search") else pages.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    servers = [ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(WEB_HOSTS + 1)]
    engine, *hosts = [f"http://127.0.0.1:{server.server_port}" for server in servers]
    answer = json.dumps({"results": [{"url": hosts[n % WEB_HOSTS] + path} for n, path in enumerate(pages)]}).encode()
    for server in servers:
        threading.Thread(target=server.serve_forever, daemon=True).start()
    addresses.put(engine)
    threading.Event().wait()
