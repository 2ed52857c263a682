"""Headless Chromium on the real app, and the steps that its tests share."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PASTE = """(input, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("the browser tests need chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser, server):
    """A page that must end with no script error, no blocked content and no request to another host."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(30_000)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: server.url in request.url or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def table(page, server):
    """The page, showing the demo's table."""
    page.goto(server.start())
    page.get_by_role("button", name="Try the demo").click()
    expect(row(page, "Buzz Aldrin")).to_be_visible()
    return page


def row(page, name):
    return page.locator("#rows .row").filter(has=page.locator(".name").get_by_text(name, exact=True))


def names(page):
    return page.locator("#rows .name bdi").all_inner_texts()


def press_on(page, name, key):
    row(page, name).locator(".name").click()
    page.keyboard.press(key)


def saved(page, decisions):
    expect(page.locator("#saved")).to_contain_text(f"{decisions} decision")
    expect(page.locator("#stop")).to_be_hidden()


def ask(page, first, second):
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
