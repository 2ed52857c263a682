"""Time each feature through each interface, and print Markdown tables.

    python benchmarks/speed.py BENCH CORPUS [--index INDEX] [--peer-python PYTHON] [--part NAME]...

BENCH holds run.py, floor.py and tasks/. CORPUS holds pages/, text/, wikipedia/ and queries/. Without --index, the one
that the part "index" builds is used. Each target is a ratio to a reference that is timed in the same run. No query uses
the network. The index part needs psutil, and the tools part the extras "train" and "parquet".
"""

import argparse
import gzip
import json
import os
import platform
import random
import re
import subprocess
import sys
import time
import zipfile
from functools import cached_property
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from fetch import word
from interfaces import SUCHAS, Case, run, through_api, through_app, through_command

from suchas import demo, export
from suchas.evaluation.report import table

HEADERS = {
    "Targets": ["Path", "Seconds", "Ratio", "Target", "Met"],
    "Seconds through each interface": ["Input", "Rows", "API", "Command", "App", "App, re-rank"],
    "Other features": ["Feature", "Interface", "Seconds"],
}
# Classes that are in no task file.
UNSEEN = {
    "rivers": ("Danube", "Mekong", "Orinoco"),
    "programming languages": ("Fortran", "Lisp", "Perl"),
    "airlines": ("Lufthansa", "Qantas", "Air France"),
}


