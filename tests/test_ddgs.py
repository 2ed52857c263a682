"""The installed ddgs takes what suchas passes it. No search is made."""

import inspect

from ddgs.ddgs import DDGS
from ddgs.engines import ENGINES

from suchas.sources.web.providers import Ddgs


def test_ddgs_has_our_engines():
    assert set(Ddgs._ENGINES.split(",")) <= set(ENGINES["text"])


def test_ddgs_can_be_paged():
    assert any(
        "page" in inspect.signature(method).parameters for _, method in inspect.getmembers(DDGS, inspect.isfunction)
    )
