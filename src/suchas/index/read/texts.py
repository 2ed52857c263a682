"""Read back what the sources say: spellings, quotes and whole documents."""

from __future__ import annotations

import re

import numpy as np

from suchas.index.read.documents import Documents
from suchas.index.storage import Arrays
from suchas.index.storage.paged import bisect
from suchas.index.storage.strings import slices
from suchas.model import Document, Evidence
from suchas.text.wordlists import NAME_SUFFIXES

_QUOTE_BYTES = 220  # on either side of what a quote supports
_GAP = "\x1f"
_AFTER_SUFFIX = "|".join(rf"(?<=\b{word.title()})" for word in ["co", *NAME_SUFFIXES.split()] if word.strip("iv"))
# What belongs to a name though it follows its last word: "Help!", "Jr.", "D.C.".
_TRAILING = re.compile(rf"[!?]+|(?:(?<=\.\w)|{_AFTER_SUFFIX})\.|(?<=in)['’](?!\w)")


class Texts:
    def __init__(self, arrays: Arrays) -> None:
        self._documents, self._text = Documents(arrays), arrays["text"]
        self._passages, self._docs = arrays["passage.token"], arrays["doc.token"]
        # By token: its first byte within its shard, and the bytes between it and the token before.
        self._offsets, self._gaps = arrays["token.start"], arrays["token.gap"]
        self._shard_tokens, self._shard_bytes = np.asarray(arrays["shard.token"]), np.asarray(arrays["shard.byte"])

    def _shards(self, tokens: np.ndarray) -> np.ndarray:
        return self._shard_tokens.searchsorted(tokens, "right") - 1

    def _starts(self, tokens: np.ndarray) -> np.ndarray:
        return self._offsets[tokens] + self._shard_bytes[self._shards(tokens)]

    def _bytes(self, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where in the text each span of tokens starts and ends."""
        last = np.minimum(last.astype(np.int64), len(self._offsets) - 1)
        return self._starts(first.astype(np.int64)), self._starts(last) - self._gaps[last]

    def spans(self, first: np.ndarray, last: np.ndarray) -> list[str]:
        """The text of each span of tokens, from its first letter to its last, with the tabs and line breaks in it."""
        return slices(self._text, *self._bytes(first, last))

    def spellings(self, first: np.ndarray, last: np.ndarray) -> list[str]:
        """Each span of tokens as a name."""
        starts, ends = self._bytes(first, last)
        names = slices(self._text, starts, ends)
        marked = np.flatnonzero(np.isin(self._text[ends], np.frombuffer(b"!?.'\xe2", np.uint8)))
        for n, longer in zip(marked.tolist(), slices(self._text, starts[marked], ends[marked] + 4), strict=True):
            if trailing := _TRAILING.match(longer, len(names[n])):
                names[n] += trailing[0]
        return names

    def margins(self, first: np.ndarray, last: np.ndarray) -> list[tuple[str, str]]:
        """The few characters before and after each span of tokens, where a sign or a unit may stand."""
        starts, ends = self._bytes(first, last)
        before, after = slices(self._text, np.maximum(starts - 8, 0), starts), slices(self._text, ends, ends + 4)
        return list(zip(before, after, strict=True))

    def quotes(self, first: np.ndarray, last: np.ndarray) -> list[str]:
        """The sentence, line or row around each span of tokens, cut where the page's hidden text was dropped."""
        first, last, passages = first.astype(np.int64), last.astype(np.int64), self._passages
        starts, ends = self._bytes(first, last)
        shards = self._shards(first)
        base, final = self._shard_bytes[shards], self._shard_tokens[shards + 1] - 1
        begin = passages[passages.searchsorted(first, "right") - 1]
        end = np.minimum(passages[np.minimum(passages.searchsorted(last), len(passages) - 1)], final)
        # Whole words only, where a long passage is cut.
        begin = bisect(self._offsets, starts - base - _QUOTE_BYTES, begin, first)
        end = bisect(self._offsets, ends - base + _QUOTE_BYTES, np.minimum(last, end), end + 1, "right") - 1
        parts = zip(
            slices(self._text, self._offsets[begin] + base, starts),
            slices(self._text, starts, ends),
            slices(self._text, ends, np.maximum(self._offsets[end] + base, ends)),
            strict=True,
        )
        return [
            " ".join(
                (before.rpartition(_GAP)[2] + middle + after.partition(_GAP)[0].partition("\n")[0]).split()
            ).rstrip(" ([")
            for before, middle, after in parts
        ]

    def sources(self, docs: np.ndarray) -> list[tuple[str, str]]:
        """Each document's source, and the date on which it was retrieved."""
        return self._documents.sources(docs)

    def evidence(self, first: np.ndarray, last: np.ndarray) -> list[Evidence]:
        """The source and the quote for each span of tokens."""
        docs = self._docs.searchsorted(first.astype(np.int64), "right") - 1
        pairs = zip(self.sources(docs), self.quotes(first, last), strict=True)
        return [Evidence(source, quote, retrieved) for (source, retrieved), quote in pairs]

    def document(self, doc: int) -> Document:
        """A document as it was read, but for plain text's white space."""
        return self._documents[doc]

    def find(self, source: str) -> Document | None:
        """The first document from a source."""
        doc = self._documents.find(source)
        return self._documents[doc] if doc >= 0 else None
