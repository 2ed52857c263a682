"""Values in the same row as a member."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.pairs import distinct_pairs
from suchas.arrays.ragged import changes, distinct, highest, places, spread
from suchas.attributes.routes.candidates import Routes, ValueCandidates, route
from suchas.attributes.routes.places import Places
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.titles import series_of
from suchas.attributes.routes.windows import Windows, among
from suchas.index.analyse.layout import label_hash
from suchas.index.read.tables import Grids
from suchas.text.tokens import Mark, Word

_LONGEST_CELL = 30
_HEADER = 0.75  # the reliability of a column that has the very name asked for, until its values say otherwise
_APART = Mark.GAP & ~(Mark.SPACE | Mark.HYPHEN | Mark.DOT)


@dataclass(frozen=True)
class Keys:
    """The cells that name members."""

    member: np.ndarray
    table: np.ndarray
    column: np.ndarray
    row: np.ndarray  # its first cell


def find_keys(where: Places, grids: Grids) -> Keys:
    """A name is a key if it is set off from the rest of its cell, so "Bank of Ghana" and "Ghana Airways" are not."""
    corpus = where.corpus
    short = np.flatnonzero((grids.last > grids.first) & (grids.last - grids.first <= _LONGEST_CELL))
    cell, which = where.within(grids.first[short], grids.last[short])
    anchors = where.anchors(which)
    # The commonest names' mentions are only sampled, but those that open a cell can be looked up.
    opening = where.member_of(corpus.term_at[grids.first[short]])
    named = short[opening >= 0]
    cell, member = np.append(short[cell], named), np.append(anchors.member, opening[opening >= 0])
    first = np.append(anchors.first, grids.first[named])
    last = np.append(anchors.last, grids.first[named] + corpus.size_at[grids.first[named]])
    before = (first == grids.first[cell]) | _parted(where, first, first - 1)
    after = (last >= grids.last[cell]) | _parted(where, last, last)
    cell, member = distinct_pairs(cell[before & after], member[before & after])
    return Keys(member, *grids.locate(cell))


def _parted(where: Places, gaps: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    marks, classes = where.corpus.marks, where.corpus.classes[neighbours]
    dash = marks[gaps] & (Mark.SPACE | Mark.HYPHEN) == Mark.SPACE | Mark.HYPHEN
    harmless = (classes & (Word.ARTICLES | Word.CONJUNCTIONS | Word.ABBREVIATIONS) > 0) | (
        marks[neighbours] & Mark.NUMBER > 0
    )
    return (marks[gaps] & _APART > 0) | dash | harmless


def _cells_beside(grids: Grids, keys: Keys, fits: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(which key, column, cell) for the cells of each key's row that may hold its value."""
    key, column = spread(grids.columns[keys.table], grids.columns[keys.table + 1])
    table = keys.table[key]
    cell = keys.row[key] + column - grids.columns[table]
    # Where one column bears the name asked for, another that matches the seeds does so by chance.
    named = highest(np.repeat(np.arange(len(grids.cells) - 1), np.diff(grids.columns)), fits, len(grids.cells)) == 1
    kept = (~named[table] | (fits[column] == 1)) & (grids.last[cell] > grids.first[cell])
    return key[kept], column[kept], cell[kept]


def in_tables(where: Places, question: Question, grids: Grids) -> ValueCandidates:
    keys, fits = find_keys(where, grids), question.fits(grids.headers)
    key, column, cell = _cells_beside(grids, keys, fits)
    windows = Windows(where.corpus, grids.first[cell], np.minimum(grids.last[cell], grids.first[cell] + _LONGEST_CELL))
    found = question.shape.find(windows)
    owner, first = windows.owner[found.first], windows.tokens[found.first]
    key, column, last = key[owner], column[owner], first + found.last - found.first
    kept = (column != keys.column[key]) | (where.member_of(where.corpus.term_at[first]) != keys.member[key])
    if question.shape.kind is Kind.TEXT:  # "Boston, Massachusetts" is an address, and no attribute of the state
        kept &= (column != keys.column[key]) | (where.corpus.marks[last] & Mark.COMMA == 0)
    kept &= last < grids.first[cell[owner]] + _LONGEST_CELL
    found, owner, first, last, key, column = found.where(kept), *(a[kept] for a in (owner, first, last, key, column))

    origins = grids.first[grids.cells[:-1]]
    labels = _labels(where, grids, origins)
    pair = route("cell", labels[keys.column[key]], labels[column])
    slot = places(owner)
    aside = windows.has(Mark.OPEN)[found.first] & ~windows.opens[found.first]
    gap = np.where(changes(owner), aside, windows.marks[found.first] & Mark.GAP)
    every, several = np.arange(len(owner)), np.flatnonzero(~aside)
    prior = _HEADER * fits[column] * ((slot == 0) & (column != keys.column[key]))
    doubt = question.doubt * _doubt(where, grids, keys)[key]
    part, origin = route("part", pair, slot, gap), origins[keys.table[key]]
    run = _run_of(grids, keys)
    shared = np.flatnonzero(among(distinct(run[run != keys.column]), run[key]))
    routes = [
        Routes(every, part, doubt, prior),
        Routes(every, route("table", part, origin), doubt, prior),
        Routes(shared, route("shared", origin, run[key], column, slot, gap)[shared], doubt[shared]),
        Routes(several, pair[several], doubt[several]),
    ]
    return ValueCandidates(keys.member[key], first, last, found.identity, origin, routes)


def _doubt(where: Places, grids: Grids, keys: Keys) -> np.ndarray:
    """For each key. A table that names its members again and again is about something else."""
    members = np.bincount(distinct_pairs(keys.column, keys.member).first)[keys.column]
    rows = (np.diff(grids.cells) // np.diff(grids.columns))[keys.table]
    return where.doubt_in(members, np.maximum(rows, members)) * (np.bincount(keys.column)[keys.column] / members) ** 2


def _run_of(grids: Grids, keys: Keys) -> np.ndarray:
    """For each key, the first of the neighbouring columns of names under one header, or "Winner 1" and "Winner 2"."""
    columns = distinct(keys.column)
    headers = np.array([grids.headers[column].rstrip("123456789 ") for column in columns.tolist()], object)
    begins = changes(columns - np.arange(len(columns)), headers, np.searchsorted(grids.columns, columns, "right"))
    return columns[begins][np.cumsum(begins) - 1][np.searchsorted(columns, keys.column)]


def _labels(where: Places, grids: Grids, origins: np.ndarray) -> np.ndarray:
    """A hash for each column. Tables of one series of pages share theirs if they have the same headers."""
    table, column = spread(grids.columns[:-1], grids.columns[1:])
    headers = np.fromiter(map(label_hash, grids.headers), np.uint64, len(grids.headers))
    layout = np.add.reduceat(headers, grids.columns[:-1]) if len(headers) else headers
    series = series_of(where.corpus, where.corpus.docs_at(origins))
    return route("column", series[table], layout[table], column - grids.columns[table])
