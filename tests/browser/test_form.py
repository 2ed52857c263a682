"""The query form: typed, pasted and dropped examples, rows to fill in, and searches that fail."""

import csv
import re
import threading

import pytest
from app_browser import PASTE, ask, atlas, button, download, expect_names, row, saved
from local_sites import reply, searxng
from playwright.sync_api import expect

DROP = """(form, [name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    form.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture
def form(page, app):
    page.goto(app.start(app.write_page()))
    return page


def box(page, row, column=1):
    return page.get_by_label(f"Example {row}, column {column}")


def grid(page):
    rows = page.locator("#examples tr").evaluate_all(
        "rows => rows.map((row) => [...row.querySelectorAll('input')].map((input) => input.value))"
    )
    return [[cell for cell in cells if cell] for cells in rows if any(cells)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Country\nGhana\nKenya", [["Ghana"], ["Kenya"]]),
        ("Country\tCapital\r\nGhana\tAccra\r\nKenya\tNairobi", [["Ghana", "Accra"], ["Kenya", "Nairobi"]]),
        ('name,capital\nGhana,Accra\nKenya,"Nairobi, KE"', [["Ghana", "Accra"], ["Kenya", "Nairobi, KE"]]),
        ("Ghana\t31\nKenya\t55", [["Ghana", "31"], ["Kenya", "55"]]),
    ],
)
def test_pasted_text_is_read_as_a_file_of_seeds_is(form, text, expected):
    box(form, 1).evaluate(PASTE, text)
    expect(box(form, 2)).not_to_have_value("")
    assert grid(form)[1:] == expected


def test_a_row_taken_for_a_header_can_be_moved_back_and_under_typed_headings_none_is(form):
    box(form, 1).evaluate(PASTE, "Ghana,Accra\nKenya,Nairobi")
    button(form, "Use the headings as a row").click()
    form.get_by_label("Heading 2").fill("capital")
    box(form, 3).evaluate(PASTE, "Mali,Bamako\nTogo,Lomé")
    expect(box(form, 4, 2)).to_have_value("Lomé")
    assert [cells[0] for cells in grid(form)] == ["Name", "Ghana", "Kenya", "Mali", "Togo"]


def test_a_dropped_file_is_read_and_a_reload_keeps_it(form):
    box(form, 1).fill("Mali")
    form.get_by_label("What are they?").fill("countries")
    form.locator("#query").evaluate(DROP, ["mine.csv", "country;capital\nGhana;Accra\nKenya;Nairobi\n"])
    expect(box(form, 3)).to_have_value("Kenya")
    form.reload()
    expect(form.get_by_label("What are they?")).to_have_value("countries")
    assert grid(form) == [["Name", "capital"], ["Mali"], ["Ghana", "Accra"], ["Kenya", "Nairobi"]]
    form.locator("#query").evaluate(DROP, ["page.html", "<html><p>Ghana"])
    expect(form.locator("#ask-error")).to_contain_text("page.html")


def test_an_error_goes_when_the_form_is_changed(form):
    ask(form, "Ghana", "")
    expect(form.locator("#ask-error")).to_contain_text("at least two")
    box(form, 2).fill("Kenya")
    expect(form.locator("#ask-error")).to_be_hidden()


def test_a_mistyped_example_is_shown_with_a_suggestion_to_click(form):
    box(form, 3).fill("Kenia")
    ask(form, "Ghana", "Mali")
    expect(form.locator("#doubts")).to_contain_text("“Kenia”")
    button(form, "Edit query").click()
    expect(form.locator("#examples td", has=box(form, 3))).to_contain_text("Did you mean Kenya?")
    button(form, "Back to the table").click()
    button(form, "Kenya").click()
    expect(row(form, "Kenya")).to_contain_text("example")
    expect(form.locator("#doubts")).to_be_hidden()


def test_so_is_one_that_left_no_table(form):
    ask(form, "Ghanna", "Kenia")
    for name in ("Ghana", "Kenya"):
        button(form, name).click()
    assert grid(form)[1:] == [["Ghana"], ["Kenya"]]


def test_ones_own_rows_are_filled_in_their_order_and_a_repeat_is_a_row_of_its_own(form):
    form.get_by_role("radio", name="Fill in my rows").check()
    box(form, 1).evaluate(PASTE, "Country,capital\nTogo,\nGhana,Accra\nAtlantis,\nmali,\nKenya,Nairobi\nTogo,\n")
    expect(box(form, 6)).to_have_value("Togo")
    button(form, "Fill in the blanks").click()
    expect_names(form, "Togo", "Ghana", "Atlantis", "mali", "Kenya", "Togo")
    expect(form.locator("#doubts")).to_contain_text("Atlantis")
    expect(form.locator("#notes")).to_contain_text("filled 3 of 4")
    row(form, "Togo").last.get_by_text("Lomé").dblclick()
    form.keyboard.type("Aného\n")
    saved(form, 1)
    expect(form.get_by_role("columnheader", name="Country")).to_be_visible()
    lines = csv.DictReader(download(form, "csv").path().read_text("utf-8-sig").splitlines())
    assert [line["capital"] for line in lines] == ["Lomé", "Accra", "", "Bamako", "Nairobi", "Aného"]
    assert lines.fieldnames == ["Country", "capital"]


def test_cancel_during_a_rate_limit_wait_sends_no_more_and_frees_the_app(page, app, serve):
    asked = threading.Event()
    provider = serve({"/search": lambda visit: asked.set() or reply("Slow down", 429, Retry_After="50")})
    page.goto(app.start(searxng_url=provider.url))
    ask(page, "Ghana", "Kenya")
    expect(page.locator("#working")).to_be_visible()
    assert asked.wait(30)
    button(page, "Cancel").click()
    expect(box(page, 2)).to_have_value("Kenya")
    # Runs take turns, so this table shows that the search has ended, and within the wait.
    button(page, "Try the demo").click()
    expect(row(page, "Buzz Aldrin")).to_be_visible()
    assert len(provider.visits) == 1


def test_trying_again_after_the_sites_failed_asks_them_again(page, app, serve):
    site = serve({"/": reply("Down", 500)})
    page.goto(app.start(searxng_url=serve(searxng(site.url)).url))
    ask(page, "Ghana", "Kenya")
    expect(page.locator("#ask-error")).to_contain_text("500")
    expect(page.locator("#ask-error")).not_to_contain_text("--")
    site.routes["/"] = atlas()
    button(page, "Find the rest").click()
    expect(row(page, "Senegal")).to_be_visible()


def test_a_blocked_search_is_reported_in_words(page, app, serve):
    provider = serve({"/search": {"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}})
    page.goto(app.start(searxng_url=provider.url))
    ask(page, "Ghana", "Kenya")
    expect(page.locator("#ask-error")).to_contain_text("CAPTCHA")
    expect(page.locator("#ask-error")).not_to_contain_text(re.compile(r"\["))
