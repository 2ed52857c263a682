"""The web application, and the checks that keep other sites away from it."""

from __future__ import annotations

import re

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from suchas import limits
from suchas.app.document import NameTakenError
from suchas.app.messages import error_message
from suchas.app.routes import api
from suchas.app.session import Session
from suchas.errors import SuchasError
from suchas.review.file import DamagedReviewError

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
    if isinstance(error, NameTakenError):
        other = error.other
        taken = {"key": other.name, "name": other.entity.name, "rejected": other.verdict is False}
        return jsonify(error=str(error), taken=taken), 409
    damaged = isinstance(error, DamagedReviewError)
    return jsonify(error=error_message(error), damaged=damaged), 400 if isinstance(error, SuchasError) else 500
