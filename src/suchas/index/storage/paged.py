"""An array in a file, whose pages are checked and decoded when they are first read."""

from __future__ import annotations

import mmap
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from suchas import limits
from suchas.arrays.ragged import changes, distinct, pointers, spread
from suchas.index.manifest import DamagedIndexError
from suchas.index.storage.chunks import ChunkReader, Encoding

if TYPE_CHECKING:
    from suchas.index.storage.files import ArrayFile

CACHE_BYTES = 512 * limits.MB
"""How much of one array stays decoded. Past it, the cache starts afresh."""

_SMALL_PAGES = 16  # an array of so few pages is decoded whole
_NEARLY_ALL = 0.9
_OPEN_CHUNKS = 512  # a reader of text holds a few hundred kilobytes
_SEARCHED_WHOLE = 1 << 22  # rows; a longer array is bisected a page at a time, until that has cost as much
_BISECTION_PAGES = 200  # a bisection takes about as long as decoding this many pages
_NO_RESERVE = 0x4000 if sys.platform == "linux" else 0  # MAP_NORESERVE, which Python names only from 3.13


@dataclass
class _Cache:
    """Room for the whole array, of which only the decoded pages take memory."""

    rows: np.ndarray
    values: np.ndarray  # the same memory, flat and writable
    ready: np.ndarray  # by cell: a fixed number of rows, so that a shift finds it
    decoded: np.ndarray  # by page
    pages: int = 0
    readers: dict[int, ChunkReader] = field(default_factory=dict)


class _Lazy(NDArrayOperatorsMixin):
    """Does all that a numpy array does, by way of `whole`."""

    def whole(self) -> np.ndarray:
        raise NotImplementedError

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.whole(), dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return getattr(ufunc, method)(*(x.whole() if isinstance(x, _Lazy) else x for x in inputs), **options)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.whole())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.whole(), name)


class _Column(_Lazy):
    """`array[:, column]`, of which only the rows that are asked for get decoded."""

    def __init__(self, array: PagedArray, column: int) -> None:
        self._array, self._column = array, column

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, rows: Any) -> Any:
        return np.asarray(self._array[rows, self._column])[()]

    def take(self, indices: Any, axis: int | None = None, out: None = None, mode: Any = "raise") -> np.ndarray:
        return self._array.take(indices, 0, out, mode)[..., self._column]

    def whole(self) -> np.ndarray:
        return self._array.whole()[:, self._column]


