"""Time suchas against references that are timed in the same run, and print Markdown tables.

    python benchmarks/speed.py targets BENCH [--index INDEX] [--peer-python PYTHON] [--only NAME...]
    python benchmarks/speed.py paths BENCH [--index INDEX] [--only NAME...] [--size small|large]

`targets` holds the suites and the index against their targets. `paths` times each way of using suchas through the API,
the command from a cold start and the app. BENCH holds run.py, floor.py and tasks/, and the corpus lies beside it.
Without --index, one is built. Nothing leaves the machine. It needs psutil.
"""

import argparse
import compileall
import gzip
import json
import os
import platform
import random
import re
import sys
from functools import cached_property
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from interfaces import SUCHAS, Interfaces, Question
from workloads import Workloads

import suchas
from suchas import export

TARGETS = ("records", "sites", "fresh", "wide", "domains", "category", "indexing", "start")
PATHS = ("files", "site", "folder", "prose", "fill", "index", "category", "web", "review", "exports")
SIZES = ("small", "large")
# How many times quicker than its reference each suite must be, and which of its tasks run.
PEER_SUITES = {"records": 30, "sites": 15}
FLOOR_SUITES = {"fresh": (80, 1), "wide": (25, 3), "domains": (12, 1)}
# Runs a script of BENCH with the processor's clock in place of the wall's.
ON_CPU = (
    "import os, runpy, sys, time; time.perf_counter = time.process_time; sys.argv.pop(0); "
    "sys.path.insert(0, os.path.dirname(sys.argv[0])); runpy.run_path(sys.argv[0], run_name='__main__')"
)


class Benchmark:
    def __init__(self, options, scratch):
        self.options, self.scratch, self.bench = options, scratch, options.bench.resolve()
        self.corpus = self.bench.parent / "corpus"
        self.through = Interfaces(options.cpu)

    @cached_property
    def floor(self):
        """The time to unpack, parse and split the corpus on one core."""
        return float(re.search(r"in ([\d.]+) s", self._script("floor.py"))[1])

    @cached_property
    def built(self):
        """A new index of the corpus, and the seconds that it took. Two cores share the CPU time."""
        folder = self.scratch / "corpus.index"
        sources = [self.corpus / part for part in ("pages", "text", "wikipedia")]
        options = ["--queries", self.corpus / "queries", "--into", folder, "--workers", 2]
        return folder, self.through.run(*SUCHAS, "index", *sources, *options)[0] / (2 if self.options.cpu else 1)

    def index(self):
        """The index that was given, or else the one that the timed build makes."""
        if self.options.index:
            return self.options.index.resolve()
        return self.built[0]

    def targets(self, names):
        print_header("Path", "Seconds", "Ratio", "Target", "Met")
        for name in names:
            for path, seconds, reference, label, most in self._target(name):
                ratio, target = (as_ratio(share, label) for share in (seconds / reference, most))
                print_row(path, seconds, ratio, target.replace(label, "").strip(), seconds <= most * reference)

    def _target(self, name):
        """Each row's path and seconds, its reference's seconds and name, and the share of those that it may take."""
        if name in PEER_SUITES and not self.options.peer_python:
            print_row(f"`{name}`, total", self._suite(name)["total_s"], "needs `--peer-python`", None, None)
        elif name in PEER_SUITES:
            peer = self._suite(name, "--system", "autoscraper", python=self.options.peer_python)["total_s"]
            yield f"`{name}`, total", self._suite(name)["total_s"], peer, "autoscraper", 1 / PEER_SUITES[name]
        elif name in FLOOR_SUITES:
            times, every = FLOOR_SUITES[name]
            seconds = self._suite(name, "--index", self.index(), "--every", every)["median_s"]
            yield f"`{name}`, median query", seconds, self.floor, "floor", 1 / times
        elif name == "category":
            with gzip.open(self.bench / "tasks" / "categories.jsonl.gz") as lines:
                asked = [Question("", self.index(), category=json.loads(line)["category"]) for line in lines]
            seconds = median(self.through.api(each)[0] for each in asked)
            yield "A category from the index, median", seconds, self.floor, "floor", 1 / 25
        elif name == "indexing":
            yield "Indexing on two cores", self.built[1], self.floor, "floor", 4
        else:
            commands = [sys.executable, "-c", "import numpy"], [*SUCHAS, "--help"], [*SUCHAS, "demo"]
            rounds = [[self.through.run(*command)[0] for command in commands] for _ in range(5)]
            numpy, helping, demonstrating = map(median, zip(*rounds, strict=True))
            yield "`suchas --help`", helping, numpy, "`import numpy`", 1.5
            yield "`suchas demo`", demonstrating, numpy, "`import numpy`", 8

    def paths(self, names):
        workloads = Workloads(self.scratch, self.options.seed, self.corpus, self.index)
        sizes = [SIZES.index(self.options.size)] if self.options.size else [0, 1]
        print_header("Path", "Rows", "API", "Command", "App", "App, after a verdict")
        for name in names:
            # Another question loads the path's modules. On the index, the same one would also decode its pages.
            for asked in getattr(workloads, "folder" if name in ("index", "category", "exports") else name)(0):
                self.through.api(asked)
            for size in sizes:
                if name == "exports":
                    self._exports(*workloads.files(size, ["html"]))
                    continue
                for asked in getattr(workloads, name)(size):
                    seconds, result = self.through.api(asked)
                    timings = seconds, self.through.command(asked), *self.through.app(asked)
                    print_row(asked.title, f"{len(result):,}", *map(self._against_floor, timings))

    def _exports(self, asked):
        result, seconds = self.through.api(asked)[1], {}
        for format in export.FORMATS.keys() - {"quickstatements"}:  # which takes only a category's result
            started = self.through.clock()
            export.render(result, format)
            seconds[format] = self.through.clock() - started
        for format in sorted(seconds, key=seconds.get)[-2:]:
            print_row(
                f"Slowest exports: {format}", f"{len(result):,}", self._against_floor(seconds[format]), *[None] * 3
            )

    def _against_floor(self, seconds):
        return seconds and f"{seconds:.{2 if seconds >= 0.1 else 3}f} s, {as_ratio(seconds / self.floor, '').strip()}"

    def _script(self, name, *arguments, python=sys.executable):
        return self.through.run(python, *["-c", ON_CPU] * self.options.cpu, self.bench / name, *arguments)[1]

    def _suite(self, name, *options, python=sys.executable):
        path = self.scratch / "figures.json"
        self._script("run.py", name, *options, "--json", path, python=python)
        figures = json.loads(path.read_text(encoding="utf-8"))["summary"]["all"]
        if figures["errors"]:
            print(f"{figures['errors']} tasks of {name} failed under {python}, so its time is low.", file=sys.stderr)
        return figures


