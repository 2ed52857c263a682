"""Build an index, or bring one up to date with its sources."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from suchas.errors import SuchasError
from suchas.index.build.builder import Builder, nothing_to_index
from suchas.index.build.cluster import Cluster
from suchas.index.build.folder import check_usable, claim
from suchas.index.build.inputs import list_request
from suchas.index.build.migration import migrate
from suchas.index.build.plan import Plan, newest_plan
from suchas.index.build.processes import Processes, default_workers
from suchas.index.build.revise import revise
from suchas.index.build.running import NO_SPACE
from suchas.index.manifest import FORMAT_VERSION, DamagedIndexError, IndexInfo, Manifest, is_index, last_manifest
from suchas.model import Progress, no_progress
from suchas.sources.files.locations import INDEX_MARKER, explain, is_url

Sources = str | Path | Iterable[str | Path]


def build_index(
    sources: Sources,
    into: str | Path,
    *,
    queries: Sources = (),
    workers: int | None = None,
    cluster: str | None = None,
    prune: bool = False,
    leads_only: bool = False,
    progress: Progress = no_progress,
) -> IndexInfo:
    """Index files, folders, globs, path lists and fsspec URLs into the folder `into`, or add them to the index there.

    `queries` are query logs. `workers` is a number of local processes; `cluster` is the address of a Dask scheduler.
    `prune` drops the files that earlier builds indexed and this one does not name. `leads_only` keeps
    only the leads, infoboxes, lists and tables of documents, now and in later updates. A stopped build resumes.
    """
    _check_options(into, workers, cluster)
    folder = Path(os.path.abspath(os.path.expanduser(into)))
    try:
        check_usable(folder)
        _last_build(folder, leads_only)  # refuse what cannot be updated before anything is written
        progress("Listing files")
        request = list_request(_each(sources), _each(queries), folder)
        if not request.files:
            raise SuchasError(nothing_to_index(request.skipped))
        pool = Cluster(cluster) if cluster else Processes(workers or default_workers())
        with closing(pool), claim(folder) as scratch:
            if isinstance(pool, Cluster):
                pool.prepare([str(folder / INDEX_MARKER), *request.samples], lambda: progress("Waiting for workers"))
            builder = Builder(folder, scratch, pool, progress)
            old, last = _last_build(folder, leads_only)
            if old and old.info.version < FORMAT_VERSION:
                last = Plan.read(migrate(builder, old).plan)
            builder.check_shards()
            revision = revise(last, request, builder.look, builder.shards, prune)
            return builder.build(*revision).info
    except OSError as error:
        advice = "Free some space" if error.errno in NO_SPACE else "Mend that"
        raise SuchasError(
            f'Cannot write the index "{into}": {explain(error)}. {advice} and run the command again: '
            "finished shards are kept."
        ) from error


def _check_options(into: str | Path, workers: int | None, cluster: str | None) -> None:
    if into == "" or is_url(str(into)):
        raise SuchasError(f'An index is a folder, and "{into}" is not a path. Mount remote storage and give its path.')
    if workers is not None and workers < 1:
        raise SuchasError(f"{workers} workers cannot build anything. Give 1 or more.")
    if workers and cluster:
        raise SuchasError("A cluster brings its own workers. Give either the workers or the cluster.")


def _each(sources: Sources) -> Iterable[str | Path]:
    return [sources] if isinstance(sources, str | os.PathLike) else sources


def _last_build(folder: Path, leads_only: bool) -> tuple[Manifest | None, Plan]:
    """A damaged manifest is no loss, so long as a plan is whole."""
    try:
        manifest = last_manifest(folder) if is_index(folder) else None
        last = Plan.read(manifest.plan, manifest.info.version) if manifest else Plan(leads_only=leads_only)
    except DamagedIndexError:
        manifest, last = None, newest_plan(folder)
    if leads_only and not last.leads_only:
        raise SuchasError(f'The index "{folder}" holds whole documents. To keep only leads, build into a new folder.')
    return manifest, last
