"""The app sends nothing from a review of local sources to a search provider or a wiki unless the user chooses that."""

import json

import pytest
from app_browser import ask, atlas, button, expect_names, press_on, row, saved
from local_sites import searxng
from playwright.sync_api import expect

EXAMPLES = {"seeds": [{"name": "Ghana"}, {"name": "Kenya"}]}


@pytest.fixture
def outside(serve, monkeypatch):
    """One loopback server that stands for the search provider and for Wikipedia."""
    service = serve(searxng(serve({"/": atlas()}).url))
    monkeypatch.setenv("SEARXNG_URL", service.url)
    monkeypatch.setenv("SUCHAS_WIKIPEDIA_URL", f"{service.url}/api.php")
    return service


def write_version_1(app, **query):
    lines = {"format": "suchas-review", "version": 1}, {"do": "query", **query}, {"do": "accept", "name": "Togo"}
    app.file.write_text("".join(json.dumps(line) + "\n" for line in lines))


def test_after_a_restart_without_its_sources_the_web_must_be_chosen(outside, page, app):
    write_version_1(app, **EXAMPLES, source="given")
    page.goto(app.start())
    button(page, "Ask again").click()
    expect(page.locator("#run-error")).to_contain_text("does not say where its sources are")
    button(page, "Edit query").click()
    button(page, "Find the rest").click()
    expect(page.locator("#ask-error")).to_contain_text("Choose where to look")
    assert outside.visits == []
    page.get_by_role("radio", name="The web").check()
    button(page, "Find the rest").click()
    expect(row(page, "Senegal")).to_be_visible()


def test_an_edited_query_stays_on_the_reviews_own_sources(outside, page, app):
    page.goto(app.start(app.write_page()))
    ask(page, "Ghana", "Kenya")
    press_on(page, "Togo", "a")
    saved(page, 1)
    page.goto(app.start())
    button(page, "Edit query").click()
    expect(page.get_by_role("radio", name="atlas.html")).to_be_checked()
    ask(page, "Ghana", "Mali")
    expect(page.locator("#title")).to_have_text("Ghana, Mali")
    assert outside.visits == []


@pytest.mark.parametrize("wiki", ["", "en"])
def test_a_review_of_ones_own_wiki_is_not_resumed_on_wikipedia(outside, page, app, wiki):
    write_version_1(app, category="Staff", wiki="", source="given")
    page.goto(app.start(app.write_page(), wiki=wiki))
    button(page, "Ask again").click()
    expect(page.locator("#run-error")).to_contain_text("wiki")
    button(page, "Edit query").click()
    expect(page.locator("[name=category]")).to_have_value("Staff")
    expect(page.locator("[name=wiki]")).to_have_value(wiki)
    assert outside.visits == []


def test_neither_opening_a_review_of_the_web_nor_a_verdict_searches(outside, page, app):
    write_version_1(app, **EXAMPLES, source="web")
    page.goto(app.start())
    expect_names(page, "Ghana", "Kenya", "Togo")
    press_on(page, "Togo", "r")
    saved(page, 2)
    assert outside.visits == []
    button(page, "Search the web again").click()
    expect(row(page, "Senegal")).to_be_visible()
