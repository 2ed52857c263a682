"""Values in the same row of a table as a member."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from suchas.arrays.pairs import distinct_pairs, pack
from suchas.arrays.ragged import best, changes, distinct, highest, numbered, places, spread
from suchas.attributes.headings import FITTING
from suchas.attributes.routes.candidates import NO_ROUTE, ValueCandidates, route
from suchas.attributes.routes.documents import series_of
from suchas.attributes.routes.members import Members
from suchas.attributes.routes.names import Form, Mentions
from suchas.attributes.routes.other_things import qualifies, runs_on
from suchas.attributes.routes.question import SAME_ROW, Question
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.windows import Windows, among, ranks
from suchas.index.analyse.layout import label_hash
from suchas.index.read.tables import Grids
from suchas.text.tokens import Mark, Word

_CELLS, _CELLS_PER_MEMBER = 12_000, 30  # read for one column
_LONGEST_CELL = 30
_VALUE_PLACES = 1000
_ROWS_PER_MEMBER = 6  # of one table
_WIDEST = 16  # columns read of one table, but for those that the heading or an example points to
_FEWEST_INSIDE = 3  # members of a column that names them only inside longer names
_USUAL = 0.3  # the share of a column's names that stand in longer ones, where that is the column's way
_APART = Mark.GAP & ~(Mark.SPACE | Mark.HYPHEN | Mark.DOT)


class Keys(NamedTuple):
    """The cells that name members."""

    member: np.ndarray
    form: np.ndarray
    token: np.ndarray
    end: np.ndarray
    table: np.ndarray
    column: np.ndarray
    row: np.ndarray  # its first cell

    def where(self, kept: np.ndarray) -> Keys:
        return Keys(*(array[kept] for array in self))


def find_keys(members: Members, grids: Grids) -> Keys:
    """Of a member's names in one column only the surest count, so "Ghana Airways" gives way to "Ghana"."""
    cells = np.flatnonzero((grids.last > grids.first) & (grids.last - grids.first <= _LONGEST_CELL))
    windows = Windows(members.corpus, grids.first[cells], grids.last[cells])
    member, first, last, form = members.names.named_in(windows)
    harmless = windows.is_a(Word.ARTICLES | Word.CONJUNCTIONS | Word.ABBREVIATIONS) | windows.has(Mark.NUMBER)
    parted = windows.opens | np.append(windows.has(_APART) | windows.dashed, True)
    before, after = parted[first] | harmless[first - 1], parted[last] | np.append(harmless, True)[last]
    form = np.where(before & after, form, np.maximum(form, Form.INSIDE))
    keys = Keys(
        member, form, windows.tokens[first], windows.tokens[last - 1] + 1, *grids.locate(cells[windows.owner[first]])
    )
    keys = keys.where((before & after) | (before | after) & (form < Form.SHORT))
    keys = keys.where(np.lexsort((keys.row, keys.form, keys.member, keys.column)))
    begins = changes(keys.column, keys.member)
    surest = keys.form[begins][np.cumsum(begins) - 1]
    # Part of a longer name counts only in a column of the set's own: "Isaac Barnard" among senators is no college.
    worth = np.where(keys.form < Form.INSIDE, _FEWEST_INSIDE, 1) * members.accepted[keys.member]
    named = np.bincount(keys.column[begins], worth[begins])[keys.column]
    is_theirs = (keys.form != Form.INSIDE) | (named >= min(_FEWEST_INSIDE, members.accepted.sum()))
    return keys.where((keys.form == surest) & is_theirs & changes(keys.column, keys.member, keys.row))


def _without_namesakes(question: Question, grids: Grids, keys: Keys) -> Keys:
    """In a column of plain names, "Upper Egypt" is not the row for Egypt, nor is "Channel Islands, U.K." the U.K.'s."""
    name = Mentions(keys.member, keys.token, keys.end, keys.form)
    # A cell may list several members.
    cell = numbered(keys.row + keys.column - grids.columns[keys.table])[1]
    odd = qualifies(question, name) & (np.bincount(cell)[cell] == 1) | np.logical_or(*runs_on(question, name))
    usual = np.bincount(keys.column, odd)[keys.column] >= _USUAL * np.bincount(keys.column)[keys.column]
    return keys.where(~odd | usual)


