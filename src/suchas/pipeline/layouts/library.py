"""Numbered documents, whether they are loose or in an index, and which of them may name a seed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from suchas.arrays.ragged import changes
from suchas.extractors.sites.own_pages import may_hold
from suchas.index.read.corpus import Corpus
from suchas.index.schema import DocKind
from suchas.model import Document, Seed
from suchas.sources.files.locations import is_on_web
from suchas.sources.sites import site_of

MOST_SEEDS = 12  # that are looked for
FAIR_SHARE = 0.2  # of all the documents, at which some pages are what the user brought, and not a corpus's corner
_SHORTLIST = 60


class Library(Protocol):
    @property
    def size(self) -> int: ...

    def document(self, number: int) -> Document: ...

    def sources(self, numbers: Sequence[int]) -> list[str]: ...

    def pages(self, numbers: Iterable[int]) -> list[int]:
        """Those of some documents that are pages, as opposed to plain text and a wiki's source."""

    def site_pages(self, number: int) -> list[int]:
        """The pages of a document's site. Here, all local files are one site."""

    def naming(self, seed: Seed) -> list[int]:
        """The documents that may name a seed."""

    def shortlist(self, seed: Seed) -> list[int]:
        """The pages among which to look for a seed's own."""


def site(source: str) -> str:
    return site_of(source) if is_on_web(source) else ""


def naming_several(library: Library, seeds: Sequence[Seed]) -> list[int]:
    """The documents that may name two seeds or more, those with the most first."""
    counts = Counter(number for seed in seeds[:MOST_SEEDS] for number in library.naming(seed))
    return [number for number, count in counts.most_common() if count > 1]


class LooseLibrary:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents, self.size = documents, len(documents)
        self._naming: dict[str, list[int]] = {}

    def document(self, number: int) -> Document:
        return self._documents[number]

    def sources(self, numbers: Sequence[int]) -> list[str]:
        return [self._documents[number].source for number in numbers]

    def pages(self, numbers: Iterable[int]) -> list[int]:
        return [n for n in numbers if self._documents[n].format == "html" and not self._documents[n].wiki]

    def site_pages(self, number: int) -> list[int]:
        wanted = site(self._documents[number].source)
        return [n for n in self._pages if site(self._documents[n].source) == wanted]

    def naming(self, seed: Seed) -> list[int]:
        if seed.name not in self._naming:
            self._naming[seed.name] = [n for n, one in enumerate(self._documents) if may_hold(one.content, seed.name)]
        return self._naming[seed.name]

    def shortlist(self, seed: Seed) -> list[int]:
        return self._pages

    @cached_property
    def _pages(self) -> list[int]:
        return self.pages(range(self.size))


class IndexedLibrary:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self.size = corpus, corpus.document_count
        self._places: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def document(self, number: int) -> Document:
        return self._corpus.texts.document(number)

    def sources(self, numbers: Sequence[int]) -> list[str]:
        return [source for source, _ in self._corpus.texts.sources(np.array(numbers, np.int64))] if numbers else []

    def pages(self, numbers: Iterable[int]) -> list[int]:
        docs = np.fromiter(numbers, np.int64)
        return docs[self._corpus.doc_kinds[docs] == DocKind.HTML].tolist()

    def site_pages(self, number: int) -> list[int]:
        is_page = self._corpus.doc_kinds == DocKind.HTML
        if site(self.sources([number])[0]):
            return np.flatnonzero(is_page & (self._corpus.doc_sites == self._corpus.doc_sites[number])).tolist()
        pages = np.flatnonzero(is_page).tolist()
        return [page for page, source in zip(pages, self.sources(pages), strict=True) if not site(source)]

    def naming(self, seed: Seed) -> list[int]:
        docs, _ = self._first_places(seed)
        return docs[self._corpus.doc_kinds[docs] != DocKind.QUERIES].tolist()

    def shortlist(self, seed: Seed) -> list[int]:
        """Those that name it soonest, since a document's words start with its title."""
        docs, offsets = self._first_places(seed)
        return self.pages(docs[np.argsort(offsets, kind="stable")].tolist())[:_SHORTLIST]

    def _first_places(self, seed: Seed) -> tuple[np.ndarray, np.ndarray]:
        """The documents that name a seed, and after how many words each first does."""
        if seed.name not in self._places:
            tokens = np.sort(np.concatenate([self._corpus.search(name)[0] for name in (seed.name, *seed.aliases)]))
            docs = self._corpus.docs_at(tokens)
            first = changes(docs)
            self._places[seed.name] = docs[first], tokens[first] - self._corpus.doc_starts[docs[first]].astype(np.int64)
        return self._places[seed.name]
