"""`suchas category`."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

import click

import suchas
from suchas import userfiles
from suchas.cli import expand
from suchas.cli.expand import opened_without
from suchas.cli.output import Output, note, output_options
from suchas.cli.progress import show_progress
from suchas.cli.query_options import as_typed
from suchas.cli.web_options import web_options
from suchas.export.rows import status_text

if TYPE_CHECKING:
    from suchas.result import Result
    from suchas.sources.web.settings import WebSettings

_AS_IN_EXPAND = {
    *("sources", "about", "negatives", "exclude_files", "top", "all_columns"),
    *("explain", "review", "preset", "model"),
}


@click.command("category", params=[each for each in expand.command.params if each.name in _AS_IN_EXPAND])
@click.argument("category", type=as_typed)
@click.option(
    "--wiki",
    metavar="CODE|URL|PATH",
    help="A Wikipedia's language code, the address of an api.php, an XML dump, or an index of one. Default: en.",
)
@click.option(
    "--depth", type=click.IntRange(min=0), default=0, metavar="N", help="Count N levels of subcategories as members."
)
@click.option("--wordnet", metavar="PATH", help="A WordNet whose synonyms serve as variants of the members' names.")
@output_options
@web_options
def command(
    *,
    category: str,
    sources: tuple[str, ...],
    exclude_files: tuple[str, ...],
    explain: str | None,
    wiki: str | None,
    output: Output,
    web: WebSettings,
    **options: Any,
) -> None:
    """Find what a Wikipedia category lacks. CATEGORY is its title or its address.

    \b
      suchas category "MGM animated short films"
      suchas category https://de.wikipedia.org/wiki/Kategorie:Staat_in_Afrika
      suchas category "Fields Medalists" --wiki my.index

    Each row has a status. What the category lacks comes first, and its members last.
    """
    from suchas.sources.wiki import locate

    files = (wiki, options["wordnet"], options["review"], options["model"])
    output.check(inputs=[*exclude_files, *sources, *filter(None, files)])
    wiki = locate.DEFAULT_WIKI if wiki is None else wiki
    exclude = [name for path in exclude_files for name in userfiles.read_names(path, note)]
    if not web.contact and locate.is_wikipedia(locate.split_category(category, wiki)[1]):
        # Said before the run, since it explains the wait.
        note("Wikipedia allows few requests a minute to unnamed clients. For a faster run, add --contact YOUR-EMAIL.")
    with show_progress() as progress:
        options |= {"sources": opened_without(exclude_files, sources, web, progress), "exclude": exclude}
        result = suchas.expand_category(category, wiki=wiki, web=web, progress=progress, **options)
    output.show(result, explain)
    if explain is None and len(result):
        note(_tally(result))


def _tally(result: Result) -> str:
    counts = Counter(map(status_text, result))
    return "Statuses: " + ", ".join(f"{status} {count:,}" for status, count in counts.items()) + "."
