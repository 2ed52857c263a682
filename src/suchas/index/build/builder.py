"""Carry out a plan: map each part to shards, reduce the shards, switch the manifest, and delete what it replaced."""

from __future__ import annotations

import json
import math
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from suchas import limits
from suchas.errors import SuchasError
from suchas.index.build import inputs, plan
from suchas.index.build.cluster import Cluster
from suchas.index.build.folder import draft_in, publish, sweep, write_whole
from suchas.index.build.inputs import Input, look_at
from suchas.index.build.mapping import Copies, Job, headway_of, map_part, restore_terms_file
from suchas.index.build.plan import Part, Plan, digest
from suchas.index.build.processes import Inline
from suchas.index.build.receipts import Receipt, receipts_of, terms_file, void_damaged
from suchas.index.build.room import REDUCE_BYTES, Headway, bytes_needed, check_room
from suchas.index.build.running import Pool, run_calls
from suchas.index.manifest import (
    NAMED_SKIPS,
    PLANS,
    REDUCED,
    SHARDS,
    SKIPPED_FILE,
    Changes,
    IndexInfo,
    Manifest,
    render_manifest,
)
from suchas.model import Progress, Skipped
from suchas.sources.files.locations import INDEX_MARKER, is_on_web, is_url
from suchas.sources.formats import FORMATS

_INLINE_BYTES = 2 * limits.MB
_FILES_IN_A_LOOK = 500
_URLS_IN_A_LOOK = 4
_SHARDS_IN_A_CHECK = 50
_MOST_TURNS = 8  # beyond this, unpacking the same stream again takes longer than the shards


