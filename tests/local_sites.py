"""Web servers on loopback, and a network that holds nothing else."""

import json
import shutil
import socket
import ssl
import subprocess
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from urllib.parse import parse_qsl, urlsplit

import pytest

from suchas import WebSettings


@dataclass
class Visit:
    path: str
    query: dict
    headers: dict
    body: bytes
    time: float


def reply(body="", status=200, **headers):
    if isinstance(body, dict):
        body, headers = json.dumps(body), {"content_type": "application/json"} | headers
    named = {name.replace("_", "-"): value for name, value in ({"content_type": "text/html"} | headers).items()}
    return status, named, body.encode() if isinstance(body, str) else body


def in_turn(*answers):
    """A route that gives each answer once, and the last from then on."""
    waiting = list(answers)
    return lambda visit: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, parts = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        visit = Visit(parts.path, dict(parse_qsl(parts.query)), dict(self.headers), body, time.monotonic())
        site.visits.append(visit)
        answer = site.routes.get(self.path) or site.routes.get(parts.path) or reply("Not found", 404)
        answer = answer(visit) if callable(answer) else answer
        status, headers, content = reply(answer) if isinstance(answer, str | dict) else answer
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [content] if isinstance(content, bytes) else content:
            self.wfile.write(piece)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


class Site(ThreadingHTTPServer):
    """A route is HTML, a dict for JSON, a `reply`, or a function from a Visit to one of these."""

    def __init__(self, routes, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.routes, self.visits = routes, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.closed = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def hang(self, visit):
        self.closed.wait(30)
        return "Too late"

    def paths(self):
        return [visit.path for visit in self.visits if visit.path != "/robots.txt"]

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""

    def close(self):
        self.closed.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def serve():
    sites = []
    yield lambda routes=None, **options: sites.append(Site(routes or {}, **options)) or sites[-1]
    for site in sites:
        site.close()


@pytest.fixture(autouse=True)
def dns(monkeypatch):
    """The only names that resolve, and no connection beyond loopback whatever the code under test does."""
    names, strays = {"127.0.0.1": ["127.0.0.1"]}, []
    connect = socket.socket.connect

    def getaddrinfo(host, port, *arguments, **options):
        if host not in names:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        found = names[host]() if callable(names[host]) else names[host]
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port)) for address in found]

    def connect_to_loopback(self, address):
        if not ip_address(address[0]).is_loopback:
            strays.append(address)
            raise OSError("the tests reach only loopback")
        connect(self, address)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(socket.socket, "connect", connect_to_loopback)
    monkeypatch.setenv("no_proxy", "*")
    yield names
    assert not strays


def tls_for(name, folder, monkeypatch):
    """A server's context with a certificate for `name`, which clients are made to trust."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    subject = ["-subj", f"/CN={name}", "-addext", f"subjectAltName=DNS:{name}"]
    making = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", "key", "-out", "cert", *subject]
    subprocess.run(making, cwd=folder, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "cert", folder / "key")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(folder / "cert"))
    return tls


def unused_address():
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{spare.getsockname()[1]}"


def quick(**changes):
    """Settings for loopback: allowed, and with no pause between requests."""
    return WebSettings(**{"allow_networks": ["127.0.0.0/8"], "host_delay": 0, "timeout": 10} | changes)


def searxng(*urls):
    return {"/search": lambda visit: {"results": [{"url": url} for url in urls if visit.query["pageno"] == "1"]}}


def page(*items, more=""):
    return f"<html><body><h1>A list</h1><ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>{more}</body></html>"
