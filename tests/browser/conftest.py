"""One headless Chromium for all of these tests, each of which gets a server of its own."""

import os
import shutil

import pytest
from app_browser import LocalApp, row
from local_sites import dns, serve  # noqa: F401
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("the browser tests need chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def app(tmp_path):
    app = LocalApp(tmp_path)
    yield app
    app.stop()


@pytest.fixture(scope="package")
def tab(browser):
    """One tab, and the faults seen in it. A new tab for each test would take longer than most of the tests."""
    page, faults = browser.new_page(reduced_motion="reduce"), []
    page.set_default_timeout(30_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: "http://127.0.0.1:" in request.url or faults.append(request.url))
    return page, faults


@pytest.fixture
def page(tab):
    """A page that must end with no script error, no blocked content and no request to another host."""
    page, faults = tab
    faults.clear()
    page.set_viewport_size({"width": 1280, "height": 900})
    page.emulate_media(color_scheme="light")
    yield page
    page.evaluate("sessionStorage.clear()")  # a later test may get the same port
    page.goto("about:blank")
    assert faults == []


@pytest.fixture
def table(page, app):
    """The page, showing the demo's table."""
    page.goto(app.start())
    page.get_by_role("button", name="Try the demo").click()
    expect(row(page, "Buzz Aldrin")).to_be_visible()
    return page
