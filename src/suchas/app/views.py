"""The session as the JSON that the page reads."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from suchas import export
from suchas.app.runner import DEMO
from suchas.app.session import Session, Table
from suchas.export.rows import is_web_address, status_text
from suchas.model import ACCEPTED, Entity, Evidence, Report, Value
from suchas.review import Decision
from suchas.text.highlight import split_at

Json = dict[str, Any]

_MOST_QUOTES = 50
_MOST_SKIPPED = 50
_DONE = {
    "accept": "Accepted {name}",
    "reject": "Rejected {name}",
    "clear": "Took back the verdict on {name}",
    "correct": "Corrected {column} of {name}",
    "rename": "Renamed {name} to {to}",
    "merge": "Merged {name} into {to}",
    "column": "Added the column {column}",
}


def setup(session: Session) -> Json:
    """What stays the same while the server runs."""
    return {
        "sources": [_label(name) for name in session.runner.source_names],
        "wiki": _label(session.runner.wiki),
        "demo": DEMO.to_dict(),
        "formats": [
            {"id": name, "title": spec.title, "ending": spec.endings[0]} for name, spec in export.FORMATS.items()
        ],
    }


def reviews(session: Session) -> list[Json]:
    return [
        {"file": path.name, "title": review.query.title, "decisions": len(review.decisions)}
        for path, review in session.folder.reviews().items()
    ]


def state(session: Session) -> Json:
    with session.lock:
        table, draft, job, error = session.table, session.draft, session.job, session.error
    return {
        "review": table and _review(table),
        "draft": draft
        and {"query": draft.query.to_dict(), "title": draft.query.title, "file": draft.path and draft.path.name},
        "job": job and {"step": job.step, "done": job.done, "total": job.total},
        "error": error,
    }


def rows(table: Table) -> Json:
    """Every row, without its evidence, packed as `unpack` in static/js/view.js reads it."""
    result, review = table.result, table.review
    ranked = [_row(entity, table) for entity in result]
    rejected: list[Any] = [
        [row.name, None, False, False, "", [], "", ""] for row in review.rows if row.verdict is False
    ]
    return {
        "columns": result.columns,
        "rows": ranked + rejected,
        "cutoff": ACCEPTED,
        "sources": result.report.sources_used,
        "notes": _notes(result.report),
    }


def row(entity: Entity) -> Json:
    return {
        "aliases": entity.aliases,
        "links": [_source(entity.link)] if entity.link else [],
        "evidence": _quotes(entity.evidence, (entity.name, *entity.aliases)),
    }


def cell(entity: Entity, column: str) -> list[Json]:
    return [_value(value) for value in entity.attributes.get(column, ())]


def reasons(table: Table, name: str) -> list[str]:
    """The lines of the explanation, less the quotes that the page shows beneath it and the folders of files."""
    evidence = table.entity(name).evidence
    text = table.result.explain(name)
    lines = [
        line
        for line in text.splitlines()
        if not any(f'"{each.quote}"' in line and each.source in line for each in evidence)
    ]
    folders = {each.source.removesuffix(_label(each.source)) for each in evidence if not is_web_address(each.source)}
    for folder in sorted(folders, key=len, reverse=True):
        lines = [line.replace(f"  {folder}", "  ", 1) for line in lines]
    return lines


def _review(table: Table) -> Json:
    query, decisions = table.review.query, table.review.decisions
    return {
        "file": table.path.name,
        "title": query.title,
        "query": query.to_dict(),
        "decisions": len(decisions),
        "last": _describe_decision(decisions[-1]) if decisions else "",
        "revision": table.revision,
    }


def _describe_decision(decision: Decision) -> str:
    return _DONE[decision.action].format_map(decision.to_dict())


def _row(entity: Entity, table: Table) -> list[Any]:
    decided = table.review.row(entity.name, *entity.aliases)
    typed = decided.cells if decided else ()
    cells, flags = [], ""
    for column in table.result.columns if entity.attributes else ():
        values = entity.attributes.get(column, ())
        cells.append("\n".join([value.value for value in values if not value.rival]) if values else "")
        flags += "t" if column in typed else "r" if values and values[-1].rival else "-"
    score = int(entity.score * 1000) / 1000  # rounding up would carry a row over the cut-off
    verdict = decided and decided.verdict
    return [entity.name, score, entity.seed, verdict, status_text(entity), cells, flags, "\n".join(entity.aliases)]


def _notes(report: Report) -> list[str]:
    absent = [name for name in report.seeds_not_found if not any(f'"{name}"' in note for note in report.notes)]
    skipped = [f"Skipped {_label(each.source)}: {each.reason}" for each in report.sources_skipped[:_MOST_SKIPPED]]
    unlisted = len(report.sources_skipped) - len(skipped)
    return [
        *report.notes,
        *([f"Not found in any source: {', '.join(absent)}."] if absent else []),
        *skipped,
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
    return {"source": source, "label": _label(source), "url": source if is_web_address(source) else ""}


def _label(source: str) -> str:
    return source.partition("://")[2] if is_web_address(source) else PurePath(source).name or source
