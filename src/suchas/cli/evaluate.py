"""`suchas evaluate`."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import click

import suchas
from suchas import userfiles
from suchas.cli.output import check_output, note, say
from suchas.cli.progress import show_progress
from suchas.cli.query_options import check_standard_input
from suchas.cli.question import Question, question_options
from suchas.errors import SuchasError, require
from suchas.export.atomic import write_atomically
from suchas.model import Entity
from suchas.userfiles.content import decode, read_bytes
from suchas.userfiles.seeds import name_key

if TYPE_CHECKING:
    from suchas.evaluation import Comparison

_SHALLOWEST = 100


def _parse_ranks(ctx: click.Context, param: click.Parameter, texts: Sequence[str]) -> list[int]:
    ranks = " ".join(texts).replace(",", " ").split()
    if not all(rank.isdecimal() and len(rank) < 10 and int(rank) for rank in ranks):
        raise click.BadParameter("give whole numbers from 1 up, such as 10,50,100.")
    return list(map(int, ranks))


@click.command("evaluate")
@question_options
@click.option("--gold", metavar="FILE", help="The true members, with any aliases and attributes.")
@click.option("--result", metavar="FILE", help="With --gold: score this saved result instead of running the query.")
@click.option("--at", "ranks", multiple=True, callback=_parse_ranks, metavar="K,...", help="With --gold: the ranks.")
@click.option("--preset", metavar="NAME", help="With --gold: one of the papers' systems.")
@click.option("--model", metavar="FILE", help='A ranker made by "suchas train", in place of the default.')
@click.option("--no-ablations", is_flag=True, help="With labels: compare only the systems, which is much quicker.")
@click.option("--plot", metavar="FILE.svg", help="Draw precision at rank.")
@click.option("--format", type=click.Choice(["table", "json"], case_sensitive=False), default="table")
def command(
    *,
    question: Question,
    gold: str | None,
    result: str | None,
    ranks: list[int],
    no_ablations: bool,
    plot: str | None,
    format: str,
) -> None:
    """Measure a result against a gold list, or compare systems on your labels.

    \b
    Precision, recall, AP and coverage, of a query or of a saved result:
      suchas evaluate Ghana Kenya --from my.index --gold africa.csv
      suchas evaluate --result found.json --gold africa.csv --at 10,50
    \b
    Cross-validation, feature ablations and importances:
      suchas evaluate Ghana Kenya --from my.index --labels labels.csv --plot precision.svg
    """
    _check_usage(question, gold, result, ranks, plot)
    from suchas.evaluation import precision_plot, report, score_against

    if plot:
        check_output(plot, [*question.inputs, *filter(None, [gold, result])])
    curves: Mapping[str, Sequence[float]]
    if gold:
        members = userfiles.read_gold(gold, note)
        depth = max([2 * len(members), *ranks])
        entities = _read_result(result, question) if result else _run(question, depth, gold)
        scores = score_against(entities, members, ranks)
        if scores.returned and not scores.coverage:
            note(f"No name in the result is in {gold}. Check that it lists this set, spelled as the sources spell it.")
        text, plain, curves = report.describe_gold(scores), scores.to_dict(), {"Result": scores.precisions}
    else:
        found = _compare(question, not no_ablations)
        text, plain = report.describe_comparison(found), found.to_dict()
        curves = {name: trial.precisions for name, trial in found.systems.items()}
    say(json.dumps({"schema": 1, **plain}, indent=2) + "\n" if format == "json" else text)
    if plot:
        write_atomically(plot, precision_plot(curves).encode())
        note(f"Wrote {plot}.")


def _check_usage(question: Question, gold: str | None, result: str | None, ranks: list[int], plot: str | None) -> None:
    if (gold and question.label_files) or (not gold and not question.has_labels):
        raise click.UsageError("Give either --gold, with the true members, or --labels, with yes or no for some names.")
    if not gold and (result or ranks or question.preset):
        raise click.UsageError("--result, --at and --preset go with --gold. With labels, all the systems are compared.")
    if result and (question.sources or question.preset or question.model or question.top or question.about):
        raise click.UsageError("--result is scored as it stands. Leave it out to run the query.")
    check_standard_input(gold, result, *question.seed_files)
    if plot and not plot.lower().endswith(".svg"):
        raise click.UsageError(f'The plot is SVG, so give --plot a name such as "precision.svg", not "{plot}".')


def _run(question: Question, depth: int, gold: str) -> Sequence[Entity]:
    """The query's result, far enough past the cut-off to show how the rest is ranked."""
    with show_progress() as progress:
        query, sources = question.open(progress, gold)
        result = suchas.expand(
            query.seeds,
            sources=sources,
            about=query.about,
            top=query.top or max(depth, _SHALLOWEST) + len(query.seeds),
            negatives=query.negatives,
            preset=question.preset,
            model=question.model,
            all_columns=True,
            progress=progress,
        )
    for sentence in result.report.notes:
        note(sentence)
    return result.entities


def _read_result(path: str, question: Question) -> list[Entity]:
    """Our own JSON, or any list or table in rank order. Names that the command gives as examples are seeds in it."""
    try:
        content = read_bytes(path)
    except SuchasError as error:
        raise SuchasError(f'Cannot read "{path}": {error}') from error
    data = None
    with suppress(ValueError, RecursionError, SuchasError):
        data = json.loads(decode(content))
    if isinstance(data, dict) and "entities" in data:
        entities = list(suchas.Result.from_dict(data))
    elif path == "-":
        raise SuchasError("On standard input, --result takes what `--format json` prints. Save any other form first.")
    else:
        if not question.seeds:
            note(f"{path} is read as a plain ranked list. Name its seeds too, so that they count neither way.")
        entities = [
            Entity(row.name, 1.0, row.aliases, attributes=row.cells()) for row in userfiles.read_gold(path, note)
        ]
    seeds = {name_key(seed.name) for seed in question.seeds}
    return [replace(entity, seed=True) if name_key(entity.name) in seeds else entity for entity in entities]


def _compare(question: Question, ablations: bool) -> Comparison:
    from suchas.evaluation import cross_validate

    require("lightgbm", "train", "Cross-validation")  # before the sources are read
    labels = question.labels()
    with show_progress() as progress:
        query, sources = question.open(progress)
        return cross_validate(
            query, sources, labels, model=question.model, ablations=ablations, note=note, progress=progress
        )
