"""Fail if a suite of the benchmark has an error, or scores under its floor.

    python benchmarks/floors.py BENCH INDEX

The shipped models were trained on these classes, so the floors catch regressions and say nothing of unseen ones.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

FLOORS = {
    "records": {"name_f1": 0.98, "cell_f1": 0.975},
    "sites": {"name_f1": 0.98, "cell_f1": 0.94},
    "sets --every 4": {"map": 0.75, "cut_f1": 0.7},
    "fresh --every 3": {"map": 0.78, "cut_f1": 0.68},
    "fresh --fill --every 3": {"cell_precision": 0.95, "cell_recall": 0.95},
    "wide --every 6": {"ap@200": 0.68, "cut_f1": 0.58},
    "domains --every 4": {"ap@200": 0.65, "cut_f1": 0.22},
    "classes --every 3": {"ap@1000": 0.65},
    "categories --every 2": {"map": 0.64},
}


def shortfalls(bench, index, suite, floors):
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "figures.json")
        subprocess.run([sys.executable, bench / "run.py", *suite.split(), "--index", index, "--json", path], check=True)
        figures = json.loads(path.read_text(encoding="utf-8"))
    for name, floor in floors.items():
        if (found := figures["summary"]["all"].get(name, 0)) < floor:
            yield f"{suite}: {name} is {found:.3f}, under its floor of {floor}"
    yield from (f"{task['id']} failed: {task['error']}" for task in figures["tasks"] if task["error"])


if __name__ == "__main__":
    bench, index = map(Path, sys.argv[1:])
    if found := [line for suite, floors in FLOORS.items() for line in shortfalls(bench, index, suite, floors)]:
        sys.exit("\n".join(found))
    print("Every floor is met.")
