"""Responses that end too soon, servers that are busy, and runs that are cancelled meanwhile."""

# ruff: noqa: F811
import gzip
import threading
import zlib

import pytest
from local_sites import dns, in_turn, page, quick, reply, searxng, serve  # noqa: F401

import suchas

SEEDS = [{"name": "Ghana", "population": "33475870"}, {"name": "Togo", "population": "8848699"}]
ROWS = {"Ghana": 33475870, "Togo": 8848699, "Benin": 13352864, "Mali": 22593590, "Uganda": 48582334}
TABLE = "<html><body><table><tr><th>Country</th><th>Population</th></tr>{}</table></body></html>".format(
    "".join(f"<tr><td>{name}</td><td>{people}</td></tr>" for name, people in ROWS.items())
).encode()
START = TABLE[: TABLE.index(b"48582334") + 5]


def unfinished_gzip():
    packer = zlib.compressobj(wbits=31)
    return packer.compress(START) + packer.flush(zlib.Z_SYNC_FLUSH)


def populations(url):
    result = suchas.expand(SEEDS, sources=url, web=quick())
    found = {entity.name: [int(value.value) for value in entity.cell("population")] for entity in result}
    return found, [each.reason for each in result.report.sources_skipped]


@pytest.mark.parametrize(
    "answer",
    [
        reply(unfinished_gzip(), content_encoding="gzip"),
        reply(unfinished_gzip(), content_encoding="gzip", content_length=str(len(unfinished_gzip()))),
        reply(START, content_length=str(len(TABLE))),
        reply(b"%x\r\n%s\r\n" % (len(START), START), transfer_encoding="chunked"),
        reply(START),
    ],
    ids=["gzip", "gzip of a stated length", "short of its length", "chunked", "connection closed"],
)
def test_a_page_cut_short_loses_its_last_record_says_so_and_is_not_cached(serve, answer):
    url = serve({"/": in_turn(answer, reply(TABLE))}).url
    found, reasons = populations(url)
    assert found == {name: [people] for name, people in ROWS.items() if name != "Uganda"}
    assert "cut short" in reasons[0]
    assert populations(url) == ({name: [people] for name, people in ROWS.items()}, [])


@pytest.mark.parametrize(
    "answer",
    [
        reply(gzip.compress(START) + gzip.compress(TABLE[len(START) :]) + b"\n<!-- 3 ms -->", content_encoding="gzip"),
        reply(START + b"334", content_length=str(len(START) + 3)),
    ],
    ids=["two gzip members and stray bytes", "no end tags"],
)
def test_a_whole_page_keeps_its_last_record(serve, answer):
    assert populations(serve({"/": answer}).url) == ({name: [people] for name, people in ROWS.items()}, [])


class Cancelled(BaseException):
    pass


@pytest.mark.parametrize("hangs", [False, True], ids=["Retry-After", "no answer"])
@pytest.mark.parametrize("server", ["provider", "page", "wiki"])
def test_raising_from_progress_ends_a_wait_and_nothing_more_is_sent(serve, server, hangs):
    site = serve()
    site.routes["/search"] = site.routes["/api.php"] = site.hang if hangs else reply(status=429, retry_after="50")
    calls = []

    def cancel_while_waiting(step, done=0, total=0):
        calls.extend(site.paths()[:1])
        if len(calls) > 2:
            raise Cancelled

    options = {"web": quick(searxng_url=site.url), "progress": cancel_while_waiting}
    before = set(threading.enumerate())
    with pytest.raises(Cancelled):
        if server == "wiki":
            suchas.expand_category("Countries", wiki=site.url + "/api.php", **options)
        else:
            suchas.expand(SEEDS, sources=site.url + "/search" if server == "page" else None, **options)
    site.closed.set()
    for thread in set(threading.enumerate()) - before:
        thread.join(20)
        assert not thread.is_alive()
    assert len(site.paths()) == 1


def test_trying_again_after_the_sites_failed_makes_new_requests(serve):
    site = serve({"/": in_turn(reply(status=500), page("Ghana", "Togo", "Benin"))})
    web = quick(searxng_url=serve(searxng(site.url)).url)
    with pytest.raises(suchas.SuchasError, match="HTTP 500"):
        suchas.expand(["Ghana", "Togo"], web=web)
    assert "Benin" in [entity.name for entity in suchas.expand(["Ghana", "Togo"], web=web)]


def test_a_provider_is_asked_again_after_a_gateway_error(serve):
    site = serve({"/": page("Ghana", "Togo", "Benin")})
    engine = serve({"/search": in_turn(reply(status=504), reply(status=502), {"results": [{"url": site.url}]})})
    assert "Benin" in [entity.name for entity in suchas.expand(["Ghana", "Togo"], web=quick(searxng_url=engine.url))]
