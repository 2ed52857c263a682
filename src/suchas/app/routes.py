"""What the page can ask of the session."""

from __future__ import annotations

from dataclasses import replace
from io import BytesIO
from pathlib import Path, PurePath
from typing import Any

from flask import Blueprint, Response, current_app, jsonify, request, send_file

from suchas import export, userfiles
from suchas.app import table_views, views
from suchas.app.session import Session
from suchas.collector import collector_paused
from suchas.errors import SuchasError
from suchas.review import Decision, Query
from suchas.review.entries import Title, View
from suchas.review.table import chosen_rows
from suchas.text.folding import words

_EXPORT_TEXTS = ("label", "infobox", "instance_of", "label_language")

api = Blueprint("api", __name__, url_prefix="/api")


def _session() -> Session:
    return current_app.config["SESSION"]


def _field(name: str, kind: Any) -> Any:
    body = request.get_json()
    if not isinstance(body, dict) or not isinstance(body.get(name), kind):
        raise SuchasError(f'The request has no usable "{name}". Reload the page.')
    return body.get(name)


def _named_review() -> Path:
    return _session().folder.find(_field("review", str))


@api.get("/setup")
def setup() -> views.Json:
    return views.setup(_session())


@api.get("/reviews")
def reviews() -> list[views.Json]:
    return views.reviews(_session())


@api.get("/state")
def state() -> views.Json:
    return views.state(_session())


@api.get("/query")
def saved_query() -> views.Json:
    return views.query(_session())


@api.get("/table")
def table() -> Response:
    with _session().lock, collector_paused():
        return jsonify(table_views.table(_session().current()))


@api.get("/row")
def row() -> views.Json:
    with _session().lock:
        return table_views.row(_session().current(), request.args["name"])


@api.get("/cell")
def cell() -> list[views.Json]:
    with _session().lock:
        return table_views.cell(_session().current().row(request.args["name"]).entity, request.args["column"])


@api.get("/changes")
def changes() -> views.Json:
    if not (proposal := _session().proposal):
        raise SuchasError("There is no new ranking yet.")
    return views.changes(proposal.changes)


@api.post("/seeds")
def read_examples() -> views.Json:
    """Read pasted text or a dropped file as `--seeds` reads a file."""
    notes: list[str] = []
    seeds = userfiles.as_rows(
        userfiles.parse_rows(request.get_data(), PurePath(request.args["name"]).name, notes.append)
    )
    return {"seeds": Query(tuple(seeds)).to_dict()["seeds"], "heading": seeds.sheet.names, "notes": notes}


@api.post("/query")
def ask() -> views.Json:
    query = Query.from_dict(_field("query", dict))
    seeds = (userfiles.as_rows if query.fill else userfiles.as_seeds)(query.seeds)
    _session().ask(replace(query, seeds=tuple(seeds)), _field("review", str | None))
    return state()


@api.post("/<any(open, recover, delete):action>")
def manage_review(action: str) -> views.Json:
    getattr(_session(), action)(_named_review())
    return state()


@api.post("/title")
def rename_review() -> views.Json:
    _session().rename(_named_review(), Title.from_dict({"text": _field("title", str)}))
    return state()


@api.post("/decisions")
def decide() -> views.Json:
    decision = Decision.from_dict(_field("decision", dict))
    _session().decide(_field("review", str), decision, bool(_field("confirmed", bool | None)))
    return state()


@api.post("/view")
def save_view() -> views.Json:
    with _session().lock:
        document, view = _session().current(_field("review", str)), View.from_dict(_field("view", dict))
        # A view that was sent while the query changed is of the table before.
        is_current = _field("opening", str) == document.opening
        if is_current and view != document.review.view and document.table.fingerprint:
            document.append(view)
    return state()


@api.post("/<any(ask_again, rerank, apply, cancel, discard, dismiss):action>")
def control_run(action: str) -> views.Json:
    getattr(_session(), action)()
    return state()


@api.post("/export")
def download() -> Response:
    format = _field("format", str)
    options = export.ExportOptions(
        properties={column: str(target) for column, target in _field("properties", dict).items()},
        create=bool(_field("create", bool | None)),
        **{name: text for name in _EXPORT_TEXTS if (text := _field(name, str | None))},
    )
    if (which := _field("rows", str)) not in ("set", "accepted", "all"):
        raise SuchasError("Choose the rows to export.")
    with _session().lock:
        document = _session().current(_field("review", str))
        result = chosen_rows(document.table, document.review, which)
    if _field("count", int | None) not in (None, len(result)):
        raise SuchasError("The table has changed since these rows were counted. Close this box and export again.")
    content, spec = export.remembered(result, export.render(result, format, options)), export.FORMATS[format]
    name = "-".join(words(document.review.title))[:60] or "suchas"
    return send_file(BytesIO(content), spec.media_type, as_attachment=True, download_name=name + spec.endings[0])