def in_tables(question: Question) -> ValueCandidates:
    members, corpus = question.members, question.members.corpus
    grids = corpus.tables.read(_choose(question))
    keys, fits = _without_namesakes(question, grids, find_keys(members, grids)), question.fits(grids.headers)
    by_key = _describe_keys(question, grids, keys)
    key, column, cell = _cells_beside(question, grids, keys, fits, by_key["table.support"])
    windows = Windows(corpus, grids.first[cell], np.minimum(grids.last[cell], grids.first[cell] + _LONGEST_CELL))
    found = question.shape.find(windows, np.zeros(len(cell), bool), question.kin[0])
    owner = windows.owner[found.first]
    in_key = (column == keys.column[key])[owner]
    is_name = in_key & ((windows.tokens[found.first] == keys.token[key[owner]]) & ~found.nested)
    is_name |= in_key & members.names.is_name(keys.member[key[owner]], windows.spelling(found.first, found.last))
    if not question.may_echo:
        start = windows.tokens[found.first]
        is_name |= (start >= keys.token[key[owner]]) & (start + found.last - found.first <= keys.end[key[owner]])
    telling = (question.is_promising(keys.token)[key] | (fits[column] > 0))[owner] | (question.kind is not Kind.TEXT)
    telling |= question.kinship(found.term) > 0
    found = found.where(telling & ~is_name & (found.last - windows.bounds[owner] < _LONGEST_CELL))
    owner, first = windows.owner[found.first], windows.tokens[found.first]
    key, column, last = key[owner], column[owner], first + found.last - found.first

    table, headers = keys.table[key], np.fromiter(map(label_hash, grids.headers), np.uint64, len(grids.headers))
    origins = grids.first[grids.cells[:-1]]
    # Tables of one series of pages share their routes if they have the same headers.
    layout = np.bincount(spread(grids.columns[:-1], grids.columns[1:])[0], headers >> np.uint64(40), len(origins))
    series = route("table", series_of(corpus, corpus.docs_at(origins)), layout.astype(np.int64))[table]
    # Names under "Winner 1" and "Winner 2" are of one column.
    stems = np.array([label_hash(h.rstrip("123456789 ")) if h else 0 for h in grids.headers], np.uint64)
    named = np.where(stems > 0, stems, np.arange(len(stems), dtype=np.uint64))[keys.column[key]]
    aside = windows.has(Mark.OPEN)[found.first] & ~windows.opens[found.first]
    slot = places(owner * 2 + found.nested) * (question.values_per_example <= 1)
    part = route("part", np.minimum(slot, 2), aside, found.nested)
    place = column - grids.columns[table]
    routes = {
        "list": route("cell", series, origins[table], named, place, part),
        "layout": route("series", series, named, place, part),
        "label": np.where(stems[column] > 0, route("header", headers[column], part), NO_ROUTE),
        "before": np.where(stems[column] > 0, route("headers", headers[column], named, part), NO_ROUTE),
        "rule": route("table", np.digitize(fits[column], (0.2, 0.7)), part),
    }
    features = {name: values[key] for name, values in by_key.items()} | {
        "label.fit": fits[column],
        "value.columns": column - keys.column[key],
        "value.place": slot,
        "value.others": np.bincount(owner, ~found.nested)[owner],
        "value.nested": found.nested,
        "value.fills": (found.last - found.first) / np.diff(windows.bounds)[owner],
    }
    scope = keys.token[key]
    return ValueCandidates(keys.member[key], first, last, last, found.identity, found.term, scope, routes, features)


