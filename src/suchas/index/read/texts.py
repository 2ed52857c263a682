"""Read back what the sources say: spellings, quotes, tables and whole documents."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import changes
from suchas.index.read.shard import Shard
from suchas.index.storage import Arrays, blob_at, slices
from suchas.model import Document, Evidence
from suchas.text.wordlists import NAME_SUFFIXES

_QUOTE_BYTES = 220  # on either side of what a quote supports
_GAP = "\x1f"
# What belongs to a name though it follows its last word: "Help!", "Jr.", "D.C.".
_AFTER_SUFFIX = "|".join(rf"(?<=\b{word.title()})" for word in ["co", *NAME_SUFFIXES.split()] if word.strip("iv"))
_TRAILING = re.compile(rf"[!?]+|(?:(?<=\.\w)|{_AFTER_SUFFIX})\.|(?<=in)['’](?!\w)")


@dataclass(frozen=True)
class StoredTable:
    """A table's body with its spans expanded."""

    header: list[str]
    rows: list[list[str]]
    column: int  # the one that the list was read from


class Texts:
    def __init__(self, arrays: Arrays, shard: Callable[[int], Arrays]) -> None:
        self._arrays, self._shard = arrays, shard

    def _by_shard(self, unit: str, numbers: np.ndarray) -> Iterator[tuple[Arrays, int, np.ndarray]]:
        """Each shard that holds some of these tokens, documents or lists, its first number, and which it holds."""
        bases = self._arrays[f"shard.{unit}"]
        shards = np.searchsorted(bases, numbers, "right") - 1
        order = np.argsort(numbers, kind="stable")  # in the order of the files, which is kind to caches
        for which in np.split(order, np.flatnonzero(changes(shards[order])))[1:]:
            yield self._shard(int(shards[which[0]])), int(bases[shards[which[0]]]), which

    def _locate(self, unit: str, number: int) -> tuple[Arrays, int]:
        shard = int(np.searchsorted(self._arrays[f"shard.{unit}"], number, "right")) - 1
        return self._shard(shard), number - int(self._arrays[f"shard.{unit}"][shard])

    def _read(self, first: np.ndarray, last: np.ndarray, read: Callable[..., list[str]]) -> list[str]:
        first, last = first.astype(np.int64), last.astype(np.int64)
        found = np.empty(len(first), object)
        for shard, base, which in self._by_shard("token", first):
            final = np.minimum(last[which] - base, len(shard["token.start"])) - 1
            starts = shard["token.start"][first[which] - base].astype(np.int64)
            ends = shard["token.start"][final].astype(np.int64) + shard["token.bytes"][final]
            found[which] = read(shard, base, which, starts, ends)
        return found.tolist()

    def spans(self, first: np.ndarray, last: np.ndarray) -> list[str]:
        """The text of each span of tokens, from its first letter to its last, with the tabs and line breaks in it."""
        return self._read(first, last, lambda shard, base, which, starts, ends: slices(shard["text"], starts, ends))

    def spellings(self, first: np.ndarray, last: np.ndarray) -> list[str]:
        """Each span of tokens as a name."""

        def read(shard: Arrays, base: int, which: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[str]:
            names = slices(shard["text"], starts, ends)
            following = shard["text"][np.minimum(ends, len(shard["text"]) - 1)]
            for n in np.flatnonzero(np.isin(following, np.frombuffer(b"!?.'\xe2", np.uint8))).tolist():
                longer = shard["text"][starts[n] : ends[n] + 4].tobytes().decode("utf-8", "ignore")
                if trailing := _TRAILING.match(longer, len(names[n])):
                    names[n] += trailing[0]
            return names

        return self._read(first, last, read)

    def margins(self, first: np.ndarray, last: np.ndarray) -> list[tuple[str, str]]:
        """The few characters before and after each span of tokens, where a sign or a unit may stand."""

        def read(shard: Arrays, base: int, which: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[str]:
            return slices(shard["text"], np.maximum(starts - 8, 0), starts)

        after = self._read(first, last, lambda shard, base, which, starts, ends: slices(shard["text"], ends, ends + 4))
        return list(zip(self._read(first, last, read), after, strict=True))

    def quotes(self, first: np.ndarray, last: np.ndarray) -> list[str]:
        """The sentence, line or row around each span of tokens, cut where the page's hidden text was dropped."""
        passages = self._arrays["passage.token"]

        def read(shard: Arrays, base: int, which: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[str]:
            offsets, text = shard["token.start"], shard["text"]
            begin = passages[np.searchsorted(passages, first[which].astype(np.int64), "right") - 1]
            end = passages[np.minimum(np.searchsorted(passages, last[which].astype(np.int64)), len(passages) - 1)]
            low = offsets[begin - base].astype(np.int64)
            high = offsets[np.minimum(end - base, len(offsets) - 1)].astype(np.int64)
            # Whole words only, where a long passage is cut.
            low = np.maximum(
                low, offsets[np.searchsorted(offsets, np.maximum(starts - _QUOTE_BYTES, 0).astype(np.uint32))]
            )
            high = np.minimum(
                high, offsets[np.searchsorted(offsets, (ends + _QUOTE_BYTES).astype(np.uint32), "right") - 1]
            )
            parts = zip(
                slices(text, low, starts),
                slices(text, starts, ends),
                slices(text, ends, np.maximum(high, ends)),
                strict=True,
            )
            return [
                " ".join(
                    (before.rpartition(_GAP)[2] + middle + after.partition(_GAP)[0].partition("\n")[0]).split()
                ).rstrip(" ([")
                for before, middle, after in parts
            ]

        return self._read(first, last, read)

    def sources(self, docs: np.ndarray) -> list[tuple[str, str]]:
        """Each document's source, and the date on which it was retrieved."""
        found: list[tuple[str, str]] = [("", "")] * len(docs)
        for shard, base, which in self._by_shard("doc", docs):
            local = docs[which] - base
            columns = (
                slices(shard[name], shard[f"{name}.starts"][local], shard[f"{name}.starts"][local + 1])
                for name in ("doc.source", "doc.retrieved")
            )
            for n, source, retrieved in zip(which.tolist(), *columns, strict=True):
                found[n] = source, retrieved
        return found

    def evidence(self, first: np.ndarray, last: np.ndarray) -> list[Evidence]:
        """The source and the quote for each span of tokens."""
        docs = np.searchsorted(self._arrays["doc.token"], first.astype(np.int64), "right") - 1
        pairs = zip(self.sources(docs), self.quotes(first, last), strict=True)
        return [Evidence(source, quote, retrieved) for (source, retrieved), quote in pairs]

    def document(self, doc: int) -> Document:
        """A document as it was read, but for plain text's white space."""
        shard, local = self._locate("doc", doc)
        return Shard(shard).document(local)

    def table(self, listed: int) -> StoredTable | None:
        """The table that a list stands in, if it does. Cells keep their line breaks and gaps."""
        shard, local = self._locate("list", listed)
        table = int(shard["list.table"][local])
        if table < 0:
            return None
        header = [blob_at(shard, "table.header", n).decode() for n in range(*shard["table.columns"][table : table + 2])]
        within = slice(*shard["table.cells"][table : table + 2])
        cells = slices(shard["text"], shard["cell.start"][within], shard["cell.end"][within])
        rows = [cells[start : start + len(header)] for start in range(0, len(cells), len(header))]
        return StoredTable(header, rows, int(shard["list.column"][local]))
