"""The text formats that any tool reads: CSV, TSV, JSON, Markdown and a list."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from itertools import chain

from suchas.export import schema
from suchas.export.controls import encode, encode_json, one_line
from suchas.export.options import ExportOptions
from suchas.export.rows import (
    NO_EVIDENCE,
    Cell,
    cell_text,
    claims,
    has_wiki,
    is_web_address,
    quote_address,
    score_text,
    sheet_rows,
    status_text,
    wide_header,
    wide_rows,
)
from suchas.model import ResultTable
from suchas.userfiles.layout import LONG_COLUMNS, SCHEMA, guard

_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|&~$]")
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def wide_csv(result: ResultTable, options: ExportOptions) -> bytes:
    """A row for each entity."""
    return _for_spreadsheets(wide_header(result), wide_rows(result), ",")


def wide_tsv(result: ResultTable, options: ExportOptions) -> bytes:
    return _for_spreadsheets(wide_header(result), wide_rows(result), "\t")


def long_csv(result: ResultTable, options: ExportOptions) -> bytes:
    """A row for each quote."""
    rows = (
        (entity.name, column, value.value, evidence.source, evidence.quote, evidence.retrieved)
        for entity in result
        for column, value in claims(entity, result.columns)
        if not value.rival
        for evidence in value.evidence or NO_EVIDENCE
    )
    return _for_spreadsheets(LONG_COLUMNS, rows, ",")


def _for_spreadsheets(header: Sequence[str], rows: Iterable[Sequence[Cell]], delimiter: str) -> bytes:
    return delimited(
        (
            [guard(cell) if isinstance(cell, str) else str(cell).lower() for cell in row]
            for row in chain([header], rows)
        ),
        delimiter,
    )


def delimited(rows: Iterable[Sequence[str]], delimiter: str) -> bytes:
    """Rows as CSV or TSV, with no guard against formulas."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)  # with its own line end, it quotes cells that hold CR or LF
    return encode(text.getvalue())


def whole_json(result: ResultTable, options: ExportOptions) -> bytes:
    """An entity to a line: easy to read and to compare, and several times quicker to write than full indentation."""
    fields = []
    for name, value in schema.dump(result).items():
        if name == "entities" and value:
            fields.append('  "entities": [\n    ' + ",\n    ".join(map(_to_json, value)) + "\n  ]")
        else:
            fields.append(f'  "{name}": {_to_json(value)}')
    return encode_json("{\n" + ",\n".join(fields) + "\n}\n")


def json_lines(result: ResultTable, options: ExportOptions) -> bytes:
    return encode_lines({"schema": SCHEMA, **schema.dump_entity(entity)} for entity in result)


def encode_lines(objects: Iterable[object]) -> bytes:
    """JSON Lines."""
    return encode_json("".join([_to_json(each) + "\n" for each in objects]))


def names(result: ResultTable, options: ExportOptions) -> bytes:
    """A name on each line."""
    return encode("".join([one_line(entity.name) + "\n" for entity in result]))


def markdown(result: ResultTable, options: ExportOptions) -> bytes:
    if result.sheet:
        first, *rest = [
            list(map(_markdown_text, row)) for row in (wide_header(result), *sheet_rows(result, result.sheet))
        ]
        return _markdown_table([first, ["---"] * len(first), *rest])
    with_wiki = has_wiki(result)
    header = ["name", *map(_markdown_text, result.columns), *["wiki"] * with_wiki, "score", "source"]
    rows = [header, [*["---"] * (len(header) - 2), "---:", "---"]]
    for entity in result:
        cells = [entity.name, *[cell_text(entity, column) for column in result.columns]]
        cells += [status_text(entity)] * with_wiki
        source = entity.evidence[0].source if entity.evidence else ""
        source = f"<{quote_address(source)}>" if is_web_address(source) else _markdown_text(source)
        rows.append([*map(_markdown_text, cells), score_text(entity), source])
    return _markdown_table(rows)


def _markdown_table(rows: Sequence[Sequence[str]]) -> bytes:
    return encode("".join([f"| {' | '.join(row)} |\n" for row in rows]))


def _markdown_text(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(lambda sign: "\\" + sign[0], one_line(text))
