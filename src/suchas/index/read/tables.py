"""The tables of a corpus, many at once, as spans of tokens."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import pointers, spread
from suchas.index.storage import Arrays
from suchas.index.storage.strings import slices, strings_at

_SHORT_CELL = 60  # bytes, on average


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
    """Finds the tables around some tokens, and reads them. Tables are numbered in the order of the text."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays, self._first = arrays, arrays["table.token"]
        self._columns, self._cells = arrays["table.columns.starts"], arrays["table.cells.starts"]

    def _shards(self, tables: np.ndarray | int) -> np.ndarray:
        """A cell's tokens and bytes count from the start of its shard."""
        return self._arrays["shard.token"].searchsorted(self._first[tables], "right") - 1

    def tables_at(self, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The table that each token stands in or -1, its number of cells, and whether they are short.

        Long cells may hold lists of their own.
        """
        if not len(self._first):
            return np.full(len(tokens), -1), np.zeros(len(tokens), np.int64), np.zeros(len(tokens), bool)
        table = np.maximum(self._first.searchsorted(tokens.astype(np.int64), "right") - 1, 0)
        place, sizes = tokens - self._first[table], self._cells[table + 1] - self._cells[table]
        inside = (place >= 0) & (place < self._arrays["table.size"][table])
        return np.where(inside, table, -1), sizes, inside & (self._arrays["table.bytes"][table] <= _SHORT_CELL * sizes)

    def read(self, tables: np.ndarray) -> Grids:
        left, right, top, bottom = (starts[tables + n] for starts in (self._columns, self._cells) for n in (0, 1))
        table, cells = spread(top, bottom)
        first = self._arrays["cell.token"][cells] + self._arrays["shard.token"][self._shards(tables)][table]
        headers = strings_at(self._arrays, "table.header", spread(left, right)[1])
        last = first + self._arrays["cell.size"][cells]
        return Grids(headers, pointers(right - left), pointers(bottom - top), first, last)

    def texts(self, table: int, cells: np.ndarray) -> list[str]:
        """Some cells of one table, counted from its first, with their line breaks and gaps."""
        cells = cells + self._cells[table]
        starts = self._arrays["cell.byte"][cells] + self._arrays["shard.byte"][self._shards(table)]
        return slices(self._arrays["text"], starts, starts + self._arrays["cell.bytes"][cells])