def _choose(question: Question) -> np.ndarray:
    """The tables in which the examples line up, that have the heading, or that name the most members."""
    members, corpus = question.members, question.members.corpus
    table, size, _ = members.tables
    member, inside = members.mentions.member, table >= 0
    headers = np.sort(corpus.entry_tokens[corpus.lists.starts[question.headed_lists]].astype(np.int64))
    sampled = [(n, tokens[:: len(tokens) // _VALUE_PLACES + 1]) for n, tokens in question.value_places]
    elsewhere = [(np.full(len(at), n), *corpus.tables.tables_at(at)[:2]) for n, at in [(-1, headers), *sampled]]
    giver, holder, cells = (np.concatenate(part) for part in zip(*elsewhere, strict=True))
    tables = distinct(np.append(table[inside], holder[holder >= 0]))

    def count(holders: np.ndarray, owners: np.ndarray) -> np.ndarray:
        pairs = distinct_pairs(np.searchsorted(tables, holders[holders >= 0]), owners[holders >= 0])
        return np.bincount(pairs.first, minlength=len(tables))

    lined = count(np.where(question.lined_up <= SAME_ROW, table, -1), member)
    named = count(np.where(members.accepted[member], table, -1), member)
    valued, headed = count(np.where(giver >= 0, holder, -1), giver), count(np.where(giver < 0, holder, -1), giver + 1)
    holders, sizes = np.append(table, holder), np.append(size, cells)
    sizes = highest(np.searchsorted(tables, holders[holders >= 0]), sizes[holders >= 0], len(tables))
    share = np.sqrt(named / max(members.accepted.sum(), 1))
    worth = 2 * np.minimum(lined, 3) + 0.5 * (valued > 1) * (1 + headed) + (named > 0) * 2 * headed + 4 * share
    worth = worth * (0.5 + np.sqrt(np.minimum(8 * (named + 1) / sizes, 1)))
    order = best(worth, int(np.count_nonzero(worth)))
    budget = (_CELLS + _CELLS_PER_MEMBER * members.attention.sum()) * (10 if members.search.effort.thorough else 1)
    # No one table uses up the budget, however large.
    return np.sort(tables[order[np.cumsum(np.minimum(sizes[order], budget / 4)) <= budget]])


def _describe_keys(question: Question, grids: Grids, keys: Keys) -> dict[str, np.ndarray]:
    members, width = question.members, np.diff(grids.columns)[keys.table]
    rows = np.diff(grids.cells)[keys.table] // width
    begins = changes(keys.column, keys.member)
    named = np.bincount(keys.column[begins], members.accepted[keys.member[begins]])[keys.column]
    support = np.full(len(begins), np.nan)
    if question.has_other_cells:
        key, cell = spread(keys.row, keys.row + np.minimum(width, _WIDEST))
        ends = np.minimum(grids.last[cell], grids.first[cell] + _LONGEST_CELL)
        held = question.row_support(keys.member[key], Windows(members.corpus, grids.first[cell], ends))
        support = np.minimum(np.bincount(key, held, len(begins)), 1)
    place = keys.column - grids.columns[keys.table]
    start, end = grids.first[keys.row + place], grids.last[keys.row + place]
    return {
        "name.form": keys.form,
        "name.fills": (keys.end - keys.token) / (end - start),
        "list.share": named / max(members.accepted.sum(), 1),
        "list.purity": np.bincount(keys.column)[keys.column] / rows,
        "table.same_form": np.bincount(keys.column * len(Form) + keys.form)[keys.column * len(Form) + keys.form] / rows,
        "table.support": support,
    }


def _cells_beside(
    question: Question, grids: Grids, keys: Keys, fits: np.ndarray, support: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(which key, column, cell) for the cells of each key's row that may hold its value."""
    table, column = spread(grids.columns[:-1], grids.columns[1:])
    # A column that lacks the values of two examples in its table is not the one.
    theirs = keys.where(among(distinct(question.sought.first), keys.member))
    key, beside = spread(grids.columns[theirs.table], grids.columns[theirs.table + 1])
    cell = theirs.row[key] + beside - grids.columns[theirs.table[key]]
    ends = np.minimum(grids.last[cell], grids.first[cell] + _LONGEST_CELL)
    windows = Windows(question.members.corpus, grids.first[cell], ends)
    held = among(pack(*question.sought), pack(theirs.member[key][windows.owner], windows.words))
    hit = np.bincount(beside[windows.owner[held]], minlength=len(column)) > 0
    filled = ends > grids.first[cell]
    tried = np.bincount(distinct_pairs(beside[filled], theirs.member[key[filled]]).first, minlength=len(column))
    # Where the column that bears the heading has them, another that has them too does so by chance.
    settled = highest(table, hit & (fits >= FITTING), len(grids.cells))[table] > 0
    live = np.flatnonzero(
        np.where(settled, fits >= FITTING, hit | (fits > 0) | (tried < 2) & (places(table) < _WIDEST))
    )
    live = np.sort(live[ranks(table[live], (hit + fits)[live]) < _WIDEST])

    pair = np.cumsum(changes(keys.column, keys.member))
    kept = np.flatnonzero(ranks(pair, np.nan_to_num(support)) < _ROWS_PER_MEMBER)
    key, at = spread(*(np.searchsorted(live, grids.columns[keys.table[kept] + side]) for side in (0, 1)))
    key, column = kept[key], live[at]
    cell = keys.row[key] + column - grids.columns[keys.table[key]]
    filled = grids.last[cell] > grids.first[cell]
    return key[filled], column[filled], cell[filled]
