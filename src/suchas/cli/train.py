"""`suchas train`."""

from __future__ import annotations

import glob
import os

import click

from suchas.cli.output import check_output, note, say
from suchas.cli.progress import show_progress
from suchas.cli.question import Question, question_options
from suchas.errors import SuchasError, require
from suchas.export import atomic


@click.command("train")
@question_options
@click.option("--sample", type=click.IntRange(min=1), metavar="N", help="Write N candidates to label, as CSV.")
@click.option("--preset", metavar="NAME", help="b4 or es-all: fit the paper's ranker instead of refining the default.")
@click.option("--model", metavar="FILE", help="Refine this ranker instead of the default.")
@click.option("--tasks", multiple=True, metavar="FILE...", help="Retrain the default ranker from these task files.")
@click.option("--hold-out", metavar="DIR", help="With --tasks: also write each class a ranker that never saw it.")
@click.option("-o", "--output", metavar="FILE", help="Where the ranker or the sample goes.")
def command(
    *, question: Question, sample: int | None, tasks: tuple[str, ...], hold_out: str | None, output: str | None
) -> None:
    """Train a ranker on your own labels.

    \b
    Draw candidates, fill in their column "label", train, and use the ranker:
      suchas train Ghana Kenya --from my.index --sample 100 -o labels.csv
      suchas train Ghana Kenya --from my.index --labels labels.csv -o ranker.txt
      suchas expand Ghana Kenya --from my.index --model ranker.txt
    \b
    From the decisions of "suchas serve":
      suchas train --review suchas-review.jsonl --from my.index -o ranker.txt
    \b
    The default ranker, from classes whose members are known:
      suchas train --tasks sets.jsonl classes.jsonl --from my.index -o ranker.txt
    """
    if hold_out and not tasks:
        raise click.UsageError("--hold-out goes with --tasks.")
    if sample and not tasks:
        _write_sample(question, sample, output)
    elif not tasks and not question.has_labels:
        raise click.UsageError("Give labels with --labels or --review. To get names to label, use --sample 100.")
    elif output in (None, "-"):
        raise click.UsageError("Name the file for the ranker, as in: -o ranker.txt")
    elif tasks:
        _train_general(question, [*tasks, *question.names], sample, hold_out, output)
    else:
        _train_class(question, output)


def _write_sample(question: Question, count: int, output: str | None) -> None:
    from suchas.training.sampling import labelling_sheet, sample_candidates

    if output not in (None, "-"):
        atomic.check_writable(output)
        if not output.lower().endswith(".csv") and os.path.splitext(output)[1]:
            raise click.UsageError(f'The sample is CSV, so give -o a name such as "labels.csv", not "{output}".')
        if os.path.isfile(os.path.expanduser(output)):
            raise SuchasError(f'"{output}" exists, and any labels in it would be lost. Give -o another name.')
    labelled = question.labels()
    with show_progress() as progress:
        query, sources = question.open(progress)
        drawn = sample_candidates(
            query,
            sources,
            count,
            preset=question.preset,
            model=question.model,
            skip=labelled,
            note=note,
            progress=progress,
        )
    if output in (None, "-"):
        say(labelling_sheet(drawn))
    else:
        atomic.write_atomically(output, labelling_sheet(drawn))
    note(
        f"Drew {len(drawn):,} candidates{', which is all there are' * (len(drawn) < count)}. Write yes or no under "
        '"label", then run this command again with --labels FILE in place of --sample.'
    )


def _train_class(question: Question, output: str) -> None:
    from suchas.training.per_class import train_class

    require("lightgbm", "train", "Training a ranker")
    check_output(output, question.inputs)
    labels = question.labels()
    with show_progress() as progress:
        query, sources = question.open(progress)
        importances = train_class(
            query, sources, labels, output, preset=question.preset, model=question.model, note=note, progress=progress
        )
    chief = ", ".join(list(importances)[:3])
    learned = f"It learned most from {chief}." if chief else "The labels added nothing to it."
    note(f'Wrote {output}. {learned} Pass it to "suchas expand" as --model.')


def _train_general(question: Question, files: list[str], sample: int | None, hold_out: str | None, output: str) -> None:
    from suchas.training.general import train_general

    asked = question.seed_files, question.about, question.negatives, question.top, question.preset, question.model
    if any(asked) or question.has_labels or sample:
        raise click.UsageError("Task files hold their own queries, so --tasks takes only --from, --hold-out and -o.")
    if not question.sources:
        raise click.UsageError("Name the corpus that the tasks are put to, as in: --from my.index")
    held_out = glob.glob(os.path.join(glob.escape(hold_out), "*.txt")) if hold_out else []
    for path in (output, *held_out):
        check_output(path, [*files, *question.sources])
    with show_progress() as progress:
        train_general(files, question.sources, output, hold_out=hold_out, progress=progress)
    note(f"Wrote {output}" + (f", and the held-out rankers in {hold_out}." if hold_out else "."))
