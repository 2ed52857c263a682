# ruff: noqa: F811
import gzip
import time
from email.utils import formatdate
from ipaddress import ip_network
from itertools import pairwise

import pytest
from local_sites import dns, in_turn, page, quick, reply, serve, tls_for, unused_address  # noqa: F401

from suchas import SuchasError, WebSettings, limits
from suchas.model import no_progress
from suchas.sources.web.addresses import is_permitted
from suchas.sources.web.fetch import Fetcher, fetch_urls

LIST = page("Ghana", "Kenya", "Togo")


def fetch(*urls, typed=False, **settings):
    """The pages' addresses, and the reasons for those skipped."""
    skipped = []
    pages = Fetcher(quick(**settings), skipped.append, no_progress, typed=urls if typed else ()).fetch(urls)
    return [each.source for each in pages], [each.reason for each in skipped]


def test_a_page_is_decoded_dated_and_asked_for_honestly(serve):
    body = gzip.compress(page("Côte d'Ivoire").encode("cp1252"))
    site = serve({"/": reply(body, content_type="text/html; charset=windows-1252", content_encoding="gzip")})
    (found,) = fetch_urls([site.url + "/#top", site.url], quick(contact="ops@example.org"), pytest.fail)
    assert "Côte d'Ivoire" in found.content
    assert found.source == site.url + "/"
    assert found.retrieved.startswith("20")
    assert all(visit.headers["User-Agent"].startswith("suchas/") for visit in site.visits)
    assert "(ops@example.org)" in site.visits[-1].headers["User-Agent"]


def test_a_contact_cannot_add_a_header():
    assert "\n" not in WebSettings(contact="a\r\nCookie: b").user_agent


def test_robots_rules_hold_at_every_hop(serve):
    rules = "\ufeffUser-agent: *\nDisallow: /*/draft\nDisallow: /shut\nAllow: /shut/open"
    site = serve({"/robots.txt": rules, "/shut/open": LIST, "/go": reply(status=302, location="/shut")})
    found, reasons = fetch(site.url + "/a/draft", site.url + "/shut/open", site.url + "/go")
    assert found == [site.url + "/shut/open"]
    assert reasons == ["forbidden by robots.txt"] * 2
    assert [visit.path for visit in site.visits] == ["/robots.txt", "/shut/open", "/go"]


@pytest.mark.parametrize(("status", "allowed"), [(404, True), (403, True), (500, False), (429, False)])
def test_an_unreadable_robots_file(serve, status, allowed):
    site = serve({"/robots.txt": reply(status=status), "/": LIST})
    assert bool(fetch(site.url)[0]) == bool(site.paths()) == allowed


@pytest.mark.parametrize(("rules", "delay"), [("", 0.3), ("User-agent: suchas\nCrawl-delay: 0.3", 0)])
def test_one_host_is_asked_at_its_rate(serve, rules, delay):
    site = serve({"/robots.txt": rules, "/": LIST})
    started = time.monotonic()
    fetch(*(f"{site.url}/?n={n}" for n in range(3)), host_delay=delay)
    assert site.visits[-1].time - started >= 0.6


@pytest.mark.parametrize("wait", [lambda: "1", lambda: formatdate(time.time() + 3, usegmt=True)])
def test_retry_after_is_obeyed(serve, wait):
    answers = in_turn(lambda: reply(status=429, retry_after=wait()), lambda: LIST)
    site = serve({"/": lambda visit: answers(visit)()})
    assert fetch(site.url) == ([site.url + "/"], [])
    assert all(later.time - earlier.time >= 1 for earlier, later in pairwise(site.visits[1:]))


def test_a_host_that_asks_for_a_long_wait_is_left(serve):
    site = serve({"/": reply(status=429, retry_after="3600"), "/b": LIST})
    found, reasons = fetch(site.url, site.url + "/b")
    assert not found
    assert all("wait of 3600 s" in reason for reason in reasons)
    assert site.paths() == ["/"]


def test_no_bad_page_fails_the_run_and_each_has_its_reason(serve, monkeypatch):
    monkeypatch.setattr(limits, "FETCHED_BYTES", limits.MB)
    bad = {
        "larger than 1 MB": reply(gzip.compress(b" " * (3 * limits.MB)), content_encoding="gzip"),
        "corrupt": reply(b"not gzip", content_encoding="gzip"),
        "blocked (HTTP 403)": reply(status=403),
        "blocked: ": "<title>Just a moment...</title><p>Checking your browser",
        "needs JavaScript": '<body><div id="root"></div><script src="app.js"></script>',
        "HTTP 404": reply(status=404),
        "not a web page (application/pdf)": reply("%PDF", content_type="application/pdf"),
        "too many redirects": reply(status=302, location="?again"),
        "not an http or https address": reply(status=302, location="ftp://127.0.0.1/list"),
    }
    site = serve({f"/{n}": answer for n, answer in enumerate(bad.values())} | {"/good": LIST})
    urls = [f"{site.url}/{n}" for n in range(len(bad))]
    found, reasons = fetch("http://[", *urls, unused_address(), "http://unknown.example/", site.url + "/good")
    assert found == [site.url + "/good"]
    for expected, reason in zip(["not a valid", *bad, "could not connect", "name not found"], reasons, strict=True):
        assert expected in reason


