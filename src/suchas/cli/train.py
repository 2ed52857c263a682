"""`suchas train`, and the options by which it and `suchas evaluate` take a query and its labels."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import click

from suchas import userfiles
from suchas.cli.output import note, say
from suchas.cli.progress import show_progress
from suchas.cli.web_options import web_options
from suchas.errors import SuchasError, require
from suchas.export import atomic
from suchas.model import Progress, Seed

if TYPE_CHECKING:
    from suchas.collection import Sources
    from suchas.review import Review
    from suchas.search import Query
    from suchas.sources.web.settings import WebSettings


@dataclass(frozen=True)
class Question:
    """A query and its labels, as the command line gives them."""

    names: tuple[str, ...]
    seed_files: tuple[str, ...]
    sources: tuple[str, ...]
    about: str | None
    negatives: tuple[str, ...]
    top: int | None
    label_files: tuple[str, ...]
    review: str | None
    preset: str | None
    model: str | None
    web: WebSettings

    @property
    def inputs(self) -> list[str]:
        return [*self.seed_files, *self.label_files, *self.sources, *filter(None, [self.review, self.model])]

    @property
    def has_labels(self) -> bool:
        return bool(self.label_files or self.review)

    @functools.cached_property
    def reviewed(self) -> Review:
        from suchas.review import Review, read_review

        return read_review(self.review) if self.review else Review()

    @functools.cached_property
    def seeds(self) -> list[Seed]:
        """A review's accepted rows are labels here, not examples as they are for `suchas expand`."""
        given = [seed for path in self.seed_files for seed in userfiles.read_seeds(path, note)]
        kept = [seed for seed in self.reviewed.query.seeds if seed.name not in self.reviewed.negatives]
        return userfiles.as_seeds([*given, *self.names, *kept])

    def labels(self) -> dict[str, bool]:
        """A later file overrules an earlier one."""
        files = [userfiles.read_labels(path, note) for path in self.label_files]
        return {name: member for labels in (self.reviewed.labels(), *files) for name, member in labels.items()}

    def open(self, progress: Progress) -> tuple[Query, Sources]:
        from suchas import api

        if not self.seeds:
            raise click.UsageError("Name at least two examples, or give them with --seeds.")
        query = api.make_query(self.seeds, self.about or self.reviewed.about, self.negatives, self.top)
        sources = list(self.sources)
        if not sources and self.review and self.reviewed.query.source == "demo":
            from suchas.demo import PAGES

            sources = [str(PAGES)]
        if not sources and self.review and self.reviewed.query.source != "web":
            raise click.UsageError(f"{self.review} does not hold its sources. Name them with --from.")
        return query, api.sources_for(query, sources or None, self.web, progress)


_OPTIONS = (
    click.argument("names", nargs=-1, metavar="[NAME]..."),
    click.option("--seeds", "seed_files", multiple=True, metavar="FILE", help="Examples, with any attributes."),
    click.option(
        "--from",
        "sources",
        multiple=True,
        metavar="SOURCE",
        help="A file, folder, URL or index to read. Repeat it for more. Without it, the web is searched.",
    ),
    click.option("--about", metavar="TEXT", help='What the set is, such as "African countries".'),
    click.option("--not", "negatives", multiple=True, metavar="NAME", help="A near miss."),
    click.option("--top", type=click.IntRange(min=1), metavar="N", help="Search as deep as for the N best."),
    click.option(
        "--labels", "label_files", multiple=True, metavar="FILE", help='Names with yes or no in a column "label".'
    ),
    click.option("--review", metavar="FILE", help='The query and the labels that "suchas serve" saved.'),
)


def question_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add a query's options to a command that has --preset and --model. It receives them all as `question`."""

    @functools.wraps(function)
    def with_question(**options: Any) -> Any:
        question = Question(**{each.name: options.pop(each.name) for each in fields(Question)})
        if [*question.seed_files, *question.label_files].count("-") > 1:
            raise click.UsageError('Standard input can be read once. Give "-" to only one option.')
        return function(question=question, **options)

    return functools.reduce(lambda command, option: option(command), reversed(_OPTIONS), web_options(with_question))


def check_output(path: str, inputs: Sequence[str]) -> None:
    """Fail now, not after the work, if `path` could not be written or is one of `inputs`."""
    atomic.check_writable(path)
    if os.path.isfile(path) and any(os.path.exists(each) and os.path.samefile(path, each) for each in inputs):
        raise SuchasError(f'"{path}" is one of the inputs, and would be lost. Choose another name.')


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
    check_output(output, [*files, *question.sources])
    with show_progress() as progress:
        train_general(files, question.sources, output, hold_out=hold_out, progress=progress)
    note(f"Wrote {output}" + (f", and the held-out rankers in {hold_out}." if hold_out else "."))