class PagedArray(_Lazy):
    """Reads as a read-only numpy array does.

    Indexing by integers or slices, `take` and `searchsorted` decode only the pages that they reach. Anything else
    decodes the whole array, once.
    """

    def __init__(
        self, encoding: Encoding, length: int, chunks: Callable[[], np.ndarray], file: Callable[[int], ArrayFile]
    ) -> None:
        self.encoding, self.file, self._read_chunks = encoding, file, chunks
        self.dtype, self.shape = np.dtype(encoding.dtype), (length, *encoding.row_shape)
        self._page_bytes = encoding.page_rows * encoding.width * self.dtype.itemsize
        self._shift = max(encoding.page_rows.bit_length() - 3, 0)  # a cell is about a quarter of a page
        self._whole: np.ndarray | None = None
        self._cache: _Cache | None = None
        self._bisections = 0
        self._lock = threading.RLock()

    @cached_property
    def chunks(self) -> np.ndarray:
        """For each chunk: its rows, the number of its file, its offset there, and its bytes."""
        return self._read_chunks()

    @cached_property
    def _page_rows(self) -> np.ndarray:
        """The first row of each page, and one more at the end. A chunk's last page may be short."""
        chunk, page = spread(np.zeros(len(self.chunks), np.int64), np.diff(self._chunk_pages))
        return np.append(pointers(self.chunks[:, 0])[chunk] + page * self.encoding.page_rows, len(self))

    @cached_property
    def _chunk_pages(self) -> np.ndarray:
        return pointers(-(-self.chunks[:, 0] // self.encoding.page_rows))

    @property
    def _page_count(self) -> int:
        return int(self._chunk_pages[-1])

    @property
    def _fits(self) -> bool:
        return len(self) * self.encoding.width * self.dtype.itemsize <= CACHE_BYTES

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, key: Any) -> Any:
        if self._whole is not None:
            return self._whole[key]
        rows = key[0] if isinstance(key, tuple) else key
        if isinstance(rows, int | np.integer):
            rows = range(len(self))[rows]
            return self._range(rows, rows + 1)[key]
        if isinstance(rows, slice) and rows == slice(None) and key is not rows and isinstance(key[-1], int):
            return _Column(self, key[-1])
        if isinstance(rows, slice) and (rows.step or 1) > 0:
            return self._range(*rows.indices(len(self))[:2])[key]
        rows = np.asarray(rows)
        if rows.dtype.kind not in "iu":
            return self.whole()[key]
        if rows.size and rows.min() < 0:
            rows = np.where(rows < 0, rows.astype(np.int64) + len(self), rows)
        if self._fits or rows.size * self._page_bytes <= CACHE_BYTES:
            return self._holding(rows >> self._shift)[key]
        wanted, which = np.unique(rows, return_inverse=True)
        return self.pick(wanted)[(which.reshape(rows.shape), *(key[1:] if isinstance(key, tuple) else ()))]

    def take(self, indices: Any, axis: int | None = None, out: None = None, mode: Any = "raise") -> np.ndarray:
        if self._whole is not None or mode == "wrap" or axis or (axis is None and self.shape[1:]):
            return self.whole().take(indices, axis, out, mode)
        return self[np.clip(indices, 0, len(self) - 1) if mode == "clip" else indices]

    def searchsorted(self, values: Any, side: Any = "left", sorter: None = None) -> Any:
        if self._whole is None and len(self) > _SEARCHED_WHOLE:
            self._bisections += _BISECTION_PAGES + 8 * np.size(values)
            if self._bisections < self._page_count or not self._fits:
                values = np.asarray(values)
                return bisect(self, values, np.zeros(values.shape, np.int64), np.full(values.shape, len(self)), side)
        return self.whole().searchsorted(values, side)

    def covering(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """An array of the same shape, which is right at least in these ranges of rows."""
        if self._whole is not None:
            return self._whole
        starts, ends = starts.astype(np.int64), np.minimum(ends.astype(np.int64), len(self))
        return self._holding(spread(starts >> self._shift, (ends - 1 >> self._shift) + 1)[1])

    def whole(self) -> np.ndarray:
        if self._whole is None:
            with self._lock:
                cache = self._cache or self._new_cache()
                self._fill(cache, np.flatnonzero(~cache.decoded))
                self._whole, self._cache = cache.rows, None
        return self._whole

    def release(self) -> None:
        """Free the decoded pages. They are decoded again if they are read again."""
        self._whole = self._cache = None

    def read(self, start: int, stop: int) -> np.ndarray:
        """A range of rows, decoded without touching the cache."""
        if start >= stop:
            return np.empty((0, *self.shape[1:]), self.dtype)
        first, last = self._page_rows.searchsorted([start, stop - 1], "right") - 1
        return self._decoded(np.arange(first, last + 1))[start - self._page_rows[first] :][: stop - start]

    def pick(self, rows: np.ndarray) -> np.ndarray:
        """Some rows in ascending order, decoded a chunk at a time without touching the cache."""
        found, cuts = np.empty((len(rows), *self.shape[1:]), self.dtype), rows.searchsorted(self._page_rows)
        wanted = np.flatnonzero(np.diff(cuts))
        for pages in filter(len, np.split(wanted, wanted.searchsorted(self._chunk_pages))):
            share = slice(cuts[pages[0]], cuts[pages[-1] + 1])
            found[share] = self._decoded(pages).take(rows[share] - self._page_rows[pages[0]], 0)
        return found

    def _range(self, start: int, stop: int) -> np.ndarray:
        cache, cells = self._cache, slice(start >> self._shift, (stop - 1 >> self._shift) + 1)
        if cache and cache.ready[cells].all():
            return cache.rows
        return self._holding(np.arange(cells.start, cells.stop))

    def _holding(self, cells: np.ndarray) -> np.ndarray:
        """The cache's rows, with these cells decoded."""
        cache = self._cache
        if cache and cache.ready.take(cells).all():
            return cache.rows
        with self._lock:
            if self._whole is not None or self._page_count <= _SMALL_PAGES:
                return self.whole()
            cache = self._cache
            if not cache or cache.pages * self._page_bytes > CACHE_BYTES:
                cache = self._cache = self._new_cache()
            missing = distinct(np.compress(~cache.ready.take(cells).ravel(), cells)).astype(np.int64)
            starts, edges = missing << self._shift, self._page_rows[:-1]
            pages = spread(edges.searchsorted(starts, "right") - 1, edges.searchsorted(starts + (1 << self._shift)))[1]
            pages = pages[changes(pages) & ~cache.decoded[pages]]
            # Once nearly all of the array has been wanted, the rest costs less than checking every read.
            if self._fits and cache.pages + len(pages) > _NEARLY_ALL * self._page_count:
                return self.whole()
            self._fill(cache, pages)
            cache.ready[missing] = True
            return cache.rows

    def _new_cache(self) -> _Cache:
        count, kind = len(self) * self.encoding.width, self.encoding.number_type
        # numpy would ask for huge pages, and then each row that is touched would cost megabytes.
        if self._page_count <= _SMALL_PAGES or not hasattr(mmap, "MAP_PRIVATE"):
            values = np.empty(count, kind)
        else:
            values = np.frombuffer(mmap.mmap(-1, count * kind.itemsize, mmap.MAP_PRIVATE | _NO_RESERVE), kind)
        rows = values.view(self.dtype).reshape(self.shape)
        rows.flags.writeable = False
        return _Cache(
            rows, values, np.zeros((len(self) - 1 >> self._shift) + 1, bool), np.zeros(self._page_count, bool)
        )

    def _fill(self, cache: _Cache, pages: np.ndarray) -> None:
        self._decode(pages, cache.values, 0, cache.readers)
        cache.decoded[pages] = True
        cache.pages += len(pages)

    def _decoded(self, pages: np.ndarray) -> np.ndarray:
        """New rows from the first of some pages to the last. Those of pages between them hold anything."""
        start, stop = self._page_rows[[pages[0], pages[-1] + 1]].tolist()
        values = np.empty((stop - start) * self.encoding.width, self.encoding.number_type)
        self._decode(pages, values, start, {})
        return values.view(self.dtype).reshape(-1, *self.shape[1:])

    def _decode(self, pages: np.ndarray, into: np.ndarray, first_row: int, readers: dict[int, ChunkReader]) -> None:
        """Decode ascending pages to their places in a flat array that starts at `first_row`."""
        chunks = self._chunk_pages.searchsorted(pages, "right") - 1
        starts, ends = ((self._page_rows[pages + n] - first_row) * self.encoding.width for n in (0, 1))
        places = zip((pages - self._chunk_pages[chunks]).tolist(), starts.tolist(), ends.tolist(), strict=True)
        for chunk, group in groupby(chunks.tolist()):
            rows, number, offset, _ = self.chunks[chunk].tolist()
            file = self.file(number)
            try:
                if chunk not in readers:
                    if len(readers) == _OPEN_CHUNKS:
                        readers.clear()
                    readers[chunk] = ChunkReader(file.data, offset, rows, self.encoding)
                readers[chunk].read(file.data, islice(places, len(list(group))), into)
            except ValueError as error:
                raise DamagedIndexError(file.path) from error


def read_range(array: np.ndarray, start: int, stop: int) -> np.ndarray:
    """Rows that will be read only once."""
    return array.read(start, stop) if isinstance(array, PagedArray) else array[start:stop]


def read_rows(array: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Rows in ascending order that will be read only once."""
    return array.pick(rows) if isinstance(array, PagedArray) else array[rows]


def bisect(array: Any, values: np.ndarray, low: np.ndarray, high: np.ndarray, side: str = "left") -> np.ndarray:
    """As `np.searchsorted`, but each value is sought only in its own range `low:high`, and nothing else is read."""
    size = high - low
    for _ in range(int(size.max(initial=0)).bit_length()):
        half = size >> 1
        probe = array[np.minimum(low + half, len(array) - 1)]
        above = (probe < values if side == "left" else probe <= values) & (size > 0)
        low, size = np.where(above, low + half + 1, low), np.where(above, size - half - 1, half)
    return low
