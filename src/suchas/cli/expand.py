"""`suchas expand`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

import suchas
from suchas import userfiles
from suchas.cli.output import Output, note, output_options
from suchas.cli.progress import show_progress
from suchas.cli.query_options import check_standard_input, query_options
from suchas.cli.web_options import web_options
from suchas.model import Progress, Seed
from suchas.sources.files.locations import is_on_web

if TYPE_CHECKING:
    from suchas.query.sources import SourceLike
    from suchas.sources.web.settings import WebSettings

_FILE_ENDINGS = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".txt", ".md", ".html", ".htm", ".gz", ".index")


@click.command("expand")
@query_options
@click.option("--exclude", "exclude_files", multiple=True, metavar="FILE", help="Hide the names in this file.")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    help="The N best, whatever they score. By default the list ends where the set does, at a score of 0.5.",
)
@click.option("--all-columns", is_flag=True, help="Show every attribute found, not only the well-filled ones.")
@click.option("--explain", metavar="NAME", help="Say why NAME ranks where it does, or why it is absent.")
@click.option("--review", metavar="FILE", help='Apply the decisions saved by "suchas serve".')
@click.option("--preset", metavar="NAME", help="One of the papers' systems, such as bing or es-all.")
@click.option("--model", metavar="FILE", help='A ranker made by "suchas train".')
@output_options
@web_options
def command(
    *,
    names: tuple[str, ...],
    seed_files: tuple[str, ...],
    sources: tuple[str, ...],
    exclude_files: tuple[str, ...],
    explain: str | None,
    review: str | None,
    output: Output,
    web: WebSettings,
    **options: Any,
) -> None:
    """Name two or more things; get the rest of the set as a ranked table.

    \b
    From saved pages, or from one address:
      suchas expand Ghana Kenya --from saved-pages/
      suchas expand Ghana Kenya --from https://example.org/countries
    \b
    Rows as examples; their columns are filled for every new row:
      suchas expand --seeds two-rows.csv --from my.index -o countries.xlsx
    \b
    Steer it, and ask why:
      suchas expand France Italy --about "EU members" --not Norway --from my.index
      suchas expand France Italy --from my.index --explain Malta

    Results go to standard output, and notes to standard error.
    """
    _check_usage(names, seed_files, exclude_files, review)
    if output.format == "quickstatements":
        raise click.UsageError('QuickStatements needs each entity\'s Wikidata item, which "suchas category" looks up.')
    output.check(inputs=[*seed_files, *exclude_files, *sources, *filter(None, [review, options["model"]])])
    seeds: list[str | Seed] = [seed for path in seed_files for seed in userfiles.read_seeds(path, note)]
    exclude = [name for path in exclude_files for name in userfiles.read_names(path, note)]
    with show_progress() as progress:
        opened = opened_without([*seed_files, *exclude_files], sources, web, progress)
        options |= {"exclude": exclude, "review": review, "web": web, "progress": progress}
        result = suchas.expand([*seeds, *names], sources=opened, **options)
    output.show(result, explain)


def opened_without(
    user_files: Sequence[str], sources: Sequence[str], web: WebSettings, progress: Progress
) -> Sequence[SourceLike] | None:
    """The value for `sources=`. A file of seeds or of names to exclude is no source, even in a source folder."""
    if not (user_files and sources):
        return sources or None
    return [suchas.open_sources(sources, web=web, progress=progress, without=user_files)]


def _check_usage(
    names: tuple[str, ...], seed_files: tuple[str, ...], exclude_files: tuple[str, ...], review: str | None
) -> None:
    if not (names or seed_files or review):
        raise click.UsageError("Name at least two examples, as in: suchas expand Ghana Kenya --from pages/")
    check_standard_input(*seed_files, *exclude_files)
    # A mistaken path would otherwise be sent to a search engine. It is also what `--from *.html` gives.
    for name in names:
        is_path = os.path.exists(name) and (os.sep in name or os.path.splitext(name)[1].lower() in _FILE_ENDINGS)
        if is_path or is_on_web(name):
            raise click.UsageError(
                f"{name!r} is a file or an address, not a name. Put --seeds before a file of examples, "
                "and --from before each source."
            )
