"""Our counterparts of Pennacchiotti and Pantel's tables 3 to 5: python benchmarks/ensemble.py TASKS INDEX.

For each of the paper's classes, 500 judged candidates of the two prose extractors are drawn, labelled from the task
file and cross-validated in ten folds.
"""

import argparse
import gzip
import json
import random
import sys
from pathlib import Path
from statistics import mean

from suchas import open_sources
from suchas.api import make_query
from suchas.arrays.ragged import find
from suchas.evaluation import cross_validate
from suchas.evaluation.report import figure, table
from suchas.pipeline.passes import propose
from suchas.query.search import Search
from suchas.systems import ensemble_system
from suchas.text.folding import key

SAMPLE = 500
DEPTH = 30_000
SIGNIFICANT = 0.05


def read_lines(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [line.strip() for line in lines]


def draw_labels(task, query, sources, judged):
    """The labels of a sample, and the numbers of candidates and of judged ones that it was drawn from."""
    (corpus,) = sources.corpora
    candidates = propose(Search(query, corpus), ensemble_system("es-all")).terms
    skipped = {key(name) for name in (*task["unsure"], *(seed.name for seed in query.seeds))}
    proposed = find(candidates, corpus.terms(judged)) >= 0
    names = {key(name): name for name, found in zip(judged, proposed, strict=True) if found}
    pool = sorted(name for folded, name in names.items() if folded not in skipped)
    members = set(map(key, task["positives"]))
    drawn = random.Random(0).sample(pool, min(SAMPLE, len(pool)))
    return {name: key(name) in members for name in drawn}, len(candidates), len(pool)


def marked(trial, found):
    """† is better than B3 at the 0.95 level, and ‡ better than both B3 and B4."""
    beats = [
        trial.average_precision > base.average_precision and trial.p_value(base) < SIGNIFICANT
        for base in (found.systems["B3"], found.systems["B4"])
    ]
    if trial in (found.systems["B1"], found.systems["B2"]):  # they rank other names, so a gap would mean little
        beats = [False]
    return figure(trial.average_precision) + ("‡" if all(beats) else "†" if beats[0] else " ")


def systems_table(results):
    header = ["System", *(f"{name} {measure}" for name in results for measure in ("AP", "cov.")), "MAP"]
    rows = []
    for system in next(iter(results.values())).systems:
        trials = [(found.systems[system], found) for found in results.values()]
        cells = [cell for trial, found in trials for cell in (marked(trial, found), f"{trial.coverage:.0%}")]
        rows.append([system, *cells, figure(mean(trial.average_precision for trial, _ in trials))])
    return table(header, rows)


def ablations_table(results):
    rows = []
    for name in ("B3", "B4", *next(iter(results.values())).ablations, "ES-all"):
        trials = [({**found.systems, **found.ablations}[name], found) for found in results.values()]
        rows.append([name, *(marked(*pair) for pair in trials), figure(mean(t.average_precision for t, _ in trials))])
    return table(["Features", *results, "MAP"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, help="the folder with classes.jsonl.gz and judged-names.txt.gz")
    parser.add_argument("index", type=Path)
    parser.add_argument("--models", type=Path, help="held-out rankers, to stand for the default: a class gets UNIT.txt")
    args = parser.parse_args()
    sources, judged = open_sources(args.index), read_lines(args.tasks / "judged-names.txt.gz")
    results, samples = {}, []
    for task in map(json.loads, read_lines(args.tasks / "classes.jsonl.gz")):
        if task["group"] == "paper":
            print(task["id"], file=sys.stderr)
            query = make_query(task["seeds"], task["about"], top=DEPTH)
            labels, *counts = draw_labels(task, query, sources, judged)
            model = args.models and args.models / f"{task['unit']}.txt"
            found = results[task["id"]] = cross_validate(query, sources, labels, model=model)
            figures = [f"{count:,}" for count in (*counts, found.members, found.others)]
            samples.append([task["id"], *figures, ", ".join(list(found.importances)[:4])])
    print(table(["Class", "Candidates", "Judged", "Yes", "No", "ES-all's most important features"], samples))
    print("\n" + systems_table(results), ablations_table(results), marked.__doc__, sep="\n\n")
    if not args.models:
        print("The default ranker may have been trained on these classes; --models gives held-out figures.")


if __name__ == "__main__":
    main()