def test_hanging_and_dripping_pages_time_out_and_are_tried_again_by_the_next_run(serve):
    def drip():
        while not site.closed.wait(0.05):
            yield b"<p>"

    site = serve({"/drip": lambda visit: (200, {}, drip()), "/good": LIST})
    site.routes["/hang"] = site.hang
    urls = [site.url + path for path in ("/hang", "/good", "/drip")]
    assert fetch(*urls, timeout=1) == ([urls[1]], ["timed out after 1 s"] * 2)
    site.visits.clear()
    site.routes |= {"/hang": LIST, "/drip": LIST}
    assert fetch(*urls) == (urls, [])
    assert site.paths() == ["/hang", "/drip"]


def test_the_cache_answers_until_it_is_refreshed_or_damaged(serve, tmp_path):
    site = serve({"/": LIST})
    for settings, visits in [({}, 1), ({}, 1), ({"refresh": True}, 2), ({"cache": None}, 3)]:
        assert fetch(site.url, **{"cache": tmp_path} | settings)[0]
        assert len(site.paths()) == visits
    for entry in tmp_path.glob("*/*"):
        entry.write_bytes(b"damaged")
    assert fetch(site.url, cache=tmp_path)[0]


def test_an_interrupted_run_keeps_what_it_fetched(serve):
    fast, slow = serve({"/": LIST}), serve()
    slow.routes["/"] = slow.hang

    def interrupt(step, done=0, total=0):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetch_urls([fast.url, slow.url], quick(), pytest.fail, interrupt)
    assert fetch_urls([fast.url], quick(), pytest.fail)
    assert fast.paths() == ["/"]


def test_a_password_goes_to_its_own_host_and_nowhere_else(serve):
    other = serve({"/": LIST})
    site = serve({"/": reply(status=302, location=other.url), "/list": LIST})
    with_password = site.url.replace("//", "//ops:hunter2@")
    assert fetch(with_password, with_password + "/list", typed=True)[0] == [other.url + "/", site.url + "/list"]
    assert "Authorization" in site.visits[-1].headers
    assert not any("Authorization" in visit.headers for visit in other.visits)


def test_a_hit_may_not_lead_to_a_private_address(serve, dns):
    site = serve({"/": LIST})
    dns["intranet.example"] = ["127.0.0.1"]
    urls = [site.url, f"http://intranet.example:{site.server_port}/"]
    found, reasons = fetch(*urls, allow_networks=[])
    assert (found, site.visits) == ([], [])
    assert all("private address 127.0.0.1" in reason for reason in reasons)
    assert len(fetch(*urls, allow_networks=["127.0.0.1"])[0]) == 2
    assert site.visits[-1].headers["Host"] in (url.split("/")[2] for url in urls)


def test_a_typed_address_may_be_private_but_may_not_lead_to_another(serve):
    inner = serve({"/": LIST})
    site = serve({"/away": reply(status=302, location=inner.url), "/old": reply(status=301, location="/"), "/": LIST})
    found, reasons = fetch(site.url + "/away", site.url + "/old", typed=True, allow_networks=[])
    assert found == [site.url + "/"]
    assert "private address" in reasons[0]
    assert not inner.visits


def test_the_cache_does_not_get_round_the_guard(serve):
    site = serve({"/": LIST})
    assert fetch(site.url, typed=True, allow_networks=[])[0]
    assert fetch(site.url)[0]
    assert not fetch(site.url, allow_networks=[])[0]


def test_the_connection_goes_to_the_address_that_was_checked(serve, dns):
    site = serve({"/": LIST})
    answers = iter([["127.0.0.1"]])
    dns["shifty.example"] = lambda: next(answers, ["127.0.0.2"])
    assert fetch(f"http://shifty.example:{site.server_port}/", allow_networks=["127.0.0.1/32"])[0]


@pytest.mark.parametrize(
    "address",
    [
        *("10.1.2.3", "172.16.0.9", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "::1", "::"),
        *("fd00::1", "fe80::1", "fec0::1", "::ffff:10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::1", "::10.1.2.3"),
    ],
)
def test_which_addresses_are_private(address):
    assert not is_permitted(address, [])
    assert is_permitted(address, [ip_network("0.0.0.0/0"), ip_network("::/0")])


@pytest.mark.parametrize("address", ["9.9.9.9", "2620:fe::9", "64:ff9b::909:909"])
def test_which_addresses_are_public(address):
    assert is_permitted(address, [])


def test_a_certificate_is_checked_against_the_name(serve, dns, tmp_path, monkeypatch):
    tls = tls_for("lists.example", tmp_path, monkeypatch)
    port = serve({"/": LIST}, tls=tls).server_port
    dns["lists.example"] = dns["other.example"] = ["127.0.0.1"]
    found, reasons = fetch(f"https://lists.example:{port}/", f"https://other.example:{port}/")
    assert found == [f"https://lists.example:{port}/"]
    assert "certificate" in reasons[0]


@pytest.mark.parametrize("bad", [{"allow_networks": ["office"]}, {"provider": "bing"}, {"timeout": 0}])
def test_bad_settings_are_refused(bad):
    with pytest.raises(SuchasError):
        WebSettings(**bad)
