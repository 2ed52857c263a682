"""Fetching through a proxy on loopback that allows one host by its name."""

# ruff: noqa: F811
import select
import socket
import socketserver
import threading

import pytest
from local_sites import dns, page, quick, serve, tls_for, unused_address  # noqa: F401

import suchas
from suchas.model import no_progress
from suchas.sources.web.fetch import Fetcher


class Tunnel(socketserver.StreamRequestHandler):
    def handle(self):
        host, _, port = self.rfile.readline().split()[1].decode().rpartition(":")
        while self.rfile.readline().strip():
            pass
        self.server.asked.append(host)
        if host != "lists.example":
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\n\r\n")
            return
        with socket.create_connection(("127.0.0.1", int(port))) as site:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {site: self.connection, self.connection: site}
            while (ready := select.select(list(other), [], [], 10)[0]) and (data := ready[0].recv(65536)):
                other[ready[0]].sendall(data)


@pytest.fixture
def proxy(dns, monkeypatch):
    dns["lists.example"] = dns["other.example"] = ["127.0.0.1"]
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as server:
        server.asked, server.name = [], f"127.0.0.1:{server.server_address[1]}"
        server.handle_error = lambda *hung_up: None
        monkeypatch.setenv("no_proxy", "nothing.example")
        monkeypatch.setenv("https_proxy", f"http://ops:hunter2@{server.name}")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def fetch(url, **settings):
    skipped = []
    pages = Fetcher(quick(**settings), skipped.append, no_progress).fetch([url])
    return [each.source for each in pages], [each.reason for each in skipped]


def test_the_proxy_is_given_the_hosts_name(proxy, serve, tmp_path, monkeypatch):
    site = serve({"/": page("Ghana", "Togo")}, tls=tls_for("lists.example", tmp_path, monkeypatch))
    url = f"https://lists.example:{site.server_port}/"
    assert fetch(url) == ([url], [])
    assert set(proxy.asked) == {"lists.example"}


def test_a_proxy_that_refuses_or_is_down_is_named_without_its_password(proxy, monkeypatch):
    assert fetch("https://other.example/") == ([], [f"the proxy {proxy.name} refused the connection (HTTP 403)"])
    monkeypatch.setenv("https_proxy", down := unused_address())
    with pytest.raises(suchas.SuchasError, match=f"the proxy {down.removeprefix('http://')} could not be reached"):
        suchas.expand(["Ghana", "Togo"], web=quick(searxng_url="https://other.example"))


def test_the_proxy_is_not_asked_for_a_name_with_any_private_address(proxy, dns):
    dns["lists.example"] = ["127.0.0.1", "127.0.0.2"]
    assert "private address 127.0.0.2" in fetch("https://lists.example/", allow_networks=["127.0.0.1"])[1][0]
    assert not proxy.asked
