"""From a question to an export, on the real pipeline."""

import json
import re
from html import escape

import pytest
from app_browser import PASTE, ask, download, exported, names, open_export, press_on, row, saved
from app_server import server  # noqa: F401
from playwright.sync_api import expect

from suchas import demo, export
from suchas.review import read_review


def test_from_examples_to_evidence_reject_rerank_restart_and_export(page, server):  # noqa: F811
    page.goto(server.start("--from", demo.PAGES))
    pasted = "Name\tborn\r\nNeil Armstrong\t1930-08-05\r\nAlan Bean\t1932-03-15\r\n"
    page.get_by_label("Example 1, column 1").evaluate(PASTE, pasted)
    expect(page.get_by_label("Example 2, column 1")).to_have_value("Alan Bean")
    page.get_by_role("button", name="Find the rest").click()

    row(page, "Buzz Aldrin").get_by_text("1930-01-20").click()
    expect(page.locator("#panel figure", has_text="birthdays.html").locator("mark")).to_have_text("20 Jan 1930")
    row(page, "Buzz Aldrin").locator(".name").click()
    expect(page.locator(".reasons")).to_contain_text("Buzz Aldrin")
    expect(page.locator(".cutoff")).to_be_attached()

    press_on(page, "Harrison Schmitt", "a")
    saved(page, 1)
    press_on(page, "John Young", "r")
    saved(page, 2)
    page.keyboard.press("p")
    expect(page.get_by_role("button", name="Ask again")).to_be_visible()

    server.kill()
    expect(page.locator("#offline")).to_be_visible()
    page.goto(server.start())
    expect(row(page, "Harrison Schmitt").get_by_label("Accept")).to_have_attribute("aria-pressed", "true")
    rows = exported(page)
    assert rows["Harrison Schmitt"]["born"] == "1935-07-03"
    assert "John Young" not in rows

    page.keyboard.press("u")
    expect(page.get_by_role("radio", name="Rejected 0")).to_be_attached()


def test_keys_pressed_faster_than_the_rerank_judge_distinct_rows(table, app):
    for key in "aarr":
        table.keyboard.press(key)
    saved(table, 4)
    assert list(read_review(app.folder / "suchas-review.jsonl").labels().values()) == [True, True, False, False]
    table.get_by_role("radio", name="Rejected").check()
    assert len(names(table)) == 2


def test_correct_merge_and_add_a_column(table):
    row(table, "John Young").get_by_text("Apollo 16").dblclick()
    table.keyboard.type("Gemini 3\n")
    expect(row(table, "John Young").locator(".typed")).to_have_text("Gemini 3")
    table.get_by_role("button", name="Use this").first.click()
    expect(row(table, "John Young")).to_contain_text("Apollo 16")

    press_on(table, "James Irwin", "m")
    table.keyboard.type("david sc\n")
    expect(row(table, "James Irwin")).to_have_count(0)
    row(table, "David Scott").locator(".name").click()
    expect(table.locator("#panel section", has_text="Also written")).to_contain_text("James Irwin")

    table.keyboard.press("c")
    typed = {"Heading": "place", "First value": "Sea of Tranquility", "Second value": "Ocean of Storms"}
    for label, text in {"First row": "neil armstrong", "Second row": "Alan Bean", **typed}.items():
        table.locator("#column-dialog").get_by_label(label).fill(text)
    table.keyboard.press("Enter")
    expect(table.get_by_role("columnheader", name="place", exact=True)).to_be_attached()
    saved(table, 4)
    column = table.get_by_role("columnheader").all_inner_texts().index("place")
    expect(row(table, "Edgar Mitchell").get_by_role("gridcell").nth(column)).to_have_text("Fra Mauro")


def test_every_format_downloads_or_says_why_not(table):
    files = {format: download(table, format) for format in export.FORMATS if format != "quickstatements"}
    assert all(export.format_of(file.suggested_filename) == format for format, file in files.items())
    assert "Buzz Aldrin" in files["list"].path().read_text().splitlines()
    patterns = download(table, "spacy", label="MOONWALKER").path().read_text()
    assert json.loads(patterns.splitlines()[0])["label"] == "MOONWALKER"
    # No row of the demo has a Wikidata item.
    open_export(table, "quickstatements", born="P569").click()
    expect(table.locator("#export-dialog .message")).to_contain_text("nothing to write for QuickStatements")


def test_errors_say_what_to_do_and_keep_what_was_typed(page, app):
    page.goto(app.start(demo.PAGES))
    ask(page, "Neil Armstrong", "")
    expect(page.locator("#ask-error")).to_contain_text("at least two")
    ask(page, "Ghana", "Kenya")
    expect(page.locator("#ask-error")).to_contain_text("Ghana")
    expect(page.get_by_label("Example 2, column 1")).to_have_value("Kenya")


@pytest.mark.parametrize(("source", "links"), [("https://planets.example/all", 1), ("javascript:alert(1)", 0)])
def test_page_text_stays_text_and_only_web_sources_are_links(page, app, source, links):
    markup = "<img src=x onerror=alert(1)>"
    moons = {"Earth": "Moon", "Mars": "Phobos", "Jupiter": markup, "Saturn": "Titan", "Neptune": "Triton"}
    rows = "".join(f"<tr><td>{planet}<td>{escape(moon)}" for planet, moon in moons.items())
    html = f"<table><tr><th>Planet<th>{escape('<b>Largest moon')}{rows}</table>"
    (app.folder / "pages.jsonl").write_text(json.dumps({"url": source, "html": html}))
    page.goto(app.start("pages.jsonl"))
    ask(page, "Earth", "Mars")
    row(page, "Jupiter").get_by_text(markup).click()
    expect(page.locator("#panel mark")).to_have_text(markup)
    expect(page.locator("#results img, #head b")).to_have_count(0)
    expect(page.locator("#panel a")).to_have_count(links)


def test_a_long_table_scrolls_sorts_and_filters_with_few_rows_drawn(page, app):
    rows = "".join(f"<tr><td>NGC {number}<td>{number * number}" for number in range(1, 3001))
    (app.folder / "catalogue.html").write_text(f"<table><tr><th>Object<th>Square{rows}</table>")
    page.goto(app.start("catalogue.html"))
    ask(page, "NGC 1", "NGC 2")
    expect(page.locator("#status")).to_contain_text("3,000 rows")
    page.keyboard.press("End")
    expect(row(page, "NGC 3000")).to_be_in_viewport()
    assert len(names(page)) < 60
    for first in ("NGC 1", "NGC 3000"):
        page.get_by_role("button", name=re.compile("^square", re.IGNORECASE)).click()
        assert names(page)[0] == first
    page.get_by_label("Filter rows").fill("ngc 8994001")
    assert names(page) == ["NGC 2999"]
    page.get_by_label("Filter rows").fill("Messier")
    expect(page.locator("#empty")).to_contain_text("No rows match")


def test_nothing_overflows_a_phone(table):
    table.set_viewport_size({"width": 360, "height": 720})
    row(table, "Buzz Aldrin").locator(".name").click()
    for button in table.locator("#panel footer button, .masthead button:visible, .tools button").all():
        expect(button).to_be_in_viewport(ratio=1)
    assert table.evaluate("document.documentElement.scrollWidth") == 360
