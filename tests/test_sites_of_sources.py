import socket

import pytest

from suchas.sources import sites


@pytest.mark.parametrize(
    ("source", "site"),
    [
        ("https://news.bbc.co.uk/sport", "bbc.co.uk"),
        ("HTTP://me@WWW.Example.org:8080", "example.org"),
        ("https://ada.github.io/notes", "ada.github.io"),
        ("https://www.jsa.or.jp/", "jsa.or.jp"),
        ("https://www.inegi.gob.mx/", "inegi.gob.mx"),
        ("https://wiki.acme.example/a", "acme.example"),
        ("http://127.0.0.1:8000/a", "127.0.0.1:8000"),
        ("http://[::1]:8000/a", "[::1]:8000"),
        ("https://www.example.org.?page=2", "example.org"),
        ("https://www.shop.xn--55qx5d.cn/", "shop.xn--55qx5d.cn"),
        ("/pages/a.html", "/pages/a.html"),
    ],
)
def test_a_site_is_a_registered_domain_and_nothing_is_fetched(source, site, monkeypatch):
    sites._public_suffixes.cache_clear()
    monkeypatch.setattr(socket, "getaddrinfo", pytest.fail)
    assert sites.site_of(source) == site
