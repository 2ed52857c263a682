"""Attributes that the seeds did not show: the other columns of the tables that list the set."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from suchas.claims import Claim, Span, Witness
from suchas.extractors.attributes.grids import Grids, Shelf
from suchas.extractors.attributes.places import Places
from suchas.extractors.attributes.strips import among
from suchas.extractors.attributes.tables import find_keys
from suchas.index.ragged import distinct, tally
from suchas.markup.page import GAP

_MOST_TABLES = 12
_MOST_CELLS = 40_000  # looked at
_MOST_CLAIMS = 2500  # a table is not begun past this
_MOST_COLUMNS = 10  # of one table
_COVERAGE = 0.15  # of the set, that a page's tables must hold
_ROWS_PER_MEMBER = 1.5  # a table with more lists events, not the members
_LONGEST_VALUE = 14  # words; a column of longer cells holds remarks
_SELF_EVIDENT, _CONTEXTUAL = 0.8, 0.6
_WORD = re.compile(r"[^\W\d_]{3}|[^\x00-\u2e7f]")


def new_attributes(where: Places) -> list[Claim]:
    shelf = Shelf(where.corpus)
    ranked = _trusted_tables(where, shelf)
    tables = np.sort(ranked)
    grids = shelf.read(tables)
    keys = find_keys(where, grids)
    claims: list[Claim] = []
    for table in np.searchsorted(tables, ranked).tolist():
        if len(claims) > _MOST_CLAIMS or not (inside := keys.table == table).any():
            continue
        columns, counts = tally(keys.column[inside])
        inside = keys.column == (name_column := int(columns[counts.argmax()]))
        member, rows = keys.member[inside], keys.row[inside]
        if len(rows) <= _ROWS_PER_MEMBER * len(distinct(member)):
            claims += _read(where, shelf, grids, int(tables[table]), name_column, member, rows)
    return claims


def _trusted_tables(where: Places, shelf: Shelf) -> np.ndarray:
    """The tables of the trusted lists, best first, from the pages that hold a fair part of the set."""
    listed = where.listed.where(where.accepted[where.listed.member])
    docs = where.corpus.docs_at(listed.first)
    pages, counts = tally(distinct(docs << 23 | listed.member) >> 23)
    tokens = listed.first[among(pages[counts >= _COVERAGE * where.accepted.sum()], docs)]
    order = np.argsort(tokens, kind="stable")
    tables, sizes = np.empty((2, len(order)), np.int64)
    tables[order], sizes[order], _ = shelf.tables_at(tokens[order])
    firsts = np.sort(np.unique(tables, return_index=True)[1])
    firsts = firsts[tables[firsts] >= 0][:_MOST_TABLES]
    return tables[firsts[np.cumsum(sizes[firsts]) - sizes[firsts] < _MOST_CELLS]]


def _read(
    where: Places, shelf: Shelf, grids: Grids, table: int, name_column: int, member: np.ndarray, rows: np.ndarray
) -> Iterator[Claim]:
    corpus = where.corpus
    number = int(np.searchsorted(grids.columns, name_column, "right")) - 1
    left, right = grids.columns[number : number + 2].tolist()
    start = int(grids.first[rows[0] + name_column - left])
    doc = int(corpus.docs_at(np.array([start]))[0])
    witness = Witness(int(corpus.doc_sites[doc]), start)
    row_numbers = (rows - grids.cells[number]) // (right - left) + 1
    taken = {grids.headers[name_column], ""}
    for column in range(left, right):
        header, cells = grids.headers[column], rows + column - left
        first, last = grids.first[cells], grids.last[cells]
        filled = (last > first) & (first != grids.first[rows + name_column - left])
        if header in taken or not filled.any() or np.mean((last - first)[filled]) > _LONGEST_VALUE:
            continue
        texts = shelf.texts(table, cells[filled] - grids.cells[number])
        if _is_furniture(header, texts, row_numbers[filled].tolist()):
            continue
        # "Capital" means the same everywhere; "W" and "2010" mean something only on their page.
        weight = _SELF_EVIDENT if _WORD.search(header) else _CONTEXTUAL
        spans = zip(member[filled].tolist(), texts, first[filled].tolist(), last[filled].tolist(), strict=True)
        for owner, text, begin, end in spans:
            span = Span(corpus.texts, begin, end)
            for value in [text] if text.isprintable() else _values(text):
                yield Claim(owner, header, value, weight, witness, span)
        taken.add(header)
        if len(taken) - 2 == _MOST_COLUMNS:
            return


def _is_furniture(header: str, texts: list[str], row_numbers: list[int]) -> bool:
    """Row numbers, pictures, or one remark repeated."""
    counting = sum(text.strip(f". {GAP}") == str(n) for text, n in zip(texts, row_numbers, strict=True))
    pictures = sum(text.startswith(GAP) and text.endswith(GAP) for text in texts)
    few = len(texts) / 2
    return (counting > few and " " not in header) or pictures > few or (len(set(texts)) == 1 and len(texts) > 2)


def _values(cell: str) -> list[str]:
    """One for each line that is no aside. A quote cannot cross a gap, so a value ends at one."""
    lines = (next((part for part in line.split(GAP) if part.strip()), "") for line in cell.split("\n"))
    values = [" ".join(line.split()) for line in lines if any(map(str.isalnum, line))]
    return values[:1] + [value for value in values[1:] if not value.startswith(("(", "["))]
