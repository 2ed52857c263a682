"""Build or update an index: plan the parts, map each to shards, reduce the shards, and switch the manifest."""

from __future__ import annotations

import json
import math
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from suchas import limits
from suchas.errors import SuchasError
from suchas.index.build import inputs, plan
from suchas.index.build.cluster import Cluster
from suchas.index.build.folder import check_usable, claim, draft_in, publish, sweep, write_whole
from suchas.index.build.inputs import Input, Request, list_request, look_at
from suchas.index.build.mapping import Job, Receipt, map_part, receipts_of, shares_read
from suchas.index.build.plan import Part, Plan, digest
from suchas.index.build.processes import Inline, Processes, default_workers
from suchas.index.build.revise import revise
from suchas.index.build.running import NO_SPACE, Pool, run_calls
from suchas.index.build.stored import Stored
from suchas.index.manifest import (
    NAMED_SKIPS,
    PLANS,
    REDUCED,
    SHARDS,
    SKIPPED_FILE,
    Changes,
    IndexInfo,
    Manifest,
    last_manifest,
    render_manifest,
)
from suchas.model import Progress, Skipped, no_progress
from suchas.sources.files.locations import INDEX_MARKER, explain, is_url

Sources = str | Path | Iterable[str | Path]

_INLINE_BYTES = 2 * limits.MB
_FILES_IN_A_LOOK = 500
_URLS_IN_A_LOOK = 4
_MOST_TURNS = 8  # beyond this, unpacking the same stream again takes longer than the shards


def build_index(
    sources: Sources,
    into: str | Path,
    *,
    queries: Sources = (),
    workers: int | None = None,
    cluster: str | None = None,
    prune: bool = False,
    progress: Progress = no_progress,
) -> IndexInfo:
    """Index files, folders, globs, path lists and fsspec URLs into the folder `into`, or add them to the index there.

    `queries` are query logs. `workers` is a number of local processes; `cluster` is the address of a Dask scheduler.
    `prune` drops the files that earlier builds indexed and this one does not name. A stopped build resumes.
    """
    _check_options(into, workers, cluster)
    folder = Path(os.path.abspath(os.path.expanduser(into)))
    try:
        check_usable(folder)
        progress("Listing files")
        request = list_request(_each(sources), _each(queries), folder)
        if not request.files:
            raise SuchasError(_nothing(request.skipped))
        pool = Cluster(cluster) if cluster else Processes(workers or default_workers())
        with closing(pool), claim(folder) as scratch:
            if isinstance(pool, Cluster):
                pool.prepare([str(folder / INDEX_MARKER), *request.samples], lambda: progress("Waiting for workers"))
            return _Build(folder, scratch, pool, progress).run(request, prune)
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


def _nothing(skipped: Iterable[Skipped]) -> str:
    reasons = "".join(f' "{entry.source}": {entry.reason}.' for entry in islice(skipped, 3))
    return f"There is nothing to index.{reasons} Give HTML, text, Markdown, JSON Lines, WARC, WET or a MediaWiki dump."


