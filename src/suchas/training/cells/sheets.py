"""Sheets whose right values are known: the classes of task files, and the tables of a corpus itself."""

from __future__ import annotations

import json
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import fsspec
import numpy as np

from suchas.attributes.columns import is_well_named
from suchas.attributes.discovery.titles import titles_of
from suchas.errors import SuchasError
from suchas.index.read.corpus import Corpus
from suchas.index.schema import ListKind, Reading
from suchas.markup.page import GAP
from suchas.model import Seed
from suchas.text.cells import split_values
from suchas.text.folding import key
from suchas.text.names import strip_qualifier

_FEWEST_ROWS, _MOST_ROWS = 8, 24
_LONGEST_CELL = 6  # words
_KNOWN = 0.6  # the share of a table's names that must have a page of their own
_OVERLAP = 0.25  # of the names of two sheets, past which one would give the other away
_PER_HEADER = 0.06  # the most that one header's share of the columns may be
_TITLE_FRAME = re.compile(r"(?i)^lists? of | [-–|] .*")


@dataclass(frozen=True)
class Sheet:
    name: str
    unit: str  # sheets that share members share a unit, and are held out together
    about: str
    rows: tuple[Seed, ...]  # each cell has every value that is right, the usual one first
    columns: tuple[str, ...]  # those to ask for
    doc: int = -1  # the document that holds the table, if it is one of the corpus's


def read_sheets(files: Sequence[Path]) -> list[Sheet]:
    """The classes that have columns. A file is as for the ranker; the rows that it suggests as examples come first."""
    sheets = []
    for file in files:
        try:
            with fsspec.open(str(file), "rt", compression="infer", encoding="utf-8") as lines:
                tasks = [task for line in lines if line.strip() and (task := json.loads(line)).get("columns")]
            for task in tasks:
                members = (*task.get("given", ()), *task["gold"])
                rows = (Seed(m["name"], {c: tuple(texts) for c, texts in m["attributes"].items()}) for m in members)
                sheets.append(
                    Sheet(task["unit"], task["unit"], task.get("about", ""), tuple(rows), tuple(task["columns"]))
                )
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise SuchasError(f"Cannot read the task file {file} ({error!r}).") from error
    names = [{key(row.name) for row in sheet.rows} for sheet in sheets]
    for one, other in combinations(range(len(sheets)), 2):
        if _overlap(names[one], names[other]):
            kept, joined = sheets[one].unit, sheets[other].unit
            sheets = [replace(sheet, unit=kept) if sheet.unit == joined else sheet for sheet in sheets]
    return sheets


def _overlap(names: set[str], others: set[str]) -> bool:
    return len(names & others) > _OVERLAP * min(len(names), len(others))


def table_sheets(corpus: Corpus, count: int, classes: Sequence[Sheet]) -> Iterator[Sheet]:
    """Tables that name each of some things once, obscure ones too, with `count` columns in all."""
    rng, taken = random.Random(0), [{key(row.name) for row in sheet.rows} for sheet in classes]
    every = np.arange(len(corpus.list_kinds))
    fits = (corpus.list_kinds[every] == ListKind.COLUMN) & (corpus.list_readings[every] == Reading.HEAD)
    lists = np.flatnonzero(fits & (corpus.lists.sizes(every) >= _FEWEST_ROWS)).tolist()
    rng.shuffle(lists)
    docs: set[int] = set()
    headers: list[str] = []
    for listed in lists:
        terms, doc = corpus.lists[listed].astype(np.int64), int(corpus.list_docs[listed])
        if doc in docs or np.mean(corpus.subject_of.sizes(terms) > 0) < _KNOWN:
            continue
        rows = _rows(corpus, listed)
        names = {key(row.name) for row in rows}
        if not rows or any(_overlap(names, other) for other in taken):
            continue
        start = rng.randrange(max(len(rows) - _MOST_ROWS, 0) + 1)
        rows = rows[start : start + _MOST_ROWS]
        columns = [c for c in rows[0].attributes if _is_usable(c, rows) and headers.count(key(c)) < _PER_HEADER * count]
        if columns := rng.sample(columns, min(len(columns), 3)):
            about = _TITLE_FRAME.sub("", titles_of(corpus, np.array([doc]))[0])
            yield Sheet(about, re.sub(r"\d", "", about), about, tuple(rng.sample(rows, len(rows))), tuple(columns), doc)
            docs.add(doc)
            headers += map(key, columns)
        if len(headers) >= count:
            return


def _rows(corpus: Corpus, listed: int) -> list[Seed]:
    """The rows of the table that a list is a column of, if they are about its entries."""
    token = corpus.entry_tokens[corpus.lists.starts[[listed]]].astype(np.int64)
    table, _, _ = corpus.tables.tables_at(token)
    if table[0] < 0:
        return []
    grid = corpus.tables.read(table)
    width, cells = len(grid.headers), corpus.tables.texts(int(table[0]), np.arange(len(grid.first)))
    named = int(np.argmax((grid.first <= token) & (token < grid.last))) % width
    if any(2 * width * sum(cell[:1].isalpha() for cell in cells[n::width]) > len(cells) for n in range(named)):
        return []
    rows, headers = [], grid.headers[:named] + grid.headers[named + 1 :]
    for start in range(0, len(cells), width):
        texts = [strip_qualifier(" ".join(cell.replace(GAP, " ").split())) for cell in cells[start : start + width]]
        name = texts.pop(named)
        values = (
            tuple(dict.fromkeys([text, *split_values(text, at_and=False)])) if key(text) else () for text in texts
        )
        if name[:1].isupper() and len(name.split()) <= _LONGEST_CELL:
            rows.append(Seed(name, dict(zip(headers, values, strict=True))))
    counts = Counter(row.name for row in rows)
    rows = [row for row in rows if counts[row.name] == 1]
    return rows if len(rows) >= max(_FEWEST_ROWS, 0.7 * len(cells) / width) else []


def _is_usable(header: str, rows: Sequence[Seed]) -> bool:
    texts = [row.attributes[header][0] for row in rows if row.attributes[header]]
    short = sum(len(text.split()) <= _LONGEST_CELL for text in texts)
    # Scores and counts belong to one event, and are found nowhere else.
    counts = sum(len(text) < 4 and not text.isalpha() for text in texts)
    return is_well_named(header) and short >= 0.8 * len(rows) and len(set(texts)) > 2 and counts < len(texts) / 2