def as_ratio(share, reference):
    times = round(max(share, 1 / share), 1 if 0.1 < share < 10 else None)
    return f"{times:g} × {reference}" if share >= 1 else f"{reference} ÷ {times:g}"


def print_header(*headings):
    print_row(*headings)
    print("|---" + "|---:" * (len(headings) - 1) + "|")


def print_row(*cells):
    """Each row is printed at once, so that a path that fails does not cost the figures before it."""
    words = {True: "yes", False: "**no**", None: ""}
    texts = (f"{cell:.3g}" if isinstance(cell, float) else words.get(cell, cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", choices=("targets", "paths"))
    parser.add_argument("bench", type=Path)
    parser.add_argument("--index", type=Path, help="an index of the corpus")
    parser.add_argument("--peer-python", help="an interpreter with autoscraper, beautifulsoup4==4.12.3 and w3lib")
    parser.add_argument("--only", nargs="+", help=f"targets: {', '.join(TARGETS)}. paths: {', '.join(PATHS)}")
    parser.add_argument("--size", choices=SIZES, help="of the paths' inputs; by default, both")
    parser.add_argument("--seed", type=int, default=random.randrange(10_000), help="of the made-up inputs")
    parser.add_argument("--cpu", action="store_true", help="count the processor's time, for a busy machine")
    options = parser.parse_args()
    known = TARGETS if options.table == "targets" else PATHS
    if unknown := set(options.only or ()).difference(known):
        parser.error(f"{', '.join(sorted(unknown))}: choose among {', '.join(known)}")

    compileall.compile_dir(Path(suchas.__file__).parent, quiet=1)  # as pip does; else each start would compile
    with TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        print(f"{os.cpu_count()} cores, Python {platform.python_version()}, seed {options.seed}.", end=" ")
        print(f"The floor is {benchmark.floor:.1f} s{' of CPU' * options.cpu}.\n")
        getattr(benchmark, options.table)(options.only or known)


if __name__ == "__main__":
    main()
