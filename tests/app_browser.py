"""The app on a loopback port, and the steps that the browser tests share."""

import csv
import threading

from local_sites import quick
from playwright.sync_api import expect
from werkzeug.serving import WSGIRequestHandler, make_server

from suchas import Entity, Evidence, Result, Value
from suchas.app.folder import ReviewFolder
from suchas.app.runner import Runner
from suchas.app.server import create_app
from suchas.app.session import Session
from suchas.review import Query, Review, ReviewFile
from suchas.review.table import Table
from suchas.userfiles import as_seeds

PASTE = """(input, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""
CAPITALS = {
    "Ghana": "Accra",
    "Kenya": "Nairobi",
    "Niger": "Niamey",
    "Nigeria": "Abuja",
    "Mali": "Bamako",
    "Togo": "Lomé",
    "Senegal": "Dakar",
}


class _Unlogged(WSGIRequestHandler):
    def log(self, *arguments):
        pass


class LocalApp:
    """What `suchas serve` runs, but in this process, so that a start costs no imports."""

    def __init__(self, folder):
        self.folder, self.file = folder, folder / "suchas-review.jsonl"
        self.session, self._server, self._port = None, None, 0

    def start(self, *sources, wiki="", **web):
        """Start anew, on the same port. Only the review files carry over."""
        self.stop()
        runner = Runner([str(self.folder / source) for source in sources], wiki=wiki, web=quick(**web))
        self.session = Session(runner, ReviewFolder(self.file, resume_any=True))
        self.session.resume()
        wsgi = create_app(self.session)
        self._server = make_server("127.0.0.1", self._port, wsgi, threaded=True, request_handler=_Unlogged)
        self._port = self._server.port
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{self._port}/"

    def stop(self):
        if self._server:
            self.session.cancel()
            self._server.shutdown()
            self._server.server_close()
            self._server = None

    def write_page(self, capitals=CAPITALS, name="atlas.html"):
        (self.folder / name).write_text(atlas(capitals), encoding="utf-8")
        return name

    def save_review(self, *entities, columns=("Capital",)):
        """A review of atlas.html whose table is `entities`, so that a test need not depend on the ranker's scores."""
        query = Query(tuple(as_seeds(["Ghana", "Kenya"])), "countries", sources=(str(self.folder / "atlas.html"),))
        table = Table(Result(entities, columns, about="countries"), Review([query]).fingerprint())
        ReviewFile(self.file).save_table(table, query)


def atlas(capitals=CAPITALS):
    rows = "".join(f"<tr><td>{country}<td>{capital}" for country, capital in capitals.items())
    return f"<meta charset=utf-8><h1>Countries</h1><table><tr><th>Country<th>Capital{rows}</table>"


def country(name, score=0.9, aliases=(), **cells):
    cells = cells or {"Capital": CAPITALS[name]}
    values = {c: (Value(v, v, evidence=(Evidence("atlas.html", f"{name} {v}"),)),) for c, v in cells.items()}
    return Entity(name, score, aliases, name in ("Ghana", "Kenya"), ("lists",), (Evidence("atlas.html", name),), values)


def row(page, name):
    return page.locator("#rows .row").filter(has=page.locator(".name").get_by_text(name, exact=True))


def names(page):
    return page.locator("#rows .name bdi").all_inner_texts()


def expect_names(page, *expected):
    expect(page.locator("#rows .name bdi")).to_have_text(list(expected))


def cursor(page):
    return page.locator("#rows .row:has(#cursor) .name bdi")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press_on(page, name, key):
    row(page, name).locator(".name").click()
    page.keyboard.press(key)


def saved(page, decisions):
    expect(page.locator("#saved")).to_contain_text(f"{decisions} decision")
    expect(page.locator("#stop")).to_be_hidden()


def ask(page, first, second, about=""):
    page.get_by_label("What are they?").fill(about)
    page.get_by_label("Example 1, column 1").fill(first)
    page.get_by_label("Example 2, column 1").fill(second)
    page.get_by_role("button", name="Find the rest").click()


def open_export(page, format, **options):
    page.get_by_role("button", name="Export").click()
    page.locator("[name=format]").select_option(format)
    for name, text in options.items():
        page.locator("#export-options").get_by_label(name).fill(text)
    return page.get_by_role("button", name="Download")


def download(page, format, **options):
    with page.expect_download() as started:
        open_export(page, format, **options).click()
    return started.value


def exported(page, rows="set"):
    """The CSV export, by name."""
    with page.expect_download() as started:
        confirm = open_export(page, "csv")
        page.locator("[name=rows]").select_option(rows)
        confirm.click()
    return {line["name"]: line for line in csv.DictReader(started.value.path().read_text("utf-8-sig").splitlines())}
