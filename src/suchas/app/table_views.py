"""The open table and its evidence, as the JSON that the page reads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from suchas.app.document import Document
from suchas.app.messages import doubts_in, without_options
from suchas.app.wording import source_label
from suchas.entities.explanation import explain
from suchas.export.rows import is_web_address, status_text
from suchas.model import ACCEPTED, Entity, Evidence, Report, Value
from suchas.query.search import Query
from suchas.review.rows import row_key, shown
from suchas.review.state import ReviewedRow
from suchas.text.highlight import split_at

Json = dict[str, Any]

_MOST_QUOTES = 50
_MOST_SKIPPED = 50


def table(document: Document) -> Json:
    """Every row, without its evidence, packed as `unpack` in static/js/view.js reads it."""
    review, found = document.review, document.found
    columns = review.columns(found)
    doubts = _doubtful_examples(document)
    told = tuple(f'"{doubt["name"]}" ' for doubt in doubts)
    return {
        "heading": review.query.heading or "Name",
        "columns": columns,
        "columnStates": review.column_states,
        "rows": [_row(row, columns) for row in document.rows],
        "cutoff": None if review.query.fill else ACCEPTED,
        "sources": found.report.sources_used,
        "doubts": doubts,
        "notes": [
            *_empty_columns(document),
            *(without_options(n) for n in _notes(found.report) if not n.startswith(told)),
        ],
        "view": review.view.to_dict(),
        "opening": document.opening,
        "ranking": document.ranking,
        "revision": document.revision,
    }


def row(document: Document, name: str) -> Json:
    reviewed = document.row(name)
    entity, decided = reviewed.entity, reviewed.decided
    own = {row_key(entity.name), row_key(decided.found_as if decided else entity.name)}
    return {
        "aliases": [{"name": alias, "splits": row_key(alias) not in own} for alias in entity.aliases],
        "links": [_source(entity.link)] if entity.link else [],
        "reasons": _reasons(document, reviewed),
        "evidence": _quotes(entity.evidence, (entity.name, *entity.aliases)),
    }


def cell(entity: Entity, column: str) -> list[Json]:
    return [_value(value) for value in entity.attributes.get(column, ())]


def _reasons(document: Document, row: ReviewedRow) -> list[str]:
    """The lines of the explanation, less the quotes that the page shows beneath it and the folders of files."""
    found, evidence = document.found, row.entity.evidence
    name = shown(row.decided.found_as) if row.decided else row.entity.name
    if document.review.query.fill or not any(entity.name == name and entity.found_by for entity in found):
        return []
    # A saved table has no run behind it, so it can say only what the row itself holds.
    text = found.explain(name) if found.explainer else explain(Query(()), (), found.entities, name)
    lines = [
        line
        for line in text.splitlines()
        if not any(f'"{each.quote}"' in line and each.source in line for each in evidence)
    ]
    files = {each.source for each in evidence if not is_web_address(each.source)}
    for folder in sorted({source.removesuffix(source_label(source)) for source in files}, key=len, reverse=True):
        lines = [line.replace(f"  {folder}", "  ", 1) for line in lines]
    return lines


def _row(row: ReviewedRow, columns: Sequence[str]) -> list[Any]:
    entity, typed = row.entity, row.decided.cells if row.decided else ()
    cells, flags = [], ""
    for column in columns if entity.attributes else ():
        values = entity.attributes.get(column, ())
        cells.append("\n".join([value.value for value in values if not value.rival]) if values else "")
        flags += "t" if column in typed else "r" if values and values[-1].rival else "-"
    score = int(entity.score * 1000) / 1000  # rounding up would carry a row over the cut-off
    aliases = "\n".join(entity.aliases)
    return [
        entity.name,
        score,
        entity.seed,
        row.verdict,
        status_text(entity),
        cells,
        flags,
        aliases,
        row.found_as,
        row.name,
    ]


def _doubtful_examples(document: Document) -> list[Json]:
    """The examples that the run did not find or took for misspelt, each with the spelling that it suggests."""
    report = document.found.report
    said = {name: doubt for note in report.notes for name, doubt in doubts_in(note).items()}
    missing = set(report.seeds_not_found)
    return [
        said.get(name, {"name": name, "why": "was not found in the sources.", "suggestion": None})
        for name in dict.fromkeys(seed.name for seed in document.review.query.seeds)
        if name in missing or said.get(name, {}).get("suggestion")
    ]


def _empty_columns(document: Document) -> list[str]:
    """A note for each column that the reviewer asked for and that the sources added nothing to.

    A table of the user's own rows has its own notes, which count the filled cells.
    """
    review, found = document.review, document.found
    headed = (column for seed in review.query.seeds for column in seed.attributes)
    asked = [column for column in dict.fromkeys((*review.added_columns, *headed)) if column in review.columns(found)]
    given = {(row_key(seed.name), column) for seed in review.query.seeds for column, v in seed.attributes.items() if v}

    def is_open(row: ReviewedRow, column: str) -> bool:
        return (row_key(row.found_as), column) not in given and not (row.decided and column in row.decided.cells)

    return [
        f'The sources gave no values for the column "{column}". Check that its examples are spelt as the pages do.'
        for column in (asked if document.table.fingerprint and not review.query.fill else ())
        if column in found.columns
        and (cells := [row.entity.cell(column) for row in document.rows if is_open(row, column)])
        and not any(cells)
    ]


def _notes(report: Report) -> list[str]:
    listed = report.sources_skipped[:_MOST_SKIPPED]
    unlisted = len(report.sources_skipped) - len(listed)
    return [
        *report.notes,
        *(f"Skipped {source_label(each.source)}: {each.reason}" for each in listed),
        *([f"Skipped {unlisted:,} more; the JSON export lists them all."] if unlisted else []),
    ]


def _value(value: Value) -> Json:
    return {
        "value": value.value,
        "rival": value.rival,
        "sources": len({each.source for each in value.evidence}),
        "evidence": _quotes(value.evidence, (value.text, value.value)),
    }


def _quotes(evidence: Sequence[Evidence], spellings: Sequence[str]) -> list[Json]:
    return [
        {"quote": split_at(each.quote, spellings), "retrieved": each.retrieved, **_source(each.source)}
        for each in evidence[:_MOST_QUOTES]
    ]


def _source(source: str) -> Json:
    return {"source": source, "label": source_label(source), "url": source if is_web_address(source) else ""}
