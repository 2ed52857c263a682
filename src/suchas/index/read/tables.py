"""The tables of a corpus, many at once, as spans of tokens."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from suchas.arrays.pairs import pack, unpack
from suchas.arrays.ragged import changes, pointers, spread
from suchas.index.storage import Arrays, slices

_SHORT_CELL = 60  # bytes, on average
_BOUNDS = ("table.columns", "table.cells")


@dataclass(frozen=True)
class Grids:
    """The bodies of some tables, row by row, with their spans expanded. Columns are numbered through all tables."""

    headers: list[str]  # by column
    columns: np.ndarray  # by table: its first column, and one more at the end
    cells: np.ndarray  # likewise its first cell
    first: np.ndarray  # by cell
    last: np.ndarray

    def locate(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each cell's table, its column, and the first cell of its row."""
        table = np.searchsorted(self.cells, cells, "right") - 1
        place = (cells - self.cells[table]) % np.diff(self.columns)[table]
        return table, self.columns[table] + place, cells - place


class Tables:
    """Finds the tables around some tokens, and reads them. A table is known by its shard and its place there."""

    def __init__(self, arrays: Arrays, shard: Callable[[int], Arrays]) -> None:
        self._bases, self._shard = arrays["shard.token"], shard

    def _shards(self, numbers: np.ndarray) -> list[tuple[int, Arrays, slice]]:
        """The runs of sorted shard numbers."""
        edges = [*np.flatnonzero(changes(numbers)).tolist(), len(numbers)]
        runs = [(int(numbers[start]), slice(start, end)) for start, end in pairwise(edges)]
        return [(number, self._shard(number), run) for number, run in runs]

    def tables_at(self, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The table that each of some sorted tokens stands in or -1, its number of cells, and whether they are short.

        Long cells may hold lists of their own.
        """
        tables, sizes = np.full(len(tokens), -1), np.zeros(len(tokens), np.int64)
        compact = np.zeros(len(tokens), bool)
        for number, shard, run in self._shards(np.searchsorted(self._bases, tokens, "right") - 1):
            bounds = shard["table.cells"]
            if len(bounds) < 2:
                continue
            offsets = shard["token.start"][tokens[run] - self._bases[number]]
            starts = np.maximum.accumulate(shard["cell.start"][bounds[:-1]])
            table = np.searchsorted(starts, offsets, "right") - 1
            # The last row may be short, or end in a cell from above.
            last_row = (
                bounds[table + 1],
                bounds[table + 1] - (shard["table.columns"][table + 1] - shard["table.columns"][table]),
            )
            ends = np.maximum(shard["cell.end"][last_row[0] - 1], shard["cell.end"][last_row[1] % bounds[-1]])
            tables[run] = np.where((table >= 0) & (offsets < ends), pack(np.array(number), table), -1)
            sizes[run] = bounds[table + 1] - bounds[table]
            compact[run] = ends - starts[table] <= _SHORT_CELL * sizes[run]
        return tables, sizes, compact & (tables >= 0)

    def read(self, tables: np.ndarray) -> Grids:
        """Some sorted tables."""
        headers: list[str] = []
        none = np.zeros(0, np.int64)
        parts = [(none, none, none, none)]
        for number, shard, run in self._shards(unpack(tables).first):
            local = unpack(tables[run]).second
            (left, right), (top, bottom) = ((shard[name][local], shard[name][local + 1]) for name in _BOUNDS)
            columns, cells = spread(left, right)[1], spread(top, bottom)[1]
            starts = shard["table.header.starts"]
            headers += slices(shard["table.header"], starts[columns], starts[columns + 1])
            first, last = (
                np.searchsorted(shard["token.start"], shard[name][cells]) + int(self._bases[number])
                for name in ("cell.start", "cell.end")
            )
            parts.append((right - left, bottom - top, first, last))
        widths, sizes, first, last = (np.concatenate(part) for part in zip(*parts, strict=True))
        return Grids(headers, pointers(widths), pointers(sizes), first, last)

    def texts(self, table: int, cells: np.ndarray) -> list[str]:
        """Some cells of one table, counted from its first, with their line breaks and gaps."""
        number, local = unpack(np.array(table))
        shard = self._shard(int(number))
        cells = cells + shard["table.cells"][local]
        return slices(shard["text"], shard["cell.start"][cells], shard["cell.end"][cells])
