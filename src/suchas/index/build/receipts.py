"""A shard counts as finished once its receipt stands beside it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from suchas.model import Skipped

_NAMED_SKIPS = 10_000  # for each shard; a file of nothing but bad lines must not fill memory or the disk


@dataclass(slots=True)
class Receipt:
    name: str = ""
    bytes: int = 0  # 0 if there was nothing to write
    checksum: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    skipped_count: int = 0
    last: bool = False  # of its part

    def skip(self, skipped: Skipped) -> None:
        self.skipped_count += 1
        if len(self.skipped) < _NAMED_SKIPS:
            self.skipped.append((skipped.source, skipped.reason))

    def shard(self, shards: Path) -> Path:
        return shards / f"{self.name}.shard"


def terms_file(shard: Path) -> Path:
    """Where a shard's terms wait for the reduce."""
    return shard.with_suffix(".terms")


def receipts_of(part_key: str, shards: Path) -> list[Receipt] | None:
    """None unless every shard of the part is finished."""
    receipts: list[Receipt] = []
    while not (receipts and receipts[-1].last):
        receipt = finished(f"{part_key}-{len(receipts)}", shards)
        if receipt is None:
            return None
        receipts.append(receipt)
    return receipts


def finished(name: str, shards: Path) -> Receipt | None:
    try:
        receipt = Receipt(**json.loads((shards / f"{name}.json").read_bytes()))
        return receipt if not receipt.bytes or receipt.shard(shards).stat().st_size == receipt.bytes else None
    except (FileNotFoundError, ValueError, TypeError):
        return None


def void_damaged(names: Sequence[str], shards: Path) -> None:
    """Read these shards whole, and withdraw the receipt of each that has changed, so that it is written again."""
    from suchas.index.storage.files import checksum_of

    for name in names:
        receipt = finished(name, shards)
        if receipt and receipt.checksum:
            shard = receipt.shard(shards)
            if checksum_of(shard) != receipt.checksum:
                (shards / f"{name}.json").unlink(missing_ok=True)
            if checksum_of(terms_file(shard)) is None:
                terms_file(shard).unlink(missing_ok=True)