@dataclass(frozen=True, slots=True)
class Builder:
    folder: Path
    scratch: Path
    pool: Pool
    progress: Progress

    @property
    def shards(self) -> Path:
        return self.folder / SHARDS

    def look(self, files: Sequence[tuple[str, bool, Input | None]]) -> list[Input | Skipped]:
        size = _URLS_IN_A_LOOK if any(is_url(file[0]) for file in files) else _FILES_IN_A_LOOK
        calls = [(files[start : start + size], inputs.PART_BYTES) for start in range(0, len(files), size)]
        pool = self._pool_for(0) if len(calls) == 1 else self.pool
        return [found for batch in self._step(pool, "Looking at files", look_at, calls) for found in batch]

    def check_shards(self) -> None:
        names = sorted(receipt.stem for receipt in self.shards.glob("*.json"))
        calls = [(names[n : n + _SHARDS_IN_A_CHECK], self.shards) for n in range(0, len(names), _SHARDS_IN_A_CHECK)]
        if calls:
            self._step(self._pool_for(0) if len(calls) == 1 else self.pool, "Checking", void_damaged, calls)

    def build(self, planned: Plan, copies: Mapping[str, Copies], changes: Changes) -> Manifest:
        """`copies` are by the key of their part."""
        receipts = self._map(planned.parts, copies)
        written = [receipt for receipt in receipts if receipt.bytes]
        if not any(count for receipt in written for name, count in receipt.counts.items() if name != "words"):
            raise SuchasError(nothing_to_index(_skipped(planned, receipts)))
        shards = [receipt.shard(self.shards) for receipt in written]
        reduced = self.folder / REDUCED / digest([[receipt.name, receipt.checksum] for receipt in written])
        if not _is_intact(reduced):
            waiting = sum(terms_file(shard).stat().st_size for shard in shards if terms_file(shard).exists())
            check_room(self.folder, _words(written) * REDUCE_BYTES - waiting)
            self._reduce(shards, reduced, self._pool_for(sum(part.weight for part in planned.parts)))
        manifest = self._commit(planned, changes, receipts, shards, reduced)
        sweep(manifest, {part.key for part in planned.parts})
        return manifest

    def _pool_for(self, weight: float) -> Pool:
        return Inline() if weight < _INLINE_BYTES and not isinstance(self.pool, Cluster) else self.pool

    def _step(self, pool: Pool, step: str, function: Callable[..., Any], calls: Sequence[tuple]) -> list:
        def name(number: int) -> str:
            return f'step "{step}", call {number + 1} of {len(calls)}'

        return run_calls(pool, function, calls, name, lambda ended: self.progress(step, len(ended), len(calls)))

    def _map(self, parts: list[Part], copies: Mapping[str, Copies]) -> list[Receipt]:
        earlier = {part.key: found for part in parts if (found := receipts_of(part.key, self.shards))}
        earlier_words = _words(receipt for found in earlier.values() for receipt in found)
        jobs = self._jobs([part for part in parts if part.key not in earlier], copies)
        weights = [job.part.weight / job.turns for job in jobs]
        numbers = {job.name: number for number, job in enumerate(jobs)}
        total = sum(weights)

        def tick(ended: dict[int, Headway]) -> None:
            running = {numbers[name]: headway for name, headway in headway_of(self.scratch)}
            for number in running.keys() & ended.keys():
                (self.scratch / f"{jobs[number].name}.read").unlink()
            known = running | ended
            done = min(sum(weights[number] * headway.share for number, headway in known.items()), total)
            self.progress("Reading", round(done), round(total))
            if done < total:
                so_far = ((job.part.kind, weights[n], known.get(n, Headway())) for n, job in enumerate(jobs))
                check_room(self.folder, bytes_needed(so_far, earlier_words))

        run_calls(self._pool_for(total), map_part, [(job,) for job in jobs], lambda number: str(jobs[number]), tick)
        receipts = []
        for part in parts:
            found = earlier.get(part.key) or receipts_of(part.key, self.shards)
            if found is None:
                raise SuchasError(
                    f"The shards of {part} are incomplete. Did it change meanwhile? Run the command again."
                )
            receipts += found
        return receipts

    def _jobs(self, parts: list[Part], copies: Mapping[str, Copies]) -> list[Job]:
        """Largest first, so that the workers end together. A part larger than one worker's share gets several."""
        share = sum(part.weight for part in parts) / self.pool.size
        jobs = []
        for part in parts:
            turns = max(1, min(round(part.weight / share), math.ceil(part.weight / plan.SHARD_BYTES), _MOST_TURNS))
            if part.spans[0].kind in FORMATS or is_on_web(part.spans[0].location):
                turns = 1  # each turn would fetch it again, or repeat the reading that is most of its cost
            own = copies.get(part.key, Copies())
            jobs += [Job(part, n, turns, plan.SHARD_BYTES, self.shards, self.scratch, own) for n in range(turns)]
        return sorted(jobs, key=lambda job: -job.part.weight / job.turns)

    def _reduce(self, shards: list[Path], reduced: Path, pool: Pool) -> None:
        from suchas.index.build.reduce import reduce_shards
        from suchas.index.build.workspace import Folder
        from suchas.index.read.corpus import PROFILES

        if older := [(shard, self.scratch) for shard in shards if not terms_file(shard).exists()]:
            self._step(pool, "Reading the shards", restore_terms_file, older)
        draft = draft_in(self.scratch)
        draft.mkdir()
        reduce_shards(Folder(shards, draft), lambda step, function, calls: self._step(pool, step, function, calls))
        self._step(pool, "Describing terms", _write_profile, [(name, shards, draft) for name in PROFILES])
        self.progress("Saving")
        shutil.rmtree(reduced, ignore_errors=True)  # it is damaged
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
            bytes=sum(path.stat().st_size for path in (*shards, *reduced.iterdir())),
            skipped_count=len(planned.skipped) + sum(receipt.skipped_count for receipt in receipts),
            skipped=tuple(islice(_skipped(planned, receipts), NAMED_SKIPS)),
            built=datetime.now(UTC).isoformat(timespec="seconds"),
            changes=changes,
            leads_only=planned.leads_only,
        )
        rendered = planned.render()
        manifest = Manifest(shards, reduced, self.folder / PLANS / f"{digest(rendered)}.json", info)
        skips = (json.dumps(asdict(entry)) + "\n" for entry in _skipped(planned, receipts))
        for copy in plan.copies_of(manifest.plan):
            write_whole(copy, [rendered], draft_in(self.scratch))
        write_whole(self.folder / SKIPPED_FILE, skips, draft_in(self.scratch))
        write_whole(self.folder / INDEX_MARKER, [render_manifest(manifest)], draft_in(self.scratch))
        return manifest


def nothing_to_index(skipped: Iterable[Skipped]) -> str:
    reasons = "".join(f' "{entry.source}": {entry.reason}.' for entry in islice(skipped, 3))
    return f"There is nothing to index.{reasons} Give pages, texts, tables, documents, archives of them or a wiki dump."


def _write_profile(name: str, shards: Sequence[Path], reduced: Path) -> None:
    """Describe each term, from the corpus as a query would read it."""
    from suchas.index.build.workspace import Folder
    from suchas.index.read.corpus import PROFILES, Corpus
    from suchas.index.schema import REDUCED_FILES

    Folder(shards, reduced).save(name, PROFILES[name](Corpus.open(shards, reduced, REDUCED_FILES)).items())


def _is_intact(reduced: Path) -> bool:
    from suchas.index.read.corpus import FILES
    from suchas.index.storage.files import checksum_of

    return all(checksum_of(reduced / file) is not None for file in FILES)


def _words(receipts: Iterable[Receipt]) -> int:
    return sum(receipt.counts.get("words", 0) for receipt in receipts)


def _skipped(planned: Plan, receipts: list[Receipt]) -> Iterator[Skipped]:
    yield from planned.skipped
    yield from (Skipped(*entry) for receipt in receipts for entry in receipt.skipped)
