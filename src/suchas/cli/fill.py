"""`suchas fill`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import suchas
from suchas import userfiles
from suchas.cli.expand import opened_without
from suchas.cli.output import Output, note, output_options
from suchas.cli.progress import show_progress
from suchas.cli.query_options import as_typed
from suchas.cli.web_options import web_options

if TYPE_CHECKING:
    from suchas.sources.web.settings import WebSettings


@click.command("fill")
@click.argument("file", metavar="FILE")
@click.option(
    "--from",
    "sources",
    multiple=True,
    metavar="SOURCE",
    help="A file, folder, URL or index to read. Repeat it for more. Without it, the web is searched.",
)
@click.option("--about", type=as_typed, metavar="TEXT", help='What the rows are, such as "US states".')
@click.option("--explain", metavar="NAME", help="Say where the cells of NAME come from, or why they are blank.")
@output_options
@web_options
def command(
    *, file: str, sources: tuple[str, ...], about: str | None, explain: str | None, output: Output, web: WebSettings
) -> None:
    """Fill the blank cells of a sheet. Every row comes back in its place, and no filled cell changes.

    FILE is CSV, TSV, xlsx, JSON or JSON Lines; "-" is standard input. Two filled rows show best what a column
    holds, but a heading alone will do.

    \b
      suchas fill states.csv --from my.index -o filled.xlsx
      suchas fill states.csv --from saved-pages/ --explain Maine

    Results go to standard output, and the count for each column to standard error.
    """
    if output.format == "quickstatements":
        raise click.UsageError('QuickStatements needs each entity\'s Wikidata item, which "suchas category" looks up.')
    output.check(inputs=[file, *sources])
    rows = userfiles.read_rows(file, note)
    with show_progress() as progress:
        opened = opened_without([file], sources, web, progress)
        result = suchas.fill(rows, sources=opened, about=about, web=web, progress=progress)
    used = result.report.sources_used
    output.show(
        result, explain, f"{len(result):,} row{'s' * (len(result) != 1)}, from {used:,} source{'s' * (used != 1)}."
    )
