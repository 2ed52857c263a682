"""Lay a shard's documents end to end as one text, with their elements and tables as arrays over it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain

import numpy as np

from suchas.errors import SuchasError
from suchas.index.schema import DocKind, StoredText
from suchas.markup.carried import read_with_carried_lists
from suchas.markup.page import Page, mark_columns
from suchas.markup.tables import Table, read_tables
from suchas.model import Document, OnSkip, Skipped
from suchas.text.tokens import stable_hash

label_hash = lru_cache(maxsize=1 << 16)(stable_hash)

_AFTER_SENTENCE = re.compile(r"  (?<=[.!?]  )(?! )")  # a typist's two spaces
_WRAPPED = re.compile(r"\n(?<=[^\n\t]{50}\n)(?=[a-z])")


@dataclass(frozen=True)
class Elements:
    """Every element of every page. Number 0 stands for "none", and is its own parent."""

    tags: np.ndarray  # label hashes
    classes: np.ndarray
    parents: np.ndarray
    starts: np.ndarray  # character offsets
    ends: np.ndarray


@dataclass(frozen=True)
class Grid:
    element: int
    header: list[str]
    cells: np.ndarray  # elements, rows by columns


@dataclass
class Layout:
    """Each document is a line with its title, then its text."""

    documents: list[Document] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)  # among the documents given, some of which may be skipped
    kinds: list[DocKind] = field(default_factory=list)
    starts: list[int] = field(default_factory=lambda: [0])
    body_starts: list[int] = field(default_factory=list)
    fingerprints: list[int] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    _texts: list[str] = field(default_factory=list)
    _elements: list[tuple[np.ndarray, ...]] = field(default_factory=list)
    _element_count: int = 1

    def text(self) -> str:
        return "".join(self._texts)

    def elements(self) -> Elements:
        none = (np.zeros(1, np.uint64),) * 2 + (np.zeros(1, np.int64),) * 3
        return Elements(*(np.concatenate(column) for column in zip(none, *self._elements, strict=True)))

    def add(self, document: Document) -> None:
        if document.format == "html":
            page = read_with_carried_lists(document.content)
            tables = read_tables(page)
            self._add_text(replace(document, title=document.title or page.title), page.text)
            self._add_elements(page, tables)
        else:
            self._add_text(document, plain_text(document.content) if document.format == "text" else document.content)

    def _add_text(self, document: Document, body: str) -> None:
        title = " ".join(document.title.split()) + "\n"
        kind = DocKind.WIKI if document.wiki else DocKind[document.format.upper()]
        self.documents.append(document)
        self.kinds.append(kind)
        self._texts.append(f"{title}{body}\n")
        self.body_starts.append(self.starts[-1] + len(title))
        self.starts.append(self.starts[-1] + len(self._texts[-1]))
        self.fingerprints.append(stable_hash(body))

    def _add_elements(self, page: Page, tables: list[Table]) -> None:
        base, offset = self._element_count, self.body_starts[-1]
        parents, starts, ends = (np.fromiter(n, np.int64, len(n)) for n in (page.parents, page.starts, page.ends))
        self._elements.append(
            (
                np.fromiter(map(label_hash, page.tags), np.uint64, len(parents)),
                np.fromiter(map(label_hash, page.classes), np.uint64, len(parents)),
                np.where(parents < 0, 0, parents + base),
                starts + offset,
                ends + offset,
            )
        )
        self._element_count += len(parents)
        for table in tables:
            cells = np.fromiter(chain.from_iterable(table.rows), np.int64).reshape(len(table.rows), len(table.header))
            self.grids.append(Grid(table.element + base, table.header, np.where(cells < 0, 0, cells + base)))


def lay_out(documents: Iterable[Document], on_skip: OnSkip) -> Layout:
    layout = Layout()
    for position, document in enumerate(documents):
        try:
            layout.add(document)
            layout.positions.append(position)
        except SuchasError as error:
            on_skip(Skipped(document.source, str(error)))
    return layout


def plain_text(text: str) -> str:
    """Plain text as a page's text is: columns parted by tabs, and a wrapped sentence on one line."""
    if isinstance(text, StoredText):
        return text
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "  " in text:
        lines = _AFTER_SENTENCE.sub(" ", text).split("\n")
        text = "\n".join(mark_columns(line) if "  " in line else line for line in lines)
    return _WRAPPED.sub(" ", text)
