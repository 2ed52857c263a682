"""The app's routes, and the checks that keep other sites away from them."""

from __future__ import annotations

import re
from dataclasses import replace
from io import BytesIO
from typing import Any

from flask import Blueprint, Flask, Response, abort, current_app, jsonify, request, send_file
from werkzeug.exceptions import HTTPException

from suchas import export, limits, userfiles
from suchas.app import views
from suchas.app.session import Session, Table, error_message
from suchas.collector import collector_paused
from suchas.errors import SuchasError
from suchas.model import ACCEPTED
from suchas.result import Result
from suchas.review import Decision, Query
from suchas.text.folding import words

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", re.IGNORECASE)  # any port, for SSH forwarding
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_EXPORT_TEXTS = ("label", "infobox", "instance_of", "language")

api = Blueprint("api", __name__, url_prefix="/api")


def create_app(session: Session) -> Flask:
    app = Flask(__name__)
    app.config.update(SESSION=session, MAX_CONTENT_LENGTH=limits.USER_FILE_BYTES)
    app.json.sort_keys = False  # type: ignore[attr-defined]  # the examples' columns keep the user's order
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)
    app.register_error_handler(Exception, _answer_error)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.register_blueprint(api)
    return app


def _refuse_other_sites() -> None:
    host = request.headers.get("Host", "")
    if not _LOOPBACK.fullmatch(host):
        abort(403, "Open suchas at the 127.0.0.1 address that it printed.")
    foreign = request.headers.get("Origin", f"http://{host}") != f"http://{host}"
    # Browsers send no Origin with an image or a link, but they do say where it came from.
    embedded = request.blueprint and request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if foreign or embedded:
        abort(403, "suchas answers only its own page.")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.path.endswith(".js") and response.status_code == 200:
        response.mimetype = "text/javascript"  # Windows' registry may say text/plain, which browsers will not run
    return response


def _answer_error(error: Exception) -> tuple[Response, int]:
    if isinstance(error, HTTPException):
        return jsonify(error=error.description), error.code or 500
    return jsonify(error=error_message(error)), 400 if isinstance(error, SuchasError) else 500


def _session() -> Session:
    return current_app.config["SESSION"]


def _field(name: str, kind: Any) -> Any:
    body = request.get_json()
    if not isinstance(body, dict) or not isinstance(body.get(name), kind):
        raise SuchasError(f'The request has no usable "{name}". Reload the page.')
    return body.get(name)


@api.get("/setup")
def setup() -> views.Json:
    return views.setup(_session())


@api.get("/reviews")
def reviews() -> list[views.Json]:
    return views.reviews(_session())


@api.get("/state")
def state() -> views.Json:
    return views.state(_session())


@api.get("/table")
def table() -> Response:
    with collector_paused():
        return jsonify(views.rows(_session().current()))


@api.get("/row")
def row() -> views.Json:
    return views.row(_session().current().entity(request.args["name"]))


@api.get("/cell")
def cell() -> list[views.Json]:
    return views.cell(_session().current().entity(request.args["name"]), request.args["column"])


@api.get("/reasons")
def reasons() -> list[str]:
    return views.reasons(_session().current(), request.args["name"])


@api.post("/query")
def ask() -> views.Json:
    session, query, file = _session(), Query.from_dict(_field("query", dict)), _field("review", str | None)
    query = replace(query, seeds=tuple(userfiles.as_seeds(query.seeds)))
    session.ask(query, session.folder.find(file) if file else None)
    return state()


@api.post("/open")
def open_review() -> views.Json:
    _session().open(_session().folder.find(_field("review", str)))
    return state()


@api.post("/decisions")
def decide() -> views.Json:
    _session().decide(_field("review", str), Decision.from_dict(_field("decision", dict)))
    return state()


@api.post("/<any(cancel, discard, rerank):action>")
def control_run(action: str) -> views.Json:
    getattr(_session(), action)()
    return state()


@api.post("/export")
def download() -> Response:
    table, format = _session().current(_field("review", str)), _field("format", str)
    options = export.ExportOptions(
        properties={column: str(target) for column, target in _field("properties", dict).items()},
        create=bool(_field("create", bool | None)),
        **{name: text for name in _EXPORT_TEXTS if (text := _field(name, str | None))},
    )
    content = export.render(_chosen_rows(table, _field("rows", str)), format, options)
    spec = export.FORMATS[format]
    name = "-".join(words(table.review.query.title))[:60] or "suchas"
    return send_file(BytesIO(content), spec.media_type, as_attachment=True, download_name=name + spec.endings[0])


def _chosen_rows(table: Table, which: str) -> Result:
    if which == "all":
        return table.result
    chosen = []
    for entity in table.result:
        decided = table.review.row(entity.name, *entity.aliases)
        if entity.seed or (decided and decided.verdict) or (which != "accepted" and entity.score >= ACCEPTED):
            chosen.append(entity)
    return replace(table.result, entities=tuple(chosen))
