"""Put one question to suchas through each of its interfaces, and time the answer. Used by speed.py."""

import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

import suchas

SUCHAS = [sys.executable, "-m", "suchas"]


@dataclass(frozen=True)
class Case:
    """Examples, or a category of the dump `wiki`."""

    title: str
    source: Path
    seeds: tuple = ()
    about: str = ""
    category: str = ""
    wiki: Path | None = None


def run(*command):
    """The seconds that a whole process takes, and what it prints."""
    started = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - started
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return seconds, done.stdout


def through_api(case):
    """Seconds and the result. The time includes reading the source."""
    started = time.perf_counter()
    if case.category:
        result = suchas.expand_category(case.category, wiki=case.wiki, sources=[case.source])
    else:
        result = suchas.expand(case.seeds, about=case.about, sources=[case.source])
    return time.perf_counter() - started, result


def through_command(case):
    if case.category:
        return run(*SUCHAS, "category", case.category, "--wiki", case.wiki, "--from", case.source)[0]
    with TemporaryDirectory() as folder:
        seeds = Path(folder, "seeds.json")
        seeds.write_text(json.dumps(case.seeds), encoding="utf-8")
        return run(*SUCHAS, "expand", "--seeds", seeds, "--about", case.about, "--from", case.source)[0]


def through_app(case):
    """Seconds until a new server has sent the table: for the query, and after a row is accepted."""
    seeds = [
        {"name": seed["name"], "attributes": {column: _listed(seed[column]) for column in seed if column != "name"}}
        for seed in case.seeds
    ]
    with _serving(case) as ask:
        first, rows = ask("query", query={"seeds": seeds, "about": case.about, "category": case.category})
        name = next((name for name, _, is_seed, *_ in rows if not is_seed), None)
        if name is None:
            return first, None
        return first, ask("decisions", review="suchas-review.jsonl", decision={"do": "accept", "name": name})[0]


def _listed(value):
    return [value] if isinstance(value, str) else value


@contextmanager
def _serving(case):
    command = [*SUCHAS, "serve", "--port", "0", "--from", case.source, *(["--wiki", case.wiki] if case.wiki else [])]
    with (
        TemporaryDirectory() as folder,
        requests.Session() as session,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server,
    ):
        session.trust_env = False  # no proxy for loopback

        def ask(path, **body):
            started = time.perf_counter()
            state = session.post(f"{root}/api/{path}", json=body).json()
            while state.get("job"):
                time.sleep(0.02)
                state = session.get(f"{root}/api/state").json()
            if state["error"]:
                sys.exit(f"{case.title}: the app says: {state['error']}")
            rows = session.get(f"{root}/api/table").json()["rows"]
            return time.perf_counter() - started, rows

        try:
            addresses = (found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
            root = next(addresses, None) or sys.exit("suchas serve did not start.")
            yield ask
        finally:
            server.kill()
