"""Search, fetch and extract 200 pages on 50 loopback hosts that each answer in 300 ms: python benchmarks/fetch.py."""

import json
import multiprocessing
import random
import resource
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import suchas

HOSTS, PAGES_EACH, DELAY = 50, 4, 0.3
MEMBERS = 60
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def word(rng):
    return "".join(rng.choices(SYLLABLES, k=rng.randint(2, 4)))


_rng = random.Random(0)
ROWS = [(f"{word(_rng)} {word(_rng)}".title(), word(_rng).title(), 1900 + n) for n in range(MEMBERS)]
VOCABULARY = [word(_rng) for _ in range(5000)]


def page(number):
    """About 60 kB: navigation, prose, and most of the set as a table or a list, the two seeds among it."""
    rng = random.Random(number)
    rows = sorted(ROWS[:2] + rng.sample(ROWS[2:], 48))
    if number % 2:
        body = "".join(f"<tr><td>{name}</td><td>{town}</td><td>{year}</td></tr>" for name, town, year in rows)
        listing = f"<table><tr><th>Name</th><th>Town</th><th>Founded</th></tr>{body}</table>"
    else:
        listing = f"<ul>{''.join(f'<li><b>{name}</b>, {town} ({year})</li>' for name, town, year in rows)}</ul>"
    links = "".join(f'<li class="menu-item"><a href="/{each}">{each}</a></li>' for each in rng.sample(VOCABULARY, 150))
    prose = "".join(f"<p>{' '.join(rng.choices(VOCABULARY, k=80)).capitalize()}.</p>" for _ in range(40))
    script = f"<script>var layout = {json.dumps(rng.choices(VOCABULARY, k=2200))}</script>"
    return f"<html><head><title>Clubs</title>{script}</head><body><nav><ul>{links}</ul></nav>{listing}{prose}</body>"


def serve(report):
    """Runs in a process of its own, so that its work and memory are not measured."""
    pages = {f"/{number}": page(number).encode() for number in range(HOSTS * PAGES_EACH)}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            time.sleep(DELAY)
            body = hits if self.path.startswith("/search") else pages.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    servers = [ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(HOSTS + 1)]
    engine, *hosts = [f"http://127.0.0.1:{server.server_port}" for server in servers]
    hits = json.dumps({"results": [{"url": hosts[n % HOSTS] + path} for n, path in enumerate(pages)]}).encode()
    for server in servers:
        threading.Thread(target=server.serve_forever, daemon=True).start()
    report.put(engine)
    time.sleep(300)


def run(label, web):
    seeds = [{"name": name, "town": town, "founded": str(year)} for name, town, year in ROWS[:2]]
    began, cpu, fetched = time.perf_counter(), time.process_time(), [0.0]

    def progress(step, done=0, total=0):
        if step == "Fetching pages":
            fetched[0] = time.perf_counter() - began

    result = suchas.expand(seeds, about="clubs", web=web, progress=progress)
    right = len({entity.name for entity in result} & {name for name, _, _ in ROWS})
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(
        f"{label}: {time.perf_counter() - began:.1f} s, of which {fetched[0]:.1f} s to search and fetch; "
        f"{time.process_time() - cpu:.1f} s of CPU; {peak:.0f} MB; {len(result.report.sources_skipped)} pages skipped; "
        f"{right} of {MEMBERS} members among {len(result)} rows"
    )


def main():
    report = multiprocessing.Queue()
    servers = multiprocessing.Process(target=serve, args=(report,), daemon=True)
    servers.start()
    with tempfile.TemporaryDirectory() as cache:
        web = suchas.WebSettings(
            provider="searxng", searxng_url=report.get(timeout=60), allow_networks=["127.0.0.1"], cache=Path(cache)
        )
        run("first run", web)
        run("from the cache", web)
    servers.terminate()


if __name__ == "__main__":
    main()
