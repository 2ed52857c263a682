"""The session and the list of reviews, as the JSON that the page reads."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Any

from suchas import export
from suchas.app.document import Document
from suchas.app.messages import doubts_in, error_message
from suchas.app.runner import DEMO
from suchas.app.session import Session
from suchas.app.wording import describe_changes, describe_decision, describe_sources, source_label
from suchas.errors import SuchasError
from suchas.review import ReviewFile
from suchas.review.file import DamagedReviewError
from suchas.review.table import Changes
from suchas.text.wording import some

Json = dict[str, Any]

_MOST_CHANGES = 500


def setup(session: Session) -> Json:
    """What stays the same while the server runs."""
    return {
        "sources": some([source_label(source) for source in session.runner.sources]),
        "wiki": source_label(session.runner.wiki),
        "demo": DEMO.to_dict(),
        "formats": [
            {"id": name, "title": spec.title, "ending": spec.endings[0]} for name, spec in export.FORMATS.items()
        ],
    }


def reviews(session: Session) -> list[Json]:
    unopened = None if session.document else session.folder.last_used()
    return [
        {"file": path.name, "used": path.stat().st_mtime, **_summary(path, path == unopened)}
        for path in session.folder.paths()
    ]


def state(session: Session) -> Json:
    """What may change from one moment to the next. It stays small however large the review is."""
    with session.lock:
        document, draft, job, proposal = session.document, session.draft, session.job, session.proposal
        return {
            "review": document and _review(document),
            "draft": draft and {"title": draft.query.title, "fill": draft.query.fill},
            "doubts": list(doubts_in(session.error).values()) if draft else [],
            "job": job and {"kind": job.kind, "step": job.step, "done": job.done, "total": job.total},
            "proposal": proposal and describe_changes(proposal.changes),
            "behind": session.is_behind,
            "atHand": bool(document and session.runner.is_at_hand(document.review.query)),
            "error": session.error,
        }


def query(session: Session) -> Json:
    """The open review's query, for the form to edit."""
    saved = session.current().review.query
    return {
        "query": saved.to_dict(),
        "sources": describe_sources(saved) if saved.sources else "",
        "areGiven": saved.sources == session.runner.sources,
        "wiki": source_label(saved.own_wiki),
    }


def changes(found: Changes) -> Json:
    lists = {name: value for name, value in asdict(found).items() if name != "reordered"}
    return {name: {"count": len(value), "first": value[:_MOST_CHANGES]} for name, value in lists.items()}


def _summary(path: Path, checks_rows: bool) -> Json:
    """A review's entry in the list. `checks_rows` also parses its table, which is slow, to say why it did not open."""
    try:
        file = ReviewFile.read(path)
        if checks_rows:
            file.table()
    except SuchasError as error:
        return {"title": path.name, "error": error_message(error), "damaged": isinstance(error, DamagedReviewError)}
    review = file.review
    return {
        "title": review.title or path.name,
        "examples": review.query.category or some([seed.name for seed in review.query.seeds]),
        "sources": describe_sources(review.query),
        "rows": file.row_count,
        "decisions": len(review.decisions),
    }


def _review(document: Document) -> Json:
    review = document.review
    return {
        "file": document.file.path.name,
        "title": review.title,
        "sources": describe_sources(review.query),
        "onWeb": review.query.source == "web",
        "decisions": len(review.decisions),
        "last": describe_decision(review.decisions[-1]) if review.decisions else "",
        "notice": document.notice or document.outcome,
        "revision": document.revision,
        "beforeVerdict": document.before_verdict,
    }
