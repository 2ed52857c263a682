"""Attributes that the seeds did not show: the other columns of the tables and cards that list the set."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from suchas.arrays.pairs import count_distinct
from suchas.arrays.ragged import distinct, tally
from suchas.attributes.claims import Claim, Span, Witness
from suchas.attributes.routes.cards import labelled_facts
from suchas.attributes.routes.places import Places
from suchas.attributes.routes.tables import find_keys
from suchas.attributes.routes.titles import Topicality, is_roster, titles_of
from suchas.attributes.routes.windows import among
from suchas.index.read.tables import Grids
from suchas.markup.page import GAP
from suchas.text.cells import ColumnSplitter
from suchas.text.folding import key
from suchas.text.tokens import Mark

_MOST_TABLES = 12
_MOST_CELLS = 15_000  # looked at
_MOST_CLAIMS = 1500  # a table is not begun past this
_MOST_COLUMNS = 10  # of one table
_FEWEST_ROWS = 3  # for a table about something else to be compared with others
_COVERAGE = 0.15  # of the set, that a page's tables must hold
ROWS_PER_MEMBER = 1.5  # a table with more lists events, not the members
_LONGEST_VALUE = 14  # words; a column of longer cells holds remarks
_WEIGHT = 0.8
_SAMPLED = 60  # cells that show whether a column holds lists
_UNFINISHED = re.compile(r",$| ?\([^()]*$")


class _Body(NamedTuple):
    """The rows of one table that name members."""

    table: int  # on the store
    place: int  # among the grids
    name_column: int
    member: np.ndarray
    rows: np.ndarray
    witness: Witness


def new_attributes(where: Places, shown: Collection[str]) -> list[Claim]:
    """Columns with the names in `shown` are left to the seeds' values to judge.

    Only the members above the cut-off decide what is read, so that a longer result has the same columns.
    """
    taken, topicality = set(map(key, shown)), Topicality(where.search, where.lists)
    return [*_from_tables(where, topicality, taken), *_from_cards(where, topicality, taken)]


def _from_cards(where: Places, topicality: Topicality, taken: set[str]) -> Iterator[Claim]:
    corpus, witnesses = where.corpus, {}
    for fact in labelled_facts(where):
        if fact.listed not in witnesses:
            doc = corpus.list_docs[[fact.listed]]
            topical = topicality.holds(titles_of(corpus, doc)[0], "", ())
            witnesses[fact.listed] = Witness(int(corpus.doc_sites[doc[0]]), fact.first, digresses=not topical)
        if key(fact.label) not in taken:
            for value in _values(ColumnSplitter([fact.text], header=fact.label), fact.text):
                span = Span(corpus.texts, fact.first, fact.last)
                yield Claim(fact.member, fact.label, value, _WEIGHT, witnesses[fact.listed], span)


def _from_tables(where: Places, topicality: Topicality, taken: set[str]) -> list[Claim]:
    ranked = _trusted_tables(where)
    if not len(ranked):
        return []
    grids = where.store.read(np.sort(ranked))
    bodies = sorted(_bodies(where, grids, ranked, topicality), key=lambda body: body.witness.digresses)
    claims: list[Claim] = []
    cells = 0
    for body in bodies:
        if cells <= _MOST_CLAIMS:
            found = list(_read(where, grids, body, taken))
            cells += int(where.accepted[[claim.member for claim in found]].sum())
            claims += found
    return claims


def _bodies(where: Places, grids: Grids, ranked: np.ndarray, topicality: Topicality) -> Iterator[_Body]:
    corpus, keys = where.corpus, find_keys(where, grids)
    sure = where.accepted[keys.member]
    for table, place in zip(ranked.tolist(), np.searchsorted(np.sort(ranked), ranked).tolist(), strict=True):
        columns, counts = tally(keys.column[sure & (keys.table == place)])
        if not len(columns):
            continue
        inside = keys.column == (name_column := int(columns[counts.argmax()]))
        member, rows = keys.member[inside], keys.row[inside]
        if counts.max() <= ROWS_PER_MEMBER * len(distinct(keys.member[inside & sure])):
            left, right = grids.columns[place : place + 2].tolist()
            start = grids.first[keys.row[inside & sure][:1] + name_column - left]
            doc = corpus.docs_at(start)
            title, label = titles_of(corpus, doc)[0], grids.headers[name_column]
            topical = topicality.holds(title, label, grids.headers[left:right], grids.headers[left:name_column])
            topical = topical or (is_roster(title, label) and _leads_rows(where, grids, rows, name_column - left))
            witness = Witness(int(corpus.doc_sites[doc[0]]), int(start[0]), digresses=not topical)
            if topical or counts.max() >= _FEWEST_ROWS:
                yield _Body(table, place, name_column, member, rows, witness)


def _leads_rows(where: Places, grids: Grids, rows: np.ndarray, ahead: int) -> bool:
    """Whether only numbers or nothing stand before the names."""
    cells = (rows[:, None] + np.arange(ahead)).ravel()
    worded = (grids.last[cells] > grids.first[cells]) & (where.corpus.marks[grids.first[cells]] & Mark.NUMBER == 0)
    return bool(2 * np.count_nonzero(worded) < len(rows))


def _trusted_tables(where: Places) -> np.ndarray:
    """The tables of the trusted lists, best first, from the pages that hold a fair part of the set."""
    listed = where.listed.where(where.accepted[where.listed.member])
    docs = where.corpus.docs_at(listed.first)
    pages, counts = count_distinct(listed.member, by=docs)
    tokens = listed.first[among(pages[counts >= _COVERAGE * where.accepted.sum()], docs)]
    order = np.argsort(tokens, kind="stable")
    tables, sizes = np.empty((2, len(order)), np.int64)
    tables[order], sizes[order], _ = where.store.tables_at(tokens[order])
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
        judged = filled & where.accepted[body.member]
        if key(header) in taken or not judged.any() or np.mean((last - first)[judged]) > _LONGEST_VALUE:
            continue
        texts = where.store.texts(body.table, cells[filled] - grids.cells[body.place])
        if _is_furniture(header, list(compress(texts, judged[filled])), row_numbers[judged].tolist()):
            continue
        splitter = ColumnSplitter(texts[:_SAMPLED], header=header)
        spans = zip(body.member[filled].tolist(), texts, first[filled].tolist(), last[filled].tolist(), strict=True)
        for member, text, begin, end in spans:
            span = Span(where.corpus.texts, begin, end)
            for value in _values(splitter, text):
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


def _values(splitter: ColumnSplitter, cell: str) -> list[str]:
    """A quote cannot cross a gap, so a value ends at one."""
    lines = (next(filter(str.strip, part.split(GAP)), "") for part in splitter.split(cell))
    values = (_UNFINISHED.sub("", " ".join(line.split())) for line in lines)
    return [value for value in values if any(map(str.isalnum, value))]
