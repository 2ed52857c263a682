"""Put one question to suchas through the API, the command or the app, and time the answer."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import requests

import suchas

SUCHAS = [sys.executable, "-m", "suchas"]


@dataclass(frozen=True)
class Question:
    """Examples to expand, rows to fill, a category of the index `source`, or a saved review."""

    title: str
    source: Path | None = None  # None: the web
    seeds: tuple = ()
    about: str = ""
    fill: bool = False
    category: str = ""
    review: Path | None = None


class Interfaces:
    """With `cpu`, a time is the processor's, which other work on the machine hardly changes."""

    def __init__(self, cpu=False):
        self.cpu = cpu

    def clock(self, server=None):
        """Seconds. CPU time is that of this process and its ended children, or else that of `server`."""
        if not self.cpu:
            return time.perf_counter()
        return sum(server.cpu_times()[:2]) if server else time.process_time() + sum(os.times()[2:4])

    def run(self, *command):
        """The seconds that a whole process takes, and what it prints."""
        started = self.clock()
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
        return self.clock() - started, done.stdout

    def api(self, asked):
        """Seconds and the result. The time includes reading the source, but not the imports."""
        with _empty_cache():
            started = self.clock()
            if asked.review:
                result = suchas.expand(review=asked.review)
            elif asked.category:
                result = suchas.expand_category(asked.category, wiki=asked.source)
            else:
                ask = suchas.fill if asked.fill else suchas.expand
                result = ask(asked.seeds, about=asked.about, sources=asked.source)
            return self.clock() - started, result

    def command(self, asked):
        """Seconds from a cold start to the printed table."""
        with _empty_cache() as folder:
            (seeds := Path(folder, "seeds.json")).write_text(json.dumps(asked.seeds), encoding="utf-8")
            if asked.review:
                arguments = ["expand", "--review", asked.review]
            elif asked.category:
                arguments = ["category", asked.category, "--wiki", asked.source]
            else:
                arguments = ["fill"] if asked.fill else ["expand", "--seeds"]
                arguments += [seeds, "--about", asked.about, *(["--from", asked.source] if asked.source else [])]
            return self.run(*SUCHAS, *arguments)[0]

    def app(self, asked):
        """Seconds from a request to a new server until the table is there, and from a verdict to the new ranking.

        The server has read its sources before the request.
        """
        options = ["--review", asked.review] if asked.review else ["--from", asked.source] if asked.source else []
        options += ["--wiki", asked.source] if asked.category else []
        with _empty_cache() as folder, serving(folder, *options) as (root, server), requests.Session() as session:
            session.trust_env = False  # no proxy for loopback

            def ask(path, **body):
                started = self.clock(server)
                state = session.post(f"{root}api/{path}", json=body).json()
                while state.get("job"):
                    time.sleep(0.2 if self.cpu else 0.02)  # answering costs the server CPU too
                    state = session.get(f"{root}api/state").json()
                if state["error"]:
                    sys.exit(f"{asked.title}: the app says: {state['error']}")
                rows = session.get(f"{root}api/table").json()["rows"]
                return self.clock(server) - started, rows

            if asked.review:
                return ask("open", review=asked.review.name)[0], None
            seeds = [
                {"name": seed["name"], "attributes": {column: [seed[column]] for column in seed if column != "name"}}
                for seed in asked.seeds
            ]
            query = {"seeds": seeds, "about": asked.about, "category": asked.category, "fill": asked.fill}
            first, rows = ask("query", query=query | {"source": "given" if asked.source else "web"})
            name = next((name for name, _, is_seed, *_ in rows if not is_seed), None)
            verdict = {"do": "accept", "name": name}
            return first, name and ask("decisions", review="suchas-review.jsonl", decision=verdict)[0]


@contextmanager
def serving(folder, *options):
    """The address and the process of `suchas serve`, started in `folder`."""
    command = [*SUCHAS, "serve", "--port", "0", *map(str, options)]
    with psutil.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline()) or sys.exit("suchas serve did not start.")
            yield address[0], server
        finally:
            server.kill()


@contextmanager
def _empty_cache():
    """A scratch folder that is also the web cache, so that no timing gains from the one before."""
    with TemporaryDirectory() as folder:
        os.environ["SUCHAS_CACHE"] = folder
        yield folder
