"""`suchas serve` over HTTP: its guards, its review files and its errors."""

import json
import shutil
import socket
import tarfile
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread

import pytest
import requests
from app_server import server  # noqa: F401
from click.testing import CliRunner
from local_sites import page, searxng, serve  # noqa: F401

import suchas
from suchas import demo
from suchas.app.folder import ReviewFolder
from suchas.app.messages import without_options
from suchas.app.runner import DEMO, Runner
from suchas.app.server import create_app
from suchas.app.session import Session
from suchas.cli import main
from suchas.review import Decision, Query, append_entries, read_review
from suchas.sources.web.settings import WebSettings

PILOTS = {"seeds": [{"name": "Michael Collins"}, {"name": "Stuart Roosa"}], "about": "pilots", "source": "demo"}
DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en">
<siteinfo><sitename>Test</sitename><namespaces><namespace key="14">Category</namespace></namespaces></siteinfo>
{}</mediawiki>"""
ARTICLE = "<page><title>{0}</title><ns>0</ns><revision><text>'''{0}''' was an astronaut. {1}</text></revision></page>"


class App:
    """The app, with no socket. Unless a test gives its own, every web service is a closed loopback port."""

    def __init__(self, folder, sources=(), wiki="", **web):
        settings = WebSettings(**{"wikipedia_url": "http://127.0.0.1:9/api.php", "cache": None, **web})
        self.session = Session(Runner(sources, wiki=wiki, web=settings), ReviewFolder(folder / "review.jsonl"))
        self.session.resume()
        self.client = create_app(self.session).test_client()

    def settled(self):
        deadline = time.monotonic() + 60
        while (state := self.client.get("/api/state").json)["job"] and time.monotonic() < deadline:
            time.sleep(0.01)
        return state

    def post(self, path, **body):
        response = self.client.post(f"/api/{path}", json=body)
        assert response.status_code == 200, response.json
        return self.settled()

    def decide(self, do, **fields):
        return self.post("decisions", review=self.settled()["review"]["file"], decision={"do": do, **fields})

    def rows(self):
        return {row[0]: row for row in self.client.get("/api/table").json["rows"]}


@pytest.fixture
def app(tmp_path):
    app = App(tmp_path)
    app.post("query", query=DEMO.to_dict())
    return app


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example:8765"},
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_can_neither_read_nor_decide(app, tmp_path, headers):
    body = {"review": "review.jsonl", "decision": {"do": "reject", "name": "Buzz Aldrin"}}
    assert app.client.get("/api/table", headers=headers).status_code == 403
    assert app.client.post("/api/decisions", json=body, headers=headers).status_code == 403
    assert read_review(tmp_path / "review.jsonl").decisions == []


def test_a_view_that_comes_after_the_query_changed_is_not_kept(app):
    def table():
        return app.client.get("/api/table").json

    late = {"review": "review.jsonl", "opening": table()["opening"], "view": {"filter": "buzz"}}
    app.post("view", **late)
    assert table()["view"]["filter"] == "buzz"
    app.post("query", query=PILOTS, review="review.jsonl")
    app.post("view", **late)
    assert table()["view"]["filter"] == ""


def test_the_page_may_load_nothing_from_elsewhere(tmp_path):
    with App(tmp_path).client.get("/") as response:
        policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("query", []),
        ("query", {"query": {"seeds": "Ghana"}}),
        ("query", {"query": PILOTS, "review": "../review.jsonl"}),
        ("delete", {"review": "../review.jsonl"}),
        ("apply", {}),
        ("open", {"review": "notes.jsonl"}),
        ("decisions", {"review": "review.jsonl", "decision": {"do": "erase"}}),
        ("decisions", {"review": "review.jsonl", "decision": {"do": "accept", "name": " "}}),
        ("decisions", {"review": "review-2.jsonl", "decision": {"do": "accept", "name": "Buzz Aldrin"}}),
        ("export", {"review": "review.jsonl", "format": "pdf", "rows": "set", "properties": {}}),
        ("export", {"review": "review.jsonl", "format": "mixnmatch", "rows": "set", "properties": {"born": "x"}}),
    ],
)
def test_a_bad_request_gets_a_message_and_changes_nothing(app, tmp_path, path, body):
    before = (tmp_path / "review.jsonl").read_bytes()
    response = app.client.post(f"/api/{path}", json=body)
    assert (response.status_code, bool(response.json["error"])) == (400, True)
    assert (tmp_path / "review.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"category": "Moonwalkers", "wiki": "dump.xml"}, "not a language code"),
        ({"category": "Moonwalkers", "wiki": "http://127.0.0.1:9/api.php"}, "not a language code"),
        ({"category": "http://127.0.0.1:9/wiki/Category:Moonwalkers", "wiki": "en"}, "rather than its address"),
    ],
)
def test_the_page_cannot_name_a_path_or_an_address(tmp_path, query, message):
    assert message in App(tmp_path).post("query", query={"source": "demo", **query})["error"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("named", [{"source": str(demo.PAGES)}, {"source": "given", "sources": [str(demo.PAGES)]}])
def test_nor_can_it_name_sources(tmp_path, named):
    assert App(tmp_path).client.post("/api/query", json={"query": {**PILOTS, **named}}).status_code == 400


def test_a_review_keeps_no_password_and_sends_nothing_to_a_wiki_that_only_its_file_names(tmp_path, serve):  # noqa: F811
    site = serve({"/": page("Ghana", "Kenya", "Togo")})
    app = App(tmp_path, [site.url.replace("//", "//ann:secret@")], host_delay=0)
    app.post("query", query={"seeds": [{"name": "Ghana"}, {"name": "Kenya"}]})
    assert "secret" not in (tmp_path / "review.jsonl").read_text()
    append_entries(tmp_path / "review.jsonl", Query(category="Staff", source="demo", own_wiki=f"{site.url}/api.php"))
    assert "your own wiki" in App(tmp_path).post("ask_again")["error"]
    assert "/api.php" not in site.paths()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("No hits. Give sources with --from.", "No hits."),
        ("It is busy (HTTP 429). Wait, or choose another --provider.", "It is busy (HTTP 429). Wait."),
        ("Unused: private; --allow-network permits it (2); gone (1).", "Unused: private (2); gone (1)."),
        ('"ls --all" is in no page.', '"ls --all" is in no page.'),
    ],
)  # fmt: skip
def test_the_page_is_not_told_of_options_that_it_cannot_set(text, shown):
    assert without_options(text) == shown


def test_a_new_query_leaves_earlier_decisions_alone(app, tmp_path):
    app.decide("reject", name="Buzz Aldrin")
    before = (tmp_path / "review.jsonl").read_bytes()
    assert app.post("query", query=PILOTS)["review"]["file"] == "review-2.jsonl"
    assert (tmp_path / "review.jsonl").read_bytes() == before
    assert App(tmp_path).settled()["review"]["title"] == "pilots"
    assert app.post("open", review="review.jsonl")["review"]["decisions"] == 1
    assert App(tmp_path).settled()["review"]["title"] == demo.ABOUT


def test_an_edited_query_keeps_its_decisions(app):
    app.decide("reject", name="Buzz Aldrin")
    review = app.post("query", query={**DEMO.to_dict(), "about": "moonwalkers"}, review="review.jsonl")["review"]
    assert (review["title"], review["file"], review["decisions"]) == ("moonwalkers", "review.jsonl", 1)


def test_a_failed_rerank_keeps_the_table_and_can_be_undone(app):
    assert "two" in app.decide("reject", name="Alan Bean")["error"]
    assert "Buzz Aldrin" in app.rows()
    assert app.decide("undo")["error"] == ""


def test_the_command_line_gives_what_the_app_exports(app, tmp_path):
    app.decide("accept", name="Buzz Aldrin")
    app.decide("reject", name="Michael Collins")
    app.decide("correct", name="John Young", column="mission", values=["Gemini 3"])
    app.post("apply")
    body = {"review": "review.jsonl", "format": "json", "rows": "set", "properties": {}}
    exported = app.client.post("/api/export", json=body).json
    arguments = ["expand", "--review", str(tmp_path / "review.jsonl"), "--format", "json"]
    assert json.loads(CliRunner().invoke(main, arguments).stdout) == exported
    asked_anew = json.loads(CliRunner().invoke(main, [*arguments, "--top", "30"]).stdout)["entities"]
    missions = {row["name"]: row["attributes"].get("mission") for row in asked_anew}
    assert (missions["John Young"][0]["value"], "Michael Collins" in missions) == ("Gemini 3", False)


def test_a_category_is_reviewed_like_examples(tmp_path):
    members = [
        ARTICLE.format(name, "[[Category:Moonwalkers]]") for name in ("Neil Armstrong", "Alan Bean", "John Young")
    ]
    (tmp_path / "wiki.xml").write_text(DUMP.format("".join(members)))
    app = App(tmp_path, [str(demo.PAGES)], wiki=str(tmp_path / "wiki.xml"))
    assert app.post("query", query={"category": "Moonwalkers"})["error"] == ""
    assert (app.rows()["Buzz Aldrin"][4], app.rows()["Alan Bean"][4]) == ("missing", "in category")
    app.decide("accept", name="Buzz Aldrin")
    assert app.decide("reject", name="John Young")["error"] == ""
    assert app.rows()["Buzz Aldrin"][3:5] == [True, "missing"]
    assert app.rows()["John Young"][3] is False


def test_a_rerank_does_not_read_the_wiki_again(tmp_path):
    members = [ARTICLE.format(name, "[[Category:Moonwalkers]]") for name in ("Neil Armstrong", "Alan Bean")]
    (tmp_path / "wiki.xml").write_text(DUMP.format("".join(members)))
    app = App(tmp_path, [str(demo.PAGES)], wiki=str(tmp_path / "wiki.xml"))
    app.post("query", query={"category": "Moonwalkers"})
    (tmp_path / "wiki.xml").unlink()
    assert app.decide("accept", name="Buzz Aldrin")["error"] == ""
    assert "does not exist" in app.post("query", query={"category": "Moonwalkers"})["error"]


def test_a_rerank_does_not_search_again(tmp_path, serve):  # noqa: F811
    site = serve({"/": page("Ghana", "Kenya", "Togo", "Mali", "Chad")})
    engine = serve(searxng(site.url))
    app = App(tmp_path, searxng_url=engine.url, allow_networks=["127.0.0.0/8"], host_delay=0)
    app.post("query", query={"seeds": [{"name": "Ghana"}, {"name": "Kenya"}], "source": "web"})
    visits = len(site.visits), len(engine.visits)
    assert app.decide("accept", name="Togo")["error"] == ""
    assert app.settled()["proposal"]
    assert (len(site.visits), len(engine.visits)) == visits


def test_a_cancelled_search_writes_nothing_and_frees_the_app(tmp_path):
    asked, released = Event(), Event()

    class SlowSearch(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.set()
            released.wait(30)
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), SlowSearch) as provider:
        Thread(target=provider.serve_forever, args=(0.01,), daemon=True).start()
        app = App(tmp_path, provider="searxng", searxng_url=f"http://127.0.0.1:{provider.server_port}")
        app.client.post("/api/query", json={"query": {**PILOTS, "source": "web"}})
        assert asked.wait(30)
        state = app.post("cancel")
        assert (state["job"], state["error"], state["draft"]["title"]) == (None, "", "pilots")
        assert list(tmp_path.iterdir()) == []
        released.set()
        assert app.post("query", query=DEMO.to_dict())["review"]["title"] == demo.ABOUT
        provider.shutdown()


def test_the_real_server_checks_the_host(server):  # noqa: F811
    url = server.start()
    assert requests.get(url, timeout=30).status_code == 200
    assert requests.get(url, headers={"Host": "rebound.example"}, timeout=30).status_code == 403


def test_what_would_stop_the_app_is_reported_before_it_starts(tmp_path):
    def failure(*options, review=tmp_path / "review.jsonl"):
        result = CliRunner().invoke(main, ["serve", "--port", "0", "--review", str(review), *map(str, options)])
        assert result.exit_code == 1
        return result.stderr

    (tmp_path / "seeds.csv").write_text("name\nGhana\n")
    assert "not a review file" in failure(review=tmp_path / "seeds.csv")
    assert "absent" in failure(review=tmp_path / "absent" / "review.jsonl")
    assert "absent.xml" in failure("--wiki", tmp_path / "absent.xml")
    assert "absent.html" in failure("--from", tmp_path / "absent.html")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is taken" in failure("--port", taken.getsockname()[1])


def test_a_file_with_a_name_like_a_reviews_is_left_alone(tmp_path):
    append_entries(tmp_path / "review.jsonl", Query(category="Moonwalkers"), Decision("accept", "Alan Bean"))
    (tmp_path / "review-2.jsonl").write_text('{"name": "Ghana"}\n')
    (tmp_path / "notes.jsonl").write_text('{"text": "see suchas-review.jsonl"}\n')
    folder = ReviewFolder(tmp_path / "review.jsonl")
    assert ([path.name for path in folder.paths()], folder.new_path().name) == (["review.jsonl"], "review-3.jsonl")


def test_a_review_written_by_the_first_release_gains_a_table_with_every_decision(tmp_path):
    with tarfile.open(Path(__file__).with_name("released") / "stored-0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    review, index = tmp_path / "review.jsonl", tmp_path / "quorra.index"
    lines, expected = review.read_bytes().splitlines(), suchas.expand(review=review, sources=index)
    assert App(tmp_path, [str(index)]).settled()["error"] == ""
    assert review.read_bytes().splitlines()[1 : len(lines)] == lines[1:]
    shutil.rmtree(index)
    saved = suchas.expand(review=review)
    assert [(e.name, e.aliases, e.attributes) for e in saved] == [(e.name, e.aliases, e.attributes) for e in expected]


def test_the_language_of_labels_reaches_the_export(app):
    body = {"review": "review.jsonl", "format": "mixnmatch", "rows": "set", "properties": {}}
    assert app.client.post("/api/export", json={**body, "label_language": "de"}).status_code == 200
    assert "language code" in app.client.post("/api/export", json={**body, "label_language": "De!"}).json["error"]
