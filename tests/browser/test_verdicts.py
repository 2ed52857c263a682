"""The table holds still during a run of verdicts. A new ranking waits until it is applied."""

import pytest
from app_browser import CAPITALS, button, country, cursor, expect_names, exported, names, press_on, row, saved
from playwright.sync_api import expect

ORDER = ("Ghana", "Kenya", "Senegal", "Peru", "Nigeria", "Mali", "Niger")


@pytest.fixture
def stale(page, app):
    """A table that the next ranking will change: it lacks Togo, has Peru and two columns too many, and is shuffled."""
    app.write_page()
    rows = [
        country(name, 0.2 if name == "Niger" else 0.9, Capital=CAPITALS.get(name, "Lima"), Anthem="a", Motto="m")
        for name in ORDER
    ]
    app.save_review(*rows, columns=("Capital", "Anthem", "Motto"))
    page.goto(app.start())
    expect_names(page, *ORDER)
    return page


def headings(page):
    return page.get_by_role("columnheader").all_inner_texts()[4:]


def test_nothing_moves_until_the_new_ranking_is_applied(stale):
    row(stale, "Senegal").get_by_text("m", exact=True).dblclick()
    stale.keyboard.type("One people\n")
    saved(stale, 1)
    places = [box.bounding_box() for box in stale.locator("#rows .row > *").all()]
    for key in "ajr":
        stale.keyboard.press(key)
    expect(stale.locator("#ranking-text")).to_contain_text("adds Niger, Togo; removes Peru and the column Anthem")
    assert [box.bounding_box() for box in stale.locator("#rows .row > *").all()] == places
    assert (tuple(names(stale)), cursor(stale).inner_text()) == (ORDER, "Mali")

    stale.keyboard.press("p")
    expect(row(stale, "Togo")).to_be_visible()
    assert "Peru" not in names(stale)
    assert (headings(stale), cursor(stale).inner_text()) == (["Capital", "Motto"], "Mali")
    expect(row(stale, "Senegal")).to_contain_text("One people")
    expect(row(stale, "Nigeria").get_by_label("Reject")).to_have_attribute("aria-pressed", "true")


def test_nor_does_a_row_leave_its_tab_or_its_place_in_a_sorted_table(stale):
    stale.get_by_role("radio", name="To review").check()
    button(stale, "Capital").click()
    order = names(stale)
    stale.keyboard.press("a")
    row(stale, "Mali").get_by_text("Bamako").dblclick()
    stale.keyboard.type("Zinder\n")
    expect(row(stale, "Mali")).to_contain_text("Zinder")
    assert names(stale) == order


def test_a_range_takes_one_verdict_and_one_undo(stale):
    for key in ("Shift+ArrowDown", "Shift+ArrowDown"):
        stale.keyboard.press(key)
    expect(stale.locator("#status")).to_have_text("3 rows selected")
    stale.keyboard.press("r")
    expect(stale.locator("#status")).to_contain_text("Rejected 3 rows")
    expect(cursor(stale)).to_have_text("Mali")
    row(stale, "Niger").locator(".name").click(modifiers=["Shift"])
    button(stale, "Accept them").click()
    saved(stale, 2)
    assert list(exported(stale, "accepted")) == ["Ghana", "Kenya", "Mali", "Niger"]
    stale.keyboard.press("u")
    expect(stale.get_by_role("radio", name="Accepted 2")).to_be_attached()
    expect(stale.get_by_role("radio", name="Rejected 3")).to_be_attached()


def test_the_export_has_the_rows_that_the_dialog_counted_and_not_the_new_rankings(stale):
    press_on(stale, "Niger", "a")
    expect(button(stale, "Apply P")).to_be_visible()
    assert tuple(exported(stale)) == ORDER
    assert stale.locator("[name=rows] option").first.text_content().endswith("(7)")


def test_a_verdict_that_cannot_be_saved_is_drawn_back_and_the_error_goes_once_it_can(stale, app):
    app.stop()
    press_on(stale, "Mali", "r")
    expect(stale.locator("#run-error")).to_contain_text("not done")
    expect(row(stale, "Mali").get_by_label("Reject")).to_have_attribute("aria-pressed", "false")
    app.start()
    expect(stale.locator("#run-error")).to_be_hidden()


def test_columns_can_be_kept_hidden_and_removed(stale):
    button(stale, "Columns").click()
    for column, state in {"Anthem": "Keep", "Capital": "Hide", "Motto": "Remove"}.items():
        stale.get_by_role("radiogroup", name=column).get_by_label(state).check()
    button(stale, "Close").click()
    saved(stale, 3)
    assert headings(stale) == ["Anthem"]
    stale.keyboard.press("p")
    expect(row(stale, "Togo")).to_be_visible()
    mali = exported(stale)["Mali"]
    assert (headings(stale), mali["Anthem"], mali["Capital"], "Motto" in mali) == (["Anthem"], "a", "Bamako", False)


def test_an_added_column_that_finds_nothing_says_so_and_moves_no_row(stale):
    stale.keyboard.press("c")
    for label, text in {"Heading": "Bird", "First value": "Tawny eagle", "Second value": "Roller"}.items():
        stale.locator("#column-dialog").get_by_label(label).fill(text)
    stale.keyboard.press("Enter")
    expect(stale.locator("#notes summary")).to_contain_text('no values for the column "Bird"')
    assert tuple(names(stale)) == ORDER
    stale.keyboard.press("u")
    expect(stale.locator("#notes")).to_be_hidden()
    assert "Bird" not in headings(stale)


def test_escape_clears_the_filter_and_a_new_query_starts_with_none(stale):
    stale.get_by_label("Filter rows").fill("nig")
    expect_names(stale, "Nigeria", "Niger")
    stale.keyboard.press("Escape")
    expect_names(stale, *ORDER)
    stale.get_by_label("Filter rows").fill("nig")
    button(stale, "New query").click()
    button(stale, "Try the demo").click()
    expect(row(stale, "Buzz Aldrin")).to_be_visible()
    stale.get_by_label("Filter rows").fill("buzz")
    button(stale, "Edit query").click()
    stale.get_by_label("What are they?").fill("moonwalkers")
    button(stale, "Find the rest").click()
    expect(row(stale, "Alan Bean")).to_be_visible()


def test_g_finds_the_cut_off_in_a_sorted_table(stale):
    button(stale, "Capital").click()
    expect(stale.locator(".cutoff")).to_have_count(0)
    stale.keyboard.press("g")
    expect(stale.locator(".cutoff")).to_be_in_viewport()
    expect(cursor(stale)).to_have_text("Mali")
