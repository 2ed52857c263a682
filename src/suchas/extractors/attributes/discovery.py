"""Attributes that the seeds did not show: the other columns of the tables that list the set."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from suchas.claims import Claim, Span, Witness
from suchas.extractors.attributes.grids import Grids
from suchas.extractors.attributes.places import Places
from suchas.extractors.attributes.strips import among
from suchas.extractors.attributes.tables import find_keys
from suchas.extractors.attributes.titles import Topicality, titles_of
from suchas.index.ragged import distinct, tally
from suchas.markup.page import GAP
from suchas.text.folding import key

_MOST_TABLES = 12
_MOST_CELLS = 15_000  # looked at
_MOST_CLAIMS = 1500  # a table is not begun past this
_MOST_COLUMNS = 10  # of one table
_COVERAGE = 0.15  # of the set, that a page's tables must hold
ROWS_PER_MEMBER = 1.5  # a table with more lists events, not the members
_LONGEST_VALUE = 14  # words; a column of longer cells holds remarks
_WEIGHT = 0.8
_LINE_BREAK = re.compile(r"(?<![,(])\n(?![(\[])")
_UNFINISHED = re.compile(r",$| ?\([^()]*$")


class _Body(NamedTuple):
    """The rows of one table that name members."""

    table: int  # on the shelf
    place: int  # among the grids
    name_column: int
    member: np.ndarray
    rows: np.ndarray
    witness: Witness


def new_attributes(where: Places, shown: Collection[str]) -> list[Claim]:
    """Columns with the names in `shown` are left to the seeds' values to judge."""
    ranked = _trusted_tables(where)
    if not len(ranked):
        return []
    grids, taken = where.shelf.read(np.sort(ranked)), set(map(key, shown))
    claims: list[Claim] = []
    for body in sorted(_bodies(where, grids, ranked), key=lambda body: body.witness.digresses):
        if len(claims) <= _MOST_CLAIMS:
            claims += _read(where, grids, body, taken)
    return claims


def _bodies(where: Places, grids: Grids, ranked: np.ndarray) -> Iterator[_Body]:
    corpus, keys, topicality = where.corpus, find_keys(where, grids), Topicality(where.search, where.lists)
    for table, place in zip(ranked.tolist(), np.searchsorted(np.sort(ranked), ranked).tolist(), strict=True):
        columns, counts = tally(keys.column[keys.table == place])
        if not len(columns):
            continue
        inside = keys.column == (name_column := int(columns[counts.argmax()]))
        member, rows = keys.member[inside], keys.row[inside]
        if len(rows) <= ROWS_PER_MEMBER * len(distinct(member)):
            left, right = grids.columns[place : place + 2].tolist()
            start = grids.first[rows[:1] + name_column - left]
            doc = corpus.docs_at(start)
            topical = topicality.holds(titles_of(corpus, doc)[0], grids.headers[name_column], grids.headers[left:right])
            witness = Witness(int(corpus.doc_sites[doc[0]]), int(start[0]), digresses=not topical)
            yield _Body(table, place, name_column, member, rows, witness)


def _trusted_tables(where: Places) -> np.ndarray:
    """The tables of the trusted lists, best first, from the pages that hold a fair part of the set."""
    listed = where.listed.where(where.accepted[where.listed.member])
    docs = where.corpus.docs_at(listed.first)
    pages, counts = tally(distinct(docs << 23 | listed.member) >> 23)
    tokens = listed.first[among(pages[counts >= _COVERAGE * where.accepted.sum()], docs)]
    order = np.argsort(tokens, kind="stable")
    tables, sizes = np.empty((2, len(order)), np.int64)
    tables[order], sizes[order], _ = where.shelf.tables_at(tokens[order])
    firsts = np.sort(np.unique(tables, return_index=True)[1])
    firsts = firsts[tables[firsts] >= 0][:_MOST_TABLES]
    return tables[firsts[np.cumsum(sizes[firsts]) - sizes[firsts] < _MOST_CELLS]]


def _read(where: Places, grids: Grids, body: _Body, taken: set[str]) -> Iterator[Claim]:
    rows, count = body.rows, 0
    left, right = grids.columns[body.place : body.place + 2].tolist()
    row_numbers = (rows - grids.cells[body.place]) // (right - left) + 1
    taken = taken | {key(grids.headers[body.name_column]), ""}
    for column in range(left, right):
        header, cells = grids.headers[column], rows + column - left
        first, last = grids.first[cells], grids.last[cells]
        filled = (last > first) & (first != grids.first[rows + body.name_column - left])
        if key(header) in taken or not filled.any() or np.mean((last - first)[filled]) > _LONGEST_VALUE:
            continue
        texts = where.shelf.texts(body.table, cells[filled] - grids.cells[body.place])
        if _is_furniture(header, texts, row_numbers[filled].tolist()):
            continue
        spans = zip(body.member[filled].tolist(), texts, first[filled].tolist(), last[filled].tolist(), strict=True)
        for member, text, begin, end in spans:
            span = Span(where.corpus.texts, begin, end)
            for value in [text] if text.isprintable() else _values(text):
                yield Claim(member, header, value, _WEIGHT, body.witness, span)
        taken.add(key(header))
        if (count := count + 1) == _MOST_COLUMNS:
            return


def _is_furniture(header: str, texts: list[str], row_numbers: list[int]) -> bool:
    """Row numbers, pictures, or one remark repeated."""
    counting = sum(text.strip(f". {GAP}") == str(n) for text, n in zip(texts, row_numbers, strict=True))
    pictures = sum(text.startswith(GAP) and text.endswith(GAP) for text in texts)
    few = len(texts) / 2
    return (counting > few and " " not in header) or pictures > few or (len(set(texts)) == 1 and len(texts) > 2)


def _values(cell: str) -> list[str]:
    """One for each line, unless it runs on. A quote cannot cross a gap, so a value ends at one."""
    lines = (next(filter(str.strip, line.split(GAP)), "") for line in _LINE_BREAK.split(cell))
    values = (_UNFINISHED.sub("", " ".join(line.split())) for line in lines)
    return [value for value in values if any(map(str.isalnum, value))]
