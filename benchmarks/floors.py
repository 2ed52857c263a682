"""Fail if the figures that the records benchmark wrote with --json are under their floors."""

import json
import sys
from pathlib import Path

FLOORS = {"name_f1": 0.98, "cell_f1": 0.975}


def shortfalls(figures):
    overall = figures["summary"]["all"]
    for name, floor in FLOORS.items():
        if overall.get(name, 0) < floor:
            yield f"{name} is {overall.get(name, 0):.4f}, under its floor of {floor}"
    for task in figures["tasks"]:
        if task["error"]:
            yield f"{task['id']} failed: {task['error']}"


if __name__ == "__main__":
    if found := list(shortfalls(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))):
        sys.exit("\n".join(found))
    print("Every floor is met.")