class Benchmark:
    """Each part is a method that adds rows to the tables."""

    def __init__(self, options, scratch):
        self.bench, self.corpus = options.bench.resolve(), options.corpus.resolve()
        self.options, self.scratch = options, scratch
        self.random = random.Random(options.seed)
        self.rows = {title: [] for title in HEADERS}

    @cached_property
    def floor(self):
        """The time to unpack, parse and split the corpus on one core."""
        code = "import sys, pathlib; sys.path.append(sys.argv[1]); import floor; "
        code += "floor.CORPUS = pathlib.Path(sys.argv[2]); floor.main()"
        seconds = float(re.search(r"in ([\d.]+) s", run(sys.executable, "-c", code, self.bench, self.corpus)[1])[1])
        self._add("Targets", "The floor", seconds, "", "", "")
        return seconds

    @cached_property
    def _built(self):
        import psutil
        from scale import watch

        folder = self.scratch / "corpus.index"
        sources = [self.corpus / part for part in ("pages", "text", "wikipedia")]
        command = [*SUCHAS, "index", *sources, "--queries", self.corpus / "queries", "--into", folder, "--workers", "2"]
        started = time.perf_counter()
        *_, peak = watch(psutil.Popen(command, stdout=subprocess.DEVNULL))
        return folder, time.perf_counter() - started, peak

    @property
    def _index(self):
        return self.options.index.resolve() if self.options.index else self._built[0]

    def start(self):
        commands = [sys.executable, "-c", "import numpy"], [*SUCHAS, "--help"], [*SUCHAS, "demo"]
        rounds = [[run(*command)[0] for command in commands] for _ in range(7)]
        numpy, helping, demonstrating = map(median, zip(*rounds, strict=True))
        self._add("Targets", "`import numpy`", numpy, "", "", "")
        self._at_most("`suchas --help`", helping, numpy, "`import numpy`", 1.5)
        self._at_most("`suchas demo`", demonstrating, numpy, "`import numpy`", 8)

    def peers(self):
        for suite, parts in (("records", 30), ("sites", 15)):
            path, ours = f"`{suite}` suite, total", self._suite(suite)["total_s"]
            if self.options.peer_python:
                peer = self._suite(suite, "--system", "autoscraper", python=self.options.peer_python)["total_s"]
                self._a_share(path, ours, peer, "autoscraper", parts)
            else:
                self._add("Targets", path, ours, "needs `--peer-python`", "", "")

    def index(self):
        _, seconds, peak = self._built
        self._at_most("Indexing the corpus on two cores", seconds, self.floor, "floor", 4)
        self._add("Targets", "Its memory, without mapped files", "", f"{peak / 1e9:.2f} GB", "3 GB", peak < 3e9)

    def suites(self):
        for suite, parts in (("fresh", 80), ("wide", 25), ("domains", 12)):
            figures = self._suite(suite, "--index", self._index)
            self._a_share(f"`{suite}` suite, median query", figures["median_s"], self.floor, "floor", parts)

    def category(self):
        titles = [task["category"] for task in self._tasks("categories")]
        seconds = median(through_api(Case("", self._index, category=title, wiki=self._index))[0] for title in titles)
        self._a_share("A category from the index, median", seconds, self.floor, "floor", 25)

    def command(self):
        cases = [self._case(task, task["id"]) for task in self._tasks("sets")[::10]]
        seconds = median(map(through_command, cases))
        self._a_share(f"`suchas expand` on the index, median of {len(cases)}", seconds, self.floor, "floor", 6)

    def interfaces(self):
        """The benchmark's own inputs."""
        tasks = self._tasks("records")
        with zipfile.ZipFile(self.bench / "tasks" / "pages.zip") as pages:
            task = max(tasks, key=lambda task: pages.getinfo(task["page"]).file_size)
            largest = Path(pages.extract(task["page"], self.scratch))
        category, dump = self._tasks("categories")[0]["category"], min(self.corpus.glob("wikipedia/*.bz2"))
        self._compare(
            self._case(task, f"One real page of {largest.stat().st_size / 1e6:.1f} MB", largest),
            self._case(self._tasks("sets")[0], "The index: a closed set with attributes"),
            self._case(self._tasks("classes")[0], "The index: an open class"),
            Case("The index: a category of the dump", self._index, category=category, wiki=dump),
        )

    def unseen(self):
        """Inputs that nothing was tuned to: pages and examples drawn by --seed, and classes outside the suites."""
        task = self.random.choice(self._tasks("sets"))
        drawn = [member["name"] for member in self.random.sample(task["gold"], min(3, len(task["gold"])))]
        self._compare(
            self._generated("A table of 50 rows", _table, 50),
            self._generated("A table of 20,000 rows", _table, 20_000),
            self._generated("A page of 2,000 cards", _cards, 2_000),
            self._generated("200 pages of 40 rows, not indexed", _table, 40, pages=200),
            self._generated("200 pages of prose, not indexed", _prose, 40, pages=200),
            Case(f"The index: three random members of {task['unit']}", self._index, _named(drawn)),
            *(Case(f"The index: {about}", self._index, _named(names), about) for about, names in UNSEEN.items()),
        )

    def tools(self):
        """Indexing a little, training, evaluating and exporting."""
        task = self._tasks("sets")[0]
        case, members = self._case(task, ""), [member["name"] for member in task["gold"]]
        query = [*(seed["name"] for seed in case.seeds), "--about", case.about, "--from", case.source]
        ranked = run(*SUCHAS, "expand", *query, "--top", 150, "--format", "list")[1].splitlines()
        gold, labels = self.scratch / "gold.json", self.scratch / "labels.json"
        gold.write_text(json.dumps(members))
        labels.write_text(json.dumps([{"name": name, "label": name in members} for name in ranked]))
        for feature, arguments in {
            "Index the demo's pages": ["index", demo.PAGES, "--into", self.scratch / "demo.index"],
            "Train on 150 labels": ["train", *query, "--labels", labels, "-o", self.scratch / "ranker.txt"],
            "Score against a gold list": ["evaluate", *query, "--gold", gold],
            "Cross-validate, without ablations": ["evaluate", *query, "--labels", labels, "--no-ablations"],
        }.items():
            self._add("Other features", feature, "Command", run(*SUCHAS, *arguments)[0])
        result = through_api(self._generated("", _table, 20_000))[1]
        for format in ("csv", "json", "xlsx", "parquet", "html", "spacy", "wikitable"):
            started = time.perf_counter()
            export.render(result, format)
            self._add("Other features", f"{len(result):,} rows as {format}", "API", time.perf_counter() - started)

    def _tasks(self, suite):
        with gzip.open(self.bench / "tasks" / f"{suite}.jsonl.gz", "rt", encoding="utf-8") as lines:
            return list(map(json.loads, lines))

    def _case(self, task, title, source=None):
        return Case(title, source or self._index, tuple(task["seeds"]), task.get("about") or "")

    def _suite(self, name, *options, python=sys.executable):
        path = self.scratch / "figures.json"
        run(python, self.bench / "run.py", name, *options, "--json", path)
        figures = json.loads(path.read_text(encoding="utf-8"))["summary"]["all"]
        if figures["errors"]:
            print(f"{figures['errors']} tasks of {name} failed under {python}, so its time is low.", file=sys.stderr)
        return figures

    def _generated(self, title, layout, size, pages=1):
        """Pages of `size` made-up things. Several pages share a set that is three times as large."""
        rng = self.random
        things = [
            {
                "name": f"{word(rng)} {word(rng)}".title(),
                "town": word(rng).title(),
                "year": str(rng.randint(1800, 1999)),
            }
            for _ in range(size if pages == 1 else 3 * size)
        ]
        folder = self.scratch / f"generated-{rng.getrandbits(32)}"
        folder.mkdir()
        for number in range(pages):
            body = layout(rng.sample(things, size))
            (folder / f"{number}.html").write_text(
                f"<html><title>Firms</title><body><h1>Firms</h1>{body}</body></html>"
            )
        return Case(title, folder, tuple(things[:2]))

    def _compare(self, *cases):
        through_api(Case("Load the modules", demo.PAGES, tuple(demo.SEEDS), demo.ABOUT))
        for case in cases:
            seconds, result = through_api(case)
            timings = seconds, through_command(case), *through_app(case)
            self._add("Seconds through each interface", case.title, f"{len(result):,}", *timings)

    def _at_most(self, path, seconds, reference, name, times):
        ratio = seconds / reference
        self._add("Targets", path, seconds, f"{ratio:.2f} × {name}", f"{times} ×", ratio <= times)

    def _a_share(self, path, seconds, reference, name, parts):
        ratio = reference / seconds
        self._add("Targets", path, seconds, f"{name} ÷ {ratio:.1f}", f"÷ {parts}", ratio >= parts)

    def _add(self, title, *cells):
        self.rows[title].append(list(map(_text, cells)))