@dataclass(frozen=True, slots=True)
class _Build:
    folder: Path
    scratch: Path
    pool: Pool
    progress: Progress

    def run(self, request: Request, prune: bool) -> IndexInfo:
        last = last_manifest(self.folder)
        revision = revise(Plan.read(last.plan) if last else Plan(), request, self._look, self.folder / SHARDS, prune)
        planned, changes = revision.plan, revision.changes
        receipts = self._map(planned.parts, revision.stored)
        shards = [receipt.shard(self.folder / SHARDS) for receipt in receipts if receipt.bytes]
        if not shards:
            raise SuchasError(_nothing(_skipped(planned, receipts)))
        reduced = self.folder / REDUCED / digest([shard.name for shard in shards])
        if not (last and last.reduced == reduced and last.info.bytes == _bytes(shards, reduced)):
            self._reduce(shards, reduced, self._pool_for(sum(part.weight for part in planned.parts)))
        manifest = self._commit(planned, changes, receipts, shards, reduced)
        # The last build's files stay until the next, for the queries that have just read its manifest.
        sweep(self.folder, filter(None, (manifest, last)), {part.key for part in planned.parts})
        return manifest.info

    def _pool_for(self, weight: float) -> Pool:
        return Inline() if weight < _INLINE_BYTES and not isinstance(self.pool, Cluster) else self.pool

    def _step(self, pool: Pool, step: str, function: Callable[..., Any], calls: Sequence[tuple]) -> list:
        def name(number: int) -> str:
            return f'step "{step}", call {number + 1} of {len(calls)}'

        return run_calls(pool, function, calls, name, lambda ended: self.progress(step, len(ended), len(calls)))

    def _look(self, files: Sequence[tuple[str, bool, Input | None]]) -> list[Input | Skipped]:
        size = _URLS_IN_A_LOOK if any(is_url(file[0]) for file in files) else _FILES_IN_A_LOOK
        calls = [(files[start : start + size], inputs.PART_BYTES) for start in range(0, len(files), size)]
        pool = self._pool_for(0) if len(calls) == 1 else self.pool
        return [found for batch in self._step(pool, "Looking at files", look_at, calls) for found in batch]

    def _map(self, parts: list[Part], stored: Mapping[str, list[Stored]]) -> list[Receipt]:
        shards = self.folder / SHARDS
        jobs = self._jobs([part for part in parts if receipts_of(part, shards) is None], stored)
        weights = [job.part.weight / job.turns for job in jobs]
        numbers = {job.name: number for number, job in enumerate(jobs)}
        total = sum(weights)

        def tick(ended: dict[int, None]) -> None:
            shares = {numbers[name]: share for name, share in shares_read(self.scratch)}
            for number in shares.keys() & ended.keys():
                (self.scratch / f"{jobs[number].name}.read").unlink()
            done = sum(weights[number] * share for number, share in (shares | dict.fromkeys(ended, 1.0)).items())
            self.progress("Reading", min(round(done), round(total)), round(total))

        run_calls(self._pool_for(total), map_part, [(job,) for job in jobs], lambda number: str(jobs[number]), tick)
        receipts = []
        for part in parts:
            found = receipts_of(part, shards)
            if found is None:
                raise SuchasError(
                    f"The shards of {part} are incomplete. Did it change meanwhile? Run the command again."
                )
            receipts += found
        return receipts

    def _jobs(self, parts: list[Part], stored: Mapping[str, list[Stored]]) -> list[Job]:
        """Largest first, so that the workers end together. A part larger than one worker's share gets several."""
        share = sum(part.weight for part in parts) / self.pool.size
        jobs = []
        for part in parts:
            turns = max(1, min(round(part.weight / share), math.ceil(part.weight / plan.SHARD_BYTES), _MOST_TURNS))
            own = {span.location: stored[span.location] for span in part.spans if span.location in stored}
            jobs += [
                Job(part, n, turns, plan.SHARD_BYTES, self.folder / SHARDS, self.scratch, own) for n in range(turns)
            ]
        return sorted(jobs, key=lambda job: -job.part.weight / job.turns)

    def _reduce(self, shards: list[Path], reduced: Path, pool: Pool) -> None:
        from suchas.index.build.reduce import reduce_shards

        draft = draft_in(self.scratch)
        draft.mkdir()
        reduce_shards(shards, draft, lambda step, function, calls: self._step(pool, step, function, calls))
        self.progress("Saving")
        shutil.rmtree(reduced, ignore_errors=True)  # damaged, or left by a build that stopped just short
        publish(draft, reduced)

    def _commit(
        self, planned: Plan, changes: Changes, receipts: list[Receipt], shards: list[Path], reduced: Path
    ) -> Manifest:
        counts: Counter[str] = Counter()
        for receipt in receipts:
            counts.update(receipt.counts)
        info = IndexInfo(
            self.folder,
            files=len(planned.inputs),
            counts=dict(counts),
            shards=len(shards),
            bytes=_bytes(shards, reduced),
            skipped_count=len(planned.skipped) + sum(receipt.skipped_count for receipt in receipts),
            skipped=tuple(islice(_skipped(planned, receipts), NAMED_SKIPS)),
            built=datetime.now(UTC).isoformat(timespec="seconds"),
            changes=changes,
        )
        rendered = planned.render()
        manifest = Manifest(shards, reduced, self.folder / PLANS / f"{digest(rendered)}.json", info)
        skips = (json.dumps(asdict(entry)) + "\n" for entry in _skipped(planned, receipts))
        write_whole(manifest.plan, [rendered], draft_in(self.scratch))
        write_whole(self.folder / SKIPPED_FILE, skips, draft_in(self.scratch))
        write_whole(self.folder / INDEX_MARKER, [render_manifest(manifest)], draft_in(self.scratch))
        return manifest


def _skipped(planned: Plan, receipts: list[Receipt]) -> Iterator[Skipped]:
    yield from planned.skipped
    yield from (Skipped(*entry) for receipt in receipts for entry in receipt.skipped)


def _bytes(shards: list[Path], reduced: Path) -> int:
    return sum(path.stat().st_size for path in (*shards, *reduced.glob("*")) if path.is_file())
