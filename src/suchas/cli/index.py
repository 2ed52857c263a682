"""`suchas index`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from suchas.cli.progress import show_progress
from suchas.export.controls import one_line

if TYPE_CHECKING:
    from suchas.index.manifest import IndexInfo

_SHOWN_SKIPS = 10


@click.command("index")
@click.argument("sources", metavar="SOURCE...", nargs=-1)
@click.option("--into", metavar="DIR", help="The index's folder: a new one, or an index to add to.")
@click.option("--queries", metavar="PATH", multiple=True, help="A query log, or a folder of them. May be repeated.")
@click.option("--workers", metavar="N", type=click.IntRange(min=1), help="Processes to use. Default: one a core.")
@click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler, such as tcp://host:8786.")
@click.option("--prune", is_flag=True, help="Drop the indexed files that this command does not name.")
@click.option("--leads-only", is_flag=True, help="Keep only leads, infoboxes, lists and tables, for a smaller index.")
@click.option("--info", is_flag=True, help="Say what an index holds, and change nothing.")
def command(
    sources: tuple[str, ...],
    into: str | None,
    queries: tuple[str, ...],
    workers: int | None,
    cluster: str | None,
    prune: bool,
    leads_only: bool,
    info: bool,
) -> None:
    """Read a corpus once, so that each question takes a moment.

    A SOURCE is a file, a folder, a quoted pattern, a Common Crawl list of paths or an fsspec URL. Files may be pages,
    texts, tables, PDF and Word documents, JSON Lines, Parquet, WARC, WACZ, ZIM or MediaWiki dumps, plain or compressed.
    Run it again to add new and changed files, to resume a build that was stopped, or to repair a damaged index.

    \b
      suchas index pages/ enwiki.xml.bz2 --into my.index
      suchas index --info my.index
      suchas expand Ghana Kenya --from my.index
    """
    if info:
        from suchas.index.manifest import read_manifest

        folders = [*sources, *filter(None, [into])]
        if len(folders) != 1 or queries or prune or leads_only:
            raise click.UsageError("--info takes one index and nothing else: suchas index --info DIR")
        _describe(read_manifest(folders[0]).info)
        return
    if not (sources or queries) or not into:
        raise click.UsageError("Name what to read and where to put it: suchas index SOURCE... --into DIR")
    if workers and cluster:
        raise click.UsageError("A cluster brings its own workers. Give either --workers or --cluster.")
    from suchas.index.build.update import build_index

    with show_progress() as progress:
        built = build_index(
            sources,
            into,
            queries=queries,
            workers=workers,
            cluster=cluster,
            prune=prune,
            leads_only=leads_only,
            progress=progress,
        )
    _describe(built)
    _report_changes(built)


def _describe(info: IndexInfo) -> None:
    from suchas.index.manifest import SKIPPED_FILE

    rows = {
        "index": str(info.folder),
        "built": f"{info.built} by suchas {info.built_by}, format version {info.version}",
        "files": f"{info.files:,}",
        **{name: f"{count:,}" for name, count in info.counts.items() if count},
        **({"keeps": "leads, infoboxes, lists and tables"} if info.leads_only else {}),
        "shards": f"{info.shards:,}",
        "size": f"{info.bytes / 1e6:,.1f} MB",
        "skipped": f"{info.skipped_count:,}",
    }
    for name, value in rows.items():
        click.echo(f"{name:<9}{one_line(value)}")
    for entry in info.skipped[:_SHOWN_SKIPS]:
        click.echo("  " + one_line(f"{entry.source}: {entry.reason}"))
    if info.skipped_count > _SHOWN_SKIPS:
        click.echo("  " + one_line(f"and {info.skipped_count - _SHOWN_SKIPS:,} more: see {info.folder / SKIPPED_FILE}"))


def _report_changes(info: IndexInfo) -> None:
    counts = asdict(info.changes)
    absent, documents = counts.pop("absent"), counts.pop("absent_documents")
    click.echo("Files: " + ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) + ".", err=True)
    if absent:
        click.echo(
            f"Documents that no longer have a file: {documents:,}, from {absent:,} file{'s' * (absent > 1)}. They stay "
            "in the index. To drop them, name all the sources that you want to keep and add --prune.",
            err=True,
        )
