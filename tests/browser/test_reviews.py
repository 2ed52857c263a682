"""A review is a document: it opens as it was left, whatever has happened to the server, its sources or its file."""

import json

import pytest
from app_browser import (
    CAPITALS,
    ask,
    atlas,
    button,
    country,
    cursor,
    expect_names,
    exported,
    names,
    press_on,
    row,
    saved,
)
from local_sites import searxng
from playwright.sync_api import expect

from suchas.review import read_review


@pytest.fixture
def countries(page, app):
    """The page, showing a review of atlas.html in which Togo was accepted."""
    page.goto(app.start(app.write_page()))
    ask(page, "Ghana", "Kenya", "countries")
    press_on(page, "Togo", "a")
    saved(page, 1)
    return page


def listed(page):
    return page.locator("#earlier li")


def test_a_review_with_no_decision_outlives_the_next_query(page, app):
    page.goto(app.start(app.write_page()))
    ask(page, "Ghana", "Kenya")
    button(page, "New query").click()
    ask(page, "Mali", "Togo")
    expect(page.locator("#title")).to_have_text("Mali, Togo")
    page.goto(app.start())
    button(page, "Reviews").click()
    expect(listed(page).locator("b")).to_have_text(["Mali, Togo", "Ghana, Kenya"])


def test_other_sources_at_the_next_start_change_neither_the_table_nor_its_next_ranking(table, app):
    before = names(table)
    table.goto(app.start(app.write_page({"Neil Armstrong": "x", "Alan Bean": "y", "Ghana": "Accra"})))
    expect_names(table, *before)
    expect(table.locator("#ranking")).to_contain_text("The demo pages")
    press_on(table, "Buzz Aldrin", "a")
    button(table, "Apply P").click()
    expect(button(table, "Ask again")).to_be_visible()
    assert "Harrison Schmitt" in names(table)
    assert "Ghana" not in names(table)


def test_it_opens_and_exports_with_its_evidence_when_its_sources_are_gone(countries, app):
    (app.folder / "atlas.html").unlink()
    countries.goto(app.start())
    row(countries, "Mali").get_by_text("Bamako").click()
    expect(countries.locator("#panel mark")).to_have_text("Bamako")
    row(countries, "Mali").locator(".name").click()
    expect(countries.locator(".reasons")).to_contain_text("Mali")
    button(countries, "Ask again").click()
    expect(countries.locator("#run-error")).to_contain_text("atlas.html")
    assert {name: line["Capital"] for name, line in exported(countries).items()} == CAPITALS


def test_with_the_search_down_it_opens_and_a_new_query_leaves_it_alone(page, app, serve):
    provider = serve(searxng(serve({"/": atlas()}).url))
    page.goto(app.start(searxng_url=provider.url, cache=None))
    ask(page, "Ghana", "Kenya")
    expect(row(page, "Senegal")).to_be_visible()
    provider.close()
    page.goto(app.start(searxng_url=provider.url, cache=None))
    expect(row(page, "Senegal")).to_be_visible()
    button(page, "New query").click()
    button(page, "Try the demo").click()
    expect(page.locator("#saved")).to_contain_text("suchas-review-2.jsonl")
    assert read_review(app.file).title == "Ghana, Kenya"


def test_asking_again_shows_what_changed_and_keeps_accepted_and_corrected_rows(countries, app):
    row(countries, "Mali").get_by_text("Bamako").dblclick()
    countries.keyboard.type("Timbuktu\n")
    saved(countries, 2)
    button(countries, "Apply P").click()
    app.write_page({"Ghana": "Accra", "Kenya": "Nairobi", "Niger": "Zinder", "Nigeria": "Abuja", "Chad": "N'Djamena"})
    button(countries, "Ask again").click()
    expect(countries.locator("#ranking-text")).to_contain_text("adds Chad; removes Senegal; changes 1 cell")
    assert "Chad" not in names(countries)
    button(countries, "Show changes").click()
    expect(countries.locator("#changes")).to_contain_text("Niger, Capital: Niamey → Zinder")
    button(countries, "Apply").click()
    expect(row(countries, "Chad")).to_be_visible()
    rows = exported(countries)
    assert (rows["Togo"]["Capital"], rows["Mali"]["Capital"], "Senegal" in rows) == ("Lomé", "Timbuktu", False)


def test_an_edited_query_says_what_it_changed(countries, app):
    countries.goto(app.start(app.write_page({"Ghana": "Accra", "Kenya": "Nairobi", "Chad": "N'Djamena"}, "new.html")))
    button(countries, "Edit query").click()
    expect(button(countries, "New query")).to_be_visible()
    countries.get_by_role("radio", name="new.html").check()
    button(countries, "Find the rest").click()
    expect(countries.locator("#notice")).to_contain_text("adds Chad; removes")
    assert set(names(countries)) == {"Ghana", "Kenya", "Chad", "Togo"}


