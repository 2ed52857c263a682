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
from suchas.attributes.discovery.cards import labelled_facts
from suchas.attributes.discovery.titles import ROWS_PER_MEMBER, Topicality, is_roster, titles_of
from suchas.attributes.routes.members import Members
from suchas.attributes.routes.names import Form
from suchas.attributes.routes.tables import find_keys
from suchas.attributes.routes.windows import among
from suchas.index.read.tables import Grids
from suchas.markup.page import GAP
from suchas.text.cells import ColumnSplitter
from suchas.text.folding import key
from suchas.text.tokens import Mark

_TRUSTED_LISTS = 60
_MOST_TABLES = 12
_MOST_CELLS = 15_000  # looked at
_MOST_CLAIMS = 1500  # a table is not begun past this
_FEWEST_ROWS = 3  # for a table about something else to be compared with others
_COVERAGE = 0.15  # of the set, that a page's tables must hold
_NEARLY_ALL = 0.8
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


def new_attributes(members: Members, lists: np.ndarray, shown: Collection[str]) -> list[Claim]:
    """Columns with the names in `shown` are left to the seeds' values to judge.

    Only the members above the cut-off decide what is read, so that a longer result has the same columns.
    """
    lists = lists[:_TRUSTED_LISTS].astype(np.int64)
    taken, topicality = set(map(key, shown)), Topicality(members.search, lists)
    return [*_from_tables(members, lists, topicality, taken), *_from_cards(members, lists, topicality, taken)]


def _from_cards(members: Members, lists: np.ndarray, topicality: Topicality, taken: set[str]) -> Iterator[Claim]:
    corpus, witnesses = members.corpus, {}
    for fact in labelled_facts(members, lists):
        if fact.listed not in witnesses:
            doc = corpus.list_docs[[fact.listed]]
            topical = topicality.holds(titles_of(corpus, doc)[0], "", ())
            witnesses[fact.listed] = Witness(int(corpus.doc_sites[doc[0]]), fact.first, digresses=not topical)
        if key(fact.label) not in taken:
            for value in _values(ColumnSplitter([fact.text], header=fact.label), fact.text):
                span = Span(corpus.texts, fact.first, fact.last)
                yield Claim(fact.member, fact.label, value, _WEIGHT, witnesses[fact.listed], span)


def _from_tables(members: Members, lists: np.ndarray, topicality: Topicality, taken: set[str]) -> list[Claim]:
    ranked = _trusted_tables(members, lists)
    if not len(ranked):
        return []
    grids = members.corpus.tables.read(np.sort(ranked))
    bodies = sorted(_bodies(members, grids, ranked, topicality), key=lambda body: body.witness.digresses)
    claims: list[Claim] = []
    cells = 0
    for body in bodies:
        if cells <= _MOST_CLAIMS:
            found = list(_read(members, grids, body, taken))
            cells += int(members.accepted[[claim.member for claim in found]].sum())
            claims += found
    return claims


def _bodies(members: Members, grids: Grids, ranked: np.ndarray, topicality: Topicality) -> Iterator[_Body]:
    corpus, keys = members.corpus, find_keys(members, grids)
    keys = keys.where(keys.form <= Form.VARIANT)
    sure = members.accepted[keys.member]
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
            # A few engines named after planets do not make a roster of the planets.
            is_theirs = 2 * len(rows) * (right - left) >= int(grids.cells[place + 1] - grids.cells[place])
            is_theirs |= bool(counts.max() >= _NEARLY_ALL * members.accepted.sum())
            topical |= is_theirs and is_roster(title, label) and _leads_rows(members, grids, rows, name_column - left)
            witness = Witness(int(corpus.doc_sites[doc[0]]), int(start[0]), digresses=not topical)
            if topical or counts.max() >= _FEWEST_ROWS:
                yield _Body(table, place, name_column, member, rows, witness)


def _leads_rows(members: Members, grids: Grids, rows: np.ndarray, ahead: int) -> bool:
    """Whether only numbers or nothing stand before the names."""
    cells = (rows[:, None] + np.arange(ahead)).ravel()
    worded = (grids.last[cells] > grids.first[cells]) & (members.corpus.marks[grids.first[cells]] & Mark.NUMBER == 0)
    return bool(2 * np.count_nonzero(worded) < len(rows))


def _trusted_tables(members: Members, lists: np.ndarray) -> np.ndarray:
    """The tables of the trusted lists, best first, from the pages that hold a fair part of the set."""
    corpus, slots = members.corpus, members.corpus.lists.slots(lists)[1]
    member, tokens = members.member_of(corpus.lists.values[slots]), corpus.entry_tokens[slots].astype(np.int64)
    sure = (member >= 0) & members.accepted[member]
    docs = corpus.docs_at(tokens[sure])
    pages, counts = count_distinct(member[sure], by=docs)
    tokens = tokens[sure][among(pages[counts >= _COVERAGE * members.accepted.sum()], docs)]
    order = np.argsort(tokens, kind="stable")
    tables, sizes = np.empty((2, len(order)), np.int64)
    tables[order], sizes[order], _ = members.corpus.tables.tables_at(tokens[order])
    firsts = np.sort(np.unique(tables, return_index=True)[1])
    firsts = firsts[tables[firsts] >= 0][:_MOST_TABLES]
    return tables[firsts[np.cumsum(sizes[firsts]) - sizes[firsts] < _MOST_CELLS]]


def _read(members: Members, grids: Grids, body: _Body, taken: set[str]) -> Iterator[Claim]:
    rows = body.rows
    left, right = grids.columns[body.place : body.place + 2].tolist()
    row_numbers = (rows - grids.cells[body.place]) // (right - left) + 1
    taken = taken | {key(grids.headers[body.name_column]), ""}
    for column in range(left, right):
        header, cells = grids.headers[column], rows + column - left
        first, last = grids.first[cells], grids.last[cells]
        filled = (last > first) & (first != grids.first[rows + body.name_column - left])
        judged = filled & members.accepted[body.member]
        if key(header) in taken or not judged.any() or np.mean((last - first)[judged]) > _LONGEST_VALUE:
            continue
        texts = members.corpus.tables.texts(body.table, cells[filled] - grids.cells[body.place])
        if _is_furniture(header, list(compress(texts, judged[filled])), row_numbers[judged].tolist()):
            continue
        splitter = ColumnSplitter(texts[:_SAMPLED], header=header)
        spans = zip(body.member[filled].tolist(), texts, first[filled].tolist(), last[filled].tolist(), strict=True)
        for member, text, begin, end in spans:
            span = Span(members.corpus.texts, begin, end)
            for value in _values(splitter, text):
                yield Claim(member, header, value, _WEIGHT, body.witness, span)
        taken.add(key(header))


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
