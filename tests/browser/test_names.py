"""Renaming, merging and splitting rows."""

from dataclasses import replace

import pytest
from app_browser import button, country, expect_names, exported, press_on, row, saved
from playwright.sync_api import expect

from suchas import Evidence, Value


@pytest.fixture
def rows(page, app):
    bissau = Evidence("atlas.html", "Guinea-Bissau: Bissau")
    guinea = country("Guinea", aliases=("Guinea-Bissau", "Guinea pig"), Capital="Conakry")
    capitals = (*guinea.attributes["Capital"], Value("Bissau", "Bissau", rival=True, evidence=(bissau,)))
    guinea = replace(guinea, evidence=(*guinea.evidence, bissau), attributes={"Capital": capitals})
    app.write_page()
    app.save_review(*map(country, ("Ghana", "Kenya", "Niger", "Nigeria")), guinea)
    page.goto(app.start())
    return page


def type_over(page, name, text, cell=".name"):
    row(page, name).locator(cell).dblclick()
    page.keyboard.type(f"{text}\n")


def test_a_rename_to_another_rows_name_asks_first_and_that_row_keeps_its_values(rows):
    type_over(rows, "Niger", "nigeria")
    expect(rows.locator("#confirm-title")).to_have_text("“Nigeria” is another row")
    rows.keyboard.press("Enter")
    expect(rows.locator("#confirm-dialog")).to_be_hidden()
    expect(rows.locator("#undo")).to_be_disabled()
    type_over(rows, "Niger", "Nigeria")
    rows.locator("#confirm-dialog").get_by_role("button", name="Merge").click()
    expect_names(rows, "Ghana", "Kenya", "Nigeria", "Guinea")
    assert exported(rows)["Nigeria"]["Capital"] == "Abuja"


def test_a_rename_to_a_rejected_name_asks_first_and_keeps_the_row(rows):
    press_on(rows, "Nigeria", "r")
    type_over(rows, "Niger", "Nigeria")
    button(rows, "Take the name").click()
    saved(rows, 2)
    assert exported(rows)["Nigeria"]["Capital"] == "Niamey"


def test_a_merge_does_not_bring_a_correction_along_and_can_be_split_again(rows):
    type_over(rows, "Niger", "Zinder", "[title=Niamey]")
    saved(rows, 1)
    press_on(rows, "Niger", "m")
    rows.keyboard.type("Nigeria\n")
    saved(rows, 2)
    assert exported(rows)["Nigeria"]["Capital"] == "Abuja"
    row(rows, "Nigeria").locator(".name").click()
    button(rows, "Split off: Niger").click()
    expect(row(rows, "Niger")).to_contain_text("Zinder")
    expect(row(rows, "Nigeria")).to_contain_text("Abuja")


def test_a_wrong_alias_is_removed_or_split_off_with_its_quotes(rows):
    row(rows, "Guinea").locator(".name").click()
    button(rows, "Remove: Guinea pig").click()
    button(rows, "Split off: Guinea-Bissau").click()
    expect_names(rows, "Ghana", "Kenya", "Niger", "Nigeria", "Guinea", "Guinea-Bissau")
    row(rows, "Guinea-Bissau").locator(".blank").click()
    button(rows, "Use this").click()
    saved(rows, 3)
    table = exported(rows)
    assert [table["Guinea"]["aliases"], table["Guinea"]["Capital"]] == ["", "Conakry"]
    assert table["Guinea-Bissau"]["Capital"] == "Bissau"