def test_a_review_of_version_1_opens_whole_and_gains_a_table(page, app):
    lines = [
        {"format": "suchas-review", "version": 1},
        {"do": "query", "seeds": [{"name": "Ghana"}, {"name": "Kenya"}], "source": "given"},
        {"do": "accept", "name": "Chad"},
        {"do": "reject", "name": "Mali"},
        {"do": "correct", "name": "Togo", "column": "Capital", "values": ["Aného"]},
    ]
    app.file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    page.goto(app.start())
    expect(page.locator("#notice")).to_contain_text("holds no table yet")
    assert list(exported(page)) == ["Ghana", "Kenya", "Chad"]
    page.goto(app.start(app.write_page()))
    expect(row(page, "Senegal")).to_be_visible()
    page.goto(app.start())
    rows = exported(page)
    assert set(rows) == {*CAPITALS, "Chad"} - {"Mali"}
    assert rows["Togo"]["Capital"] == "Aného"
    assert [json.loads(line) for line in app.file.read_text().splitlines()[1:5]] == lines[1:]


def test_two_reviews_of_one_topic_can_be_told_apart_renamed_and_deleted(countries, app):
    button(countries, "New query").click()
    ask(countries, "Mali", "Togo", "countries")
    button(countries, "Reviews").click()
    newer, older = listed(countries).nth(0), listed(countries).nth(1)
    expect(newer).to_contain_text("Mali, Togo · atlas.html")
    expect(older).to_contain_text("Ghana, Kenya · atlas.html")
    expect(older).to_contain_text(f"{countries.evaluate('new Date().getFullYear()')}")
    expect(older).to_contain_text("7 rows · 1 decision")
    older.get_by_text("Rename").click()
    countries.keyboard.type("West Africa\n")
    expect(listed(countries).filter(has_text="West Africa")).to_have_count(1)
    button(countries, "Delete countries").click()
    button(countries, "Delete").click()
    expect(listed(countries)).to_have_count(1)
    assert sorted(path.name for path in app.folder.glob("*.jsonl")) == ["suchas-review.jsonl"]
    listed(countries).locator(".review").click()
    expect(countries.locator("#title")).to_have_text("West Africa")


@pytest.mark.parametrize("start", ['{"format"', '{"do": "query"', '{"do": "table"', '{"do": "row", "name": "Mali"'])
def test_a_damaged_line_is_named_and_the_rest_can_be_recovered(countries, app, start):
    press_on(countries, "Niger", "r")
    saved(countries, 2)
    app.stop()
    lines = app.file.read_text().splitlines()
    at = next(number for number, line in enumerate(lines) if line.startswith(start))
    lines[at] = lines[at][:-9]
    app.file.write_text(damaged := "\n".join(lines) + "\n")
    countries.goto(app.start())
    expect(countries.locator("#unreadable")).to_contain_text(f"Line {at + 1} of")
    button(countries, "Recover a copy").click()
    expect(row(countries, "Togo").get_by_label("Accept")).to_have_attribute("aria-pressed", "true")
    expect(row(countries, "Senegal")).to_contain_text("Dakar")
    assert app.file.read_text() == damaged


@pytest.mark.parametrize(
    ("disturb", "message", "file"),
    [
        (lambda path: path.rename(path.with_name("mine.jsonl")), "was renamed to mine.jsonl", "mine.jsonl"),
        (lambda path: path.unlink(), "moved or deleted", "suchas-review.jsonl"),
        (lambda path: path.write_text(path.read_text() + "{oops\n"), "damaged", "suchas-review-2.jsonl"),
    ],
)
def test_whatever_happens_to_the_open_file_nothing_is_lost(countries, app, disturb, message, file):
    with app.session.lock:
        disturb(app.file)
    press_on(countries, "Mali", "r")
    expect(countries.locator("#notice")).to_contain_text(message)
    saved(countries, 2)
    countries.goto(app.start())
    expect(countries.locator("#saved")).to_have_text(f"2 decisions saved to {file}")
    assert set(exported(countries)) == set(CAPITALS) - {"Mali"}


def test_it_resumes_at_the_same_row_with_the_same_sorting(page, app):
    app.save_review(*(country(f"Land {number}", Capital=f"Town {number}") for number in range(400)))
    page.goto(app.start())
    for _ in range(2):
        page.locator("#head .name button").click()
    with page.expect_response(lambda response: '"Land 0"' in (response.request.post_data or "")):
        page.keyboard.press("End")
    page.goto(app.start())
    expect(cursor(page)).to_have_text("Land 0")
    expect(cursor(page)).to_be_in_viewport()
    assert names(page)[-2:] == ["Land 1", "Land 0"]