PARTS = ("start", "peers", "index", "suites", "category", "command", "interfaces", "unseen", "tools")


def _text(cell):
    if isinstance(cell, bool):
        return "yes" if cell else "**no**"
    return f"{cell:.{3 if cell < 1 else 2}f}" if isinstance(cell, float) else cell or ""


def _named(names):
    return tuple({"name": name} for name in names)


def _table(things):
    rows = "".join("<tr><td>{name}</td><td>{town}</td><td>{year}</td></tr>".format(**thing) for thing in things)
    return f"<table><tr><th>Name</th><th>Town</th><th>Founded</th></tr>{rows}</table>"


def _cards(things):
    card = '<div class="card"><h3><a href="#">{name}</a></h3><p>Based in {town}, since {year}.</p></div>'
    return "".join(card.format(**thing) for thing in things)


def _prose(things):
    return "<p>" + " ".join("{name} is a firm that began in {town} in {year}.".format(**each) for each in things)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bench", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--index", type=Path, help="an index of the corpus")
    parser.add_argument("--peer-python", help="an interpreter with autoscraper, beautifulsoup4==4.12.3 and w3lib")
    parser.add_argument("--part", choices=PARTS, action="append", help="may be repeated; by default, all")
    parser.add_argument("--seed", type=int, default=random.randrange(10_000), help="of the unseen inputs")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, seed {options.seed}")
        try:
            for part in options.part or PARTS:
                started = time.perf_counter()
                getattr(benchmark, part)()
                print(f"{part}: {time.perf_counter() - started:.0f} s", file=sys.stderr)
        finally:  # a part that fails does not cost the figures before it
            for title, rows in benchmark.rows.items():
                if rows:
                    print(f"\n{title}\n\n{table(HEADERS[title], rows)}")


if __name__ == "__main__":
    main()
